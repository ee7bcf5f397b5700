//! The silhouette of the selection, hidden parts and all.
//!
//! It is found on the CPU beside the frame, so selecting never touches the picture or its shader. Squares of the screen
//! are halved wherever the silhouette may cross them, and the smallest give one short line each.

use std::sync::Arc;

use egui::{Color32, Context, Painter, Pos2, Shape, Stroke, vec2};
use glam::{IVec2, Vec3, ivec2};
use pomelo_field::Sighting;
use rustc_hash::FxHashMap;

use super::Lens;
use super::subject::Focus;
use crate::background::Background;

/// The side of the smallest squares, in points. Corners are counted in these.
const FINEST: f32 = 2.0;
const COARSEST: i32 = 4;
/// A selection with more squares than this on its silhouette is a blur of detail, and is outlined less finely.
const MOST_SQUARES: usize = 12_000;
const CORNERS: [IVec2; 4] = [ivec2(0, 0), ivec2(1, 0), ivec2(1, 1), ivec2(0, 1)];

/// The lines are kept in the scene's space, so that they follow the view until new ones are ready.
type Lines = Vec<[Vec3; 2]>;

fn trace(focus: &Focus, lens: Lens) -> Option<Lines> {
    let subject = focus.isolated();
    let mut caster = subject.caster()?;
    let area = lens.cover(subject.frame()?.extent.bounds).expand(8.0).intersect(lens.screen.expand(8.0));
    let place = |corner: IVec2| area.min + vec2(corner.x as f32, corner.y as f32) * FINEST;
    let [columns, rows] = [area.width(), area.height()].map(|side| (side / FINEST) as i32 / COARSEST + 1);
    let mut squares: Vec<_> = (0..rows).flat_map(|y| (0..columns).map(move |x| ivec2(x, y) * COARSEST)).collect();
    let (mut side, mut seen) = (COARSEST, FxHashMap::<IVec2, Sighting>::default());
    loop {
        let corners = squares.iter().flat_map(|square| CORNERS.map(|corner| square + corner * side));
        let mut new: Vec<_> = corners.filter(|corner| !seen.contains_key(corner)).collect();
        new.sort_unstable_by_key(|corner| (corner.y / 32, corner.x / 32, corner.y, corner.x));
        new.dedup();
        for tile in new.chunk_by(|a, b| a / 32 == b / 32) {
            let rays: Vec<_> = tile.iter().map(|&corner| lens.ray(place(corner))).collect();
            seen.extend(tile.iter().copied().zip(caster.cast(&rays)));
        }
        squares.retain(|square| {
            let gaps = CORNERS.map(|corner| seen[&(square + corner * side)].gap);
            gaps.iter().any(|&gap| gap > 0.0) && gaps.iter().any(|&gap| gap < side as f32 * FINEST * 0.8)
        });
        if side == 1 || squares.len() > MOST_SQUARES / 2 {
            break;
        }
        side /= 2;
        squares = squares.iter().flat_map(|square| CORNERS.map(|corner| square + corner * side)).collect();
    }
    let crossing = |ends: [IVec2; 2]| {
        let [inside, outside] = if seen[&ends[0]].is_hit() { ends } else { [ends[1], ends[0]] };
        let share = (seen[&outside].gap / (side as f32 * FINEST)).min(1.0);
        let at: Pos2 = place(outside).lerp(place(inside), share);
        (seen[&inside].is_hit() && !seen[&outside].is_hit()).then(|| lens.ray(at).at(seen[&inside].t))
    };
    let lines = squares.iter().flat_map(|square| {
        let edge = |index: usize| [index, (index + 1) % 4].map(|corner| square + CORNERS[corner] * side);
        let crossings: Vec<_> = (0..4).map(edge).filter_map(crossing).collect();
        crossings.as_chunks().0.to_vec()
    });
    Some(lines.collect())
}

#[derive(Default)]
pub struct Outline {
    /// What the newest job is for.
    asked: Option<(Arc<Focus>, Lens)>,
    job: Background<Option<Lines>>,
    lines: Lines,
    is_behind: bool,
}

impl Outline {
    pub fn is_busy(&self) -> bool {
        self.job.is_busy() || self.is_behind
    }

    pub fn follow(&mut self, context: &Context, focus: &Arc<Focus>, lens: Lens) {
        if let Some(lines) = self.job.take() {
            self.lines = lines.unwrap_or_default();
        }
        if self.asked.as_ref().is_some_and(|(asked, _)| (&asked.names, &asked.group) != (&focus.names, &focus.group)) {
            self.lines.clear();
        }
        let is_current = self.asked.as_ref().is_some_and(|asked| Arc::ptr_eq(&asked.0, focus) && asked.1 == lens);
        self.is_behind = !is_current && self.job.is_busy();
        if !(is_current || self.job.is_busy() || focus.names.is_empty()) {
            let (own, _) = self.asked.insert((focus.clone(), lens)).clone();
            self.job.start(context, move || trace(&own, lens));
        }
    }

    pub fn paint(&self, painter: &Painter, lens: &Lens, color: Color32) {
        let lines: Vec<_> = self.lines.iter().filter_map(|&[a, b]| Some([lens.point(a)?, lens.point(b)?])).collect();
        for stroke in [Stroke::new(3.0, Color32::from_black_alpha(70)), Stroke::new(1.5, color)] {
            let overlap = |[a, b]: [Pos2; 2]| (b - a).normalized() * 0.3;
            painter.extend(
                lines
                    .iter()
                    .map(|&ends| Shape::line_segment([ends[0] - overlap(ends), ends[1] + overlap(ends)], stroke)),
            );
        }
    }
}
