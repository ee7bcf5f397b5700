//! From the user's main function to a kind: its name decides the sort of node, and its arguments the inputs.

use glam::Vec3;
use naga::{ScalarKind, TypeInner};

use super::rewrite::{BUDGET, budget_left};
use super::{CODE, CodeError, Declared, HELP, library_with, text_input};
use crate::{Aabb, Category, Function, Hooks, Input, Kind, Known, Makes, Span, Type, UNPROVEN_SLOPE};

/// The most that the interpreter's records hold.
const MAX_ARGUMENTS: usize = 16;

#[derive(Clone, Copy, PartialEq)]
enum Sort {
    Shape,
    Modify,
    Warp,
    Combine,
    Value,
}

/// Each sort's name, and the least that its function looks like.
const SORTS: [(Sort, &str, &str); 5] = [
    (Sort::Shape, "shape", "(p: vec3f) -> f32"),
    (Sort::Modify, "modify", "(a: f32) -> f32"),
    (Sort::Warp, "warp", "(p: vec3f) -> vec3f"),
    (Sort::Combine, "combine", "(a: f32, b: f32) -> f32"),
    (Sort::Value, "value", "() -> f32"),
];

pub struct Entry<'a> {
    sort: Sort,
    name: &'static str,
    least: &'static str,
    prefix: &'a str,
    line: usize,
    /// The name and type of each.
    arguments: Vec<(&'a str, &'static str)>,
    result: &'static str,
}

fn type_name(ty: &TypeInner) -> &'static str {
    match (ty, ty.scalar_kind()) {
        (TypeInner::Scalar(_), Some(ScalarKind::Float)) => "f32",
        (TypeInner::Scalar(_), Some(ScalarKind::Sint)) => "i32",
        (TypeInner::Scalar(_), Some(ScalarKind::Bool)) => "bool",
        (TypeInner::Vector { size: naga::VectorSize::Bi, .. }, Some(ScalarKind::Float)) => "vec2f",
        (TypeInner::Vector { size: naga::VectorSize::Tri, .. }, Some(ScalarKind::Float)) => "vec3f",
        _ => "",
    }
}

/// Only the surface is promised to lie in the bounds, so a blend is looked for generously.
fn primitive_bounds(known: &Known) -> Aabb {
    Declared::bounds(known).map_or(Aabb::ENDLESS, |half| Aabb::centred(half + UNPROVEN_SLOPE * known.level))
}

fn beyond_operands(known: &Known) -> Aabb {
    let operands = known.operands[0].union(known.operands[1]);
    Declared::bounds(known).map_or(Aabb::ENDLESS, |margin| operands.moved(Aabb::centred(margin)))
}

impl<'a> Entry<'a> {
    /// The last function that has one of the sorts' names.
    pub fn find(module: &'a naga::Module, text: &str, prefix: &'a str) -> Result<Self, CodeError> {
        let entries = module.functions.iter().filter_map(|(handle, function)| {
            let own_name = function.name.as_ref()?.strip_prefix(prefix)?;
            let (sort, name, least) = SORTS.into_iter().find(|sort| sort.1 == own_name)?;
            let type_of = |ty: naga::Handle<naga::Type>| type_name(&module.types[ty].inner);
            let arguments = function.arguments.iter().map(|argument| {
                let name = argument.name.as_deref().unwrap_or_default();
                (name.strip_prefix(prefix).unwrap_or(name), type_of(argument.ty))
            });
            let line = module.functions.get_span(handle).location(text).line_number as usize;
            let result = function.result.as_ref().map_or("", |result| type_of(result.ty));
            Some(Self { sort, name, least, prefix, line, arguments: arguments.collect(), result })
        });
        let missing = "the code needs a function named `shape`, `modify`, `warp`, `combine` or `value`";
        entries.max_by_key(|entry| entry.line).ok_or_else(|| CodeError::at(None, missing))
    }

    fn has(&self, name: &str, ty: &str) -> bool {
        self.arguments.contains(&(name, ty))
    }

    /// The kind without the function's own inputs, if the function is fit for its sort.
    fn bare_kind(&self) -> Option<Kind> {
        let operator = || Kind::shape(CODE, Category::Operator, Makes::SameAsOperands, HELP);
        let kind = match (self.sort, self.result) {
            (Sort::Shape, "f32") if self.has("p", "vec3f") => Kind::solid(CODE, HELP).placed(),
            (Sort::Shape, "f32") if self.has("p", "vec2f") => Kind::flat(CODE, HELP),
            (Sort::Modify, "f32") if self.has("a", "f32") => Kind::modifier(CODE, HELP),
            (Sort::Warp, "vec3f") if self.has("p", "vec3f") => Kind::modifier(CODE, HELP).stretch(Declared::slope),
            (Sort::Combine, "f32") if self.has("a", "f32") && self.has("b", "f32") => {
                operator().with(Input::shapes("The operands, taken in order."))
            }
            (Sort::Value, "f32" | "vec3f") => {
                let ty = if self.result == "f32" { Type::Number } else { Type::Vector };
                return Some(Kind::value(CODE, HELP).gives("value", Some(ty), value_span));
            }
            _ => return None,
        };
        Some(kind.growth(|_| 0.0).has_sheets(|_| true).slope(Declared::slope).bounds(if self.sort == Sort::Shape {
            primitive_bounds
        } else {
            beyond_operands
        }))
    }

