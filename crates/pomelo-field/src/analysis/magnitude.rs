//! How large the numbers get that formulas round. A shape that is only moved far away is rounded no more than one at the
//! origin, because subtracting its place is exact. One that is turned or scaled out there is.

use pomelo_nodes::EMPTY_DISTANCE;

use super::Analysis;
use crate::{Form, Id, Shape};

impl Analysis<'_> {
    pub(super) fn magnitude(&self) -> f32 {
        let shown = self.program.shapes().filter(|(id, _)| self.levels[id.index()].is_some());
        shown.map(|(id, shape)| self.magnitude_of(id, shape)).fold(0.0, f32::max).min(EMPTY_DISTANCE)
    }

    fn magnitude_of(&self, id: Id, shape: &Shape) -> f32 {
        let from_origin = |id: Id| self.facts[id.index()].bounds.extent().length() / self.facts[id.index()].stretch;
        let own = &self.facts[id.index()];
        match shape.form {
            _ if self.varying_inputs(id).next().is_some() => from_origin(id),
            // A plane that faces along an axis is bounded on one side, and only adds.
            Form::Primitive { .. }
                if own.bounds.is_endless()
                    && (own.bounds.low.is_finite_mask() | own.bounds.high.is_finite_mask()).any() =>
            {
                0.0
            }
            Form::Primitive { .. } => own.bounds.size().length() / own.stretch,
            _ => {
                let is_moved = |operand: &&Id| self.program.node(**operand).point != self.program.node(id).point;
                shape.operands().iter().filter(is_moved).map(|&operand| from_origin(operand)).fold(0.0, f32::max)
            }
        }
    }
}
