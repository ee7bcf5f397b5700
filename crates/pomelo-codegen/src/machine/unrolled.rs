//! A tape as straight-line code that still follows pruned lists.
//!
//! A list keeps the tape's order, so each instruction need only ask whether it is the list's next entry. Nothing is
//! decoded, and what the interpreter keeps in memory stays in variables.

use std::fmt::Write;
use std::sync::Arc;

use glam::Vec4;
use pomelo_field::{Action, Call, Form, Frame, Id, Instruction, Leaf, Program, Shape, Step, Tape};
use pomelo_nodes::Binding;
use pomelo_nodes::wgsl::{self, Item};

use super::{Code, Dialect, Palette};
use crate::live::{MAX_NUMBERS, Source, paints, whole_bulk};

/// Tests are nested so that no more than this many stand side by side.
const FAN_OUT: usize = 4;

pub struct Unrolled {
    pub source: Source,
    /// The operation behind each element of `numbers` but the first.
    slots: Vec<Id>,
}

impl Unrolled {
    /// None if it has too many numbers or registers. `code` holds the tape's records.
    pub fn new(program: &Program, tape: &Tape, dialect: &Dialect, code: &Code) -> Option<Self> {
        let companies = tape.companies()?;
        let mut writer = Writer { program, slots: Vec::new(), items: dialect.items(), open: vec![Body::default()] };
        for (index, instruction) in tape.instructions.iter().enumerate() {
            writer.instruction(instruction, companies[index], code.head(index) - code.head(0));
        }
        let body = writer.open.pop()?.text(None);
        writer.items.extend(wgsl::items(&format!(
            "{}\nfn run_unrolled(v1: vec3f) -> Outcome {{\nvar so_far = EMPTY;\nvar surface = Material();\n\
             {body}return Outcome(so_far, 1.0, surface);\n}}",
            include_str!("unrolled.wgsl")
        )));
        let source = Source { items: writer.items, bulk: whole_bulk(program) };
        (writer.slots.len() < MAX_NUMBERS).then_some(Self { source, slots: writer.slots })
    }

    /// The contents of `numbers`.
    pub fn numbers(&self, program: &Program, frame: &Frame, palette: &Palette, code: &Code) -> Vec<Vec4> {
        let number = |&id: &Id| program[id].shape().map_or(frame.value(id), |shape| paints(shape, palette));
        [Vec4::splat(code.head(0) as f32)].into_iter().chain(self.slots.iter().map(number)).collect()
    }
}

/// Neighbouring instructions that are in the same lists.
struct Run {
    company: usize,
    /// The first one's record.
    record: u32,
    statements: String,
}

/// The function, or one of its loops.
#[derive(Default)]
struct Body {
    variables: String,
    runs: Vec<Run>,
}

impl Body {
    /// Runs of the company `present` need no test.
    fn text(&self, present: Option<usize>) -> String {
        let mut text = self.variables.clone();
        write_runs(&mut text, &self.runs, present);
        text
    }
}

fn write_runs(text: &mut String, runs: &[Run], present: Option<usize>) {
    for group in runs.chunks(runs.len().div_ceil(FAN_OUT).max(1)) {
        match group {
            [run] if Some(run.company) == present => _ = writeln!(text, "{}read_entry();", run.statements),
            [run] => _ = writeln!(text, "if next_record == {}u {{\n{}read_entry();\n}}", run.record, run.statements),
            [_, _, .., last] if group.iter().all(|run| Some(run.company) != present) => {
                _ = writeln!(text, "if next_record <= {}u {{", last.record);
                write_runs(text, group, present);
                text.push_str("}\n");
            }
            _ => write_runs(text, group, present),
        }
    }
}

struct Writer<'a> {
    program: &'a Program,
    slots: Vec<Id>,
    items: Vec<Arc<Item>>,
    open: Vec<Body>,
}

