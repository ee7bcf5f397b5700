//! What the panels ask for while they draw, and may only read.

use pomelo_scene::{Edit, Name};

use crate::Editor;

pub type Request = Box<dyn FnOnce(&mut Editor)>;

#[derive(Default)]
pub struct Requests(Vec<Request>);

impl Requests {
    pub fn run(&mut self, request: impl FnOnce(&mut Editor) + 'static) {
        self.0.push(Box::new(request));
    }

    /// Edits the graph that is open.
    pub fn edit(&mut self, edit: Edit) {
        self.run(|editor| editor.session.edit(edit));
    }

    /// Selects a node as a click does: alone, or with Shift or Ctrl held, in or out of the selection.
    pub fn click_node(&mut self, name: &Name, modifiers: egui::Modifiers) {
        let name = name.clone();
        self.run(move |editor| match modifiers.shift || modifiers.command {
            true => editor.session.selection.toggle(name),
            false => editor.session.selection.set([name]),
        });
    }

    pub fn warn(&mut self, message: impl Into<String>) {
        let message = message.into();
        self.run(|editor| editor.session.warn(message));
    }

    pub fn carry_out(self, editor: &mut Editor) {
        if !self.0.is_empty() {
            editor.context.request_repaint();
        }
        self.0.into_iter().for_each(|request| request(editor));
    }
}
