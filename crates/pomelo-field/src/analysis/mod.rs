//! Bounds and slopes, from each kind's rules and what is known of each input.

mod balls;
mod bounds;
mod fences;
mod levels;
mod magnitude;
mod search;
mod sheets;
mod slopes;
mod work;

use glam::{Vec3, Vec4};
use pomelo_nodes::{Aabb, Known, ShapeRules, Span};
use pomelo_scene::Problem;

use crate::{Action, Choice, Form, Id, Program, Purpose, Shape};
pub use fences::Fence;

/// What is known of one shape, in its own space.
#[derive(Clone, Copy, Debug)]
pub struct Facts {
    /// Holds all of it that can reach the output's surface.
    pub bounds: Aabb,
    /// They hold every point whose distance is at most this.
    pub level: f32,
    /// Over a step `r`, its distance changes by at most `slope * r + jump`.
    pub slope: f32,
    pub jump: f32,
    /// Its slope is `gain` times that of its steepest operand, plus `extra`.
    pub gain: f32,
    pub extra: f32,
    /// The most that a step in the scene's space is lengthened in this one.
    pub stretch: f32,
    /// An operator's losing side has no effect where the sides differ by more than this. For a loop and its ends:
    /// the largest cell, in this space, for which it is pruned inside.
    pub reach: f32,
    /// Which sides of an operator matter outside [`Extent::detail`].
    pub outside: Choice,
}

impl Facts {
    /// For a loop and its ends: the radius of a cell in this space, if the loop is pruned inside at that size.
    pub fn slack(&self, radius: f32) -> Option<f32> {
        Some(radius * self.stretch).filter(|&slack| slack <= self.reach)
    }
}

/// What lies outside [`Extent::detail`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Beyond {
    Nothing,
    /// Only half-spaces, which a ray never leaves once it has entered.
    Planes,
    Anything,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Extent {
    /// Holds the whole surface, and may be endless or empty.
    pub bounds: Aabb,
    /// Holds all that is not endless, and is itself neither endless nor empty.
    pub detail: Aabb,
    pub beyond: Beyond,
    /// The greatest coordinate that any formula rounds near the surface, in the scene's units.
    pub magnitude: f32,
    /// Whether the field may come near 0 along a sheet with no solid in it, as where a cut is flush.
    pub has_sheets: bool,
}

impl Extent {
    /// With the worst assumed of the rest.
    pub(crate) fn new(bounds: Aabb, detail: Aabb, beyond: Beyond) -> Self {
        Self { bounds, detail, beyond, magnitude: pomelo_nodes::EMPTY_DISTANCE, has_sheets: true }
    }
}

pub(crate) struct Analysis<'a> {
    program: &'a Program,
    /// As a [`Frame`](crate::Frame) has them, and whether time and parameters are free to take others.
    values: &'a [Vec4],
    is_free: bool,
    spans: Vec<Span>,
    facts: Vec<Facts>,
    /// Whether each shape can affect the output, and if so the greatest distance at which it can.
    levels: Vec<Option<f32>>,
    /// How many more instructions searches for bounds may run.
    search_budget: usize,
}

impl<'a> Analysis<'a> {
    /// `given` tells the span of each operation that is not to be derived from its arguments.
    pub fn new(program: &'a Program, values: &'a [Vec4], is_free: bool, given: impl Fn(Id) -> Option<Span>) -> Self {
        let blank = Facts {
            bounds: Aabb::EMPTY,
            level: 0.0,
            slope: 1.0,
            jump: 0.0,
            gain: 1.0,
            extra: 0.0,
            stretch: 0.0,
            reach: 0.0,
            outside: Choice::Both,
        };
        let count = program.ops.len();
        let (spans, facts) = (Vec::with_capacity(count), vec![blank; count]);
        let mut analysis =
            Self { program, values, is_free, spans, facts, levels: Vec::new(), search_budget: search::BUDGET };
        for id in program.ids() {
            let span = given(id).unwrap_or_else(|| analysis.derive(id, Aabb::ENDLESS));
            analysis.spans.push(span);
        }
        analysis
    }

