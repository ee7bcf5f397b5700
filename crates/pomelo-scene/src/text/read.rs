//! From the syntax tree to a scene.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec2;
use pomelo_nodes::code::CODE;
use pomelo_nodes::{Type, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::comments;
use super::literal::{Literal, takes_2d_point};
use super::syntax::{self, Entry};
use crate::limits::check_name;
use crate::problem::Problems;
use crate::{Frame, Frames, Graph, Group, GroupInput, Material, Name, Node, Parameter, Problem, Scene, Wire, unknown};

/// A group, a node and a field, as a [`Problem`] names them.
type Place = (Option<Name>, Option<Name>, Option<Name>);

/// The line on which each part of a scene was read.
#[derive(Clone, Debug, Default)]
pub struct Lines(FxHashMap<Place, usize>);

impl Lines {
    pub fn locate(&self, problem: Problem) -> Problem {
        let line_of = |field| self.0.get(&(problem.group.clone(), problem.node.clone(), field)).copied();
        Problem { line: problem.line.or_else(|| line_of(problem.field.clone())).or_else(|| line_of(None)), ..problem }
    }
}

/// The scene in `tree`, which was parsed from `text`, as far as it can be read.
pub fn scene(text: &str, tree: &Entry) -> (Scene, Lines, Problems) {
    let line_ends = text.match_indices('\n').map(|(at, _)| at).collect();
    let mut reader = Reader { text, line_ends, ..Reader::default() };
    (reader.scene(tree), reader.lines, reader.problems)
}

#[derive(Default)]
struct Reader<'a> {
    text: &'a str,
    line_ends: Vec<usize>,
    problems: Problems,
    lines: Lines,
    /// The group and the node being read, and that node's line.
    group: Option<Name>,
    node: Option<(Name, usize)>,
    names: FxHashSet<Name>,
}

