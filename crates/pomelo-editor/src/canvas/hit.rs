//! What is under the pointer, and the help for it.

use egui::{Pos2, Rect, Response, Vec2, vec2};
use pomelo_scene::Name;

use super::Sheet;
use super::cards::DETAILED;
use crate::diagram::{HEADER, ROW, Row, frame_rect, row_rect, rows};
use crate::widgets;

/// Below this zoom, pins are too close together to aim at.
pub const PINNED: f32 = 0.25;

#[derive(Clone, Debug, PartialEq)]
pub enum Hit {
    Nothing,
    /// A node, and the row of it unless that is its header.
    Card(usize, Option<Row>),
    /// The button that makes a node the output.
    Eye(usize),
    /// A node and one of its outputs.
    Outlet(usize, usize),
    Inlet(usize, Row),
    FrameTitle(Name),
    FrameCorner(Name),
}

impl Hit {
    pub fn node(&self) -> Option<usize> {
        match *self {
            Self::Card(node, _) | Self::Eye(node) | Self::Outlet(node, _) | Self::Inlet(node, _) => Some(node),
            _ => None,
        }
    }
}

impl Sheet<'_> {
    /// The eye in the header of a node that gives a shape.
    pub(super) fn eye(&self, node: usize) -> Option<Rect> {
        let corner = self.diagram.cards[node].right_top() - vec2(HEADER + 6.0, 0.0);
        (self.diagram.gives_shape(node) && self.zoom() >= DETAILED)
            .then(|| self.area(node, Rect::from_min_size(corner, vec2(HEADER - 4.0, HEADER))))
    }

    pub(super) fn hit(&self, visible: &[usize], at: Pos2) -> Hit {
        let reach = vec2((9.0 * self.zoom()).max(7.0), ROW / 2.0 * self.zoom());
        let near = visible.iter().rev().filter(|&&node| self.card(node).expand2(vec2(reach.x, 0.0)).contains(at));
        near.filter_map(|&node| self.hit_node(node, at, reach))
            .next()
            .or_else(|| self.hit_frame(at))
            .unwrap_or(Hit::Nothing)
    }

    fn hit_node(&self, index: usize, at: Pos2, reach: Vec2) -> Option<Hit> {
        let (node, card) = (self.diagram.node(index), self.diagram.cards[index]);
        let is_near = |pin: Pos2| {
            self.zoom() >= PINNED && Rect::from_center_size(self.point(index, pin), 2.0 * reach).contains(at)
        };
        if let Some(output) = (0..node.outputs.len()).find(|&output| is_near(self.diagram.outlet(index, output))) {
            return Some(Hit::Outlet(index, output));
        }
        let mut placed = rows(node).enumerate().map(|(place, row)| (row_rect(card, place), row));
        let row = placed.find(|(rect, _)| self.area(index, *rect).y_range().contains(at.y));
        let has_pin = |row: Row| row.input().is_some_and(|input| node.kind.inputs[input].ty.takes_wire());
        match row {
            Some((rect, row)) if has_pin(row) && is_near(rect.left_center()) => Some(Hit::Inlet(index, row)),
            _ if self.eye(index).is_some_and(|eye| eye.contains(at)) => Some(Hit::Eye(index)),
            _ => self.card(index).contains(at).then(|| Hit::Card(index, row.map(|(_, row)| row))),
        }
    }

    fn hit_frame(&self, at: Pos2) -> Option<Hit> {
        self.session.frames().iter().rev().find_map(|(title, frame)| {
            let rect = self.screen_from_canvas * frame_rect(frame);
            match () {
                _ if rect.max.distance(at) < 14.0 => Some(Hit::FrameCorner(title.clone())),
                _ => self.frame_title(rect).contains(at).then(|| Hit::FrameTitle(title.clone())),
            }
        })
    }

    pub(super) fn show_help(&self, hovered: Option<&Response>) {
        let Some(response) = hovered else { return };
        match self.hovered {
            Hit::Outlet(..) | Hit::Inlet(..) => response.ctx.set_cursor_icon(egui::CursorIcon::Crosshair),
            Hit::Eye(_) => response.ctx.set_cursor_icon(egui::CursorIcon::PointingHand),
            Hit::FrameCorner(_) => response.ctx.set_cursor_icon(egui::CursorIcon::ResizeNwSe),
            _ => {}
        }
        let Some(node) = self.hovered.node().map(|node| self.diagram.node(node)) else { return };
        let (heading, help) = match self.hovered {
            Hit::Eye(_) => ("Show as output".into(), "Draw this node, and export it.".into()),
            Hit::Outlet(_, output) | Hit::Card(_, Some(Row::Output(output))) => (
                widgets::title(&node.kind.outputs[output].name),
                format!("Gives a {}.", node.outputs[output].ty().label()),
            ),
            Hit::Inlet(_, row) | Hit::Card(_, Some(row))
                if self.zoom() >= DETAILED || matches!(self.hovered, Hit::Inlet(..)) =>
            {
                let is_on_material = matches!(self.hovered, Hit::Card(_, Some(Row::Surface(_))));
                let input = &node.kind.inputs[row.input().unwrap_or(0) - usize::from(is_on_material)];
                (format!("{} ({})", widgets::title(&input.name), input.type_label()), input.help.clone())
            }
            _ => {
                let help = if node.node.comment.is_empty() { &node.kind.help } else { &node.node.comment };
                (format!("{} ({})", node.name, node.kind.title()), help.clone())
            }
        };
        response.clone().on_hover_ui_at_pointer(|ui| {
            widgets::caption(ui, &heading);
            ui.label(help);
            if let Some(problem) = self.session.problem_on(&node.name) {
                ui.colored_label(self.palette.error, &problem.message);
            }
        });
    }
}
