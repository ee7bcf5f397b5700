//! The keys of the open graph, a row for each thing that is animated.

use egui::{Align, Rect, Sense, Shape, Ui, Vec2, vec2};
use pomelo_scene::{Edit, Name, Resolved};

use super::{CONTROLS, Ruler, keys};
use crate::Session;
use crate::commands::edit::DELETE_KEY;
use crate::requests::Requests;
use crate::theme::{LINE, Palette};
use crate::widgets::{self, Field, Scrub};

/// One node of keys, or all those that make one vector.
pub struct Track {
    title: Name,
    nodes: Vec<(Name, Vec<[f32; 2]>)>,
}

/// All the tracks, of which only those in view need to be read.
#[derive(Default)]
pub struct Tracks {
    /// The session's structure and revision that they were found for.
    found_for: Option<[u64; 2]>,
    /// The selection that they are sorted for.
    selection: Vec<Name>,
    /// The node that each is named after. Those that feed the selection come first.
    heads: Vec<usize>,
    /// For each node of keys, the head of its track.
    head_of: Vec<Option<usize>>,
    pub last_key: f32,
}

fn is_of_keys(node: &Resolved) -> bool {
    node.kind.name == keys::KIND
}

pub fn last_key(session: &Session) -> f32 {
    let nodes = session.diagram.analysis.nodes.iter().filter(|node| is_of_keys(node));
    nodes.flat_map(keys::rows).map(|row| row[0]).fold(0.0, f32::max)
}

impl Tracks {
    pub fn follow(&mut self, session: &Session) {
        let now = [session.structure, session.history().revision()];
        let before = self.found_for.replace(now);
        if before != Some(now) {
            self.last_key = last_key(session);
        }
        if before.is_some_and(|[structure, _]| structure == now[0]) && self.selection == session.selection.names() {
            return;
        }
        let (diagram, nodes) = (&session.diagram, &session.diagram.analysis.nodes);
        let vectors = (0..nodes.len()).filter(|&node| nodes[node].kind.name == "vector");
        let components = vectors.flat_map(|vector| nodes[vector].links.iter().map(move |link| (vector, link.from)));
        let members = components.chain((0..nodes.len()).map(|node| (node, node)));
        *self = Self {
            selection: session.selection.names().into(),
            head_of: vec![None; nodes.len()],
            heads: Vec::new(),
            ..*self
        };
        for (head, member) in members.filter(|&(_, member)| is_of_keys(&nodes[member])) {
            if *self.head_of[member].get_or_insert(head) == head && self.heads.last() != Some(&head) {
                self.heads.push(head);
            }
        }
        if self.heads.len() > 1 {
            let is_feeding = diagram.upstream(diagram.indices(&self.selection));
            self.heads.sort_by_key(|&head| !is_feeding[head]);
        }
    }

    pub fn count(&self) -> usize {
        self.heads.len()
    }

    pub fn read(&self, row: usize, session: &Session) -> Track {
        let (head, diagram) = (self.heads[row], &session.diagram);
        let mut nodes = Vec::<(Name, _)>::new();
        for member in diagram.node(head).links.iter().map(|link| link.from).chain([head]) {
            let name = &diagram.node(member).name;
            if self.head_of[member] == Some(head) && nodes.iter().all(|(listed, _)| listed != name) {
                nodes.push((name.clone(), keys::read(session, name)));
            }
        }
        Track { title: diagram.node(head).name.clone(), nodes }
    }
}

impl Track {
    fn times(&self) -> Vec<f32> {
        let mut times: Vec<_> = self.nodes.iter().flat_map(|(_, keys)| keys).map(|key| key[0]).collect();
        times.sort_by(f32::total_cmp);
        times.dedup();
        times
    }

    /// Moves the keys at one time to another, or removes them.
    fn retime(&self, from: f32, to: Option<f32>) -> Edit {
        let moved = |key: &[f32; 2]| if key[0] == from { to.map(|to| [to, key[1]]) } else { Some(*key) };
        Edit::All(
            self.nodes.iter().map(|(name, keys)| keys::write(name, keys.iter().filter_map(moved).collect())).collect(),
        )
    }

