//! The catalogue by itself. What its formulas give is tested in `pomelo-field`.

mod definitions;
mod outlines;
mod raster;
