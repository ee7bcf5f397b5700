//! The axis widget: which way the scene lies, and a click to look along an axis.

use egui::{Align2, Color32, Rect, Sense, Ui, Vec2, vec2};
use glam::Vec3;

use super::{AXES, AXIS_COLORS, Lens, camera};
use crate::requests::Requests;
use crate::{theme, widgets};

pub const SIDE: f32 = 78.0;
const BALL: f32 = 8.0;

pub fn show(ui: &Ui, lens: &Lens, out: &mut Requests) {
    let (painter, middle) =
        (ui.painter_at(lens.screen), lens.screen.right_top() + vec2(-SIDE, SIDE) / 2.0 + vec2(-4.0, 4.0));
    let seen = |side: Vec3| lens.view.axes().transpose() * side;
    let mut ends: Vec<_> = (0..6).map(|end| (end / 2, Vec3::AXES[end / 2] * [1.0, -1.0][end % 2])).collect();
    ends.sort_by(|a, b| seen(b.1).z.total_cmp(&seen(a.1).z));
    for (axis, side) in ends {
        let (at, is_positive) =
            (middle + vec2(seen(side).x, -seen(side).y) * (SIDE / 2.0 - BALL - 3.0), side[axis] > 0.0);
        let label = format!("Look from {}{}", if is_positive { "+" } else { "−" }, AXES[axis]);
        let response =
            ui.interact(Rect::from_center_size(at, Vec2::splat(2.0 * BALL)), ui.id().with(&label), Sense::CLICK);
        let color = AXIS_COLORS[axis].lerp_to_gamma(Color32::from_gray(50), 0.2 * (1.0 + seen(side).z));
        let color = if response.hovered() { color.lerp_to_gamma(Color32::WHITE, 0.5) } else { color };
        if is_positive {
            painter.line_segment([middle, at], (2.0, color));
            painter.circle_filled(at, BALL, color);
            painter.text(at, Align2::CENTER_CENTER, AXES[axis], theme::bold(10.5), Color32::from_gray(15));
        } else {
            painter.circle(at, BALL - 2.0, color.gamma_multiply(0.3), (1.0, color));
        }
        if widgets::labelled(response, &label).on_hover_text(label).clicked() {
            out.run(move |editor| camera::look_from(&mut editor.session, side));
        }
    }
}
