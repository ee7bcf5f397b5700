//! Undo and redo by snapshots, which share all that an edit leaves alone.

use std::collections::VecDeque;
use std::sync::Arc;

use pomelo_nodes::Value;

use crate::{Graph, Node, Scene};

/// Older steps are forgotten, so that memory stays level however long the work goes on.
const MOST_STEPS: usize = 1000;
const MOST_BYTES: usize = 256 << 20;
/// So many are kept however large they are.
const FEWEST_STEPS: usize = 10;

#[derive(Clone, Debug)]
struct State {
    scene: Scene,
    revision: u64,
    /// About how much memory the step to it keeps alive in the state before.
    bytes: usize,
}

#[derive(Clone, Debug)]
pub struct History {
    /// Oldest first.
    states: VecDeque<State>,
    now: usize,
    revisions: u64,
    /// Whether the present state is the middle of a drag, which the next state replaces.
    is_open: bool,
}

/// About how much memory a node takes. Each of its two maps has room for a dozen entries from the start.
fn bytes_of(node: &Node) -> usize {
    let of_value = |value: &Value| match value {
        Value::Text(text) => text.len(),
        Value::Rows(rows) => 56 * rows.len(),
        _ => 0,
    };
    let wires: usize = node.wires.values().map(|wires| size_of_val(&wires[..])).sum();
    1000 + node.comment.len() + wires + node.values.values().map(of_value).sum::<usize>()
}

/// About how much memory `old` does not share with `new`.
fn unshared_bytes(old: &Scene, new: &Scene) -> usize {
    let of_graph = |(group, graph): (_, &Graph)| -> usize {
        let kept = new.graph(group);
        if kept.is_some_and(|kept| kept.ptr_eq(graph)) {
            return 0;
        }
        // Both are in the order of their names.
        let mut kept = kept.into_iter().flatten().peekable();
        let is_lost = |&(name, node): &(_, &Arc<Node>)| {
            while kept.next_if(|&(other, own)| !Arc::ptr_eq(own, node) && other <= name).is_some() {}
            kept.next_if(|(_, own)| Arc::ptr_eq(own, node)).is_none()
        };
        graph.iter().filter(is_lost).map(|(_, node)| bytes_of(node)).sum()
    };
    // Only nodes are shared, so each state has its own lists of all else.
    let groups = old.groups.values().map(|group| 10 + group.inputs.len() + group.outputs.len() + group.frames.len());
    let listed = old.materials.len() + old.parameters.len() + old.frames.len() + groups.sum::<usize>();
    100 * listed + old.graphs().map(of_graph).sum::<usize>()
}

impl History {
    pub fn new(scene: Scene) -> Self {
        Self { states: [State { scene, revision: 0, bytes: 0 }].into(), now: 0, revisions: 0, is_open: false }
    }

    pub fn scene(&self) -> &Scene {
        &self.states[self.now].scene
    }

    /// A number that differs between states, and that undo brings back.
    pub fn revision(&self) -> u64 {
        self.states[self.now].revision
    }

    /// Makes `scene` the present. All that is recorded until [`Self::end_step`] is undone together.
    pub fn record(&mut self, scene: Scene) {
        if scene == *self.scene() {
            return;
        }
        self.now += usize::from(!self.is_open);
        self.revisions += 1;
        self.is_open = true;
        self.states.truncate(self.now);
        self.states.push_back(State { scene, revision: self.revisions, bytes: 0 });
    }

    pub fn end_step(&mut self) {
        if !std::mem::take(&mut self.is_open) {
            return;
        }
        self.states[self.now].bytes = unshared_bytes(&self.states[self.now - 1].scene, self.scene());
        let mut total = 0;
        let fits = |state: &&State| {
            total += state.bytes;
            total <= MOST_BYTES
        };
        let steps = self.states.iter().rev().take_while(fits).count().clamp(FEWEST_STEPS, MOST_STEPS).min(self.now);
        self.states.drain(..self.now - steps);
        self.now = steps;
    }

    pub fn can_undo(&self) -> bool {
        self.now > 0
    }

    pub fn can_redo(&self) -> bool {
        self.now + 1 < self.states.len()
    }

    pub fn undo(&mut self) {
        self.end_step();
        self.now -= usize::from(self.can_undo());
    }

    pub fn redo(&mut self) {
        self.end_step();
        self.now += usize::from(self.can_redo());
    }
}
