//! Something wrong with a scene, and where.

use std::fmt;

use crate::Name;

#[derive(Clone, Debug, Default, PartialEq, Eq, thiserror::Error)]
pub struct Problem {
    pub message: String,
    /// The line of the file, counted from 1, where the scene came from one.
    pub line: Option<usize>,
    /// The group that holds `node`, if any does.
    pub group: Option<Name>,
    pub node: Option<Name>,
}

impl Problem {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), ..Self::default() }
    }

    pub fn on_node(self, group: Option<&Name>, node: &Name) -> Self {
        Self { group: group.cloned(), node: Some(node.clone()), ..self }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match (&self.node, &self.group) {
            (Some(node), Some(group)) => write!(out, "node {node:?} in group {group:?}: ")?,
            (Some(node), None) => write!(out, "node {node:?}: ")?,
            (None, Some(group)) => write!(out, "group {group:?}: ")?,
            (None, None) => {}
        }
        out.write_str(&self.message)
    }
}
