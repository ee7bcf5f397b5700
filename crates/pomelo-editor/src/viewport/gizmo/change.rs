//! The values that a drag asks for. They are always worked out from how things stood when it began.

use glam::{Affine3A, EulerRot, Quat, Vec3};
use pomelo_nodes::{InputType, Value};
use pomelo_scene::Pin;

use super::handle::{Effect, Handle};
use super::layout::point_of;
use super::rig::{Part, Rig};
use crate::viewport::lens::{decade, round_step, rounded};

/// What values are rounded to.
#[derive(Clone, Copy)]
pub struct Grain {
    pub length: f64,
    degrees: f64,
    factor: f64,
    /// For values that only follow from the one that is dragged.
    fine: f64,
}

impl Grain {
    /// For a space in which a point of the screen is `pitch` long.
    pub fn new(pitch: f32, snaps: bool) -> Self {
        let fine = decade(pitch) / 100.0;
        match snaps {
            true => Self { length: round_step(8.0 * pitch), degrees: 15.0, factor: 0.1, fine },
            false => Self { length: decade(2.0 * pitch), degrees: 0.5, factor: 0.01, fine },
        }
    }

    /// A point after a step, rounded along the axes that it moved on.
    fn moved(self, point: Vec3, step: Vec3) -> Vec3 {
        let has_moved = step.abs().cmpgt(Vec3::splat(1e-4 * step.length()));
        Vec3::select(has_moved, (point + step).map(|number| rounded(number, self.length)), point)
    }

    fn tidy(self, vector: Vec3) -> Vec3 {
        vector.map(|number| rounded(number, self.fine))
    }
}

#[derive(Default)]
pub struct Change {
    pub values: Vec<(Pin, Value)>,
    /// What to show beside the pointer.
    pub readout: String,
}

/// To three significant digits.
fn short(number: f32) -> f32 {
    rounded(number, decade(number.abs()) / 100.0)
}

fn shown(point: Vec3) -> String {
    format!("{}, {}, {}", point.x, point.y, point.z)
}

/// Of the angles that give a rotation, those nearest to `old`.
fn angles_near(rotation: Quat, old: Vec3) -> Vec3 {
    let (z, y, x) = rotation.as_dquat().normalize().to_euler(EulerRot::ZYX);
    let mut first = glam::dvec3(x, y, z).map(f64::to_degrees).as_vec3();
    if first.y.abs() > 89.9 {
        // X and Z turn about the same axis here, so Z keeps its angle.
        let rest = pomelo_nodes::euler(Vec3::new(0.0, first.y, old.z)).inverse() * rotation;
        first = Vec3::new((2.0 * rest.x.atan2(rest.w)).to_degrees(), first.y, old.z);
    }
    let second = Vec3::new(first.x + 180.0, 180.0 - first.y, first.z + 180.0);
    let [first, second] = [first, second].map(|angles| angles + 360.0 * ((old - angles) / 360.0).round());
    if second.distance(old) < first.distance(old) { second } else { first }.map(|angle| rounded(angle, 0.01))
}

impl Change {
    fn set(&mut self, part: &Part, input: &str, value: Vec3) {
        if let Some(declared) = part.kind.input(input).filter(|_| value.is_finite() && part.free(input).any()) {
            let (value, is_vector) =
                (declared.nearest_valid(value), matches!(declared.ty, InputType::Vector | InputType::Rotation));
            self.values.push((part.pin(input), if is_vector { Value::Vector(value) } else { Value::Number(value.z) }));
        }
    }

    /// Carries a part's position along with a change about a pivot, unless it is on the pivot.
    fn carry(&mut self, part: &Part, pivot: Vec3, grain: Grain, change: impl Fn(Vec3) -> Vec3) {
        let arm = part.position() - pivot;
        if f64::from(arm.length()) > grain.fine {
            self.set(part, part.place(), grain.tidy(pivot + change(arm)));
        }
    }

    fn scale_evenly(&mut self, part: &Part, factor: f32, grain: Grain) {
        if let Some(scale) = part.value("scale") {
            return self.set(part, "scale", (scale * factor).map(short));
        }
        for input in part.lengths() {
            self.set(part, &input.name, (part.value(&input.name).unwrap_or_default() * factor).map(short));
        }
        for (input, rows) in part.paths() {
            let scaled = rows.iter().map(|row| row.iter().map(|number| rounded(number * factor, grain.fine)).collect());
            self.values.push((part.pin(&input.name), Value::Rows(scaled.collect())));
        }
    }

