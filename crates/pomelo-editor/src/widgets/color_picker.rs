//! Picking a colour. Its numbers are sRGB from 0 to 1, as a scene holds them: egui's own picker shows linear ones.

use egui::ecolor::{hsv_from_rgb, rgb_from_hsv};
use egui::{Color32, DragValue, Mesh, Pos2, Sense, Ui, pos2, vec2};
use glam::Vec3;

use super::field::to_color32;
use super::{Field, labelled};
use crate::theme::LINE;

/// A multiple of 6, so that each pure hue has a vertex.
const CELLS: u32 = 12;

/// An area that shows `color_at` for each point from (0, 0) to (1, 1). Returns the point that is pressed.
fn gradient(ui: &mut Ui, label: &str, height: f32, mark: Pos2, color_at: impl Fn(Pos2) -> Vec3) -> Option<Pos2> {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.spacing().slider_width, height), Sense::CLICK | Sense::DRAG);
    let (mut mesh, row) = (Mesh::default(), CELLS + 1);
    for index in 0..row * row {
        let (x, y) = (index % row, index / row);
        let point = pos2(x as f32, y as f32) / CELLS as f32;
        mesh.colored_vertex(rect.lerp_inside(point.to_vec2()), to_color32(color_at(point)));
        if x < CELLS && y < CELLS {
            mesh.add_triangle(index, index + 1, index + row);
            mesh.add_triangle(index + 1, index + row, index + row + 1);
        }
    }
    ui.painter().add(mesh);
    for (radius, color) in [(5.0, Color32::WHITE), (6.5, Color32::BLACK)] {
        ui.painter().circle_stroke(rect.lerp_inside(mark.to_vec2()), radius, (1.5, color));
    }
    labelled(response, label).interact_pointer_pos().map(|at| ((rect.clamp(at) - rect.min) / rect.size()).to_pos2())
}

/// Returns the new colour, if it has changed.
pub fn show(ui: &mut Ui, color: Vec3) -> Option<Vec3> {
    let rgb = |hsv| Vec3::from(rgb_from_hsv(hsv));
    // Three decimals tell all 256 levels apart, and keep the file short.
    let rounded = |color: Vec3| (color * 1000.0).round() / 1000.0;
    // A grey has no hue of its own, so the last one that was picked is kept.
    let id = egui::Id::new("picked hue, saturation and value");
    let kept = ui.data(|data| data.get_temp(id)).filter(|&hsv| rounded(rgb(hsv)) == color);
    let (hue, saturation, value) = kept.unwrap_or_else(|| hsv_from_rgb(color.into()));

    let mut typed = color;
    ui.horizontal(|ui| {
        for (channel, name) in typed.as_mut().iter_mut().zip(["R ", "G ", "B "]) {
            let number = DragValue::new(channel).range(0.0..=1.0).clamp_existing_to_range(false).speed(0.003);
            labelled(ui.add(number.prefix(name).fixed_decimals(3)), name.trim_end());
        }
    });
    let (shade_at, hue_at) = (|at: Pos2| (hue, at.x, 1.0 - at.y), |at: Pos2| (at.x, saturation, value));
    let shade = gradient(ui, "Shade", 170.0, pos2(saturation, 1.0 - value), |at| rgb(shade_at(at)));
    let tint = gradient(ui, "Hue", LINE, pos2(hue, 0.5), |at| rgb((at.x, 1.0, 1.0)));
    let picked =
        shade.map(shade_at).or(tint.map(hue_at)).inspect(|&hsv| _ = ui.data_mut(|data| data.insert_temp(id, hsv)));

    let hex = Field::sized(ui, "Hex colour", ui.spacing().slider_width).text(&to_color32(color).to_hex()[..7]);
    let hex = hex.and_then(|hex| Color32::from_hex(&format!("#{}", hex.trim().trim_start_matches('#'))).ok());
    let hex = hex.map(Color32::to_opaque).map(|hex| Vec3::from([hex.r(), hex.g(), hex.b()].map(f32::from)) / 255.0);
    picked.map(rgb).or(hex).map(rounded).or((typed != color).then_some(typed))
}
