//! Finished pictures of any size, for files.

use std::ops::ControlFlow;
use std::time::Duration;

use glam::{UVec2, uvec2};
use image::{GenericImage, GenericImageView, RgbaImage};
use pomelo_scene::memory;

use crate::tracer::{Tracer, Window};
use crate::{RenderError, Renderer, Shot};

pub const MAX_SIDE: u32 = 16_384;

/// A larger picture is drawn in windows of this side.
const WINDOW_SIDE: u32 = 2048;

/// For each pixel of a window: a software GPU's film, at two sizes, and the copies that are read back.
const WINDOW_BYTES: u64 = 48;

/// Well within any driver's patience.
pub(crate) const SUBMISSION: Duration = Duration::from_millis(100);

pub(crate) fn check_size(size: UVec2, limit: u32) -> Result<(), RenderError> {
    match size.min_element() == 0 || size.max_element() > limit {
        true => Err(RenderError::Size { width: size.x, height: size.y, limit }),
        false => Ok(()),
    }
}

fn check_free_memory(size: UVec2, bytes_per_pixel: u64) -> Result<(), RenderError> {
    let window = size.min(UVec2::splat(WINDOW_SIDE));
    let bytes =
        bytes_per_pixel * u64::from(size.element_product()) + WINDOW_BYTES * u64::from(window.element_product());
    match bytes <= memory::available() && memory::can_reserve(bytes) {
        true => Ok(()),
        false => Err(RenderError::Memory { width: size.x, height: size.y, bytes }),
    }
}

impl Renderer {
    /// Refuses a picture that would not fit in memory, where the caller holds this much for each pixel at once. The
    /// picture itself is 4 bytes of that.
    pub fn check_memory(&mut self, shot: &Shot, bytes_per_pixel: u64) -> Result<(), RenderError> {
        check_size(shot.size, MAX_SIDE)?;
        check_free_memory(shot.size, bytes_per_pixel)?;
        // The shader compiler keeps hundreds of megabytes, so what counts is the memory that it leaves.
        let window = Window { origin: UVec2::ZERO, size: UVec2::ONE };
        self.abandon_live_picture();
        let compiled = self.tracer.gpu.clone().checked(|| self.tracer.start(shot, window, true));
        self.forget();
        compiled.and_then(|_| check_free_memory(shot.size, bytes_per_pixel))
    }

    pub fn still(&mut self, shot: &Shot) -> Result<RgbaImage, RenderError> {
        self.still_with_progress(shot, &mut |_| ControlFlow::Continue(()))
    }

    /// `report` is told the fraction that is done, several times a second, and can cancel.
    pub fn still_with_progress(
        &mut self,
        shot: &Shot,
        report: &mut dyn FnMut(f32) -> ControlFlow<()>,
    ) -> Result<RgbaImage, RenderError> {
        check_size(shot.size, MAX_SIDE)?;
        let mut picture = RgbaImage::new(shot.size.x, shot.size.y);
        let windows = shot.size.map(|side| side.div_ceil(WINDOW_SIDE));
        for index in 0..windows.element_product() {
            let low = uvec2(index % windows.x, index / windows.x) * WINDOW_SIDE;
            let high = (low + WINDOW_SIDE).min(shot.size);
            // An edge is found from a pixel's neighbours, so windows overlap by one.
            let origin = low.saturating_sub(UVec2::ONE);
            let window = Window { origin, size: (high + 1).min(shot.size) - origin };
            self.draw(shot, window, &mut |part| report((index as f32 + part) / windows.element_product() as f32))?;
            let drawn = self.tracer.gpu.read(self.texture().texture())?;
            let (skipped, kept) = (low - origin, high - low);
            picture
                .copy_from(&*drawn.view(skipped.x, skipped.y, kept.x, kept.y), low.x, low.y)
                .expect("the window is inside");
        }
        Ok(picture)
    }

    /// Draws a window at full quality, however long that takes.
    pub(crate) fn draw(
        &mut self,
        shot: &Shot,
        window: Window,
        report: &mut dyn FnMut(f32) -> ControlFlow<()>,
    ) -> Result<(), RenderError> {
        self.abandon_live_picture();
        let result = self.tracer.gpu.clone().checked(|| {
            let staging = self.tracer.start(shot, window, true)?;
            self.pace.begin(&self.tracer, staging);
            self.pace.add(Tracer::finishing_passes(shot));
            let total = self.pace.groups_left(&self.tracer).max(1);
            while !self.pace.is_done() {
                if report(1.0 - self.pace.groups_left(&self.tracer) as f32 / total as f32).is_break() {
                    return Err(RenderError::Cancelled);
                }
                self.pace.step(&mut self.tracer, SUBMISSION)?;
            }
            Ok(())
        });
        result.inspect_err(|_| self.forget())
    }
}
