//! The Materials tab.

use egui::Ui;
use egui_phosphor::regular as icon;
use pomelo_scene::{Edit, Material, Scene};

use crate::Session;
use crate::requests::Requests;
use crate::theme::Palette;
use crate::widgets::{self, Field, Scrub};

/// The id of a new material, and the edit that adds it. Each gets a hue far from those just before it.
pub fn new_material(scene: &Scene) -> Option<(u16, Edit)> {
    const GOLDEN_TURN: f32 = 0.381_966;
    let id = scene.free_material_id()?;
    let shade = egui::Color32::from(egui::ecolor::HsvaGamma {
        h: (f32::from(id - 1) * GOLDEN_TURN + 0.03).fract(),
        s: 0.86,
        v: 0.88,
        a: 1.0,
    });
    let color = [shade.r(), shade.g(), shade.b()].map(|level| (f32::from(level) / 2.55).round() / 100.0).into();
    Some((id, Edit::SetMaterial(id, Some(Material { name: format!("material {id}"), color, ..Material::default() }))))
}

pub fn show(ui: &mut Ui, session: &Session, out: &mut Requests) {
    widgets::alike(ui, &session.scene().materials, |ui, (&id, material)| {
        widgets::entry(ui, id, |ui| show_material(ui, id, material, out));
    });
    if session.scene().materials.is_empty() {
        ui.weak("Shapes are grey until a node gives them a material.");
    }
    if let Some((_, add)) = widgets::add_button(ui, "New material").then(|| new_material(session.scene())).flatten() {
        out.edit(add);
    }
}

pub fn show_material(ui: &mut Ui, id: u16, old: &Material, out: &mut Requests) {
    let (mut new, weak) = (old.clone(), Palette::of(ui).weak);
    let mut field = Field::line(ui, &format!("Material {id}"));
    field.split_left(8.0 + 7.0 * id.to_string().len() as f32, "id").label(&id.to_string(), weak);
    new.color = field.split_left(44.0, "colour").color(Some(old.color), None).flatten().unwrap_or(old.color);
    if field.tool(icon::TRASH, "Delete").clicked() {
        return out.edit(Edit::SetMaterial(id, None));
    }
    new.name = field.text(&old.name).unwrap_or(new.name);
    let numbers = [
        ("Roughness", "From a mirror at 0 to chalk at 1.", &mut new.roughness, Scrub::between(0.0, 1.0)),
        ("Metal", "At 1 it reflects in its own colour.", &mut new.metal, Scrub::between(0.0, 1.0)),
        ("Emission", "How brightly it glows.", &mut new.emission, Scrub::new(0.02).at_least(0.0)),
    ];
    for (label, help, number, scrub) in numbers {
        *number = Field::row(ui, label, help).number(*number, scrub, out).unwrap_or(*number);
    }
    if new != *old {
        out.edit(Edit::SetMaterial(id, Some(new)));
    }
}
