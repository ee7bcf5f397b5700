//! How a scene is viewed, lit and drawn. What is `None` is fitted to the scene's bounds.

use glam::Vec3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    pub eye: Option<Vec3>,
    pub target: Option<Vec3>,
    /// Vertical, in degrees. An orthographic view is as tall as this angle is at the target.
    pub fov: f32,
    pub up: Vec3,
    pub orthographic: bool,
}

impl Default for Camera {
    fn default() -> Self {
        Self { eye: None, target: None, fov: 35.0, up: Vec3::Y, orthographic: false }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Light {
    pub position: Option<Vec3>,
    pub ambient: f32,
    pub shadow_sharpness: f32,
    pub shadow_start: Option<f32>,
    pub shadow_reach: Option<f32>,
}

impl Default for Light {
    fn default() -> Self {
        Self { position: None, ambient: 0.1, shadow_sharpness: 16.0, shadow_start: None, shadow_reach: None }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Look {
    #[default]
    Studio,
    Classic,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Render {
    pub look: Look,
    pub shadows: bool,
    /// Samples along each side of a pixel, from 1 to [`Render::MAX_AA`].
    pub aa: u32,
    /// From 1 to [`Render::MAX_STEPS`].
    pub max_steps: u32,
    /// Left out, Classic has black and Studio its own backdrop.
    pub background: Option<Vec3>,
}

impl Render {
    pub const MAX_AA: u32 = 4;
    pub const MAX_STEPS: u32 = 4096;
}

impl Default for Render {
    fn default() -> Self {
        Self { look: Look::Studio, shadows: true, aa: 2, max_steps: 256, background: None }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Material {
    pub name: String,
    /// sRGB, from 0 to 1.
    pub color: Vec3,
    pub roughness: f32,
    pub metal: f32,
    /// How brightly it glows in its own colour.
    pub emission: f32,
}

impl Default for Material {
    fn default() -> Self {
        Self { name: String::new(), color: Vec3::splat(0.8), roughness: 0.45, metal: 0.0, emission: 0.0 }
    }
}
