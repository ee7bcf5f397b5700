//! 2D primitives, in the XY plane.

use glam::{Vec3, vec3};

use super::solids::ball_bounds;
use crate::{Aabb, Category, Input, Kind, Known, Makes};

pub fn kinds() -> Vec<Kind> {
    vec![circle(), rectangle(), ellipse(), regular_polygon(), star(), segment(), arc(), pie(), gear()]
}

pub(super) fn sides(default: u16) -> Input {
    Input::whole("sides", default, [3, 4096], "How many sides.")
}

pub(super) fn corner_radius() -> Input {
    Input::size("radius", 0.5, "From the middle to a corner.")
}

pub(super) fn sweep(default: f32) -> Input {
    Input::number("angle", default, "How many degrees it spans.").degrees().between(0.0, 360.0).sensitivity(0.5)
}

fn line_width() -> Input {
    Input::size("thickness", 0.2, "The width of the line.").sensitivity(0.5)
}

fn oblong(kind: Kind) -> Kind {
    kind.with(Input::size("width", 1.0, "From side to side.").sensitivity(0.5))
        .with(Input::size("height", 0.6, "From top to bottom.").sensitivity(0.5))
        .bounds(|known| known.around(vec3(known.largest("width"), known.largest("height"), 0.0) / 2.0))
}

fn circle() -> Kind {
    Kind::shape("circle", Category::Flat, Makes::Flat, "A disc.")
        .also(&["dot"])
        .centred()
        .with(Input::size("radius", 0.5, "From the middle to the edge."))
        .bounds(ball_bounds)
        .formula(
            "
            fn sd_circle(p: vec2f, radius: f32) -> f32 {
                return length(p) - radius;
            }
            fn circle_disc(radius: f32) -> vec3f {
                return vec3f(0.0, 0.0, radius);
            }",
        )
}

fn rectangle() -> Kind {
    oblong(Kind::flat("rectangle", "A rectangle, with corners that can be rounded."))
        .also(&["square", "rounded rectangle", "slot"])
        .with(Input::size("round", 0.0, "The radius of the corners, up to half the shorter side. It keeps its size."))
        .formula(
            "
            fn sd_rectangle(p: vec2f, width: f32, height: f32, round: f32) -> f32 {
                let rounding = max(min(round, 0.5 * min(width, height)), 0.0);
                return corner(abs(p) - 0.5 * vec2f(width, height) + rounding) - rounding;
            }
            fn rectangle_disc(width: f32, height: f32) -> vec3f {
                return vec3f(0.0, 0.0, 0.5 * min(width, height));
            }",
        )
}

fn ellipse() -> Kind {
    oblong(Kind::flat("ellipse", "An ellipse.")).also(&["oval"]).formula(
        "
        fn sd_ellipse(p: vec2f, width: f32, height: f32) -> f32 {
            return sd_ellipsoid(vec3f(p, 0.0), vec3f(width, height, max(width, height)));
        }
        fn ellipse_disc(width: f32, height: f32) -> vec3f {
            return rectangle_disc(width, height);
        }",
    )
}

fn regular_polygon() -> Kind {
    Kind::flat("regular_polygon", "A polygon with equal sides, standing on one of them.")
        .also(&["n-gon", "ngon", "triangle", "pentagon", "hexagon"])
        .with(sides(6))
        .with(corner_radius())
        .with(Input::size("round", 0.0, "The radius of the corners, as far as it fits. The sides stay where they are."))
        .bounds(ball_bounds)
        .formula(
            "
            fn sd_regular_polygon(p: vec2f, sides: f32, radius: f32, round: f32) -> f32 {
                let count = whole_number(sides, 3.0, 4096.0);
                let to_rim = heading(0.5 * TAU / count);
                let rounding = max(min(round, radius * to_rim.y), 0.0);
                return to_flat_side(fold_sectors(-p, count), max(radius - rounding / to_rim.y, 0.0) * to_rim) - rounding;
            }
            fn regular_polygon_disc(sides: f32, radius: f32) -> vec3f {
                return vec3f(0.0, 0.0, radius * cos(0.5 * TAU / whole_number(sides, 3.0, 4096.0)));
            }",
        )
}

fn widest_star(known: &Known) -> Aabb {
    known.around(Vec3::splat(known.largest("radius").max(known.largest("inner_radius"))))
}

fn star() -> Kind {
    Kind::flat("star", "A star with one point up.")
        .with(Input::whole("points", 5, [2, 4096], "How many points."))
        .with(Input::size("radius", 0.6, "From the middle to a point."))
        .with(Input::size("inner_radius", 0.26, "From the middle to a notch."))
        .bounds(widest_star)
        .formula(
            "
            fn sd_star(p: vec2f, points: f32, radius: f32, inner_radius: f32) -> f32 {
                let count = whole_number(points, 2.0, 4096.0);
                let q = fold_sectors(p, count);
                let tip = vec2f(0.0, max(radius, 0.0));
                let notch = max(inner_radius, 0.0) * heading(0.5 * TAU / count);
                let away = to_segment(q, tip, notch);
                return select(away, -away, q.x * (tip.y - notch.y) < (tip.y - q.y) * notch.x && length(q) < max(radius, inner_radius));
            }
            fn star_disc(radius: f32, inner_radius: f32) -> vec3f {
                return vec3f(0.0, 0.0, min(radius, inner_radius));
            }",
        )
}

