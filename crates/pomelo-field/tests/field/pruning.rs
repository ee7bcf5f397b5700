//! What bounds and slopes promise, on random graphs.

use std::array::from_fn;
use std::collections::BTreeSet;

use glam::Vec3;
use pomelo_field::{Beyond, Evaluator, Program, Tape};
use pomelo_scene::random;

use crate::{random_point, scene_of};

const LANES: usize = 16;

fn lanes(points: [Vec3; LANES]) -> [[f32; LANES]; 3] {
    from_fn(|axis| points.map(|point| point[axis]))
}

#[test]
fn a_pruned_list_has_the_same_surface_inside_its_cell() {
    let (mut before, mut after) = (0, 0);
    for seed in 0..150 {
        let program = Program::lower(&random::scene(seed, 25)).unwrap();
        let (frame, tape) = (program.at(0.7).unwrap(), Tape::new(&program));
        let mut evaluator = Evaluator::<LANES>::new(&program, &frame, &tape).unwrap();
        let mut rng = fastrand::Rng::with_seed(seed);
        for _ in 0..12 {
            let (middle, mut list) = (random_point(&mut rng, 1.2), tape.whole.clone());
            for half_side in [0.4, 0.1, 0.02] {
                let needs = evaluator.prune(&list, &lanes([middle; LANES]), half_side * 3f32.sqrt()).needs;
                list = tape.shorten(&program, &list, &needs, 1).remove(0);
                let points = lanes(from_fn(|_| middle + random_point(&mut rng, half_side)));
                let (whole, pruned) = (evaluator.surfaces(&tape.whole, &points), evaluator.surfaces(&list, &points));
                for lane in
                    (0..LANES).filter(|&lane| whole.0[lane].abs() < 0.05 || whole.0[lane] * pruned.0[lane] < 0.0)
                {
                    assert!(
                        (whole.0[lane] - pruned.0[lane]).abs() < 1e-5,
                        "seed {seed}: {} against {}",
                        pruned.0[lane],
                        whole.0[lane]
                    );
                    assert_eq!(whole.1.at(lane).material, pruned.1.at(lane).material, "seed {seed}");
                }
            }
            (before, after) = (before + tape.whole.len(), after + list.len());
        }
    }
    assert!(after * 3 < before * 2, "pruning left {after} of {before} entries");
}

#[test]
fn instructions_of_one_company_are_pruned_together() {
    let (mut instructions, mut all_companies) = (0, 0);
    for seed in 0..150 {
        let program = Program::lower(&random::scene(seed, 25)).unwrap();
        let (tape, mut rng) = (program.gpu_tape(), fastrand::Rng::with_seed(seed));
        let (companies, mut list) = (tape.companies().unwrap(), tape.whole.clone());
        for _ in 0..4 {
            let needs: Vec<_> = list.iter().map(|_| [[1, 0], [0, 1], [1, 1], [1, 1]][rng.usize(..4)]).collect();
            list = tape.shorten(&program, &list, &needs, 1).remove(0);
            let kept: BTreeSet<_> = list.iter().map(|entry| companies[entry.index()]).collect();
            assert_eq!(companies.iter().filter(|company| kept.contains(company)).count(), list.len(), "seed {seed}");
        }
        (instructions, all_companies) =
            (instructions + companies.len(), all_companies + BTreeSet::from_iter(companies).len());
    }
    assert!(all_companies * 4 < instructions * 3, "{all_companies} companies of {instructions} instructions");
}

#[test]
fn the_extent_holds_the_surface_at_any_time() {
    for seed in 0..200 {
        let program = Program::lower(&random::scene(seed, 12)).unwrap();
        let (frame, tape) = (program.at(seed as f32).unwrap(), Tape::new(&program));
        let mut evaluator = Evaluator::<LANES>::new(&program, &frame, &tape).unwrap();
        let (mut rng, outside) = (fastrand::Rng::with_seed(seed), tape.outside(&program, &frame));
        let always = program.at_any_time().unwrap().extent;
        for _ in 0..40 {
            let points = from_fn(|_| random_point(&mut rng, 2.5));
            let [whole, beyond] = [&tape.whole, &outside].map(|list| evaluator.distances(list, &lanes(points)));
            for (lane, point) in points.into_iter().enumerate() {
                let is_inside = whole[lane] < -1e-4;
                assert!(
                    !is_inside || frame.extent.bounds.contains(point) && always.bounds.contains(point),
                    "seed {seed} at {point}"
                );
                if frame.extent.beyond != Beyond::Nothing
                    && !frame.extent.detail.contains(point)
                    && whole[lane].abs() > 1e-4
                {
                    assert_eq!(is_inside, beyond[lane] < 0.0, "seed {seed} at {point}");
                }
            }
        }
    }
}

#[test]
fn a_long_blend_keeps_only_what_is_near_and_the_same_distances() {
    for (k, most) in [(0.0, 8), (0.03, 14), (0.5, 400)] {
        let (mut rng, mut nodes, mut names) = (fastrand::Rng::with_seed(3), String::new(), Vec::new());
        for index in 0..800 {
            let Vec3 { x, y, z } = random_point(&mut rng, 1.0);
            nodes += &format!(r#""{index}": (kind: "sphere", values: {{"center": ({x}, {y}, {z}), "radius": 0.05}}),"#);
            names.push(index.to_string());
        }
        nodes += &format!(r#""out": (kind: "smooth_union", values: {{"k": {k}}}, wires: {{"shapes": {names:?}}})"#);
        let program = Program::lower(&scene_of(&nodes)).unwrap();
        let (frame, tape) = (program.at(0.0).unwrap(), Tape::new(&program));
        let mut evaluator = Evaluator::<LANES>::new(&program, &frame, &tape).unwrap();
        let middles = from_fn(|_| random_point(&mut rng, 1.0));
        let needs = evaluator.prune(&tape.whole, &lanes(middles), 0.02 * 3f32.sqrt()).needs;
        let lists = tape.shorten(&program, &tape.whole, &needs, (1 << LANES) - 1);
        assert!(lists.iter().map(Vec::len).sum::<usize>() <= most * LANES, "k = {k}");
        for (list, middle) in lists.iter().zip(middles) {
            let points = lanes(from_fn(|_| middle + random_point(&mut rng, 0.02)));
            assert_eq!(evaluator.distances(list, &points), evaluator.distances(&tape.whole, &points), "k = {k}");
        }
    }
}
