//! The Parameters tab.

use egui::Ui;
use egui_phosphor::regular as icon;
use pomelo_scene::{Edit, Name, Parameter, fresh_name};

use crate::Session;
use crate::requests::Requests;
use crate::widgets::{self, Field, Scrub};

pub fn show(ui: &mut Ui, session: &Session, out: &mut Requests) {
    let parameters = &session.scene().parameters;
    widgets::alike(ui, parameters, |ui, (name, parameter)| {
        widgets::entry(ui, name, |ui| show_parameter(ui, name, *parameter, out));
    });
    if parameters.is_empty() {
        ui.weak("A parameter is a named number that many nodes can read, and that stays adjustable in exports. The menu beside any number makes one of it.");
    }
    if widgets::add_button(ui, "New parameter") {
        out.edit(Edit::SetParameter(
            fresh_name("parameter", |name| parameters.contains_key(name)),
            Some(Parameter::around(0.5)),
        ));
    }
}

pub fn show_parameter(ui: &mut Ui, name: &Name, parameter: Parameter, out: &mut Requests) {
    let mut field = Field::line(ui, &format!("Parameter {name}"));
    if field.tool(icon::TRASH, "Delete").clicked() {
        return out.edit(Edit::SetParameter(name.clone(), None));
    }
    if let Some(new) = field.new_name(name) {
        out.edit(Edit::RenameParameter(name.clone(), new));
    }
    Field::row(ui, "Value", "").parameter(name, parameter, out);
    let Parameter { value, min, max } = parameter;
    let (mut range, scrub) = (
        Field::row(ui, "Range", "The least and the most that it can be."),
        Scrub::new(Scrub::between(min, max).speed.max(1e-4)),
    );
    let low = range.column(0, 2, "from").number(min, scrub, out).map(|min| (min, max.max(min)));
    let high = range.column(1, 2, "to").number(max, scrub, out).map(|max| (min.min(max), max));
    if let Some((min, max)) = low.or(high) {
        out.edit(Edit::SetParameter(name.clone(), Some(Parameter { value: value.clamp(min, max), min, max })));
    }
}
