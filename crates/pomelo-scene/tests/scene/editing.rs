use fastrand::Rng;
use glam::{Vec2, Vec3};
use pomelo_nodes::{Value, catalogue};
use pomelo_scene::{Edit, History, Name, Node, Parameter, Pin, Scene, Wire, random};

use crate::scene;

fn names(names: &[&str]) -> Vec<Name> {
    names.iter().map(|&name| name.into()).collect()
}

fn pin(node: &str, input: &str) -> Pin {
    Pin::new(&node.into(), input)
}

fn operands<'a>(scene: &'a Scene, node: &str) -> Vec<&'a str> {
    scene.nodes[node].wires_into("shapes").iter().map(|wire| &*wire.node).collect()
}

fn stool() -> Scene {
    scene(
        r#"output: "all", materials: {1: (name: "oak")}, nodes: {
            "clock": (kind: "time"),
            "wave": (kind: "sin", wires: {"x": "clock"}),
            "rod": (kind: "cylinder", values: {"material": 1}, wires: {"radius": "wave"}),
            "leg": (kind: "twist", wires: {"shape": "rod"}),
            "seat": (kind: "box"),
            "all": (kind: "union", wires: {"shapes": ["leg", "seat"]}),
        }"#,
    )
}

fn edited(mut scene: Scene, edits: impl IntoIterator<Item = Edit>) -> Scene {
    edits.into_iter().for_each(|edit| _ = scene.apply(None, edit).unwrap());
    scene
}

