//! Writes a program out as the function `scene`, one line for each node.

mod guards;
mod materials;
mod placing;
mod shapes;
mod skipping;
mod survey;
mod values;

use std::fmt::Write;
use std::sync::Arc;

use pomelo_field::{Action, Frame, Id, Program};
use pomelo_nodes::wgsl::Item;
use rustc_hash::FxHashMap;

use crate::names::Names;
use survey::Survey;

/// Where the function gets its numbers.
pub enum Numbers<'a> {
    /// Written in place. `parameters` holds the expression for each of the scene's, and `arguments` is what the
    /// function takes after the point.
    Baked { frame: &'a Frame, time: &'a str, parameters: &'a [String], arguments: &'a str },
    /// Read from `numbers`, so that the text depends on the program's structure alone.
    Live,
}

/// The function, and what it needs around it.
#[derive(Default)]
pub struct SceneCode {
    pub text: String,
    /// For each line of the text, the operation that it is for.
    pub lines: Vec<Option<Id>>,
    /// The formulas that it calls, and the constant for each material.
    pub items: Vec<Arc<Item>>,
    /// For live numbers: the operation behind each element of `numbers`.
    pub slots: Vec<Id>,
}

/// What is written for a shape.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Part {
    Distance,
    Step,
    Material,
}

impl Part {
    fn suffix(self) -> &'static str {
        ["", "_step", "_material"][self as usize]
    }
}

/// The expressions for an operation that has been written.
#[derive(Clone, Default)]
struct Written {
    value: String,
    /// Only where it differs from the value.
    step: Option<String>,
    material: String,
}

impl Written {
    fn step(&self) -> &str {
        self.step.as_ref().unwrap_or(&self.value)
    }
}

struct Writer<'a> {
    program: &'a Program,
    numbers: Numbers<'a>,
    names: &'a mut Names,
    survey: Survey,
    written: Vec<Written>,
    /// By the end of their fold.
    variables: FxHashMap<(Id, Part), String>,
    materials: FxHashMap<u16, String>,
    slot_of: FxHashMap<Id, usize>,
    depth: usize,
    code: SceneCode,
}

pub fn write(program: &Program, numbers: Numbers, names: &mut Names) -> SceneCode {
    let mut writer = Writer {
        survey: Survey::of(program, numbers.frame()),
        written: vec![Written::default(); program.ops.len()],
        variables: FxHashMap::default(),
        materials: FxHashMap::default(),
        slot_of: FxHashMap::default(),
        depth: 0,
        code: SceneCode::default(),
        program,
        numbers,
        names,
    };
    writer.function();
    writer.code
}

impl<'a> Numbers<'a> {
    fn frame(&self) -> Option<&'a Frame> {
        if let Self::Baked { frame, .. } = self { Some(frame) } else { None }
    }
}

impl<'a> Writer<'a> {
    fn frame(&self) -> Option<&'a Frame> {
        self.numbers.frame()
    }

    fn is_live(&self) -> bool {
        self.frame().is_none()
    }

    fn line(&mut self, id: Option<Id>, text: &str) {
        let indent = if text.is_empty() { 0 } else { 4 * self.depth };
        _ = writeln!(self.code.text, "{:indent$}{text}", "");
        self.code.lines.push(id);
    }

    fn function(&mut self) {
        let arguments = if let Numbers::Baked { arguments, .. } = self.numbers { arguments } else { ", enough: f32" };
        self.line(None, &format!("fn scene(p: vec3f{arguments}) -> Sample {{"));
        self.depth = 1;
        self.written[Id::POINT.index()].value = "p".into();
        let (program, needed) = (self.program, self.program.needed(true));
        let ids = || program.ids().filter(|id| needed[id.index()]);
        ids().filter(|&id| !program.varies(id)).for_each(|id| self.uniform(id));
        if self.code.lines.len() > 1 {
            self.line(None, "");
        }
        let guards = self.frame().map_or_else(Vec::new, |frame| guards::plan(program, frame, &mut self.survey));
        let (mut guards, mut open) = (guards.iter().peekable(), Vec::new());
        for id in ids().filter(|&id| program.varies(id)) {
            self.varying(id);
            while let Some(guard) = open.pop_if(|guard: &mut &guards::Guard| guard.last == id) {
                self.close_guard(guard);
            }
            while let Some(guard) = guards.next_if(|guard| guard.before == id) {
                self.open_guard(guard, open.last().copied());
                open.push(guard);
            }
        }
        let root = match program.root {
            Some(root) => self.written[root.index()].clone(),
            None => Written { value: "EMPTY".into(), material: self.material(0), ..Written::default() },
        };
        self.line(None, &format!("return Sample({}, {}, {});", root.value, root.step(), root.material));
        self.depth = 0;
        self.line(None, "}");
    }

    fn varying(&mut self, id: Id) {
        match &self.program[id].action {
            Action::Call(call, purpose) => self.written[id.index()].value = self.computed(id, call, *purpose),
            &Action::Cell { first, last } => self.open_loop(id, [first, last]),
            Action::Shape(shape) => self.shape(id, shape),
            _ => {}
        }
    }
}
