//! The whole raymarcher as one WGSL module.

use std::fmt::Write;

use pomelo_nodes::wgsl::{self, Library};

use super::Shader;
use super::draft::{Draft, SHADING, described, item};
use crate::names::Names;

pub fn write(mut draft: Draft) -> Shader {
    let mut fields = Names::new(&Library::default(), &["resolution", "time"]);
    let (mut frame, mut parameters) =
        ("struct Frame {\n    resolution: vec2f,\n    time: f32,\n".to_owned(), Vec::new());
    for (name, parameter) in &draft.program.scene.parameters {
        let field = fields.claim(name, "parameter");
        _ = writeln!(frame, "    {field}: f32, // {}", described(parameter));
        parameters.push(format!("frame.{field}"));
    }
    draft.lead_with(vec![item("frame", frame + "}\n\n@group(0) @binding(0) var<uniform> frame: Frame;")]);
    draft.library.add(wgsl::items(include_str!("hosts/screen.wgsl")));
    let ids = draft.write_scene("frame.time", &parameters, "");
    let items = draft.arranged(&[&["map"], &SHADING[..], &["vs_main", "fs_main"]].concat());
    let text = format!("{}\n{}", draft.heading("A raymarcher made with Pomelo."), wgsl::join(&items));
    let first = text.lines().position(|line| line.starts_with("fn scene(")).unwrap_or(0);
    let lines = ids.into_iter().enumerate().filter_map(|(line, id)| Some((first + line, id?))).collect();
    Shader { text, lines }
}
