//! The open graph as it lies on the canvas: a card for each node and a strand for each wire, in canvas units.

use std::sync::Arc;

use egui::{Pos2, Rect, Vec2, pos2, vec2};
use pomelo_scene::{Analysis, Flow, Graph, Link, Name, Pin, Resolved, Scene, layout};

pub const WIDTH: f32 = 216.0;
pub const HEADER: f32 = 26.0;
pub const ROW: f32 = 21.0;
const PADDING: f32 = 4.0;
/// A longer list of operands shares one pin.
const MOST_LISTED: usize = 8;
/// The room that a card is given before its size is known.
const NEW_CARD: glam::Vec2 = glam::vec2(WIDTH, HEADER + 4.0 * ROW);
const MOST_FITTED: usize = 32;

/// One line of a card. Each number is an index into the kind's inputs or outputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Row {
    /// Only where there are several. A single output sits in the header.
    Output(usize),
    Input(usize),
    /// One wire of an input that takes many, with its place in the list.
    Operand(usize, usize),
    /// The end of such a list, where wires are added.
    More(usize),
    /// The inputs `material` and `color`. The number is that of `color`, which has the pin.
    Surface(usize),
}

impl Row {
    pub fn input(self) -> Option<usize> {
        match self {
            Self::Output(_) => None,
            Self::Input(input) | Self::Operand(input, _) | Self::More(input) | Self::Surface(input) => Some(input),
        }
    }
}

/// How many of an input's wires have a row each.
pub fn listed(node: &Resolved, input: usize) -> usize {
    Some(node.node.wires_into(&node.kind.inputs[input].name).len()).filter(|&count| count <= MOST_LISTED).unwrap_or(0)
}

pub fn rows(node: &Resolved) -> impl Iterator<Item = Row> {
    let (inputs, outputs) = (&node.kind.inputs, node.outputs.len());
    let has_surface =
        matches!(&inputs[..], [.., material, color] if material.name == "material" && color.name == "color");
    let plain = (0..inputs.len() - 2 * usize::from(has_surface)).flat_map(move |input| {
        let (operands, last) =
            if inputs[input].many { (listed(node, input), Row::More(input)) } else { (0, Row::Input(input)) };
        (0..operands).map(move |slot| Row::Operand(input, slot)).chain([last])
    });
    let surface = has_surface.then(|| Row::Surface(inputs.len() - 1));
    (0..if outputs > 1 { outputs } else { 0 }).map(Row::Output).chain(plain).chain(surface)
}

pub fn size(node: &Resolved) -> glam::Vec2 {
    let rows = rows(node).count() as f32;
    glam::vec2(WIDTH, HEADER + rows * ROW + 2.0 * PADDING * rows.min(1.0))
}

pub fn row_rect(card: Rect, row: usize) -> Rect {
    Rect::from_min_size(card.min + vec2(0.0, HEADER + PADDING + row as f32 * ROW), vec2(WIDTH, ROW))
}

pub fn to_egui(point: glam::Vec2) -> Pos2 {
    pos2(point.x, point.y)
}

/// As the scene stores it, in whole units.
pub fn to_scene(point: Pos2) -> glam::Vec2 {
    glam::vec2(point.x, point.y).round() + 0.0
}

pub fn frame_rect(frame: &pomelo_scene::Frame) -> Rect {
    Rect::from_min_size(to_egui(frame.at), Vec2::new(frame.size.x, frame.size.y))
}

pub fn to_frame(rect: Rect) -> pomelo_scene::Frame {
    pomelo_scene::Frame { at: to_scene(rect.min), size: to_scene(rect.size().to_pos2()) }
}

#[derive(Clone, Copy, Debug)]
pub struct Strand {
    pub link: Link,
    pub to: usize,
    pub ends: [Pos2; 2],
    pub flow: Flow,
    /// How many wires its input has.
    pub bundle: usize,
}

#[derive(Clone, Default)]
pub struct Diagram {
    pub analysis: Analysis,
    /// One for each node.
    pub cards: Vec<Rect>,
    pub strands: Vec<Strand>,
    /// For each node, whether anything is wired from it, the graph's outputs included.
    pub is_used: Vec<bool>,
}

