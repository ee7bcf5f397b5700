//! Modifiers that make copies. Each point visits only the cells whose copies can be nearest to it.

use glam::Vec3;

use crate::{Aabb, Input, Kind, Known, Span};

pub fn kinds() -> Vec<Kind> {
    vec![repeat()]
}

/// The most copies along each axis, which is infinite where the count can be 0.
fn most_copies(known: &Known) -> Vec3 {
    let count = known.span("count");
    Vec3::select(count.low.cmplt(Vec3::splat(0.5)), Vec3::INFINITY, (count.high + 0.5).floor())
}

fn repeat() -> Kind {
    Kind::modifier("repeat", "Copies of a shape on a grid that is centred on the original.")
        .also(&["array", "grid", "tile", "pattern"])
        .with(Input::vector("spacing", [2.0; 3], "From one copy to the next.").length().sensitivity(f32::INFINITY))
        .with(Input::vector("count", [3.0, 1.0, 1.0], "Copies along each axis. 0 is endless.").count().at_least(0.0))
        .bounds(|known| {
            let steps = Aabb::centred((most_copies(known) - 1.0) / 2.0);
            known.operands[0].moved(steps.scaled(known.span("spacing").range()))
        })
        .growth(|_| 1.0)
        .copies(|known| {
            let (size, spacing, most) = (known.operands[0].size(), known.span("spacing").abs(), most_copies(known));
            let along = |axis: usize| match () {
                _ if spacing.high[axis] == 0.0 => 1.0,
                _ if size[axis].is_infinite() && most[axis].is_infinite() => 2.0,
                _ => (size[axis] / spacing.low[axis] + 2.0).floor().min(most[axis]),
            };
            (0..3).map(along).product()
        })
        .indices(|known| match most_copies(known).element_product() {
            f32::INFINITY => Span::within(Aabb::ENDLESS),
            total => Span::between(0.0, total - 1.0),
        })
        .formula(
            "
            // The cell of the original, which may lie between two copies.
            fn repeat_middle(count: vec3f) -> vec3f {
                return 0.5 * max(floor(count - 0.5), vec3f(0.0));
            }
            // The cell whose copy has its `edge` nearest to p.
            fn repeat_cell(p: vec3f, edge: vec3f, spacing: vec3f, count: vec3f) -> vec3f {
                let endless = count < vec3f(0.5);
                let middle = repeat_middle(count);
                let ends = select(edge, sign(edge) * abs(spacing) * 0.5, endless & (abs(edge) >= vec3f(EMPTY)));
                let cell = floor((p - ends) / max(abs(spacing), vec3f(1e-20)) + middle + 0.5);
                let counted = select(clamp(cell, vec3f(0.0), 2.0 * middle), cell, endless);
                return select(counted, vec3f(0.0), spacing == vec3f(0.0));
            }
            fn repeat_first(p: vec3f, high: vec3f, spacing: vec3f, count: vec3f) -> vec3f {
                return repeat_cell(p, high, spacing, count);
            }
            fn repeat_last(p: vec3f, low: vec3f, spacing: vec3f, count: vec3f) -> vec3f {
                return repeat_cell(p, low, spacing, count);
            }
            fn repeat_space(p: vec3f, cell: vec3f, spacing: vec3f, count: vec3f) -> vec3f {
                return p - (cell - repeat_middle(count)) * abs(spacing);
            }
            // Counts along X, then Y, then Z. An endless axis counts as 101 long.
            fn repeat_index(cell: vec3f, count: vec3f) -> f32 {
                let size = select(floor(count + 0.5), vec3f(101.0), count < vec3f(0.5));
                return cell.x + size.x * (cell.y + size.y * cell.z);
            }
            // Unvisited copies are half a spacing away along a repeated axis, and beyond the bounds along the rest.
            fn repeat_gap(a: f32, p: vec3f, low: vec3f, high: vec3f, spacing: vec3f, count: vec3f) -> f32 {
                let single = (floor(count + 0.5) == vec3f(1.0)) | (spacing == vec3f(0.0));
                let reach = select(repeat_middle(count) * abs(spacing), vec3f(EMPTY), count < vec3f(0.5));
                let outside = length(max(max(low - reach - p, p - high - reach), vec3f(0.0)));
                let apart = select(0.5 * abs(spacing), vec3f(EMPTY), single);
                return min(a, max(outside, min(apart.x, min(apart.y, apart.z))));
            }",
        )
}
