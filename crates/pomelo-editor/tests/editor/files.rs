//! Work is never lost.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui::{Event, Key, ViewportCommand, ViewportEvent};
use pomelo_editor::Host;
use pomelo_nodes::Value;
use pomelo_scene::Scene;

use crate::driver::{CTRL, Driver, Memory, NONE, SHIFT, Start, graph};
use crate::graph::PAIR;

const OTHER: &str = r#"Scene(version: 1, nodes: {"ring": (kind: "torus")})"#;

fn changed() -> Driver {
    let mut editor = graph(PAIR);
    editor.fill("ball: radius", "2");
    editor
}

fn is_changed(scene: &Scene) -> bool {
    scene.nodes.get("ball").is_some_and(|ball| ball.values.get("radius") == Some(&Value::Number(2.0)))
}

fn close(editor: &mut Driver) {
    editor.harness.input_mut().viewports.entry(egui::ViewportId::ROOT).or_default().events.push(ViewportEvent::Close);
    editor.paced_frames(8);
}

#[test]
fn unsaved_work_is_asked_about() {
    let mut editor = changed();
    editor.press(CTRL, Key::N);
    editor.click("Cancel");
    assert!(is_changed(editor.scene()));
    editor.press(CTRL, Key::N);
    editor.press(NONE, Key::Enter);
    assert!(editor.scene().nodes.is_empty() && is_changed(&Scene::load(&editor.path("scene.ron")).unwrap()));

    editor.add("box", editor.spot(0.5, 0.5));
    close(&mut editor);
    assert!(
        editor.commands.contains(&ViewportCommand::CancelClose) && !editor.commands.contains(&ViewportCommand::Close)
    );
    editor.click("Don't save");
    assert!(editor.commands.contains(&ViewportCommand::Close));
}

#[test]
fn saving_takes_the_number_that_is_being_typed() {
    let mut editor = graph(PAIR);
    editor.click("ball: radius");
    editor.send(Event::Text("2".into()));
    editor.press(CTRL, Key::S);
    assert!(is_changed(&Scene::load(&editor.path("scene.ron")).unwrap()) && !editor.session().is_unsaved());
}

#[test]
fn closing_asks_about_what_is_still_being_typed_or_waits_its_turn() {
    let mut editor = graph(PAIR);
    close(&mut editor);
    assert!(!editor.commands.contains(&ViewportCommand::CancelClose));

    editor.click("ball: radius");
    editor.send(Event::Text("2".into()));
    close(&mut editor);
    assert!(is_changed(editor.scene()) && editor.shows("Save the changes"));

    let mut editor = graph(PAIR);
    let press = |key| Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers: CTRL };
    editor.harness.input_mut().events.extend([Key::A, Key::D].map(press));
    close(&mut editor);
    assert!(editor.shows("Save the changes") && !editor.commands.contains(&ViewportCommand::Close));
}

#[test]
fn a_minimised_window_comes_back_to_ask() {
    let mut editor = changed();
    let (context, mut input) = (editor.harness.ctx.clone(), egui::RawInput::default());
    input.viewports.entry(egui::ViewportId::ROOT).or_default().events.push(ViewportEvent::Close);
    let logic =
        |context: &_| eframe::App::logic(editor.harness.state_mut(), context, &mut eframe::Frame::_new_kittest());
    let commands = &context.run_logic(&input, logic).viewport_commands[&egui::ViewportId::ROOT];
    assert!(commands.contains(&ViewportCommand::CancelClose) && commands.contains(&ViewportCommand::Minimized(false)));
    editor.frames(3);
    assert!(editor.shows("Save the changes"));
}

#[test]
fn a_reload_moves_the_view_only_to_a_new_camera() {
    let mut editor = graph(PAIR);
    let reload = |editor: &mut Driver, change: fn(&mut Scene)| {
        let (mut scene, revision) =
            (Scene::load(&editor.path("scene.ron")).unwrap(), editor.session().history().revision());
        change(&mut scene);
        scene.save(&editor.path("scene.ron")).unwrap();
        editor.wait_until(|editor| editor.session().history().revision() != revision);
    };
    editor.run("Front");
    editor.press(CTRL, Key::S);
    editor.run("Top");
    let view = editor.session().view;
    reload(&mut editor, |scene| scene.render.aa = 3);
    assert_eq!(editor.session().view, view);
    reload(&mut editor, |scene| scene.camera.eye = Some(glam::vec3(0.0, 4.0, 1.0)));
    assert_eq!(editor.session().view.eye, glam::vec3(0.0, 4.0, 1.0));
}

#[test]
fn a_refused_file_and_a_failed_save_keep_the_scene() {
    let mut editor = changed();
    fs::write(editor.path("empty.ron"), "").unwrap();
    editor.press(CTRL, Key::O);
    editor.enter_path("empty.ron");
    assert!(editor.shows("the file is empty"));
    editor.click("OK");

    editor.press(CTRL | SHIFT, Key::S);
    editor.enter_path("no such folder/a.ron");
    assert!(editor.shows("was not saved") && is_changed(editor.scene()) && editor.session().is_unsaved());
    editor.click("Save elsewhere…");
    editor.enter_path("empty");

    editor.click("Replace");

    assert!(is_changed(&Scene::load(&editor.path("empty.ron")).unwrap()));
}

