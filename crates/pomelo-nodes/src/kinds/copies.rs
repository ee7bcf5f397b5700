//! Modifiers that make copies. Each point visits only the cells whose copies can be nearest to it.

use glam::Vec3;

use crate::{Aabb, Input, Kind, Known, MAX_COPIES, Span};

pub fn kinds() -> Vec<Kind> {
    vec![repeat(), radial_repeat(), mirror()]
}

/// The most copies that a count gives, which is infinite where it can be 0.
pub(super) fn most_of(count: Span) -> Vec3 {
    Vec3::select(count.low.cmplt(Vec3::splat(0.5)), Vec3::INFINITY, (count.high + 0.5).floor())
}

fn most_copies(known: &Known) -> Vec3 {
    most_of(known.span("count"))
}

/// How many of `most` copies in a row one point can visit, if each is `size` long.
pub(super) fn visited(size: f32, spacing: Span, most: f32) -> f32 {
    if spacing.largest() == 0.0 {
        1.0
    } else if size.is_infinite() && most.is_infinite() {
        2.0
    } else {
        (size / spacing.smallest() + 2.0).floor().min(most)
    }
}

/// The range of `copy_index` among so many copies.
pub(super) fn numbered(total: f32) -> Span {
    if total.is_finite() { Span::between(0.0, total - 1.0) } else { Span::within(Aabb::ENDLESS) }
}

