//! Which part of the canvas is in view.

use egui::emath::TSTransform;
use egui::{Pos2, Rect, Ui, Vec2};

use crate::widgets::Scroll;

const ZOOMS: (f32, f32) = (0.002, 2.0);
/// Room on the screen around what is fitted.
const MARGIN: f32 = 24.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lens {
    pub center: Pos2,
    pub zoom: f32,
}

impl Default for Lens {
    fn default() -> Self {
        Self { center: Pos2::ZERO, zoom: 1.0 }
    }
}

impl Lens {
    pub fn showing(area: Rect, screen: Vec2) -> Self {
        let zoom = ((screen - Vec2::splat(2.0 * MARGIN)) / area.size()).min_elem();
        Self { center: area.center(), zoom: zoom.clamp(ZOOMS.0, 1.0) }
    }

    /// For a graph that is yet to be built. A low panel starts farther out, to have room for a few nodes.
    pub fn blank(screen: Vec2) -> Self {
        Self { zoom: (screen.y / 400.0).clamp(0.75, 1.0), ..Self::default() }
    }

    pub fn screen_from_canvas(&self, screen: Rect) -> TSTransform {
        TSTransform::new((screen.center().to_vec2() - self.center.to_vec2() * self.zoom).round(), self.zoom)
    }

    /// Moves no farther than it must, and not at all if the `needed` part of the card is in view.
    pub fn bring_into_view(&mut self, card: Rect, needed: Rect, screen: Vec2) {
        let view = Rect::from_center_size(self.center, screen / self.zoom);
        if !view.contains_rect(needed) {
            let view = view.shrink(MARGIN / self.zoom);
            self.center += (card.max - view.max).max(Vec2::ZERO) + (card.min - view.min).min(Vec2::ZERO);
        }
    }

    /// Follows the wheel, the trackpad and a panning drag. While something `is_carried` past an edge, the view goes
    /// that way. Returns whether it moved.
    pub fn navigate(&mut self, ui: &Ui, screen: Rect, is_over: bool, is_panning: bool, is_carried: bool) -> bool {
        let before = *self;
        let Some(pointer) = ui.input(|input| input.pointer.latest_pos()) else { return false };
        if is_over {
            let Scroll { slide, zoom } = Scroll::read(ui);
            let (from_center, zoom) = (pointer - screen.center(), (self.zoom * zoom).clamp(ZOOMS.0, ZOOMS.1));
            self.center += from_center / self.zoom - from_center / zoom - slide / zoom;
            self.zoom = zoom;
        }
        if is_panning {
            self.center -= ui.input(|input| input.pointer.delta()) / self.zoom;
        }
        if is_carried && !screen.contains(pointer) {
            let beyond = (pointer - screen.clamp(pointer)).clamp(Vec2::splat(-80.0), Vec2::splat(80.0));
            self.center += beyond * 10.0 * ui.input(|input| input.stable_dt).min(0.05) / self.zoom;
            ui.ctx().request_repaint();
        }
        (self.center - before.center).length() * self.zoom > 0.01 || self.zoom != before.zoom
    }
}
