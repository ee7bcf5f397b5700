//! The Scene tab: light, camera, background and size.

use egui::Ui;
use egui_phosphor::regular as icon;
use pomelo_scene::{Edit, Render};

use crate::Session;
use crate::requests::Requests;
use crate::widgets::{self, Field, Scrub};

/// A setting that is fitted to the model until it is given.
fn fitted<T>(mut field: Field, setting: &mut Option<T>, edit: impl FnOnce(&mut Field) -> Option<T>) {
    if setting.is_some() && field.tool(icon::ARROW_COUNTER_CLOCKWISE, "Fit to the model").clicked() {
        *setting = None;
    } else if let Some(value) = edit(&mut field) {
        *setting = Some(value);
    }
}

pub fn show(ui: &mut Ui, session: &Session, out: &mut Requests) {
    let (scene, setup) = (session.scene(), session.setup());
    let (mut light, length) = (scene.light, Scrub::length(setup.radius()));
    widgets::caption(ui, "Light");
    let far = Scrub { speed: length.speed * 20.0, ..length };
    fitted(Field::row(ui, "Position", "Where the light is."), &mut light.position, |field| {
        field.vector(setup.light.position, far, out)
    });
    let mut field = Field::row(ui, "Ambient", "The light that reaches every surface.");
    light.ambient = field.number(light.ambient, Scrub::between(0.0, 1.0), out).unwrap_or(light.ambient);
    let mut field = Field::row(ui, "Sharpness", "Higher gives shadows harder edges.");
    light.shadow_sharpness =
        field.number(light.shadow_sharpness, Scrub::new(0.2).at_least(1.0), out).unwrap_or(light.shadow_sharpness);
    let field = Field::row(ui, "Shadow start", "Shapes nearer than this to a surface cast no shadow on it.");
    fitted(field, &mut light.shadow_start, |field| {
        field.number(setup.light.shadow_start, Scrub::length(setup.radius() / 10.0).at_least(0.0), out)
    });
    let field = Field::row(ui, "Shadow reach", "Shapes farther than this from a surface cast no shadow on it.");
    fitted(field, &mut light.shadow_reach, |field| field.number(setup.light.shadow_reach, far.at_least(0.0), out));
    if light != scene.light {
        out.edit(Edit::SetLight(light));
    }

    widgets::section(ui, "Picture");
    if let Some(background) =
        Field::row(ui, "Background", "").color(scene.render.background, Some("Use the look's own"))
    {
        out.edit(Edit::SetRender(Render { background, ..scene.render }));
    }
    let degrees = Scrub { suffix: "°", limits: (0.001, 179.0), ..Scrub::between(5.0, 140.0) };
    if let Some(fov) = Field::row(ui, "Field of view", "From the top of the picture to the bottom.").number(
        setup.view.fov,
        degrees,
        out,
    ) {
        out.run(move |editor| editor.session.view.fov = fov);
    }

    widgets::section(ui, "Model");
    unit_row(ui, session, out);
}

pub fn unit_row(ui: &mut Ui, session: &Session, out: &mut Requests) {
    let scene = session.scene();
    let millimetres = Scrub { suffix: " mm", ..Scrub::new(0.1).at_least(0.1) };
    if let Some(unit_mm) =
        Field::row(ui, "One unit", "How long one unit is in an exported mesh.").number(scene.unit_mm, millimetres, out)
    {
        out.edit(Edit::SetUnit(unit_mm));
    }
}
