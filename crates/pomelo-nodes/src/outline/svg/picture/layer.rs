//! A picture as an expression that gives the colour at any point. All its sharp edges are those of its regions.

use std::rc::Rc;

use glam::DVec2;
use rustc_hash::FxHashSet;
use usvg::BlendMode;

use super::pixel::Pixel;
use super::region::{Bounds, Region, Strips};
use crate::outline::svg::cost::Work;

#[derive(Clone)]
pub enum Layer {
    Flat(Pixel),
    /// A gradient or a blur.
    Smooth {
        shade: Rc<dyn Fn(DVec2) -> Pixel>,
        /// Opaque ink all over.
        is_solid: bool,
    },
    Clipped(Rc<Region>, Box<Layer>),
    /// The first, times the opacity of the second.
    Masked(Box<[Layer; 2]>),
    Mixed(Box<[Layer; 2]>, Rc<dyn Fn(Pixel, Pixel) -> Pixel>),
    Stack(Box<Stack>),
}

#[derive(Clone)]
pub struct Stack {
    /// From the bottom up.
    layers: Vec<(Layer, BlendMode)>,
    bounds: Vec<Bounds>,
    strips: Strips,
}

impl Stack {
    /// From the bottom up, those that may show at a point.
    fn at(&self, point: DVec2, work: &Work) -> impl DoubleEndedIterator<Item = &(Layer, BlendMode)> {
        self.strips
            .at(point.y, work)
            .filter(move |&index| self.bounds[index].contains(point))
            .map(|index| &self.layers[index])
    }
}

fn composite<'a>(layers: impl Iterator<Item = &'a (Layer, BlendMode)>, point: DVec2, work: &Work) -> Pixel {
    layers.fold(Pixel::CLEAR, |below, (layer, mode)| layer.pixel(point, work).over(below, *mode))
}

impl Layer {
    pub const CLEAR: Self = Self::Flat(Pixel::CLEAR);

    /// From the bottom up.
    pub fn stack(mut layers: Vec<(Self, BlendMode)>) -> Self {
        if layers.len() <= 1 {
            return layers.pop().map_or(Self::CLEAR, |(layer, _)| layer);
        }
        let bounds: Vec<_> = layers.iter().map(|(layer, _)| layer.bounds()).collect();
        let strips = Strips::new(&Vec::from_iter(bounds.iter().map(|one| [one.low.y, one.high.y])));
        Self::Stack(Box::new(Stack { layers, bounds, strips }))
    }

    pub fn over(self, below: Self, mode: BlendMode) -> Self {
        Self::stack(vec![(below, BlendMode::Normal), (self, mode)])
    }

    pub fn clipped(self, region: Rc<Region>) -> Self {
        Self::Clipped(region, Box::new(self))
    }

    pub fn masked(self, mask: Self) -> Self {
        match (self, mask) {
            (Self::Flat(pixel), Self::Flat(mask)) => Self::Flat(pixel * mask.alpha()),
            (Self::Flat(pixel), _) | (_, Self::Flat(pixel)) if pixel.alpha() == 0.0 => Self::CLEAR,
            (layer, Self::Flat(mask)) if mask.alpha() >= 1.0 => layer,
            (layer, mask) => Self::Masked(Box::new([layer, mask])),
        }
    }

    pub fn faded(self, opacity: f32) -> Self {
        self.masked(Self::Flat(Pixel::new(glam::Vec4::W * opacity)))
    }

    pub fn mixed(self, other: Self, mix: impl Fn(Pixel, Pixel) -> Pixel + 'static) -> Self {
        Self::Mixed(Box::new([self, other]), Rc::new(mix))
    }

    pub fn mapped(self, map: impl Fn(Pixel) -> Pixel + 'static) -> Self {
        self.mixed(Self::CLEAR, move |pixel, _| map(pixel))
    }

