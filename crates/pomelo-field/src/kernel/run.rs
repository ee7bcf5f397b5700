//! The interpreter. Each instruction is a plain loop over a row, which the compiler turns into vector instructions.

use glam::Vec4;

use super::numbers::{atan2, max, min, quotient, sine, to_integer};
use super::{Instruction, Operation, UNIFORM, mask};

/// The most turns that all of a function's loops take in one call.
const MAX_TURNS: u32 = 1 << 20;

pub fn for_one_point(code: &[Instruction], rows: &mut [[f32; 1]], table: &[Vec4]) {
    for_each_point(code, rows, &[], table);
}

#[inline(always)]
pub fn for_each_point<const N: usize>(code: &[Instruction], rows: &mut [[f32; N]], uniforms: &[f32], table: &[Vec4]) {
    let (mut next, mut turns) = (0, 0);
    while let Some(&Instruction { operation, out, args }) = code.get(next) {
        next += 1;
        // Makes one loop for each way in which the arguments can be rows or uniforms.
        macro_rules! choose {
            ($lane:ident; $value:expr; $($name:ident = $read:expr,)*; $place:expr;) => {{
                let mut result = [0.0; N];
                for ($lane, result) in result.iter_mut().enumerate() {
                    _ = $lane;
                    $(let $name: f32 = $read;)*
                    *result = $value;
                }
                rows[out as usize] = result;
            }};
            ($lane:ident; $value:expr; $($name:ident = $read:expr,)*; $place:expr; $first:ident $($rest:ident)*) => {
                if args[$place] & UNIFORM == 0 {
                    let row = &rows[args[$place] as usize];
                    choose!($lane; $value; $($name = $read,)* $first = row[$lane],; $place + 1; $($rest)*)
                } else {
                    let uniform = uniforms[(args[$place] ^ UNIFORM) as usize];
                    choose!($lane; $value; $($name = $read,)* $first = uniform,; $place + 1; $($rest)*)
                }
            };
        }
        macro_rules! floats {
            (|$($name:ident),+| $value:expr) => { choose!(lane; $value; ; 0; $($name)+) };
        }
        macro_rules! bits {
            (|$($name:ident),+| $value:expr) => {
                floats!(|$($name),+| {
                    $(let $name = $name.to_bits();)+
                    f32::from_bits($value)
                })
            };
        }
        match operation {
            Operation::Copy => floats!(|a| a),
            Operation::Add => floats!(|a, b| a + b),
            Operation::Subtract => floats!(|a, b| a - b),
            Operation::Multiply => floats!(|a, b| a * b),
            Operation::Divide => floats!(|a, b| a / b),
            Operation::Min => floats!(|a, b| min(a, b)),
            Operation::Max => floats!(|a, b| max(a, b)),
            Operation::MinNumber => floats!(|a, b| a.min(b)),
            Operation::MaxNumber => floats!(|a, b| a.max(b)),
            Operation::Sqrt => floats!(|a| a.sqrt()),
            Operation::Length => floats!(|a, b, c| (a * a + b * b + c * c).sqrt()),
            Operation::Floor => floats!(|a| a.floor()),
            Operation::Ceil => floats!(|a| a.ceil()),
            Operation::Round => floats!(|a| a.round_ties_even()),
            Operation::Trunc => floats!(|a| a.trunc()),
            Operation::Sign => floats!(|a| if a == 0.0 { 0.0 } else { a.signum() }),
            Operation::Remainder => floats!(|a, b| a - b * (a / b).trunc()),
            Operation::Atan2 => floats!(|a, b| atan2(a, b)),
            Operation::Sine => floats!(|a, b| sine(a, b)),
            Operation::Less => floats!(|a, b| f32::from_bits(mask(a < b))),
            Operation::LessOrEqual => floats!(|a, b| f32::from_bits(mask(a <= b))),
            Operation::Equal => floats!(|a, b| f32::from_bits(mask(a == b))),
            Operation::And => bits!(|a, b| a & b),
            Operation::AndNot => bits!(|a, b| a & !b),
            Operation::Or => bits!(|a, b| a | b),
            Operation::Xor => bits!(|a, b| a ^ b),
            Operation::Select => bits!(|a, b, c| if a != 0 { b } else { c }),
            Operation::IntegerAdd => bits!(|a, b| a.wrapping_add(b)),
            Operation::IntegerSubtract => bits!(|a, b| a.wrapping_sub(b)),
            Operation::IntegerMultiply => bits!(|a, b| a.wrapping_mul(b)),
            Operation::IntegerMin => bits!(|a, b| (a as i32).min(b as i32) as u32),
            Operation::IntegerMax => bits!(|a, b| (a as i32).max(b as i32) as u32),
            Operation::IntegerDivide => bits!(|a, b| quotient(a as i32, b as i32)),
            Operation::IntegerLessOrEqual => bits!(|a, b| mask(a as i32 <= b as i32)),
            Operation::IntegerLess => bits!(|a, b| mask((a as i32) < b as i32)),
            Operation::IntegerEqual => bits!(|a, b| mask(a == b)),
            Operation::ShiftLeft => bits!(|a, b| a.wrapping_shl(b)),
            Operation::ShiftRight => bits!(|a, b| a.wrapping_shr(b)),
            Operation::ToInteger => floats!(|a| f32::from_bits(to_integer(a))),
            Operation::FromInteger => floats!(|a| a.to_bits() as i32 as f32),
            Operation::FromUnsigned => floats!(|a| a.to_bits() as f32),
            Operation::MultiplyAdd => floats!(|a, b, c| a * b + c),
            Operation::MultiplyMultiply => floats!(|a, b, c| a * b * c),
            Operation::SubtractAdd => floats!(|a, b, c| a - b + c),
            Operation::SubtractAnd => floats!(|a, b, c| f32::from_bits((a - b).to_bits() & c.to_bits())),
            Operation::SubtractMax => floats!(|a, b, c| max(a - b, c)),
            Operation::MaxMax => floats!(|a, b, c| max(max(a, b), c)),
            Operation::MinAdd => floats!(|a, b, c| min(a, b) + c),
            Operation::Float(function) => floats!(|a, b| function(a, b)),
            Operation::Bits(function) => bits!(|a, b| function(a, b)),
            Operation::Table(component) => {
                let (numbers, component): (&[[f32; 4]], _) = (bytemuck::cast_slice(table), usize::from(component & 3));
                let read = |index: f32| numbers.get(index.to_bits() as usize).unwrap_or(&[0.0; 4])[component];
                match rows.get(args[0] as usize) {
                    // All points are often on the same turn of a loop over the table.
                    Some(row) if differing_bits(row, row[0].to_bits()) == 0 => rows[out as usize] = [read(row[0]); N],
                    _ => floats!(|a| read(a)),
                }
            }
            Operation::SkipIfNone => {
                let any = match args[0] & UNIFORM {
                    0 => differing_bits(&rows[args[0] as usize], 0),
                    _ => uniforms[(args[0] ^ UNIFORM) as usize].to_bits(),
                };
                if any == 0 {
                    next = out as usize;
                }
            }
            Operation::Repeat => {
                turns += 1;
                if turns < MAX_TURNS {
                    next = out as usize;
                }
            }
        }
    }
}

#[inline(always)]
fn differing_bits<const N: usize>(row: &[f32; N], from: u32) -> u32 {
    let mut differing = 0;
    for lane in row {
        differing |= lane.to_bits() ^ from;
    }
    differing
}
