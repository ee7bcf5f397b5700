//! The controls that float over the picture.

use egui::{Align, Align2, Color32, FontId, Frame, Layout, Pos2, Rect, Sense, Ui, UiBuilder, vec2};
use egui_phosphor::regular as icon;
use pomelo_render::Inspection;

use super::commands::{self, FRAME_ALL, GRID, MEASURE, MOVE, ORTHOGRAPHIC, ROTATE, SCALE, SECTION, SNAP, SOLO};
use super::{AXES, Section, compass};
use crate::Session;
use crate::requests::Requests;
use crate::theme::{LINE, Palette, TEXT_SIZE};
use crate::widgets::{self, Field, Scrub};

const MARGIN: f32 = 8.0;
const HEIGHT: f32 = LINE + 6.0;

fn backing(ui: &Ui) -> Color32 {
    Palette::of(ui).panel.lerp_to_gamma(Color32::TRANSPARENT, 0.08)
}

/// A few words beside a place.
pub fn tag(ui: &Ui, screen: Rect, beside: Pos2, text: &str) {
    let (painter, color) = (ui.painter_at(screen), Palette::of(ui).text);
    let galley = painter.layout_no_wrap(text.into(), FontId::proportional(TEXT_SIZE), color);
    let size = galley.size() + vec2(14.0, 8.0);
    let rect = Rect::from_min_size((beside + vec2(14.0, 12.0)).min(screen.max - size).max(screen.min), size);
    painter.rect_filled(rect, 6.0, backing(ui));
    painter.galley(rect.min + vec2(7.0, 4.0), galley, color);
    widgets::labelled(ui.interact(rect, ui.id().with(("tag", text)), Sense::hover()), text);
}

/// Rows of controls, stacked from the corners of the picture.
pub struct Bars {
    pub screen: Rect,
    /// How many stand at the bottom.
    stacked: f32,
}

impl Bars {
    pub fn new(screen: Rect) -> Self {
        Self { screen, stacked: 0.0 }
    }

    fn bar(&self, ui: &mut Ui, name: &str, corner: Align2, inset: egui::Vec2, contents: impl FnOnce(&mut Ui)) {
        let room = self.screen.shrink2(inset + vec2(MARGIN, MARGIN));
        let line = corner.align_size_within_rect(vec2(room.width().max(0.0), HEIGHT), room);
        let layout = if corner.x() == Align::Max {
            Layout::right_to_left(Align::Center)
        } else {
            Layout::left_to_right(Align::Center)
        };
        let mut ui = ui.new_child(UiBuilder::new().id_salt(name).max_rect(line).layout(layout));
        ui.shrink_clip_rect(self.screen);
        ui.spacing_mut().item_spacing.x = 2.0;
        // The gaps between its controls must not let clicks through.
        ui.scope_builder(UiBuilder::new().sense(Sense::CLICK | Sense::DRAG), |ui| {
            Frame::new().fill(backing(ui)).corner_radius(7).inner_margin(3).show(ui, contents);
        });
    }

    /// A titled row at the bottom left, for a mode that is on.
    pub fn mode(&mut self, ui: &mut Ui, sign: &str, title: &str, contents: impl FnOnce(&mut Ui)) {
        self.bar(ui, title, Align2::LEFT_BOTTOM, vec2(0.0, self.stacked * (HEIGHT + 4.0)), |ui| {
            ui.add_space(4.0);
            ui.colored_label(Palette::of(ui).accent, sign);
            ui.add_space(2.0);
            ui.add(egui::Label::new(title).truncate());
            ui.add_space(6.0);
            contents(ui);
        });
        self.stacked += 1.0;
    }

    pub fn notice(&mut self, ui: &mut Ui, text: &str, color: Color32) {
        self.bar(ui, "notice", Align2::LEFT_BOTTOM, vec2(0.0, self.stacked * (HEIGHT + 4.0)), |ui| {
            ui.add_space(6.0);
            ui.add(
                egui::Label::new(egui::RichText::new(format!("{}  ", text.replace('\n', " "))).color(color)).truncate(),
            );
        });
    }

    pub fn show_tools(&mut self, ui: &mut Ui, session: &Session, out: &mut Requests) {
        self.bar(ui, "tools", Align2::LEFT_TOP, egui::Vec2::ZERO, |ui| {
            [&MOVE, &ROTATE, &SCALE, &MEASURE].iter().for_each(|tool| tool.icon_button(ui, session, out));
            ui.add_space(6.0);
            SNAP.icon_button(ui, session, out);
        });
        if self.screen.width() < 420.0 {
            return;
        }
        self.bar(ui, "views", Align2::RIGHT_TOP, vec2(compass::SIDE, 0.0), |ui| {
            [&FRAME_ALL, &ORTHOGRAPHIC, &GRID, &SECTION, &SOLO]
                .iter()
                .for_each(|view| view.icon_button(ui, session, out));
            let is_on = session.viewing.inspection != Inspection::Shaded;
            let button =
                widgets::icon_button(ui, icon::SWATCHES, "What is shown", is_on).on_hover_text("What is shown");
            egui::Popup::menu(&button).style(widgets::menu_style).show(|ui| {
                commands::INSPECTIONS.iter().for_each(|command| command.menu_item(ui, session, out));
            });
        });
    }

    pub fn show_modes(&mut self, ui: &mut Ui, lens: &super::Lens, session: &Session, out: &mut Requests) {
        let viewing = &session.viewing;
        if let Some(solo) = &viewing.solo {
            let what =
                if let [name] = &solo.nodes[..] { name.to_string() } else { widgets::count(solo.nodes.len(), "node") };
            self.mode(ui, SOLO.icon, &format!("Solo: {what}"), |ui| close(ui, "Leave solo", SOLO.run, out));
        }
        if let Some(old) = viewing.section {
            self.mode(ui, SECTION.icon, "Section at", |ui| {
                let mut section = old;
                for (axis, name) in AXES.into_iter().enumerate() {
                    if widgets::labelled(
                        widgets::flat_button(ui, name, axis == old.axis),
                        &format!("Section across {name}"),
                    )
                    .clicked()
                    {
                        section = Section { axis, offset: session.setup().framing.center()[axis] };
                    }
                }
                let scrub = Scrub::length(session.setup().radius());
                section.offset =
                    Field::sized(ui, "Section offset", 64.0).number(old.offset, scrub, out).unwrap_or(section.offset);
                if section != old {
                    out.run(move |editor| editor.session.viewing.section = Some(section));
                }
                ui.weak(format!("  Lines {} apart", lens.contour_spacing()));
                close(ui, "Close the section", SECTION.run, out);
            });
        }
        let legend = match viewing.inspection {
            Inspection::Shaded => return,
            Inspection::Normals => "Normals: X is red, Y green and Z blue".into(),
            Inspection::Materials => "Material ids: 0 is grey".into(),
            Inspection::Steps => {
                format!("Steps: dark is few, yellow is {}, red has run out", session.scene().render.max_steps)
            }
        };
        self.mode(ui, icon::SWATCHES, &legend, |ui| close(ui, "Back to shading", commands::INSPECTIONS[0].run, out));
    }
}

pub fn close(ui: &mut Ui, label: &str, run: impl FnOnce(&mut crate::Editor) + 'static, out: &mut Requests) {
    if widgets::tool(ui, icon::X, label) {
        out.run(run);
    }
}
