//! The bundled fonts, and the system's for any script that they lack, such as Chinese or Japanese.

use std::collections::BTreeSet;

use egui::epaint::text::{FontInsert, FontPriority, InsertFontFamily};
use egui::{Context, Event, FontData, FontDefinitions, FontFamily, FontId, ImeEvent};
use pomelo_scene::Scene;

use crate::background::Background;

pub const BOLD: &str = "bold";

#[derive(Default)]
pub struct Fonts {
    seen: BTreeSet<char>,
    /// Seen, but not yet looked for.
    pending: Vec<char>,
    /// Scenes whose text is yet to be looked through, which takes a while.
    unread: Vec<Scene>,
    reading: Background<String>,
    search: Background<Vec<(String, FontData)>>,
}

fn families() -> [FontFamily; 3] {
    [FontFamily::Proportional, FontFamily::Name(BOLD.into()), FontFamily::Monospace]
}

impl Fonts {
    pub fn install(context: &Context) -> Self {
        let mut fonts = FontDefinitions::default();
        egui_phosphor::add_to_fonts(&mut fonts, egui_phosphor::Variant::Regular);
        // The icon font has blanks for letters, so it must follow ours, which take the place of egui's first.
        let fallbacks = fonts.families[&FontFamily::Proportional][1..].to_vec();
        let bundled: [(&str, &[u8]); 3] = [
            ("Inter", include_bytes!("../../../assets/fonts/Inter-Regular.otf")),
            ("Inter SemiBold", include_bytes!("../../../assets/fonts/Inter-SemiBold.otf")),
            ("JetBrains Mono", include_bytes!("../../../assets/fonts/JetBrainsMono-Regular.ttf")),
        ];
        for (family, (name, bytes)) in families().into_iter().zip(bundled) {
            fonts.font_data.insert(name.into(), FontData::from_static(bytes).into());
            fonts.families.insert(family, [name.into()].into_iter().chain(fallbacks.clone()).collect());
        }
        context.set_fonts(fonts);
        Self::default()
    }

    /// Makes sure that `text` can be shown, if any font on the system can show it.
    pub fn cover(&mut self, text: &str) {
        self.pending.extend(text.chars().filter(|&letter| !letter.is_ascii() && self.seen.insert(letter)));
    }

    pub fn cover_scene(&mut self, scene: &Scene) {
        self.unread.push(scene.clone());
    }

    pub fn is_busy(&self) -> bool {
        self.search.is_busy() || self.reading.is_busy() || !(self.pending.is_empty() && self.unread.is_empty())
    }

    pub fn tend(&mut self, context: &Context) {
        context.input(|input| {
            for event in &input.events {
                if let Event::Text(text)
                | Event::Paste(text)
                | Event::Ime(ImeEvent::Commit(text) | ImeEvent::Preedit { text, .. }) = event
                {
                    self.cover(text);
                }
            }
        });
        if let Some(letters) = self.reading.take() {
            self.cover(&letters);
        }
        if !self.reading.is_busy()
            && let Some(scene) = self.unread.pop()
        {
            self.reading.start(context, move || scene.to_ron().chars().filter(|letter| !letter.is_ascii()).collect());
        }
        if let Some(found) = self.search.take() {
            for (name, data) in found {
                let last = families().map(|family| InsertFontFamily { family, priority: FontPriority::Lowest });
                context.add_font(FontInsert::new(&name, data, last.into()));
            }
            context.request_repaint();
        } else if !self.search.is_busy() && !self.pending.is_empty() {
            let mut missing = std::mem::take(&mut self.pending);
            context.fonts_mut(|fonts| missing.retain(|&letter| !fonts.has_glyph(&FontId::default(), letter)));
            if !missing.is_empty() {
                self.search.start(context, || system_fonts_with(missing));
            }
        }
    }
}

/// As few of the system's fonts as have these letters, plain ones first.
fn system_fonts_with(mut missing: Vec<char>) -> Vec<(String, FontData)> {
    let mut system = fontdb::Database::new();
    system.load_system_fonts();
    let mut faces: Vec<_> = system.faces().collect();
    faces.sort_by_key(|face| {
        (face.style != fontdb::Style::Normal, face.weight.0.abs_diff(400), !face.post_script_name.contains("Sans"))
    });
    let mut found = Vec::new();
    for face in faces {
        if missing.is_empty() {
            break;
        }
        system.with_face_data(face.id, |bytes, index| {
            let (Ok(font), before) = (ttf_parser::Face::parse(bytes, index), missing.len()) else { return };
            missing
                .retain(|&letter| font.glyph_index(letter).and_then(|glyph| font.glyph_bounding_box(glyph)).is_none());
            if missing.len() < before {
                found.push((face.post_script_name.clone(), FontData { index, ..FontData::from_owned(bytes.to_vec()) }));
            }
        });
    }
    found
}
