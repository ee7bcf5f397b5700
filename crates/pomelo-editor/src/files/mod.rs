//! Opening and saving, so that no work is lost unasked.

mod closing;
mod exchange;
mod lists;
mod recovery;
mod watch;

use std::path::{Path, PathBuf};
use std::rc::Rc;

use egui::Context;
use pomelo_scene::{Camera, FileError, Scene, SceneFile};

use crate::dialogs::{PathQuery, Question};
use crate::{Editor, Session};
use closing::Closing;
pub use lists::{example, examples, recent};
use recovery::Recovery;
use watch::Watch;

const SCENES: (&str, &[&str]) = ("Pomelo scenes", &["ron"]);

pub struct Files {
    recovery: Option<Recovery>,
    watch: Watch,
    /// The scene and the revisions of it and its drafts that recovery was last told of, and whether that was unsaved.
    protected: Option<([u64; 3], bool)>,
    /// Saving writes the view there, and not into the open scene.
    camera_on_disk: Camera,
    closing: Closing,
}

impl Files {
    pub fn new(context: &Context, recovery_folder: Option<PathBuf>) -> Self {
        Self {
            recovery: recovery_folder.map(|root| Recovery::new(context, root)),
            watch: Watch::new(context),
            protected: None,
            camera_on_disk: Camera::default(),
            closing: Closing::No,
        }
    }

    pub fn is_quitting(&self) -> bool {
        self.closing == Closing::Agreed
    }
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

pub fn session_of(file: SceneFile) -> Session {
    let path = std::path::absolute(&file.path).unwrap_or(file.path);
    Session::of(file.scene, name_of(&path), Some(path))
}

impl Editor {
    pub(crate) fn show(&mut self, session: Session) {
        self.fonts.cover_scene(session.scene());
        if let Some(path) = &session.path {
            self.fonts.cover(&path.to_string_lossy());
            self.session.preferences.remember(path);
        }
        self.files.watch.accept(session.path.as_deref());
        self.files.camera_on_disk = session.scene().camera;
        self.session.replace(session);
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
        if !self.session.is_unsaved() {
            return self.load(path, Self::show);
        }
        // It is read again after the question, since saving may have changed it.
        self.load(path.clone(), |editor, _| {
            editor.unless_work_is_lost(move |editor| editor.load(path.clone(), Self::show))
        });
    }

    fn load(&mut self, path: PathBuf, then: impl FnOnce(&mut Editor, Session) + 'static) {
        let read = move || SceneFile::load(&path).map(session_of);
        self.wait_for("Opening…", read, |editor, session| match session {
            Ok(session) => then(editor, session),
            Err(error) => editor.tell("The scene cannot be opened", error),
        });
    }

    pub(crate) fn save_then(&mut self, then: impl FnOnce(&mut Editor) + 'static) {
        match self.session.path.clone() {
            Some(path) if self.files.watch.has_unseen_change() => {
                let text = "Another program has changed the file, and saving would replace what it wrote.";
                let question = Question::new(format!("{} has changed on disk", self.session.title), text);
                self.dialogs.open(question.or("Cancel").answer("Replace", |editor| editor.save_to(path, then)));
            }
            Some(path) => self.save_to(path, then),
            None => self.save_as_then(then),
        }
    }

    pub(crate) fn save_as_then(&mut self, then: impl FnOnce(&mut Editor) + 'static) {
        let query = PathQuery { title: "Save the scene", filter: SCENES, is_saving: true };
        self.ask_for_path(query, |editor, path| editor.save_to(path, then));
    }

    fn save_to(&mut self, path: PathBuf, then: impl FnOnce(&mut Editor) + 'static) {
        self.fonts.cover(&path.to_string_lossy());
        self.session.end_step();
        self.session.catch_up();
        let (scene, revision) = (self.session.scene_with_view(), self.session.history().revision());
        let write = move || scene.save(&path).map(|()| (path, scene.camera));
        self.wait_for("Saving…", write, move |editor, written| match written {
            Ok((path, camera)) => {
                editor.files.camera_on_disk = camera;
                editor.note_saving(path, revision);
                then(editor);
            }
            Err(error) => {
                let text = format!("{error}\n\nIt is still open, with all your changes.");
                let question = Question::new("The scene was not saved", text);
                editor
                    .dialogs
                    .open(question.answer("Save elsewhere…", |editor| editor.save_as_then(then)).or("Cancel"));
            }
        });
    }

    /// Only the `revision` that was written counts as saved, should typed code have been applied since.
    fn note_saving(&mut self, path: PathBuf, revision: u64) {
        self.files.watch.accept(Some(&path));

        let session = &mut self.session;
        session.set_saved(session.history().revision() == revision);
        session.preferences.remember(&path);
        match session.drafts.problem() {
            Some(_) => {
                session.warn("Saved with the last code that worked. The code with the error is in its node's note")
            }
            None => session.say(format!("Saved {}", path.display())),
        }
        (session.title, session.path) = (name_of(&path), Some(path));
    }

    /// Answers to what has happened outside: a dropped file, a change on disk.
    pub(crate) fn tend_files(&mut self) {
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
        self.dialogs.open(
            question
                .answer("Keep my changes", |editor| editor.files.watch.acknowledge())
                .answer("Reload", Self::reload),
        );
    }

    /// Reloading is a step that can be undone, and keeps the view unless the file has a new camera.
    fn reload(&mut self) {
        if let Some(path) = self.session.path.clone() {
            self.wait_for("Reloading…", move || Scene::load(&path), Self::take_reloaded);
        }
    }

    fn take_reloaded(&mut self, loaded: Result<Scene, FileError>) {
        match loaded {
            Ok(scene) => {
                self.files.watch.acknowledge();
                self.fonts.cover_scene(&scene);
                let has_new_camera = std::mem::replace(&mut self.files.camera_on_disk, scene.camera) != scene.camera;
                self.session.change_history(|history| history.record(scene));
                if has_new_camera {
                    self.session.look_through_camera();
                }
                self.session.end_step();
                self.session.set_saved(true);
                self.session.say(format!("Reloaded {}, which changed on disk", self.session.title));
            }
            Err(error) => {
                // A file that is only broken will be reloaded once it is mended. One that is gone leaves this the only copy.
                if !error.path.exists() {
                    self.session.set_saved(false);
                }
                self.session.warn(format!("Not reloaded: {error}"));
            }
        }
    }
}
