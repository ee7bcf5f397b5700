//! A Pomelo scene as a flat program, with bounds, slopes and CPU evaluation.
