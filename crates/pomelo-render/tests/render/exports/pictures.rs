//! The targets that draw, against the renderer.

use glam::{Quat, UVec2, Vec3};
use image::{Rgba, RgbaImage};
use pomelo_codegen::Target;
use pomelo_render::{Renderer, Shot, Way};
use pomelo_scene::{Look, Scene};
use serde_json::{Value, json};

use super::browser::{self, Job};
use super::export;
use super::scenes::{self, Named};
use crate::{GPU, assert_alike, cameras, host, percent_off, shot, solids, still};

const SIZE: [u32; 2] = [160, 96];
const LARGEST_WIDTH: u32 = 640;
const MOST_PERCENT_OFF: f32 = 0.5;

/// three.js has its own backdrop, which is set to this.
const BACKGROUND: Vec3 = Vec3::new(0.2, 0.4, 0.6);

fn job(shot: &Shot, target: Target, mut settings: Value) -> Job {
    let common =
        json!({"width": shot.size.x, "height": shot.size.y, "time": shot.time, "background": BACKGROUND.to_array()});
    settings.as_object_mut().unwrap().extend(common.as_object().unwrap().clone());
    Job { function: target.name(), settings, source: export(shot, target, "unused") }
}

fn on_background(mut shot: Shot) -> Shot {
    shot.setup.render.background = Some(BACKGROUND);
    shot
}

/// Draws all in one browser, and reports every one that is off.
fn assert_browser_draws(cases: Vec<(String, Job, RgbaImage)>) {
    let (jobs, expected): (Vec<_>, Vec<_>) =
        cases.into_iter().map(|(what, job, picture)| (job, (what, picture))).unzip();
    let check = |(found, (what, expected)): (Result<RgbaImage, String>, (String, RgbaImage))| {
        let found = found.unwrap_or_else(|error| panic!("{what}: {error}"));
        println!("{what}: {:.2}% off", percent_off(&found, &expected));
        std::panic::catch_unwind(|| assert_alike(&found, &expected, MOST_PERCENT_OFF, &what)).is_err().then_some(what)
    };
    assert_eq!(browser::run(jobs).into_iter().zip(expected).filter_map(check).collect::<Vec<_>>(), [""; 0]);
}

fn assert_every_target_draws(scenes: Vec<Named>, look: Look) {
    let mut cases = Vec::new();
    for (name, mut scene) in scenes {
        scene.render.look = look;
        let (mut shot, mut renderer) = (shot(&scene, SIZE, Way::Automatic), Renderer::new(&GPU).unwrap());
        let what = |target: &str| format!("{name} {look:?} {target}");
        // Mesa ends a thread's loops after 65,535 turns, which four of the pagoda's rays outlast. A browser does not.
        let aa = shot.setup.render.aa;
        if name == "pagoda" && look == Look::Studio {
            shot.setup.render.aa = 1;
        }
        // Small pictures are quick, but details of about a pixel depend on where each ray's steps fall.
        let (found, expected) = loop {
            let (found, expected) = (host::draw(&shot), renderer.still(&shot).unwrap());
            if percent_off(&found, &expected) < 0.8 * MOST_PERCENT_OFF || shot.size.x >= LARGEST_WIDTH {
                break (found, expected);
            }
            shot.size += UVec2::from(SIZE);
        };
        println!("{} at {}: {:.2}% off", what("wgsl"), shot.size, percent_off(&found, &expected));
        assert_alike(&found, &expected, MOST_PERCENT_OFF, &what("wgsl"));
        shot.setup.render.aa = aa;
        let expected = renderer.still(&shot).unwrap();
        for target in [Target::Shadertoy, Target::Html] {
            cases.push((what(target.name()), job(&shot, target, json!({})), expected.clone()));
        }
        cases.push((
            what("three"),
            job(&shot, Target::Three, json!({})),
            renderer.still(&on_background(shot)).unwrap(),
        ));
    }
    assert_browser_draws(cases);
}

#[test]
fn every_example_looks_the_same_in_every_target_in_studio() {
    assert_every_target_draws(scenes::examples(), Look::Studio);
}

#[test]
fn every_example_looks_the_same_in_every_target_in_classic() {
    assert_every_target_draws(scenes::examples(), Look::Classic);
}

#[test]
fn awkward_scenes_look_the_same_in_every_target() {
    let mut scenes = scenes::awkward();
    let mut orthographic = scenes[0].1.clone();
    orthographic.camera.orthographic = true;
    scenes.push(("orthographic".into(), orthographic));
    assert_every_target_draws(scenes, Look::Classic);
}

