use std::io::{BufRead, BufReader, Write};

use crate::{Folder, finish};

const BALL: &str = r#"Scene(version: 1, output: "ball", parameters: {"size": (value: 1, min: 0.5, max: 3)}, nodes: {
    "size": (kind: "parameter", values: {"name": "size"}),
    "clock": (kind: "time"),
    "spot": (kind: "vector", wires: {"x": "clock"}),
    "ball": (kind: "sphere", values: {"material": 7}, wires: {"radius": "size", "center": "spot"}),
})"#;

#[test]
fn probe_follows_time_and_parameters() {
    let folder = Folder::with_scene(BALL);
    assert_eq!(folder.run("probe scene.ron", "\u{feff}3 0 0\r\n\r\n0,\t0, 0").out, "2 7\n-1 7\n");
    assert_eq!(folder.run("probe scene.ron --time -1 --set size=2.5", "3 0 0\n").out, "1.5 7\n");
}

#[test]
fn probe_answers_each_line_before_reading_the_next() {
    let folder = Folder::with_scene(BALL);
    let mut child = folder.command("probe scene.ron").spawn().unwrap();
    let (mut input, mut output) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    for x in 2..5 {
        writeln!(input, "{x} 0 0").unwrap();
        assert_eq!(output.next().unwrap().unwrap(), format!("{} 7", x - 1));
    }
    drop(input);
    assert!(child.wait().unwrap().success());
}

#[test]
fn bad_input_exits_with_1_and_names_the_place() {
    let ball = Folder::with_scene(BALL);
    let misspelt = Folder::with_scene(&BALL.replace("radius", "radios"));
    let overflowing = Folder::with_scene(&BALL.replace(r#""time")"#, r#""multiply", values: {"a": 1e30, "b": 1e30})"#));
    for (run, expected) in [
        (ball.run("probe scene.ron", "0 0 0\n1 2\n"), "line 2 of the input"),
        (ball.run("probe scene.ron", "1,5 0 0\n"), "\"1,5\" is not a finite number"),
        (ball.run("probe scene.ron", &"0".repeat(5000)), "longer than 4096 bytes"),
        (ball.run("check scene.ron --set sise=1", ""), "size"),
        (ball.run("check scene.ron --set size=9", ""), "from 0.5 to 3"),
        (ball.run("check missing.ron", ""), "missing.ron"),
        (ball.run("export scene.ron -o nowhere/out.wgsl", ""), "cannot write nowhere/out.wgsl"),
        (misspelt.run("check scene.ron", ""), "scene.ron:5:"),
        (overflowing.run("check scene.ron", ""), "scene.ron:3:"),
    ] {
        assert_eq!(run.status, 1, "{}", run.errors);
        assert!(run.errors.contains(expected), "{expected:?} is not in {}", run.errors);
    }
}

#[test]
fn check_reports_each_bad_outline_once_whether_or_not_it_is_drawn() {
    let scene = r#"Scene(version: 1, output: "drawn", nodes: {
        "spare": (kind: "svg", values: {"source": "<svg"}),
        "drawn": (kind: "text", values: {"text": "柚"}),
        "good": (kind: "polygon")},
        groups: {"unused": (nodes: {"inner": (kind: "text", values: {"text": "子"})})})"#;
    let run = Folder::with_scene(scene).run("check scene.ron", "");
    let places: Vec<_> = run.errors.lines().map(|line| line.split('"').take(2).collect::<String>()).collect();
    let expected =
        ["error: scene.ron:2: node spare", "error: scene.ron:3: node drawn", "error: scene.ron:5: node inner"];
    assert_eq!((run.status, places), (1, expected.map(String::from).into()));
    let sound = Folder::with_scene(&scene.replace('柚', "A"));
    assert_eq!((sound.run("check scene.ron", "").status, sound.run("probe scene.ron", "").status), (1, 0));
}

#[test]
fn a_number_beyond_its_range_is_refused_or_in_version_1_reported() {
    let run = |version: u32, sides: u32| {
        let scene = format!(
            r#"Scene(version: {version}, output: "a", nodes: {{
"a": (kind: "prism", values: {{"sides": {sides}}})}})"#
        );
        let run = Folder::with_scene(&scene).run("check scene.ron", "");
        (run.status, run.errors.trim_end().to_owned())
    };
    let place = r#"scene.ron:2: node "a": `sides`"#;
    assert_eq!(run(2, 2), (1, format!("error: {place} must be from 3 to 4096, and 2 is not")));
    assert_eq!(run(1, 2), (0, format!("warning: {place} is given 2, and its range is from 3 to 4096")));
    assert_eq!(run(1, 5000), (1, format!("error: {place} is given 5000, and its range is from 3 to 4096")));
}

