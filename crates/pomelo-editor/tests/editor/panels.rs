//! The inspector, the shader panel, groups, and the window around them.

use egui::{Event, Key, vec2};
use egui_kittest::kittest::{NodeT, Queryable};
use pomelo_nodes::Value;

use crate::driver::{CTRL, Driver, NONE, SHIFT, Start, graph};
use crate::graph::PAIR;

#[test]
fn the_inspector_edits_a_node_its_material_and_the_light() {
    let mut editor = graph(PAIR);
    editor.select(&["both"]);
    editor.click("Kind");
    editor.click("Smooth union");
    editor.fill("K", "0.4");
    editor.click("Material");
    editor.click("New material");
    assert_eq!(
        (editor.value("both", "k"), editor.value("both", "material")),
        (&Value::Number(0.4), &Value::Number(1.0))
    );
    editor.click("K More");
    editor.click("Reset");
    assert!(!editor.scene().nodes["both"].values.contains_key("k"));

    editor.click("Materials tab");
    editor.fill("Material 1", "brass");
    editor.fill("Metal", "1");
    let before = editor.scene().materials[&1].clone();
    assert_eq!((&*before.name, before.metal), ("brass", 1.0));
    editor.fill("Metal", "7");
    assert!(editor.notice().contains("from 0 to 1"));
    editor.click("Material 1 colour");
    editor.click_at(editor.rect("Material 1 colour").center() + vec2(20.0, 130.0));
    assert_ne!(editor.scene().materials[&1].color, before.color);
    editor.fill("Hex colour", "ff8000");
    assert_eq!(editor.scene().materials[&1].color, glam::vec3(1.0, 0.502, 0.0));
    assert_eq!(editor.harness.get_by_label("G").accesskit_node().numeric_value(), Some(0.502f32.into()));
    editor.fill("B", "0.25");
    assert_eq!(editor.scene().materials[&1].color, glam::vec3(1.0, 0.502, 0.25), "its numbers are the scene's");
    editor.press(NONE, Key::Delete);
    editor.press(NONE, Key::Escape);
    assert!(!editor.shows("Hex colour") && editor.scene().nodes.contains_key("both"), "a popup holds shortcuts back");

    editor.click("Scene tab");
    editor.fill("Position y", "20");
    assert_eq!(editor.scene().light.position.unwrap().y, 20.0);
    editor.click("Position Fit to the model");
    assert_eq!(editor.scene().light.position, None);
}

#[test]
fn a_number_becomes_a_parameter_and_a_number_again() {
    let mut editor = graph(PAIR);
    editor.select(&["ball"]);
    editor.click("Radius More");
    editor.click("Make a parameter");
    editor.click("Parameters tab");
    editor.fill("Parameter radius", "girth");
    editor.fill("Value", "3");
    assert_eq!((editor.sources("ball", "radius"), editor.scene().parameters["girth"].max), (vec!["girth"], 3.0));
    editor.click("Parameter girth Delete");
    assert_eq!((editor.sources("ball", "radius"), editor.value("ball", "radius")), (vec![], &Value::Number(3.0)));
}

#[test]
fn a_group_is_made_entered_exposed_and_used_twice() {
    let mut editor = graph(PAIR);
    editor.select(&["ball"]);
    editor.press(CTRL, Key::G);
    editor.fill("Group", "head");
    editor.double_click(editor.header("ball group"));
    assert_eq!(editor.session().group().map(|name| &**name), Some("head"));
    editor.select(&["ball"]);
    editor.click("Radius More");
    editor.click("Expose as group input");
    editor.press(NONE, Key::Escape);
    editor.fill("ball group: radius", "2");
    editor.add("head", editor.spot(0.5, 0.8));
    assert_eq!(
        (editor.value("ball group", "radius"), editor.scene().nodes["head"].group.as_deref()),
        (&Value::Number(2.0), Some("head"))
    );

    editor.press(NONE, Key::Enter);
    editor.fill("Input radius", "size");
    editor.click("Scene");
    assert_eq!(*editor.value("ball group", "size"), Value::Number(2.0));
    editor.select(&["ball group"]);
    editor.press(CTRL | SHIFT, Key::G);
    assert_eq!(
        (editor.sources("both", "shapes"), editor.value("ball", "radius")),
        (vec!["ball", "block"], &Value::Number(2.0))
    );
}