#[test]
fn every_target_draws_only_solids_from_any_camera() {
    let sheets = solids::with_and_without_sheets().into_iter().map(|(name, scene, _)| (name, scene)).take(3);
    let views = [
        ("far camera", cameras::from_afar(cameras::block(Vec3::ZERO, ""), 1e5, false)),
        ("far model", cameras::block(Vec3::new(2500.0, 700.0, -1500.0), "")),
        ("inside", cameras::inside_a_wall(r#""ball""#)),
    ];
    assert_every_target_draws(sheets.chain(views).map(|(name, scene)| (name.into(), scene)).collect(), Look::Studio);
    let portrait = shot(&cameras::bar(""), [90, 160], Way::Automatic);
    let case =
        |target: Target| (format!("portrait {}", target.name()), job(&portrait, target, json!({})), still(&portrait));
    assert_browser_draws([Target::Shadertoy, Target::Html].map(case).into());
}

#[test]
fn webgl_and_webgpu_compile_every_kind() {
    let scenes = [scenes::kinds(), scenes::code(), scenes::awkward(), scenes::examples()].concat();
    let (mut jobs, mut names) = (Vec::new(), Vec::new());
    for ((name, scene), target) in scenes.iter().flat_map(|scene| [(scene, Target::Glsl), (scene, Target::Wgsl)]) {
        jobs.push(job(&shot(scene, SIZE, Way::Plain), target, json!({})));
        names.push(format!("{name} in {target:?}"));
    }
    let failures = browser::run(jobs).into_iter().zip(names).filter_map(|(result, name)| Some((name, result.err()?)));
    assert_eq!(failures.collect::<Vec<_>>(), []);
}

fn pair(size: f32, more: &str) -> Shot {
    let text = format!(
        r#"Scene(version: 1, output: "all", render: (look: Classic, shadows: false),
        camera: (eye: (0, 0, 6), target: (0, 0, 0)), light: (position: (2, 5, 9)),
        parameters: {{"ball size": (value: {size}, min: 0.2, max: 1.2)}},
        materials: {{1: (color: (0.9, 0.6, 0.1)), 2: (color: (0, 0, 0))}}, nodes: {{
        "size": (kind: "parameter", values: {{"name": "ball size"}}),
        "ball": (kind: "sphere", values: {{"center": (-1, 0, 0), "material": 1}}, wires: {{"radius": "size"}}),
        "bar": (kind: "box", values: {{"center": (1, 0, 0), "size": (3, 0.6, 0.6), "rotation": (0, 50, 20)}}),
        "wall": (kind: "plane", values: {{"normal": (0, 0, 1), "offset": -0.2, "material": 2}}),
        "all": (kind: "union", wires: {{"shapes": ["ball", "bar", {more}]}})}})"#
    );
    on_background(shot(&Scene::from_ron(&text).unwrap(), SIZE, Way::Plain))
}

#[test]
fn orbits_sliders_and_depth_do_what_they_say() {
    let (start, grown) = (pair(0.5, ""), still(&pair(1.1, "")));
    let turned = |radians: f32| {
        let mut shot = start.clone();
        shot.setup.view.eye = Quat::from_rotation_y(radians) * shot.setup.view.eye;
        still(&shot)
    };
    assert!(percent_off(&grown, &still(&start)).min(percent_off(&turned(-1.0), &still(&start))) > 5.0);

    // A black wall through the shapes marks where the magenta mesh should hide them.
    let mut walled = pair(0.5, r#""wall""#);
    walled.setup.render.aa = 1;
    let mut cut = still(&walled);
    cut.pixels_mut().filter(|pixel| pixel[1] == 0).for_each(|pixel| *pixel = Rgba([255, 0, 255, 255]));
    let mut crisp = start.clone();
    crisp.setup.render.aa = 1;

    let [width, height] = SIZE.map(|side| side as f32);
    let mouse = json!({"mouse": [0.75 * width, 0.5 * height]});
    assert_browser_draws(vec![
        ("mouse".into(), job(&start, Target::Shadertoy, mouse), turned(-std::f32::consts::FRAC_PI_2)),
        ("drag".into(), job(&start, Target::Html, json!({"drag": height / 4.0})), turned(-1.0)),
        ("slider".into(), job(&start, Target::Html, json!({"slider": 1.1})), grown.clone()),
        ("parameter".into(), job(&start, Target::Three, json!({"values": {"ball size": 1.1}})), grown),
        ("mesh".into(), job(&crisp, Target::Three, json!({"wall": 0.2, "moved": true})), cut),
    ]);
}
