//! The shapes that a GPU's tape computes in one instruction: a primitive, perhaps under a transform.

use crate::{Action, Call, Form, Id, Instruction, Program, Shape, Step};

#[derive(Clone, Copy)]
pub struct Leaf<'a> {
    /// The transform, if there is one, or else the primitive.
    pub outermost: Id,
    /// The point that it is evaluated at.
    pub point: Id,
    /// The `translate`, `rotation` and `scale` that the point goes through first.
    pub transform: Option<[Id; 3]>,
    pub primitive: Id,
    pub call: &'a Call,
    pub center: Option<Id>,
    pub rotation: Option<Id>,
    pub material: u16,
}

impl Instruction {
    /// The shape that it computes, alone or in a fold.
    pub fn leaf<'a>(&self, program: &'a Program) -> Option<Leaf<'a>> {
        match self.step {
            Step::Primitive => program.leaf(self.op),
            Step::Fold { primitive, .. } => program.leaf(primitive),
            _ => None,
        }
    }
}

impl Program {
    /// Under a transform, it is one only if nothing but its point varies.
    pub(crate) fn leaf(&self, id: Id) -> Option<Leaf<'_>> {
        let shape = self[id].shape()?;
        let Form::Modify { call: Some(scaling), operand } = &shape.form else { return self.bare_leaf(id, shape) };
        let under =
            self[*operand].shape().filter(|under| under.color.is_none() && scaling.function.name == "op_transform")?;
        let inner = self.bare_leaf(*operand, under)?;
        let Action::Call(space, _) = &self[inner.point].action else { return None };
        let &[point, translate, rotation, scale] = &space.args[..] else { return None };
        let transform = [translate, rotation, scale];
        let inputs = self.node(*operand).inputs.iter().map(|&input| Id(input));
        let is_rigid = inputs.chain(transform).all(|input| !self.varies(input));
        let material = if shape.material == 0 { inner.material } else { shape.material };
        (is_rigid && self[inner.point].node == self[id].node).then_some(Leaf {
            outermost: id,
            point,
            transform: Some(transform),
            material,
            ..inner
        })
    }

    fn bare_leaf<'a>(&self, id: Id, shape: &'a Shape) -> Option<Leaf<'a>> {
        let &Form::Primitive { ref call, center, rotation } = &shape.form else { return None };
        let point = call.point().unwrap_or(Id::POINT);
        Some(Leaf {
            outermost: id,
            point,
            transform: None,
            primitive: id,
            call,
            center,
            rotation,
            material: shape.material,
        })
    }
}
