//! A program as shader text.
//!
//! Every shader is put together from the same parts: the nodes' formulas, the shading in `shading/`, and the
//! functions that give the scene (`clearance`, `room_at`, `distance_at`, `material_at`). An export writes the scene out with
//! its numbers in place. The viewport either writes it out with its numbers in a buffer, or runs it on the [`machine`].
//! All of it is WGSL, which `translate` turns into GLSL or HLSL for the targets that need those.

mod export;
mod literal;
pub mod live;
pub mod machine;
mod names;
mod scene;
mod settings;
mod style;
mod translate;

pub use export::{Prefix, Shader, Target, export, wgsl};
pub use settings::{Setting, settings};
pub use style::{MOST_SEARCH_STEPS, STRIDES, Style};
