//! The filter primitives from which shadows, glows and tints are made (Filter Effects Level 1).

use glam::{DAffine2, DVec2, Mat3, Mat4, USizeVec2, Vec3, Vec4, vec2, vec3, vec4};
use usvg::filtra_types::{
    self as fe, ColorInterpolation, ColorMatrix, CompositeOperator, Input, MorphologyOperator, Primitive,
    TransferFunction,
};
use usvg::{BlendMode, Group};

use super::grid::Grid;
use super::layer::Layer;
use super::pixel::{Pixel, luminance, to_linear, to_srgb};
use super::region::Bounds;
use super::{Painter, View, extent, stretch};
use crate::outline::svg::rewrite;

/// The most points along a side of what a blur samples.
const SAMPLES: f64 = 512.0;

/// A group, with the first `count` of its filters applied.
#[derive(Clone, Copy)]
pub struct Filtered<'a> {
    pub group: &'a Group,
    pub count: usize,
}

impl Filtered<'_> {
    /// Where a filter or one of its results is cut off. CSS's filter functions cut nothing off, though usvg's would.
    fn region(self, input: Input) -> Option<Bounds> {
        let filter = &self.group.filters()[self.count - 1];
        if rewrite::has_filter_functions(self.group) {
            let reach = |node: &fe::Node<Group>| match node.primitive {
                Primitive::GaussianBlur(blur) => 3.0 * blur.std_dev_x,
                Primitive::DropShadow(shadow) => 3.0 * shadow.std_dev_x + shadow.dx.hypot(shadow.dy),
                _ => 0.0,
            };
            let margin: f32 = self.group.filters().iter().flat_map(|filter| filter.nodes()).map(reach).sum();
            return extent(self.group).map(|extent| extent.grown(f64::from(margin.abs()) + extent.size() / 8.0));
        }
        let own = if let Input::Result(index) = input { filter.subregions()[index] } else { filter.region };
        bounds(own).intersection(bounds(filter.region))
    }
}

fn bounds(rect: fe::Rect) -> Bounds {
    Bounds::at(rect.x, rect.y, rect.width, rect.height)
}

fn flood(color: fe::Color, opacity: f32) -> Layer {
    Layer::Flat(Pixel::from_straight(vec4(color.r, color.g, color.b, color.a * opacity)))
}

fn shifted(view: View, x: f32, y: f32) -> View {
    view.inside(DAffine2::from_translation(vec2(x, y).as_dvec2()))
}

