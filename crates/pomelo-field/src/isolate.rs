//! Some nodes of a program by themselves, still where their parents put them.

use smallvec::smallvec;

use crate::{Action, Call, Form, Id, NodeUse, Program};

impl Program {
    /// The union of the chosen nodes' shapes. The modifiers above them stay, and the operators go, so a cutter is
    /// there as a solid. Unused operations stay too: it is for the CPU, which skips them.
    pub fn isolate(&self, is_chosen: impl Fn(&NodeUse) -> bool) -> Self {
        let union = pomelo_nodes::find("union").expect("it is a core node");
        let [call, share] = [&union.hooks().distance, &union.hooks().share].map(|function| Call {
            function: function.clone().expect("an operator gives its distance and its share"),
            args: smallvec![Id::NOTHING; 2],
        });
        // What a chosen shape is made from has to stay as it is.
        let mut is_sealed = vec![false; self.ops.len()];
        for (id, shape) in self.shapes().rev() {
            if is_sealed[id.index()] || is_chosen(self.node(id)) {
                is_sealed[id.index()] = true;
                shape.operands().iter().for_each(|operand| is_sealed[operand.index()] = true);
            }
        }
        let mut isolated = self.clone();
        let mut stand_ins: Vec<Option<Id>> = vec![None; self.ops.len()];
        for (id, shape) in self.shapes() {
            let kept = [0, 1].map(|side| shape.operands().get(side).and_then(|operand| stand_ins[operand.index()]));
            let makes_solid = shape.operands().iter().any(|&operand| self.is_flat_at(operand) != shape.is_flat);
            let op = &mut isolated.ops[id.index()];
            let Action::Shape(own) = &mut op.action else { unreachable!() };
            stand_ins[id.index()] = match (&mut own.form, kept) {
                _ if is_chosen(self.node(id)) => Some(id),
                (_, [None, None]) => None,
                _ if is_sealed[id.index()] => Some(id),
                (Form::Combine { .. }, _) if makes_solid => Some(id),
                (form @ Form::Combine { .. }, [Some(first), Some(second)]) => {
                    *form = Form::Combine {
                        call: call.clone(),
                        share: share.clone(),
                        operands: [first, second],
                        cut: None,
                    };
                    op.node = isolated.nodes.len() as u32;
                    let inputs = smallvec![Id::NOTHING.0; union.inputs.len()];
                    isolated.nodes.push(NodeUse { kind: union.clone(), inputs, ..self.node(id).clone() });
                    Some(id)
                }
                (
                    Form::Modify { operand, .. } | Form::Adjust { operand, .. } | Form::Gather { operand, .. },
                    [Some(only), _],
                ) => {
                    *operand = only;
                    Some(id)
                }
                (_, [first, second]) => first.or(second),
            };
        }
        isolated.root = self.root.and_then(|root| stand_ins[root.index()]);
        isolated
    }
}
