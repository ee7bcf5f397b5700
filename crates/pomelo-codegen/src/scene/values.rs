//! Numbers, calls and the names that hold them.

use pomelo_field::{Action, Call, Id, Purpose, Rate};
use pomelo_nodes::Binding;
use pomelo_nodes::wgsl::{self, Token};

use super::{Numbers, Writer};
use crate::literal;
use crate::names::snake_case;

impl Writer<'_> {
    pub fn slot(&mut self, id: Id) -> String {
        let slots = &mut self.code.slots;
        let slot = self.slot_of.entry(id).or_insert_with(|| {
            slots.push(id);
            slots.len() - 1
        });
        format!("numbers[{slot}]")
    }

    pub fn value(&mut self, id: Id) -> String {
        match self.is_live() && !self.program.varies(id) {
            true => format!("{}.{}", self.slot(id), &"xyzw"[..self.program[id].width.into()]),
            false => self.written[id.index()].value.clone(),
        }
    }

    pub fn name(&mut self, id: Id, suffix: &str) -> String {
        let node = self.program.node(id);
        match (self.is_live(), snake_case(&node.name)) {
            (true, _) => self.names.claim(&format!("v{}{suffix}", id.0), "value"),
            (_, name) if suffix.is_empty() => self.names.claim(&name, &node.kind.name),
            (_, name) if name.is_empty() => self.names.claim(&format!("{}{suffix}", node.kind.name), "value"),
            (_, name) => self.names.claim(&format!("{name}{suffix}"), "value"),
        }
    }

    pub fn declare(&mut self, id: Id, keyword: &str, suffix: &str, expression: &str) -> String {
        let name = self.name(id, suffix);
        let given = &self.program.node(id).name;
        let is_lost = suffix.is_empty()
            && !self.is_live()
            && !given.chars().all(|letter| letter.is_ascii_alphanumeric() || " _-.".contains(letter));
        let note = if is_lost { format!(" // {}", literal::comment(given)) } else { String::new() };
        self.line(Some(id), format!("{keyword} {name} = {expression};{note}").trim_end());
        name
    }

    pub fn call(&mut self, call: &Call, point: Option<&str>) -> String {
        if let Some(short) = self.short_transform(call) {
            return short;
        }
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

    pub fn uniform(&mut self, id: Id) {
        let Numbers::Baked { frame, time, parameters, .. } = self.numbers else { return };
        self.written[id.index()].value = match &self.program[id].action {
            Action::Time => time.into(),
            Action::Parameter(place) => parameters[*place].clone(),
            Action::Call(call, purpose) if *purpose != Purpose::Disc || self.program[id].rate != Rate::Constant => {
                self.computed(id, call, *purpose)
            }
            _ => literal::value(frame.value(id), self.program[id].width.into()),
        };
    }

    pub fn computed(&mut self, id: Id, call: &Call, purpose: Purpose) -> String {
        let expression = self.call(call, None);
        let outputs = &self.program.node(id).kind.outputs;
        match purpose {
            Purpose::Output(output) if outputs.len() > 1 => {
                self.declare(id, "let", &format!("_{}", outputs[output].name), &expression)
            }
            Purpose::Output(_) => self.declare(id, "let", "", &expression),
            Purpose::Space => self.declare(id, "let", "_p", &expression),
            Purpose::Index => self.declare(id, "let", "_index", &expression),
            Purpose::Disc => self.declare(id, "let", "_disc", &expression),
            Purpose::Helper => expression,
        }
    }
}

/// A built-in function of nothing but literals is computed while compiling, under stricter rules, so it is not inlined.
fn is_literal(expression: &str) -> bool {
    wgsl::words(expression).all(|word| word.starts_with("vec") && word.len() == 5)
}

fn is_constructor(function: &pomelo_nodes::Function) -> bool {
    function.inline.as_ref().is_some_and(|expression| expression.starts_with("vec3f("))
}

pub fn parenthesised(expression: &str) -> String {
    let mut depth = 0;
    let has_loose_operator = expression.chars().any(|letter| {
        depth += i32::from(letter == '(') - i32::from(letter == ')');
        depth == 0 && matches!(letter, ' ' | '-')
    });
    if has_loose_operator { format!("({expression})") } else { expression.into() }
}
