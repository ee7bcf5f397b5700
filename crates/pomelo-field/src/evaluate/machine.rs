//! Runs a list of a plan's tasks on a batch of points.

use glam::Vec4;
use multiversion::multiversion;
use pomelo_nodes::{EMPTY_DISTANCE, MAX_COPIES};
use smallvec::SmallVec;

use super::needs::Pruning;
use super::plan::{Color, Invocation, Loop, Operator, Paint, Plan, Primitive, Steepening, Task};
use super::{ACCUMULATOR, COLOR, CORNERS, DISTANCE, FOLDED, MATERIAL, PRIMITIVE, REGISTER_ROWS, SHARE, SLOPE};
use crate::kernel::mask;
use crate::{Entry, Id};

/// What to find besides the distances.
pub enum Extra<'a, const N: usize> {
    Nothing,
    Surfaces,
    /// The needs and the slopes, for cells around the points.
    Needs(&'a mut Pruning<N>),
}

struct Machine<'a, const N: usize> {
    plan: &'a Plan,
    table: &'a [Vec4],
    rows: &'a mut [[f32; N]],
    with_surfaces: bool,
    with_slopes: bool,
}

#[multiversion(targets("x86_64+avx512f+avx512vl+avx512dq+avx512bw", "x86_64+avx2+fma"))]
pub fn run<const N: usize>(
    plan: &Plan,
    table: &[Vec4],
    rows: &mut [[f32; N]],
    list: &[Entry],
    mut extra: Extra<'_, N>,
) {
    let (with_surfaces, with_slopes) = (matches!(extra, Extra::Surfaces), matches!(extra, Extra::Needs(..)));
    let radius = if let Extra::Needs(pruning) = &extra { pruning.radius } else { 0.0 };
    let mut machine = Machine { plan, table, rows, with_surfaces, with_slopes };
    machine.clear(ACCUMULATOR);
    // For each open loop: where it starts, and whether it is too wide to prune inside.
    let mut loops = SmallVec::<[(usize, bool); 4]>::new();
    let mut next = 0;
    while let Some(&entry) = list.get(next) {
        next += 1;
        if entry.is_cosmetic() && !with_surfaces {
            continue;
        }
        // The calls are made in one place, so that the interpreter is written out only once.
        let (task, mut calls) = (&plan.tasks[entry.index()], [None; 3]);
        match task {
            Task::Value(call, corners) => {
                if let Some((corners, facts)) = corners.as_deref() {
                    // Pushed out, so that a loop visits every copy that any point of a cell can.
                    let slack = facts.slack(radius).unwrap_or(0.0);
                    let ends = [(corners[0] - slack).to_array(), (corners[1] + slack).to_array()];
                    for (row, &end) in machine.rows[CORNERS..].iter_mut().zip(ends.as_flattened()) {
                        *row = [end; N];
                    }
                }
                calls[0] = Some(call);
            }
            Task::Primitive(primitive) => calls[0] = Some(machine.start(primitive, ACCUMULATOR)),
            Task::Combine { folded, operator, .. } => {
                if let Some(primitive) = folded {
                    calls[0] = Some(machine.start(primitive, FOLDED));
                }
                if !entry.is_alone() {
                    calls[1] = with_surfaces.then_some(&operator.share);
                    calls[2] = Some(&operator.call);
                }
            }
            Task::Modify(call, steepening) => {
                calls[0] = call.as_ref();
                machine.steepen(*steepening);
            }
            Task::Paint(paint, color) => machine.repaint(*paint, color.as_ref()),
            &Task::Copy { from, to } => machine.copy(from, to),
            Task::Begin(cells) => {
                machine.begin(cells);
                loops.push((next, cells.facts.slack(radius).is_none()));
            }
            Task::End(cells, _) if machine.end(cells) => next = loops[loops.len() - 1].0,
            Task::End(cells, steepening) => {
                loops.pop();
                machine.copy(cells.nearest, ACCUMULATOR);
                machine.steepen(*steepening);
            }
        }
        for (place, call) in calls.into_iter().enumerate() {
            // An operator's own call replaces one of the distances that these need.
            if let (2, Task::Combine { operator, other, .. }) = (place, task) {
                match &mut extra {
                    _ if entry.is_alone() => machine.copy(*other, ACCUMULATOR),
                    Extra::Nothing => {}
                    Extra::Surfaces => machine.blend(operator),
                    Extra::Needs(pruning) => pruning.choose(machine.rows, next - 1, operator, &loops),
                }
            }
            if let Some(Invocation { routine, uniforms }) = call {
                routine.run(machine.rows, &plan.uniforms[*uniforms..], machine.table);
            }
        }
    }
    if let Extra::Needs(pruning) = extra {
        pruning.look_back(plan, list);
    }
}

/// An `if` here would choose between the two addresses, which makes a slow gather.
#[inline(always)]
fn select(condition: bool, yes: f32, no: f32) -> f32 {
    f32::from_bits(yes.to_bits() & mask(condition) | no.to_bits() & !mask(condition))
}