#[test]
fn a_group_is_imported_from_another_scene() {
    let mut editor = graph(r#"materials: {1: (name: "steel")}"#);
    let peg = r#""peg": (outputs: {"shape": "rod"}, nodes: {"rod": (kind: "cylinder", values: {"material": 1})})"#;
    std::fs::write(
        editor.path("parts.ron"),
        format!(r#"Scene(version: 1, materials: {{1: (name: "oak")}}, groups: {{{peg}}})"#),
    )
    .unwrap();
    editor.run("import");
    editor.enter_path("parts.ron");
    editor.click("peg");
    assert_eq!((editor.scene().output.as_deref(), &*editor.scene().materials[&2].name), (Some("peg"), "oak"));
}

#[test]
fn lines_of_the_shader_and_nodes_select_each_other() {
    let mut editor = graph(PAIR);
    editor.click("Shader panel");
    editor.wait_until(|editor| editor.shows("let block ="));
    let line = |editor: &crate::driver::Driver, text| {
        let line = editor.harness.get_by_label_contains(text);
        (
            line.rect().left_center() + vec2(80.0, 0.0),
            line.accesskit_node().toggled() == Some(egui::accesskit::Toggled::True),
        )
    };
    editor.click_at(line(&editor, "let block =").0);
    assert_eq!(editor.selected(), ["block"]);
    editor.click("Outline ball");
    assert!(line(&editor, "let ball =").1 && !line(&editor, "let block =").1);
}

#[test]
fn a_problem_is_shown_on_its_node() {
    let twice = |level: usize| {
        let moved = |side| {
            format!(
                r#""{side}{level}": (kind: "transform", values: {{"translate": {side}}}, wires: {{"shape": "u{}"}}),"#,
                level - 1
            )
        };
        format!(
            r#"{}{} "u{level}": (kind: "union", wires: {{"shapes": ["1{level}", "2{level}"]}}),"#,
            moved(1),
            moved(2)
        )
    };
    let mut editor = graph(&format!(
        r#"output: "u0", nodes: {{"u0": (kind: "sphere"), {}}}"#,
        (1..=30).map(twice).collect::<String>()
    ));
    editor.click("Outline u30");
    editor.press(NONE, Key::O);
    let problem = editor.session().problem.clone().unwrap();
    let status = editor.harness.query_all_by_label_contains(&problem.message).next().unwrap().rect();
    editor.click_at(status.center());
    assert_eq!(editor.selected(), [&*problem.node.unwrap()]);
    editor.press(CTRL, Key::Z);
    assert_eq!(editor.session().problem, None);
}

#[test]
fn the_palette_the_sheet_and_the_theme_work() {
    let mut editor = graph(PAIR);
    editor.run("light and dark");
    assert_eq!(editor.harness.ctx.theme(), egui::Theme::Light);
    editor.press(NONE, Key::F1);
    assert!(editor.shows("Undo: Ctrl+Z") && editor.shows("Cut wires"));
    editor.press(NONE, Key::Escape);
    assert!(!editor.shows("Undo: Ctrl+Z"));
}

#[test]
fn the_layout_and_recent_files_are_remembered() {
    let mut first = graph(PAIR);
    first.click("Sidebar");
    let mut second = Start { memory: first.memory(), ..Start::default() }.open();
    assert!(!second.shows("Find a node") && !second.shows("Shadows"));
    for label in ["File", "Open recent", "scene.ron"] {
        second.click(label);
    }
    assert_eq!(second.scene(), first.scene());
}

#[test]
fn every_example_opens_from_the_menu() {
    let mut editor = graph("");
    for file in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples")).unwrap() {
        let path = file.unwrap().path();
        let Some(name) = path.file_name().unwrap().to_str().unwrap().strip_suffix(".ron") else { continue };
        editor.run(&format!("Examples: {}", name.replace('-', " ")));
        assert_eq!(*editor.scene(), pomelo_scene::Scene::load(&path).unwrap());
        assert_eq!(editor.session().problem, None);
    }
}

#[test]
fn keys_typed_faster_than_frames_keep_their_meaning() {
    let mut editor = graph(PAIR);
    editor.select(&["ball"]);
    let keys = [(Key::Space, " "), (Key::B, "b"), (Key::O, "o"), (Key::X, "x"), (Key::Enter, "")];
    editor.harness.input_mut().events.extend(keys.into_iter().flat_map(|(key, text)| {
        let press = Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers: NONE };
        [press].into_iter().chain((!text.is_empty()).then(|| Event::Text(text.into())))
    }));
    editor.paced_frames(8);
    assert!(editor.scene().nodes.contains_key("box") && editor.scene().nodes.contains_key("ball"));
}

