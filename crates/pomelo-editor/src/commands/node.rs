//! The Node menu.

use egui::{Key, Rect, vec2};
use egui_phosphor::regular as icon;
use pomelo_scene::{Edit, Name, Node, Pin, Wire, fresh_name, layout};

use super::Item::{self, Do, Gap};
use super::{Command, ctrl, ctrl_shift, has_selection, key, shift};
use crate::canvas::{Aim, Renaming};
use crate::diagram::{self, HEADER, frame_rect, to_egui, to_frame, to_scene};
use crate::{Editor, Session};

pub const MENU: &[Item] = &[
    Do(&ADD),
    Do(&MODIFY),
    Do(&SHOW),
    Do(&MUTE),
    Gap,
    Do(&UNITE),
    Do(&BLEND),
    Do(&SUBTRACT),
    Do(&INTERSECT),
    Gap,
    Do(&MAKE_GROUP),
    Do(&UNGROUP),
    Do(&ENTER),
    Do(&LEAVE),
    Gap,
    Do(&FRAME),
    Do(&TIDY),
];

pub static ADD: Command = Command::new("Add node…", icon::PLUS, |editor| {
    editor.search_for_node(editor.canvas.spot(&editor.context), Aim::Free)
})
.keys(&[key(Key::Space), shift(Key::A)]);

pub static MODIFY: Command = Command::new("Add a node after it…", icon::MAGIC_WAND, |editor| {
    if let Some(node) = editor.session.active() {
        editor.search_for_node(editor.canvas.spot(&editor.context), Aim::After(node.name.clone(), node.outputs[0]));
    }
})
.keys(&[shift(Key::Space)])
.when(|session| session.active().is_some_and(|node| !node.outputs.is_empty()));

pub static SHOW: Command = Command::new("Show as output", icon::EYE, |editor| {
    editor.session.edit(Edit::SetOutput(editor.session.selection.last().cloned()));
})
.keys(&[key(Key::O)])
.when(|session| session.selection.last().is_some_and(|name| is_shape(session, name)));

pub static MUTE: Command = Command::new("Mute", icon::PROHIBIT, |editor| {
    let muted = !is_muted(&editor.session);
    editor.edit_selection(move |names| Edit::All(names.into_iter().map(|name| Edit::Mute(name, muted)).collect()));
})
.keys(&[key(Key::M)])
.when(has_selection)
.shows(is_muted);

fn is_muted(session: &Session) -> bool {
    session.active().is_some_and(|node| node.node.muted)
}

fn is_shape(session: &Session, name: &str) -> bool {
    session.diagram.analysis.index_of(name).is_some_and(|node| session.diagram.gives_shape(node))
}

/// The output, and the selected node if that is the only one and a shape that leads nowhere.
pub fn output_and_newcomer(session: &Session) -> Option<(&Name, &Name)> {
    let [name] = session.selection.names() else { return None };
    session.output().zip(session.diagram.is_loose(session.diagram.analysis.index_of(name)?).then_some(name))
}

fn can_combine(session: &Session) -> bool {
    let mut shapes = session.selection.names().iter().filter(|name| is_shape(session, name));
    shapes.nth(1).is_some() || output_and_newcomer(session).is_some()
}

/// The selected shapes, but for those that another selected node is made from.
fn operands(session: &Session) -> Vec<Name> {
    let diagram = &session.diagram;
    let mut is_part = vec![false; diagram.cards.len()];
    for strand in diagram.strands.iter().filter(|strand| session.selection.contains(&diagram.node(strand.to).name)) {
        is_part[strand.link.from] = true;
    }
    let is_operand = |node: usize| diagram.gives_shape(node) && !is_part[node];
    session
        .selection
        .names()
        .iter()
        .filter(|name| diagram.analysis.index_of(name).is_some_and(is_operand))
        .cloned()
        .collect()
}

/// Makes the selected shapes, in the order of their selection, the operands of an operator. A single one is combined
/// with the output, and stays selected so that it can be put in its place.
fn combine(editor: &mut Editor, kind: &str) {
    let (session, diagram) = (&editor.session, &editor.session.diagram);
    let wrap = |operands: Vec<Name>| {
        let at = diagram.around(&operands).map(|area| diagram.free_place(area.right_top() + vec2(layout::GAP.x, 0.0)));
        Edit::Wrap(operands, kind.replace('_', " ").into(), Node { at, ..Node::new(kind) })
    };
    let Some((output, newcomer)) = output_and_newcomer(session) else {
        return editor.session.edit(wrap(operands(session)));
    };
    let edit = match diagram.analysis.get(output).zip(session.active()) {
        Some((end, new)) if *end.node.kind == *kind => {
            Edit::Connect(Wire::from_output(newcomer, &new.kind, 0), Pin::new(output, "shapes"), None)
        }
        _ => wrap(vec![output.clone(), newcomer.clone()]),
    };
    let newcomer = newcomer.clone();
    editor.session.edit(edit);
    editor.session.selection.set([newcomer]);
}

