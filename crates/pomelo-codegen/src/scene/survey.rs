//! What has to be known of each operation before any is written.

use pomelo_field::{Form, Frame, Id, Program};
use rustc_hash::FxHashMap;

pub struct Survey {
    /// Whether each shape's material, and its own safe step, reach the result.
    pub shows: Vec<bool>,
    pub steps: Vec<bool>,
    /// A hard union's safe step is the least of its operands', so that one steep shape does not slow the rest.
    pub steps_by_parts: Vec<bool>,
    /// For each operator, the last of its fold: a run of operators in which each result goes only to the next.
    pub fold_end: Vec<Id>,
    pub gather_of_cell: FxHashMap<Id, Id>,
    /// The material of each shape that has the same one all over, before its own colour.
    sole_materials: Vec<Option<u16>>,
}

impl Survey {
    /// Without a frame, nothing is assumed of numbers and materials.
    pub fn of(program: &Program, frame: Option<&Frame>) -> Self {
        let none = vec![false; program.ops.len()];
        let mut survey = Self {
            shows: none.clone(),
            steps: none.clone(),
            steps_by_parts: none,
            fold_end: program.ids().collect(),
            gather_of_cell: FxHashMap::default(),
            sole_materials: sole_materials(program),
        };
        program.root.inspect(|root| (survey.shows[root.index()], survey.steps[root.index()]) = (true, true));
        for (id, shape) in program.shapes().rev() {
            let is_hard_union = shape.call().is_some_and(|call| call.function.name == "op_union");
            let by_parts = survey.steps[id.index()]
                && frame.is_none_or(|frame| frame.facts(id).slope > 1.0)
                && (is_hard_union || matches!(shape.form, Form::Adjust { call: None, .. }));
            let shows = survey.shows[id.index()] && (shape.material == 0 || frame.is_none());
            survey.steps_by_parts[id.index()] = by_parts;
            for operand in shape.operands() {
                survey.shows[operand.index()] |= shows;
                survey.steps[operand.index()] |= by_parts;
            }
            match shape.form {
                Form::Gather { cell, .. } => _ = survey.gather_of_cell.insert(cell, id),
                Form::Combine { operands: [a, _], .. } if program[a].node == program[id].node => {
                    survey.fold_end[a.index()] = survey.fold_end[id.index()]
                }
                _ => {}
            }
        }
        survey
    }

    /// Whether a shape's material is wanted, and is not one constant before its own colour.
    pub fn varies_in_material(&self, id: Id) -> bool {
        self.shows[id.index()] && self.sole_materials[id.index()].is_none()
    }
}

fn sole_materials(program: &Program) -> Vec<Option<u16>> {
    let mut sole = vec![None; program.ops.len()];
    for (id, shape) in program.shapes() {
        let of = |operand: Id| {
            sole[operand.index()].filter(|_| program[operand].shape().is_some_and(|shape| shape.color.is_none()))
        };
        let first = shape.operands().first().copied().map_or(Some(0), of);
        sole[id.index()] = match shape.form {
            _ if shape.material != 0 => Some(shape.material),
            Form::Combine { cut: Some(0), .. } => first,
            Form::Combine { cut, operands: [_, b], .. } => first.filter(|_| first == cut.or(of(b))),
            _ => first,
        };
    }
    sole
}