impl Reader<'_> {
    fn line(&self, part: &str) -> usize {
        let at = syntax::offset(self.text, part);
        1 + self.line_ends.partition_point(|&end| end < at)
    }

    fn report(&mut self, entry: &Entry, message: impl FnOnce() -> String) {
        let (line, group) = (Some(self.line(entry.key)), self.group.clone());
        let node = self.node.clone().map(|(name, _)| name);
        self.problems.add(|| Problem { line, group, node, ..Problem::new(message()) });
    }

    /// Remembers an entry's line, for problems that checking finds.
    fn note(&mut self, entry: &Entry, field: Option<&str>) {
        let (line, (node, node_line)) = (self.line(entry.key), self.node.clone().unzip());
        if field.is_none() || node_line != Some(line) {
            self.lines.0.insert((self.group.clone(), node, field.map(Into::into)), line);
        }
    }

    fn literal<T: Literal>(&mut self, entry: &Entry) -> Option<T> {
        let read = T::read(entry.plain);
        if read.is_none() {
            self.report(entry, || format!("`{}` must be {}", entry.key.trim_matches('"'), T::expected(entry.plain)));
        }
        read
    }

    fn set<T: Literal>(&mut self, target: &mut T, entry: &Entry) {
        if let Some(value) = self.literal(entry) {
            *target = value;
        }
    }

    /// Visits the valid fields of a struct, whose own name in problems is `path`.
    fn fields(&mut self, whole: &Entry, path: &str, mut visit: impl FnMut(&mut Self, &Entry)) {
        let mut seen = 0u32;
        for field in &whole.entries {
            match whole.fields.iter().position(|(name, _)| *name == field.key) {
                None => self.report(field, || unknown("field", field.key, whole.fields.iter().map(|(name, _)| name))),
                Some(index) if seen >> index & 1 == 1 => {
                    self.report(field, || format!("`{}` is given twice", field.key))
                }
                Some(index) => {
                    seen |= 1 << index;
                    match path {
                        "" => self.note(field, Some(field.key)),
                        _ => self.note(field, Some(&format!("{path}.{}", field.key))),
                    }
                    visit(self, field);
                }
            }
        }
    }

    /// Reads a map whose keys each name a `what`.
    fn map<K: Literal + Ord + ToString, V>(
        &mut self,
        whole: &Entry,
        what: &str,
        mut read: impl FnMut(&mut Self, &K, &Entry) -> Option<V>,
    ) -> BTreeMap<K, V> {
        let mut map = BTreeMap::new();
        for entry in &whole.entries {
            match K::read(entry.key) {
                None => self.report(entry, || format!("the key of each {what} must be {}", K::expected(entry.key))),
                Some(key) if let Err(message) = check_name(&key.to_string()) => self.report(entry, || message),
                Some(key) if map.contains_key(&key) => {
                    self.report(entry, || format!("the {what} {} is given twice", key.text()))
                }
                Some(key) => map.extend(read(self, &key, entry).map(|value| (key, value))),
            }
        }
        map
    }

    fn named<T>(
        &mut self,
        whole: &Entry,
        what: &str,
        read: impl Fn(&mut Self, &str, &Entry) -> Option<T>,
    ) -> BTreeMap<Name, T> {
        let read = self.map(whole, what, |reader, name: &Name, entry| {
            reader.note(entry, Some(name));
            read(reader, name, entry)
        });
        read.into_iter().map(|(name, value)| (self.shared(name), value)).collect()
    }

    fn literals<T: Literal>(&mut self, whole: &Entry, what: &str) -> BTreeMap<Name, T> {
        self.named(whole, what, |reader, _, entry| reader.literal(entry))
    }

    /// A point of a 2D shape is two numbers. What a code node takes is not known yet, so it may have two anywhere.
    fn values(&mut self, whole: &Entry, kind: &str) -> BTreeMap<Name, Value> {
        self.named(whole, "value", |reader, name, entry| {
            let pair = (kind == CODE || takes_2d_point(kind, name)).then(|| Vec2::read(entry.plain)).flatten();
            pair.map(|pair| Value::Vector(pair.extend(0.0))).or_else(|| reader.literal(entry))
        })
    }

    /// With one copy of each kind's and input's name, a large scene is lowered from the cache.
    fn shared(&mut self, name: Name) -> Name {
        self.names.get(&name).cloned().unwrap_or_else(|| {
            self.names.insert(name.clone());
            name
        })
    }

    fn scene(&mut self, tree: &Entry) -> Scene {
        let mut scene = Scene { comment: comments::leading(self.text), ..Scene::default() };
        let (camera, light, render) = (&mut scene.camera, &mut scene.light, &mut scene.render);
        self.fields(tree, "", |reader, part| match part.key {
            "output" => reader.set(&mut scene.output, part),
            "unit_mm" => reader.set(&mut scene.unit_mm, part),
            "camera" => reader.fields(part, "camera", |reader, field| match field.key {
                "eye" => reader.set(&mut camera.eye, field),
                "target" => reader.set(&mut camera.target, field),
                "fov" => reader.set(&mut camera.fov, field),
                "up" => reader.set(&mut camera.up, field),
                _ => reader.set(&mut camera.orthographic, field),
            }),
            "light" => reader.fields(part, "light", |reader, field| match field.key {
                "position" => reader.set(&mut light.position, field),
                "ambient" => reader.set(&mut light.ambient, field),
                "shadow_sharpness" => reader.set(&mut light.shadow_sharpness, field),
                "shadow_start" => reader.set(&mut light.shadow_start, field),
                _ => reader.set(&mut light.shadow_reach, field),
            }),
            "render" => reader.fields(part, "render", |reader, field| match field.key {
                "look" => reader.set(&mut render.look, field),
                "shadows" => reader.set(&mut render.shadows, field),
                "aa" => reader.set(&mut render.aa, field),
                "max_steps" => reader.set(&mut render.max_steps, field),
                _ => reader.set(&mut render.background, field),
            }),
            "materials" => scene.materials = reader.map(part, "material", Self::material),
            "parameters" => scene.parameters = reader.map(part, "parameter", Self::parameter),
            "groups" => scene.groups = reader.map(part, "group", Self::group),
            "nodes" => scene.nodes = reader.nodes(part),
            "frames" => scene.frames = reader.frames(part),
            _ => {}
        });
        scene
    }

    fn material(&mut self, id: &u16, entry: &Entry) -> Option<Material> {
        let (mut material, path) = (Material::default(), format!("materials.{id}"));
        self.note(entry, Some(&path));
        self.fields(entry, &path, |reader, field| match field.key {
            "name" => reader.set(&mut material.name, field),
            "color" => reader.set(&mut material.color, field),
            "roughness" => reader.set(&mut material.roughness, field),
            "metal" => reader.set(&mut material.metal, field),
            _ => reader.set(&mut material.emission, field),
        });
        Some(material)
    }

    fn parameter(&mut self, name: &Name, entry: &Entry) -> Option<Parameter> {
        let (mut value, mut min, mut max, path) = (None, None, None, format!("parameters.{name}"));
        self.note(entry, Some(&path));
        self.fields(entry, &path, |reader, field| match field.key {
            "value" => reader.set(&mut value, field),
            "min" => reader.set(&mut min, field),
            _ => reader.set(&mut max, field),
        });
        let around = Parameter::around(value.or(min).unwrap_or(0.0));
        Some(Parameter { min: min.unwrap_or(around.min), max: max.unwrap_or(around.max), ..around })
    }

    fn group(&mut self, name: &Name, entry: &Entry) -> Option<Group> {
        let mut group = Group::default();
        self.group = Some(name.clone());
        self.note(entry, None);
        self.fields(entry, "", |reader, field| match field.key {
            "inputs" => group.inputs = reader.map(field, "input", Self::group_input),
            "outputs" => group.outputs = reader.literals(field, "output"),
            "nodes" => group.nodes = reader.nodes(field),
            _ => group.frames = reader.frames(field),
        });
        self.group = None;
        Some(group)
    }

    fn group_input(&mut self, name: &Name, entry: &Entry) -> Option<GroupInput> {
        let mut input = GroupInput { ty: Type::Number, value: None };
        self.note(entry, Some(name));
        self.fields(entry, name, |reader, field| match field.key {
            "type" => reader.set(&mut input.ty, field),
            _ => input.value = reader.literal(field),
        });
        Some(input)
    }

    fn frames(&mut self, whole: &Entry) -> Frames {
        self.map(whole, "frame", |reader, title: &Name, entry| {
            let (mut frame, path) =
                (Frame { at: Vec2::ZERO, size: glam::vec2(400.0, 300.0) }, format!("frames.{title}"));
            reader.note(entry, Some(&path));
            reader.fields(entry, &path, |reader, field| match field.key {
                "at" => reader.set(&mut frame.at, field),
                _ => reader.set(&mut frame.size, field),
            });
            Some(frame)
        })
    }

    fn nodes(&mut self, whole: &Entry) -> Graph {
        // A comment that ends a node's line is about that node, though the parser hands it to the next.
        let mut previous: Option<Name> = None;
        let mut afterthoughts = Vec::new();
        let mut nodes = self.map(whole, "node", |reader, name: &Name, entry| {
            let mut above = entry.before;
            let preceding = reader.text[..syntax::offset(reader.text, above)].trim_end_matches([' ', '\t']);
            if let (Some(previous), Some((same_line, rest))) = (previous.replace(name.clone()), above.split_once('\n'))
                && same_line.trim_start().starts_with("//")
                && !preceding.ends_with('\n')
            {
                afterthoughts.push((previous, comments::leading(same_line)));
                above = rest;
            }
            Some(Node { comment: comments::leading(above), ..reader.node(name, entry) })
        });
        for (name, afterthought) in afterthoughts {
            nodes
                .entry(name)
                .and_modify(|node| node.comment = format!("{}\n{afterthought}", node.comment).trim().into());
        }
        nodes.into_iter().map(|(name, node)| (name, Arc::new(node))).collect()
    }

    fn node(&mut self, name: &Name, entry: &Entry) -> Node {
        let mut node = Node::default();
        self.node = Some((name.clone(), self.line(entry.key)));
        self.note(entry, None);
        let kind = entry.entries.iter().find(|field| field.key == "kind").and_then(|field| String::read(field.plain));
        self.fields(entry, "", |reader, field| match field.key {
            "kind" => reader.set(&mut node.kind, field),
            "group" => reader.set(&mut node.group, field),
            "values" => node.values = reader.values(field, kind.as_deref().unwrap_or_default()),
            "wires" => node.wires = reader.literals::<Vec<Wire>>(field, "wire"),
            "muted" => reader.set(&mut node.muted, field),
            _ => reader.set(&mut node.at, field),
        });
        node.wires.retain(|_, wires| !wires.is_empty());
        node.kind = self.shared(node.kind);
        self.node = None;
        node
    }
}
