//! Runs `pomelo bench` on the whole suite. `SIZE` names a picture size.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

use crate::{Outcome, bench_scenes, release_binary, root};

const COLUMNS: [(&str, &str); 7] = [
    ("Frame", "frame_ms"),
    ("Full update", "full_update_ms"),
    ("Edit to frame", "edit_ms"),
    ("Rewire to frame", "rewire_ms"),
    ("First picture", "first_picture_ms"),
    ("Memory, MB", "gpu_memory_mb"),
    ("Pixels off, %", "percent_off"),
];

/// A flat shader for a scene file larger than this takes minutes to compile.
const LARGEST_PLAIN_BYTES: u64 = 100_000;

fn measure(binary: &Path, scene: &Path, option: &str) -> Outcome<Value> {
    let size = std::env::var("SIZE").unwrap_or_else(|_| "1920x1080".into());
    let mut command = Command::new(binary);
    let output =
        command.arg("bench").arg(scene).args(["--json", "--size", &size, option]).stderr(Stdio::inherit()).output()?;
    serde_json::from_slice(&output.stdout).map_err(|_| format!("{} could not be timed", scene.display()).into())
}

fn figure(value: &Value) -> String {
    value.as_f64().map_or_else(String::new, |number| {
        format!("{number:.0$}", if number < 10.0 { 2 } else { usize::from(number < 100.0) })
    })
}

pub fn suite(others: &[String]) -> Outcome {
    let binary = release_binary()?;
    let folder = root().join("target/bench");
    std::fs::create_dir_all(&folder)?;
    let mut scenes: Vec<_> = others.iter().map(PathBuf::from).collect();
    for (name, text) in bench_scenes::all() {
        scenes.push(folder.join(name).with_extension("ron"));
        std::fs::write(&scenes[scenes.len() - 1], text)?;
    }
    let mut examples =
        root().join("examples").read_dir()?.map(|entry| Ok(entry?.path())).collect::<Outcome<Vec<_>>>()?;
    examples.sort();
    scenes.extend(examples.into_iter().filter(|path| path.extension().is_some_and(|extension| extension == "ron")));

    println!("| Scene | {} | Plain frame |", COLUMNS.map(|column| column.0).join(" | "));
    println!("|---|{}", "--:|".repeat(COLUMNS.len() + 1));
    let mut adapter = Value::Null;
    for scene in scenes {
        let fast = measure(&binary, &scene, "--compare")?;
        let plain = if scene.metadata()?.len() < LARGEST_PLAIN_BYTES {
            measure(&binary, &scene, "--plain")?
        } else {
            Value::Null
        };
        let (name, figures) = (scene.file_stem().unwrap_or_default(), COLUMNS.map(|column| figure(&fast[column.1])));
        println!("| {} | {} | {} |", name.display(), figures.join(" | "), figure(&plain["frame_ms"]));
        adapter = fast["adapter"].clone();
    }
    println!("\nMeasured on {adapter}. Times are in milliseconds.");
    Ok(())
}
