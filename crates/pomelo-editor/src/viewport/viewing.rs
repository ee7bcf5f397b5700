//! How the open scene is being looked at. None of it is part of the scene.

use glam::{Vec3, Vec4};
use pomelo_field::{Ray, View};
use pomelo_render::Inspection;
use pomelo_scene::Name;

use crate::session::Lowered;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tool {
    #[default]
    Move,
    Rotate,
    Scale,
    Measure,
}

/// Nodes that are drawn in place of the output.
#[derive(Clone, Debug)]
pub struct Solo {
    pub group: Option<Name>,
    pub nodes: Vec<Name>,
    /// The view to go back to.
    pub view: View,
    /// From the scene that the session's program is of. There is none once the nodes are gone.
    pub lowered: Option<Lowered>,
}

/// A plane across an axis. All on the eye's side of it is cut away.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Section {
    pub axis: usize,
    pub offset: f32,
}

impl Section {
    /// Its normal toward the eye, and its distance from the origin that way.
    pub fn facing(self, view: &View) -> Vec4 {
        let side = view.eye[self.axis] - if view.orthographic { view.target[self.axis] } else { self.offset };
        Vec3::AXES[self.axis].extend(self.offset) * side.signum()
    }

    /// The part of a ray that is not cut away.
    pub fn clip(self, view: &View, ray: Ray) -> Ray {
        let plane = self.facing(view);
        let (above, falling) = (plane.truncate().dot(ray.origin) - plane.w, -plane.truncate().dot(ray.direction));
        match falling > 0.0 {
            true => Ray { start: (above / falling).max(0.0), ..ray },
            false => Ray { start: if above > 0.0 { f32::INFINITY } else { 0.0 }, ..ray },
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Viewing {
    pub tool: Tool,
    /// Whether the shelf's shapes are cut out of the model, and not added to it.
    pub carves: bool,
    /// Whether they melt into it.
    pub blends: bool,
    pub inspection: Inspection,
    pub section: Option<Section>,
    pub solo: Option<Solo>,
    /// The ends of the measure, as far as they are placed.
    pub measured: Vec<Vec3>,
    /// Whether the view is orthographic only for being along an axis.
    pub is_on_axis: bool,
}
