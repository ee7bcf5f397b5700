//! Seeded random scenes for property tests. They draw on the whole catalogue, so a new kind is covered unlisted.

use std::sync::Arc;

use fastrand::Rng;
use glam::Vec3;
use pomelo_nodes::{Input, InputType, Kind, Role, Source, Type, Unit, Value, catalogue};

use crate::{Material, Name, Node, Parameter, Scene, Wire};

/// A valid scene of about `nodes` nodes, whose output is a solid around the origin.
pub fn scene(seed: u64, nodes: usize) -> Scene {
    let mut maker = Maker { rng: Rng::with_seed(seed), scene: Scene::default(), shapes: Vec::new() };
    for id in 1..=MATERIALS {
        let color = Vec3::from_array([(); 3].map(|()| maker.between(0.2, 1.0)));
        maker.scene.materials.insert(id, Material { color, ..Material::default() });
    }
    let value = maker.between(0.0, 1.0);
    maker.scene.parameters.insert(PARAMETER.into(), Parameter { value, min: 0.0, max: 1.0 });
    let kinds: Vec<_> = catalogue().iter().filter(|kind| kind.rules().is_some()).collect();
    while maker.scene.nodes.len() + 1 < nodes || !maker.shapes.iter().any(|shape| shape.ty == Type::Solid) {
        let primitive = maker.rng.bool();
        if let Some(kind) = maker.pick(kinds.iter().filter(|kind| kind.is_primitive() == primitive)) {
            maker.shape(kind);
        }
    }
    let solids = || maker.shapes.iter().filter(|shape| shape.ty == Type::Solid);
    let last = solids().next_back().map(|shape| &shape.name);
    let loose = solids().filter(|shape| !shape.is_used || Some(&shape.name) == last);
    let all = loose.fold(Node::new("union"), |all, shape| all.with_wire("shapes", Wire::from_node(shape.name.clone())));
    maker.scene.output = Some(maker.add(all));
    maker.scene
}

const MATERIALS: u16 = 4;
const PARAMETER: &str = "knob";
/// Sharing and copying multiply the work at each point, which must stay small for tests to be quick.
const MOST_COST: usize = 200;

struct Shape {
    name: Name,
    ty: Type,
    /// Roughly how many primitives one evaluation visits.
    cost: usize,
    is_used: bool,
}

struct Maker {
    rng: Rng,
    scene: Scene,
    shapes: Vec<Shape>,
}

