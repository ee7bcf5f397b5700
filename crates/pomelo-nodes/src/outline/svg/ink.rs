//! The edges of a picture's ink.
//!
//! The picture's sharp edges cut the plane into faces , their arrangement.
//! Most faces have one colour, which a point inside tells. Where a gradient or a blur turns from ink to none, marching
//! squares adds the curve along which it does. The ink is the union of the faces that are inked.

use std::cell::Cell;

use glam::{DVec2, Vec2, dvec2, vec2};
use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::solver::Solver;
use i_overlay::float::overlay::OverlayOptions;
use i_overlay::float::slice::FloatSlice;

use super::cost::Work;
use super::picture::{Bounds, HALF, Layer, Pixel, Region, TOLERANCE};
use crate::outline::{Contour, around, check_size, crossings, edges, snap_to_grid};

// Each as a part of the drawing's size.
/// The side of a marching square.
const CELL: f64 = 1.0 / 256.0;
/// The greatest mean width of a sliver.
const SLIVER: f64 = TOLERANCE * 2.0 / 3.0;
/// A point nearer than this to the line through its neighbours adds nothing.
const STRAIGHT: f64 = 1e-6;

type Side = [DVec2; 2];

pub fn outline(picture: &Layer, window: Bounds, size: f64, work: &Work) -> Result<Vec<Contour>, String> {
    let plane = Plane { picture, regions: picture.regions(), size, work };
    let faces = plane.faces(&[])?;
    let most = Cell::new(Vec2::ZERO);
    let mut ink = plane.edges_of(&faces, |pixel| {
        most.set(most.get().max(vec2(pixel.alpha(), pixel.ink)));
        pixel.is_ink()
    })?;
    let (most_opaque, most_inked) = most.get().into();
    // A drawing that is all white is all ink, and so is one that is all faint, but a white page under it is not.
    if ink.is_empty() && most_opaque > 0.0 {
        let corners = window.grown(-size * CELL).corners();
        let has_page = corners.iter().all(|&corner| picture.pixel(corner, work).alpha() > 2.0 * most_inked);
        ink = match has_page && most_inked > 0.0 {
            true => plane.edges_of(&faces, |pixel| pixel.ink >= HALF * most_inked)?,
            false => plane.edges_of(&faces, |pixel| pixel.alpha() >= HALF * most_opaque)?,
        };
    }
    Ok(ink.iter().map(|contour| straightened(contour, STRAIGHT * size)).filter(|contour| contour.len() > 2).collect())
}

struct Plane<'a> {
    picture: &'a Layer,
    regions: Vec<&'a Region>,
    size: f64,
    work: &'a Work,
}

struct Face {
    contours: Vec<Contour>,
    region: Region,
    /// Points that vote on whether it is ink, of which the first is inside.
    probes: [DVec2; 3],
}

impl Plane<'_> {
    fn faces(&self, curves: &[Side]) -> Result<Vec<Face>, String> {
        let sides = self.regions.iter().flat_map(|region| &region.sides).chain(curves);
        slice(sides)?.into_iter().map(|contours| self.face(contours)).collect()
    }

    /// Two shapes that are meant to share an edge leave slivers between them, as each is rounded and cut into segments
    /// in its own way. What lies on either side votes on a sliver, so that it neither cracks the ink nor stands alone.
    fn face(&self, contours: Vec<Contour>) -> Result<Face, String> {
        let region = Region::new(&contours);
        let (middle, width) = widest_span(&region, self.work);
        let area = region.sides.iter().map(|&[a, b]| (a - middle).perp_dot(b - middle)).sum::<f64>().abs() / 2.0;
        let along = region.sides.iter().map(|&[a, b]| b - a);
        let mut step = DVec2::X * width / 4.0;
        if 2.0 * area < SLIVER * self.size * along.map(DVec2::length).sum::<f64>() {
            self.work.spend(2 * self.regions.len())?;
            let nearest = region.sides.iter().min_by(|&&a, &&b| distance(middle, a).total_cmp(&distance(middle, b)));
            let across =
                nearest.map_or(DVec2::X, |&[a, b]| (b - a).perp().normalize_or_zero()) * 2.0 * SLIVER * self.size;
            let is_drawn_thin = |region: &Region| {
                let holds = |point| region.contains(point, self.work);
                holds(middle) != holds(middle - across) && holds(middle) != holds(middle + across)
            };
            if !self.regions.iter().any(|region| is_drawn_thin(region)) {
                step = across;
            }
        }
        Ok(Face { contours, region, probes: [middle, middle - step, middle + step] })
    }

    /// Of the part of the picture that passes a test.
    fn edges_of(&self, faces: &[Face], test: impl Fn(Pixel) -> bool) -> Result<Vec<Contour>, String> {
        let around = |point| self.work.spend(0).map(|()| self.picture.around(point, self.work));
        let mut curves = Vec::new();
        for face in faces {
            let layer = around(face.probes[0])?;
            if !matches!(layer, Layer::Flat(_) | Layer::Smooth { is_solid: true, .. }) {
                let passes = |point| test(layer.pixel(point, self.work));
                curves.extend(march(&face.region, CELL * self.size, passes, self.work)?);
                check_size(curves.len() / 2)?;
            }
        }
        let finer = if curves.is_empty() { None } else { Some(self.faces(&curves)?) };
        let mut chosen = Vec::new();
        for face in finer.as_deref().unwrap_or(faces) {
            let vote = |point| around(point).map(|layer| test(layer.pixel(point, self.work)));
            let (first, second) = (vote(face.probes[0])?, vote(face.probes[1])?);
            if first && second || first != second && vote(face.probes[2])? {
                chosen.extend_from_slice(&face.contours);
            }
        }
        edges(chosen, FillRule::NonZero)
    }
}

