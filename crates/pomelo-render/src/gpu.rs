//! The device, and the few things that are done with it everywhere.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use pomelo_scene::Problem;
use wgpu::{BufferUsages, TextureUsages};

use crate::loss::Loss;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum RenderError {
    #[error(
        "no GPU was found. Install your graphics card's driver, or a software one (on Debian and Ubuntu: \
         `sudo apt install mesa-vulkan-drivers`). `pomelo check`, `probe`, `export` and `mesh` need no GPU"
    )]
    NoGpu,
    #[error("the GPU failed: {0}")]
    Device(String),
    #[error("the GPU was lost ({0})")]
    Lost(String),
    #[error(transparent)]
    Scene(#[from] Problem),
    #[error("a picture's sides must be from 1 to {limit} pixels, not {width}x{height}")]
    Size { width: u32, height: u32, limit: u32 },
    #[error("{width}x{height} pixels take {} MB of memory, which is more than is free", bytes >> 20)]
    Memory { width: u32, height: u32, bytes: u64 },
    #[error("the scene is too heavy for a software GPU driver. Use a graphics card")]
    TooHeavyForSoftware,
    #[error(
        "the scene is too heavy to draw: one ray took so long that it could have hung the GPU. Lower `max_steps`, or \
         let fewer copies, code nodes and outlines overlap"
    )]
    TooHeavy,
    #[error("cancelled")]
    Cancelled,
}

impl RenderError {
    pub(crate) fn device(error: impl std::fmt::Display) -> Self {
        Self::Device(error.to_string())
    }
}

#[derive(Clone, Debug)]
pub struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub info: wgpu::AdapterInfo,
    loss: Loss,
}

impl Gpu {
    /// It takes over the device's callbacks for loss and for uncaptured errors. `on_loss` may run on any thread.
    pub fn new(
        device: wgpu::Device,
        queue: wgpu::Queue,
        info: wgpu::AdapterInfo,
        on_loss: impl Fn() + Send + Sync + 'static,
    ) -> Self {
        Self { loss: Loss::watch(&device, on_loss), device, queue, info }
    }

    /// The best adapter, within wgpu's default limits and with no window.
    pub fn open() -> Result<Self, RenderError> {
        let descriptor = wgpu::InstanceDescriptor {
            backends: wgpu::Backends::PRIMARY,
            flags: wgpu::InstanceFlags::empty(),
            ..wgpu::InstanceDescriptor::new_without_display_handle()
        };
        let instance = wgpu::Instance::new(descriptor.with_env());
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::HighPerformance,
            ..Default::default()
        };
        let adapter = pollster::block_on(instance.request_adapter(&options)).map_err(|_| RenderError::NoGpu)?;
        let (device, queue) =
            pollster::block_on(adapter.request_device(&Default::default())).map_err(RenderError::device)?;
        Ok(Self::new(device, queue, adapter.get_info(), || {}))
    }

    pub fn is_software(&self) -> bool {
        self.info.device_type == wgpu::DeviceType::Cpu
    }

    /// Fails once the device is lost. Only a new one can draw again.
    pub fn status(&self) -> Result<(), RenderError> {
        self.loss.reason().map_or(Ok(()), |reason| Err(RenderError::Lost(reason.into())))
    }

    /// Waits for all submitted work.
    pub fn wait(&self) -> Result<(), RenderError> {
        self.status()?;
        self.unless_lost(|| self.device.poll(wgpu::PollType::wait_indefinitely()))?.map_err(RenderError::device)?;
        Ok(())
    }

    /// Gives the loss of the device in place of what `work` gives, and in place of the panic that it may cause.
    fn unless_lost<T>(&self, work: impl FnOnce() -> T) -> Result<T, RenderError> {
        let result = catch_unwind(AssertUnwindSafe(work));
        self.status().map(|()| result.unwrap_or_else(|panic| resume_unwind(panic)))
    }

    /// Runs `work`, and turns what the device objects to into an error.
    pub(crate) fn checked<T>(&self, work: impl FnOnce() -> Result<T, RenderError>) -> Result<T, RenderError> {
        use wgpu::ErrorFilter::{Internal, Validation};
        // Running out of memory is left uncaptured, which makes it a loss.
        let scopes = [Internal, Validation].map(|filter| self.device.push_error_scope(filter));
        let result = self.unless_lost(work);
        let errors: Vec<_> = scopes.into_iter().rev().filter_map(|scope| pollster::block_on(scope.pop())).collect();
        let result = result?;
        errors.last().map_or(result, |error| Err(RenderError::device(error)))
    }

    pub(crate) fn buffer(&self, label: &str, bytes: usize, usage: BufferUsages) -> wgpu::Buffer {
        let (size, usage) = (bytes as u64, usage | BufferUsages::COPY_DST);
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    /// A texture that compute shaders write. One with depth is 3D.
    pub(crate) fn texture(&self, label: &str, size: glam::UVec3, format: wgpu::TextureFormat) -> wgpu::TextureView {
        let texture = self.device.create_texture(&wgpu::TextureDescriptor {
            label: Some(label),
            size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: size.z },
            mip_level_count: 1,
            sample_count: 1,
            dimension: if size.z > 1 { wgpu::TextureDimension::D3 } else { wgpu::TextureDimension::D2 },
            format,
            usage: TextureUsages::STORAGE_BINDING | TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC,
            view_formats: &[],
        });
        texture.create_view(&Default::default())
    }

    /// The bytes that `copy` puts in a buffer.
    pub(crate) fn read_buffer(
        &self,
        bytes: usize,
        copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
    ) -> Result<Vec<u8>, RenderError> {
        self.checked(|| {
            let buffer = self.buffer("read back", bytes, BufferUsages::MAP_READ);
            let mut encoder = self.device.create_command_encoder(&Default::default());
            copy(&mut encoder, &buffer);
            self.queue.submit([encoder.finish()]);
            self.mapped_bytes(&buffer)
        })
    }

    /// What a readable buffer holds once all submitted work is done.
    pub(crate) fn mapped_bytes(&self, buffer: &wgpu::Buffer) -> Result<Vec<u8>, RenderError> {
        let (sender, mapped) = std::sync::mpsc::channel();
        buffer.map_async(wgpu::MapMode::Read, .., move |result| _ = sender.send(result));
        self.wait()?;
        // Another thread's wait may be the one that finishes the mapping.
        mapped.recv().map_err(RenderError::device)?.map_err(RenderError::device)?;
        let bytes = buffer.get_mapped_range(..).map_err(RenderError::device)?.to_vec();
        buffer.unmap();
        Ok(bytes)
    }

    /// The pixels of an 8-bit RGBA texture.
    pub fn read(&self, texture: &wgpu::Texture) -> Result<image::RgbaImage, RenderError> {
        let (width, height) = (texture.width(), texture.height());
        let row = (4 * width).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(row), rows_per_image: None };
        let bytes = self.read_buffer((row * height) as usize, |encoder, buffer| {
            encoder.copy_texture_to_buffer(
                texture.as_image_copy(),
                wgpu::TexelCopyBufferInfo { buffer, layout },
                texture.size(),
            );
        })?;
        let pixels = bytes.chunks(row as usize).map(|row| &row[..4 * width as usize]).collect::<Vec<_>>().concat();
        Ok(image::RgbaImage::from_raw(width, height, pixels).expect("the rows are whole"))
    }
}
