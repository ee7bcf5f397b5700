//! From SVG text to paths, without reading any file, and without any work on colours, clips, masks or filters.

use usvg::roxmltree::{Document, ParsingOptions};
use usvg::{ImageHrefResolver, Options, Resolvers, Tree};

use super::cost::{self, MAX_DEPTH};

const MAX_BYTES: usize = 1 << 20;
const NO_EFFECTS: &str = "* { clip-path: none !important; mask: none !important; filter: none !important }";

fn unreadable(error: impl std::error::Error) -> String {
    format!("cannot read the SVG: {error}")
}

fn xml(source: &str) -> Result<Document<'_>, String> {
    cost::check_entities(source)?;
    Document::parse_with_options(source, ParsingOptions { allow_dtd: true, ..Default::default() }).map_err(unreadable)
}

/// The same drawing with plain black for each gradient and pattern, and with no markers on markers. Either could lead
/// to others of its kind, over and over.
fn flattened(xml: &Document) -> String {
    let (source, mut out, mut copied) = (xml.input_text(), String::new(), 0);
    let mut edits = Vec::new();
    for element in xml.root_element().descendants().skip(1) {
        let range = element.range();
        match element.tag_name().name() {
            "linearGradient" | "radialGradient" | "pattern" => {
                let id = element.attribute("id").unwrap_or_default().replace(['"', '<', '&'], "");
                edits.push((range, format!(r#"<linearGradient id="{id}"><stop/></linearGradient>"#)));
            }
            // Nothing inside a clip path gets markers.
            "marker" => edits.extend([
                (range.start..range.start, "<clipPath>".into()),
                (range.end..range.end, "</clipPath>".into()),
            ]),
            _ => {}
        }
    }
    edits.sort_by_key(|(range, _)| range.start);
    for (range, new) in edits {
        if range.start >= copied {
            out.extend([&source[copied..range.start], &new]);
            copied = range.end;
        }
    }
    out + &source[copied..]
}

pub fn tree(source: &str) -> Result<Tree, String> {
    if source.len() > MAX_BYTES {
        return Err(format!("the SVG is larger than {MAX_BYTES} bytes"));
    }
    let source = flattened(&xml(source)?);
    let xml = xml(&source)?;
    if let Some(tag) = xml.descendants().map(|node| node.tag_name().name()).find(|tag| matches!(*tag, "text" | "image"))
    {
        return Err(format!("the SVG has a <{tag}>, which has no outline. Convert it to paths"));
    }
    cost::check(&xml)?;
    // By default, a link would be followed to a file.
    let image_href =
        ImageHrefResolver { resolve_data: Box::new(|_, _, _, _| None), resolve_string: Box::new(|_, _, _| None) };
    let options = Options { max_depth: 2 * MAX_DEPTH, style_sheet: Some(NO_EFFECTS.into()), ..Options::default() };
    Tree::from_xmltree(&xml, &options, &Resolvers { image_href }).map_err(unreadable)
}
