//! The parts that every panel is made of.

mod arithmetic;
mod color_picker;
mod field;
mod highlight;
mod input;
mod number;
mod rank;
mod scroll;

use egui::text::{LayoutJob, TextWrapping};
use egui::{Align, Button, Color32, FontId, Layout, Painter, Rect, Response, RichText, Sense, Ui, UiBuilder, vec2};
use egui_phosphor::regular as icon;

use crate::theme::{self, LINE, Palette, RADIUS};
pub use arithmetic::evaluate;
pub use field::{Field, draft};
pub use highlight::highlight;
pub use input::long_text;
pub use number::Scrub;
pub use rank::rank;
pub use scroll::Scroll;

/// The height of the strip at the top of a panel.
pub const STRIP: f32 = 32.0;
pub const MENU_WIDTH: f32 = 230.0;

/// With a capital letter.
pub fn sentence(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// "major_radius" as "Major radius".
pub fn title(name: &str) -> String {
    sentence(&name.replace('_', " "))
}

pub fn count(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// One line of text in `rect`, cut short if it does not fit. Returns the room that it took.
pub fn paint_text(painter: &Painter, rect: Rect, align: Align, text: &str, font: FontId, color: Color32) -> Rect {
    const MOST_LETTERS: usize = 200;
    let line = text.chars().take(MOST_LETTERS).map(|letter| if letter.is_control() { ' ' } else { letter });
    let mut job = LayoutJob::simple_singleline(line.collect(), font, color);
    job.wrap = TextWrapping::truncate_at_width(rect.width().max(0.0).round());
    let galley = painter.layout_job(job);
    let place = egui::Align2([align, Align::Center]).align_size_within_rect(galley.size(), rect);
    painter.galley(place.min, galley, color);
    place
}

/// The background of a line in a list.
pub fn paint_highlight(ui: &Ui, rect: Rect, is_selected: bool, is_hovered: bool) {
    let palette = Palette::of(ui);
    if is_selected || is_hovered {
        ui.painter().rect_filled(rect, RADIUS, if is_selected { palette.selected() } else { palette.field });
    }
}

/// Scrolls to a row of a list of which only those from `first_shown` on are laid out.
pub fn scroll_to_row(ui: &Ui, row: usize, first_shown: usize, height: f32) {
    let top = ui.max_rect().top() + (row as f32 - first_shown as f32) * height;
    let rect = Rect::from_x_y_ranges(ui.max_rect().x_range(), top..=top + height);
    ui.scroll_to_rect_animation(rect, None, egui::style::ScrollAnimation::none());
}

/// Names a widget for screen readers.
pub fn labelled(response: Response, label: &str) -> Response {
    let [x0, y0, x1, y1] =
        [response.rect.left(), response.rect.top(), response.rect.right(), response.rect.bottom()].map(f64::from);
    response.ctx.accesskit_node_builder(response.id, |node| {
        node.set_label(label);
        node.set_bounds(egui::accesskit::Rect { x0, y0, x1, y1 });
    });
    response
}

pub fn menu_style(style: &mut egui::Style) {
    egui::containers::menu::menu_style(style);
    style.spacing.button_padding = vec2(8.0, 3.0);
    style.spacing.item_spacing.y = 2.0;
    style.wrap_mode = Some(egui::TextWrapMode::Extend);
}

/// For the menu of a widget that each node has. All take turns with two ids, because egui keeps the widgets of every
/// popup that it has known.
pub fn menu_id(opener: &Response) -> egui::Id {
    let is_clicked = opener.clicked() || opener.secondary_clicked();
    opener.ctx.data_mut(|data| {
        let (owner, turn) = data.get_temp_mut_or(egui::Id::new("menu owner"), (egui::Id::NULL, false));
        if is_clicked && *owner != opener.id {
            (*owner, *turn) = (opener.id, !*turn);
        }
        if *owner == opener.id { egui::Id::new(("menu", *turn)) } else { opener.id.with("closed menu") }
    })
}

/// A menu at a point of the screen. Returns whether it stays open.
pub fn menu_at(ui: &Ui, at: egui::Pos2, contents: impl FnOnce(&mut Ui)) -> bool {
    let mut is_open = true;
    let popup = egui::Popup::new(ui.id().with("menu"), ui.ctx().clone(), at, ui.layer_id()).kind(egui::PopupKind::Menu);
    let popup = popup.layout(Layout::top_down_justified(Align::Min)).style(menu_style).width(MENU_WIDTH);
    popup.open_bool(&mut is_open).show(contents);
    is_open
}

/// The button that a dialog or a panel is for.
pub fn main_button<'a>(ui: &Ui, label: &str) -> Button<'a> {
    let palette = Palette::of(ui);
    Button::new(RichText::new(label).color(palette.canvas)).fill(palette.accent)
}

/// A button that shows a frame only under the pointer, or while it is on.
pub fn flat_button(ui: &mut Ui, text: &str, is_on: bool) -> Response {
    ui.add(Button::selectable(is_on, text))
}

pub fn icon_button(ui: &mut Ui, icon: &str, label: &str, is_on: bool) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(LINE + 2.0, LINE), Sense::click());
    response.widget_info(|| egui::WidgetInfo::selected(egui::WidgetType::Button, ui.is_enabled(), is_on, label));
    let (palette, is_hovered) = (Palette::of(ui), response.hovered() || response.has_focus());
    paint_highlight(ui, rect, is_on, is_hovered);
    let color = if is_on {
        palette.accent
    } else if is_hovered {
        palette.text
    } else {
        palette.weak
    };
    ui.painter().text(rect.center(), egui::Align2::CENTER_CENTER, icon, FontId::proportional(15.0), color);
    response
}

