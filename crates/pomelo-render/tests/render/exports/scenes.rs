//! The scenes that exports are tried on, each with a name.

use std::sync::Arc;

use glam::Vec3;
use pomelo_nodes::{Join, Kind, Makes, Value, catalogue};
use pomelo_scene::{Name, Node, Scene, Wire, random};

pub type Named = (String, Scene);

pub fn examples() -> Vec<Named> {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples")).unwrap();
    let mut paths: Vec<_> = folder.map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "ron"));
    paths.sort();
    assert!(paths.len() >= 6);
    paths.iter().map(|path| (path.file_stem().unwrap().to_str().unwrap().into(), Scene::load(path).unwrap())).collect()
}

pub fn kinds() -> Vec<Named> {
    catalogue().iter().filter_map(|kind| Some((kind.name.clone(), random::showing(kind, 3)?))).collect()
}

pub fn code() -> Vec<Named> {
    let scene = |part: &str| {
        let (name, text) = part.split_once('\n').unwrap();
        let node = Node::new("code").with_value("code", Value::Text(text.into()));
        (
            name.into(),
            Scene {
                output: Some(name.into()),
                nodes: [(Name::from(name), Arc::new(node))].into_iter().collect(),
                ..Scene::default()
            },
        )
    };
    include_str!("code.wgsl").split("// # ").skip(1).map(scene).collect()
}

/// Scenes of the sorts that break exporters.
pub fn awkward() -> Vec<Named> {
    let shared: String = (0..40)
        .map(|depth| format!(r#""{depth}": (kind: "union", wires: {{"shapes": ["{0}", "{0}"]}}),"#, depth + 1))
        .collect();
    let row = |radius: f32| {
        format!(
            r#""ball": (kind: "sphere", values: {{"center": (0.4, 0, 0), "radius": {radius}}}),
            "0": (kind: "repeat", values: {{"spacing": 1, "count": (0, 1, 1)}}, wires: {{"shape": "ball"}})"#
        )
    };
    let names = r#""char": (kind: "sphere", values: {"center": (1, 0, 0)}), "球 1": (kind: "sphere", values: {"material": 2}),
        "*/ </script>\\\n`${1}`": (kind: "sphere", values: {"center": (0, 1, 0)}, wires: {"radius": "gl_in"}),
        "gl_in": (kind: "parameter", values: {"name": "</script> half"}), "float3": (kind: "box", values: {"size": 0.9}),
        "0": (kind: "union", wires: {"shapes": ["char", "球 1", "*/ </script>\\\n`${1}`", "float3"]})"#;
    let no_blend = r#""ball": (kind: "sphere", values: {"radius": 1}), "same": (kind: "sphere", values: {"radius": 1}),
        "0": (kind: "smooth_union", values: {"k": 0}, wires: {"shapes": ["ball", "same"]})"#;
    let twisted = r#""bar": (kind: "box", values: {"size": (1, 2, 1)}),
        "flat": (kind: "transform", values: {"scale": (1, 1, 0.2)}, wires: {"shape": "bar"}),
        "0": (kind: "twist", values: {"degrees_per_unit": 180}, wires: {"shape": "flat"})"#;
    [
        ("names", names.into()),
        ("no blend", no_blend.into()),
        ("shared", shared + r#""40": (kind: "sphere")"#),
        ("endless row", row(0.3)),
        ("overlapping row", row(0.8)),
        ("tiny", r#""0": (kind: "box", values: {"size": 0.001})"#.into()),
        ("huge", r#""0": (kind: "box", values: {"size": 400})"#.into()),
        ("squashed twist", twisted.into()),
        ("empty", r#""0": (kind: "union")"#.into()),
    ]
    .map(|(name, nodes): (&str, String)| {
        let parameters = r#"{"</script> half": (value: 0.4, min: 0.1, max: 0.7), "time": (value: 1, min: 0, max: 1)}"#;
        let text = format!(r#"Scene(version: 1, output: "0", parameters: {parameters}, nodes: {{{nodes}}})"#);
        (name.into(), Scene::from_ron(&text).unwrap())
    })
    .into()
}

/// Rows of small shapes, chained by every sort of operator, which get bounding tests.
pub fn crowd(seed: u64) -> Named {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut scene = Scene { output: Some("row 3".into()), ..Scene::default() };
    let is_solid = |kind: &&Arc<Kind>| kind.rules().is_some_and(|rules| rules.makes == Makes::Solid);
    let joins =
        |kind: &&Arc<Kind>| kind.rules().is_some_and(|rules| rules.join.is_some_and(|join| join != Join::Intersection));
    let solids: Vec<_> = catalogue().iter().filter(is_solid).filter(|kind| kind.input("center").is_some()).collect();
    let operators: Vec<_> = catalogue().iter().filter(joins).collect();
    let mut add = |name: String, node: Node| _ = scene.nodes.insert(name.into(), Arc::new(node));
    for row in 0..4 {
        let operator = &rng.choice(&operators).unwrap().name;
        for place in 0..12 {
            let at = Vec3::new(place as f32 / 4.0 - 1.4, row as f32 * 0.7 - 1.0, 0.2 * rng.f32());
            let kind =
                if place % 6 == 0 { &rng.choice(&solids).unwrap().name } else { ["sphere", "box"][rng.usize(..2)] };
            let scale = Vec3::new(0.3, 0.3, if rng.bool() { 0.3 } else { 0.5 });
            add(
                format!("shape {row} {place}"),
                Node::new(kind).with_value("material", Value::Number(rng.u8(..3).into())),
            );
            let placed = Node::new("transform")
                .with_value("translate", Value::Vector(at))
                .with_value("scale", Value::Vector(scale));
            add(
                format!("placed {row} {place}"),
                placed.with_wire("shape", Wire::from_node(format!("shape {row} {place}"))),
            );
            let earlier = (place > 0).then(|| format!("link {row} {}", place - 1));
            let operands = earlier.into_iter().chain([format!("placed {row} {place}")]).map(Wire::from_node);
            let mut link = operands.fold(Node::new(operator), |link, wire| link.with_wire("shapes", wire));
            if rng.u8(..10) == 0 {
                link = link.with_value("material", Value::Number(4.0));
            }
            add(format!("link {row} {place}"), link);
        }
        // The first row is steep, and one link is used twice.
        let twist = Node::new("twist").with_value("degrees_per_unit", Value::Number(20.0));
        add("twisted".into(), twist.with_wire("shape", Wire::from_node("link 0 11")));
        let parts = match row {
            0 => vec!["twisted".into()],
            2 => vec!["row 1".into(), "link 2 11".into(), "link 2 5".into()],
            _ => vec![format!("row {}", row - 1), format!("link {row} 11")],
        };
        let union = parts
            .into_iter()
            .fold(Node::new("union"), |union, part: String| union.with_wire("shapes", Wire::from_node(part)));
        add(format!("row {row}"), union);
    }
    (format!("crowd {seed}"), scene)
}
