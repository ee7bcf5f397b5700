//! Asking for a file: in the system's dialog, or where there is none, by typing its path.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use egui::Context;

use super::{Dialog, Question, buttons, modal};
use crate::background::Background;
use crate::requests::Requests;
use crate::widgets::Field;
use crate::{Editor, Session};

/// Nobody cancels this quickly, so the system has no dialog to show.
const INSTANT: Duration = Duration::from_millis(400);

#[derive(Clone, Copy)]
pub struct PathQuery {
    pub title: &'static str,
    /// What the files are called, and the endings that they may have. The first is the usual one.
    pub filter: (&'static str, &'static [&'static str]),
    pub is_saving: bool,
}

type Then = Box<dyn FnOnce(&mut Editor, PathBuf)>;

struct PathDialog {
    query: PathQuery,
    then: Option<Then>,
    /// The system's answer, and whether a person gave it.
    native: Background<(Option<PathBuf>, bool)>,
    /// Where a typed path starts from.
    folder: PathBuf,
    typed: String,
}

impl Editor {
    pub(crate) fn ask_for_path(&mut self, query: PathQuery, then: impl FnOnce(&mut Editor, PathBuf) + 'static) {
        let known = self.session.path.iter().chain(&self.session.preferences.recent).find_map(|path| path.parent());
        let folder = known.map(Path::to_owned).or_else(|| std::env::current_dir().ok()).unwrap_or_default();
        let (stem, (kind, endings)) = (self.session.title.trim_end_matches(".ron"), query.filter);
        let name = if query.is_saving { format!("{stem}.{}", endings[0]) } else { String::new() };
        let mut native = Background::default();
        if self.dialogs.has_native {
            let dialog =
                rfd::AsyncFileDialog::new().set_title(query.title).set_directory(&folder).add_filter(kind, endings);
            // A Mac wants the dialog made on this thread, though it may be waited for on another.
            let answer: std::pin::Pin<Box<dyn Future<Output = _> + Send>> = if query.is_saving {
                Box::pin(dialog.set_file_name(&name).save_file())
            } else {
                Box::pin(dialog.pick_file())
            };
            native.start(&self.context, || {
                let start = Instant::now();
                (pollster::block_on(answer).map(|file| file.path().to_owned()), start.elapsed() > INSTANT)
            });
        }
        let typed = folder.join(name).display().to_string();
        self.fonts.cover(&typed);
        self.dialogs.open(PathDialog { query, then: Some(Box::new(then)), native, folder, typed });
    }
}

impl PathDialog {
    /// `is_confirmed` says whether replacing a file at exactly this path has been agreed to.
    fn finish(&mut self, given: &Path, is_confirmed: bool, out: &mut Requests) {
        let (Some(then), PathQuery { filter, is_saving, .. }) = (self.then.take(), self.query) else { return };
        let mut path = std::path::absolute(given).unwrap_or(given.into());
        if is_saving
            && !path.extension().is_some_and(|own| filter.1.iter().any(|ending| own.eq_ignore_ascii_case(ending)))
        {
            path.add_extension(filter.1[0]);
        }
        let would_replace = is_saving && path.exists() && !(is_confirmed && path == given);
        out.run(move |editor| match would_replace {
            true => {
                let question = Question::new("Replace the file?", format!("{} exists already.", path.display()));
                editor.dialogs.open(question.or("Cancel").answer("Replace", |editor| then(editor, path)));
            }
            false => then(editor, path),
        });
    }
}

impl Dialog for PathDialog {
    fn show(&mut self, context: &Context, _: &Session, out: &mut Requests) -> bool {
        match self.native.take() {
            Some((Some(path), _)) => {
                self.finish(&path, true, out);
                return false;
            }
            Some((None, true)) => return false,
            _ => {}
        }
        modal(context, self.query.title, 520.0, |ui| {
            if self.native.is_busy() {
                ui.label("Choose a file in the dialog that has opened.");
                if ui.button("Type a path instead").clicked() {
                    self.native = Background::default();
                }
                return;
            }
            let mut field = Field::line(ui, "Path");
            if field.ui.memory(|memory| memory.focused().is_none()) && !field.ui.input(|input| input.pointer.any_down())
            {
                field.focus(&self.typed);
            }
            if let Some(typed) = field.text(&self.typed) {
                self.typed = typed;
            }
            match buttons(ui, [if self.query.is_saving { "Save" } else { "Open" }, "Cancel"]) {
                Some(0) if !self.typed.trim().is_empty() => {
                    let typed = PathBuf::from(self.typed.trim());
                    let at_home = typed.strip_prefix("~").ok().and_then(|rest| Some(std::env::home_dir()?.join(rest)));
                    self.finish(&self.folder.join(at_home.unwrap_or(typed)), false, out);
                    ui.close();
                }
                Some(_) => ui.close(),
                None => {}
            }
        })
    }
}