impl<const N: usize> Machine<'_, N> {
    #[inline(always)]
    fn set(&mut self, row: usize, value: impl Fn(&[[f32; N]], usize) -> f32) {
        let mut result = [0.0; N];
        for (lane, result) in result.iter_mut().enumerate() {
            *result = value(self.rows, lane);
        }
        self.rows[row] = result;
    }

    #[inline(always)]
    fn fill(&mut self, register: usize, paint: Paint) {
        for channel in 0..3 {
            self.rows[register + COLOR + channel] = [paint.color[channel]; N];
        }
        self.rows[register + MATERIAL] = [paint.material.into(); N];
    }

    #[inline(always)]
    fn clear(&mut self, register: usize) {
        self.rows[register + DISTANCE] = [EMPTY_DISTANCE; N];
        if self.with_slopes {
            self.rows[register + SLOPE] = [0.0; N];
        } else if self.with_surfaces {
            self.fill(register, self.plan.empty);
            self.rows[register + PRIMITIVE] = [f32::from_bits(Id::NOTHING.0); N];
        }
    }

    /// Gives a register all of a primitive but its distance, and gives the call for that.
    #[inline(always)]
    fn start<'a>(&mut self, primitive: &'a Primitive, register: usize) -> &'a Invocation {
        if self.with_slopes {
            self.rows[register + SLOPE] = [primitive.slope; N];
        } else if self.with_surfaces {
            self.fill(register, primitive.paint);
            self.rows[register + PRIMITIVE] = [f32::from_bits(primitive.id.0); N];
        }
        &primitive.call
    }

    #[inline(always)]
    fn copy(&mut self, from: usize, to: usize) {
        for row in 0..if self.with_surfaces { REGISTER_ROWS } else { 1 + usize::from(self.with_slopes) } {
            self.rows[to + row] = self.rows[from + row];
        }
    }

    #[inline(always)]
    fn steepen(&mut self, Steepening { gain, extra }: Steepening) {
        if self.with_slopes {
            self.set(ACCUMULATOR + SLOPE, |rows, lane| rows[ACCUMULATOR + SLOPE][lane] * gain + extra);
        }
    }

    #[inline(always)]
    fn repaint(&mut self, paint: Paint, color: Option<&Color>) {
        if paint.material != 0 {
            self.fill(ACCUMULATOR, paint);
        }
        for channel in 0..3 {
            let row = ACCUMULATOR + COLOR + channel;
            match color {
                Some(Color::Fixed(color)) => self.rows[row] = [color[channel].clamp(0.0, 1.0); N],
                Some(Color::Register(first)) => self.set(row, |rows, lane| rows[first + channel][lane].clamp(0.0, 1.0)),
                None => {}
            }
        }
    }

    /// Mixes the surfaces of an operator's sides by its share.
    #[inline(always)]
    fn blend(&mut self, operator: &Operator) {
        let ([first, second], shares) = (operator.sides, self.rows[SHARE]);
        for row in COLOR..REGISTER_ROWS {
            let a = self.rows[first + row];
            let b = match operator.cut.filter(|_| row != PRIMITIVE) {
                None => self.rows[second + row],
                Some(Paint { material: 0, .. }) => a,
                Some(Paint { material, .. }) if row == MATERIAL => [material.into(); N],
                Some(Paint { color, .. }) => [color[row - COLOR]; N],
            };
            if self.plan.fades && row < MATERIAL {
                self.set(ACCUMULATOR + row, |_, lane| a[lane] * (1.0 - shares[lane]) + b[lane] * shares[lane]);
            } else {
                self.set(ACCUMULATOR + row, |_, lane| select(shares[lane] > 0.5, b[lane], a[lane]));
            }
        }
    }

    /// Starts a loop in its first cell, and counts its cells.
    #[inline(always)]
    fn begin(&mut self, &Loop { cell, first, last, nearest, .. }: &Loop) {
        self.rows.copy_within(first..first + 3, cell);
        let mut count = [1.0; N];
        for axis in 0..3 {
            let (low, high) = (&self.rows[first + axis], &self.rows[last + axis]);
            for lane in 0..N {
                count[lane] = (count[lane] * (high[lane] - low[lane] + 1.0).max(1.0)).min(MAX_COPIES);
            }
        }
        self.rows[cell + 3] = count;
        self.clear(nearest);
    }

    /// Ends one turn of a loop, and tells whether there is another. A point with none left stays in its last cell.
    #[inline(always)]
    fn end(&mut self, &Loop { cell, first, last, nearest, .. }: &Loop) -> bool {
        let (new, old) = (self.rows[ACCUMULATOR + DISTANCE], self.rows[nearest + DISTANCE]);
        for row in (COLOR..REGISTER_ROWS).take(if self.with_surfaces { REGISTER_ROWS } else { 0 }).chain([DISTANCE]) {
            let (own, kept) = (self.rows[ACCUMULATOR + row], self.rows[nearest + row]);
            self.set(nearest + row, |_, lane| select(new[lane] < old[lane], own[lane], kept[lane]));
        }
        if self.with_slopes {
            self.set(nearest + SLOPE, |rows, lane| rows[nearest + SLOPE][lane].max(rows[ACCUMULATOR + SLOPE][lane]));
        }
        let (left, mut carry, mut goes_on) = (self.rows[cell + 3], [0.0; N], false);
        for lane in 0..N {
            goes_on |= left[lane] > 1.0;
            carry[lane] = f32::from(left[lane] > 1.0);
        }
        if !goes_on {
            return false;
        }
        self.set(cell + 3, |_, lane| left[lane] - 1.0);
        for axis in 0..3 {
            let (low, high, at) = (self.rows[first + axis], self.rows[last + axis], &mut self.rows[cell + axis]);
            for lane in 0..N {
                let wraps = (carry[lane] > 0.0) & (at[lane] >= high[lane]);
                (at[lane], carry[lane]) = if wraps { (low[lane], 1.0) } else { (at[lane] + carry[lane], 0.0) };
            }
        }
        true
    }
}
