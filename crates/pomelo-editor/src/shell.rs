//! The panels' places, the menu bar and the status bar.

use egui::{Align, CentralPanel, Context, Frame, Layout, Margin, Panel, RichText, Ui};
use egui_phosphor::regular as icon;

use crate::commands::{self, window};
use crate::preferences::Workspace;
use crate::requests::Requests;
use crate::session::refusal;
use crate::theme::Palette;
use crate::{Editor, widgets};

const NOTICE_SECONDS: f64 = 6.0;

pub fn logo(context: &Context) -> egui::TextureHandle {
    let logo = image::load_from_memory(crate::launch::ICON).expect("the icon is a PNG").thumbnail(36, 36).into_rgba8();
    context.load_texture("logo", egui::ColorImage::from_rgba_unmultiplied([36, 36], &logo), Default::default())
}

/// A window that is as tall as its screen would have its bottom pushed off by the title bar.
fn fit_screen(context: &Context) {
    const TITLE_BAR: f32 = 60.0;
    let screen = context.input(|input| input.viewport().monitor_size);
    if context.cumulative_frame_nr() == 2
        && screen.is_some_and(|screen| context.viewport_rect().height() + TITLE_BAR > screen.y)
    {
        context.send_viewport_cmd(egui::ViewportCommand::Maximized(true));
    }
}

impl Editor {
    pub(crate) fn show_panels(&mut self, ui: &mut Ui, out: &mut Requests) {
        fit_screen(ui);
        let plain = Frame::new().fill(Palette::of(ui).panel);
        // Panels can leave a pixel between them.
        ui.painter().rect_filled(ui.max_rect(), 0.0, plain.fill);
        let bar = plain.inner_margin(Margin::symmetric(10, 0));
        Panel::top("menus").frame(bar).exact_size(34.0).show(ui, |ui| self.show_menu_bar(ui, out));
        Panel::bottom("status").frame(bar).exact_size(25.0).show(ui, |ui| self.show_status(ui, out));

        let Self { session, canvas, viewport, inspector, outliner, shader, text, mesh, pictures, .. } = self;
        let (room, preferences) = (ui.available_size(), &session.preferences);
        if preferences.shows_sidebar {
            Panel::right("sidebar")
                .frame(plain)
                .default_size(300.0)
                .size_range(260.0..=(room.x / 2.0).max(260.0))
                .show(ui, |ui| {
                    let panel = Panel::top("outliner").frame(plain).resizable(true).default_size(room.y * 0.3);
                    panel
                        .size_range(widgets::STRIP..=(room.y * 0.7).max(widgets::STRIP))
                        .show(ui, |ui| outliner.show(ui, session, out));
                    CentralPanel::no_frame().show(ui, |ui| inspector.show(ui, session, out));
                });
        }
        mesh.tend(ui.ctx(), session, out);
        pictures.tend(ui.ctx(), out);
        let export_panel = |name| Panel::left(name).frame(plain).resizable(false).exact_size(290.0);
        if mesh.is_open {
            export_panel("mesh").show(ui, |ui| mesh.show(ui, session, out));
        }
        if pictures.is_open {
            export_panel("picture").show(ui, |ui| pictures.show(ui, session, out));
        }
        (canvas.rect, viewport.rect) = (egui::Rect::NOTHING, egui::Rect::NOTHING);
        if preferences.workspace == Workspace::Both {
            let panel = Panel::bottom("graph").frame(plain).resizable(true).default_size(room.y * 0.48);
            panel.size_range(100.0..=(room.y - 120.0).max(100.0)).show(ui, |ui| canvas.show(ui, session, out));
        }
        // The mesh panel needs the room, for its box in the viewport.
        let (shows_shader, subject) = (preferences.shows_shader && !mesh.is_open, text.subject(session));
        let width = ui.available_width();
        let beside = |id, share| {
            Panel::right(id).frame(plain).default_size(width * share).size_range(160.0..=(width - 240.0).max(160.0))
        };
        shader.hide();
        if let Some(subject) = subject {
            beside("text", 0.5).show(ui, |ui| text.show(ui, subject, session, out));
        } else if shows_shader {
            beside("shader", 0.34).show(ui, |ui| shader.show(ui, session, out));
        }
        CentralPanel::no_frame().frame(plain).show(ui, |ui| match preferences.workspace {
            Workspace::Graph => canvas.show(ui, session, out),
            Workspace::Both | Workspace::Viewport => viewport.show(ui, session, out),
        });
        if mesh.is_open && viewport.rect.is_positive() {
            mesh.show_over(ui, viewport.rect, session);
        }
    }

