//! The lines for each shape: its distance, safe step and material, and the loop of a repeat.

use pomelo_field::{Action, Form, Id, Shape};

use super::{Part, Writer, Written};
use crate::literal;

impl Writer<'_> {
    pub fn open_loop(&mut self, id: Id, ends: [Id; 2]) {
        for (end, suffix) in ends.into_iter().zip(["_first", "_last"]) {
            let expression = self.value(end);
            self.written[end.index()].value = self.declare(id, "let", suffix, &expression);
        }
        let ([first, last], gather) = (ends.map(|end| self.value(end)), self.survey.gather_of_cell[&id]);
        self.written[id.index()].value = self.declare(id, "var", "_cell", &first);
        let (mut nearest, mut count) = ("EMPTY".to_owned(), format!("cell_count({first}, {last})"));
        let point = if let Action::Call(call, _) = &self.program[ends[0]].action { call.point() } else { None };
        let point = point.filter(|_| self.is_live()).map(|point| self.value(point));
        if let Some(point) = &point {
            let [low, high, stretch] = [id, ends[0], ends[1]].map(|id| self.slot(id));
            nearest = format!("distance_if_far({point}, enough, {low}, {high}, {stretch}.x)");
        }
        self.written[gather.index()].value = self.declare(gather, "var", "", &nearest);
        if point.is_some() {
            count = format!("select(0.0, {count}, {} == EMPTY)", self.written[gather.index()].value);
        }
        if self.is_live() || self.survey.varies_in_material(gather) {
            let grey = self.material(0);
            self.written[gather.index()].material = self.declare(gather, "var", "_material", &grey);
        }
        let left = self.name(id, "_left");
        self.line(Some(id), &format!("for (var {left} = {count}; {left} > 0.0; {left} -= 1.0) {{"));
        self.depth += 1;
    }

    fn distance(&mut self, id: Id, shape: &Shape) -> String {
        match &shape.form {
            Form::Primitive { call, center, rotation } => {
                let point = call.point().map_or_else(String::new, |point| self.value(point));
                let point = self.placed(point, *center, *rotation);
                self.call(call, Some(&point))
            }
            &Form::Gather { cell, operand, .. } => {
                let Action::Cell { first, last } = self.program[cell].action else { unreachable!() };
                let (all, copy) = (self.written[id.index()].clone(), self.written[operand.index()].clone());
                if !all.material.is_empty() {
                    let nearer = format!("f32({} < {})", copy.value, all.value);
                    self.line(Some(id), &format!("{0} = blend({0}, {1}, {nearer});", all.material, copy.material));
                }
                self.line(Some(id), &format!("{0} = min({0}, {1});", all.value, copy.value));
                let [cell, first, last] = [cell, first, last].map(|id| self.value(id));
                let next_cell = if self.is_live() { "charged_next_cell" } else { "next_cell" };
                self.line(Some(id), &format!("{cell} = {next_cell}({cell}, {first}, {last});"));
                self.depth -= 1;
                self.line(Some(id), "}");
                all.value
            }
            _ => match shape.call() {
                Some(call) => self.call(call, None),
                None => self.value(shape.operands()[0]),
            },
        }
    }

    pub fn shape(&mut self, id: Id, shape: &Shape) {
        let mut written = Written::default();
        // The material comes first, since it reads the distance that a fold is about to replace.
        let distance = self.distance(id, shape);
        if self.survey.shows[id.index()] {
            let material = self.painted(id, shape);
            written.material = self.keep(id, Part::Material, material);
        }
        if self.survey.steps_by_parts[id.index()] {
            let parts: Vec<_> = shape.operands().iter().map(|operand| self.written[operand.index()].step()).collect();
            let step = if let [only] = parts[..] { only.into() } else { format!("min({})", parts.join(", ")) };
            written.step = Some(self.keep(id, Part::Step, step));
        }
        written.value = self.keep(id, Part::Distance, distance);
        if self.survey.steps[id.index()] && !self.survey.steps_by_parts[id.index()] {
            written.step = match self.frame().map(|frame| frame.facts(id).slope) {
                None => Some(format!("{} * {}.z", written.value, self.slot(id))),
                Some(..=1.0) => None,
                Some(slope) => Some(format!("{} / {}", written.value, literal::number((slope * 100.0).ceil() / 100.0))),
            };
        }
        self.written[id.index()] = written;
    }

    /// Gives an expression a name, unless it is one.
    fn keep(&mut self, id: Id, part: Part, expression: String) -> String {
        let keyword = if self.survey.fold_end[id.index()] == id { "let" } else { "var" };
        if expression.contains(['(', ' ', '-']) { self.assign(id, part, &expression, keyword) } else { expression }
    }

    /// Puts an expression in the variable that all the operators of a fold share, and gives its name.
    pub fn assign(&mut self, id: Id, part: Part, expression: &str, keyword: &str) -> String {
        let end = self.survey.fold_end[id.index()];
        let Some(variable) = self.variables.get(&(end, part)).cloned() else {
            let variable = self.declare(end, keyword, part.suffix(), expression);
            self.variables.insert((end, part), variable.clone());
            return variable;
        };
        if variable != expression {
            self.line(Some(id), &format!("{variable} = {expression};"));
        }
        variable
    }
}
