//! The cascade: each element's properties, from its attributes, the style sheets and its `style` attribute.
//!
//! usvg has a cascade of its own, but it passes over variables, `@media`, most pseudo-classes, the colours of CSS Color
//! 4 and transforms with units, all in silence. An error here names what cannot be read.

mod css;
mod selector;
pub mod shape;
pub mod transform;
mod value;

use std::borrow::Cow;
use std::collections::BTreeMap;

use cssparser::Token;
use usvg::roxmltree::Node;

use super::cost::Work;
use css::{MAX_NESTING, Rule, components, is_comma, joined};
use value::Unusable;

/// The rules of all of a drawing's style sheets.
#[derive(Default)]
pub struct Sheet(Vec<Rule>);

impl Sheet {
    pub fn add(&mut self, element: Node, work: &Work) -> Result<(), String> {
        if element.attribute("type").is_none_or(|kind| kind.is_empty() || kind.eq_ignore_ascii_case("text/css")) {
            let text: String = element.children().filter(Node::is_text).filter_map(|node| node.text()).collect();
            work.add(100 * text.len());
            self.0.extend(match element.attribute("media") {
                Some(media) => css::rules(&format!("@media {media} {{{text}}}"), 0)?,
                None => css::rules(&text, 0)?,
            });
        }
        Ok(())
    }
}

pub fn is_shape(element: Node) -> bool {
    matches!(element.tag_name().name(), "path" | "rect" | "circle" | "ellipse" | "line" | "polyline" | "polygon")
}

/// Whether an attribute takes part in the cascade.
pub fn is_property(element: Node, name: &str) -> bool {
    value::presentation(name, is_shape(element)).is_some()
}

pub struct Style<'a> {
    parent: Option<&'a Style<'a>>,
    variables: BTreeMap<String, String>,
    /// What the element itself sets.
    pub values: BTreeMap<&'static str, String>,
}

impl<'a> Style<'a> {
    pub fn new(element: Node, parent: Option<&'a Self>, sheet: &Sheet, work: &Work) -> Result<Self, String> {
        let mut rules: Vec<_> = sheet.0.iter().filter(|rule| rule.selector.matches(element, work)).collect();
        rules.sort_by_key(|rule| rule.specificity);
        let inline = css::declarations(element.attribute("style").unwrap_or_default())?;
        for declaration in rules.iter().flat_map(|rule| &*rule.declarations) {
            work.spend(100 + 20 * (declaration.name.len() + declaration.value.len()))?;
        }
        let mut declared: Vec<_> = rules.iter().flat_map(|rule| &*rule.declarations).chain(&inline).collect();
        declared.sort_by_key(|declaration| declaration.is_important);

        let attributes =
            element.attributes().filter(|one| one.namespace().is_none() && is_property(element, one.name()));
        let attributes = attributes.filter_map(|attribute| match (attribute.name(), attribute.value().trim()) {
            ("transform", text) => Some(("transform", Cow::from(transform::from_attribute(text)?))),
            (name, text) => Some((name, text.into())),
        });
        let all: Vec<_> = attributes.chain(declared.iter().map(|one| (&*one.name, Cow::from(&one.value)))).collect();

        let (variables, properties): (Vec<_>, Vec<_>) = all.into_iter().partition(|(name, _)| name.starts_with("--"));
        let variables = variables.into_iter().map(|(name, text)| (name.into(), text.into())).collect();
        let mut style = Self { parent, variables, values: BTreeMap::new() };
        // From the strongest, so that what is overridden need not be readable.
        let mut settled = Vec::new();
        for (written, text) in properties.iter().rev() {
            for name in value::longhands(written, is_shape(element)) {
                // Only the page has a background.
                if !settled.contains(&name) && (name != "background-color" || parent.is_none()) {
                    match style.computed(name, text, work) {
                        Ok(value) => style.values.extend(value.map(|value| (name, value))),
                        Err(Unusable::Invalid) => continue,
                        Err(Unusable::Unreadable) => return Err(format!("`{written}: {text:.80}`")),
                    }
                    settled.push(name);
                }
            }
        }
        Ok(style)
    }

    pub fn own(&self, name: &str) -> Option<&str> {
        self.values.get(name).map(String::as_str)
    }

    pub fn inherited(&self, name: &str) -> Option<&str> {
        self.ancestors().find_map(|style| style.own(name))
    }

    fn ancestors(&self) -> impl Iterator<Item = &Style<'a>> {
        std::iter::successors(Some(self), |style| style.parent)
    }

    /// None leaves the property as if it were not set.
    fn computed(&self, name: &str, text: &str, work: &Work) -> Result<Option<String>, Unusable> {
        let Some(text) = self.substituted(text, 0, work)? else { return Ok(None) };
        let initial = value::initial_if_inherited(name);
        Ok(match &*text.trim().to_ascii_lowercase() {
            "inherit" if initial.is_none() => self.parent.and_then(|parent| parent.own(name)).map(String::from),
            "inherit" | "unset" | "revert" | "revert-layer" => None,
            "currentcolor" if name == "color" => None,
            "initial" => initial.map(String::from),
            _ => Some(value::plain(name, text.trim())?),
        })
    }

    /// With each `var()` replaced by its value. None if one has neither a value nor a fallback.
    fn substituted(&self, text: &str, depth: u32, work: &Work) -> Result<Option<String>, Unusable> {
        if depth > MAX_NESTING || depth > 0 && work.spend(100 + 100 * text.len()).is_err() {
            return Err(Unusable::Unreadable);
        }
        if !text.to_ascii_lowercase().contains("var(") {
            return Ok(Some(text.into()));
        }
        let replaced = components(text).into_iter().map(|component| match &component.token {
            Token::Function(function) if function.eq_ignore_ascii_case("var") => {
                let arguments = components(component.inner);
                let (name, fallback) =
                    arguments.split_at(arguments.iter().position(is_comma).unwrap_or(arguments.len()));
                let name = joined(name);
                match self.ancestors().find_map(|style| Some((style, style.variables.get(&name)?))) {
                    Some((owner, value)) => owner.substituted(value, depth + 1, work),
                    None if fallback.is_empty() => Ok(None),
                    None => self.substituted(&joined(&fallback[1..]), depth + 1, work),
                }
            }
            Token::Function(function) => {
                Ok(self.substituted(component.inner, depth + 1, work)?.map(|inner| format!("{function}({inner})")))
            }
            _ => Ok(Some(component.text.into())),
        });
        replaced.collect()
    }
}