#[derive(Debug)]
pub struct Dropped(pub PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        fs::read(&self.0).map_err(|error| error.to_string())
    }
}

#[test]
fn a_dropped_file_opens() {
    let mut editor = graph(PAIR);
    let path = editor.path("环 1.ron");
    fs::write(&path, OTHER).unwrap();
    editor.harness.input_mut().dropped_files.push(Arc::new(Dropped(path)));
    editor.frames(2);
    assert!(editor.session().title == "环 1.ron" && editor.scene().nodes.contains_key("ring"));
}

#[test]
fn a_file_changed_on_disk_reloads_or_asks() {
    let mut editor = graph(PAIR);
    fs::write(editor.path("scene.ron"), "Scene(").unwrap();
    editor.wait_until(|editor| editor.notice().starts_with("Not reloaded"));
    fs::write(editor.path("scene.ron"), OTHER).unwrap();
    editor.wait_until(|editor| editor.scene().nodes.contains_key("ring"));

    editor.press(CTRL, Key::Z);
    fs::write(editor.path("scene.ron"), "Scene(version: 1)").unwrap();
    editor.wait_until(|editor| editor.shows("has changed on disk"));
    editor.frames(2);
    editor.click("Keep my changes");
    assert!(editor.scene().nodes.contains_key("ball") && editor.session().is_unsaved());
    editor.press(CTRL, Key::S);
    assert!(!editor.session().is_unsaved(), "it is not asked again");
}

fn protected(host: &Host) -> Driver {
    Start { host: host.clone(), memory: Memory::graph_only(), scene: Some(PAIR.into()), ..Start::default() }.open()
}

fn kept(host: &Host) -> Vec<Scene> {
    let folders = fs::read_dir(host.recovery_folder.as_ref().unwrap()).unwrap();
    folders.filter_map(|folder| Scene::load(&folder.unwrap().path().join("scene.ron")).ok()).collect()
}

#[test]
fn each_window_leaves_its_own_work_for_the_next_start() {
    let folder = tempfile::tempdir().unwrap();
    let host = Host { recovery_folder: Some(folder.path().into()), ..Host::default() };
    let (mut first, mut second) = (protected(&host), protected(&host));
    first.fill("ball: radius", "2");
    second.fill("ball: radius", "3");
    first.wait_until(|_| kept(&host).len() == 2);
    assert!(!protected(&host).shows("Recover"), "the work of an open window is not offered");

    let origin = first.session().path.clone();
    drop(first);
    let mut third = protected(&host);
    third.click("Recover");
    assert!(is_changed(third.scene()) && third.session().is_unsaved() && third.session().path == origin);
    third.press(CTRL | SHIFT, Key::S);
    third.enter_path("rescued");
    second.press(CTRL, Key::S);
    drop((second, third));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0, "saved work leaves nothing behind");
}

#[test]
fn a_lost_gpu_closes_the_window_with_no_question_and_nothing_to_paint() {
    let mut editor = Start { scene: Some(PAIR.into()), ..Start::default() }.open();
    editor.fill("ball: radius", "2");
    editor.device.destroy();
    editor.press(NONE, Key::Num1);
    editor.wait_until(|editor| editor.commands.contains(&ViewportCommand::Close));
    close(&mut editor);
    assert!(!editor.commands.contains(&ViewportCommand::CancelClose) && editor.harness.output().shapes.is_empty());
    assert!(is_changed(editor.scene()));
}

#[test]
fn saving_asks_before_it_replaces_an_edit_that_could_not_be_reloaded() {
    let mut editor = graph(PAIR);
    fs::write(editor.path("scene.ron"), "Scene(half typed").unwrap();
    editor.wait_until(|editor| editor.notice().starts_with("Not reloaded"));
    editor.press(CTRL, Key::S);
    editor.press(NONE, Key::Enter);
    assert_eq!(fs::read(editor.path("scene.ron")).unwrap(), b"Scene(half typed");
    editor.press(CTRL, Key::S);
    editor.click("Replace");
    editor.fill("ball: radius", "2");
    editor.press(CTRL, Key::S);
    assert!(is_changed(&Scene::load(&editor.path("scene.ron")).unwrap()));
}

#[test]
fn work_that_cannot_be_copied_aside_is_warned_of_and_still_saves() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut editor = protected(&Host { recovery_folder: Some(file.path().into()), ..Host::default() });
    editor.fill("ball: radius", "2");
    editor.wait_until(|editor| editor.notice().contains("not protected against a crash"));
    fs::create_dir(editor.path("我的 模型")).unwrap();
    editor.press(CTRL | SHIFT, Key::S);
    editor.enter_path("我的 模型/柚 子");
    assert!(is_changed(&Scene::load(&editor.path("我的 模型/柚 子.ron")).unwrap()) && !editor.session().is_unsaved());
}
