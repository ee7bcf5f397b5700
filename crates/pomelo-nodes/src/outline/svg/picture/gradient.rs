//! Linear and radial gradients as layers.

use std::rc::Rc;

use glam::{DAffine2, DVec2, Vec4, vec2};
use usvg::{BaseGradient, LinearGradient, RadialGradient, SpreadMethod};

use super::affine;
use super::layer::Layer;
use super::pixel::{Pixel, straight};
use crate::outline::svg::cost::Work;

pub fn linear(gradient: &LinearGradient, transform: DAffine2, work: &Work) -> Layer {
    let start = vec2(gradient.x1(), gradient.y1()).as_dvec2();
    let along = vec2(gradient.x2(), gradient.y2()).as_dvec2() - start;
    let offset = move |point: DVec2| (point - start).dot(along) / along.length_squared();
    layer(gradient, transform, work, move |point| Some(if along == DVec2::ZERO { 1.0 - 1e-9 } else { offset(point) }))
}

/// A point has the colour of the last circle through it, of those that lead from the focal circle to the end circle.
pub fn radial(gradient: &RadialGradient, transform: DAffine2, work: &Work) -> Layer {
    let (focus, radius) = (vec2(gradient.fx(), gradient.fy()).as_dvec2(), f64::from(gradient.fr().get()));
    let (shift, growth) =
        (vec2(gradient.cx(), gradient.cy()).as_dvec2() - focus, f64::from(gradient.r().get()) - radius);
    let a = shift.length_squared() - growth * growth;
    let layer = layer(gradient, transform, work, move |point| {
        let (b, c) = ((point - focus).dot(shift) + radius * growth, point.distance_squared(focus) - radius * radius);
        let root = (b * b - a * c).sqrt();
        let offsets = if a == 0.0 { [c / (2.0 * b); 2] } else { [(b + root) / a, (b - root) / a] };
        offsets.into_iter().filter(|offset| radius + offset * growth >= -1e-9).reduce(f64::max)
    });
    match layer {
        // With the focus outside, the circles sweep only a cone.
        Layer::Smooth { shade, .. } if a >= 0.0 => Layer::Smooth { shade, is_solid: false },
        layer => layer,
    }
}

fn layer(
    gradient: &BaseGradient,
    transform: DAffine2,
    work: &Work,
    offset: impl Fn(DVec2) -> Option<f64> + 'static,
) -> Layer {
    let stop = |stop: &usvg::Stop| (stop.offset().get(), straight(stop.color(), stop.opacity()));
    let stops: Vec<(f32, Vec4)> = gradient.stops().iter().map(stop).collect();
    work.add(100 * stops.len());
    let is_solid = stops.iter().all(|&(_, color)| color.w == 1.0 && Pixel::new(color).is_ink());
    let (gradient_from_page, spread) = ((transform * affine(gradient.transform())).inverse(), gradient.spread_method());
    let shade = move |point| {
        let Some(offset) = offset(gradient_from_page.transform_point2(point)) else { return Pixel::CLEAR };
        let offset = match spread {
            SpreadMethod::Pad => offset,
            SpreadMethod::Repeat => offset.rem_euclid(1.0),
            SpreadMethod::Reflect => 1.0 - (offset.rem_euclid(2.0) - 1.0).abs(),
        } as f32;
        let next = stops.partition_point(|stop| stop.0 <= offset);
        Pixel::from_straight(match stops[next.saturating_sub(1)..] {
            [(start, from), (end, to), ..] if next > 0 => from.lerp(to, (offset - start) / (end - start)),
            [(_, color), ..] => color,
            [] => Vec4::ZERO,
        })
    };
    Layer::Smooth { shade: Rc::new(shade), is_solid }
}
