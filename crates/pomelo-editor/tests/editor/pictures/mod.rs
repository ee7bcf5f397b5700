//! The pictures in the README and in docs/editor.md, which `cargo xtask pictures` makes.

mod viewport;

use egui::{Event, Key, vec2};

use crate::driver::{CTRL, Driver, Memory, NONE, Start};

const SCALE: f32 = 1.5;

fn open(size: egui::Vec2, memory: Memory, scene: Option<&str>) -> Driver {
    Start { size, pixels_per_point: SCALE, memory, scene: scene.map(Into::into), ..Start::default() }.open()
}

fn save(editor: &mut Driver, name: &str) {
    let picture = image::DynamicImage::from(editor.window()).into_rgb8();
    let path = format!("{}/../../assets/{name}.png", env!("CARGO_MANIFEST_DIR"));
    std::fs::create_dir_all(std::path::Path::new(&path).parent().unwrap()).unwrap();
    let encoder = image::codecs::png::PngEncoder::new_with_quality(
        std::fs::File::create(path).unwrap(),
        image::codecs::png::CompressionType::Best,
        Default::default(),
    );
    picture.write_with_encoder(encoder).unwrap();
}

#[test]
#[ignore = "it writes into assets/"]
fn the_whole_window() {
    let mut editor = open(vec2(1440.0, 900.0), Memory::default(), None);
    editor.fill("Time", "0.45");
    editor.click("Outline peeled");
    editor.send(Event::PointerGone);
    save(&mut editor, "screenshot");
}

#[test]
#[ignore = "it writes into assets/"]
fn a_mug_step_by_step() {
    let mut editor = open(vec2(1200.0, 760.0), Memory::default(), Some(""));
    editor.press(CTRL, Key::U);
    editor.add("cylinder", editor.spot(0.03, 0.14));
    editor.add("cylinder", editor.spot(0.03, 0.55));
    editor.fill("Center y", "0.1");
    editor.fill("Radius", "0.43");
    editor.press(NONE, Key::Minus);
    editor.hover(editor.spot(0.62, 0.1));
    editor.press(NONE, Key::Space);
    editor.send(Event::Text("ring".into()));
    save(&mut editor, "editor/search");

    editor.press(NONE, Key::Escape);
    editor.add("torus", editor.spot(0.3, 0.6));
    for (field, value) in
        [("Center x", "0.7"), ("Rotation x", "90"), ("Major radius", "0.24"), ("Minor radius", "0.055")]
    {
        editor.fill(field, value);
    }
    editor.press(NONE, Key::B);
    editor.click("Outline smooth union");
    editor.fill("K", "0.06");
    editor.click("Material");
    editor.click("New material");
    editor.run("tidy");
    editor.run("light and dark");
    editor.send(Event::PointerGone);
    save(&mut editor, "editor/mug");
}

#[test]
#[ignore = "it writes into assets/"]
fn inside_a_group() {
    let scene = r#"output: "leg", groups: {"leg": (inputs: {"length": (type: Number, value: 1)}, outputs: {"shape": "leg"}, nodes: {
        "length": (kind: "input", values: {"name": "length"}),
        "shaft": (kind: "cylinder", values: {"radius": 0.08}, wires: {"height": "length"}),
        "knee": (kind: "sphere", values: {"radius": 0.14}),
        "leg": (kind: "smooth_union", values: {"k": 0.1}, wires: {"shapes": ["shaft", "knee"]}),
    })}, nodes: {"leg": (kind: "group", group: "leg")}"#;
    let mut editor = open(vec2(1200.0, 500.0), Memory::graph_only(), Some(scene));
    editor.double_click(editor.header("leg"));
    editor.send(Event::PointerGone);
    save(&mut editor, "editor/group");
}

#[test]
#[ignore = "it writes into assets/"]
fn an_error_in_code() {
    let scene = r#"output: "ripples", nodes: {"ripples": (kind: "code", values: {"color": (0.3, 0.6, 0.9)})}"#;
    let mut editor = open(vec2(1200.0, 640.0), Memory::default(), Some(scene));
    editor.click("ripples: code");
    let listed = pomelo_nodes::find("code").and_then(|kind| kind.input("code")?.default.clone());
    let Some(pomelo_nodes::Value::Text(code)) = listed else { panic!("the code node has an example") };
    editor.press(CTRL, Key::A);
    editor.send(Event::Text(code.replace("length", "lenght")));
    editor.press(CTRL, Key::Enter);
    editor.send(Event::PointerGone);
    save(&mut editor, "editor/code");
}
