//! Computes the operations that lead to one point, one at a time, with no tape.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Vec3, Vec4};
use pomelo_nodes::{Binding, Param};

use crate::kernel::Kernels;
use crate::{Action, Call, Frame, Id, Program};

pub(crate) struct Walk<'a> {
    pub program: &'a Program,
    frame: &'a Frame,
    kernels: Kernels,
    pub ops: BTreeSet<Id>,
    pub values: BTreeMap<Id, Vec4>,
}

impl<'a> Walk<'a> {
    /// Computes all that leads to `point`, from this place in the scene.
    pub fn to(point: Id, program: &'a Program, frame: &'a Frame, from: Vec3) -> Self {
        let (mut ops, mut open) = (BTreeSet::new(), vec![point]);
        while let Some(id) = open.pop() {
            if program.varies(id) && ops.insert(id) {
                program[id].each_source(false, |source| open.push(source));
            }
        }
        let values = [(Id::POINT, from.extend(0.0))].into();
        let mut walk = Self { program, frame, kernels: Kernels::default(), ops, values };
        walk.run_after(Id::POINT);
        walk
    }

    pub fn value(&self, id: Id) -> Vec4 {
        self.values.get(&id).copied().unwrap_or(self.frame.value(id))
    }

    /// With a `point`, that stands in for the call's own.
    pub fn call(&mut self, call: &Call, point: Option<Vec3>) -> Vec4 {
        let argument = |(param, &id): (&Param, &Id)| match point {
            Some(point) if param.binding == Binding::Point => point.extend(0.0),
            _ => self.value(id),
        };
        let args: Vec<_> = call.function.params.iter().zip(&call.args).map(argument).collect();
        let kernel = self.kernels.get(&call.function);
        kernel.map_or(Vec4::ZERO, |kernel| kernel.run_once(args.into_iter(), &self.program.table, &mut Vec::new()))
    }

    /// Computes the operations after `done`, taking the first copy in each loop.
    pub fn run_after(&mut self, done: Id) {
        for id in self.ops.range(done..).copied().filter(|&id| id != done).collect::<Vec<_>>() {
            let value = match &self.program[id].action {
                Action::Call(call, _) => self.call(call, None),
                Action::Cell { first, .. } => self.value(*first),
                _ => continue,
            };
            self.values.insert(id, value);
        }
    }
}
