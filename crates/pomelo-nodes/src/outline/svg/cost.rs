//! A few lines of SVG can stand for gigabytes or hours, through entities, links, markers, style rules or vast arcs.
//! This adds up what a drawing would cost, roughly in bytes, before usvg writes it out, and counts the work done on it.

use std::cell::Cell;
use std::collections::HashMap;

use svgtypes::{
    FilterValue, FilterValueListParser, FuncIRI, IRI, Length, LengthUnit, NumberListParser, Paint, PathParser,
    PathSegment, PointsParser, SimplifyingPathParser,
};
use usvg::roxmltree::{Document, Node};

pub const MAX_DEPTH: usize = 64;
pub const ELEMENT: usize = 400;
const BUDGET: usize = 32 << 20;
const VERTEX: usize = 100;
/// An arc is cut into more curves the larger it is.
const MAX_LENGTH: f64 = 1e9;
const MAX_STEPS: usize = 400_000_000;

/// Counts steps of a few nanoseconds each. Unlike a clock, it refuses the same drawings on every machine.
#[derive(Default)]
pub struct Work(Cell<usize>);

impl Work {
    /// For inner loops. A later `spend` reports it.
    pub fn add(&self, steps: usize) {
        self.0.set(self.0.get().saturating_add(steps));
    }

    pub fn spend(&self, steps: usize) -> Result<(), &'static str> {
        self.add(steps);
        match self.0.get() <= MAX_STEPS {
            true => Ok(()),
            false => Err("the SVG's styles, masks, patterns, gradients or filters would take too long to outline"),
        }
    }
}

pub fn afford(cost: usize) -> Result<(), String> {
    match cost <= BUDGET {
        true => Ok(()),
        false => Err(format!(
            "the SVG would be larger than {} MiB with its entities, styles and links written out",
            BUDGET >> 20
        )),
    }
}

pub fn check_depth(depth: usize, limit: usize) -> Result<(), String> {
    match depth <= limit {
        true => Ok(()),
        false => Err(format!("the SVG's elements, with all that they link to, nest more than {MAX_DEPTH} deep")),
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

/// The cost of what `rewrite` has written.
pub fn check(xml: &Document) -> Result<usize, String> {
    let by_id = xml.descendants().filter_map(|node| Some((node.attribute("id")?, node))).collect();
    let mut tally = Tally { by_id, ..Tally::default() };
    tally.add(xml.root_element())?;
    if tally.most_ems > 0.0 {
        check_length(tally.most_ems * tally.largest_font.max(16.0) * tally.font_zoom.max(1.0))?;
    }
    tally.spend(tally.context_paints.saturating_mul(tally.dearest_paint))?;
    Ok(tally.spent)
}

#[derive(Default)]
struct Tally<'a> {
    by_id: HashMap<&'a str, Node<'a, 'a>>,
    /// The elements that are being added up. usvg cuts a link that leads back to one.
    open: Vec<Node<'a, 'a>>,
    /// The most that viewports given in percent can enlarge a length.
    zoom: f64,
    /// The largest font size in absolute units, the most that relative ones can enlarge it, and the longest length in
    /// em.
    largest_font: f64,
    font_zoom: f64,
    most_ems: f64,
    /// Each `context-fill` or `context-stroke` may get a copy of any paint.
    context_paints: usize,
    dearest_paint: usize,
    vertices: usize,
    spent: usize,
}

impl<'a> Tally<'a> {
    fn spend(&mut self, cost: usize) -> Result<(), String> {
        self.spent = self.spent.saturating_add(cost);
        afford(self.spent)
    }

    fn add(&mut self, element: Node<'a, 'a>) -> Result<(), String> {
        check_depth(self.open.len(), MAX_DEPTH)?;
        self.open.push(element);
        self.spend(ELEMENT)?;
        let before = self.vertices;
        element.attributes().try_for_each(|one| self.add_attribute(element, one.name(), one.value()))?;
        // A rounded rectangle has ten.
        let vertices = (self.vertices - before).max(10);
        for attribute in element.attributes() {
            let (name, value) = (attribute.name(), attribute.value());
            match name {
                "fill" | "stroke" if value.starts_with("context") => self.context_paints += 1,
                "fill" | "stroke" => self.dearest_paint = self.add_links(value, 1)?.max(self.dearest_paint),
                "href" if element.has_tag_name("use") => {}
                "href" | "clip-path" | "mask" | "filter" => _ = self.add_links(value, 1)?,
                "marker-start" | "marker-mid" | "marker-end" => _ = self.add_links(value, vertices)?,
                _ => {}
            }
        }
        element.children().try_for_each(|child| self.add(child))?;
        self.open.pop();
        Ok(())
    }

    /// Adds copies of each element that a value names, and gives the cost of one.
    fn add_links(&mut self, value: &str, copies: usize) -> Result<usize, String> {
        let (spent, context_paints) = (self.spent, self.context_paints);
        let link = FuncIRI::from_str(value).map(|link| link.0).or(IRI::from_str(value).map(|link| link.0));
        let ids: Vec<_> = match (link, Paint::from_str(value)) {
            (Ok(id), _) | (_, Ok(Paint::FuncIRI(id, _))) => vec![id],
            _ => FilterValueListParser::from(value)
                .map_while(Result::ok)
                .filter_map(|filter| if let FilterValue::Url(id) = filter { Some(id) } else { None })
                .collect(),
        };
        for id in ids {
            if let Some(&linked) = self.by_id.get(id).filter(|linked| !self.open.contains(linked)) {
                self.add(linked)?;
            }
        }
        let cost = self.spent - spent;
        self.spend(cost.saturating_mul(copies - 1))?;
        self.context_paints += (self.context_paints - context_paints) * (copies - 1);
        Ok(cost)
    }

    fn add_attribute(&mut self, element: Node, name: &str, value: &str) -> Result<(), String> {
        self.spend(1 + value.len())?;
        match name {
            "d" => {
                PathParser::from(value).flatten().flat_map(lengths).try_for_each(check_length)?;
                SimplifyingPathParser::from(value).try_for_each(|_| self.add_vertices(1))
            }
            "viewBox" => NumberListParser::from(value).flatten().try_for_each(check_length),
            "font-size" => {
                match value.parse::<Length>().map(|size| (size.number.abs(), size.unit)) {
                    Ok((factor, LengthUnit::Em | LengthUnit::Ex)) => {
                        self.font_zoom = self.font_zoom.max(1.0) * factor.max(1.0)
                    }
                    Ok((percent, LengthUnit::Percent)) => {
                        self.font_zoom = self.font_zoom.max(1.0) * percent.max(100.0) / 100.0
                    }
                    Ok((size, _)) => self.largest_font = self.largest_font.max(size),
                    Err(_) if value == "larger" => self.font_zoom = self.font_zoom.max(1.0) * 1.2,
                    Err(_) => {}
                }
                Ok(())
            }
            "stroke-dasharray" => self.spend(4 * value.len()),
            "filter" => self.spend(ELEMENT * value.matches('(').count()),
            "points" => self.add_vertices(PointsParser::from(value).count()),
            "r" | "rx" | "ry" | "cx" | "cy" | "x" | "y" | "width" | "height" | "x1" | "y1" | "x2" | "y2" => {
                value.parse().map_or(Ok(()), |length| self.add_length(element, length))?;
                self.add_vertices(2)
            }
            _ => Ok(()),
        }
    }

    fn add_length(&mut self, element: Node, length: Length) -> Result<(), String> {
        if matches!(length.unit, LengthUnit::Em | LengthUnit::Ex) {
            self.most_ems = self.most_ems.max(length.number.abs());
        }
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
