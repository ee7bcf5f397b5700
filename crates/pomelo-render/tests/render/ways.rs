//! The fast ways against the plain one, and pictures that must not depend on size or tuning.

use std::fmt::Write;

use glam::Vec3;
use pomelo_field::{Evaluator, Tape};
use pomelo_render::{RenderError, Renderer, Way};
use pomelo_scene::{Look, Scene, random};

use crate::{GPU, TIME, assert_alike, shot, still};

/// Small spheres in a smooth union named "blobs", and then `more` nodes, which include the output.
pub fn blobs(count: usize, more: &str) -> Scene {
    let (mut rng, mut nodes, mut names) = (fastrand::Rng::with_seed(3), String::new(), String::new());
    for index in 0..count {
        let [x, y, z] = [(); 3].map(|()| 2.0 * rng.f32() - 1.0);
        _ = write!(
            nodes,
            r#""s{index}": (kind: "sphere", values: {{"center": ({x}, {y}, {z}), "radius": 0.12, "material": {}}}),"#,
            index % 2
        );
        _ = write!(names, r#""s{index}","#);
    }
    let text = format!(
        r#"Scene(version: 1, output: "out", render: (look: Classic), materials: {{1: (color: (1, 0.3, 0.2))}}, nodes: {{{nodes}
        "blobs": (kind: "smooth_union", values: {{"k": 0.08}}, wires: {{"shapes": [{names}]}}), {more}}})"#
    );
    Scene::from_ron(&text).unwrap()
}

pub const ON_A_FLOOR: &str = r#""floor": (kind: "plane", values: {"offset": 1.1}), "out": (kind: "union", wires: {"shapes": ["blobs", "floor"]})"#;

/// Its detail is finer than any pixel, so the last bit of a ray's direction decides what that ray sees.
fn has_a_fractal(scene: &Scene) -> bool {
    scene.nodes.values().any(|node| &*node.kind == "mandelbulb")
}

#[test]
fn random_graphs_draw_the_same_in_every_way() {
    let scenes = (0..).map(|seed| (seed, random::scene(seed, 16)));
    for (seed, mut scene) in scenes.filter(|(_, scene)| !has_a_fractal(scene)).take(8) {
        scene.render.look = if seed % 2 == 0 { Look::Classic } else { Look::Studio };
        let plain = still(&shot(&scene, [240, 160], Way::Plain));
        for way in [Way::Written, Way::Pruned, Way::Unrolled] {
            assert_alike(&still(&shot(&scene, [240, 160], way)), &plain, 0.5, &format!("seed {seed} {way:?}"));
        }
    }
}

