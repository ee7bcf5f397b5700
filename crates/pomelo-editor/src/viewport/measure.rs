//! The distance between two points of the surface.

use egui::{Color32, Response, Ui};
use glam::Vec3;

use super::lens::{decade, rounded};
use super::{Lens, overlay};
use crate::Session;
use crate::requests::Requests;
use crate::theme::Palette;

/// `under` gives the point of the scene at a place on the screen.
pub fn show(
    ui: &Ui,
    response: &Response,
    lens: &Lens,
    session: &Session,
    under: impl Fn(egui::Pos2) -> Vec3,
    out: &mut Requests,
) {
    let (painter, color, mut ends) =
        (ui.painter_at(lens.screen), Palette::of(ui).yellow, session.viewing.measured.clone());
    let pointer = response.hover_pos().filter(|_| !response.dragged());
    pointer.inspect(|_| ui.ctx().set_cursor_icon(egui::CursorIcon::Crosshair));
    if let Some(pointer) = pointer.filter(|_| response.clicked() || ends.len() == 1) {
        ends.truncate(ends.len() % 2);
        ends.push(under(pointer));
        if response.clicked() {
            let ends = ends.clone();
            out.run(|editor| editor.session.viewing.measured = ends);
        }
    }
    if let [from, to] = ends[..]
        && let Some(line) = lens.line([from, to])
    {
        painter.line_segment(line, (3.5, Color32::from_black_alpha(110)));
        painter.line_segment(line, (1.5, color));
        // It shows no more digits than a pointer can aim at.
        let (grain, unit) = (lens.pitch(from.midpoint(to)).abs(), session.scene().unit_mm);
        let (length, apart) = (from.distance(to), (to - from).abs().map(|part| rounded(part, decade(grain))));
        let [units, mm] = [1.0, unit].map(|factor| rounded(length * factor, decade(grain * factor)));
        let text = format!("{units} = {mm} mm\nX {}   Y {}   Z {}", apart.x, apart.y, apart.z);
        overlay::tag(ui, lens.screen, line[0].lerp(line[1], 0.5), &text);
    }
    for place in ends.into_iter().filter_map(|end| lens.point(end)) {
        painter.circle(place, 3.5, color, (1.0, Color32::from_black_alpha(140)));
    }
}
