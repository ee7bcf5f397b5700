//! The actions that read and write files, or export.

use std::fs;
use std::path::PathBuf;

use egui::{Key, ViewportCommand};
use pomelo_scene::Scene;

use crate::action::{Action, edit, keys, look, wait};
use crate::driver::{CTRL, Driver, SHIFT, Start};
use crate::graph::{self, at_peg, first};

fn open(file: &'static str) -> impl Fn(&mut Driver) {
    move |editor| {
        editor.press(CTRL, Key::O);
        editor.enter_path(file);
        editor.wait_until(|editor| editor.session().title == file);
    }
}

fn open_listed(editor: &mut Driver, list: &str, entry: &str) {
    let opened = editor.session().title.clone();
    editor.click_at(first(editor, "File"));
    editor.click(list);
    editor.click(entry);
    assert_ne!(editor.session().title, opened);
}

fn open_each_example(editor: &mut Driver) {
    let examples = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples")).unwrap();
    let names =
        examples.filter_map(|file| Some(file.ok()?.file_name().to_str()?.strip_suffix(".ron")?.replace('-', " ")));
    names.for_each(|name| open_listed(editor, "Examples", &(name[..1].to_uppercase() + &name[1..])));
}

/// The largest scene is refused.
fn wait_for_shader(editor: &mut Driver) {
    editor.wait_until(|editor| !editor.clipboard.is_empty() || editor.shows("takes at most"));
}

pub fn actions() -> Vec<Action> {
    vec![
        look("Shader panel", |editor| {
            editor.press(CTRL, Key::U);
            wait(editor);
            editor.select(&["knob"]);
            editor.press(CTRL, Key::U);
        }),
        look("Copy shader", |editor| {
            editor.clipboard.clear();
            editor.run("Copy shader");
            wait_for_shader(editor);
        }),
        look("Export shader", |editor| {
            editor.clipboard.clear();
            editor.press(CTRL, Key::E);
            editor.click("Copy");
            wait_for_shader(editor);
        }),
        look("Mesh panel", |editor| {
            editor.press(CTRL | SHIFT, Key::M);
            editor.click("Close the mesh panel");
        }),
        look("Picture panel", |editor| {
            editor.press(CTRL | SHIFT, Key::E);
            editor.click("Close the picture panel");
        }),
        edit("Import a scene of this size", |editor| {
            editor.press(CTRL, Key::I);
            editor.enter_path("scene.ron");
            editor.enter("scene");
        }),
        look("Save", keys(CTRL, &[Key::S])),
        look("New", keys(CTRL, &[Key::N])).after(open("scene.ron")),
        look("Open", open("scene.ron")).after(keys(CTRL, &[Key::N])),
        look("Open and lay out", open("unplaced.ron")).after(keys(CTRL, &[Key::N])),
        edit("First edit after that", keys(CTRL, &[Key::D])).after(at_peg).after(open("unplaced.ron")),
        look("Open each example", open_each_example).after(keys(CTRL, &[Key::N])),
        look("Open a recent file", |editor| open_listed(editor, "Open recent", "scene.ron"))
            .after(keys(CTRL, &[Key::N])),
        edit("Reload from disk", |editor| {
            let unit_mm = editor.scene().unit_mm + 1.0;
            Scene { unit_mm, ..editor.scene().clone() }.save(&editor.path("scene.ron")).unwrap();
            editor.wait_until(|editor| editor.scene().unit_mm == unit_mm);
        })
        .after(keys(CTRL, &[Key::S]))
        .after(|editor| {
            if editor.session().title != "scene.ron" {
                open("scene.ron")(editor);
            }
        }),
        look("Quit", |editor| {
            editor.commands.clear();
            editor.press(CTRL, Key::Q);
            editor.click("Don't save");
            assert!(editor.commands.contains(&ViewportCommand::Close));
        })
        .after(keys(CTRL, &[Key::D]))
        .after(at_peg),
    ]
}

fn left_behind() -> PathBuf {
    [graph::RECOVERY, "window", "scene.ron"].iter().collect()
}

/// It offers unsaved work, which is read only once that is accepted.
pub fn start_after_a_crash() -> Start {
    let start = graph::start();
    fs::create_dir_all(left_behind().parent().unwrap()).unwrap();
    fs::write(left_behind(), "").unwrap();
    start
}

pub fn recovery() -> Vec<Action> {
    let recover = look("Recover after a crash", |editor| {
        editor.click("Recover");
        assert!(editor.session().is_unsaved());
    });
    vec![recover.after(|editor| _ = fs::copy(editor.path("scene.ron"), left_behind()).unwrap())]
}
