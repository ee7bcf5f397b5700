//! The camera and light, with all that the scene leaves out fitted to its bounds.

use glam::{Mat3, Vec3, vec3};
use pomelo_nodes::Aabb;
use pomelo_scene::{Camera, Problem, Render};

use crate::Program;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    pub eye: Vec3,
    pub target: Vec3,
    pub up: Vec3,
    /// Vertical, in degrees.
    pub fov: f32,
    pub orthographic: bool,
    /// Whether it is to hold a model that fills a square picture, and so backs off in a narrower one.
    pub is_fitted: bool,
}

impl View {
    /// The view from `direction` in which `bounds` fills the shorter side of the picture.
    pub fn framing(self, bounds: Aabb, direction: Vec3) -> Self {
        let distance = 1.05 * bounds.size().length() / 2.0 / (self.fov.to_radians() / 2.0).sin();
        let eye = bounds.center() + direction.normalize_or(Vec3::Z) * distance;
        Self { target: bounds.center(), eye, is_fitted: true, ..self }
    }

    /// As it is in a picture this many times as wide as it is high. `camera_ray` in rays.wgsl does the same.
    pub fn in_picture(self, aspect: f32) -> Self {
        let backs_off = self.is_fitted && aspect > 0.0 && aspect < 1.0;
        Self {
            eye: if backs_off { self.target.lerp(self.eye, 1.0 / aspect) } else { self.eye },
            is_fitted: false,
            ..self
        }
    }

    /// The unit vectors that point right, up and forward.
    pub fn axes(&self) -> Mat3 {
        let forward = (self.target - self.eye).normalize_or(Vec3::NEG_Z);
        let right = forward.cross(self.up).try_normalize().unwrap_or_else(|| {
            forward.cross(Vec3::Z * forward.y).try_normalize().unwrap_or_else(|| forward.any_orthonormal_vector())
        });
        Mat3::from_cols(right, right.cross(forward), forward)
    }

    /// Half the height of what is seen at a distance of 1.
    pub fn half_height(&self) -> f32 {
        (self.fov.to_radians() / 2.0).tan()
    }
}

impl From<View> for Camera {
    fn from(View { eye, target, up, fov, orthographic, .. }: View) -> Self {
        Self { eye: Some(eye), target: Some(target), up, fov, orthographic }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lighting {
    pub position: Vec3,
    pub ambient: f32,
    pub shadow_sharpness: f32,
    pub shadow_start: f32,
    pub shadow_reach: f32,
}

/// All that a picture needs besides the shapes and the time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Setup {
    pub view: View,
    pub light: Lighting,
    pub render: Render,
    /// Around the shapes at time 0, endless ones aside.
    pub framing: Aabb,
}

impl Setup {
    /// The size of the model, to which shading distances are scaled.
    pub fn radius(&self) -> f32 {
        self.framing.size().length() / 2.0
    }
}

impl Program {
    pub fn setup(&self) -> Result<Setup, Problem> {
        let framing = self.framing(0.0)?;
        let radius = framing.size().length() / 2.0;
        let (camera, light) = (self.scene.camera, self.scene.light);
        let Camera { up, fov, orthographic, .. } = camera;
        let direction = if self.is_flat() { Vec3::Z } else { vec3(1.0, 0.8, 1.7) };
        let fitted = View { eye: Vec3::Z, target: Vec3::ZERO, up, fov, orthographic, is_fitted: true };
        let fitted = fitted.framing(framing, direction);
        let target = camera.target.unwrap_or(fitted.target);
        // A target that is given may be off the model's middle, so the eye stands back to hold the farther side too.
        let backing = 1.0 + target.distance(fitted.target) / radius;
        let eye = camera.eye.unwrap_or(target + (fitted.eye - fitted.target) * backing);
        let view = View { eye, target, is_fitted: camera.eye.is_none(), ..fitted };
        let light = Lighting {
            position: light.position.unwrap_or(framing.center() + vec3(-5.0, 12.0, 8.0) * radius),
            ambient: light.ambient,
            shadow_sharpness: light.shadow_sharpness,
            shadow_start: light.shadow_start.unwrap_or(0.02 * radius),
            shadow_reach: light.shadow_reach.unwrap_or(8.0 * radius),
        };
        Ok(Setup { view, light, render: self.scene.render, framing })
    }
}
