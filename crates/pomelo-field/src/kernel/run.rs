//! The interpreter. Each instruction is a plain loop over a row, which the compiler turns into vector instructions.

use std::f64::consts::TAU;

use glam::Vec4;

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
            Operation::Sqrt => floats!(|a| a.sqrt()),
            Operation::Length => floats!(|a, b, c| (a * a + b * b + c * c).sqrt()),
            Operation::Floor => floats!(|a| a.floor()),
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
                let read = |index: f32| table.get(index.to_bits() as usize).map_or(0.0, |row| row[component.into()]);
                // All points are mostly on the same turn of a loop over the table.
                match rows.get(args[0] as usize).filter(|row| differing_bits(row, row[0].to_bits()) == 0) {
                    Some(row) => rows[out as usize] = [read(row[0]); N],
                    None => floats!(|a| read(a)),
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

// Unlike `f32::min` and `f32::max`, these are one instruction each.
#[inline(always)]
fn min(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

#[inline(always)]
fn max(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

/// Adding this to a smaller number leaves that number rounded to a whole one, in the lowest bits of the sum.
const ROUNDER: f64 = (3u64 << 51) as f64;

/// `value as i32`, in a form that has vector instructions.
#[inline(always)]
fn to_integer(value: f32) -> u32 {
    let whole = f64::from(value.trunc()).clamp(i32::MIN.into(), i32::MAX.into());
    (whole + ROUNDER).to_bits() as u32
}

/// Double precision keeps it right for the large angles that time and hashes make.
#[inline(always)]
fn sine(radians: f32, turns: f32) -> f32 {
    let turns = f64::from(radians) * (1.0 / TAU) + f64::from(turns);
    let part = turns - (turns + ROUNDER - ROUNDER);
    // Mirrored to within a quarter turn of zero, where seven terms of the Taylor series are enough.
    let angle = TAU * if part.abs() > 0.25 { 0.5f64.copysign(part) - part } else { part };
    let mut sum = 1.0;
    for power in [13.0, 11.0, 9.0, 7.0, 5.0, 3.0] {
        sum = 1.0 - angle * angle * (1.0 / (power * (power - 1.0))) * sum;
    }
    (angle * sum) as f32
}
