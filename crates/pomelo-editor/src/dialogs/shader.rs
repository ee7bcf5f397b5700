//! Exporting a shader: the targets, and the text that each gives.

use std::io::Write;
use std::sync::Arc;

use egui::{Context, Frame, Label, ScrollArea, Ui};
use pomelo_codegen::{Prefix, Target};
use pomelo_field::{Program, Setup};
use pomelo_scene::write_atomically;

use super::{Dialog, buttons, modal};
use crate::background::Background;
use crate::requests::Requests;
use crate::session::refusal;
use crate::theme::{Palette, RADIUS};
use crate::widgets::{self, Field};
use crate::{Editor, Session};

/// The rest of a longer line is left out of the preview.
const MOST_LETTERS: usize = 400;

/// What was last chosen.
#[derive(Clone, PartialEq)]
pub struct ShaderChoice {
    target: Target,
    prefix: String,
}

impl Default for ShaderChoice {
    fn default() -> Self {
        Self { target: Target::default(), prefix: Prefix::default().to_string() }
    }
}

struct ShaderDialog {
    scene: Result<(Arc<Program>, Setup), String>,
    choice: ShaderChoice,
    /// What the newest job was started for.
    asked: Option<ShaderChoice>,
    job: Background<Result<String, String>>,
    text: Result<String, String>,
    /// A button that waits for the text.
    pressed: Option<usize>,
}

impl Editor {
    pub(crate) fn export_shader(&mut self) {
        self.session.catch_up();
        let session = &self.session;
        self.dialogs.open(ShaderDialog {
            scene: session
                .problem
                .as_ref()
                .map_or(Ok((session.program.clone(), session.setup())), |it| Err(refusal(it))),
            choice: self.shader_choice.clone(),
            asked: None,
            job: Background::default(),
            text: Ok(String::new()),
            pressed: None,
        });
    }

    fn save_shader(&mut self, target: Target, text: String) {
        self.ask_for_export_path("Export the shader", (target.title(), target.extensions()), move |editor, path| {
            match write_atomically(&path, |file| file.write_all(text.as_bytes())) {
                Ok(()) => editor.session.say(format!("Exported {}", path.display())),
                Err(error) => editor.tell("The shader was not exported", format!("{}: {error}", path.display())),
            }
        });
    }
}

impl ShaderDialog {
    /// Returns whether the text is that of the choice.
    fn refresh(&mut self, context: &Context, out: &mut Requests) -> bool {
        if let Some(text) = self.job.take() {
            self.text = text;
        }
        if self.asked.as_ref() != Some(&self.choice) {
            let (scene, choice) = (self.scene.clone(), self.asked.insert(self.choice.clone()).clone());
            let ShaderChoice { target, prefix } = choice.clone();
            out.run(|editor| editor.shader_choice = choice);
            self.job.start(context, move || {
                let ((program, setup), prefix) =
                    (scene?, if target.is_library() { prefix.trim().parse()? } else { Prefix::default() });
                pomelo_codegen::export(&program, &setup, target, &prefix).map_err(|problem| refusal(&problem))
            });
        }
        !self.job.is_busy()
    }

    fn show_choice(&mut self, ui: &mut Ui) {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().button_padding = egui::vec2(9.0, 4.0);
            for target in Target::ALL {
                if widgets::flat_button(ui, target.title(), target == self.choice.target).clicked() {
                    self.choice.target = target;
                }
            }
        });
        let mut line = Field::line(ui, "Target");
        if self.choice.target.is_library() {
            let typed = line.split_right(150.0, "prefix").text(&self.choice.prefix);
            self.choice.prefix = typed.unwrap_or(std::mem::take(&mut self.choice.prefix));
            let color = Palette::of(line.ui).text;
            line.split_right(44.0, "label").label("Prefix", color);
        }
        let color = Palette::of(line.ui).weak;
        line.label(self.choice.target.summary(), color);
    }

    fn show_text(&self, ui: &mut Ui) {
        let height = (ui.ctx().content_rect().height() - 270.0).clamp(60.0, 560.0);
        Frame::new().fill(Palette::of(ui).canvas).corner_radius(RADIUS).inner_margin(8).show(ui, |ui| {
            ui.set_min_size(egui::vec2(ui.available_width(), height));
            let lines: Vec<_> = match &self.text {
                Ok(text) => text.lines().collect(),
                Err(message) => return widgets::problem(ui, &widgets::sentence(message)),
            };
            ui.spacing_mut().item_spacing.y = 2.0;
            let area = ScrollArea::both().id_salt(self.choice.target).max_height(height).auto_shrink(false);
            area.show_rows(ui, ui.text_style_height(&egui::TextStyle::Monospace), lines.len(), |ui, shown| {
                for line in &lines[shown] {
                    let line: String = line.chars().take(MOST_LETTERS).collect();
                    ui.add(Label::new(widgets::highlight(ui, &line, None)).extend());
                }
            });
        });
    }
}

impl Dialog for ShaderDialog {
    fn show(&mut self, context: &Context, _: &Session, out: &mut Requests) -> bool {
        modal(context, "Export shader", 820.0, |ui| {
            let was_typing = context.text_edit_focused();
            self.show_choice(ui);
            let is_current = self.refresh(context, out);
            self.show_text(ui);
            // Enter in the prefix only ends the typing.
            self.pressed = buttons(ui, ["Export…", "Copy", "Close"]).filter(|_| !was_typing).or(self.pressed);
            let target = self.choice.target;
            match (self.pressed.take_if(|&mut button| is_current || button == 2), &self.text) {
                (Some(0), Ok(text)) => {
                    let text = text.clone();
                    out.run(move |editor| editor.save_shader(target, text));
                }
                (Some(1), Ok(text)) => {
                    context.copy_text(text.clone());
                    out.run(|editor| editor.session.say("Copied the shader"));
                }
                (Some(2), _) => {}
                _ => return,
            }
            ui.close();
        })
    }
}
