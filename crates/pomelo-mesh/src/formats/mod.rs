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

    /// Its axes and its unit, in words.
    pub fn coordinates(self) -> &'static str {
        match self {
            Self::Stl | Self::ThreeMf => "Z up, in millimetres",
            Self::Obj | Self::Ply => "The scene's coordinates",
            Self::Glb => "Y up, in metres",
        }
    }

    /// The length of the scene's unit in the format's own, if it has one.
    fn scale(self, unit_mm: f32) -> Option<f32> {
        match self {
            Self::Stl | Self::ThreeMf => Some(unit_mm),
            Self::Obj | Self::Ply => None,
            Self::Glb => Some(unit_mm / 1000.0),
        }
    }

    /// It writes in large pieces, so `out` needs no buffer.
    pub fn write(self, mesh: &Mesh, unit_mm: f32, out: &mut dyn Write, watch: Watch) -> Result<(), MeshError> {
        let farthest = || mesh.vertices.iter().map(|vertex| vertex.position.abs().max_element()).fold(0.0, f32::max);
        let scale = match self.scale(unit_mm) {
            Some(scale) if !(1e-25..1e35).contains(&(farthest() * scale)) => return Err(MeshError::Unit(unit_mm)),
            scale => scale.unwrap_or(1.0),
        };
        match self {
            Self::Stl => stl::write(mesh, scale, out, watch),
            Self::ThreeMf => three_mf::write(mesh, scale, out, watch),
            Self::Obj => obj::write(mesh, out, watch),
            Self::Ply => ply::write(mesh, out, watch),
            Self::Glb => glb::write(mesh, scale, out, watch),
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
