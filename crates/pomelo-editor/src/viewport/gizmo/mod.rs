//! Moving, turning and sizing the selection by hand.
//!
//! A [`Rig`] says where the selected nodes stand. Each frame, a `Layout` turns it into handles on the screen, and a drag
//! of one becomes a `Change` of values.

mod change;
mod handle;
mod layout;
mod rig;
mod sizes;

use std::sync::Arc;

use egui::{CursorIcon, Key, Pos2, Rect, Response, Sense, Ui, Vec2};
use glam::Vec3;
use pomelo_nodes::Value;
use pomelo_scene::{Edit, History, Name, Node};

use super::lens::rounded;
use super::subject::Focus;
use super::{Lens, Section, overlay};
use crate::diagram::Newcomers;
use crate::requests::Requests;
use crate::timeline::keys;
use crate::{Editor, Session, widgets};
use change::{Change, Grain};
use handle::{Effect, Handle, Mark};
use layout::Layout;
pub use rig::{Part, Rig};

struct Drag {
    /// As they were when it began.
    rig: Option<Arc<Rig>>,
    handle: Handle,
    revision: u64,
    from: Vec3,
    /// The length of a point of the screen, in the handle's space.
    pitch: f32,
    pressed_at: Pos2,
    /// Where the pointer was when values were last asked for, and the keys that were held.
    applied: Option<(Pos2, egui::Modifiers)>,
    readout: String,
    /// After Escape it does nothing, until the button is let go.
    is_cancelled: bool,
}

#[derive(Default)]
pub struct Gizmo {
    /// The rig, with what it was made for.
    rigged: Option<(Arc<Focus>, Option<Arc<Rig>>)>,
    /// The use of a node that was clicked last, and a point at the copy that has the handles.
    chosen: (Option<u32>, Option<Vec3>),
    drag: Option<Drag>,
}

/// Makes the transforms that parts stand for, where they are yet to be made.
pub fn realise<'a>(session: &mut Session, parts: impl Iterator<Item = &'a Part>) {
    let unmade: Vec<_> = parts.filter_map(|part| Some((part.wraps.as_ref()?, part))).collect();
    let (diagram, gap) = (&session.diagram, egui::vec2(pomelo_scene::layout::GAP.x, 0.0));
    let mut newcomers = Newcomers::new(diagram, unmade.len());
    let wrap = |(name, part): (&Name, &Part)| {
        let at = diagram.card(name).and_then(|card| newcomers.place(card.right_top() + gap));
        (name.clone(), part.name.clone(), Node { at, ..Node::clone(&part.node) })
    };
    if !unmade.is_empty() {
        let edit = Edit::WrapEach(unmade.into_iter().map(wrap).collect());
        session.edit_keeping_selection(edit);
    }
}

impl Gizmo {
    pub fn is_dragging(&self) -> bool {
        self.drag.is_some()
    }

    /// Puts the handles on this use of a node, and on its copy at this point.
    pub fn choose(&mut self, node: Option<u32>, point: Vec3) {
        (self.chosen, self.rigged) = ((node, Some(point)), None);
    }

    pub fn rig(&mut self, session: &Session, focus: &Arc<Focus>) -> Option<Arc<Rig>> {
        if self.rigged.as_ref().is_none_or(|(own, _)| !Arc::ptr_eq(own, focus)) {
            let rig = Rig::new(session, focus, self.chosen.0, self.chosen.1).map(Arc::new);
            self.chosen.1 = rig.as_ref().map(|rig| rig.pivot()).or(self.chosen.1);
            self.rigged = Some((focus.clone(), rig));
        }
        self.rigged.as_ref()?.1.clone()
    }

    /// Returns whether it has taken the pointer's click.
    pub fn show(
        &mut self,
        ui: &Ui,
        response: &Response,
        lens: &Lens,
        session: &Session,
        focus: &Arc<Focus>,
        out: &mut Requests,
    ) -> bool {
        let (rig, painter, mut layout) = (self.rig(session, focus), ui.painter_at(lens.screen), Layout::new(lens));
        rig.as_ref().and_then(|rig| layout.add_tool(rig, session.viewing.tool));
        session.viewing.section.and_then(|section| layout.add_section(section));
        let pointer = response.hover_pos().filter(|_| self.drag.is_none() && !response.dragged());
        let near = layout.handles.iter().filter_map(|handle| Some((handle, handle.mark.distance(pointer?)?)));
        let hovered = near.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(handle, _)| handle);

        layout.guides.iter().for_each(|&line| Mark::guide(&painter, line));
        for handle in &layout.handles {
            let held = self.drag.as_ref().filter(|drag| drag.applied.is_some()).map(|drag| &drag.handle);
            let is_lit = held.or(hovered).is_some_and(|lit| lit.label == handle.label);
            if held.is_none() || is_lit || matches!(handle.effect, Effect::Point { is_new: false, .. }) {
                handle.mark.paint(&painter, handle.color, is_lit);
            }
            let grip = Rect::from_center_size(handle.mark.grip(), Vec2::ONE);
            widgets::labelled(
                ui.interact(grip, ui.id().with(("handle", &handle.label)), Sense::hover()),
                &handle.label,
            );
        }

