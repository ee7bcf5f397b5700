//! Moving the view.

use egui::{PointerButton, Response, Ui, Vec2};
use glam::{Quat, Vec3};
use pomelo_field::View;

use crate::Session;
use crate::widgets::Scroll;

const RADIANS_PER_POINT: f32 = 0.008;

/// Turns about the up axis and tilts, as a turntable does. The tilt stops short of the poles.
fn orbit(view: View, by: Vec2) -> View {
    const POLE: f32 = 0.002;
    let (up, arm) = (view.up.normalize(), view.eye - view.target);
    let from_top = arm.angle_between(up);
    let tilt = (from_top - by.y * RADIANS_PER_POINT).clamp(POLE, std::f32::consts::PI - POLE) - from_top;
    let turn = Quat::from_axis_angle(up, -by.x * RADIANS_PER_POINT) * Quat::from_axis_angle(view.axes().x_axis, tilt);
    View { eye: view.target + turn * arm, ..view }
}

/// Slides so that what is at the target follows the pointer, in a picture that is `height` points high.
fn pan(view: View, by: Vec2, height: f32) -> View {
    let units_per_point = 2.0 * view.half_height() * view.eye.distance(view.target) / height;
    let step = view.axes() * glam::vec3(-by.x, by.y, 0.0) * units_per_point;
    View { eye: view.eye + step, target: view.target + step, ..view }
}

fn zoom(view: View, factor: f32) -> View {
    // Any nearer, and the eye would round to the target.
    let nearest = (view.target.length() * 1e-4).max(1e-9);
    View { eye: view.target + ((view.eye - view.target) / factor).clamp_length(nearest, 1e9), ..view }
}

pub fn navigate(ui: &Ui, response: &Response, mut view: View) -> View {
    let is_shifted = ui.input(|input| input.modifiers.shift);
    let scroll = if response.contains_pointer() { Scroll::read(ui) } else { Scroll { slide: Vec2::ZERO, zoom: 1.0 } };
    let moved = response.drag_delta() + scroll.slide;
    if moved != Vec2::ZERO {
        let pans = is_shifted || response.dragged_by(PointerButton::Secondary);
        view = if pans { pan(view, moved, response.rect.height()) } else { orbit(view, moved) };
    }
    if scroll.zoom == 1.0 { view } else { zoom(view, scroll.zoom) }
}

/// Takes up a view that the pointer has asked for. Orbiting away from an axis brings the perspective back.
pub fn follow(session: &mut Session, view: View) {
    let has_turned = view.axes().z_axis.distance(session.view.axes().z_axis) > 1e-3;
    session.view = view;
    if has_turned && std::mem::take(&mut session.viewing.is_on_axis) {
        session.view.orthographic = false;
    }
}

/// Looks along an axis with no perspective. Asked for the side that it is on, it goes to the other.
pub fn look_from(session: &mut Session, side: Vec3) {
    let view = session.view;
    let is_there = view.orthographic && view.axes().z_axis.dot(side) < -0.999_999;
    let eye = view.target + if is_there { -side } else { side } * view.eye.distance(view.target);
    session.viewing.is_on_axis |= !view.orthographic;
    session.view = View { eye, orthographic: true, ..view };
}