fn segment() -> Kind {
    Kind::shape("segment", Category::Flat, Makes::Flat, "A straight line with round ends.")
        .also(&["line", "stroke"])
        .with(Input::point_2d("start", [-0.4, -0.2], "Where it starts."))
        .with(Input::point_2d("end", [0.4, 0.2], "Where it ends."))
        .with(line_width())
        .bounds(|known| {
            let ends = known.span("start").range().union(known.span("end").range());
            ends.grown(known.largest("thickness") / 2.0 + known.level)
        })
        .formula(
            "
            fn sd_segment(p: vec2f, start: vec3f, end: vec3f, thickness: f32) -> f32 {
                return to_segment(p, start.xy, end.xy) - 0.5 * thickness;
            }
            fn segment_disc(start: vec3f, end: vec3f, thickness: f32) -> vec3f {
                return 0.5 * vec3f(start.xy + end.xy, thickness);
            }",
        )
}

fn arc() -> Kind {
    Kind::flat("arc", "Part of a ring, with round ends and its middle at the top.")
        .also(&["smile", "bow"])
        .with(Input::size("radius", 0.5, "From the middle of the ring to the middle of the line."))
        .with(sweep(240.0))
        .with(line_width())
        .bounds(|known| ball_bounds(known).grown(known.largest("thickness") / 2.0))
        .formula(
            "
            fn sd_arc(p: vec2f, radius: f32, angle: f32, thickness: f32) -> f32 {
                return to_arc(p, max(radius, 0.0), angle) - 0.5 * thickness;
            }
            fn arc_disc(thickness: f32) -> vec3f {
                return vec3f(0.0, 0.0, 0.5 * thickness);
            }",
        )
}

fn pie() -> Kind {
    Kind::flat("pie", "A slice of a disc, with its middle at the top.")
        .also(&["sector", "fan"])
        .with(Input::size("radius", 0.5, "From the tip to the rim."))
        .with(sweep(270.0))
        .bounds(ball_bounds)
        .formula(
            "
            fn sd_pie(p: vec2f, radius: f32, angle: f32) -> f32 {
                let end = heading(0.5 * radians(clamp(angle, 0.0, 360.0)));
                let to_rim = length(p) - max(radius, 0.0);
                let to_cut = to_segment(vec2f(abs(p.x), p.y), vec2f(0.0), max(radius, 0.0) * end);
                return select(select(to_cut, max(to_rim, -to_cut), p.y > end.y * length(p)), to_rim, angle >= 360.0);
            }
            fn pie_disc(radius: f32, angle: f32) -> vec3f {
                let width = sin(0.5 * radians(clamp(angle, 0.0, 180.0)));
                return vec3f(0.0, 0.0, radius * select(width / (1.0 + width), 1.0, angle >= 360.0));
            }",
        )
}

fn gear() -> Kind {
    Kind::flat("gear", "A spur gear with 20° involute teeth. Two mesh if their radii are in the ratio of their teeth.")
        .also(&["cog", "sprocket"])
        .with(Input::whole("teeth", 14, [4, 4096], "How many teeth. One points up."))
        .with(Input::size("radius", 0.5, "The pitch radius, at which it rolls on another gear.").sensitivity(1.5))
        .bounds(|known| {
            let [fewest, _] = known.whole("teeth");
            known.around(Vec3::splat(known.largest("radius") * (1.0 + 2.0 / fewest)))
        })
        .formula(
            "
            // A flank is the path of a string's end as it unwinds from the base circle, so the distance to it is the
            // string that is missing.
            fn sd_gear(p: vec2f, teeth: f32, radius: f32) -> f32 {
                let count = whole_number(teeth, 4.0, 4096.0);
                let rolling = max(radius, 1e-9);
                let base = 0.93969 * rolling;
                let away = length(p);
                let unwound = sqrt(max(away * away - base * base, 0.0)) / base;
                let from_tooth = abs(fract(bearing(p) * count / TAU + 0.5) - 0.5) * TAU / count;
                let past_flank = from_tooth + unwound - atan(unwound) - 0.25 * TAU / count - 0.0149;
                let to_tooth = max(min(away, base) * sin(min(past_flank, 1.5)), away - rolling * (1.0 + 2.0 / count));
                return min(to_tooth, away - rolling * (1.0 - 2.5 / count));
            }
            fn gear_disc(radius: f32) -> vec3f {
                return vec3f(0.0, 0.0, radius);
            }",
        )
}
