//! What a dragged wire would connect to, and what a node dropped on a wire does.

use egui::{Pos2, Rect, Stroke, Ui, Vec2, vec2};
use pomelo_nodes::{InputType, Kind, Type};
use pomelo_scene::{Edit, Flow, Name, Node, Wire, layout::GAP};

use super::wires::curve;
use super::{Aim, Hit, Sheet};
use crate::diagram::{Diagram, Row, Strand, WIDTH, to_scene};
use crate::requests::Requests;
use crate::session::refusal;
use crate::widgets;

/// The input of a node that a wire most likely means: a free one, and of its own type rather than one it only fills.
pub fn best_input(node: &Node, kind: &Kind, flow: Flow) -> Option<usize> {
    let fitting = kind.inputs.iter().enumerate().filter(|(_, input)| flow.fits(input.ty));
    let ranked = fitting.min_by_key(|(_, input)| {
        let is_own_type = match input.ty {
            InputType::Color => flow.ty() == Type::Color,
            InputType::Vector | InputType::Rotation => flow.ty() == Type::Vector,
            _ => true,
        };
        (!input.many && !node.wires_into(&input.name).is_empty(), !is_own_type)
    });
    ranked.map(|(index, _)| index)
}

/// Whether a node of this kind can stand in the middle of a wire.
pub fn passes(kind: &Kind, flow: Flow) -> bool {
    let gives_shape = kind.input("material").is_some();
    !kind.outputs.is_empty() && gives_shape == flow.is_shape() && kind.inputs.iter().any(|input| flow.fits(input.ty))
}

/// The wire that runs under a moved node, if that is the only one moved and has no wires of its own.
pub fn strand_under(sheet: &Sheet, is_moved: &[bool], offset: Vec2) -> Option<Strand> {
    let mut moved = (0..is_moved.len()).filter(|&node| is_moved[node]);
    let (Some(node), None) = (moved.next(), moved.next()) else { return None };
    if sheet.diagram.strands.iter().any(|strand| strand.to == node || strand.link.from == node) {
        return None;
    }
    let card = sheet.screen_from_canvas * sheet.diagram.cards[node].translate(offset);
    let upright = [card.center_top(), card.center_bottom()];
    sheet.strands_crossing(&upright).find(|strand| passes(&sheet.diagram.node(node).kind, strand.flow)).copied()
}

/// New places for `users` and all that follows them, which leave room for a card at `left`.
pub fn make_room(diagram: &Diagram, left: f32, users: &[usize]) -> Vec<(Name, glam::Vec2)> {
    let push = users.iter().map(|&user| left + WIDTH + GAP.x - diagram.cards[user].left()).fold(0.0, f32::max);
    let following = diagram.analysis.nodes.iter().zip(&diagram.cards).zip(diagram.downstream(users));
    let pushed = following.filter(|(_, follows)| *follows && push > 0.0);
    pushed.map(|((node, card), _)| (node.name.clone(), to_scene(card.min + vec2(push, 0.0)))).collect()
}

/// Puts a node into a wire near `at`.
pub fn insertion(diagram: &Diagram, name: &Name, at: glam::Vec2, strand: &Strand) -> Edit {
    let (from, to) = (diagram.cards[strand.link.from], diagram.cards[strand.to]);
    let at = at.with_x(at.x.max(from.right().min(to.left()) + GAP.x).round());
    let mut places = make_room(diagram, at.x, &[strand.to]);
    places.push((name.clone(), at));
    let insert = Edit::Insert(name.clone(), diagram.pin(strand.to, strand.link.input), strand.link.slot);
    Edit::All(vec![Edit::Place(places), insert])
}

/// A node and one of its outputs.
type Outlet = (usize, usize);
/// A node, one of its inputs, and for a list of operands, maybe a place in it.
type Inlet = (usize, usize, Option<usize>);

fn inlet_of(node: usize, row: Row) -> Option<Inlet> {
    Some((node, row.input()?, if let Row::Operand(_, slot) = row { Some(slot) } else { None }))
}

#[derive(Clone, Copy)]
enum Held {
    /// By its far end. If it was pulled off an input, that is here too.
    From(Outlet, Option<Inlet>),
    Into(Inlet),
}

/// A wire with one end on the pointer.
pub struct Dangling {
    held: Held,
    over: Hit,
    /// What a drop there would do, or why it would not.
    verdict: Option<Result<(Edit, [Pos2; 2]), String>>,
}

impl Dangling {
    fn new(held: Held) -> Self {
        Self { held, over: Hit::Nothing, verdict: None }
    }

    pub fn from_outlet(node: usize, output: usize) -> Self {
        Self::new(Held::From((node, output), None))
    }

    /// Lifts the wire that ends at a pin, or starts a new one backwards.
    pub fn from_inlet(diagram: &Diagram, node: usize, row: Row) -> Option<Self> {
        let inlet @ (_, input, slot) = inlet_of(node, row)?;
        let mut links = diagram.node(node).links.iter().filter(|link| link.input == input);
        let is_open_end = row == Row::More(input);
        Some(Self::new(match links.nth(slot.unwrap_or(0)).filter(|_| !is_open_end) {
            Some(link) => Held::From((link.from, link.output), Some((node, input, Some(link.slot)))),
            None => Held::Into(inlet),
        }))
    }

