//! What the viewport adds to a picture.

use glam::Vec3;
use pomelo_render::{Aids, Ground, Way};
use pomelo_scene::Scene;

use crate::{assert_alike, shot, still};

#[test]
fn a_section_shows_the_inside_and_is_the_same_over_a_pruned_grid() {
    let scene = Scene::from_ron(
        r#"Scene(version: 1, output: "hollow", camera: (eye: (0, 0, 1.5), target: (0, 0, 0), orthographic: true),
            render: (aa: 1), nodes: {
                "block": (kind: "box"),
                "ball": (kind: "sphere", values: {"radius": 0.25}),
                "hollow": (kind: "subtract", wires: {"shapes": ["block", "ball"]}),
            })"#,
    )
    .unwrap();
    let ground = Some(Ground { axis: 2, is_behind: true, spacing: 0.1 });
    let aids = Aids { ground, section: Some(Vec3::Z.extend(0.0)), contour_spacing: 0.1, ..Aids::default() };
    let [written, pruned] =
        [Way::Written, Way::Pruned].map(|way| still(&pomelo_render::Shot { aids, ..shot(&scene, [64, 64], way) }));
    let is_warm = |x| written[(x, 32)][0] > written[(x, 32)][2].saturating_add(50);
    assert_eq!([7, 32, 56].map(is_warm), [true, false, true]);
    assert_alike(&pruned, &written, 0.5, "section");
}
