//! Scenes that are the same in every cell of an endless grid, so that what is known of one cell holds for all.

use glam::Vec3;
use pomelo_nodes::{Aabb, Binding, Join, Known, Span};

use crate::{Action, Beyond, Choice, Entry, Form, Frame, Id, Program, Purpose, Shape, Tape};

#[derive(Clone, Debug)]
pub struct Lattice {
    /// The step along each axis that leaves every distance as it was, or 0.
    pub period: Vec3,
    /// One period along those axes, and all the copies along the others.
    pub cell: Aabb,
    /// The list that gives the surface beyond the cell along the others, where there are only planes.
    pub outside: Vec<Entry>,
}

impl Program {
    /// The lattice, if the output is a union of endless repeats that share one, and of planes that lie along it.
    pub fn lattice(&self, frame: &Frame, tape: &Tape) -> Option<Lattice> {
        let root = self.root.filter(|_| frame.extent.beyond == Beyond::Anything)?;
        let (mut period, mut copies, mut bounded_axes) = (None, Aabb::EMPTY, Vec3::ZERO);
        let (mut is_joined, mut has_plane) = (vec![false; self.ops.len()], vec![false; self.ops.len()]);
        is_joined[root.index()] = true;
        let shapes_distance = self.needed(false);
        for (id, shape) in self.shapes().rev() {
            if !is_joined[id.index()] {
                continue;
            }
            let (bounds, rules) = (frame.facts(id).bounds, self.node(id).kind.rules());
            match shape.form {
                Form::Gather { cell, .. } if !self.numbers_its_copies(cell, id, &shapes_distance) => {
                    let own =
                        self.period(frame, id).filter(|&own| own != Vec3::ZERO && *period.get_or_insert(own) == own)?;
                    let finite = |end: Vec3, other: Vec3| Vec3::select(own.cmpeq(Vec3::ZERO), end, other);
                    copies = copies.union(Aabb::new(finite(bounds.low, Vec3::ZERO), finite(bounds.high, own)));
                }
                _ if self.reads_the_point(shape) => return None,
                // A plane that faces along an axis is bounded along that one alone.
                Form::Primitive { .. }
                    if rules?.planar && (bounds.low.is_finite_mask() | bounds.high.is_finite_mask()).any() =>
                {
                    bounded_axes += Vec3::from(bounds.low.is_finite_mask() | bounds.high.is_finite_mask());
                    has_plane[id.index()] = true;
                }
                Form::Combine { operands, .. } if rules?.join == Some(Join::Union) => {
                    operands.iter().for_each(|operand| is_joined[operand.index()] = true);
                }
                Form::Adjust { operand, .. } => is_joined[operand.index()] = true,
                _ => return None,
            }
        }
        let period =
            period.filter(|period| period.dot(bounded_axes) == 0.0 && !copies.is_endless() && !copies.is_empty())?;
        for (id, shape) in self.shapes().filter(|(id, _)| is_joined[id.index()]) {
            has_plane[id.index()] |= shape.operands().iter().any(|operand| has_plane[operand.index()]);
        }
        let choice = |id: Id| match self[id].shape().map(Shape::operands) {
            Some(&[a, b]) if has_plane[a.index()] != has_plane[b.index()] => {
                [Choice::Second, Choice::First][usize::from(has_plane[a.index()])]
            }
            _ => Choice::Both,
        };
        let outside = if has_plane[root.index()] { tape.chosen(self, choice) } else { Vec::new() };
        Some(Lattice { period, cell: copies, outside })
    }

    /// Whether a loop's copies differ in shape by their index.
    fn numbers_its_copies(&self, cell: Id, gather: Id, shapes_distance: &[bool]) -> bool {
        (cell.0..gather.0).map(Id).any(|id| {
            matches!(self[id].action, Action::Call(_, Purpose::Index))
                && self[id].node == self[gather].node
                && shapes_distance[id.index()]
        })
    }

    /// Whether a shape's own inputs vary with position. A repeat's gap, which is as regular as the repeat, does not count.
    fn reads_the_point(&self, shape: &Shape) -> bool {
        let is_input = |binding| matches!(binding, Binding::Input(_));
        let mut given = shape.call().into_iter().flat_map(|call| call.function.params.iter().zip(&call.args));
        given.any(|(param, &arg)| is_input(param.binding) && self.varies(arg))
    }

    fn period(&self, frame: &Frame, gather: Id) -> Option<Vec3> {
        let node = self.node(gather);
        let exact = |&input: &u32| (!self.varies(Id(input))).then(|| Span::exactly(frame.value(Id(input)).truncate()));
        let color = node.kind.input_index("color")?;
        let spans = node.inputs[..color].iter().map(exact).collect::<Option<Vec<_>>>()?;
        let inputs: Vec<_> = (0..spans.len() as u32).collect();
        let known = Known {
            kind: &node.kind,
            spans: &spans,
            inputs: &inputs,
            table: &[],
            level: 0.0,
            operands: [Aabb::EMPTY; 2],
            is_flat: false,
        };
        Some((node.kind.rules()?.period)(&known))
    }
}
