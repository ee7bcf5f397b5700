//! The View and Model menus.

use egui::Key;
use egui_phosphor::regular as icon;
use glam::Vec3;
use pomelo_render::Inspection;
use pomelo_scene::{Edit, Render};

use super::viewing::Solo;
use super::{Section, Tool, camera, reference, shelf};
use crate::commands::Item::{self, Do, Gap, More};
use crate::commands::{Command, Place, has_selection, key, shift};
use crate::timeline::{KEY, LOOP, PLAY, REWIND};
use crate::{Editor, Session};

pub const MENU: &[Item] = &[
    Do(&FRAME_ALL),
    Do(&FRAME_SELECTION),
    Do(&FRONT),
    Do(&SIDE),
    Do(&TOP),
    Do(&ORTHOGRAPHIC),
    Gap,
    Do(&SOLO),
    Do(&SECTION),
    Do(&GRID),
    Do(&REFERENCE),
    Do(&THUMBNAILS),
    Gap,
    Do(&INSPECTIONS[0]),
    Do(&INSPECTIONS[1]),
    Do(&INSPECTIONS[2]),
    Do(&INSPECTIONS[3]),
    Gap,
    Do(&SHADOWS),
    Do(&ANTI_ALIASING),
];

pub const MODEL_MENU: &[Item] = &[
    More("Add", icon::UNITE, |_| shelf::choices(false)),
    More("Carve", icon::SUBTRACT, |_| shelf::choices(true)),
    Gap,
    Do(&MOVE),
    Do(&ROTATE),
    Do(&SCALE),
    Do(&MEASURE),
    Do(&SNAP),
    Do(&SELECT_PARENT),
    Gap,
    Do(&PLAY),
    Do(&REWIND),
    Do(&LOOP),
    Do(&KEY),
];

pub static FRAME_ALL: Command = Command::new("Frame all", icon::CORNERS_OUT, |editor| frame(editor, false))
    .keys(&[key(Key::Home)])
    .over(Place::Viewport);

static FRAME_SELECTION: Command = Command::new("Frame selection", icon::CORNERS_IN, |editor| frame(editor, true))
    .keys(&[key(Key::F)])
    .over(Place::Viewport);

/// With nothing selected that is in the picture, it frames all.
pub fn frame(Editor { session, viewport, .. }: &mut Editor, only_selection: bool) {
    let focus = viewport.present_focus(session);
    let selected = only_selection.then(|| focus.isolated().program).filter(|program| program.root.is_some());
    let bounds = selected.as_ref().unwrap_or(&focus.subject.program).framing(session.playback.time);
    let fitted =
        session.view.framing(bounds.unwrap_or(session.setup().framing), session.view.eye - session.view.target);
    session.view = fitted.in_picture(viewport.rect.aspect_ratio());
}

static FRONT: Command =
    Command::new("Front view", icon::SQUARE, |editor| camera::look_from(&mut editor.session, Vec3::Z))
        .keys(&[key(Key::Num1)]);

static SIDE: Command =
    Command::new("Side view", icon::SQUARE, |editor| camera::look_from(&mut editor.session, Vec3::X))
        .keys(&[key(Key::Num3)]);

static TOP: Command = Command::new("Top view", icon::SQUARE, |editor| camera::look_from(&mut editor.session, Vec3::Y))
    .keys(&[key(Key::Num7)]);

pub static ORTHOGRAPHIC: Command = Command::new("Orthographic", icon::PERSPECTIVE, |Editor { session, .. }| {
    (session.view.orthographic, session.viewing.is_on_axis) = (!session.view.orthographic, false);
})
.keys(&[key(Key::Num5)])
.shows(|session| session.view.orthographic);

