//! What the user chooses for a mesh.

use egui::{RichText, Ui};
use pomelo_mesh::{Format, Options, RESOLUTIONS, Simplify};
use pomelo_nodes::Aabb;

use crate::Session;
use crate::requests::Requests;
use crate::widgets::{self, Field, Scrub};

pub struct Form {
    pub format: Format,
    resolution: u32,
    simplify: Option<Simplify>,
    /// The user's own.
    pub cut: Option<Aabb>,
}

impl Default for Form {
    fn default() -> Self {
        Self { format: Format::Stl, resolution: Options::default().resolution, simplify: None, cut: None }
    }
}

fn hint(ui: &mut Ui, text: &str) {
    ui.add(egui::Label::new(RichText::new(text).small().weak()).wrap());
}

fn name_of(simplify: Option<Simplify>) -> &'static str {
    match simplify {
        None => "No",
        Some(Simplify::Tolerance(_)) => "To a tolerance",
        Some(Simplify::Triangles(_)) => "To a triangle count",
    }
}

impl Form {
    pub fn options(&self, session: &Session) -> Options {
        let Self { format, resolution, simplify, cut } = *self;
        Options { resolution, time: session.playback.time, cut, simplify, colors: format.has_colors(), memory: None }
    }

    pub fn show(&mut self, ui: &mut Ui, session: &Session, automatic_cut: Option<Aabb>, out: &mut Requests) {
        let name = |format: Format| format.extension().to_uppercase();
        let picked = Field::row(ui, "Format", "").choice(&name(self.format), Format::ALL.map(|it| (name(it), it)));
        self.format = picked.unwrap_or(self.format);
        let space = self.format.coordinates();
        hint(ui, &format!("{space}, with{} colours.", if self.format.has_colors() { "" } else { "out" }));

        let (least, most) = (*RESOLUTIONS.start() as f32, *RESOLUTIONS.end() as f32);
        let cells = Scrub::new(2.0).whole().only(least, most);
        let typed =
            Field::row(ui, "Resolution", "Cells along the longest side.").number(self.resolution as f32, cells, out);
        self.resolution = typed.map_or(self.resolution, |cells| cells as u32);
        crate::inspector::unit_row(ui, session, out);
        crate::timeline::time_row(ui, "Time", "The moment that is meshed.", session, out);
        self.show_simplify(ui, session, out);
        self.show_cut(ui, session, automatic_cut, out);
    }

    fn show_simplify(&mut self, ui: &mut Ui, session: &Session, out: &mut Requests) {
        let fine = 10f32.powf((session.setup().radius() / 500.0).log10().round());
        let ways = [None, Some(Simplify::Tolerance(fine)), Some(Simplify::Triangles(20_000))];
        let mut field = Field::row(ui, "Simplify", "Use fewer triangles. The mesh stays closed.");
        let picked = field.choice(name_of(self.simplify), ways.map(|way| (name_of(way).into(), way)));
        self.simplify = picked.filter(|&way| name_of(way) != name_of(self.simplify)).unwrap_or(self.simplify);
        match &mut self.simplify {
            None => {}
            Some(Simplify::Tolerance(distance)) => {
                let unit_mm = session.scene().unit_mm;
                let millimetres = Scrub { suffix: " mm", ..Scrub::new(fine * unit_mm / 20.0).only(0.0, f32::INFINITY) };
                let mut field = Field::row(ui, "Tolerance", "The most that the surface may move.");
                *distance = field.number(*distance * unit_mm, millimetres, out).map_or(*distance, |it| it / unit_mm);
            }
            Some(Simplify::Triangles(most)) => {
                let typed = Field::row(ui, "At most", "Triangles.").number(
                    *most as f32,
                    Scrub::new(100.0).whole().only(4.0, f32::INFINITY),
                    out,
                );
                *most = typed.map_or(*most, |count| count as usize);
            }
        }
    }

    fn show_cut(&mut self, ui: &mut Ui, session: &Session, automatic: Option<Aabb>, out: &mut Requests) {
        let unset = if automatic.is_some() { "Automatic" } else { "None" };
        let around = || session.setup().framing.grown(session.setup().radius() / 20.0);
        let ways = [(unset.into(), None), ("Custom".into(), Some(self.cut.or(automatic).unwrap_or_else(around)))];
        let mut field = Field::row(ui, "Cut box", "Only what is inside it is meshed, and capped where it is cut.");
        self.cut = field.choice(if self.cut.is_some() { "Custom" } else { unset }, ways).unwrap_or(self.cut);
        let Some(shown) = self.cut.or(automatic) else { return };
        let length = Scrub::measured(session);
        let low = Field::row(ui, "From", "One corner, in the scene's units.").vector(shown.low, length, out);
        let high = Field::row(ui, "To", "The opposite corner.").vector(shown.high, length, out);
        if low.or(high).is_some() {
            self.cut = Some(Aabb::new(low.unwrap_or(shown.low), high.unwrap_or(shown.high)));
        }
        if shown.size().min_element() == 0.0 {
            widgets::problem(ui, "Each number of From must be less than that of To.");
        } else {
            hint(ui, "Drag the dots on its faces in the viewport.");
        }
    }
}
