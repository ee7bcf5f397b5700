//! The Groups tab, and the inputs and outputs of the open group.

use egui::Ui;
use egui_phosphor::regular as icon;
use pomelo_nodes::Type;
use pomelo_scene::{Edit, GroupInput, Name, Node, Wire, fresh_name};

use crate::requests::Requests;
use crate::widgets::{self, Field};
use crate::{Session, commands};

pub fn name_field(mut field: Field, group: &Name, out: &mut Requests) {
    if let Some(new) = field.new_name(group) {
        out.edit(Edit::RenameGroup(group.clone(), new));
    }
}

pub fn show(ui: &mut Ui, session: &Session, out: &mut Requests) {
    widgets::alike(ui, session.scene().groups.keys(), |ui, group| {
        let (mut field, name) = (Field::line(ui, &format!("Group {group}")), group.clone());
        if field.tool(icon::TRASH, "Delete").clicked() {
            out.edit(Edit::RemoveGroup(name.clone()));
        }
        if field.tool(icon::PLUS, "Add an instance").clicked() {
            let name = name.clone();
            out.run(|editor| {
                let node = Node { at: Some(editor.free_spot()), ..Node::instance_of(&name) };
                editor.session.edit(Edit::Add(name, node));
            });
        }
        if field.tool(icon::ARROW_SQUARE_IN, "Enter").clicked() {
            out.run(move |editor| editor.session.enter(&name));
        }
        name_field(field, group, out);
    });
    if session.scene().groups.is_empty() {
        ui.weak("A group is a part that is built once and used many times. Select some nodes to make one.");
    }
    ui.horizontal_wrapped(|ui| {
        [&commands::node::MAKE_GROUP, &commands::file::IMPORT].map(|command| command.text_button(ui, session, out))
    });
}

pub fn show_interface(ui: &mut Ui, name: &Name, session: &Session, out: &mut Requests) {
    let group = &session.scene().groups[name];
    name_field(Field::row(ui, "Group", "Every instance of it follows."), name, out);
    widgets::section(ui, "Inputs");
    for (name, input) in &group.inputs {
        widgets::entry(ui, name, |ui| show_input(ui, name, input, session, out));
    }
    if widgets::add_button(ui, "New input") {
        let name = fresh_name("input", |name| group.inputs.contains_key(name));
        out.edit(Edit::SetGroupInput(name, Some(GroupInput { ty: Type::Number, value: None })));
    }
    widgets::section(ui, "Outputs");
    for (name, wire) in &group.outputs {
        let mut field = Field::row(ui, name, "");
        if field.tool(icon::TRASH, "Delete").clicked() {
            out.edit(Edit::SetGroupOutput(name.clone(), None));
        }
        super::lists::show_wire(field, wire, out);
    }
    let nodes = session.diagram.analysis.nodes.iter();
    let wires =
        nodes.flat_map(|node| (0..node.outputs.len()).map(|output| Wire::from_output(&node.name, &node.kind, output)));
    let label =
        |wire: &Wire| wire.output.as_ref().map_or(wire.node.to_string(), |output| format!("{} {output}", wire.node));
    if let Some(wire) = Field::line(ui, "New output").choice("New output from…", wires.map(|wire| (label(&wire), wire)))
    {
        let name = fresh_name(&label(&wire), |name| group.outputs.contains_key(name));
        out.edit(Edit::SetGroupOutput(name, Some(wire)));
    }
}

pub fn show_input(ui: &mut Ui, name: &Name, input: &GroupInput, session: &Session, out: &mut Requests) {
    let mut field = Field::line(ui, &format!("Input {name}"));
    if field.tool(icon::TRASH, "Delete").clicked() {
        return out.edit(Edit::SetGroupInput(name.clone(), None));
    }
    let types =
        [Type::Number, Type::Vector, Type::Color, Type::Flat, Type::Solid].map(|ty| (widgets::title(ty.label()), ty));
    if let Some(ty) =
        field.split_right(78.0, "type").choice(&widgets::title(input.ty.label()), types).filter(|ty| *ty != input.ty)
    {
        out.edit(Edit::SetGroupInput(name.clone(), Some(GroupInput { ty, value: None })));
    }
    if let Some(new) = field.new_name(name) {
        out.edit(Edit::RenameGroupInput(name.clone(), new));
    }
    let declared = input.as_input(name);
    if let Some(default) = &declared.default
        && let Some(value) =
            Field::row(ui, "Default", "For an instance that gives none.").value(&declared, Some(default), session, out)
    {
        out.edit(Edit::SetGroupInput(name.clone(), Some(GroupInput { ty: input.ty, value })));
    }
}
