//! Every key is on the shortcut sheet, and none destroys by surprise.

use egui::{Event, Key, KeyboardShortcut, Modifiers};
use egui_kittest::kittest::{NodeT, Queryable};

use crate::driver::{CTRL, Driver, NONE, SHIFT, graph};
use crate::graph::PAIR;

fn with_ball_selected() -> Driver {
    let mut editor = graph(PAIR);
    editor.select(&["ball"]);
    editor
}

fn labels(editor: &Driver) -> Vec<String> {
    editor.harness.query_all_by(|_| true).filter_map(|node| node.accesskit_node().label()).collect()
}

#[test]
fn a_key_that_is_not_on_the_sheet_does_nothing() {
    let mut editor = with_ball_selected();
    editor.press(NONE, Key::F1);
    let lines = labels(&editor);
    let listed: Vec<_> =
        lines.iter().filter_map(|line| line.split_once(": ")).flat_map(|it| it.1.split(", ")).collect();
    editor.press(NONE, Key::Escape);
    editor.frames(30);
    let state = |editor: &Driver| {
        let (session, zoom) = (editor.session(), editor.harness.ctx.zoom_factor());
        let settings = format!("{:?}", (&session.viewing, &session.preferences, session.playback, session.view, zoom));
        (session.history().revision(), settings, editor.selected().join(" "), editor.commands.len(), labels(editor))
    };
    let before = state(&editor);
    for modifiers in [NONE, SHIFT, CTRL, CTRL | SHIFT, Modifiers::ALT] {
        // egui moves the focus with Tab whatever is held.
        for &key in Key::ALL.iter().filter(|&&key| key != Key::Tab) {
            let name = editor.harness.ctx.format_shortcut(&KeyboardShortcut::new(modifiers, key));
            if !listed.contains(&&*name) {
                editor.press(modifiers, key);
                assert!(state(&editor) == before, "{name} is not on the sheet");
            }
        }
    }
}

#[test]
fn blenders_typed_moves_leave_the_scene_alone() {
    let mut editor = with_ball_selected();
    for tool in [Key::G, Key::R, Key::S] {
        for modifiers in [NONE, SHIFT] {
            for axis in [Key::X, Key::Y, Key::Z] {
                editor.press(NONE, tool);
                editor.press(modifiers, axis);
                [Key::Minus, Key::Num1, Key::Enter].into_iter().for_each(|key| editor.press(NONE, key));
            }
        }
    }
    #[cfg(not(target_os = "macos"))]
    editor.press(NONE, Key::Backspace);
    assert!(!editor.session().is_unsaved());
    editor.run("Delete");
    assert_eq!(editor.notice(), "Deleted ball. Ctrl+Z undoes that");
}

#[test]
fn a_paste_during_a_cut_is_not_missed_for_an_empty_clipboard() {
    let balls: String = (0..3000).map(|index| format!(r#""ball {index}": (kind: "sphere"),"#)).collect();
    let mut editor = graph(&format!("nodes: {{{balls}}}"));
    editor.press(CTRL, Key::A);
    let v = |pressed| Event::Key { key: Key::V, physical_key: None, pressed, repeat: false, modifiers: NONE };
    // Of the paste, only its release is reported. The V that is typed after it is no paste.
    editor.harness.input_mut().events.extend([Event::Cut, v(false), v(true), v(false)]);
    editor.paced_frames(16);
    assert_eq!(editor.scene().nodes.len(), 3000);
    assert!(!editor.commands.contains(&egui::ViewportCommand::RequestPaste));

    // A release that comes after the cut has ended reads the clipboard again.
    editor.harness.input_mut().events.push(v(false));
    editor.paced_frames(4);
    assert!(editor.commands.contains(&egui::ViewportCommand::RequestPaste));
}
