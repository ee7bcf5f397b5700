//! Copies that lie along a curve, or at random.

use glam::{Vec3, Vec4, vec3};

use super::copies::{counted, most_of, numbered, visited};
use crate::{Aabb, Input, Kind, Known, MAX_COPIES, Table, Typed, spline};

pub fn kinds() -> Vec<Kind> {
    vec![repeat_along(), scatter()]
}

fn path_table(typed: &Typed) -> Result<Table, String> {
    let mut points: Vec<_> = typed.rows("points", 256)?.into_iter().map(Vec4::truncate).collect();
    points.resize(points.len().max(1), Vec3::ZERO);
    let line = spline::through(&points, typed.flag("closed"), 32);
    let even = spline::evenly(&line, 16 * points.len());
    let longest_step = even.windows(2).map(|pair| pair[0].distance(pair[1])).fold(0.0, f32::max);
    let rows: Table = even.into_iter().map(|point| point.extend(longest_step)).collect();
    if rows.iter().all(|row| row.is_finite()) { Ok(rows) } else { Err("the `points` are too far apart".into()) }
}

fn repeat_along() -> Kind {
    let points = [[-1.5, 0.0, 0.0], [0.0, 0.6, 0.0], [1.5, 0.0, 0.0]];
    Kind::modifier("repeat_along", "Copies of a shape, evenly spaced along a smooth curve.")
        .also(&["path", "curve array", "beads", "chain"])
        .with(Input::rows("points", &points, "The curve passes through these, as (x, y, z). At most 256."))
        .with(Input::whole("count", 4, [1, MAX_COPIES as u16], "How many copies."))
        .with(Input::flag("closed", false, "Joins the last point to the first."))
        .with(Input::flag("follow", true, "Turns each copy's X axis along the curve."))
        .tabled(path_table)
        .weight(100)
        .bounds(|known| {
            let path = Aabb::around(known.table.iter().map(|row| row.truncate()));
            let turned = Aabb::centred(Vec3::splat(known.operands[0].extent().length()));
            (if known.largest("follow") > 0.0 { turned } else { known.operands[0] }).moved(path)
        })
        .growth(|_| 1.0)
        .copies(counted)
        .indices(|known| numbered(counted(known)))
        .formula(
            "
            // The point at t, from 0 to 1. The table holds points that are evenly spaced along the curve, each with
            // the longest step between two.
            fn repeat_along_point(t: f32, closed: f32, table: vec2f) -> vec3f {
                let place = select(saturate(t), fract(t), closed > 0.5) * f32(rows(table) - 1);
                let i = min(i32(place), rows(table) - 2);
                return mix(row(table, i).xyz, row(table, i + 1).xyz, place - f32(i));
            }
            fn repeat_along_gaps(count: f32, closed: f32) -> f32 {
                return max(whole_number(count, 1.0, MAX_COPIES) - 1.0 + closed, 1.0);
            }
            // The last copy that can be nearest, going forward or back. `kept` is 0 for an axis that does not count.
            fn repeat_along_end(p: vec3f, kept: vec3f, reach: vec3f, count: f32, closed: f32, table: vec2f, way: f32) -> vec3f {
                let last = whole_number(count, 1.0, MAX_COPIES) - 1.0;
                let gaps = repeat_along_gaps(count, closed);
                // A near copy and its distance, from ever finer looks around the nearest so far.
                var near = vec2f(0.0, EMPTY);
                var span = vec2f(0.0, last);
                for (var stride = exp2(4.0 * floor(0.25 * log2(last + 1.5))); stride >= 0.5; stride /= 16.0) {
                    for (var copy = span.x; copy <= span.y; copy += floor(stride + 0.5)) {
                        let away = length(kept * (p - repeat_along_point(copy / gaps, closed, table)));
                        near = select(near, vec2f(copy, away), away < near.y);
                    }
                    span = clamp(near.x + floor(stride + 0.5) * vec2f(-1.0, 1.0), vec2f(0.0), vec2f(last));
                }
                // Walks in from the end, or from across a closed curve, skipping copies that cannot be near enough.
                let across = floor(0.5 * (last + max(way, 0.0)));
                var left = select(abs(max(way, 0.0) * last - near.x), across, closed > 0.5);
                let apart = max(row(table, 0).w * f32(rows(table) - 1) / gaps, 1e-20);
                while left > 0.0 {
                    let away = length(kept * (p - repeat_along_point((near.x + way * left) / gaps, closed, table)));
                    let excess = away - near.y - 2.0 * length(kept * reach);
                    if !(excess > 0.0) {
                        break;
                    }
                    left = max(left - max(floor(excess / apart), 1.0), 0.0);
                }
                return vec3f(near.x + way * left, 0.0, 0.0);
            }
            fn repeat_along_first(p: vec3f, low: vec3f, high: vec3f, count: f32, closed: f32, table: vec2f) -> vec3f {
                return repeat_along_end(p, vec3f(1.0), max(-low, high), count, closed, table, -1.0);
            }
            fn repeat_along_last(p: vec3f, low: vec3f, high: vec3f, count: f32, closed: f32, table: vec2f) -> vec3f {
                return repeat_along_end(p, vec3f(1.0), max(-low, high), count, closed, table, 1.0);
            }
            fn repeat_along_first_2d(p: vec3f, low: vec3f, high: vec3f, count: f32, closed: f32, table: vec2f) -> vec3f {
                return repeat_along_end(p, vec3f(1.0, 1.0, 0.0), max(-low, high), count, closed, table, -1.0);
            }
            fn repeat_along_last_2d(p: vec3f, low: vec3f, high: vec3f, count: f32, closed: f32, table: vec2f) -> vec3f {
                return repeat_along_end(p, vec3f(1.0, 1.0, 0.0), max(-low, high), count, closed, table, 1.0);
            }
            // The way that a copy faces, of any length.
            fn repeat_along_way(t: f32, closed: f32, follow: f32, table: vec2f) -> vec3f {
                let nudge = 0.5 / f32(rows(table));
                let ahead = repeat_along_point(t + nudge, closed, table) - repeat_along_point(t - nudge, closed, table);
                return select(vec3f(1.0, 0.0, 0.0), ahead, follow > 0.5);
            }
            // Undoes the turn that takes +X to `way`.
            fn repeat_along_unturn(p: vec2f, way: vec2f) -> vec2f {
                let ahead = normalize(select(vec2f(1.0, 0.0), way, dot(way, way) > 1e-30));
                return vec2f(dot(p, ahead), p.y * ahead.x - p.x * ahead.y);
            }
            // A copy turns about Y and then tilts, so that it stays as upright as it can.
            fn repeat_along_space(p: vec3f, cell: vec3f, count: f32, closed: f32, follow: f32, table: vec2f) -> vec3f {
                let t = cell.x / repeat_along_gaps(count, closed);
                let way = repeat_along_way(t, closed, follow, table);
                let offset = p - repeat_along_point(t, closed, table);
                let turned = repeat_along_unturn(offset.xz, way.xz);
                return vec3f(repeat_along_unturn(vec2f(turned.x, offset.y), vec2f(length(way.xz), way.y)), turned.y);
            }
            fn repeat_along_space_2d(p: vec3f, cell: vec3f, count: f32, closed: f32, follow: f32, table: vec2f) -> vec3f {
                let t = cell.x / repeat_along_gaps(count, closed);
                let offset = p - repeat_along_point(t, closed, table);
                return vec3f(repeat_along_unturn(offset.xy, repeat_along_way(t, closed, follow, table).xy), 0.0);
            }
            fn repeat_along_index(cell: vec3f, count: f32) -> f32 {
                return radial_repeat_index(cell, count);
            }
            fn repeat_along_disc(a: vec3f, closed: f32, table: vec2f) -> vec3f {
                return vec3f(0.5 * (repeat_along_point(0.25, closed, table) + repeat_along_point(0.75, closed, table)).xy, a.z);
            }",
        )
}

