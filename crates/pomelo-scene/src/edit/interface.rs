//! Edits to what is read by name: the scene's parameters, and a group's inputs and outputs.

use std::collections::BTreeMap;

use pomelo_nodes::{InputType, Type, Value};

use super::{Draft, Outcome, Pin, set};
use crate::check::{check_value, is_reserved};
use crate::{Group, GroupInput, Name, Node, Parameter, Problem, Wire, fresh_name};

/// The kinds that read something by name.
pub(super) const INPUT: &str = "input";
pub(super) const PARAMETER: &str = "parameter";

pub(super) fn reader(kind: &str, name: &Name) -> Node {
    Node::new(kind).with_value("name", Value::Text(name.clone()))
}

pub(super) fn read_by<'a>(node: &'a Node, kind: &str) -> Option<&'a str> {
    (*node.kind == *kind).then(|| node.text("name"))
}

pub(super) fn rename_key<V>(map: &mut BTreeMap<Name, V>, what: &str, old: &Name, new: &Name) -> Outcome {
    if new != old && map.contains_key(new) {
        return Err(Problem::new(format!("another {what} is named {new:?}")));
    }
    let value = map.remove(old).ok_or_else(|| Problem::new(format!("there is no {what} {old:?}")))?;
    map.insert(new.clone(), value);
    Ok(())
}

impl Draft {
    fn open_group(&mut self) -> Outcome<(Name, &mut Group)> {
        let open = self.group.clone().and_then(|name| Some((name.clone(), self.scene.groups.get_mut(&name)?)));
        open.ok_or_else(|| Problem::new("only a group has inputs and outputs"))
    }

    /// Renames what nodes read, and the nodes too where they are named after it.
    fn rename_read(&mut self, kind: &str, old: &Name, new: &Name) {
        let reads_it = |node: &Node| read_by(node, kind) == Some(old);
        if self.graph().get(old).is_some_and(|node| reads_it(node)) {
            // If the name is taken, the node keeps its own.
            _ = self.rename(old, new.clone());
            self.made.clear();
        }
        self.update(reads_it, |node| node.values = reader(kind, new).values);
    }

    /// Removes the nodes that read something. The inputs that they fed keep its value.
    fn remove_readers(&mut self, kind: &str, name: &str, value: Option<&Value>) {
        let readers = self.names_where(|node| read_by(node, kind) == Some(name));
        let is_fed = |wires: &[Wire]| readers.binary_search(&wires[0].node).is_ok();
        self.update(
            |node| node.wires.values().any(|wires| is_fed(wires)),
            |node| {
                let fed = node.wires.iter().filter(|(_, wires)| is_fed(wires));
                node.values.extend(fed.filter_map(|(input, _)| Some((input.clone(), value?.clone()))));
            },
        );
        self.remove(&readers);
    }

    pub(super) fn set_parameter(&mut self, name: Name, parameter: Option<Parameter>) {
        if let (None, Some(old)) = (parameter, self.scene.parameters.get(&name).copied()) {
            self.in_every_graph(|draft| draft.remove_readers(PARAMETER, &name, Some(&Value::Number(old.value))));
        }
        set(&mut self.scene.parameters, name, parameter);
    }

    pub(super) fn rename_parameter(&mut self, old: &Name, new: &Name) -> Outcome {
        rename_key(&mut self.scene.parameters, "parameter", old, new)?;
        self.in_every_graph(|draft| draft.rename_read(PARAMETER, old, new));
        Ok(())
    }

    pub(super) fn expose(&mut self, pin: &Pin) -> Outcome {
        let kind = self.kind(&pin.node)?;
        let input = kind.input(&pin.input).filter(|input| input.ty.takes_wire());
        let input = input.ok_or_else(|| self.refusal(&pin.node, format!("`{}` takes no wire", pin.input)))?;
        let value = self.node(&pin.node)?.value(input).cloned();
        let (kind, name) = match (self.open_group(), &value) {
            (Ok((_, group)), _) => {
                let ty = match (input.ty, &value) {
                    (InputType::Flat, _) => Type::Flat,
                    (InputType::Shape | InputType::Solid, _) => Type::Solid,
                    (InputType::Color, _) => Type::Color,
                    (InputType::Vector | InputType::Rotation, _) | (_, Some(Value::Vector(_))) => Type::Vector,
                    _ => Type::Number,
                };
                let name = fresh_name(&input.name, |name| group.inputs.contains_key(name) || is_reserved(name));
                group.inputs.insert(name.clone(), GroupInput { ty, value });
                (INPUT, name)
            }
            (_, Some(Value::Number(number))) => {
                let name = fresh_name(&input.name, |name| self.scene.parameters.contains_key(name));
                self.scene.parameters.insert(name.clone(), Parameter::around(*number));
                (PARAMETER, name)
            }
            _ => return Err(self.refusal(&pin.node, "a parameter is one number")),
        };
        let node = self.add(&name, reader(kind, &name));
        self.made.pop();
        self.attach(Wire::from_node(node), pin, None)
    }

    pub(super) fn set_group_input(&mut self, name: Name, input: Option<GroupInput>) -> Outcome {
        let (group_name, group) = self.open_group()?;
        let old = group.inputs.get(&name).map(|old| old.as_input(&name));
        let new = input.as_ref().map(|new| new.as_input(&name));
        set(&mut group.inputs, name.clone(), input);
        if new.is_none() {
            self.remove_readers(INPUT, &name, old.as_ref().and_then(|old| old.default.as_ref()));
        }
        if new.as_ref().map(|new| new.ty) != old.map(|old| old.ty) {
            self.update_instances(&group_name, |node| {
                let fits = |value: &Value| new.as_ref().is_some_and(|new| check_value(new, value).is_ok());
                node.values.retain(|input, value| *input != name || fits(value));
                node.wires.retain(|input, _| *input != name || new.is_some());
            });
        }
        Ok(())
    }

    pub(super) fn rename_group_input(&mut self, old: &Name, new: &Name) -> Outcome {
        let (group_name, group) = self.open_group()?;
        rename_key(&mut group.inputs, "input", old, new)?;
        self.rename_read(INPUT, old, new);
        self.update_instances(&group_name, |node| {
            _ = (rename_key(&mut node.values, "", old, new), rename_key(&mut node.wires, "", old, new));
        });
        Ok(())
    }

    /// Wires from the group's instances follow: they name their output only while there are several.
    pub(super) fn set_group_output(&mut self, name: Name, wire: Option<Wire>) -> Outcome {
        let (group_name, group) = self.open_group()?;
        let (first, count) = (group.outputs.keys().next().cloned(), group.outputs.len());
        set(&mut group.outputs, name, wire);
        let outputs = group.outputs.clone();
        if outputs.len() == count {
            return Ok(());
        }
        self.in_every_graph(|draft| {
            let instances = draft.names_where(|node| node.group.as_ref() == Some(&group_name));
            draft.rewire(|wire| match instances.binary_search(&wire.node) {
                Ok(_) => (wire.output.clone().or(first.clone()).filter(|output| outputs.contains_key(output)))
                    .map(|output| Wire { node: wire.node.clone(), output: (outputs.len() > 1).then_some(output) }),
                Err(_) => Some(wire.clone()),
            });
            // Without a shape to give, an instance has no `material` or `color`.
            instances.iter().for_each(|name| _ = draft.drop_lost_inputs(name));
        });
        Ok(())
    }
}