    fn show_menu_bar(&mut self, ui: &mut Ui, out: &mut Requests) {
        let (session, bar) = (&self.session, ui.max_rect());
        let name = format!("{}{}", session.title, if session.is_unsaved() { " •" } else { "" });
        let middle = bar.shrink2(egui::vec2(bar.width() * 0.34, 0.0));
        widgets::paint_text(
            ui.painter(),
            middle,
            Align::Center,
            &name,
            egui::TextStyle::Body.resolve(ui.style()),
            Palette::of(ui).weak,
        );
        if self.window_title != name {
            ui.ctx().send_viewport_cmd(egui::ViewportCommand::Title(format!("{name} – Pomelo")));
            self.window_title = name;
        }
        ui.horizontal_centered(|ui| {
            ui.add(egui::Image::new(&self.logo).fit_to_exact_size(egui::vec2(18.0, 18.0)));
            egui::MenuBar::new()
                .style(widgets::menu_style)
                .config(egui::containers::menu::MenuConfig::new().style(widgets::menu_style))
                .ui(ui, |ui| {
                    ui.spacing_mut().item_spacing.x = 2.0;
                    commands::show_menus(ui, session, out);
                    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                        for command in [&window::SIDEBAR, &window::SHADER] {
                            command.icon_button(ui, session, out);
                        }
                        ui.add_space(10.0);
                        for command in [&window::ONLY_GRAPH, &window::BOTH, &window::ONLY_VIEWPORT] {
                            command.icon_button(ui, session, out);
                        }
                        ui.add_space(10.0);
                        window::PALETTE.icon_button(ui, session, out);
                    });
                });
        });
    }

    fn show_status(&mut self, ui: &mut Ui, out: &mut Requests) {
        let (palette, now) = (Palette::of(ui), ui.input(|input| input.time));
        self.session.notice.take_if(|notice| now - *notice.since.get_or_insert(now) >= NOTICE_SECONDS);
        let session = &self.session;
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.label(RichText::new(widgets::count(session.diagram.cards.len(), "node")).small().weak());
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                let line = |ui: &mut Ui, icon: &str, text: &str, color| {
                    let text = RichText::new(format!("{icon}  {}", text.replace('\n', " "))).color(color);
                    ui.add(egui::Label::new(text).truncate().sense(egui::Sense::CLICK))
                };
                if let Some(notice) = &session.notice {
                    ui.ctx().request_repaint_after_secs((notice.since.unwrap_or(now) + NOTICE_SECONDS - now) as f32);
                    let (icon, color) =
                        if notice.is_warning { (icon::WARNING, palette.error) } else { (icon::CHECK, palette.accent) };
                    line(ui, icon, &notice.text, color);
                } else if let Some(problem) = &session.problem {
                    let is_clicked = line(ui, icon::WARNING, &refusal(problem), palette.error).clicked();
                    if let (true, Some(node), group) = (is_clicked, problem.node.clone(), problem.group.clone()) {
                        out.run(move |editor| editor.session.reveal(group.as_ref(), &node));
                    }
                } else {
                    let place = commands::place_of_pointer(self);
                    let hints =
                        commands::gestures::GESTURES.iter().filter(|gesture| gesture.place == place && gesture.is_hint);
                    for hint in hints {
                        ui.small(commands::with_key_names(ui, hint.how));
                        ui.label(RichText::new(hint.what).small().weak());
                        ui.add_space(8.0);
                    }
                }
            });
        });
    }
}