    /// Whether an argument is given by the program, and is no input.
    fn is_given(&self, (name, ty): (&str, &str)) -> bool {
        match (name, ty) {
            ("p", "vec2f" | "vec3f") | ("time", "f32") => true,
            ("a", "f32") => matches!(self.sort, Sort::Modify | Sort::Combine),
            ("b", "f32") => self.sort == Sort::Combine,
            _ => false,
        }
    }

    fn wrapper_name(&self) -> String {
        format!("{}0_{}", self.prefix, self.name)
    }

    /// The kind, without its formula, and the function through which the program calls the user's.
    pub fn kind(&self, text: &str) -> Result<(Kind, String), CodeError> {
        let Self { name, least, prefix, result, .. } = self;
        let refuse = |message: String| CodeError::at(self.line, message);
        let mut kind = self.bare_kind().ok_or_else(|| refuse(format!("it must be at least `fn {name}{least}`")))?;
        kind.inputs.insert(0, text_input());
        if self.arguments.len() > MAX_ARGUMENTS {
            return Err(refuse(format!("`{name}` can take at most {MAX_ARGUMENTS} arguments")));
        }
        let (mut inputs, mut declared, mut passed) = (Vec::new(), Vec::new(), Vec::new());
        for &(argument, ty) in &self.arguments {
            let help = "An argument of the function.";
            let (input, taken_as, conversion) = match ty {
                _ if self.is_given((argument, ty)) => (None, ty, argument.into()),
                _ if kind.input(argument).is_some() || matches!(argument, "p" | "bounds" | "slope") => {
                    return Err(refuse(format!(
                        "the node already has a `{argument}`, so name that argument otherwise"
                    )));
                }
                "f32" => (Some(Input::number(argument, 0.0, help)), ty, argument.into()),
                "i32" => (Some(Input::number(argument, 0.0, help).count()), "f32", format!("as_whole({argument})")),
                "bool" => (Some(Input::flag(argument, false, help)), "f32", format!("{argument} > 0.5")),
                "vec2f" => (Some(Input::vector(argument, [0.0; 3], help)), "vec3f", format!("{argument}.xy")),
                "vec3f" => (Some(Input::vector(argument, [0.0; 3], help)), ty, argument.into()),
                _ => return Err(refuse(format!("`{argument}` must be an f32, i32, bool, vec2f or vec3f"))),
            };
            inputs.extend(input);
            declared.push(format!("{argument}: {taken_as}"));
            passed.push(conversion);
        }
        kind.declared = Declared::read(text, &mut inputs)?;
        let guard = match (self.sort, *result) {
            (Sort::Value, "f32") => "finite_number",
            (_, "f32") => "finite_distance",
            _ => "finite_vector",
        };
        let wrapper = format!(
            "fn {}({}) -> {result} {{\n    {} = {BUDGET};\n    return {guard}({prefix}{name}({}));\n}}",
            self.wrapper_name(),
            declared.join(", "),
            budget_left(prefix),
            passed.join(", "),
        );
        Ok((inputs.into_iter().fold(kind, Kind::with), wrapper))
    }

    /// Gives a finished kind its functions, which are not named as a built-in's are.
    pub fn install(&self, kind: &Kind) {
        let all = library_with(&kind.formula);
        let read = |name: &str| Function::read(name, &all, Some(kind));
        let (wrapper, mut hooks) = (read(&self.wrapper_name()), Hooks::default());
        match self.sort {
            Sort::Shape | Sort::Modify => hooks.distance = wrapper,
            Sort::Combine => (hooks.distance, hooks.share) = (wrapper, read("xor_share")),
            Sort::Warp => hooks.space = wrapper,
            Sort::Value => hooks.outputs.extend(wrapper.map(|function| [function.clone(), function])),
        }
        kind.hooks.get_or_init(|| [hooks.clone(), hooks]);
    }
}

/// Here the bounds are the greatest size of the result, and the slope is over the point and each argument.
fn value_span(known: &Known) -> Span {
    let range = Span::within(Aabb::centred(Declared::bounds(known).unwrap_or(Vec3::INFINITY)));
    let takes_point = known.kind.hooks().outputs[0][0].params.iter().any(|param| param.name == "p");
    let point = Span { slope: takes_point.into(), ..range };
    let arguments = known.kind.inputs.iter().map(|input| known.span(&input.name)).chain([point]);
    arguments.fold(range, |all, argument| all.moved_by(argument, Declared::slope(known)))
}