impl Diagram {
    /// With `like`, a diagram of the same nodes, they stand where they do there.
    pub fn new(analysis: Analysis, scene: &Scene, group: Option<&Name>, like: Option<&Self>) -> Self {
        let mut is_used = vec![false; analysis.nodes.len()];
        let outputs = group.iter().flat_map(|group| scene.groups[*group].outputs.values()).map(|wire| &wire.node);
        let ends = outputs.chain(scene.output_in(group)).filter_map(|name| analysis.index_of(name));
        let sources = analysis.nodes.iter().flat_map(|node| &node.links).map(|link| link.from);
        sources.chain(ends).for_each(|node| is_used[node] = true);
        let mut diagram = Self { analysis, cards: Vec::new(), strands: Vec::new(), is_used };
        diagram.lay_out(like);
        diagram
    }

    fn lay_out(&mut self, like: Option<&Self>) {
        let sizes: Vec<_> = self.analysis.nodes.iter().map(size).collect();
        let corners: Vec<_> = match like {
            Some(like) => (self.analysis.nodes.iter().zip(&like.cards))
                .map(|(node, card)| node.node.at.map_or(card.min, to_egui))
                .collect(),
            None => layout::positions(&self.analysis, &sizes).into_iter().map(to_egui).collect(),
        };
        self.cards =
            corners.into_iter().zip(sizes).map(|(at, size)| Rect::from_min_size(at, vec2(size.x, size.y))).collect();
        self.strands.clear();
        for (to, node) in self.analysis.nodes.iter().enumerate() {
            for links in node.links.chunk_by(|a, b| a.input == b.input) {
                let shared = (links.len() > MOST_LISTED).then(|| self.inlet(to, links[0].input, None));
                for &link in links {
                    let inlet = shared.unwrap_or_else(|| self.inlet(to, link.input, Some(link.slot)));
                    let (ends, flow) =
                        ([self.outlet(link.from, link.output), inlet], self.node(link.from).outputs[link.output]);
                    self.strands.push(Strand { link, to, ends, flow, bundle: links.len() });
                }
            }
        }
    }

    /// Follows a graph whose nodes still have the same wires and types, which takes far less than a new diagram.
    pub fn follow(&mut self, graph: &Graph) {
        let (mut has_moved, mut is_placed) = (false, false);
        for ((new, own), card) in graph.values().zip(&mut self.analysis.nodes).zip(&self.cards) {
            if !Arc::ptr_eq(new, &own.node) {
                has_moved |= new.at.is_some_and(|at| to_egui(at) != card.min);
                is_placed |= new.at != own.node.at;
                own.node = new.clone();
            }
        }
        // Placing a node can change where the automatic layout puts the others.
        if has_moved || is_placed && self.analysis.nodes.iter().any(|node| node.node.at.is_none()) {
            self.lay_out(None);
        }
    }

    pub fn node(&self, index: usize) -> &Resolved {
        &self.analysis.nodes[index]
    }

    pub fn card(&self, name: &str) -> Option<Rect> {
        Some(self.cards[self.analysis.index_of(name)?])
    }

    pub fn fresh_name(&self, wanted: &str) -> Name {
        pomelo_scene::fresh_name(wanted, |name| self.analysis.index_of(name).is_some())
    }

    pub fn pin(&self, node: usize, input: usize) -> Pin {
        Pin::new(&self.node(node).name, &self.node(node).kind.inputs[input].name)
    }

    pub fn outlet(&self, node: usize, output: usize) -> Pos2 {
        match self.node(node).outputs.len() {
            1 => self.cards[node].right_top() + vec2(0.0, HEADER / 2.0),
            _ => row_rect(self.cards[node], output).right_center(),
        }
    }

    /// The pin of one wire of an input, or with no `slot`, the pin that a new wire goes to.
    pub fn inlet(&self, node: usize, input: usize, slot: Option<usize>) -> Pos2 {
        let is_it = |row| match row {
            Row::Operand(own, place) => own == input && Some(place) == slot,
            _ => row.input() == Some(input),
        };
        row_rect(self.cards[node], rows(self.node(node)).position(is_it).unwrap_or(0)).left_center()
    }

    pub fn gives_shape(&self, node: usize) -> bool {
        self.node(node).outputs.first().is_some_and(|flow| flow.is_shape())
    }

