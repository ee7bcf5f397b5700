//! The row of shapes to add or carve with one click or one drag.

use egui::{Pos2, Sense, Ui};
use egui_phosphor::regular as icon;
use pomelo_nodes::{Category, Kind, catalogue};

use super::commands::{ADDING, BLENDING, CARVING};
use crate::dialogs::{Choice, Picker};
use crate::requests::Requests;
use crate::{Session, widgets};

const SHELF: [(&str, &str); 6] = [
    ("sphere", icon::SPHERE),
    ("box", icon::CUBE),
    ("cylinder", icon::CYLINDER),
    ("torus", icon::LIFEBUOY),
    ("cone", icon::TRAFFIC_CONE),
    ("capsule", icon::PILL),
];

/// How wide a dropped shape is on the screen, in points.
pub const DROPPED: f32 = 36.0;

fn choice(kind: &'static Kind, sign: &'static str, carves: bool) -> Choice {
    let (help, synonyms) = (kind.help.clone(), kind.synonyms);
    Choice { help, synonyms, ..Choice::new(sign, kind.title(), move |editor| editor.add_shape(kind, carves, None)) }
}

fn shelved() -> impl Iterator<Item = (&'static Kind, &'static str)> {
    SHELF.into_iter().filter_map(|(name, sign)| Some((&**pomelo_nodes::find(name)?, sign)))
}

pub fn choices(carves: bool) -> Vec<Choice> {
    shelved().map(|(kind, sign)| choice(kind, sign, carves)).collect()
}

/// Returns the kind that is being dragged off it, where it is, and whether it has been let go.
pub fn show(ui: &mut Ui, session: &Session, out: &mut Requests) -> Option<(&'static str, Pos2, bool)> {
    let (carves, mut carried) = (session.viewing.carves, None);
    let verb = if carves { "Carve" } else { "Add" };
    [&ADDING, &CARVING].iter().for_each(|mode| mode.text_button(ui, session, out));
    ui.spacing_mut().item_spacing.x = 0.0;
    for (kind, sign) in shelved() {
        let response = widgets::icon_button(ui, sign, &format!("{verb} a {}", kind.name), false).interact(Sense::DRAG);
        if response.dragged() || response.drag_stopped() {
            carried = response.interact_pointer_pos().map(|at| (kind.name.as_str(), at, response.drag_stopped()));
        } else if response.on_hover_text(format!("{verb} a {}: click, or drag it onto the model", kind.name)).clicked()
        {
            out.run(move |editor| editor.add_shape(kind, carves, None));
        }
    }
    if widgets::tool(ui, icon::DOTS_THREE, "More shapes") {
        let solids = catalogue().iter().filter(|kind| kind.category == Category::Solid && kind.is_primitive());
        let choices = solids.map(|kind| choice(kind, icon::CUBE, carves)).collect();
        let picker = Picker::new(
            if carves { "Carve a shape" } else { "Add a shape" },
            choices,
            Some(ui.min_rect().left_bottom()),
        );
        out.run(|editor| editor.dialogs.open(picker));
    }
    ui.spacing_mut().item_spacing.x = 4.0;
    BLENDING.icon_button(ui, session, out);
    carried
}
