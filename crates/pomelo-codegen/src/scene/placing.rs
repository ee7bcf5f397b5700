//! Moves, turns and scalings, without those that do nothing.

use glam::{Vec3, Vec4, Vec4Swizzles};
use pomelo_field::{Call, Id, Rate};

use super::Writer;
use super::values::parenthesised;

impl Writer<'_> {
    /// An operation's value, if that is written in place and never changes.
    fn constant(&self, id: Id) -> Option<Vec4> {
        self.frame().filter(|_| self.program[id].rate == Rate::Constant).map(|frame| frame.value(id))
    }

    /// `point`, as a shape that is turned and then moved sees it.
    pub fn placed(&mut self, mut point: String, center: Option<Id>, rotation: Option<Id>) -> String {
        if let Some(center) = center.filter(|&center| self.constant(center).map(Vec4::xyz) != Some(Vec3::ZERO)) {
            point = format!("{point} - {}", parenthesised(&self.value(center)));
        }
        if let Some(rotation) = rotation.filter(|&rotation| self.constant(rotation) != Some(Vec4::W)) {
            point = format!("unrotate({point}, {})", self.value(rotation));
        }
        point
    }

    /// What one of the `transform` node's formulas comes to, if that is shorter than calling it.
    pub fn short_transform(&mut self, call: &Call) -> Option<String> {
        let is_one = |scale| self.constant(scale).map(Vec4::xyz) == Some(Vec3::ONE);
        match (&*call.function.name, &call.args[..]) {
            ("op_transform" | "op_transform_2d", &[distance, scale]) if is_one(scale) => Some(self.value(distance)),
            (name @ ("transform_space" | "transform_space_2d"), &[point, translate, rotation, scale]) => {
                // The formula guards against a scale of about 0.
                let factors = self.constant(scale)?.xyz();
                (factors.abs().min_element() > 1e-6).then_some(())?;
                let point = self.value(point);
                let mut point = self.placed(point, Some(translate), Some(rotation));
                if factors != Vec3::ONE {
                    point = format!("{} / {}", parenthesised(&point), parenthesised(&self.value(scale)));
                }
                Some(if name.ends_with("_2d") { format!("vec3f({}.xy, 0.0)", parenthesised(&point)) } else { point })
            }
            _ => None,
        }
    }
}
