//! Modelling in the viewport.

mod handles;
mod monkey;
mod shelf;
mod views;

use egui::{Key, Modifiers, PointerButton, Pos2, vec2};
use glam::{Mat4, Vec3};

use crate::driver::{CTRL, Driver, Start};

/// A small window that is nearly all viewport, seen from (3, 2.5, 6). Its picture is as quick as can be.
pub fn viewport(fields: &str) -> Driver {
    let scene = format!(
        "camera: (eye: (3, 2.5, 6), target: (0, 0, 0)), render: (look: Classic, shadows: false, aa: 1), {fields}"
    );
    let mut editor = Start { scene: Some(scene), size: vec2(640.0, 480.0), ..Start::default() }.open();
    [Key::Num1, Key::U, Key::B].into_iter().for_each(|key| editor.press(CTRL, key));
    editor.hover(editor.rect("Viewport").right_bottom() - vec2(5.0, 5.0));
    editor
}

#[track_caller]
pub fn assert_near(found: Vec3, expected: Vec3, within: f32) {
    assert!(found.abs_diff_eq(expected, within), "{found} is not {expected}");
}

impl Driver {
    /// Gives where each point of the scene is on the screen.
    pub fn projection(&self) -> impl Fn(Vec3) -> Pos2 + use<> {
        let (view, rect) = (self.session().view, self.rect("Viewport"));
        let eye_from_world = Mat4::look_at_rh(view.eye, view.target, view.axes().y_axis);
        move |point| {
            let point = eye_from_world.transform_point3(point);
            let depth = if view.orthographic { view.eye.distance(view.target) } else { -point.z };
            rect.center() + vec2(point.x, -point.y) / (depth * view.half_height()) * rect.height() / 2.0
        }
    }

    pub fn seen(&self, point: Vec3) -> Pos2 {
        self.projection()(point)
    }

    pub fn vector(&self, node: &str, input: &str) -> Vec3 {
        self.value(node, input).components().unwrap()
    }

    pub fn click_on(&mut self, point: Vec3) {
        self.click_at(self.seen(point));
    }

    /// Drags between two points of the scene.
    pub fn pull(&mut self, modifiers: Modifiers, from: Vec3, to: Vec3) {
        let (from, to) = (self.seen(from), self.seen(to));
        self.stroke(PointerButton::Primary, modifiers, &[from, from.lerp(to, 0.5), to]);
    }

    /// The colour of the picture at a point of the scene.
    pub fn color_at(&mut self, point: Vec3) -> [u8; 3] {
        let at = self.seen(point);
        let [red, green, blue, _] = self.window()[(at.x as u32, at.y as u32)].0;
        [red, green, blue]
    }
}
