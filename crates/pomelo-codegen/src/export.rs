//! The whole raymarcher as one WGSL module, for people to read.

use std::fmt::Write;
use std::sync::Arc;

use pomelo_field::{Id, Program, Setup};
use pomelo_nodes::wgsl::{self, Item};
use pomelo_scene::Problem;

use crate::names::Names;
use crate::scene::{self, Numbers};
use crate::{Style, literal, settings};

#[derive(Clone, Debug)]
pub struct Shader {
    pub text: String,
    /// Each line, counted from 0, that was written for an operation.
    pub lines: Vec<(usize, Id)>,
}

/// Its one binding is a uniform of `resolution`, `time`, and then an `f32` for each parameter in the order of names.
pub fn wgsl(program: &Program, setup: &Setup) -> Result<Shader, Problem> {
    let frame = program.at_any_time()?;
    let settings = settings(setup, &frame.extent);
    let mut library = Style::of(program, setup.render.look).library();
    library.add(wgsl::items(include_str!("shading/written.wgsl")));
    let own = ["p", "frame", "Frame", "scene", "TABLE", "table_row"];
    let reserved: Vec<_> = own.into_iter().chain(settings.iter().map(|setting| setting.0)).collect();

    let mut fields = Names::new(&wgsl::Library::default(), &["resolution", "time"]);
    let parameters: Vec<_> = program.scene.parameters.keys().map(|name| fields.claim(name, "parameter")).collect();
    let read: Vec<_> = parameters.iter().map(|name| format!("frame.{name}")).collect();
    let numbers = Numbers::Baked { frame: &frame, time: "frame.time", parameters: &read };
    let code = scene::write(program, numbers, &mut Names::new(&library, &reserved));
    library.add(code.items);
    library.add(table(program));
    library.add([Arc::new(Item { name: "scene".into(), text: code.text.trim_end().into() })]);
    let mut items = library.needed_by(["scene", "map", "pixel_color", "vs_main", "fs_main"]);
    let scene_end = items.iter().position(|item| item.name == "scene").map_or(0, |place| place + 1);
    items[..scene_end].sort_by_key(|item| (!item.text.contains("struct "), !item.text.ends_with(';')));

    let mut text = String::from("// A raymarcher made with Pomelo.\n");
    for line in program.scene.comment.lines() {
        _ = writeln!(text, "{}", format!("// {}", literal::comment(line)).trim_end());
    }
    text += "\nstruct Frame {\n    resolution: vec2f,\n    time: f32,\n";
    for (name, parameter) in parameters.iter().zip(program.scene.parameters.values()) {
        _ = writeln!(text, "    {name}: f32, // {}, from {} to {}", parameter.value, parameter.min, parameter.max);
    }
    text += "}\n\n@group(0) @binding(0) var<uniform> frame: Frame;\n";
    let is_used =
        |name: &str| items.iter().any(|item| item.name != "scene" && wgsl::words(&item.text).any(|word| word == name));
    for (name, meaning, setting) in settings.into_iter().filter(|setting| is_used(setting.0)) {
        if !meaning.is_empty() {
            _ = writeln!(text, "\n// {meaning}");
        }
        _ = writeln!(text, "const {name} = {};", setting.literal());
    }
    _ = write!(text, "\n{}", wgsl::join(&items[..scene_end]));
    let first_line = text.lines().count() - code.lines.len();
    _ = write!(text, "\n{}", wgsl::join(&items[scene_end..]));
    let lines = code.lines.into_iter().enumerate().filter_map(|(line, id)| Some((first_line + line, id?))).collect();
    Ok(Shader { text, lines })
}

fn table(program: &Program) -> Vec<Arc<Item>> {
    let rows = if program.table.is_empty() { &[glam::Vec4::ZERO][..] } else { &program.table };
    let listed: String = rows.iter().map(|&row| format!("    {},\n", literal::value(row, 4))).collect();
    wgsl::items(&format!(
        "const TABLE = array<vec4f, {}>(\n{listed});\nfn table_row(i: i32) -> vec4f {{\n    return TABLE[i];\n}}",
        rows.len()
    ))
}
