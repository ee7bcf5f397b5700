//! The contents of the shader's `code` buffer.

use glam::Vec4;
use pomelo_field::{Action, Call, Entry, Form, Frame, Id, Instruction, Leaf, Program, Step, Tape};
use pomelo_nodes::Join;
use rustc_hash::FxHashMap;

use super::dialect::{Class, Dialect};
use super::layout::{self, *};

type Word = [u32; 4];

fn bits(value: Vec4) -> Word {
    value.to_array().map(f32::to_bits)
}

/// The ids of the materials in use, in order. The first is always 0.
pub struct Palette(Vec<u16>);

impl Palette {
    pub fn of(program: &Program) -> Self {
        let mut ids = vec![0];
        for (_, shape) in program.shapes() {
            let cut = if let Form::Combine { cut, .. } = shape.form { cut } else { None };
            ids.extend(cut.into_iter().chain([shape.material]).filter(|&id| id != 0));
        }
        ids.sort_unstable();
        ids.dedup();
        Self(ids)
    }

    pub fn place(&self, id: u16) -> u32 {
        self.0.binary_search(&id).unwrap_or(0) as u32
    }

    /// The place of the material, if the whole scene plainly has just one.
    pub fn only(&self, program: &Program) -> Option<u32> {
        let root = program.root.and_then(|root| program[root].shape());
        match root.filter(|root| root.material != 0 && root.color.is_none()) {
            Some(root) => Some(self.place(root.material)),
            None => (self.0.len() == 1 && program.shapes().all(|(_, shape)| shape.color.is_none())).then_some(0),
        }
    }
}

pub struct Code {
    pub words: Vec<Word>,
    pub table_start: u32,
    /// Where each instruction's head is.
    heads: Vec<u32>,
}

impl Code {
    /// The palette and the table, which is all that a written-out scene needs.
    pub fn new(program: &Program, palette: &Palette) -> Self {
        let mut words = Vec::new();
        for &id in &palette.0 {
            let material = program.material(id);
            words.push(bits(material.color.extend(id.into())));
            words.push(bits(Vec4::new(material.roughness, material.metal, material.emission, 0.0)));
        }
        let table_start = words.len() as u32;
        words.extend(program.table.iter().copied().map(bits));
        Self { words, table_start, heads: Vec::new() }
    }

    /// Adds a record for each instruction. `dialect` must cover the tape.
    pub fn add_records(&mut self, program: &Program, frame: &Frame, tape: &Tape, palette: &Palette, dialect: &Dialect) {
        self.words.reserve(tape.instructions.len() * 8);
        let opcodes = dialect.opcodes().map(|(key, opcode)| (key, (opcode, None))).collect();
        let mut packer = Packer { program, frame, tape, palette, opcodes, words: &mut self.words, at: 0 };
        self.heads = tape.instructions.iter().map(|instruction| packer.record(instruction)).collect();
    }

    /// Where an instruction's record is.
    pub(super) fn head(&self, instruction: usize) -> u32 {
        self.heads.get(instruction).copied().unwrap_or(0)
    }

    /// A list as the shader reads it: its length, then its entries.
    pub fn list<'a>(&'a self, entries: &'a [Entry]) -> impl Iterator<Item = u32> + 'a {
        let entries = entries.iter().map(|entry| entry.0 & (COSMETIC | ALONE) | self.heads[entry.index()]);
        [entries.len() as u32].into_iter().chain(entries)
    }
}

/// An opcode, and the slots of its parameters once they have been needed.
type Opcode = (u32, Option<Vec<Option<Slot>>>);

struct Packer<'a> {
    program: &'a Program,
    frame: &'a Frame,
    tape: &'a Tape,
    palette: &'a Palette,
    opcodes: FxHashMap<(Class, u64), Opcode>,
    words: &'a mut Vec<Word>,
    /// The head of the record being written.
    at: usize,
}

