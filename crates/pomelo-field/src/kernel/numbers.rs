//! Functions of numbers in forms that have vector instructions, which the standard library's do not.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, PI, SQRT_2};
use std::f64::consts::TAU;

// Unlike `f32::min` and `f32::max`, these are one instruction each.
#[inline(always)]
pub fn min(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

#[inline(always)]
pub fn max(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

/// Adding this to a smaller number leaves that number rounded to a whole one, in the lowest bits of the sum.
const ROUNDER: f64 = (3u64 << 51) as f64;

/// As in WGSL, too large a value gives the greatest integer that is also a float.
#[inline(always)]
pub fn to_integer(value: f32) -> u32 {
    let whole = f64::from(value.trunc().clamp(i32::MIN as f32, (i32::MAX as f32).next_down()));
    (whole + ROUNDER).to_bits() as u32
}

pub fn to_unsigned(value: f32) -> u32 {
    value.clamp(0.0, (u32::MAX as f32).next_down()) as u32
}

/// Double precision keeps it right for the large angles that time and hashes make.
#[inline(always)]
pub fn sine(radians: f32, turns: f32) -> f32 {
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

/// A division by zero, or one that overflows, gives `a`, as in WGSL. Doubles hold the quotient closely enough.
#[inline(always)]
pub fn quotient(a: i32, b: i32) -> u32 {
    let whole = (f64::from(a) / f64::from(if b == 0 { 1 } else { b })).trunc();
    (whole + ROUNDER).to_bits() as u32
}

#[inline(always)]
pub fn atan2(y: f32, x: f32) -> f32 {
    let (low, high) = (min(x.abs(), y.abs()), max(y.abs(), x.abs()));
    // Turned to within a sixteenth of a turn of zero, where eight terms of the Taylor series are enough.
    let is_turned = low > (SQRT_2 - 1.0) * high;
    let (rise, run, start) = if is_turned { (low - high, low + high, FRAC_PI_4) } else { (low, high, 0.0) };
    let (ratio, mut sum) = (if run == 0.0 { 0.0 } else { rise / run }, 0.0);
    for power in [15.0, 13.0, 11.0, 9.0, 7.0, 5.0, 3.0, 1.0] {
        sum = 1.0 / power - ratio * ratio * sum;
    }
    let in_octant = start + ratio * sum;
    let in_quadrant = if y.abs() > x.abs() { FRAC_PI_2 - in_octant } else { in_octant };
    f32::copysign(if x.is_sign_negative() { PI - in_quadrant } else { in_quadrant }, y)
}