    /// For a drag between two points of the handle's space. A size that `is_centred` grows both ways.
    pub fn new(rig: &Rig, handle: &Handle, [from, to]: [Vec3; 2], grain: Grain, is_centred: bool) -> Self {
        let (mut change, active) = (Self::default(), rig.active());
        let parts = rig.movers.iter().map(|part| match part.world_from_parent == active.world_from_parent {
            true => (part, Affine3A::IDENTITY),
            false => (part, part.world_from_parent.inverse() * active.world_from_parent),
        });
        match (&handle.effect, &rig.own) {
            (&Effect::Move(axes), _) => {
                let position = grain.moved(active.position(), (to - from) * axes);
                for (part, from_active) in parts {
                    let step = from_active.transform_vector3(position - active.position());
                    let moved =
                        Vec3::select(step.cmpeq(Vec3::ZERO), part.position(), grain.tidy(part.position() + step));
                    change.set(part, part.place(), moved);
                }
                change.readout = shown(position);
            }
            (&Effect::Turn(axis, pull), _) => {
                let (from, to, normal) = (from - active.pivot, to - active.pivot, Vec3::AXES[axis]);
                let swept = from.cross(to).dot(normal).atan2(from.dot(to));
                let radians = pull.map_or(swept, |pull| (to - from).dot(pull) / pull.length_squared());
                let degrees = rounded(radians.to_degrees(), grain.degrees);
                for (part, from_active) in parts {
                    // In a mirrored space the same turn runs the other way.
                    let normal =
                        from_active.transform_vector3(normal).normalize() * from_active.matrix3.determinant().signum();
                    let turn = Quat::from_axis_angle(normal, degrees.to_radians());
                    change.set(part, "rotation", angles_near(turn * part.rotation(), part.angles()));
                    change.carry(part, from_active.transform_point3(active.pivot), grain, |arm| turn * arm);
                }
                change.readout = format!("{degrees}°");
            }
            (&Effect::Scale(None), _) => {
                // The ring is small, so the size doubles for each stretch of the pointer's way.
                let factor = rounded(((to.x - from.x) / 70.0).exp2().min(1e3), grain.factor).max(grain.factor as f32);
                for (part, from_active) in parts {
                    change.scale_evenly(part, factor, grain);
                    change.carry(part, from_active.transform_point3(active.pivot), grain, |arm| arm * factor);
                }
                change.readout = format!("× {factor}");
            }
            (&Effect::Scale(Some(axis)), _) => {
                let (from, to, mut factors) = (from - active.pivot, to - active.pivot, Vec3::ONE);
                factors[axis] = rounded(to.dot(from) / from.length_squared(), grain.factor).max(grain.factor as f32);
                for part in &rig.movers {
                    let (Some(scale), rotation) = (part.value("scale"), part.rotation()) else { continue };
                    change.set(part, "scale", (scale * factors).map(short));
                    change.carry(part, part.pivot, grain, |arm| rotation * (factors * (rotation.inverse() * arm)));
                }
                change.readout = format!("× {}", factors[axis]);
            }
            (Effect::Resize(size), Some((own, _))) => {
                let (mut value, component) = (own.value(&size.input).unwrap_or_default(), size.component.unwrap_or(2));
                let (least, most) = own.kind.input(&size.input).map_or((0.0, f32::MAX), |input| input.range);
                let (old, is_one_sided) = (value[component], size.is_one_sided && !is_centred);
                let wanted = old
                    + (to - from).dot(size.pace) / size.pace.length_squared() / if is_one_sided { 2.0 } else { 1.0 };
                // A shape with no thickness could not be clicked again.
                let least = if least == 0.0 && size.axis.is_some() { grain.length as f32 } else { least };
                value[component] = rounded(wanted, grain.length).max(least).min(most);
                change.set(own, &size.input, value);
                if size.is_one_sided {
                    let shift = own.rotation() * size.pace * (value[component] - old) * f32::from(is_one_sided);
                    change.set(own, "center", grain.tidy(own.position() + shift));
                }
                change.readout = format!("{} {}", crate::widgets::title(&size.input), value[component]);
            }
            (&Effect::Point { ref input, row, is_new, at }, Some((own, _))) => {
                let point = grain.moved(grain.tidy(at), to - from);
                change.readout = shown(point);
                match row.zip(own.paths().find(|path| path.0.name == *input)) {
                    Some((row, (_, rows))) => {
                        let (mut rows, numbers) = (rows.to_vec(), point.to_array()[..rows[0].len()].to_vec());
                        change.readout = shown(point_of(&numbers));
                        rows.splice(row..row + usize::from(!is_new), [numbers]);
                        change.values.push((own.pin(input), Value::Rows(rows.into())));
                    }
                    None => change.set(own, input, point),
                }
            }
            _ => {}
        }
        change
    }
}
