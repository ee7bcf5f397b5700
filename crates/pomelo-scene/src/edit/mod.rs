//! Changes to a scene. An edit is tried on a copy, which is then checked, so no edit can leave a scene that would not
//! open again, and a refusal reads like any other problem.

mod clip;
mod groups;
mod interface;
mod nodes;
mod wires;

use std::mem::discriminant;
use std::sync::Arc;

use glam::Vec2;
use pomelo_nodes::{Input, Kind, Value};

use crate::check::check_value;
use crate::names::Namer;
use crate::problem::Problems;
use crate::{
    Analysis, Frame, Frames, Graph, GroupInput, Light, Material, Name, Node, Parameter, Problem, Render, Scene, Wire,
};

/// One input of one node.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Pin {
    pub node: Name,
    pub input: Name,
}

impl Pin {
    pub fn new(node: &Name, input: &str) -> Self {
        Self { node: node.clone(), input: input.into() }
    }
}

/// Where something is optional, `None` removes it. A name that is taken gets a number, except in renaming.
#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    /// Several edits, checked only after the last.
    All(Vec<Edit>),

    /// The first shape in a graph becomes its output.
    Add(Name, Node),
    /// Adds a node whose operands are these nodes, and which stands in for the first of them.
    Wrap(Vec<Name>, Name, Node),
    /// Like `Wrap` for each of many nodes by itself, in the time that one takes.
    WrapEach(Vec<(Name, Name, Node)>),
    Remove(Vec<Name>),
    /// Removes nodes, and joins what fed each to what it fed.
    Dissolve(Vec<Name>),
    /// Copies keep their inputs, and join the lists of operands that their originals are in.
    Duplicate(Vec<Name>, Vec2),
    /// Adds the nodes of a scene, moved by an offset, with the groups, materials and parameters that they use.
    Paste(Box<Scene>, Vec2),
    Rename(Name, Name),
    Place(Vec<(Name, Vec2)>),
    Mute(Name, bool),
    Comment(Name, String),
    /// Changes what a node is, keeping the values and wires that the new kind has inputs for.
    SetKind(Name, Name),
    SetValue(Pin, Option<Value>),
    /// Chooses the node that is drawn, or in a group the output named "shape".
    SetOutput(Option<Name>),
    SetFrame(Name, Option<Frame>),

    /// Replaces the input's wire, or where it takes many, adds one at this place or else last.
    Connect(Wire, Pin, Option<usize>),
    /// Each wire is given by its place among those of its input.
    Disconnect(Vec<(Pin, usize)>),
    /// Moves an operand from one place to another.
    Reorder(Pin, usize, usize),
    /// Puts a node in the middle of a wire.
    Insert(Name, Pin, usize),

    /// Moves nodes into a new group, and leaves an instance of it.
    MakeGroup(Vec<Name>, Name),
    /// Replaces an instance with the nodes of its group.
    Ungroup(Name),
    /// Wires an input to a new input of the group, or at the top to a new parameter.
    Expose(Pin),
    /// Adds a group of another scene, with all that it uses, and an instance of it at this place.
    Import(Box<Scene>, Name, Vec2),
    RenameGroup(Name, Name),
    RemoveGroup(Name),
    SetGroupInput(Name, Option<GroupInput>),
    RenameGroupInput(Name, Name),
    SetGroupOutput(Name, Option<Wire>),

    SetParameter(Name, Option<Parameter>),
    RenameParameter(Name, Name),
    SetMaterial(u16, Option<Material>),
    SetLight(Light),
    SetRender(Render),
    SetUnit(f32),
}

impl Edit {
    /// Whether nodes or wires can come or go, which would change an automatic layout.
    pub fn changes_structure(&self) -> bool {
        match self {
            Self::All(edits) => edits.iter().any(Self::changes_structure),
            Self::SetParameter(_, parameter) => parameter.is_none(),
            Self::SetValue(_, value) => matches!(value, Some(Value::Text(_))),
            Self::Place(_) | Self::Mute(..) | Self::Comment(..) | Self::SetFrame(..) => false,
            Self::SetMaterial(..) | Self::SetLight(_) | Self::SetRender(_) | Self::SetUnit(_) => false,
            _ => true,
        }
    }
}

/// What an edit has done to the graph that it was applied to.
#[derive(Debug)]
pub struct Applied {
    /// The nodes that it made.
    pub made: Vec<Name>,
    /// The graph as it now is. There is none if the same nodes still have the same wires and types.
    pub analysis: Option<Analysis>,
}

