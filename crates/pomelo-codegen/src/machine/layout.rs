//! Where a record keeps each thing. The packer and the shader both take it from here.

use pomelo_field::Entry;
use pomelo_field::Tape;
use pomelo_nodes::{Binding, Function};

macro_rules! shared_constants {
    ($($name:ident = $value:expr;)*) => {
        $(pub const $name: u32 = $value;)*

        /// The same constants, as WGSL.
        pub fn constants() -> String {
            [$(format!("const {} = {}u;\n", stringify!($name), $name)),*].concat()
        }
    };
}

shared_constants! {
    STEP_FOLD = 0;
    STEP_PRIMITIVE = 1;
    STEP_COMBINE = 2;
    STEP_SAVE = 3;
    STEP_LOAD = 4;
    STEP_MODIFY = 5;
    STEP_VALUE = 6;
    STEP_BEGIN = 7;
    STEP_END = 8;
    STEP_PAINT = 9;
    // In the head's first number, above the step.
    FUNCTION_SHIFT = 4;
    OPERATOR_SHIFT = 16;
    OPCODE_MASK = 0xfff;
    IS_TURNED = 1 << 28;
    OTHER_IS_FIRST = 1 << 29;
    IS_TRANSFORMED = 1 << 30;
    // In the head's second number, above the register. The bits for the parameters follow.
    REGISTER_MASK = 0x1fff;
    WIRED_CENTER = 1 << 13;
    WIRED_ROTATION = 1 << 14;
    // In the flags.
    JOINS_UNION = 1;
    JOINS_INTERSECTION = 2;
    JOINS_SUBTRACTION = 4;
    HAS_CUT = 8;
    HAS_COLOR = 16;
    JOINS_MARKING = 32;
    // As in a tape.
    COSMETIC = Entry::COSMETIC;
    ALONE = Entry::ALONE;
    ACCUMULATOR = Tape::ACCUMULATOR;
    HIGH_REGISTERS = Tape::HIGH_REGISTERS;
}

/// The most parameters that a function can have in its record.
pub const MAX_SLOTS: usize = 17;

#[derive(Clone, Copy)]
pub struct Slot {
    pub word: usize,
    pub lane: usize,
    pub wired_bit: u32,
}

/// The place of each parameter that a record holds: the first where it fits.
pub fn slots(function: &Function, is_primitive: bool) -> Vec<Option<Slot>> {
    let mut filled = if is_primitive { vec![4, 3] } else { vec![2] };
    let mut wired_bit = WIRED_ROTATION;
    let mut place = |width: usize| {
        let word = filled.iter().position(|used| used + width <= 4).unwrap_or(filled.len());
        filled.resize(filled.len().max(word + 1), 0);
        filled[word] += width;
        wired_bit = wired_bit.wrapping_shl(1);
        Slot { word, lane: filled[word] - width, wired_bit }
    };
    (function.params.iter())
        .map(|param| match param.binding {
            Binding::Operand(_) => None,
            Binding::Point if is_primitive => None,
            _ => Some(place(param.width)),
        })
        .collect()
}
