//! Inputs that hold code, text or a list.

use std::sync::Arc;

use egui::Key;
use pomelo_nodes::Value;
use pomelo_scene::Scene;

use crate::driver::{CTRL, NONE, graph};
use crate::files::Dropped;

const CODE: &str =
    r#"output: "mine", nodes: {"mine": (kind: "code", at: (300, 0)), "clock": (kind: "time", at: (0, 0))}"#;

fn ball(argument: &str, body: &str) -> String {
    format!("fn shape(p: vec3f, {argument}: f32) -> f32 {{\n    return {body};\n}}")
}

#[test]
fn code_applies_as_it_is_typed_and_an_error_shows_at_its_line() {
    let mut editor = graph(CODE);
    editor.click("mine: code");
    let working = ball("girth", "length(p) - girth");
    editor.type_code(&working);
    assert!(editor.scene().nodes["mine"].text("code") == working && editor.shows("Girth"));

    let drawn = editor.session().program.clone();
    editor.type_code(&ball("girth", "lenth(p)"));
    assert_eq!(editor.session().problem.as_ref().unwrap().code_line, Some(2));
    assert!(editor.shows("Line 2 of the code") && editor.session().program.root == drawn.root);
    editor.click("Outline clock");
    editor.press(CTRL, Key::S);
    let saved = &Scene::load(&editor.path("scene.ron")).unwrap().nodes["mine"];
    assert!(saved.text("code") == working && saved.comment.contains("lenth(p)"), "neither version is lost");

    editor.click("Outline mine");
    editor.click("Back to what last worked");
    assert_eq!(editor.session().problem, None);
}

#[test]
fn a_pause_in_renaming_an_argument_cuts_no_wire() {
    let mut editor = graph(CODE);
    editor.wire(("clock", "value"), ("mine", "phase"));
    editor.click("Outline mine");
    editor.type_code(&ball("pha", "length(p) - 1.0"));
    assert_eq!(editor.sources("mine", "phase"), ["clock"]);
    assert!(editor.shows("Ctrl+Enter applies") && editor.session().scene_with_view().to_ron().contains("pha:"));
    editor.press(CTRL, Key::Enter);
    assert!(editor.scene().nodes["mine"].wires.is_empty() && !editor.shows("Ctrl+Enter applies"));
}

#[test]
fn text_and_lists_are_edited() {
    let polygon = r#""outline": (kind: "polygon", values: {"points": [(0, 0), (2, 0), (0, 2)]})"#;
    let mut editor = graph(&format!(r#"nodes: {{{polygon}, "label": (kind: "text")}}"#));
    editor.fill("label: text", "Hello");
    editor.click("outline: curved");
    assert_eq!(
        (editor.scene().nodes["label"].text("text"), editor.value("outline", "curved")),
        ("Hello", &Value::Flag(true))
    );
    editor.select(&["outline"]);
    editor.click("Points 2 Add after");
    editor.fill("Points 3 column 1", "3");
    editor.click("Points 1 Remove");
    assert_eq!(
        *editor.value("outline", "points"),
        Value::Rows([vec![2.0, 0.0], vec![3.0, 1.0], vec![0.0, 2.0]].into())
    );
}

#[test]
fn a_drawing_is_dropped_in_and_replaced_from_a_file() {
    let mut editor = graph("");
    let drawing =
        |width: u32| format!(r#"<svg xmlns="http://www.w3.org/2000/svg"><rect width="{width}" height="5"/></svg>"#);
    let declared = format!("<?xml version=\"1.0\" encoding=\"UTF-16\"?>\n{}", drawing(9));
    let as_on_windows = format!("\u{feff}{declared}").replace('\n', "\r\n");
    let utf_16: Vec<_> = as_on_windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    std::fs::write(editor.path("logo.svg"), drawing(5)).unwrap();
    std::fs::write(editor.path("wider.svg"), utf_16).unwrap();
    let dropped = Dropped(editor.path("logo.svg"));
    editor.harness.input_mut().dropped_files.push(Arc::new(dropped));
    editor.frames(3);
    assert_eq!((editor.scene().nodes["logo"].text("source"), &editor.session().problem), (&*drawing(5), &None));
    editor.click("Load from a file…");
    editor.enter_path("wider.svg");
    assert_eq!((editor.scene().nodes["logo"].text("source"), &editor.session().problem), (&*declared, &None));
    editor.press(NONE, Key::Escape);
    editor.click("Close the text");
    assert!(!editor.shows("Load from a file"));
}

#[test]
fn a_drawing_is_read_as_it_declares_or_refused_at_once() {
    let mut editor = graph("");
    let latin = r#"<?xml version="1.0" encoding='iso-8859-1'?><svg id="é"><rect width="5" height="5"/></svg>"#;
    std::fs::write(editor.path("logo.svg"), Vec::from_iter(latin.chars().map(|letter| letter as u8))).unwrap();
    std::fs::write(editor.path("words.svg"), "<svg><text>Hi</text></svg>").unwrap();
    for name in ["logo.svg", "words.svg"] {
        let dropped = Dropped(editor.path(name));
        editor.harness.input_mut().dropped_files.push(Arc::new(dropped));
        editor.frames(3);
    }
    assert!(editor.shows("Convert it to paths") && !editor.scene().nodes.contains_key("words"));
    editor.press(NONE, Key::Escape);
    assert!(!editor.shows("Convert it to paths"));
    editor.click("Load from a file…");
    editor.enter_path("words.svg");
    assert!(editor.shows("Convert it to paths"));
    assert_eq!(editor.scene().nodes["logo"].text("source"), latin);
}

#[test]
fn undo_in_the_text_never_brings_in_another_nodes_code() {
    let mut editor = graph(r#"nodes: {"first": (kind: "code"), "second": (kind: "code")}"#);
    editor.click("Outline first");
    editor.type_code(&ball("girth", "length(p) - girth"));
    editor.click("Outline second");
    editor.click("Text");
    editor.press(CTRL, Key::Z);
    editor.frames(30);
    assert_eq!(editor.scene().nodes["second"].text("code"), "");
}

#[test]
fn the_button_on_a_card_opens_the_closed_text_with_the_focus() {
    let mut editor = graph(r#"nodes: {"mine": (kind: "code")}"#);
    editor.click("Outline mine");
    editor.click("Close the text");
    editor.click("mine: code");
    assert!(editor.shows("Close the text") && editor.harness.ctx.text_edit_focused());
}
