//! Writes a drawing again as plain SVG: each property is an attribute, and each `<use>` holds a copy of what it uses.

use std::collections::HashMap;

use glam::{DVec2, dvec2};
use svgtypes::{FuncIRI, ViewBox};
use usvg::roxmltree::{Document, Node};
use usvg::{Path, ShapeRendering};

use super::cost::{self, ELEMENT, MAX_DEPTH, Work};
use super::parse;
use super::style::{Sheet, Style, is_property, is_shape, transform};

const SVG: &str = "http://www.w3.org/2000/svg";
const XLINK: &str = "http://www.w3.org/1999/xlink";
/// How the ids of copies start.
const COPY: &str = "copy:";
/// Each shape repeats what it inherits of these, so that its cost and its box can be told from it alone.
const REPEATED: [&str; 7] =
    ["fill", "stroke", "stroke-width", "stroke-dasharray", "marker-start", "marker-mid", "marker-end"];

// `shape-rendering` means nothing to an outline, so it carries two things for which usvg's tree has no place.
const NON_SCALING: &str = r#" shape-rendering="crispEdges""#;
const STAND_IN: &str = r#" shape-rendering="optimizeSpeed""#;

pub fn has_non_scaling_stroke(path: &Path) -> bool {
    path.rendering_mode() == ShapeRendering::CrispEdges
}

/// An element without an outline is refused only if it is shown. Until then a path stands in, with the element's
/// number as its x.
pub fn stands_in_for(path: &Path) -> Option<usize> {
    (path.rendering_mode() == ShapeRendering::OptimizeSpeed).then(|| path.data().bounds().left() as usize)
}

pub fn no_outline(xml: &Document, number: usize) -> String {
    let element = xml.descendants().nth(number).unwrap_or(xml.root());
    let (tag, line) = (element.tag_name().name(), line(element));
    match tag {
        "use" => format!("the SVG has a <use> of another file at line {line}. Copy what it uses into this one"),
        _ => format!("the SVG has a <{tag}> at line {line}, which has no outline. Convert it to paths"),
    }
}

fn line(node: Node) -> u32 {
    node.document().text_pos_at(node.range().start).row
}

fn attribute(name: &str, value: &str) -> String {
    format!(r#" {name}="{}""#, value.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;"))
}

fn href<'a>(element: Node<'a, '_>) -> Option<&'a str> {
    let plain = element.attributes().find(|one| one.name() == "href" && one.namespace().is_none());
    plain.map(|plain| plain.value()).or(element.attribute((XLINK, "href"))).map(str::trim)
}

fn is_svg(node: &Node) -> bool {
    node.is_element() && node.tag_name().namespace().is_none_or(|namespace| namespace == SVG)
}

/// Whether text or embedded HTML has anything to show.
fn has_content(element: Node) -> bool {
    element.descendants().any(|node| {
        node.is_text() && node.text().is_some_and(|text| !text.trim().is_empty())
            || matches!(node.tag_name().name(), "tref" | "img" | "svg")
            || node.attribute("style").is_some_and(|style| style.contains("background"))
    })
}

/// Whether an animation starts by itself and then leaves its last value on show.
fn lasts(animation: Node) -> bool {
    let waits = |begin: &str| ["indefinite", "click", "mouse", "focus"].iter().any(|event| begin.contains(event));
    (animation.attribute("fill") == Some("freeze") || animation.has_tag_name("set") && !animation.has_attribute("dur"))
        && animation.attribute("repeatCount") != Some("indefinite")
        && !animation.attribute("begin").is_some_and(waits)
}

/// What percentages refer to inside an `<svg>` or a `<symbol>`.
fn viewport(element: Node, outer: DVec2) -> DVec2 {
    let side = |name, whole| transform::pixels(element.attribute(name)?.parse().ok()?, whole);
    match element.attribute("viewBox").and_then(|text| text.parse::<ViewBox>().ok()) {
        Some(view) => dvec2(view.w, view.h),
        None => dvec2(side("width", outer.x).unwrap_or(outer.x), side("height", outer.y).unwrap_or(outer.y)),
    }
}

pub fn plain(xml: &Document, work: &Work) -> Result<String, String> {
    let (mut sheet, mut by_id) = (Sheet::default(), HashMap::new());
    for element in xml.descendants() {
        if let Some(id) = element.attribute("id").filter(|id| !id.starts_with(COPY)) {
            by_id.entry(id).or_insert(element);
        }
        if element.tag_name().name() == "style" {
            sheet.add(element, work).map_err(|what| unreadable(element, &what, work))?;
            work.spend(0)?;
        }
    }
    let mut writer = Writer { sheet, by_id, work, open: Vec::new(), copies: 0, bytes: 0 };
    writer.element(xml.root_element(), None, DVec2::splat(100.0), None)
}

fn unreadable(element: Node, what: &str, work: &Work) -> String {
    match work.spend(0) {
        Ok(()) => format!("cannot read {what}, at line {} of the SVG", line(element)),
        Err(too_long) => too_long.into(),
    }
}

struct Writer<'a> {
    sheet: Sheet,
    by_id: HashMap<&'a str, Node<'a, 'a>>,
    work: &'a Work,
    /// The elements that are being written, from the root down.
    open: Vec<Node<'a, 'a>>,
    copies: usize,
    bytes: usize,
}