    pub fn run(mut self) -> Result<(Vec<Facts>, Extent), Problem> {
        let extent = self.extent();
        self.find_slopes(extent.detail.size().length())?;
        let extent = Extent { magnitude: self.magnitude(), has_sheets: self.may_have_sheets(), ..extent };
        Ok((self.facts, extent))
    }

    /// The span of a value, with the point anywhere in `region`.
    fn derive(&self, id: Id, region: Aabb) -> Span {
        let span = match &self.program[id].action {
            Action::Point | Action::Call(_, Purpose::Space) => Span { slope: 1.0, ..Span::within(region) },
            Action::Call(_, Purpose::Output(output)) => {
                let rule = self.program.node(id).kind.outputs[*output].rule.expect("a value node has rules");
                rule(&self.known(id, 0.0, [Aabb::EMPTY; 2]))
            }
            Action::Call(_, Purpose::Index) => (self.rules(id).indices)(&self.known(id, 0.0, [Aabb::EMPTY; 2])),
            Action::Call(call, Purpose::Helper) if call.args.len() == 1 => {
                let argument = self.spans[call.args[0].index()];
                argument.through(argument.range(), 3f32.sqrt())
            }
            _ => Span::within(Aabb::ENDLESS),
        };
        let or = |end: Vec3, endless: Vec3| Vec3::select(end.is_nan_mask(), endless, end);
        Span { low: or(span.low, Vec3::NEG_INFINITY), high: or(span.high, Vec3::INFINITY), ..span }
    }

    fn known(&self, id: Id, level: f32, operands: [Aabb; 2]) -> Known<'_> {
        let node = self.program.node(id);
        let table = &self.program.table[node.table.clone()];
        let is_flat = self.program[id].shape().is_some_and(|shape| shape.is_flat);
        Known { kind: &node.kind, spans: &self.spans, inputs: &node.inputs, table, level, operands, is_flat }
    }

    fn rules(&self, id: Id) -> &'a ShapeRules {
        self.program.node(id).kind.rules().expect("the node makes a shape")
    }

    fn operand_bounds(&self, shape: &Shape) -> [Aabb; 2] {
        [0, 1].map(|side| shape.operands().get(side).map_or(Aabb::EMPTY, |operand| self.facts[operand.index()].bounds))
    }

    /// The inputs that move a shape's surface and differ from point to point, each with its place among the inputs.
    fn varying_inputs(&self, id: Id) -> impl Iterator<Item = (usize, Id)> + use<'a> {
        let (program, node) = (self.program, self.program.node(id));
        let is_adjustment = matches!(program[id].shape().map(|shape| &shape.form), Some(Form::Adjust { .. }));
        node.inputs.iter().map(|&input| Id(input)).enumerate().filter(move |&(place, input)| {
            program.varies(input) && node.kind.inputs[place].name != "color" && !is_adjustment
        })
    }

    /// Runs `work` with a way to confine the point behind a shape's varying inputs, then frees the point again.
    fn with_region<T>(&mut self, id: Id, work: impl FnOnce(&mut Self, &dyn Fn(&mut Self, Aabb)) -> T) -> T {
        // Values farther back keep the spans that hold everywhere, or many shapes on one long chain would take its square.
        const MOST_CONFINED: usize = 1000;
        let mut behind = std::collections::BTreeSet::new();
        let mut open: Vec<_> = self.varying_inputs(id).map(|(_, input)| input).collect();
        while let Some(value) = open.pop().filter(|_| behind.len() < MOST_CONFINED) {
            if self.program.varies(value)
                && behind.insert(value)
                && let Action::Call(call, Purpose::Output(_) | Purpose::Helper) = &self.program[value].action
            {
                open.extend(&call.args);
            }
        }
        let confine = |analysis: &mut Self, region: Aabb| {
            for &value in &behind {
                analysis.spans[value.index()] = analysis.derive(value, region);
            }
        };
        let result = work(self, &confine);
        confine(self, Aabb::ENDLESS);
        result
    }
}
