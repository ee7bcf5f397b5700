//! Refusing a mesh that would not fit, before the memory is taken.

use pomelo_scene::memory;

use crate::{MeshError, Options};

/// At the peak, with the vertex's two triangles and the writing of any format.
const BYTES_PER_VERTEX: u64 = 110;
const BYTES_PER_SIMPLIFIED_VERTEX: u64 = 260;
/// Keeps every count of triangles and corners within 32 bits.
const MAX_VERTICES: u64 = 1 << 29;

pub(crate) struct Budget {
    bytes: u64,
    per_vertex: u64,
    resolution: u32,
}

impl Budget {
    pub fn new(options: &Options) -> Self {
        let per_vertex = if options.simplify.is_some() { BYTES_PER_SIMPLIFIED_VERTEX } else { BYTES_PER_VERTEX };
        let bytes = options.memory.unwrap_or_else(memory::available).min(MAX_VERTICES * per_vertex);
        Self { bytes, per_vertex, resolution: options.resolution }
    }

    pub fn admit_vertices(&self, count: u64) -> Result<(), MeshError> {
        self.admit(count.saturating_mul(self.per_vertex))
    }

    pub fn admit(&self, bytes: u64) -> Result<(), MeshError> {
        let halves = std::iter::successors(Some(bytes.min(self.bytes)), |bytes| Some(bytes / 2));
        match halves.into_iter().find(|&bytes| memory::can_reserve(bytes)).unwrap_or(0) {
            free if free == bytes => Ok(()),
            free => {
                let fitting = 0.9 * f64::from(self.resolution) * (free as f64 / bytes as f64).sqrt();
                Err(MeshError::Memory { resolution: self.resolution, bytes, fitting: (fitting as u32).max(2) })
            }
        }
    }
}
