//! The View menu.

use egui::Key;
use egui_phosphor::regular as icon;
use pomelo_scene::{Edit, Render};

use crate::commands::Item::{self, Do, Gap};
use crate::commands::{Command, Place, key, shift};

pub const MENU: &[Item] = &[Do(&FRAME_ALL), Gap, Do(&SHADOWS), Do(&ANTI_ALIASING), Gap, Do(&PLAY), Do(&REWIND)];

pub static FRAME_ALL: Command = Command::new("Frame all", icon::CORNERS_OUT, |editor| {
    let session = &mut editor.session;
    let bounds = session.program.framing(session.playback.time).unwrap_or(session.setup().framing);
    session.view = session.view.framing(bounds, session.view.eye - session.view.target);
    // That fills the height, which is too much for a picture that is taller than it is wide.
    let narrowness = Some(1.0 / editor.viewport.rect.aspect_ratio()).filter(|ratio| *ratio > 1.0).unwrap_or(1.0);
    session.view.eye = session.view.target.lerp(session.view.eye, narrowness);
})
.keys(&[key(Key::Home), key(Key::F)])
.over(Place::Viewport);

pub static SHADOWS: Command = Command::new("Shadows", icon::SUN_DIM, |editor| {
    let render = editor.session.scene().render;
    editor.session.edit(Edit::SetRender(Render { shadows: !render.shadows, ..render }));
})
.shows(|session| session.scene().render.shadows);

pub static ANTI_ALIASING: Command = Command::new("Anti-aliasing", icon::CHECKERBOARD, |editor| {
    let render = editor.session.scene().render;
    if render.aa > 1 {
        editor.viewport.samples = render.aa;
    }
    let aa = if render.aa > 1 { 1 } else { editor.viewport.samples };
    editor.session.edit(Edit::SetRender(Render { aa, ..render }));
})
.shows(|session| session.scene().render.aa > 1);

pub static PLAY: Command = Command::new("Play", icon::PLAY, |editor| editor.session.playback.is_playing ^= true)
    .keys(&[key(Key::P)])
    .shows(|session| session.playback.is_playing);

pub static REWIND: Command =
    Command::new("Rewind", icon::SKIP_BACK, |editor| editor.session.playback.time = 0.0).keys(&[shift(Key::P)]);
