//! Text of several lines, such as a code node's.

use egui::{Key, Modifiers, ScrollArea, TextEdit, Ui};
use pomelo_nodes::Value;
use pomelo_scene::{Edit, Pin};

use crate::requests::Requests;
use crate::{Session, widgets};

#[derive(Default)]
pub struct CodeEditor {}

impl CodeEditor {
    pub fn show(&mut self, ui: &mut Ui, pin: Pin, text: &str, _session: &Session, out: &mut Requests) {
        let id = ui.id().with(&pin.input);
        let typed = widgets::draft(ui, id, text, |ui, draft| {
            if ui.input_mut(|input| input.consume_key(Modifiers::COMMAND, Key::Enter)) {
                ui.memory_mut(|memory| memory.surrender_focus(id));
            }
            let mut layouter = |ui: &Ui, code: &dyn egui::TextBuffer, _| {
                ui.painter().layout_job(widgets::highlight(ui, code.as_str(), None))
            };
            ScrollArea::horizontal()
                .show(ui, |ui| ui.add(TextEdit::multiline(draft).id(id).code_editor().layouter(&mut layouter)));
        });
        if let Some(typed) = typed {
            out.edit(Edit::SetValue(pin, Some(Value::Text(typed.into()))));
        }
    }
}
