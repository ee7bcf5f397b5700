//! Lets a live shader skip a repeat whose copies are too far away to matter, and use the distance to their box.
//!
//! That distance is never more than the true one, so rays stay safe. It is used only above the distance that the
//! shading asks to be exact, so the picture stays as it is.

use glam::{Vec3, Vec4};
use pomelo_field::{Action, Call, Fence, Form, Frame, Id, Program};
use pomelo_nodes::{Binding, Unit};
use rustc_hash::FxHashMap;

/// Whether a modifier that keeps planes flat adds no length to its operand's distance.
fn only_scales(program: &Program, id: Id, call: &Call) -> bool {
    let is_length =
        |binding| matches!(binding, Binding::Input(input) if program.node(id).kind.inputs[input].unit == Unit::Length);
    !call.function.params.iter().any(|param| is_length(param.binding))
}

/// The three elements of `numbers` that `distance_if_far` takes for each loop, by its cell, first and last.
pub fn numbers(program: &Program, frame: &Frame) -> FxHashMap<Id, Vec4> {
    let (mut numbers, fences) = (FxHashMap::default(), std::cell::LazyCell::new(|| program.fences(frame)));
    // For each shape, how far above the output's distance its own can be and still affect it, in the scene's space.
    let mut margins = vec![0.0f32; program.ops.len()];
    for (id, shape) in program.shapes().rev() {
        let (facts, rules, margin) = (frame.facts(id), program.node(id).kind.rules(), margins[id.index()]);
        let added = match &shape.form {
            Form::Combine { .. } if rules.is_some_and(|rules| rules.join.is_some()) => facts.reach / facts.stretch,
            Form::Modify { call: Some(call), .. }
                if rules.is_some_and(|rules| rules.planar) && only_scales(program, id, call) =>
            {
                0.0
            }
            Form::Modify { call: None, .. } | Form::Gather { .. } | Form::Adjust { .. } => 0.0,
            _ => f32::INFINITY,
        };
        shape
            .operands()
            .iter()
            .for_each(|operand| margins[operand.index()] = margins[operand.index()].max(margin + added));
        if let Form::Gather { cell, .. } = shape.form
            && let Action::Cell { first, last } = program[cell].action
        {
            let elements = match fences[id.index()].0.filter(|_| margin.is_finite()) {
                // Rays would creep up to a box that they could come right next to.
                Some(Fence { bounds, rate }) => {
                    let least = margin * facts.stretch + 0.05 * rate * bounds.size().length();
                    [bounds.low.extend(rate), bounds.high.extend(least), Vec3::splat(facts.stretch).extend(0.0)]
                }
                None => [Vec4::ZERO; 3],
            };
            numbers.extend([cell, first, last].into_iter().zip(elements));
        }
    }
    numbers
}
