//! Most endless scenes are a model on one plane, which a ray can meet without marching.

use glam::{Quat, Vec3, Vec4};

use crate::kernel::Kernels;
use crate::{Action, Beyond, Call, Choice, Form, Frame, Id, Program};

impl Program {
    /// If one plane is all that lies outside the frame's detail: its gradient, and its distance at the origin.
    pub fn floor(&self, frame: &Frame) -> Option<Vec4> {
        let path = self.path_to_plane(frame)?;
        let at_origin = self.distance_along(&path, frame, Vec3::ZERO)?;
        let reach = frame.extent.detail.size().length().max(at_origin.abs());
        let [x, y, z] = Vec3::AXES.map(|axis| self.distance_along(&path, frame, axis * reach));
        Some(((Vec3::new(x?, y?, z?) - at_origin) / reach).extend(at_origin)).filter(|floor| floor.is_finite())
    }

    /// The modifiers between the output and the plane, then the plane.
    fn path_to_plane(&self, frame: &Frame) -> Option<Vec<Id>> {
        let (mut id, mut path) = (self.root.filter(|_| frame.extent.beyond == Beyond::Planes)?, Vec::new());
        loop {
            id = match (&self[id].shape()?.form, frame.facts(id).outside) {
                (Form::Combine { operands: [side, _], .. }, Choice::First)
                | (Form::Combine { operands: [_, side], .. }, Choice::Second)
                | (Form::Adjust { operand: side, call: None }, _) => *side,
                (Form::Modify { operand, .. }, _) => {
                    path.push(id);
                    *operand
                }
                (Form::Primitive { .. }, _) => return Some([path, vec![id]].concat()),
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
        let (&plane, modifiers) = path.split_last()?;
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
        for call in modifiers.iter().rev().filter_map(|&id| self[id].shape()?.call()) {
            distance = run(call, &|_| distance).filter(|_| call.point().is_none())?;
        }
        Some(distance.x)
    }
}
