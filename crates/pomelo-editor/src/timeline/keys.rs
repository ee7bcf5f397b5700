//! Inputs that are driven by `keyframes` nodes, directly or through a `vector` node.

use egui::{Pos2, vec2};
use glam::{BVec3, Vec3};
use pomelo_nodes::Value;
use pomelo_scene::{Analysis, Edit, Name, Node, Pin, Resolved, Wire, fresh_name, layout};
use rustc_hash::FxHashSet;

use crate::Session;
use crate::diagram::{Newcomers, WIDTH};
use crate::viewport::rounded;

pub const KIND: &str = "keyframes";
/// Its input.
pub const KEYS: &str = "keys";
/// Keys that are set by hand fall on multiples of this many seconds.
pub const TICK: f64 = 0.01;
const COMPONENTS: [&str; 3] = ["x", "y", "z"];

/// Where one number comes from.
enum Source<'a> {
    /// The node and the input.
    Typed(&'a Name, &'a str),
    Keys(&'a Name),
    /// It is computed, so it cannot be set.
    Other,
}

fn wired<'a>(graph: &'a Analysis, node: &Resolved, input: &str) -> Option<&'a Resolved> {
    let input = node.kind.input_index(input)?;
    node.links.iter().find(|link| link.input == input).map(|link| &graph.nodes[link.from])
}

fn source<'a>(graph: &'a Analysis, node: &'a Resolved, input: &'a str) -> Source<'a> {
    match wired(graph, node, input) {
        None => Source::Typed(&node.name, input),
        Some(from) if from.kind.name == KIND && !from.node.muted => Source::Keys(&from.name),
        Some(_) => Source::Other,
    }
}

/// The source of an input, or of each of its components if a `vector` node makes it.
fn sources<'a>(graph: &'a Analysis, node: &'a Resolved, input: &'a str) -> Vec<Source<'a>> {
    match wired(graph, node, input).filter(|from| from.kind.name == "vector" && !from.node.muted) {
        Some(vector) => COMPONENTS.map(|component| source(graph, vector, component)).into(),
        None => vec![source(graph, node, input)],
    }
}

/// The components of an input that [`assign`] can change.
pub fn settable(graph: &Analysis, node: &Resolved, input: &str) -> BVec3 {
    let sources = sources(graph, node, input);
    [0, 1, 2].map(|axis| !matches!(sources[axis % sources.len()], Source::Other)).into()
}

/// The time and value of each key of a node, as they are stored.
pub fn rows(node: &Resolved) -> &[Vec<f32>] {
    match node.kind.input(KEYS).and_then(|input| node.node.value(input)) {
        Some(Value::Rows(rows)) => rows,
        _ => &[],
    }
}

/// The same, in order.
pub fn read(session: &Session, name: &str) -> Vec<[f32; 2]> {
    let stored = session.diagram.analysis.get(name).into_iter().flat_map(rows);
    let mut keys: Vec<_> = stored.map(|row| [row[0], row[1]]).collect();
    keys.sort_by(|a, b| a[0].total_cmp(&b[0]));
    keys
}

pub fn write(name: &Name, mut keys: Vec<[f32; 2]>) -> Edit {
    keys.sort_by(|a, b| a[0].total_cmp(&b[0]));
    Edit::SetValue(Pin::new(name, KEYS), Some(Value::Rows(keys.into_iter().map(Vec::from).collect())))
}

/// Adds a key, in place of any at that time.
pub fn set(session: &Session, name: &Name, time: f32, value: f32) -> Edit {
    let mut keys = read(session, name);
    keys.retain(|key| f64::from(key[0] - time).abs() > TICK / 2.0);
    keys.push([time, value]);
    write(name, keys)
}