impl Scene {
    /// Edits the top graph or a group's. A refusal changes nothing.
    pub fn apply(&mut self, group: Option<&Name>, edit: Edit) -> Result<Applied, Problem> {
        self.graph(group).ok_or_else(|| Problem::new("there is no such group").in_group(group))?;
        let (scene, group) = (self.clone(), group.cloned());
        let mut draft = Draft { scene, group, made: Vec::new(), namer: Namer::default(), doubt: Doubt::Nothing };
        draft.apply(edit)?;
        let (mut problems, mut analysis) = (Problems::default(), None);
        match draft.doubt {
            Doubt::Nothing => {}
            Doubt::Settings => draft.scene.check_settings(&mut problems),
            Doubt::All => draft.scene.check_into(&mut problems, |group, checked| {
                if group == draft.group.as_ref() {
                    analysis = Some(checked);
                }
            }),
        }
        if let Some(problem) = problems.finish().into_iter().next() {
            return Err(problem);
        }
        *self = draft.scene;
        Ok(Applied { made: draft.made, analysis })
    }
}

/// How much an edit may have broken. Checking no more than that keeps a drag quick in a large scene.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Doubt {
    Nothing,
    Settings,
    All,
}

type Outcome<T = ()> = Result<T, Problem>;

/// A scene in the middle of an edit.
struct Draft {
    scene: Scene,
    /// The graph being edited, which exists.
    group: Option<Name>,
    made: Vec<Name>,
    namer: Namer,
    doubt: Doubt,
}

fn set<K: Ord, V>(map: &mut std::collections::BTreeMap<K, V>, key: K, value: Option<V>) {
    match value {
        Some(value) => map.insert(key, value),
        None => map.remove(&key),
    };
}

fn no_such_node(group: Option<&Name>, name: &Name) -> Problem {
    Problem::new("there is no such node").on_node(group, name)
}

impl Draft {
    fn doubt_after(&self, edit: &Edit) -> Doubt {
        match edit {
            Edit::All(_) | Edit::Mute(..) | Edit::Comment(..) => Doubt::Nothing,
            Edit::Place(places) if places.iter().all(|(_, at)| at.is_finite()) => Doubt::Nothing,
            Edit::SetValue(pin, Some(value)) if self.keeps_type(pin, value) => Doubt::Nothing,
            Edit::SetParameter(name, Some(_)) if self.scene.parameters.contains_key(name) => Doubt::Settings,
            Edit::SetMaterial(..) | Edit::SetLight(_) | Edit::SetRender(_) | Edit::SetUnit(_) => Doubt::Settings,
            _ => Doubt::All,
        }
    }

    /// Whether a value suits its input and is of the type that is there already. Text can decide what a node is.
    fn keeps_type(&self, pin: &Pin, value: &Value) -> bool {
        let Some(node) = self.graph().get(&pin.node).filter(|_| !matches!(value, Value::Text(_))) else { return false };
        let is_alike = |input: &Input| {
            node.value(input).map(discriminant) == Some(discriminant(value)) && check_value(input, value).is_ok()
        };
        self.scene.kind_of(node).is_ok_and(|kind| kind.input(&pin.input).is_some_and(is_alike))
    }

    fn apply(&mut self, edit: Edit) -> Outcome {
        self.doubt = self.doubt.max(self.doubt_after(&edit));
        match edit {
            Edit::All(edits) => edits.into_iter().try_for_each(|edit| self.apply(edit))?,
            Edit::Add(name, node) => self.add_first_as_output(&name, node)?,
            Edit::Wrap(operands, name, node) => self.wrap(&operands, &name, node)?,
            Edit::WrapEach(wraps) => self.wrap_each(wraps)?,
            Edit::Remove(names) => self.remove(&names),
            Edit::Dissolve(names) => self.dissolve(&names),
            Edit::Duplicate(names, offset) => self.duplicate(&names, offset)?,
            Edit::Paste(clip, offset) => self.paste(*clip, offset),
            Edit::Rename(old, new) => self.rename(&old, new)?,
            Edit::Place(places) => {
                for (name, at) in places {
                    self.node_mut(&name)?.at = Some(at);
                }
            }
            Edit::Mute(name, muted) => self.node_mut(&name)?.muted = muted,
            Edit::Comment(name, comment) => self.node_mut(&name)?.comment = comment,
            Edit::SetKind(name, kind) => {
                self.node_mut(&name)?.kind = kind;
                self.drop_lost_inputs(&name)?;
            }
            Edit::SetValue(pin, value) => self.set_value(pin, value)?,
            Edit::SetOutput(name) => self.set_output(name)?,
            Edit::SetFrame(title, frame) => set(self.parts_mut().1, title, frame),
            Edit::Connect(wire, pin, slot) => self.connect(wire, &pin, slot)?,
            Edit::Disconnect(wires) => self.disconnect(wires)?,
            Edit::Reorder(pin, from, to) => {
                let wire = self.wire(&pin, from)?.clone();
                self.disconnect(vec![(pin.clone(), from)])?;
                self.attach(wire, &pin, Some(to))?;
            }
            Edit::Insert(name, pin, slot) => self.insert(&name, &pin, slot)?,
            Edit::MakeGroup(names, name) => self.make_group(&names, &name)?,
            Edit::Ungroup(name) => self.ungroup(&name)?,
            Edit::Expose(pin) => self.expose(&pin)?,
            Edit::Import(from, group, at) => self.import(*from, &group, at)?,
            Edit::RenameGroup(old, new) => self.rename_group(&old, &new)?,
            Edit::RemoveGroup(name) => self.remove_group(&name)?,
            Edit::SetGroupInput(name, input) => self.set_group_input(name, input)?,
            Edit::RenameGroupInput(old, new) => self.rename_group_input(&old, &new)?,
            Edit::SetGroupOutput(name, wire) => self.set_group_output(name, wire)?,
            Edit::SetParameter(name, parameter) => self.set_parameter(name, parameter),
            Edit::RenameParameter(old, new) => self.rename_parameter(&old, &new)?,
            Edit::SetMaterial(id, material) => set(&mut self.scene.materials, id, material),
            Edit::SetLight(light) => self.scene.light = light,
            Edit::SetRender(render) => self.scene.render = render,
            Edit::SetUnit(unit_mm) => self.scene.unit_mm = unit_mm,
        }
        Ok(())
    }

