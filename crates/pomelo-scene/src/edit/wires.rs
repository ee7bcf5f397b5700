//! Edits to wires, and to the output, which is a wire out of the graph.

use std::cmp::Reverse;

use super::{Draft, Outcome, Pin};
use crate::{Name, Node, Wire};

/// The output of a group that plays the part of a scene's output.
pub(super) const MAIN_OUTPUT: &str = "shape";

impl crate::Scene {
    /// The node that is drawn, or in a group the one behind the output named "shape".
    pub fn output_in(&self, group: Option<&Name>) -> Option<&Name> {
        group.map_or(self.output.as_ref(), |name| Some(&self.groups.get(name)?.outputs.get(MAIN_OUTPUT)?.node))
    }
}

pub(super) fn reads_from(node: &Node, is_source: impl Fn(&Wire) -> bool) -> bool {
    node.wires.values().flatten().any(is_source)
}

/// Replaces each wire into a node with the one that `map` gives, if any.
pub(super) fn map_wires(node: &mut Node, mut map: impl FnMut(&Wire) -> Option<Wire>) {
    node.wires.retain(|_, wires| {
        *wires = wires.iter().filter_map(&mut map).collect();
        !wires.is_empty()
    });
}

impl Draft {
    pub(super) fn output(&self) -> Option<&Name> {
        self.scene.output_in(self.group.as_ref())
    }

    pub(super) fn first_output_of(&self, name: &Name) -> Outcome<Wire> {
        let kind = self.kind(name)?;
        match kind.outputs.is_empty() {
            true => Err(self.refusal(name, "it has no output")),
            false => Ok(Wire::from_output(name, &kind, 0)),
        }
    }

    pub(super) fn gives_shape(&self, name: &Name) -> bool {
        self.kind(name).is_ok_and(|kind| kind.outputs.len() == 1 && kind.input("material").is_some())
    }

    pub(super) fn set_output(&mut self, name: Option<Name>) -> Outcome {
        if self.group.is_none() {
            self.scene.output = name;
            return Ok(());
        }
        let wire = name.map(|name| self.first_output_of(&name)).transpose()?;
        self.set_group_output(MAIN_OUTPUT.into(), wire)
    }

    /// Replaces every wire of the graph, those to its outputs included, with the one that `map` gives, if any.
    pub(super) fn rewire(&mut self, map: impl Fn(&Wire) -> Option<Wire>) {
        self.update(|node| reads_from(node, |wire| map(wire).as_ref() != Some(wire)), |node| map_wires(node, &map));
        let Some(group) = &self.group else {
            let old = self.scene.output.take().map(|name| self.first_output_of(&name).unwrap_or(Wire::from_node(name)));
            self.scene.output = old.and_then(|wire| map(&wire)).map(|wire| wire.node);
            return;
        };
        for (name, old) in self.scene.groups[group].outputs.clone() {
            let new = map(&old);
            if new.as_ref() != Some(&old) {
                self.set_group_output(name, new).expect("a group is being edited");
            }
        }
    }

    pub(super) fn wire(&self, pin: &Pin, slot: usize) -> Outcome<&Wire> {
        let wire = self.node(&pin.node)?.wires_into(&pin.input).get(slot);
        wire.ok_or_else(|| self.refusal(&pin.node, format!("`{}` has no such wire", pin.input)))
    }

    pub(super) fn attach(&mut self, wire: Wire, pin: &Pin, slot: Option<usize>) -> Outcome {
        let takes_many = self.kind(&pin.node)?.input(&pin.input).is_some_and(|input| input.many);
        let wires = self.node_mut(&pin.node)?.wires.entry(pin.input.clone()).or_default();
        if !takes_many {
            wires.clear();
        }
        wires.insert(slot.unwrap_or(usize::MAX).min(wires.len()), wire);
        Ok(())
    }

    /// Wiring the end of the graph onward moves the output along, so that the picture shows the result.
    pub(super) fn connect(&mut self, wire: Wire, pin: &Pin, slot: Option<usize>) -> Outcome {
        let is_used = |name: &Name| self.graph().values().any(|node| reads_from(node, |wire| wire.node == *name));
        let was_the_end = self.output().is_none_or(|output| *output == wire.node && !is_used(output));
        let moves_on =
            was_the_end && self.gives_shape(&wire.node) && self.gives_shape(&pin.node) && !is_used(&pin.node);
        self.attach(wire, pin, slot)?;
        if moves_on { self.set_output(Some(pin.node.clone())) } else { Ok(()) }
    }

    pub(super) fn disconnect(&mut self, mut wires: Vec<(Pin, usize)>) -> Outcome {
        wires.sort_by_key(|(_, slot)| Reverse(*slot));
        for (pin, slot) in wires {
            self.wire(&pin, slot)?;
            let node = self.node_mut(&pin.node)?;
            node.wires.entry(pin.input).or_default().remove(slot);
            node.wires.retain(|_, wires| !wires.is_empty());
        }
        Ok(())
    }

    /// The first input of a node that has room for `wire`.
    pub(super) fn free_pin(&self, name: &Name, flow: crate::Flow) -> Outcome<Pin> {
        let (node, kind) = (self.node(name)?, self.kind(name)?);
        let free = kind
            .inputs
            .iter()
            .find(|input| flow.fits(input.ty) && (input.many || node.wires_into(&input.name).is_empty()));
        let refusal = || self.refusal(name, format!("it has no free input for a {}", flow.ty().label()));
        free.map(|input| Pin::new(name, &input.name)).ok_or_else(refusal)
    }

    pub(super) fn insert(&mut self, name: &Name, pin: &Pin, slot: usize) -> Outcome {
        let incoming = self.wire(pin, slot)?.clone();
        let inlet = self.free_pin(name, self.scene.analyse(self.group.as_ref()).flow(&incoming))?;
        self.disconnect(vec![(pin.clone(), slot)])?;
        self.attach(incoming, &inlet, Some(0))?;
        self.attach(self.first_output_of(name)?, pin, Some(slot))
    }
}
