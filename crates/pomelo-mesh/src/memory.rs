//! Refusing a mesh that would not fit, before the memory is taken.

use crate::{MeshError, Options};

/// At the peak, with the vertex's two triangles and the writing of any format.
const BYTES_PER_VERTEX: u64 = 110;
const BYTES_PER_SIMPLIFIED_VERTEX: u64 = 260;
/// Keeps every count of triangles and corners within 32 bits.
const MAX_VERTICES: u64 = 1 << 29;

/// The bytes that this process can still take, as far as the system tells.
fn free_memory() -> u64 {
    let Ok(mut system) = sysinfo::System::new() else { return u64::MAX };
    system.refresh_memory();
    let in_container = system.cgroup_limits().map_or(u64::MAX, |limits| limits.total_memory.saturating_sub(limits.rss));
    system.available_memory().min(in_container)
}

pub(crate) struct Budget {
    bytes: u64,
    per_vertex: u64,
    resolution: u32,
}

impl Budget {
    pub fn new(options: &Options) -> Self {
        let per_vertex = if options.simplify.is_some() { BYTES_PER_SIMPLIFIED_VERTEX } else { BYTES_PER_VERTEX };
        let bytes = options.memory.unwrap_or_else(free_memory).min(MAX_VERTICES * per_vertex);
        Self { bytes, per_vertex, resolution: options.resolution }
    }

    pub fn admit_vertices(&self, count: u64) -> Result<(), MeshError> {
        self.admit(count.saturating_mul(self.per_vertex))
    }

    pub fn admit(&self, bytes: u64) -> Result<(), MeshError> {
        // Reserving touches no memory, and finds a limit on the address space.
        let can_reserve = |bytes| {
            usize::try_from(bytes).is_ok_and(|bytes| {
                let mut trial = Vec::<u8>::new();
                std::hint::black_box(&mut trial).try_reserve_exact(bytes).is_ok()
            })
        };
        let halves = std::iter::successors(Some(bytes.min(self.bytes)), |bytes| Some(bytes / 2));
        match halves.into_iter().find(|&bytes| can_reserve(bytes)).unwrap_or(0) {
            free if free == bytes => Ok(()),
            free => {
                let fitting = 0.9 * f64::from(self.resolution) * (free as f64 / bytes as f64).sqrt();
                Err(MeshError::Memory { resolution: self.resolution, bytes, fitting: (fitting as u32).max(2) })
            }
        }
    }
}
