//! What is refused, and stopping.

use std::ops::ControlFlow;
use std::sync::Mutex;

use glam::Vec3;
use pomelo_mesh::{Format, MeshError, Options, Simplify, Watch};
use pomelo_nodes::Aabb;

use crate::shapes::boxed;
use crate::{at, build, program};

#[test]
fn what_cannot_be_meshed_says_why() {
    let refusal = |program, options| build(&program, options).unwrap_err().to_string();
    assert!(refusal(program(r#""out": (kind: "union")"#), at(32)).contains("empty"));
    let nothing_left = r#""a": (kind: "sphere"), "b": (kind: "box", values: {"size": 2}),
                          "out": (kind: "subtract", wires: {"shapes": ["a", "b"]})"#;
    assert!(refusal(program(nothing_left), at(32)).contains("empty"));
    let elsewhere = Some(Aabb::new(Vec3::splat(2.0), Vec3::splat(3.0)));
    assert!(refusal(boxed(""), Options { cut: elsewhere, ..at(32) }).contains("inside the cut box"));
    assert!(refusal(boxed(r#""size": (1, 0.001, 1)"#), at(32)).contains("raise the resolution"));
    assert!(refusal(boxed(r#""center": (1e5, 0, 0)"#), at(32)).contains("distance from the origin"));
    assert!(refusal(boxed(""), at(100_000)).contains("from 2 to 4096"));
    let solids = pomelo_nodes::catalogue().iter().filter(|kind| kind.is_primitive());
    for flat in solids.map(|kind| program(&format!(r#""out": (kind: "{}")"#, kind.name))).filter(|it| it.is_flat()) {
        assert!(refusal(flat, at(32)).contains("extrude"));
    }
}

#[test]
fn too_much_memory_is_refused_before_sampling_with_a_resolution_that_fits() {
    let options = Options { memory: Some(8 << 20), ..at(4096) };
    let only_bounds: Watch =
        &|stage, _| if stage.contains("bounds") { ControlFlow::Continue(()) } else { ControlFlow::Break(()) };
    let Err(MeshError::Memory { fitting, .. }) = pomelo_mesh::build(&boxed(""), &options, only_bounds) else {
        panic!()
    };
    assert!(fitting > 50);
    build(&boxed(""), Options { resolution: fitting, ..options }).unwrap();
}

#[test]
fn every_stage_can_be_cancelled() {
    let run = |watch: Watch| {
        let (mesh, _) =
            pomelo_mesh::build(&boxed(""), &Options { simplify: Some(Simplify::Triangles(50)), ..at(24) }, watch)?;
        Format::ThreeMf.write(&mesh, 1.0, &mut std::io::Cursor::new(Vec::new()), watch)
    };
    let stages = Mutex::new(std::collections::BTreeSet::new());
    run(&|stage, done| {
        assert!((0.0..=1.0).contains(&done));
        stages.lock().unwrap().insert(stage);
        ControlFlow::Continue(())
    })
    .unwrap();
    let stages = stages.into_inner().unwrap();
    assert!(stages.len() > 5);
    for last in stages {
        let result = run(&|stage, _| if stage == last { ControlFlow::Break(()) } else { ControlFlow::Continue(()) });
        assert!(matches!(result, Err(MeshError::Cancelled)), "{last}");
    }
}

#[test]
fn the_mesh_is_the_same_on_any_number_of_threads() {
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| build(&crate::shapes::blend(40, 0.1, 0.0), at(48)).unwrap())
    };
    assert!(on(1) == on(5));
}
