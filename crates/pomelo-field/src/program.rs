//! The flat, typed form of a scene.

use std::ops::{Index, Range};
use std::sync::Arc;

use glam::Vec4;
use pomelo_nodes::{Function, Kind};
use pomelo_scene::{Material, Name, Problem, Scene};
use smallvec::SmallVec;

use crate::kept::Kept;

/// The place of an operation in its program. An operation uses only earlier ones, except that one which varies from
/// point to point may use any that does not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id(pub u32);

impl Id {
    /// A zero that stands in where there is no value.
    pub const NOTHING: Self = Self(0);
    /// The point being evaluated, in the scene's space.
    pub const POINT: Self = Self(1);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// How often a value has to be computed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Rate {
    Constant,
    Frame,
    Point,
}

#[derive(Clone, Debug)]
pub struct Call {
    pub function: Arc<Function>,
    /// One for each parameter.
    pub args: SmallVec<[Id; 4]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Purpose {
    /// This output of a value node.
    Output(usize),
    /// The point at which a node's operands are evaluated.
    Space,
    /// Which copy is being visited.
    Index,
    /// A 2D shape's middle and depth: see [`Hooks::disc`](pomelo_nodes::Hooks::disc).
    Disc,
    /// A conversion, or the ends of a loop.
    Helper,
}

#[derive(Clone, Debug)]
pub enum Action {
    Point,
    Constant(Vec4),
    Time,
    /// The scene's parameter at this place in the order of names.
    Parameter(usize),
    /// A corner of a repeated shape's bounds, or the level at which they hold. The frame fills it in.
    Bound,
    Call(Call, Purpose),
    /// Opens a loop over a block of cells, and yields the current one. All up to its [`Form::Gather`] is the body.
    Cell {
        first: Id,
        last: Id,
    },
    Shape(Shape),
}

#[derive(Clone, Debug)]
pub enum Form {
    /// The call's point is first moved by `center` and turned by the quaternion `rotation`.
    Primitive {
        call: Call,
        center: Option<Id>,
        rotation: Option<Id>,
    },
    /// `cut` is a subtraction's `cut_material`.
    Combine {
        call: Call,
        share: Call,
        operands: [Id; 2],
        cut: Option<u16>,
    },
    Modify {
        call: Option<Call>,
        operand: Id,
    },
    /// Like `Modify`, but the surface stays where it is, so the node's rules do not apply.
    Adjust {
        call: Option<Call>,
        operand: Id,
    },
    /// Closes a loop, with the nearest of its copies.
    Gather {
        cell: Id,
        corners: [Id; 2],
        level: Id,
        operand: Id,
    },
}

#[derive(Clone, Debug)]
pub struct Shape {
    pub form: Form,
    /// Other than 0, the material of the whole shape.
    pub material: u16,
    pub color: Option<Id>,
    pub is_flat: bool,
}

impl Shape {
    pub fn operands(&self) -> &[Id] {
        match &self.form {
            Form::Primitive { .. } => &[],
            Form::Combine { operands, .. } => operands,
            Form::Modify { operand, .. } | Form::Adjust { operand, .. } | Form::Gather { operand, .. } => {
                std::slice::from_ref(operand)
            }
        }
    }

