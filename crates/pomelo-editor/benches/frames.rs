//! The cost of the editor's own frame on large graphs: input, edits, layout and tessellation, with the viewport hidden.
//!
//! `cargo bench --workspace --bench frames`

use std::sync::Arc;
use std::time::Instant;

use eframe::App;
use egui::{Context, Event, Key, Modifiers, PointerButton, Pos2, RawInput, Rect, vec2};
use pomelo_editor::{Editor, Host};
use pomelo_nodes::Value;
use pomelo_scene::{Node, Scene, SceneFile, Wire};

/// Spheres that go into one blend, or into a chain of blends.
fn scene(nodes: usize, is_chain: bool) -> Scene {
    let (mut scene, mut rng) = (Scene { output: Some("all".into()), ..Scene::default() }, fastrand::Rng::with_seed(1));
    let mut blend = Node::new("smooth_union");
    for index in 0..if is_chain { nodes / 2 } else { nodes } {
        let center = Value::Vector([(); 3].map(|()| rng.f32() * 20.0).into());
        scene.nodes.insert(format!("ball {index}").into(), Arc::new(Node::new("sphere").with_value("center", center)));
        blend = blend.with_wire("shapes", Wire::from_node(format!("ball {index}")));
        if is_chain {
            scene.nodes.insert(format!("link {index}").into(), Arc::new(blend));
            blend = Node::new("smooth_union").with_wire("shapes", Wire::from_node(format!("link {index}")));
        }
    }
    scene.nodes.insert("all".into(), Arc::new(blend));
    scene
}

struct Window {
    context: Context,
    editor: Editor,
}

impl Window {
    /// The milliseconds that one frame takes.
    fn frame(&mut self, events: Vec<Event>) -> f64 {
        let start = Instant::now();
        let input = RawInput {
            events,
            screen_rect: Some(Rect::from_min_size(Pos2::ZERO, vec2(1920.0, 1080.0))),
            ..RawInput::default()
        };
        let mut output = self.context.run_ui(input, |ui| self.editor.ui(ui, &mut eframe::Frame::_new_kittest()));
        output.textures_delta.clear();
        self.context.tessellate(output.shapes, 1.0);
        start.elapsed().as_secs_f64() * 1000.0
    }

    /// The best of nine frames, since other programs can only slow one down.
    fn best(&mut self, mut event: impl FnMut(f32) -> Event) -> f64 {
        (0..9).map(|step| self.frame(vec![event(step as f32)])).fold(f64::MAX, f64::min)
    }

    fn key(&mut self, modifiers: Modifiers, key: Key) -> f64 {
        let events =
            [true, false].map(|pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers });
        let time = self.frame(events.into());
        time.max(self.frame(Vec::new()))
    }

    fn drag(&mut self, button: PointerButton, from: Pos2) -> f64 {
        let press = |pos, pressed| Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE };
        self.frame(vec![Event::PointerMoved(from)]);
        self.frame(vec![press(from, true)]);
        let time = self.best(|step| Event::PointerMoved(from + vec2(8.0 + step * 3.0, 0.0)));
        self.frame(vec![press(from + vec2(32.0, 0.0), false)]);
        time
    }

    /// The slowest pan at any zoom, from the whole graph to the nearest view.
    fn worst_pan(&mut self) -> f64 {
        self.key(Modifiers::NONE, Key::Home);
        let mut worst = 0.0_f64;
        while self.editor.node_rect("all").is_some_and(|card| card.width() < 400.0) {
            worst = worst.max(self.best(|step| Event::MouseWheel {
                unit: egui::MouseWheelUnit::Point,
                delta: vec2(step - 4.0, 0.0),
                phase: egui::TouchPhase::Move,
                modifiers: Modifiers::NONE,
            }));
            self.frame(vec![Event::Zoom(1.1)]);
        }
        worst
    }
}

fn main() {
    let graphics =
        egui_kittest::wgpu::create_render_state(egui_kittest::wgpu::default_wgpu_setup(), Default::default());
    let folder = tempfile::tempdir().unwrap();
    println!(
        "| Graph | Open | Pan, worst zoom | The same, all selected | Drag a value | Duplicate a node | Undo |\n|---|---|---|---|---|---|---|"
    );
    for (nodes, is_chain) in [(500, true), (5000, false), (5000, true), (50_000, false)] {
        let path = folder.path().join("scene.ron");
        scene(nodes, is_chain).save(&path).unwrap();
        let (context, start) = (Context::default(), Instant::now());
        let mut creation = eframe::CreationContext::_new_kittest(context.clone());
        creation.wgpu_render_state = Some(graphics.clone());
        let editor = Editor::new(&creation, Host::default(), Some(SceneFile::load(&path).unwrap())).unwrap();
        let (open, mut window) = (start.elapsed().as_secs_f64() * 1000.0, Window { context, editor });
        window.key(Modifiers::COMMAND, Key::Num3);
        window.frame(vec![Event::PointerMoved(Pos2::new(600.0, 500.0))]);
        let pan = window.worst_pan();

        window.key(Modifiers::COMMAND, Key::F);
        window.frame(vec![Event::Text("ball 7".into())]);
        window.key(Modifiers::NONE, Key::Enter);
        window.key(Modifiers::NONE, Key::F);
        let radius = window.editor.inlet("ball 7", "radius").unwrap() + vec2(160.0, 0.0);
        let value = window.drag(PointerButton::Primary, radius);
        assert!(window.editor.session().scene().nodes["ball 7"].values.contains_key("radius"));

        let (mut duplicate, mut undo) = (f64::MAX, f64::MAX);
        for _ in 0..9 {
            duplicate = duplicate.min(window.key(Modifiers::COMMAND, Key::D));
        }
        for _ in 0..9 {
            undo = undo.min(window.key(Modifiers::COMMAND, Key::Z));
        }
        window.key(Modifiers::COMMAND, Key::A);
        let (selected, shape) = (window.worst_pan(), if is_chain { "in a chain" } else { "into one" });
        println!(
            "| {nodes} nodes {shape} | {open:.0} | {pan:.1} | {selected:.1} | {value:.1} | {duplicate:.1} | {undo:.1} |"
        );
    }
}