    fn graph(&self) -> &Graph {
        self.group.as_ref().map_or(&self.scene.nodes, |name| &self.scene.groups[name].nodes)
    }

    fn parts_mut(&mut self) -> (&mut Graph, &mut Frames) {
        match self.group.as_ref().and_then(|name| self.scene.groups.get_mut(name)) {
            Some(group) => (&mut group.nodes, &mut group.frames),
            None => (&mut self.scene.nodes, &mut self.scene.frames),
        }
    }

    fn graph_mut(&mut self) -> &mut Graph {
        self.parts_mut().0
    }

    fn refusal(&self, node: &Name, message: impl Into<String>) -> Problem {
        Problem::new(message).on_node(self.group.as_ref(), node)
    }

    fn node(&self, name: &Name) -> Outcome<&Arc<Node>> {
        self.graph().get(name).ok_or_else(|| no_such_node(self.group.as_ref(), name))
    }

    fn node_mut(&mut self, name: &Name) -> Outcome<&mut Node> {
        let group = self.group.clone();
        self.graph_mut().get_mut(name).map(Arc::make_mut).ok_or_else(|| no_such_node(group.as_ref(), name))
    }

    fn kind(&self, name: &Name) -> Outcome<Arc<Kind>> {
        self.scene.kind_of(self.node(name)?).map_err(|problem| problem.on_node(self.group.as_ref(), name))
    }

    /// Runs `edit` in the top graph and then in each group.
    fn in_every_graph(&mut self, mut edit: impl FnMut(&mut Self)) {
        let groups: Vec<_> = self.scene.graphs().map(|(group, _)| group.cloned()).collect();
        let present = self.group.take();
        for group in groups {
            self.group = group;
            edit(self);
        }
        self.group = present;
    }

    /// Changes the nodes that `is_affected` picks, and leaves the rest shared with earlier states.
    fn update(&mut self, is_affected: impl Fn(&Node) -> bool, mut change: impl FnMut(&mut Node)) {
        for name in self.names_where(is_affected) {
            change(Arc::make_mut(&mut self.graph_mut()[&name]));
        }
    }

    /// In order.
    fn names_where(&self, test: impl Fn(&Node) -> bool) -> Vec<Name> {
        self.graph().iter().filter(|(_, node)| test(node)).map(|(name, _)| name.clone()).collect()
    }

    fn set_value(&mut self, pin: Pin, value: Option<Value>) -> Outcome {
        let is_text = matches!(value, Some(Value::Text(_)));
        set(&mut self.node_mut(&pin.node)?.values, pin.input, value);
        // Text can decide what inputs a node has.
        if is_text { self.drop_lost_inputs(&pin.node) } else { Ok(()) }
    }

    fn drop_lost_inputs(&mut self, name: &Name) -> Outcome {
        let kind = self.kind(name)?;
        let node = self.node_mut(name)?;
        node.values.retain(|name, value| kind.input(name).is_some_and(|input| check_value(input, value).is_ok()));
        node.wires.retain(|name, _| kind.input(name).is_some());
        Ok(())
    }
}
