use crate::{Folder, finish};

const BALL: &str = r#"Scene(version: 1, output: "ball", render: (look: Classic), nodes: {"ball": (kind: "sphere")})"#;

#[test]
fn each_target_is_written_without_a_gpu() {
    let folder = Folder::with_scene(BALL);
    for (target, expected) in [
        ("wgsl", "fn fs_main("),
        ("wgsl-lib", "fn rock_distance(p: vec3f, time: f32)"),
        ("glsl", "float rock_step(vec3 p, float time)"),
        ("hlsl", "RockMaterial rock_surface(float3 p, float time)"),
        ("shadertoy", "void mainImage("),
        ("html", "<canvas"),
        ("three", "export class PomeloObject"),
    ] {
        let run = finish(
            folder.command(&format!("export scene.ron --prefix rock --target {target}")).env("WGPU_BACKEND", "none"),
            "",
        );
        assert!(run.status == 0 && run.out.contains(expected), "{target}: {}{}", run.out, run.errors);
    }
    assert_eq!(folder.run("export scene.ron --target glsl --prefix 3d", "").status, 2);
}

#[test]
fn the_ending_chooses_the_target_unless_one_is_given() {
    let folder = Folder::with_scene(BALL);
    for (file, option, target) in [
        ("page.html", "", "html"),
        ("PAGE.HTM", "", "html"),
        ("a.js", "", "three"),
        ("a.glsl", "", "glsl"),
        ("a.hlsl", "", "hlsl"),
        ("a.wgsl", "", "wgsl"),
        ("a.out", "", "wgsl"),
        ("a", "", "wgsl"),
        ("b.html", "--target wgsl", "wgsl"),
        ("b.metal", "--target shadertoy", "shadertoy"),
    ] {
        folder.run(&format!("export scene.ron -o {file} {option}"), "");
        let expected = folder.run(&format!("export scene.ron --target {target}"), "").out;
        assert!(std::fs::read_to_string(folder.path(file)).unwrap() == expected, "{file}");
    }
}

#[test]
fn render_writes_cutouts_passes_and_frames() {
    let folder = Folder::with_scene(BALL);
    for arguments in ["a.png --transparent", "b.EXR --pass material", "c.png --frames 7-8 --turntable"] {
        assert_eq!(folder.run(&format!("render scene.ron --size 16x16 -o {arguments}"), "").status, 0);
    }
    assert_eq!(image::open(folder.path("a.png")).unwrap().into_rgba8()[(0, 0)][3], 0);
    assert_eq!(image::open(folder.path("b.EXR")).unwrap().into_rgb32f()[(0, 0)][0], -1.0);
    assert_eq!(
        [6, 7, 8, 9].map(|frame| folder.path(&format!("c-000{frame}.png")).exists()),
        [false, true, true, false]
    );
}

#[test]
fn render_refuses_what_a_format_cannot_hold() {
    let folder = Folder::with_scene(BALL);
    for (arguments, status, expected) in [
        ("a.jpg", 2, ".png, .exr, .gif or .mp4"),
        ("a.exr", 1, "depth, normal or material"),
        ("a.png --pass depth", 1, ".exr"),
        ("a.mp4 --transparent", 1, "cannot be transparent"),
        ("a.mp4 --size 15x16", 1, "even"),
        ("a.gif --fps 60", 1, "at most 50"),
        ("a.png --frames 90-100", 1, "frames 0 to 99, not 90 to 100"),
        ("a.png --duration 1e30", 1, "limit is 1000000"),
        ("a.png --size 16385x1", 2, "from 1 to 16384"),
        ("nowhere/a.png", 1, "cannot write nowhere/a.png"),
    ] {
        let run = folder.run(&format!("render scene.ron -o {arguments}"), "");
        assert!(run.status == status && run.errors.contains(expected), "{arguments}: {}", run.errors);
    }
    let run = finish(folder.command("render scene.ron -o a.mp4").env("PATH", ""), "");
    assert!(run.status == 1 && run.errors.contains("apt install ffmpeg"), "{}", run.errors);
}
