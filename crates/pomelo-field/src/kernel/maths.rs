//! WGSL's built-in functions, as its specification defines them.

use naga::{MathFunction as Math, ScalarKind};

use super::compile::{Compiler, Scalars, unsupported};
use super::{KernelError, Operation, Row};
use Operation::{Add, And, Bits, Divide, Float, Floor, Max, Min, Multiply, MultiplyAdd, Sqrt, Subtract};

impl Compiler<'_> {
    pub fn dot(&mut self, a: &[Row], b: &[Row]) -> Row {
        let first = self.emit(Multiply, &[a[0], b[0]]);
        a.iter().zip(b).skip(1).fold(first, |sum, (&a, &b)| self.emit(MultiplyAdd, &[a, b, sum]))
    }

    fn length(&mut self, vector: &[Row]) -> Row {
        if vector.len() <= 3 {
            let zero = self.float(0.0);
            return self.emit(Operation::Length, &[0, 1, 2].map(|axis| vector.get(axis).copied().unwrap_or(zero)));
        }
        let squared = self.dot(vector, vector);
        self.emit(Sqrt, &[squared])
    }

    fn with(&mut self, operation: Operation, value: &[Row], constant: f32) -> Scalars {
        let constant = self.float(constant);
        self.each(operation, &[value, &[constant]])
    }

    fn saturate(&mut self, value: &[Row]) -> Scalars {
        let positive = self.with(Max, value, 0.0);
        self.with(Min, &positive, 1.0)
    }

    pub fn maths(&mut self, function: Math, kind: ScalarKind, args: &[Scalars]) -> Result<Scalars, KernelError> {
        let [a, b, c] = [0, 1, 2].map(|place| args.get(place).unwrap_or(&args[0]).as_slice());
        let operation = match (function, kind) {
            (Math::Clamp, _) => {
                let raised = self.maths(Math::Max, kind, &args[..2])?;
                return self.maths(Math::Min, kind, &[raised, c.to_vec()]);
            }
            (Math::Min, ScalarKind::Float) if self.may_meet_nan => Operation::MinNumber,
            (Math::Max, ScalarKind::Float) if self.may_meet_nan => Operation::MaxNumber,
            (_, ScalarKind::Float) => match float_operation(function) {
                Some(operation) => operation,
                None => return self.compound(function, a, b, c),
            },
            (Math::Dot, _) => {
                let terms = self.each(Operation::IntegerMultiply, &[a, b]);
                return Ok(vec![self.reduce(Operation::IntegerAdd, &terms)]);
            }
            (Math::Abs, ScalarKind::Uint) => Operation::Copy,
            (Math::Abs, ScalarKind::Sint) => Bits(|a, _| (a as i32).unsigned_abs()),
            (Math::Sign, ScalarKind::Sint) => Bits(|a, _| (a as i32).signum() as u32),
            (Math::Min, ScalarKind::Sint) => Operation::IntegerMin,
            (Math::Max, ScalarKind::Sint) => Operation::IntegerMax,
            (Math::Min, _) => Bits(u32::min),
            (Math::Max, _) => Bits(u32::max),
            _ => return Err(unsupported(function)),
        };
        Ok(self.each(operation, &[a, b, c]))
    }

    fn compound(&mut self, function: Math, a: &[Row], b: &[Row], c: &[Row]) -> Result<Scalars, KernelError> {
        Ok(match function {
            Math::Abs => self.with(And, a, f32::from_bits(!0 >> 1)),
            Math::Radians => self.with(Multiply, a, 1f32.to_radians()),
            Math::Degrees => self.with(Multiply, a, 1f32.to_degrees()),
            Math::Sin => self.with(Operation::Sine, a, 0.0),
            Math::Cos => self.with(Operation::Sine, a, 0.25),
            Math::Atan => self.with(Operation::Atan2, a, 1.0),
            Math::Saturate => self.saturate(a),
            Math::Fract => {
                let whole = self.each(Floor, &[a]);
                self.each(Subtract, &[a, &whole])
            }
            Math::Step => {
                let reached = self.each(Operation::LessOrEqual, &[a, b]);
                self.with(And, &reached, 1.0)
            }
            Math::Mix => {
                let (one, toward) = (self.float(1.0), self.each(Multiply, &[b, c]));
                let rest = self.each(Subtract, &[&[one], c]);
                self.each(MultiplyAdd, &[a, &rest, &toward])
            }
            Math::SmoothStep => {
                let (along, width) = (self.each(Subtract, &[c, a]), self.each(Subtract, &[b, a]));
                let ratio = self.each(Divide, &[&along, &width]);
                let t = self.saturate(&ratio);
                let (minus_two, three) = (self.float(-2.0), self.float(3.0));
                let (squared, factor) =
                    (self.each(Multiply, &[&t, &t]), self.each(MultiplyAdd, &[&t, &[minus_two], &[three]]));
                self.each(Multiply, &[&squared, &factor])
            }
            Math::Dot => vec![self.dot(a, b)],
            Math::Length => vec![self.length(a)],
            Math::Distance => {
                let between = self.each(Subtract, &[a, b]);
                vec![self.length(&between)]
            }
            Math::Normalize => {
                let length = self.length(a);
                self.each(Divide, &[a, &[length]])
            }
            Math::Cross => {
                let forward = self.each(Multiply, &[&[a[1], a[2], a[0]], &[b[2], b[0], b[1]]]);
                let backward = self.each(Multiply, &[&[a[2], a[0], a[1]], &[b[1], b[2], b[0]]]);
                self.each(Subtract, &[&forward, &backward])
            }
            Math::Reflect => {
                let along = self.dot(a, b);
                let twice = self.emit(Add, &[along, along]);
                let across = self.each(Multiply, &[b, &[twice]]);
                self.each(Subtract, &[a, &across])
            }
            _ => return Err(unsupported(function)),
        })
    }
}

fn float_operation(function: Math) -> Option<Operation> {
    Some(match function {
        Math::Min => Min,
        Math::Max => Max,
        Math::Sqrt => Sqrt,
        Math::Floor => Floor,
        Math::Fma => MultiplyAdd,
        Math::Ceil => Operation::Ceil,
        Math::Round => Operation::Round,
        Math::Trunc => Operation::Trunc,
        Math::Sign => Operation::Sign,
        Math::InverseSqrt => Float(|a, _| a.sqrt().recip()),
        Math::Tan => Float(|a, _| a.tan()),
        Math::Asin => Float(|a, _| a.asin()),
        Math::Acos => Float(|a, _| a.acos()),
        Math::Atan2 => Operation::Atan2,
        Math::Sinh => Float(|a, _| a.sinh()),
        Math::Cosh => Float(|a, _| a.cosh()),
        Math::Tanh => Float(|a, _| a.tanh()),
        Math::Exp => Float(|a, _| a.exp()),
        Math::Exp2 => Float(|a, _| a.exp2()),
        Math::Log => Float(|a, _| a.ln()),
        Math::Log2 => Float(|a, _| a.log2()),
        Math::Pow => Float(f32::powf),
        _ => return None,
    })
}
