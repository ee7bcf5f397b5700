//! Pictures to model over, one behind each axis view.

use std::path::Path;

use egui::{Color32, ColorImage, Context, Mesh, Painter, TextureHandle, TextureOptions, Ui};
use egui_phosphor::regular as icon;
use glam::Vec3;

use super::overlay::{self, Bars};
use super::{Lens, camera};
use crate::Editor;
use crate::background::Background;
use crate::dialogs::PathQuery;
use crate::requests::Requests;
use crate::widgets::{Field, Scrub};

/// A larger image is shrunk to this.
const LONGEST_SIDE: u32 = 2048;

struct Reference {
    texture: TextureHandle,
    /// The directions of its right and of its top.
    axes: [Vec3; 2],
    center: Vec3,
    height: f32,
    opacity: f32,
}

#[derive(Default)]
pub struct References {
    /// By the axis that is looked along.
    placed: [Option<Reference>; 3],
    loading: Background<Result<(usize, Reference), String>>,
}

fn read(context: &Context, path: &Path) -> image::ImageResult<TextureHandle> {
    use image::ImageDecoder;
    let mut decoder = image::ImageReader::open(path)?.with_guessed_format()?.into_decoder()?;
    image::Limits::default().reserve(decoder.total_bytes())?;
    let orientation = decoder.orientation()?;
    let mut image = image::DynamicImage::from_decoder(decoder)?;
    image.apply_orientation(orientation);
    if image.width().max(image.height()) > LONGEST_SIDE {
        image = image.thumbnail(LONGEST_SIDE, LONGEST_SIDE);
    }
    let pixels =
        ColorImage::from_rgba_unmultiplied([image.width() as usize, image.height() as usize], &image.into_rgba8());
    Ok(context.load_texture("reference", pixels, TextureOptions::LINEAR))
}

/// It goes behind the present axis view, or else behind the front view, and fills most of its height.
pub fn ask(editor: &mut Editor) {
    let query = PathQuery {
        title: "Open a reference image",
        filter: ("Images", &["png", "jpg", "jpeg", "gif"]),
        is_saving: false,
    };
    editor.ask_for_path(query, |editor, path| {
        if editor.viewport.lens(&editor.session).axis().is_none() {
            camera::look_from(&mut editor.session, Vec3::Z);
        }
        let (lens, context) = (editor.viewport.lens(&editor.session), editor.context.clone());
        let (view, axes) = (lens.view, lens.view.axes());
        let (height, center) = (1.8 * view.half_height() * view.eye.distance(view.target), view.target);
        editor.viewport.references.loading.start(&editor.context, move || {
            let texture = read(&context, &path).map_err(|error| format!("{}: {error}", path.display()))?;
            let reference = Reference { texture, axes: [axes.x_axis, axes.y_axis], center, height, opacity: 0.6 };
            Ok((lens.axis().unwrap_or(2), reference))
        });
    });
}

impl References {
    pub fn is_busy(&self) -> bool {
        self.loading.is_busy()
    }

    pub fn tend(&mut self, out: &mut Requests) {
        match self.loading.take() {
            Some(Ok((axis, reference))) => self.placed[axis] = Some(reference),
            Some(Err(error)) => out.run(|editor| editor.tell("The image cannot be opened", error)),
            None => {}
        }
    }

    pub fn is_shown(&self, lens: &Lens) -> bool {
        lens.axis().is_some_and(|axis| self.placed[axis].is_some())
    }

    pub fn paint(&self, painter: &Painter, lens: &Lens) {
        let Some(reference) = lens.axis().and_then(|axis| self.placed[axis].as_ref()) else { return };
        let ([right, up], mut mesh) = (reference.axes, Mesh::with_texture(reference.texture.id()));
        for (u, v) in [(0.0, 0.0), (1.0, 0.0), (0.0, 1.0), (1.0, 1.0)] {
            let offset = right * (u - 0.5) * reference.texture.aspect_ratio() + up * (0.5 - v);
            let (pos, color) = (
                lens.place(reference.center + offset * reference.height),
                Color32::WHITE.gamma_multiply(reference.opacity),
            );
            mesh.vertices.push(egui::epaint::Vertex { pos, uv: egui::pos2(u, v), color });
        }
        mesh.indices = vec![0, 1, 2, 2, 1, 3];
        painter.add(mesh);
    }

    pub fn show_bar(&mut self, ui: &mut Ui, bars: &mut Bars, lens: &Lens, out: &mut Requests) {
        let Some((axis, Some(reference))) = lens.axis().map(|axis| (axis, &mut self.placed[axis])) else { return };
        bars.mode(ui, icon::IMAGE, "Reference", |ui| {
            let mut edit = |name: &str, sign: &str, value: &mut f32, scrub: Scrub| {
                ui.weak(sign).on_hover_text(name);
                *value = Field::sized(ui, name, 46.0).number(*value, scrub, out).unwrap_or(*value);
            };
            let length = Scrub::length(reference.height.abs() / 2.0);
            for across in (0..3).filter(|&across| across != axis) {
                let name = super::AXES[across];
                edit(&format!("Reference {name}"), name, &mut reference.center[across], length);
            }
            edit("Reference height", icon::ARROWS_VERTICAL, &mut reference.height, length.at_least(0.0));
            edit("Reference opacity", icon::CIRCLE_HALF, &mut reference.opacity, Scrub::between(0.0, 1.0));
            reference.opacity = reference.opacity.clamp(0.0, 1.0);
            overlay::close(
                ui,
                "Remove the reference",
                move |editor| editor.viewport.references.placed[axis] = None,
                out,
            );
        });
    }
}
