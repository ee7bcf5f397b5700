//! Typed values that leave a scene valid, but cannot give what was meant.

use pomelo_nodes::{Aabb, Known, Span};
use pomelo_scene::Problem;

use crate::{Action, Form, Id, NodeUse, Program};

impl Program {
    /// One for each node at fault. A computed input gives none, since it may only be passing through such a value.
    pub fn warnings(&self) -> Vec<Problem> {
        self.warnings_on(|_| true)
    }

    /// The same for some nodes only, at no cost for the rules of the others.
    pub fn warnings_on(&self, is_wanted: impl Fn(&NodeUse) -> bool) -> Vec<Problem> {
        let wanted = self.shapes().map(|(id, _)| id).filter(|&id| is_wanted(self.node(id)));
        let mut warnings: Vec<_> = wanted.filter_map(|id| Some(self.problem(id, self.warning(id)?))).collect();
        warnings.sort_by(|a, b| (&a.group, &a.node).cmp(&(&b.group, &b.node)));
        warnings.dedup();
        warnings
    }

    fn warning(&self, id: Id) -> Option<&'static str> {
        let shape = self[id].shape().filter(|shape| !matches!(shape.form, Form::Adjust { .. }))?;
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
            is_flat: shape.is_flat,
        })
    }
}
