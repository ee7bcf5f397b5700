//! The selected nodes as things that stand somewhere. All of it is read from what their inputs declare.

use std::sync::Arc;

use glam::{Affine3A, BVec3, Quat, Vec3};
use pomelo_field::{Frame, Id, Program};
use pomelo_nodes::{Input, InputType, Kind, Unit, Value, euler};
use pomelo_scene::{Name, Node, Pin};
use rustc_hash::FxHashMap;

use super::sizes::{Size, finite, sizes};
use crate::Session;
use crate::timeline::keys::settable;
use crate::viewport::subject::Focus;

#[derive(Clone)]
pub struct Part {
    pub name: Name,
    pub node: Arc<Node>,
    pub kind: Arc<Kind>,
    /// For each input, its value at this time, and the components that can be changed.
    pub(super) values: Vec<(Vec3, BVec3)>,
    pub world_from_parent: Affine3A,
    /// What it turns and grows about, in its parent's space.
    pub pivot: Vec3,
    pub is_flat: bool,
    /// For a transform that is yet to be made: the node that it is to move.
    pub wraps: Option<Name>,
}

impl Part {
    pub fn value(&self, input: &str) -> Option<Vec3> {
        Some(self.values[self.kind.input_index(input)?].0)
    }

    pub fn free(&self, input: &str) -> BVec3 {
        self.kind.input_index(input).map_or(BVec3::FALSE, |index| self.values[index].1)
    }

    pub fn pin(&self, input: &str) -> Pin {
        Pin::new(&self.name, input)
    }

    /// The input that says where it is.
    pub fn place(&self) -> &'static str {
        if self.kind.input("translate").is_some() { "translate" } else { "center" }
    }

    pub fn position(&self) -> Vec3 {
        self.value(self.place()).unwrap_or_default()
    }

    /// In degrees about each axis.
    pub fn angles(&self) -> Vec3 {
        self.value("rotation").unwrap_or_default() * if self.is_flat { Vec3::Z } else { Vec3::ONE }
    }

    pub fn rotation(&self) -> Quat {
        euler(self.angles())
    }

    /// From the space that its sizes and points are given in.
    pub fn world_from_own(&self) -> Affine3A {
        self.world_from_parent * Affine3A::from_rotation_translation(self.rotation(), self.position())
    }

    /// Its lengths and points, apart from its place.
    pub fn lengths(&self) -> impl Iterator<Item = &Input> {
        let is_length = |input: &&Input| input.unit == Unit::Length && !matches!(input.ty, InputType::Rows(_));
        self.kind
            .inputs
            .iter()
            .filter(is_length)
            .filter(|input| input.name != self.place() && self.free(&input.name).any())
    }

    /// Whether a length is a place in a primitive, such as the end of a line.
    pub fn is_point(&self, input: &Input) -> bool {
        self.kind.is_primitive() && input.ty == InputType::Vector && input.range.0 < 0.0
    }

    /// Its lists of points.
    pub fn paths(&self) -> impl Iterator<Item = (&Input, &Arc<[Vec<f32>]>)> {
        self.kind.inputs.iter().filter_map(|input| match (input.ty, self.node.value(input)) {
            (InputType::Rows(2 | 3), Some(Value::Rows(rows))) => Some((input, rows)),
            _ => None,
        })
    }
}

pub struct Rig {
    /// What moves the selected shapes. The last is that of the one that was selected last.
    pub movers: Vec<Part>,
    /// That node itself, with its sizes, if it alone is selected.
    pub own: Option<(Part, Vec<Size>)>,
}

struct Survey<'a> {
    session: &'a Session,
    program: &'a Program,
    frame: &'a Frame,
    /// The shape that each selected node and its sole user end in, where they are used.
    shapes: FxHashMap<&'a Name, Option<Id>>,
    sole_users: Vec<Option<usize>>,
    near: Option<Vec3>,
}

