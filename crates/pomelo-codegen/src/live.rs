//! Shaders for the viewport, whose numbers are all in buffers. The renderer adds its own entry points.

mod far_loops;

use std::sync::Arc;

use glam::Vec4;
use pomelo_field::{Action, Extent, Fence, Floor, Form, Frame, Id, Program, Setup, Shape};
use pomelo_nodes::Function;
use pomelo_nodes::wgsl::{self, Item, Library, Token};

use crate::machine::{Dialect, Palette};
use crate::names::Names;
use crate::scene::{self, Numbers};
use crate::{Style, settings};

/// The most elements of `numbers` that a written-out scene reads.
pub const MAX_NUMBERS: usize = 1024;

/// A bulkier scene is sampled from one call. See phases.wgsl.
const MOST_COPIED_BULK: usize = 300;

/// The declarations that give a scene.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Source {
    pub(crate) items: Vec<Arc<Item>>,
    /// Roughly how much code one call of the scene becomes, as a sum of [`bulk`]s.
    pub(crate) bulk: usize,
}

impl Source {
    fn has_plane(&self) -> bool {
        let primitives = self.items.iter().filter_map(|item| pomelo_nodes::find(item.name.strip_prefix("sd_")?));
        primitives.filter_map(|kind| kind.rules()).any(|rules| rules.planar)
    }
}

/// The arithmetic in a function and all that it calls.
pub(crate) fn bulk(function: &Function) -> usize {
    let tokens = function.items.iter().flat_map(|item| wgsl::tokens(&item.text));
    tokens.filter(|&(token, text)| token != Token::Comment && text.contains(['(', '+', '-', '*', '/'])).count()
}

/// The bulk of a program that is written out.
pub(crate) fn whole_bulk(program: &Program) -> usize {
    let needed = program.needed(false);
    let calls = program.ids().filter(|&id| needed[id.index()] && program.varies(id)).filter_map(|id| {
        if let Action::Call(call, _) = &program[id].action { Some(call) } else { program[id].shape()?.call() }
    });
    calls.map(|call| bulk(&call.function)).sum()
}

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
        (code.slots.len() <= MAX_NUMBERS)
            .then_some(Self { source: Source { items, bulk: whole_bulk(program) }, slots: code.slots })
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
        Self { items: dialect.items(), bulk: dialect.bulk() }
    }
}

/// The contents of `frame.settings`.
pub fn packed_settings(setup: &Setup, extent: &Extent) -> Vec<Vec4> {
    settings(setup, extent).into_iter().map(|(_, _, setting)| setting.packed()).collect()
}

/// The floor and its fence, as they follow the settings.
pub fn packed_floor(floor: Option<Floor>) -> [Vec4; 3] {
    let fence = floor.and_then(|floor| floor.fence);
    let [low, high] =
        fence.map_or([Vec4::ZERO; 2], |Fence { bounds, rate }| [bounds.low.extend(rate), bounds.high.extend(0.0)]);
    [floor.map_or(Vec4::ZERO, |floor| floor.plane), low, high]
}

/// A module of the `entries` and all that they use, from the shading, the scene and the renderer's own `texts`.
pub fn module(style: Style, source: &Source, texts: &[&str], entries: &[&str]) -> String {
    let layout = crate::settings::layout();
    let mut library = style.library();
    library.add(wgsl::items(include_str!("live/phases.wgsl")));
    library.add(wgsl::items(include_str!("live/floor.wgsl")));
    library.add(wgsl::items(include_str!("live/work.wgsl")));
    library.add(wgsl::items(&format!("const HAS_PLANE = {};", source.has_plane())));
    let see = if matches!(style, Style::Classic | Style::Studio) { "see_in_phases" } else { "see_directly" };
    let phases = if source.bulk > MOST_COPIED_BULK { "phases_in_one_call" } else { "phases_in_copies" };
    library.add(wgsl::items(&format!(
        "fn see(ray: Ray) -> Seen {{ return {see}(ray); }} fn run_phases(ray: Ray) {{ {phases}(ray); }}"
    )));
    library.add(source.items.iter().cloned());
    library.add(wgsl::items(include_str!("machine/buffers.wgsl")));
    library.add(texts.iter().flat_map(|text| wgsl::items(text)));
    library.add(wgsl::items(&format!("const SETTING_COUNT = {}; const NUMBER_COUNT = {MAX_NUMBERS};", layout.len())));
    let text = wgsl::join(&library.needed_by(entries.iter().copied().chain(["frame"])));
    wgsl::replace_words(&text, |word| {
        let place = layout.iter().position(|setting| setting.0 == word)?;
        Some(layout[place].2.unpacked(&format!("frame.settings[{place}]")))
    })
}
