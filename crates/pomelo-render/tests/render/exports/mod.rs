//! Every target in a real consumer: the libraries against the CPU, and the rest against the renderer's pictures.

mod browser;
mod compute;
mod libraries;
mod pictures;
mod scenes;

use pomelo_codegen::Target;
use pomelo_render::Shot;

fn export(shot: &Shot, target: Target, prefix: &str) -> String {
    pomelo_codegen::export(&shot.program, &shot.setup, target, &prefix.parse().unwrap()).unwrap()
}
