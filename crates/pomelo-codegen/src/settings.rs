//! The named settings that the shading reads. An export declares them as constants, and the viewport keeps them in
//! a buffer.

use glam::{Vec3, Vec4};
use pomelo_field::{Beyond, Extent, Program, Setup};
use pomelo_scene::{Look, Scene};

use crate::literal;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Setting {
    Number(f32),
    Count(u32),
    Flag(bool),
    Vector(Vec3),
}

impl Setting {
    pub fn packed(self) -> Vec4 {
        match self {
            Self::Number(number) => Vec4::splat(number),
            Self::Count(count) => Vec4::splat(count as f32),
            Self::Flag(on) => Vec4::splat(on.into()),
            Self::Vector(vector) => vector.extend(0.0),
        }
    }

    /// The expression that reads it back from the `vec4f` that `packed` gives.
    pub(crate) fn unpacked(self, packed: &str) -> String {
        match self {
            Self::Number(_) => format!("{packed}.x"),
            Self::Count(_) => format!("i32({packed}.x)"),
            Self::Flag(_) => format!("({packed}.x != 0.0)"),
            Self::Vector(_) => format!("{packed}.xyz"),
        }
    }

    pub(crate) fn literal(self) -> String {
        match self {
            Self::Number(number) => literal::number(number),
            Self::Count(count) => count.to_string(),
            Self::Flag(on) => on.to_string(),
            Self::Vector(vector) => literal::value(vector.extend(0.0), 3),
        }
    }
}

/// Each setting's name, meaning and value. The names and their order are always the same.
pub fn settings(setup: &Setup, extent: &Extent) -> Vec<(&'static str, &'static str, Setting)> {
    use Setting::{Count, Flag, Number, Vector};
    let Setup { view, light, render, .. } = *setup;
    let detail = extent.detail.grown(extent.detail.size().length() * 1e-3);
    let default_background = if render.look == Look::Studio { Vec3::new(0.165, 0.18, 0.215) } else { Vec3::ZERO };
    vec![
        ("EYE", "The camera.", Vector(view.eye)),
        ("TARGET", "", Vector(if view.target == view.eye { view.eye + view.axes().z_axis } else { view.target })),
        ("UP", "", Vector(view.axes().y_axis)),
        ("RIGHT", "", Vector(view.axes().x_axis)),
        ("FORWARD", "", Vector(view.axes().z_axis)),
        ("LENS", "The tangent of half the vertical field of view.", Number(view.half_height())),
        ("ORTHOGRAPHIC", "", Flag(view.orthographic)),
        ("FITTED", "Whether the camera backs off in a picture that is taller than it is wide.", Flag(view.is_fitted)),
        ("LIGHT", "The light, and its shadows.", Vector(light.position)),
        ("AMBIENT", "", Number(light.ambient)),
        ("SHADOWS", "", Flag(render.shadows)),
        ("SHADOW_SHARPNESS", "", Number(light.shadow_sharpness)),
        ("SHADOW_START", "", Number(light.shadow_start)),
        ("SHADOW_REACH", "", Number(light.shadow_reach)),
        ("BACKGROUND", "", Vector(render.background.unwrap_or(default_background))),
        ("VIGNETTE", "", Number(if render.background.is_none() { 1.0 } else { 0.0 })),
        ("AA", "Each pixel is the mean of AA x AA rays.", Count(render.aa)),
        ("MAX_STEPS", "", Count(render.max_steps)),
        ("MODEL_CENTER", "", Vector(setup.framing.center())),
        ("MODEL_RADIUS", "", Number(setup.radius())),
        ("MAGNITUDE", "The greatest coordinate that a formula rounds.", Number(extent.magnitude)),
        ("HAS_SHEETS", "Whether the field may come near 0 where there is no solid.", Flag(extent.has_sheets)),
        ("BOX_LOW", "A box around every shape that is not endless.", Vector(detail.low)),
        ("BOX_HIGH", "", Vector(detail.high)),
        (
            "ENDLESS",
            "Whether anything lies outside that box, and whether that is only planes.",
            Flag(extent.beyond != Beyond::Nothing),
        ),
        ("ONLY_PLANES", "", Flag(extent.beyond == Beyond::Planes)),
    ]
}

/// The settings of an empty scene, for their names and types.
pub(crate) fn layout() -> Vec<(&'static str, &'static str, Setting)> {
    let empty =
        Program::lower(&Scene::default()).and_then(|program| Ok(settings(&program.setup()?, &program.at(0.0)?.extent)));
    empty.expect("an empty scene is valid")
}
