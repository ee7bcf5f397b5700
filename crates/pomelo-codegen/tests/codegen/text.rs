//! Users' names and numbers, and the limits.

use std::sync::Arc;

use pomelo_codegen::{Prefix, Target};
use pomelo_field::Program;
use pomelo_nodes::{Value, wgsl};
use pomelo_scene::{Node, Parameter, Scene, Wire};

use crate::{export, try_export, validate};

/// A union of a ball of each name.
fn balls(names: impl IntoIterator<Item = String>) -> Scene {
    let (mut scene, mut union) = (Scene { output: Some("map".into()), ..Scene::default() }, Node::new("union"));
    for name in names {
        union = union.with_wire("shapes", Wire::from_node(&*name));
        scene.nodes.insert(name.into(), Arc::new(Node::new("sphere")));
    }
    scene.nodes.insert("map".into(), Arc::new(union));
    scene
}

#[test]
fn a_name_never_escapes_its_identifier_comment_or_page() {
    let hostile = "top */ </script><!-- `${x}` $SHADER \\\nhat\u{2028}\"; alert()";
    let mut scene = balls(["char", "球 1", "球-1", hostile, "gl_Position", "float3", "p", "__"].map(String::from));
    scene.comment = hostile.into();
    scene.parameters.insert(hostile.into(), Parameter::around(1.0));
    for target in Target::ALL {
        let (text, plain) = (export(&scene, target), export(&balls(["ball".into()]), target));
        for mark in ["</script", "<!--", "*/", "`", "${", "\\\n", "\u{2028}", "$SHADER"] {
            assert_eq!(text.matches(mark).count(), plain.matches(mark).count(), "{mark:?} in {target:?}");
        }
        let is_quoted_or_comment = |line: &str| {
            !line.contains("\"; alert") || line.split_once("//").is_some_and(|(code, _)| !code.contains('"'))
        };
        assert!(text.lines().all(is_quoted_or_comment), "{text}");
        assert!(text.contains("// 球 1"), "{text}");
    }
    validate(&export(&scene, Target::Wgsl));
    validate(&export(&scene, Target::WgslLib));
}

#[test]
fn a_name_with_decomposed_accents_is_written_as_the_composed_one() {
    let [decomposed, composed] = ["cre\u{300}me", "cr\u{e8}me"].map(|name| export(&balls([name.into()]), Target::Wgsl));
    assert!(decomposed.contains("cr\u{e8}me"));
    assert_eq!(decomposed, composed);
}

#[test]
fn every_number_reads_back_exactly_from_every_target() {
    for number in [273758.53f32, -0.0, 1e-7, -3.0, 1e20, 16777216.0, 7.038531e-26, f32::MIN_POSITIVE] {
        let mut scene = balls(["ball".into()]);
        scene.nodes.insert("ball".into(), Arc::new(Node::new("plane").with_value("offset", Value::Number(number))));
        for target in Target::ALL {
            let text = export(&scene, target);
            let line = text.lines().find(|line| line.contains(" ball = ")).unwrap();
            let written = line.rsplit(' ').next().unwrap().trim_end_matches(");");
            assert!(written.contains(['.', 'e']), "{line}");
            for read in [written.parse::<f32>().unwrap(), written.parse::<f64>().unwrap() as f32] {
                assert_eq!(read.to_bits(), number.to_bits(), "{line}");
            }
        }
    }
}

#[test]
fn a_scene_that_is_too_large_is_told_its_size_and_the_limit() {
    let scene = balls((0..1001).map(|index| format!("ball {index}")));
    insta::assert_snapshot!(try_export(&scene, Target::Shadertoy).unwrap_err(), @"the scene has 1001 primitives, and the `shadertoy` target takes at most 1000. Simplify it, or export a mesh or a picture");
    assert!(try_export(&scene, Target::Hlsl).is_ok());
}

#[test]
fn a_prefix_starts_every_name_and_clashes_with_none() {
    let program = Program::lower(&balls(["sd_sd_sphere", "sd_distance", "sd scene"].map(String::from))).unwrap();
    let text = pomelo_codegen::export(&program, &program.setup().unwrap(), Target::WgslLib, &"sd_".parse().unwrap());
    let text = text.unwrap();
    validate(&text);
    assert!(wgsl::items(&text).iter().all(|item| item.name.to_lowercase().starts_with("sd")), "{text}");
    for refused in ["", "9lives", "a b", "a__b", "_a", "gl", "é", "a;"] {
        assert!(refused.parse::<Prefix>().is_err(), "{refused}");
    }
}

fn with_code(code: &str) -> Scene {
    let mut scene = balls(["My ripple".into()]);
    scene.nodes.insert("My ripple".into(), Arc::new(Node::new("code").with_value("code", Value::Text(code.into()))));
    scene
}

#[test]
fn code_is_translated_with_its_names_and_comments() {
    let scene = with_code(
        "// A ball with rings.
fn shape(p: vec3f) -> f32 {
    var rings = 0.0; // They add up.

    for (var i = 1; i <= 3; i++) {
        rings += select(0, sin(p.y * f32(i)), i % 2 == 1 && p.y > 0);
    }
    return length(p) - 1 + rings / 20;
}",
    );
    let text = export(&scene, Target::Shadertoy);
    let start = text.find("// A ball with rings.").unwrap();
    insta::assert_snapshot!("code", text[start..].split_inclusive("\n}\n").next().unwrap());
}

#[test]
fn code_that_a_language_cannot_say_is_refused_by_name() {
    let scene = with_code("fn shape(p: vec3f) -> f32 { var grid: array<array<f32, 2>, 2>; return grid[1][1] + p.x; }");
    let problem = try_export(&scene, Target::Glsl).unwrap_err().to_string();
    assert!(problem.contains("My ripple") && problem.contains("arrays of arrays"), "{problem}");
    assert!(try_export(&scene, Target::Hlsl).is_ok());
}