impl Maker {
    fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.rng.f32()
    }

    fn chance(&mut self, probability: f32) -> bool {
        self.rng.f32() < probability
    }

    fn pick<T>(&mut self, items: impl Iterator<Item = T>) -> Option<T> {
        self.rng.choice(items.collect::<Vec<_>>())
    }

    fn add(&mut self, node: Node) -> Name {
        let name: Name = format!("{}_{}", node.kind, self.scene.nodes.len()).into();
        self.scene.nodes.insert(name.clone(), Arc::new(node));
        name
    }

    fn kind_of(&self, node: &Node) -> Arc<Kind> {
        self.scene.kind_of(node).expect("a kind's defaults are valid")
    }

    /// Adds a shape of this kind, if there are operands for it.
    fn shape(&mut self, kind: &Kind) -> Option<()> {
        let mut node = Node::new(&kind.name);
        let kind = self.kind_of(&node);
        let recent = self.shapes.len().saturating_sub(12)..self.shapes.len();
        let alike = self.rng.choice(recent.clone()).map_or(Type::Solid, |index| self.shapes[index].ty);
        let mut operands = Vec::new();
        for input in kind.inputs.iter().filter(|input| input.ty.is_shape()) {
            for _ in 0..if input.many { self.rng.usize(2..=3) } else { 1 } {
                let may_share = self.chance(0.2);
                let fits = |&index: &usize| {
                    let Shape { ty, is_used, .. } = self.shapes[index];
                    let is_free = may_share || !(is_used || operands.contains(&index));
                    is_free && if input.ty == InputType::Shape { ty == alike } else { input.ty.accepts(ty) }
                };
                let index = self.rng.choice(recent.clone().filter(fits).collect::<Vec<_>>())?;
                node = node.with_wire(&input.name, Wire::from_node(self.shapes[index].name.clone()));
                operands.push(index);
            }
        }
        let copies = if kind.hooks().cells.is_some() { 8 } else { 1 };
        let cost = copies * operands.iter().map(|&index| self.shapes[index].cost).sum::<usize>().max(1);
        if cost > MOST_COST {
            return None;
        }
        operands.iter().for_each(|&index| self.shapes[index].is_used = true);
        for input in &kind.inputs {
            let Some(value) = self.value(input) else { continue };
            if input.ty.takes_wire() && input.unit != Unit::Count && self.chance(0.08) {
                node = node.with_wire(&input.name, self.wobble(&value));
            }
            node = node.with_value(&input.name, value);
        }
        let name = self.add(node);
        self.shapes.push(Shape { name, ty: kind.outputs[0].ty.unwrap_or(alike), cost, is_used: false });
        Some(())
    }

    /// A value near the input's default, or none to leave it at that.
    fn value(&mut self, input: &Input) -> Option<Value> {
        match (input.ty, &input.default) {
            (InputType::Material, _) => self.chance(0.4).then(|| Value::Number(self.rng.u16(1..=MATERIALS).into())),
            (InputType::Color, _) => self.chance(0.15).then(|| Value::Vector([(); 3].map(|()| self.rng.f32()).into())),
            (_, Some(Value::Flag(_))) => Some(Value::Flag(self.rng.bool())),
            (_, Some(Value::Number(default))) => Some(Value::Number(self.near(*default, input, 0.1))),
            (_, Some(Value::Vector(default))) => Some(Value::Vector(
                input.nearest_valid(default.to_array().map(|default| self.near(default, input, 0.7)).into()),
            )),
            _ => None,
        }
    }

    /// A number near `default`. A length that defaults to zero goes as far as `reach`.
    fn near(&mut self, default: f32, input: &Input, reach: f32) -> f32 {
        let number = match input.unit {
            Unit::Count => (default * self.between(0.6, 1.4)).round(),
            Unit::Length if default != 0.0 => default * self.between(0.5, 1.1),
            _ if default != 0.0 => default * self.between(0.7, 1.3),
            Unit::Length => self.between(-reach, reach),
            Unit::Degrees => self.between(-60.0, 60.0),
            Unit::None | Unit::Scale => self.between(-0.3, 0.3),
        };
        number.clamp(input.range.0, input.range.1)
    }

    /// A wire that strays a little from `value`.
    fn wobble(&mut self, value: &Value) -> Wire {
        let driver = self.number(2);
        let wave = Wire::from_node(self.add(Node::new("sin").with_wire("x", driver)));
        let size = 0.1 * value.components().map_or(0.0, |value| value.abs().min_element());
        let small = self.add(Node::new("multiply").with_wire("a", wave).with_value("b", Value::Number(size)));
        Wire::from_node(
            self.add(Node::new("add").with_value("a", value.clone()).with_wire("b", Wire::from_node(small))),
        )
    }

    /// A wire that carries a number, from up to `depth` maths nodes in a row.
    fn number(&mut self, depth: usize) -> Wire {
        let wants_maths = depth > 0 && self.rng.bool();
        let usable = catalogue().iter().filter(|kind| match kind.role {
            Role::Value => wants_maths,
            Role::Source(source) => !wants_maths && source != Source::GroupInput,
            _ => false,
        });
        let mut node = Node::new(&self.pick(usable).expect("the catalogue has values").name);
        let kind = self.kind_of(&node);
        if let Role::Source(Source::Parameter) = kind.role {
            node = node.with_value("name", Value::Text(PARAMETER.into()));
        }
        if let Some(input) = kind.inputs.iter().find(|input| input.ty.takes_wire()).filter(|_| wants_maths) {
            node = node.with_wire(&input.name, self.number(depth - 1));
        }
        let output = self.rng.usize(..kind.outputs.len());
        let wire = Wire::from_output(&self.add(node), &kind, output);
        if kind.outputs[output].ty == Some(Type::Number) {
            return wire;
        }
        let split = Node::new("split").with_wire("vector", wire);
        let (kind, axis) = (self.kind_of(&split), self.rng.usize(..3));
        Wire::from_output(&self.add(split), &kind, axis)
    }
}

