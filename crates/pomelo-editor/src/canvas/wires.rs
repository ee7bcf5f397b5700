//! The shape of a wire, painting all of them, and finding those that something touches.

use egui::epaint::CubicBezierShape;
use egui::{Color32, Painter, Pos2, Rect, Stroke, vec2};

use super::Sheet;
use crate::diagram::Strand;

/// More wires than this into one input would hide the graph, so each is a stub until one of its nodes is selected.
const MOST_DRAWN: usize = 32;

/// A wire between two points on the screen, in at most `most_pieces` straight pieces.
pub fn curve([from, to]: [Pos2; 2], zoom: f32, most_pieces: usize) -> Vec<Pos2> {
    let span = to - from;
    let lead = vec2((span.x.abs() * 0.5).max((span.y.abs() * 0.4).min(50.0 * zoom)).min(160.0 * zoom), 0.0);
    let bezier = CubicBezierShape::from_points_stroke(
        [from, from + lead, to - lead, to],
        false,
        Color32::TRANSPARENT,
        Stroke::NONE,
    );
    let pieces = ((span.length() / 4.0) as usize).clamp(1, most_pieces);
    (0..=pieces).map(|piece| bezier.sample(piece as f32 / pieces as f32)).collect()
}

fn cross(a: [Pos2; 2], b: [Pos2; 2]) -> bool {
    let straddles = |[from, to]: [Pos2; 2], ends: [Pos2; 2]| {
        let [first, second] = ends.map(|end| (to - from).rot90().dot(end - from));
        (first > 0.0) != (second > 0.0)
    };
    straddles(a, b) && straddles(b, a)
}

impl Sheet<'_> {
    pub(super) fn ends(&self, strand: &Strand) -> [Pos2; 2] {
        [self.point(strand.link.from, strand.ends[0]), self.point(strand.to, strand.ends[1])]
    }

    fn is_near(&self, strand: &Strand, area: Rect) -> bool {
        Rect::from_points(&self.ends(strand)).expand2(vec2(60.0 * self.zoom(), 2.0)).intersects(area)
    }

    /// The wires that a line on the screen crosses.
    pub(super) fn strands_crossing<'a>(&'a self, line: &'a [Pos2]) -> impl Iterator<Item = &'a Strand> {
        let area = Rect::from_points(line);
        let near =
            self.diagram.strands.iter().filter(move |strand| strand.bundle <= MOST_DRAWN && self.is_near(strand, area));
        near.filter(|strand| {
            let wire = curve(self.ends(strand), self.zoom(), 24);
            wire.array_windows().any(|piece| line.array_windows().any(|stroke| cross(*piece, *stroke)))
        })
    }

    pub(super) fn wire_width(&self) -> f32 {
        (2.0 * self.zoom()).clamp(1.0, 3.0)
    }

    pub(super) fn paint_wires(&self, painter: &Painter) {
        let visible: Vec<_> = self.diagram.strands.iter().filter(|strand| self.is_near(strand, self.rect)).collect();
        let most_pieces = (20_000 / visible.len().max(1)).clamp(3, 48);
        for strand in visible {
            let ([from, to], color) = (self.ends(strand), self.palette.wire(strand.flow.ty()));
            let is_lit = |node| self.is_selected(node) || self.hovered.node() == Some(node);
            let is_bundled = strand.bundle > MOST_DRAWN;
            let is_singled_out = is_lit(strand.link.from) && self.session.selection.names().len() <= MOST_DRAWN;
            if is_bundled && !is_singled_out {
                let stub = vec2(24.0 * self.zoom(), 0.0);
                if stub.x > 2.0 && self.rect.contains(from) {
                    painter.line_segment([from, from + stub], (self.wire_width(), color.gamma_multiply(0.6)));
                }
                if strand.link.slot == 0 {
                    painter.line_segment([to - 2.0 * stub, to], (3.0 * self.wire_width(), color.gamma_multiply(0.6)));
                }
                continue;
            }
            let color = if is_lit(strand.link.from) || is_lit(strand.to) { color } else { color.gamma_multiply(0.6) };
            painter.line(curve([from, to], self.zoom(), most_pieces), Stroke::new(self.wire_width(), color));
        }
    }
}
