//! What a node is, which for a group instance or a code node depends on the scene.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use pomelo_nodes::code::{self, CODE};
use pomelo_nodes::{Category, Input, InputType, Kind, Output, Role, Source, Type, Value};
use rustc_hash::FxHashMap;

use crate::limits::MAX_GROUP_DEPTH;
use crate::{Group, GroupInput, Material, Name, Node, Problem, Scene, Wire, unknown};

/// [`Scene::kind_of`] for many nodes of one scene. The instances of a group share one kind, which may be large.
#[derive(Default)]
pub struct Kinds(FxHashMap<(Name, Name), Arc<Kind>>);

impl Kinds {
    pub fn of(&mut self, scene: &Scene, node: &Node) -> Result<Arc<Kind>, Problem> {
        let Some(group) = &node.group else { return scene.kind_of(node) };
        Ok(match self.0.entry((node.kind.clone(), group.clone())) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(new) => new.insert(scene.kind_of(node)?).clone(),
        })
    }
}

impl Scene {
    /// A group instance has the inputs and outputs of its group, in the order of their names.
    /// A code node has those of its function.
    pub fn kind_of(&self, node: &Node) -> Result<Arc<Kind>, Problem> {
        let kind = pomelo_nodes::find(&node.kind).ok_or_else(|| unknown_kind(&node.kind))?;
        match (kind.role, &node.group) {
            (Role::Group, Some(name)) => match self.groups.get(name) {
                Some(group) => Ok(Arc::new(self.instance_kind(kind, group))),
                None => Err(Problem::new(unknown("group", name, self.groups.keys())).at_field("group")),
            },
            (Role::Group, None) => Err(Problem::new("it does not say which group: add `group: \"name\"`")),
            (_, Some(_)) => Err(Problem::new("only the kind \"group\" has the field `group`").at_field("group")),
            (_, None) if kind.name == CODE => code_kind(kind, node),
            (_, None) => Ok(kind.clone()),
        }
    }

    fn instance_kind(&self, base: &Kind, group: &Group) -> Kind {
        let mut kind = Kind::new(&base.name, Category::Group, Role::Group, &base.help);
        kind.inputs = group.inputs.iter().map(|(name, input)| input.as_input(name)).collect();
        let mut gives_shape = false;
        for (name, wire) in &group.outputs {
            let (ty, is_shape) = self.declared_type(group, wire).unwrap_or_default();
            gives_shape |= is_shape;
            kind.outputs.push(Output { name: name.to_string(), ty, rule: None });
        }
        if gives_shape {
            kind.inputs.extend(Input::surface());
        }
        kind
    }

    /// The type of a wire in `group` where it needs no inference, and whether it is a shape.
    fn declared_type<'a>(&'a self, mut group: &'a Group, mut wire: &'a Wire) -> Option<(Option<Type>, bool)> {
        for _ in 0..MAX_GROUP_DEPTH {
            let node = group.nodes.get(&wire.node)?;
            if let Some(inner) = &node.group {
                group = self.groups.get(inner)?;
                wire = wire.output.as_ref().map_or(group.outputs.values().next(), |name| group.outputs.get(name))?;
                continue;
            }
            // Only an instance's kind asks for this, so it recurses no further.
            let kind = self.kind_of(node).ok()?;
            let ty = match kind.role {
                Role::Source(Source::GroupInput) => Some(group.inputs.get(node.text("name"))?.ty),
                _ => kind.outputs[wire.output_index(&kind)?].ty,
            };
            return Some((ty, kind.rules().is_some() || ty.is_some_and(Type::is_shape)));
        }
        None
    }
}

fn code_kind(listed: &Kind, node: &Node) -> Result<Arc<Kind>, Problem> {
    let Some(Value::Text(text)) = listed.input(CODE).and_then(|input| node.value(input)) else {
        return Err(Problem::new(format!("`{CODE}` must be text in quotes")).at_field(CODE));
    };
    code::compile(text)
        .map_err(|error| Problem { code_line: error.line, ..Problem::new(error.to_string()).at_field(CODE) })
}

fn unknown_kind(name: &str) -> Problem {
    let kinds = pomelo_nodes::catalogue();
    let message = match kinds.iter().find(|kind| kind.synonyms.contains(&name)) {
        _ if name.is_empty() => "it has no `kind`".into(),
        Some(meant) => unknown("kind", name, [&meant.name]),
        None => unknown("kind", name, kinds.iter().map(|kind| &kind.name)),
    };
    Problem::new(message).at_field("kind")
}

impl GroupInput {
    /// The input that an instance has for it.
    pub fn as_input(&self, name: &str) -> Input {
        let (ty, fallback) = match self.ty {
            Type::Number => (InputType::Number, Some(Value::Number(0.0))),
            Type::Vector => (InputType::Vector, Some(Value::Vector(glam::Vec3::ZERO))),
            Type::Color => (InputType::Color, Some(Value::Vector(Material::default().color))),
            Type::Flat => (InputType::Flat, None),
            Type::Solid => (InputType::Solid, None),
        };
        Input::new(name, ty, self.value.clone().or(fallback), "")
    }
}
