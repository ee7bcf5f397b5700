//! Statements to instructions. Calls are inlined, and each point's place in the control flow is a mask.

use naga::valid::FunctionInfo;
use naga::{Block, Expression, Handle, Statement, SwitchValue};
use rustc_hash::FxHashMap;

use super::compile::{Compiler, Scalars, Value, unsupported};
use super::{KernelError, Operation, Row};

/// One inlined call.
pub struct Activation<'a> {
    pub function: &'a naga::Function,
    pub info: &'a FunctionInfo,
    pub arguments: Vec<Value>,
    pub locals: Vec<Scalars>,
    pub values: FxHashMap<Handle<Expression>, Value>,
    /// The mask of the points that are running, or none while all are.
    active: Option<Row>,
    result: Option<Scalars>,
    /// For each enclosing loop or switch, the points that have left it, and for a loop, those that have continued.
    exits: Vec<(Row, Option<Row>)>,
}

impl<'a> Compiler<'a> {
    pub fn call(
        &mut self,
        handle: Handle<naga::Function>,
        arguments: Vec<Value>,
        active: Option<Row>,
    ) -> Result<Scalars, KernelError> {
        let function = &self.module.functions[handle];
        if let (Some("table_row"), [Value::Scalars(index)]) = (function.name.as_deref(), &arguments[..]) {
            return Ok((0..4).map(|component| self.emit(Operation::Table(component), index)).collect());
        }
        // Counts toward the limit, so that empty functions cannot multiply unseen.
        self.row();
        let mut call = Activation {
            function,
            info: &self.info[handle],
            arguments,
            locals: Vec::new(),
            values: FxHashMap::default(),
            active,
            result: None,
            exits: Vec::new(),
        };
        for (_, local) in function.local_variables.iter() {
            let initial = match local.init {
                Some(init) => self.scalars(&mut call, init)?,
                None => self.zeros(local.ty)?,
            };
            call.locals.push(initial.iter().map(|&row| self.emit(Operation::Copy, &[row])).collect());
        }
        if let Some(result) = function.result.as_ref().filter(|_| returns_early(&function.body)) {
            call.result = Some(self.zeros(result.ty)?.iter().map(|_| self.variable(0)).collect());
        }
        self.block(&mut call, &function.body)?;
        Ok(call.result.unwrap_or_default())
    }

    fn store(&mut self, places: &[Row], values: &[Row], mask: Option<Row>) {
        for (&place, &value) in places.iter().zip(values) {
            match mask {
                Some(mask) => self.write(place, Operation::Select, &[mask, value, place]),
                None => self.write(place, Operation::Copy, &[value]),
            };
        }
    }

    fn active(&mut self, call: &Activation) -> Row {
        call.active.unwrap_or_else(|| self.bits(!0))
    }

    /// Runs a block for the points in `mask`, skipping it if there are none. Gives those that come out of its end.
    fn branch(&mut self, call: &mut Activation<'a>, block: &Block, mask: Row) -> Result<Row, KernelError> {
        if block.is_empty() {
            return Ok(mask);
        }
        let (survivors, skip) = (self.variable(0), self.code.len());
        self.write(0, Operation::SkipIfNone, &[mask]);
        call.active = Some(mask);
        self.block(call, block)?;
        let active = self.active(call);
        self.write(survivors, Operation::Copy, &[active]);
        self.code[skip].out = self.code.len() as Row;
        Ok(survivors)
    }

    /// Moves the running points into `exit`.
    fn leave(&mut self, call: &mut Activation, exit: Option<Row>) {
        let active = self.active(call);
        if let Some(exit) = exit {
            self.write(exit, Operation::Or, &[exit, active]);
        }
        call.active = Some(self.bits(0));
    }

    fn block(&mut self, call: &mut Activation<'a>, block: &Block) -> Result<(), KernelError> {
        block.iter().try_for_each(|statement| self.statement(call, statement))
    }

