//! The pruned grid: its shape, its memory, and the dispatches that fill it.

use bytemuck::{Pod, Zeroable};
use glam::{UVec3, Vec3};
use pomelo_nodes::Aabb;
use wgpu::BufferUsages;

use crate::layouts::{FAR_FIELD_FORMAT, Jobs, Layouts, bind};
use crate::shared::{Atomic, shared_struct};
use crate::{Gpu, RenderError};

/// The levels that cover the whole grid, each four times finer than the last. Those below are sparse.
const FULL_LEVELS: u32 = 3;
const LEVELS: u32 = 6;
/// The most cells that one sparse level splits.
const PENDING_CELLS: u32 = 1 << 15;
const SCRATCH_WORDS: u32 = 4 << 20;
/// A longer list needs scratch memory to be pruned.
const SHARED_ENTRIES: u32 = 256;
/// A cell's word has 25 bits for an address.
pub const MOST_LIST_WORDS: u32 = 1 << 25;

shared_struct! {
    /// The memory that pruning has taken.
    Counters {
        scratch: [Atomic; 2],
        lists: Atomic,
        /// What each level leaves for the next: cells to split, and the scratch memory that their lists will need.
        pending: [Atomic; LEVELS as usize],
        scratch_wanted: [Atomic; LEVELS as usize],
    }
}

shared_struct! {
    /// How rays find their way in the grid.
    Lookup {
        low: Vec3,
        cell_size: f32,
        bricks: UVec3,
        /// Where the finest full level starts.
        cells: u32,
        size: Vec3,
        /// The list for points outside the grid.
        outside: u32,
        /// Along each axis where this is not 0, the scene recurs, and the grid holds the period that starts at `corner`.
        period: Vec3,
        outside_slope: f32,
        corner: Vec3,
        /// No bounded shape is nearer than this to the grid's sides. Negative if there is no grid.
        margin: f32,
    }
}

shared_struct! {
    /// The settings of one dispatch that splits cells.
    Level {
        low: Vec3,
        cell_size: f32,
        /// In cells. The grid's own levels are full, and those below are only where lists are still long.
        size: UVec3,
        depth: u32,
        cells: u32,
        parents: u32,
        first_group: u32,
        group_stride: u32,
        /// The whole list is the first in `lists`.
        whole_slope: f32,
        /// The size of the cells of the finest full level.
        texel: f32,
        group_count: u32,
        /// Dispatches take turns with two counts of scratch memory, and each clears the other's.
        turn: u32,
        /// A list longer than this is worth a finer brick.
        long_list: u32,
    }
}

/// What the grid is built from.
pub struct Contents {
    /// The whole list, then the one for points outside the grid, each after its length.
    pub lists: Vec<u32>,
    pub slope: f32,
    pub outside_slope: f32,
    /// None to run the whole list everywhere.
    pub detail: Option<Aabb>,
    /// Along each axis where this is not 0, the scene is the detail over and over.
    pub period: Vec3,
}

pub struct Grid {
    gpu: Gpu,
    lookup: wgpu::Buffer,
    lists: wgpu::Buffer,
    counters: wgpu::Buffer,
    counters_copy: wgpu::Buffer,
    scratch: wgpu::Buffer,
    pending: wgpu::Buffer,
    far_field: wgpu::TextureView,
    sampler: wgpu::Sampler,
    /// How many cells the coarsest level may have.
    top_cells: u32,
    spare_words: u32,
    levels: Vec<Level>,
    whole_length: u32,
    turn: u32,
}

/// The size of the smallest cubes of which `most` cover `size`, and how many that takes along each axis.
fn covering(size: Vec3, most: u32) -> (f32, UVec3) {
    let mut side = size.max_element() / 32.0;
    loop {
        let counts = (size / side).ceil().as_uvec3().max(UVec3::ONE);
        if counts.element_product() <= most {
            return ((size / counts.as_vec3()).max_element(), counts);
        }
        side *= 1.02;
    }
}

