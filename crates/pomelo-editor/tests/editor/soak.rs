//! An hour of editing and playback, which must not grow the memory in use.
//!
//! `cargo test --workspace --test editor soak -- --ignored --nocapture`, with `SOAK_MINUTES` for another length. It
//! rests down to `SOAK_LOAD` of one core, so that it can run beside other work.
//!
//! One window stays on the same scene throughout, with the viewport drawing, since opening a file would hide what an
//! open scene gathers. A second one opens scene after scene, and is used at random.

use std::alloc::System;
use std::time::{Duration, Instant};

use cpu_time::ProcessTime;
use egui::{Key, vec2};
use fastrand::Rng;
use pomelo_editor::Host;
use pomelo_scene::random;

use crate::driver::{CTRL, Driver, NONE, SHIFT, Start};
use crate::monkey;

#[global_allocator]
static HEAP: cap::Cap<System> = cap::Cap::new(System, usize::MAX);

const MOST_HEAP_GROWTH_MB: f64 = 1.0;
/// The driver's share of this swings with the shaders that are kept.
const MOST_RESIDENT_GROWTH: f64 = 0.05;

const SCENE: &str = r#"output: "all", camera: (eye: (3, 2.5, 6), target: (0, 0, 0)), render: (look: Classic, aa: 1), nodes: {
    "clock": (kind: "time", at: (-300, 200)),
    "ball": (kind: "sphere", at: (0, 0)),
    "ring": (kind: "torus", at: (0, 140), wires: {"rotation": "clock"}),
    "mine": (kind: "code", at: (-300, 0)),
    "all": (kind: "union", at: (620, 0), wires: {"shapes": ["ball", "ring", "mine"]}),
}"#;
const SOLIDS: [&str; 6] = ["box", "cylinder", "cone", "capsule", "torus", "sphere"];
const MODIFIERS: [&str; 3] = ["transform", "twist", "mirror"];

fn wait_for_picture(editor: &mut Driver) {
    editor.wait_until(|editor| !editor.harness.state().is_busy());
    assert!(!editor.shows("Stale picture"));
}

/// Each part has a new name and brings a new shader. The scene ends with the nodes that it began with.
fn add_and_delete_a_part(editor: &mut Driver, rng: &mut Rng, round: usize) {
    let name = format!("part {round}");
    editor.add(rng.choice(SOLIDS).unwrap(), editor.spot(0.55, 0.55));
    editor.press(NONE, Key::F2);
    editor.enter(&name);
    editor.fill("Center x", &format!("1 + {}", rng.f32()));
    editor.press(NONE, Key::Home);
    editor.wire((&name, "shape"), ("all", "shapes"));
    assert!(editor.sources("all", "shapes").contains(&name.as_str()));
    editor.press(SHIFT, Key::Space);
    editor.enter(rng.choice(MODIFIERS).unwrap());
    editor.click("Outline mine");
    editor.type_code(&format!("fn shape(p: vec3f) -> f32 {{\n    return length(p + 1.0) - 0.3{round};\n}}"));
    wait_for_picture(editor);

    editor.press(NONE, Key::Escape);
    editor.click(&format!("Outline {name}"));
    editor.press(NONE, Key::Q);
    editor.press(CTRL, Key::L);
    editor.press(NONE, Key::Delete);
    assert_eq!(editor.scene().nodes.len(), 5);
}

fn model_and_play(editor: &mut Driver, rng: &mut Rng, way: f32) {
    editor.click_on(glam::Vec3::Y * 0.4);
    editor.click("Outline ball");
    editor.nudge("Move X", 20.0 + 10.0 * rng.f32());
    [Key::Z, Key::Y, Key::Z].into_iter().for_each(|key| editor.press(CTRL, key));
    let empty = editor.rect("Viewport").lerp_inside(vec2(0.15, 0.8));
    editor.drag(empty, empty + vec2(30.0 * way, 0.0));
    let time = editor.session().playback.time;
    editor.press(NONE, Key::P);
    editor.frames(20);
    editor.press(NONE, Key::P);
    assert!(editor.session().playback.time > time);
    editor.window();
}

/// Enough steps that the history fills early, which is quicker without the picture.
fn drag_values_and_save(editor: &mut Driver) {
    editor.press(CTRL, Key::Num3);
    (0..50).flat_map(|_| [20.0, -20.0]).for_each(|by| editor.nudge("Radius", by));
    editor.fill("Radius", "0.5");
    editor.press(CTRL, Key::Num2);
    assert!(editor.session().is_unsaved());
    editor.press(CTRL, Key::S);
    assert!(!editor.session().is_unsaved());
}

