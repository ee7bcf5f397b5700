//! Reading expressions, and their simplest forms: literals, names, members and calls.

use std::rc::Rc;

use super::cursor::is_number;
use super::types::{Scalar, Type};
use super::{Outcome, Symbol, Translator};

/// How tightly an expression holds together. The three languages agree wherever WGSL needs no parentheses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Grip {
    Choice,
    Or,
    And,
    Bits,
    Comparison,
    Shift,
    Sum,
    Product,
    Unary,
    Atom,
}

#[derive(Clone, Debug)]
pub struct Expression {
    pub text: String,
    pub ty: Type,
    pub grip: Grip,
    /// The value of a constant whole number.
    pub whole: Option<i64>,
    /// The arguments of the constructor that made it.
    pub parts: Option<Rc<[Expression]>>,
    pub is_pointer: bool,
}

impl Expression {
    pub fn new(text: String, ty: Type, grip: Grip) -> Self {
        Self { text, ty, grip, whole: None, parts: None, is_pointer: false }
    }

    pub fn call(function: &str, args: &[Self], ty: Type) -> Self {
        Self::new(format!("{function}({})", listed(args)), ty, Grip::Atom)
    }

    pub fn literal(value: i64, scalar: Scalar) -> Self {
        let text = match scalar.concrete() {
            Scalar::Float => format!("{value}.0"),
            Scalar::Bool => (value != 0).to_string(),
            Scalar::Uint => format!("{value}u"),
            _ if value > i32::MAX.into() => format!("{value}u"),
            _ => value.to_string(),
        };
        let whole = matches!(scalar.concrete(), Scalar::Int | Scalar::Uint).then_some(value);
        Self { whole, ..Self::new(text, Type::Numbers(scalar, 1), if value < 0 { Grip::Unary } else { Grip::Atom }) }
    }

    /// The text, in parentheses if it holds together less tightly than `grip`.
    pub fn held(&self, grip: Grip) -> String {
        if self.grip < grip { format!("({})", self.text) } else { self.text.clone() }
    }
}

pub fn listed(expressions: &[Expression]) -> String {
    expressions.iter().map(|expression| expression.text.as_str()).collect::<Vec<_>>().join(", ")
}

fn grip_of(operator: &str) -> Option<Grip> {
    Some(match operator {
        "||" => Grip::Or,
        "&&" => Grip::And,
        "&" | "|" | "^" => Grip::Bits,
        "<" | ">" | "<=" | ">=" | "==" | "!=" => Grip::Comparison,
        "<<" | ">>" => Grip::Shift,
        "+" | "-" => Grip::Sum,
        "*" | "/" | "%" => Grip::Product,
        _ => return None,
    })
}

