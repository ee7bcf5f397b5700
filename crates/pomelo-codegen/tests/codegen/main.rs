//! The text of exports. The renderer's tests run them.

mod examples;
mod text;

use naga::valid::{Capabilities, ValidationFlags, Validator};
use pomelo_codegen::{Prefix, Target};
use pomelo_field::Program;
use pomelo_scene::{Problem, Scene};

pub fn try_export(scene: &Scene, target: Target) -> Result<String, Problem> {
    let program = Program::lower(scene)?;
    pomelo_codegen::export(&program, &program.setup()?, target, &Prefix::default())
}

pub fn export(scene: &Scene, target: Target) -> String {
    try_export(scene, target).unwrap()
}

#[track_caller]
pub fn validate(wgsl: &str) -> naga::Module {
    let module = naga::front::wgsl::parse_str(wgsl).unwrap_or_else(|error| panic!("{}", error.emit_to_string(wgsl)));
    let verdict = Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module);
    verdict.unwrap_or_else(|error| panic!("{}", error.emit_to_string(wgsl)));
    module
}
