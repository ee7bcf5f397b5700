//! Writes a program out as the function `scene`, one line for each node.

use std::fmt::Write;
use std::sync::Arc;

use glam::{Vec3, Vec4};
use pomelo_field::{Action, Call, Form, Frame, Id, Program, Purpose, Rate, Shape};
use pomelo_nodes::Binding;
use pomelo_nodes::wgsl::{self, Item, Token};
use rustc_hash::FxHashMap;

use crate::literal;
use crate::names::{Names, snake_case};

/// Where the function gets its numbers.
pub enum Numbers<'a> {
    /// Written in place. `parameters` holds the expression for each of the scene's.
    Baked { frame: &'a Frame, time: &'a str, parameters: &'a [String] },
    /// Read from `numbers`, so that the text depends on the program's structure alone.
    Live,
}

/// The function, and what it needs around it.
pub struct SceneCode {
    pub text: String,
    /// For each line of the text, the operation that it is for.
    pub lines: Vec<Option<Id>>,
    /// The formulas that it calls, and the constant for each material.
    pub items: Vec<Arc<Item>>,
    /// For live numbers: the operation behind each element of `numbers`.
    pub slots: Vec<Id>,
}

/// The expressions for an operation that has been written.
#[derive(Clone, Default)]
struct Written {
    value: String,
    /// Only where it differs from the value.
    step: Option<String>,
    material: String,
    /// The names that the next operator of the same node may assign to.
    variables: Vec<String>,
}

struct Writer<'a> {
    program: &'a Program,
    numbers: Numbers<'a>,
    names: &'a mut Names,
    written: Vec<Written>,
    /// Whether each shape's material, and its own safe step, reach the result.
    shows: Vec<bool>,
    steps: Vec<bool>,
    gather_of_cell: FxHashMap<Id, Id>,
    /// Whether each operator's result goes only to the next operator of its own node.
    is_folded_on: Vec<bool>,
    materials: FxHashMap<u16, String>,
    slot_of: FxHashMap<Id, usize>,
    depth: usize,
    code: SceneCode,
}

pub fn write(program: &Program, numbers: Numbers, names: &mut Names) -> SceneCode {
    let count = program.ops.len();
    let mut writer = Writer {
        program,
        numbers,
        names,
        written: vec![Written::default(); count],
        shows: vec![false; count],
        steps: vec![false; count],
        gather_of_cell: FxHashMap::default(),
        is_folded_on: vec![false; count],
        materials: FxHashMap::default(),
        slot_of: FxHashMap::default(),
        depth: 0,
        code: SceneCode { text: String::new(), lines: Vec::new(), items: Vec::new(), slots: Vec::new() },
    };
    writer.survey();
    writer.function();
    writer.code
}

