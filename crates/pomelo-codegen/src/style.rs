//! Which shading a picture gets.

use pomelo_field::Program;
use pomelo_nodes::wgsl::{self, Library};
use pomelo_scene::Look;

/// The most steps that a march takes past `max_steps`.
pub const STRIDES: u32 = 192;

/// The most samples that probes take to settle one sample of a shadow or of occlusion.
pub const MOST_SEARCH_STEPS: u32 = 300;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Style {
    Classic,
    Studio,
    /// A 2D shape with its distance contours.
    Contours,
    /// No shading, for depth, normals and ids.
    Passes,
    /// The viewport's section, and its views of normals, material ids and step counts.
    Inspect,
}

impl Style {
    pub fn of(program: &Program, look: Look) -> Self {
        match look {
            _ if program.is_flat() => Self::Contours,
            Look::Classic => Self::Classic,
            Look::Studio => Self::Studio,
        }
    }

    /// The nodes' formulas with this shading. Later declarations replace earlier ones.
    pub(crate) fn library(self) -> Library {
        let own = match self {
            Self::Classic | Self::Passes => include_str!("shading/classic.wgsl"),
            Self::Studio => include_str!("shading/studio.wgsl"),
            Self::Contours => include_str!("shading/contours.wgsl"),
            Self::Inspect => include_str!("shading/inspect.wgsl"),
        };
        let is_counted = |word: &str| self == Self::Inspect && word == "room_at";
        let march =
            wgsl::replace_words(include_str!("shading/march.wgsl"), |word| is_counted(word).then_some("counted_room"));
        let strides = format!(
            "// A ray that has used up its careful steps gets this many more to search the rest of its way.\nconst STRIDES = {STRIDES};"
        );
        let search_steps = format!("const MOST_SEARCH_STEPS = {MOST_SEARCH_STEPS};");
        let shared = [
            include_str!("shading/material.wgsl"),
            include_str!("shading/rays.wgsl"),
            include_str!("shading/spot.wgsl"),
            include_str!("shading/probe.wgsl"),
            include_str!("shading/search.wgsl"),
            include_str!("shading/penumbra.wgsl"),
            include_str!("shading/occlusion.wgsl"),
        ];
        let mut library = pomelo_nodes::library().clone();
        for text in shared.into_iter().chain([&strides, &search_steps, &march, own]) {
            library.add(wgsl::items(text));
        }
        library
    }
}
