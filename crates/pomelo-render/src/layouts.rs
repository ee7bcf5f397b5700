//! The bind group layouts that all pipelines share. Bindings are numbered in the order listed.

use wgpu::{BindingType, BufferBindingType, TextureFormat, TextureViewDimension};

use crate::Gpu;

pub const PICTURE_FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;
pub const FAR_FIELD_FORMAT: TextureFormat = TextureFormat::Rgba16Float;

/// The size of one dispatch's settings. Each dispatch of a submission has its own.
pub const JOB_BYTES: usize = 256;

#[derive(Clone)]
pub struct Layouts {
    /// Group 0 of all that evaluates the scene: frame, numbers, code.
    pub scene: wgpu::BindGroupLayout,
    /// Group 1 of all that draws: job, samples, edges, picture.
    pub film: wgpu::BindGroupLayout,
    /// Group 0 of the search for edges: the size of the dispatch that refines them.
    pub launch: wgpu::BindGroupLayout,
    /// Group 2 of the interpreter: grid, lists, far field, sampler.
    pub grid: wgpu::BindGroupLayout,
    /// Group 1 of pruning: level, lists, counters, scratch, pending cells, far field.
    pub pruning: wgpu::BindGroupLayout,
}

impl Layouts {
    pub fn new(gpu: &Gpu) -> Self {
        let buffer = |ty, has_dynamic_offset| BindingType::Buffer { ty, has_dynamic_offset, min_binding_size: None };
        let (uniform, job) = (buffer(BufferBindingType::Uniform, false), buffer(BufferBindingType::Uniform, true));
        let [read, write] = [true, false].map(|read_only| buffer(BufferBindingType::Storage { read_only }, false));
        let level = buffer(BufferBindingType::Storage { read_only: true }, true);
        let target = |format, view_dimension| BindingType::StorageTexture {
            access: wgpu::StorageTextureAccess::WriteOnly,
            format,
            view_dimension,
        };
        let volume = BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable: true },
            view_dimension: TextureViewDimension::D3,
            multisampled: false,
        };
        let layout = |types: &[BindingType]| {
            let entries: Vec<_> = (types.iter().zip(0..))
                .map(|(&ty, binding)| wgpu::BindGroupLayoutEntry {
                    binding,
                    visibility: wgpu::ShaderStages::COMPUTE,
                    ty,
                    count: None,
                })
                .collect();
            gpu.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
        };
        Self {
            scene: layout(&[uniform, uniform, read]),
            film: layout(&[job, write, write, target(PICTURE_FORMAT, TextureViewDimension::D2)]),
            launch: layout(&[write]),
            grid: layout(&[uniform, read, volume, BindingType::Sampler(wgpu::SamplerBindingType::Filtering)]),
            pruning: layout(&[level, write, write, write, write, target(FAR_FIELD_FORMAT, TextureViewDimension::D3)]),
        }
    }
}

pub fn bind(gpu: &Gpu, layout: &wgpu::BindGroupLayout, resources: &[wgpu::BindingResource]) -> wgpu::BindGroup {
    let entries: Vec<_> = resources
        .iter()
        .zip(0..)
        .map(|(resource, binding)| wgpu::BindGroupEntry { binding, resource: resource.clone() })
        .collect();
    gpu.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
}

/// The settings of each dispatch in the submission being encoded.
pub struct Jobs {
    buffer: wgpu::Buffer,
    bytes: Vec<u8>,
}

impl Jobs {
    const MOST: usize = 64;

    pub fn new(gpu: &Gpu) -> Self {
        let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::STORAGE;
        Self { buffer: gpu.buffer("jobs", Self::MOST * JOB_BYTES, usage), bytes: Vec::new() }
    }

    pub fn binding(&self) -> wgpu::BindingResource<'_> {
        wgpu::BindingResource::Buffer(wgpu::BufferBinding {
            buffer: &self.buffer,
            offset: 0,
            size: wgpu::BufferSize::new(JOB_BYTES as u64),
        })
    }

    /// Gives the offset to bind it at.
    pub fn push(&mut self, job: impl bytemuck::Pod) -> u32 {
        let offset = self.bytes.len();
        self.bytes.extend(bytemuck::bytes_of(&job));
        self.bytes.resize(offset + JOB_BYTES, 0);
        offset as u32
    }

    pub fn submit(&mut self, gpu: &Gpu, encoder: wgpu::CommandEncoder) {
        gpu.queue.write_buffer(&self.buffer, 0, &std::mem::take(&mut self.bytes));
        gpu.queue.submit([encoder.finish()]);
    }
}
