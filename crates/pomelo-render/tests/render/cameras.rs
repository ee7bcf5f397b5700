//! The picture is as sharp and as whole wherever the camera and the model are.

use glam::Vec3;
use image::{Rgba, RgbaImage};
use pomelo_render::Way;
use pomelo_scene::{Look, Scene};

use crate::{assert_alike, shot, still};

const SIZE: [u32; 2] = [160, 120];
const WAYS: [Way; 3] = [Way::Written, Way::Pruned, Way::Plain];

/// A drilled block at a place, perhaps on a floor.
pub fn block(at: Vec3, floor: &str) -> Scene {
    let text = format!(
        r#"Scene(version: 2, output: "all", nodes: {{
        "block": (kind: "box", values: {{"center": {0:?}, "rotation": (0, 20, 0)}}),
        "hole": (kind: "cylinder", values: {{"center": {0:?}, "radius": 0.3, "height": 2}}),
        "floor": (kind: "plane", values: {{"offset": {1}}}),
        "part": (kind: "subtract", wires: {{"shapes": ["block", "hole"]}}),
        "all": (kind: "union", wires: {{"shapes": ["part", {floor}]}})}})"#,
        <(f32, f32, f32)>::from(at),
        0.5 - at.y
    );
    Scene::from_ron(&text).unwrap()
}

/// Through a lens that shows two units from top to bottom.
pub fn from_afar(mut scene: Scene, distance: f32, orthographic: bool) -> Scene {
    let camera = &mut scene.camera;
    (camera.eye, camera.target) = (Some(Vec3::new(3.0, 2.0, 4.0).normalize() * distance), Some(Vec3::ZERO));
    (camera.fov, camera.orthographic) = (2.0 * distance.recip().atan().to_degrees(), orthographic);
    scene
}

#[test]
fn a_far_camera_sees_what_parallel_rays_from_nearby_do() {
    for floor in ["", r#""floor""#] {
        let mut scene = block(Vec3::ZERO, floor);
        // Studio's haze follows the camera's distance.
        scene.render.look = if floor.is_empty() { Look::Studio } else { Look::Classic };
        let expected = still(&shot(&from_afar(scene.clone(), 6.0, true), SIZE, Way::Plain));
        for (distance, orthographic) in [(5e3, false), (5e3, true), (1e6, false)] {
            for way in WAYS {
                let found = still(&shot(&from_afar(scene.clone(), distance, orthographic), SIZE, way));
                assert_alike(&found, &expected, 0.2, &format!("from {distance} {orthographic} {floor} {way:?}"));
            }
        }
    }
}

#[test]
fn a_model_3000_sizes_from_the_origin_looks_as_it_does_there() {
    for floor in ["", r#""floor""#] {
        let expected = still(&shot(&block(Vec3::ZERO, floor), SIZE, Way::Plain));
        for way in WAYS {
            let found = still(&shot(&block(Vec3::new(2500.0, 700.0, -1500.0), floor), SIZE, way));
            assert_alike(&found, &expected, 0.5, &format!("far model {floor} {way:?}"));
        }
    }
}

fn is_drawn(pixel: &Rgba<u8>) -> bool {
    pixel[0] > 0
}

pub fn bar(camera: &str) -> Scene {
    let text = format!(
        r#"Scene(version: 2, output: "bar", camera: ({camera}), render: (look: Classic),
        nodes: {{"bar": (kind: "box", values: {{"size": (3, 1, 1)}})}})"#
    );
    Scene::from_ron(&text).unwrap()
}

#[test]
fn a_fitted_camera_holds_the_whole_model_in_any_aspect() {
    for camera in ["", "orthographic: true", "fov: 100", "target: (1.5, 0, 0)"] {
        for ([width, height], way) in [[90, 160], [40, 200], [100, 100], [200, 40]].into_iter().zip(WAYS.iter().cycle())
        {
            let picture = still(&shot(&bar(camera), [width, height], *way));
            let drawn: Vec<_> = picture.enumerate_pixels().filter(|(.., pixel)| is_drawn(pixel)).collect();
            let is_clear = |&(x, y, _): &(u32, u32, _)| (1..width - 1).contains(&x) && (1..height - 1).contains(&y);
            assert!(drawn.iter().all(is_clear), "{camera} at {width}x{height} is cut");
            assert!(drawn.len() as u32 > width.min(height).pow(2) / 60, "{camera} at {width}x{height} is small");
        }
    }
}

/// The camera is in a wall, with a red ball beyond it or with nothing.
pub fn inside_a_wall(ball: &str) -> Scene {
    let text = format!(
        r#"Scene(version: 2, output: "all", camera: (eye: (0, 0, 4), target: (0, 0, 0)), light: (position: (0, 5, 2)),
        materials: {{1: (color: (1, 0, 0))}}, nodes: {{
        "wall": (kind: "box", values: {{"center": (0, 0, 4), "size": (9, 9, 1)}}),
        "ball": (kind: "sphere", values: {{"material": 1}}),
        "all": (kind: "union", wires: {{"shapes": ["wall", {ball}]}})}})"#
    );
    Scene::from_ron(&text).unwrap()
}

#[test]
fn a_camera_inside_a_solid_sees_it_cut_away() {
    let reds = |picture: &RgbaImage| picture.pixels().filter(|pixel| pixel[0] > pixel[1].saturating_mul(2)).count();
    for way in WAYS {
        let [alone, with_ball] = ["", r#""ball""#].map(|ball| still(&shot(&inside_a_wall(ball), SIZE, way)));
        let shades = || alone.pixels().map(|pixel| pixel[0]);
        assert!(
            shades().min() > Some(100) && shades().max().unwrap() > shades().min().unwrap() + 25,
            "{way:?} is not hatched"
        );
        // The ball's disc is 24 pixels in radius.
        assert!(reds(&alone) == 0 && (1600..1900).contains(&reds(&with_ball)), "{way:?}: {}", reds(&with_ball));
    }
}