impl Survey<'_> {
    /// A transform turns a shape about the origin, unless the shape lies elsewhere.
    fn pivot_of(&self, shape: Id) -> Vec3 {
        let bounds = finite(self.frame.facts(shape).bounds);
        if bounds.grown(0.05 * bounds.size().max_element()).contains(Vec3::ZERO) { Vec3::ZERO } else { bounds.center() }
    }

    fn part(&self, name: &Name) -> Option<Part> {
        let (shape, graph) = ((*self.shapes.get(name)?)?, &self.session.diagram.analysis);
        let (used, own) = (self.program.node(shape), graph.get(name).filter(|own| !own.node.muted)?);
        // An instance's inputs are not lowered with it, and mean whatever its group makes of them.
        let value = |(input, &id): (&Input, &u32)| match own.node.group {
            Some(_) => (Vec3::ZERO, BVec3::FALSE),
            None => (self.frame.value(Id(id)).truncate(), settable(graph, own, &input.name)),
        };
        let bounds = finite(self.frame.facts(shape).bounds);
        let near = self.near.unwrap_or(bounds.center());
        let anchor = if bounds.size() == Vec3::ZERO { bounds.grown(0.5) } else { bounds };
        let mut part = Part {
            name: name.clone(),
            node: own.node.clone(),
            kind: used.kind.clone(),
            values: used.kind.inputs.iter().zip(&used.inputs).map(value).collect(),
            world_from_parent: self.program.world_from_node(self.frame, self.program[shape].node, anchor, near),
            pivot: bounds.center(),
            is_flat: self.program.is_flat_at(shape),
            wraps: None,
        };
        if part.kind.is_primitive() && part.value(part.place()).is_some() {
            part.pivot = part.position();
        } else if let (Some(scale), Some(&[inner])) =
            (part.value("scale"), self.program[shape].shape().map(|shape| shape.operands()))
        {
            part.pivot = part.position() + part.rotation() * (scale * self.pivot_of(inner));
        }
        Some(part).filter(|part| part.world_from_parent.inverse().is_finite() && part.pivot.is_finite())
    }

    /// The node if it can move itself, or else the transform that alone uses it, or else a new transform.
    fn mover(&self, index: usize) -> Option<Part> {
        let diagram = &self.session.diagram;
        let name = &diagram.node(index).name;
        let own = self.part(name)?;
        if own.free(own.place()).any() {
            return Some(own);
        }
        let user = self.sole_users[index].and_then(|user| self.part(&diagram.node(user).name));
        user.filter(|user| user.free("translate").any()).or_else(|| {
            // A solo leaves out the transform, so nothing would be seen to move.
            self.session.viewing.solo.as_ref().is_none_or(|solo| !solo.nodes.contains(name)).then_some(())?;
            let kind = pomelo_nodes::find("transform")?.clone();
            let default =
                |input: &Input| (input.default.as_ref().and_then(Value::components).unwrap_or_default(), BVec3::TRUE);
            Some(Part {
                name: diagram.fresh_name(&format!("{name} moved")),
                node: Arc::new(Node::new(&kind.name)),
                values: kind.inputs.iter().map(default).collect(),
                kind,
                pivot: self.pivot_of(self.shapes[name]?),
                wraps: Some(name.clone()),
                ..own
            })
        })
    }
}

impl Rig {
    /// Of several uses of a node, it takes the one that was `clicked`, and of several copies, the one `near` a point.
    pub fn new(session: &Session, focus: &Focus, clicked: Option<u32>, near: Option<Vec3>) -> Option<Self> {
        focus.names.last()?;
        let (program, diagram) = (&*focus.subject.program, &session.diagram);
        let (selected, sole_users) = (diagram.indices(&focus.names).collect::<Vec<_>>(), diagram.sole_users());
        // What a selected node is made from moves with it.
        let is_carried = (selected.len() > 1).then(|| {
            diagram.upstream(selected.iter().flat_map(|&node| &diagram.node(node).links).map(|link| link.from))
        });
        let free =
            || selected.iter().copied().filter(|&node| is_carried.as_ref().is_none_or(|is_carried| !is_carried[node]));
        let wanted = free().chain(free().filter_map(|node| sole_users[node]));
        let mut shapes: FxHashMap<_, Option<Id>> = wanted.map(|node| (&diagram.node(node).name, None)).collect();
        for (id, _) in program.shapes().filter(|(id, _)| program.node(*id).group == focus.group) {
            let Some(chosen) = shapes.get_mut(&program.node(id).name) else { continue };
            if chosen.is_none_or(|chosen| program[id].node == program[chosen].node) || Some(program[id].node) == clicked
            {
                *chosen = Some(id);
            }
        }
        let free: Vec<_> = free().collect();
        let survey = Survey { session, program, frame: focus.subject.frame()?, shapes, sole_users, near };
        let movers: Vec<_> = free.into_iter().filter_map(|node| survey.mover(node)).collect();
        let own = match &focus.names[..] {
            [name] => survey.part(name).filter(|part| part.value("translate").is_none()).and_then(|part| {
                let sizes = sizes(program, survey.frame, survey.shapes[name]?, &part);
                Some((part, sizes))
            }),
            _ => None,
        };
        (!movers.is_empty()).then_some(Self { movers, own })
    }

    pub fn active(&self) -> &Part {
        self.movers.last().expect("a rig has a mover")
    }

    /// In the scene's space.
    pub fn pivot(&self) -> Vec3 {
        self.active().world_from_parent.transform_point3(self.active().pivot)
    }
}
