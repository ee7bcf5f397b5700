//! A program as pixels.
//!
//! A small scene is traced by a shader written for it. A large one, and any scene whose shader is still compiling,
//! is traced by an interpreter that looks up a pruned list for each cell of a grid. Either way a picture takes one
//! ray for each pixel, then more for the pixels on edges. All the work is cut into submissions of a few milliseconds.

mod aids;
mod bench;
mod film;
mod gpu;
mod grid;
mod layer;
mod layouts;
pub mod output;
mod pace;
mod renderer;
mod shaders;
mod shot;
mod stage;
mod still;
mod tracer;

pub use aids::{Aids, Ground, Inspection};
pub use bench::Timings;
pub use gpu::{Gpu, RenderError};
pub use layer::Layer;
pub use renderer::{Renderer, Status};
pub use shot::{Shot, Way};
pub use still::MAX_SIDE;
