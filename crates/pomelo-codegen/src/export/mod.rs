//! A scene as source for other programs to run, and for people to read.
//!
//! Every target is drafted as WGSL, from the same formulas and shading as the viewport's. Those in another language
//! are then translated, and given the few lines that their host needs.

mod code_nodes;
mod draft;
mod library;
mod module;
mod prefix;
mod target;
mod web;

use pomelo_field::{Id, Program, Setup};
use pomelo_scene::Problem;

use crate::translate::Language;
use draft::Draft;
pub use prefix::Prefix;
pub use target::Target;

#[derive(Clone, Debug)]
pub struct Shader {
    pub text: String,
    /// Each line, counted from 0, that was written for an operation.
    pub lines: Vec<(usize, Id)>,
}

/// The whole raymarcher. Its one binding is a uniform of `resolution`, `time`, and then an `f32` for each parameter
/// in the order of names.
pub fn wgsl(program: &Program, setup: &Setup) -> Result<Shader, Problem> {
    Ok(module::write(Draft::new(program, setup, Target::Wgsl)?))
}

/// Only a library uses the prefix.
pub fn export(program: &Program, setup: &Setup, target: Target, prefix: &Prefix) -> Result<String, Problem> {
    let draft = Draft::new(program, setup, target)?;
    match target {
        Target::Wgsl => Ok(module::write(draft).text),
        Target::WgslLib => library::write(draft, None, prefix),
        Target::Glsl => library::write(draft, Some(Language::Glsl), prefix),
        Target::Hlsl => library::write(draft, Some(Language::Hlsl), prefix),
        Target::Shadertoy => web::shadertoy(draft),
        Target::Html => web::html(draft),
        Target::Three => web::three(draft),
    }
}
