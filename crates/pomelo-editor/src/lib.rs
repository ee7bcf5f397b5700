//! The Pomelo window: canvas, viewport and inspector.
