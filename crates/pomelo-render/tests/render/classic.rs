//! The Classic look against its definition, worked out in double precision with no shared code.

use glam::{DVec3, dvec3};
use image::{Rgba, RgbaImage};
use pomelo_render::Way;
use pomelo_scene::Scene;

use crate::{TIME, assert_alike, host, shot, still};

const SIZE: [u32; 2] = [240, 136];

fn fruit(p: DVec3) -> f64 {
    let body = p.distance(dvec3(0.0, 0.0, -2.0)) - 1.0;
    let bud = p.distance(dvec3(0.0, 0.8 + f64::from(TIME).sin(), -2.0)) - 0.5;
    body.min(bud) - (0.5 - (body - bud).abs()).max(0.0).powi(2) / 2.0
}

fn seen_along(direction: DVec3) -> DVec3 {
    let mut t = 0.0;
    while t < 10.0 && fruit(DVec3::Z + t * direction) > 1e-9 {
        t += fruit(DVec3::Z + t * direction);
    }
    let (p, normal, color) = match DVec3::Z + t * direction {
        p if t < 10.0 => (
            p,
            DVec3::from(DVec3::AXES.map(|axis| fruit(p + axis * 1e-6) - fruit(p))).normalize(),
            dvec3(0.875, 0.286, 0.333),
        ),
        _ if direction.y < 0.0 => (DVec3::Z - direction * 2.0 / direction.y, DVec3::Y, DVec3::ONE),
        _ => return DVec3::ZERO,
    };
    let to_light = (DVec3::splat(10.0) - p).normalize();
    let (mut shadow, mut t) = (1.0f64, 0.1);
    while t < 10.0 && shadow > 1e-6 && normal.dot(to_light) > 0.0 {
        let distance = fruit(p + t * to_light).min(p.y + t * to_light.y + 2.0);
        (shadow, t) = (shadow.min(16.0 * distance / t).max(0.0), t + distance);
    }
    (color * (0.1 + normal.dot(to_light).max(0.0) * shadow)).min(DVec3::ONE)
}

#[test]
fn the_last_lesson_is_the_converged_picture_in_every_way() {
    let [width, height] = SIZE.map(f64::from);
    let converged = RgbaImage::from_fn(SIZE[0], SIZE[1], |x, y| {
        let samples = [(0.25, 0.25), (0.75, 0.25), (0.25, 0.75), (0.75, 0.75)].map(|(right, down)| {
            seen_along(
                dvec3(2.0 * (f64::from(x) + right) - width, height - 2.0 * (f64::from(y) + down), -height).normalize(),
            )
        });
        Rgba(
            (samples.iter().sum::<DVec3>() / 4.0).extend(1.0).to_array().map(|channel| (255.0 * channel).round() as u8),
        )
    });
    let scene = Scene::from_ron(include_str!("../../../../examples/lesson-5-anti-aliasing.ron")).unwrap();
    for way in [Way::Plain, Way::Written, Way::Pruned] {
        assert_alike(&still(&shot(&scene, SIZE, way)), &converged, 0.25, &format!("lesson {way:?}"));
    }
    assert_alike(&host::draw(&shot(&scene, SIZE, Way::Plain)), &converged, 0.25, "lesson in a bare host");
}
