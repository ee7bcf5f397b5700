//! What version 2 refuses, and how a scene of version 1 that has it still opens.

use pomelo_nodes::{InputType, catalogue};
use pomelo_scene::Scene;

use crate::refusal;

fn text(version: u32, node: &str) -> String {
    format!(r#"Scene(version: {version}, groups: {{"g": (nodes: {{"a": ({node})}})}}, nodes: {{"a": ({node})}})"#)
}

#[test]
fn a_typed_number_beyond_any_range_is_refused() {
    let inputs = catalogue().iter().flat_map(|kind| kind.inputs.iter().map(move |input| (kind, input)));
    for (kind, input) in inputs.filter(|(_, input)| input.ty != InputType::Material) {
        let Some(range) = input.range_label() else { continue };
        let typed = |number: f32| text(2, &format!(r#"kind: "{}", values: {{"{}": {number}}}"#, kind.name, input.name));
        for (end, beyond) in
            [(input.range.0, -1.0), (input.range.1, 1.0)].into_iter().filter(|(end, _)| end.is_finite())
        {
            Scene::from_ron(&typed(end)).unwrap();
            let expected = format!("`{}` must be {range}, and {} is not", input.name, end + beyond);
            assert!(refusal(&typed(end + beyond)).ends_with(&expected), "{expected}");
        }
    }
    Scene::from_ron(&text(2, r#"kind: "smooth_union", values: {"k": -1}"#)).unwrap();
}

#[test]
fn version_1_keeps_such_a_number_on_a_wire() {
    let scene = Scene::from_ron(&text(1, r#"kind: "sphere", values: {"radius": -2}"#)).unwrap();
    let saved = scene.to_ron();
    assert!(saved.contains("version: 2,"));
    for line in
        [r#""a": (kind: "sphere", wires: {"radius": "radius"}),"#, r#""radius": (kind: "add", values: {"a": -2}),"#]
    {
        assert_eq!(saved.matches(line).count(), 2, "{saved}");
    }
    assert_eq!(Scene::from_ron(&saved).unwrap(), scene);
}

#[test]
fn a_2d_shape_has_no_z() {
    let circle = |version, center: &str| text(version, &format!(r#"kind: "circle", values: {{"center": {center}}}"#));
    for (version, center) in [(2, "(1, 2)"), (2, "(1, 2, 0)"), (1, "(1, 2, 3)")] {
        assert_eq!(
            Scene::from_ron(&circle(version, center)).unwrap().to_ron().matches(r#"{"center": (1, 2)}"#).count(),
            2
        );
    }
    assert!(refusal(&circle(2, "(1, 2, 3)")).contains("a 2D shape has no Z"));
    assert!(refusal(&text(2, r#"kind: "sphere", values: {"center": (1, 2)}"#)).contains("three numbers"));
}
