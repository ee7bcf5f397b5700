//! The ink of an SVG drawing, centred, with its longer side 1 long. docs/svg.md says what counts as ink.
//!
//! `rewrite` resolves the drawing's styles, usvg turns it into paths, `picture` makes of those a function from points
//! to colours, and `ink` finds the edges of the part that is inked.

mod cost;
mod ink;
mod parse;
mod picture;
mod rewrite;
mod style;

use glam::{DVec2, dvec2};

use super::around;
use crate::Table;
use cost::Work;
use picture::Bounds;

const NOTHING: &str = "the SVG paints nothing on its page";

pub fn table(source: &str) -> Result<Table, String> {
    if source.trim().is_empty() {
        return Ok(Table::default());
    }
    let (xml, work) = (parse::xml(source)?, Work::default());
    let tree = parse::tree(&rewrite::plain(&xml, &work)?, None, &work)?;
    let outline = |window: Bounds, size: f64| -> Result<_, String> {
        let contours = ink::outline(&picture::paint(&tree, &xml, window, size, &work)?, window, size, &work)?;
        let [low, high] = around(&contours).ok_or(NOTHING)?;
        Ok((contours, Bounds { low, high }))
    };
    let (page, extent) = (parse::page(&xml, &tree), picture::extent(tree.root()).ok_or(NOTHING)?);
    let size = page.intersection(extent).unwrap_or(extent).size();
    // Only a long mitre reaches beyond the extent.
    let window = page.intersection(extent.grown(8.0 * extent.size())).ok_or(NOTHING)?;
    let (mut contours, mut inked) = outline(window, size)?;
    // Curves were cut too coarsely for a small mark on a large white page.
    if inked.size() < size / 2.0 {
        (contours, inked) = outline(inked.grown(size / 100.0).intersection(page).ok_or(NOTHING)?, inked.size())?;
    }
    let (middle, scale) = (inked.low.midpoint(inked.high), dvec2(1.0, -1.0) / inked.size());
    contours.iter_mut().flatten().for_each(|point| *point = ((DVec2::from(*point) - middle) * scale).into());
    super::table(&contours)
}
