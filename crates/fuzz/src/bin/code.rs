//! Compiles a code node, runs it on the CPU, and exports it.
#![no_main]

use pomelo_codegen::Target;
use pomelo_nodes::Value;
use pomelo_scene::Node;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Ok(text) = str::from_utf8(data) else { return };
    if let Ok(scene) = pomelo_fuzz::scene_around(Node::new("code").with_value("code", Value::Text(text.into()))) {
        _ = pomelo_fuzz::evaluate_and_export(&scene, Target::ALL[text.len() % Target::ALL.len()]);
    }
});
