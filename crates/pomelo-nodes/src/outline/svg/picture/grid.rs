//! A layer sampled on a grid, for the filters that mix neighbouring points.

use std::rc::Rc;

use glam::{DAffine2, DVec2, USizeVec2, Vec4, usizevec2};

use super::layer::Layer;
use super::pixel::Pixel;
use super::region::Bounds;
use crate::outline::svg::cost::Work;

pub struct Grid {
    /// From a space in which each cell is a unit square.
    page_from_grid: DAffine2,
    pub cell: DVec2,
    count: USizeVec2,
    /// Premultiplied, row by row.
    colors: Vec<Vec4>,
}

impl Grid {
    /// Covers an area of the space that `transform` takes to the page. Each cell is the mean of points `step` apart.
    pub fn sample(
        layer: &Layer,
        transform: DAffine2,
        area: Bounds,
        step: DVec2,
        points: USizeVec2,
        work: &Work,
    ) -> Result<Self, String> {
        let cell = step * points.as_dvec2();
        let count = ((area.high - area.low) / cell).ceil().as_usizevec2().max(USizeVec2::ONE);
        work.spend(count.x.saturating_mul(count.y).saturating_mul(40))?;
        let page_from_grid = transform * DAffine2::from_scale_angle_translation(cell, 0.0, area.low);
        let all =
            |count: USizeVec2| (0..count.y).flat_map(move |y| (0..count.x).map(move |x| usizevec2(x, y).as_dvec2()));
        let mean = |corner: DVec2| {
            let place = |point: DVec2| page_from_grid.transform_point2(corner + (point + 0.5) / points.as_dvec2());
            let colors = all(points).map(|point| work.spend(0).map(|()| layer.pixel(place(point), work).color));
            Ok(colors.sum::<Result<Vec4, _>>()? / points.element_product() as f32)
        };
        Ok(Self { page_from_grid, cell, count, colors: all(count).map(mean).collect::<Result<_, &str>>()? })
    }

    /// Changes each colour, which is given and taken without premultiplication.
    pub fn convert(&mut self, map: fn(Vec4) -> Vec4) {
        self.colors
            .iter_mut()
            .for_each(|color| *color = Pixel::from_straight(map(Pixel::new(*color).straight())).color);
    }

    /// Replaces each cell by a fold over those within `reach` along an axis, and their distances from it.
    pub fn gather(
        &mut self,
        axis: usize,
        reach: usize,
        first: Vec4,
        fold: impl Fn(Vec4, Vec4, usize) -> Vec4,
        work: &Work,
    ) -> Result<(), String> {
        let (length, stride) = (self.count[axis], [1, self.count.x][axis]);
        let reach = reach.min(length);
        work.spend(self.colors.len() * reach)?;
        let gathered = (0..self.colors.len()).map(|index| {
            let at = index / stride % length;
            (0..=2 * reach).fold(first, |so_far, tap| {
                let other = (at + tap).checked_sub(reach).filter(|&other| other < length);
                let color = other.map_or(Vec4::ZERO, |other| self.colors[index - at * stride + other * stride]);
                fold(so_far, color, tap.abs_diff(reach))
            })
        });
        self.colors = gathered.collect();
        Ok(())
    }

    /// Interpolates bilinearly.
    pub fn into_layer(self) -> Layer {
        let (grid_from_page, last) = (self.page_from_grid.inverse(), self.count - 1);
        let shade = move |point| {
            let at = (grid_from_page.transform_point2(point) - 0.5).max(DVec2::ZERO).min(last.as_dvec2());
            let (low, part) = (at.as_usizevec2(), at.fract().as_vec2());
            let high = (low + 1).min(last);
            let row =
                |y: usize| self.colors[y * self.count.x + low.x].lerp(self.colors[y * self.count.x + high.x], part.x);
            Pixel::new(row(low.y).lerp(row(high.y), part.y))
        };
        Layer::Smooth { shade: Rc::new(shade), is_solid: false }
    }
}