impl Painter<'_> {
    pub(super) fn filtered(&mut self, of: Filtered, view: View) -> Result<Layer, String> {
        match of.group.filters()[..of.count].last().map(|filter| filter.nodes().len()) {
            None => self.children(of.group, view),
            Some(0) => Ok(Layer::CLEAR),
            Some(nodes) => self.input(of, Input::Result(nodes - 1), view),
        }
    }

    /// Each use paints an input anew, so that an offset is just another transform, and edges stay sharp.
    fn input(&mut self, of: Filtered, input: Input, view: View) -> Result<Layer, String> {
        let (filter, view) = (&of.group.filters()[of.count - 1], view.deeper()?);
        self.work.spend(1000 + 20 * (filter.nodes().len() + of.group.filters().len()))?;
        let layer = match input {
            Input::SourceGraphic => self.filtered(Filtered { count: of.count - 1, ..of }, view)?,
            Input::SourceAlpha => flood(fe::Color::BLACK, 1.0).masked(self.input(of, Input::SourceGraphic, view)?),
            Input::Result(index) => self.primitive(of, &filter.nodes()[index], view)?,
        };
        let Some(area) = of.region(input) else { return Ok(Layer::CLEAR) };
        Ok(layer.clipped(self.rectangle(area, view.transform)?))
    }

    fn primitive(&mut self, of: Filtered, node: &fe::Node<Group>, view: View) -> Result<Layer, String> {
        let is_linear = node.color_interpolation == ColorInterpolation::LinearRgb;
        let mut input =
            |index: usize, view| node.inputs.get(index).map_or(Ok(Layer::CLEAR), |&one| self.input(of, one, view));
        let refuse =
            |tag| Err(format!("the SVG has a filter with an <{tag}>, which has no outline. Remove the filter"));
        Ok(match &node.primitive {
            Primitive::Flood(fill) => flood(fill.color, fill.opacity),
            Primitive::Offset(offset) => input(0, shifted(view, offset.dx, offset.dy))?,
            Primitive::Merge(_) => {
                let layers = (0..node.inputs.len()).map(|index| Ok((input(index, view)?, BlendMode::Normal)));
                Layer::stack(layers.collect::<Result<_, String>>()?)
            }
            Primitive::Blend(blend) => input(0, view)?.over(input(1, view)?, blend_mode(blend.mode)),
            Primitive::Composite(how) => composite(input(0, view)?, input(1, view)?, how.operator),
            Primitive::ColorMatrix(matrix) => recolored(input(0, view)?, is_linear, color_matrix(*matrix)),
            Primitive::ComponentTransfer(all) => {
                let (layer, functions) = (input(0, view)?, [&all.red, &all.green, &all.blue, &all.alpha]);
                self.work.spend(functions.map(|function| 100 * table_length(function)).iter().sum())?;
                let functions = functions.map(Clone::clone);
                recolored(layer, is_linear, move |color| {
                    [0, 1, 2, 3].map(|at| transfer(&functions[at], color[at])).into()
                })
            }
            Primitive::GaussianBlur(blur) => {
                self.blurred(of, node, vec2(blur.std_dev_x, blur.std_dev_y).as_dvec2(), view)?
            }
            Primitive::DropShadow(shadow) => {
                let (source, deviation) = (input(0, view)?, vec2(shadow.std_dev_x, shadow.std_dev_y).as_dvec2());
                let blurred = self.blurred(of, node, deviation, shifted(view, shadow.dx, shadow.dy))?;
                source.over(flood(shadow.color, shadow.opacity).masked(blurred), BlendMode::Normal)
            }
            Primitive::Morphology(how) => {
                self.spread(of, node, vec2(how.radius_x, how.radius_y).as_dvec2(), how.operator, view)?
            }
            Primitive::ConvolveMatrix(_) => return refuse("feConvolveMatrix"),
            Primitive::DiffuseLighting(_) => return refuse("feDiffuseLighting"),
            Primitive::DisplacementMap(_) => return refuse("feDisplacementMap"),
            Primitive::Image(_) => return refuse("feImage"),
            Primitive::SpecularLighting(_) => return refuse("feSpecularLighting"),
            Primitive::Tile(_) => return refuse("feTile"),
            Primitive::Turbulence(_) => return refuse("feTurbulence"),
        })
    }

    /// A primitive's input as far as `reach` beyond the window, the area that it covers, and the step to sample it by.
    fn surroundings(
        &mut self,
        of: Filtered,
        node: &fe::Node<Group>,
        reach: DVec2,
        view: View,
    ) -> Result<Option<(Layer, Bounds, f64)>, String> {
        let Some((region, &input)) = of.region(Input::SourceGraphic).zip(node.inputs.first()) else { return Ok(None) };
        let window = view.window.grown(2.0 * reach.max_element() * stretch(view.transform));
        let layer = self.input(of, input, View { window, ..view })?;
        let shown = layer.bounds().intersection(window).map(|shown| shown.transformed(view.transform.inverse()));
        let area = shown.and_then(|shown| shown.grown(reach.max_element()).intersection(region));
        Ok(area.map(|area| (layer, area, area.size().max(self.size / stretch(view.transform)) / SAMPLES)))
    }

    fn blurred(&mut self, of: Filtered, node: &fe::Node<Group>, deviation: DVec2, view: View) -> Result<Layer, String> {
        let deviation = deviation.max(DVec2::ZERO);
        let Some((layer, area, step)) = self.surroundings(of, node, 3.0 * deviation, view)? else {
            return Ok(Layer::CLEAR);
        };
        if deviation.max_element() < step / 2.0 {
            return Ok(layer);
        }
        // A blur leaves no detail that four cells to the deviation would miss.
        let points = (deviation / step / 4.0).as_usizevec2().clamp(USizeVec2::ONE, USizeVec2::splat(16));
        let mut grid = Grid::sample(&layer, view.transform, area, DVec2::splat(step), points, self.work)?;
        let is_linear = node.color_interpolation == ColorInterpolation::LinearRgb;
        if is_linear {
            grid.convert(to_linear);
        }
        for axis in 0..2 {
            let cells = (deviation[axis] / grid.cell[axis]).clamp(1e-3, 1e3) as f32;
            let reach = (3.0 * cells).ceil() as usize;
            let weights: Vec<_> = (0..=reach).map(|tap| (-0.5 * (tap as f32 / cells).powi(2)).exp()).collect();
            let scale = (2.0 * weights.iter().sum::<f32>() - 1.0).recip();
            grid.gather(axis, reach, Vec4::ZERO, |sum, color, tap| sum + color * (weights[tap] * scale), self.work)?;
        }
        if is_linear {
            grid.convert(to_srgb);
        }
        Ok(grid.into_layer().clipped(self.rectangle(area, view.transform)?))
    }

    fn spread(
        &mut self,
        of: Filtered,
        node: &fe::Node<Group>,
        radius: DVec2,
        operator: MorphologyOperator,
        view: View,
    ) -> Result<Layer, String> {
        let radius = radius.max(DVec2::ZERO);
        let Some((layer, area, step)) = self.surroundings(of, node, radius, view)? else { return Ok(Layer::CLEAR) };
        let reach = (radius / step).round();
        if reach == DVec2::ZERO {
            return Ok(layer);
        }
        // So that the radius is a whole number of cells.
        let step = DVec2::select(reach.cmpgt(DVec2::ZERO), radius / reach, DVec2::splat(step));
        let mut grid = Grid::sample(&layer, view.transform, area, step, USizeVec2::ONE, self.work)?;
        let (first, pick): (_, fn(_, _) -> _) = match operator {
            MorphologyOperator::Erode => (Vec4::ONE, Vec4::min),
            MorphologyOperator::Dilate => (Vec4::ZERO, Vec4::max),
        };
        for axis in 0..2 {
            grid.gather(axis, reach[axis] as usize, first, |so_far, color, _| pick(so_far, color), self.work)?;
        }
        Ok(grid.into_layer().clipped(self.rectangle(area, view.transform)?))
    }
}

