//! The chosen nodes of the open graph.

use pomelo_scene::Name;
use rustc_hash::FxHashSet;

/// In the order of choosing, which decides what is subtracted from what.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    order: Vec<Name>,
    members: FxHashSet<Name>,
}

impl Selection {
    pub fn names(&self) -> &[Name] {
        &self.order
    }

    /// The one that the inspector shows.
    pub fn last(&self) -> Option<&Name> {
        self.order.last()
    }

    pub fn contains(&self, name: &str) -> bool {
        self.members.contains(name)
    }

    pub fn set(&mut self, names: impl IntoIterator<Item = Name>) {
        *self = Self::default();
        self.add(names);
    }

    pub fn add(&mut self, names: impl IntoIterator<Item = Name>) {
        self.order.extend(names.into_iter().filter(|name| self.members.insert(name.clone())));
    }

    pub fn toggle(&mut self, name: Name) {
        if self.contains(&name) { self.retain(|other| *other != name) } else { self.add([name]) }
    }

    pub fn retain(&mut self, keep: impl Fn(&Name) -> bool) {
        self.order.retain(&keep);
        self.members.retain(&keep);
    }
}
