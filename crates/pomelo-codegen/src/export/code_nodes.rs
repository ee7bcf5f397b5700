//! What a code node declares starts with a hash of its text. In an export, the node's name stands there instead.

use std::sync::Arc;

use pomelo_field::{Id, Program};
use pomelo_nodes::USER_CODE_PREFIX;
use pomelo_nodes::code::CODE;
use pomelo_nodes::wgsl::{self, Item, Library};
use rustc_hash::FxHashMap;

use super::draft::item;
use crate::names::{Names, snake_case};

/// By hash, the name of the first node with each text, and one of its operations.
pub struct CodeNodes(FxHashMap<String, (String, Id)>);

/// The hash or the node's name, and then the user's own name.
fn parts(word: &str) -> Option<(&str, &str)> {
    word.strip_prefix(USER_CODE_PREFIX)?.split_once('_')
}

impl CodeNodes {
    pub fn of(program: &Program) -> Self {
        let (mut nodes, mut names) = (FxHashMap::default(), Names::new(&Library::default(), &[]));
        for id in program.ids().filter(|&id| id > Id::POINT && program.node(id).kind.name == CODE) {
            let node = program.node(id);
            let Some((hash, _)) = wgsl::words(&node.kind.formula).find_map(parts) else { continue };
            // With no underscore in it, no two nodes' declarations can end up with one name.
            let wish = snake_case(&node.name).replace('_', "");
            nodes.entry(hash.into()).or_insert_with(|| (names.claim(&wish, CODE).replace('_', "X"), id));
        }
        Self(nodes)
    }

    pub fn renamed(&self, own: Arc<Item>) -> Arc<Item> {
        let word = |word: &str| {
            let (hash, rest) = parts(word)?;
            Some(format!("{USER_CODE_PREFIX}{}_{rest}", self.0.get(hash)?.0))
        };
        match self.0.is_empty() {
            true => own,
            false => item(&wgsl::replace_words(&own.name, word), wgsl::replace_words(&own.text, word)),
        }
    }

    /// An operation of the node that a renamed declaration came from, even with a library's prefix before it.
    pub fn declaring(&self, declaration: &str) -> Option<Id> {
        let declares = |(name, _): &&(String, Id)| declaration.contains(&format!("{USER_CODE_PREFIX}{name}_"));
        self.0.values().find(declares).map(|(_, id)| *id)
    }
}