    /// The two ends that a drop on `hit` would join.
    fn ends(&self, diagram: &Diagram, hit: &Hit) -> Option<Result<(Outlet, Inlet), String>> {
        let index = hit.node()?;
        let node = diagram.node(index);
        Some(match (self.held, hit) {
            (Held::From((own, _), _) | Held::Into((own, ..)), _) if own == index => return None,
            (Held::From(..), Hit::Outlet(..)) | (Held::Into(_), Hit::Inlet(..)) => {
                Err("A wire joins an output to an input".into())
            }
            (Held::From(outlet, _), &Hit::Inlet(_, row)) => Ok((outlet, inlet_of(index, row)?)),
            (Held::From(outlet, _), _) => {
                let flow = diagram.node(outlet.0).outputs[outlet.1];
                let row = if let Hit::Card(_, row) = *hit { row } else { None };
                let pointed = row.and_then(Row::input).filter(|&input| flow.fits(node.kind.inputs[input].ty));
                let input = pointed.or_else(|| best_input(&node.node, &node.kind, flow));
                input.map(|input| (outlet, (index, input, None))).ok_or(format!(
                    "{} has no input for a {}",
                    node.name,
                    flow.ty().label()
                ))
            }
            (Held::Into(inlet), &Hit::Outlet(_, output) | &Hit::Card(_, Some(Row::Output(output)))) => {
                Ok(((index, output), inlet))
            }
            (Held::Into(inlet), _) => {
                node.outputs.first().map(|_| ((index, 0), inlet)).ok_or(format!("{} has no output", node.name))
            }
        })
    }

    fn edit(&self, diagram: &Diagram, (from, output): Outlet, (to, input, slot): Inlet) -> Edit {
        let (wire, pin) =
            (Wire::from_output(&diagram.node(from).name, &diagram.node(from).kind, output), diagram.pin(to, input));
        match self.held {
            Held::From(_, Some((node, lifted, Some(place)))) if (node, lifted) == (to, input) => {
                Edit::Reorder(pin, place, slot.unwrap_or(usize::MAX))
            }
            _ => Edit::All(self.lifting(diagram).into_iter().chain([Edit::Connect(wire, pin, slot)]).collect()),
        }
    }

    fn lifting(&self, diagram: &Diagram) -> Option<Edit> {
        let Held::From(_, Some((node, input, Some(slot)))) = self.held else { return None };
        Some(Edit::Disconnect(vec![(diagram.pin(node, input), slot)]))
    }

    /// Tries the connection to what is under the pointer, once for each thing that it comes to.
    pub fn aim_at(&mut self, sheet: &Sheet) {
        if self.over == sheet.hovered {
            return;
        }
        let diagram = sheet.diagram;
        self.over = sheet.hovered.clone();
        self.verdict = self.ends(diagram, &self.over).map(|ends| {
            let (outlet, inlet) = ends?;
            let edit = self.edit(diagram, outlet, inlet);
            sheet.session.trial(edit.clone()).map_err(|problem| refusal(&problem))?;
            Ok((edit, [diagram.outlet(outlet.0, outlet.1), diagram.inlet(inlet.0, inlet.1, inlet.2)]))
        });
    }

    pub fn paint(&self, ui: &Ui, sheet: &Sheet, pointer: Pos2) {
        let (diagram, palette, on_screen) = (sheet.diagram, sheet.palette, |at: Pos2| sheet.screen_from_canvas * at);
        let (ends, color) = match self.held {
            Held::From((node, output), _) => (
                [on_screen(diagram.outlet(node, output)), pointer],
                palette.wire(diagram.node(node).outputs[output].ty()),
            ),
            Held::Into((node, input, slot)) => (
                [pointer, on_screen(diagram.inlet(node, input, slot))],
                palette.input(diagram.node(node).kind.inputs[input].ty),
            ),
        };
        let (ends, color) = match &self.verdict {
            Some(Ok((_, joined))) => (joined.map(on_screen), palette.accent),
            Some(Err(reason)) => {
                let (id, at) = (ui.id().with("refusal"), Rect::from_center_size(pointer, Vec2::splat(24.0)));
                egui::Tooltip::always_open(ui.ctx().clone(), ui.layer_id(), id, at)
                    .show(|ui| ui.colored_label(palette.error, reason));
                (ends, palette.error)
            }
            None => (ends, color),
        };
        ui.painter().line(curve(ends, sheet.zoom(), 48), Stroke::new(1.25 * sheet.wire_width(), color));
        if self.verdict.is_none() && self.over.node().is_none() {
            let sign = if self.lifting(diagram).is_some() {
                egui_phosphor::regular::LINK_BREAK
            } else {
                egui_phosphor::regular::PLUS
            };
            let corner = Rect::from_min_size(pointer + vec2(8.0, -22.0), Vec2::splat(20.0));
            widgets::paint_text(
                ui.painter(),
                corner,
                egui::Align::Center,
                sign,
                egui::FontId::proportional(14.0),
                palette.text,
            );
        }
    }

    pub fn drop_at(self, at: Pos2, sheet: &Sheet, out: &mut Requests) {
        let diagram = sheet.diagram;
        let aim = match (self.lifting(diagram), self.verdict, self.held) {
            (_, Some(Ok((edit, _))), _) | (Some(edit), None, _) => return out.edit(edit),
            (_, Some(Err(reason)), _) => return out.warn(reason),
            _ if self.over.node().is_some() => return,
            (.., Held::From((from, output), _)) => {
                let node = diagram.node(from);
                Aim::From(Wire::from_output(&node.name, &node.kind, output), node.outputs[output])
            }
            (.., Held::Into((node, input, _))) => {
                Aim::Into(diagram.pin(node, input), diagram.node(node).kind.inputs[input].ty)
            }
        };
        out.run(move |editor| editor.search_for_node(at, aim));
    }
}
