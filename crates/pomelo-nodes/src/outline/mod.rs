//! Filled outlines as tables: a tree of boxes over short runs of segments, so that a point measures only a few.
//!
//! The tree is a heap. Box `i`, counted from 1, is row `i - 1`, and holds boxes `2i` and `2i + 1`. With `n` runs, the
//! boxes from `n` on each hold one, whose six points follow in three rows.

pub mod svg;
pub mod text;

use glam::{DVec2, Vec2, Vec4, Vec4Swizzles};
use i_overlay::core::fill_rule::FillRule;
use i_overlay::float::simplify::SimplifyShape;

use crate::{Aabb, Table, spline};

pub const MAX_SEGMENTS: usize = 20_000;

/// Closed, without its first point again.
type Contour = Vec<[f64; 2]>;

/// Five segments. A shorter run repeats its last point.
type Run = [Vec2; 6];

pub const FORMULA: &str = "
    // The squared distance to a box that is given by two corners.
    fn outline_box(p: vec2f, corners: vec4f) -> f32 {
        let beyond = max(max(corners.xy - p, p - corners.zw), vec2f(0.0));
        return dot(beyond, beyond);
    }
    // Adds a segment to the least squared distance so far (x), and flips the sign (y) if it passes over p.
    fn outline_segment(so_far: vec2f, p: vec2f, start: vec2f, end: vec2f) -> vec2f {
        let along = end - start;
        let offset = p - start;
        let across = offset - along * saturate(dot(offset, along) / max(dot(along, along), 1e-30));
        let is_over = (start.x <= p.x) != (end.x <= p.x) && (offset.x * along.y > offset.y * along.x) == (along.x > 0.0);
        return vec2f(min(so_far.x, dot(across, across)), select(so_far.y, -so_far.y, is_over));
    }
    // The distance to an outline. The table is a tree of boxes, in which box i holds boxes 2i and 2i + 1, and then
    // the six points of each of the smallest boxes.
    fn to_outline(p: vec2f, table: vec2f) -> f32 {
        let runs = (rows(table) + 1) / 5;
        if runs == 0 {
            return EMPTY;
        }
        // Following the nearer box each time finds a point near enough to rule out most boxes.
        var i = 1;
        while i < runs {
            i = 2 * i + i32(outline_box(p, row(table, 2 * i)) < outline_box(p, row(table, 2 * i - 1)));
        }
        let guess = p - row(table, 3 * i - runs).xy;
        var nearest = vec2f(dot(guess, guess), 1.0);
        i = 1;
        for (var visits = 0; visits < 2 * runs; visits++) {
            let corners = row(table, i - 1);
            let matters = outline_box(p, corners) < nearest.x || (corners.x <= p.x && p.x < corners.z && p.y < corners.w);
            if matters && i < runs {
                i *= 2;
                continue;
            }
            if matters {
                let first = row(table, 3 * i - runs - 1);
                let second = row(table, 3 * i - runs);
                let third = row(table, 3 * i - runs + 1);
                nearest = outline_segment(nearest, p, first.xy, first.zw);
                nearest = outline_segment(nearest, p, first.zw, second.xy);
                nearest = outline_segment(nearest, p, second.xy, second.zw);
                nearest = outline_segment(nearest, p, second.zw, third.xy);
                nearest = outline_segment(nearest, p, third.xy, third.zw);
            }
            // On to the next box, and up past each that is thereby finished.
            i += 1;
            i /= i & -i;
            if i == 1 {
                break;
            }
        }
        return nearest.y * sqrt(nearest.x);
    }";

/// Collects contours, with curves cut into segments.
struct Pen {
    contours: Vec<Contour>,
    at: Vec2,
    /// How far a segment may stray from its curve.
    tolerance: f32,
    segments: usize,
}

impl Pen {
    fn new(tolerance: f32) -> Self {
        Self { contours: Vec::new(), at: Vec2::ZERO, tolerance, segments: 0 }
    }

    fn start(&mut self, at: Vec2) {
        self.contours.push(Vec::new());
        self.line(at);
    }

    fn line(&mut self, to: Vec2) {
        self.segments += 1;
        self.at = to;
        if let Some(contour) = self.contours.last_mut().filter(|_| self.segments <= MAX_SEGMENTS && to.is_finite()) {
            contour.push(to.as_dvec2().into());
        }
    }

    fn quadratic(&mut self, control: Vec2, to: Vec2) {
        self.cubic(control.lerp(self.at, 1.0 / 3.0), control.lerp(to, 1.0 / 3.0), to);
    }

    fn cubic(&mut self, first: Vec2, second: Vec2, to: Vec2) {
        // Unlike `Vec2::length`, this does not overflow in a vast drawing.
        let length = |vector: Vec2| vector.x.hypot(vector.y);
        let bend = length(self.at + second - 2.0 * first).max(length(first + to - 2.0 * second));
        let steps = ((0.75 * bend / self.tolerance).sqrt().ceil() as usize).clamp(1, 64);
        let controls = [self.at, first, second, to].map(|point| point.extend(0.0));
        (1..=steps).for_each(|step| self.line(spline::cubic(controls, step as f32 / steps as f32).truncate()));
    }

    /// Takes what has been drawn, as the edges of the region that it fills.
    fn fill(&mut self, rule: FillRule) -> Result<Vec<Contour>, String> {
        check_size(self.segments)?;
        edges(std::mem::take(&mut self.contours), rule)
    }
}

