//! What a user wants to know of a mesh before using it.

use glam::{Vec3, Vec3A};
use pomelo_nodes::Aabb;

use crate::mesh::Sides;
use crate::{Mesh, Options, RESOLUTIONS, Simplify, Thin, Thinnest};

/// Lengths are in the scene's units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Summary {
    pub bounds: Aabb,
    pub volume: f64,
    pub triangles: usize,
    /// Separate solid pieces.
    pub parts: usize,
    /// Closed hollows inside them.
    pub cavities: usize,
    pub cell: f32,
    pub cut: Option<Aabb>,
    pub thinnest: Thinnest,
    options: Options,
}

/// The volume that each closed shell holds, in cells. That of a cavity is negative.
fn shell_volumes(mesh: &Mesh, cell: f32) -> Vec<f64> {
    // Each vertex leads to an earlier one of its shell, and the first to itself.
    let mut leaders: Vec<u32> = (0..mesh.vertices.len() as u32).collect();
    for triangle in &mesh.triangles {
        let firsts = triangle.map(|mut vertex| {
            while leaders[vertex as usize] != vertex {
                leaders[vertex as usize] = leaders[leaders[vertex as usize] as usize];
                vertex = leaders[vertex as usize];
            }
            vertex
        });
        firsts.into_iter().for_each(|first| leaders[first as usize] = firsts[0].min(firsts[1]).min(firsts[2]));
    }
    // Now each gets the number of its shell instead.
    let mut shells: Vec<(Vec3, f64)> = Vec::new();
    for (index, vertex) in mesh.vertices.iter().enumerate() {
        if leaders[index] as usize == index {
            leaders[index] = shells.len() as u32;
            shells.push((vertex.position, 0.0));
        } else {
            leaders[index] = leaders[leaders[index] as usize];
        }
    }
    for &triangle in &mesh.triangles {
        let (corners, (apex, volume)) = (mesh.corners(triangle), &mut shells[leaders[triangle[0] as usize] as usize]);
        *volume += f64::from(Sides::new(corners, cell).normal().dot(Vec3A::from(corners[0] - *apex) * cell.recip()));
    }
    shells.into_iter().map(|(_, volume)| volume / 6.0).collect()
}

/// To four figures.
fn figure(number: impl Into<f64>) -> String {
    let number = number.into();
    let decimals = (3.0 - number.abs().log10().floor()).clamp(0.0, 15.0) as usize;
    let text = format!("{number:.decimals$}");
    if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.').into() } else { text }
}

fn point(point: Vec3) -> String {
    format!("({})", point.to_array().map(figure).join(", "))
}

impl Summary {
    pub(crate) fn new(mesh: &Mesh, options: &Options, cell: f32, cut: Option<Aabb>, thinnest: Thinnest) -> Self {
        let positions = mesh.vertices.iter().map(|vertex| Vec3A::from(vertex.position));
        let (low, high) = positions.fold((Vec3A::MAX, Vec3A::MIN), |(low, high), it| (low.min(it), high.max(it)));
        let shells = shell_volumes(mesh, cell);
        let cavities = shells.iter().filter(|&&volume| volume < 0.0).count();
        Self {
            bounds: Aabb::new(low.into(), high.into()),
            volume: shells.iter().sum::<f64>() * f64::from(cell).powi(3),
            triangles: mesh.triangles.len(),
            parts: shells.len() - cavities,
            cavities,
            cell,
            cut,
            thinnest,
            options: *options,
        }
    }

    /// A label and a value for each line. Sizes are in millimetres, and places in the scene's coordinates.
    pub fn lines(&self, unit_mm: f32) -> Vec<(&'static str, String)> {
        let [width, height, depth] = (self.bounds.size() * unit_mm).to_array().map(figure);
        let mut lines = vec![
            ("Size", format!("{width} wide, {depth} deep, {height} high, in mm")),
            ("Volume", format!("{} mm³", figure(self.volume * f64::from(unit_mm).powi(3)))),
            ("Triangles", self.triangles.to_string()),
            ("Parts", self.parts.to_string()),
        ];
        lines.extend((self.cavities > 0).then(|| ("Cavities", self.cavities.to_string())));
        lines.push(("Cell", format!("{} mm", figure(self.cell * unit_mm))));
        lines.extend(self.cut.map(|cut| ("Cut box", format!("{} to {}", point(cut.low), point(cut.high)))));
        lines
    }

    pub fn warnings(&self, unit_mm: f32) -> Vec<String> {
        let warning = |Thin { thickness, at }, [what, trouble, remedy]: [&str; 3]| {
            let or_else = match (1.05 * self.options.resolution as f32 * self.cell / thickness).ceil() as u32 {
                enough if RESOLUTIONS.contains(&enough) => format!(", or use a resolution of {enough}"),
                _ => String::new(),
            };
            // A coordinate that should be 0 has rounding noise.
            let at = at.map(|part| if part.abs() < self.cell / 100.0 { 0.0 } else { part });
            format!("a {what} near {} is {} mm {trouble}. {remedy} it{or_else}", point(at), figure(thickness * unit_mm))
        };
        let wall = ["wall", "thick, which is thinner than a cell, so it may have holes or be missing", "Thicken"];
        let gap = ["gap", "wide, which is narrower than a cell, so it may close up", "Widen"];
        let thin = [(self.thinnest.wall, wall), (self.thinnest.gap, gap)];
        let too_many = match self.options.simplify {
            Some(Simplify::Triangles(most)) if self.triangles > most => {
                Some(format!("it has more than {most} triangles, because with fewer it would not stay closed"))
            }
            _ => None,
        };
        thin.into_iter().filter_map(|(thin, words)| Some(warning(thin?, words))).chain(too_many).collect()
    }
}
