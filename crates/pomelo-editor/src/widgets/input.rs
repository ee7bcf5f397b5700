//! The control for a node's input, chosen by its type.

use egui::RichText;
use egui_phosphor::regular as icon;
use glam::Vec3;
use pomelo_nodes::{Input, InputType, Value};
use pomelo_scene::{Edit, Material, Name, Parameter, Pin, Resolved};

use super::field::to_color32;
use super::{Field, Scrub};
use crate::Session;
use crate::inspector::new_material;
use crate::requests::Requests;
use crate::theme::Palette;

fn material_name(id: u16, material: Option<&Material>) -> String {
    match material {
        _ if id == 0 => "None".into(),
        Some(material) if !material.name.is_empty() => material.name.clone(),
        _ => format!("Material {id}"),
    }
}

impl Field<'_> {
    /// Edits the value that is typed into a node's input.
    pub fn input(&mut self, node: &Resolved, input: &Input, session: &Session, out: &mut Requests) {
        let (pin, value) = (Pin::new(&node.name, &input.name), node.node.value(input));
        if input.ty == InputType::Material {
            let id = value.and_then(Value::components).map_or(0, |id| id.x as u16);
            self.material(id, &pin, session, out);
        } else if let Some(text) = long_text(node, input) {
            let label = format!("{}  {}", icon::PENCIL_SIMPLE, super::count(text.lines().count(), "line"));
            if self.button(None, &label, Palette::of(self.ui).text).clicked() {
                out.run(|editor| editor.edit_text(pin.node));
            }
        } else if let Some(new) = self.value(input, value, session, out) {
            out.edit(Edit::SetValue(pin, new));
        }
    }

    /// Returns a change of the value, which may be to none.
    pub fn value(
        &mut self,
        input: &Input,
        value: Option<&Value>,
        session: &Session,
        out: &mut Requests,
    ) -> Option<Option<Value>> {
        let scrub = Scrub::of(input, session);
        let new = match (input.ty, value) {
            (InputType::Color, _) => {
                let unset = input.default.is_none().then_some("Use the material's colour");
                return Some(self.color(value.and_then(Value::components), unset)?.map(Value::Vector));
            }
            (InputType::Vector | InputType::Rotation, _) | (_, Some(Value::Vector(_))) => {
                let vector = value.and_then(Value::components).unwrap_or(Vec3::ZERO);
                let (vector, count) = if input.is_2d { (vector.with_z(0.0), 2) } else { (vector, 3) };
                self.components(vector, count, scrub, out).map(Value::Vector)
            }
            (_, Some(Value::Number(number))) => self.number(*number, scrub, out).map(Value::Number),
            (_, Some(Value::Flag(is_on))) => self.flag(*is_on).map(Value::Flag),

            (_, Some(Value::Text(text))) => self.text(text).map(|text| Value::Text(text.into())),
            (_, Some(Value::Rows(rows))) => {
                self.label(&rows.len().to_string(), Palette::of(self.ui).weak);
                None
            }
            (_, None) => None,
        };
        new.map(Some)
    }

    fn material(&mut self, current: u16, pin: &Pin, session: &Session, out: &mut Requests) {
        let (scene, set) =
            (session.scene(), |id: u16| Edit::SetValue(pin.clone(), (id != 0).then(|| Value::Number(id.into()))));
        let own = scene.materials.get(&current);
        let dot = (current != 0).then(|| to_color32(own.map_or(Material::default().color, |material| material.color)));
        self.menu(dot, &material_name(current, own), |ui| {
            if super::labelled(ui.button((icon::PLUS, "New material")), "New material").clicked()
                && let Some((id, add)) = new_material(scene)
            {
                out.edit(Edit::All(vec![add, set(id)]));
            }
            ui.separator();
            let listed = scene.materials.iter().map(|(id, material)| (*id, Some(material)));
            super::alike(ui, [(0, None)].into_iter().chain(listed), |ui, (id, material)| {
                let dot = RichText::new("●")
                    .color(material.map_or(egui::Color32::TRANSPARENT, |material| to_color32(material.color)));
                let name = material_name(id, material);
                if super::labelled(ui.selectable_label(id == current, (dot, &name)), &name).clicked() {
                    out.edit(set(id));
                }
            });
        });
    }

    /// A typed value past the ends of the range moves them.
    pub fn parameter(&mut self, name: &Name, parameter: Parameter, out: &mut Requests) {
        if let Some(value) = self.number(parameter.value, Scrub::between(parameter.min, parameter.max), out) {
            let new = Parameter { value, min: parameter.min.min(value), max: parameter.max.max(value) };
            out.edit(Edit::SetParameter(name.clone(), Some(new)));
        }
    }
}

/// The text of an input that needs more than a line to be edited in.
pub fn long_text<'a>(node: &'a Resolved, input: &'a Input) -> Option<&'a Name> {
    let is_long =
        |value: &Value| matches!(value, Value::Text(text) if text.contains('\n') || text.chars().nth(60).is_some());
    match node.node.value(input)? {
        value @ Value::Text(text) if is_long(value) || input.default.as_ref().is_some_and(is_long) => Some(text),
        _ => None,
    }
}
