//! All that is the same at every point of a program, at one time.

use glam::{Vec3, Vec4};
use pomelo_nodes::{Aabb, Span};
use pomelo_scene::Problem;

use crate::analysis::{Analysis, Beyond, Extent, Facts, Fence};
use crate::kernel::Kernels;
use crate::{Action, Form, Id, Program, Rate};

#[derive(Clone, Debug)]
pub struct Frame {
    pub time: f32,
    /// Whether its facts hold at any time, and over each parameter's range.
    is_free: bool,
    /// For each operation that does not vary from point to point. A number fills the first three components.
    pub values: Vec<Vec4>,
    /// For each shape.
    pub facts: Vec<Facts>,
    pub extent: Extent,
}

impl Frame {
    /// Enough of one to compute distances with, while the analysis is still under way.
    pub(crate) fn provisional(program: &Program, values: &[Vec4], facts: &[Facts]) -> Self {
        let mut values = values.to_vec();
        program.fill_bounds(&mut values, |_, operand| facts[operand.index()]);
        let extent = Extent::new(Aabb::ENDLESS, Aabb::ENDLESS, Beyond::Anything);
        Self { time: 0.0, is_free: false, values, facts: facts.to_vec(), extent }
    }

    pub fn value(&self, id: Id) -> Vec4 {
        self.values[id.index()]
    }

    pub fn facts(&self, id: Id) -> &Facts {
        &self.facts[id.index()]
    }
}

impl Program {
    pub fn at(&self, time: f32) -> Result<Frame, Problem> {
        self.frame(time, false)
    }

    /// The values at time 0, with bounds and slopes that hold at any time and over each parameter's range.
    pub fn at_any_time(&self) -> Result<Frame, Problem> {
        self.frame(0.0, true)
    }

    fn frame(&self, time: f32, is_free: bool) -> Result<Frame, Problem> {
        let mut values = self.values(time)?;
        self.check_counts(&values)?;
        let (facts, extent) = self.analysis(&values, is_free).run()?;
        let lasting = std::cell::LazyCell::new(|| if is_free { None } else { self.lasting_facts(time) });
        self.fill_bounds(&mut values, |gather, operand| {
            // Where they shape the distance itself, they are those of an export, so that the two agree.
            let always = self.has_gap(gather).then(|| lasting.as_ref()).flatten().map(|facts| facts[operand.index()]);
            always.filter(|always| !always.bounds.is_endless()).unwrap_or(facts[operand.index()])
        });
        Ok(Frame { time, is_free, values, facts, extent })
    }

    /// Gives each loop the bounds of what it repeats, from the facts for that loop and its operand.
    fn fill_bounds(&self, values: &mut [Vec4], facts: impl Fn(Id, Id) -> Facts) {
        let far = Vec3::splat(pomelo_nodes::EMPTY_DISTANCE);
        for (id, shape) in self.shapes() {
            if let Form::Gather { corners, level, operand, .. } = shape.form {
                let facts = facts(id, operand);
                let bounds = if facts.bounds.is_empty() { Aabb::centred(Vec3::ZERO) } else { facts.bounds };
                values[corners[0].index()] = bounds.low.clamp(-far, far).extend(0.0);
                values[corners[1].index()] = bounds.high.clamp(-far, far).extend(0.0);
                values[level.index()] = Vec4::splat(facts.level.min(far.x));
            }
        }
    }

    /// The facts that hold at any time, if time or a parameter can change any.
    fn lasting_facts(&self, time: f32) -> Option<Vec<Facts>> {
        self.ops.iter().find(|op| matches!(op.action, Action::Time | Action::Parameter(_)))?;
        Some(self.analysis(&self.values(time).ok()?, true).run().ok()?.0)
    }

    /// A tight box around the shapes at `time`, endless ones aside. This is what a camera frames.
    pub fn framing(&self, time: f32) -> Result<Aabb, Problem> {
        Ok(self.analysis(&self.values(time)?, false).framing())
    }

    /// For each shape, a fence that holds whenever the frame does if there is one, and the point of the space that it is in.
    pub fn fences(&self, frame: &Frame) -> Vec<(Option<Fence>, Option<Id>)> {
        self.analysis(&frame.values, frame.is_free).fences()
    }

    fn analysis<'a>(&'a self, values: &'a [Vec4], is_free: bool) -> Analysis<'a> {
        let parameters: Vec<_> = self.scene.parameters.values().collect();
        Analysis::new(self, values, is_free, |id| match (&self[id].action, self[id].rate) {
            (Action::Time, _) if is_free => Some(Span::within(Aabb::ENDLESS)),
            (&Action::Parameter(place), _) if is_free => {
                let parameter = parameters[place];
                Some(Span::between(parameter.min.min(parameter.value), parameter.max.max(parameter.value)))
            }
            (_, Rate::Point) => None,
            (_, Rate::Frame) if is_free => None,
            _ => Some(Span::exactly(values[id.index()].truncate())),
        })
    }

    pub(crate) fn values(&self, time: f32) -> Result<Vec<Vec4>, Problem> {
        let parameters: Vec<_> = self.scene.parameters.values().map(|parameter| parameter.value).collect();
        let (mut kernels, mut rows) = (Kernels::default(), Vec::<[f32; 1]>::new());
        let mut values = Vec::with_capacity(self.ops.len());
        for id in self.ids() {
            let value = match &self[id].action {
                Action::Constant(value) => *value,
                Action::Time => Vec4::splat(time),
                Action::Parameter(place) => Vec4::splat(parameters[*place]),
                Action::Call(call, _) if !self.varies(id) => {
                    let kernel = kernels.get(&call.function).map_err(|error| self.problem(id, error.to_string()))?;
                    let args = call.args.iter().map(|arg| values[arg.index()]);
                    kernel.run_once(args, &self.table, &mut rows)
                }
                _ => Vec4::ZERO,
            };
            if !value.is_finite() {
                return Err(self.problem(id, format!("its result at {time} s is not a finite number")));
            }
            values.push(value);
        }
        Ok(values)
    }
}