/// Gives an input a value: where it is typed, or as a key at the present time.
pub fn assign(session: &Session, pin: Pin, value: Value) -> Vec<Edit> {
    let (graph, time) = (&session.diagram.analysis, rounded(session.playback.time, TICK));
    let sources = graph.get(&pin.node).map_or(Vec::new(), |node| sources(graph, node, &pin.input));
    let (is_whole, numbers) = (sources.len() == 1, value.components().unwrap_or_default());
    let edit = |(source, number)| match source {
        Source::Typed(node, input) => Some(Edit::SetValue(
            Pin::new(node, input),
            Some(if is_whole { value.clone() } else { Value::Number(number) }),
        )),
        Source::Keys(name) => Some(set(session, name, time, number)),
        Source::Other => None,
    };
    sources.into_iter().zip(numbers.to_array()).filter_map(edit).collect()
}

/// Keys inputs at the present time, making the nodes for that where there are none yet.
pub fn animate(session: &mut Session, inputs: Vec<(Pin, Value)>) {
    let (graph, diagram, time) = (&session.diagram.analysis, &session.diagram, rounded(session.playback.time, TICK));
    let (mut newcomers, mut edits) = (Newcomers::new(diagram, inputs.len()), Vec::new());
    let (mut names, mut fed) = (FxHashSet::default(), FxHashSet::default());
    let mut feed = |edits: &mut Vec<Edit>, pin: Pin, node: Node, wanted: &str, at: Option<Pos2>| {
        let name = fresh_name(wanted, |name| graph.get(name).is_some() || names.contains(name));
        let node = Node { at: at.and_then(|at| newcomers.place(at)), ..node };
        edits.extend([Edit::Add(name.clone(), node), Edit::Connect(Wire::from_node(name.clone()), pin, None)]);
        names.insert(name.clone());
        name
    };
    let step = vec2(WIDTH + layout::GAP.x, 0.0);
    let left_of = |node: &Name| diagram.card(node).map(|card| card.min - step);
    for (pin, value) in inputs {
        let (title, left) = (format!("{} {}", pin.node, pin.input.replace('_', " ")), left_of(&pin.node));
        let Some(node) = graph.get(&pin.node) else { continue };
        let vector;
        let sources = match (&value, wired(graph, node, &pin.input)) {
            (Value::Vector(_), None) => {
                vector = feed(&mut edits, pin.clone(), Node::new("vector"), &title, left);
                let is_2d = node.kind.input(&pin.input).is_some_and(|input| input.is_2d);
                COMPONENTS
                    .into_iter()
                    .take(if is_2d { 2 } else { 3 })
                    .map(|component| Source::Typed(&vector, component))
                    .collect()
            }
            _ => sources(graph, node, &pin.input),
        };
        for (source, number) in sources.into_iter().zip(value.components().unwrap_or(Vec3::ZERO).to_array()) {
            match source {
                // Several inputs may share one vector.
                Source::Typed(node, input) if fed.insert(Pin::new(node, input)) => {
                    let own = Pin::new(node, input);
                    let node = Node::new(KIND).with_value(KEYS, Value::Rows([vec![time, number]].into()));
                    let name = if own == pin { title.clone() } else { format!("{title} {}", own.input) };
                    let at = left_of(&own.node).or(left.map(|left| left - step));
                    feed(&mut edits, own, node.with_value("cyclic", Value::Flag(false)), &name, at);
                }
                Source::Keys(name) => edits.push(set(session, name, time, number)),
                Source::Typed(..) | Source::Other => {}
            }
        }
    }
    session.edit_keeping_selection(Edit::All(edits));
}

/// What a node of keys gives at a time.
pub fn value_at(session: &Session, name: &Name, time: f32) -> Option<f32> {
    let mut scene = pomelo_scene::Scene { output: Some("ball".into()), ..Default::default() };
    scene.nodes.insert(
        "curve".into(),
        Node { wires: Default::default(), muted: false, ..Node::clone(session.graph().get(name)?) }.into(),
    );
    scene.nodes.insert("ball".into(), Node::new("sphere").with_wire("color", Wire::from_node("curve")).into());
    let program = pomelo_field::Program::lower(&scene).ok()?;
    Some(program.at(time).ok()?.value(program[program.root?].shape()?.color?).x)
}
