//! Writes the bounding tests around groups of shapes.

use pomelo_nodes::{Join, wgsl};

use super::guards::Guard;
use super::values::parenthesised;
use super::{Part, Writer};
use crate::literal;

const IS_NEAR: &str = "
    // Whether p is in a box, or within reach of it. Where it is not, the shapes in the box would change nothing.
    fn is_near(p: vec3f, middle: vec3f, half_size: vec3f, reach: f32) -> bool {
        let outside = max(abs(p - middle) - half_size, vec3f(0.0));
        return dot(outside, outside) <= reach * max(reach, 0.0);
    }";

/// Rounds to a multiple of the power of ten that is about a thousandth of `scale`.
fn tidy(number: f32, scale: f32, round: fn(f64) -> f64) -> f32 {
    let per_unit = 10f64.powi(2 - scale.max(1e-30).log10().floor() as i32);
    (round(f64::from(number) * per_unit) / per_unit) as f32 + 0.0
}

impl Writer<'_> {
    pub fn open_guard(&mut self, guard: &Guard, outer: Option<&Guard>) {
        let (last, end) = (guard.last, self.survey.fold_end[guard.last.index()]);
        let is_ready = |outer: &Guard| outer.before == guard.before && self.survey.fold_end[outer.last.index()] == end;
        // The result so far goes in the fold's variables, where it stays if the group is skipped.
        if !outer.is_some_and(is_ready) {
            let so_far = self.written[guard.before.index()].clone();
            self.assign(last, Part::Distance, &so_far.value, "var");
            if self.survey.steps_by_parts[last.index()] {
                self.assign(last, Part::Step, so_far.step(), "var");
            }
            if self.survey.varies_in_material(last) {
                self.assign(last, Part::Material, &so_far.material, "var");
            }
        }
        let test = self.test(guard, &self.variables[&(end, Part::Distance)].clone());
        self.code.items.extend(wgsl::items(IS_NEAR));
        self.line(Some(last), &format!("if {test} {{"));
        self.depth += 1;
    }

    pub fn close_guard(&mut self, guard: &Guard) {
        self.depth -= 1;
        self.line(Some(guard.last), "}");
    }

    fn test(&mut self, guard: &Guard, distance: &str) -> String {
        let (bounds, blend) = (guard.fence.bounds, literal::number(guard.reach));
        let scale = bounds.size().max_element();
        let middle = bounds.center().map(|middle| tidy(middle, scale, f64::round));
        let half = (bounds.high - middle).max(middle - bounds.low) + 1e-6 * (middle.abs() + scale);
        let [middle, half] =
            [middle, half.map(|half| tidy(half, scale, f64::ceil))].map(|part| literal::value(part.extend(0.0), 3));
        let mut reach = match (guard.join, guard.reach > 0.0) {
            (Join::Union, false) => distance.into(),
            (Join::Union, true) => format!("{distance} + {blend}"),
            (_, false) => format!("-{distance}"),
            (_, true) => format!("{blend} - {distance}"),
        };
        if guard.fence.rate < 1.0 {
            let factor = guard.fence.rate.recip();
            reach = format!("{} * {}", literal::number(tidy(factor, factor, f64::ceil)), parenthesised(&reach));
        }
        format!("is_near({}, {middle}, {half}, {reach})", self.value(guard.point))
    }
}
