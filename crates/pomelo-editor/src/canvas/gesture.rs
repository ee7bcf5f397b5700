//! What the pointer does from a press to its release. The scene is edited only at the release.

use egui::{Modifiers, PointerButton, Pos2, Rect, Stroke, StrokeKind, Ui, Vec2};
use pomelo_scene::{Edit, Name};

use super::wires::curve;
use super::wiring::{self, Dangling};
use super::{Aim, Canvas, Hit, Renaming, Sheet};
use crate::diagram::{HEADER, Strand, frame_rect, to_frame, to_scene};
use crate::requests::Requests;

/// A press that strays less than this on the screen is a click.
const SLACK: f32 = 4.0;

enum Action {
    Pan,
    Select,
    /// With the line so far, on the canvas.
    Cut(Vec<Pos2>),
    Move {
        nodes: Vec<bool>,
        frame: Option<(Name, Rect)>,
        /// The wire that the one moved node would go into.
        onto: Option<Strand>,
    },
    Resize(Name, Rect),
    Wire(Dangling),
}

pub struct Gesture {
    action: Action,
    button: PointerButton,
    modifiers: Modifiers,
    pressed_on: Hit,
    /// Where it was pressed, on the screen.
    origin: Pos2,
    /// Where it was pressed and where it is, on the canvas.
    from: Pos2,
    to: Pos2,
    is_drag: bool,
}

impl Gesture {
    pub fn start(ui: &Ui, sheet: &Sheet, out: &mut Requests) -> Option<Self> {
        let (origin, button, modifiers) = ui.input(|input| {
            input.events.iter().find_map(|event| match *event {
                egui::Event::PointerButton { pos, button, pressed: true, modifiers } => Some((pos, button, modifiers)),
                _ => None,
            })
        })?;
        let (diagram, from) = (sheet.diagram, sheet.screen_from_canvas.inverse() * origin);
        let frame = |title: &Name| frame_rect(&sheet.session.frames()[title]);
        let action = match &sheet.hovered {
            hit if modifiers.command && (button != PointerButton::Primary || *hit == Hit::Nothing) => {
                Action::Cut(vec![from])
            }
            _ if button != PointerButton::Primary || modifiers.alt => Action::Pan,
            Hit::Nothing => Action::Select,
            &Hit::Outlet(node, output) => Action::Wire(Dangling::from_outlet(node, output)),
            &Hit::Inlet(node, row) => Action::Wire(Dangling::from_inlet(diagram, node, row)?),
            Hit::FrameCorner(title) => Action::Resize(title.clone(), frame(title)),
            Hit::FrameTitle(title) => {
                let nodes = diagram.cards.iter().map(|card| frame(title).contains(card.center())).collect();
                Action::Move { nodes, frame: Some((title.clone(), frame(title))), onto: None }
            }
            &Hit::Card(pressed, _) | &Hit::Eye(pressed) => {
                let keeps_selection = sheet.is_selected(pressed) || modifiers.shift || modifiers.command;
                if !keeps_selection {
                    out.click_node(&diagram.node(pressed).name, modifiers);
                }
                let nodes = (0..diagram.cards.len())
                    .map(|node| node == pressed || (keeps_selection && sheet.is_selected(node)));
                Action::Move { nodes: nodes.collect(), frame: None, onto: None }
            }
        };

        Some(Self {
            action,
            button,
            modifiers,
            pressed_on: sheet.hovered.clone(),
            origin,
            from,
            to: from,
            is_drag: false,
        })
    }

    pub fn is_panning(&self) -> bool {
        matches!(self.action, Action::Pan)
    }

    pub fn is_carrying(&self) -> bool {
        self.is_drag && matches!(self.action, Action::Move { .. } | Action::Wire(_))
    }

    fn offset(&self) -> Vec2 {
        if self.is_drag { (self.to - self.from).round() } else { Vec2::ZERO }
    }

    pub fn moved_nodes(&self) -> (Vec<bool>, Vec2) {
        (if let Action::Move { nodes, .. } = &self.action { nodes.clone() } else { Vec::new() }, self.offset())
    }

    pub fn moved_frame(&self) -> Option<(&Name, Rect)> {
        match &self.action {
            Action::Move { frame: Some((title, rect)), .. } => Some((title, rect.translate(self.offset()))),
            Action::Resize(title, rect) => Some((
                title,
                Rect::from_min_size(rect.min, (rect.size() + self.offset()).max(Vec2::splat(3.0 * HEADER))),
            )),
            _ => None,
        }
    }

    pub fn paint(&self, ui: &Ui, sheet: &Sheet) {
        let (painter, palette, on_screen) = (ui.painter(), sheet.palette, |at: Pos2| sheet.screen_from_canvas * at);
        match &self.action {
            _ if !self.is_drag => {}
            Action::Pan => ui.ctx().set_cursor_icon(egui::CursorIcon::Grabbing),
            Action::Select => {
                let rect = Rect::from_two_pos(on_screen(self.from), on_screen(self.to));
                painter.rect(rect, 2.0, palette.accent.gamma_multiply(0.08), (1.0, palette.accent), StrokeKind::Inside);
            }
            Action::Cut(line) => {
                let line: Vec<_> = line.iter().copied().map(on_screen).collect();
                painter.extend(egui::Shape::dashed_line(&line, (1.5, palette.error), 6.0, 4.0));
            }
            Action::Move { onto: Some(strand), .. } => {
                painter.line(
                    curve(sheet.ends(strand), sheet.zoom(), 48),
                    Stroke::new(2.0 * sheet.wire_width(), palette.accent),
                );
            }
            Action::Wire(dangling) => dangling.paint(ui, sheet, on_screen(self.to)),
            Action::Move { .. } | Action::Resize(..) => {}
        }
    }
}

