//! docs/nodes.md and its pictures, which are made from the catalogue. `cargo xtask nodes` writes them.

use std::fmt::Write;
use std::path::PathBuf;
use std::sync::Arc;

use image::buffer::ConvertBuffer;
use image::codecs::jpeg::JpegEncoder;
use pomelo_field::Program;
use pomelo_nodes::{Input, InputType, Join, Kind, Value, catalogue};
use pomelo_render::{Gpu, Renderer, Shot, Way};
use pomelo_scene::Scene;

const INTRODUCTION: &str = "# Nodes

`cargo xtask nodes` writes this page from the catalogue. [Adding a node](adding-a-node.md) shows how to extend it, and
[the code node](code-node.md) has a page of its own.

- Every node that gives a shape also has `material` (other than 0, the id of that whole shape) and `color` (which
  overrides the material's colour and keeps its id).
- Every number or vector can be wired, also from a value that depends on position. Booleans, text and lists are typed.
- A typed number outside its input's range is refused. A wired one gets a warning, if it is the same at every point, and
  a count that is wired too high is refused. Beyond a range, most inputs are held to its end.
- 2D shapes lie in the XY plane, and are drawn with their distance contours. Operators and modifiers take 2D or 3D.
- To make copies differ, wire `copy_index`, perhaps through `random`, into the shape that is copied.
";

fn docs() -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../../docs")
}

fn picture_of(kind: &Kind) -> Option<String> {
    kind.rules().map(|_| format!("nodes/{}.jpg", kind.name))
}

fn default_of(input: &Input) -> String {
    match &input.default {
        Some(Value::Number(number)) => number.to_string(),
        Some(Value::Vector(point)) if input.is_2d => format!("({}, {})", point.x, point.y),
        Some(Value::Vector(vector)) => format!("({}, {}, {})", vector.x, vector.y, vector.z),
        Some(Value::Flag(on)) => on.to_string(),
        _ => String::new(),
    }
}

fn section(page: &mut String, kind: &Kind) -> std::fmt::Result {
    writeln!(page, "\n### {}\n", kind.name)?;
    if let Some(path) = picture_of(kind) {
        writeln!(page, "![{}]({path})\n", kind.title())?;
    }
    write!(page, "{}", kind.help)?;
    if let [_, _, ..] = kind.outputs[..] {
        let names: Vec<_> = kind.outputs.iter().map(|output| format!("`{}`", output.name)).collect();
        write!(page, " Its outputs are {}.", names.join(", "))?;
    }
    writeln!(page)?;
    let inputs = kind.inputs.iter().filter(|input| !Input::surface().contains(input));
    for (index, input) in inputs.enumerate() {
        if index == 0 {
            writeln!(page, "\n| Input | Takes | Range | Default | Meaning |\n|---|---|---|---|---|")?;
        }
        let takes = format!("{}{}", input.type_label(), if input.many { "s" } else { "" });
        let range = input.range_label().unwrap_or_default();
        writeln!(page, "| `{}` | {takes} | {range} | {} | {} |", input.name, default_of(input), input.help)?;
    }
    Ok(())
}

fn page() -> String {
    let categories = || catalogue().chunk_by(|a, b| a.category == b.category);
    let mut page = format!("{INTRODUCTION}\n| {} kinds | |\n|---|---|\n", catalogue().len());
    for kinds in categories() {
        let links: Vec<_> = kinds.iter().map(|kind| format!("[{0}](#{0})", kind.name)).collect();
        page += &format!("| {} | {} |\n", kinds[0].category.label(), links.join(", "));
    }
    for kinds in categories() {
        page += &format!("\n## {}\n", kinds[0].category.label());
        kinds.iter().for_each(|kind| section(&mut page, kind).unwrap());
    }
    page
}

const OPERANDS: &str = r#"
    "block": (kind: "box", values: {"material": 1}),
    "ball": (kind: "sphere", values: {"center": (0.3, 0.4, 0.35), "material": 2}),
    "slab": (kind: "box", values: {"size": (1.4, 0.3, 1.4), "material": 1}),
    "knob": (kind: "box", values: {"center": (0, 0.4, 0), "size": (0.6, 0.7, 0.6), "material": 2}),
    "globe": (kind: "sphere", values: {"radius": 0.66, "material": 2}),
    "star": (kind: "star", values: {"material": 1}),
    "disc": (kind: "circle", values: {"radius": 0.25, "material": 2}),
    "bar": (kind: "box", values: {"size": (2.4, 0.25, 0.5), "material": 1}),
    "peg": (kind: "cone", values: {"radius": 0.4, "material": 1}),
    "aside": (kind: "cone", values: {"center": (0.6, 0, 0), "rotation": (0, 0, -30), "radius": 0.25, "material": 1}),
    "orb": (kind: "sphere", values: {"material": 1}),
    "noise": (kind: "noise", values: {"frequency": 5})"#;