    /// Whether a node gives a shape that leads nowhere.
    pub fn is_loose(&self, node: usize) -> bool {
        self.gives_shape(node) && !self.is_used[node]
    }

    /// The box around some cards.
    pub fn around<'a>(&self, names: impl IntoIterator<Item = &'a Name>) -> Option<Rect> {
        names.into_iter().filter_map(|name| self.card(name)).reduce(Rect::union)
    }

    /// The nodes that have no place of their own, each with the one that it was given.
    pub fn unplaced(&self) -> Vec<(Name, glam::Vec2)> {
        let loose = self.analysis.nodes.iter().zip(&self.cards).filter(|(node, _)| node.node.at.is_none());
        loose.map(|(node, card)| (node.name.clone(), to_scene(card.min))).collect()
    }

    /// Of some earlier places, those of nodes that are still unplaced, if any of these now stands elsewhere.
    pub fn displaced(&self, mut earlier: Vec<(Name, glam::Vec2)>) -> Vec<(Name, glam::Vec2)> {
        earlier.retain(|(name, _)| self.analysis.get(name).is_some_and(|node| node.node.at.is_none()));
        let has_moved = |(name, at): &(Name, glam::Vec2)| self.card(name).is_some_and(|card| to_scene(card.min) != *at);
        if earlier.iter().any(has_moved) { earlier } else { Vec::new() }
    }

    /// The first place at or below `wanted` that has room for a new card.
    pub fn free_place(&self, wanted: Pos2) -> glam::Vec2 {
        layout::free_place(to_scene(wanted), NEW_CARD, self.boxes())
    }

    /// The corner and size of each card.
    pub fn boxes(&self) -> impl Iterator<Item = (glam::Vec2, glam::Vec2)> {
        self.cards.iter().map(|card| (to_scene(card.min), to_scene(card.size().to_pos2())))
    }

    /// For each node that exactly one wire leaves, the node that it goes to.
    pub fn sole_users(&self) -> Vec<Option<usize>> {
        let (mut users, mut is_used) = (vec![None; self.cards.len()], vec![false; self.cards.len()]);
        for Strand { link, to, .. } in &self.strands {
            users[link.from] = (!std::mem::replace(&mut is_used[link.from], true)).then_some(*to);
        }
        users
    }

    /// For each node, whether it is one of `starts` or takes anything from one.
    pub fn downstream(&self, starts: &[usize]) -> Vec<bool> {
        let mut is_reached = vec![false; self.cards.len()];
        starts.iter().for_each(|&start| is_reached[start] = true);
        for &index in &self.analysis.order {
            is_reached[index] |= self.node(index).links.iter().any(|link| is_reached[link.from]);
        }
        is_reached
    }

    pub fn indices<'a>(&'a self, names: &'a [Name]) -> impl Iterator<Item = usize> {
        names.iter().filter_map(|name| self.analysis.index_of(name))
    }

    /// For each node, whether it is one of `starts` or feeds one.
    pub fn upstream(&self, starts: impl Iterator<Item = usize>) -> Vec<bool> {
        let mut is_reached = vec![false; self.cards.len()];
        starts.for_each(|start| is_reached[start] = true);
        for &index in self.analysis.order.iter().rev() {
            if is_reached[index] {
                self.node(index).links.iter().for_each(|link| is_reached[link.from] = true);
            }
        }
        is_reached
    }
}

/// Finds room for several new cards of one edit.
pub struct Newcomers<'a> {
    diagram: &'a Diagram,
    /// None if there are too many to fit in one by one, which leaves them to the automatic layout.
    placed: Option<Vec<(glam::Vec2, glam::Vec2)>>,
}

impl<'a> Newcomers<'a> {
    pub fn new(diagram: &'a Diagram, count: usize) -> Self {
        Self { diagram, placed: (count <= MOST_FITTED).then(Vec::new) }
    }

    pub fn place(&mut self, wanted: Pos2) -> Option<glam::Vec2> {
        let placed = self.placed.as_mut()?;
        let at = layout::free_place(to_scene(wanted), NEW_CARD, self.diagram.boxes().chain(placed.iter().copied()));
        placed.push((at, NEW_CARD));
        Some(at)
    }
}