#[test]
fn shortcuts_over_a_floor_leave_the_picture_as_it_is() {
    let scenes = [
        ("squashed", r#"(kind: "union", wires: {"shapes": ["disc", "floor"]})"#),
        ("blended", r#"(kind: "smooth_union", values: {"k": 1}, wires: {"shapes": ["floor", "ball"]})"#),
        ("pit", r#"(kind: "subtract", wires: {"shapes": ["floor", "ball"]})"#),
        ("tilted", r#"(kind: "union", wires: {"shapes": ["ball", "tilted"]})"#),
        (
            "all tilted",
            r#"(kind: "transform", values: {"rotation": (9, 0, 20), "scale": 2}, wires: {"shape": "both"})"#,
        ),
    ];
    for (name, output) in scenes {
        let scene = Scene::from_ron(&format!(
            r#"Scene(version: 1, output: "out", camera: (eye: (0, 3, 7), target: (0, 0, 0)), render: (look: Classic),
            light: (position: (-9, 5, 1), shadow_sharpness: 8, shadow_reach: 12), nodes: {{"out": {output},
            "ball": (kind: "sphere", values: {{"radius": 1}}), "floor": (kind: "plane", values: {{"offset": 0.3}}),
            "both": (kind: "union", wires: {{"shapes": ["ball", "floor"]}}),
            "disc": (kind: "transform", values: {{"scale": (1, 0.3, 1), "translate": (0, 1, 0)}}, wires: {{"shape": "ball"}}),
            "tilted": (kind: "transform", values: {{"rotation": (5, 0, 12), "scale": (1, 2, 1)}}, wires: {{"shape": "floor"}})}})"#
        ));
        let [fast, plain] = [Way::Written, Way::Plain].map(|way| shot(scene.as_ref().unwrap(), [160, 96], way));
        let floor = fast.program.floor(&fast.program.at(TIME).unwrap()).unwrap();
        assert_eq!(floor.fence.is_some(), name != "all tilted", "{name}");
        assert_alike(&still(&fast), &still(&plain), 0.1, name);
    }
}

#[test]
fn a_transformed_primitive_is_one_instruction_and_looks_the_same() {
    let scene = Scene::from_ron(
        r#"Scene(version: 1, output: "out", materials: {1: (color: (1, 0, 0)), 2: (color: (0, 0, 1))}, nodes: {
        "box": (kind: "box", values: {"center": (0.2, 0, 0), "rotation": (0, 30, 0), "material": 1}),
        "a": (kind: "transform", values: {"translate": (1, 0, 0), "rotation": (20, 0, 50), "scale": 0.7}, wires: {"shape": "box"}),
        "b": (kind: "transform", values: {"scale": (-0.8, 1.2, 1), "material": 2}, wires: {"shape": "box"}),
        "pair": (kind: "smooth_union", wires: {"shapes": ["a", "b"]}),
        "out": (kind: "transform", values: {"rotation": (0, 0, 30)}, wires: {"shape": "pair"})})"#,
    )
    .unwrap();
    let plain = shot(&scene, [128, 96], Way::Plain);
    assert_eq!(plain.program.gpu_tape().instructions.len(), 4);
    for way in [Way::Pruned, Way::Unrolled] {
        assert_alike(&still(&shot(&scene, [128, 96], way)), &still(&plain), 0.25, &format!("transformed {way:?}"));
    }
}

#[test]
fn a_penumbra_does_not_depend_on_how_long_the_safe_steps_are() {
    // Above the lip the field has a crease. The grid knows that it is not steep there, and written code does not.
    let mut scene = Scene::from_ron(include_str!("../../../../examples/vase.ron")).unwrap();
    (scene.camera.target, scene.camera.fov, scene.render.aa) = (Some(Vec3::new(1.4, 0.0, -1.5)), 14.0, 1);
    let [long, short] = [Way::Unrolled, Way::Written].map(|way| still(&shot(&scene, [160, 90], way)));
    assert_alike(&long, &short, 0.1, "penumbra");
}

#[test]
fn with_little_memory_the_picture_is_the_same() {
    let scene = blobs(60, ON_A_FLOOR);
    let plain = still(&shot(&scene, [128, 96], Way::Plain));
    for bytes in [0, 100_000, u32::MAX] {
        let picture = Renderer::new(&GPU).unwrap().with_list_memory(bytes).still(&shot(&scene, [128, 96], Way::Pruned));
        assert_alike(&picture.unwrap(), &plain, 0.25, &format!("{bytes} bytes"));
    }
}

#[test]
fn an_endless_repeat_is_pruned_in_every_cell() {
    let field = r#""rows": (kind: "repeat", values: {"spacing": (2.1, 1, -2.6), "count": (0, 1, 0)}, wires: {"shape": "blobs"}),
        "floor": (kind: "plane", values: {"offset": 1}), "out": (kind: "smooth_union", wires: {"shapes": ["floor", "rows"]})"#;
    let mut scene = blobs(8, field);
    (scene.camera.eye, scene.camera.target) = (Some(Vec3::new(-40.0, 8.0, 25.0)), Some(Vec3::new(-42.0, 0.0, 21.0)));
    scene.light.position = Some(Vec3::new(0.0, 90.0, 0.0));
    let [pruned, plain] = [Way::Pruned, Way::Plain].map(|way| shot(&scene, [96, 64], way));
    let program = &pruned.program;
    assert_eq!(
        program.lattice(&program.at(TIME).unwrap(), &Tape::new(program)).unwrap().period,
        Vec3::new(2.1, 0.0, 2.6)
    );
    assert_alike(&still(&pruned), &still(&plain), 0.25, "endless repeat");
}

#[test]
fn a_picture_that_the_driver_cuts_short_is_refused_and_never_wrong() {
    let mut scene = blobs(4000, r#""out": (kind: "union", wires: {"shapes": ["blobs"]})"#);
    (scene.render.aa, scene.camera.fov) = (1, 20.0);
    (scene.camera.eye, scene.camera.target) = (Some(Vec3::new(0.0, 1.2, 3.0)), Some(Vec3::new(0.0, 1.1, 0.0)));
    match Renderer::new(&GPU).unwrap().still(&shot(&scene, [8, 8], Way::Unpruned)) {
        Ok(picture) => assert_alike(&picture, &still(&shot(&scene, [8, 8], Way::Pruned)), 2.0, "cut short"),
        Err(error) => assert_eq!((error, GPU.is_software()), (RenderError::TooHeavyForSoftware, true)),
    }
}

#[test]
fn a_ray_that_could_hang_the_gpu_stops_and_the_picture_is_refused() {
    let scene = |count: u32| {
        let code = "fn shape(p: vec3f) -> f32 { while p.x > 1e9 {} return 0.00001; }";
        let text = format!(
            r#"Scene(version: 1, output: "r", camera: (eye: (0, 0, 3), target: (0, 0, 0), fov: 0.01), render: (aa: 1), nodes: {{
            "c": (kind: "code", values: {{"code": {code:?}}}),
            "r": (kind: "repeat", values: {{"count": ({count}, {count}, 1), "spacing": 0.01}}, wires: {{"shape": "c"}})}})"#
        );
        Scene::from_ron(&text).unwrap()
    };
    for way in [Way::Written, Way::Pruned, Way::Unrolled] {
        let draw = |count| Renderer::new(&GPU).unwrap().still(&shot(&scene(count), [8, 8], way)).map(drop);
        assert_eq!((draw(1), draw(9)), (Ok(()), Err(RenderError::TooHeavy)), "{way:?}");
    }
}

