//! A copy of each of egui's textures. egui sends a texture once, and a new device needs them all again.

use egui::epaint::{ImageDelta, TextureAtlas};
use egui::{Context, FullOutput, Plugin, TextureId};
use rustc_hash::FxHashMap;

/// It is updated in parts, and egui keeps the whole.
const FONT_ATLAS: TextureId = TextureId::Managed(0);

#[derive(Default)]
pub struct TextureCopies(FxHashMap<TextureId, ImageDelta>);

impl Plugin for TextureCopies {
    fn debug_name(&self) -> &'static str {
        "texture copies"
    }

    fn output_hook(&mut self, _: &Context, FullOutput { textures_delta, .. }: &mut FullOutput) {
        for (&id, deltas) in textures_delta.set.iter().filter(|(id, _)| **id != FONT_ATLAS) {
            self.0.extend(deltas.last().map(|whole| (id, whole.clone())));
        }
        textures_delta.free.iter().for_each(|id| _ = self.0.remove(id));
    }
}

pub fn send_again(context: &Context) {
    let copies = context.with_plugin(|copies: &mut TextureCopies| std::mem::take(&mut copies.0)).unwrap_or_default();
    // There are no fonts until the first pass.
    let atlas = (context.cumulative_pass_nr() > 0).then(|| context.fonts(|fonts| fonts.image()));
    let atlas = atlas.map(|image| (FONT_ATLAS, ImageDelta::full(image, TextureAtlas::texture_options())));
    let manager = context.tex_manager();
    let mut manager = manager.write();
    for (id, delta) in copies.into_iter().chain(atlas) {
        if manager.meta(id).is_some() {
            manager.set(id, delta);
        }
    }
}
