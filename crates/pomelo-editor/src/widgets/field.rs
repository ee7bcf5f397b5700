//! A place for one control. The canvas and the inspector use the same controls, at different sizes.

use egui::{Align, Color32, FontId, Id, Key, Popup, PopupCloseBehavior, Rect, Response, Sense, TextEdit, Ui, vec2};
use egui_phosphor::regular as icon;
use glam::Vec3;
use pomelo_scene::Name;

use super::{labelled, menu_id, menu_style, paint_text};
use crate::theme::{LINE, Palette, RADIUS, TEXT_SIZE};

pub struct Field<'a> {
    pub ui: &'a mut Ui,
    pub rect: Rect,
    /// What a screen reader calls it, which is unique in `ui`.
    pub name: String,
    pub text_size: f32,
}

pub fn to_color32(color: Vec3) -> Color32 {
    let [red, green, blue] = color.to_array().map(|channel| (channel * 255.0).round() as u8);
    Color32::from_rgb(red, green, blue)
}

/// Lets `edit` work on a copy of `text`, and returns that once the focus leaves it changed. Escape drops it.
pub fn draft(ui: &mut Ui, id: Id, text: &str, edit: impl FnOnce(&mut Ui, &mut String)) -> Option<String> {
    let pass = ui.ctx().cumulative_pass_nr();
    let kept = ui.data_mut(|data| data.remove_temp::<(u64, String)>(id)).filter(|(at, _)| at + 1 >= pass);
    let mut draft = kept.map_or_else(|| text.to_owned(), |(_, draft)| draft);
    edit(ui, &mut draft);
    if ui.memory(|memory| memory.has_focus(id)) {
        ui.data_mut(|data| data.insert_temp(id, (pass, draft)));
        return None;
    }
    // egui would keep a cursor and an undo history for every field that has ever been shown.
    ui.data_mut(|data| data.remove::<egui::text_edit::TextEditState>(id));
    (draft != text && !ui.input(|input| input.key_pressed(Key::Escape))).then_some(draft)
}

impl<'a> Field<'a> {
    pub fn sized(ui: &'a mut Ui, name: &str, width: f32) -> Self {
        let (_, rect) = ui.allocate_space(vec2(width, LINE));
        Self { ui, rect, name: name.into(), text_size: TEXT_SIZE }
    }

    /// A whole line of a panel.
    pub fn line(ui: &'a mut Ui, name: &str) -> Self {
        Self::sized(ui, name, ui.available_width())
    }

    /// A line of a panel, after its label.
    pub fn row(ui: &'a mut Ui, label: &str, help: &str) -> Self {
        let mut field = Self::line(ui, label);
        let mut caption = field.split_left((field.rect.width() * 0.33).min(130.0), "label");
        caption.label(label, Palette::of(caption.ui).weak);
        if !help.is_empty() {
            caption.ui.interact(caption.rect, caption.id(), Sense::hover()).on_hover_text(help);
        }
        field
    }

    pub fn id(&self) -> Id {
        self.ui.id().with(&self.name)
    }

    /// How large it is drawn, compared with a panel.
    pub fn scale(&self) -> f32 {
        self.text_size / TEXT_SIZE
    }

    pub fn font(&self) -> FontId {
        FontId::proportional(self.text_size)
    }

