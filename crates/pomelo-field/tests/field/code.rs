//! The code node.

use std::sync::Arc;

use glam::Vec3;
use pomelo_field::Program;
use pomelo_nodes::code::{BUILT_IN_FUNCTIONS, compile};
use pomelo_nodes::{Aabb, UNPROVEN_SLOPE, Value};
use pomelo_scene::Scene;

use crate::{probe, scene_of};

/// A scene in which the node "code" has this text and these other fields.
fn with_code(code: &str, fields: &str, others: &str) -> Scene {
    let others = if others.is_empty() { r#""out": (kind: "union", wires: {"shapes": "code"})"# } else { others };
    scene_of(&format!(r#""code": (kind: "code", values: {{"code": {code:?}}}, {fields}), {others}"#))
}

fn distance(scene: &Scene, point: [f32; 3]) -> f32 {
    probe(scene, 2.0, &[point.into()])[0].0
}

fn shape(body: &str) -> String {
    format!("fn shape(p: vec3f) -> f32 {{\n{body}\n}}")
}

#[test]
fn arguments_become_inputs_with_their_defaults() {
    let code = "// radius = 0.5\n// lift = (0, 1)\n// doubled = true\n// radius = radius + 1.0;
        fn shape(p: vec3f, radius: f32, lift: vec2f, times: i32, doubled: bool, time: f32) -> f32 {
            return sd_sphere(p - vec3f(lift, 0.0), radius * select(1.0, 2.0, doubled)) + f32(times) * time;
        }";
    let names: Vec<_> = compile(code).unwrap().inputs.iter().map(|input| input.name.clone()).collect();
    assert_eq!(names, ["code", "center", "rotation", "radius", "lift", "times", "doubled", "material", "color"]);
    let mut scene = with_code(code, "", "");
    assert_eq!(distance(&scene, [0.0, 4.0, 0.0]), 2.0);
    let node = (*scene.nodes["code"]).clone().with_value("times", Value::Number(2.6));
    scene.nodes.insert("code".into(), Arc::new(node.with_value("center", Value::Vector(Vec3::Y))));
    assert_eq!(distance(&scene, [0.0, 4.0, 0.0]), 7.0);
}

#[test]
fn the_functions_name_decides_the_sort_of_node() {
    let balls = r#""a": (kind: "sphere"), "b": (kind: "sphere", values: {"radius": 1}), "out": (kind: "union", wires: {"shapes": "code"})"#;
    let at_three = |code, fields, others| distance(&with_code(code, fields, others), [3.0, 0.0, 0.0]);
    let (one, two) = (r#"wires: {"shape": "a"}"#, r#"wires: {"shapes": ["a", "b"]}"#);
    assert_eq!(at_three("fn modify(a: f32, p: vec3f) -> f32 { return a - 0.5 * p.x; }", one, balls), 1.0);
    assert_eq!(at_three("fn warp(p: vec3f) -> vec3f { return p - vec3f(2, 0, 0); }", one, balls), 0.5);
    assert_eq!(at_three("fn combine(a: f32, b: f32) -> f32 { return a + b; }", two, balls), 4.5);
    let sized = r#""out": (kind: "sphere", wires: {"radius": "code"})"#;
    assert_eq!(at_three("fn value(p: vec3f) -> f32 { return p.x / 3.0; }", "", sized), 2.0);
    let extruded = r#""out": (kind: "extrude", wires: {"shape": "code"})"#;
    assert_eq!(at_three("fn shape(p: vec2f) -> f32 { return length(p) - 1.0; }", "", extruded), 2.0);
}

#[test]
fn bounds_and_slope_are_as_declared_or_else_searched_for_and_cautious() {
    let facts = |notes: &str| {
        let code = format!("{notes}\n// r = 2\nfn shape(p: vec3f, r: f32) -> f32 {{ return length(p) - r; }}");
        let program = Program::lower(&with_code(&code, "", "")).unwrap();
        let facts = *program.at(0.0).unwrap().facts(program.root.unwrap());
        (facts.bounds, facts.slope)
    };
    let (found, slope) = facts("");
    assert!((2.0..2.2).contains(&found.high.x) && found.low == -found.high && slope == UNPROVEN_SLOPE, "{found:?}");
    assert_eq!(facts("// bounds = 1.5 * r + (0, 1, 0)\n// slope = 1"), (Aabb::centred(Vec3::new(3.0, 4.0, 3.0)), 1.0));
}

#[test]
fn two_nodes_can_declare_the_same_names_as_each_other_and_as_pomelo() {
    let code = |size: f32| {
        format!(
            "struct Ray {{ smin: f32 }}\nconst TAU = {size:?};\nfn smin(row: Ray) -> f32 {{ return row.smin; }}\n{}",
            shape("let LIGHT = smin(Ray(TAU)); return length(p) - LIGHT;")
        )
    };
    let others = format!(
        r#""other": (kind: "code", values: {{"code": {:?}}}), "out": (kind: "smooth_subtract", wires: {{"shapes": ["code", "other"]}})"#,
        code(1.0)
    );
    let scene = with_code(&code(2.0), "", &others);
    assert_eq!([distance(&scene, [0.0; 3]), distance(&scene, [3.0, 0.0, 0.0])], [1.0, 1.0]);
}

#[test]
fn every_loop_ends() {
    for body in [
        "var x = 0.0; loop { x += 1.0; } return x;",
        "var x = 0.0; while true { x += 1.0; continue; } return x;",
        "var x = 0.0; for (;;) { for (;;) { for (;;) { x += 1.0; } } } return x;",
        "var x = 0.0; loop { continuing { loop { x += 1.0; } break if x < 0.0; } } return x;",
    ] {
        let turns = distance(&with_code(&shape(body), "", ""), [0.0; 3]);
        assert!((1000.0..=4000.0).contains(&turns), "{turns} turns of {body}");
    }
    let counted = shape("var x = 0.0; for (var i = 0; i < 500; i++) { x += 1.0; } return x;");
    assert_eq!(distance(&with_code(&counted, "", ""), [0.0; 3]), 500.0);
}

#[test]
fn a_result_that_is_not_finite_is_empty() {
    assert_eq!(distance(&with_code(&shape("return sqrt(p.x - 1.0);"), "", ""), [0.0; 3]), 1e10);
}

#[test]
fn errors_name_their_line() {
    let doubling = (1..40).map(|i| format!("fn g{i}(x: f32) -> f32 {{ return g{0}(x) + g{0}(x); }}\n", i - 1));
    let doubling =
        format!("fn g0(x: f32) -> f32 {{ return x; }}\n{}{}", doubling.collect::<String>(), shape("return g39(1.0);"));
    for (code, line, words) in [
        (shape("/* two\r\nlines */ return lenght(p);"), Some(3), "lenght"),
        (shape("let x = 1.0\nreturn x;"), Some(3), "expected `;`"),
        (shape("\nreturn 2.0 * p;"), Some(3), "return"),
        (shape("return shape(p);"), Some(1), "`shape` is recursive"),
        (shape("return dpdx(p.x);"), Some(2), "`dpdx` cannot be used"),
        (shape("return sd_polygon(p.xy, vec2f(0.0, 1e9));"), None, "no table"),
        (shape("// hidden\rloop {}\nreturn 1.0;"), Some(2), "line break"),
        (shape("var big: array<f32, 100000000>;\nreturn 1.0;"), Some(2), "array's length"),
        (shape("var big: array<array<array<f32, 256>, 256>, 256>;\nreturn 1.0;"), Some(1), "words long"),
        (shape(&format!("return {}1.0{};", "(".repeat(5000), ")".repeat(5000))), Some(2), "nest"),
        (shape(&format!("return p.x{};", " + p.x".repeat(5000))), Some(2), "operators"),
        (shape(&format!("if p.x > 0.0 {{}}{} return 1.0;", " else if p.x > 0.0 {}".repeat(900))), Some(2), "`else`"),
        (doubling, Some(11), "words long"),
        (" ".repeat(40_000), None, "longer than"),
        (format!("\nvar<private> state: f32;\n{}", shape("return 1.0;")), Some(2), "inside a function"),
        (format!("@group(0) @binding(0) var<uniform> u: f32;\n{}", shape("return u;")), Some(1), "bindings"),
        (format!("\n// bounds = big\n{}", shape("return 1.0;")), Some(2), "`bounds` must be"),
        ("\nfn shape(q: vec3f) -> f32 { return 1.0; }".into(), Some(2), "fn shape(p: vec3f) -> f32"),
        ("fn shape(p: vec3f, color: vec3f) -> f32 { return 1.0; }".into(), Some(1), "already has a `color`"),
        ("fn shape(p: vec3f, m: mat2x2f) -> f32 { return 1.0; }".into(), Some(1), "`m` must be"),
        ("fn main() {}".into(), None, "needs a function named"),
    ] {
        let error = compile(&code).map(|_| ()).unwrap_err();
        assert!(error.line == line && error.message.contains(words), "{error:?} for {:.200}", code);
    }
}

#[test]
fn a_scene_tells_the_node_and_the_line_of_its_code() {
    let text = format!(
        "Scene(version: 1, nodes: {{\n\"c\": (kind: \"code\", values: {{\"code\": {:?}}})}})",
        shape("return q;")
    );
    let problem = &Scene::from_ron(&text).unwrap_err()[0];
    assert_eq!((problem.line, problem.code_line, problem.field.as_deref()), (Some(2), Some(2), Some("code")));
    assert!(problem.to_string().starts_with("node \"c\": line 2 of the code: "), "{problem}");
}

#[test]
fn code_at_the_limits_is_accepted() {
    let deep = format!("return {}p.x{}{};", "(".repeat(22), " + 1.0".repeat(118), ")".repeat(22));
    assert_eq!(distance(&with_code(&shape(&deep), "", ""), [0.0; 3]), 118.0);
    let nested = |call: String| format!("{}return {call};{} return 0.0;", "if x > 0.0 { ".repeat(20), "}".repeat(20));
    let chain = (1..62).map(|i| format!("fn g{i}(x: f32) -> f32 {{ {} }}\n", nested(format!("g{}(x)", i - 1))));
    let chain =
        format!("fn g0(x: f32) -> f32 {{ return x; }}\n{}{}", chain.collect::<String>(), shape("return g61(p.x);"));
    assert_eq!(distance(&with_code(&chain, "", ""), [7.0; 3]), 7.0);
}

#[test]
fn every_function_that_is_allowed_runs_on_the_cpu() {
    for name in BUILT_IN_FUNCTIONS.split(' ') {
        let calls = ["(p).x", "(p, p).x", "(p, p, p).x", "(p)", "(p, p)", "(p > p)", "(p, p, true).x", "<u32>(p.x)"];
        let mut codes = calls.iter().map(|call| shape(&format!("return f32({name}{call});")));
        let code = codes.find(|code| compile(code).is_ok()).expect(name);
        distance(&with_code(&code, "", ""), [0.5; 3]);
    }
}

#[test]
fn comments_cannot_break_out_of_an_export() {
    let kind = compile(&shape("// </script> `${x}` \\\n/* </script> */ return 1.0;")).unwrap();
    assert!(!kind.formula.contains(['`', '$', '\\']) && !kind.formula.contains("</"), "{}", kind.formula);
}

#[test]
fn vectorised_built_ins_agree_with_the_standard_library() {
    let agrees = |expression: &str, expected: fn(f32, f32) -> f32| {
        let values = [0.0, 1e-3, 0.41, 0.5, 1.0, 1.5, 2.5, 7.0, 1e4].into_iter().flat_map(|it| [it, 0.0 - it]);
        let points: Vec<_> = values.clone().flat_map(|x| values.clone().map(move |y| Vec3::new(x, y, 0.0))).collect();
        let scene = with_code(&shape(&format!("return {expression};")), "", "");
        for (point, (found, _)) in points.iter().zip(probe(&scene, 0.0, &points)) {
            assert!((found - expected(point.x, point.y)).abs() < 5e-7, "{expression} is {found} at {point}");
        }
    };
    agrees("atan2(p.y, p.x)", |x, y| y.atan2(x));
    agrees("atan(p.x)", |x, _| x.atan());
    agrees("cos(p.x)", |x, _| x.cos());
    agrees("round(p.x) + ceil(p.y) / 4.0", |x, y| x.round_ties_even() + y.ceil() / 4.0);
    agrees("f32(i32(p.x) / i32(p.y))", |x, y| (x as i32).checked_div(y as i32).unwrap_or(x as i32) as f32);
    agrees("f32(clamp(i32(p.x), -2, 5)) + f32(i32(p.x) <= i32(p.y))", |x, y| {
        (x as i32).clamp(-2, 5) as f32 + f32::from(x as i32 <= y as i32)
    });
}

/// What an expression gives at (1, 2, 3), where no compiler can have folded it.
fn value_of(expression: &str) -> f32 {
    distance(&with_code(&shape(&format!("return f32({expression});")), "", ""), [1.0, 2.0, 3.0])
}

#[test]
fn integers_follow_the_wgsl_specification() {
    for (expression, expected) in [
        ("dot(vec3i(p), vec3(1, -10, 100))", 281.0),
        ("dot(vec2u(p.xy), vec2(7u, 0x80000001u))", 9.0),
        ("abs(u32(p.z))", 3.0),
        ("i32(p.x * 1e20) - 2147483520", 0.0),
        ("u32(p.x * 1e20) - 4294967040u", 0.0),
        ("i32(p.x * -1e20) + 2147483647", -1.0),
        ("u32(-p.x)", 0.0),
        ("-7 / i32(p.y)", -3.0),
        ("-7 % i32(p.y)", -1.0),
        ("7 / i32(p.x - 1.0) + 7 % i32(p.x - 1.0)", 7.0),
        ("7u / u32(p.x - 1.0) + 7u % u32(p.x - 1.0)", 7.0),
        ("i32(p.x * -1e20) / i32(-p.x) + 2147483647 + i32(p.x * -1e20) % i32(-p.x)", -1.0),
        ("i32(-p.z) >> u32(p.x + 32.0)", -2.0),
        ("u32(p.z) << u32(p.y + 32.0)", 12.0),
    ] {
        assert_eq!(value_of(expression), expected, "{expression}");
    }
}

#[test]
fn min_and_max_pass_over_what_is_not_a_number() {
    for expression in
        ["min(p.y, N)", "min(N, p.y)", "max(p.y, N)", "max(N, p.y)", "max(p.y, N - p.x)", "smin(p.y, N, 0.5)"]
    {
        assert_eq!(value_of(&expression.replace('N', "sqrt(-p.x)")), 2.0, "{expression}");
    }
}
