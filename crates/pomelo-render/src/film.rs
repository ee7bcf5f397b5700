//! The picture's own buffers.

use glam::UVec2;
use wgpu::BufferUsages;

use crate::layouts::{Jobs, Layouts, PICTURE_FORMAT, bind};
use crate::shared::shared_struct;
use crate::{Gpu, RenderError};

shared_struct! {
    /// The settings of one dispatch. Its picture may be a window of a larger one.
    Job {
        origin: UVec2,
        size: UVec2,
        first_tile: u32,
        tile_count: u32,
        /// Tiles are taken this far apart, so that any run of them costs about the same.
        tile_stride: u32,
        mode: u32,
        rays_per_edge: u32,
        /// A pixel is on an edge where the picture bends by more than this. An even gradient averages to its middle.
        bend: f32,
        /// Rays are this share of a pixel wide, which sets how closely they find the surface.
        fineness: f32,
        layer: u32,
        /// Searches for edges take turns with two counts, and each clears the other's.
        turn: u32,
        /// 3 on a software GPU, and otherwise 0.
        test_loop: u32,
    }
}

impl Job {
    pub const COARSE: u32 = 0;
    pub const FINE: u32 = 1;
    pub const EDGES: u32 = 2;
    /// Leaves a pixel off by about half of this at most.
    pub const BEND: f32 = 0.07;
}

pub fn tile_count(size: UVec2) -> u32 {
    size.x.div_ceil(8) * size.y.div_ceil(8)
}

pub struct Film {
    pub size: UVec2,
    pub picture: wgpu::TextureView,
    /// Which of the two counts of edges was used last.
    pub turn: u32,
    edges: wgpu::Buffer,
    pub launch: wgpu::Buffer,
    pub group: wgpu::BindGroup,
    pub launch_group: wgpu::BindGroup,
}

/// Where `Edges` in film.wgsl counts the rays that a software GPU cut short, and then notes any that was overworked.
const CUT_SHORT: u64 = 8;

impl Film {
    pub fn forget_rays_cut_short(&self, gpu: &Gpu) {
        gpu.queue.write_buffer(&self.edges, CUT_SHORT, &[0; 8]);
    }

    /// Refuses a picture with an overworked ray, or with one that a software GPU has cut short.
    pub fn check_rays_cut_short(&self, gpu: &Gpu) -> Result<(), RenderError> {
        let bytes =
            gpu.read_buffer(8, |encoder, into| encoder.copy_buffer_to_buffer(&self.edges, CUT_SHORT, into, 0, 8))?;
        match bytemuck::pod_read_unaligned::<[u32; 2]>(&bytes) {
            [_, overworked] if overworked != 0 => Err(RenderError::TooHeavy),
            [cut_short, _] if cut_short != 0 => Err(RenderError::TooHeavyForSoftware),
            _ => Ok(()),
        }
    }

    pub fn new(gpu: &Gpu, layouts: &Layouts, jobs: &Jobs, size: UVec2) -> Self {
        let pixels = size.element_product() as usize;
        let picture = gpu.texture("picture", size.extend(1), PICTURE_FORMAT);
        let samples = gpu.buffer("samples", 4 * pixels, BufferUsages::STORAGE);
        let edges = gpu.buffer("edges", 4 * (pixels + 4), BufferUsages::STORAGE | BufferUsages::COPY_SRC);
        let launch = gpu.buffer("launch", 24, BufferUsages::STORAGE | BufferUsages::INDIRECT);
        let resources = [
            jobs.binding(),
            samples.as_entire_binding(),
            edges.as_entire_binding(),
            wgpu::BindingResource::TextureView(&picture),
        ];
        let (group, launch_group) =
            (bind(gpu, &layouts.film, &resources), bind(gpu, &layouts.launch, &[launch.as_entire_binding()]));
        Self { size, picture, turn: 0, edges, launch, group, launch_group }
    }
}
