//! The slowest frame of each thing that can be done in the editor, on scenes of three sizes.
//!
//! `cargo test --release --workspace --bench frames [-- WORD…]`. Numbers choose the sizes, and words choose actions: `graph`,
//! `start`, `viewport`, or a part of a name.
//!
//! A frame is the CPU time of the window's thread, from input to tessellation, with a screen reader's tree built too.
//! It includes handing the scene to the GPU, but not the GPU's own work or that of other threads.

mod action;
#[path = "../../tests/editor/driver.rs"]
#[allow(dead_code, reason = "the tests use more of it")]
mod driver;
mod files;
mod graph;
mod scene;
mod viewport;

use std::time::Duration;

use cpu_time::ThreadTime;
use egui::{Context, FullOutput, Key, RawInput};

use action::Action;
use driver::{CTRL, Driver, NONE, Start};

/// The number of nodes, and whether they form a chain. Otherwise they all go into one.
const SCENES: [(usize, bool); 4] = [(50, false), (5000, false), (5000, true), (50_000, false)];

#[derive(Default)]
struct Stopwatch {
    /// The thread's CPU time when the frame began.
    began: Duration,
    slowest: Duration,
}

impl egui::Plugin for Stopwatch {
    fn debug_name(&self) -> &'static str {
        "stopwatch"
    }

    fn input_hook(&mut self, _: &Context, _: &mut RawInput) {
        self.began = ThreadTime::now().as_duration();
    }

    fn output_hook(&mut self, context: &Context, output: &mut FullOutput) {
        context.tessellate(std::mem::take(&mut output.shapes), output.pixels_per_point);
        self.slowest = self.slowest.max(ThreadTime::now().as_duration() - self.began);
    }
}

/// The slowest frame since it was last asked, in milliseconds.
fn lap(editor: &Driver) -> f64 {
    std::mem::take(&mut editor.harness.ctx.plugin::<Stopwatch>().lock().slowest).as_secs_f64() * 1000.0
}

fn time(editor: &mut Driver, action: &Action) -> f64 {
    let revision = |editor: &Driver| editor.session().history().revision();
    let clean = revision(editor);
    (action.prepare)(editor);
    let prepared = revision(editor);
    lap(editor);
    (action.act)(editor);
    editor.wait_until(|editor| !editor.session().is_behind());
    let slowest = lap(editor);
    assert_eq!(revision(editor) != prepared, action.edits, "{}: {}", action.name, editor.notice());
    (0..2).for_each(|_| editor.press(NONE, Key::Escape));
    while revision(editor) != clean && editor.session().history().can_undo() {
        editor.press(CTRL, Key::Z);
    }
    slowest
}

/// A name for the actions that are timed in one window, with how that starts and is made ready.
type Suite = (&'static str, Vec<Action>, fn() -> Start, fn(&mut Driver));

fn main() {
    let words = std::env::args().skip(1).filter(|word| !word.starts_with('-'));
    let (sizes, words): (Vec<_>, Vec<_>) = words.partition(|word| word.parse::<usize>().is_ok());
    let scenes = SCENES.into_iter().filter(|(nodes, _)| sizes.is_empty() || sizes.contains(&nodes.to_string()));
    let scenes: Vec<_> = scenes.collect();
    let heading =
        |&(nodes, is_chain): &(usize, bool)| format!(" {nodes}{} |", if is_chain { " in a chain" } else { "" });
    println!("| Slowest frame, ms |{}", scenes.iter().map(heading).collect::<String>());
    println!("|---|{}", "--:|".repeat(scenes.len()));
    let suites: [Suite; 3] = [
        ("graph", graph::actions(), graph::start, graph::settle),
        ("start", files::recovery(), files::start_after_a_crash, |_| {}),
        ("viewport", viewport::actions(), viewport::start, viewport::settle),
    ];
    for (suite, mut actions, start, settle) in suites {
        actions
            .retain(|action| words.is_empty() || words.iter().any(|word| word == suite || action.name.contains(word)));
        let mut rows: Vec<_> = actions.iter().map(|action| format!("| {} |", action.name)).collect();
        for &(nodes, is_chain) in scenes.iter().filter(|_| !actions.is_empty()) {
            let mut editor = Start { scene: Some(scene::fields(nodes, is_chain)), ..start() }.open();
            editor.harness.ctx.add_plugin(Stopwatch::default());
            settle(&mut editor);
            for (action, row) in actions.iter().zip(&mut rows) {
                // Other programs can only slow a frame down, so the best of three counts where that is affordable.
                let tries =
                    (0..if nodes > 5000 || suite != "graph" { 1 } else { 3 }).map(|_| time(&mut editor, action));
                *row += &format!(" {:.1} |", tries.fold(f64::MAX, f64::min));
                eprintln!("{nodes} nodes: {row}");
            }
        }
        rows.iter().for_each(|row| println!("{row}"));
    }
}