#[test]
fn a_refused_edit_gives_its_reason_and_changes_nothing() {
    let mut scene = edited(stool(), [Edit::Add("here".into(), Node::new("position"))]);
    let before = scene.clone();
    let mut reason =
        |from: &str, to: Pin| scene.apply(None, Edit::Connect(Wire::from_node(from), to, None)).unwrap_err().message;
    assert_eq!(reason("clock", pin("leg", "shape")), r#"`shape` takes a shape, but "clock" gives a number"#);
    assert_eq!(reason("here", pin("wave", "x")), r#"`radius` takes a number, but "wave" gives a vector"#);
    assert_eq!(reason("all", pin("leg", "shape")), r#"the wires form a loop: "leg" → "all" → "leg""#);
    assert!(scene.apply(None, Edit::SetValue(pin("seat", "round"), Some(Value::Number(f32::NAN)))).is_err());
    assert_eq!(scene, before);
}

#[test]
fn the_output_follows_the_end_of_the_graph() {
    let scene = edited(Scene::default(), ["sphere", "twist"].map(|kind| Edit::Add(kind.into(), Node::new(kind))));
    assert_eq!(scene.output.as_deref(), Some("sphere"));
    let scene = edited(scene, [Edit::Connect(Wire::from_node("sphere"), pin("twist", "shape"), None)]);
    assert_eq!(scene.output.as_deref(), Some("twist"));
    assert_eq!(edited(scene, [Edit::Remove(names(&["twist"]))]).output.as_deref(), Some("sphere"));
}

#[test]
fn operands_follow_edits_to_their_nodes() {
    let after = |edit| operands(&edited(stool(), [edit]), "all").join(", ");
    assert_eq!(after(Edit::Remove(names(&["leg"]))), "seat");
    assert_eq!(after(Edit::Dissolve(names(&["leg"]))), "rod, seat");
    assert_eq!(after(Edit::Duplicate(names(&["leg", "rod"]), Vec2::ZERO)), "leg, seat, leg 2");
    assert_eq!(after(Edit::Rename("leg".into(), "post".into())), "post, seat");
    assert_eq!(after(Edit::Reorder(pin("all", "shapes"), 0, 1)), "seat, leg");
    assert_eq!(after(Edit::Wrap(names(&["seat", "leg"]), "cut".into(), Node::new("subtract"))), "cut");
    let add = Edit::Add("move".into(), Node::new("transform"));
    assert_eq!(after(Edit::All(vec![add, Edit::Insert("move".into(), pin("all", "shapes"), 0)])), "move, seat");
}

#[test]
fn a_group_is_made_exposed_and_unmade() {
    let mut scene = edited(stool(), [Edit::MakeGroup(names(&["rod", "leg"]), "post".into())]);
    assert_eq!(operands(&scene, "all"), ["post", "seat"]);
    assert_eq!(scene.nodes["post"].wires_into("wave"), [Wire::from_node("wave")]);
    assert_eq!(edited(scene.clone(), [Edit::Ungroup("post".into())]).nodes["leg"], stool().nodes["leg"]);

    let post = "post".into();
    scene.apply(Some(&post), Edit::Expose(pin("rod", "height"))).unwrap();
    scene.apply(None, Edit::SetValue(pin("post", "height"), Some(Value::Number(3.0)))).unwrap();
    scene.apply(Some(&post), Edit::RenameGroupInput("height".into(), "length".into())).unwrap();
    assert_eq!(scene.nodes["post"].values["length"], Value::Number(3.0));
    scene.apply(Some(&post), Edit::SetGroupOutput("core".into(), Some(Wire::from_node("rod")))).unwrap();
    assert_eq!(scene.nodes["all"].wires_into("shapes")[0].output.as_deref(), Some("shape"));
    assert!(scene.apply(Some(&post), Edit::Add("again".into(), Node::instance_of(&post))).is_err());

    let scene = edited(scene, [Edit::Ungroup(post)]);
    assert_eq!(scene.nodes["rod"].values["height"], Value::Number(3.0));
    assert_eq!(scene.nodes["rod"].wires_into("radius"), [Wire::from_node("wave")]);
}

#[test]
fn importing_renumbers_materials_that_clash_and_shares_the_rest() {
    let source = edited(stool(), [Edit::MakeGroup(names(&["rod", "leg"]), "post".into())]);
    let import = || Edit::Import(Box::new(source.clone()), "post".into(), Vec2::ZERO);
    let scene = edited(scene(r#"materials: {1: (name: "steel")}"#), [import(), import()]);
    assert_eq!(scene.materials.values().map(|material| &material.name).collect::<Vec<_>>(), ["steel", "oak"]);
    assert_eq!(scene.groups["post"].nodes["rod"].values["material"], Value::Number(2.0));
    assert_eq!((scene.groups.len(), scene.nodes.len()), (1, 2));
}

#[test]
fn a_clip_travels_as_text() {
    let source = edited(stool(), [Edit::Expose(pin("seat", "round"))]);
    let clip = Scene::from_ron(&source.clip(None, &names(&["round", "seat", "rod"])).to_ron()).unwrap();
    let scene = edited(scene(r#"nodes: {"round": (kind: "box")}"#), [Edit::Paste(Box::new(clip), Vec2::ZERO)]);
    assert_eq!(scene.nodes["seat"].wires_into("round"), [Wire::from_node("round 2")]);
    assert!(
        scene.parameters.contains_key("round")
            && scene.materials.contains_key(&1)
            && scene.nodes["rod"].wires.is_empty()
    );
}

fn random_edit(rng: &mut Rng, scene: &Scene, group: Option<&Name>) -> Option<Edit> {
    let analysis = scene.analyse(group);
    let some: Vec<_> = rng.choose_multiple(analysis.nodes.iter().map(|node| node.name.clone()), 3);
    let (node, other) = (rng.choice(&analysis.nodes)?, rng.choice(&analysis.nodes)?);
    let (name, new): (Name, Name) = (node.name.clone(), format!("name {}", rng.u8(..20)).into());
    let pin = Pin::new(&name, &rng.choice(&node.kind.inputs)?.name);
    let wire = Wire::from_output(&other.name, &other.kind, rng.choice(0..other.outputs.len())?);
    let (kind, slot) = (rng.choice(catalogue())?, rng.usize(..2));
    let number = rng.choice([2.0, -1.0, f32::NAN])?;
    Some(match rng.u8(..26) {
        0 => Edit::Add(new, Node::new(&kind.name)),
        1 => Edit::Wrap(some, new, Node::new(&kind.name)),
        2 => Edit::Remove(vec![name]),
        3 => Edit::Dissolve(some),
        4 => Edit::Duplicate(some, Vec2::ONE),
        5 => Edit::Paste(Box::new(scene.clip(group, &some)), Vec2::ONE),
        6 => Edit::Rename(name, new),
        7 => Edit::SetKind(name, kind.name.as_str().into()),
        8 => Edit::SetValue(pin, Some(if rng.bool() { Value::Number(rng.f32()) } else { Value::Vector(Vec3::ONE) })),
        9 => Edit::SetOutput(Some(name)),
        10 => Edit::Connect(wire, pin, Some(slot)),
        11 => Edit::Disconnect(vec![(pin, slot)]),
        12 => Edit::Insert(other.name.clone(), pin, slot),
        13 => Edit::MakeGroup(some, new),
        14 => Edit::Ungroup(analysis.nodes.iter().find(|node| node.node.group.is_some())?.name.clone()),
        15 => Edit::Expose(pin),
        16 => Edit::SetGroupOutput(new, rng.bool().then_some(wire)),
        17 => Edit::SetGroupInput(rng.choice(scene.groups[group?].inputs.keys())?.clone(), None),
        18 => Edit::RenameParameter(rng.choice(scene.parameters.keys())?.clone(), new),
        19 => Edit::SetParameter(rng.choice(scene.parameters.keys())?.clone(), None),
        20 => Edit::Place(vec![(name, Vec2::splat(number))]),
        21 => Edit::Mute(name, rng.bool()),
        22 => Edit::SetUnit(number),
        23 => Edit::SetParameter(rng.choice(scene.parameters.keys())?.clone(), Some(Parameter::around(number))),
        24 => Edit::SetValue(pin, Some(Value::Rows([vec![number; 2 + slot]].into()))),
        _ => Edit::RenameGroup(rng.choice(scene.groups.keys())?.clone(), new),
    })
}

fn wiring(scene: &Scene, group: Option<&Name>) -> Vec<impl PartialEq + std::fmt::Debug> {
    scene.analyse(group).nodes.into_iter().map(|node| (node.name, node.links, node.outputs)).collect()
}

#[test]
fn random_edits_keep_a_scene_valid_and_undo_to_the_start() {
    let mut accepted = 0;
    for seed in 0..30 {
        let (mut rng, mut history) = (Rng::with_seed(seed), History::new(random::scene(seed, 25)));
        let start = history.scene().to_ron();
        for _ in 0..200 {
            let mut scene = history.scene().clone();
            let group = rng.choice(scene.groups.keys()).filter(|_| rng.bool()).cloned();
            let Some(edit) = random_edit(&mut rng, &scene, group.as_ref()) else { continue };
            if let Ok(applied) = scene.apply(group.as_ref(), edit) {
                assert_eq!(scene.check(), []);
                if applied.analysis.is_none() {
                    assert_eq!(wiring(&scene, group.as_ref()), wiring(history.scene(), group.as_ref()));
                }
                history.record(scene);
                history.end_step();
                accepted += 1;
            }
        }
        let end = history.scene().clone();
        assert_eq!(Scene::from_ron(&end.to_ron()).unwrap(), end);
        (0..200).for_each(|_| history.undo());
        assert_eq!(history.scene().to_ron(), start);
        (0..200).for_each(|_| history.redo());
        assert_eq!(*history.scene(), end);
    }
    assert!(accepted > 2000, "{accepted}");
}

#[test]
fn history_keeps_a_thousand_steps() {
    let mut history = History::new(Scene::default());
    for step in 1..=1500 {
        history.record(Scene { unit_mm: 1.0 + step as f32, ..Scene::default() });
        history.end_step();
    }
    (0..1500).for_each(|_| history.undo());
    assert_eq!(history.scene().unit_mm, 501.0);
}

/// How many of 300 steps can be undone, of which each edits this many nodes with a megabyte of text.
fn steps_kept(edited_nodes: usize) -> usize {
    let (mut scene, text) = (Scene::default(), Value::Text("a".repeat(1 << 20).into()));
    let names: Vec<Name> = (0..40).map(|index| format!("sign {index}").into()).collect();
    scene.nodes.extend(names.iter().map(|name| (name.clone(), Node::new("text").with_value("text", text.clone()))));
    let mut history = History::new(scene);
    for step in 0..300 {
        let places =
            names.iter().cycle().skip(step).take(edited_nodes).map(|name| (name.clone(), Vec2::X * step as f32));
        history.record(edited(history.scene().clone(), [Edit::Place(places.collect())]));
        history.end_step();
    }
    std::iter::from_fn(|| history.can_undo().then(|| history.undo())).count()
}

#[test]
fn history_keeps_fewer_large_steps_but_always_ten() {
    assert_eq!([1, 4, 40].map(steps_kept), [255, 63, 10]);
}

#[test]
fn history_counts_a_scene_that_is_equal_but_shares_nothing() {
    let node = Node { comment: "a".repeat(16 << 20), ..Node::new("sphere") };
    let mut history = History::new(Scene::default());
    for step in 1..=20 {
        let nodes = [(Name::from("ball"), node.clone())].into_iter().collect();
        history.record(Scene { unit_mm: step as f32, nodes, ..Scene::default() });
        history.end_step();
    }
    assert_eq!(std::iter::from_fn(|| history.can_undo().then(|| history.undo())).count(), 15);
}

#[test]
fn one_drag_is_one_step() {
    let mut history = History::new(Scene::default());
    [2.0, 3.0, 4.0].into_iter().for_each(|unit_mm| history.record(Scene { unit_mm, ..Scene::default() }));
    history.undo();
    assert_eq!((history.scene().unit_mm, history.can_undo(), history.revision()), (1.0, false, 0));
}
