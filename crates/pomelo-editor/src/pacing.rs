//! Input in the order that it happened, however slow the frames are.
//!
//! egui judges a whole frame's events against the state at its start. So keys typed quickly after Space would be taken
//! for shortcuts before the search opened, and a quick drag would start where it ended. Events that follow a press
//! therefore wait for the next frame, and all wait while the editor does.

use std::collections::VecDeque;

use egui::{Context, Event, Key};

#[derive(Default)]
pub struct Pacing {
    waiting: VecDeque<Event>,
    /// What a press opens takes a frame to appear before it can be typed into.
    is_resting: bool,
}

impl Pacing {
    pub fn admit(&mut self, context: &Context, events: &mut Vec<Event>, is_editor_waiting: bool) {
        self.waiting.extend(events.drain(..));
        if is_editor_waiting {
            // The dialog that says so is gone a frame after the wait.
            self.is_resting = true;
            return;
        }
        if !std::mem::take(&mut self.is_resting) {
            let is_typing = context.text_edit_focused();
            let is_decisive = |event: &Event| match event {
                Event::PointerButton { .. } | Event::Copy | Event::Cut | Event::Paste(_) => true,
                Event::Key { key, pressed: true, modifiers, .. } => {
                    !is_typing || modifiers.command || matches!(key, Key::Enter | Key::Tab | Key::Escape)
                }
                _ => false,
            };
            let count = match self.waiting.iter().position(is_decisive) {
                Some(0) => {
                    self.is_resting = true;
                    1 + usize::from(matches!(self.waiting.get(1), Some(Event::Text(_))))
                }
                Some(before) => before,
                None => self.waiting.len(),
            };
            events.extend(self.waiting.drain(..count));
        }
        if self.is_resting || !self.waiting.is_empty() {
            context.request_repaint();
        }
    }

    /// Whether all input so far has had its effect.
    pub fn is_idle(&self) -> bool {
        self.waiting.is_empty() && !self.is_resting
    }

    /// Pastes that are still waiting read the clipboard before this was on it.
    pub fn note_copied(&mut self, text: &str) {
        for event in &mut self.waiting {
            if let Event::Paste(stale) = event {
                *stale = text.into();
            }
        }
    }
}