#[test]
fn wrong_usage_exits_with_2() {
    let folder = Folder::with_scene(BALL);
    let render = ["", "-o a.png --size 0x5", "-o a.png --size big", "-o a.png --aa 5", "-o a.png --time nan"];
    for arguments in render
        .map(|rest| format!("render scene.ron {rest}"))
        .into_iter()
        .chain(["export scene.ron --target pdf".into()])
    {
        assert_eq!(folder.run(&arguments, "").status, 2, "{arguments}");
    }
}

#[test]
fn without_a_gpu_render_says_what_to_install_and_keeps_the_old_file() {
    let folder = Folder::with_scene(BALL);
    std::fs::write(folder.path("out.png"), "old").unwrap();
    let without_gpu = |arguments| finish(folder.command(arguments).env("WGPU_BACKEND", "none"), "");
    let run = without_gpu("render scene.ron -o out.png");
    assert_eq!(run.status, 1);
    assert!(run.errors.contains("mesa-vulkan-drivers"), "{}", run.errors);
    assert_eq!(std::fs::read_to_string(folder.path("out.png")).unwrap(), "old");
    for arguments in ["check scene.ron", "probe scene.ron", "export scene.ron --target wgsl", "nodes"] {
        assert_eq!(without_gpu(arguments).status, 0, "{arguments}");
    }
}

#[test]
fn render_and_bench_give_what_was_asked() {
    let folder = Folder::with_scene(BALL);
    assert_eq!(folder.run("render scene.ron -o out.png --size 33x17 --aa 3 --shadows off", "").status, 0);
    let picture = image::open(folder.path("out.png")).unwrap().into_rgb8();
    assert_eq!(picture.dimensions(), (33, 17));
    assert!(picture[(16, 8)][0] > picture[(0, 0)][0] + 60);
    let report: serde_json::Value =
        serde_json::from_str(&folder.run("bench scene.ron --size 16x16 --json", "").out).unwrap();
    assert!(report["adapter"].is_string());
    assert!(["frame_ms", "full_update_ms", "gpu_memory_mb"].iter().all(|name| report[name].is_number()));
}

#[test]
fn nodes_lists_the_catalogue() {
    let listed: serde_json::Value = serde_json::from_str(&Folder::with_scene("").run("nodes --json", "").out).unwrap();
    let listed = listed.as_array().unwrap();
    assert_eq!(listed.len(), pomelo_nodes::catalogue().len());
    let torus = listed.iter().find(|kind| kind["kind"] == "torus").unwrap();
    assert!(
        torus["inputs"]
            .as_array()
            .unwrap()
            .iter()
            .any(|input| input["name"] == "minor_radius" && input["default"] == 0.2)
    );
}

#[test]
fn a_closed_pipe_is_not_an_error() {
    let folder = Folder::with_scene(BALL);
    let mut child = folder.command("probe scene.ron").spawn().unwrap();
    drop(child.stdout.take());
    child.stdin.take().unwrap().write_all(b"0 0 0\n").unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]));
}

#[cfg(target_os = "linux")]
#[test]
fn the_editor_says_what_to_do_without_a_display() {
    let run = Folder::with_scene("Scene(version: 1)").run("scene.ron", "");
    assert!(
        run.status == 1 && run.errors.contains("needs a display") && run.errors.contains("pomelo render"),
        "{}",
        run.errors
    );
}

#[test]
fn the_manual_covers_each_command() {
    let folder = Folder::with_scene("");
    assert_eq!(folder.run("manual share", "").status, 0);
    let read = |name: &str| std::fs::read_to_string(folder.path("share").join(name)).unwrap();
    assert!(read("man/man1/pomelo-render.1").contains("plain"));
    assert!(read("bash-completion/completions/pomelo").contains("--resolution"));
    let zsh = read("zsh/vendor-completions/_pomelo");
    assert!(zsh.lines().filter(|line| line.contains("--output=")).all(|line| line.contains(":_files")));
}
