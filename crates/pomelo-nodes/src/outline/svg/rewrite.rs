//! Writes a drawing again as plain SVG: each property is an attribute, and each `<use>` holds a copy of what it uses.

use std::collections::HashMap;

use glam::{DVec2, dvec2};
use svgtypes::{FuncIRI, ViewBox};
use usvg::roxmltree::{Document, Node};
use usvg::{Group, Path, ShapeRendering};

use super::cost::{self, ELEMENT, MAX_DEPTH, Work};
use super::parse;
use super::style::{Sheet, Style, is_property, is_shape, shape, transform};

const SVG: &str = "http://www.w3.org/2000/svg";
const XLINK: &str = "http://www.w3.org/1999/xlink";
/// How the ids that are made here start.
const OWN_ID: &str = "pomelo:";
/// Each shape repeats what it inherits of these, so that its cost and its box can be told from it alone.
const REPEATED: [&str; 7] =
    ["fill", "stroke", "stroke-width", "stroke-dasharray", "marker-start", "marker-mid", "marker-end"];

// `shape-rendering` means nothing to an outline, so it carries two things for which usvg's tree has no place.
const NON_SCALING: &str = r#" shape-rendering="crispEdges""#;
const STAND_IN: &str = r#" shape-rendering="optimizeSpeed""#;

pub fn has_non_scaling_stroke(path: &Path) -> bool {
    path.rendering_mode() == ShapeRendering::CrispEdges
}

