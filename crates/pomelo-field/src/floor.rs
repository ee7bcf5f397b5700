//! Most endless scenes are a model on one plane, which a ray can meet without marching.

use glam::{Quat, Vec3, Vec4};

use crate::kernel::Kernels;
use crate::{Action, Beyond, Call, Choice, Fence, Form, Frame, Id, Program, Shape};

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

    fn distance_along(&self, path: &[Id], frame: &Frame, point: Vec3) -> Option<f32> {
        let (mut kernels, mut rows) = (Kernels::default(), Vec::<[f32; 1]>::new());
        let mut run = |call: &Call, known: &dyn Fn(Id) -> Vec4| {
            let args = call.args.iter().map(|&arg| if self.varies(arg) { known(arg) } else { frame.value(arg) });
            Some(kernels.get(&call.function).ok()?.run_once(args, &self.table, &mut rows))
        };
        let (&plane, above) = path.split_last()?;
        let Form::Primitive { call, center, rotation } = &self[plane].shape()?.form else { return None };
        let outer_space = |&space: &Id| match &self[space].action {
            Action::Call(call, _) => call.point(),
            _ => None,
        };
        let spaces: Vec<_> = std::iter::successors(call.point(), outer_space).collect();
        let mut point = point.extend(0.0);
        for &space in spaces.iter().rev() {
            if let Action::Call(call, _) = &self[space].action {
                point = run(call, &|_| point)?;
            }
        }
        let moved = point.truncate() - center.map_or(Vec3::ZERO, |center| frame.value(center).truncate());
        let turn = rotation.map_or(Quat::IDENTITY, |rotation| Quat::from_vec4(frame.value(rotation)));
        let mut distance = run(call, &|_| (turn.conjugate() * moved).extend(0.0))?;
        let modifiers = above.iter().rev().filter_map(|&id| self[id].shape().filter(|it| it.operands().len() == 1));
        for call in modifiers.filter_map(Shape::call) {
            distance = run(call, &|_| distance).filter(|_| call.point().is_none())?;
        }
        Some(distance.x)
    }
}
