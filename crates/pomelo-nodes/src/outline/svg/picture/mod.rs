//! Paints usvg's tree as a browser would, but into a `Layer` with polygons for edges, not into pixels.

mod filter;
mod gradient;
mod grid;
mod layer;
mod pixel;
mod region;
mod stroke;

use std::rc::Rc;

use glam::{DAffine2, DVec2, Vec4, dvec2};
use i_overlay::core::fill_rule::FillRule;
use rustc_hash::FxHashMap;
use usvg::roxmltree::Document;
use usvg::tiny_skia_path::{Path, PathSegment, Point};
use usvg::{
    BlendMode, ClipPath, ColorInterpolation, Group, Mask, MaskType, Node, Paint, PaintOrder, Pattern, Transform, Tree,
};

use super::cost::{MAX_DEPTH, Work, check_depth};
use super::rewrite;
use crate::outline::{Contour, MAX_SEGMENTS, Pen, check_size, edges};
use filter::Filtered;
pub use layer::Layer;
pub use pixel::{HALF, Pixel};
pub use region::{Bounds, Region};
use stroke::Stroker;

/// As a part of the drawing's size.
pub const TOLERANCE: f64 = 0.0005;

fn affine(Transform { sx, kx, ky, sy, tx, ty }: Transform) -> DAffine2 {
    DAffine2::from_cols_array(&[sx, ky, kx, sy, tx, ty].map(f64::from))
}

/// About the most that a transform lengthens anything.
fn stretch(transform: DAffine2) -> f64 {
    transform.x_axis.length().max(transform.y_axis.length())
}

/// Neither wholly transparent nor scaled to nothing.
fn is_shown(group: &Group, transform: DAffine2) -> bool {
    group.opacity().get() > 0.0 && transform.matrix2.determinant().is_normal()
}

/// The box around a path and its stroke, but for mitres and square caps.
fn path_extent(path: &usvg::Path, transform: DAffine2) -> Option<Bounds> {
    let scale = if rewrite::has_non_scaling_stroke(path) { 1.0 } else { stretch(transform) };
    let margin = path.stroke().map_or(0.0, |stroke| f64::from(stroke.width().get()) / 2.0 * scale);
    Some(Bounds::from(path.bounding_box()?).transformed(transform).grown(margin))
}

/// Roughly the box around all that a group paints, before clips and masks.
pub fn extent(root: &Group) -> Option<Bounds> {
    let (mut boxes, mut open) = (Vec::new(), vec![(root, DAffine2::IDENTITY)]);
    while let Some((group, transform)) = open.pop() {
        boxes.extend(group.filters().iter().map(|filter| Bounds::from(filter.rect()).transformed(transform)));
        for child in group.children() {
            match child {
                Node::Group(group) => {
                    let transform = transform * affine(group.transform());
                    open.extend(is_shown(group, transform).then_some((&**group, transform)));
                }
                Node::Path(path) if path.is_visible() => boxes.extend(path_extent(path, transform)),
                _ => {}
            }
        }
    }
    boxes.into_iter().reduce(Bounds::union)
}

/// What shows in a window, as finely as suits a drawing of the given size.
pub fn paint(tree: &Tree, xml: &Document, window: Bounds, size: f64, work: &Work) -> Result<Layer, String> {
    let mut painter =
        Painter { xml, size, work, stroker: Stroker::default(), regions: FxHashMap::default(), segments: 0 };
    let picture = painter.children(tree.root(), View { transform: DAffine2::IDENTITY, window, depth: 0 })?;
    Ok(picture.clipped(painter.rectangle(window, DAffine2::IDENTITY)?))
}

#[derive(Clone, Copy)]
struct View {
    /// To the page.
    transform: DAffine2,
    /// The part of the page that matters.
    window: Bounds,
    depth: usize,
}

impl View {
    fn inside(self, transform: DAffine2) -> Self {
        Self { transform: self.transform * transform, ..self }
    }

    fn deeper(self) -> Result<Self, String> {
        // usvg makes up to three groups of one element.
        check_depth(self.depth, 3 * MAX_DEPTH)?;
        Ok(Self { depth: self.depth + 1, ..self })
    }
}

struct Painter<'a> {
    xml: &'a Document<'a>,
    size: f64,
    work: &'a Work,
    stroker: Stroker,
    /// One clip may be used a thousand times.
    regions: FxHashMap<RegionKey, Rc<Region>>,
    segments: usize,
}