fn repeat() -> Kind {
    Kind::modifier("repeat", "Copies of a shape on a grid that is centred on the original.")
        .also(&["array", "grid", "tile", "pattern"])
        .with(Input::vector("spacing", [2.0; 3], "From one copy to the next.").length().unproven())
        .with(Input::vector("count", [3.0, 1.0, 1.0], "Copies along each axis. 0 is endless.").count().at_least(0.0))
        .bounds(|known| {
            let steps = Aabb::centred((most_copies(known) - 1.0) / 2.0);
            known.operands[0].moved(steps.scaled(known.span("spacing").range()))
        })
        .growth(|_| 1.0)
        .copies(|known| {
            let (size, most) = (known.operands[0].size(), most_copies(known));
            (0..3).map(|axis| visited(size[axis], known.span("spacing").component(axis), most[axis])).product()
        })
        .indices(|known| numbered(most_copies(known).element_product()))
        .rule(|rules| {
            rules.period =
                |known| Vec3::select(most_copies(known).is_finite_mask(), Vec3::ZERO, known.span("spacing").high.abs())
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
            // The boxes of unvisited copies are half a spacing further off along a repeated axis than all the boxes are.
            fn repeat_gap(a: f32, p: vec3f, low: vec3f, high: vec3f, level: f32, spacing: vec3f, count: vec3f) -> f32 {
                let single = (floor(count + 0.5) == vec3f(1.0)) | (spacing == vec3f(0.0));
                let reach = select(repeat_middle(count) * abs(spacing), vec3f(EMPTY), count < vec3f(0.5));
                let outside = max(max(low - reach - p, p - high - reach), vec3f(0.0));
                let apart = select(0.5 * abs(spacing), vec3f(EMPTY), single);
                let further = apart * (apart + 2.0 * outside);
                return min(a, level + sqrt(dot(outside, outside) + min(further.x, min(further.y, further.z))));
            }",
        )
}

/// The most copies that a `count` gives, where it is an [`Input::whole`].
pub(super) fn counted(known: &Known) -> f32 {
    known.whole("count")[1]
}

fn radial_repeat() -> Kind {
    Kind::modifier("radial_repeat", "Copies of a shape in a ring about Y, or for a 2D shape, about the origin.")
        .also(&["polar", "circular array", "ring", "around"])
        .with(Input::whole("count", 6, [1, MAX_COPIES as u16], "How many copies, with the original."))
        .bounds(|known| known.operands[0].swept(if known.is_flat { Vec3::Z } else { Vec3::Y }))
        .growth(|_| 1.0)
        .copies(counted)
        .indices(|known| numbered(counted(known)))
        .formula(
            "
            // Seen from the axis, the shape lies in a disc. This is the copy nearest to p on one side of that disc,
            // or near the axis, the first or last of all.
            fn radial_repeat_cell(p: vec2f, low: vec2f, high: vec2f, count: f32, side: f32) -> vec3f {
                let copies = whole_number(count, 1.0, MAX_COPIES);
                let middle = 0.5 * (low + high);
                let covered = 0.5 * distance(low, high) / max(min(length(p), length(middle)), 1e-20);
                let angle = bearing(middle) - bearing(p) + side * asin(min(covered, 1.0));
                return vec3f(select(max(side, 0.0) * (copies - 1.0), floor(angle * copies / TAU + 0.5), covered < 1.0), 0.0, 0.0);
            }
            fn radial_repeat_first(p: vec3f, low: vec3f, high: vec3f, count: f32) -> vec3f {
                return radial_repeat_cell(p.zx, low.zx, high.zx, count, -1.0);
            }
            fn radial_repeat_last(p: vec3f, low: vec3f, high: vec3f, count: f32) -> vec3f {
                return radial_repeat_cell(p.zx, low.zx, high.zx, count, 1.0);
            }
            fn radial_repeat_space(p: vec3f, cell: vec3f, count: f32) -> vec3f {
                return radial_repeat_space_2d(p.zxy, cell, count).yzx;
            }
            fn radial_repeat_gap(a: f32, p: vec3f, low: vec3f, high: vec3f, level: f32, count: f32) -> f32 {
                return radial_repeat_gap_2d(a, p.zxy, low.zxy, high.zxy, level, count);
            }
            fn radial_repeat_index(cell: vec3f, count: f32) -> f32 {
                let copies = whole_number(count, 1.0, MAX_COPIES);
                return cell.x - copies * floor((cell.x + 0.5) / copies);
            }
            fn radial_repeat_first_2d(p: vec3f, low: vec3f, high: vec3f, count: f32) -> vec3f {
                return radial_repeat_cell(p.xy, low.xy, high.xy, count, -1.0);
            }
            fn radial_repeat_last_2d(p: vec3f, low: vec3f, high: vec3f, count: f32) -> vec3f {
                return radial_repeat_cell(p.xy, low.xy, high.xy, count, 1.0);
            }
            fn radial_repeat_space_2d(p: vec3f, cell: vec3f, count: f32) -> vec3f {
                return vec3f(spin(p.xy, -cell.x * TAU / whole_number(count, 1.0, MAX_COPIES)), p.z);
            }
            // Unvisited copies are half a sector away, and within the ring that the bounds sweep.
            fn radial_repeat_gap_2d(a: f32, p: vec3f, low: vec3f, high: vec3f, level: f32, count: f32) -> f32 {
                let inner = vec2f(length(max(max(low.xy, -high.xy), vec2f(0.0))), low.z);
                let outer = vec2f(length(max(-low.xy, high.xy)), high.z);
                let q = vec2f(length(p.xy), p.z);
                let apart = max(q.x, 0.5 * distance(low.xy, high.xy)) * sin(0.5 * TAU / whole_number(count, 2.0, MAX_COPIES));
                return min(a, level + length(max(max(inner - q, q - outer), vec2f(apart, 0.0))));
            }
            fn radial_repeat_disc(a: vec3f) -> vec3f {
                return vec3f(0.0, 0.0, a.z);
            }",
        )
}

fn mirrored_axes(known: &Known) -> Vec3 {
    ["x", "y", "z"].map(|axis| known.largest(axis)).into()
}

fn mirror() -> Kind {
    Kind::modifier("mirror", "A shape and its reflection, whichever side it lies on.")
        .also(&["symmetry", "reflect", "flip"])
        .with(Input::flag("x", true, "Reflects left and right."))
        .with(Input::flag("y", false, "Reflects up and down."))
        .with(Input::flag("z", false, "Reflects front and back."))
        .bounds(|known| {
            let flips = 1.0 - 2.0 * mirrored_axes(known);
            known.operands[0].union(known.operands[0].scaled(Aabb::new(flips, flips)))
        })
        .growth(|_| 1.0)
        .copies(|known| (mirrored_axes(known) + 1.0).element_product())
        .formula(
            "
            // Along each axis, cell 0 is the original and 1 its reflection. Each counts if it reaches p's side.
            fn mirror_first(p: vec3f, low: vec3f, high: vec3f, x: f32, y: f32, z: f32) -> vec3f {
                return vec3f(x, y, z) * step(select(high, -low, p < vec3f(0.0)), vec3f(0.0));
            }
            fn mirror_last(p: vec3f, low: vec3f, high: vec3f, x: f32, y: f32, z: f32) -> vec3f {
                return vec3f(x, y, z) - mirror_first(p, -high, -low, x, y, z);
            }
            fn mirror_space(p: vec3f, cell: vec3f) -> vec3f {
                return p * (1.0 - 2.0 * cell);
            }
            fn mirror_disc(a: vec3f, x: f32, y: f32) -> vec3f {
                return a * vec3f(1.0 - x, 1.0 - y, 1.0);
            }",
        )
}
