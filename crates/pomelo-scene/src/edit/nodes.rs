//! Edits that add, remove and rename nodes.

use std::sync::Arc;

use glam::Vec2;
use rustc_hash::{FxHashMap, FxHashSet};

use super::wires::{map_wires, reads_from};
use super::{Draft, Outcome};
use crate::{Name, Node, Wire};

/// The new name of each of some nodes.
pub(super) type Renaming = FxHashMap<Name, Name>;

pub(super) fn renamed(wire: &Wire, names: &Renaming) -> Option<Wire> {
    names.get(&wire.node).map(|node| Wire { node: node.clone(), ..wire.clone() })
}

impl Draft {
    pub(super) fn add(&mut self, wanted: &str, node: Node) -> Name {
        let graph = self.scene.graph(self.group.as_ref());
        let name = self.namer.fresh(wanted, |name| graph.is_some_and(|graph| graph.contains_key(name)));
        self.graph_mut().insert(name.clone(), Arc::new(node));
        self.made.push(name.clone());
        name
    }

    pub(super) fn add_first_as_output(&mut self, wanted: &str, node: Node) -> Outcome {
        let name = self.add(wanted, node);
        if self.output().is_none() && self.gives_shape(&name) { self.set_output(Some(name)) } else { Ok(()) }
    }

    /// Adds copies of nodes. Wires among them follow the copies, and `outside` says what becomes of the others.
    pub(super) fn add_copies<'a>(
        &mut self,
        nodes: impl IntoIterator<Item = (&'a Name, &'a Arc<Node>)>,
        offset: Vec2,
        outside: impl Fn(&Wire) -> Option<Wire>,
    ) -> Renaming {
        let copy = |node: &Node| Node { at: node.at.map(|at| at + offset), ..node.clone() };
        let names: Renaming =
            nodes.into_iter().map(|(name, node)| (name.clone(), self.add(name, copy(node)))).collect();
        for name in names.values() {
            map_wires(Arc::make_mut(&mut self.graph_mut()[name]), |wire| {
                renamed(wire, &names).or_else(|| outside(wire))
            });
        }
        names
    }

    pub(super) fn wrap(&mut self, operands: &[Name], wanted: &str, node: Node) -> Outcome {
        let analysis = self.scene.analyse(self.group.as_ref());
        let wires = operands.iter().map(|name| self.first_output_of(name)).collect::<Outcome<Vec<_>>>()?;
        let name = self.add(wanted, node);
        let stand_in = self.first_output_of(&name)?;
        let wrapped: FxHashSet<_> = wires.iter().collect();
        // It takes the place of the first operand in each list, and the other operands leave those lists.
        let lists_one = |node: &Node| reads_from(node, |wire| wrapped.contains(wire));
        let is_operand: FxHashSet<_> = operands.iter().collect();
        for user in self.names_where(lists_one).iter().filter(|user| !is_operand.contains(user)) {
            for list in self.node_mut(user)?.wires.values_mut() {
                let Some(first) = list.iter().position(|wire| wrapped.contains(wire)) else { continue };
                list.retain(|wire| !wrapped.contains(wire));
                list.insert(first, stand_in.clone());
            }
        }
        if self.output().is_none_or(|output| is_operand.contains(output)) && self.gives_shape(&name) {
            self.set_output(Some(name.clone()))?;
        }
        wires.iter().try_for_each(|wire| self.attach(wire.clone(), &self.free_pin(&name, analysis.flow(wire))?, None))
    }

    pub(super) fn wrap_each(&mut self, wraps: Vec<(Name, Name, Node)>) -> Outcome {
        let (analysis, mut stand_ins) = (self.scene.analyse(self.group.as_ref()), FxHashMap::default());
        for (operand, wanted, node) in wraps {
            let name = self.add(&wanted, node);
            stand_ins.insert(self.first_output_of(&operand)?, self.first_output_of(&name)?);
        }
        self.rewire(|wire| Some(stand_ins.get(wire).unwrap_or(wire).clone()));
        stand_ins.into_iter().try_for_each(|(wire, stand_in)| {
            let pin = self.free_pin(&stand_in.node, analysis.flow(&wire))?;
            self.attach(wire, &pin, None)
        })
    }

    /// For each node that is going, the wire that carries what it was made from, past any others that are going.
    fn heirs(&self, going: &FxHashSet<&Name>) -> FxHashMap<Name, Wire> {
        let analysis = self.scene.analyse(self.group.as_ref());
        let mut heirs: FxHashMap<Name, Wire> = FxHashMap::default();
        for node in analysis.order.iter().map(|&index| &analysis.nodes[index]).filter(|node| going.contains(&node.name))
        {
            let mut sources = node.links.iter().map(|link| (&analysis.nodes[link.from], link.output));
            let heir = sources.find_map(|(from, output)| match going.contains(&from.name) {
                _ if !node.outputs.iter().all(|flow| *flow == from.outputs[output]) => None,
                true => heirs.get(&from.name).cloned(),
                false => Some(Wire::from_output(&from.name, &from.kind, output)),
            });
            heirs.extend(heir.map(|heir| (node.name.clone(), heir)));
        }
        heirs
    }

    fn take_out(&mut self, going: &FxHashSet<&Name>, heirs: &FxHashMap<Name, Wire>) {
        self.rewire(
            |wire| if going.contains(&wire.node) { heirs.get(&wire.node).cloned() } else { Some(wire.clone()) },
        );
        for name in going {
            self.graph_mut().remove(*name);
        }
    }

    /// If the output goes, what it was made from is shown instead.
    pub(super) fn remove(&mut self, names: &[Name]) {
        let going: FxHashSet<_> = names.iter().collect();
        if let Some(heir) =
            self.output().filter(|name| going.contains(name)).and_then(|name| self.heirs(&going).remove(name))
        {
            self.set_output(Some(heir.node)).expect("an heir has an output");
        }
        self.take_out(&going, &FxHashMap::default());
    }

    pub(super) fn dissolve(&mut self, names: &[Name]) {
        let going = names.iter().collect();
        self.take_out(&going, &self.heirs(&going));
    }

    pub(super) fn duplicate(&mut self, names: &[Name], offset: Vec2) -> Outcome {
        let originals = names.iter().map(|name| self.node(name).cloned()).collect::<Outcome<Vec<_>>>()?;
        let users = self.graph().clone();
        let copies = self.add_copies(names.iter().zip(&originals), offset, |wire| Some(wire.clone()));
        for (name, user) in users.iter().filter(|(name, _)| !copies.contains_key(*name)) {
            for (input, wires) in &user.wires {
                let joining: Vec<_> = wires.iter().filter_map(|wire| renamed(wire, &copies)).collect();
                if !joining.is_empty() && self.kind(name)?.input(input).is_some_and(|input| input.many) {
                    self.node_mut(name)?.wires.entry(input.clone()).or_default().extend(joining);
                }
            }
        }
        Ok(())
    }

    pub(super) fn rename(&mut self, old: &Name, new: Name) -> Outcome {
        let node = self.node(old)?.clone();
        if new == *old {
            return Ok(());
        }
        if self.graph().contains_key(&new) {
            return Err(self.refusal(old, format!("another node is named {new:?}")));
        }
        let names = Renaming::from_iter([(old.clone(), new.clone())]);
        self.rewire(|wire| renamed(wire, &names).or(Some(wire.clone())));
        self.graph_mut().remove(old);
        self.graph_mut().insert(new.clone(), node);
        self.made.push(new);
        Ok(())
    }
}
