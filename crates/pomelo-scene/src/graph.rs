//! Nodes, the wires between them, and groups of them.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec2;
use pomelo_nodes::{Input, Kind, Type, Typed, Value};

pub type Name = Arc<str>;

/// Nodes by name. A clone shares its contents, so keeping one for undo costs almost nothing.
pub type Graph = imbl::OrdMap<Name, Arc<Node>>;

/// Where a wire comes from.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Wire {
    pub node: Name,
    /// Given only for a node with several outputs.
    pub output: Option<Name>,
}

impl Wire {
    pub fn from_node(node: impl Into<Name>) -> Self {
        Self { node: node.into(), output: None }
    }

    /// The wire from an output of `node`, whose kind is `kind`.
    pub fn from_output(node: &Name, kind: &Kind, output: usize) -> Self {
        Self { node: node.clone(), output: (kind.outputs.len() > 1).then(|| kind.outputs[output].name.as_str().into()) }
    }

    /// Which output of its node, whose kind is `kind`, it leaves.
    pub fn output_index(&self, kind: &Kind) -> Option<usize> {
        match &self.output {
            Some(output) => kind.output_index(output),
            None => (kind.outputs.len() == 1).then_some(0),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Node {
    pub kind: Name,
    /// For the kind `group`: which one.
    pub group: Option<Name>,
    pub values: BTreeMap<Name, Value>,
    /// Never an empty list, and more than one wire only where the input takes many.
    pub wires: BTreeMap<Name, Vec<Wire>>,
    /// Its place on the canvas, once it has been placed.
    pub at: Option<Vec2>,
    /// Switched off without being unwired.
    pub muted: bool,
    /// The comment lines above it in the file, without their `//`.
    pub comment: String,
}

impl Node {
    pub fn new(kind: &str) -> Self {
        Self { kind: kind.into(), ..Self::default() }
    }

    pub fn instance_of(group: &Name) -> Self {
        Self { group: Some(group.clone()), ..Self::new("group") }
    }

    pub fn with_value(mut self, input: &str, value: Value) -> Self {
        self.values.insert(input.into(), value);
        self
    }

    /// Adds a wire after any that the input has.
    pub fn with_wire(mut self, input: &str, wire: Wire) -> Self {
        self.wires.entry(input.into()).or_default().push(wire);
        self
    }

    /// The typed value of an input, or else its default.
    pub fn value<'a>(&'a self, input: &'a Input) -> Option<&'a Value> {
        self.values.get(input.name.as_str()).or(input.default.as_ref())
    }

    pub fn wires_into(&self, input: &str) -> &[Wire] {
        self.wires.get(input).map_or(&[], Vec::as_slice)
    }

    /// The text typed into an input, such as the `name` of a `parameter` node.
    pub fn text(&self, input: &str) -> &str {
        match self.values.get(input) {
            Some(Value::Text(text)) => text,
            _ => "",
        }
    }

    /// Whether its outline or curve, if it has one, can be made. That can take a while.
    pub fn check_table(&self) -> Result<(), String> {
        let Some(kind) = pomelo_nodes::find(&self.kind) else { return Ok(()) };
        let values: Vec<_> = kind.inputs.iter().map(|input| self.value(input)).collect();
        kind.table.map_or(Ok(()), |table| table(&Typed { kind, values: &values }).map(drop))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct GroupInput {
    pub ty: Type,
    /// What an instance gets that neither types nor wires it. Shapes have none.
    pub value: Option<Value>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Group {
    /// Read inside the group by `input` nodes.
    pub inputs: BTreeMap<Name, GroupInput>,
    pub outputs: BTreeMap<Name, Wire>,
    pub nodes: Graph,
    pub frames: Frames,
}

/// A titled rectangle behind some nodes, which says what they are for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frame {
    pub at: Vec2,
    pub size: Vec2,
}

/// Frames by title.
pub type Frames = BTreeMap<Name, Frame>;
