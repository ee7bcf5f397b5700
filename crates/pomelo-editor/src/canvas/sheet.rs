//! The graph as it appears in one frame.

use egui::emath::TSTransform;
use egui::{Context, Pos2, Rect, Vec2};

use super::{Canvas, Hit};
use crate::Session;
use crate::diagram::{Diagram, HEADER};
use crate::theme::Palette;

pub struct Sheet<'a> {
    pub session: &'a Session,
    pub diagram: &'a Diagram,
    pub palette: &'static Palette,
    pub rect: Rect,
    pub screen_from_canvas: TSTransform,
    /// For each node, whether it is being dragged. Empty if none is.
    pub moving: Vec<bool>,
    pub drag: Vec2,
    pub hovered: Hit,
}

impl<'a> Sheet<'a> {
    /// With nothing dragged or pointed at.
    pub fn new(canvas: &Canvas, session: &'a Session, context: &Context) -> Self {
        Self {
            session,
            diagram: &session.diagram,
            palette: Palette::of(context),
            rect: canvas.rect,
            screen_from_canvas: canvas.screen_from_canvas(),
            moving: Vec::new(),
            drag: Vec2::ZERO,
            hovered: Hit::Nothing,
        }
    }

    pub fn zoom(&self) -> f32 {
        self.screen_from_canvas.scaling
    }

    /// Where a point that belongs to a node is on the screen.
    pub fn point(&self, node: usize, point: Pos2) -> Pos2 {
        self.screen_from_canvas * if self.moving.get(node) == Some(&true) { point + self.drag } else { point }
    }

    pub fn area(&self, node: usize, area: Rect) -> Rect {
        Rect::from_min_max(self.point(node, area.min), self.point(node, area.max))
    }

    pub fn card(&self, node: usize) -> Rect {
        self.area(node, self.diagram.cards[node])
    }

    pub fn is_selected(&self, node: usize) -> bool {
        self.session.selection.contains(&self.diagram.node(node).name)
    }

    /// The nodes in view, from the back to the front.
    pub fn visible(&self) -> Vec<usize> {
        let view = self.rect.expand(HEADER);
        let in_view = (0..self.diagram.cards.len()).filter(|&node| self.card(node).intersects(view));
        let (front, mut all): (Vec<_>, Vec<_>) = in_view.partition(|&node| self.is_selected(node));
        all.extend(front);
        all
    }
}
