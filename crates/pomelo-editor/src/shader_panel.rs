//! The exported WGSL, whose lines and the nodes select each other.

use std::sync::Arc;

use egui::{Align, FontId, Layout, ScrollArea, Sense, Ui, vec2};
use pomelo_field::{Program, Setup};
use pomelo_scene::{Name, Problem};

use crate::background::Background;
use crate::commands::file;
use crate::requests::Requests;
use crate::theme::Palette;
use crate::{Session, widgets};

const LINE_HEIGHT: f32 = 17.0;
const GUTTER: f32 = 44.0;
/// The rest of a longer line is left out of the panel, though not of what is copied.
const MOST_LETTERS: usize = 400;

struct Listing {
    program: Arc<Program>,
    /// Each with the place in the program's nodes of the one that it was written for.
    lines: Vec<(String, Option<u32>)>,
    longest: usize,
}

impl Listing {
    fn new(program: Arc<Program>, setup: Setup) -> Result<Self, Problem> {
        let shader = pomelo_codegen::wgsl(&program, &setup)?;
        let mut lines: Vec<(String, _)> =
            shader.text.lines().map(|line| (line.chars().take(MOST_LETTERS).collect(), None)).collect();
        for (line, id) in shader.lines {
            lines[line].1 = Some(program[id].node);
        }
        Ok(Self { longest: lines.iter().map(|(line, _)| line.len()).max().unwrap_or(0), program, lines })
    }

    /// The node of the open graph that a line belongs to: its own, or an instance around that.
    fn node_of(&self, line: usize, session: &Session) -> Option<&Name> {
        let uses = std::iter::successors(self.lines[line].1, |&node| self.program.nodes[node as usize].instance);
        uses.map(|node| &self.program.nodes[node as usize])
            .find(|node| node.group.as_ref() == session.group())
            .map(|node| &node.name)
    }
}

#[derive(Default)]
pub struct ShaderPanel {
    listing: Option<Result<Listing, Problem>>,
    /// What the newest job was started for.
    asked: Option<(Arc<Program>, Setup)>,
    job: Background<Result<Listing, Problem>>,
    /// The scene and the selected node that were last scrolled to.
    followed: Option<(u64, Option<Name>)>,
    scrolled: f32,
    is_busy: bool,
}

impl ShaderPanel {
    /// Whether it was still working when it was last shown. A hidden panel never is.
    pub fn is_busy(&self) -> bool {
        self.is_busy
    }

    pub fn hide(&mut self) {
        self.is_busy = false;
    }

    fn refresh(&mut self, ui: &Ui, session: &Session) {
        let start = |listing: &Option<Result<Listing, _>>| {
            listing.as_ref()?.as_ref().ok()?.lines.iter().position(|(_, node)| node.is_some())
        };
        let old_start = start(&self.listing);
        self.listing = self.job.take().or(self.listing.take());
        // Formulas come and go above the scene's own lines, which should stay where they are.
        if let (Some(old), Some(new)) = (old_start, start(&self.listing)) {
            self.scrolled = (self.scrolled + (new as f32 - old as f32) * LINE_HEIGHT).max(0.0);
        }
        let (program, setup) = (session.program.clone(), session.setup());
        let is_current = self.asked.as_ref().is_some_and(|asked| Arc::ptr_eq(&asked.0, &program) && asked.1 == setup);
        if !is_current && !self.job.is_busy() {
            self.asked = Some((program.clone(), setup));
            self.job.start(ui.ctx(), move || Listing::new(program, setup));
        }
        self.is_busy = self.job.is_busy();
    }

