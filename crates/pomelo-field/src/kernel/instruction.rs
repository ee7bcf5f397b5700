//! What the interpreter runs: operations on rows of scalars.

/// The place of a row. It holds floats, or the bits of integers, or masks of all ones for true.
pub type Row = u32;

/// Marks an argument that is no row, but the place of one number for all points.
pub const UNIFORM: Row = 1 << 31;

#[derive(Clone, Copy, Debug)]
pub enum Operation {
    Copy,
    Add,
    Subtract,
    Multiply,
    Divide,
    /// These two give their second argument if either is not a number.
    Min,
    Max,
    /// These two pass over an argument that is not a number, as a GPU does. They are slower.
    MinNumber,
    MaxNumber,
    Sqrt,
    /// Of the vector that its three arguments make.
    Length,
    Floor,
    Ceil,
    Round,
    Trunc,
    Sign,
    Remainder,
    Atan2,
    /// Of the first argument, in radians, plus the second, in whole turns.
    Sine,
    Less,
    LessOrEqual,
    Equal,
    And,
    AndNot,
    Or,
    Xor,
    /// The second where the first is true, and the third elsewhere.
    Select,
    IntegerAdd,
    IntegerSubtract,
    IntegerMultiply,
    IntegerMin,
    IntegerMax,
    IntegerDivide,
    IntegerLess,
    IntegerLessOrEqual,
    IntegerEqual,
    ShiftLeft,
    ShiftRight,
    ToInteger,
    FromInteger,
    FromUnsigned,
    // Two operations in one, where the third argument goes to the second.
    MultiplyAdd,
    MultiplyMultiply,
    SubtractAdd,
    SubtractAnd,
    SubtractMax,
    MaxMax,
    MinAdd,
    Float(fn(f32, f32) -> f32),
    Bits(fn(u32, u32) -> u32),
    /// This component of a row of the table.
    Table(u8),
    /// Goes to the instruction numbered `out` if no point's first argument is true.
    SkipIfNone,
    /// Goes back to the instruction numbered `out`.
    Repeat,
}

#[derive(Clone, Copy, Debug)]
pub struct Instruction {
    pub operation: Operation,
    pub out: Row,
    /// The first stands in for any that the operation does not take.
    pub args: [Row; 3],
}

impl Instruction {
    pub fn is_jump(&self) -> bool {
        matches!(self.operation, Operation::SkipIfNone | Operation::Repeat)
    }
}

#[inline(always)]
pub fn mask(truth: bool) -> u32 {
    u32::from(truth).wrapping_neg()
}

/// One scalar of a value, where a single one stands for all.
pub fn part(scalars: &[Row], index: usize) -> Row {
    scalars[index.min(scalars.len() - 1)]
}
