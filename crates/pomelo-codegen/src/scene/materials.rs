//! The expression for each shape's material.

use std::sync::Arc;

use pomelo_field::{Form, Id, Shape};
use pomelo_nodes::wgsl::Item;

use super::Writer;
use crate::literal;
use crate::names::snake_case;

impl Writer<'_> {
    pub fn material(&mut self, id: u16) -> String {
        if self.is_live() {
            return "material(0.0)".into();
        }
        let Self { materials, names, code, program, .. } = self;
        let name = materials.entry(id).or_insert_with(|| {
            let material = program.material(id);
            let fallback = if id == 0 { "grey".into() } else { format!("material {id}") };
            let name = names.claim_constant(
                if snake_case(&material.name).is_empty() { &fallback } else { &material.name },
                "material",
            );
            let [number, roughness, metal, emission] =
                [id.into(), material.roughness, material.metal, material.emission].map(literal::number);
            let color = literal::value(material.color.extend(0.0), 3);
            let text = format!("const {name} = Material({number}, {color}, {roughness}, {metal}, {emission});");
            code.items.push(Arc::new(Item { name: name.clone(), text }));
            name
        });
        name.clone()
    }

    /// The material that comes through from a shape's operands.
    fn inherited(&mut self, id: Id, shape: &Shape) -> String {
        let of = |writer: &Self, operand: Id| writer.written[operand.index()].material.clone();
        match &shape.form {
            Form::Primitive { .. } => self.material(0),
            &Form::Combine { ref share, operands: [a, b], cut, .. } => {
                let (first, second) = match cut {
                    None => (of(self, a), of(self, b)),
                    Some(_) if self.is_live() => {
                        (of(self, a), format!("painted({}, {}.y)", of(self, a), self.slot(id)))
                    }
                    Some(0) => (of(self, a), of(self, a)),
                    Some(cut) => (of(self, a), self.material(cut)),
                };
                if first == second { first } else { format!("blend({first}, {second}, {})", self.call(share, None)) }
            }
            Form::Gather { .. } if !self.written[id.index()].material.is_empty() => of(self, id),
            _ => of(self, shape.operands()[0]),
        }
    }

    pub fn painted(&mut self, id: Id, shape: &Shape) -> String {
        let material = match shape.material {
            _ if self.is_live() => format!("painted({}, {}.x)", self.inherited(id, shape), self.slot(id)),
            0 => self.inherited(id, shape),
            own => self.material(own),
        };
        match shape.color {
            Some(color) => format!("tinted({material}, {})", self.value(color)),
            None => material,
        }
    }
}
