//! A few lines of SVG can stand for gigabytes, through entities, `<use>`, markers, style rules or vast arcs. This adds up
//! what a drawing would cost, roughly in bytes, before any of it is written out.

use std::collections::HashMap;

use simplecss::{Declaration, DeclarationTokenizer, StyleSheet};
use svgtypes::{
    IRI, Length, LengthUnit, NumberListParser, PathParser, PathSegment, PointsParser, SimplifyingPathParser,
};
use usvg::roxmltree::{Document, Node};

pub const MAX_DEPTH: u32 = 64;
const BUDGET: usize = 32 << 20;
const ELEMENT: usize = 400;
const SETTING: usize = 100;
const VERTEX: usize = 100;
/// An arc is cut into more curves the larger it is.
const MAX_LENGTH: f64 = 1e9;

fn afford(cost: usize) -> Result<(), String> {
    match cost <= BUDGET {
        true => Ok(()),
        false => Err(format!(
            "the SVG would be larger than {} MiB with its entities, styles, markers and <use> elements written out",
            BUDGET >> 20
        )),
    }
}

pub fn check_entities(source: &str) -> Result<(), String> {
    let (mut longest, mut count) = (0, 0);
    for (at, _) in source.match_indices("<!ENTITY") {
        let quoted = source[at..].trim_start_matches(|letter| !matches!(letter, '"' | '\''));
        let value = quoted.chars().next().and_then(|quote| quoted[1..].split(quote).next()).unwrap_or_default();
        if value.contains(['<', '&']) {
            return Err("the SVG has an entity that is more than plain text".into());
        }
        (longest, count) = (longest.max(value.len()), count + 1);
        afford(count * source.len() / 16)?;
    }
    afford(source.matches('&').count().saturating_mul(longest + count))
}

/// Before styles are cut into settings, as entities may have made them far longer than the file.
pub fn check_styles(xml: &Document) -> Result<(), String> {
    let in_sheet = |node: &Node| node.is_text() && node.parent().is_some_and(|parent| parent.has_tag_name("style"));
    let sheets = xml.descendants().filter(in_sheet).filter_map(|node| node.text());
    let styles = xml.descendants().filter_map(|node| node.attribute("style")).chain(sheets);
    afford(styles.map(|text| 4 * text.len() + SETTING * text.matches([':', '{']).count()).sum())
}

pub fn check(xml: &Document) -> Result<(), String> {
    let named = |name| xml.descendants().filter(move |node| node.tag_name().name() == name);
    let mut tally = Tally::default();
    for node in xml.descendants() {
        tally.by_id.entry(node.attribute("id").unwrap_or_default()).or_insert(node);
        for attribute in node.attributes() {
            let (name, value) = (attribute.name(), attribute.value());
            tally.note_dashes(&Declaration { name, value, important: false });
            if name == "style" {
                tally.read_css(value)?;
                DeclarationTokenizer::from(value).for_each(|set| tally.note_dashes(&set));
            }
        }
    }
    for style in named("style") {
        tally.add_style(&style.children().filter(Node::is_text).filter_map(|node| node.text()).collect::<String>())?;
    }
    tally.add(xml.root_element(), 0)?;
    // Any vertex may have any marker.
    let (vertices, mut dearest) = (tally.vertices, 0);
    for marker in named("marker") {
        let before = tally.spent;
        tally.add(marker, 0)?;
        dearest = dearest.max(tally.spent - before);
    }
    if tally.sets_font && tally.uses_font {
        return Err("the SVG has lengths that depend on its fonts. Give them in px, not in em or ex".into());
    }
    afford(vertices.saturating_mul(dearest))
}

#[derive(Default)]
struct Tally<'a> {
    by_id: HashMap<&'a str, Node<'a, 'a>>,
    /// For each style rule, how many other elements it names, and the bytes that it sets.
    rules: Vec<(u32, usize)>,
    /// The most that viewports given in percent can enlarge a length.
    zoom: f64,
    /// With both, a length could be anything.
    sets_font: bool,
    uses_font: bool,
    /// The longest pattern of dashes, of which any element may inherit a copy.
    dashes: usize,
    vertices: usize,
    spent: usize,
}

impl<'a> Tally<'a> {
    fn spend(&mut self, cost: usize) -> Result<(), String> {
        self.spent = self.spent.saturating_add(cost);
        afford(self.spent)
    }

    /// After each number or declaration, the parser counts its way there from the start of the text.
    fn read_css(&mut self, text: &str) -> Result<(), String> {
        let stops = text.bytes().filter(|byte| !byte.is_ascii_alphanumeric()).count();
        let cost = stops.saturating_mul(text.len()) / 256;
        afford(cost).map_err(|_| "the SVG's styles are too long to read. Save it with attributes in their place")?;
        self.spend(cost)
    }