impl Writer<'_> {
    fn frame(&self) -> Option<&Frame> {
        match self.numbers {
            Numbers::Baked { frame, .. } => Some(frame),
            Numbers::Live => None,
        }
    }

    fn is_live(&self) -> bool {
        matches!(self.numbers, Numbers::Live)
    }

    fn survey(&mut self) {
        let program = self.program;
        program.root.inspect(|root| (self.shows[root.index()], self.steps[root.index()]) = (true, true));
        for (id, shape) in program.shapes().rev() {
            let shows = self.shows[id.index()] && (shape.material == 0 || self.is_live());
            let steps = self.steps[id.index()] && self.steps_by_parts(id, shape);
            for operand in shape.operands() {
                self.shows[operand.index()] |= shows;
                self.steps[operand.index()] |= steps;
            }
            match shape.form {
                Form::Gather { cell, .. } => _ = self.gather_of_cell.insert(cell, id),
                Form::Combine { operands: [a, _], .. } => {
                    self.is_folded_on[a.index()] |= program[a].node == program[id].node
                }
                _ => {}
            }
        }
    }

    /// A hard union's safe step is the least of its operands', so that one steep shape does not slow the rest.
    fn steps_by_parts(&self, id: Id, shape: &Shape) -> bool {
        let is_hard_union = shape.call().is_some_and(|call| call.function.name == "op_union");
        let is_steep = self.frame().is_none_or(|frame| frame.facts(id).slope > 1.0);
        is_steep && (is_hard_union || matches!(shape.form, Form::Adjust { call: None, .. }))
    }

    fn line(&mut self, id: Option<Id>, text: &str) {
        let indent = if text.is_empty() { 0 } else { 4 * self.depth };
        _ = writeln!(self.code.text, "{:indent$}{text}", "");
        self.code.lines.push(id);
    }

    fn function(&mut self) {
        self.line(None, "fn scene(p: vec3f) -> Sample {");
        self.depth = 1;
        self.written[Id::POINT.index()].value = "p".into();
        let (program, needed) = (self.program, self.program.needed(true));
        let ids = || program.ids().filter(|id| needed[id.index()]);
        ids().filter(|&id| !program.varies(id)).for_each(|id| self.uniform(id));
        if self.code.lines.len() > 1 {
            self.line(None, "");
        }
        ids().filter(|&id| program.varies(id)).for_each(|id| self.varying(id));
        let Written { value, step, material, .. } = match program.root {
            Some(root) => self.written[root.index()].clone(),
            None => Written { value: "EMPTY".into(), material: self.material(0), ..Written::default() },
        };
        self.line(None, &format!("return Sample({value}, {}, {material});", step.as_ref().unwrap_or(&value)));
        self.depth = 0;
        self.line(None, "}");
    }

    fn slot(&mut self, id: Id) -> String {
        let slots = &mut self.code.slots;
        let slot = self.slot_of.entry(id).or_insert_with(|| {
            slots.push(id);
            slots.len() - 1
        });
        format!("numbers[{slot}]")
    }

    fn value(&mut self, id: Id) -> String {
        match self.is_live() && !self.program.varies(id) {
            true => format!("{}.{}", self.slot(id), &"xyzw"[..self.program[id].width.into()]),
            false => self.written[id.index()].value.clone(),
        }
    }

    /// Whether an operation always has this value.
    fn is_always(&self, id: Id, value: Vec4) -> bool {
        self.program[id].rate == Rate::Constant && self.frame().is_some_and(|frame| frame.value(id) == value)
    }

    fn name(&mut self, id: Id, suffix: &str) -> String {
        let node = self.program.node(id);
        match (self.is_live(), snake_case(&node.name)) {
            (true, _) => self.names.claim(&format!("v{}{suffix}", id.0), "value"),
            (_, name) if suffix.is_empty() => self.names.claim(&name, &node.kind.name),
            (_, name) if name.is_empty() => self.names.claim(&format!("{}{suffix}", node.kind.name), "value"),
            (_, name) => self.names.claim(&format!("{name}{suffix}"), "value"),
        }
    }

    fn declare(&mut self, id: Id, keyword: &str, suffix: &str, expression: &str) -> String {
        let name = self.name(id, suffix);
        let given = &self.program.node(id).name;
        let is_lost = suffix.is_empty()
            && !self.is_live()
            && !given.chars().all(|letter| letter.is_ascii_alphanumeric() || " _-.".contains(letter));
        let note = if is_lost { format!(" // {}", literal::comment(given)) } else { String::new() };
        self.line(Some(id), format!("{keyword} {name} = {expression};{note}").trim_end());
        name
    }

    fn call(&mut self, call: &Call, point: Option<&str>) -> String {
        let function = &call.function;
        let args: Vec<_> = (function.params.iter().zip(&call.args))
            .map(|(param, &arg)| match (param.binding, point.map_or_else(|| self.value(arg), String::from)) {
                (Binding::Point, point) if param.width == 2 => format!("{}.xy", parenthesised(&point)),
                (Binding::Point, point) => point,
                _ => self.value(arg),
            })
            .collect();
        let inline =
            function.inline.as_ref().filter(|_| args.iter().any(|arg| !is_literal(arg)) || is_constructor(function));
        self.code.items.extend(function.items.iter().cloned());
        let Some(expression) = inline else { return format!("{}({})", function.name, args.join(", ")) };
        let pieces: Vec<_> = wgsl::tokens(expression).collect();
        let neighbour = |place: Option<usize>| place.and_then(|place| pieces.get(place)).map_or("", |piece| piece.1);
        (pieces.iter().enumerate())
            .map(|(place, &(token, piece))| match function.params.iter().position(|param| param.name == piece) {
                Some(param) if token == Token::Word => {
                    let opens = neighbour(place.checked_sub(1)) == "(" || neighbour(place.checked_sub(2)) == ",";
                    let stands_alone = opens && matches!(neighbour(Some(place + 1)), "," | ")");
                    if stands_alone { args[param].clone() } else { parenthesised(&args[param]) }
                }
                _ => piece.into(),
            })
            .collect()
    }

    fn uniform(&mut self, id: Id) {
        let Numbers::Baked { frame, time, parameters } = self.numbers else { return };
        self.written[id.index()].value = match &self.program[id].action {
            Action::Time => time.into(),
            Action::Parameter(place) => parameters[*place].clone(),
            Action::Call(call, purpose) => self.computed(id, call, *purpose),
            _ => literal::value(frame.value(id), self.program[id].width.into()),
        };
    }

    fn computed(&mut self, id: Id, call: &Call, purpose: Purpose) -> String {
        let expression = self.call(call, None);
        let outputs = &self.program.node(id).kind.outputs;
        match purpose {
            Purpose::Output(output) if outputs.len() > 1 => {
                self.declare(id, "let", &format!("_{}", outputs[output].name), &expression)
            }
            Purpose::Output(_) => self.declare(id, "let", "", &expression),
            Purpose::Space => self.declare(id, "let", "_p", &expression),
            Purpose::Index => self.declare(id, "let", "_index", &expression),
            Purpose::Helper => expression,
        }
    }

    fn varying(&mut self, id: Id) {
        match &self.program[id].action {
            Action::Call(call, purpose) => self.written[id.index()].value = self.computed(id, call, *purpose),
            &Action::Cell { first, last } => self.open_loop(id, [first, last]),
            Action::Shape(shape) => self.shape(id, shape),
            _ => {}
        }
    }

    fn open_loop(&mut self, id: Id, ends: [Id; 2]) {
        for (end, suffix) in ends.into_iter().zip(["_first", "_last"]) {
            let expression = self.value(end);
            self.written[end.index()].value = self.declare(id, "let", suffix, &expression);
        }
        let ([first, last], gather) = (ends.map(|end| self.value(end)), self.gather_of_cell[&id]);
        self.written[id.index()].value = self.declare(id, "var", "_cell", &first);
        self.written[gather.index()].value = self.declare(gather, "var", "", "EMPTY");
        if self.copies_differ_in_material(gather) {
            let grey = self.material(0);
            self.written[gather.index()].material = self.declare(gather, "var", "_material", &grey);
        }
        let left = self.name(id, "_left");
        self.line(Some(id), &format!("for (var {left} = cell_count({first}, {last}); {left} > 0.0; {left} -= 1.0) {{"));
        self.depth += 1;
    }

    /// Whether the material is decided inside a loop, and not by one constant for all of it.
    fn copies_differ_in_material(&self, gather: Id) -> bool {
        let Some(&Shape { form: Form::Gather { cell, operand, .. }, material, .. }) = self.program[gather].shape()
        else {
            return false;
        };
        let paints = |shape: &Shape| {
            shape.material != 0 || shape.color.is_some() || matches!(shape.form, Form::Combine { cut: Some(1..), .. })
        };
        let mut inside = (cell.0..gather.0).filter_map(|id| self.program[Id(id)].shape());
        let is_one_material =
            self.program[operand].shape().is_some_and(|shape| shape.material != 0 && shape.color.is_none());
        self.is_live() || self.shows[gather.index()] && material == 0 && !is_one_material && inside.any(paints)
    }

    fn material(&mut self, id: u16) -> String {
        if self.is_live() {
            return "material(0.0)".into();
        }
        let Self { materials, names, code, program, .. } = self;
        let name = materials.entry(id).or_insert_with(|| {
            let material = program.material(id);
            let fallback = if id == 0 { "grey".into() } else { format!("material {id}") };
            let name = names.claim_constant(
                if snake_case(&material.name).is_empty() { &fallback } else { &material.name },
                "material",
            );
            let [number, roughness, metal, emission] =
                [id.into(), material.roughness, material.metal, material.emission].map(literal::number);
            let color = literal::value(material.color.extend(0.0), 3);
            let text = format!("const {name} = Material({number}, {color}, {roughness}, {metal}, {emission});");
            code.items.push(Arc::new(Item { name: name.clone(), text }));
            name
        });
        name.clone()
    }

    /// The material that comes through from a shape's operands.
    fn inherited(&mut self, id: Id, shape: &Shape) -> String {
        let of = |writer: &Self, operand: Id| writer.written[operand.index()].material.clone();
        match &shape.form {
            Form::Primitive { .. } => self.material(0),
            &Form::Combine { ref share, operands: [a, b], cut, .. } => {
                let (first, second) = match cut {
                    None => (of(self, a), of(self, b)),
                    Some(_) if self.is_live() => {
                        (of(self, a), format!("painted({}, {}.y)", of(self, a), self.slot(id)))
                    }
                    Some(0) => (of(self, a), of(self, a)),
                    Some(cut) => (of(self, a), self.material(cut)),
                };
                if first == second { first } else { format!("blend({first}, {second}, {})", self.call(share, None)) }
            }
            Form::Gather { .. } if !self.written[id.index()].material.is_empty() => of(self, id),
            _ => of(self, shape.operands()[0]),
        }
    }

    fn painted(&mut self, id: Id, shape: &Shape) -> String {
        let material = match shape.material {
            _ if self.is_live() => format!("painted({}, {}.x)", self.inherited(id, shape), self.slot(id)),
            0 => self.inherited(id, shape),
            own => self.material(own),
        };
        match shape.color {
            Some(color) => format!("tinted({material}, {})", self.value(color)),
            None => material,
        }
    }

    fn distance(&mut self, id: Id, shape: &Shape) -> String {
        match &shape.form {
            Form::Primitive { call, center, rotation } => {
                let place = call.function.params.iter().position(|param| param.binding == Binding::Point);
                let mut point = place.map_or_else(String::new, |place| self.value(call.args[place]));
                if let Some(center) = center.filter(|&center| !self.is_always(center, Vec3::ZERO.extend(0.0))) {
                    point = format!("{point} - {}", self.value(center));
                }
                if let Some(rotation) = rotation.filter(|&rotation| !self.is_always(rotation, Vec4::W)) {
                    point = format!("unrotate({point}, {})", self.value(rotation));
                }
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
                self.line(Some(id), &format!("{cell} = next_cell({cell}, {first}, {last});"));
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

    fn shape(&mut self, id: Id, shape: &Shape) {
        let mut written = Written::default();
        let earlier = shape.operands().first().filter(|first| self.is_folded_on[first.index()]);
        if let Some(earlier) = earlier {
            written.variables = self.written[earlier.index()].variables.clone();
        }
        // The material comes first, since it reads the distance that a fold is about to replace.
        let distance = self.distance(id, shape);
        if self.shows[id.index()] {
            let material = self.painted(id, shape);
            written.material = self.keep(id, "_material", material, &mut written.variables);
        }
        let steps_by_parts = self.steps[id.index()] && self.steps_by_parts(id, shape);
        if steps_by_parts {
            let parts = shape.operands().iter().map(|operand| &self.written[operand.index()]);
            let parts: Vec<_> = parts.map(|part| part.step.as_ref().unwrap_or(&part.value).as_str()).collect();
            let step = if let [only] = parts[..] { only.into() } else { format!("min({})", parts.join(", ")) };
            written.step = Some(self.keep(id, "_step", step, &mut written.variables));
        }
        written.value = self.keep(id, "", distance, &mut written.variables);
        if self.steps[id.index()] && !steps_by_parts {
            written.step = match self.frame().map(|frame| frame.facts(id).slope) {
                None => Some(format!("{} * {}.z", written.value, self.slot(id))),
                Some(..=1.0) => None,
                Some(slope) => Some(format!("{} / {}", written.value, literal::number((slope * 100.0).ceil() / 100.0))),
            };
        }
        self.written[id.index()] = written;
    }

    /// Gives an expression a name, unless it is one. The operators of one node share a variable.
    fn keep(&mut self, id: Id, suffix: &str, expression: String, variables: &mut Vec<String>) -> String {
        let place = ["", "_step", "_material"].iter().position(|known| *known == suffix).unwrap_or(0);
        variables.resize(3, String::new());
        if !expression.contains(['(', ' ', '-']) {
            return expression;
        } else if !variables[place].is_empty() {
            self.line(Some(id), &format!("{} = {expression};", variables[place]));
        } else {
            variables[place] =
                self.declare(id, if self.is_folded_on[id.index()] { "var" } else { "let" }, suffix, &expression);
        }
        variables[place].clone()
    }
}

/// A built-in function of nothing but literals is computed while compiling, under stricter rules, so it is not inlined.
fn is_literal(expression: &str) -> bool {
    wgsl::words(expression).all(|word| word.starts_with("vec") && word.len() == 5)
}

fn is_constructor(function: &pomelo_nodes::Function) -> bool {
    function.inline.as_ref().is_some_and(|expression| expression.starts_with("vec3f("))
}

fn parenthesised(expression: &str) -> String {
    let mut depth = 0;
    let has_loose_operator = expression.chars().any(|letter| {
        depth += i32::from(letter == '(') - i32::from(letter == ')');
        depth == 0 && matches!(letter, ' ' | '-')
    });
    if has_loose_operator { format!("({expression})") } else { expression.into() }
}