fn most_scattered(known: &Known) -> [f32; 2] {
    ["across", "deep"].map(|count| most_of(known.span(count)).x)
}

/// Where the copy of the middle cell can be.
fn strayed(known: &Known) -> Aabb {
    let (up, ground) = if known.is_flat { (Vec3::Z, vec3(1.0, 1.0, 0.0)) } else { (Vec3::Y, vec3(1.0, 0.0, 1.0)) };
    let turned = if known.largest("turn") > 0.0 { known.operands[0].swept(up) } else { known.operands[0] };
    turned.moved(Aabb::centred(ground * known.largest("jitter").min(1.0) * known.largest("spacing") / 2.0))
}

/// The lengths on the ground of the two axes of the grid.
fn on_ground(known: &Known, size: Vec3) -> [f32; 2] {
    [size.x, if known.is_flat { size.y } else { size.z }]
}

fn scatter() -> Kind {
    let count = |name: &str, help: &str| Input::number(name, 3.0, help).count().at_least(0.0);
    Kind::modifier("scatter", "Copies of a shape at random on the ground (XZ), or for a 2D shape, in its plane.")
        .also(&["random", "sprinkle", "forest", "distribute"])
        .with(Input::size("spacing", 1.2, "The usual distance from one copy to the next.").unproven())
        .with(count("across", "Copies along X. 0 is endless."))
        .with(count("deep", "Copies along the other axis. 0 is endless."))
        .with(Input::number("jitter", 0.7, "How much of its cell a copy can stray over.").between(0.0, 1.0))
        .with(Input::number("turn", 180.0, "The most degrees that a copy turns either way.").degrees().at_least(0.0))
        .with(Input::seed())
        .bounds(|known| {
            let [x, other] = most_scattered(known).map(|most| (most - 1.0) / 2.0);
            let steps = Aabb::centred(if known.is_flat { vec3(x, other, 0.0) } else { vec3(x, 0.0, other) });
            strayed(known).moved(steps.scaled(known.span("spacing").range()))
        })
        .copies(|known| {
            let sides = on_ground(known, strayed(known).size()).into_iter().zip(most_scattered(known));
            sides.map(|(size, most)| visited(size, known.span("spacing"), most)).product()
        })
        .indices(|known| numbered(most_scattered(known).iter().product()))
        .formula(
            "
            // One corner of the box that holds a copy, however it strays and turns: the low one for a side of -1.
            fn scatter_corner(low: vec3f, high: vec3f, spacing: f32, jitter: f32, turn: f32, side: f32) -> vec3f {
                let edge = select(low, high, side > 0.0);
                let turned = select(edge.xy, vec2f(side * length(max(-low.xy, high.xy))), turn != 0.0);
                return vec3f(turned + side * 0.5 * saturate(jitter) * abs(spacing), edge.z);
            }
            fn scatter_first_2d(p: vec3f, low: vec3f, high: vec3f, spacing: f32, across: f32, deep: f32, jitter: f32, turn: f32) -> vec3f {
                return repeat_cell(p, scatter_corner(low, high, spacing, jitter, turn, 1.0), vec3f(spacing), vec3f(across, deep, 1.0));
            }
            fn scatter_last_2d(p: vec3f, low: vec3f, high: vec3f, spacing: f32, across: f32, deep: f32, jitter: f32, turn: f32) -> vec3f {
                return repeat_cell(p, scatter_corner(low, high, spacing, jitter, turn, -1.0), vec3f(spacing), vec3f(across, deep, 1.0));
            }
            fn scatter_space_2d(p: vec3f, cell: vec3f, spacing: f32, across: f32, deep: f32, jitter: f32, turn: f32, seed: f32) -> vec3f {
                let luck = cell_randoms(cell, seed) - 0.5;
                let in_cell = repeat_space(p, cell, vec3f(spacing), vec3f(across, deep, 1.0));
                return vec3f(spin(in_cell.xy - luck.xy * saturate(jitter) * spacing, 2.0 * luck.z * radians(turn)), p.z);
            }
            fn scatter_gap_2d(a: f32, p: vec3f, low: vec3f, high: vec3f, level: f32, spacing: f32, across: f32, deep: f32, jitter: f32, turn: f32) -> f32 {
                let lowest = scatter_corner(low, high, spacing, jitter, turn, -1.0);
                let highest = scatter_corner(low, high, spacing, jitter, turn, 1.0);
                return repeat_gap(a, p, lowest, highest, level, vec3f(spacing), vec3f(across, deep, 1.0));
            }
            // Copies that stray or turn differ, so an unvisited one may be the nearest.
            fn op_scatter_2d(a: f32, p: vec3f, low: vec3f, high: vec3f, level: f32, spacing: f32, across: f32, deep: f32, jitter: f32, turn: f32) -> f32 {
                return select(a, scatter_gap_2d(a, p, low, high, level, spacing, across, deep, jitter, turn), jitter > 0.0 || turn != 0.0);
            }
            fn scatter_first(p: vec3f, low: vec3f, high: vec3f, spacing: f32, across: f32, deep: f32, jitter: f32, turn: f32) -> vec3f {
                return scatter_first_2d(p.xzy, low.xzy, high.xzy, spacing, across, deep, jitter, turn);
            }
            fn scatter_last(p: vec3f, low: vec3f, high: vec3f, spacing: f32, across: f32, deep: f32, jitter: f32, turn: f32) -> vec3f {
                return scatter_last_2d(p.xzy, low.xzy, high.xzy, spacing, across, deep, jitter, turn);
            }
            fn scatter_space(p: vec3f, cell: vec3f, spacing: f32, across: f32, deep: f32, jitter: f32, turn: f32, seed: f32) -> vec3f {
                return scatter_space_2d(p.xzy, cell, spacing, across, deep, jitter, turn, seed).xzy;
            }
            fn scatter_gap(a: f32, p: vec3f, low: vec3f, high: vec3f, level: f32, spacing: f32, across: f32, deep: f32, jitter: f32, turn: f32) -> f32 {
                return scatter_gap_2d(a, p.xzy, low.xzy, high.xzy, level, spacing, across, deep, jitter, turn);
            }
            fn op_scatter(a: f32, p: vec3f, low: vec3f, high: vec3f, level: f32, spacing: f32, across: f32, deep: f32, jitter: f32, turn: f32) -> f32 {
                return op_scatter_2d(a, p.xzy, low.xzy, high.xzy, level, spacing, across, deep, jitter, turn);
            }
            fn scatter_index(cell: vec3f, across: f32, deep: f32) -> f32 {
                return repeat_index(cell, vec3f(across, deep, 1.0));
            }",
        )
}
