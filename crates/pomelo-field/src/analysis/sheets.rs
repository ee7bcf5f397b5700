//! Whether the field can come near 0 where there is no solid. Shading then has to test its samples, which is slow.

use pomelo_nodes::Join;

use super::Analysis;
use crate::Form;

impl Analysis<'_> {
    pub(super) fn may_have_sheets(&self) -> bool {
        self.program.shapes().any(|(id, shape)| {
            let Some(level) = self.levels[id.index()] else { return false };
            let facts = &self.facts[id.index()];
            let has_no_thickness = || {
                let size = facts.bounds.size();
                !shape.is_flat
                    && !facts.bounds.is_empty()
                    && !facts.bounds.is_endless()
                    && size.min_element() - 2.0 * level < 1e-5 * size.max_element() + 1e-8
            };
            match shape.form {
                Form::Adjust { .. } => false,
                Form::Combine { .. } => !matches!(self.rules(id).join, Some(Join::Union | Join::Marking)),
                Form::Primitive { .. } if has_no_thickness() => true,
                _ => (self.rules(id).has_sheets)(&self.known(id, level, self.operand_bounds(shape))),
            }
        })
    }
}