fn check_size(segments: usize) -> Result<(), String> {
    if segments > MAX_SEGMENTS {
        Err(format!("the outline has more than {MAX_SEGMENTS} segments or crossings"))
    } else {
        Ok(())
    }
}

fn sides(contours: &[Contour]) -> impl Iterator<Item = [DVec2; 2]> {
    let ends = contours.iter().flat_map(|contour| contour.iter().zip(contour.iter().cycle().skip(1)));
    ends.map(|(&start, &end)| [start.into(), end.into()])
}

/// How often a segment crosses another or ends on it, counted up to just past the limit. Each time makes more segments,
/// so a scribble could otherwise take the square of its size in memory.
fn crossings(sides: impl Iterator<Item = [DVec2; 2]>) -> usize {
    let mut sides: Vec<_> = sides.map(|[a, b]| if a.x < b.x { [a, b] } else { [b, a] }).collect();
    sides.sort_by(|a, b| a[0].x.total_cmp(&b[0].x));
    let parts = |[a, b]: [DVec2; 2], [c, d]: [DVec2; 2]| (b - a).perp_dot(c - a) * (b - a).perp_dot(d - a) < 0.0;
    let holds = |[a, b]: [DVec2; 2], ends: [DVec2; 2]| {
        ends.into_iter().any(|end| (b - a).perp_dot(end - a) == 0.0 && (end - a).dot(end - b) < 0.0)
    };
    let cuts = |one, other| parts(one, other) && parts(other, one) || holds(one, other) || holds(other, one);
    let crossed = sides.iter().enumerate().flat_map(|(index, &side)| {
        let alongside = sides[index + 1..].iter().take_while(move |other| other[0].x <= side[1].x);
        let (low, high) = (side[0].y.min(side[1].y), side[0].y.max(side[1].y));
        alongside.filter(move |&&[a, b]| a.y.max(b.y) >= low && a.y.min(b.y) <= high && cuts(side, [a, b]))
    });
    crossed.take(MAX_SEGMENTS + 1).count()
}

/// Crossings must be placed far more finely than points are. Otherwise, where segments nearly coincide, rounding each
/// crossing makes others that were not counted.
fn snap_to_grid(contours: &mut [Contour]) {
    let size = around(contours).map(|[low, high]| (high - low).max_element()).filter(|&size| size > 0.0);
    let step = (size.unwrap_or(1.0).log2().ceil() - 30.0).exp2();
    contours.iter_mut().flatten().flatten().for_each(|x| *x = (*x / step).round() * step);
}

/// The corners of the box around all the points, if there are any.
fn around(contours: &[Contour]) -> Option<[DVec2; 2]> {
    let points = contours.iter().flatten().map(|&point| [DVec2::from(point); 2]);
    points.reduce(|[low, high], [point, _]| [low.min(point), high.max(point)])
}

/// Where contours overlap or cross, the parts inside the region go, or they would count as its surface.
fn edges(mut contours: Vec<Contour>, rule: FillRule) -> Result<Vec<Contour>, String> {
    snap_to_grid(&mut contours);
    check_size(crossings(sides(&contours)))?;
    Ok(contours.simplify_shape_as::<i64>(rule).into_iter().flatten().collect())
}

pub fn polygon(points: impl Iterator<Item = Vec2>) -> Result<Table, String> {
    let mut pen = Pen { contours: vec![Vec::new()], ..Pen::new(0.0) };
    points.for_each(|point| pen.line(point));
    table(&pen.fill(FillRule::NonZero)?)
}

fn corners(points: impl Iterator<Item = Vec2>) -> Vec4 {
    let (low, high) = points.fold((Vec2::MAX, Vec2::MIN), |(low, high), point| (low.min(point), high.max(point)));
    (low, high).into()
}

fn table(contours: &[Contour]) -> Result<Table, String> {
    check_size(contours.iter().map(Vec::len).sum())?;
    let mut runs: Vec<Run> = Vec::new();
    for contour in contours {
        let point = |index: usize| Vec2::from(contour[index.min(contour.len()) % contour.len()].map(|x| x as f32));
        runs.extend((0..contour.len()).step_by(5).map(|first| std::array::from_fn(|offset| point(first + offset))));
    }
    let count = runs.len();
    let mut rows = vec![Vec4::ZERO; (5 * count).saturating_sub(1)];
    let mut held = vec![1; 2 * count];
    (1..count).rev().for_each(|index| held[index] = held[2 * index] + held[2 * index + 1]);
    let mut open: Vec<_> = (count > 0).then_some((1, &mut runs[..])).into_iter().collect();
    while let Some((index, runs)) = open.pop() {
        let held_in = corners(runs.iter().flatten().copied());
        rows[index - 1] = held_in;
        if let [run] = runs {
            (0..3).for_each(|row| rows[3 * index - count - 1 + row] = (run[2 * row], run[2 * row + 1]).into());
            continue;
        }
        let axis = (held_in.zw() - held_in.xy()).max_position();
        runs.sort_by(|a, b| (a[0] + a[5])[axis].total_cmp(&(b[0] + b[5])[axis]));
        let (first, second) = runs.split_at_mut(held[2 * index]);
        open.extend([(2 * index, first), (2 * index + 1, second)]);
    }
    Ok(rows.into())
}

pub fn bounds(table: &[Vec4]) -> Aabb {
    table.first().map_or(Aabb::EMPTY, |root| Aabb::new(root.xy().extend(0.0), root.zw().extend(0.0)))
}