fn open_and_use_at_random(editor: &mut Driver, rng: &mut Rng) {
    random::scene(rng.u64(..), 10).save(&editor.path("random.ron")).unwrap();
    editor.press(CTRL, Key::O);
    editor.enter_path("random.ron");
    assert!(!editor.session().history().can_undo());
    (0..100).for_each(|_| monkey::act(rng, editor));
    (0..3).for_each(|_| editor.press(NONE, Key::Escape));
    editor.press(CTRL, Key::S);
    editor.press(CTRL, Key::N);
    assert!(editor.scene().nodes.is_empty());
    // wgpu holds on to what textures were sent until something is drawn, which a real window does in every frame.
    editor.window();
}

/// What is in use after a round, in MB.
#[derive(Clone, Copy)]
struct Sample {
    minute: f64,
    resident: f64,
    /// Without the atlas of letters, which doubles now and then up to a limit of egui's.
    heap: f64,
    atlas: f64,
}

impl Sample {
    fn take(start: Instant, editors: [&Driver; 2]) -> Self {
        let (mut system, own) = (sysinfo::System::new().unwrap(), sysinfo::get_current_pid().unwrap());
        system.refresh_processes(sysinfo::ProcessesToUpdate::Some(&[own]), false);
        let resident = system.process(own).unwrap().memory() as f64 / 1e6;
        let pixels =
            editors.map(|editor| editor.harness.ctx.fonts(|fonts| fonts.font_image_size().iter().product::<usize>()));
        let atlas = ((pixels[0] + pixels[1]) * size_of::<egui::Color32>()) as f64 / 1e6;
        Self {
            minute: start.elapsed().as_secs_f64() / 60.0,
            resident,
            heap: HEAP.allocated() as f64 / 1e6 - atlas,
            atlas,
        }
    }
}

fn median(samples: &[Sample], part: fn(&Sample) -> f64) -> f64 {
    let mut values: Vec<_> = samples.iter().map(part).collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

#[test]
#[ignore = "it takes an hour"]
fn memory_stays_level() {
    let setting = |name, default: f64| std::env::var(name).map_or(default, |text| text.parse().unwrap());
    let (minutes, load) = (setting("SOAK_MINUTES", 60.0), setting("SOAK_LOAD", 0.28));
    let (folder, mut rng) = (tempfile::tempdir().unwrap(), Rng::with_seed(1));
    let host = Host { recovery_folder: Some(folder.path().into()), ..Host::default() };
    let mut lasting = Start { scene: Some(SCENE.into()), size: vec2(1000.0, 700.0), host, ..Start::default() }.open();
    let (mut passing, start, cpu) = (monkey::playground(""), Instant::now(), ProcessTime::now());
    let mut samples = Vec::with_capacity(10_000);
    println!(
        "| Minute | Rounds | Frames | Edits | Shaders | Resident MB | Heap MB | Atlas MB |\n|{}",
        "--:|".repeat(8)
    );
    loop {
        let (round, sample) = (samples.len(), Sample::take(start, [&lasting, &passing]));
        if samples.last().is_none_or(|last: &Sample| last.minute.floor() < sample.minute.floor()) {
            let frames = lasting.harness.ctx.cumulative_frame_nr() + passing.harness.ctx.cumulative_frame_nr();
            let (edits, shaders) = (lasting.session().history().revision(), lasting.harness.state().compile_count());
            let Sample { minute, resident, heap, atlas } = sample;
            println!(
                "| {minute:.1} | {round} | {frames} | {edits} | {shaders} | {resident:.1} | {heap:.2} | {atlas:.1} |"
            );
        }
        samples.push(sample);
        if sample.minute >= minutes {
            break;
        }
        add_and_delete_a_part(&mut lasting, &mut rng, round);
        model_and_play(&mut lasting, &mut rng, [1.0, -1.0][round % 2]);
        drag_values_and_save(&mut lasting);
        open_and_use_at_random(&mut passing, &mut rng);
        (lasting.commands, passing.commands) = Default::default();
        std::thread::sleep(cpu.elapsed().div_f64(load).saturating_sub(start.elapsed()).max(Duration::from_secs(1)));
    }
    // The first quarter fills the history and the caches.
    let quarter = samples.len() / 4;
    let (warm, last) = (&samples[quarter..2 * quarter], &samples[3 * quarter..]);
    let [heap, resident] = [(|sample| sample.heap) as fn(&Sample) -> f64, |sample| sample.resident]
        .map(|part| [median(warm, part), median(last, part)]);
    println!("Medians of the second and the last quarter: heap {heap:.2?} MB, resident {resident:.1?} MB");
    assert!(heap[1] - heap[0] < MOST_HEAP_GROWTH_MB && resident[1] / resident[0] - 1.0 < MOST_RESIDENT_GROWTH);
}
