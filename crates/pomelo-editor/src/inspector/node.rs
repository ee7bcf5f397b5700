//! The selected node.

use egui::{Popup, Ui};
use egui_phosphor::regular as icon;
use glam::Vec3;
use pomelo_nodes::{Input, InputType, Role, Source, Value, catalogue};
use pomelo_scene::{Edit, Name, Pin, Resolved};

use super::lists;
use crate::requests::Requests;
use crate::theme::{self, LINE, Palette};
use crate::widgets::{self, Field};
use crate::{Session, commands};

pub fn show(ui: &mut Ui, node: &Resolved, session: &Session, out: &mut Requests) {
    let (name, palette) = (&node.name, Palette::of(ui));
    let mut field = Field::line(ui, "Name");
    field
        .split_left(LINE - 4.0, "icon")
        .label(theme::category_icon(node.kind.category), palette.category(node.kind.category));
    if let Some(new) = field.new_name(name) {
        out.edit(Edit::Rename(name.clone(), new));
    }
    show_kind(ui, node, session, out);
    ui.label(egui::RichText::new(&node.kind.help).small().weak());
    if let Some(problem) = session.problem_on(name) {
        widgets::problem(ui, &problem.message);
    }
    if commands::node::output_and_newcomer(session).is_some() {
        ui.label("It is not in the picture yet. Wire it onward, or:");
        let ways = [&commands::node::UNITE, &commands::node::BLEND, &commands::node::SUBTRACT];
        ui.horizontal(|ui| ways.map(|command| command.text_button(ui, session, out)));
    }
    ui.add_space(4.0);
    for input in &node.kind.inputs {
        let pin = Pin::new(name, &input.name);
        ui.push_id(&input.name, |ui| match node.node.value(input) {
            _ if input.many => lists::show_operands(ui, node, input, out),
            _ if matches!(node.kind.role, Role::Source(_)) => show_source(ui, node, pin, session, out),
            Some(Value::Rows(rows)) => lists::show_rows(ui, pin, input, rows, session, out),
            _ => show_input(ui, node, input, session, out),
        });
    }
    // Below the inputs, so that none moves when a drag passes through such a value.
    if node.kind.rules().is_some_and(|rules| rules.warning.is_some()) || !node.node.wires.is_empty() {
        let warnings = session.program.warnings_on(|used| used.name == *name && used.group.as_ref() == session.group());
        warnings.iter().for_each(|warning| widgets::problem(ui, &warning.message));
    }
    let id = node.node.values.get("material").and_then(Value::components).map_or(0, |id| id.x as u16);
    if let Some(material) = session.scene().materials.get(&id) {
        widgets::section(ui, "Its material");
        super::materials::show_material(ui, id, material, out);
    }
    widgets::section(ui, "Note");
    if let Some(comment) = widgets::paragraph(ui, "Note", &node.node.comment) {
        out.edit(Edit::Comment(name.clone(), comment));
    }
}

/// A node can turn into another of its category, such as a union into a smooth one.
fn show_kind(ui: &mut Ui, node: &Resolved, session: &Session, out: &mut Requests) {
    if let Some(group) = &node.node.group {
        super::groups::name_field(Field::row(ui, "Group", "Every instance of it follows."), group, out);
        ui.horizontal(|ui| {
            [&commands::node::ENTER, &commands::node::UNGROUP].map(|command| command.text_button(ui, session, out))
        });
    } else if !matches!(node.kind.role, Role::Source(_)) {
        let alike = catalogue()
            .iter()
            .filter(|kind| kind.category == node.kind.category && !matches!(kind.role, Role::Source(_)));
        let options = alike.map(|kind| (kind.title(), &kind.name));
        if let Some(kind) =
            Field::row(ui, "Kind", "").choice(&node.kind.title(), options).filter(|kind| **kind != node.kind.name)
        {
            out.edit(Edit::SetKind(node.name.clone(), kind.as_str().into()));
        }
    }
}

/// The parameter or group input that a node reads.
fn show_source(ui: &mut Ui, node: &Resolved, pin: Pin, session: &Session, out: &mut Requests) {
    let (scene, read) = (session.scene(), node.node.text("name"));
    let group = session.group().filter(|_| matches!(node.kind.role, Role::Source(Source::GroupInput)));
    let names: Vec<&Name> =
        group.map_or_else(|| scene.parameters.keys().collect(), |group| scene.groups[group].inputs.keys().collect());
    if let Some(name) = Field::row(ui, "Reads", "").choice(read, names.into_iter().map(|name| (name.to_string(), name)))
    {
        out.edit(Edit::SetValue(pin, Some(Value::Text(name.clone()))));
    }
    ui.add_space(4.0);
    match group {
        Some(group) => super::groups::show_input(ui, &read.into(), &scene.groups[group].inputs[read], session, out),
        None => super::parameters::show_parameter(ui, &read.into(), scene.parameters[read], out),
    }
}

fn show_input(ui: &mut Ui, node: &Resolved, input: &Input, session: &Session, out: &mut Requests) {
    let (pin, palette) = (Pin::new(&node.name, &input.name), Palette::of(ui));
    let mut field = Field::row(ui, &widgets::title(&input.name), &input.help);
    if let [wire] = node.node.wires_into(&input.name) {
        if field.tool(icon::LINK_BREAK, "Unwire").clicked() {
            out.edit(Edit::Disconnect(vec![(pin, 0)]));
        }
        return lists::show_wire(field, wire, out);
    }
    let value = node.node.value(input);
    let more = field.tool(icon::DOTS_THREE_VERTICAL, "More");
    Popup::menu(&more).id(widgets::menu_id(&more)).style(widgets::menu_style).show(|ui| {
        if let Some(value @ (Value::Number(_) | Value::Vector(_))) = value.cloned().filter(|_| input.ty.takes_wire())
            && ui.button("Animate").clicked()
        {
            let pin = pin.clone();
            out.run(move |editor| crate::timeline::keys::animate(&mut editor.session, vec![(pin, value)]));
        }
        let mut item = |label: &str, is_enabled: bool, edit: Edit| {
            if ui.add_enabled(is_enabled, egui::Button::new(label)).clicked() {
                out.edit(edit);
            }
        };
        let set = |value| Edit::SetValue(pin.clone(), value);
        item("Reset", node.node.values.contains_key(input.name.as_str()), set(None));
        match session.group() {
            Some(_) => item("Expose as group input", input.ty.takes_wire(), Edit::Expose(pin.clone())),
            None => item(
                "Make a parameter",
                input.ty.takes_wire() && matches!(value, Some(Value::Number(_))),
                Edit::Expose(pin.clone()),
            ),
        }
        match (input.ty, value) {
            (InputType::Components, Some(&Value::Number(number))) => {
                item("Use three numbers", true, set(Some(Value::Vector(Vec3::splat(number)))))
            }
            (InputType::Components, Some(&Value::Vector(vector))) => {
                item("Use one number", true, set(Some(Value::Number(vector.x))))
            }
            (InputType::Text, Some(Value::Text(text))) => {
                item("Add a line", true, set(Some(Value::Text(format!("{text}\n").into()))))
            }
            _ => {}
        }
    });
    if input.ty.is_shape() { field.label("Not wired", palette.weak) } else { field.input(node, input, session, out) }
}
