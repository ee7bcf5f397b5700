//! The cut box in the viewport, with a handle on each face.

use egui::{Align2, Color32, CursorIcon, Rect, Sense, Ui, vec2};
use glam::Vec3;
use pomelo_nodes::Aabb;

use crate::theme::{self, Palette};
use crate::viewport::Lens;
use crate::widgets;

/// Returns the box after a drag of one of its faces.
pub fn show(ui: &mut Ui, lens: &Lens, cut: Aabb) -> Option<Aabb> {
    let (palette, painter, mut changed) = (Palette::of(ui), ui.painter_at(lens.screen), None);
    let ends = [cut.low, cut.high];
    for (axis, u, v) in (0..12).map(|edge| (edge / 4, edge & 1, edge >> 1 & 1)) {
        let mut edge = ends;
        for end in &mut edge {
            (end[(axis + 1) % 3], end[(axis + 2) % 3]) = (ends[u][(axis + 1) % 3], ends[v][(axis + 2) % 3]);
        }
        if let Some(line) = lens.line(edge) {
            painter.line_segment(line, (3.0, Color32::from_black_alpha(90)));
            painter.line_segment(line, (1.2, palette.accent));
        }
    }
    for (axis, side) in (0..6).map(|face| (face / 2, face % 2)) {
        let mut middle = cut.center();
        middle[axis] = ends[side][axis];
        let Some(place) = lens.point(middle).filter(|&place| lens.screen.contains(place)) else { continue };
        let name = format!("Cut box {} {}", ["from", "to"][side], ["x", "y", "z"][axis]);
        let response = ui.interact(
            Rect::from_center_size(place, vec2(16.0, 16.0)),
            ui.id().with(&name),
            Sense::CLICK | Sense::DRAG,
        );
        let response = widgets::labelled(response, &name).on_hover_and_drag_cursor(CursorIcon::Move);
        let radius = if response.hovered() || response.dragged() { 6.5 } else { 4.5 };
        painter.circle(place, radius, palette.accent, (1.0, palette.canvas));

        let Some(pointer) = response.interact_pointer_pos().filter(|_| response.drag_delta() != egui::Vec2::ZERO)
        else {
            continue;
        };
        let step = cut.size().max_element() / 100.0;
        let per_step = lens.place(middle + Vec3::AXES[axis] * step) - place;
        // A face that is seen head on barely moves on the screen, and must not shoot away.
        let to = middle[axis] + step * (pointer - place).dot(per_step) / per_step.length_sq().max(0.1);
        let mut moved = cut;
        match side {
            0 => moved.low[axis] = to.min(cut.high[axis] - step),
            _ => moved.high[axis] = to.max(cut.low[axis] + step),
        }
        changed = Some(moved).filter(|moved| moved.low.is_finite() && moved.high.is_finite());
    }
    changed
}

pub fn mark(ui: &Ui, lens: &Lens, point: Vec3, label: &str) {
    let (painter, color) = (ui.painter_at(lens.screen), Palette::of(ui).error);
    if let Some(place) = lens.point(point) {
        painter.circle_stroke(place, 9.0, (2.0, color));
        painter.text(place + vec2(14.0, 0.0), Align2::LEFT_CENTER, label, theme::bold(theme::TEXT_SIZE), color);
    }
}