    pub fn part(&mut self, rect: Rect, name: &str) -> Field<'_> {
        Field { ui: self.ui, rect, name: format!("{} {name}", self.name), text_size: self.text_size }
    }

    /// Takes a part off the left, and keeps the rest.
    pub fn split_left(&mut self, width: f32, name: &str) -> Field<'_> {
        let part = self.rect.with_max_x(self.rect.left() + width);
        self.rect.min.x = (part.right() + 3.0 * self.scale()).min(self.rect.right());
        self.part(part, name)
    }

    pub fn split_right(&mut self, width: f32, name: &str) -> Field<'_> {
        let part = self.rect.with_min_x(self.rect.right() - width);
        self.rect.max.x = (part.left() - 3.0 * self.scale()).max(self.rect.left());
        self.part(part, name)
    }

    /// One of `count` equal parts.
    pub fn column(&mut self, index: usize, count: usize, name: &str) -> Field<'_> {
        let gap = 2.0 * self.scale();
        let pitch = (self.rect.width() + gap) / count as f32;
        let left = self.rect.left() + pitch * index as f32;
        self.part(self.rect.with_min_x(left).with_max_x(left + (pitch - gap).max(0.0)), name)
    }

    pub fn label(&mut self, text: &str, color: Color32) {
        paint_text(self.ui.painter(), self.rect, Align::Min, text, self.font(), color);
    }

    pub(super) fn radius(&self) -> f32 {
        f32::from(RADIUS) * self.scale()
    }

    /// Paints the well that a control sits in.
    pub(super) fn well(&mut self, sense: Sense) -> Response {
        let (response, palette) = (self.ui.interact(self.rect, self.id(), sense), Palette::of(self.ui));
        let is_lit = response.hovered() || response.dragged() || response.has_focus();
        self.ui.painter().rect_filled(self.rect, self.radius(), if is_lit { palette.hover } else { palette.field });
        labelled(response, &self.name)
    }

    /// A button, with a dot of colour before its text if one is given.
    pub fn button(&mut self, dot: Option<Color32>, text: &str, color: Color32) -> Response {
        let response = self.well(Sense::click());
        let mut rest = self.rect.shrink2(vec2(6.0 * self.scale(), 0.0));
        if let Some(dot) = dot {
            let radius = 5.0 * self.scale();
            self.ui.painter().circle_filled(rest.left_center() + vec2(radius, 0.0), radius, dot);
            rest.min.x += 3.0 * radius;
        }
        paint_text(self.ui.painter(), rest, Align::Min, text, self.font(), color);
        response
    }

    /// A button that opens a menu.
    pub fn menu(&mut self, dot: Option<Color32>, text: &str, contents: impl FnOnce(&mut Ui)) {
        let (palette, arrow) = (Palette::of(self.ui), self.rect.shrink2(vec2(5.0 * self.scale(), 0.0)));
        let response = self.button(dot, text, palette.text);
        if arrow.width() > 130.0 {
            paint_text(self.ui.painter(), arrow, Align::Max, icon::CARET_DOWN, self.font(), palette.weak);
        }
        Popup::menu(&response).id(menu_id(&response)).style(menu_style).show(|ui| {
            ui.set_min_width(self.rect.width());
            let list = egui::ScrollArea::vertical().max_height(360.0);
            if response.clicked() { list.vertical_scroll_offset(0.0) } else { list }.show(ui, contents);
        });
    }

    /// A menu of options, which returns the one that is picked.
    pub fn choice<T>(&mut self, current: &str, options: impl IntoIterator<Item = (String, T)>) -> Option<T> {
        let mut picked = None;
        self.menu(None, current, |ui| {
            super::alike(ui, options, |ui, (text, option)| {
                if ui.selectable_label(text == current, &text).clicked() {
                    picked = Some(option);
                }
            });
        });
        picked
    }

    /// A button at the right end that shows only an icon.
    pub fn tool(&mut self, icon: &str, help: &str) -> Response {
        let part = self.split_right(self.rect.height(), help);
        let (response, palette) = (part.ui.interact(part.rect, part.id(), Sense::CLICK), Palette::of(part.ui));
        super::paint_highlight(part.ui, part.rect, false, response.hovered());
        paint_text(part.ui.painter(), part.rect, Align::Center, icon, part.font(), palette.weak);
        labelled(response, &part.name).on_hover_text(help)
    }

    pub fn flag(&mut self, is_on: bool) -> Option<bool> {
        self.rect.set_width(self.rect.height());
        let is_clicked = self.well(Sense::click()).clicked();
        if is_on {
            paint_text(
                self.ui.painter(),
                self.rect,
                Align::Center,
                icon::CHECK,
                self.font(),
                Palette::of(self.ui).accent,
            );
        }
        is_clicked.then_some(!is_on)
    }

    /// Returns the new text once it is entered. It is all selected when the field gains the focus.
    pub fn text(&mut self, text: &str) -> Option<String> {
        let (id, font, rect, name) = (self.id(), self.font(), self.rect, &self.name);
        let margin = vec2(5.0 * self.scale(), 0.0);
        draft(self.ui, id, text, |ui, draft| {
            if ui.memory(|memory| memory.has_focus(id)) && !ui.memory(|memory| memory.had_focus_last_frame(id)) {
                select_all(ui, id, draft);
            }
            let edit = TextEdit::singleline(draft).id(id).font(font).margin(margin).min_size(rect.size());
            labelled(ui.place(rect, edit.desired_width(rect.width()).vertical_align(Align::Center)), name);
        })
    }

    /// Returns a new name once it is entered, unless it is blank.
    pub fn new_name(&mut self, old: &str) -> Option<Name> {
        self.text(old).filter(|new| !new.trim().is_empty()).map(Name::from)
    }

    /// Moves the keyboard here, with all of `text` selected.
    pub fn focus(&mut self, text: &str) {
        self.ui.memory_mut(|memory| memory.request_focus(self.id()));
        select_all(self.ui, self.id(), text);
    }

    /// A swatch that opens a picker. With a label for `unset`, the colour can also be taken away.
    pub fn color(&mut self, color: Option<Vec3>, unset: Option<&str>) -> Option<Option<Vec3>> {
        let response = self.well(Sense::click());
        match color {
            Some(color) => _ = self.ui.painter().rect_filled(self.rect.shrink(1.0), self.radius(), to_color32(color)),
            None => {
                _ = paint_text(
                    self.ui.painter(),
                    self.rect,
                    Align::Center,
                    icon::PALETTE,
                    self.font(),
                    Palette::of(self.ui).weak,
                )
            }
        }
        let picker = Popup::menu(&response)
            .id(menu_id(&response))
            .style(|_: &mut egui::Style| {})
            .close_behavior(PopupCloseBehavior::CloseOnClickOutside);
        let picked = picker.show(|ui| {
            let picked = super::color_picker::show(ui, color.unwrap_or(Vec3::splat(0.8)));
            if unset.is_some_and(|label| ui.add_enabled(color.is_some(), egui::Button::new(label)).clicked()) {
                ui.close();
                return Some(None);
            }
            picked.map(Some)
        });
        picked?.inner
    }
}

fn select_all(ui: &Ui, id: Id, text: &str) {
    use egui::text::{CCursor, CCursorRange};
    let mut state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
    state.cursor.set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(text.chars().count()))));
    state.store(ui.ctx(), id);
}