impl Packer<'_> {
    fn register(&self, id: Id) -> u32 {
        self.tape.registers[id.index()].map_or(0, |register| register + 1)
    }

    fn put(&mut self, word: usize, lane: usize, id: Id, width: usize, wired_bit: u32) {
        let (word, register) = (self.at.wrapping_add(word), self.register(id));
        if self.words.len() <= word {
            self.words.resize(word + 1, [0; 4]);
        }
        if self.program.varies(id) {
            self.words[word][lane] = register;
            self.words[self.at][1] |= wired_bit;
        } else {
            self.words[word][lane..lane + width].copy_from_slice(&bits(self.frame.value(id))[..width]);
        }
    }

    fn call(&mut self, class: Class, call: &Call) {
        let key = (class, call.function.id);
        let (opcode, slots) = self.opcodes.get_mut(&key).expect("the dialect covers the tape");
        let slots = slots.take().unwrap_or_else(|| layout::slots(&call.function, class == Class::Primitive));
        self.words[self.at][0] |= *opcode << if class == Class::Operator { OPERATOR_SHIFT } else { FUNCTION_SHIFT };
        for ((slot, param), &arg) in slots.iter().zip(&call.function.params).zip(&call.args) {
            slot.inspect(|slot| self.put(slot.word, slot.lane, arg, param.width, slot.wired_bit));
        }
        self.opcodes.entry(key).and_modify(|opcode| opcode.1 = Some(slots));
    }

    fn primitive(&mut self, Leaf { outermost, point, transform, call, center, rotation, material, .. }: Leaf) {
        self.call(Class::Primitive, call);
        self.words[self.at][1] |= self.register(point);
        if let Some(transform) = transform {
            self.words[self.at - 6..self.at - 3].copy_from_slice(&transform.map(|id| bits(self.frame.value(id))));
            self.words[self.at][0] |= IS_TRANSFORMED;
        }
        center.inspect(|&center| self.put(1, 0, center, 3, WIRED_CENTER));
        if let Some(rotation) = rotation.filter(|&turn| self.program.varies(turn) || self.frame.value(turn) != Vec4::W)
        {
            self.put(usize::MAX, 0, rotation, 4, WIRED_ROTATION);
            self.words[self.at][0] |= IS_TURNED;
        }
        self.words[self.at - 3][0] = self.frame.facts(outermost).slope.to_bits();
        self.words[self.at - 2][2] |= self.palette.place(material);
    }

    fn operator(&mut self, id: Id, call: &Call, cut: Option<u16>) {
        self.call(Class::Operator, call);
        self.words[self.at - 2][2] |= cut.map_or(0, |cut| self.palette.place(cut) << 16);
        self.words[self.at - 2][3] = cut.map_or(0, |_| HAS_CUT)
            | match self.program.node(id).kind.rules().and_then(|rules| rules.join) {
                Some(Join::Union) => JOINS_UNION,
                Some(Join::Intersection) => JOINS_INTERSECTION,
                Some(Join::Subtraction) => JOINS_SUBTRACTION,
                Some(Join::Marking) => JOINS_MARKING,
                None => 0,
            };
    }

    fn record(&mut self, instruction: &Instruction) -> u32 {
        let (Instruction { step, op, reads, writes }, leaf) = (*instruction, instruction.leaf(self.program));
        let before_head = if leaf.is_some_and(|leaf| leaf.transform.is_some()) { 6 } else { 3 };
        // A head and the word after it are read together, so they share 32 bytes.
        self.at = (self.words.len() + before_head).next_multiple_of(2);
        self.words.resize(self.at + 2, [0; 4]);
        let (program, facts) = (self.program, self.frame.facts(op));
        self.words[self.at - 3] = bits(Vec4::new(facts.extra, facts.gain, facts.reach, facts.stretch));
        self.words[self.at - 2] = [reads, writes, 0, 0];
        if let Some(leaf) = leaf {
            self.primitive(leaf);
        }
        let shape = program[op].shape();
        let (code, register) = match (step, shape.map(|shape| &shape.form)) {
            (Step::Primitive, _) => (STEP_PRIMITIVE, 0),
            (Step::Fold { side, .. }, Some(Form::Combine { call, cut, .. })) => {
                self.operator(op, call, *cut);
                (STEP_FOLD | if side == 0 { OTHER_IS_FIRST } else { 0 }, 0)
            }
            (Step::Combine { saved }, Some(Form::Combine { call, cut, operands, .. })) => {
                self.operator(op, call, *cut);
                (STEP_COMBINE | if saved == 0 { OTHER_IS_FIRST } else { 0 }, self.register(operands[saved]))
            }
            (Step::Modify, _) => {
                shape.and_then(|shape| shape.call()).inspect(|call| self.call(Class::Modifier, call));
                (STEP_MODIFY, 0)
            }
            (Step::Value, _) => {
                let Action::Call(call, _) = &program[op].action else { unreachable!() };
                self.call(Class::Value, call);
                (STEP_VALUE, self.register(op))
            }
            (Step::Paint, _) => {
                self.words[self.at - 2][2] = shape.map_or(0, |shape| self.palette.place(shape.material));
                if let Some(color) = shape.and_then(|shape| shape.color) {
                    self.put(1, 0, color, 3, WIRED_CENTER);
                    self.words[self.at - 2][3] = HAS_COLOR;
                }
                (STEP_PAINT, 0)
            }
            (Step::Save, _) => (STEP_SAVE, self.register(op)),
            (Step::Load, _) => (STEP_LOAD, self.register(op)),
            (Step::Begin | Step::End, Some(&Form::Gather { cell, .. })) => {
                let Action::Cell { first, last } = program[cell].action else { unreachable!() };
                self.words[self.at + 1] = [self.register(cell), self.register(first), self.register(last), 0];
                (if step == Step::Begin { STEP_BEGIN } else { STEP_END }, self.register(op))
            }
            _ => unreachable!("a step suits its operation"),
        };
        self.words[self.at][0] |= code;
        self.words[self.at][1] |= register;
        self.at as u32
    }
}
