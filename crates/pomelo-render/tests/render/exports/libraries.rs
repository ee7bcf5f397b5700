//! The three libraries against the CPU. Several scenes share a shader, which their prefixes allow.

use std::fmt::Write;

use glam::{Vec3, Vec4};
use pomelo_codegen::Target;
use pomelo_field::{Evaluator, Tape};
use pomelo_render::{Shot, Way};
use pomelo_scene::random;

use super::scenes::{self, Named};
use super::{compute, export};
use crate::host::long_table;
use crate::{TIME, shot};

const POINTS: usize = 400;

/// For each point, a shader turns the point and time into distance, step and id, and puts the colour beside them.
fn probing(target: Target, shots: &[Shot]) -> String {
    let (head, main, vector) = match target {
        Target::Glsl => (
            "#version 310 es\nlayout(binding = 0) buffer Data { vec4 data[]; };",
            "layout(local_size_x = 1) in;\nvoid main() { uint i = gl_GlobalInvocationID.x; vec4 at;",
            "vec4",
        ),
        Target::Hlsl => (
            "RWStructuredBuffer<float4> data : register(u0);",
            "[numthreads(1, 1, 1)] void main(uint3 id : SV_DispatchThreadID) { uint i = id.x; float4 at;",
            "float4",
        ),
        _ => (
            "@group(0) @binding(0) var<storage, read_write> data: array<vec4f>;",
            "@compute @workgroup_size(1) fn main(@builtin(global_invocation_id) id: vec3u) { let i = id.x; var at: vec4f;",
            "vec4f",
        ),
    };
    let (mut libraries, mut calls, mut table_start) = (String::new(), String::new(), 2 * POINTS * shots.len());
    for (index, shot) in shots.iter().enumerate() {
        let mut library = export(shot, target, &format!("s{index}"));
        if let table @ [_, ..] = long_table(shot) {
            library =
                library.replace(&format!("return S{index}_TABLE[i];"), &format!("return data[{table_start} + i];"));
            table_start += table.len();
        }
        // glslang copies a whole constant array wherever it is indexed, which is slower still.
        libraries += &["vec4", "float4"].iter().fold(library, |library, ty| {
            library.replace(&format!("const {ty} S{index}_TABLE["), &format!("{ty} S{index}_TABLE["))
        });
        let values: String =
            shot.program.scene.parameters.values().map(|given| format!(", {:?}", given.value)).collect();
        let call = |name: &str| format!("s{index}_{name}(at.xyz, at.w{values})");
        let [first, second] = [0, 1].map(|half| format!("data[2u * i + {}u]", 2 * index * POINTS + half));
        let (float, sample) =
            if target == Target::WgslLib { ("f32", "let".into()) } else { ("float", format!("S{index}Sample")) };
        // Each call is compiled anew, so a long scene is asked once for all four.
        let [distance, step, id, surface] = match shot.program.ops.len() < 40 {
            true => ["distance", "step", "material", "surface"].map(call),
            false => ["distance", "step", "material.id", "material"].map(|member| format!("here.{member}")),
        };
        _ = writeln!(calls, "{{ at = {first}; {sample} here = {};", call("scene"));
        _ = writeln!(calls, "{first} = {vector}({distance}, {step}, {float}({id}), 0.0);");
        _ = writeln!(calls, "{second} = {vector}({surface}.color, 0.0); }}");
    }
    format!("{head}\n{libraries}\n{main}\n{calls}}}\n")
}

/// In and around the scene, at negative coordinates too.
fn points(shot: &Shot) -> Vec<Vec3> {
    let (mut rng, bounds) = (fastrand::Rng::with_seed(5), shot.setup.framing);
    let mut within = |spread: f32| {
        let offset = Vec3::from_array([(); 3].map(|()| rng.f32() - 0.5));
        bounds.center() + offset * spread * bounds.size().max(Vec3::splat(0.2 * shot.setup.radius()))
    };
    (0..POINTS).map(|index| within(if index % 4 == 0 { 3.0 } else { 1.1 })).collect()
}

fn assert_libraries_match_cpu(scenes: &[Named], per_shader: usize) {
    for batch in scenes.chunks(per_shader) {
        let shots: Vec<_> = batch.iter().map(|(_, scene)| shot(scene, [1, 1], Way::Plain)).collect();
        let places: Vec<_> = shots.iter().map(points).collect();
        let mut data: Vec<_> = places.iter().flatten().flat_map(|point| [point.extend(TIME), Vec4::ZERO]).collect();
        data.extend(shots.iter().flat_map(long_table));
        let probe = |(shot, points): (&Shot, &Vec<Vec3>)| {
            let (frame, tape) = (shot.program.at(TIME).unwrap(), Tape::new(&shot.program));
            Evaluator::<16>::new(&shot.program, &frame, &tape).unwrap().probe(points)
        };
        let expected: Vec<_> = shots.iter().zip(&places).flat_map(probe).collect();
        for target in Target::ALL.into_iter().filter(|target| target.is_library()) {
            let results = compute::run(target, &probing(target, &shots), &data, POINTS);
            for (index, (found, (distance, surface))) in results.chunks(2).zip(&expected).enumerate() {
                let what = || format!("{} in {target:?} at {}", batch[index / POINTS].0, data[2 * index]);
                let ([gpu, step, id, _], color) = (found[0].to_array(), found[1].truncate());
                let scale = distance.abs().max(shots[index / POINTS].setup.radius());
                assert!((gpu - distance).abs() <= 2e-4 * scale, "{}: {gpu} against {distance}", what());
                assert!(step.abs() <= gpu.abs() * 1.001 && step * gpu >= 0.0, "{}: a step of {step} at {gpu}", what());
                assert_eq!(id, f32::from(surface.material), "{}", what());
                assert!(color.abs_diff_eq(surface.color, 0.01), "{}: {color} against {}", what(), surface.color);
            }
        }
    }
}

#[test]
fn every_kind_agrees_with_the_cpu_in_every_language() {
    assert_libraries_match_cpu(&scenes::kinds(), 4);
}

#[test]
fn users_code_keeps_its_meaning_in_every_language() {
    assert_libraries_match_cpu(&scenes::code(), 4);
}

#[test]
fn examples_and_awkward_scenes_agree_with_the_cpu_in_every_language() {
    assert_libraries_match_cpu(&scenes::awkward(), 12);
    assert_libraries_match_cpu(&scenes::examples(), 1);
}

#[test]
fn random_graphs_agree_with_the_cpu_in_every_language() {
    let scenes: Vec<_> = (0..12).map(|seed| (format!("seed {seed}"), random::scene(seed, 30))).collect();
    assert_libraries_match_cpu(&scenes, 1);
}

#[test]
fn bounding_tests_change_no_value() {
    let scenes: Vec<_> = (0..6).map(scenes::crowd).collect();
    for (name, scene) in &scenes {
        let tests = export(&shot(scene, [1, 1], Way::Plain), Target::Wgsl, "unused").matches("if is_near(").count();
        assert!(tests >= 1, "{name} has no bounding test");
    }
    assert_libraries_match_cpu(&scenes, 1);
}