    /// At the playhead, a key's values stand in place of the title.
    fn show_values(&self, ui: &mut Ui, rect: Rect, session: &Session, out: &mut Requests) {
        let (time, palette) = (session.playback.time, Palette::of(ui));
        let mut field = Field { ui, rect, name: format!("{} key", self.title), text_size: 11.5 };
        if session.playback.is_playing || !self.times().contains(&time) {
            return field.label(&self.title, palette.weak);
        }
        field.split_left(if self.nodes.len() > 1 { 52.0 } else { 110.0 }, "title").label(&self.title, palette.text);
        for (column, (name, keys)) in self.nodes.iter().enumerate() {
            let Some(key) = keys.iter().find(|key| key[0] == time) else { continue };
            let scrub = Scrub::new(keys.iter().map(|key| key[1].abs()).fold(1.0, f32::max) / 200.0);
            if let Some(value) =
                field.column(column, self.nodes.len(), &format!("value {}", column + 1)).number(key[1], scrub, out)
            {
                out.edit(keys::set(session, name, time, value));
            }
        }
    }

    /// `held` is the track and the time of the key that is being dragged.
    pub fn show(
        &self,
        ui: &mut Ui,
        ruler: &Ruler,
        held: &mut Option<(Name, f32)>,
        session: &Session,
        out: &mut Requests,
    ) {
        let (row, palette, times) =
            (ui.allocate_space(vec2(ui.available_width(), LINE)).1, Palette::of(ui), self.times());
        self.show_values(
            ui,
            Rect::from_min_size(row.min + vec2(10.0, 1.5), vec2(CONTROLS - 20.0, LINE - 3.0)),
            session,
            out,
        );
        let lane = Rect::from_x_y_ranges(ruler.rect.x_range().expand(8.0), row.y_range());
        let response = ui.interact(lane, ui.id().with(&self.title), Sense::CLICK | Sense::DRAG);
        let response = widgets::labelled(response, &format!("Keys of {}", self.title));
        let (painter, pointer) = (ui.painter_at(lane), response.interact_pointer_pos().or(response.hover_pos()));
        let away = |time: &f32| pointer.map_or(f32::INFINITY, |pointer| (ruler.place(*time) - pointer.x).abs());
        let near = times.iter().copied().filter(|time| away(time) < 7.0).min_by(|a, b| away(a).total_cmp(&away(b)));

        painter.hline(lane.x_range(), lane.center().y, (1.0, palette.line));
        for (index, &time) in times.iter().enumerate().filter(|(_, time)| lane.x_range().contains(ruler.place(**time)))
        {
            let (at, size) =
                (egui::pos2(ruler.place(time), lane.center().y), if near == Some(time) { 6.5 } else { 5.0 });
            let color = if time == session.playback.time { palette.accent } else { palette.blue };
            painter.add(Shape::convex_polygon(
                [Vec2::UP, Vec2::RIGHT, Vec2::DOWN, Vec2::LEFT].map(|way| at + way * size).into(),
                color,
                egui::Stroke::NONE,
            ));
            let mark = ui.interact(Rect::from_center_size(at, Vec2::ONE), response.id.with(index), Sense::hover());
            widgets::labelled(mark, &format!("{} at {time} s", self.title));
        }
        if times.len() == 1 && ruler.place(times[0]) < lane.center().x {
            let hint = "Go to another time and change it, or double-click";
            widgets::paint_text(&painter, lane, Align::Max, hint, egui::FontId::proportional(11.0), palette.weak);
        }

        let Some(time) = pointer.map(|pointer| ruler.time(pointer.x)) else { return };
        if response.is_pointer_button_down_on() && ui.input(|input| input.pointer.primary_pressed()) {
            *held = near.map(|time| (self.title.clone(), time));
        }
        let is_deleting = ui.input(|input| input.key_pressed(DELETE_KEY)) && !ui.text_edit_focused();
        match (held.as_mut().filter(|held| held.0 == self.title), near) {
            (_, Some(key)) if response.secondary_clicked() || is_deleting => out.edit(self.retime(key, None)),
            (_, None) if response.double_clicked() => {
                let key =
                    |(name, _): &(Name, _)| Some(keys::set(session, name, time, keys::value_at(session, name, time)?));
                out.edit(Edit::All(self.nodes.iter().filter_map(key).collect()));
            }
            // A key passes over the others, and never lands on one.
            (Some((_, key)), _) if response.dragged() && !times.contains(&time) => {
                out.edit(self.retime(std::mem::replace(key, time), Some(time)));
                super::go_to(time, out);
            }
            (None, _) if response.dragged() => super::go_to(time, out),
            _ if response.clicked() => super::go_to(near.unwrap_or(time), out),
            _ => {}
        }
        response.on_hover_text(if near.is_some() {
            "Drag to move it. Right-click to remove it."
        } else {
            "Double-click to add a key."
        });
    }
}
