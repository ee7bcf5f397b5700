//! Exporting a mesh. It is a panel, so that the view can be turned and the scene edited while it is open or working.

mod cut_box;
mod form;

use std::path::{Path, PathBuf};

use egui::Ui;
use pomelo_field::Program;
use pomelo_mesh::{Format, MeshError, Options, Summary, Watch};
use pomelo_nodes::Aabb;
use pomelo_scene::{Scene, write_atomically};

use crate::background::Background;
use crate::job::Job;
use crate::requests::Requests;
use crate::widgets::{self, Field};
use crate::{Editor, Session};
use form::Form;

/// Tells one state of the scene from another.
#[derive(Clone, Copy, PartialEq)]
struct Moment {
    opened: u64,
    revision: u64,
    time: f32,
}

impl Moment {
    fn of(session: &Session) -> Self {
        Self { opened: session.opened, revision: session.history().revision(), time: session.playback.time }
    }
}

struct Outcome {
    /// What it was made from.
    source: (Moment, Options),
    path: Option<PathBuf>,
    result: Result<Summary, MeshError>,
}

#[derive(Default)]
pub struct MeshPanel {
    pub is_open: bool,
    form: Form,
    /// The box that an endless scene gets by itself, and when it was last looked for.
    automatic_cut: Option<Aabb>,
    looked_at: Option<Moment>,
    looking: Background<Option<Aabb>>,
    job: Option<Job<Outcome>>,
    outcome: Option<Outcome>,
}

fn make(scene: &Scene, options: &Options, file: Option<(&Path, Format)>, watch: Watch) -> Result<Summary, MeshError> {
    let (mesh, summary) = pomelo_mesh::build(&Program::lower(scene)?, options, watch)?;
    let Some((path, format)) = file else { return Ok(summary) };
    write_atomically(path, |file| format.write(&mesh, scene.unit_mm, file, watch)).map(|()| summary)
}

impl Outcome {
    fn failure(&self) -> Option<String> {
        Some(match (self.result.as_ref().err()?, &self.path) {
            (MeshError::Write(error), Some(path)) => format!("Cannot write {}: {error}", path.display()),
            (MeshError::Scene(problem), _) => crate::session::refusal(problem),
            (error, _) => widgets::sentence(&error.to_string()),
        })
    }
}

impl Editor {
    pub(crate) fn open_mesh_panel(&mut self) {
        // A mesh is of one moment.
        (self.mesh.is_open, self.pictures.is_open, self.session.playback.is_playing) = (true, false, false);
    }

    fn export_mesh(&mut self) {
        let endings = self.mesh.form.format.extensions();
        self.ask_for_export_path("Export the mesh", ("Meshes", endings), |editor, path| {
            editor.start_meshing(Some(path))
        });
    }

    /// With no path, only the summary is made.
    fn start_meshing(&mut self, path: Option<PathBuf>) {
        let (scene, format) = (self.session.scene().clone(), self.mesh.form.format);
        let source = (Moment::of(&self.session), self.mesh.form.options(&self.session));
        self.mesh.job = Some(Job::start(&self.context, move |progress| {
            let file = path.as_deref().map(|path| (path, format));
            let result = make(&scene, &source.1, file, &|stage, done| progress.report(stage, done));
            Outcome { source, path, result }
        }));
    }
}

impl MeshPanel {
    /// Every frame, whether or not it is open.
    pub fn tend(&mut self, context: &egui::Context, session: &Session, out: &mut Requests) {
        let now = Moment::of(session);
        if self.looked_at.take_if(|before| before.opened != now.opened).is_some() {
            (self.form.cut, self.automatic_cut, self.outcome) = (None, None, None);
        }
        self.automatic_cut = self.looking.take().unwrap_or(self.automatic_cut);
        if self.is_open && !self.looking.is_busy() && self.looked_at.replace(now) != Some(now) {
            let scene = session.scene().clone();
            self.looking
                .start(context, move || pomelo_mesh::automatic_cut(&Program::lower(&scene).ok()?, now.time).ok()?);
        }
        let Some(outcome) = Job::take(&mut self.job) else { return };
        match (&outcome.result, &outcome.path) {
            (Err(MeshError::Cancelled), _) => return out.run(|editor| editor.session.say("Cancelled")),
            (Ok(summary), Some(path)) => {
                // What went wrong must be seen, even if the panel was closed meanwhile.
                self.is_open |= !summary.warnings(session.scene().unit_mm).is_empty();
                let notice = format!("Exported {}", path.display());
                out.run(|editor| editor.session.say(notice));
            }
            (result, _) => self.is_open |= result.is_err(),
        }
        self.outcome = Some(outcome);
    }

    pub fn show(&mut self, ui: &mut Ui, session: &Session, out: &mut Requests) {
        self.is_open = widgets::export_panel(ui, "mesh", |ui| {
            self.form.show(ui, session, self.automatic_cut, out);
            ui.add_space(10.0);
            match &self.job {
                Some(job) => job.show(ui),
                None => show_buttons(ui, out),
            }
            self.show_outcome(ui, session);
        });
    }

    fn show_outcome(&self, ui: &mut Ui, session: &Session) {
        let Some(outcome) = &self.outcome else { return };
        let is_current = outcome.source == (Moment::of(session), self.form.options(session));
        widgets::section(ui, if is_current { "Result" } else { "Result, before the last change" });
        outcome.failure().inspect(|failure| widgets::problem(ui, failure));
        let Ok(summary) = &outcome.result else { return };
        let unit_mm = session.scene().unit_mm;
        egui::Grid::new("summary").num_columns(2).min_col_width(ui.available_width() * 0.3).show(ui, |ui| {
            for (label, value) in summary.lines(unit_mm) {
                ui.weak(label);
                ui.add(egui::Label::new(value).wrap());
                ui.end_row();
            }
        });
        summary.warnings(unit_mm).iter().for_each(|warning| widgets::problem(ui, &widgets::sentence(warning)));
    }

    /// The cut box and the thinnest wall and gap, over the picture at `viewport`.
    pub fn show_over(&mut self, ui: &mut Ui, viewport: egui::Rect, session: &Session) {
        let lens = crate::viewport::Lens::new(session.view, viewport, session.setup().framing);
        if let Some(cut) = self.form.cut.or(self.automatic_cut) {
            self.form.cut = cut_box::show(ui, &lens, cut).or(self.form.cut);
        }
        if let Some(Outcome { result: Ok(Summary { thinnest, .. }), .. }) = &self.outcome {
            thinnest.wall.inspect(|wall| cut_box::mark(ui, &lens, wall.at, "Thin wall"));
            thinnest.gap.inspect(|gap| cut_box::mark(ui, &lens, gap.at, "Narrow gap"));
        }
    }
}

fn show_buttons(ui: &mut Ui, out: &mut Requests) {
    let mut line = Field::line(ui, "Actions");
    let [check, export] = [0, 1].map(|place| line.column(place, 2, "").rect);
    if ui
        .place(check, egui::Button::new("Check"))
        .on_hover_text("Make the mesh and its summary, but no file.")
        .clicked()
    {
        out.run(|editor| editor.start_meshing(None));
    }
    if ui.place(export, widgets::main_button(ui, "Export…")).clicked() {
        out.run(Editor::export_mesh);
    }
}
