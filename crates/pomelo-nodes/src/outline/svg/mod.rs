//! All that an SVG drawing fills or strokes, centred, with its longer side 1 long.

mod cost;
mod parse;

use glam::{DVec2, Vec2, Vec4Swizzles, vec2};
use i_overlay::core::fill_rule::FillRule;
use usvg::tiny_skia_path::{Path, PathSegment, Point};
use usvg::{Node, Transform};

use super::{Pen, corners, edges};
use crate::Table;

/// As a part of the drawing's size.
const TOLERANCE: f32 = 0.0005;
const NOTHING: &str = "the SVG paints nothing";

fn trace(pen: &mut Pen, path: &Path, transform: Transform) {
    let at = |mut point: Point| {
        transform.map_point(&mut point);
        vec2(point.x, -point.y)
    };
    for segment in path.segments() {
        match segment {
            PathSegment::MoveTo(to) => pen.start(at(to)),
            PathSegment::LineTo(to) => pen.line(at(to)),
            PathSegment::QuadTo(control, to) => pen.quadratic(at(control), at(to)),
            PathSegment::CubicTo(first, second, to) => pen.cubic(at(first), at(second), at(to)),
            PathSegment::Close => {}
        }
    }
}

pub fn table(source: &str) -> Result<Table, String> {
    if source.trim().is_empty() {
        return Ok(Table::default());
    }
    let tree = parse::tree(source)?;
    let drawn = tree.root().abs_stroke_bounding_box().ok_or(NOTHING)?;
    let mut pen = Pen::new(TOLERANCE * drawn.width().max(drawn.height()));
    let (mut painted, mut open) = (Vec::new(), Vec::from_iter(tree.root().children()));
    while let Some(node) = open.pop() {
        match node {
            Node::Group(group) => open.extend(group.children()),
            Node::Path(path) if path.is_visible() => {
                if let Some(fill) = path.fill() {
                    trace(&mut pen, path.data(), path.abs_transform());
                    let is_even_odd = fill.rule() == usvg::FillRule::EvenOdd;
                    painted.extend(pen.fill(if is_even_odd { FillRule::EvenOdd } else { FillRule::NonZero })?);
                }
                let fineness = 0.25 * path.abs_transform().get_scale().0 / pen.tolerance;
                if let Some(band) =
                    path.stroke().and_then(|stroke| path.data().stroke(&stroke.to_tiny_skia(), fineness))
                {
                    trace(&mut pen, &band, path.abs_transform());
                    painted.extend(pen.fill(FillRule::NonZero)?);
                }
            }
            _ => {}
        }
    }
    let mut contours = edges(painted, FillRule::NonZero)?;
    if contours.is_empty() {
        return Err(NOTHING.into());
    }
    let around = corners(contours.iter().flatten().map(|point| Vec2::from(point.map(|x| x as f32)))).as_dvec4();
    let (middle, side) = (around.xy().midpoint(around.zw()), (around.zw() - around.xy()).max_element());
    contours.iter_mut().flatten().for_each(|point| *point = ((DVec2::from(*point) - middle) / side).into());
    super::table(&contours)
}