impl Grid {
    /// `spare_words` is the most memory that pruned lists get.
    pub fn new(gpu: &Gpu, spare_words: u32) -> Self {
        let storage = |label, words: u32| gpu.buffer(label, 4 * words as usize, BufferUsages::STORAGE);
        let linear = wgpu::FilterMode::Linear;
        Self {
            gpu: gpu.clone(),
            lookup: gpu.buffer("grid", size_of::<Lookup>(), BufferUsages::UNIFORM),
            lists: storage("lists", 1),
            counters: gpu.buffer("counters", size_of::<Counters>(), BufferUsages::STORAGE | BufferUsages::COPY_SRC),
            counters_copy: gpu.buffer("counters' copy", size_of::<Counters>(), BufferUsages::MAP_READ),
            scratch: storage("scratch", SCRATCH_WORDS),
            pending: storage("pending cells", 2 * 4 * PENDING_CELLS),
            far_field: gpu.texture("far field", UVec3::splat(2), FAR_FIELD_FORMAT),
            sampler: gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: linear,
                min_filter: linear,
                ..Default::default()
            }),
            top_cells: if gpu.is_software() { 64 } else { 512 },
            spare_words,
            levels: Vec::new(),
            whole_length: 0,
            turn: 0,
        }
    }

    pub fn bytes(&self) -> u64 {
        let buffers = [&self.lookup, &self.lists, &self.counters, &self.scratch, &self.pending];
        let texels = self.far_field.texture().size();
        buffers.map(wgpu::Buffer::size).iter().sum::<u64>()
            + 8 * u64::from(texels.width * texels.height * texels.depth_or_array_layers)
    }

    /// Lays the grid out afresh. It is whole again once every level has been split.
    pub fn reset(&mut self, contents: &Contents) {
        self.whole_length = contents.lists[0];
        let mut used = contents.lists.len() as u32;
        let mut lookup = Lookup { margin: -1.0, outside_slope: contents.slope, cell_size: 1.0, ..Lookup::zeroed() };
        self.levels.clear();
        if let Some(detail) = contents.detail {
            let margin = 0.02 * detail.size().length();
            let (side, counts) = covering(detail.grown(margin).size(), self.top_cells);
            let (low, texel) = (detail.center() - counts.as_vec3() * side / 2.0, side / 16.0);
            for depth in 0..LEVELS {
                let size = counts * 4u32.pow(depth.min(FULL_LEVELS - 1));
                let bricks = size.map(|cells| cells.div_ceil(4)).element_product();
                self.levels.push(Level {
                    low,
                    cell_size: side / 4f32.powi(depth as i32),
                    size,
                    depth,
                    cells: used,
                    parents: self.levels.last().map_or(0, |above| above.cells),
                    whole_slope: contents.slope,
                    texel,
                    long_list: if self.gpu.is_software() { 96 } else { 48 },
                    group_count: if depth < FULL_LEVELS { bricks } else { 0 },
                    ..Level::zeroed()
                });
                used += if depth < FULL_LEVELS { 64 * bricks } else { 0 };
            }
            let Level { size, cells, .. } = self.levels[FULL_LEVELS as usize - 1];
            lookup = Lookup {
                low,
                cell_size: texel,
                bricks: size / 4,
                cells,
                size: size.as_vec3(),
                outside: self.whole_length + 1,
                outside_slope: contents.outside_slope,
                margin: (margin - texel / 2.0).max(margin / 4.0),
                period: contents.period,
                corner: detail.low,
            };
            let texture = self.far_field.texture();
            if UVec3::new(texture.width(), texture.height(), texture.depth_or_array_layers()) != size {
                self.far_field = self.gpu.texture("far field", size, FAR_FIELD_FORMAT);
            }
        }
        let per_top_cell = if self.whole_length > 20_000 { 1 << 17 } else { 28 << 10 };
        let spare = if self.levels.is_empty() { 0 } else { self.spare_words.min(self.top_cells * per_top_cell) };
        let words = (used + spare).next_multiple_of(1 << 12).min(MOST_LIST_WORDS);
        if self.lists.size() < 4 * u64::from(words) {
            self.lists = self.gpu.buffer("lists", 4 * words as usize, BufferUsages::STORAGE);
        }
        let queue = &self.gpu.queue;
        queue.write_buffer(&self.lists, 0, bytemuck::cast_slice(&contents.lists));
        queue.write_buffer(
            &self.counters,
            0,
            bytemuck::bytes_of(&Counters { lists: Atomic(used), ..Counters::zeroed() }),
        );
        queue.write_buffer(&self.lookup, 0, bytemuck::bytes_of(&lookup));
    }

    pub fn level_count(&self) -> usize {
        self.levels.len()
    }

    /// How many workgroups a level takes. For a sparse one, that is known once it has been counted.
    pub fn group_count(&self, depth: usize) -> u32 {
        self.levels[depth].group_count
    }

    /// The grid gives the right picture without its sparse levels, only more slowly.
    pub fn is_sparse(depth: usize) -> bool {
        depth >= FULL_LEVELS as usize
    }

    /// Whether a level cannot be planned until the one above it has been counted.
    pub fn is_counted_late(&self, depth: usize) -> bool {
        Self::is_sparse(depth) || depth > 0 && self.whole_length > SHARED_ENTRIES
    }

    /// Goes after pruning in its submission, so that `count` needs none of its own.
    pub fn copy_counters(&self, encoder: &mut wgpu::CommandEncoder) {
        encoder.copy_buffer_to_buffer(&self.counters, 0, &self.counters_copy, 0, None);
    }

    /// Finds what the level above has left for this one. Gives the most workgroups that the scratch memory serves at once.
    pub fn count(&mut self, depth: usize) -> Result<u32, RenderError> {
        if self.levels[depth - 1].group_count == 0 {
            return Ok(u32::MAX);
        }
        let bytes = self.gpu.mapped_bytes(&self.counters_copy)?;
        let (counters, level): (Counters, _) = (bytemuck::pod_read_unaligned(&bytes), &mut self.levels[depth]);
        if Self::is_sparse(depth) {
            level.group_count = counters.pending[depth - 1].0.min(PENDING_CELLS);
        }
        let share = SCRATCH_WORDS as f32 / (64.0 * counters.scratch_wanted[depth - 1].0 as f32);
        Ok(if share >= 1.0 { u32::MAX } else { ((0.7 * share * level.group_count as f32) as u32).max(1) })
    }

    /// The bind groups for drawing and for pruning.
    pub fn bind(&self, layouts: &Layouts, jobs: &Jobs) -> [wgpu::BindGroup; 2] {
        let far_field = wgpu::BindingResource::TextureView(&self.far_field);
        let [lookup, lists, counters, scratch, pending] =
            [&self.lookup, &self.lists, &self.counters, &self.scratch, &self.pending]
                .map(wgpu::Buffer::as_entire_binding);
        [
            bind(
                &self.gpu,
                &layouts.grid,
                &[lookup, lists.clone(), far_field.clone(), wgpu::BindingResource::Sampler(&self.sampler)],
            ),
            bind(&self.gpu, &layouts.pruning, &[jobs.binding(), lists, counters, scratch, pending, far_field]),
        ]
    }

    /// The settings of the next dispatch.
    pub fn job(&mut self, depth: usize, first_group: u32, group_stride: u32) -> impl Pod + use<> {
        self.turn ^= 1;
        Level { first_group, group_stride, turn: self.turn, ..self.levels[depth] }
    }
}
