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
    /// Whether something has been cut or copied since the window got the focus.
    pub has_copied: bool,
    /// Whether V's press has come, as a key or as a paste.
    is_v_down: bool,
}

impl Pacing {
    pub fn admit(&mut self, context: &Context, events: &mut Vec<Event>, is_editor_waiting: bool) {
        events.drain(..).for_each(|event| self.enqueue(event));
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

    /// With an empty clipboard, egui-winit reports nothing of Ctrl+V but the release of V. A copy that is still under
    /// way would be missed, so that release stands for a paste of nothing yet.
    fn enqueue(&mut self, event: Event) {
        match event {
            Event::Cut | Event::Copy => self.has_copied = true,
            Event::WindowFocused(_) => self.has_copied = false,
            Event::Paste(_) | Event::Key { key: Key::V, pressed: true, .. } => self.is_v_down = true,
            Event::Key { key: Key::V, pressed: false, .. } => {
                let was_swallowed = !std::mem::take(&mut self.is_v_down);
                self.waiting.extend((was_swallowed && self.has_copied).then(|| Event::Paste(String::new())));
            }
            _ => {}
        }
        self.waiting.push_back(event);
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