/// What shows a kind better than its defaults do, on the usual operands.
fn staging(kind: &Kind) -> Option<&'static str> {
    let join = kind.rules()?.join;
    Some(match kind.name.as_str() {
        _ if join == Some(Join::Union) => r#"wires: {"shapes": ["slab", "knob"]}"#,
        _ if join == Some(Join::Intersection) => r#"wires: {"shapes": ["block", "globe"]}"#,
        "revolve" => r#"values: {"offset": 0.9}, wires: {"shape": "star"}"#,
        "transform" => r#"values: {"rotation": (20, 0, 25), "scale": (1.4, 0.6, 1)}, wires: {"shape": "block"}"#,
        "twist" => r#"values: {"degrees_per_unit": 90}, wires: {"shape": "block"}"#,
        "bend" => r#"wires: {"shape": "bar"}"#,
        "repeat" => r#"values: {"spacing": 1, "count": (3, 1, 2)}, wires: {"shape": "peg"}"#,
        "elongate" | "scatter" => r#"wires: {"shape": "peg"}"#,
        "repeat_along" => r#"values: {"count": 5}, wires: {"shape": "peg"}"#,
        "mirror" | "radial_repeat" => r#"wires: {"shape": "aside"}"#,
        "displace" => r#"wires: {"shape": "orb", "pattern": "noise"}"#,
        _ => return None,
    })
}

fn sample(kind: &Kind) -> Scene {
    let mut operands = [["block", "ball"], ["star", "disc"]].map(|names| names.into_iter());
    let wires = kind.inputs.iter().filter(|input| input.ty.is_shape()).map(|input| {
        let names = operands[usize::from(input.ty == InputType::Flat)].by_ref().take(1 + usize::from(input.many));
        format!("{:?}: {:?}", input.name, names.collect::<Vec<_>>())
    });
    let material = u8::from(kind.is_primitive());
    let usual = format!(r#"values: {{"material": {material}}}, wires: {{{}}}"#, wires.collect::<Vec<_>>().join(", "));
    // These look the same from outside as what they are given.
    let (output, cut) =
        if ["shell", "xor"].contains(&kind.name.as_str()) { ("opened", "node") } else { ("node", "ball") };
    let text = format!(
        r#"Scene(version: 1, output: "{output}", render: (aa: 2),
        materials: {{1: (color: (0.96, 0.45, 0.42)), 2: (color: (0.72, 0.82, 0.3)), 3: (color: (1, 0.95, 0.84))}},
        nodes: {{{OPERANDS}, "node": (kind: "{}", {}),
            "front": (kind: "plane", values: {{"normal": (0, 0, -1), "offset": 0.3}}),
            "opened": (kind: "subtract", values: {{"cut_material": 3}}, wires: {{"shapes": ["{cut}", "front"]}})}})"#,
        kind.name,
        staging(kind).unwrap_or(&usual),
    );
    Scene::from_ron(&text).unwrap()
}

#[test]
#[ignore = "it writes to docs/"]
fn write_the_node_reference() {
    std::fs::write(docs().join("nodes.md"), page()).unwrap();
    std::fs::create_dir_all(docs().join("nodes")).unwrap();
    let mut renderer = Renderer::new(&Gpu::open().unwrap()).unwrap();
    for (kind, path) in catalogue().iter().filter_map(|kind| Some((kind, docs().join(picture_of(kind)?)))) {
        // Delete a picture to have it drawn again.
        if !path.exists() {
            let program = Arc::new(Program::lower(&sample(kind)).unwrap());
            // The plain way is the quickest to compile, unless there is a table to write into it.
            let way = if program.table.is_empty() { Way::Plain } else { Way::Written };
            let mut shot = Shot { way, ..Shot::new(program, 0.0, [160, 128].into()).unwrap() };
            shot.setup.view.fov *= 0.9;
            let picture: image::RgbImage = renderer.still(&shot).unwrap().convert();
            JpegEncoder::new_with_quality(std::fs::File::create(path).unwrap(), 90).encode_image(&picture).unwrap();
        }
    }
}

#[test]
fn the_node_reference_is_current() {
    let written = std::fs::read_to_string(docs().join("nodes.md")).unwrap().replace("\r\n", "\n");
    assert!(written == page(), "run `cargo xtask nodes`");
    let pictures: Vec<_> = catalogue().iter().filter_map(|kind| picture_of(kind)).collect();
    pictures.iter().for_each(|path| assert!(docs().join(path).exists(), "run `cargo xtask nodes` for {path}"));
    assert_eq!(docs().join("nodes").read_dir().unwrap().count(), pictures.len(), "a picture has no node");
}
