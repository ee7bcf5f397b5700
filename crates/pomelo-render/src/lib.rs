//! A program as pixels.
//!
//! A small scene is traced by a shader written for it. Any other looks up a pruned list for each cell of a grid, and
//! runs it through its own unrolled code or, if it is large or that is compiling, an interpreter. A picture takes one
//! ray for each pixel, then more for the pixels on edges. All the work is cut into submissions of a few milliseconds.

mod aids;
mod bench;
mod compile;
mod film;
mod gpu;
mod grid;
mod layer;
mod layouts;
mod loss;
pub mod output;
mod pace;
mod renderer;
mod shaders;
mod shared;
mod shot;
mod stage;
mod still;
mod structure;
mod tracer;
mod work;

pub use aids::{Aids, Ground, Inspection};
pub use bench::Timings;
pub use gpu::{Gpu, RenderError};
pub use layer::Layer;
pub use renderer::{Renderer, Status};
pub use shot::{Shot, Way, prepare};
pub use still::MAX_SIDE;
