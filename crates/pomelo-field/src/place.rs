//! Where a node stands in the scene, and how large its inputs make it. Both come from the kinds' own formulas and
//! rules, so that handles work on any kind.

use glam::{Affine3A, Mat3, Vec3};
use pomelo_nodes::{Aabb, Known, Span};

use crate::walk::Walk;
use crate::{Action, Call, Form, Frame, Id, Program, Purpose};

/// The most copies of a repeated shape that are compared, along each axis.
const MOST_COPIES: f32 = 4.0;

impl Walk<'_> {
    /// Takes the copy in each loop that brings `point` nearest to `anchor`.
    fn choose_copies(&mut self, point: Id, anchor: Vec3) {
        for id in self.ops.clone() {
            let Action::Cell { first, last } = self.program[id].action else { continue };
            let first = self.value(first).truncate();
            let size =
                (self.value(last).truncate() - first + 1.0).clamp(Vec3::ONE, Vec3::splat(MOST_COPIES)).as_uvec3();
            let mut miss = |cell: Vec3| {
                self.values.insert(id, cell.extend(0.0));
                self.run_after(id);
                (self.value(point).truncate().distance(anchor), cell)
            };
            let cell = |index| first + (glam::uvec3(index, index / size.x, index / size.x / size.y) % size).as_vec3();
            let best = (0..size.element_product()).map(cell).map(&mut miss).min_by(|a, b| a.0.total_cmp(&b.0));
            miss(best.map_or(first, |(_, cell)| cell));
        }
    }

    /// Undoes a change of space around a point of the inner one, by Newton's method, over a region of about `size`.
    fn undo(&mut self, call: &Call, inner: Vec3, size: f32) -> Affine3A {
        let (mut outer, mut outer_from_inner) = (inner, Mat3::IDENTITY);
        for _ in 0..12 {
            let mut change = |point| self.call(call, Some(point)).truncate();
            let reached = change(outer);
            let step = 0.02 * size.max(0.02 * outer.length().max(reached.length()));
            let slopes =
                Vec3::AXES.map(|axis| (change(outer + step * axis) - change(outer - step * axis)) / (2.0 * step));
            let mut rows = Mat3::from_cols(slopes[0], slopes[1], slopes[2]).transpose();
            if rows.z_axis == Vec3::ZERO {
                // The inner space is 2D.
                rows.z_axis = rows.x_axis.cross(rows.y_axis).normalize_or_zero();
            }
            let Some(inverse) = rows.transpose().try_inverse().filter(Mat3::is_finite) else { break };
            outer_from_inner = inverse;
            outer += inverse * (inner - reached);
            if reached.distance(inner) < 1e-3 * step {
                break;
            }
        }
        Affine3A::from_mat3_translation(outer_from_inner, outer - outer_from_inner * inner)
    }
}

impl Program {
    /// The scene's space from the one that a place in [`Program::nodes`] is evaluated in. Where a parent bends space,
    /// it holds around `anchor`, a region of the node's space. Among copies, it is for the one at `near` in the scene.
    pub fn world_from_node(&self, frame: &Frame, node: u32, anchor: Aabb, near: Vec3) -> Affine3A {
        let mut point = self.nodes[node as usize].point;
        let mut walk = Walk::to(point, self, frame, near);
        walk.choose_copies(point, anchor.center());
        let mut outer_from_node = Affine3A::IDENTITY;
        while let Action::Call(call, Purpose::Space) = &self[point].action {
            let size = outer_from_node.transform_vector3(anchor.size()).length().max(1e-9);
            outer_from_node =
                walk.undo(call, outer_from_node.transform_point3(anchor.center()), size) * outer_from_node;
            point = self.node(point).point;
        }
        outer_from_node
    }

    /// A shape's box before its own `center` and `rotation`, were its node's inputs to have these values.
    pub fn own_bounds(&self, frame: &Frame, mut id: Id, inputs: &[Vec3]) -> Aabb {
        let node = self.node(id);
        while let Some(&Form::Adjust { operand, .. }) = self[id].shape().map(|shape| &shape.form) {
            if self[operand].node != self[id].node {
                return Aabb::EMPTY;
            }
            id = operand;
        }
        let (Some(shape), Some(rules)) = (self[id].shape(), node.kind.rules()) else { return Aabb::EMPTY };
        let operands = [0, 1].map(|side| shape.operands().get(side).map_or(Aabb::EMPTY, |&id| frame.facts(id).bounds));
        let spans: Vec<_> = inputs.iter().copied().map(Span::exactly).collect();
        let (places, table): (Vec<_>, _) = ((0..inputs.len() as u32).collect(), &self.table[node.table.clone()]);
        (rules.bounds)(&Known {
            kind: &node.kind,
            spans: &spans,
            inputs: &places,
            table,
            level: 0.0,
            operands,
            is_flat: shape.is_flat,
        })
    }
}
