//! Add and Carve: how a primitive from the shelf is sized, placed and wired in.

use egui::{Pos2, vec2};
use glam::{Affine3A, EulerRot, Quat, Vec3};
use pomelo_nodes::{Aabb, InputType, Join, Kind, Unit, Value};
use pomelo_scene::{Edit, Name, Node, Pin, Scene, Wire, layout};

use super::lens::{decade, round_step, rounded};
use super::shelf::DROPPED;
use super::subject::Focus;
use super::{Rig, Tool, commands};
use crate::diagram::{WIDTH, to_scene};
use crate::{Editor, Session};

/// A dropped shape stands along an axis if the surface's normal is within this many degrees of one.
const ALIGNED_WITHIN: f32 = 5.0;

/// Where a new shape goes, in the scene's space.
struct Spot {
    center: Vec3,
    /// Where its Y axis points.
    up: Vec3,
    /// Compared with its default size, which is about 1.
    size: f32,
    /// How many times longer than that it is.
    length: f32,
}

/// Resting on top of a box, or to carve, sunk into it. A shape with a height then leaves a floor as thick as the walls.
fn on_top(bounds: Aabb, kind: &Kind, carves: bool) -> Spot {
    let size = bounds.size().x.min(bounds.size().z) * if carves { 0.8 } else { 0.7 };
    let (size, depth) = (rounded(size, decade(size) / 10.0), bounds.size().y);
    let (rise, length) = match (carves, kind.input("height")) {
        (true, Some(_)) if depth > size / 2.0 => (size / 8.0 - depth / 2.0, depth / size),
        (true, _) => (0.0, 1.0),
        (false, _) => ((0.3 * size * tallness(kind)).max((size * tallness(kind) - depth) / 2.0), 1.0),
    };
    Spot { center: bounds.center().with_y(bounds.high.y + rise), up: Vec3::Y, size, length }
}

/// How tall a kind is at its defaults.
fn tallness(kind: &Kind) -> f32 {
    let nodes = [(Name::from("shape"), std::sync::Arc::new(Node::new(&kind.name)))].into_iter().collect();
    let scene = Scene { output: Some("shape".into()), nodes, ..Scene::default() };
    crate::session::lower(&scene, 0.0).map_or(1.0, |(_, setup)| setup.framing.size().y)
}

fn primitive(kind: &Kind, spot: &Spot, space_from_world: Affine3A, grain: f64) -> (Node, f32) {
    let stretch = space_from_world.matrix3.determinant().abs().cbrt();
    let (size, mut node) = (spot.size * stretch, Node::new(&kind.name));
    let tidy = |length: f32| rounded(length, decade(size) / 100.0);
    let (z, y, x) = Quat::from_rotation_arc(Vec3::Y, space_from_world.transform_vector3(spot.up).normalize())
        .to_euler(EulerRot::ZYX);
    for input in &kind.inputs {
        let value = match (&*input.name, input.unit, &input.default) {
            ("center", ..) => {
                Value::Vector(space_from_world.transform_point3(spot.center).map(|at| rounded(at, grain)))
            }
            _ if input.ty == InputType::Rotation => {
                Value::Vector(Vec3::new(x, y, z).map(|angle| rounded(angle.to_degrees(), 1.0)))
            }
            ("height", _, Some(Value::Number(height))) => Value::Number(tidy(height * size * spot.length)),
            (_, Unit::Length, Some(Value::Number(length))) => Value::Number(tidy(length * size)),
            (_, Unit::Length, Some(Value::Vector(lengths))) => Value::Vector((lengths * size).map(tidy)),
            _ => continue,
        };
        if Some(&value) != input.default.as_ref() {
            node = node.with_value(&input.name, value);
        }
    }
    (node, size)
}

