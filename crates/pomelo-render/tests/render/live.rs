//! The renderer as the viewport drives it.

use std::sync::Arc;
use std::time::Duration;

use image::RgbaImage;
use naga::valid::{Capabilities, ValidationFlags, Validator};
use pomelo_codegen::machine::Dialect;
use pomelo_codegen::{Style, live};
use pomelo_field::Program;
use pomelo_nodes::{Value, catalogue};
use pomelo_render::{Renderer, Shot, Status, Way};
use pomelo_scene::{Node, Scene, random};

use crate::ways::{ON_A_FLOOR, blobs};
use crate::{GPU, assert_alike, percent_off, shot, still};

/// So short that every pass is cut into many submissions.
const FRAME: Duration = Duration::from_millis(3);

fn settle(renderer: &mut Renderer, shot: &Shot) -> RgbaImage {
    loop {
        match renderer.advance(shot, FRAME).unwrap() {
            Status::Finished => return GPU.read(renderer.texture().texture()).unwrap(),
            Status::Compiling => std::thread::sleep(Duration::from_millis(5)),
            Status::Drawing => {}
        }
    }
}

fn edit(scene: &mut Scene, name: &str, change: impl FnOnce(&mut Node)) {
    change(Arc::make_mut(scene.nodes.get_mut(name).unwrap()));
}

#[test]
fn values_time_and_settings_never_compile_a_shader() {
    for way in [Way::Written, Way::Pruned] {
        let mut scene = Scene::from_ron(include_str!("../../../../examples/lesson-3-floor.ron")).unwrap();
        let mut renderer = Renderer::new(&GPU).unwrap();
        let mut last = settle(&mut renderer, &shot(&scene, [64, 48], way));
        let compiled = renderer.compile_count();
        let set = |node: &'static str, input: &'static str, value: f32| {
            move |scene: &mut Scene| {
                edit(scene, node, |node| _ = node.values.insert(input.into(), Value::Number(value)))
            }
        };
        let changes: [&dyn Fn(&mut Scene); 5] = [
            &set("fruit", "k", 0.0),
            &set("height", "a", 1.5),
            &set("world", "material", 1.0),
            &|scene| scene.render.shadows = true,
            &|scene| scene.render.aa = 3,
        ];
        for (index, change) in changes.into_iter().enumerate() {
            change(&mut scene);
            let picture = settle(&mut renderer, &shot(&scene, [64, 48], way));
            assert!(
                percent_off(&picture, &std::mem::replace(&mut last, picture.clone())) > 0.0,
                "change {index} shows"
            );
        }
        assert!(percent_off(&settle(&mut renderer, &Shot { time: 3.0, ..shot(&scene, [64, 48], way) }), &last) > 0.0);
        assert_eq!(renderer.compile_count(), compiled);
    }
}

#[test]
fn after_random_edits_the_picture_is_that_of_a_fresh_start() {
    let (mut scene, mut rng) = (blobs(30, ON_A_FLOOR), fastrand::Rng::with_seed(9));
    let mut renderer = Renderer::new(&GPU).unwrap();
    for round in 0..3 {
        for _ in 0..10 {
            match rng.u8(..3) {
                0 => {
                    edit(&mut scene, "blobs", |node| _ = node.wires.get_mut("shapes").unwrap().remove(rng.usize(..10)))
                }
                1 => edit(&mut scene, "blobs", |node| rng.shuffle(node.wires.get_mut("shapes").unwrap())),
                _ => edit(&mut scene, &format!("s{}", rng.u8(..30)), |node| {
                    _ = node.values.insert("radius".into(), Value::Number(0.4))
                }),
            }
            // Each edit interrupts the last one's picture somewhere.
            let interrupted = shot(&scene, [rng.u32(100..200), 96], Way::Pruned);
            (0..rng.u32(..40)).for_each(|_| _ = renderer.advance(&interrupted, FRAME).unwrap());
        }
        let picture = settle(&mut renderer, &shot(&scene, [160, 96], Way::Pruned));
        assert_alike(&picture, &still(&shot(&scene, [160, 96], Way::Plain)), 0.25, &format!("round {round}"));
    }
}

#[test]
fn a_rewire_is_drawn_by_a_stand_in_while_its_own_shader_compiles() {
    let mut scene = blobs(6, ON_A_FLOOR);
    let mut renderer = Renderer::new(&GPU).unwrap();
    settle(&mut renderer, &shot(&scene, [64, 48], Way::Pruned));
    scene.output = Some("blobs".into());
    let rewired = shot(&scene, [64, 48], Way::Automatic);
    assert_eq!(renderer.advance(&rewired, Duration::from_secs(60)), Ok(Status::Finished));
    assert_alike(&GPU.read(renderer.texture().texture()).unwrap(), &still(&rewired), 0.25, "stand-in");
}

#[test]
fn the_last_picture_stays_up_until_there_is_one_at_the_new_size() {
    let (mut renderer, scene) = (Renderer::new(&GPU).unwrap(), random::scene(1, 10));
    settle(&mut renderer, &shot(&scene, [64, 48], Way::Pruned));
    let (wider, mut widths) = (shot(&scene, [80, 48], Way::Pruned), Vec::new());
    while widths.last() != Some(&80) {
        renderer.advance(&wider, Duration::from_micros(1)).unwrap();
        let picture = GPU.read(renderer.texture().texture()).unwrap();
        assert!(picture.pixels().all(|pixel| pixel[3] == 255));
        widths.push(picture.width());
    }
    assert_eq!(widths[0], 64);
}

#[test]
fn a_refused_shot_stays_refused_until_it_changes() {
    let text = r#"Scene(version: 1, output: "s", nodes: {"t": (kind: "time"), "e": (kind: "multiply", values: {"b": 1e38}, wires: {"a": "t"}),
        "s": (kind: "sphere", wires: {"radius": "e"})})"#;
    let (mut renderer, scene) = (Renderer::new(&GPU).unwrap(), Scene::from_ron(text).unwrap());
    let overflowing = Shot { time: 100.0, ..shot(&scene, [8, 8], Way::Written) };
    let error = renderer.advance(&overflowing, FRAME).unwrap_err();
    assert!(error.to_string().contains("not a finite number"), "{error}");
    assert_eq!(renderer.advance(&overflowing, FRAME), Err(error));
    settle(&mut renderer, &Shot { time: 0.0, ..overflowing });
}

#[test]
fn the_general_interpreter_covers_every_kind() {
    let general = Dialect::general(catalogue().iter().map(|kind| &**kind));
    for kind in catalogue().iter().filter(|kind| kind.name != "code") {
        let Some(scene) = random::showing(kind, 1) else { continue };
        let program = Program::lower(&scene).unwrap();
        assert!(general.covers(&Dialect::of(&program, program.gpu_tape()).unwrap()), "{}", kind.name);
    }
    if GPU.is_software() {
        // It would take minutes to compile, so it is only validated.
        let host = "@group(2) @binding(1) var<storage> lists: array<u32>; const PRUNES = false;
            fn choose(place: u32, at: u32, a: Outcome, b: Outcome, radius: f32) -> f32 { return 1.0; }
            fn look_ahead(done: u32, place: u32, end: u32) {}";
        let module = naga::front::wgsl::parse_str(&live::module(Style::Studio, &(&general).into(), &[host], &["run"]));
        Validator::new(ValidationFlags::all(), Capabilities::default()).validate(&module.unwrap()).unwrap();
    } else {
        let [general, plain] =
            [Way::General, Way::Plain].map(|way| still(&shot(&random::scene(4, 16), [160, 120], way)));
        assert_alike(&general, &plain, 0.5, "general");
    }
}
