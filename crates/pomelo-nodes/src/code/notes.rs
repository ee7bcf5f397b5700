//! What a code node says in comments of the form `// name = value`: its defaults, its bounds and its slope.

use glam::Vec3;

use super::CodeError;
use crate::{Input, InputType, Known, Value};

#[derive(Clone, Debug)]
enum Factor {
    Constant(Vec3),
    Input(String),
}

#[derive(Clone, Debug, Default)]
pub struct Declared {
    /// Each is a sum of products.
    bounds: Option<Vec<Vec<Factor>>>,
    slope: Option<Vec<Vec<Factor>>>,
}

/// A number, or two or three in brackets.
fn constant(text: &str) -> Option<Vec3> {
    let listed = text.trim().trim_start_matches('(').trim_end_matches(')').split(',');
    let numbers = listed.map(|number| number.trim().parse().ok().filter(|number: &f32| number.is_finite()));
    match numbers.collect::<Option<Vec<_>>>()?[..] {
        [all] => Some(Vec3::splat(all)),
        [x, y] => Some(Vec3::new(x, y, 0.0)),
        [x, y, z] => Some(Vec3::new(x, y, z)),
        _ => None,
    }
}

fn sum_of_products(text: &str, inputs: &[Input]) -> Option<Vec<Vec<Factor>>> {
    let factor = |text: &str| match inputs.iter().find(|input| input.name == text.trim()) {
        Some(input) => Some(Factor::Input(input.name.clone())),
        None => constant(text).map(Factor::Constant),
    };
    text.split('+').map(|term| term.split('*').map(factor).collect()).collect()
}

/// The greatest that a sum of products can be.
fn greatest(terms: &[Vec<Factor>], known: &Known) -> Vec3 {
    let size = |factor: &Factor| match factor {
        Factor::Constant(value) => value.abs(),
        Factor::Input(name) => known.span(name).range().extent(),
    };
    terms.iter().map(|factors| factors.iter().map(size).product::<Vec3>()).sum()
}

impl Declared {
    /// Also gives `inputs` their defaults.
    pub(super) fn read(text: &str, inputs: &mut [Input]) -> Result<Self, CodeError> {
        let mut declared = Self::default();
        for (index, line) in text.lines().enumerate() {
            let Some((name, value)) = line.trim().strip_prefix("//").and_then(|note| note.split_once('=')) else {
                continue;
            };
            let name = name.trim();
            if let Some(input) = inputs.iter_mut().find(|input| input.name == name) {
                // Anything else is a line of code that has been commented out.
                input.default = match (input.ty, constant(value)) {
                    (InputType::Flag, _) if let Ok(on) = value.trim().parse() => Some(Value::Flag(on)),
                    (InputType::Vector, Some(vector)) => Some(Value::Vector(vector)),
                    (InputType::Number, Some(number)) => Some(Value::Number(number.x)),
                    _ => continue,
                };
            } else if let "bounds" | "slope" = name {
                let form = "numbers and arguments, multiplied and added, as in `1.5 * radius + (0, 1, 0)`";
                let terms = sum_of_products(value, inputs);
                *(if name == "bounds" { &mut declared.bounds } else { &mut declared.slope }) =
                    Some(terms.ok_or_else(|| CodeError::at(index + 1, format!("`{name}` must be {form}")))?);
            }
        }
        Ok(declared)
    }

    /// How far the shape reaches from the origin, or beyond its operands, if that is declared.
    pub(super) fn bounds(known: &Known) -> Option<Vec3> {
        known.kind.declared.bounds.as_ref().map(|terms| greatest(terms, known))
    }

    /// Infinite if it is not declared.
    pub(super) fn slope(known: &Known) -> f32 {
        known.kind.declared.slope.as_ref().map_or(f32::INFINITY, |terms| greatest(terms, known).max_element().max(1.0))
    }
}
