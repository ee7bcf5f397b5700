//! Mesh files.

mod glb;
mod obj;
mod ply;
mod stl;
mod three_mf;

use std::io::Write;
use std::path::Path;

use glam::{Vec3, vec3};
use rayon::prelude::*;

use crate::progress::Meter;
use crate::{Mesh, MeshError, Watch};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Stl,
    ThreeMf,
    Obj,
    Ply,
    Glb,
}

impl Format {
    pub const ALL: [Self; 5] = [Self::Stl, Self::ThreeMf, Self::Obj, Self::Ply, Self::Glb];

    pub fn extension(self) -> &'static str {
        self.extensions()[0]
    }

    /// As a file dialog's filter takes them.
    pub fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Stl => &["stl"],
            Self::ThreeMf => &["3mf"],
            Self::Obj => &["obj"],
            Self::Ply => &["ply"],
            Self::Glb => &["glb"],
        }
    }

    pub fn of_path(path: &Path) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|format| path.extension().is_some_and(|it| it.eq_ignore_ascii_case(format.extension())))
    }

    pub fn has_colors(self) -> bool {
        self != Self::Stl
    }

    /// Whether it is Z-up and in millimetres. The others keep the scene's coordinates.
    pub fn is_for_printing(self) -> bool {
        matches!(self, Self::Stl | Self::ThreeMf)
    }

    /// It writes in large pieces, so `out` needs no buffer.
    pub fn write(self, mesh: &Mesh, unit_mm: f32, out: &mut dyn Write, watch: Watch) -> Result<(), MeshError> {
        if self.is_for_printing() {
            let farthest =
                mesh.vertices.iter().map(|vertex| vertex.position.abs()).fold(Vec3::ZERO, Vec3::max).max_element();
            if !(1e-25..1e35).contains(&(farthest * unit_mm)) {
                return Err(MeshError::Unit(unit_mm));
            }
        }
        match self {
            Self::Stl => stl::write(mesh, unit_mm, out, watch),
            Self::ThreeMf => three_mf::write(mesh, unit_mm, out, watch),
            Self::Obj => obj::write(mesh, out, watch),
            Self::Ply => ply::write(mesh, out, watch),
            Self::Glb => glb::write(mesh, out, watch),
        }
    }
}

/// A quarter turn about X, which brings Y up to Z, and leaves the scene's front facing the front of the bed.
fn on_print_bed(position: Vec3, unit_mm: f32) -> Vec3 {
    vec3(position.x, -position.z, position.y) * unit_mm
}

/// Writes a file as lists of records, which are encoded on all cores, a few at a time.
struct Records<'a> {
    out: &'a mut dyn Write,
    meter: Meter<'a>,
}

impl<'a> Records<'a> {
    fn new(out: &'a mut dyn Write, watch: Watch<'a>, total: usize) -> Self {
        Self { out, meter: Meter::new(watch, "Writing", total) }
    }

    fn list<T: Sync>(&mut self, items: &[T], encode: impl Fn(&T, &mut Vec<u8>) + Sync) -> Result<(), MeshError> {
        const RUN: usize = 1 << 14;
        let mut buffers = vec![Vec::new(); rayon::current_num_threads()];
        for items in items.chunks(RUN * buffers.len()) {
            items.par_chunks(RUN).zip(&mut buffers).for_each(|(run, buffer)| {
                // Its length would otherwise share a cache line with the next thread's.
                let mut bytes = std::mem::take(buffer);
                run.iter().for_each(|item| encode(item, &mut bytes));
                *buffer = bytes;
            });
            for bytes in &mut buffers {
                self.out.write_all(bytes)?;
                bytes.clear();
            }
            self.meter.advance(items.len())?;
        }
        Ok(())
    }
}

/// The pieces that records are made of.
trait Encode {
    fn text(&mut self, text: &str) -> &mut Self;
    fn vector(&mut self, vector: Vec3) -> &mut Self;
    fn triangle(&mut self, triangle: [u32; 3]) -> &mut Self;

    /// The shortest digits that read back as the same number.
    fn decimal(&mut self, number: f32) -> &mut Self {
        self.text(zmij::Buffer::new().format_finite(number))
    }

    fn digits(&mut self, number: u32) -> &mut Self {
        self.text(itoa::Buffer::new().format(number))
    }
}

impl Encode for Vec<u8> {
    #[inline]
    fn text(&mut self, text: &str) -> &mut Self {
        self.extend_from_slice(text.as_bytes());
        self
    }

    #[inline]
    fn vector(&mut self, vector: Vec3) -> &mut Self {
        self.triangle([vector.x.to_bits(), vector.y.to_bits(), vector.z.to_bits()])
    }

    #[inline]
    fn triangle(&mut self, [a, b, c]: [u32; 3]) -> &mut Self {
        self.extend_from_slice([a.to_le_bytes(), b.to_le_bytes(), c.to_le_bytes()].as_flattened());
        self
    }
}
