//! What one interpreter knows, and its text.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::sync::Arc;

use pomelo_field::{Action, Form, Id, Program, Step, Tape};
use pomelo_nodes::wgsl::{self, Item};
use pomelo_nodes::{Binding, Function, Kind};
use pomelo_scene::Problem;

use super::layout::{self, MAX_SLOTS};

/// The most points and distances that can wait in registers at once. With their materials they fill the 8 KiB
/// of private memory that WGSL promises a thread.
pub const MAX_REGISTERS: usize = 128;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Class {
    Primitive,
    Operator,
    Modifier,
    Value,
}

#[derive(Clone, Debug)]
struct Formula {
    function: Arc<Function>,
    share: Option<Arc<Function>>,
}

#[derive(Clone, Debug, Default)]
pub struct Dialect {
    formulas: BTreeMap<(Class, u64), Formula>,
    registers: usize,
    has_wires: bool,
    has_loops: bool,
    has_turns: bool,
    has_transforms: bool,
    /// Whether the accumulator is ever an operator's second operand.
    has_swaps: bool,
}

impl PartialEq for Dialect {
    fn eq(&self, other: &Self) -> bool {
        self.covers(other) && other.covers(self)
    }
}

impl Dialect {
    /// The least that runs a tape, whatever its numbers.
    pub fn of(program: &Program, tape: &Tape) -> Result<Self, Problem> {
        let mut dialect = Self::default();
        for instruction in &tape.instructions {
            if let Some(leaf) = instruction.leaf(program) {
                dialect.has_transforms |= leaf.transform.is_some();
                dialect.learn_operation(program, leaf.primitive)?;
            }
            match instruction.step {
                Step::Primitive | Step::Save | Step::Load => {}
                // A colour can be the scene's own point, with no value in between.
                Step::Paint => {
                    let color = program[instruction.op].shape().and_then(|shape| shape.color);
                    dialect.has_wires |= color.is_some_and(|color| program.varies(color));
                }
                _ => dialect.learn_operation(program, instruction.op)?,
            }
            match instruction.step {
                Step::Fold { side: 0, .. } | Step::Combine { .. } => dialect.has_swaps = true,
                Step::Value => dialect.has_wires = true,
                Step::Begin => dialect.has_loops = true,
                _ => {}
            }
        }
        // Register 0 holds the point. Rounding up lets one interpreter outlast many edits.
        if tape.register_count > 0 || dialect.has_wires {
            dialect.registers = (tape.register_count + 1).next_power_of_two().max(4);
        }
        match program.root.filter(|_| dialect.registers > MAX_REGISTERS) {
            Some(root) => Err(program.problem(
                root,
                format!(
                    "{MAX_REGISTERS} or more transforms and operators are open at once, which is too many to draw live"
                ),
            )),
            None => Ok(dialect),
        }
    }

