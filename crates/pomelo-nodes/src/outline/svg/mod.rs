//! All that an SVG drawing fills or strokes, centred, with its longer side 1 long.

mod cost;
mod css;
mod paint;
mod parse;
mod rewrite;
mod stroke;

use glam::{DVec2, Vec2, Vec4Swizzles, vec2};
use i_overlay::core::fill_rule::FillRule;
use usvg::tiny_skia_path::{Path, PathSegment, Point};
use usvg::{Node, Transform, Tree};

use super::{Pen, around, corners, edges};
use crate::Table;
use stroke::{Stroker, stretch};

/// As a part of the drawing's size.
const TOLERANCE: f32 = 0.0005;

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

fn shown_fill(path: &usvg::Path) -> Option<&usvg::Fill> {
    path.fill().filter(|fill| fill.opacity().get() > 0.0)
}

fn shown_stroke(path: &usvg::Path) -> Option<&usvg::Stroke> {
    path.stroke().filter(|stroke| stroke.opacity().get() > 0.0)
}

/// Those that are neither wholly transparent nor scaled to nothing.
fn visible_paths(tree: &Tree) -> Vec<&usvg::Path> {
    let has_area = |Transform { sx, kx, ky, sy, .. }| f64::from(sx) * f64::from(sy) != f64::from(kx) * f64::from(ky);
    let (mut paths, mut open) = (Vec::new(), Vec::from_iter(tree.root().children()));
    while let Some(node) = open.pop() {
        match node {
            Node::Group(group) if group.opacity().get() > 0.0 => open.extend(group.children()),
            Node::Path(path) if path.is_visible() && has_area(path.abs_transform()) => paths.push(&**path),
            _ => {}
        }
    }
    paths.retain(|path| shown_fill(path).is_some() || shown_stroke(path).is_some());
    paths
}

/// Roughly, which is enough to choose a tolerance by.
fn painted_corners(path: &usvg::Path) -> Option<[Vec2; 2]> {
    let bounds = path.abs_bounding_box()?;
    let margin = shown_stroke(path).map_or(0.0, |stroke| stroke.width().get() / 2.0 * stretch(path.abs_transform()));
    Some([vec2(bounds.left(), bounds.top()) - margin, vec2(bounds.right(), bounds.bottom()) + margin])
}

pub fn table(source: &str) -> Result<Table, String> {
    if source.trim().is_empty() {
        return Ok(Table::default());
    }
    let tree = parse::tree(source)?;
    let paths = visible_paths(&tree);
    let drawn = corners(paths.iter().filter_map(|path| painted_corners(path)).flatten());
    let mut pen = Pen::new(TOLERANCE * (drawn.zw() - drawn.xy()).max_element());
    let (mut painted, mut stroker) = (Vec::new(), Stroker::new(pen.tolerance));
    for path in paths {
        if let Some(fill) = shown_fill(path) {
            trace(&mut pen, path.data(), path.abs_transform());
            let is_even_odd = fill.rule() == usvg::FillRule::EvenOdd;
            painted.extend(pen.fill(if is_even_odd { FillRule::EvenOdd } else { FillRule::NonZero })?);
        }
        if let Some(band) = stroker.band(path)? {
            trace(&mut pen, &band, path.abs_transform());
            painted.extend(pen.fill(FillRule::NonZero)?);
        }
    }
    let mut contours = edges(painted, FillRule::NonZero)?;
    let [low, high] = around(&contours).ok_or("the SVG paints nothing")?;
    let (middle, side) = (low.midpoint(high), (high - low).max_element());
    contours.iter_mut().flatten().for_each(|point| *point = ((DVec2::from(*point) - middle) / side).into());
    super::table(&contours)
}
