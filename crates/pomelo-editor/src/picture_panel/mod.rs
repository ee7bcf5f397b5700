//! Exporting a picture or an animation. It is a panel, so that the view can be aimed while it is open, and the scene
//! edited while it works.

mod form;
mod preview;

use std::path::PathBuf;

use egui::{ColorImage, Ui};
use pomelo_render::output::{Output, OutputError};
use pomelo_render::{Gpu, RenderError, Renderer};

use crate::dialogs::Question;
use crate::job::{Job, Progress};
use crate::requests::Requests;
use crate::session::refusal;
use crate::widgets::{self, Field};
use crate::{Editor, Session};
use form::Form;
use preview::Preview;

enum Done {
    Written(PathBuf),
    ToCopy(ColorImage),
}

#[derive(Default)]
pub struct PicturePanel {
    pub is_open: bool,
    form: Form,
    preview: Preview,
    job: Option<Job<Result<Done, OutputError>>>,
    failure: Option<String>,
}

/// It has a device of its own, so that the window never waits for it.
fn draw(output: &Output, path: Option<PathBuf>, progress: &Progress) -> Result<Done, OutputError> {
    let (mut renderer, mut report) = (Renderer::new(&Gpu::open()?)?, |done| progress.report("Drawing", done));
    let Some(path) = path else {
        // egui and the clipboard each take a copy, and the clipboard compresses its own.
        renderer.check_memory(&output.shot, 12)?;
        let picture = renderer.still_with_progress(&output.shot, &mut report)?;
        let size = [picture.width() as usize, picture.height() as usize];
        return Ok(Done::ToCopy(ColorImage::from_rgba_unmultiplied(size, &picture)));
    };
    output.write(&mut renderer, &path, &mut report).map(|()| Done::Written(path))
}

impl Editor {
    pub(crate) fn open_picture_panel(&mut self) {
        (self.pictures.is_open, self.mesh.is_open, self.session.playback.is_playing) = (true, false, false);
    }

    /// With no path, it goes to the clipboard.
    fn start_drawing(&mut self, output: Output, path: Option<PathBuf>) {
        self.pictures.failure = None;
        self.pictures.job = Some(Job::start(&self.context, move |progress| draw(&output, path, progress)));
    }

    /// What the panel asks for, of the scene as it now stands. The panel says why if there is none.
    fn wanted_picture(&mut self) -> Option<Output> {
        self.session.catch_up();
        self.pictures.refusal(&self.session).is_none().then(|| self.pictures.form.output(&self.session))
    }

    fn copy_picture(&mut self) {
        if let Some(output) = self.wanted_picture() {
            self.start_drawing(Output { shot: self.pictures.form.shot(&self.session), ..output }, None);
        }
    }

    fn export_picture(&mut self) {
        let Some(output) = self.wanted_picture() else { return };
        self.ask_for_export_path("Export the picture", ("Pictures", output.format.extensions()), |editor, path| {
            if !editor.can_export_to(output.frame_paths(&path)) {
                return;
            }
            match output.frame_paths(&path).filter(|frame| frame.exists()).count() {
                0 => editor.start_drawing(output, Some(path)),
                count => {
                    let text = format!("That would replace {}.", widgets::count(count, "existing frame"));
                    let question = Question::new("Replace the frames?", text).or("Cancel");
                    editor.dialogs.open(question.answer("Replace", |editor| editor.start_drawing(output, Some(path))));
                }
            }
        });
    }
}

impl PicturePanel {
    pub fn is_busy(&self) -> bool {
        self.preview.is_busy()
    }

    pub fn restart_preview(&mut self) {
        self.preview = Preview::default();
    }

    /// Every frame, whether or not it is open.
    pub fn tend(&mut self, context: &egui::Context, out: &mut Requests) {
        if !self.is_open {
            self.restart_preview();
        }
        let notice = match Job::take(&mut self.job) {
            None => return,
            Some(Ok(Done::Written(path))) => format!("Exported {}", path.display()),
            Some(Ok(Done::ToCopy(image))) => {
                context.copy_image(image);
                "Copied the picture".into()
            }
            Some(Err(OutputError::Render(RenderError::Cancelled))) => "Cancelled".into(),
            // What went wrong must be seen, even if the panel was closed meanwhile.
            Some(Err(error)) => return (self.is_open, self.failure) = (true, Some(error.to_string())),
        };
        out.run(|editor| editor.session.say(notice));
    }

    pub fn show(&mut self, ui: &mut Ui, session: &Session, out: &mut Requests) {
        self.is_open = widgets::export_panel(ui, "picture", |ui| {
            self.form.show(ui, session, out);
            ui.add_space(10.0);
            let refused = self.refusal(session);
            match &self.job {
                Some(job) => job.show(ui),
                None => _ = ui.add_enabled_ui(refused.is_none(), |ui| self.show_buttons(ui, session, out)),
            }
            ui.add_space(10.0);
            refused.iter().chain(&self.failure).for_each(|text| widgets::problem(ui, &widgets::sentence(text)));
            if refused.is_none() {
                self.preview.show(ui, self.form.shot(session));
            }
        });
    }

    fn refusal(&self, session: &Session) -> Option<String> {
        session.problem.as_ref().map(refusal).or(self.form.output(session).check().err())
    }

    fn show_buttons(&self, ui: &mut Ui, session: &Session, out: &mut Requests) {
        let mut line = Field::line(ui, "Actions");
        let [copy, export] = [0, 1].map(|place| line.column(place, 2, "").rect);
        let help = "Put the picture, or the previewed frame, on the clipboard.";
        if !self.form.output(session).shot.layer.is_pass()
            && ui.place(copy, egui::Button::new("Copy")).on_hover_text(help).clicked()
        {
            out.run(Editor::copy_picture);
        }
        if ui.place(export, widgets::main_button(ui, "Export…")).clicked() {
            out.run(Editor::export_picture);
        }
    }
}
