//! The same drawing in terms that usvg reads rightly and quickly.

use std::ops::Range;

use usvg::roxmltree::{Document, Node};

use super::css::{self, Rule};
use super::paint::Variables;

const SVG: &str = "http://www.w3.org/2000/svg";

type Edit = (Range<usize>, String);

fn line(node: Node) -> u32 {
    node.document().text_pos_at(node.range().start).row
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

fn is_sheet(element: Node) -> bool {
    let is_css = |kind: &str| kind.is_empty() || kind.eq_ignore_ascii_case("text/css");
    element.tag_name().name() == "style" && element.attribute("type").is_none_or(is_css)
}

/// Those of a style sheet, or the one in any other element's `style` attribute.
fn rules(element: Node) -> Vec<Rule> {
    if is_sheet(element) {
        let text: String = element.children().filter(Node::is_text).filter_map(|node| node.text()).collect();
        css::rules(&text).into_iter().filter(|rule| !rule.selector.is_empty()).collect()
    } else {
        element.attribute("style").map(css::rules).into_iter().flatten().take(1).collect()
    }
}

/// Only settings that usvg can read past, and so no variables.
fn settings(element: Node, rule: &Rule, variables: &mut Variables) -> Result<String, String> {
    let mut out = String::new();
    for setting in rule.settings.iter().filter(|setting| setting.name.starts_with(char::is_alphabetic)) {
        let plain = variables.plain(element, &setting.name, &setting.value)?;
        let value = plain.as_deref().unwrap_or(match &*setting.name {
            _ if setting.is_simple => &setting.value,
            "fill" | "stroke" if !setting.value.starts_with("url") => "black",
            "fill" | "stroke" => &setting.value,
            _ => "unknown",
        });
        if !value.is_empty() {
            out.extend([&*setting.name, ":", value, if setting.is_important { " !important;" } else { ";" }]);
        }
    }
    Ok(escaped(&out))
}

fn restyle(element: Node, rules: &[Rule], variables: &mut Variables, edits: &mut Vec<Edit>) -> Result<(), String> {
    if is_sheet(element) {
        let mut sheet = String::new();
        for rule in rules.iter().filter(|rule| !rule.is_skipped) {
            let settings = settings(element.document().root_element(), rule, variables)?;
            sheet.extend([&*escaped(&rule.selector), "{", &settings, "}"]);
        }
        edits.push((element.range(), format!("<style>{sheet}</style>")));
        return Ok(());
    }
    for attribute in element.attributes().filter(|attribute| attribute.namespace().is_none()) {
        let value = match attribute.name() {
            "style" => Some(settings(element, &rules[0], variables)?),
            // Browsers take every feature as given.
            "requiredFeatures" => Some(String::new()),
            name => variables.plain(element, name, attribute.value())?.as_deref().map(escaped),
        };
        let written =
            |value: String| if value.is_empty() { value } else { format!(r#"{}="{value}""#, attribute.name()) };
        edits.extend(value.map(|value| (attribute.range(), written(value))));
    }
    Ok(())
}

/// An image that links to the element's number, so that usvg asks for it only if the element would be shown.
fn stand_in(element: Node, style: &str) -> String {
    let has_letters = |node: Node| node.is_text() && node.text().is_some_and(|text| !text.trim().is_empty());
    let is_blank = element.tag_name().name() == "text"
        && !element.descendants().any(|node| has_letters(node) || node.tag_name().name() == "tref");
    let mut out = format!(r#"<image xmlns="{SVG}" style="{style}""#);
    for name in ["id", "class", "display", "systemLanguage", "requiredExtensions"] {
        out.extend(element.attribute(name).map(|value| format!(r#" {name}="{}""#, escaped(value))));
    }
    out + &if is_blank { "/>".into() } else { format!(r#" href="{}"/>"#, element.id().get()) }
}

/// Gradients and patterns become plain black, and markers get no markers. Either could lead to others of its kind, over
/// and over.
pub fn simplified(xml: &Document) -> Result<String, String> {
    let styled: Vec<_> = xml.descendants().filter(Node::is_element).map(|element| (element, rules(element))).collect();
    let all_rules = || styled.iter().flat_map(|(element, rules)| rules.iter().map(|rule| (*element, rule)));
    let mut variables = Variables::default();
    all_rules().for_each(|(element, rule)| variables.note(element, rule));
    // Such a rule would take text's stand-in for an image.
    let displays_by_tag = all_rules().any(|(_, rule)| sets_display_by_tag(rule));
    let (mut edits, mut replaced) = (Vec::new(), 0);
    for (element, rules) in &styled {
        let (element, range, tag) = (*element, element.range(), element.tag_name());
        let unclear = |setting| {
            format!("cannot tell what {setting} paints, at line {} of the SVG. Give it a plain value", line(element))
        };
        let new = match tag.name() {
            _ if range.start < replaced => continue,
            "linearGradient" | "radialGradient" | "pattern" if element != xml.root_element() => {
                let id = escaped(element.attribute("id").unwrap_or_default());
                format!(r#"<linearGradient id="{id}"><stop/></linearGradient>"#)
            }
            "text" if displays_by_tag && is_svg(element) => return Err(no_outline(element)),
            "text" | "image" if is_svg(element) => {
                let style = rules.first().map(|rule| settings(element, rule, &mut variables));
                stand_in(element, &style.transpose().map_err(unclear)?.unwrap_or_default())
            }
            name => {
                // Nothing inside a clip path gets markers.
                if name == "marker" && element != xml.root_element() {
                    edits.push((range.start..range.start, "<clipPath>".into()));
                    edits.push((range.end..range.end, "</clipPath>".into()));
                }
                restyle(element, rules, &mut variables, &mut edits).map_err(unclear)?;
                continue;
            }
        };
        replaced = range.end;
        edits.push((range, new));
    }
    Ok(edited(xml.input_text(), edits))
}

fn is_svg(element: Node) -> bool {
    element.tag_name().namespace().is_none_or(|namespace| namespace == SVG)
}

fn sets_display_by_tag(rule: &Rule) -> bool {
    let mut parts = rule.selector.split([' ', '\t', '\n', ',', '>', '+']);
    rule.settings.iter().any(|setting| setting.name == "display")
        && parts.any(|part| part.starts_with("image") || part.starts_with("text"))
}

pub fn no_outline(element: Node) -> String {
    let (tag, line) = (element.tag_name().name(), line(element));
    format!("the SVG has a <{tag}> at line {line}, which has no outline. Convert it to paths")
}

fn edited(source: &str, mut edits: Vec<Edit>) -> String {
    let (mut out, mut copied) = (String::new(), 0);
    edits.sort_by_key(|(range, _)| range.start);
    for (range, new) in edits {
        if range.start >= copied {
            out.extend([&source[copied..range.start], &new]);
            copied = range.end;
        }
    }
    out + &source[copied..]
}
