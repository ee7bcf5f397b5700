//! The nodes. Near, a card has its controls. Farther, it has its name, and from afar it is a patch of colour.

use egui::text::LayoutJob;
use egui::{
    Align, Color32, CornerRadius, FontId, Mesh, Painter, Pos2, Rect, Response, Stroke, StrokeKind, Ui, Vec2, vec2,
};
use egui_phosphor::regular as icon;
use pomelo_nodes::{Input, InputType, Role, Source, Value};
use pomelo_scene::Resolved;

use super::hit::PINNED;
use super::{GRAB, Hit, Sheet};
use crate::diagram::{HEADER, Row, listed, row_rect, rows};
use crate::requests::Requests;
use crate::theme;
use crate::widgets::{self, Field, paint_text};

/// The least zoom at which a card has its controls.
pub const DETAILED: f32 = 0.55;
/// The least zoom at which it has its name.
const NAMED: f32 = 0.17;
const CORNER: f32 = 6.0;

impl Sheet<'_> {
    /// Each size of text takes room in the font atlas, so there are few.
    pub(super) fn text_size(&self, unzoomed: f32) -> f32 {
        (unzoomed * self.zoom() * 2.0).round() / 2.0
    }

    fn tint(&self, node: &Resolved) -> Color32 {
        if node.node.muted { self.palette.weak } else { self.palette.category(node.kind.category) }
    }

    fn outline(&self, index: usize) -> Option<Color32> {
        let has_problem = self.session.problem_on(&self.diagram.node(index).name).is_some();
        has_problem.then_some(self.palette.error).or_else(|| self.is_selected(index).then_some(self.palette.accent))
    }

    /// Returns a response for each card that has controls, which keeps the pointer from those of cards under it.
    pub(super) fn show_cards(&self, ui: &mut Ui, visible: &[usize], out: &mut Requests) -> Vec<Response> {
        let mut bodies = Vec::new();
        if self.zoom() >= DETAILED {
            bodies.extend(visible.iter().map(|&index| self.show_card(ui, index, out)));
        } else if self.zoom() >= NAMED {
            visible.iter().for_each(|&index| self.paint_named(ui.painter(), index));
        } else {
            let mut patches = Mesh::default();
            for &index in visible {
                let tint = || self.palette.card.lerp_to_gamma(self.tint(self.diagram.node(index)), 0.55);
                patches.add_colored_rect(self.card(index).expand(0.25), self.outline(index).unwrap_or_else(tint));
            }
            ui.painter().add(patches);
        }
        let tag = |node: &str, text: &str, color| {
            let Some(card) = self.diagram.analysis.index_of(node).map(|node| self.card(node)) else { return };
            let line = Rect::from_min_size(
                card.min - vec2(-2.0 - 44.0 * self.zoom() * f32::from(self.zoom() >= DETAILED), 17.0),
                vec2(card.width().max(60.0) * 2.0, 14.0),
            );
            paint_text(ui.painter(), line, Align::Min, text, theme::bold(10.5), color);
        };
        let problem = self.session.problem.as_ref().and_then(|problem| Some((problem.node.as_ref()?, problem)));
        let problem = problem.filter(|(node, _)| self.session.problem_on(node).is_some());
        if let Some((node, problem)) = problem {
            tag(node, &format!("{} {}", icon::WARNING, problem.message), self.palette.error);
        }
        if let Some(output) = self.session.output().filter(|output| problem.is_none_or(|(node, _)| node != *output)) {
            tag(output, "Output", self.palette.accent);
        }
        bodies
    }

    fn paint_named(&self, painter: &Painter, index: usize) {
        let (node, card) = (self.diagram.node(index), self.card(index));
        let card = Rect::from_center_size(card.center(), card.size().max(vec2(0.0, 44.0 * self.zoom())));
        let (corner, stripe) = (CORNER * self.zoom() + 1.0, card.with_max_y(card.top() + (9.0 * self.zoom()).max(2.0)));
        painter.rect_filled(card, corner, self.palette.card.lerp_to_gamma(self.tint(node), 0.13));
        painter.with_clip_rect(stripe).rect_filled(card, corner, self.tint(node));
        if let Some(color) = self.outline(index) {
            painter.rect_stroke(card, corner, (1.5, color), StrokeKind::Outside);
        }
        let size = self.text_size(30.0).clamp(7.5, 12.0);
        let side = (card.height() - stripe.height()).min(0.45 * card.width());
        let picture =
            Rect::from_center_size(card.left_center() + vec2(side / 2.0, stripe.height() / 2.0), Vec2::splat(side));
        let card = if side >= 22.0 && self.paint_thumbnail(painter, index, picture) {
            card.with_min_x(picture.right() - 3.0)
        } else {
            card
        };
        let name = node.name.chars().take(60).collect();
        let mut job =
            LayoutJob::simple(name, FontId::proportional(size), self.palette.text, (card.width() - 4.0).round());
        (job.halign, job.wrap.max_rows) = (Align::Center, ((card.height() / (1.25 * size)) as usize).clamp(1, 3));
        let galley = painter.layout_job(job);
        painter.galley(card.center() - vec2(0.0, (galley.size().y - stripe.height()) / 2.0), galley, self.palette.text);
        if self.zoom() >= PINNED {
            self.paint_pins(painter, index);
        }
    }

    /// Returns whether the node has one.
    fn paint_thumbnail(&self, painter: &Painter, index: usize, rect: Rect) -> bool {
        let is_wanted = self.session.preferences.shows_thumbnails && self.diagram.gives_shape(index);
        is_wanted && self.session.thumbnails.paint(painter, &self.diagram.node(index).name, rect)
    }

    fn paint_pins(&self, painter: &Painter, index: usize) {
        // Shapes have square pins and values round ones, so that colour is not the only sign.
        let pin = |at: Pos2, color: Color32, is_shape: bool, is_full: bool, hit: Hit| {
            let radius = (4.5 * self.zoom()).max(2.5) + if self.hovered == hit { 1.5 } else { 0.0 };
            let rect = Rect::from_center_size(self.point(index, at), Vec2::splat(2.0 * radius));
            let (corner, fill) =
                (if is_shape { 0.4 * radius } else { radius + 1.0 }, if is_full { color } else { self.palette.canvas });
            painter.rect(rect, corner, fill, (0.3 * radius, color), StrokeKind::Inside);
        };
        let node = self.diagram.node(index);
        for (output, flow) in node.outputs.iter().enumerate() {
            pin(
                self.diagram.outlet(index, output),
                self.palette.wire(flow.ty()),
                flow.is_shape(),
                true,
                Hit::Outlet(index, output),
            );
        }
        for (place, row) in rows(node).enumerate() {
            let Some(input) = row.input().filter(|&input| node.kind.inputs[input].ty.takes_wire()) else { continue };
            let (ty, at) = (node.kind.inputs[input].ty, row_rect(self.diagram.cards[index], place).left_center());
            let link = node.links.iter().find(|link| link.input == input);
            let carried = link.map(|link| self.palette.wire(self.diagram.node(link.from).outputs[link.output].ty()));
            let is_full = link.is_some() && !(row == Row::More(input) && listed(node, input) > 0);
            if !is_full && self.zoom() < DETAILED && self.hovered.node() != Some(index) {
                continue;
            }
            pin(at, carried.unwrap_or(self.palette.input(ty)), ty.is_shape(), is_full, Hit::Inlet(index, row));
        }
    }

    fn show_card(&self, ui: &mut Ui, index: usize, out: &mut Requests) -> Response {
        let (node, card, zoom) = (self.diagram.node(index), self.card(index), self.zoom());
        let body = ui.interact(card.expand2(vec2(8.0 * zoom, 0.0)), ui.id().with(("card", &node.name)), GRAB);
        ui.painter().rect_filled(card, CORNER * zoom, self.palette.card);
        let stroke = self.outline(index).map_or(Stroke::new(1.0, self.palette.line), |color| Stroke::new(1.5, color));
        ui.painter().rect_stroke(card, CORNER * zoom, stroke, StrokeKind::Outside);
        self.paint_header(ui.painter(), index);
        let opacity = ui.opacity();
        ui.multiply_opacity(if node.node.muted { 0.45 } else { 1.0 });
        for (place, row) in rows(node).enumerate() {
            let rect = self.area(index, row_rect(self.diagram.cards[index], place).shrink2(vec2(10.0, 1.5)));
            if rect.intersects(self.rect) {
                let name = row.input().map_or("", |input| &node.kind.inputs[input].name);
                let field = Field { ui, rect, name: format!("{}: {name}", node.name), text_size: self.text_size(11.5) };
                self.show_row(field, node, row, out);
            }
        }
        ui.set_opacity(opacity);
        self.paint_pins(ui.painter(), index);
        widgets::labelled(body, &format!("Node {}", node.name))
    }

    fn paint_header(&self, painter: &Painter, index: usize) {
        let (node, card, zoom, palette) = (self.diagram.node(index), self.card(index), self.zoom(), self.palette);
        let (header, corner) = (card.with_max_y(card.top() + HEADER * zoom), CornerRadius::from(CORNER * zoom));
        let corner =
            if card.bottom() - header.bottom() > 1.0 { CornerRadius { sw: 0, se: 0, ..corner } } else { corner };
        painter.rect_filled(header, corner, palette.card.lerp_to_gamma(self.tint(node), 0.26));
        let (inner, icons) = (header.shrink2(vec2(8.0 * zoom, 0.0)), FontId::proportional(self.text_size(14.0)));
        let badge = if node.node.muted { icon::PROHIBIT } else { theme::category_icon(node.kind.category) };
        // The thumbnail stands up out of the header, in place of the badge.
        let picture = Rect::from_min_size(header.left_bottom() + vec2(1.0, -43.0) * zoom, Vec2::splat(44.0 * zoom));
        let has_picture = !node.node.muted && self.paint_thumbnail(painter, index, picture);
        if !has_picture {
            paint_text(painter, inner, Align::Min, badge, icons.clone(), self.tint(node));
        }
        let eye = self.eye(index);
        let mut rest = inner
            .with_min_x(inner.left() + if has_picture { 39.0 } else { 20.0 } * zoom)
            .with_max_x(eye.map_or(inner.right() - 4.0 * zoom, |eye| eye.left()));
        rest.min.x = paint_text(painter, rest, Align::Min, &node.name, theme::bold(self.text_size(12.0)), palette.text)
            .right()
            + 6.0 * zoom;
        let kind = node.node.group.as_deref().unwrap_or(&node.kind.name).replace('_', " ");
        if !node.name.replace('_', " ").starts_with(&kind) && rest.width() > 30.0 * zoom {
            paint_text(
                painter,
                rest,
                Align::Min,
                &kind,
                FontId::proportional(self.text_size(11.0)),
                palette.text.gamma_multiply(0.55),
            );
        }
        let (sign, color) = match () {
            _ if self.session.output() == Some(&node.name) => (icon::EYE, palette.accent),
            _ if self.hovered == Hit::Eye(index) => (icon::EYE, palette.text),
            _ if self.diagram.is_loose(index) => (icon::EYE_SLASH, palette.weak),
            _ if self.hovered.node() == Some(index) => (icon::EYE, palette.weak),
            _ => return,
        };
        eye.map(|eye| paint_text(painter, eye, Align::Center, sign, icons, color));
    }

    fn show_row(&self, mut field: Field, node: &Resolved, row: Row, out: &mut Requests) {
        let (palette, inputs, zoom) = (self.palette, &node.kind.inputs, self.zoom());
        match row {
            Row::Output(output) => {
                let name = widgets::title(&node.kind.outputs[output].name);
                paint_text(field.ui.painter(), field.rect, Align::Max, &name, field.font(), palette.text);
            }
            Row::Operand(input, slot) => {
                field.split_left(11.0 * zoom, "place").label(&(slot + 1).to_string(), palette.weak);
                field.label(&node.node.wires_into(&inputs[input].name)[slot].node, palette.text);
            }
            Row::More(input) => match node.node.wires_into(&inputs[input].name).len() - listed(node, input) {
                0 => field.label(&format!("{} {}", icon::PLUS, widgets::title(&inputs[input].name)), palette.weak),
                bundled => field.label(&format!("{bundled} {}", inputs[input].name), palette.text),
            },
            Row::Surface(color) => {
                if node.node.wires_into(&inputs[color].name).is_empty() {
                    let rect = field.split_right(24.0 * zoom, "").rect;
                    let swatch = &mut Field { ui: field.ui, rect, name: field.name.clone(), ..field };
                    swatch.input(node, &inputs[color], self.session, out);
                }
                field.name = format!("{}: material", node.name);
                self.show_input(field, node, &inputs[color - 1], out);
            }
            Row::Input(input) => self.show_input(field, node, &inputs[input], out),
        }
    }

    fn show_input(&self, mut field: Field, node: &Resolved, input: &Input, out: &mut Requests) {
        let (label, read) = (widgets::title(&input.name), node.node.text("name"));
        let is_wide = matches!(input.ty, InputType::Vector | InputType::Rotation | InputType::Text)
            || matches!(node.node.value(input), Some(Value::Vector(_)))
            || input.name == "material";
        let width = self.zoom() * if is_wide { 60.0 } else { 104.0 };
        match (node.kind.role, self.session.scene().parameters.get_key_value(read)) {
            (Role::Source(Source::Parameter), Some((name, parameter))) => {
                field.split_left(104.0 * self.zoom(), "label").label(name, self.palette.weak);
                field.parameter(name, *parameter, out);
            }
            (Role::Source(Source::GroupInput), _) => field.label(read, self.palette.weak),
            _ if !node.node.wires_into(&input.name).is_empty() => field.label(&label, self.palette.text),
            _ if input.ty.is_shape() => field.label(&label, self.palette.weak),
            _ => {
                field.split_left(width, "label").label(&label, self.palette.weak);
                field.input(node, input, self.session, out);
            }
        }
    }
}
