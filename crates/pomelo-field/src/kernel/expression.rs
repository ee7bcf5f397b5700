//! Expressions to instructions. Every value is taken apart into scalars.

use naga::{Arena, BinaryOperator as Binary, Expression, Handle, Literal, ScalarKind, TypeInner, UnaryOperator};

use super::compile::{Compiler, Scalars, Value, unsupported};
use super::numbers::to_unsigned;
use super::statement::Activation;
use super::{KernelError, Operation, Row, mask, part};

impl<'a> Compiler<'a> {
    pub fn value(&mut self, call: &mut Activation<'a>, handle: Handle<Expression>) -> Result<Value, KernelError> {
        match call.values.get(&handle) {
            Some(value) => Ok(value.clone()),
            None => self.expression(call, handle),
        }
    }

    pub fn scalars(&mut self, call: &mut Activation<'a>, handle: Handle<Expression>) -> Result<Scalars, KernelError> {
        match self.value(call, handle)? {
            Value::Scalars(scalars) => Ok(scalars),
            Value::Pointer(_) => Err(KernelError::Unsupported("A pointer as a value".into())),
        }
    }

    fn ty(&self, call: &Activation<'a>, handle: Handle<Expression>) -> &'a TypeInner {
        call.info[handle].ty.inner_with(&self.module.types)
    }

    fn kind(&self, call: &Activation<'a>, handle: Handle<Expression>) -> ScalarKind {
        self.ty(call, handle).scalar_kind().unwrap_or(ScalarKind::Float)
    }

    fn literal(&mut self, arena: &Arena<Expression>, handle: Handle<Expression>) -> Result<Scalars, KernelError> {
        Ok(match arena[handle] {
            Expression::Literal(Literal::F32(value)) => vec![self.float(value)],
            Expression::Literal(Literal::I32(value)) => vec![self.bits(value as u32)],
            Expression::Literal(Literal::U32(value)) => vec![self.bits(value)],
            Expression::Literal(Literal::Bool(value)) => vec![self.bits(mask(value))],
            Expression::Constant(constant) => {
                self.literal(&self.module.global_expressions, self.module.constants[constant].init)?
            }
            Expression::ZeroValue(ty) => self.zeros(ty)?,
            Expression::Splat { size, value } => self.literal(arena, value)?.repeat(size as usize),
            Expression::Compose { ref components, .. } => {
                components.iter().map(|&part| self.literal(arena, part)).collect::<Result<Vec<_>, _>>()?.concat()
            }
            ref other => return Err(unsupported(other)),
        })
    }

    pub fn expression(&mut self, call: &mut Activation<'a>, handle: Handle<Expression>) -> Result<Value, KernelError> {
        let function = call.function;
        Ok(Value::Scalars(match function.expressions[handle] {
            Expression::FunctionArgument(index) => return Ok(call.arguments[index as usize].clone()),
            Expression::LocalVariable(local) => {
                return Ok(Value::Pointer(vec![(None, call.locals[local.index()].clone())]));
            }
            Expression::GlobalVariable(global) => {
                return Ok(Value::Pointer(vec![(None, self.globals[global.index()].clone())]));
            }
            Expression::AccessIndex { base, index } => {
                let range = self.element(self.ty(call, base), index as usize);
                match self.value(call, base)? {
                    Value::Scalars(scalars) => scalars[range].to_vec(),
                    Value::Pointer(choices) => {
                        let narrowed = choices.into_iter().map(|(chosen, rows)| (chosen, rows[range.clone()].to_vec()));
                        return Ok(Value::Pointer(narrowed.collect()));
                    }
                }
            }
            Expression::Access { base, index } => {
                let (size, index) = (self.element(self.ty(call, base), 0).len(), self.scalars(call, index)?[0]);
                match self.value(call, base)? {
                    Value::Scalars(scalars) => {
                        let choices = self.indexed(vec![(None, scalars)], size, index);
                        self.load(choices)
                    }
                    Value::Pointer(choices) => return Ok(Value::Pointer(self.indexed(choices, size, index))),
                }
            }
            Expression::Load { pointer } => match self.value(call, pointer)? {
                Value::Pointer(choices) => self.load(choices),
                Value::Scalars(scalars) => scalars,
            },
            Expression::Compose { ref components, .. } => {
                components.iter().map(|&part| self.scalars(call, part)).collect::<Result<Vec<_>, _>>()?.concat()
            }
            Expression::Splat { size, value } => self.scalars(call, value)?.repeat(size as usize),
            Expression::Swizzle { size, vector, pattern } => {
                let scalars = self.scalars(call, vector)?;
                pattern[..size as usize].iter().map(|&component| scalars[component as usize]).collect()
            }
            Expression::Unary { op, expr } => {
                let (operation, with) = match (op, self.kind(call, expr)) {
                    (UnaryOperator::Negate, ScalarKind::Float) => (Operation::Xor, 1 << 31),
                    (UnaryOperator::Negate, _) => (Operation::IntegerMultiply, !0),
                    _ => (Operation::Xor, !0),
                };
                let (scalars, with) = (self.scalars(call, expr)?, self.bits(with));
                self.each(operation, &[&scalars, &[with]])
            }
            Expression::Binary { op, left, right } => {
                let (a, b) = (self.scalars(call, left)?, self.scalars(call, right)?);
                match (op, self.ty(call, left), self.ty(call, right)) {
                    (
                        Binary::Multiply,
                        TypeInner::Matrix { columns, .. },
                        TypeInner::Matrix { .. } | TypeInner::Vector { .. },
                    ) => self.matrix_product(&a, &b, *columns as usize),
                    (Binary::Multiply, TypeInner::Vector { .. }, TypeInner::Matrix { .. }) => {
                        self.matrix_product(&a, &b, a.len())
                    }
                    _ => {
                        let kind = self.kind(call, left);
                        (0..a.len().max(b.len()))
                            .map(|index| self.binary(op, kind, part(&a, index), part(&b, index)))
                            .collect()
                    }
                }
            }
            Expression::Select { condition, accept, reject } => {
                let parts = [self.scalars(call, condition)?, self.scalars(call, accept)?, self.scalars(call, reject)?];
                self.each(Operation::Select, &[&parts[0], &parts[1], &parts[2]])
            }
            Expression::Relational { fun, argument } => {
                let operation = if fun == naga::RelationalFunction::All { Operation::And } else { Operation::Or };
                let scalars = self.scalars(call, argument)?;
                vec![self.reduce(operation, &scalars)]
            }
            Expression::Math { fun, arg, arg1, arg2, .. } => {
                let args = [Some(arg), arg1, arg2].into_iter().flatten().map(|arg| self.scalars(call, arg));
                let args = args.collect::<Result<Vec<_>, _>>()?;
                self.maths(fun, self.kind(call, arg), &args)?
            }
            Expression::As { expr, convert: None, .. } => self.scalars(call, expr)?,
            Expression::As { expr, kind, .. } => {
                let from = self.kind(call, expr);
                self.scalars(call, expr)?.into_iter().map(|scalar| self.convert(scalar, from, kind)).collect()
            }
            _ => self.literal(&function.expressions, handle)?,
        }))
    }

    /// Which scalars of a value of type `ty` make up one of its elements.
    fn element(&self, ty: &TypeInner, index: usize) -> std::ops::Range<usize> {
        let count = |ty: Handle<naga::Type>| self.scalar_count(&self.module.types[ty].inner);
        let size = match *ty {
            TypeInner::Pointer { base, .. } => return self.element(&self.module.types[base].inner, index),
            TypeInner::Struct { ref members, .. } => {
                let start = members[..index].iter().map(|member| count(member.ty)).sum();
                return start..start + count(members[index].ty);
            }
            TypeInner::Matrix { rows, .. } => rows as usize,
            TypeInner::Array { base, .. } => count(base),
            _ => 1,
        };
        index * size..(index + 1) * size
    }

    pub fn is_exactly(&mut self, integer: Row, value: u32) -> Row {
        let value = self.bits(value);
        self.binary(Binary::Equal, ScalarKind::Uint, integer, value)
    }

    /// Cuts each choice into elements of `size` scalars, each chosen by the points whose `index` names it.
    fn indexed(
        &mut self,
        choices: Vec<(Option<Row>, Scalars)>,
        size: usize,
        index: Row,
    ) -> Vec<(Option<Row>, Scalars)> {
        let mut elements = Vec::new();
        for (chosen, rows) in choices {
            for (place, element) in rows.chunks(size).enumerate() {
                let here = self.is_exactly(index, place as u32);
                let here = chosen.map_or(here, |chosen| self.emit(Operation::And, &[chosen, here]));
                elements.push((Some(here), element.to_vec()));
            }
        }
        elements
    }

    /// Each point gets the scalars that it chose, or the first if it chose none.
    fn load(&mut self, choices: Vec<(Option<Row>, Scalars)>) -> Scalars {
        let first = self.each(Operation::Copy, &[&choices[0].1]);
        choices[1..]
            .iter()
            .fold(first, |so_far, (chosen, rows)| self.each(Operation::Select, &[chosen.as_slice(), rows, &so_far]))
    }

    /// An operation on each component.
    pub fn each(&mut self, operation: Operation, args: &[&[Row]]) -> Scalars {
        let count = args.iter().map(|arg| arg.len()).max().unwrap_or(0);
        (0..count)
            .map(|index| self.emit(operation, &args.iter().map(|arg| part(arg, index)).collect::<Vec<_>>()))
            .collect()
    }

    /// An operation across the components.
    pub fn reduce(&mut self, operation: Operation, scalars: &[Row]) -> Row {
        scalars[1..].iter().fold(scalars[0], |so_far, &next| self.emit(operation, &[so_far, next]))
    }

    /// Both are stored by columns, and `a` has `inner` of them.
    fn matrix_product(&mut self, a: &[Row], b: &[Row], inner: usize) -> Scalars {
        let height = a.len() / inner;
        let row = |index: usize| a.iter().copied().skip(index).step_by(height).collect::<Vec<_>>();
        let entries = b.chunks(inner).flat_map(|column| (0..height).map(move |index| (index, column)));
        entries.map(|(index, column)| self.dot(&row(index), column)).collect()
    }

    fn binary(&mut self, operator: Binary, kind: ScalarKind, a: Row, b: Row) -> Row {
        use Operation::Bits;
        use ScalarKind::Sint;
        let is_float = kind == ScalarKind::Float;
        let operation = match operator {
            Binary::Greater => return self.binary(Binary::Less, kind, b, a),
            Binary::GreaterEqual => return self.binary(Binary::LessEqual, kind, b, a),
            Binary::NotEqual => {
                let (equal, all) = (self.binary(Binary::Equal, kind, a, b), self.bits(!0));
                return self.emit(Operation::Xor, &[equal, all]);
            }
            Binary::Add if is_float => Operation::Add,
            Binary::Subtract if is_float => Operation::Subtract,
            Binary::Multiply if is_float => Operation::Multiply,
            Binary::Divide if is_float => Operation::Divide,
            Binary::Modulo if is_float => Operation::Remainder,
            Binary::Less if is_float => Operation::Less,
            Binary::LessEqual if is_float => Operation::LessOrEqual,
            Binary::Equal if is_float => Operation::Equal,
            Binary::Divide if kind == Sint => Operation::IntegerDivide,
            Binary::Modulo if kind == Sint => Bits(|a, b| (a as i32).checked_rem(b as i32).unwrap_or(0) as u32),
            Binary::Less if kind == Sint => Operation::IntegerLess,
            Binary::LessEqual if kind == Sint => Operation::IntegerLessOrEqual,
            Binary::ShiftRight if kind == Sint => Bits(|a, b| (a as i32).wrapping_shr(b) as u32),
            Binary::Add => Operation::IntegerAdd,
            Binary::Subtract => Operation::IntegerSubtract,
            Binary::Multiply => Operation::IntegerMultiply,
            Binary::Divide => Bits(|a, b| a.checked_div(b).unwrap_or(a)),
            Binary::Modulo => Bits(|a, b| a.checked_rem(b).unwrap_or(0)),
            Binary::Less => Bits(|a, b| mask(a < b)),
            Binary::LessEqual => Bits(|a, b| mask(a <= b)),
            Binary::Equal => Operation::IntegerEqual,
            Binary::ShiftRight => Operation::ShiftRight,
            Binary::ShiftLeft => Operation::ShiftLeft,
            Binary::And | Binary::LogicalAnd => Operation::And,
            Binary::InclusiveOr | Binary::LogicalOr => Operation::Or,
            Binary::ExclusiveOr => Operation::Xor,
        };
        self.emit(operation, &[a, b])
    }

    fn convert(&mut self, scalar: Row, from: ScalarKind, to: ScalarKind) -> Row {
        use ScalarKind::{Bool, Float, Sint, Uint};
        let conversion = match (from, to) {
            _ if from == to => return scalar,
            (Bool, _) => {
                let one = if to == Float { self.float(1.0) } else { self.bits(1) };
                return self.emit(Operation::And, &[scalar, one]);
            }
            (_, Bool) => {
                let zero = self.bits(0);
                return self.binary(Binary::NotEqual, from, scalar, zero);
            }
            (Float, Sint) => Operation::ToInteger,
            (Float, Uint) => Operation::Bits(|bits, _| to_unsigned(f32::from_bits(bits))),
            (Sint, Float) => Operation::FromInteger,
            (Uint, Float) => Operation::FromUnsigned,
            _ => return scalar,
        };
        self.emit(conversion, &[scalar])
    }
}
