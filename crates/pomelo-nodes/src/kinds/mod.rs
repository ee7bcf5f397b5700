//! The definitions. Each file lists its own in `kinds()`.

mod arithmetic;
mod copies;
mod curves;
mod flats;
mod lattices;
mod mixtures;
mod operators;
mod outlines;
mod patterns;
mod polyhedra;
mod rods;
mod solids;
mod sources;
mod strewn;
mod surfaces;
mod sweeps;
mod trigonometry;
mod tubes;
mod vectors;
mod warps;

use crate::Kind;

pub fn all() -> impl Iterator<Item = Kind> {
    [
        solids::kinds,
        rods::kinds,
        polyhedra::kinds,
        tubes::kinds,
        lattices::kinds,
        sweeps::kinds,
        crate::code::kinds,
        flats::kinds,
        outlines::kinds,
        operators::kinds,
        mixtures::kinds,
        warps::kinds,
        copies::kinds,
        strewn::kinds,
        surfaces::kinds,
        sources::kinds,
        vectors::kinds,
        arithmetic::kinds,
        trigonometry::kinds,
        patterns::kinds,
        curves::kinds,
    ]
    .into_iter()
    .flat_map(|kinds| kinds())
}
