//! Text in the bundled font, with capitals 1 tall and each line centred.

use glam::{Vec2, vec2};
use i_overlay::core::fill_rule::FillRule;
use ttf_parser::{Face, GlyphId, OutlineBuilder};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::canonical_combining_class;

use super::{Pen, check_size};
use crate::Table;

const FONT: &[u8] = include_bytes!("../../../../assets/fonts/OpenSans-Bold.ttf");
const LINE_HEIGHT: f32 = 1.6;
const TOLERANCE: f32 = 0.0012;
/// Between a letter and its mark, in the font's units, as in its own accented letters.
const MARK_GAP: f32 = 110.0;
// Unicode's combining classes.
const BELOW: u8 = 220;
const ABOVE: u8 = 230;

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

/// Unicode's default ignorable code points: soft hyphens, joiners, direction marks, variation selectors and the like.
fn is_invisible(letter: char) -> bool {
    matches!(letter, '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{115f}' | '\u{1160}' | '\u{17b4}' | '\u{17b5}' | '\u{3164}')
        || matches!(letter, '\u{180b}'..='\u{180f}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}')
        || matches!(letter, '\u{2060}'..='\u{206f}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}' | '\u{ffa0}')
        || matches!(letter, '\u{1bca0}'..='\u{1bca3}' | '\u{1d173}'..='\u{1d17a}' | '\u{e0000}'..='\u{e0fff}')
}

/// The font has few combining marks, but it has most of their shapes as characters that stand alone.
fn glyph(face: &Face, letter: char) -> Option<GlyphId> {
    face.glyph_index(match letter {
        '\u{302}' | '\u{32d}' => 'ˆ',
        '\u{304}' | '\u{331}' => 'ˉ',
        '\u{306}' | '\u{32e}' => '˘',
        '\u{307}' => '˙',
        '\u{308}' | '\u{324}' => '¨',
        '\u{30a}' | '\u{325}' => '˚',
        '\u{30b}' => '˝',
        '\u{30c}' | '\u{32c}' => 'ˇ',
        '\u{326}' => ',',
        '\u{327}' => '¸',
        '\u{328}' => '˛',
        '\u{330}' => '˜',
        '\u{2010}' | '\u{2011}' => '-',
        _ if letter.is_whitespace() => ' ',
        _ => letter,
    })
}

/// Composed where the font has the composed letter, and otherwise a base and its marks.
fn spelled(face: &Face, line: &str) -> Result<Vec<(char, GlyphId)>, String> {
    let mut letters = Vec::new();
    for letter in line.chars().filter(|&letter| !is_invisible(letter)).nfc() {
        let parts = if glyph(face, letter).is_some() { vec![letter] } else { letter.nfd().collect() };
        for part in parts {
            let glyph = glyph(face, part).ok_or_else(|| {
                format!(
                    "the font has Latin, Greek and Cyrillic letters, but no {letter:?}. An `svg` node takes any outline"
                )
            })?;
            letters.push((part, glyph));
        }
    }
    Ok(letters)
}

/// Where each mark goes, from its base's origin: centred, and stacked outward. The font has no anchors for them.
fn stack_marks(face: &Face, base: GlyphId, marks: &[(char, GlyphId)]) -> Vec<(GlyphId, Vec2)> {
    let span = |glyph| {
        let ink = face.glyph_bounding_box(glyph)?;
        Some([f32::from(ink.x_min).midpoint(ink.x_max.into()), ink.y_min.into(), ink.y_max.into()])
    };
    let blank = [f32::from(face.glyph_hor_advance(base).unwrap_or(0)) / 2.0, 0.0, face.x_height().unwrap_or(0).into()];
    let [middle, mut bottom, mut top] = span(base).unwrap_or(blank);
    let place = |&(mark, glyph): &(char, GlyphId)| {
        let [centre, low, high] = span(glyph)?;
        let lift = match canonical_combining_class(mark) {
            ABOVE => top + MARK_GAP - low,
            BELOW => bottom - MARK_GAP - high,
            _ => 0.0,
        };
        (bottom, top) = (bottom.min(low + lift), top.max(high + lift));
        Some((glyph, vec2(middle - centre, lift)))
    };
    marks.iter().filter_map(place).collect()
}

/// Each glyph of a line with its origin, and the line's width, in the font's units.
fn lay_out(face: &Face, line: &str) -> Result<(Vec<(GlyphId, Vec2)>, f32), String> {
    let (mut placed, mut width, mut before) = (Vec::new(), 0.0, None);
    for cluster in spelled(face, line)?.chunk_by(|_, &(next, _)| canonical_combining_class(next) != 0) {
        let ((letter, base), marks) = (cluster[0], &cluster[1..]);
        // A mark above takes the place of the dot.
        let base = match marks.iter().any(|&(mark, _)| canonical_combining_class(mark) == ABOVE) {
            true if matches!(letter, 'i' | 'і') => glyph(face, 'ı').unwrap_or(base),
            true if matches!(letter, 'j' | 'ј') => glyph(face, 'ȷ').unwrap_or(base),
            _ => base,
        };
        let mut tables = face.tables().kern.iter().flat_map(|kern| kern.subtables);
        let kerning =
            before.replace(base).and_then(|before| tables.find_map(|table| table.glyphs_kerning(before, base)));
        width += f32::from(kerning.unwrap_or(0));
        placed.push((base, vec2(width, 0.0)));
        placed.extend(stack_marks(face, base, marks).into_iter().map(|(mark, at)| (mark, at + vec2(width, 0.0))));
        width += f32::from(face.glyph_hor_advance(base).unwrap_or(0));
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
        for (glyph, at) in glyphs {
            let baseline = first_baseline - index as f32 * LINE_HEIGHT;
            setter.origin = vec2((at.x - width / 2.0) * scale, baseline + at.y * scale);
            face.outline_glyph(glyph, &mut setter);
        }
    }
    super::table(&setter.pen.fill(FillRule::NonZero)?)
}
