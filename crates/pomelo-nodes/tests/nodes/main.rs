//! The catalogue by itself. What its formulas give is tested in `pomelo-field`.

mod definitions;
mod ink;
mod outlines;
mod raster;
mod styles;
