//! The open graph as a tree from its output, and finding nodes by name.

use egui::{Align, Id, Rect, ScrollArea, Sense, TextEdit, Ui, vec2};
use egui_phosphor::regular as icon;
use pomelo_scene::{Link, Name};
use rustc_hash::FxHashSet;

use crate::requests::Requests;
use crate::theme::{self, LINE, Palette};
use crate::{Session, commands, widgets};

const INDENT: f32 = 12.0;
const DEEPEST: usize = 10;

struct Line {
    node: usize,
    depth: usize,
    has_children: bool,
}

#[derive(Default)]
pub struct Outliner {
    query: String,
    folded: FxHashSet<Name>,
    lines: Vec<Line>,
    /// The session's structure that `lines` were made for.
    made_for: Option<u64>,
    /// The selected node that was last scrolled to.
    followed: Option<Name>,
    /// The session's count of scenes when this last showed.
    opened: u64,
    pub wants_focus: bool,
}

impl Outliner {
    pub fn show(&mut self, ui: &mut Ui, session: &Session, out: &mut Requests) {
        if self.opened != session.opened {
            *self = Self { opened: session.opened, wants_focus: self.wants_focus, ..Self::default() };
        }
        let mut is_entered = false;
        widgets::strip(ui, |ui| {
            ui.weak(icon::MAGNIFYING_GLASS);
            let field = TextEdit::singleline(&mut self.query)
                .id(Id::new("find"))
                .hint_text("Find a node")
                .frame(egui::Frame::NONE);
            let field = widgets::labelled(ui.add(field.desired_width(f32::INFINITY)), "Find a node");
            if std::mem::take(&mut self.wants_focus) {
                field.request_focus();
            }
            is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
            let is_cancelled = field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Escape));
            if is_cancelled {
                self.query.clear();
            }
            self.made_for.take_if(|_| field.changed() || is_cancelled);
        });
        if self.made_for.replace(session.structure) != Some(session.structure) {
            self.lines = if self.query.is_empty() { self.tree(session) } else { self.matches(session) };
        }
        if let Some(first) = self.lines.first().filter(|_| is_entered) {
            out.click_node(&session.diagram.node(first.node).name, egui::Modifiers::NONE);
        }
        if self.lines.is_empty() && !self.query.is_empty() {
            ui.vertical_centered(|ui| ui.weak("No node matches"));
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        let is_news = self.followed.as_ref() != session.selection.last();
        self.followed = session.selection.last().cloned();
        let is_followed = |line: &Line| Some(&session.diagram.node(line.node).name) == self.followed.as_ref();
        let target = is_news.then(|| self.lines.iter().position(is_followed)).flatten();
        ScrollArea::vertical().id_salt("outline").auto_shrink(false).min_scrolled_height(0.0).show_rows(
            ui,
            LINE,
            self.lines.len(),
            |ui, shown| {
                if let Some(target) = target {
                    widgets::scroll_to_row(ui, target, shown.start, LINE);
                }
                shown.for_each(|line| self.show_line(ui, line, session, out));
            },
        );
    }

    fn matches(&self, session: &Session) -> Vec<Line> {
        let nodes = session.diagram.analysis.nodes.iter();
        let ranked = widgets::rank(&self.query, nodes.map(|node| [&*node.name, &*node.kind.name].into_iter()));
        ranked.into_iter().map(|node| Line { node, depth: 0, has_children: false }).collect()
    }

    /// Each node once, under its first user.
    fn tree(&self, session: &Session) -> Vec<Line> {
        let (nodes, mut lines) = (&session.diagram.analysis.nodes, Vec::new());
        let mut is_used = vec![false; nodes.len()];
        session.diagram.strands.iter().for_each(|strand| is_used[strand.link.from] = true);
        let mut pending: Vec<_> =
            (0..nodes.len()).rev().filter(|&node| !is_used[node]).map(|root| (root, 0, false)).collect();
        pending.sort_by_key(|&(root, ..)| Some(&nodes[root].name) == session.output());
        let mut is_listed = vec![false; nodes.len()];
        while let Some((node, depth, is_hidden)) = pending.pop() {
            if std::mem::replace(&mut is_listed[node], true) {
                continue;
            }
            let hides = is_hidden || self.folded.contains(&nodes[node].name);
            let children = nodes[node].links.iter().rev().filter(|link| !is_listed[link.from]);
            // A chain of one operator reads as a list, or a long one would run off the side.
            let (chained, others): (Vec<&Link>, Vec<_>) = children
                .partition(|link| link.slot == 0 && depth > 0 && nodes[link.from].node.kind == nodes[node].node.kind);
            pending.extend(chained.iter().map(|link| (link.from, depth, hides)));
            pending.extend(others.iter().map(|link| (link.from, depth + 1, hides)));
            if !is_hidden {
                lines.push(Line { node, depth, has_children: !(chained.is_empty() && others.is_empty()) });
            }
        }
        lines
    }

    fn show_line(&mut self, ui: &mut Ui, line: usize, session: &Session, out: &mut Requests) {
        let Line { node, depth, has_children } = self.lines[line];
        let (node, palette, font) =
            (session.diagram.node(node), Palette::of(ui), egui::TextStyle::Body.resolve(ui.style()));
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), LINE), Sense::CLICK);
        let (response, is_selected) =
            (widgets::labelled(response, &format!("Outline {}", node.name)), session.selection.contains(&node.name));
        widgets::paint_highlight(ui, rect.shrink2(vec2(4.0, 0.0)), is_selected, response.hovered());
        let cell = |from: f32, width: f32| Rect::from_min_size(rect.min + vec2(from, 0.0), vec2(width, LINE));
        let left = 6.0 + depth.min(DEEPEST) as f32 * INDENT;
        let text =
            |rect, text: &str, color| widgets::paint_text(ui.painter(), rect, Align::Min, text, font.clone(), color);
        if has_children {
            text(
                cell(left, 16.0),
                if self.folded.contains(&node.name) { icon::CARET_RIGHT } else { icon::CARET_DOWN },
                palette.weak,
            );
        }
        text(cell(left + 16.0, 18.0), theme::category_icon(node.kind.category), palette.category(node.kind.category));
        let color = match () {
            _ if session.problem_on(&node.name).is_some() => palette.error,
            _ if node.node.muted => palette.weak,
            _ => palette.text,
        };
        text(cell(left + 35.0, rect.width() - left - 62.0), &node.name, color);
        if session.output() == Some(&node.name) {
            text(cell(rect.width() - 26.0, 18.0), icon::EYE, palette.accent);
        } else if session.diagram.is_loose(self.lines[line].node) {
            text(cell(rect.width() - 26.0, 18.0), icon::EYE_SLASH, palette.weak);
        }

        let is_on_caret =
            has_children && response.interact_pointer_pos().is_some_and(|at| cell(left, 16.0).contains(at));
        if response.clicked() && is_on_caret {
            if !self.folded.remove(&node.name) {
                self.folded.insert(node.name.clone());
            }
            self.made_for = None;
            ui.ctx().request_repaint();
        } else if let Some(group) = node.node.group.clone().filter(|_| response.double_clicked()) {
            out.run(move |editor| editor.session.enter(&group));
        } else if response.clicked() || (response.secondary_clicked() && !is_selected) {
            out.click_node(&node.name, ui.input(|input| input.modifiers));
        }
        egui::Popup::context_menu(&response)
            .id(widgets::menu_id(&response))
            .style(widgets::menu_style)
            .show(|ui| commands::show_node_menu(ui, session, out));
    }
}