/// The bits of each contour's points, and whether they are filled by the even-odd rule.
type RegionKey = (Vec<Vec<[u64; 2]>>, bool);
type Layers = Vec<(Layer, BlendMode)>;

impl Painter<'_> {
    fn children(&mut self, group: &Group, view: View) -> Result<Layer, String> {
        let mut stack = Vec::new();
        self.add_children(group, view, &mut stack)?;
        Ok(Layer::stack(stack))
    }

    fn add_children(&mut self, group: &Group, view: View, stack: &mut Layers) -> Result<(), String> {
        let view = view.deeper()?;
        self.work.spend(500 * (1 + group.children().len()))?;
        for child in group.children() {
            match child {
                Node::Group(group) => self.add_group(group, view.inside(affine(group.transform())), stack)?,
                Node::Path(path) if path.is_visible() => self.add_path(path, view, stack)?,
                _ => {}
            }
        }
        Ok(())
    }

    fn add_group(&mut self, group: &Group, view: View, stack: &mut Layers) -> Result<(), String> {
        if !is_shown(group, view.transform) {
            return Ok(());
        }
        if !group.should_isolate() {
            return self.add_children(group, view, stack);
        }
        let mut layer = self.filtered(Filtered { group, count: group.filters().len() }, view)?;
        if let Some(clip) = group.clip_path() {
            layer = layer.masked(self.clip(clip, view)?);
        }
        if let Some(mask) = group.mask() {
            layer = layer.masked(self.mask(mask, view)?);
        }
        stack.push((layer.faded(group.opacity().get()), group.blend_mode()));
        Ok(())
    }

    /// usvg fills a clip's shapes with opaque black.
    fn clip(&mut self, clip: &ClipPath, view: View) -> Result<Layer, String> {
        let own = self.children(clip.root(), view.inside(affine(clip.transform())))?;
        Ok(if let Some(outer) = clip.clip_path() { own.masked(self.clip(outer, view.deeper()?)?) } else { own })
    }

    fn mask(&mut self, mask: &Mask, view: View) -> Result<Layer, String> {
        let mut own = self.children(mask.root(), view)?.clipped(self.rectangle(mask.rect().into(), view.transform)?);
        if mask.kind() == MaskType::Luminance {
            let is_linear = mask.color_interpolation() == ColorInterpolation::LinearRGB;
            own = own.mapped(move |pixel| {
                let color = if is_linear { pixel::to_linear(pixel.straight()) } else { pixel.straight() };
                Pixel::new(Vec4::W * pixel::luminance(color.truncate()) * color.w)
            });
        }
        Ok(if let Some(outer) = mask.mask() { own.masked(self.mask(outer, view.deeper()?)?) } else { own })
    }

    fn add_path(&mut self, path: &usvg::Path, view: View, stack: &mut Layers) -> Result<(), String> {
        let fill = path.fill().filter(|fill| fill.opacity().get() > 0.0);
        let stroke = path.stroke().filter(|stroke| stroke.opacity().get() > 0.0);
        if let Some(number) = rewrite::stands_in_for(path).filter(|_| fill.is_some() || stroke.is_some()) {
            return Err(rewrite::no_outline(self.xml, number));
        }
        self.work.spend(100 * path.data().len())?;
        let mut layers = Vec::new();
        if let Some(fill) = fill {
            let rule = if fill.rule() == usvg::FillRule::EvenOdd { FillRule::EvenOdd } else { FillRule::NonZero };
            layers.extend(self.fill(path.data(), view.transform, rule, fill.paint(), fill.opacity(), view)?);
        }
        if let Some(stroke) = stroke {
            let on_page;
            let (line, transform) = if rewrite::has_non_scaling_stroke(path) {
                let [a, b, c, d, e, f] = view.transform.to_cols_array().map(|x| x as f32);
                on_page = path.data().clone().transform(Transform::from_row(a, b, c, d, e, f));
                (on_page.as_ref(), DAffine2::IDENTITY)
            } else {
                (Some(path.data()), view.transform)
            };
            let tolerance = (TOLERANCE * self.size / stretch(transform)) as f32;
            if let Some(band) = line.map_or(Ok(None), |line| self.stroker.band(line, stroke, tolerance))? {
                layers.extend(self.fill(
                    &band,
                    transform,
                    FillRule::NonZero,
                    stroke.paint(),
                    stroke.opacity(),
                    view,
                )?);
            }
        }
        if path.paint_order() == PaintOrder::StrokeAndFill {
            layers.reverse();
        }
        stack.extend(layers.into_iter().map(|layer| (layer, BlendMode::Normal)));
        Ok(())
    }

    /// `transform` places the path, and the view places its paint. None if it is outside the window.
    fn fill(
        &mut self,
        path: &Path,
        transform: DAffine2,
        rule: FillRule,
        paint: &Paint,
        opacity: usvg::Opacity,
        view: View,
    ) -> Result<Option<Layer>, String> {
        self.work.spend(50 * path.len())?;
        let Some(shown) = Bounds::from(path.bounds()).transformed(transform).intersection(view.window) else {
            return Ok(None);
        };
        let mut pen = Pen::new((TOLERANCE * self.size) as f32);
        trace(&mut pen, path, transform);
        check_size(pen.segments)?;
        let region = self.region(pen.contours, rule)?;
        let layer = match paint {
            Paint::Color(color) => Layer::Flat(Pixel::from_straight(pixel::straight(*color, usvg::Opacity::ONE))),
            Paint::LinearGradient(gradient) => gradient::linear(gradient, view.transform, self.work),
            Paint::RadialGradient(gradient) => gradient::radial(gradient, view.transform, self.work),
            Paint::Pattern(pattern) => self.tiles(pattern, View { window: shown, ..view })?,
        };
        Ok(Some(layer.faded(opacity.get()).clipped(region)))
    }

    /// Enough to cover the window.
    fn tiles(&mut self, pattern: &Pattern, view: View) -> Result<Layer, String> {
        let (view, first) = (view.inside(affine(pattern.transform())), Bounds::from(pattern.rect()));
        let (covered, size) = (view.window.transformed(view.transform.inverse()), first.high - first.low);
        let (low, high) = (((covered.low - first.low) / size).floor(), ((covered.high - first.low) / size).ceil());
        let count = (high - low).as_usizevec2();
        if count.x.saturating_mul(count.y) > MAX_SEGMENTS / 4 {
            return Err(format!("the SVG's pattern `{}` repeats more than {} times", pattern.id(), MAX_SEGMENTS / 4));
        }
        let mut tiles = Vec::new();
        for index in 0..count.element_product() {
            let place = low + dvec2((index % count.x) as f64, (index / count.x) as f64);
            let view = view.inside(DAffine2::from_translation(first.low + place * size));
            let tile = self.rectangle(Bounds { low: DVec2::ZERO, high: size }, view.transform)?;
            tiles.push((self.children(pattern.root(), view)?.clipped(tile), BlendMode::Normal));
        }
        Ok(Layer::stack(tiles))
    }

    fn rectangle(&mut self, bounds: Bounds, transform: DAffine2) -> Result<Rc<Region>, String> {
        // Rounded as a path's points are, so that the two can coincide.
        let corners = bounds.corners().map(|corner| transform.transform_point2(corner).as_vec2().as_dvec2());
        let contour = corners.into_iter().filter(|corner| corner.is_finite()).map(Into::into).collect();
        self.region(vec![contour], FillRule::NonZero)
    }

    fn region(&mut self, contours: Vec<Contour>, rule: FillRule) -> Result<Rc<Region>, String> {
        let segments = contours.iter().map(Vec::len).sum::<usize>();
        self.work.spend(50 * segments)?;
        let bits = contours.iter().map(|contour| contour.iter().map(|point| point.map(f64::to_bits)).collect());
        let key = (bits.collect(), rule == FillRule::EvenOdd);
        if let Some(region) = self.regions.get(&key) {
            return Ok(region.clone());
        }
        let region = Rc::new(Region::new(&edges(contours, rule)?));
        // A shadow's copy of a shape leaves no edges, so more is allowed here than in the end.
        self.segments += segments.max(region.sides.len());
        check_size(self.segments / 3)?;
        Ok(self.regions.entry(key).or_insert(region).clone())
    }
}

fn trace(pen: &mut Pen, path: &Path, transform: DAffine2) {
    let at = |point: Point| transform.transform_point2(dvec2(point.x.into(), point.y.into())).as_vec2();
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