    /// Outside these it is clear.
    pub fn bounds(&self) -> Bounds {
        match self {
            Self::Flat(pixel) if pixel.alpha() == 0.0 => Bounds::NOWHERE,
            Self::Clipped(region, layer) => region.bounds.cut(layer.bounds()),
            Self::Masked(both) => both[0].bounds().cut(both[1].bounds()),
            Self::Mixed(both, mix) if mix(Pixel::CLEAR, Pixel::CLEAR).alpha() == 0.0 => {
                both[0].bounds().union(both[1].bounds())
            }
            Self::Stack(stack) => stack.bounds.iter().copied().fold(Bounds::NOWHERE, Bounds::union),
            _ => Bounds::EVERYWHERE,
        }
    }

    pub fn pixel(&self, point: DVec2, work: &Work) -> Pixel {
        work.add(if matches!(self, Self::Smooth { .. } | Self::Mixed(..)) { 8 } else { 1 });
        match self {
            Self::Flat(pixel) => *pixel,
            Self::Smooth { shade, .. } => shade(point),
            Self::Clipped(region, layer) if region.contains(point, work) => layer.pixel(point, work),
            Self::Clipped(..) => Pixel::CLEAR,
            Self::Masked(both) => both[0].pixel(point, work) * both[1].pixel(point, work).alpha(),
            Self::Mixed(both, mix) => mix(both[0].pixel(point, work), both[1].pixel(point, work)),
            Self::Stack(stack) => composite(stack.at(point, work), point, work),
        }
    }

    /// The simplest layer that looks the same from a point as far as the nearest sharp edges. Most often it is flat.
    pub fn around(&self, point: DVec2, work: &Work) -> Self {
        work.add(3);
        match self {
            Self::Flat(_) | Self::Smooth { .. } => self.clone(),
            Self::Clipped(region, layer) if region.contains(point, work) => layer.around(point, work),
            Self::Clipped(..) => Self::CLEAR,
            Self::Masked(both) => match both[1].around(point, work) {
                Self::Flat(mask) if mask.alpha() == 0.0 => Self::CLEAR,
                mask => both[0].around(point, work).masked(mask),
            },
            Self::Mixed(both, mix) => match both.each_ref().map(|layer| layer.around(point, work)) {
                [Self::Flat(first), Self::Flat(second)] => Self::Flat(mix(first, second)),
                both => Self::Mixed(Box::new(both), mix.clone()),
            },
            Self::Stack(stack) => {
                let mut shown = Vec::new();
                for (layer, mode) in stack.at(point, work).rev() {
                    let layer = layer.around(point, work);
                    let (is_opaque, is_clear) = match layer {
                        Self::Flat(pixel) => (pixel.alpha() >= 1.0, pixel.alpha() == 0.0),
                        _ => (matches!(layer, Self::Smooth { is_solid: true, .. }), false),
                    };
                    shown.extend((!is_clear).then_some((layer, *mode)));
                    if is_opaque && *mode == BlendMode::Normal {
                        break;
                    }
                }
                shown.reverse();
                match shown.iter().all(|(layer, _)| matches!(layer, Self::Flat(_))) {
                    true => Self::Flat(composite(shown.iter(), point, work)),
                    false => Self::stack(shown),
                }
            }
        }
    }

    /// Each of them once.
    pub fn regions(&self) -> Vec<&Region> {
        let (mut regions, mut seen, mut open) = (Vec::new(), FxHashSet::default(), vec![self]);
        while let Some(layer) = open.pop() {
            match layer {
                Self::Flat(_) | Self::Smooth { .. } => {}
                Self::Clipped(region, layer) => {
                    regions.extend(seen.insert(Rc::as_ptr(region)).then_some(&**region));
                    open.push(layer);
                }
                Self::Masked(both) | Self::Mixed(both, _) => open.extend(&**both),
                Self::Stack(stack) => open.extend(stack.layers.iter().map(|(layer, _)| layer)),
            }
        }
        regions
    }
}
