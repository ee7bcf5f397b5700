//! What lies behind the nodes: the dotted ground, and the frames.

use egui::{Align, Align2, FontId, Mesh, Rect, Stroke, StrokeKind, Ui, Vec2, pos2, vec2};
use pomelo_scene::Name;

use super::{Hit, Sheet};
use crate::diagram::{HEADER, frame_rect};
use crate::{theme, widgets};

impl Sheet<'_> {
    /// The strip that a frame is dragged by. It stays readable from afar.
    pub(super) fn frame_title(&self, frame: Rect) -> Rect {
        let bottom = frame.top() + (HEADER + 6.0) * self.zoom();
        frame.with_min_y(frame.top().min(bottom - 16.0)).with_max_y(bottom)
    }

    /// `moved` is a frame that is being dragged, with where it is now.
    pub(super) fn paint_backdrop(&self, ui: &Ui, moved: Option<(&Name, Rect)>) {
        let (painter, palette) = (ui.painter(), self.palette);
        painter.rect_filled(self.rect, 0.0, palette.canvas);
        let pitch = 32.0 * self.zoom().log2().rem_euclid(1.0).exp2();
        let origin = self.screen_from_canvas.translation;
        let steps = |axis: usize| {
            let first = self.rect.min[axis] + (origin[axis] - self.rect.min[axis]).rem_euclid(pitch);
            (0..=(self.rect.size()[axis] / pitch) as usize).map(move |step| (first + step as f32 * pitch).round())
        };
        let mut dots = Mesh::default();
        for (x, y) in steps(0).flat_map(|x| steps(1).map(move |y| (x, y))) {
            dots.add_colored_rect(Rect::from_min_size(pos2(x, y), Vec2::splat(1.5)), palette.line);
        }
        painter.add(dots);

        for (title, frame) in self.session.frames() {
            let own = moved.filter(|(moved, _)| *moved == title).map_or(frame_rect(frame), |(_, rect)| rect);
            let rect = self.screen_from_canvas * own;
            if !rect.expand(HEADER).intersects(self.rect) {
                continue;
            }
            let is_hovered = matches!(&self.hovered, Hit::FrameTitle(hit) | Hit::FrameCorner(hit) if hit == title);
            let (strip, outline) =
                (self.frame_title(rect), Stroke::new(1.0, if is_hovered { palette.weak } else { palette.hover }));
            painter.rect(
                rect.union(strip),
                8.0 * self.zoom(),
                palette.weak.gamma_multiply(0.07),
                outline,
                StrokeKind::Inside,
            );
            painter.line_segment([rect.max - vec2(11.0, 4.0), rect.max - vec2(4.0, 11.0)], outline);
            let font = theme::bold(self.text_size(14.0).max(10.0));
            widgets::paint_text(
                painter,
                strip.shrink2(vec2(6.0 + 6.0 * self.zoom(), 0.0)),
                Align::Min,
                title,
                font,
                palette.weak,
            );
        }
        if self.diagram.cards.is_empty() {
            let hint = "Press Space or right-click to add a node";
            painter.text(self.rect.center(), Align2::CENTER_CENTER, hint, FontId::proportional(14.0), palette.weak);
        }
    }
}
