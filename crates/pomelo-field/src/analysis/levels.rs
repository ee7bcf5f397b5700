//! How large a distance of each shape can still reach the output's surface. A blend or an offset raises that level.

use pomelo_nodes::{Aabb, Join};

use super::Analysis;
use crate::{Form, Id, Program};

/// How far from 0, either way, a shape's distance can be and still move the output's surface.
#[derive(Clone, Copy, Default)]
struct Influence {
    plain: f32,
    /// What the blends right above it add.
    blended: f32,
}

impl Influence {
    fn total(self) -> f32 {
        self.plain + self.blended
    }

    /// However many distances are blended, the result is at most one reach below the least. So a run of blends adds at
    /// most twice the widest.
    fn under_blend(self, reach: f32) -> Self {
        Self { blended: (self.blended + reach).min(self.blended.max(2.0 * reach)), ..self }
    }
}

fn at_least_zero(level: f32) -> f32 {
    if level.is_nan() { f32::INFINITY } else { level.max(0.0) }
}

impl Program {
    /// Whether a shape gathers copies, and then holds their distance to that of the ones that it has not visited.
    pub(crate) fn has_gap(&self, id: Id) -> bool {
        let form = |index: usize| Some(&self.ops.get(index)?.shape()?.form);
        matches!(
            (form(id.index()), form(id.index() + 1)),
            (Some(Form::Gather { .. }), Some(Form::Adjust { call: Some(_), .. }))
        )
    }
}

impl Analysis<'_> {
    pub(super) fn find_levels(&mut self, with_blends: bool) {
        let program = self.program;
        let mut depths = vec![0u32; program.ops.len()];
        for (id, shape) in program.shapes() {
            depths[id.index()] = shape.operands().iter().map(|operand| depths[operand.index()] + 1).max().unwrap_or(0);
        }
        let has_gaps = with_blends && program.shapes().any(|(id, _)| program.has_gap(id));
        let influences = if has_gaps { self.influences() } else { Vec::new() };
        self.levels = vec![None; program.ops.len()];
        program.root.inspect(|root| self.levels[root.index()] = Some(0.0));
        for (id, shape) in program.shapes().rev() {
            let Some(mut level) = self.levels[id.index()] else { continue };
            if has_gaps && program.has_gap(id) {
                // The gap is only a bound, so it must start beyond all that can shape the surface.
                level = level.max(influences[id.index()].total());
            }
            let mut below = [level; 2];
            if !matches!(shape.form, Form::Primitive { .. } | Form::Adjust { .. }) {
                let (rules, known) = (self.rules(id), self.known(id, level, [Aabb::EMPTY; 2]));
                below = [(rules.level)(&known); 2];
                if let (Some(join), &[a, b], true) = (rules.join, shape.operands(), with_blends) {
                    // A blend reaches a level only where one side does, or the other is within its reach of it.
                    // Charging the shallow side keeps a long chain of blends from adding up.
                    let weight = |side: Id| (self.is_endless(side), depths[side.index()]);
                    let charged = usize::from(join != Join::Union || weight(a) >= weight(b));
                    below[charged] += (rules.reach)(&known);
                }
            }
            for (operand, level) in shape.operands().iter().zip(below.map(at_least_zero)) {
                let so_far = &mut self.levels[operand.index()];
                *so_far = Some(so_far.map_or(level, |other| other.max(level)));
            }
        }
    }

    fn influences(&self) -> Vec<Influence> {
        let mut influences = vec![Influence::default(); self.program.ops.len()];
        for (id, shape) in self.program.shapes().rev() {
            let mut below = influences[id.index()];
            if !matches!(shape.form, Form::Primitive { .. } | Form::Adjust { .. }) {
                let (rules, known) = (self.rules(id), self.known(id, below.total(), self.operand_bounds(shape)));
                below = match rules.join {
                    Some(_) => below.under_blend((rules.reach)(&known)),
                    None => {
                        Influence { plain: at_least_zero(rules.influence.unwrap_or(rules.level)(&known)), blended: 0.0 }
                    }
                };
            }
            for operand in shape.operands() {
                let so_far = &mut influences[operand.index()];
                *so_far =
                    Influence { plain: so_far.plain.max(below.plain), blended: so_far.blended.max(below.blended) };
            }
        }
        influences
    }
}
