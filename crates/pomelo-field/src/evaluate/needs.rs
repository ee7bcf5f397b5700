//! Which operands matter in each cell of a batch.
//!
//! Going forward, an operator drops a side that loses to the other throughout the cell. That leaves much of a long
//! union, where each shape is compared only with those before it. So a second pass goes backward, and drops the
//! operands that lose to a later one.

use pomelo_nodes::Join;

use super::plan::{Operator, Plan, Task};
use super::{ACCUMULATOR, DISTANCE, SLOPE};
use crate::{Entry, Needs};

/// The range, over each cell, of the side of a union that is not the accumulator.
#[derive(Clone)]
struct Operand<const N: usize> {
    place: usize,
    low: [f32; N],
    high: [f32; N],
}

#[derive(Clone, Default)]
pub struct Pruning<const N: usize> {
    pub radius: f32,
    /// For each place of the list.
    pub needs: Vec<Needs>,
    /// Those that the forward pass keeps, outside any loop.
    operands: Vec<Operand<N>>,
}

impl<const N: usize> Pruning<N> {
    /// Adds the cells that need each side of an operator, and leaves the slope of those sides. `loops` tells for each
    /// loop around it whether that is too wide to prune inside.
    #[inline(always)]
    pub fn choose(&mut self, rows: &mut [[f32; N]], place: usize, operator: &Operator, loops: &[(usize, bool)]) {
        let [first, second] = operator.sides;
        let (a, b) = (&rows[first + DISTANCE], &rows[second + DISTANCE]);
        let (slopes_a, slopes_b) = (&rows[first + SLOPE], &rows[second + SLOPE]);
        // The first side's lead is `of_a * a + of_b * b`, but not under `least`.
        let (of_a, of_b, least) = match operator.join.filter(|_| loops.iter().all(|&(_, is_too_wide)| !is_too_wide)) {
            Some(Join::Union) => (-1.0, 1.0, f32::NEG_INFINITY),
            Some(Join::Intersection) => (1.0, -1.0, f32::NEG_INFINITY),
            // The cut faces take their material from the first side, so it never goes.
            Some(Join::Subtraction) => (1.0, 1.0, 0.0),
            Some(Join::Marking) => (0.0, 1.0, 0.0),
            None => (0.0, 0.0, 0.0),
        };
        let (radius, steepening) = (self.radius * operator.stretch, operator.steepening);
        let (mut slopes, mut wins) = ([0.0; N], [0; 2]);
        for lane in 0..N {
            let (slope_a, slope_b) = (slopes_a[lane], slopes_b[lane]);
            let (lead, margin) = (of_a * a[lane] + of_b * b[lane], operator.reach + (slope_a + slope_b) * radius);
            let (first_wins, second_wins) = (lead > margin, (-lead > margin) & (-least > margin));
            wins[0] |= u64::from(first_wins) << lane;
            wins[1] |= u64::from(second_wins) << lane;
            let of_both = slope_a.max(slope_b) * steepening.gain + steepening.extra;
            let unless_first = if second_wins { slope_b } else { of_both };
            slopes[lane] = if first_wins { slope_a } else { unless_first };
        }
        let (needs, other) = (&mut self.needs[place], usize::from(first == ACCUMULATOR));
        *needs = [needs[0] | !wins[1], needs[1] | !wins[0]];
        if operator.join == Some(Join::Union) && loops.is_empty() && needs[other] << (64 - N) != 0 {
            let (distances, slopes) = (&rows[operator.sides[other] + DISTANCE], &rows[operator.sides[other] + SLOPE]);
            let (mut low, mut high) = (*distances, *distances);
            for lane in 0..N {
                low[lane] -= slopes[lane] * radius;
                high[lane] += slopes[lane] * radius;
            }
            self.operands.push(Operand { place, low, high });
        }
        rows[ACCUMULATOR + SLOPE] = slopes;
    }

    /// The backward pass. In a run of unions, the accumulator matters only up to a ceiling: the lowest of the operands
    /// that are yet to come, plus the reach of each blend on the way.
    #[inline(always)]
    pub fn look_back(&mut self, plan: &Plan, list: &[Entry]) {
        let mut ceilings = [f32::INFINITY; N];
        for (place, entry) in list.iter().enumerate().rev() {
            let operator = match &plan.tasks[entry.index()] {
                Task::Combine { operator, .. } if operator.join == Some(Join::Union) && !entry.is_alone() => operator,
                Task::Value(..) | Task::Paint(..) => continue,
                _ => {
                    ceilings = [f32::INFINITY; N];
                    continue;
                }
            };
            let Some(Operand { low, high, .. }) = self.operands.pop_if(|it| it.place == place) else { continue };
            let (needs, other) = (&mut self.needs[place], usize::from(operator.sides[0] == ACCUMULATOR));
            let mut kept = 0;
            for lane in 0..N {
                let (ceiling, high) = (ceilings[lane], high[lane]);
                let is_dropped = (needs[other] >> lane & 1 == 0) | (low[lane] > ceiling + operator.reach);
                let lower = if high < ceiling { high } else { ceiling };
                kept |= u64::from(!is_dropped) << lane;
                ceilings[lane] = if is_dropped { ceiling } else { lower + operator.reach };
            }
            (needs[other], needs[1 - other]) = (kept, needs[1 - other] | !kept);
        }
    }
}
