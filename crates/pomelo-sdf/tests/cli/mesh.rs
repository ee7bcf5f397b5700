//! `pomelo mesh`

use crate::Folder;

const BRICK: &str = r#"Scene(version: 1, output: "b", unit_mm: 10, nodes: {
    "b": (kind: "box", values: {"size": (1, 2, 3)}),
})"#;

#[test]
fn it_writes_each_format_and_prints_a_summary() {
    let folder = Folder::with_scene(BRICK);
    for (name, start) in [("a.stl", "Made"), ("a.3MF", "PK"), ("a.obj", "#"), ("a.ply", "ply"), ("a.glb", "glTF")] {
        let run = folder.run(&format!("mesh scene.ron -o {name} --resolution 30 --triangles 12"), "");
        assert_eq!((run.status, run.errors.as_str()), (0, ""));
        let summary = "Size       10 wide, 30 deep, 20 high, in mm\nVolume     6000 mm³\nTriangles  12\nParts      1\n";
        assert_eq!(run.out, format!("{summary}Cell       1 mm\n"));
        assert!(std::fs::read(folder.path(name)).unwrap().starts_with(start.as_bytes()));
    }
    let run =
        folder.run("mesh scene.ron -o a.stl --resolution 30 --cut -1,0,-2,1,2,2 --unit-mm 1 --tolerance 0.01", "");
    assert!(run.out.contains("3 mm³") && run.out.contains("(-1, 0, -2) to (1, 2, 2)"), "{}", run.out);
}

#[test]
fn a_glb_is_in_metres() {
    let folder = Folder::with_scene(BRICK);
    for (option, length) in [("", 0.03), ("--unit-mm 20", 0.06)] {
        folder.run(&format!("mesh scene.ron -o a.glb --resolution 30 {option}"), "");
        let bytes = std::fs::read(folder.path("a.glb")).unwrap();
        let document: serde_json::Value =
            serde_json::Deserializer::from_slice(&bytes[20..]).into_iter().next().unwrap().unwrap();
        let [low, high] = ["min", "max"].map(|end| document["accessors"][0][end][2].as_f64().unwrap());
        assert!((high - low - length).abs() < 1e-5, "{low} to {high}");
    }
}

#[test]
fn a_thin_wall_is_a_warning() {
    let folder = Folder::with_scene(
        r#"Scene(version: 1, output: "all", nodes: {
            "ball": (kind: "sphere"),
            "fin": (kind: "box", values: {"size": (2, 0.01, 1)}),
            "all": (kind: "union", wires: {"shapes": ["ball", "fin"]}),
        })"#,
    );
    let run = folder.run("mesh scene.ron -o a.stl --resolution 30", "");
    assert!(run.status == 0 && run.errors.starts_with("warning: a wall near"), "{}", run.errors);
    let advised = run.errors.split_whitespace().last().unwrap();
    assert_eq!(folder.run(&format!("mesh scene.ron -o a.stl --resolution {advised}"), "").errors, "");
}

#[test]
fn a_refusal_leaves_the_old_file() {
    let folder = Folder::with_scene(BRICK);
    std::fs::write(folder.path("a.ply"), "old").unwrap();
    for (arguments, status, reason) in [
        ("-o a.fbx", 2, ".stl, .3mf, .obj, .ply, .glb"),
        ("-o a.ply --resolution 0", 2, "--resolution"),
        ("-o a.ply --resolution 1", 2, "from 2 to 4096"),
        ("-o a.ply --resolution 100000", 1, "from 2 to 4096"),
        ("-o a.ply --cut 0,0,0,1,1", 2, "two corners"),
        ("-o a.ply --cut 5,5,5,6,6,6", 1, "nothing to mesh"),
        ("-o a.ply --tolerance 0", 2, "more than 0"),
        ("-o a.ply --tolerance 1 --triangles 9", 2, "cannot be used with"),
        ("-o a.stl --resolution 8 --unit-mm 1e38", 1, "cannot hold"),
        ("-o missing/a.ply --resolution 8", 1, "cannot write missing/a.ply"),
    ] {
        let run = folder.run(&format!("mesh scene.ron {arguments}"), "");
        assert!(run.status == status && run.errors.contains(reason), "{arguments}: {}", run.errors);
        assert_eq!(std::fs::read(folder.path("a.ply")).unwrap(), b"old");
    }
}
