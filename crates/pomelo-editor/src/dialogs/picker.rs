//! A list that narrows as you type: nodes to add, or commands to run.

use egui::{
    Align, Align2, Color32, Context, Frame, Id, Key, Modal, Modifiers, Pos2, ScrollArea, Sense, TextEdit, Ui, vec2,
};
use pomelo_nodes::Category;

use super::Dialog;
use crate::requests::{Request, Requests};
use crate::theme::Palette;
use crate::{Editor, Session, widgets};

const ROW: f32 = 25.0;
const ROWS: f32 = 10.0;

pub struct Choice {
    pub icon: &'static str,
    pub category: Option<Category>,
    pub title: String,
    /// Shown at the right.
    pub detail: String,
    pub help: String,
    pub synonyms: &'static [&'static str],
    pub run: Request,
}

impl Choice {
    pub fn new(icon: &'static str, title: impl Into<String>, run: impl FnOnce(&mut Editor) + 'static) -> Self {
        Self {
            icon,
            category: None,
            title: title.into(),
            detail: String::new(),
            help: String::new(),
            synonyms: &[],
            run: Box::new(run),
        }
    }
}

pub struct Picker {
    prompt: &'static str,
    choices: Vec<Choice>,
    anchor: Option<Pos2>,
    query: String,
    /// Places in `choices`, best first.
    matches: Vec<usize>,
    /// A place in `matches`.
    current: usize,
    must_scroll: bool,
}

impl Picker {
    /// It opens at `anchor`, or else at the top of the window.
    pub fn new(prompt: &'static str, choices: Vec<Choice>, anchor: Option<Pos2>) -> Self {
        Self {
            prompt,
            matches: (0..choices.len()).collect(),
            choices,
            anchor,
            query: String::new(),
            current: 0,
            must_scroll: true,
        }
    }

    fn show_query(&mut self, ui: &mut Ui) {
        let pressed = |key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key)) as isize;
        let step = pressed(Key::ArrowDown) - pressed(Key::ArrowUp);
        if step != 0 {
            self.current = (self.current as isize + step).rem_euclid(self.matches.len().max(1) as isize) as usize;
            self.must_scroll = true;
        }
        let id = Id::new("picker query");
        ui.memory_mut(|memory| memory.request_focus(id));
        let field =
            TextEdit::singleline(&mut self.query).id(id).hint_text(self.prompt).font(egui::FontId::proportional(14.0));
        if widgets::labelled(
            ui.add(field.frame(Frame::new().inner_margin(6)).desired_width(f32::INFINITY)),
            self.prompt,
        )
        .changed()
        {
            let words = self.choices.iter().map(|choice| {
                [choice.title.as_str()]
                    .into_iter()
                    .chain(choice.synonyms.iter().copied())
                    .chain(choice.category.map(Category::label))
            });
            (self.matches, self.current, self.must_scroll) = (widgets::rank(&self.query, words), 0, true);
        }
    }

    /// Returns whether it was clicked.
    fn show_choice(&mut self, ui: &mut Ui, place: usize) -> bool {
        let (choice, palette, font) =
            (&self.choices[self.matches[place]], Palette::of(ui), egui::TextStyle::Body.resolve(ui.style()));
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::CLICK);
        if response.hovered() && ui.input(|input| input.pointer.delta() != egui::Vec2::ZERO) {
            self.current = place;
        }
        widgets::paint_highlight(ui, rect, place == self.current, false);
        let (inner, tint) =
            (rect.shrink2(vec2(8.0, 0.0)), choice.category.map_or(palette.weak, |category| palette.category(category)));
        widgets::paint_text(ui.painter(), inner, Align::Min, choice.icon, egui::FontId::proportional(14.0), tint);
        let detail = widgets::paint_text(
            ui.painter(),
            inner,
            Align::Max,
            &choice.detail,
            egui::FontId::proportional(11.0),
            palette.weak,
        );
        let title = inner.with_min_x(inner.left() + 23.0).with_max_x(detail.left() - 6.0);
        widgets::paint_text(ui.painter(), title, Align::Min, &choice.title, font, palette.text);
        widgets::labelled(response, &choice.title).clicked()
    }
}

impl Dialog for Picker {
    fn show(&mut self, context: &Context, _: &Session, out: &mut Requests) -> bool {
        let (id, style) = (Id::new(self.prompt), context.global_style());
        let (area, width) = match self.anchor {
            Some(at) => (
                egui::Area::new(id)
                    .kind(egui::UiKind::Modal)
                    .order(egui::Order::Foreground)
                    .fixed_pos(at - vec2(24.0, 20.0)),
                290.0,
            ),
            None => (Modal::default_area(id).anchor(Align2::CENTER_TOP, vec2(0.0, 70.0)), 440.0),
        };
        let modal =
            Modal::new(id).area(area.fade_in(false)).frame(Frame::menu(&style)).backdrop_color(Color32::TRANSPARENT);
        let shown = modal.show(context, |ui| {
            ui.set_width(width);
            ui.spacing_mut().item_spacing.y = 0.0;
            self.show_query(ui);
            ui.separator();
            let mut picked = ui.input(|input| input.key_pressed(Key::Enter)).then_some(self.current);
            let list = ScrollArea::vertical().auto_shrink(false).min_scrolled_height(ROWS * ROW).max_height(ROWS * ROW);
            list.show_rows(ui, ROW, self.matches.len(), |ui, shown| {
                if std::mem::take(&mut self.must_scroll) {
                    widgets::scroll_to_row(ui, self.current, shown.start, ROW);
                }
                picked = shown.filter(|&place| self.show_choice(ui, place)).last().or(picked);
            });
            if self.anchor.is_some() || self.matches.is_empty() {
                ui.separator();
                let help =
                    self.matches.get(self.current).map_or("Nothing matches.", |&choice| &self.choices[choice].help);
                let (_, room) = ui.allocate_space(vec2(width, 46.0));
                let mut job = egui::text::LayoutJob::simple(
                    help.into(),
                    egui::FontId::proportional(11.0),
                    Palette::of(ui).weak,
                    width - 16.0,
                );
                job.wrap.max_rows = 3;
                ui.painter().galley(room.min + vec2(8.0, 3.0), ui.painter().layout_job(job), Color32::PLACEHOLDER);
            }
            picked.and_then(|place| self.matches.get(place).copied())
        });
        if let Some(choice) = shown.inner {
            out.run(self.choices.swap_remove(choice).run);
        }
        let is_dismissed = shown.should_close() || shown.backdrop_response.secondary_clicked();
        shown.inner.is_none() && !is_dismissed
    }
}