impl Writer<'_> {
    fn body(&mut self) -> &mut Body {
        self.open.last_mut().expect("the function is open")
    }

    fn slot(&mut self, id: Id) -> String {
        let place = self.slots.iter().position(|&slot| slot == id).unwrap_or(self.slots.len());
        self.slots.extend((place == self.slots.len()).then_some(id));
        format!("numbers[{}]", place + 1)
    }

    fn value(&mut self, id: Id) -> String {
        match self.program.varies(id) {
            true => format!("v{}", id.0),
            false => format!("{}.{}", self.slot(id), &"xyzw"[..self.program[id].width.into()]),
        }
    }

    fn declare(&mut self, id: Id) {
        let ty = ["f32", "vec2f", "vec3f", "vec4f"][usize::from(self.program[id].width) - 1];
        _ = writeln!(self.body().variables, "var v{}: {ty};", id.0);
    }

    /// `given` stands for the operands, or for a primitive's point.
    fn call(&mut self, call: &Call, given: &[&str]) -> String {
        let args = call.function.params.iter().zip(&call.args).map(|(param, &arg)| match param.binding {
            Binding::Operand(side) => given[side].into(),
            Binding::Point if param.width == 2 => format!("{}.xy", self.value(arg)),
            _ => self.value(arg),
        });
        format!("{}({})", call.function.name, args.collect::<Vec<_>>().join(", "))
    }

    /// A primitive's distance and material.
    fn primitive(&mut self, leaf: Leaf) -> [String; 2] {
        let Leaf { outermost, point, transform, primitive, call, center, rotation, .. } = leaf;
        let (mut point, transform) = (self.value(point), transform.map(|ids| ids.map(|id| self.value(id))));
        if let Some(numbers) = &transform {
            point = format!("transform_space({point}, {})", numbers.join(", "));
        }
        if let Some(center) = center {
            point = format!("({point} - {})", self.value(center));
        }
        if let Some(rotation) = rotation {
            point = format!("unrotate({point}, {})", self.value(rotation));
        }
        let args = call.function.params.iter().zip(&call.args).map(|(param, &arg)| match param.binding {
            Binding::Point => format!("{point}.{}", &"xyz"[..param.width]),
            _ => self.value(arg),
        });
        let distance = format!("{}({})", call.function.name, args.collect::<Vec<_>>().join(", "));
        let material = format!("material({}.x)", self.slot(primitive));
        match transform {
            Some([.., scale]) => [
                format!("op_transform({distance}, {scale})"),
                format!("painted({material}, {}.x)", self.slot(outermost)),
            ],
            None => [distance, material],
        }
    }

    /// Combines the accumulator with `other`, which is the operand on this side.
    fn operator(&mut self, id: Id, [distance, material]: [String; 2], side: usize) -> String {
        let Some(Shape { form: Form::Combine { call, share, cut, .. }, .. }) = self.program[id].shape() else {
            unreachable!("it was scheduled as one")
        };
        let (mut sides, mut surfaces) = (["so_far"; 2], ["surface"; 2].map(String::from));
        (sides[side], surfaces[side]) = ("other", "other_surface".into());
        if cut.is_some() {
            surfaces[1] = format!("painted({}, {}.y)", surfaces[0], self.slot(id));
        }
        let ([a, b], share, joined) = (surfaces, self.call(share, &sides), self.call(call, &sides));
        format!(
            "{{\nlet other = {distance};\nlet other_surface = {material};\n\
             if is_alone() {{ surface = other_surface; }} else {{ surface = blend({a}, {b}, {share}); }}\n\
             so_far = select({joined}, other, is_alone());\n}}"
        )
    }

    fn instruction(&mut self, instruction: &Instruction, company: usize, record: u32) {
        let (Instruction { step, op, .. }, leaf) = (*instruction, instruction.leaf(self.program));
        let (program, saved) = (self.program, |id: Id| [format!("v{}", id.0), format!("m{}", id.0)]);
        let load = |[distance, material]: [String; 2]| format!("so_far = {distance};\nsurface = {material};");
        let statement = match (step, &program[op].action) {
            (Step::Value, Action::Call(call, _)) => {
                self.declare(op);
                format!("v{} = {};", op.0, self.call(call, &[]))
            }
            (Step::Primitive, _) if let Some(leaf) = leaf => load(self.primitive(leaf)),
            (Step::Load, _) => load(saved(op)),
            (Step::Save, _) => {
                self.declare(op);
                _ = writeln!(self.body().variables, "var m{}: Material;", op.0);
                format!("v{0} = so_far;\nm{0} = surface;", op.0)
            }
            (Step::Fold { side, .. }, _) if let Some(leaf) = leaf => {
                let other = self.primitive(leaf);
                self.operator(op, other, side)
            }
            (Step::Combine { saved: side }, Action::Shape(shape)) => {
                self.operator(op, saved(shape.operands()[side]), side)
            }
            (Step::Modify, Action::Shape(shape)) => {
                shape.call().map_or_else(String::new, |call| format!("so_far = {};", self.call(call, &["so_far"; 2])))
            }
            (Step::Paint, Action::Shape(shape)) => {
                let painted = format!("painted(surface, {}.x)", self.slot(op));
                match shape.color {
                    Some(color) => format!("surface = tinted({painted}, {});", self.value(color)),
                    None => format!("surface = {painted};"),
                }
            }
            (Step::Begin, _) => String::new(),
            (Step::End, Action::Shape(Shape { form: Form::Gather { cell, .. }, .. })) => {
                self.close_loop(*cell, company)
            }
            _ => unreachable!("a step suits its operation"),
        };
        let runs = &mut self.body().runs;
        let run = runs.pop_if(|run| run.company == company);
        let mut run = run.unwrap_or(Run { company, record, statements: String::new() });
        _ = writeln!(run.statements, "{statement}\nlist_place++;");
        runs.push(run);
        self.open.extend((step == Step::Begin).then(Body::default));
    }

    fn close_loop(&mut self, cell: Id, company: usize) -> String {
        let Action::Cell { first, last } = self.program[cell].action else { unreachable!("a loop opens with a cell") };
        let body = self.open.pop().expect("the loop is open").text(Some(company));
        let [cell, first, last] = [cell, first, last].map(|id| self.value(id));
        format!(
            "{{\nlet start = list_place;\nvar nearest = EMPTY;\nvar nearest_surface = Material();\nvar {cell} = {first};\n\
             for (var left = cell_count({first}, {last}); left > 0.0; left -= 1.0) {{\n\
             list_place = start;\nread_entry();\n{body}\
             if so_far < nearest {{ nearest_surface = surface; }}\nnearest = min(nearest, so_far);\n\
             {cell} = charged_next_cell({cell}, {first}, {last});\n}}\nso_far = nearest;\nsurface = nearest_surface;\n}}"
        )
    }
}
