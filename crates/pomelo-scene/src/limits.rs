//! How large a scene may be. Within these, reading and checking one take time and memory in proportion to its size.

use pomelo_nodes::code::CODE;
use rustc_hash::FxHashSet;

use crate::{Name, Problem, Scene};

pub const MAX_FILE_BYTES: usize = 128 << 20;
/// In a file. Each stands for a field, a value or a wire, which takes far more memory than it does text.
pub const MAX_COMMAS: usize = 8_000_000;
/// In the scene and its groups together.
pub const MAX_NODES: usize = 500_000;
pub const MAX_NAME_BYTES: usize = 1000;
/// How deep groups may lie in one another.
pub const MAX_GROUP_DEPTH: usize = 64;
/// How many inputs a group may have, and how many outputs.
pub const MAX_GROUP_PINS: usize = 256;
/// How many different texts the code nodes may hold, each of which must be compiled.
pub const MAX_CODE_TEXTS: usize = 1000;
/// In those texts together.
pub const MAX_CODE_BYTES: usize = 2 << 20;

pub(crate) fn check_name(name: &str) -> Result<(), String> {
    match name.len() <= MAX_NAME_BYTES {
        true => Ok(()),
        false => Err(format!("the name that starts \"{name:.20}\" is longer than {MAX_NAME_BYTES} bytes")),
    }
}

impl Scene {
    /// The first limit that the scene is past, found without doing the work that it would take.
    pub(crate) fn check_size(&self) -> Result<(), Problem> {
        let count = self.node_count();
        if count > MAX_NODES {
            return Err(Problem::new(format!("the scene has {count} nodes, and the limit is {MAX_NODES}")));
        }
        for (name, group) in &self.groups {
            if group.inputs.len().max(group.outputs.len()) > MAX_GROUP_PINS {
                let message = format!("a group may have at most {MAX_GROUP_PINS} inputs, and as many outputs");
                return Err(Problem::new(message).in_group(Some(name)));
            }
        }
        self.names().try_for_each(|name| check_name(name)).map_err(Problem::new)?;
        let nodes = self.graphs().flat_map(|(_, graph)| graph.values());
        let texts: FxHashSet<_> = nodes.filter(|node| *node.kind == *CODE).map(|node| node.text(CODE)).collect();
        if texts.len() > MAX_CODE_TEXTS || texts.iter().map(|text| text.len()).sum::<usize>() > MAX_CODE_BYTES {
            return Err(Problem::new(format!(
                "code nodes may hold at most {MAX_CODE_TEXTS} different texts, of {} MiB in all. Nodes with the same \
                 text count once",
                MAX_CODE_BYTES >> 20
            )));
        }
        Ok(())
    }

    fn names(&self) -> impl Iterator<Item = &Name> {
        let of_groups = self.groups.iter().flat_map(|(name, group)| {
            [name].into_iter().chain(group.inputs.keys()).chain(group.outputs.keys()).chain(group.frames.keys())
        });
        let of_nodes = self.graphs().flat_map(|(_, graph)| graph.keys());
        of_nodes.chain(of_groups).chain(self.parameters.keys()).chain(self.frames.keys())
    }
}