/// The middle and length of a level line inside a region, chosen to be far from its edges.
fn widest_span(region: &Region, work: &Work) -> (DVec2, f64) {
    let mut levels: Vec<_> = region.sides.iter().map(|side| side[0].y).collect();
    levels.sort_by(f64::total_cmp);
    let mut gaps: Vec<_> = levels.windows(2).map(|pair| (pair[1] - pair[0], pair[0].midpoint(pair[1]))).collect();
    gaps.sort_by(|a, b| b.0.total_cmp(&a.0));
    let (mut best, mut most) = ((region.bounds.low, 0.0), 0.0);
    for &(height, y) in gaps.iter().take(8) {
        let mut ends: Vec<_> = region.crossings(y, work).collect();
        ends.sort_by(f64::total_cmp);
        for &[left, right] in ends.as_chunks().0 {
            if height * (right - left) > most {
                (best, most) = ((dvec2(left.midpoint(right), y), right - left), height * (right - left));
            }
        }
    }
    best
}

/// The contours of each face that the sides enclose.
fn slice<'a>(sides: impl Iterator<Item = &'a Side>) -> Result<Vec<Vec<Contour>>, String> {
    let mut cuts: Vec<Contour> = sides.map(|side| side.map(Into::into).into()).collect();
    snap_to_grid(&mut cuts);
    let order = |a: &[f64; 2], b: &[f64; 2]| a[0].total_cmp(&b[0]).then(a[1].total_cmp(&b[1]));
    cuts.iter_mut().for_each(|cut| cut.sort_by(order));
    cuts.sort_by(|a, b| order(&a[0], &b[0]).then(order(&a[1], &b[1])));
    cuts.dedup();
    cuts.retain(|cut| cut[0] != cut[1]);
    check_size(cuts.len())?;
    check_size(crossings(cuts.iter().map(|cut| [cut[0].into(), cut[1].into()])))?;
    let Some([low, high]) = around(&cuts) else { return Ok(Vec::new()) };
    let frame = Bounds { low, high }.grown((high - low).max_element() / 8.0).corners().map(<[f64; 2]>::from).to_vec();
    // Neighbours must keep the same points along the edge that they share, or rounding would part them.
    let mut options = OverlayOptions::default();
    (options.preserve_output_collinear, options.clean_result) = (true, false);
    Ok(frame.slice_custom_by_as::<i64>(&cuts, FillRule::NonZero, options, Solver::default()))
}

/// Marching squares: where the answer to a test changes, in a region and just beyond it.
fn march(region: &Region, cell: f64, passes: impl Fn(DVec2) -> bool, work: &Work) -> Result<Vec<Side>, String> {
    // All regions share one grid, so that a curve has the same segments on both sides of an edge.
    let first = (region.bounds.low / cell).floor();
    let count = ((region.bounds.high / cell).ceil() - first + 1.0).as_usizevec2();
    work.spend(count.x.saturating_mul(count.y).saturating_mul(4))?;
    let place = |(x, y): (usize, usize)| (first + dvec2(x as f64, y as f64)) * cell;
    let row = |y| (0..count.x).map(|x| work.spend(0).map(|()| passes(place((x, y))))).collect::<Result<Vec<_>, _>>();
    let rows = (0..count.y).map(row).collect::<Result<Vec<_>, _>>()?;
    let bisect = |[from, to]: [(usize, usize); 2]| {
        let (mut ends, at_start) = ([place(from), place(to)], rows[from.1][from.0]);
        for _ in 0..16 {
            let middle = ends[0].midpoint(ends[1]);
            ends[usize::from(passes(middle) != at_start)] = middle;
        }
        ends[0].midpoint(ends[1])
    };
    let mut curve = Vec::new();
    for (x, y) in (1..count.y).flat_map(|y| (1..count.x).map(move |x| (x, y))) {
        let (a, b, c, d) = ((x - 1, y - 1), (x, y - 1), (x - 1, y), (x, y));
        let changes = [[a, b], [a, c], [b, d], [c, d]].into_iter().filter(|[p, q]| rows[p.1][p.0] != rows[q.1][q.0]);
        for &[start, end] in changes.map(bisect).collect::<Vec<_>>().as_chunks().0 {
            work.spend(2 * region.sides.len())?;
            if region.contains(start, work) || region.sides.iter().any(|&side| distance(start, side) < 1.5 * cell) {
                curve.push([start, end]);
            }
        }
    }
    Ok(curve)
}

fn distance(point: DVec2, [start, end]: Side) -> f64 {
    let part = (point - start).dot(end - start) / start.distance_squared(end).max(f64::MIN_POSITIVE);
    point.distance(start.lerp(end, part.clamp(0.0, 1.0)))
}

/// Without the points that cuts by hidden edges have left on straight sides.
fn straightened(contour: &Contour, tolerance: f64) -> Contour {
    let mut kept: Contour = Vec::new();
    for (index, &point) in contour.iter().enumerate() {
        let before = *kept.last().unwrap_or(&contour[contour.len() - 1]);
        let after = *contour.get(index + 1).or(kept.first()).unwrap_or(&point);
        if distance(point.into(), [before.into(), after.into()]) > tolerance {
            kept.push(point);
        }
    }
    kept
}
