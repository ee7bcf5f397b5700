//! The selected node's code, or other text of several lines, in the place of the shader.

use egui::text::LayoutJob;
use egui::{Align, Align2, FontId, Frame, Id, Key, Layout, Margin, Modifiers, ScrollArea, TextEdit, Ui, pos2};
use egui_phosphor::regular as icon;
use pomelo_nodes::code::CODE;
use pomelo_scene::{Name, Pin, Problem};

use crate::requests::Requests;
use crate::theme::Palette;
use crate::{Editor, Session, commands, widgets};

/// The seconds of rest after which typing is tried.
const PAUSE: f64 = 0.6;
/// Longer text, such as a large drawing, would make every frame slow, so it is only loaded from files.
const MOST_BYTES: usize = 1 << 16;
const GUTTER: i8 = 38;

/// Text that has been typed but not yet tried.
struct Typing {
    pin: Pin,
    text: String,
    /// When it last changed, unless it is waiting to be applied by hand.
    since: Option<f64>,
}

#[derive(Default)]
pub struct TextPanel {
    typing: Option<Typing>,
    /// The scene, group and input whose text the field last held.
    held: Option<(u64, Option<Name>, Pin)>,
    /// The selected node, if the panel has been closed for it.
    closed_for: Option<Name>,
}

fn id() -> Id {
    Id::new("text panel")
}

impl Editor {
    pub(crate) fn edit_text(&mut self, node: Name) {
        self.session.selection.set([node]);
        self.text.closed_for = None;
        self.context.memory_mut(|memory| memory.request_focus(id()));
    }
}

impl TextPanel {
    /// The input to show, and its text in the scene.
    pub fn subject<'a>(&mut self, session: &'a Session) -> Option<(Pin, &'a Name)> {
        self.closed_for.take_if(|closed| Some(&*closed) != session.selection.last());
        let node = session.active().filter(|_| self.closed_for.is_none())?;
        node.kind
            .inputs
            .iter()
            .find_map(|input| Some((Pin::new(&node.name, &input.name), widgets::long_text(node, input)?)))
    }

    pub fn show(&mut self, ui: &mut Ui, (pin, applied): (Pin, &Name), session: &Session, out: &mut Requests) {
        let held = Some((session.opened, session.group().cloned(), pin.clone()));
        if self.held != held {
            // Undo in the field must not bring back the text of another node.
            ui.data_mut(|data| data.remove::<egui::text_edit::TextEditState>(id()));
            (self.held, self.typing) = (held, None);
        }
        let draft = session.drafts.get(session.group(), &pin);
        widgets::strip(ui, |ui| {
            widgets::caption(ui, &format!("{}: {}", pin.node, pin.input));
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if widgets::tool(ui, icon::X, "Close the text") {
                    self.closed_for = Some(pin.node.clone());
                }
                let (pin, applied) = (pin.clone(), applied.to_string());
                if widgets::tool(ui, icon::FOLDER_OPEN, "Load from a file…") {
                    out.run(|editor| editor.load_text(pin));
                } else if draft.is_some()
                    && widgets::tool(ui, icon::ARROW_COUNTER_CLOCKWISE, "Back to what last worked")
                {
                    self.typing = None;
                    out.run(|editor| editor.session.set_text(pin, applied));
                }
            });
        });
        let problem = draft.map(|draft| &draft.problem).or(session.problem_on(&pin.node));
        if let Some(problem) = problem {
            let panel = egui::Panel::bottom("text problem").frame(Frame::new().inner_margin(6)).resizable(false);
            panel.show(ui, |ui| widgets::problem(ui, &widgets::sentence(&problem.message)));
        }
        egui::CentralPanel::no_frame().frame(Frame::new().fill(Palette::of(ui).canvas)).show(ui, |ui| {
            let text = self
                .typing
                .as_ref()
                .map(|typing| &typing.text)
                .or(draft.map(|draft| &draft.text))
                .map_or(&**applied, |text| text);
            if text.len() > MOST_BYTES && self.typing.is_none() {
                ui.centered_and_justified(|ui| {
                    ui.weak(format!("{} KiB of text. Load a file to replace it.", text.len() >> 10))
                });
                return;
            }
            let mut text = text.to_owned();
            let is_applied = ui.memory(|memory| memory.has_focus(id()))
                && ui.input_mut(|input| input.consume_key(Modifiers::COMMAND, Key::Enter));
            if show_editor(ui, &mut text, *pin.input == *CODE, problem.and_then(|problem| problem.code_line))
                || is_applied && draft.is_some()
            {
                self.typing = Some(Typing { pin, text, since: Some(ui.input(|input| input.time)) });
            }
            self.try_typing(ui, is_applied || !ui.memory(|memory| memory.has_focus(id())), session, out);
        });
    }

    /// A pause is not enough to take an input away, since that may be halfway through renaming it.
    fn try_typing(&mut self, ui: &Ui, is_finished: bool, session: &Session, out: &mut Requests) {
        let now = ui.input(|input| input.time);
        let Some(typing) = &mut self.typing else { return };
        let has_rested = typing.since.take_if(|since| now - *since >= PAUSE).is_some();
        if !(is_finished || has_rested) {
            typing.since.inspect(|since| ui.ctx().request_repaint_after_secs((since + PAUSE - now) as f32));
            return;
        }
        let (pin, text) = (typing.pin.clone(), typing.text.clone());
        if is_finished || session.keeps_inputs(&pin, &text) {
            self.typing = None;
            out.run(|editor| editor.session.set_text(pin, text));
        } else {
            let message =
                commands::with_key_names(ui, "an input would lose its wire or value. Ctrl+Enter applies the code");
            let problem = Problem::new(message).on_node(session.group(), &pin.node);
            out.run(|editor| editor.session.keep_draft(pin, text, problem));
        }
    }
}

/// Returns whether the text changed.
fn show_editor(ui: &mut Ui, text: &mut String, is_code: bool, wrong_line: Option<usize>) -> bool {
    let (palette, room) = (Palette::of(ui), ui.available_size());
    let mut layouter = |ui: &Ui, text: &dyn egui::TextBuffer, _| {
        let plain = || {
            LayoutJob::simple(
                text.as_str().into(),
                egui::TextStyle::Monospace.resolve(ui.style()),
                palette.text,
                f32::INFINITY,
            )
        };
        ui.painter().layout_job(if is_code { widgets::highlight(ui, text.as_str(), wrong_line) } else { plain() })
    };
    let area = ScrollArea::both().id_salt("text").auto_shrink(false).min_scrolled_height(0.0);
    let shown = area.show(ui, |ui| {
        let frame = Frame::new().inner_margin(Margin { left: GUTTER, ..Margin::same(8) });
        let edit = TextEdit::multiline(text).id(id()).code_editor().frame(frame).min_size(room).desired_width(room.x);
        let shown = edit.layouter(&mut layouter).show(ui);
        for (line, row) in (1..).zip(&shown.galley.rows) {
            let at = pos2(shown.galley_pos.x - 10.0, shown.galley_pos.y + row.rect().center().y);
            let color = if wrong_line == Some(line) { palette.error } else { palette.weak.gamma_multiply(0.6) };
            if ui.clip_rect().y_range().contains(at.y) {
                ui.painter().text(at, Align2::RIGHT_CENTER, line.to_string(), FontId::monospace(10.0), color);
            }
        }
        widgets::labelled(shown.response.response, "Text").changed()
    });
    shown.inner
}
