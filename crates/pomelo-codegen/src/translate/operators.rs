//! Operators, with WGSL's meaning.

use pomelo_nodes::wgsl;

use super::constructors::common_scalar;
use super::expressions::{Expression, Grip};
use super::types::{Scalar, Type};
use super::{Language, Translator};

fn computed(a: i64, operator: &str, b: i64) -> Option<i64> {
    match operator {
        "+" => a.checked_add(b),
        "-" => a.checked_sub(b),
        "*" => a.checked_mul(b),
        "/" => a.checked_div(b),
        "%" => a.checked_rem(b),
        "<<" => a.checked_shl(b.try_into().ok()?),
        ">>" => a.checked_shr(b.try_into().ok()?),
        "&" => Some(a & b),
        "|" => Some(a | b),
        "^" => Some(a ^ b),
        _ => None,
    }
}

fn infix(left: &Expression, (operator, grip): (&str, Grip), right: &Expression, ty: Type) -> Expression {
    let right = if right.grip <= grip { right.held(Grip::Atom) } else { right.text.clone() };
    Expression::new(format!("{} {operator} {right}", left.held(grip)), ty, grip)
}

impl Translator<'_> {
    pub fn prefixed(&mut self, operator: &str, operand: Expression) -> Expression {
        let (ty, whole) = (operand.ty.clone(), operand.whole.filter(|_| operator == "-").and_then(i64::checked_neg));
        match operator {
            "&" | "*" => Expression { is_pointer: operator == "&", ..operand },
            "!" if ty.width() > 1 && self.language == Language::Glsl => Expression::call("not", &[operand], ty),
            "-" if operand.text.ends_with('u') && whole.is_some() => {
                Expression::literal(whole.unwrap_or(0), ty.scalar())
            }
            _ => Expression {
                whole,
                ..Expression::new(operator.to_owned() + &operand.held(Grip::Atom), ty, Grip::Unary)
            },
        }
    }

    pub fn binary(&mut self, left: Expression, operation: (&str, Grip), right: Expression) -> Expression {
        let whole = left.whole.zip(right.whole).and_then(|(a, b)| computed(a, operation.0, b));
        let is_wide = [left.whole, right.whole, whole].iter().flatten().any(|&whole| i32::try_from(whole).is_err());
        let result = match operation.1 {
            Grip::Shift => self.shifted(left, operation, right),
            _ => self.arithmetic([left, right], operation),
        };
        match whole {
            // An abstract number has 64 bits, which the other languages do not.
            Some(whole) if is_wide && result.ty.scalar() == Scalar::AbstractInt => {
                Expression::literal(whole, Scalar::AbstractInt)
            }
            _ => Expression { whole, ..result },
        }
    }

    fn shifted(&mut self, value: Expression, operation: (&str, Grip), count: Expression) -> Expression {
        let mut count = self.converted(count, Scalar::Uint);
        if count.whole.is_none()
            && count.parts.as_ref().is_none_or(|parts| parts.iter().any(|part| part.whole.is_none()))
        {
            count = infix(&count, ("&", Grip::Bits), &Expression::literal(31, Scalar::Uint), count.ty.clone());
        }
        infix(&value, operation, &count, value.ty.clone())
    }

    fn arithmetic(&mut self, operands: [Expression; 2], operation: (&str, Grip)) -> Expression {
        let scalar = common_scalar(&operands);
        let [left, right] = operands.map(|operand| self.converted(operand, scalar));
        let width = left.ty.width().max(right.ty.width());
        let product = match (&left.ty, &right.ty) {
            (&Type::Matrix(_, rows), &Type::Matrix(columns, _)) => Some(Type::Matrix(columns, rows)),
            (&Type::Matrix(_, rows), Type::Numbers(_, 2..)) => Some(Type::Numbers(scalar, rows)),
            (Type::Numbers(_, 2..), &Type::Matrix(columns, _)) => Some(Type::Numbers(scalar, columns)),
            _ => None,
        };
        let ty = match (&left.ty, &right.ty) {
            _ if operation.1 == Grip::Comparison => Type::Numbers(Scalar::Bool, width),
            (matrix @ Type::Matrix(..), _) | (_, matrix @ Type::Matrix(..)) => matrix.clone(),
            _ => Type::Numbers(scalar, width),
        };
        match (operation, product, self.language) {
            (("*", _), Some(ty), Language::Hlsl) => Expression::call("mul", &[right, left], ty),
            (("*", _), Some(ty), Language::Glsl) => infix(&left, operation, &right, ty),
            (("%", _), ..) if scalar != Scalar::Uint => {
                let args = [left, right].map(|operand| self.widened(operand, width));
                let formula = if scalar.concrete() == Scalar::Int { "a - b * (a / b)" } else { "a - b * trunc(a / b)" };
                self.helped("rem", "What is left of a after dividing by b, with the sign of a.", formula, &args, ty)
            }
            ((operator, Grip::Comparison), _, Language::Glsl) if width > 1 => {
                let function = match operator {
                    "<" => "lessThan",
                    ">" => "greaterThan",
                    "<=" => "lessThanEqual",
                    ">=" => "greaterThanEqual",
                    "==" => "equal",
                    _ => "notEqual",
                };
                Expression::call(function, &[left, right], ty)
            }
            ((operator, Grip::Bits), ..) if scalar == Scalar::Bool => {
                let (name, logical) =
                    if operator == "&" { ("both", ("&&", Grip::And)) } else { ("either", ("||", Grip::Or)) };
                match width {
                    1 => infix(&left, logical, &right, ty),
                    _ => self.per_component(name, &format!("a.# {} b.#", logical.0), &[left, right]),
                }
            }
            _ => infix(&left, operation, &right, ty),
        }
    }

    /// A call to a helper that gives a `ty`. `formula` calls its arguments a, b and c.
    pub fn helped(&mut self, name: &str, help: &str, formula: &str, args: &[Expression], ty: Type) -> Expression {
        let names = ["a", "b", "c"];
        if self.result.is_none() {
            // A constant cannot call a function.
            let arg = |word: &str| Some(args.get(names.iter().position(|name| *name == word)?)?.held(Grip::Atom));
            return Expression::new(wgsl::replace_words(formula, arg), ty, Grip::Choice);
        }
        let params: Vec<_> = args.iter().zip(names).map(|(arg, name)| self.declared(&arg.ty, name)).collect();
        let (result, help) =
            (self.type_name(&ty), if help.is_empty() { String::new() } else { format!("// {help}\n") });
        let function = self
            .helper(name, |name| format!("{help}{result} {name}({}) {{\n    return {formula};\n}}", params.join(", ")));
        Expression::call(&function, args, ty)
    }

    /// `formula` has a `#` for the letter of each component.
    pub fn per_component(&mut self, name: &str, formula: &str, args: &[Expression]) -> Expression {
        let ty = &args[0].ty;
        let parts: Vec<_> =
            ["x", "y", "z", "w"][..ty.width()].iter().map(|letter| formula.replace('#', letter)).collect();
        let formula = format!("{}({})", self.type_name(ty), parts.join(", "));
        self.helped(name, "", &formula, args, ty.clone())
    }
}
