//! The definitions. Each file lists its own in `kinds()`.

mod copies;
mod maths;
mod operators;
mod solids;
mod sources;
mod warps;

use crate::Kind;

pub fn all() -> impl Iterator<Item = Kind> {
    [solids::kinds, operators::kinds, warps::kinds, copies::kinds, sources::kinds, maths::kinds]
        .into_iter()
        .flat_map(|kinds| kinds())
}