    /// What gives its distance.
    pub fn call(&self) -> Option<&Call> {
        match &self.form {
            Form::Primitive { call, .. } | Form::Combine { call, .. } => Some(call),
            Form::Modify { call, .. } | Form::Adjust { call, .. } => call.as_ref(),
            Form::Gather { .. } => None,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Op {
    pub action: Action,
    /// How many numbers it yields.
    pub width: u8,
    pub rate: Rate,
    /// Its place in [`Program::nodes`]. The first two operations have none.
    pub node: u32,
}

impl Op {
    pub fn shape(&self) -> Option<&Shape> {
        match &self.action {
            Action::Shape(shape) => Some(shape),
            _ => None,
        }
    }

    /// Calls `visit` with all that its value or distance is made from, and with `surfaces`, its surface too.
    pub fn each_source(&self, surfaces: bool, mut visit: impl FnMut(Id)) {
        let mut all = |ids: &[Id]| ids.iter().copied().for_each(&mut visit);
        match &self.action {
            Action::Call(call, _) => all(&call.args),
            Action::Cell { first, last } => all(&[*first, *last]),
            Action::Shape(shape) => {
                all(shape.operands());
                all(shape.call().map_or(&[], |call| &call.args));
                match &shape.form {
                    Form::Primitive { center, rotation, .. } => {
                        [center, rotation].iter().for_each(|id| all(id.as_slice()))
                    }
                    Form::Combine { share, .. } if surfaces => all(&share.args),
                    Form::Gather { cell, .. } => all(&[*cell]),
                    _ => {}
                }
                all(shape.color.filter(|_| surfaces).as_slice());
            }
            _ => {}
        }
    }
}

/// A node of the scene, in one space and one group instance.
#[derive(Clone, Debug)]
pub struct NodeUse {
    pub kind: Arc<Kind>,
    pub name: Name,
    pub group: Option<Name>,
    /// The group instance that it is inside, as a place in [`Program::nodes`].
    pub instance: Option<u32>,
    /// The point that it is evaluated at.
    pub point: Id,
    /// The operation behind each of the kind's inputs, or [`Id::NOTHING`] for one that has no number.
    pub inputs: SmallVec<[u32; 8]>,
    /// Its rows of [`Program::table`].
    pub table: Range<usize>,
}

impl NodeUse {
    /// How many plain nodes it counts as toward the limits.
    pub fn weight(&self) -> usize {
        self.kind.weight + self.table.len() / 200 + self.inputs.len() / 32
    }
}

#[derive(Clone, Debug)]
pub struct Program {
    /// What it was lowered from.
    pub scene: Scene,
    pub ops: Vec<Op>,
    pub nodes: Vec<NodeUse>,
    pub table: Vec<Vec4>,
    /// The shape that is drawn, unless the scene is empty.
    pub root: Option<Id>,
    pub(crate) kept: Kept,
}

impl Index<Id> for Program {
    type Output = Op;

    fn index(&self, id: Id) -> &Op {
        &self.ops[id.index()]
    }
}

impl Program {
    pub fn ids(&self) -> impl DoubleEndedIterator<Item = Id> + use<> {
        (0..self.ops.len() as u32).map(Id)
    }

    /// The shapes, each after its operands.
    pub fn shapes(&self) -> impl DoubleEndedIterator<Item = (Id, &Shape)> {
        self.ids().filter_map(|id| Some((id, self[id].shape()?)))
    }

    pub fn node(&self, id: Id) -> &NodeUse {
        &self.nodes[self[id].node as usize]
    }

    pub fn varies(&self, id: Id) -> bool {
        self[id].rate == Rate::Point
    }

    pub fn is_animated(&self) -> bool {
        self.ops.iter().any(|op| matches!(op.action, Action::Time))
    }

    /// Whether the output is a 2D shape.
    pub fn is_flat(&self) -> bool {
        self.root.is_some_and(|root| self.is_flat_at(root))
    }

    pub fn is_flat_at(&self, id: Id) -> bool {
        self[id].shape().is_some_and(|shape| shape.is_flat)
    }

    /// For each operation, whether the output's distance needs it, or with `surfaces`, its distance or surface.
    pub fn needed(&self, surfaces: bool) -> Vec<bool> {
        let mut needed = vec![false; self.ops.len()];
        self.root.inspect(|root| needed[root.index()] = true);
        let those = |vary: bool| self.ids().rev().filter(move |&id| self.varies(id) == vary);
        for id in those(true).chain(those(false)) {
            if needed[id.index()] {
                self[id].each_source(surfaces, |source| needed[source.index()] = true);
            }
        }
        needed
    }

    pub fn material(&self, id: u16) -> Material {
        self.scene.materials.get(&id).cloned().unwrap_or_default()
    }

    pub fn problem(&self, id: Id, message: impl Into<String>) -> Problem {
        let node = self.node(id);
        Problem::new(message).on_node(node.group.as_ref(), &node.name)
    }
}