/// A filter isolates its group anyway, so `isolation` is free to tell whether the filter is made of CSS functions.
pub fn has_filter_functions(group: &Group) -> bool {
    group.isolate()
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
    plain
        .map(|plain| plain.value())
        .or(element.attribute((XLINK, "href")))
        .map(str::trim)
        .filter(|link| !link.is_empty())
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

pub fn plain(xml: &Document, work: &Work) -> Result<String, String> {
    let (mut sheet, mut by_id) = (Sheet::default(), HashMap::new());
    for element in xml.descendants() {
        if let Some(id) = element.attribute("id").filter(|id| !id.starts_with(OWN_ID)) {
            by_id.entry(id).or_insert(element);
        }
        if element.tag_name().name() == "style" {
            sheet.add(element, work).map_err(|what| unreadable(element, &what, work))?;
            work.spend(0)?;
        }
    }
    let mut writer = Writer { sheet, by_id, work, open: Vec::new(), clips: String::new(), ids: 0, bytes: 0 };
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
    /// Those made for basic shapes. They go at the end of the root, as usvg finds no id inside a copy.
    clips: String,
    ids: usize,
    bytes: usize,
}

impl<'a> Writer<'a> {
    /// `outer` is the size of the viewport. Inside a copy, `copy_id` is empty for all but the top.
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
            // usvg misplaces a symbol's percentages and its user's clip, but not those of the `<svg>` that it amounts
            // to.
            "symbol" if copy_id.is_some_and(|id| !id.is_empty()) => tag = "svg",
            _ => {}
        }
        cost::check_depth(self.open.len(), MAX_DEPTH)?;
        work.spend(element.attributes().map(|one| 100 + 20 * one.value().len()).sum())?;
        let style = Style::new(element, parent, &self.sheet, work).map_err(unreadable)?;
        let own_id = element.attribute("id").filter(|id| self.by_id.get(id) == Some(&element));
        let mut head = String::from_iter(copy_id.or(own_id).filter(|id| !id.is_empty()).map(|id| attribute("id", id)));
        head += &(kept_attributes(element, &style) + &self.properties(element, &style));
        let (mut inner, mut reference) = (outer, outer);
        if tag == "svg" {
            let (user, view) = (self.open.last().filter(|above| above.has_tag_name("use")), view_size(element));
            let side = |name| user.and_then(|user| user.attribute(name)).or(element.attribute(name));
            // usvg cuts a nested `<svg>` to its viewport only if that is spelt out.
            let written = |name| side(name).or(parent.map(|_| "100%")).map(|side| attribute(name, side));
            head.extend(["width", "height"].map(written).into_iter().flatten());
            let whole = view.filter(|_| parent.is_none()).unwrap_or(outer);
            let length = |name, whole| side(name).and_then(|text| transform::pixels(text.parse().ok()?, whole));
            let size = dvec2(length("width", whole.x).unwrap_or(whole.x), length("height", whole.y).unwrap_or(whole.y));
            (inner, reference) = (view.unwrap_or(size), if parent.is_some() { outer } else { size });
        }
        self.bytes += ELEMENT + head.len() + element.children().count();
        cost::afford(self.bytes)?;

        let mut body = String::new();
        if self.lacks_outline(element)? {
            tag = "path";
            head += &format!(r#"{STAND_IN} d="M{} 0h1v1z""#, element.id().get());
        } else if matches!(tag, "text" | "foreignObject" | "image") {
            tag = "g";
        } else {
            self.open.push(element);
            body = self.content(element, &style, inner, copy_id.is_some(), &mut head)?;
            self.open.pop();
        }

        let measure = |head: &str, kind: &str| match kind {
            "fill-box" | "content-box" | "padding-box" | "stroke-box" | "border-box" | "margin-box"
                if parent.is_some() =>
            {
                let with_stroke = matches!(kind, "stroke-box" | "border-box" | "margin-box");
                parse::measure(&format!("<{tag}{head}>{body}</{tag}>"), outer, with_stroke, work)
            }
            _ => Ok([DVec2::ZERO, reference]),
        };

        if let Some(value) = style.own("clip-path").filter(|value| shape::is_shape(value)) {
            let [corner, size] = measure(&head, shape::reference_box(value))?;
            let shape =
                shape::element(value, corner, size).ok_or_else(|| unreadable(format!("`clip-path: {value:.80}`")))?;
            let id = self.new_id();
            self.clips += &format!(r#"<clipPath id="{id}">{shape}</clipPath>"#);
            head += &attribute("clip-path", &format!("url(#{id})"));
            self.bytes += shape.len();
        }
        if transform::PROPERTIES.iter().any(|name| style.own(name).is_some()) {
            let [corner, size] = measure(&head, style.own("transform-box").unwrap_or_default())?;
            head += &transform::attributes(&style, corner, size).map_err(unreadable)?;
        }
        let clips = if parent.is_none() { &*self.clips } else { "" };
        Ok(format!("<{tag}{head}>{body}{clips}</{tag}>"))
    }

    fn new_id(&mut self) -> String {
        self.ids += 1;
        format!("{OWN_ID}{}", self.ids)
    }

    fn lacks_outline(&self, element: Node) -> Result<bool, String> {
        Ok(match element.tag_name().name() {
            "text" | "foreignObject" => self.work.spend(element.range().len()).map(|()| has_content(element))?,
            "image" => href(element).is_some() && !self.open.iter().any(|above| above.has_tag_name("clipPath")),
            "use" => href(element).is_some_and(|link| !link.starts_with('#')),
            _ => false,
        })
    }

    /// An element's children or, for a `<use>`, a copy that takes its variables from there. usvg reaches that by the
    /// link that is added to `head`, as it skips a `<use>`'s own children.
    fn content(
        &mut self,
        element: Node<'a, 'a>,
        style: &Style,
        viewport: DVec2,
        is_copy: bool,
        head: &mut String,
    ) -> Result<String, String> {
        if !element.has_tag_name("use") {
            head.extend(href(element).map(|link| attribute("href", link)));
            let children = element.children().filter(is_svg);
            return children.map(|child| self.element(child, Some(style), viewport, is_copy.then_some(""))).collect();
        }
        let used = href(element).and_then(|link| self.by_id.get(&link[1..]).copied());
        let Some(used) = used.filter(|used| is_svg(used) && !self.open.contains(used)) else {
            return Ok(String::new());
        };
        let id = self.new_id();
        *head += &attribute("href", &format!("#{id}"));
        self.element(used, Some(style), viewport, Some(&id))
    }

    /// All but those that need the element's box.
    fn properties(&self, element: Node, style: &Style) -> String {
        // An image shows whatever its fill is, and so must its stand-in.
        let is_picture = matches!(element.tag_name().name(), "image" | "foreignObject");
        let (mut written, mut css) =
            (String::new(), String::from(if is_picture { "fill:#000;fill-opacity:1;" } else { "" }));
        let has_filter = style.own("filter").is_some_and(|filter| filter != "none");
        for (&name, value) in &style.values {
            let is_broken_link = || FuncIRI::from_str(value).is_ok_and(|link| !self.by_id.contains_key(link.0));
            match name {
                "mix-blend-mode" => css += &format!("{name}:{value};"),
                "isolation" if value == "isolate" && !has_filter => css += "isolation:isolate;",
                "filter" if has_filter && !value.contains("url(") => {
                    css += "isolation:isolate;";
                    written += &attribute(name, value);
                }
                // usvg would hide the element, where browsers leave it unfiltered.
                "filter" if is_broken_link() => {}
                "vector-effect" if value != "none" && is_shape(element) => written += NON_SCALING,
                "clip-path" if shape::is_shape(value) => {}
                "transform" | "transform-origin" => {}
                _ => written += &attribute(name, value),
            }
        }
        let inherited = REPEATED.into_iter().filter(|name| is_shape(element) && style.own(name).is_none());
        written.extend(inherited.filter_map(|name| Some(attribute(name, style.inherited(name)?))));
        if css.is_empty() { written } else { written + &attribute("style", &css) }
    }
}

/// Those that are not written anew.
fn kept_attributes(element: Node, style: &Style) -> String {
    let is_kept = |name| match name {
        "id" | "class" | "style" | "href" | "d" | "shape-rendering" | "background-color" => false,
        // Browsers take every feature as given.
        "requiredFeatures" => false,
        "width" | "height" if matches!(element.tag_name().name(), "svg" | "symbol" | "use") => false,
        _ => !is_property(element, name) && style.own(name).is_none(),
    };
    let kept = element.attributes().filter(|one| one.namespace().is_none() && is_kept(one.name()));
    kept.map(|one| attribute(one.name(), one.value())).collect()
}

fn view_size(element: Node) -> Option<DVec2> {
    element.attribute("viewBox")?.parse().ok().map(|view: ViewBox| dvec2(view.w, view.h))
}
