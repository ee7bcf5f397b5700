//! Puts paints in terms that usvg knows, as it takes any other for no stroke, or for a black fill.

use std::collections::{HashMap, HashSet};

use svgtypes::Paint;
use usvg::roxmltree::{Node, NodeId};

use super::cost::MAX_DEPTH;
use super::css::Rule;

const COLOR_FUNCTIONS: &str =
    "rgb rgba hsl hsla hwb lab lch oklab oklch color color-mix contrast-color light-dark device-cmyk";
const COLOR_WORDS: &str = "currentcolor accentcolor accentcolortext activetext buttonborder buttonface buttontext canvas \
    canvastext field fieldtext graytext highlight highlighttext linktext mark marktext selecteditem selecteditemtext \
    visitedtext activeborder activecaption appworkspace background buttonhighlight buttonshadow captiontext \
    inactiveborder inactivecaption inactivecaptiontext infobackground infotext menu menutext scrollbar threeddarkshadow \
    threedface threedhighlight threedlightshadow threedshadow window windowframe windowtext";
const PAINTED: &str = "black";
/// What a browser would pass over, such as `stroke="null"`.
const INVALID: &str = "";
const MAX_NESTING: u32 = 16;
/// Each use of a variable gets a copy of its value.
const MAX_VALUE_BYTES: usize = 200;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Property {
    Paint,
    /// A stroke's width or dashes.
    Lengths,
}

/// A drawing's CSS variables. One can be used if all the values that it might have give the same outline.
#[derive(Default)]
pub struct Variables<'a> {
    values: HashMap<&'a str, Vec<&'a str>>,
    /// Each is sure to have a value in this element and all that it holds.
    set_on: HashSet<(NodeId, &'a str)>,
    agreed: HashMap<(String, Property), String>,
}

impl<'a> Variables<'a> {
    /// The rule is from the `style` attribute of `owner`, or from the sheet that `owner` is.
    pub fn note(&mut self, owner: Node, rule: &'a Rule) {
        let element = match &*rule.selector {
            "" => Some(owner),
            ":root" | "svg" | "*" if !rule.is_skipped => Some(owner.document().root_element()),
            _ => None,
        };
        for setting in rule.settings.iter().filter(|setting| setting.name.starts_with("--")) {
            self.values.entry(&setting.name).or_default().push(&setting.value);
            self.set_on.extend(element.map(|element| (element.id(), &*setting.name)));
        }
    }

    /// What usvg must be given for a value on `element`, if it needs another. An empty one is to be left out.
    pub fn plain(&mut self, element: Node, name: &str, value: &str) -> Result<Option<String>, String> {
        let property = match name {
            "fill" | "stroke" if Paint::from_str(value).is_err() => Property::Paint,
            "stroke-width" | "stroke-dasharray" | "stroke-dashoffset" if value.contains("var(") => Property::Lengths,
            _ => return Ok(None),
        };
        match self.meaning(element, property, value, 0) {
            Some(meaning) if meaning == "initial" => Ok(Some(if name == "fill" { PAINTED } else { "none" }.into())),
            Some(meaning) => Ok(Some(meaning)),
            None => Err(format!("`{name}: {value:.80}`")),
        }
    }

    /// None if there is no telling.
    fn meaning(&mut self, element: Node, property: Property, value: &str, depth: u32) -> Option<String> {
        let value = Some(value.trim()).filter(|_| depth <= MAX_NESTING)?;
        let (head, arguments) = value.split_once('(').unwrap_or((value, ""));
        let head = head.to_ascii_lowercase();
        let is_among = |words: &str| words.split(' ').any(|word| word == head);
        Some(match &*head {
            "var" => self.variable(element, property, arguments.strip_suffix(')')?, depth + 1)?,
            _ if property == Property::Lengths => arguments.is_empty().then_some(head)?,
            "url" => {
                let (link, fallback) = arguments.split_once(')')?;
                let paint = format!("url({link}) {}", self.meaning(element, property, fallback, depth + 1)?);
                Paint::from_str(&paint).is_ok().then(|| paint.trim().into())?
            }
            "none" | "initial" | "context-fill" | "context-stroke" => head,
            "transparent" => "none".into(),
            "inherit" | "unset" | "revert" | "revert-layer" => "inherit".into(),
            _ if is_among(COLOR_WORDS) || Paint::from_str(value).is_ok() => PAINTED.into(),
            _ if arguments.is_empty() => INVALID.into(),
            _ if is_among(COLOR_FUNCTIONS) || head.ends_with(" icc-color") => PAINTED.into(),
            _ => return None,
        })
    }

    fn variable(&mut self, element: Node, property: Property, arguments: &str, depth: u32) -> Option<String> {
        let (name, fallback) = arguments.split_once(',').unwrap_or((arguments, INVALID));
        let name = name.trim();
        if element.ancestors().take(MAX_DEPTH as usize + 1).any(|above| self.set_on.contains(&(above.id(), name))) {
            return self.agreed_value(element, property, name, depth);
        }
        let fallback = self.meaning(element, property, fallback, depth)?;
        let unset = if fallback == INVALID { "inherit".into() } else { fallback };
        (!self.values.contains_key(name) || self.agreed_value(element, property, name, depth)? == unset)
            .then_some(unset)
    }

    fn agreed_value(&mut self, element: Node, property: Property, name: &str, depth: u32) -> Option<String> {
        let key = (name.to_owned(), property);
        if !self.agreed.contains_key(&key) {
            let (root, values) = (element.document().root_element(), self.values.get(name)?.clone());
            let mut meanings = values.into_iter().map(|value| self.meaning(root, property, value, depth));
            let first = meanings.next()??;
            // These words would apply to the variable itself.
            let is_usable = first.len() <= MAX_VALUE_BYTES && !matches!(&*first, INVALID | "inherit" | "initial");
            if !is_usable || !meanings.all(|other| other.as_ref() == Some(&first)) {
                return None;
            }
            self.agreed.insert(key.clone(), first);
        }
        self.agreed.get(&key).cloned()
    }
}
