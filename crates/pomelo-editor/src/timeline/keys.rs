//! Inputs that are driven by `keyframes` nodes, directly or through a `vector` node.

use egui::vec2;
use glam::{BVec3, Vec3};
use pomelo_nodes::Value;
use pomelo_scene::{Edit, Graph, Name, Node, Pin, Wire, fresh_name, layout};

use crate::Session;
use crate::diagram::{WIDTH, to_scene};
use crate::viewport::rounded;

pub const KIND: &str = "keyframes";
/// Its input.
pub const KEYS: &str = "keys";
/// Keys that are set by hand fall on multiples of this many seconds.
pub const TICK: f64 = 0.01;
const COMPONENTS: [&str; 3] = ["x", "y", "z"];

/// Where one number comes from.
enum Source {
    Typed(Pin),
    Keys(Name),
    /// It is computed, so it cannot be set.
    Other,
}

fn wired<'a>(graph: &'a Graph, pin: &Pin) -> Option<(&'a Name, &'a Node)> {
    let name = &graph.get(&pin.node)?.wires_into(&pin.input).first()?.node;
    Some((name, graph.get(name)?))
}

fn source(graph: &Graph, pin: Pin) -> Source {
    match wired(graph, &pin) {
        None => Source::Typed(pin),
        Some((name, node)) if *node.kind == *KIND && !node.muted => Source::Keys(name.clone()),
        Some(_) => Source::Other,
    }
}

/// The source of an input, or of each of its components if a `vector` node makes it.
fn sources(graph: &Graph, pin: &Pin) -> Vec<Source> {
    match wired(graph, pin).filter(|(_, node)| &*node.kind == "vector" && !node.muted) {
        Some((name, _)) => COMPONENTS.map(|component| source(graph, Pin::new(name, component))).into(),
        None => vec![source(graph, pin.clone())],
    }
}

fn open_graph(session: &Session) -> &Graph {
    session.scene().graph(session.group()).expect("the open group exists")
}

/// The components of an input that [`assign`] can change.
pub fn settable(graph: &Graph, pin: &Pin) -> BVec3 {
    let sources = sources(graph, pin);
    [0, 1, 2].map(|axis| !matches!(sources[axis % sources.len()], Source::Other)).into()
}

/// The time and value of each key of a node, in order.
pub fn read(session: &Session, name: &str) -> Vec<[f32; 2]> {
    let node = session.diagram.analysis.get(name);
    let Some(Value::Rows(rows)) = node.and_then(|node| node.node.value(node.kind.input(KEYS)?)) else {
        return Vec::new();
    };
    let mut keys: Vec<_> = rows.iter().map(|row| [row[0], row[1]]).collect();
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
    let (sources, time) = (sources(open_graph(session), &pin), rounded(session.playback.time, TICK));
    let (is_whole, numbers) = (sources.len() == 1, value.components().unwrap_or_default());
    let edit = |(source, number)| match source {
        Source::Typed(pin) => {
            Some(Edit::SetValue(pin, Some(if is_whole { value.clone() } else { Value::Number(number) })))
        }
        Source::Keys(name) => Some(set(session, &name, time, number)),
        Source::Other => None,
    };
    sources.into_iter().zip(numbers.to_array()).filter_map(edit).collect()
}

/// Keys an input at the present time, making the nodes for that if it has none yet.
pub fn animate(session: &mut Session, pin: &Pin, value: &Value) {
    let (selection, numbers) = (session.selection.clone(), value.components().unwrap_or(Vec3::ZERO));
    let feed = |session: &mut Session, pin: &Pin, node: Node, wanted: String| {
        let diagram = &session.diagram;
        let name = fresh_name(&wanted, |name| diagram.analysis.index_of(name).is_some());
        let left = diagram.card(&pin.node).map(|card| card.min - vec2(WIDTH + layout::GAP.x, 0.0));
        let at = left.map(|left| layout::free_place(to_scene(left), glam::vec2(WIDTH, 120.0), diagram.boxes()));
        let connect = Edit::Connect(Wire::from_node(name.clone()), pin.clone(), None);
        session.edit(Edit::All(vec![Edit::Add(name, Node { at, ..node }), connect]));
    };
    let (title, time) = (format!("{} {}", pin.node, pin.input.replace('_', " ")), rounded(session.playback.time, TICK));
    if matches!(value, Value::Vector(_)) && wired(open_graph(session), pin).is_none() {
        feed(session, pin, Node::new("vector"), title.clone());
    }
    for (source, number) in sources(open_graph(session), pin).into_iter().zip(numbers.to_array()) {
        match source {
            Source::Typed(own) => {
                let node = Node::new(KIND).with_value(KEYS, Value::Rows([vec![time, number]].into()));
                let name = if own == *pin { title.clone() } else { format!("{title} {}", own.input) };
                feed(session, &own, node.with_value("cyclic", Value::Flag(false)), name);
            }
            Source::Keys(name) => session.edit(set(session, &name, time, number)),
            Source::Other => {}
        }
    }
    session.selection = selection;
}

/// What a node of keys gives at a time.
pub fn value_at(session: &Session, name: &Name, time: f32) -> Option<f32> {
    let mut scene = pomelo_scene::Scene { output: Some("ball".into()), ..Default::default() };
    scene.nodes.insert(
        "curve".into(),
        Node { wires: Default::default(), muted: false, ..Node::clone(open_graph(session).get(name)?) }.into(),
    );
    scene.nodes.insert("ball".into(), Node::new("sphere").with_wire("color", Wire::from_node("curve")).into());
    let program = pomelo_field::Program::lower(&scene).ok()?;
    Some(program.at(time).ok()?.value(program[program.root?].shape()?.color?).x)
}
