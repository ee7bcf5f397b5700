//! Inputs that hold a list: of operands, or of points.

use std::sync::Arc;

use egui::{ScrollArea, Ui};
use egui_phosphor::regular as icon;
use pomelo_nodes::{Input, InputType, Value};
use pomelo_scene::{Edit, Pin, Resolved, Wire};

use crate::Session;
use crate::requests::Requests;
use crate::theme::{LINE, Palette};
use crate::widgets::{self, Field, Scrub};

/// Only the lines in view are laid out, since there may be thousands.
fn show_list(ui: &mut Ui, input: &Input, count: usize, mut show_line: impl FnMut(Field, usize)) {
    let (title, height) = (widgets::title(&input.name), (LINE + ui.spacing().item_spacing.y) * count.min(12) as f32);
    let faint = Palette::of(ui).weak.gamma_multiply(0.8);
    Field::row(ui, &title, &input.help).label(&input.help, faint);
    ScrollArea::vertical().id_salt(&input.name).min_scrolled_height(height).max_height(height).show_rows(
        ui,
        LINE,
        count,
        |ui, shown| {
            for line in shown {
                let (weak, mut field) = (Palette::of(ui).weak, Field::line(ui, &format!("{title} {}", line + 1)));
                field
                    .split_left(10.0 + 7.0 * count.to_string().len() as f32, "place")
                    .label(&(line + 1).to_string(), weak);
                show_line(field, line);
            }
        },
    );
    ui.add_space(4.0);
}

/// The node that a wire comes from, as a button that selects it.
pub fn show_wire(mut field: Field, wire: &Wire, out: &mut Requests) {
    let output = wire.output.as_ref().map_or(String::new(), |output| format!(" · {output}"));
    if field
        .button(None, &format!("{}  {}{output}", icon::LINK_SIMPLE, wire.node), Palette::of(field.ui).text)
        .clicked()
    {
        out.click_node(&wire.node, egui::Modifiers::NONE);
    }
}

pub fn show_operands(ui: &mut Ui, node: &Resolved, input: &Input, out: &mut Requests) {
    let (pin, wires) = (Pin::new(&node.name, &input.name), node.node.wires_into(&input.name));
    show_list(ui, input, wires.len(), |mut field, slot| {
        if field.tool(icon::LINK_BREAK, "Unwire").clicked() {
            out.edit(Edit::Disconnect(vec![(pin.clone(), slot)]));
        }
        for (icon, help, to) in
            [(icon::ARROW_DOWN, "Move down", slot + 1), (icon::ARROW_UP, "Move up", slot.saturating_sub(1))]
        {
            if field.tool(icon, help).clicked() {
                out.edit(Edit::Reorder(pin.clone(), slot, to));
            }
        }
        show_wire(field, &wires[slot], out);
    });
}

/// A new row goes halfway to the next, and after the last it carries on.
fn row_after(rows: &[Vec<f32>], place: usize) -> Vec<f32> {
    let toward = |other: &[f32], share: f32| {
        rows[place].iter().zip(other).map(|(own, other)| own + (other - own) * share).collect()
    };
    match (rows.get(place + 1), place.checked_sub(1)) {
        (Some(next), _) => toward(next, 0.5),
        (None, Some(before)) => toward(&rows[before], -0.5),
        (None, None) => rows[place].iter().map(|own| own + 1.0).collect(),
    }
}

pub fn show_rows(ui: &mut Ui, pin: Pin, input: &Input, rows: &Arc<[Vec<f32>]>, session: &Session, out: &mut Requests) {
    let InputType::Rows(width) = input.ty else { return };
    let (scrub, mut changed) = (Scrub::of(input, session), None::<Vec<Vec<f32>>>);
    show_list(ui, input, rows.len(), |mut field, place| {
        if field.tool(icon::X, "Remove").clicked() {
            changed.insert(rows.to_vec()).remove(place);
        }
        if field.tool(icon::PLUS, "Add after").clicked() {
            changed.insert(rows.to_vec()).insert(place + 1, row_after(rows, place));
        }
        for column in 0..width {
            if let Some(number) =
                field.column(column, width, &format!("column {}", column + 1)).number(rows[place][column], scrub, out)
            {
                changed.insert(rows.to_vec())[place][column] = number;
            }
        }
    });
    if rows.is_empty() && widgets::add_button(ui, "Add a point") {
        changed = Some(vec![vec![0.0; width]]);
    }
    if let Some(rows) = changed {
        out.edit(Edit::SetValue(pin, Some(Value::Rows(rows.into()))));
    }
}
