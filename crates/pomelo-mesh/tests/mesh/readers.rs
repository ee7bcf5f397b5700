//! Readers that others wrote. Each of them exits with success on an open mesh too, so their reports are read.

use std::path::{Path, PathBuf};
use std::process::Command;

use pomelo_mesh::{Format, Mesh, Options, Simplify, UNWATCHED};
use tempfile::TempDir;

use crate::shapes::boxed;
use crate::{at, build, examples};

const UNIT_MM: f32 = 10.0;

fn output(command: &mut Command) -> String {
    let output =
        command.output().unwrap_or_else(|error| panic!("{command:?}: {error}. `cargo xtask test` installs it"));
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// The first number after each of a label's occurrences.
fn figures(report: &str, label: &str) -> Vec<f64> {
    report
        .split(label)
        .skip(1)
        .map(|rest| rest.split_whitespace().find_map(|word| word.parse().ok()).unwrap())
        .collect()
}

/// What the readers find wrong with a mesh that should have this volume.
fn complaints(mesh: &Mesh, volume: f64) -> Vec<String> {
    let (folder, mut complaints) = (TempDir::new().unwrap(), Vec::new());
    let [stl, three_mf, glb]: [PathBuf; 3] = [Format::Stl, Format::ThreeMf, Format::Glb].map(|format| {
        let path = folder.path().join("mesh").with_extension(format.extension());
        format.write(mesh, UNIT_MM, &mut std::fs::File::create(&path).unwrap(), UNWATCHED).unwrap();
        path
    });
    let has_volume = |found: &f64| (found / (volume * f64::from(UNIT_MM).powi(3)) - 1.0).abs() < 2e-3;

    let report = output(Command::new("admesh").arg(&stl));
    let repairs = [
        "Total disconnected",
        "Degenerate",
        "Edges fixed",
        "Facets removed",
        "Facets added",
        "Facets reversed",
        "Backwards edges",
        "Normals fixed",
    ];
    if repairs.iter().any(|label| figures(&report, label) != [0.0]) || !has_volume(&figures(&report, "Volume")[0]) {
        complaints.push(format!("admesh: {report}"));
    }

    for file in [&stl, &three_mf] {
        let report = output(Command::new("prusa-slicer").arg("--datadir").arg(folder.path()).arg("--info").arg(file));
        let repairs =
            ["open_edges", "degenerate_facets", "edges_fixed", "facets_removed", "facets_reversed", "backwards_edges"];
        let is_whole =
            report.contains("manifold = yes") && figures(&report, "number_of_facets") == [mesh.triangles.len() as f64];
        if !is_whole
            || repairs.iter().any(|label| report.contains(label))
            || !figures(&report, "volume").iter().all(has_volume)
        {
            complaints.push(format!("PrusaSlicer: {report}"));
        }
    }

    let here = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut node = Command::new("node");
    node.env("NODE_PATH", here.join("../xtask/npm/node_modules")).arg(here.join("tests/mesh/judge.cjs"));
    let verdicts = output(node.args([&three_mf, &glb]));
    assert_eq!(verdicts.lines().count(), 2);
    for (reader, verdict) in ["lib3mf", "glTF-Validator"].into_iter().zip(verdicts.lines()) {
        if verdict != format!(r#"{{"triangles":{},"complaints":[]}}"#, mesh.triangles.len()) {
            complaints.push(format!("{reader}: {verdict}"));
        }
    }
    complaints
}

#[test]
fn every_example_needs_no_repair() {
    for (name, program) in examples() {
        for simplify in [None, Some(Simplify::Triangles(4000))] {
            let (mesh, summary) = build(&program, Options { simplify, ..at(56) }).unwrap();
            let complaints = complaints(&mesh, summary.volume);
            assert!(complaints.is_empty(), "{name}, {simplify:?}: {}", complaints.join("\n"));
        }
    }
}

#[test]
fn each_reader_notices_a_fault() {
    let (mut mesh, summary) = build(&boxed(""), at(8)).unwrap();
    mesh.triangles.pop();
    mesh.vertices[0].normal *= 2.0;
    let readers: Vec<_> =
        complaints(&mesh, summary.volume).iter().map(|it| it.split(':').next().unwrap().to_owned()).collect();
    assert_eq!(readers, ["admesh", "PrusaSlicer", "PrusaSlicer", "lib3mf", "glTF-Validator"]);
}
