//! What strokes cover, dashed or solid.

use glam::{Vec2, Vec4, vec2};
use usvg::tiny_skia_path::{Path, PathSegment, Point};

use crate::outline::MAX_SEGMENTS;

#[derive(Default)]
pub struct Stroker {
    /// The most pieces that the dashed paths so far were cut into.
    pieces: f64,
}

impl Stroker {
    /// What a stroke along a line covers, to within a tolerance in the line's own space.
    pub fn band(&mut self, line: &Path, style: &usvg::Stroke, tolerance: f32) -> Result<Option<Path>, String> {
        let (stroke, bounds) = (style.to_tiny_skia(), line.bounds());
        // Asked for more than an f32 can tell apart, the stroker would halve each curve into millions.
        let farthest = [bounds.left(), bounds.top(), bounds.right(), bounds.bottom()].map(f32::abs);
        let finest = 2e-6 * (Vec4::from(farthest).max_element() + stroke.width);
        let resolution = |tolerance: f32| 0.25 / tolerance.max(finest);
        let outline = |line: &Path| line.stroke(&stroke, resolution(tolerance));
        let Some((dash, pattern)) = stroke.dash.as_ref().zip(style.dasharray()) else { return Ok(outline(line)) };
        self.pieces += most_pieces(line, pattern);
        if self.pieces > MAX_SEGMENTS as f64 {
            return Err(format!("the SVG's dashes would make more than {MAX_SEGMENTS} segments"));
        }
        let dashes = line.dash(dash, resolution(1e-4 * bounds.width().max(bounds.height())));
        Ok(dashes.as_ref().and_then(outline))
    }
}

/// The pattern starts again on each subpath, and no curve is longer than the line through its control points.
fn most_pieces(line: &Path, pattern: &[f32]) -> f64 {
    let (mut start, mut at, mut length, mut subpaths) = (Vec2::ZERO, Vec2::ZERO, 0.0, 0.0);
    let place = |point: Point| vec2(point.x, point.y);
    for segment in line.segments() {
        let through = match segment {
            PathSegment::MoveTo(to) => {
                (start, at, subpaths) = (place(to), place(to), subpaths + 1.0);
                continue;
            }
            PathSegment::LineTo(to) => [place(to); 3],
            PathSegment::QuadTo(control, to) => [control, to, to].map(place),
            PathSegment::CubicTo(first, second, to) => [first, second, to].map(place),
            PathSegment::Close => [start; 3],
        };
        for next in through {
            (length, at) = (length + at.as_dvec2().distance(next.as_dvec2()), next);
        }
    }
    let period: f64 = pattern.iter().copied().map(f64::from).sum();
    line.len() as f64 + (length / period + subpaths) * (pattern.len() / 2) as f64
}