    pub fn show(&mut self, ui: &mut Ui, session: &Session, out: &mut Requests) {
        self.refresh(ui, session);
        widgets::strip(ui, |ui| {
            widgets::caption(ui, "WGSL");
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                file::EXPORT_SHADER.icon_button(ui, session, out);
                file::COPY_SHADER.icon_button(ui, session, out);
            });
        });
        let room = ui.available_rect_before_wrap();
        ui.painter().rect_filled(room, 0.0, Palette::of(ui).canvas);
        ui.expand_to_include_rect(room);
        let mut ui = ui.new_child(egui::UiBuilder::new().max_rect(room));
        let listing = match &self.listing {
            Some(Ok(listing)) => listing,
            Some(Err(problem)) => return widgets::problem(&mut ui, &problem.to_string()),
            None => return,
        };
        ui.spacing_mut().item_spacing.y = 0.0;

        let now = (session.opened, session.selection.last().cloned());
        if !self.is_busy && self.followed.as_ref() != Some(&now) {
            // A new scene starts at its own code, which follows the formulas.
            let is_new = self.followed.as_ref().is_none_or(|(opened, _)| *opened != now.0);
            let is_it = |&line: &usize| {
                listing.node_of(line, session).is_some_and(|node| now.1.as_ref().map_or(is_new, |name| name == node))
            };
            if let Some(line) = (0..listing.lines.len()).find(is_it).filter(|_| !ui.rect_contains_pointer(room)) {
                let top = line as f32 * LINE_HEIGHT;
                if is_new || !(self.scrolled..self.scrolled + room.height() - 2.0 * LINE_HEIGHT).contains(&top) {
                    self.scrolled = (top - 3.0 * LINE_HEIGHT).max(0.0);
                }
            }
            // An empty scene has no lines yet, so its first node still counts as new.
            self.followed = Some(now).filter(|_| listing.program.root.is_some());
        }
        let area = ScrollArea::both().id_salt("listing").auto_shrink(false).min_scrolled_height(0.0);
        let shown = area.vertical_scroll_offset(self.scrolled).show_rows(
            &mut ui,
            LINE_HEIGHT,
            listing.lines.len(),
            |ui, shown| {
                shown.for_each(|line| show_line(ui, listing, line, session, out));
            },
        );
        self.scrolled = shown.state.offset.y;
    }
}

fn show_line(ui: &mut Ui, listing: &Listing, line: usize, session: &Session, out: &mut Requests) {
    let (palette, font) = (Palette::of(ui), egui::TextStyle::Monospace.resolve(ui.style()));
    let width = GUTTER + listing.longest as f32 * ui.fonts_mut(|fonts| fonts.glyph_width(&font, ' '));
    let (rect, response) = ui.allocate_exact_size(vec2(width.max(ui.available_width()), LINE_HEIGHT), Sense::CLICK);
    let (text, node_use) = &listing.lines[line];
    let node = listing.node_of(line, session);
    let is_selected = node.is_some_and(|node| session.selection.contains(node));
    response.widget_info(|| egui::WidgetInfo::selected(egui::WidgetType::SelectableLabel, true, is_selected, text));
    widgets::paint_highlight(ui, rect, is_selected, node_use.is_some() && response.hovered());
    let (gutter, color) = (
        rect.with_max_x(rect.left() + GUTTER - 10.0),
        if is_selected { palette.accent } else { palette.weak.gamma_multiply(0.6) },
    );
    widgets::paint_text(ui.painter(), gutter, Align::Max, &(line + 1).to_string(), FontId::monospace(10.0), color);
    let galley = ui.painter().layout_job(widgets::highlight(ui, text, None));
    ui.painter().galley(rect.left_center() + vec2(GUTTER, -galley.size().y / 2.0), galley, palette.text);
    let Some(own) = node_use.map(|node| &listing.program.nodes[node as usize]) else { return };
    if response.on_hover_cursor(egui::CursorIcon::PointingHand).clicked() {
        let (group, name) =
            node.map_or((own.group.clone(), own.name.clone()), |node| (session.group().cloned(), node.clone()));
        out.run(move |editor| editor.session.reveal(group.as_ref(), &name));
    }
}