fn hexadecimal_float(digits: &str) -> Option<f64> {
    let (mantissa, exponent) = digits.split_once(['p', 'P']).unwrap_or((digits, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let mantissa = u128::from_str_radix(&format!("{whole}{fraction}"), 16).ok()?;
    Some(mantissa as f64 * (exponent.parse::<f64>().ok()? - 4.0 * fraction.len() as f64).exp2())
}

fn number(text: &str) -> Option<Expression> {
    let is_hexadecimal = text.contains(['x', 'X']);
    let ends_in_digit_f = is_hexadecimal && !text.contains(['p', 'P']);
    let digits = text.trim_end_matches(|last| matches!(last, 'i' | 'u') || last == 'f' && !ends_in_digit_f);
    let scalar = Scalar::from_suffix(&text[digits.len()..]);
    let whole = if is_hexadecimal { i64::from_str_radix(&digits[2..], 16) } else { digits.parse() };
    if let Ok(whole) = whole {
        let literal = Expression::literal(whole, scalar.unwrap_or(Scalar::AbstractInt));
        return Some(Expression { text: literal.text.replace(&whole.to_string(), digits), ..literal });
    }
    let text = if is_hexadecimal { format!("{:?}", hexadecimal_float(&digits[2..])?) } else { digits.into() };
    Some(Expression::new(text, Type::Numbers(scalar.unwrap_or(Scalar::AbstractFloat), 1), Grip::Atom))
}

impl Translator<'_> {
    pub fn expression(&mut self) -> Outcome<Expression> {
        self.tighter_than(Grip::Choice)
    }

    /// An expression that stops at a `>`.
    pub fn sum(&mut self) -> Outcome<Expression> {
        self.tighter_than(Grip::Shift)
    }

    fn tighter_than(&mut self, least: Grip) -> Outcome<Expression> {
        let mut left = self.nested(Self::unary)?;
        while let Some(grip) = grip_of(self.cursor.next).filter(|&grip| grip > least) {
            let (operator, right) = (self.cursor.take()?, self.tighter_than(grip)?);
            left = self.binary(left, (operator, grip), right);
        }
        Ok(left)
    }

    /// What `target op= value` says, or else the plain assignment that means the same.
    pub fn compound(&mut self, target: Expression, operator: &str, value: Expression) -> Outcome<String> {
        let operation = (operator, grip_of(operator).ok_or_else(|| format!("`{operator}=` is not an operator"))?);
        let trial = self.binary(target.clone(), operation, Expression { grip: Grip::Atom, ..value.clone() });
        Ok(match trial.text.strip_prefix(&format!("{} {operator} ", target.text)) {
            Some(value) => format!("{} {operator}= {value}", target.text),
            None => format!("{} = {}", target.text.clone(), self.binary(target, operation, value).text),
        })
    }

    fn unary(&mut self) -> Outcome<Expression> {
        if !matches!(self.cursor.next, "-" | "!" | "~" | "&" | "*") {
            let primary = self.primary()?;
            return self.accesses(primary);
        }
        let (operator, operand) = (self.cursor.take()?, self.nested(Self::unary)?);
        Ok(self.prefixed(operator, operand))
    }

    fn primary(&mut self) -> Outcome<Expression> {
        let word = self.cursor.take()?;
        if word == "(" {
            let inner = self.expression()?;
            self.cursor.expect(")")?;
            return Ok(Expression { text: inner.held(Grip::Atom), grip: Grip::Atom, ..inner });
        } else if is_number(word) {
            return number(word).ok_or_else(|| format!("`{word}` is not a 32-bit number"));
        } else if let Ok(truth) = word.parse::<bool>() {
            return Ok(Expression::literal(truth.into(), Scalar::Bool));
        } else if let Some(ty) = self.type_named(word)? {
            return self.constructor(ty);
        }
        match self.lookup(word).cloned() {
            Some(Symbol::Value(value)) => Ok(value),
            Some(Symbol::Function(function)) => {
                let args = self.arguments()?.into_iter().zip(&function.params);
                let args: Vec<_> = args.map(|(arg, param)| self.converted(arg, param.scalar())).collect();
                Ok(Expression::call(&function.name, &args, function.result.clone()))
            }
            _ => self.builtin(word),
        }
    }

    pub fn arguments(&mut self) -> Outcome<Vec<Expression>> {
        self.cursor.expect("(")?;
        let mut args = Vec::new();
        while !self.cursor.eat(")") {
            args.push(self.expression()?);
            self.cursor.eat(",");
        }
        Ok(args)
    }

    fn accesses(&mut self, mut base: Expression) -> Outcome<Expression> {
        loop {
            let (access, ty) = if self.cursor.eat("[") {
                let index = self.expression()?;
                self.cursor.expect("]")?;
                let element = match &base.ty {
                    Type::Array(element, _) => Type::clone(element),
                    Type::Matrix(_, rows) => Type::Numbers(Scalar::Float, *rows),
                    vector => Type::Numbers(vector.scalar(), 1),
                };
                (format!("[{}]", index.text), element)
            } else if self.cursor.eat(".") {
                let name = self.cursor.take()?;
                match &base.ty {
                    Type::Struct(_, members) => {
                        let member = members.iter().find(|member| member.name == name);
                        let member = member.ok_or_else(|| format!("there is no member `{name}`"))?;
                        (format!(".{}", member.spelling), member.ty.clone())
                    }
                    vector => (format!(".{name}"), Type::Numbers(vector.scalar(), name.len())),
                }
            } else {
                return Ok(base);
            };
            base = Expression::new(base.held(Grip::Atom) + &access, ty, Grip::Atom);
        }
    }
}
