//! Values that leave a scene valid, but cannot give what was meant.

use std::cell::LazyCell;

use glam::Vec4;
use pomelo_nodes::{Aabb, Input, Known, Span, Unit};
use pomelo_scene::Problem;

use crate::{Action, Form, Id, NodeUse, Program, Purpose};

fn beyond_range(input: &Input, number: f32) -> String {
    format!("`{}` is given {number}, and its range is {}", input.name, input.range_label().unwrap_or_default())
}

impl Program {
    /// One for each node at fault, at time 0.
    pub fn warnings(&self) -> Vec<Problem> {
        self.warnings_on(|_| true)
    }

    /// The same for some nodes only, at no cost for the rules of the others.
    pub fn warnings_on(&self, is_wanted: impl Fn(&NodeUse) -> bool) -> Vec<Problem> {
        let values = LazyCell::new(|| self.values(0.0).ok());
        let value = |id: Id| match self[id].action {
            Action::Constant(value) => Some(value),
            _ => Some(values.as_ref()?[id.index()]),
        };
        let warning = |id| {
            let held = self.out_of_range(id, value).next().map(|(input, number)| beyond_range(input, number));
            Some(self.problem(id, held.or_else(|| self.warning(id).map(String::from))?))
        };
        let mut warnings: Vec<_> = self.formulas().filter(|&id| is_wanted(self.node(id))).filter_map(warning).collect();
        warnings.sort_by(|a, b| (&a.group, &a.node).cmp(&(&b.group, &b.node)));
        warnings.dedup();
        warnings
    }

    /// A wire may overshoot a range, and is then held to it. But too few copies or sides would be a wrong shape.
    pub(crate) fn check_counts(&self, values: &[Vec4]) -> Result<(), Problem> {
        for id in self.formulas() {
            let mut beyond = self.out_of_range(id, |input| Some(values[input.index()]));
            if let Some((input, number)) =
                beyond.find(|(input, number)| input.unit == Unit::Count && *number > input.range.1)
            {
                return Err(self.problem(id, beyond_range(input, number)));
            }
        }
        Ok(())
    }

    /// The operations that read their node's inputs.
    fn formulas(&self) -> impl Iterator<Item = Id> {
        self.ids().filter(|&id| match &self[id].action {
            Action::Shape(shape) => !matches!(shape.form, Form::Adjust { .. }),
            action => matches!(action, Action::Call(_, Purpose::Output(_))),
        })
    }

    /// The inputs of an operation's node that are the same at every point and beyond their range, each with its number.
    fn out_of_range(&self, id: Id, value: impl Fn(Id) -> Option<Vec4>) -> impl Iterator<Item = (&Input, f32)> {
        let node = self.node(id);
        node.kind.inputs.iter().zip(&node.inputs).filter_map(move |(input, &source)| {
            (input.range.0.is_finite() && Id(source) != Id::NOTHING && !self.varies(Id(source))).then_some(())?;
            Some((input, input.out_of_range(value(Id(source))?.truncate())?))
        })
    }

    /// What the kind's own rule says of the typed values. A computed one may only be passing through a bad value.
    fn warning(&self, id: Id) -> Option<&'static str> {
        let node = self.node(id);
        let rule = node.kind.rules()?.warning?;
        let span = |&input: &u32| match self[Id(input)].action {
            Action::Constant(value) => Span::exactly(value.truncate()),
            _ => Span::within(Aabb::ENDLESS),
        };
        rule(&Known {
            kind: &node.kind,
            spans: &Vec::from_iter(node.inputs.iter().map(span)),
            inputs: &Vec::from_iter(0..node.inputs.len() as u32),
            table: &self.table[node.table.clone()],
            level: 0.0,
            operands: [Aabb::EMPTY; 2],
            is_flat: self.is_flat_at(id),
        })
    }
}
