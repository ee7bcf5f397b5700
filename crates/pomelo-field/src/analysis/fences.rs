//! Lower bounds on distances, with which a shader can skip a far group and still get the same value.

use pomelo_nodes::{Aabb, Binding, Join};

use super::Analysis;
use crate::{Action, Call, Form, Id, Purpose, Shape};

/// Outside `bounds`, a shape's distance is at least `rate` times the distance to them.
#[derive(Clone, Copy, Debug)]
pub struct Fence {
    pub bounds: Aabb,
    pub rate: f32,
}

impl Fence {
    /// One that holds for both shapes.
    pub fn union(self, other: Self) -> Self {
        Self { bounds: self.bounds.union(other.bounds), rate: self.rate.min(other.rate) }
    }
}

impl Call {
    /// The operation that gives it its point.
    pub fn point(&self) -> Option<Id> {
        Some(self.args[self.function.params.iter().position(|param| param.binding == Binding::Point)?])
    }
}

impl Analysis<'_> {
    /// For each shape, a fence if one can be proven, and the point of the space that the shape is in.
    pub fn fences(self) -> Vec<(Option<Fence>, Option<Id>)> {
        let program = self.program;
        let mut found = vec![(None, None); program.ops.len()];
        let mut depths = vec![0u32; program.ops.len()];
        for (id, shape) in program.shapes() {
            let [a, b] = [0, 1].map(|side| shape.operands().get(side).unwrap_or(&Id::NOTHING).index());
            depths[id.index()] = depths[a].max(depths[b]) + 1;
            let fence = self.fence(id, shape, [found[a].0, found[b].0], depths[a] < depths[b]);
            let is_useful = |fence: &Fence| fence.rate > 0.0 && !fence.bounds.is_endless() && !fence.bounds.is_empty();
            let inner = found[a].1.or(found[b].1);
            let point = match (&shape.form, inner.map(|inner: Id| &program[inner])) {
                (Form::Primitive { call, .. }, _) => call.point(),
                (_, Some(op)) if op.node == program[id].node => match &op.action {
                    Action::Call(call, Purpose::Space) => call.point(),
                    _ => inner,
                },
                _ => inner,
            };
            found[id.index()] = (fence.filter(|fence| is_useful(fence) && !shape.is_flat), point);
        }
        found
    }

    fn fence(&self, id: Id, shape: &Shape, mut operands: [Option<Fence>; 2], second_is_deeper: bool) -> Option<Fence> {
        if let Form::Adjust { call, .. } = &shape.form {
            return operands[0].filter(|_| call.is_none());
        }
        let inner = operands.map(|fence| fence.map_or(Aabb::EMPTY, |fence| fence.bounds));
        let (rules, known) = (self.rules(id), self.known(id, 0.0, inner));
        let rate = match (rules.join, &shape.form) {
            (Some(Join::Union), _) => {
                // As with bounds, a blend is charged to its shallow side.
                let charged = operands[usize::from(!second_is_deeper)].as_mut()?;
                charged.bounds = charged.bounds.grown((rules.reach)(&known) / charged.rate);
                return Some(operands[0]?.union(operands[1]?));
            }
            (Some(Join::Intersection), _) => return operands[0].or(operands[1]),
            (Some(Join::Subtraction | Join::Marking), _) => return operands[0],
            (None, Form::Primitive { .. }) => 1.0,
            (None, Form::Combine { .. }) => return None,
            (None, _) => operands[0]?.rate,
        };
        Some(Fence { bounds: self.bounds_of(id, shape, 0.0, inner), rate: rate * (rules.growth)(&known) })
    }
}
