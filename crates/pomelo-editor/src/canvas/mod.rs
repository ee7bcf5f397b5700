//! The graph, drawn straight from the scene.
//!
//! A frame lets the pointer move the view (`lens`) or act on what it hits (`gesture`), then paints a `Sheet` of wires
//! and cards. Only what is in view is painted, and the smaller a card is, the less of it.

mod backdrop;
mod cards;
mod gesture;
mod hit;
mod lens;
mod search;
mod sheet;
mod toolbar;
mod wires;
mod wiring;

use egui::emath::TSTransform;
use egui::{Key, Pos2, Rect, Response, Sense, Ui, UiBuilder, Vec2, vec2};
use pomelo_scene::{Edit, Name};
use rustc_hash::FxHashMap;

use crate::diagram::{HEADER, WIDTH, frame_rect};
use crate::requests::Requests;
use crate::theme::{LINE, TEXT_SIZE};
use crate::widgets::{self, Field};
use crate::{Session, commands};
use gesture::Gesture;
use hit::Hit;
use lens::Lens;
pub use search::Aim;
use sheet::Sheet;

/// Presses that belong to the canvas's own gestures, which take no keyboard focus.
const GRAB: Sense = Sense::CLICK.union(Sense::DRAG);

/// A node or a frame whose name is being typed.
#[derive(Clone, Debug)]
pub enum Renaming {
    Node(Name),
    Frame(Name),
}

pub struct Canvas {
    /// On the screen. It is nothing while the canvas is hidden.
    pub rect: Rect,
    lens: Lens,
    /// How each graph was last seen.
    lenses: FxHashMap<Option<Name>, Lens>,
    /// The scene and the group that are shown.
    showing: (u64, Option<Name>),
    /// Until the view is moved or the graph changed, the whole graph stays in view as the panel is resized.
    fitted_for: Option<u64>,
    fitted_size: Vec2,
    /// The selected node that was last brought into view.
    followed: Option<Name>,
    /// The session's, for which the indices in `gesture` hold.
    structure: u64,
    /// Whether the pointer has moved since the graph changed. A node that appears under it gets no tooltip.
    is_pointing: bool,
    gesture: Option<Gesture>,
    /// With whether it has been given the focus.
    renaming: Option<(Renaming, bool)>,
    /// Where a menu is open, and the frame that it is for unless it is for the selection.
    menu: Option<(Pos2, Option<Name>)>,
}

impl Default for Canvas {
    fn default() -> Self {
        Self {
            rect: Rect::NOTHING,
            lens: Lens::default(),
            lenses: FxHashMap::default(),
            showing: (0, None),
            fitted_for: None,
            fitted_size: Vec2::ZERO,
            followed: None,
            structure: 0,
            is_pointing: false,
            gesture: None,
            renaming: None,
            menu: None,
        }
    }
}

impl Canvas {
    pub fn screen_from_canvas(&self) -> TSTransform {
        self.lens.screen_from_canvas(self.rect)
    }

    /// The point of the canvas under the pointer, or else in the middle of the view.
    pub fn spot(&self, context: &egui::Context) -> Pos2 {
        let pointer = context.pointer_latest_pos().filter(|&at| self.rect.contains(at));
        pointer
            .map_or(self.lens.center - vec2(WIDTH / 2.0, 2.0 * HEADER), |at| self.screen_from_canvas().inverse() * at)
    }

    /// Shows the whole graph, or all of the selection.
    pub fn fit(&mut self, session: &Session, only_selection: bool) {
        let frames = session.frames().values().map(frame_rect);
        let all = || session.diagram.cards.iter().copied().chain(frames).reduce(Rect::union);
        let wanted = session.diagram.around(session.selection.names()).filter(|_| only_selection).or_else(all);
        if self.rect.is_positive() {
            self.lens = wanted.map_or(Lens::blank(self.rect.size()), |wanted| Lens::showing(wanted, self.rect.size()));
        }
        (self.fitted_for, self.fitted_size) = ((!only_selection).then_some(session.structure), self.rect.size());
    }

    /// Keeps the view where it is, though the selection has changed.
    pub fn stay(&mut self, session: &Session) {
        self.followed = session.selection.last().cloned();
    }

    pub fn rename(&mut self, what: Renaming) {
        self.renaming = Some((what, false));
    }

    /// Whether a drag or a menu is under way, which Escape should end.
    pub fn is_engaged(&self) -> bool {
        self.rect.is_positive() && (self.gesture.is_some() || self.menu.is_some())
    }

    /// Keeps the view on what matters as the session changes.
    fn follow(&mut self, session: &Session) {
        let now = (session.opened, session.group().cloned());
        if now != self.showing {
            self.lenses.insert(self.showing.1.clone(), self.lens);
            self.lenses.retain(|_, _| now.0 == self.showing.0);
            match self.lenses.get(&now.1) {
                Some(&lens) => (self.lens, self.fitted_for) = (lens, None),
                None => self.fit(session, false),
            }
            (self.showing, self.renaming, self.menu) = (now, None, None);
        }
        if self.fitted_for == Some(session.structure) && self.fitted_size != self.rect.size() {
            self.fit(session, false);
        }
        let is_changed = std::mem::replace(&mut self.structure, session.structure) != session.structure;
        self.is_pointing &= !is_changed;
        if self.followed.as_ref() != session.selection.last() && self.gesture.is_none() {
            self.followed = session.selection.last().cloned();
            if let Some(card) = self.followed.as_ref().and_then(|name| session.diagram.card(name)) {
                // All of a new node must show. One that was only selected may stay half hidden.
                let needed = if is_changed { card.expand(HEADER / 2.0) } else { Rect::from_pos(card.center()) };
                self.lens.bring_into_view(card, needed, self.rect.size());
            }
        }
        self.gesture.take_if(|_| is_changed);
    }