fn composite(top: Layer, bottom: Layer, operator: CompositeOperator) -> Layer {
    let sum = |k: Vec4| {
        move |top: Pixel, bottom: Pixel| {
            let color = (k.x * top.color * bottom.color + k.y * top.color + k.z * bottom.color + k.w).max(Vec4::ZERO);
            Pixel::new(color.min(Vec4::splat(color.w.min(1.0))))
        }
    };
    match operator {
        CompositeOperator::Over => top.over(bottom, BlendMode::Normal),
        CompositeOperator::In => top.masked(bottom),
        CompositeOperator::Out => top.mixed(bottom, |top, bottom| top * (1.0 - bottom.alpha())),
        CompositeOperator::Atop => {
            top.mixed(bottom, |top, bottom| Pixel::new(top.color * bottom.alpha() + bottom.color * (1.0 - top.alpha())))
        }
        CompositeOperator::Xor => top.mixed(bottom, |top, bottom| {
            Pixel::new(top.color * (1.0 - bottom.alpha()) + bottom.color * (1.0 - top.alpha()))
        }),
        CompositeOperator::Lighter => top.mixed(bottom, sum(vec4(0.0, 1.0, 1.0, 0.0))),
        CompositeOperator::Arithmetic { k1, k2, k3, k4 } => top.mixed(bottom, sum(vec4(k1, k2, k3, k4))),
    }
}

/// The map takes and gives colours that are not premultiplied.
fn recolored(layer: Layer, is_linear: bool, map: impl Fn(Vec4) -> Vec4 + 'static) -> Layer {
    layer.mapped(move |pixel| {
        let color = pixel.straight();
        Pixel::from_straight(if is_linear { to_srgb(map(to_linear(color))) } else { map(color) })
    })
}

fn color_matrix(matrix: ColorMatrix) -> impl Fn(Vec4) -> Vec4 {
    let grey = |color: Vec4| Vec3::splat(luminance(color.truncate()));
    move |color| match matrix {
        ColorMatrix::Matrix(rows) => {
            let factors = Mat4::from_cols_array(&std::array::from_fn(|at| rows[at % 4 * 5 + at / 4]));
            factors * color + vec4(rows[4], rows[9], rows[14], rows[19])
        }
        ColorMatrix::Saturate(amount) => grey(color).lerp(color.truncate(), amount).extend(color.w),
        ColorMatrix::HueRotate(degrees) => {
            let quarter = [vec3(-0.213, 0.143, -0.787), vec3(-0.715, 0.140, 0.715), vec3(0.928, -0.283, 0.072)];
            let (quarter, (sin, cos)) =
                (Mat3::from_cols(quarter[0], quarter[1], quarter[2]), degrees.to_radians().sin_cos());
            (grey(color).lerp(color.truncate(), cos) + sin * (quarter * color.truncate())).extend(color.w)
        }
        ColorMatrix::LuminanceToAlpha => Vec4::W * luminance(color.truncate()),
    }
}

fn table_length(function: &TransferFunction) -> usize {
    if let TransferFunction::Table(values) | TransferFunction::Discrete(values) = function { values.len() } else { 0 }
}

fn transfer(function: &TransferFunction, x: f32) -> f32 {
    let last = table_length(function).saturating_sub(1);
    match function {
        TransferFunction::Table(values) if !values.is_empty() => {
            let at = ((x * last as f32) as usize).min(last);
            values[at] + (values[last.min(at + 1)] - values[at]) * (x * last as f32 - at as f32)
        }
        TransferFunction::Discrete(values) if !values.is_empty() => {
            values[last.min((x * values.len() as f32) as usize)]
        }
        TransferFunction::Linear { slope, intercept } => slope * x + intercept,
        TransferFunction::Gamma { amplitude, exponent, offset } => amplitude * x.powf(*exponent) + offset,
        _ => x,
    }
}

fn blend_mode(mode: fe::BlendMode) -> BlendMode {
    use BlendMode::*;
    let all = [
        Multiply, Screen, Overlay, Darken, Lighten, ColorDodge, ColorBurn, HardLight, SoftLight, Difference, Exclusion,
        Hue, Saturation, Color, Luminosity,
    ];
    all.into_iter().find(|same| same.to_string() == mode.keyword()).unwrap_or(Normal)
}
