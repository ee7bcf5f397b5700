//! What a wheel or a trackpad asks of a view.

use egui::{Event, MouseWheelUnit, Ui, Vec2};

/// A wheel zooms. Two fingers slide, and pinch to zoom.
pub struct Scroll {
    /// In points.
    pub slide: Vec2,
    /// Above 1 to come closer.
    pub zoom: f32,
}

impl Scroll {
    pub fn read(ui: &Ui) -> Self {
        const ZOOM_PER_NOTCH: f32 = 1.15;
        const POINTS_PER_NOTCH: f32 = 40.0;
        let mut scroll = Self { slide: Vec2::ZERO, zoom: 1.0 };
        ui.input(|input| {
            for event in &input.events {
                match *event {
                    Event::MouseWheel { unit: MouseWheelUnit::Point, delta, modifiers, .. } => {
                        match modifiers.command {
                            true => scroll.zoom *= ZOOM_PER_NOTCH.powf(delta.y / POINTS_PER_NOTCH),
                            false => scroll.slide += delta,
                        }
                    }
                    Event::MouseWheel { delta, .. } => {
                        scroll.zoom *= ZOOM_PER_NOTCH.powf(delta.y);
                        scroll.slide.x += delta.x * POINTS_PER_NOTCH;
                    }
                    Event::Zoom(factor) => scroll.zoom *= factor,
                    _ => {}
                }
            }
        });
        scroll
    }
}
