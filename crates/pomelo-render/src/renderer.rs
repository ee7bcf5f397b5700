//! The live picture: a little work each frame, coarse while things change, then sharp.

use std::time::{Duration, Instant};

use glam::UVec2;
use pomelo_codegen::Style;

use crate::pace::Pace;
use crate::stage::{GENERAL, Staging};
use crate::tracer::{Pass, Tracer, Window};
use crate::{Gpu, RenderError, Shot, Way};

/// The longest side of a live picture.
const MAX_LIVE_SIDE: u32 = 5120;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// No shader can draw the shot yet, so the texture shows an earlier one. Call again soon.
    Compiling,
    /// The texture is not the finished shot yet. Call again at once.
    Drawing,
    /// The texture is the finished shot. There is no need to call again until it changes.
    Finished,
}

pub struct Renderer {
    pub(crate) tracer: Tracer,
    pub(crate) pace: Pace,
    /// The shot that the passes being paced are for.
    current: Option<Shot>,
    /// The pass after which the texture first shows all of that shot, until it has run.
    first_view: Option<Pass>,
    /// The picture at its last size, until there is one at the new size.
    outgrown: Option<wgpu::TextureView>,
    /// The last shot that failed, which would take as long to fail again.
    refused: Option<(Shot, RenderError)>,
}

impl Renderer {
    pub fn new(gpu: &Gpu) -> Result<Self, RenderError> {
        Ok(Self {
            tracer: gpu.checked(|| Tracer::new(gpu))?,
            pace: Pace::default(),
            current: None,
            first_view: None,
            outgrown: None,
            refused: None,
        })
    }

    /// Starts compiling interpreters that can draw nearly any scene, so that no later edit waits for a shader.
    /// A software GPU is better off waiting: it would run every formula at every step.
    pub fn prepare_for_edits(&mut self) {
        self.tracer.stage.shaders.include_ground();
        if !self.tracer.gpu.is_software() {
            for style in [Style::Studio, Style::Classic] {
                self.tracer.stage.shaders.machine(style, &GENERAL);
            }
        }
    }

    /// Limits the memory for pruned lists. With less, drawing is slower but the picture is the same.
    pub fn with_list_memory(mut self, bytes: u32) -> Self {
        self.tracer.stage.spare_list_words = bytes / 4;
        self
    }

    /// The picture, as sRGB bytes in a format that does not convert them. It is replaced when the size changes.
    pub fn texture(&self) -> &wgpu::TextureView {
        self.outgrown.as_ref().unwrap_or(&self.tracer.film.picture)
    }

    /// How many shaders it has compiled.
    pub fn compile_count(&self) -> usize {
        self.tracer.stage.shaders.compile_count()
    }

    /// Works toward `shot` for about `time`. After an error the texture keeps the last picture.
    pub fn advance(&mut self, shot: &Shot, time: Duration) -> Result<Status, RenderError> {
        let is_current =
            |renderer: &Self| renderer.current.as_ref().is_some_and(|current| current.looks_the_same(shot));
        if is_current(self) && self.pace.is_done() {
            return Ok(Status::Finished);
        }
        self.refused.take_if(|(refused, _)| !refused.looks_the_same(shot));
        if let Some((_, error)) = &self.refused {
            return Err(error.clone());
        }
        let gpu = self.tracer.gpu.clone();
        let result = gpu.checked(|| {
            // Work that others have queued must not be timed as ours.
            gpu.wait()?;
            let (deadline, mut has_stepped) = (Instant::now() + time, false);
            // A shot that is under way is shown before the next is taken up, or a steady drag would show nothing.
            if !is_current(self) && self.first_view.is_none() && !self.start(shot, time)? {
                return Ok(Status::Compiling);
            }
            while !self.pace.is_done() && (is_current(self) || self.first_view.is_some()) {
                let left = deadline.saturating_duration_since(Instant::now());
                if has_stepped && left < time / 3 {
                    break;
                }
                self.pace.step(&mut self.tracer, left.max(time / 2))?;
                self.first_view = self.first_view.filter(|&first| self.pace.remaining().any(|pass| pass == first));
                self.outgrown.take_if(|_| self.first_view.is_none());
                has_stepped = true;
            }
            Ok(if is_current(self) && self.pace.is_done() { Status::Finished } else { Status::Drawing })
        });
        let Err(error) = result else { return result };
        let has_stand_in = self.tracer.stage.staged.as_ref().is_some_and(|staged| staged.awaited.is_some());
        let is_of_an_earlier_shot = self.first_view.is_some() && !is_current(self);
        self.forget();
        match error {
            // The scene's own shader is allowed more.
            RenderError::TooHeavy if has_stand_in => Ok(Status::Compiling),
            _ if is_of_an_earlier_shot => Ok(Status::Drawing),
            _ => Err(self.refused.insert((shot.clone(), error)).1.clone()),
        }
    }

    pub(crate) fn abandon_live_picture(&mut self) {
        (self.current, self.first_view, self.outgrown) = (None, None, None);
    }

    pub(crate) fn forget(&mut self) {
        (self.current, self.first_view, self.tracer.stage.staged) = (None, None, None);
    }

    fn start(&mut self, shot: &Shot, time: Duration) -> Result<bool, RenderError> {
        let fitted = shot.size.as_vec2() * (MAX_LIVE_SIDE as f32 / shot.size.max_element() as f32).min(1.0);
        let size = fitted.round().as_uvec2().max(UVec2::ONE);
        let window = Window { origin: UVec2::ZERO, size };
        if size != self.tracer.film.size {
            self.outgrown = Some(self.texture().clone());
        }
        let staging = self.tracer.start(&Shot { size, ..shot.clone() }, window, false)?;
        if staging == Staging::Compiling {
            self.current = None;
            return Ok(false);
        }
        self.pace.begin(&self.tracer, staging);
        let coarse = self.pace.coarse_size(size, time, &self.tracer.gpu).filter(|_| shot.way != Way::Plain);
        self.pace.add(coarse.map(Pass::Coarse).into_iter().chain(Tracer::finishing_passes(shot)));
        (self.current, self.first_view) = (Some(shot.clone()), Some(coarse.map_or(Pass::Fine, Pass::Coarse)));
        Ok(true)
    }
}
