use pomelo_codegen::Target;
use pomelo_nodes::wgsl;
use pomelo_scene::{Look, Scene, random};

use crate::{export, validate};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples");

fn examples() -> Vec<(String, Scene)> {
    let paths = std::fs::read_dir(FOLDER).unwrap().map(|entry| entry.unwrap().path());
    let scenes = paths.filter(|path| path.extension().is_some_and(|extension| extension == "ron"));
    let all: Vec<_> =
        scenes.map(|path| (path.file_stem().unwrap().to_str().unwrap().into(), Scene::load(&path).unwrap())).collect();
    assert!(all.len() >= 6);
    all
}

fn example(name: &str) -> Scene {
    Scene::load(format!("{FOLDER}/{name}.ron").as_ref()).unwrap()
}

#[test]
fn each_example_is_written_as_it_was() {
    for (name, scene) in examples() {
        let items = wgsl::items(&export(&scene, Target::Wgsl));
        insta::assert_snapshot!(name, items.iter().find(|item| item.name == "scene").unwrap().text, "scene");
    }
}

#[test]
fn whole_exports_read_as_they_did() {
    insta::assert_snapshot!("whole-wgsl", export(&example("lesson-5-anti-aliasing"), Target::Wgsl));
    for target in [Target::Glsl, Target::Hlsl] {
        insta::assert_snapshot!(format!("whole-{}", target.name()), export(&example("lesson-3-floor"), target));
    }
}

#[test]
fn wgsl_is_valid_and_has_no_dead_declarations() {
    let random = (0..60).map(|seed| (format!("seed {seed}"), random::scene(seed, 10 + 3 * seed as usize)));
    for (name, mut scene) in examples().into_iter().chain(random) {
        for (look, target) in
            [(Look::Studio, Target::Wgsl), (Look::Classic, Target::Wgsl), (Look::Studio, Target::WgslLib)]
        {
            scene.render.look = look;
            let text = export(&scene, target);
            validate(&text);
            let entries = "map vs_main fs_main pomelo_distance pomelo_step pomelo_material pomelo_surface";
            for item in wgsl::items(&text).iter().filter(|item| !entries.split(' ').any(|entry| entry == item.name)) {
                assert!(wgsl::words(&text).filter(|word| *word == item.name).count() > 1, "{name}: {}", item.name);
            }
        }
    }
}

#[test]
fn each_line_of_the_scene_is_traced_to_its_node() {
    let program = pomelo_field::Program::lower(&example("lesson-3-floor")).unwrap();
    let shader = pomelo_codegen::wgsl(&program, &program.setup().unwrap()).unwrap();
    assert!(shader.lines.len() > 5);
    for (line, id) in shader.lines {
        let (line, name) = (shader.text.lines().nth(line).unwrap(), &program.node(id).name);
        assert!(line.split('=').next().unwrap().contains(&name.replace(' ', "_")), "{name}: {line}");
    }
}