        let (Some(handle), Some(pointer)) = (hovered, pointer) else {
            // A short drag must not count as a click too.
            let has_moved = self.drag.as_ref().is_some_and(|drag| drag.applied.is_some());
            self.go_on(ui, lens, session, out);
            return has_moved;
        };
        ui.ctx().set_cursor_icon(CursorIcon::Grab);
        if let (Effect::Resize(size), Some((own, _))) = (&handle.effect, rig.as_ref().and_then(|rig| rig.own.as_ref()))
        {
            let value = own.value(&size.input).unwrap_or_default()[size.component.unwrap_or(0)];
            overlay::tag(ui, lens.screen, pointer, &format!("{} {value}", widgets::title(&size.input)));
        }
        if ui.input(|input| input.pointer.primary_pressed()) {
            self.drag = handle.track.read(lens, handle.world_from_space, pointer).map(|from| {
                let stretch = handle.world_from_space.matrix3.determinant().abs().cbrt();
                let pitch = lens.pitch(rig.as_ref().map_or(lens.view.target, |rig| rig.pivot())).abs() / stretch;
                let (rig, handle, revision) = (rig.clone(), handle.clone(), session.history().revision());
                Drag {
                    rig,
                    handle,
                    revision,
                    from,
                    pitch,
                    pressed_at: pointer,
                    applied: None,
                    readout: String::new(),
                    is_cancelled: false,
                }
            });
        }
        let (Effect::Point { input, row: Some(row), is_new: false, .. }, true) =
            (&handle.effect, response.secondary_clicked())
        else {
            return false;
        };
        for (own, _) in rig.iter().flat_map(|rig| &rig.own) {
            let mut rows = own.paths().find(|path| path.0.name == *input).map_or(Vec::new(), |path| path.1.to_vec());
            rows.remove(*row);
            out.edit(Edit::SetValue(own.pin(input), Some(Value::Rows(rows.into()))));
        }
        true
    }

    fn go_on(&mut self, ui: &Ui, lens: &Lens, session: &Session, out: &mut Requests) -> Option<()> {
        let (pointer, is_down) = ui.input(|input| (input.pointer.latest_pos(), input.pointer.primary_down()));
        self.drag.take_if(|_| !is_down);
        let drag = self.drag.as_mut().filter(|drag| !drag.is_cancelled)?;
        if ui.input(|input| input.key_pressed(Key::Escape)) {
            drag.is_cancelled = true;
            match drag.handle.effect {
                Effect::Slide(section) => out.run(move |editor| editor.session.viewing.section = Some(section)),
                _ if session.history().revision() == drag.revision => {}
                _ => out.run(|editor| editor.session.change_history(History::undo)),
            }
            return None;
        }
        let pointer = pointer.filter(|at| drag.applied.is_some() || at.distance(drag.pressed_at) > 3.0)?;
        let modifiers = ui.input(|input| input.modifiers);
        ui.ctx().set_cursor_icon(CursorIcon::Grabbing);
        if let Some(to) = drag.handle.track.read(lens, drag.handle.world_from_space, pointer)
            && drag.applied != Some((pointer, modifiers))
        {
            let is_first = drag.applied.replace((pointer, modifiers)).is_none();
            let grain = Grain::new(drag.pitch, session.preferences.snaps != modifiers.command);
            drag.readout = drag.apply(to, grain, modifiers.shift, is_first, out);
        }
        overlay::tag(ui, lens.screen, pointer, &drag.readout);
        Some(())
    }
}

impl Drag {
    /// Returns the readout.
    fn apply(&self, to: Vec3, grain: Grain, is_centred: bool, is_first: bool, out: &mut Requests) -> String {
        if let Effect::Slide(section @ Section { axis, offset }) = self.handle.effect {
            let offset = rounded(offset + (to - self.from)[axis], grain.length);
            out.run(move |editor| editor.session.viewing.section = Some(Section { offset, ..section }));
            return offset.to_string();
        }
        let Some(rig) = self.rig.clone() else { return String::new() };
        let Change { values, readout } = Change::new(&rig, &self.handle, [self.from, to], grain, is_centred);
        out.run(move |Editor { session, .. }| {
            if is_first {
                let changed: rustc_hash::FxHashSet<_> = values.iter().map(|(pin, _)| &pin.node).collect();
                realise(session, rig.movers.iter().filter(|part| changed.contains(&part.name)));
            }
            let edits: Vec<_> = values.into_iter().flat_map(|(pin, value)| keys::assign(session, pin, value)).collect();
            // Keys are set at the present time, which must then stand still.
            session.playback.is_playing &=
                edits.iter().all(|edit| !matches!(edit, Edit::SetValue(pin, _) if &*pin.input == keys::KEYS));
            session.edit(Edit::All(edits));
        });
        readout
    }
}