impl Editor {
    /// With a place on the screen, it goes on the surface there. Otherwise it goes on top of the selection or the model.
    pub(super) fn add_shape(&mut self, kind: &Kind, carves: bool, dropped: Option<Pos2>) {
        let Self { session, viewport, .. } = self;
        if carves && session.output().is_none() {
            return session.warn("There is nothing to carve yet. Add a shape first.");
        }
        if let Some(solo) = session.viewing.solo.take() {
            session.view = solo.view;
        }
        let (focus, lens) = (viewport.present_focus(session), viewport.lens(session));
        let whole = Focus {
            names: session.output().into_iter().cloned().collect(),
            subject: focus.subject.clone(),
            group: focus.group.clone(),
        };
        let world_from_graph = session.group().and_then(|_| Rig::new(session, &whole, None, None));
        let world_from_graph = world_from_graph.map_or(Affine3A::IDENTITY, |rig| rig.active().world_from_parent);
        let bounds = |focus: &Focus| {
            let program = focus.isolated().program;
            program.root.and_then(|_| program.framing(session.playback.time).ok())
        };
        let (spot, grain) = match dropped {
            Some(at) => {
                let (center, normal) = viewport.under(session, at);
                let pitch = lens.pitch(center).abs();
                let axis = Vec3::AXES[normal.abs().max_position()] * normal.signum();
                let up = if axis.angle_between(normal) < ALIGNED_WITHIN.to_radians() { axis } else { normal };
                let grain = if session.preferences.snaps { round_step(8.0 * pitch) } else { decade(2.0 * pitch) };
                // Shapes that are dropped from one view are all of a size, however far off they land.
                let size = DROPPED * lens.pitch(lens.view.target);
                let size = rounded(size, decade(size));
                // A hole is most often meant to go right through.
                (Spot { center, up, size, length: if carves { 4.0 } else { 1.0 } }, grain)
            }
            None => {
                // A cutter may stick out of the model.
                let base = bounds(&whole).map(|all| {
                    bounds(&focus).map(|own| own.intersection(all)).filter(|own| !own.is_empty()).unwrap_or(all)
                });
                let first = Spot { center: Vec3::Y * tallness(kind) / 2.0, up: Vec3::Y, size: 1.0, length: 1.0 };
                let spot = base.map(|base| on_top(base, kind, carves)).filter(|spot| spot.size > 0.0).unwrap_or(first);
                let grain = decade(spot.size) / 10.0;
                (spot, grain)
            }
        };
        let (node, size) = primitive(kind, &spot, world_from_graph.inverse(), grain);
        let landed_on = dropped
            .and_then(|at| viewport.pick(session, at)?.node)
            .map(|node| &focus.subject.owner(node, session.group()).1.name);
        let (name, edit) = wired_in(session, node, carves, size, landed_on);
        if let Err(problem) = session.try_edit(edit) {
            return session.warn(crate::session::refusal(&problem));
        }
        session.selection.set([name]);
        session.viewing.tool = if session.viewing.tool == Tool::Measure { Tool::Move } else { session.viewing.tool };
        viewport.gizmo.choose(None, spot.center);
        let room = Aabb::centred(Vec3::splat(spot.size * 0.4)).moved(Aabb::new(spot.center, spot.center));
        if dropped.is_none() && !lens.screen.contains_rect(lens.cover(room)) {
            commands::frame(self, false);
            // There is room for more.
            self.session.view.eye = self.session.view.target.lerp(self.session.view.eye, 1.2);
        }
    }
}

/// The output, then each shape that the last is carved from. An added shape goes under those cuts, so that holes stay
/// holes, unless it has `landed_on` the face of one.
fn under_cuts(session: &Session, carves: bool, landed_on: Option<&Name>) -> Vec<usize> {
    let diagram = &session.diagram;
    let is_from_landing =
        landed_on.and_then(|name| diagram.analysis.index_of(name)).map(|node| diagram.downstream(&[node]));
    let carved = |&index: &usize| {
        let node = diagram.node(index);
        let is_cut = node.kind.rules().is_some_and(|rules| rules.join == Some(Join::Subtraction));
        let first = node.links.first().filter(|link| is_cut && !carves && link.input == 0)?.from;
        is_from_landing.as_ref().is_none_or(|is_from_landing| is_from_landing[first]).then_some(first)
    };
    std::iter::successors(session.output().and_then(|output| diagram.analysis.index_of(output)), carved).collect()
}

/// The new node's name, and the edit that joins it to the model: in an operator's own list if that is of the right kind.
fn wired_in(session: &Session, node: Node, carves: bool, size: f32, landed_on: Option<&Name>) -> (Name, Edit) {
    let diagram = &session.diagram;
    let name = diagram.fresh_name(&node.kind.replace('_', " "));
    let chain = under_cuts(session, carves, landed_on);
    let Some((&base, cuts)) = chain.split_last() else {
        let at = Some(diagram.free_place(egui::pos2(-1.5 * WIDTH, -100.0)));
        return (name.clone(), Edit::Add(name, Node { at, ..node }));
    };
    let (base, corner, across) = (diagram.node(base), diagram.cards[base].min, vec2(WIDTH + layout::GAP.x, 0.0));
    let operator =
        format!("{}{}", if session.viewing.blends { "smooth_" } else { "" }, if carves { "subtract" } else { "union" });
    let add = |at| Edit::Add(name.clone(), Node { at: Some(diagram.free_place(at)), ..node });
    let edits = if *base.node.kind == *operator && !base.node.muted {
        vec![add(corner - across), Edit::Connect(Wire::from_node(name.clone()), Pin::new(&base.name, "shapes"), None)]
    } else {
        // The cuts move over to make room.
        let moves = cuts.iter().map(|&cut| (diagram.node(cut).name.clone(), to_scene(diagram.cards[cut].min + across)));
        let at =
            cuts.last().map_or_else(|| diagram.free_place(corner + across), |&cut| to_scene(diagram.cards[cut].min));
        let mut joint = Node { at: Some(at), ..Node::new(&operator) };
        if session.viewing.blends {
            joint = joint.with_value("k", Value::Number(rounded(0.2 * size, decade(0.2 * size) / 10.0)));
        }
        let wrap = Edit::Wrap(vec![base.name.clone(), name.clone()], operator.replace('_', " ").into(), joint);
        vec![add(corner), Edit::Place(moves.collect()), wrap]
    };
    (name, Edit::All(edits))
}
