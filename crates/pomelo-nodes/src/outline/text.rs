//! Text in the bundled font, with capitals 1 tall and each line centred.

use glam::{Vec2, vec2};
use i_overlay::core::fill_rule::FillRule;
use ttf_parser::{Face, GlyphId, OutlineBuilder};

use super::{Pen, check_size};
use crate::Table;

const FONT: &[u8] = include_bytes!("../../../../assets/fonts/OpenSans-Bold.ttf");
const LINE_HEIGHT: f32 = 1.6;
const TOLERANCE: f32 = 0.0012;

/// Draws a glyph at its place.
struct Setter {
    pen: Pen,
    origin: Vec2,
    scale: f32,
}

impl Setter {
    fn at(&self, x: f32, y: f32) -> Vec2 {
        self.origin + vec2(x, y) * self.scale
    }
}

impl OutlineBuilder for Setter {
    fn move_to(&mut self, x: f32, y: f32) {
        self.pen.start(self.at(x, y));
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.pen.line(self.at(x, y));
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.pen.quadratic(self.at(x1, y1), self.at(x, y));
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.pen.cubic(self.at(x1, y1), self.at(x2, y2), self.at(x, y));
    }

    fn close(&mut self) {}
}

/// Each glyph of a line with where it starts, and the line's width, in the font's units.
fn lay_out(face: &Face, line: &str) -> Result<(Vec<(GlyphId, f32)>, f32), String> {
    let (mut placed, mut width) = (Vec::<(GlyphId, f32)>::new(), 0.0);
    for letter in line.chars().map(|letter| if letter.is_whitespace() { ' ' } else { letter }) {
        let glyph = face.glyph_index(letter).ok_or_else(|| {
            format!(
                "the font has Latin, Greek and Cyrillic letters, but no {letter:?}. An `svg` node takes any outline"
            )
        })?;
        let mut tables = face.tables().kern.iter().flat_map(|kern| kern.subtables);
        let kerning =
            placed.last().and_then(|&(before, _)| tables.find_map(|table| table.glyphs_kerning(before, glyph)));
        width += f32::from(kerning.unwrap_or(0));
        placed.push((glyph, width));
        width += f32::from(face.glyph_hor_advance(glyph).unwrap_or(0));
    }
    Ok((placed, width))
}

pub fn table(text: &str) -> Result<Table, String> {
    check_size(text.len())?;
    let face = Face::parse(FONT, 0).expect("the bundled font is valid");
    let scale = f32::from(face.capital_height().expect("the bundled font states it")).recip();
    let mut setter = Setter { pen: Pen::new(TOLERANCE), origin: Vec2::ZERO, scale };
    let first_baseline = (text.lines().count() as f32 - 1.0) * LINE_HEIGHT / 2.0 - 0.5;
    for (index, line) in text.lines().enumerate() {
        let (glyphs, width) = lay_out(&face, line)?;
        for (glyph, start) in glyphs {
            setter.origin = vec2((start - width / 2.0) * scale, first_baseline - index as f32 * LINE_HEIGHT);
            face.outline_glyph(glyph, &mut setter);
        }
    }
    super::table(&setter.pen.fill(FillRule::NonZero)?)
}
