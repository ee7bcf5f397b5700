//! Solids that follow a curve.

use glam::vec3;

use super::flats::sweep;
use super::solids::{height, upright_bounds};
use crate::{Aabb, Input, Kind, Known};

pub fn kinds() -> Vec<Kind> {
    vec![capped_torus(), link(), bezier_tube(), helix()]
}

fn tube(kind: Kind, major: f32, minor: f32) -> Kind {
    kind.placed()
        .with(Input::size("major_radius", major, "From the axis to the middle of the tube."))
        .with(Input::size("minor_radius", minor, "The radius of the tube."))
}

fn outer_radius(known: &Known) -> f32 {
    known.largest("major_radius") + known.largest("minor_radius")
}

/// The bounds of a ring whose two halves are `apart`.
fn ring_bounds(known: &Known, apart: f32) -> Aabb {
    known.around(vec3(outer_radius(known) + apart / 2.0, known.largest("minor_radius"), outer_radius(known)))
}

fn capped_torus() -> Kind {
    tube(Kind::solid("capped_torus", "Part of a ring around its Y axis, with its middle toward +Z."), 0.5, 0.15)
        .also(&["handle", "horseshoe", "elbow"])
        .with(sweep(240.0))
        .bounds(|known| ring_bounds(known, 0.0))
        .formula(
            "
            fn sd_capped_torus(p: vec3f, major_radius: f32, minor_radius: f32, angle: f32) -> f32 {
                return length(vec2f(to_arc(p.xz, max(major_radius, 0.0), angle), p.y)) - minor_radius;
            }",
        )
}

fn link() -> Kind {
    tube(Kind::solid("link", "A link of a chain: a ring around its Y axis, drawn out along X."), 0.25, 0.1)
        .also(&["chain"])
        .with(Input::size("straight", 0.5, "The length of the straight sides.").sensitivity(0.5))
        .bounds(|known| ring_bounds(known, known.largest("straight")))
        .formula(
            "
            fn sd_link(p: vec3f, major_radius: f32, minor_radius: f32, straight: f32) -> f32 {
                return sd_torus(vec3f(max(abs(p.x) - 0.5 * straight, 0.0), p.yz), major_radius, minor_radius);
            }",
        )
}

fn bezier_tube() -> Kind {
    Kind::solid("bezier_tube", "A tube along a quadratic Bézier curve, which can narrow.")
        .also(&["curve", "tail", "horn", "hose", "spline"])
        .with(Input::vector("start", [-0.6, -0.3, 0.0], "Where it starts.").length())
        .with(Input::vector("control", [0.0, 0.9, 0.0], "The point that both ends head for.").length())
        .with(Input::vector("end", [0.6, -0.3, 0.0], "Where it ends.").length())
        .with(Input::size("start_radius", 0.15, "The radius at the start."))
        .with(Input::size("end_radius", 0.08, "The radius at the end."))
        .bounds(|known| {
            // Each half of the curve lies between its end, the middle, and the point halfway to the control.
            let [start, control, end] = ["start", "control", "end"].map(|point| known.span(point).range());
            let halfway = |end: Aabb| Aabb::new(end.low.midpoint(control.low), end.high.midpoint(control.high));
            let radius = known.largest("start_radius").max(known.largest("end_radius"));
            start.union(end).union(halfway(start.union(end))).grown(radius + known.level)
        })
        .formula(
            "
            // The curve comes near p at most twice. Newton's method walks in from each end to one of those places.
            fn sd_bezier_tube(p: vec3f, start: vec3f, control: vec3f, end: vec3f, start_radius: f32, end_radius: f32) -> f32 {
                let launch = 2.0 * (control - start);
                let pull = start + end - 2.0 * control;
                let growth = end_radius - start_radius;
                var nearest = EMPTY;
                for (var side = 0.0; side < 2.0; side += 1.0) {
                    var t = side;
                    var offset = mix(start, end, side) - p;
                    for (var i = 0; i < 8; i++) {
                        let away = length(offset);
                        nearest = min(nearest, away - start_radius - growth * t);
                        let velocity = launch + 2.0 * t * pull;
                        let closing = dot(offset, velocity);
                        let speed = dot(velocity, velocity);
                        // A growing radius moves the best place along, by more the farther p is from the tangent.
                        let aside = sqrt(max(away * away - closing * closing / max(speed, 1e-20), 0.0));
                        let lean = growth * aside * sqrt(speed / max(speed - growth * growth, 1e-4 * speed + 1e-20));
                        t = saturate(t - (closing - lean) / max(speed + 2.0 * dot(offset, pull), 1e-3 * speed + 1e-20));
                        offset = start - p + t * (launch + t * pull);
                    }
                }
                return nearest;
            }",
        )
}

fn helix() -> Kind {
    tube(Kind::solid("helix", "A right-handed coil around its Y axis, with its ends ground flat."), 0.35, 0.07)
        .also(&["spring", "coil", "spiral"])
        .with(Input::size("pitch", 0.25, "The rise of one turn.").unproven())
        .with(height())
        .bounds(|known| upright_bounds(known, outer_radius(known)))
        .formula(
            "
            fn sd_helix(p: vec3f, major_radius: f32, minor_radius: f32, pitch: f32, height: f32) -> f32 {
                let coil = max(major_radius, 0.0);
                let rise = max(pitch, 1e-4 * coil + 1e-9) / TAU;
                let radial = length(p.xz);
                // How far p is above the nearest turn, and then how far round that turn comes nearest.
                let above = rise * TAU * abs(fract((p.y / rise - bearing(p.xz)) / TAU + 0.5) - 0.5);
                let pull = radial * coil;
                var angle = rise * above / (pull + rise * rise);
                for (var i = 0; i < 3; i++) {
                    let error = pull * sin(angle) + rise * (rise * angle - above);
                    angle = min(angle - error / max(pull * cos(angle) + rise * rise, 0.01 * rise * rise), 0.5 * TAU);
                }
                let to_wire = length(vec3f(coil * heading(angle) - vec2f(0.0, radial), above - rise * angle));
                return max(to_wire - minor_radius, corner(vec2f(radial - coil - max(minor_radius, 0.0), abs(p.y) - 0.5 * height)));
            }",
        )
}