    /// One that runs almost any scene made of these kinds.
    pub fn general<'a>(kinds: impl Iterator<Item = &'a Kind>) -> Self {
        let mut dialect = Self {
            registers: 32,
            has_wires: true,
            has_loops: true,
            has_turns: true,
            has_transforms: true,
            has_swaps: true,
            ..Self::default()
        };
        for name in ["splat", "nonzero", "euler", "euler_z", "about_z", "outside_any_repeat"] {
            dialect.learn(Class::Value, pomelo_nodes::helper(name), None);
        }
        for (kind, hooks) in kinds.flat_map(|kind| [false, true].map(|is_flat| (kind, kind.hooks_for(is_flat)))) {
            let class = match hooks.share {
                Some(_) => Class::Operator,
                None if kind.is_primitive() => Class::Primitive,
                None => Class::Modifier,
            };
            hooks
                .distance
                .iter()
                .chain(&hooks.gap)
                .for_each(|function| dialect.learn(class, function, hooks.share.as_ref()));
            let values = hooks
                .outputs
                .iter()
                .chain(&hooks.cells)
                .flatten()
                .chain([&hooks.space, &hooks.second_space, &hooks.index].into_iter().flatten());
            values.for_each(|function| dialect.learn(Class::Value, function, None));
        }
        dialect
    }

    fn learn(&mut self, class: Class, function: &Arc<Function>, share: Option<&Arc<Function>>) {
        self.formulas
            .entry((class, function.id))
            .or_insert_with(|| Formula { function: function.clone(), share: share.cloned() });
    }

    fn learn_operation(&mut self, program: &Program, id: Id) -> Result<(), Problem> {
        let (class, call, share) = match &program[id].action {
            Action::Call(call, _) => (Class::Value, Some(call), None),
            Action::Shape(shape) => {
                // A shape can read the scene's own point through `position`, with no value in between.
                self.has_wires |= program.node(id).inputs.iter().any(|&input| program.varies(Id(input)));
                match &shape.form {
                    Form::Primitive { call, rotation, .. } => {
                        self.has_turns |= rotation.is_some();
                        (Class::Primitive, Some(call), None)
                    }
                    Form::Combine { call, share, .. } => (Class::Operator, Some(call), Some(&share.function)),
                    _ => (Class::Modifier, shape.call(), None),
                }
            }
            _ => return Ok(()),
        };
        let Some(function) = call.map(|call| &call.function) else { return Ok(()) };
        if function.params.len() > MAX_SLOTS {
            return Err(program.problem(id, format!("a function can take at most {MAX_SLOTS} arguments")));
        }
        self.has_wires |=
            class != Class::Primitive && function.params.iter().any(|param| param.binding == Binding::Point);
        self.learn(class, function, share);
        Ok(())
    }

    /// Whether it can run all that `other` can.
    pub fn covers(&self, other: &Self) -> bool {
        other.formulas.keys().all(|key| self.formulas.contains_key(key))
            && self.registers >= other.registers
            && self.has_wires >= other.has_wires
            && self.has_loops >= other.has_loops
            && self.has_turns >= other.has_turns
            && self.has_transforms >= other.has_transforms
            && self.has_swaps >= other.has_swaps
    }

    /// Of two that cover a tape, the one with less of this runs it faster.
    pub fn weight(&self) -> usize {
        self.formulas.len() + self.registers + usize::from(self.has_wires) + usize::from(self.has_loops)
    }

    /// Reading arguments from registers about doubles a formula.
    pub(crate) fn bulk(&self) -> usize {
        let formulas = self.formulas.values().map(|formula| crate::live::bulk(&formula.function));
        formulas.sum::<usize>() * if self.has_wires { 2 } else { 1 }
    }

    /// Each formula's class and id, in the order of opcodes, which start at 1.
    pub(super) fn opcodes(&self) -> impl Iterator<Item = ((Class, u64), u32)> {
        self.formulas.keys().copied().zip(1..)
    }

    pub(crate) fn items(&self) -> Vec<Arc<Item>> {
        let mut text = layout::constants() + include_str!("run.wgsl");
        let Self { registers, has_wires, has_loops, has_turns, has_transforms, has_swaps, .. } = self;
        let has = |class| self.formulas.keys().any(|key| key.0 == class);
        _ = write!(
            text,
            "const REGISTER_COUNT = {}; const HAS_REGISTERS = {}; const HAS_WIRES = {has_wires};
             const HAS_LOOPS = {has_loops}; const HAS_TURNS = {has_turns}; const HAS_MODIFIERS = {};
             const HAS_TRANSFORMS = {has_transforms}; const HAS_SWAPS = {has_swaps};",
            registers.max(&1),
            *registers > 0,
            has(Class::Modifier) || *has_wires,
        );
        let record = "head: vec4u, at: u32";
        text += &self.switch(
            Class::Primitive,
            &format!("run_primitive({record}, first: vec4u, p: vec3f) -> f32"),
            "EMPTY",
            false,
        );
        text += &self.switch(Class::Operator, &format!("run_operator({record}, a: f32, b: f32) -> f32"), "a", false);
        text += &self.switch(Class::Operator, &format!("run_share({record}, a: f32, b: f32) -> f32"), "0.0", true);
        text += &self.switch(Class::Modifier, &format!("run_modifier({record}, a: f32) -> f32"), "a", false);
        text += &self.switch(Class::Value, &format!("run_value({record}, slack: f32) -> vec4f"), "vec4f()", false);
        let functions = self.formulas.values().flat_map(|formula| formula.share.iter().chain([&formula.function]));
        functions.flat_map(|function| function.items.clone()).chain(wgsl::items(&text)).collect()
    }

    /// A function that calls whichever formula of a class the record names.
    fn switch(&self, class: Class, signature: &str, otherwise: &str, calls_share: bool) -> String {
        let shift = if class == Class::Operator { "OPERATOR_SHIFT" } else { "FUNCTION_SHIFT" };
        let mut text = format!("fn {signature} {{\n    switch (head.x >> {shift}) & OPCODE_MASK {{\n");
        let cases: Vec<_> = self.opcodes().filter(|(key, _)| key.0 == class).collect();
        // Only a modifier can have no formula, so for the rest, the last needs no test.
        let default = cases.last().filter(|_| class != Class::Modifier).map(|case| case.1);
        for (key, opcode) in cases {
            let label = if default == Some(opcode) { "default".into() } else { format!("case {opcode}u") };
            _ = writeln!(
                text,
                "        {label}: {{ return {}; }}",
                invocation(&self.formulas[&key], class, calls_share)
            );
        }
        if default.is_none() {
            _ = writeln!(text, "        default: {{ return {otherwise}; }}");
        }
        text + "    }\n}\n"
    }
}

/// A call with its arguments read from the record. A share finds its own among those of its operator.
fn invocation(formula: &Formula, class: Class, calls_share: bool) -> String {
    let slots = layout::slots(&formula.function, class == Class::Primitive);
    let called = formula.share.as_ref().filter(|_| calls_share).unwrap_or(&formula.function);
    let args = called.params.iter().map(|param| {
        let place = formula.function.params.iter().position(|own| own.binding == param.binding);
        let narrowed = &"xyzw"[..param.width];
        let Some(slot) = place.and_then(|place| slots[place]) else {
            return format!("{}{}", param.name, if param.width == 2 { ".xy" } else { "" });
        };
        let word = match slot.word {
            0 => "head".into(),
            1 if class == Class::Primitive => "first".into(),
            later => format!("code[at + {later}u]"),
        };
        let read = format!(
            "record_input({word}.{}, head, {}u).{narrowed}",
            &"xyzwwww"[slot.lane..slot.lane + 4],
            slot.wired_bit
        );
        match param.binding {
            Binding::Corner(end) if class == Class::Value => format!("{read} {} slack", ["-", "+"][end]),
            _ => read,
        }
    });
    let call = format!("{}({})", called.name, args.collect::<Vec<_>>().join(", "));
    match (class, called.width) {
        (Class::Value, 1) => format!("vec4f({call})"),
        (Class::Value, 3) => format!("vec4f({call}, 0.0)"),
        _ => call,
    }
}