#[test]
fn a_mac_uses_and_names_cmd() {
    let mut editor = graph(PAIR);
    assert!(editor.shows("Ctrl+drag"));
    editor.harness.ctx.set_os(egui::os::OperatingSystem::Mac);
    editor.fill("ball: radius", "2");
    editor.press(egui::Modifiers::CTRL, Key::Z);
    assert!(editor.session().is_unsaved());
    editor.press(egui::Modifiers::COMMAND | egui::Modifiers::MAC_CMD, Key::Z);
    assert!(!editor.session().is_unsaved());
    editor.press(NONE, Key::F1);
    assert!(editor.shows("Save: ⌘S") && editor.shows("Cut wires: ⌘+drag"));
    assert!(!editor.shows("Ctrl") && !editor.shows("Alt"));
}

#[test]
fn pointing_at_a_card_shows_its_help() {
    let mut editor = graph(PAIR);
    editor.hover(editor.spot(0.5, 0.98));
    editor.hover(editor.header("ball"));
    editor.frames(40);
    assert!(editor.shows("ball (Sphere)"));
    editor.hover(editor.spot(0.5, 0.98));
    editor.frames(3);
    assert!(!editor.shows("ball (Sphere)"));
}

#[test]
fn what_is_kept_for_menus_does_not_grow_with_the_nodes() {
    let mut editor = graph(
        r#"nodes: {"a": (kind: "sphere", at: (0, 0)), "b": (kind: "box", at: (300, 0)), "c": (kind: "torus", at: (600, 0))}"#,
    );
    let layers = |editor: &Driver| editor.harness.ctx.memory(|memory| memory.layer_ids().count());
    let open = |editor: &mut Driver, node: &str| {
        editor.click(&format!("{node}: material"));
        assert!(editor.shows("New material"));
        layers(editor)
    };
    let at_rest = layers(&editor);
    let counts = ["c", "b", "a"].map(|node| open(&mut editor, node));
    assert_eq!(counts, [1, 2, 2].map(|menus| at_rest + menus));

    editor.frames(3600);
    assert!(editor.shows("New material"));
    editor.press(NONE, Key::Escape);
    editor.frames(3);
    assert!(layers(&editor) <= at_rest);
    open(&mut editor, "c");
}

#[test]
fn a_2d_shape_has_no_z_and_moving_it_along_z_gets_a_warning() {
    let mut editor = graph(
        r#"output: "moved", nodes: {"disc": (kind: "circle"), "moved": (kind: "transform", wires: {"shape": "disc"})}"#,
    );
    editor.select(&["disc"]);
    assert!(editor.shows("Center y") && !editor.shows("Center z"));
    editor.select(&["moved"]);
    assert!(!editor.shows("stays in its plane, so"));
    editor.fill("Translate z", "1");
    assert!(editor.shows("stays in its plane, so") && editor.session().problem.is_none());
}
