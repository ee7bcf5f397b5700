//! Nodes, the wires between them, and groups of them.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec2;
use pomelo_nodes::{Input, Type, Value};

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
    /// The comment lines above it in the file.
    pub comment: String,
}

impl Node {
    pub fn new(kind: &str) -> Self {
        Self { kind: kind.into(), ..Self::default() }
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
}
