//! Outlines an SVG drawing, and measures distances to it.
#![no_main]

use pomelo_nodes::Value;
use pomelo_scene::Node;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Ok(text) = str::from_utf8(data) else { return };
    let scene = pomelo_fuzz::scene_around(Node::new("svg").with_value("source", Value::Text(text.into()))).unwrap();
    if let Ok(program) = pomelo_field::Program::lower(&scene) {
        assert!(program.table.iter().all(|row| row.abs().max_element() <= 0.501 && row.is_finite()));
        pomelo_fuzz::evaluate(&program).unwrap();
    }
});
