//! Times every command on scenes of growing size, to show which grows faster than its scene.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use wait4::Wait4;

use crate::bench_scenes::{operator, spheres};
use crate::{Outcome, release_binary, root};

const TARGETS: [&str; 7] = ["wgsl", "wgsl-lib", "glsl", "hlsl", "shadertoy", "html", "three"];
const MESHES: [&str; 5] = ["stl", "3mf", "obj", "ply", "glb"];
const PROBED_POINTS: usize = 10_000;

fn scene(groups: &str, nodes: &str, output: &str) -> String {
    format!(r#"Scene(version: 1, output: "{output}", groups: {{{groups}}}, nodes: {{{nodes}}})"#)
}

fn union(nodes: usize) -> String {
    scene("", &spheres(nodes, 0.3, false), "spheres")
}

/// Each blend takes the one before it, and one more sphere.
fn chain(nodes: usize) -> String {
    let count = nodes / 2;
    let blend = format!(r#""k": {}"#, 0.3 / (count as f32).cbrt());
    let name = |index| if index == 0 { "s0".into() } else { format!("link {index}") };
    let link = |index| operator(&name(index), "smooth_union", &blend, [name(index - 1), format!("s{index}")]);
    scene("", &(spheres(count, 0.3, false) + &String::from_iter((1..count).map(link))), &name(count - 1))
}

/// Many groups of a few spheres, each with one instance under a transform.
fn groups(nodes: usize) -> String {
    let (count, heap, mut rng) = (nodes / 13, spheres(8, 0.3, false), fastrand::Rng::with_seed(0));
    let (mut groups, mut nodes, scale) = (String::new(), String::new(), (count as f32).cbrt().recip());
    for index in 0..count {
        let place = <(f32, f32, f32)>::from([(); 3].map(|()| 1.5 * (rng.f32() - 0.5)));
        groups += &format!(r#""g{index}": (outputs: {{"shape": "spheres"}}, nodes: {{{heap}}}),"#);
        nodes += &format!(
            r#""i{index}": (kind: "group", group: "g{index}"),
            "t{index}": (kind: "transform", values: {{"translate": {place:?}, "scale": {scale}}}, wires: {{"shape": "i{index}"}}),"#
        );
    }
    scene(&groups, &(nodes + &operator("all", "union", "", (0..count).map(|index| format!("t{index}")))), "all")
}

fn suite(folder: &Path) -> Outcome<Vec<PathBuf>> {
    let mut scenes = vec![root().join("examples/welcome.ron")];
    for (name, text) in [("union", union as fn(usize) -> String), ("chain", chain), ("groups", groups)] {
        for nodes in [5000, 50_000] {
            let path = folder.join(format!("{name}-{nodes}.ron"));
            fs::write(&path, text(nodes))?;
            scenes.push(path);
        }
    }
    Ok(scenes)
}

/// The CPU seconds of all threads, which are in brackets if the command refused.
fn time(command: &mut Command) -> Outcome<String> {
    let used = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn()?.wait4()?;
    let seconds = (used.rusage.utime + used.rusage.stime).as_secs_f64();
    match used.status.code() {
        Some(0) => Ok(format!("{seconds:.2}")),
        Some(1) => Ok(format!("({seconds:.2})")),
        _ => Err(format!("{command:?} failed with {}", used.status).into()),
    }
}

pub fn table(named: &[String]) -> Outcome {
    let (binary, folder) = (release_binary()?, root().join("target/commands"));
    fs::create_dir_all(&folder)?;
    let scenes = if named.is_empty() { suite(&folder)? } else { named.iter().map(PathBuf::from).collect() };
    let (points, mut rng) = (folder.join("points.txt"), fastrand::Rng::with_seed(0));
    let mut point = |_| format!("{} {} {}\n", rng.f32() - 0.5, rng.f32() - 0.5, rng.f32() - 0.5);
    fs::write(&points, String::from_iter((0..PROBED_POINTS).map(&mut point)))?;

    let mut rows = vec!["check".to_owned(), "probe".into()];
    rows.extend(TARGETS.map(|target| format!("export --target {target}")));
    rows.extend(MESHES.map(|ending| format!("mesh -o out.{ending}")));
    rows.extend(["render --size 16x16 -o out.png".into(), "nodes --json".into()]);
    let names: Vec<_> = scenes.iter().map(|scene| scene.file_stem().unwrap_or_default().to_string_lossy()).collect();
    println!("| Command | {} |\n|---|{}", names.join(" | "), "--:|".repeat(names.len()));
    for row in rows {
        let cell = |scene: &PathBuf| {
            let mut command = Command::new(std::path::absolute(&binary)?);
            command.args(row.split(' ')).current_dir(&folder).stdin(File::open(&points)?);
            time(command.args((!row.starts_with("nodes")).then_some(std::path::absolute(scene)?)))
        };
        println!("| `{row}` | {} |", scenes.iter().map(cell).collect::<Outcome<Vec<_>>>()?.join(" | "));
    }
    println!(
        "\nCPU seconds of all threads. A time in brackets is that of a refusal. `probe` is given {PROBED_POINTS} points, \
         and `render` includes the driver's work."
    );
    Ok(())
}
