//! Values that pass through a list of keys.

use glam::{Vec3, Vec4, Vec4Swizzles, vec4};

use crate::{Aabb, Input, Kind, Known, Span, Table, Type, Typed};

pub fn kinds() -> Vec<Kind> {
    vec![keyframes(), curve(), color_ramp()]
}

const MAX_KEYS: usize = 1000;

/// The keys in order, and never fewer than two.
fn sorted_keys(typed: &Typed) -> Result<Vec<Vec4>, String> {
    let mut keys = typed.rows("keys", MAX_KEYS)?;
    keys.sort_by(|a, b| a.x.total_cmp(&b.x));
    keys.resize(keys.len().max(2), keys.first().copied().unwrap_or_default());
    Ok(keys)
}

/// A row holds a key's place and value, and the curve's slope on leaving it and on reaching the next, each as a
/// multiple of the straight line's. Neither is above 2, so the curve never overshoots a key.
fn curve_table(typed: &Typed) -> Result<Table, String> {
    let keys = sorted_keys(typed)?;
    let slope_after = |index: Option<usize>| match index.and_then(|index| keys.get(index..index + 2)) {
        Some([from, to]) if to.x > from.x => f64::from(to.y - from.y) / f64::from(to.x - from.x),
        _ => 0.0,
    };
    let row = |(index, key): (usize, &Vec4)| {
        let own = slope_after(Some(index));
        let [leaving, arriving] = [index.checked_sub(1), Some(index + 1)].map(|beside| match slope_after(beside) {
            _ if !typed.flag("eased") => 1.0,
            other if (other * own).is_normal() && other * own > 0.0 => (2.0 * other / (other + own)) as f32,
            _ => 0.0,
        });
        vec4(key.x, key.y, leaving, arriving)
    };
    Ok(keys.iter().enumerate().map(row).collect())
}

/// The span of a curve at `x`, if it is never more than `overshoot` times as steep as the line between two keys.
fn through_keys(known: &Known, x: Span, value: fn(Vec4) -> Vec3, overshoot: f32) -> Span {
    let range = Aabb::around(known.table.iter().copied().map(value));
    let slopes =
        known.table.windows(2).map(|pair| (value(pair[1]) - value(pair[0])).length() / (pair[1].x - pair[0].x));
    match slopes.fold(0.0, f32::max) {
        f32::INFINITY => x.leaping(range),
        steepest => x.through(range, steepest * overshoot),
    }
}

fn curve_span(known: &Known, x: Span) -> Span {
    // A number stands in all three components, which must not count toward its slope.
    let span = through_keys(known, x, |key| Vec3::X * key.y, 1.0 + known.largest("eased")).component(0);
    let is_broken =
        known.largest("cyclic") > 0.0 && known.table.first().map(|key| key.y) != known.table.last().map(|key| key.y);
    if is_broken { x.leaping(span.range()) } else { span }
}

fn keyed(kind: Kind, keys: &[[f32; 2]], help: &str, is_cyclic: bool) -> Kind {
    kind.with(Input::rows("keys", keys, help))
        .with(Input::flag(
            "eased",
            true,
            "Passes smoothly through the keys, never overshooting. Off, it runs straight.",
        ))
        .with(Input::flag("cyclic", is_cyclic, "Starts again after the last key. Off, it stays there."))
        .tabled(curve_table)
}

fn keyframes() -> Kind {
    let kind = Kind::value("keyframes", "A number that changes over time, through keys.");
    keyed(kind, &[[0.0, 0.0], [1.0, 1.0], [2.0, 0.0]], "Each is (seconds, value). At most 1,000.", true)
        .also(&["animation", "timeline", "keyframe curve"])
        .gives("value", Some(Type::Number), |known| curve_span(known, Span::within(Aabb::ENDLESS)))
        .formula(
            "
            fn keyframes_value(time: f32, cyclic: f32, table: vec2f) -> f32 {
                return curve_value(time, cyclic, table);
            }",
        )
}

fn curve() -> Kind {
    let kind = Kind::value("curve", "Turns one number into another, through keys.").with(Input::number(
        "x",
        0.5,
        "Where to read the curve.",
    ));
    keyed(kind, &[[0.0, 0.0], [1.0, 1.0]], "Each is (x, value). At most 1,000.", false)
        .also(&["falloff", "lookup", "profile"])
        .gives("value", Some(Type::Number), |known| curve_span(known, known.span("x")))
        .formula(
            "
            // The last key at or before x that has another after it, found by halving.
            fn key_before(x: f32, table: vec2f) -> i32 {
                var first = 0;
                var last = rows(table) - 1;
                while last - first > 1 {
                    let middle = (first + last) / 2;
                    let is_reached = row(table, middle).x <= x;
                    first = select(first, middle, is_reached);
                    last = select(middle, last, is_reached);
                }
                return first;
            }
            // How far x is from one key to the next, from 0 to 1.
            fn key_progress(x: f32, key: vec4f, next: vec4f) -> f32 {
                return select(1.0, saturate((x - key.x) / max(next.x - key.x, 1e-20)), x < next.x);
            }
            // A row holds a key, then the slopes at both ends of the next stretch, as multiples of a straight line's.
            fn curve_value(x: f32, cyclic: f32, table: vec2f) -> f32 {
                let start = row(table, 0).x;
                let period = max(row(table, rows(table) - 1).x - start, 1e-20);
                let place = select(x, start + period * fract((x - start) / period), cyclic > 0.5);
                let i = key_before(place, table);
                let key = row(table, i);
                let next = row(table, i + 1);
                let t = key_progress(place, key, next);
                return mix(key.y, next.y, t + t * (1.0 - t) * mix(key.z - 1.0, 1.0 - key.w, t));
            }",
        )
}

fn color_ramp() -> Kind {
    let keys = [[-0.5, 0.16, 0.3, 0.62], [0.0, 0.96, 0.36, 0.4], [0.5, 1.0, 0.86, 0.5]];
    Kind::value("color_ramp", "Turns a number into a colour, through keys.")
        .also(&["gradient", "palette", "colour ramp"])
        .with(Input::number("x", 0.0, "Where to read the ramp."))
        .with(Input::rows("keys", &keys, "Each is (x, red, green, blue). At most 1,000."))
        .tabled(|typed| Ok(sorted_keys(typed)?.into()))
        .gives("value", Some(Type::Color), |known| through_keys(known, known.span("x"), Vec4::yzw, 1.0))
        .formula(
            "
            fn color_ramp_value(x: f32, table: vec2f) -> vec3f {
                let i = key_before(x, table);
                return mix(row(table, i).yzw, row(table, i + 1).yzw, key_progress(x, row(table, i), row(table, i + 1)));
            }",
        )
}
