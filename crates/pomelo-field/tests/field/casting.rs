//! Rays, isolated nodes, and where nodes stand.

use glam::{Vec3, vec2, vec3};
use pomelo_field::{Caster, Evaluator, Program, Ray, Sighting, Tape};
use pomelo_nodes::{Aabb, euler};

use crate::{random_point, scene_of};

fn cast(program: &Program, rays: &[Ray]) -> Vec<Sighting> {
    let (frame, tape) = (program.at(0.0).unwrap(), Tape::new(program));
    Caster::new(program, &frame, &tape).unwrap().cast(rays)
}

#[test]
fn rays_meet_the_nearest_of_many_balls_or_else_the_floor() {
    let mut rng = fastrand::Rng::with_seed(3);
    let centers: Vec<_> = (0..200).map(|_| random_point(&mut rng, 4.0)).collect();
    let ball = |(index, at): (usize, &Vec3)| {
        format!(r#""{index}": (kind: "sphere", values: {{"center": ({}, {}, {})}}),"#, at.x, at.y, at.z)
    };
    let (balls, names) =
        (centers.iter().enumerate().map(ball).collect::<String>(), (0..200).map(|index| format!("\"{index}\",")));
    let program = Program::lower(&scene_of(&format!(
        r#"{balls} "floor": (kind: "plane", values: {{"offset": 5}}),
        "out": (kind: "union", wires: {{"shapes": [{} "floor"]}})"#,
        names.collect::<String>()
    )))
    .unwrap();
    let view = program.setup().unwrap().view;
    let rays: Vec<_> = (0..1024)
        .map(|index| view.ray(vec2((index % 32) as f32, (index / 32) as f32) * 60.0 - 960.0, 2000.0))
        .collect();
    let is_wrong = |(ray, seen): &(&Ray, Sighting)| {
        let to_ball = |center: &Vec3| {
            let along = (*center - ray.origin).dot(ray.direction);
            along - (0.25 - ray.at(along).distance_squared(*center)).sqrt()
        };
        let exact = centers.iter().map(to_ball).fold((-5.0 - ray.origin.y) / ray.direction.y, f32::min);
        !seen.is_hit() || (seen.t - exact).abs() > 0.01
    };
    // A ray may pass through the very rim of a ball.
    assert!(rays.iter().zip(cast(&program, &rays)).filter(is_wrong).count() <= 2);
}

#[test]
fn a_ray_passes_a_flush_cut_and_the_solid_that_it_starts_in_but_not_a_thin_wall() {
    let program = Program::lower(&scene_of(
        r#""block": (kind: "box"), "hole": (kind: "cylinder", values: {"radius": 0.3}),
        "part": (kind: "subtract", wires: {"shapes": ["block", "hole"]}),
        "foil": (kind: "box", values: {"center": (0, -1, 0), "size": (2, 0.0002, 2)}),
        "out": (kind: "union", wires: {"shapes": ["part", "foil"]})"#,
    ))
    .unwrap();
    let down = |origin| Ray { origin, direction: Vec3::NEG_Y, width: 0.01, spread: 0.0, start: 0.0, end: f32::MAX };
    let rays = [vec3(0.0, 2.0, 0.0), vec3(0.4, 2.0, 0.0), vec3(0.4, 0.0, 0.0)].map(down);
    for ((ray, seen), height) in rays.iter().zip(cast(&program, &rays)).zip([-1.0, 0.5, -1.0]) {
        assert!(seen.is_hit() && (ray.at(seen.t).y - height).abs() < 1e-3, "{seen:?} along {ray:?}");
    }
}

const NESTED: &str = r#"
    "hole": (kind: "sphere", values: {"center": (0.2, 0, 0), "radius": 0.1}),
    "block": (kind: "box"),
    "cut": (kind: "subtract", wires: {"shapes": ["block", "hole"]}),
    "row": (kind: "repeat", wires: {"shape": "cut"}),
    "out": (kind: "transform", values: {"translate": (1, 2, 3), "rotation": (10, 50, 90), "scale": (2, 1, -3)}, wires: {"shape": "row"})"#;

fn placed(point: Vec3) -> Vec3 {
    vec3(1.0, 2.0, 3.0) + euler(vec3(10.0, 50.0, 90.0)) * (point * vec3(2.0, 1.0, -3.0))
}

#[test]
fn an_isolated_cutter_is_a_solid_wherever_its_parents_put_it() {
    let program = Program::lower(&scene_of(NESTED)).unwrap().isolate(|node| &*node.name == "hole");
    let (frame, tape) = (program.at(0.0).unwrap(), Tape::new(&program));
    let points = [-1.8, 0.2, 2.2, 0.45].map(|x| placed(Vec3::X * x));
    let found = Evaluator::<16>::new(&program, &frame, &tape).unwrap().probe(&points);
    for ((distance, _), exact) in found.into_iter().zip([-0.1, -0.1, -0.1, 0.15]) {
        assert!((distance - exact).abs() < 1e-4, "{distance} is not {exact}");
    }
}

#[test]
fn a_node_is_placed_in_the_copy_that_is_asked_for() {
    let program = Program::lower(&scene_of(NESTED)).unwrap();
    let hole = program.nodes.iter().position(|node| &*node.name == "hole").unwrap() as u32;
    for copy in [-2.0, 0.0, 2.0].map(|x| Vec3::X * x) {
        let world_from_node = program.world_from_node(
            &program.at(0.0).unwrap(),
            hole,
            Aabb::centred(Vec3::splat(0.1)),
            placed(copy + 0.2),
        );
        let point = vec3(0.3, -0.2, 0.1);
        assert!(world_from_node.transform_point3(point).distance(placed(copy + point)) < 2e-3);
    }
}