/// An icon button that says what it does when pointed at. Returns whether it was clicked.
pub fn tool(ui: &mut Ui, icon: &str, label: &str) -> bool {
    icon_button(ui, icon, label, false).on_hover_text(label).clicked()
}

/// The row of tools at the top of a panel.
pub fn strip(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    let gap = std::mem::replace(&mut ui.spacing_mut().item_spacing.y, 0.0);
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), STRIP), Sense::hover());
    ui.spacing_mut().item_spacing.y = gap;
    ui.painter().hline(rect.x_range(), rect.bottom() - 0.5, (1.0, Palette::of(ui).line));
    let builder = UiBuilder::new().id_salt("strip").max_rect(rect.shrink2(vec2(8.0, 0.0)));
    let mut inner = ui.new_child(builder.layout(Layout::left_to_right(Align::Center)));
    inner.shrink_clip_rect(rect);
    inner.spacing_mut().item_spacing.x = 4.0;
    contents(&mut inner);
}

/// The inside of the panel that exports `what`. Returns whether it stays open.
pub fn export_panel(ui: &mut Ui, what: &str, contents: impl FnOnce(&mut Ui)) -> bool {
    let mut is_closed = false;
    strip(ui, |ui| {
        caption(ui, &format!("Export {what}"));
        let closes = |ui: &mut Ui| tool(ui, icon::X, &format!("Close the {what} panel"));
        is_closed = ui.with_layout(Layout::right_to_left(Align::Center), closes).inner;
    });
    let frame = egui::Frame::new().inner_margin(egui::Margin::symmetric(10, 8));
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| frame.show(ui, contents));
    !is_closed
}

pub fn caption(ui: &mut Ui, text: &str) {
    ui.label(RichText::new(text).font(theme::bold(11.5)).weak());
}

pub fn section(ui: &mut Ui, text: &str) {
    ui.add_space(8.0);
    caption(ui, text);
}

pub fn problem(ui: &mut Ui, text: &str) {
    let color = Palette::of(ui).error;
    egui::Frame::new().fill(color.gamma_multiply(0.12)).corner_radius(RADIUS).inner_margin(7).show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.add(egui::Label::new(RichText::new(format!("{}  {text}", icon::WARNING)).color(color)).wrap());
    });
}

/// A button that adds to the list above it. Returns whether it was clicked.
pub fn add_button(ui: &mut Ui, label: &str) -> bool {
    labelled(ui.button(format!("{}  {label}", icon::PLUS)), label).clicked()
}

/// A box for a few lines of text. Returns the new text once the focus leaves it.
pub fn paragraph(ui: &mut Ui, label: &str, text: &str) -> Option<String> {
    let id = ui.id().with(label);
    draft(ui, id, text, |ui, draft| {
        labelled(ui.add(egui::TextEdit::multiline(draft).id(id).desired_rows(2).desired_width(f32::INFINITY)), label);
    })
}

/// One entry of a list, set off from the others.
pub fn entry(ui: &mut Ui, id: impl std::hash::Hash + std::fmt::Debug, contents: impl FnOnce(&mut Ui)) {
    ui.push_id(id, contents);
    ui.add_space(2.0);
    ui.separator();
}

/// Shows items that are all as tall as the first, and only leaves room for those that are far out of view.
pub fn alike<T>(ui: &mut Ui, items: impl IntoIterator<Item = T>, mut show: impl FnMut(&mut Ui, T)) {
    let (near, mut height) = (ui.clip_rect().y_range().expand(ui.clip_rect().height()), None);
    for item in items {
        let top = ui.cursor().top();
        match height {
            Some(height) if !near.contains(top) => ui.add_space(height),
            _ => {
                show(ui, item);
                height.get_or_insert(ui.cursor().top() - top);
            }
        }
    }
}
