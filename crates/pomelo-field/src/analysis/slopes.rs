//! How steep each shape is, and how much each lengthens a step.

use glam::Vec3;
use pomelo_nodes::{Aabb, UNPROVEN_SLOPE, Unit};
use pomelo_scene::Problem;

use super::Analysis;
use crate::{Action, Form, Id, Shape};

/// Beyond this, careful steps would get nowhere.
const MAX_SLOPE: f32 = 1000.0;

/// What a shape does to its operands' space.
#[derive(Clone, Copy)]
struct Inward {
    stretch: f32,
    copies: f32,
}

/// The part of `bounds` near the scene, if it is endless.
fn finite(bounds: Aabb, scene_size: f32) -> Aabb {
    let near = bounds.intersection(Aabb::centred(Vec3::splat(4.0 * scene_size)));
    match bounds {
        _ if !bounds.is_endless() && !bounds.is_empty() => bounds,
        _ if near.is_empty() => Aabb::centred(Vec3::splat(scene_size)),
        _ => near,
    }
}

fn proven(slope: f32) -> f32 {
    if slope.is_finite() { slope.min(MAX_SLOPE) } else { UNPROVEN_SLOPE }
}

impl Analysis<'_> {
    pub(super) fn find_slopes(&mut self, scene_size: f32) -> Result<(), Problem> {
        let program = self.program;
        let mut inward = vec![Inward { stretch: 1.0, copies: 1.0 }; program.ops.len()];
        for (id, shape) in program.shapes() {
            if self.levels[id.index()].is_none() {
                continue;
            } else if self.varying_inputs(id).next().is_some() {
                let own = finite(self.facts[id.index()].bounds, scene_size);
                inward[id.index()] = self.with_region(id, |analysis, confine| {
                    confine(analysis, own.grown(own.size().length().max(scene_size)));
                    analysis.apply_rules(id, shape, scene_size)
                });
            } else if !matches!(shape.form, Form::Adjust { .. }) {
                inward[id.index()] = self.apply_rules(id, shape, scene_size);
            }
            let operands = || shape.operands().iter().map(|operand| &self.facts[operand.index()]);
            let steepest = operands().map(|operand| operand.slope).fold(0.0, f32::max);
            let jumps = || operands().map(|operand| operand.jump);
            let (greatest_jump, all_jumps) = (jumps().fold(0.0, f32::max), jumps().sum::<f32>());
            let facts = &mut self.facts[id.index()];
            facts.slope = proven(facts.gain * steepest + facts.extra);
            facts.jump += greatest_jump * facts.gain / inward[id.index()].stretch.min(1.0);
            facts.reach += all_jumps;
        }
        self.pass_down(&inward);
        self.check_repeated_work(|id| inward[id.index()].copies)
    }

    fn apply_rules(&mut self, id: Id, shape: &Shape, scene_size: f32) -> Inward {
        let (rules, level) = (self.rules(id), self.levels[id.index()].unwrap_or(0.0));
        let operands = self.operand_bounds(shape);
        let known = self.known(id, level, operands.map(|bounds| finite(bounds, scene_size)));
        let (own_slope, reach) = (proven((rules.slope)(&known)), (rules.reach)(&known));

        // Inputs that vary with position tilt the field, in proportion to how much the shape depends on them.
        let (mut tilt, mut jump, mut is_proven) = (0.0, 0.0, true);
        for (place, input) in self.varying_inputs(id) {
            let (declared, span) = (&known.kind.inputs[place], self.spans[input.index()]);
            let arc = finite(self.facts[id.index()].bounds, scene_size).size().length().to_radians();
            let sensitivity =
                (rules.sensitivity)(&known, declared) * if declared.unit == Unit::Degrees { arc } else { 1.0 };
            if sensitivity.is_finite() && span.slope.is_finite() && span.jump.is_finite() {
                (tilt, jump) = (tilt + sensitivity * span.slope, jump + sensitivity * span.jump);
            }
            is_proven &= !span.varies() || (sensitivity * span.slope).is_finite() && span.jump == 0.0;
        }
        let factor = (1.0 + tilt) * if is_proven { 1.0 } else { UNPROVEN_SLOPE };
        let inward = Inward {
            stretch: (rules.stretch)(&known) * factor,
            copies: (rules.copies)(&self.known(id, level, operands)),
        };
        let facts = &mut self.facts[id.index()];
        (facts.gain, facts.extra) = match shape.form {
            Form::Primitive { .. } => (0.0, own_slope * factor),
            // An operator's inputs add to its operands' slopes, where a modifier's may move their whole space.
            Form::Combine { .. } => (own_slope, factor - 1.0),
            _ => (own_slope * factor, 0.0),
        };
        (facts.jump, facts.reach) = (jump, reach);
        inward
    }

    fn pass_down(&mut self, inward: &[Inward]) {
        let program = self.program;
        program.root.inspect(|root| self.facts[root.index()].stretch = 1.0);
        for (id, shape) in program.shapes().rev().filter(|(id, _)| self.levels[id.index()].is_some()) {
            if let Form::Gather { cell, operand, .. } = shape.form
                && let Action::Cell { first, last } = program[cell].action
            {
                // In a cell much larger than one copy, there would be many copies to visit and little to prune.
                let size = self.facts[operand.index()].bounds.size().to_array();
                self.facts[id.index()].reach =
                    size.into_iter().filter(|side| side.is_finite()).fold(0.0, f32::max) / 2.0;
                (self.facts[first.index()], self.facts[last.index()]) =
                    (self.facts[id.index()], self.facts[id.index()]);
            }
            let stretch = self.facts[id.index()].stretch * inward[id.index()].stretch;
            for operand in shape.operands().iter().map(|operand| operand.index()) {
                self.facts[operand].stretch = self.facts[operand].stretch.max(stretch.min(1e30));
            }
        }
    }
}
