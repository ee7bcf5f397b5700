//! How much work copies add to the evaluation of one point. With that limited, a ray's work is too.

use pomelo_nodes::MAX_COPIES;
use pomelo_scene::Problem;

use super::Analysis;
use crate::{Action, Form, Id, Purpose};

/// Each counts by its weight.
const MAX_REPEATED_NODES: f32 = 200_000.0;

impl Analysis<'_> {
    /// `copies` tells how many one point can visit in the loop that a shape gathers.
    pub(super) fn check_repeated_work(&self, copies: impl Fn(Id) -> f32) -> Result<(), Problem> {
        let program = self.program;
        // For each loop around an operation: its first and last operations, and how often its body runs.
        let mut loops: Vec<(Id, Id, f32)> = Vec::new();
        let mut repeated = 0.0;
        for id in program.ids().rev() {
            loops.pop_if(|(cell, ..)| *cell == id);
            let visits = loops.last().map_or(1.0, |&(.., visits)| visits);
            let is_node = matches!(program[id].action, Action::Shape(_) | Action::Call(_, Purpose::Output(_)));
            if visits > 1.0 && is_node && program.varies(id) {
                repeated += (visits - 1.0) * program.node(id).weight() as f32;
            }
            if let Some(&Form::Gather { cell, .. }) = program[id].shape().map(|shape| &shape.form) {
                loops.push((cell, id, visits * copies(id)));
            }
            if repeated > MAX_REPEATED_NODES || copies(id) > MAX_COPIES {
                let culprit = loops.iter().map(|&(_, gather, _)| gather).rfind(|&gather| copies(gather) > 1.0);
                return Err(program.problem(
                    culprit.unwrap_or(id),
                    format!(
                        "too many copies can overlap at one point (the limits are {MAX_COPIES} copies, and \
                         {MAX_REPEATED_NODES} nodes in all, of which code and outlines count as many). Space them out, \
                         or if the shape drifts without end, move the repeated whole instead"
                    ),
                ));
            }
        }
        Ok(())
    }
}