impl<'a> Writer<'a> {
    fn element(
        &mut self,
        element: Node<'a, 'a>,
        parent: Option<&Style>,
        outer: DVec2,
        copy_id: Option<&str>,
    ) -> Result<String, String> {
        let (mut tag, work) = (element.tag_name().name(), self.work);
        let unreadable = |what: String| unreadable(element, &what, work);
        match tag {
            "animate" | "animateTransform" | "animateMotion" | "set" if lasts(element) => {
                return Err(unreadable(format!("an <{tag}> that changes the drawing for good")));
            }
            "style" | "script" | "metadata" | "title" | "desc" => return Ok(String::new()),
            _ => cost::check_depth(self.open.len(), MAX_DEPTH)?,
        }
        let style = Style::new(element, parent, &self.sheet, work).map_err(unreadable)?;
        let inner = if matches!(tag, "svg" | "symbol") { viewport(element, outer) } else { outer };
        let mut head = self.attributes(element, &style, copy_id);
        self.bytes += ELEMENT + head.len() + element.children().count();
        cost::afford(self.bytes)?;

        self.open.push(element);
        let link = href(element).filter(|link| !link.is_empty());
        let lacks_outline = match tag {
            "text" | "foreignObject" => work.spend(element.range().len()).map(|()| has_content(element))?,
            "image" => link.is_some() && parent.is_some() && !self.open.iter().any(|one| one.has_tag_name("clipPath")),
            "use" => link.is_some_and(|link| !link.starts_with('#')),
            _ => false,
        };
        let mut body = String::new();
        if lacks_outline {
            let number = element.id().get();
            (tag, head) = ("path", format!(r#"{head}{STAND_IN} d="M{number} 0h1v1z""#));
        } else if matches!(tag, "text" | "foreignObject" | "image") {
            tag = "g";
        } else if tag == "use" {
            // The copy takes its variables from here. usvg finds it by its id, and skips a `<use>`'s own children.
            let used = link.and_then(|link| self.by_id.get(&link[1..]).copied());
            if let Some(used) = used.filter(|used| is_svg(used) && !self.open.contains(used)) {
                self.copies += 1;
                let id = format!("{COPY}{}", self.copies);
                head += &attribute("href", &format!("#{id}"));
                body = self.element(used, Some(&style), inner, Some(&id))?;
            }
        } else {
            head.extend(link.map(|link| attribute("href", link)));
            for child in element.children().filter(is_svg) {
                body += &self.element(child, Some(&style), inner, copy_id.map(|_| ""))?;
            }
        }
        self.open.pop();

        if transform::PROPERTIES.iter().any(|name| style.own(name).is_some()) {
            let [corner, size] = match style.own("transform-box") {
                Some(kind @ ("fill-box" | "content-box" | "stroke-box" | "border-box")) if parent.is_some() => {
                    let with_stroke = matches!(kind, "stroke-box" | "border-box");
                    parse::measure(&format!("<{tag}{head}>{body}</{tag}>"), outer, with_stroke, work)?
                }
                _ => [DVec2::ZERO, if parent.is_some() { outer } else { parse::page_size(element, inner) }],
            };
            head += &transform::attributes(&style, corner, size).map_err(unreadable)?;
        }
        Ok(format!("<{tag}{head}>{body}</{tag}>"))
    }

    /// All but links and transforms. Inside a copy, only its top has an id.
    fn attributes(&self, element: Node, style: &Style, copy_id: Option<&str>) -> String {
        let own_id = element.attribute("id").filter(|id| self.by_id.get(id) == Some(&element));
        let mut head = String::from_iter(copy_id.or(own_id).filter(|id| !id.is_empty()).map(|id| attribute("id", id)));
        let is_replaced = |name| {
            // Browsers take every required feature as given.
            matches!(name, "id" | "class" | "style" | "href" | "requiredFeatures" | "shape-rendering")
                || name == "background-color"
                || name == "d"
                || is_property(element, name)
        };
        let kept = element.attributes().filter(|one| one.namespace().is_none() && !is_replaced(one.name()));
        head.extend(kept.filter(|one| style.own(one.name()).is_none()).map(|one| attribute(one.name(), one.value())));
        // usvg cuts a nested `<svg>` to its viewport only if that is spelt out.
        if element.has_tag_name("svg") && element.parent_element().is_some() {
            let missing = ["width", "height"].into_iter().filter(|&side| !element.has_attribute(side));
            head.extend(missing.map(|side| attribute(side, "100%")));
        }
        // An image shows whatever its fill is, and so must its stand-in.
        let is_picture = matches!(element.tag_name().name(), "image" | "foreignObject");
        let mut css = String::from(if is_picture { "fill:black;fill-opacity:1;" } else { "" });
        for (&name, value) in &style.values {
            let is_broken_link = || FuncIRI::from_str(value).is_ok_and(|link| !self.by_id.contains_key(link.0));
            match name {
                "mix-blend-mode" | "isolation" if value.chars().all(|c| c.is_ascii_alphabetic() || c == '-') => {
                    css += &format!("{name}:{value:.16};");
                }
                "vector-effect" if value != "none" && is_shape(element) => head += NON_SCALING,
                // usvg would hide the element, where browsers leave it unfiltered.
                "filter" if is_broken_link() => {}
                "transform" | "transform-origin" => {}
                _ => head += &attribute(name, value),
            }
        }
        if is_shape(element) {
            let inherited = REPEATED.into_iter().filter(|name| style.own(name).is_none());
            head.extend(inherited.filter_map(|name| Some(attribute(name, style.inherited(name)?))));
        }
        if !css.is_empty() {
            head += &attribute("style", &css);
        }
        head
    }
}