pub static SOLO: Command = Command::new("Solo", icon::CUBE_FOCUS, |editor| {
    let session = &mut editor.session;
    if let Some(solo) = session.viewing.solo.take() {
        return session.view = solo.view;
    }
    let nodes = session.selection.names().to_vec();
    let solo = Solo { group: session.group().cloned(), nodes, view: session.view, lowered: None };
    session.catch_up();
    session.viewing.solo = Some(Solo { lowered: solo.lowering(session).map(|lower| lower()), ..solo });
    if editor.viewport.focus(session).subject.program.is_flat() {
        session.view.eye = session.view.target + Vec3::Z;
    }
    frame(editor, false);
})
.keys(&[key(Key::Slash)])
.when(|session| has_selection(session) || session.viewing.solo.is_some())
.shows(|session| session.viewing.solo.is_some());

pub static SECTION: Command = Command::new("Section", icon::KNIFE, |Editor { session, .. }| {
    let axis = session.view.axes().z_axis.abs().max_position();
    let across = Section { axis, offset: session.setup().framing.center()[axis] };
    session.viewing.section = session.viewing.section.is_none().then_some(across);
})
.keys(&[key(Key::C)])
.shows(|session| session.viewing.section.is_some());

pub static GRID: Command =
    Command::new("Grid", icon::GRID_FOUR, |editor| editor.session.preferences.shows_grid ^= true)
        .keys(&[shift(Key::G)])
        .shows(|session| session.preferences.shows_grid);

static REFERENCE: Command = Command::new("Reference image…", icon::IMAGE, reference::ask);

static THUMBNAILS: Command = Command::new("Thumbnails on nodes", icon::IMAGE_SQUARE, |editor| {
    editor.session.preferences.shows_thumbnails ^= true
})
.shows(|session| session.preferences.shows_thumbnails);

/// A command that makes one choice for a field of [`super::Viewing`], and is on while that holds.
macro_rules! choice {
    ($title:literal, $icon:expr, $field:ident = $value:expr) => {
        Command::new($title, $icon, |editor| editor.session.viewing.$field = $value)
            .shows(|session| session.viewing.$field == $value)
    };
}

pub static INSPECTIONS: [Command; 4] = [
    choice!("Shaded", icon::SPHERE, inspection = Inspection::Shaded),
    choice!("Normals", icon::COMPASS, inspection = Inspection::Normals),
    choice!("Material ids", icon::SWATCHES, inspection = Inspection::Materials),
    choice!("Step count", icon::FOOTPRINTS, inspection = Inspection::Steps),
];

pub static MOVE: Command =
    choice!("Move", icon::ARROWS_OUT_CARDINAL, tool = Tool::Move).keys(&[key(Key::G), key(Key::W)]);
pub static ROTATE: Command = choice!("Rotate", icon::ARROWS_CLOCKWISE, tool = Tool::Rotate).keys(&[key(Key::R)]);
pub static SCALE: Command = choice!("Resize", icon::RESIZE, tool = Tool::Scale).keys(&[key(Key::S)]);
pub static MEASURE: Command = choice!("Measure", icon::RULER, tool = Tool::Measure).keys(&[key(Key::D)]);
pub static ADDING: Command = choice!("Add", icon::UNITE, carves = false);
pub static CARVING: Command = choice!("Carve", icon::SUBTRACT, carves = true);

pub static BLENDING: Command =
    Command::new("Melt new shapes in", icon::DROP, |editor| editor.session.viewing.blends ^= true)
        .shows(|session| session.viewing.blends);

pub static SNAP: Command = Command::new("Snap", icon::MAGNET, |editor| editor.session.preferences.snaps ^= true)
    .keys(&[shift(Key::S)])
    .shows(|session| session.preferences.snaps);

fn parent(session: &Session) -> Option<pomelo_scene::Name> {
    let (diagram, own) = (&session.diagram, session.diagram.analysis.index_of(session.selection.last()?)?);
    diagram.strands.iter().find(|strand| strand.link.from == own).map(|strand| diagram.node(strand.to).name.clone())
}

static SELECT_PARENT: Command =
    Command::new("Select what it is part of", icon::ARROW_FAT_LINE_UP, |Editor { session, .. }| {
        session.selection.set(parent(session));
    })
    .keys(&[key(Key::Q)])
    .when(|session| parent(session).is_some());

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