    fn note_dashes(&mut self, set: &Declaration) {
        if set.name == "stroke-dasharray" {
            self.dashes = self.dashes.max(4 * set.value.len());
        }
    }

    fn add_style(&mut self, text: &str) -> Result<(), String> {
        self.sets_font |= text.contains("font");
        // Each selector of a list gets its own copy of what the rule sets.
        self.spend(text.matches(',').count().saturating_mul(text.matches(':').count()).saturating_mul(4))?;
        self.read_css(text)?;
        let sheet = StyleSheet::parse(text);
        sheet.rules.iter().flat_map(|rule| &rule.declarations).for_each(|set| self.note_dashes(set));
        self.rules.extend(sheet.rules.iter().map(|rule| {
            let bytes = rule.declarations.iter().map(|set| set.name.len() + set.value.len()).sum();
            (rule.selector.to_string().matches(' ').count() as u32, bytes)
        }));
        Ok(())
    }

    fn add(&mut self, element: Node<'a, 'a>, depth: u32) -> Result<(), String> {
        if depth > MAX_DEPTH {
            return Err(format!("the SVG's elements nest more than {MAX_DEPTH} deep, or use one another in a loop"));
        }
        // Each other element that a rule names is looked for in every ancestor.
        let ancestors = element.ancestors().count();
        let of_rule = |&(others, bytes): &(u32, usize)| ancestors.saturating_pow(others).saturating_add(bytes / 16);
        let own = ELEMENT + self.dashes + element.children().count();
        self.spend(self.rules.iter().map(of_rule).fold(own, usize::saturating_add))?;
        for attribute in element.attributes() {
            let value = attribute.value();
            self.spend(1 + value.len())?;
            match attribute.name() {
                "href" if let Some(&used) = IRI::from_str(value).ok().and_then(|link| self.by_id.get(link.0)) => {
                    self.add(used, depth + 1)?;
                }
                "d" => {
                    PathParser::from(value).flatten().flat_map(lengths).try_for_each(check_length)?;
                    SimplifyingPathParser::from(value).try_for_each(|_| self.add_vertices(1))?;
                }
                "viewBox" => NumberListParser::from(value).flatten().try_for_each(check_length)?,
                "font-size" => self.sets_font = true,
                "style" => {
                    self.sets_font |= value.contains("font");
                    self.read_css(value)?;
                }
                "points" => self.add_vertices(PointsParser::from(value).count())?,
                "r" | "rx" | "ry" | "cx" | "cy" | "x" | "y" | "width" | "height" | "x1" | "y1" | "x2" | "y2" => {
                    value.parse().map_or(Ok(()), |length| self.add_length(element, length))?;
                    self.add_vertices(2)?;
                }
                _ => {}
            }
        }
        element.children().filter(Node::is_element).try_for_each(|child| self.add(child, depth + 1))
    }

    fn add_length(&mut self, element: Node, length: Length) -> Result<(), String> {
        self.uses_font |= matches!(length.unit, LengthUnit::Em | LengthUnit::Ex);
        if length.unit == LengthUnit::Percent && matches!(element.tag_name().name(), "svg" | "use" | "symbol") {
            self.zoom = self.zoom.max(1.0) * (length.number / 100.0).max(1.0);
        }
        check_length(length.number * self.zoom.max(1.0))
    }

    fn add_vertices(&mut self, count: usize) -> Result<(), String> {
        self.vertices += count;
        self.spend(count * VERTEX)
    }
}

/// Where a segment ends, and its radii.
fn lengths(segment: PathSegment) -> [f64; 4] {
    use PathSegment::*;
    match segment {
        EllipticalArc { x, y, rx, ry, .. } => [x, y, rx, ry],
        MoveTo { x, y, .. } | LineTo { x, y, .. } | CurveTo { x, y, .. } | SmoothCurveTo { x, y, .. } => [x, y, x, y],
        Quadratic { x, y, .. } | SmoothQuadratic { x, y, .. } => [x, y, x, y],
        HorizontalLineTo { x: end, .. } | VerticalLineTo { y: end, .. } => [end; 4],
        ClosePath { .. } => [0.0; 4],
    }
}

fn check_length(length: f64) -> Result<(), String> {
    match length.abs() <= MAX_LENGTH {
        true => Ok(()),
        false => Err(format!("the SVG has the length {length:e}, and the limit is {MAX_LENGTH:e}")),
    }
}
