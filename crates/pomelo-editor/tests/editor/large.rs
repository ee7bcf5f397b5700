//! Large scenes, which are lowered and edited on other threads.

use egui::{Event, Key};
use pomelo_nodes::Value;

use crate::driver::{CTRL, Driver, NONE, graph};

/// Groups make it slow to lower, with 65,536 balls, though it is quick to edit.
fn crowd() -> Driver {
    let doubled = |level: usize| {
        let half = format!(r#"(kind: "group", group: "{}")"#, level - 1);
        let both = r#"(kind: "union", wires: {"shapes": ["a", "b"]})"#;
        format!(r#""{level}": (outputs: {{"shape": "both"}}, nodes: {{"a": {half}, "b": {half}, "both": {both}}}),"#)
    };
    let mut editor = graph(&format!(
        r#"output: "all", groups: {{"0": (outputs: {{"shape": "ball"}}, nodes: {{"ball": (kind: "sphere")}}), {}}},
        nodes: {{
            "crowd": (kind: "group", group: "16"),
            "peg": (kind: "sphere", values: {{"radius": 3}}),
            "all": (kind: "union", wires: {{"shapes": ["peg", "crowd"]}}),
        }}"#,
        (1..=16).map(doubled).collect::<String>()
    ));
    editor.run("Thumbnails on nodes");
    editor.is_hasty = true;
    editor
}

#[test]
fn the_editor_is_busy_until_the_program_is_of_the_last_edit() {
    let mut editor = crowd();
    editor.wait_until(|editor| !editor.harness.state().is_busy());
    for radius in ["4", "5", "6"] {
        editor.fill("peg: radius", radius);
        assert!(editor.harness.state().is_busy() || editor.session().program.scene == *editor.scene());
    }
    editor.wait_until(|editor| !editor.harness.state().is_busy());
    assert!(editor.session().program.scene == *editor.scene());
    assert_eq!(editor.session().setup().framing.high.x, 6.0);
}

#[test]
fn a_key_takes_the_value_that_an_undo_has_just_brought_back() {
    let mut editor = crowd();
    editor.select(&["peg"]);
    editor.fill("peg: radius", "4");
    editor.press(NONE, Key::S);
    editor.wait_until(|editor| !editor.session().is_behind());
    editor.press(CTRL, Key::Z);
    editor.press(NONE, Key::K);
    assert_eq!(*editor.value("peg radius", "keys"), Value::Rows([vec![0.0, 3.0]].into()));
}

#[test]
fn an_export_has_the_value_that_was_still_being_typed() {
    let mut editor = graph(r#"output: "ball", nodes: {"ball": (kind: "sphere")}"#);
    editor.click("ball: radius");
    editor.press(CTRL, Key::A);
    editor.send(Event::Text("0.4321".into()));
    editor.press(CTRL, Key::E);
    editor.click("Copy");
    editor.wait_until(|editor| !editor.clipboard.is_empty());
    assert!(editor.clipboard.contains("0.4321"));
}

#[test]
fn an_edit_of_many_nodes_is_one_step_and_selects_what_it_makes() {
    let balls: String = (0..600).map(|index| format!(r#""ball {index}": (kind: "sphere"),"#)).collect();
    let mut editor = graph(&format!(r#"output: "ball 0", nodes: {{{balls}}}"#));
    let before = editor.scene().clone();
    [Key::A, Key::D].into_iter().for_each(|key| editor.press(CTRL, key));
    assert_eq!((editor.scene().nodes.len(), editor.selected().len()), (1200, 600));
    assert!(editor.selected().iter().all(|name| !before.nodes.contains_key(*name) && editor.card(name).is_positive()));
    assert!(editor.session().is_unsaved() && editor.session().program.scene == *editor.scene());
    editor.send(Event::Cut);
    editor.frames(1);
    assert_eq!(editor.scene().nodes.len(), 600);
    editor.send(Event::Paste(editor.clipboard.clone()));
    editor.frames(1);
    assert_eq!(editor.scene().nodes.len(), 1200);
    (0..3).for_each(|_| editor.press(CTRL, Key::Z));
    assert!(*editor.scene() == before);
}

#[test]
fn a_paste_that_is_pressed_before_a_cut_is_done_takes_what_was_cut() {
    let balls: String = (0..3000).map(|index| format!(r#""ball {index}": (kind: "sphere"),"#)).collect();
    let mut editor = graph(&format!("nodes: {{{balls}}}"));
    editor.press(CTRL, Key::A);
    let earlier = Event::Paste(r#""earlier": (kind: "box"),"#.into());
    editor.harness.input_mut().events.extend([Event::Cut, earlier.clone(), earlier]);
    editor.paced_frames(16);
    assert_eq!(editor.scene().nodes.len(), 6000);
}

#[test]
fn a_solo_follows_edits_and_ends_with_its_node() {
    let mut editor = crowd();
    editor.select(&["peg"]);
    editor.fill("peg: radius", "4");
    editor.press(NONE, Key::Slash);
    let width = |editor: &Driver| {
        let lowered = editor.session().viewing.solo.as_ref().unwrap().lowered.as_ref();
        lowered.map(|lowered| lowered.as_ref().unwrap().1.framing.size().x)
    };
    assert_eq!(width(&editor), Some(8.0));
    editor.fill("peg: radius", "0.25");
    editor.wait_until(|editor| !editor.session().is_behind());
    assert_eq!(width(&editor), Some(0.5));
    editor.press(NONE, Key::Delete);
    editor.wait_until(|editor| !editor.session().is_behind());
    assert_eq!(width(&editor), None);
}
