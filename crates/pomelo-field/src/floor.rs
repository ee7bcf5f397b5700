//! Most endless scenes are a model on one plane, which a ray can meet without marching.

use glam::{Quat, Vec3, Vec4};

use crate::walk::Walk;
use crate::{Beyond, Choice, Fence, Form, Frame, Id, Program};

/// Fences cost a pass over the program, which is not repaid where a grid shortens rays anyway.
const MOST_FENCED_OPS: usize = 3000;

#[derive(Clone, Copy, Debug)]
pub struct Floor {
    /// Its gradient, and its distance at the origin.
    pub plane: Vec4,
    /// For all the other shapes, and their blends with the floor.
    pub fence: Option<Fence>,
}

impl Program {
    /// The plane, if one is all that lies outside the frame's detail.
    pub fn floor(&self, frame: &Frame) -> Option<Floor> {
        let path = self.path_to_plane(frame)?;
        let at_origin = self.distance_along(&path, frame, Vec3::ZERO)?;
        let reach = frame.extent.detail.size().length().max(at_origin.abs());
        let [x, y, z] = Vec3::AXES.map(|axis| self.distance_along(&path, frame, axis * reach));
        let plane = ((Vec3::new(x?, y?, z?) - at_origin) / reach).extend(at_origin);
        plane.is_finite().then(|| Floor { plane, fence: self.fence_beside(&path, frame) })
    }

    fn fence_beside(&self, path: &[Id], frame: &Frame) -> Option<Fence> {
        let is_operator = |&id: &Id| self[id].shape().is_some_and(|shape| shape.operands().len() == 2);
        let operators = &path[..path.iter().take_while(|id| is_operator(id)).count()];
        if self.ops.len() > MOST_FENCED_OPS || path[operators.len()..].iter().any(is_operator) {
            return None;
        }
        let fences = self.fences(frame);
        let beside = |&operator: &Id| {
            let facts = frame.facts(operator);
            let other = self[operator].shape()?.operands()[usize::from(facts.outside == Choice::First)];
            let Fence { bounds, rate } = fences[other.index()].0?;
            Some(Fence { bounds: bounds.grown(facts.reach / rate), rate })
        };
        let all = operators.iter().map(beside).reduce(|a, b| Some(a?.union(b?)))?;
        all.filter(|fence| !fence.bounds.is_endless())
    }

    /// The operators and modifiers between the output and the plane, then the plane.
    fn path_to_plane(&self, frame: &Frame) -> Option<Vec<Id>> {
        let (mut id, mut path) = (self.root.filter(|_| frame.extent.beyond == Beyond::Planes)?, Vec::new());
        loop {
            let form = &self[id].shape()?.form;
            path.extend((!matches!(form, Form::Adjust { .. })).then_some(id));
            id = match (form, frame.facts(id).outside) {
                (Form::Combine { operands: [side, _], .. }, Choice::First)
                | (Form::Combine { operands: [_, side], .. }, Choice::Second)
                | (Form::Adjust { operand: side, call: None } | Form::Modify { operand: side, .. }, _) => *side,
                (Form::Primitive { .. }, _) => return Some(path),
                _ => return None,
            };
        }
    }

    fn distance_along(&self, path: &[Id], frame: &Frame, from: Vec3) -> Option<f32> {
        let (&plane, above) = path.split_last()?;
        let Form::Primitive { call, center, rotation } = &self[plane].shape()?.form else { return None };
        let mut walk = Walk::to(call.point()?, self, frame, from);
        let moved = walk.value(call.point()?) - center.map_or(Vec4::ZERO, |center| frame.value(center));
        let turn = rotation.map_or(Quat::IDENTITY, |rotation| Quat::from_vec4(frame.value(rotation)));
        let mut distance = walk.call(call, Some(turn.conjugate() * moved.truncate()));
        for shape in above.iter().rev().filter_map(|&id| self[id].shape()) {
            if let Form::Modify { call: Some(call), operand } = &shape.form {
                walk.values.insert(*operand, distance);
                distance = walk.call(call, None);
            }
        }
        Some(distance.x)
    }
}