#[test]
fn transforms_nested_past_the_limit_are_refused() {
    let link = |depth: usize| {
        format!(
            r#""moved {depth}": (kind: "transform", values: {{"translate": (0.01, 0, 0)}}, wires: {{"shape": "{}"}}),
            "{depth}": (kind: "union", wires: {{"shapes": ["ball", "moved {depth}"]}}),"#,
            depth - 1
        )
    };
    let links: String = (1..=300).map(link).collect();
    let text = format!(
        r#"Scene(version: 1, output: "300", nodes: {{"ball": (kind: "sphere"), "0": (kind: "box"), {links}}})"#
    );
    let drawn = Renderer::new(&GPU).unwrap().still(&shot(&Scene::from_ron(&text).unwrap(), [32, 32], Way::Automatic));
    assert!(drawn.unwrap_err().to_string().contains("128 or more"));
}

#[test]
fn fine_detail_in_a_large_scene_survives_a_deep_zoom() {
    let far_apart = r#""tiny": (kind: "transform", values: {"scale": 0.01}, wires: {"shape": "blobs"}),
        "slab": (kind: "box", values: {"size": (6, 1, 6), "center": (0, -0.511, 0)}),
        "out": (kind: "union", wires: {"shapes": ["slab", "tiny"]})"#;
    let mut scene = blobs(60, far_apart);
    (scene.camera.eye, scene.camera.target) = (Some(Vec3::new(0.02, 0.02, 0.04)), Some(Vec3::ZERO));
    scene.light.shadow_start = Some(1e-4);
    let [pruned, plain] = [Way::Pruned, Way::Plain].map(|way| still(&shot(&scene, [128, 96], way)));
    assert_alike(&pruned, &plain, 0.25, "deep zoom");
}

#[test]
fn a_model_of_any_size_draws_like_a_unit_one() {
    let cube = |size: f32| {
        let text =
            format!(r#"Scene(version: 1, output: "b", nodes: {{"b": (kind: "box", values: {{"size": {size}}})}})"#);
        still(&shot(&Scene::from_ron(&text).unwrap(), [96, 64], Way::Automatic))
    };
    let unit = cube(1.0);
    assert!(unit[(48, 20)][0] > 150, "the top is lit");
    [0.001, 400.0].into_iter().for_each(|size| assert_alike(&cube(size), &unit, 0.05, &format!("cube of {size}")));
}

#[test]
fn a_squashed_twist_has_no_holes() {
    let scene = Scene::from_ron(
        r#"Scene(version: 1, output: "t", render: (look: Classic, aa: 1, background: (0, 0, 1)), nodes: {"b": (kind: "box"),
        "s": (kind: "transform", values: {"scale": (2, 2, 0.1)}, wires: {"shape": "b"}),
        "t": (kind: "twist", values: {"degrees_per_unit": 270}, wires: {"shape": "s"})})"#,
    );
    let mut shot = shot(&scene.unwrap(), [64, 64], Way::Plain);
    let (program, view) = (shot.program.clone(), shot.setup.view);
    let (frame, tape) = (program.at(TIME).unwrap(), Tape::new(&program));
    let mut evaluator = Evaluator::<64>::new(&program, &frame, &tape).unwrap();
    let mut covers = |index: u32| {
        let [x, y] =
            [index % 64, 63 - index / 64].map(|place| ((place as f32 + 0.5) / 32.0 - 1.0) * view.half_height());
        let direction = (view.axes() * Vec3::new(x, y, 1.0)).normalize();
        let along: Vec<_> =
            (-200..200).map(|step| view.eye + direction * (view.eye.length() + step as f32 / 100.0)).collect();
        evaluator.probe(&along).iter().filter(|(distance, _)| *distance < 0.0).count() > 2
    };
    let covered: Vec<_> = (0..64 * 64).filter(|&index| covers(index)).collect();
    assert!(covered.len() > 500);
    for way in [Way::Plain, Way::Written, Way::Pruned, Way::Unrolled] {
        shot.way = way;
        let picture = still(&shot);
        assert_eq!(covered.iter().filter(|&index| picture[(index % 64, index / 64)][0] == 0).count(), 0, "{way:?}");
    }
}

#[test]
fn a_picture_drawn_in_windows_has_no_seams() {
    let mut scene = blobs(6, ON_A_FLOOR);
    scene.camera = pomelo_scene::Camera { eye: Some(Vec3::new(0.0, 0.0, 900.0)), fov: 0.002, ..scene.camera };
    let [fast, plain] = [Way::Written, Way::Plain].map(|way| still(&shot(&scene, [4100, 8], way)));
    assert_alike(&fast, &plain, 0.25, "windows");
}
