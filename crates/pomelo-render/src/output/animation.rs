//! Which frames there are, and what each shows.

use std::ops::RangeInclusive;

use glam::{Quat, Vec3};

use crate::Shot;

#[derive(Clone, Debug, PartialEq)]
pub struct Animation {
    /// In seconds. The frame at its very end is left out, so that a loop shows no frame twice.
    pub duration: f32,
    pub fps: f32,
    /// Whether the camera and the light go once around the camera's target, as if the model turned.
    pub turntable: bool,
    /// Only these frames, counted from 0.
    pub part: Option<RangeInclusive<u32>>,
}

impl Default for Animation {
    fn default() -> Self {
        Self { duration: 4.0, fps: 25.0, turntable: false, part: None }
    }
}

impl Animation {
    pub const MAX_FRAMES: u32 = 1_000_000;

    pub fn frame_count(&self) -> u32 {
        ((self.duration * self.fps).round() as u32).max(1)
    }

    /// The frames to draw.
    pub fn numbers(&self) -> RangeInclusive<u32> {
        self.part.clone().unwrap_or(0..=self.frame_count() - 1)
    }

    pub(super) fn check(&self) -> Result<(), String> {
        let (count, numbers) = (self.frame_count(), self.numbers());
        if !(self.duration > 0.0 && (0.01..=1000.0).contains(&self.fps)) {
            Err("the duration must be more than 0, and the frames a second from 0.01 to 1000".into())
        } else if count > Self::MAX_FRAMES {
            Err(format!("that is too many frames: the limit is {}", Self::MAX_FRAMES))
        } else if numbers.is_empty() || *numbers.end() >= count {
            let (duration, fps, last) = (self.duration, self.fps, count - 1);
            Err(format!(
                "{duration} s at {fps} frames a second has frames 0 to {last}, not {} to {}",
                numbers.start(),
                numbers.end()
            ))
        } else {
            Ok(())
        }
    }

    /// `first` is frame 0.
    pub fn frame(&self, first: &Shot, number: u32) -> Shot {
        let mut shot = Shot { time: first.time + number as f32 / self.fps, ..first.clone() };
        if self.turntable && number > 0 {
            let (view, angle) = (first.setup.view, -std::f32::consts::TAU * number as f32 / self.frame_count() as f32);
            let turn = Quat::from_axis_angle(view.up.normalize_or(Vec3::Y), angle);
            let turned = |point: Vec3| view.target + turn * (point - view.target);
            (shot.setup.view.eye, shot.setup.view.up) = (turned(view.eye), turn * view.axes().y_axis);
            shot.setup.light.position = turned(first.setup.light.position);
        }
        shot
    }
}
