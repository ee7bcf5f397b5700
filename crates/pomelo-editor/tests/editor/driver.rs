//! An editor that is worked through pointer and key events alone.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use eframe::{App, Storage};
use egui::{Event, Key, Modifiers, PointerButton, Pos2, Rect, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use image::RgbaImage;
use pomelo_editor::{Editor, Host, Session};
use pomelo_nodes::Value;
use pomelo_scene::{Scene, SceneFile};
use tempfile::TempDir;

pub const NONE: Modifiers = Modifiers::NONE;
pub const SHIFT: Modifiers = Modifiers::SHIFT;
pub const CTRL: Modifiers = Modifiers::COMMAND.plus(Modifiers::CTRL);

/// What is remembered between runs.
#[derive(Clone, Default)]
pub struct Memory(HashMap<String, String>);

impl Memory {
    /// Tracing on a software GPU is slow, so tests that need no picture hide it.
    pub fn graph_only() -> Self {
        Self([(eframe::APP_KEY.into(), "(workspace: Graph, shows_shader: false)".into())].into())
    }
}

impl Storage for Memory {
    fn get_string(&self, key: &str) -> Option<String> {
        self.0.get(key).cloned()
    }

    fn set_string(&mut self, key: &str, value: String) {
        self.0.insert(key.into(), value);
    }

    fn remove_string(&mut self, key: &str) {
        self.0.remove(key);
    }

    fn flush(&mut self) {}
}

pub struct Start {
    pub size: egui::Vec2,
    pub pixels_per_point: f32,
    pub memory: Memory,
    pub host: Host,
    /// The fields of the scene after its version. Without them, the welcome example opens.
    pub scene: Option<String>,
}

impl Default for Start {
    fn default() -> Self {
        Self {
            size: vec2(1280.0, 720.0),
            pixels_per_point: 1.0,
            memory: Memory::default(),
            host: Host::default(),
            scene: None,
        }
    }
}

impl Start {
    pub fn open(self) -> Driver {
        let folder = tempfile::tempdir().unwrap();
        let file = self.scene.map(|fields| {
            let path = folder.path().join("scene.ron");
            std::fs::write(&path, format!("Scene(version: 2, {fields})")).unwrap();
            SceneFile::load(&path).unwrap()
        });
        let memory: &'static Memory = Box::leak(Box::new(self.memory));
        let mut device = None;
        let builder = Harness::builder().with_size(self.size).with_pixels_per_point(self.pixels_per_point);
        let harness = builder
            .with_step_dt(1.0 / 30.0)
            .with_max_steps(2)
            .with_render_options(Default::default())
            .wgpu()
            .build_eframe(|creation| {
                creation.storage = Some(memory);
                device = creation.wgpu_render_state.as_ref().map(|graphics| graphics.device.clone());
                Editor::new(creation, self.host, file).unwrap()
            });
        let mut driver = Driver {
            harness,
            folder,
            device: device.unwrap(),
            clipboard: String::new(),
            commands: Vec::new(),
            is_hasty: false,
            pointer: Pos2::ZERO,
        };
        driver.frames(3);
        driver
    }
}

pub struct Driver {
    pub harness: Harness<'static, Editor>,
    folder: TempDir,
    pub device: wgpu::Device,
    pub clipboard: String,
    /// All that the editor has asked of its window.
    pub commands: Vec<egui::ViewportCommand>,
    /// Whether a frame may begin while the edits of the last one are still being lowered.
    pub is_hasty: bool,
    pointer: Pos2,
}

/// An editor with no viewport, on a scene with these fields.
pub fn graph(fields: &str) -> Driver {
    Start { memory: Memory::graph_only(), scene: Some(fields.into()), ..Start::default() }.open()
}

/// Looking.
impl Driver {
    pub fn session(&self) -> &Session {
        self.harness.state().session()
    }

    pub fn scene(&self) -> &Scene {
        self.session().scene()
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn selected(&self) -> Vec<&str> {
        self.session().selection.names().iter().map(|name| &**name).collect()
    }

    /// The nodes wired into an input of the open graph.
    pub fn sources(&self, node: &str, input: &str) -> Vec<&str> {
        self.scene().graph(self.session().group()).unwrap()[node]
            .wires_into(input)
            .iter()
            .map(|wire| &*wire.node)
            .collect()
    }

    pub fn value(&self, node: &str, input: &str) -> &Value {
        &self.scene().graph(self.session().group()).unwrap()[node].values[input]
    }

    pub fn notice(&self) -> &str {
        self.session().notice.as_ref().map_or("", |notice| &notice.text)
    }

    pub fn shows(&self, text: &str) -> bool {
        self.harness.query_all_by_label_contains(text).next().is_some()
    }

    /// Where the frontmost widget with this label is.
    #[track_caller]
    pub fn rect(&self, label: &str) -> Rect {
        self.harness.query_all_by_label(label).last().unwrap_or_else(|| panic!("nothing is labelled {label:?}")).rect()
    }

    pub fn card(&self, node: &str) -> Rect {
        self.harness.state().node_rect(node).unwrap()
    }

    pub fn header(&self, node: &str) -> Pos2 {
        let card = self.card(node);
        card.center_top() + vec2(0.0, card.width() / 20.0)
    }

    pub fn inlet(&self, node: &str, input: &str) -> Pos2 {
        self.harness.state().inlet(node, input).unwrap()
    }

    pub fn outlet(&self, node: &str, output: &str) -> Pos2 {
        self.harness.state().outlet(node, output).unwrap()
    }

    /// A point of the graph's panel, by fractions of its size.
    pub fn spot(&self, x: f32, y: f32) -> Pos2 {
        self.rect("Graph").lerp_inside(vec2(x, y))
    }

    pub fn memory(&mut self) -> Memory {
        let mut memory = Memory::default();
        self.harness.state_mut().save(&mut memory);
        memory
    }

    /// The whole window, once all is drawn.
    pub fn window(&mut self) -> RgbaImage {
        self.wait_until(|driver| !driver.harness.state().is_busy());
        self.frames(2);
        self.harness.render().unwrap()
    }

    pub fn picture(&mut self) -> RgbaImage {
        let rect = self.rect("Viewport");
        image::imageops::crop_imm(
            &self.window(),
            rect.min.x as u32,
            rect.min.y as u32,
            rect.width() as u32,
            rect.height() as u32,
        )
        .to_image()
    }
}

/// Acting.
impl Driver {
    /// Frames in which the editor takes no input are not counted.
    pub fn frames(&mut self, count: usize) {
        self.frames_with(count, |_| {});
    }

    /// With the input let in as a real window does it, which the harness leaves out.
    pub fn paced_frames(&mut self, count: usize) {
        self.frames_with(count, |harness| {
            let (context, mut input) = (harness.ctx.clone(), std::mem::take(harness.input_mut()));
            harness.state_mut().raw_input_hook(&context, &mut input);
            *harness.input_mut() = input;
        });
    }

    fn frames_with(&mut self, mut count: usize, before_each: fn(&mut Harness<Editor>)) {
        while count > 0 {
            before_each(&mut self.harness);
            while !self.is_hasty && self.session().is_lowering() {
                std::thread::sleep(Duration::from_millis(1));
            }
            self.harness.step();
            match self.harness.state().is_waiting() {
                true => std::thread::sleep(Duration::from_millis(10)),
                false => count -= 1,
            }
            self.harness.input_mut().time = None;
            let output = self.harness.output();
            for command in &output.platform_output.commands {
                match command {
                    egui::OutputCommand::CopyText(text) => self.clipboard.clone_from(text),
                    egui::OutputCommand::CopyImage(image) => self.clipboard = format!("a picture of {:?}", image.size),
                    _ => {}
                }
            }
            self.commands.extend(output.viewport_output.values().flat_map(|viewport| viewport.commands.clone()));
        }
    }

    #[track_caller]
    pub fn wait_until(&mut self, is_done: impl Fn(&Self) -> bool) {
        let deadline = Instant::now() + Duration::from_secs(120);
        self.frames(1);
        while !is_done(self) {
            assert!(Instant::now() < deadline, "it never happened");
            std::thread::sleep(Duration::from_millis(10));
            self.frames(1);
        }
    }

    pub fn send(&mut self, event: Event) {
        self.harness.input_mut().events.push(event);
        self.frames(1);
    }

    pub fn hover(&mut self, at: Pos2) {
        self.pointer = at;
        self.send(Event::PointerMoved(at));
    }

    pub fn button(&mut self, button: PointerButton, pressed: bool, modifiers: Modifiers) {
        self.harness.input_mut().events.push(Event::ModifiersChanged(modifiers));
        self.send(Event::PointerButton { pos: self.pointer, button, pressed, modifiers });
    }

    /// Presses at the first point, moves through the others and lets go.
    pub fn stroke(&mut self, button: PointerButton, modifiers: Modifiers, points: &[Pos2]) {
        self.hover(points[0]);
        self.button(button, true, modifiers);
        points[1..].iter().for_each(|&point| self.hover(point));
        self.button(button, false, modifiers);
        self.send(Event::ModifiersChanged(NONE));
        self.frames(1);
    }

    /// Long enough after the last click not to make a double one.
    pub fn click_with(&mut self, button: PointerButton, modifiers: Modifiers, at: Pos2) {
        self.harness.input_mut().time = Some(self.harness.ctx.input(|input| input.time) + 1.0);
        self.stroke(button, modifiers, &[at]);
    }

    pub fn click_at(&mut self, at: Pos2) {
        self.click_with(PointerButton::Primary, NONE, at);
    }

    pub fn double_click(&mut self, at: Pos2) {
        self.click_at(at);
        self.stroke(PointerButton::Primary, NONE, &[at]);
    }

    #[track_caller]
    pub fn click(&mut self, label: &str) {
        // What has just opened takes a frame to find its place.
        self.frames(1);
        self.click_at(self.rect(label).center());
    }

    pub fn drag(&mut self, from: Pos2, to: Pos2) {
        self.stroke(PointerButton::Primary, NONE, &[from, from.lerp(to, 0.4), from.lerp(to, 0.7), to]);
    }

    /// Drags a widget to the right.
    #[track_caller]
    pub fn nudge(&mut self, label: &str, by: f32) {
        let grip = self.rect(label).center();
        self.drag(grip, grip + vec2(by, 0.0));
    }

    pub fn wire(&mut self, (from, output): (&str, &str), (to, input): (&str, &str)) {
        self.drag(self.outlet(from, output), self.inlet(to, input));
    }

    pub fn select(&mut self, nodes: &[&str]) {
        for (index, node) in nodes.iter().enumerate() {
            self.click_with(PointerButton::Primary, if index == 0 { NONE } else { SHIFT }, self.header(node));
        }
    }

    pub fn press(&mut self, modifiers: Modifiers, key: Key) {
        for pressed in [true, false] {
            self.send(Event::Key { key, physical_key: None, pressed, repeat: false, modifiers });
        }
        self.frames(1);
    }

    /// Types, then presses Enter.
    pub fn enter(&mut self, text: &str) {
        self.send(Event::Text(text.into()));
        self.press(NONE, Key::Enter);
    }

    #[track_caller]
    pub fn fill(&mut self, label: &str, text: &str) {
        self.click(label);
        self.press(CTRL, Key::A);
        self.enter(text);
    }

    /// Replaces all in the text panel, and pauses until it has been tried.
    pub fn type_code(&mut self, code: &str) {
        self.click("Text");
        self.press(CTRL, Key::A);
        self.send(Event::Text(code.into()));
        self.frames(30);
    }

    pub fn pick(&mut self, field: &str, option: &str) {
        self.click(field);
        self.click(option);
    }

    pub fn add(&mut self, search: &str, at: Pos2) {
        self.hover(at);
        self.press(NONE, Key::Space);
        self.enter(search);
    }

    /// Runs a command from the palette.
    pub fn run(&mut self, command: &str) {
        self.press(CTRL, Key::K);
        self.enter(command);
    }

    /// Answers a request for a path with that of a file in this test's folder.
    pub fn enter_path(&mut self, name: &str) {
        self.frames(1);
        self.enter(self.path(name).to_str().unwrap());
    }
}
