//! Numbers, which are dragged sideways or clicked and typed.

use egui::{Align, CursorIcon, Sense};
use glam::Vec3;
use pomelo_nodes::{Input, Unit};

use super::{Field, evaluate, paint_text};
use crate::Session;
use crate::requests::Requests;
use crate::theme::Palette;

/// How a number answers to dragging.
#[derive(Clone, Copy)]
pub struct Scrub {
    /// The change for each point that the pointer moves.
    pub speed: f32,
    /// Where dragging stops.
    pub range: (f32, f32),
    /// What may be typed.
    pub limits: (f32, f32),
    pub is_whole: bool,
    pub suffix: &'static str,
    /// For a length: millimetres per unit.
    pub unit_mm: Option<f32>,
}

impl Scrub {
    pub fn new(speed: f32) -> Self {
        let any = (f32::NEG_INFINITY, f32::INFINITY);
        Self { speed, range: any, limits: any, is_whole: false, suffix: "", unit_mm: None }
    }

    pub fn between(low: f32, high: f32) -> Self {
        Self { range: (low, high), ..Self::new(high / 200.0 - low / 200.0) }
    }

    pub fn at_least(self, low: f32) -> Self {
        Self { range: (low, self.range.1), ..self }
    }

    /// Dragging stops at these, and a number that is typed beyond them is refused.
    pub fn only(self, low: f32, high: f32) -> Self {
        Self { range: (low, high), limits: (low, high), ..self }
    }

    pub fn whole(self) -> Self {
        Self { is_whole: true, ..self }
    }

    /// A length in a model of this radius.
    pub fn length(radius: f32) -> Self {
        Self::new(radius * 0.004)
    }

    /// A length in the scene, which is also shown, and may be typed, in millimetres.
    pub fn measured(session: &Session) -> Self {
        Self { unit_mm: Some(session.scene().unit_mm), ..Self::length(session.setup().radius()) }
    }

    pub fn of(input: &Input, session: &Session) -> Self {
        let (low, high) = input.range;
        let scrub = match input.unit {
            Unit::Length => Self::measured(session),
            Unit::Degrees => Self { suffix: "°", ..Self::new(1.0) },
            Unit::Count => Self::new(0.06).whole(),
            Unit::None if (high - low).is_finite() => Self::between(low, high),
            Unit::None | Unit::Scale => Self::new(0.01),
        };
        Self { range: input.range, ..scrub }
    }
}

/// The number in about this many letters.
fn abridged(number: f32, letters: usize) -> String {
    let trimmed = |decimals: usize| {
        let text = format!("{:.decimals$}", number + 0.0);
        if decimals == 0 { text } else { text.trim_end_matches('0').trim_end_matches('.').into() }
    };
    let exact = (number + 0.0).to_string();
    let fitting = [exact].into_iter().chain((0..=5).rev().map(trimmed)).find(|text| text.len() <= letters.min(8));
    let says_something = |text: &String| number == 0.0 || text.contains(|digit| ('1'..='9').contains(&digit));
    fitting.filter(says_something).unwrap_or_else(|| format!("{number:.0e}"))
}

impl Field<'_> {
    pub fn number(&mut self, value: f32, scrub: Scrub, out: &mut Requests) -> Option<f32> {
        let id = self.id();
        let is_typing = self.ui.memory_mut(|memory| {
            memory.interested_in_focus(id, self.ui.layer_id());
            memory.has_focus(id) || memory.had_focus_last_frame(id)
        });
        if is_typing {
            let typed = self.text(&value.to_string())?;
            let number = match (typed.trim_end().strip_suffix("mm"), scrub.unit_mm) {
                (Some(millimetres), Some(unit_mm)) => evaluate(&format!("({millimetres}) / {unit_mm}")),
                _ => evaluate(&typed).map(|number| if scrub.is_whole { number.round() } else { number }),
            };
            match (number, scrub.limits) {
                (None, _) => out.warn(format!("{typed:?} is not a number, or arithmetic that gives one")),
                (Some(number), (low, _)) if number < low => {
                    out.warn(format!("{number} is too little: the least is {low}"))
                }
                (Some(number), (_, high)) if number > high => {
                    out.warn(format!("{number} is too much: the most is {high}"))
                }
                _ => return number,
            }
            return None;
        }
        let (response, palette) = (
            self.well(Sense::click_and_drag()).on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal),
            Palette::of(self.ui),
        );
        let (low, high) = scrub.range;
        if (high - low).is_finite() && high > low && !scrub.is_whole {
            let filled = self
                .rect
                .with_max_x(self.rect.left() + self.rect.width() * ((value - low) / (high - low)).clamp(0.0, 1.0));
            self.ui.painter().with_clip_rect(filled).rect_filled(
                self.rect,
                self.radius(),
                palette.accent.gamma_multiply(0.2),
            );
        }
        let letters = (self.rect.width() / (0.6 * self.text_size)) as usize;
        let mut text = abridged(value, letters.saturating_sub(scrub.suffix.chars().count()).max(3)) + scrub.suffix;
        if let Some(unit_mm) = scrub.unit_mm.filter(|&unit_mm| unit_mm != 1.0) {
            let millimetres = abridged(value * unit_mm, 7) + " mm";
            let both = format!("{text}  ({millimetres})");
            if both.len() <= letters {
                text = both;
            } else if response.hovered() || response.dragged() {
                response.show_tooltip_text(millimetres);
            }
        }
        paint_text(self.ui.painter(), self.rect.expand(4.0), Align::Center, &text, self.font(), palette.text);
        if response.clicked() {
            self.focus(&value.to_string());
        }
        if !response.dragged_by(egui::PointerButton::Primary) {
            return None;
        }
        // The speed is kept from the start of the drag, since it may depend on the model that the drag is changing.
        let drag = egui::Id::new("dragged number");
        let kept = self.ui.data(|data| data.get_temp::<(f64, f64)>(drag)).filter(|_| !response.drag_started());
        let (exact, speed) = kept.unwrap_or((value.into(), f64::from(scrub.speed).max(1e-12)));
        let pace = if self.ui.input(|input| input.modifiers.shift) { speed / 10.0 } else { speed };
        let moved = f64::from(response.drag_delta().x);
        let exact = (exact + moved * pace).clamp(low.min(value).into(), high.max(value).into());
        self.ui.data_mut(|data| data.insert_temp(drag, (exact, speed)));
        let step = if scrub.is_whole { 1.0 } else { 10f64.powf((pace * 1.001).log10().floor()) };
        let rounded = (((exact / step).round() * step) as f32 + 0.0).clamp(low.min(value), high.max(value));
        (moved != 0.0 && rounded != value).then_some(rounded)
    }

    pub fn vector(&mut self, value: Vec3, scrub: Scrub, out: &mut Requests) -> Option<Vec3> {
        self.components(value, 3, scrub, out)
    }

    /// The first `count` of a vector. With Alt held, a change goes to all of them.
    pub fn components(&mut self, value: Vec3, count: usize, scrub: Scrub, out: &mut Requests) -> Option<Vec3> {
        let mut result = None;
        for (axis, name) in ["x", "y", "z"].into_iter().enumerate().take(count) {
            if let Some(number) = self.column(axis, count, name).number(value[axis], scrub, out) {
                let changed = if self.ui.input(|input| input.modifiers.alt) { 0..count } else { axis..axis + 1 };
                changed.for_each(|axis| result.get_or_insert(value)[axis] = number);
            }
        }
        result
    }
}
