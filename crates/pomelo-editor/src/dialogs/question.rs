//! A message, with a button for each answer.

use egui::{Context, ScrollArea};

use super::{Dialog, buttons, modal};
use crate::requests::{Request, Requests};
use crate::{Editor, Session};

pub struct Question {
    title: String,
    text: String,
    answers: Vec<(&'static str, Request)>,
}

impl Question {
    pub fn new(title: impl Into<String>, text: impl ToString) -> Self {
        Self { title: title.into(), text: text.to_string(), answers: Vec::new() }
    }

    /// The first answer is the one that Enter gives, so it must lose nothing. Escape gives none.
    pub fn answer(mut self, label: &'static str, then: impl FnOnce(&mut Editor) + 'static) -> Self {
        self.answers.push((label, Box::new(then)));
        self
    }

    pub fn or(self, label: &'static str) -> Self {
        self.answer(label, |_| {})
    }
}

impl Dialog for Question {
    fn show(&mut self, context: &Context, _: &Session, out: &mut Requests) -> bool {
        modal(context, &self.title, 440.0, |ui| {
            ScrollArea::vertical()
                .max_height(320.0)
                .show(ui, |ui| ui.add(egui::Label::new(&self.text).selectable(true)));
            if let Some(index) = buttons(ui, self.answers.iter().map(|(label, _)| *label)) {
                out.run(self.answers.remove(index).1);
                ui.close();
            }
        })
    }
}

impl Editor {
    pub(crate) fn tell(&mut self, title: &str, text: impl ToString) {
        let text = text.to_string();
        self.fonts.cover(&text);
        self.dialogs.open(Question::new(title, text).or("OK"));
    }
}
