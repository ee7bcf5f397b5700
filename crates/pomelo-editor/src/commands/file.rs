//! The File menu.

use egui::Key;
use egui_phosphor::regular as icon;

use super::Item::{self, Do, Gap, More};
use super::{Command, ctrl, ctrl_shift};
use crate::{Editor, Session, files};

pub const MENU: &[Item] = &[
    Do(&NEW),
    Do(&OPEN),
    More("Open recent", icon::CLOCK_COUNTER_CLOCKWISE, files::recent),
    More("Examples", icon::SPARKLE, files::examples),
    Gap,
    Do(&SAVE),
    Do(&SAVE_AS),
    Gap,
    Do(&IMPORT),
    Do(&EXPORT_MESH),
    Do(&EXPORT_PICTURE),
    Do(&EXPORT_SHADER),
    Do(&COPY_SHADER),
    Gap,
    Do(&QUIT),
];

static NEW: Command = Command::new("New", icon::FILE, |editor| {
    editor.unless_work_is_lost(|editor| editor.show(Session::new(Default::default())));
})
.keys(&[ctrl(Key::N)]);

static OPEN: Command = Command::new("Open…", icon::FOLDER_OPEN, Editor::open).keys(&[ctrl(Key::O)]);

static SAVE: Command = Command::new("Save", icon::FLOPPY_DISK, |editor| editor.save_then(|_| {})).keys(&[ctrl(Key::S)]);

static SAVE_AS: Command =
    Command::new("Save as…", icon::FLOPPY_DISK_BACK, |editor| editor.save_as_then(|_| {})).keys(&[ctrl_shift(Key::S)]);

pub static IMPORT: Command = Command::new("Import group…", icon::DOWNLOAD_SIMPLE, Editor::import).keys(&[ctrl(Key::I)]);

static EXPORT_MESH: Command =
    Command::new("Export mesh…", icon::CUBE, Editor::open_mesh_panel).keys(&[ctrl_shift(Key::M)]);

static EXPORT_PICTURE: Command =
    Command::new("Export picture or animation…", icon::IMAGE, Editor::open_picture_panel).keys(&[ctrl_shift(Key::E)]);

pub static EXPORT_SHADER: Command =
    Command::new("Export shader…", icon::EXPORT, Editor::export_shader).keys(&[ctrl(Key::E)]);

pub static COPY_SHADER: Command = Command::new("Copy shader", icon::COPY, Editor::copy_shader);

static QUIT: Command = Command::new("Quit", icon::SIGN_OUT, Editor::quit).keys(&[ctrl(Key::Q)]);
