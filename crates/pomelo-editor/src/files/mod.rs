//! Opening and saving, so that no work is lost unasked.

mod exchange;
mod lists;
mod recovery;
mod watch;

use std::path::{Path, PathBuf};
use std::rc::Rc;

use egui::{Context, ViewportCommand};
use pomelo_scene::Scene;

use crate::Editor;
use crate::dialogs::{PathQuery, Question};
pub use lists::{examples, recent};
use recovery::Recovery;
use watch::Watch;

const SCENES: (&str, &[&str]) = ("Pomelo scenes", &["ron"]);

pub struct Files {
    recovery: Option<Recovery>,
    watch: Watch,
    /// The scene and the revisions of it and its drafts that recovery was last told of, and whether that was unsaved.
    protected: Option<([u64; 3], bool)>,
    may_close: bool,
}

impl Files {
    pub fn new(context: &Context, recovery_folder: Option<PathBuf>) -> Self {
        Self {
            recovery: recovery_folder.map(Recovery::new),
            watch: Watch::new(context),
            protected: None,
            may_close: false,
        }
    }
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

impl Editor {
    pub(crate) fn show_scene(&mut self, scene: Scene, title: String, path: Option<PathBuf>) {
        self.fonts.cover(&(scene.to_ron() + &title));
        self.files.watch.accept(path.as_deref());
        self.session.open(scene, title, path);
    }

    pub(crate) fn show_file(&mut self, scene: Scene, path: &Path) {
        let path = std::path::absolute(path).unwrap_or(path.into());
        self.session.preferences.remember(&path);
        self.show_scene(scene, name_of(&path), Some(path));
    }

    /// Runs `then` once any unsaved work has been saved or given up.
    pub(crate) fn unless_work_is_lost(&mut self, then: impl Fn(&mut Editor) + 'static) {
        if !self.session.is_unsaved() {
            return then(self);
        }
        let (then, title) = (Rc::new(then), format!("Save the changes to {}?", self.session.title));
        let after_saving = then.clone();
        let question = Question::new(title, "If you don't, they will be lost.")
            .answer("Save", |editor| editor.save_then(move |editor| after_saving(editor)))
            .or("Cancel")
            .answer("Don't save", move |editor| then(editor));
        self.dialogs.open(question);
    }

    pub(crate) fn open(&mut self) {
        self.ask_for_path(PathQuery { title: "Open a scene", filter: SCENES, is_saving: false }, Self::open_path);
    }

    /// A file that is refused leaves the open scene as it is.
    fn open_path(&mut self, path: PathBuf) {
        let load = move |editor: &mut Self| {
            Scene::load(&path)
                .map(|scene| (scene, path.clone()))
                .map_err(|error| editor.tell("The scene cannot be opened", error))
        };
        // It is read again after the question, since saving may have changed it.
        if !self.session.is_unsaved() || load(self).is_ok() {
            self.unless_work_is_lost(move |editor| {
                _ = load(editor).map(|(scene, path)| editor.show_file(scene, &path))
            });
        }
    }

    pub(crate) fn save_then(&mut self, then: impl FnOnce(&mut Editor) + 'static) {
        match self.session.path.clone() {
            Some(path) => self.save_to(path, then),
            None => self.save_as_then(then),
        }
    }

    pub(crate) fn save_as_then(&mut self, then: impl FnOnce(&mut Editor) + 'static) {
        let query = PathQuery { title: "Save the scene", filter: SCENES, is_saving: true };
        self.ask_for_path(query, |editor, path| editor.save_to(path, then));
    }

    fn save_to(&mut self, path: PathBuf, then: impl FnOnce(&mut Editor) + 'static) {
        if let Err(error) = self.session.scene_with_view().save(&path) {
            let question = Question::new(
                "The scene was not saved",
                format!("{error}\n\nIt is still open, with all your changes."),
            );
            return self
                .dialogs
                .open(question.answer("Save elsewhere…", |editor| editor.save_as_then(then)).or("Cancel"));
        }
        self.files.watch.accept(Some(&path));
        self.fonts.cover(&name_of(&path));
        let session = &mut self.session;
        session.end_step();
        session.set_saved(true);
        session.preferences.remember(&path);
        match session.drafts.problem() {
            Some(_) => {
                session.warn("Saved with the last code that worked. The code with the error is in its node's note")
            }
            None => session.say(format!("Saved {}", path.display())),
        }
        (session.title, session.path) = (name_of(&path), Some(path));
        then(self);
    }

    pub(crate) fn quit(&mut self) {
        self.unless_work_is_lost(|editor| {
            editor.files.may_close = true;
            editor.context.send_viewport_cmd(ViewportCommand::Close);
        });
    }

    /// Answers to what has happened outside: a close request, a dropped file, a change on disk.
    pub(crate) fn tend_files(&mut self) {
        let is_unsaved = self.session.is_unsaved() && !self.files.may_close;
        if is_unsaved && self.context.input(|input| input.viewport().close_requested()) {
            self.context.send_viewport_cmd(ViewportCommand::CancelClose);
            if !self.dialogs.is_open() {
                self.quit();
            }
        }
        if let Some(path) =
            self.context.input(|input| input.raw.dropped_files.first().map(|file| file.path().to_owned()))
        {
            match path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("svg")) {
                true => self.add_drawing(&path),
                false => self.open_path(path),
            }
            self.context.request_repaint();
        }
        if !self.dialogs.is_open() && self.files.watch.take_change() {
            self.answer_change_on_disk();
            self.context.request_repaint();
        }
        self.protect_work();
    }

    fn answer_change_on_disk(&mut self) {
        if !self.session.is_unsaved() {
            return self.reload();
        }
        self.session.set_saved(false);
        let text = "Another program has changed the file, and you have changes here that are not saved. Undo takes back a reload.";
        let question = Question::new(format!("{} has changed on disk", self.session.title), text);
        self.dialogs.open(question.or("Keep my changes").answer("Reload", Self::reload));
    }

    /// Reloading is a step that can be undone, and keeps the view.
    fn reload(&mut self) {
        let Some(path) = &self.session.path else { return };
        match Scene::load(path) {
            Ok(scene) => {
                self.fonts.cover(&scene.to_ron());
                self.session.change_history(|history| history.record(scene));
                self.session.end_step();
                self.session.set_saved(true);
                self.session.say(format!("Reloaded {}, which changed on disk", self.session.title));
            }
            Err(error) => {
                // A file that is only broken will be reloaded once it is mended. One that is gone leaves this the only copy.
                if !path.exists() {
                    self.session.set_saved(false);
                }
                self.session.warn(format!("Not reloaded: {error}"));
            }
        }
    }
}
