//! Making values of a type: constructors, conversions and zeros.

use super::cursor::is_number;
use super::expressions::{Expression, Grip, listed};
use super::types::{Scalar, Type};
use super::{Language, Outcome, Translator};

/// A list of more than this many has one on each line.
const LONGEST_LINE: usize = 8;

pub fn common_scalar(expressions: &[Expression]) -> Scalar {
    expressions.iter().map(|expression| expression.ty.scalar()).max().unwrap_or(Scalar::AbstractInt)
}

/// The types of the elements or members, if it has those.
fn part_types(ty: &Type) -> Option<Vec<Type>> {
    match ty {
        Type::Array(element, length) => Some(vec![Type::clone(element); *length]),
        Type::Struct(_, members) => Some(members.iter().map(|member| member.ty.clone()).collect()),
        _ => None,
    }
}

impl Translator<'_> {
    pub fn constructor(&mut self, ty: Type) -> Outcome<Expression> {
        let args = self.arguments()?;
        let ty = match (ty, args.first()) {
            (ty, None) => return Ok(self.zero(&ty)),
            (Type::Array(_, 0), Some(first)) => {
                self.array_of(first.ty.with_scalar(common_scalar(&args)), args.len())?
            }
            (Type::Numbers(Scalar::AbstractInt, width), _) => Type::Numbers(common_scalar(&args), width),
            (ty, _) => ty,
        };
        Ok(self.constructed(ty, args))
    }

    pub fn constructed(&mut self, ty: Type, args: Vec<Expression>) -> Expression {
        let wanted = part_types(&ty);
        let scalar_at = |place: usize| wanted.as_ref().and_then(|types| types.get(place)).unwrap_or(&ty).scalar();
        let mut parts: Vec<_> =
            args.into_iter().enumerate().map(|(place, arg)| self.converted(arg, scalar_at(place))).collect();
        if let [only] = &mut parts[..] {
            if only.ty == ty {
                return only.clone();
            } else if wanted.is_none() && (only.ty.scalar(), ty.scalar()) == (Scalar::Float, Scalar::Uint) {
                // WGSL holds a negative number at 0.
                only.text = format!("max({}, 0.0)", only.text);
            }
        }
        let made = match (&parts[..], self.language) {
            (_, Language::Hlsl) if wanted.is_some() => Expression::call(&self.maker(&ty), &parts, ty),
            ([only], Language::Hlsl) if only.ty.width() < ty.width() => {
                Expression::new(format!("({}){}", self.type_name(&ty), only.held(Grip::Unary)), ty, Grip::Unary)
            }
            _ => Expression::call(&self.type_name(&ty), &parts, ty),
        };
        Expression { parts: Some(parts.into()), ..made }
    }

    /// The function that stands in for a struct's or an array's constructor, which HLSL does not have.
    fn maker(&mut self, ty: &Type) -> String {
        let names: Vec<_> = match ty {
            Type::Struct(_, members) => members.iter().map(|member| member.spelling.clone()).collect(),
            _ => (0..part_types(ty).map_or(0, |types| types.len())).map(|place| format!("element_{place}")).collect(),
        };
        let types = part_types(ty).unwrap_or_default();
        let params: Vec<_> = types.iter().zip(&names).map(|(ty, name)| self.declared(ty, name)).collect();
        let (result, made) = (self.type_name(ty), self.declared(ty, "made_"));
        let bare = result.get(self.prefix.replace('_', "").len()..).unwrap_or(&result).trim_start_matches('_');
        self.helper(&format!("make_{bare}"), |name| {
            let (params, names) = (params.join(", "), names.join(", "));
            format!("{result} {name}({params}) {{\n    {made} = {{ {names} }};\n    return made_;\n}}")
        })
    }

    /// What follows the `=` of a declaration.
    pub fn initialiser(&mut self, value: &Expression) -> String {
        let Some(parts) = value.parts.as_ref().filter(|_| value.text.ends_with(')') && part_types(&value.ty).is_some())
        else {
            return value.text.clone();
        };
        let parts: Vec<_> =
            parts.iter().map(|part| Expression { text: self.initialiser(part), ..part.clone() }).collect();
        let indent = "    ".repeat(self.indent);
        let (list, padding) = match parts.len() > LONGEST_LINE && parts[0].ty.width() > 1 {
            true => {
                let lines: Vec<_> = parts.iter().map(|part| format!("\n{indent}    {}", part.text)).collect();
                (format!("{}\n{indent}", lines.join(",")), "")
            }
            false => (listed(&parts), " "),
        };
        match self.language {
            Language::Glsl => format!("{}({list})", self.type_name(&value.ty)),
            Language::Hlsl => format!("{{{padding}{list}{padding}}}"),
        }
    }

    pub fn zero(&mut self, ty: &Type) -> Expression {
        let parts = match (ty, part_types(ty)) {
            (_, Some(types)) => types.iter().map(|ty| self.zero(ty)).collect(),
            (&Type::Matrix(columns, rows), _) => vec![self.zero(&Type::Numbers(Scalar::Float, rows)); columns],
            _ => vec![Expression::literal(0, ty.scalar())],
        };
        self.constructed(ty.clone(), parts)
    }

    /// A scalar repeated to fill a vector. A vector stays as it is.
    pub fn widened(&mut self, value: Expression, width: usize) -> Expression {
        self.constructed(Type::Numbers(value.ty.scalar(), width), vec![value])
    }

    /// An abstract number as WGSL takes it where `scalar` is wanted. Any other value stays as it is.
    pub fn converted(&mut self, value: Expression, scalar: Scalar) -> Expression {
        let (from, ty) = (value.ty.scalar(), value.ty.with_scalar(scalar));
        if from >= scalar || from == from.concrete() {
            return value;
        }
        let is_literal = is_number(value.text.trim_start_matches('-')) && !value.text.contains(' ');
        let is_respelt = value.text.ends_with(')') || matches!(ty, Type::Array(..));
        match (value.whole, &value.parts) {
            _ if from.concrete() == scalar.concrete() => Expression { ty, ..value },
            (Some(_), _) if is_literal && scalar == Scalar::Uint => {
                Expression { text: format!("{}u", value.text.trim_end_matches('u')), ty, ..value }
            }
            (Some(whole), _) if is_literal || i32::try_from(whole).is_err() => Expression::literal(whole, scalar),
            (_, Some(parts)) if is_respelt => self.constructed(ty, parts.to_vec()),
            (whole, _) => Expression {
                whole: whole.filter(|_| scalar == Scalar::Uint),
                ..Expression::call(&self.type_name(&ty), &[value], ty)
            },
        }
    }
}