    pub fn show(&mut self, ui: &mut Ui, session: &Session, out: &mut Requests) {
        toolbar::show(ui, session, out);
        self.rect = ui.available_rect_before_wrap();
        ui.expand_to_include_rect(self.rect);
        let ui = &mut ui.new_child(UiBuilder::new().id_salt("canvas").max_rect(self.rect));
        ui.shrink_clip_rect(self.rect);
        self.follow(session);
        let pointer = ui.input(|input| input.pointer.latest_pos());
        let is_over = ui.rect_contains_pointer(self.rect);
        self.is_pointing |= ui.input(|input| input.pointer.delta() != Vec2::ZERO);
        let is_panning = self.gesture.as_ref().is_some_and(Gesture::is_panning);
        let is_carrying = self.gesture.as_ref().is_some_and(Gesture::is_carrying);
        if self.lens.navigate(ui, self.rect, is_over, is_panning, is_carrying) {
            self.fitted_for = None;
        }

        let gesture = self.gesture.take();
        let (moving, drag) = gesture.as_ref().map(Gesture::moved_nodes).unwrap_or_default();
        let mut sheet = Sheet { moving, drag, ..Sheet::new(self, session, ui) };
        let visible = sheet.visible();
        sheet.hovered = pointer.filter(|_| is_over).map_or(Hit::Nothing, |at| sheet.hit(&visible, at));

        let background = widgets::labelled(ui.interact(self.rect, ui.id().with("background"), GRAB), "Graph");
        sheet.paint_backdrop(ui, gesture.as_ref().and_then(Gesture::moved_frame));
        sheet.paint_wires(ui.painter());
        let bodies = sheet.show_cards(ui, &visible, out);
        if let Some(gesture) = &gesture {
            gesture.paint(ui, &sheet);
        } else if self.is_pointing {
            sheet.show_help(bodies.iter().chain([&background]).find(|response| response.hovered()));
        }
        self.show_renaming(ui, &sheet, out);

        let is_pressed = bodies.iter().chain([&background]).any(Response::is_pointer_button_down_on);

        self.gesture = match gesture {
            Some(_) if ui.input(|input| input.key_pressed(Key::Escape)) => None,
            Some(gesture) => self.go_on(gesture, ui, &sheet, out),
            None => is_pressed.then(|| Gesture::start(ui, &sheet, out)).flatten(),
        };
        self.show_menu(ui, session, out);
    }

    fn show_renaming(&mut self, ui: &mut Ui, sheet: &Sheet, out: &mut Requests) {
        let Some((what, has_focus)) = self.renaming.take() else { return };
        let (name, area) = match &what {
            Renaming::Node(name) => (name, sheet.diagram.card(name)),
            Renaming::Frame(title) => (title, sheet.session.frames().get(title).map(frame_rect)),
        };
        let Some(area) = area.map(|area| sheet.screen_from_canvas * area) else { return };
        let size = vec2(area.width().clamp(160.0, 260.0), LINE + 4.0);
        let corner = area.min.min(sheet.rect.max - size).max(sheet.rect.min);
        let mut field =
            Field { ui, rect: Rect::from_min_size(corner, size), name: "New name".into(), text_size: TEXT_SIZE };
        if !has_focus {
            field.focus(name);
        }
        match (field.new_name(name), &what) {
            (Some(new), Renaming::Node(old)) => out.edit(Edit::Rename(old.clone(), new)),
            (Some(new), Renaming::Frame(old)) => {
                let (frames, frame) = (sheet.session.frames(), sheet.session.frames()[old]);
                let new = pomelo_scene::fresh_name(&new, |title| frames.contains_key(title));
                out.edit(Edit::All(vec![Edit::SetFrame(old.clone(), None), Edit::SetFrame(new, Some(frame))]));
            }
            (None, _) if field.ui.memory(|memory| memory.has_focus(field.id())) => self.renaming = Some((what, true)),
            (None, _) => field.ui.ctx().request_repaint(),
        }
    }

    fn show_menu(&mut self, ui: &Ui, session: &Session, out: &mut Requests) {
        let Some((at, frame)) = self.menu.clone() else { return };
        let is_open = widgets::menu_at(ui, at, |ui| match frame {
            Some(title) if ui.button("Rename frame").clicked() => self.rename(Renaming::Frame(title)),
            Some(title) if ui.button("Delete frame").clicked() => out.edit(Edit::SetFrame(title, None)),
            Some(_) => {}
            None => commands::show_node_menu(ui, session, out),
        });
        self.menu.take_if(|_| !is_open);
    }
}