pub static UNITE: Command =
    Command::new("Unite", icon::UNITE, |editor| combine(editor, "union")).keys(&[key(Key::U)]).when(can_combine);

pub static BLEND: Command =
    Command::new("Blend", icon::DROP, |editor| combine(editor, "smooth_union")).keys(&[key(Key::B)]).when(can_combine);

pub static SUBTRACT: Command = Command::new("Subtract", icon::SUBTRACT, |editor| combine(editor, "subtract"))
    .keys(&[key(Key::Minus)])
    .when(can_combine);

pub static INTERSECT: Command = Command::new("Intersect", icon::INTERSECT, |editor| combine(editor, "intersect"))
    .keys(&[key(Key::I)])
    .when(can_combine);

pub static MAKE_GROUP: Command = Command::new("Make group", icon::PACKAGE, |editor| {
    // It is named after the node that it ends in.
    let analysis = &editor.session.diagram.analysis;
    let last = analysis
        .order
        .iter()
        .rev()
        .map(|&node| &analysis.nodes[node].name)
        .find(|name| editor.session.selection.contains(name));
    let name = format!("{} group", last.map_or("new", |name| name));
    editor.edit_selection(|names| Edit::MakeGroup(names, name.into()));
})
.keys(&[ctrl(Key::G)])
.when(has_selection);

fn is_on_group(session: &Session) -> bool {
    session.active().is_some_and(|node| node.node.group.is_some())
}

pub static UNGROUP: Command = Command::new("Ungroup", icon::ARROWS_OUT_SIMPLE, |editor| {
    let Some(instance) = editor.session.active() else { return };
    let size = editor.session.scene().graph(instance.node.group.as_ref()).map_or(0, |graph| graph.len());
    let edit = Edit::Ungroup(instance.name.clone());
    editor.edit_many(size, |session| session.edit(edit));
})
.keys(&[ctrl_shift(Key::G)])
.when(is_on_group);

pub static ENTER: Command = Command::new("Enter group", icon::ARROW_SQUARE_IN, |editor| {
    if let Some(group) = editor.session.active().and_then(|node| node.node.group.clone()) {
        editor.session.enter(&group);
    }
})
.keys(&[key(Key::Enter)])
.when(is_on_group);

static LEAVE: Command = Command::new("Leave group", icon::ARROW_SQUARE_OUT, |editor| {
    let trail = editor.session.trail();
    editor.session.go_to(trail[..trail.len() - 1].to_vec());
})
.keys(&[key(Key::Escape)])
.when(|session| session.group().is_some());

fn framed(area: Rect) -> pomelo_scene::Frame {
    to_frame(area.expand(20.0).with_min_y(area.top() - 2.0 * HEADER))
}

pub static FRAME: Command = Command::new("Add comment frame", icon::FRAME_CORNERS, |editor| {
    let session = &mut editor.session;
    let empty = || Rect::from_min_size(editor.canvas.spot(&editor.context), vec2(360.0, 200.0));
    let area = session.diagram.around(session.selection.names()).unwrap_or_else(empty);
    let title = fresh_name("Comment", |title| session.frames().contains_key(title));
    session.edit(Edit::SetFrame(title.clone(), Some(framed(area))));
    session.preferences.show_graph();
    editor.canvas.rename(Renaming::Frame(title));
})
.keys(&[ctrl(Key::J)]);

/// Lays out the selection where it stands, or with less than two nodes selected, the whole graph.
pub static TIDY: Command = Command::new("Tidy layout", icon::TREE_STRUCTURE, |editor| {
    let (session, diagram) = (&editor.session, &editor.session.diagram);
    let (nodes, is_whole) = (&diagram.analysis.nodes, session.selection.names().len() < 2);
    let is_included = |node: usize| is_whole || session.selection.contains(&nodes[node].name);
    let corner = diagram
        .around(session.selection.names())
        .filter(|_| !is_whole)
        .map_or(glam::Vec2::ZERO, |area| to_scene(area.min));
    let sizes: Vec<_> = nodes.iter().map(diagram::size).collect();
    let places = layout::tidy(&diagram.analysis, &sizes, is_included);
    let card = |node: usize| match is_included(node) {
        true => Rect::from_min_size(to_egui(corner + places[node]), diagram.cards[node].size()),
        false => diagram.cards[node],
    };
    let moves = (0..nodes.len())
        .filter(|&node| is_included(node))
        .map(|node| (nodes[node].name.clone(), to_scene(card(node).min)));
    // Each frame stays around its nodes.
    let frames = session.frames().iter().filter_map(|(title, frame)| {
        let members = (0..nodes.len()).filter(|&node| frame_rect(frame).contains(diagram.cards[node].center()));
        Some(Edit::SetFrame(title.clone(), Some(framed(members.map(card).reduce(Rect::union)?))))
    });
    let edits: Vec<_> = [Edit::Place(moves.collect())].into_iter().chain(frames).collect();
    editor.session.edit(Edit::All(edits));
    if is_whole {
        editor.canvas.fit(&editor.session, false);
    }
})
.keys(&[key(Key::L)]);