/// A small scene whose solid output depends on one node of this kind, and on each of its outputs. None for the kinds
/// that only mean something with a group.
pub fn showing(kind: &Kind, seed: u64) -> Option<Scene> {
    let mut maker = Maker { rng: Rng::with_seed(seed), scene: Scene::default(), shapes: Vec::new() };
    let shown = match kind.role {
        Role::Group | Role::Source(Source::GroupInput) => return None,
        Role::Shape(_) => maker.on_fresh_operands(kind),
        Role::Value | Role::Source(_) => maker.driven_ball(kind),
    };
    maker.scene.parameters.insert(PARAMETER.into(), Parameter { value: 0.3, min: 0.0, max: 1.0 });
    maker.scene.output = Some(shown);
    Some(maker.scene)
}

impl Maker {
    fn on_fresh_operands(&mut self, kind: &Kind) -> Name {
        let makes = |kind: &Kind, ty: Type| kind.outputs.first().is_some_and(|output| output.ty == Some(ty));
        let takes_flat = kind.inputs.iter().any(|input| input.ty == InputType::Flat);
        let ty = if takes_flat { Type::Flat } else { Type::Solid };
        let simplest: Vec<_> =
            catalogue().iter().filter(|kind| kind.is_primitive() && makes(kind, ty)).take(2).collect();
        for operand in simplest.iter().cycle().take(if kind.is_primitive() { 0 } else { 3 }) {
            self.shape(operand);
        }
        (0..100).find_map(|_| self.shape(kind)).expect("there are operands for it");
        if makes(kind, Type::Flat) {
            self.shapes = self.shapes.split_off(self.shapes.len() - 1);
            let takes_one_flat =
                |kind: &&Arc<Kind>| kind.inputs.iter().filter(|input| input.ty == InputType::Flat).count() == 1;
            let solidifier = catalogue().iter().filter(|kind| makes(kind, Type::Solid)).find(takes_one_flat);
            self.shape(solidifier.expect("something makes a solid of a 2D shape"));
        }
        self.shapes[self.shapes.len() - 1].name.clone()
    }

    /// A sphere whose centre is pushed about by each output of a value node, whose first input follows the position.
    fn driven_ball(&mut self, kind: &Kind) -> Name {
        let mut node = Node::new(&kind.name);
        let kind = self.kind_of(&node);
        for input in &kind.inputs {
            node.values.extend(self.value(input).map(|value| (input.name.as_str().into(), value)));
        }
        if let Role::Source(Source::Parameter) = kind.role {
            node = node.with_value("name", Value::Text(PARAMETER.into()));
        }
        if let Some(input) = kind.inputs.iter().find(|input| input.ty.takes_wire()) {
            let mut driver = Wire::from_node(self.add(Node::new("position")));
            if !input.ty.accepts(Type::Vector) || input.ty == InputType::Components && self.rng.bool() {
                driver = Wire {
                    output: Some("y".into()),
                    ..Wire::from_node(self.add(Node::new("split").with_wire("vector", driver)))
                };
            }
            node = node.with_wire(&input.name, driver);
        }
        let name = self.add(node);
        let mut sum = Wire::from_output(&name, &kind, 0);
        for output in 1..kind.outputs.len() {
            sum = Wire::from_node(
                self.add(Node::new("add").with_wire("a", sum).with_wire("b", Wire::from_output(&name, &kind, output))),
            );
        }
        let wave = Wire::from_node(self.add(Node::new("sin").with_wire("x", sum)));
        let push =
            Wire::from_node(self.add(Node::new("multiply").with_wire("a", wave).with_value("b", Value::Number(0.1))));
        self.add(Node::new("sphere").with_wire("center", push))
    }
}
