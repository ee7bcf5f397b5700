//! From SVG text to paths, without reading any file, and without any work on colours, clips, masks or filters.

use std::sync::OnceLock;

use usvg::roxmltree::{Document, NodeId, ParsingOptions};
use usvg::{ImageHrefResolver, Options, Resolvers, Tree};

use super::cost::{self, MAX_DEPTH};
use super::rewrite;

const MAX_BYTES: usize = 1 << 20;
const NO_EFFECTS: &str = "* { clip-path: none !important; mask: none !important; filter: none !important }";

fn unreadable(error: impl std::error::Error) -> String {
    format!("cannot read the SVG: {error}")
}

fn xml(source: &str) -> Result<Document<'_>, String> {
    cost::check_entities(source)?;
    Document::parse_with_options(source, ParsingOptions { allow_dtd: true, ..Default::default() }).map_err(unreadable)
}

pub fn tree(source: &str) -> Result<Tree, String> {
    if source.len() > MAX_BYTES {
        return Err(format!("the SVG is larger than {MAX_BYTES} bytes"));
    }
    let original = xml(source)?;
    cost::check_styles(&original)?;
    let source = rewrite::simplified(&original)?;
    let xml = xml(&source)?;
    cost::check(&xml)?;
    let first_shown = OnceLock::new();
    // By default, a link would be followed to a file.
    let image_href = ImageHrefResolver {
        resolve_data: Box::new(|_, _, _, _| None),
        resolve_string: Box::new(|number, _, _| {
            first_shown.get_or_init(|| number.parse().ok().filter(|&number| number < u32::MAX).map(NodeId::new));
            None
        }),
    };
    let options = Options { max_depth: 2 * MAX_DEPTH, style_sheet: Some(NO_EFFECTS.into()), ..Options::default() };
    let tree = Tree::from_xmltree(&xml, &options, &Resolvers { image_href }).map_err(unreadable)?;
    match first_shown.get().and_then(|&id| original.get_node(id?)) {
        Some(element) => Err(rewrite::no_outline(element)),
        None => Ok(tree),
    }
}
