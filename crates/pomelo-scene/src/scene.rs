//! The whole document.

use std::collections::BTreeMap;
use std::sync::Arc;

use pomelo_nodes::Kind;

use crate::{Camera, Graph, Group, Light, Material, Name, Node, Problem, Render};

/// The newest version of the scene format.
pub const VERSION: u32 = 1;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Parameter {
    pub value: f32,
    pub min: f32,
    pub max: f32,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scene {
    /// The comment lines at the top of the file.
    pub comment: String,
    /// The node that is drawn.
    pub output: Option<Name>,
    pub camera: Camera,
    pub light: Light,
    pub render: Render,
    pub materials: BTreeMap<u16, Material>,
    pub parameters: BTreeMap<Name, Parameter>,
    pub groups: BTreeMap<Name, Group>,
    pub nodes: Graph,
}

impl Scene {
    /// What a node is. A group instance has the inputs and outputs of its group, in the order of their names.
    pub fn kind_of(&self, node: &Node) -> Result<Arc<Kind>, Problem> {
        pomelo_nodes::find(&node.kind).cloned().ok_or_else(|| Problem::new(format!("unknown kind {:?}", node.kind)))
    }
}