impl Canvas {
    /// Returns the gesture unless it has ended.
    pub(super) fn go_on(
        &mut self,
        mut gesture: Gesture,
        ui: &Ui,
        sheet: &Sheet,
        out: &mut Requests,
    ) -> Option<Gesture> {
        let pointer = ui.input(|input| input.pointer.latest_pos()).unwrap_or(sheet.screen_from_canvas * gesture.to);
        let to = sheet.screen_from_canvas.inverse() * pointer;
        gesture.is_drag |= pointer.distance(gesture.origin) > SLACK;
        if std::mem::replace(&mut gesture.to, to) != to {
            ui.ctx().request_repaint();
        }
        let offset = gesture.offset();
        match &mut gesture.action {
            Action::Cut(line) if line.last().is_none_or(|last| last.distance(to) * sheet.zoom() > SLACK) => {
                line.push(to)
            }
            Action::Move { nodes, frame: None, onto } if gesture.is_drag => {
                *onto = wiring::strand_under(sheet, nodes, offset)
            }
            Action::Wire(dangling) => dangling.aim_at(sheet),
            _ => {}
        }
        if ui.input(|input| input.pointer.button_down(gesture.button)) {
            return Some(gesture);
        }
        ui.ctx().request_repaint();
        match gesture.is_drag {
            true => finish_drag(gesture, sheet, out),
            false => self.finish_click(gesture, ui, sheet, out),
        }
        None
    }

    fn finish_click(&mut self, gesture: Gesture, ui: &Ui, sheet: &Sheet, out: &mut Requests) {
        let Gesture { button, modifiers, pressed_on, origin, from, .. } = gesture;
        let node = pressed_on.node().map(|node| sheet.diagram.node(node));
        let is_double = ui.input(|input| input.pointer.button_double_clicked(button)) && modifiers.is_none();
        match (button, pressed_on, node) {
            (PointerButton::Secondary, _, Some(node)) => {
                if !sheet.session.selection.contains(&node.name) {
                    out.click_node(&node.name, Modifiers::NONE);
                }
                self.menu = Some((origin, None));
            }
            (PointerButton::Secondary, Hit::FrameTitle(title), _) => self.menu = Some((origin, Some(title))),
            (PointerButton::Secondary, ..) => out.run(move |editor| editor.search_for_node(from, Aim::Free)),
            (PointerButton::Primary, Hit::Eye(_), Some(node)) => out.edit(Edit::SetOutput(Some(node.name.clone()))),
            (PointerButton::Primary, Hit::Card(_, row), Some(node)) if is_double => match node.node.group.clone() {
                Some(group) => out.run(move |editor| editor.session.enter(&group)),
                None if row.is_none() => self.rename(Renaming::Node(node.name.clone())),
                None => {}
            },
            (PointerButton::Primary, _, Some(node)) => out.click_node(&node.name, modifiers),
            (PointerButton::Primary, Hit::FrameTitle(title), _) if is_double => self.rename(Renaming::Frame(title)),
            (PointerButton::Primary, ..) if modifiers.is_none() => out.run(|editor| editor.session.selection.set([])),
            _ => {}
        }
    }
}

fn finish_drag(gesture: Gesture, sheet: &Sheet, out: &mut Requests) {
    let (diagram, offset) = (sheet.diagram, gesture.offset());
    let frame = gesture.moved_frame().map(|(title, rect)| Edit::SetFrame(title.clone(), Some(to_frame(rect))));
    match gesture.action {
        Action::Select => {
            let area = Rect::from_two_pos(gesture.from, gesture.to);
            let inside = diagram.analysis.nodes.iter().zip(&diagram.cards).filter(|(_, card)| area.intersects(**card));
            let mut inside: Vec<_> = inside.collect();
            inside.sort_by(|a, b| a.1.top().total_cmp(&b.1.top()));
            let kept = if gesture.modifiers.shift { sheet.session.selection.names() } else { &[] };
            let names: Vec<_> = kept.iter().chain(inside.iter().map(|(node, _)| &node.name)).cloned().collect();
            out.run(|editor| {
                editor.session.selection.set(names);
                editor.canvas.stay(&editor.session);
            });
        }
        Action::Cut(line) => {
            let line: Vec<_> = line.into_iter().map(|at| sheet.screen_from_canvas * at).collect();
            let cut: Vec<_> = sheet
                .strands_crossing(&line)
                .map(|strand| (diagram.pin(strand.to, strand.link.input), strand.link.slot))
                .collect();
            if !cut.is_empty() {
                out.edit(Edit::Disconnect(cut));
            }
        }
        Action::Move { nodes, onto, .. } => {
            let moved = diagram.analysis.nodes.iter().zip(&diagram.cards).zip(nodes).filter(|(_, is_moved)| *is_moved);
            let places: Vec<_> =
                moved.map(|((node, card), _)| (node.name.clone(), to_scene(card.min + offset))).collect();
            out.edit(match (onto, &places[..]) {
                (Some(strand), [(name, at)]) => wiring::insertion(diagram, name, *at, &strand),
                _ => Edit::All(frame.into_iter().chain([Edit::Place(places)]).collect()),
            });
        }
        Action::Wire(dangling) => dangling.drop_at(gesture.to, sheet, out),
        Action::Resize(..) => frame.into_iter().for_each(|edit| out.edit(edit)),
        Action::Pan => {}
    }
}
