//! What takes over the window until it is answered.

mod path;
mod picker;
mod question;
mod shader;
mod shortcuts;
mod waiting;

use egui::{Context, Frame, Id, Modal, Ui};

use crate::Session;
use crate::requests::Requests;
pub use path::PathQuery;
pub use picker::{Choice, Picker};
pub use question::Question;
pub use shader::ShaderChoice;
pub use shortcuts::ShortcutSheet;

pub trait Dialog {
    /// Returns whether it stays open.
    fn show(&mut self, context: &Context, session: &Session, out: &mut Requests) -> bool;

    /// Whether it will end by itself.
    fn is_waiting(&self) -> bool {
        false
    }
}

pub struct Dialogs {
    /// Only the last is shown.
    open: Vec<Box<dyn Dialog>>,
    has_native: bool,
}

impl Dialogs {
    pub fn new(has_native: bool) -> Self {
        Self { open: Vec::new(), has_native }
    }

    pub fn open(&mut self, dialog: impl Dialog + 'static) {
        self.open.push(Box::new(dialog));
    }

    pub fn is_open(&self) -> bool {
        !self.open.is_empty()
    }

    pub fn is_waiting(&self) -> bool {
        self.open.last().is_some_and(|dialog| dialog.is_waiting())
    }

    pub fn show(&mut self, context: &Context, session: &Session, out: &mut Requests) {
        if self.open.pop_if(|dialog| !dialog.show(context, session, out)).is_some() {
            context.request_repaint();
        }
    }
}

/// A box in the middle of the window. Returns whether it stays open, which `ui.close()` and Escape end.
pub fn modal(context: &Context, title: &str, width: f32, contents: impl FnOnce(&mut Ui)) -> bool {
    let modal = Modal::new(Id::new(("dialog", title))).frame(Frame::window(&context.global_style()));
    let shown = modal.show(context, |ui| {
        ui.set_width(width.min(context.content_rect().width() - 60.0));
        ui.spacing_mut().item_spacing.y = 8.0;
        ui.heading(title);
        contents(ui);
    });
    !shown.should_close()
}

/// A row of buttons, of which the first is the one that Enter presses. Returns the one that was pressed.
pub fn buttons<'a>(ui: &mut Ui, labels: impl IntoIterator<Item = &'a str>) -> Option<usize> {
    let mut pressed = None;
    ui.add_space(6.0);
    ui.allocate_ui_with_layout(
        egui::vec2(ui.available_width(), 28.0),
        egui::Layout::right_to_left(egui::Align::Center),
        |ui| {
            for (index, label) in labels.into_iter().enumerate() {
                let button = match index {
                    0 => crate::widgets::main_button(ui, label),
                    _ => egui::Button::new(label),
                };
                ui.spacing_mut().button_padding = egui::vec2(14.0, 5.0);
                if ui.add(button).clicked() {
                    pressed = Some(index);
                }
            }
        },
    );
    pressed.or_else(|| ui.input(|input| input.key_pressed(egui::Key::Enter)).then_some(0))
}
