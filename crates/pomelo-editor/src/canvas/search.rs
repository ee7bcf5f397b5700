//! Adding a node by name.

use std::sync::Arc;

use egui::{Pos2, vec2};
use pomelo_nodes::{InputType, Kind, Role, Source, Value, catalogue};
use pomelo_scene::layout::GAP;
use pomelo_scene::{Edit, Flow, Name, Node, Parameter, Pin, Wire, fresh_name};

use super::Sheet;
use super::wiring::{best_input, insertion, make_room, passes};
use crate::diagram::{HEADER, Strand, WIDTH, to_scene};
use crate::dialogs::{Choice, Picker};
use crate::{Editor, Session, theme};

/// What a new node is to be wired to.
#[derive(Clone)]
pub enum Aim {
    Free,
    From(Wire, Flow),
    Into(Pin, InputType),
    /// It takes this node as its operand, and stands in for it.
    After(Name, Flow),
}

struct Offer {
    title: String,
    name: Name,
    node: Node,
    /// What must be done first for the node to be valid.
    preparation: Option<Edit>,
}

fn offers(session: &Session) -> Vec<Offer> {
    let scene = session.scene();
    let named = |name: &Name, node| Offer { title: name.to_string(), name: name.clone(), node, preparation: None };
    let reader =
        |kind: &Kind, name: &Name| named(name, Node::new(&kind.name).with_value("name", Value::Text(name.clone())));
    let mut offers = Vec::new();
    for kind in catalogue() {
        match kind.role {
            Role::Group => {
                let usable = scene.groups.keys().filter(|group| !session.trail().contains(group));
                offers.extend(usable.map(|group| named(group, Node::instance_of(group))));
            }
            Role::Source(Source::GroupInput) => {
                let inputs = session.group().into_iter().flat_map(|group| scene.groups[group].inputs.keys());
                offers.extend(inputs.map(|input| reader(kind, input)));
            }
            Role::Source(Source::Parameter) => {
                let new = fresh_name(&kind.name, |name| scene.parameters.contains_key(name));
                let preparation = Some(Edit::SetParameter(new.clone(), Some(Parameter::around(0.5))));
                offers.push(Offer { title: "New parameter".into(), preparation, ..reader(kind, &new) });
                offers.extend(scene.parameters.keys().map(|parameter| reader(kind, parameter)));
            }
            _ => offers.push(Offer {
                title: kind.title(),
                ..named(&kind.name.replace('_', " ").into(), Node::new(&kind.name))
            }),
        }
    }
    offers
}

/// The first output of a kind that may fit an input.
fn output_for(kind: &Kind, input: InputType) -> Option<usize> {
    let may_fit = |ty: Option<_>| match (ty, kind.role) {
        (Some(ty), _) => input.accepts(ty),
        (None, Role::Source(_)) => true,
        (None, _) => kind.input("material").is_some() == input.is_shape(),
    };
    kind.outputs.iter().position(|output| may_fit(output.ty))
}

impl Editor {
    /// Offers the nodes that suit `aim`, for a point of the canvas. One that lands on a wire is put into it.
    pub(crate) fn search_for_node(&mut self, at: Pos2, aim: Aim) {
        let on_screen = self.canvas.screen_from_canvas() * at;
        let strand = self.strand_at(on_screen);
        let choices = offers(&self.session).into_iter().filter_map(|offer| {
            let kind = self.session.scene().kind_of(&offer.node).ok()?;
            let suits = match &aim {
                Aim::Free => true,
                Aim::From(_, flow) => best_input(&offer.node, &kind, *flow).is_some(),
                Aim::Into(_, input) => output_for(&kind, *input).is_some(),
                Aim::After(_, flow) => passes(&kind, *flow),
            };
            let (aim, title, own) = (aim.clone(), offer.title.clone(), kind.clone());
            suits.then(|| Choice {
                category: Some(kind.category),
                detail: kind.category.label().into(),
                help: kind.help.clone(),
                synonyms: kind.synonyms,
                ..Choice::new(theme::category_icon(kind.category), title, move |editor| {
                    editor.add_node(offer, &own, at, aim, strand)
                })
            })
        });
        let anchor = self.canvas.rect.contains(on_screen).then_some(on_screen);
        self.dialogs.open(Picker::new("Add a node", choices.collect(), anchor));
    }

    fn strand_at(&self, at: Pos2) -> Option<(u64, Strand)> {
        let (session, sheet) = (&self.session, Sheet::new(&self.canvas, &self.session, &self.context));
        let star = [at - vec2(7.0, 0.0), at + vec2(7.0, 0.0), at - vec2(0.0, 7.0), at + vec2(0.0, 7.0)];
        let is_pointed_at = self.context.pointer_latest_pos().is_some_and(|pointer| pointer.distance(at) < 2.0);
        sheet.strands_crossing(&star).next().filter(|_| is_pointed_at).map(|strand| (session.structure, *strand))
    }

    fn add_node(&mut self, offer: Offer, kind: &Arc<Kind>, at: Pos2, aim: Aim, strand: Option<(u64, Strand)>) {
        let (diagram, at) =
            (&self.session.diagram, at - vec2(if let Aim::Into(..) = aim { WIDTH } else { 0.0 }, HEADER / 2.0));
        let name = diagram.fresh_name(&offer.name);
        let strand =
            strand.filter(|(structure, strand)| *structure == self.session.structure && passes(kind, strand.flow));
        let node = Node { at: Some(diagram.free_place(at)), ..offer.node };
        let wiring = match aim {
            Aim::Free => strand.map(|(_, strand)| insertion(diagram, &name, to_scene(at), &strand)),
            Aim::From(wire, flow) => best_input(&node, kind, flow)
                .map(|input| Edit::Connect(wire, Pin::new(&name, &kind.inputs[input].name), None)),
            Aim::Into(pin, input) => {
                output_for(kind, input).map(|output| Edit::Connect(Wire::from_output(&name, kind, output), pin, None))
            }
            Aim::After(operand, _) => return self.add_after(operand, name, node),
        };
        let add = Edit::Add(name, node);
        self.session.edit(Edit::All(offer.preparation.into_iter().chain([add]).chain(wiring).collect()));
    }

    fn add_after(&mut self, operand: Name, name: Name, node: Node) {
        let diagram = &self.session.diagram;
        let Some(index) = diagram.analysis.index_of(&operand) else { return };
        let at = diagram.cards[index].right_top() + vec2(GAP.x, 0.0);
        let users: Vec<_> =
            diagram.strands.iter().filter(|strand| strand.link.from == index).map(|strand| strand.to).collect();
        let room = Edit::Place(make_room(diagram, at.x, &users));
        let at = Some(if users.is_empty() { diagram.free_place(at) } else { to_scene(at) });
        self.session.edit(Edit::All(vec![room, Edit::Wrap(vec![operand], name, Node { at, ..node })]));
    }
}
