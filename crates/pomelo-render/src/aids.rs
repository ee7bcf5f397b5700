//! What a live picture can show to help with modelling. No export has any of it.

use glam::{Vec3, Vec4};

/// What the surfaces' colours tell. In the order of inspect.wgsl.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Inspection {
    #[default]
    Shaded,
    Normals,
    Materials,
    /// How many steps each ray takes.
    Steps,
}

/// A grid through the origin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ground {
    /// The axis that it lies across.
    pub axis: usize,
    /// Whether every shape hides it, and not only those in front of it.
    pub is_behind: bool,
    /// Between its finest lines. Every tenth and every hundredth is stronger.
    pub spacing: f32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Aids {
    pub ground: Option<Ground>,
    pub inspection: Inspection,
    /// A unit normal and a distance from the origin along it. All beyond that plane is cut away.
    pub section: Option<Vec4>,
    /// The distance between the section's contours.
    pub contour_spacing: f32,
}

impl Aids {
    /// Whether they need a shader of their own.
    pub(crate) fn inspect(&self) -> bool {
        self.inspection != Inspection::Shaded || self.section.is_some()
    }

    /// The end of `Frame` in buffers.wgsl.
    pub(crate) fn packed(&self) -> [Vec4; 3] {
        let ground = self.ground.map_or(Vec4::ZERO, |ground| Vec3::AXES[ground.axis].extend(ground.spacing));
        let is_behind = self.ground.is_some_and(|ground| ground.is_behind);
        [
            ground,
            self.section.unwrap_or_default(),
            Vec4::new(is_behind.into(), self.inspection as u8 as f32, self.contour_spacing, 0.0),
        ]
    }
}
