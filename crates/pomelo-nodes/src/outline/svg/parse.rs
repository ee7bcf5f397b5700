//! From SVG text to usvg's tree of paths, without reading any file.

use std::panic::{AssertUnwindSafe, catch_unwind};

use glam::{DVec2, dvec2};
use svgtypes::{Length, LengthUnit, ViewBox};
use usvg::roxmltree::{Document, ParsingOptions};
use usvg::{ImageHrefResolver, Options, Resolvers, Tree};

use super::cost::{self, MAX_DEPTH, Work};
use super::picture::{Bounds, extent};

const MAX_BYTES: usize = 1 << 20;

fn unreadable(error: impl std::error::Error) -> String {
    format!("cannot read the SVG: {error}")
}

pub fn xml(source: &str) -> Result<Document<'_>, String> {
    if source.len() > MAX_BYTES {
        return Err(format!("the SVG is larger than {MAX_BYTES} bytes"));
    }
    cost::check_entities(source)?;
    Document::parse_with_options(source, ParsingOptions { allow_dtd: true, ..Default::default() }).map_err(unreadable)
}

/// Takes what `rewrite` writes.
pub fn tree(plain: &str, style_sheet: Option<&str>, work: &Work) -> Result<Tree, String> {
    let xml = Document::parse(plain).map_err(unreadable)?;
    work.spend(cost::check(&xml)?)?;
    // By default, a link would be followed to a file.
    let image_href =
        ImageHrefResolver { resolve_data: Box::new(|_, _, _, _| None), resolve_string: Box::new(|_, _, _| None) };
    let options = Options {
        max_depth: 4 * MAX_DEPTH as u32,
        style_sheet: style_sheet.map(Into::into),
        font_size: 16.0,
        ..Options::default()
    };
    // usvg panics if a region that is given as a part of an element's box has no size, or no end, in f32.
    let tree = catch_unwind(AssertUnwindSafe(|| Tree::from_xmltree(&xml, &options, &Resolvers { image_href })));
    tree.map_err(|_| "the SVG has a mask, filter or pattern that is too small or too large for its place")?
        .map_err(unreadable)
}

/// The corner and size of a plain element's box.
pub fn measure(element: &str, viewport: DVec2, with_stroke: bool, work: &Work) -> Result<[DVec2; 2], String> {
    let alone = format!(r#"<svg viewBox="0 0 {} {}">{element}</svg>"#, viewport.x, viewport.y);
    let tree = tree(&alone, Some("* { filter: none }"), work)?;
    let bounds = if with_stroke { extent(tree.root()) } else { tree.root().bounding_box().map(Bounds::from) };
    Ok(bounds.map_or([DVec2::ZERO; 2], |bounds| [bounds.low, bounds.high - bounds.low]))
}

/// Where the page ends. Along an axis for which the drawing gives no size, it does not.
pub fn page(xml: &Document, tree: &Tree) -> Bounds {
    let root = xml.root_element();
    let has_view = root.attribute("viewBox").is_some_and(|text| text.parse::<ViewBox>().is_ok());
    let span = |name, side: f32| match root.attribute(name).and_then(|text| text.parse::<Length>().ok()) {
        Some(Length { unit: LengthUnit::Percent, .. }) | None if !has_view => [f64::NEG_INFINITY, f64::INFINITY],
        _ => [0.0, side.into()],
    };
    let ([left, right], [top, bottom]) = (span("width", tree.size().width()), span("height", tree.size().height()));
    Bounds { low: dvec2(left, top), high: dvec2(right, bottom) }
}
