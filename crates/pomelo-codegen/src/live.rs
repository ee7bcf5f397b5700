//! Shaders for the viewport, whose numbers are all in buffers. The renderer adds its own entry points.

mod far_loops;

use std::sync::Arc;

use glam::Vec4;
use pomelo_field::{Extent, Form, Frame, Id, Program, Setup, Shape};
use pomelo_nodes::wgsl::{self, Item, Library};

use crate::machine::{Dialect, Palette};
use crate::names::Names;
use crate::scene::{self, Numbers};
use crate::{Style, settings};

/// The most elements of `numbers` that a written-out scene reads.
pub const MAX_NUMBERS: usize = 1024;

/// The declarations that give a scene.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Source(pub(crate) Vec<Arc<Item>>);

/// A scene written out as straight-line code.
pub struct Written {
    pub source: Source,
    slots: Vec<Id>,
}

impl Written {
    /// None if it has too many numbers.
    pub fn new(program: &Program) -> Option<Self> {
        let code = scene::write(program, Numbers::Live, &mut Names::new(&Library::default(), &[]));
        let mut items = wgsl::items(include_str!("live/written.wgsl"));
        items.extend(code.items);
        items.push(Arc::new(Item { name: "scene".into(), text: code.text }));
        (code.slots.len() <= MAX_NUMBERS).then_some(Self { source: Source(items), slots: code.slots })
    }

    /// The contents of `numbers`. A shape's element holds its material, its cut material, and one over its slope.
    pub fn numbers(&self, program: &Program, frame: &Frame, palette: &Palette) -> Vec<Vec4> {
        let loops = far_loops::numbers(program, frame);
        let number = |id: Id| match program[id].shape() {
            None => loops.get(&id).copied().unwrap_or(frame.value(id)),
            Some(shape) => paints(shape, palette).with_z(frame.facts(id).slope.max(1.0).recip()),
        };
        self.slots.iter().copied().map(number).collect()
    }
}

/// The places in the palette of a shape's material and cut material.
pub(crate) fn paints(shape: &Shape, palette: &Palette) -> Vec4 {
    let cut = if let Form::Combine { cut: Some(cut), .. } = shape.form { cut } else { 0 };
    Vec4::new(palette.place(shape.material) as f32, palette.place(cut) as f32, 0.0, 0.0)
}

impl From<&Dialect> for Source {
    fn from(dialect: &Dialect) -> Self {
        Self(dialect.items())
    }
}

/// The contents of `frame.settings`.
pub fn packed_settings(setup: &Setup, extent: &Extent) -> Vec<Vec4> {
    settings(setup, extent).into_iter().map(|(_, _, setting)| setting.packed()).collect()
}

/// A module of the `entries` and all that they use, from the shading, the scene and the renderer's own `texts`.
pub fn module(style: Style, source: &Source, texts: &[&str], entries: &[&str]) -> String {
    let layout = crate::settings::layout();
    let mut library = style.library();
    library.add(wgsl::items(include_str!("live/phases.wgsl")));
    let see = if matches!(style, Style::Classic | Style::Studio) { "see_in_phases" } else { "see_directly" };
    library.add(wgsl::items(&format!(
        "fn see(ray: Ray) -> Seen {{ return {see}(ray); }} fn run_phases(ray: Ray) {{ if true {{ phases_in_one_call(ray); }} else {{ phases_in_copies(ray); }} }}"
    )));
    library.add(source.0.iter().cloned());
    library.add(wgsl::items(include_str!("machine/buffers.wgsl")));
    library.add(texts.iter().flat_map(|text| wgsl::items(text)));
    library.add(wgsl::items(&format!("const SETTING_COUNT = {}; const NUMBER_COUNT = {MAX_NUMBERS};", layout.len())));
    let text = wgsl::join(&library.needed_by(entries.iter().copied().chain(["frame"])));
    wgsl::replace_words(&text, |word| {
        let place = layout.iter().position(|setting| setting.0 == word)?;
        Some(layout[place].2.unpacked(&format!("frame.settings[{place}]")))
    })
}
