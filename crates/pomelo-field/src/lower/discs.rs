//! Where a 2D shape's middle is and how deep it gets, as operations, so that both follow time and parameters in exports
//! too. A loft leads from middle to middle, and an extrusion's rounding has to fit in the depth.

use glam::Vec3;
use pomelo_nodes::{EMPTY_DISTANCE, Join, helper};
use rustc_hash::FxHashMap;

use super::Lowering;
use super::emit::Context;
use crate::{Call, Form, Id, Purpose, Rate};

impl Lowering<'_> {
    /// The disc of a shape, all of whose parts come after the operation `first`.
    pub(super) fn disc(&mut self, shape: Id, first: Id) -> Id {
        let mut discs = FxHashMap::default();
        for id in (first.0..=shape.0).map(Id) {
            let Some(part) = self.program[id].shape() else { continue };
            let inner = [0, 1].map(|side| part.operands().get(side).and_then(|operand| discs.get(operand).copied()));
            let disc = self.disc_from(id, part.form.clone(), inner.map(|disc| disc.unwrap_or(Id::NOTHING)));
            discs.insert(id, disc);
        }
        discs[&shape]
    }

    fn disc_from(&mut self, id: Id, form: Form, [a, b]: [Id; 2]) -> Id {
        let (node, kind) = (self.program[id].node, self.program.node(id).kind.clone());
        let mut context = Context::new(node, Id::NOTHING, true);
        context.operands = [a, b];
        let hook = kind.hooks_for(true).disc.as_ref().filter(|_| !matches!(form, Form::Adjust { .. }));
        let own = hook.map(|function| self.bind(function, context)).and_then(|call| self.steady(node, call));
        match form {
            Form::Primitive { center, rotation, .. } => {
                let disc = own.unwrap_or_else(|| self.constant(node, (Vec3::Z * EMPTY_DISTANCE).extend(0.0), 3));
                let disc = rotation.map_or(disc, |rotation| self.changed(node, "turned_disc", &[disc, rotation]));
                center.map_or(disc, |center| self.changed(node, "moved_disc", &[disc, center]))
            }
            Form::Combine { .. } => match kind.rules().and_then(|rules| rules.join) {
                Some(Join::Subtraction | Join::Marking) => a,
                Some(Join::Intersection) => self.changed(node, "disc_of_both", &[a, b]),
                Some(Join::Union) | None => self.changed(node, "disc_of_either", &[a, b]),
            },
            Form::Modify { call: Some(_), .. } => own.unwrap_or_else(|| self.changed(node, "bottomless_disc", &[a])),
            _ => own.unwrap_or(a),
        }
    }

    /// The first argument, as a helper changes it if it can.
    fn changed(&mut self, node: u32, name: &str, args: &[Id]) -> Id {
        self.steady(node, Call { function: helper(name).clone(), args: args.into() }).unwrap_or(args[0])
    }

    /// A disc is of the whole shape, so it cannot take an argument that varies from point to point.
    fn steady(&mut self, node: u32, call: Call) -> Option<Id> {
        let is_steady = call.args.iter().all(|&arg| !self.program.varies(arg));
        is_steady.then(|| self.push_call(node, call, Purpose::Disc, Rate::Constant))
    }
}