    fn statement(&mut self, call: &mut Activation<'a>, statement: &Statement) -> Result<(), KernelError> {
        self.check_size(0)?;
        match statement {
            Statement::Emit(range) => {
                for handle in range.clone() {
                    let value = self.expression(call, handle)?;
                    call.values.insert(handle, value);
                }
            }
            Statement::Block(block) => self.block(call, block)?,
            Statement::Store { pointer, value } => {
                let (Value::Pointer(choices), values) = (self.value(call, *pointer)?, self.scalars(call, *value)?)
                else {
                    return Err(unsupported(statement));
                };
                for (chosen, places) in choices {
                    let mask = match (chosen, call.active) {
                        (Some(chosen), Some(active)) => Some(self.emit(Operation::And, &[chosen, active])),
                        (chosen, active) => chosen.or(active),
                    };
                    self.store(&places, &values, mask);
                }
            }
            Statement::Call { function, arguments, result } => {
                let arguments =
                    arguments.iter().map(|&argument| self.value(call, argument)).collect::<Result<_, _>>()?;
                let returned = self.call(*function, arguments, call.active)?;
                call.values.extend(result.map(|result| (result, Value::Scalars(returned))));
            }
            Statement::Return { value } => {
                let values = value.map(|value| self.scalars(call, value)).transpose()?.unwrap_or_default();
                match call.result.clone() {
                    Some(places) => self.store(&places, &values, call.active),
                    None => call.result = Some(values),
                }
                call.active = Some(self.bits(0));
            }
            Statement::If { condition, accept, reject } => {
                let (condition, active) = (self.scalars(call, *condition)?[0], self.active(call));
                let masks =
                    [Operation::And, Operation::AndNot].map(|operation| self.emit(operation, &[active, condition]));
                let survivors = [self.branch(call, accept, masks[0])?, self.branch(call, reject, masks[1])?];
                call.active = Some(self.emit(Operation::Or, &survivors));
            }
            Statement::Switch { selector, cases } => self.switch(call, *selector, cases)?,
            Statement::Loop { body, continuing, break_if } => self.repeat(call, body, continuing, *break_if)?,
            Statement::Break => self.leave(call, call.exits.last().map(|exits| exits.0)),
            Statement::Continue => self.leave(call, call.exits.iter().rev().find_map(|exits| exits.1)),
            _ => return Err(unsupported(statement)),
        }
        Ok(())
    }

    fn switch(
        &mut self,
        call: &mut Activation<'a>,
        selector: Handle<Expression>,
        cases: &[naga::SwitchCase],
    ) -> Result<(), KernelError> {
        let (selector, active) = (self.scalars(call, selector)?[0], self.active(call));
        let matched: Vec<_> = (cases.iter())
            .map(|case| match case.value {
                SwitchValue::I32(value) => Some(self.is_exactly(selector, value as u32)),
                SwitchValue::U32(value) => Some(self.is_exactly(selector, value)),
                SwitchValue::Default => None,
            })
            .collect();
        let unmatched =
            matched.iter().flatten().fold(active, |rest, &mask| self.emit(Operation::AndNot, &[rest, mask]));
        let (done, mut falling) = (self.variable(0), self.bits(0));
        call.exits.push((done, None));
        for (case, matched) in cases.iter().zip(matched) {
            let chosen = self.emit(Operation::And, &[active, matched.unwrap_or(unmatched)]);
            let mask = self.emit(Operation::Or, &[chosen, falling]);
            call.active = Some(self.branch(call, &case.body, mask)?);
            if !case.fall_through {
                self.leave(call, Some(done));
            }
            falling = self.active(call);
        }
        call.exits.pop();
        call.active = Some(done);
        Ok(())
    }

    fn repeat(
        &mut self,
        call: &mut Activation<'a>,
        body: &Block,
        continuing: &Block,
        break_if: Option<Handle<Expression>>,
    ) -> Result<(), KernelError> {
        let entering = self.active(call);
        let (running, done) = (self.emit(Operation::Copy, &[entering]), self.variable(0));
        let top = self.code.len();
        self.write(0, Operation::SkipIfNone, &[running]);
        let continued = self.variable(0);
        call.exits.push((done, Some(continued)));
        call.active = Some(running);
        self.block(call, body)?;
        self.leave(call, Some(continued));
        call.active = Some(continued);
        self.block(call, continuing)?;
        call.exits.pop();
        let stops = match break_if {
            Some(condition) => self.scalars(call, condition)?[0],
            None => self.bits(0),
        };
        call.active = Some(self.emit(Operation::And, &[continued, stops]));
        self.leave(call, Some(done));
        self.write(running, Operation::AndNot, &[continued, stops]);
        self.write(top as Row, Operation::Repeat, &[running]);
        self.code[top].out = self.code.len() as Row;
        call.active = Some(self.emit(Operation::Or, &[done, running]));
        Ok(())
    }
}

/// Whether there is a `return` anywhere but directly in this block.
fn returns_early(block: &Block) -> bool {
    fn returns(block: &Block) -> bool {
        block.iter().any(|statement| matches!(statement, Statement::Return { .. })) || returns_early(block)
    }
    block.iter().any(|statement| match statement {
        Statement::Block(inner) | Statement::Loop { body: inner, .. } => returns(inner),
        Statement::If { accept, reject, .. } => returns(accept) || returns(reject),
        Statement::Switch { cases, .. } => cases.iter().any(|case| returns(&case.body)),
        _ => false,
    })
}
