//! One pass of the RON parser, which keeps keys and plain values as slices of the text. A slice tells its line, and
//! nothing is judged yet, so that one mistake does not hide the next.

use std::cell::Cell;
use std::fmt;

use ron::value::RawValue;
use serde::de::{Deserialize, DeserializeSeed, Deserializer, Error, IgnoredAny, MapAccess, Visitor};

use crate::Problem;
use crate::limits::MAX_NODES;

/// What is expected at some place in the file.
#[derive(Clone, Copy)]
pub enum Form {
    Plain,
    Struct(&'static str, &'static [(&'static str, Form)]),
    Map(&'static Form),
}

use Form::{Map, Plain, Struct};

const NODES: Form = Map(&Struct(
    "Node",
    &[
        ("kind", Plain),
        ("group", Plain),
        ("values", Map(&Plain)),
        ("wires", Map(&Plain)),
        ("muted", Plain),
        ("at", Plain),
    ],
));
const FRAMES: Form = Map(&Struct("Frame", &[("at", Plain), ("size", Plain)]));
const GROUP: Form = Struct(
    "Group",
    &[
        ("inputs", Map(&Struct("Input", &[("type", Plain), ("value", Plain)]))),
        ("outputs", Map(&Plain)),
        ("nodes", NODES),
        ("frames", FRAMES),
    ],
);
const CAMERA: Form =
    Struct("Camera", &[("eye", Plain), ("target", Plain), ("fov", Plain), ("up", Plain), ("orthographic", Plain)]);
const LIGHT: Form = Struct(
    "Light",
    &[
        ("position", Plain),
        ("ambient", Plain),
        ("shadow_sharpness", Plain),
        ("shadow_start", Plain),
        ("shadow_reach", Plain),
    ],
);
const RENDER: Form = Struct(
    "Render",
    &[("look", Plain), ("shadows", Plain), ("aa", Plain), ("max_steps", Plain), ("background", Plain)],
);
const MATERIAL: Form = Struct(
    "Material",
    &[("name", Plain), ("color", Plain), ("roughness", Plain), ("metal", Plain), ("emission", Plain)],
);
const SCENE: Form = Struct(
    "Scene",
    &[
        ("version", Plain),
        ("output", Plain),
        ("unit_mm", Plain),
        ("camera", CAMERA),
        ("light", LIGHT),
        ("render", RENDER),
        ("materials", Map(&MATERIAL)),
        ("parameters", Map(&Struct("Parameter", &[("value", Plain), ("min", Plain), ("max", Plain)]))),
        ("groups", Map(&GROUP)),
        ("nodes", NODES),
        ("frames", FRAMES),
    ],
);

/// A field of a struct, or an entry of a map.
#[derive(Default)]
pub struct Entry<'a> {
    /// A field's name, or the text of a map's key.
    pub key: &'a str,
    /// The space and comments before a map's key.
    pub before: &'a str,
    /// The text of a plain value.
    pub plain: &'a str,
    pub entries: Vec<Entry<'a>>,
    /// For a struct, the fields that it may have.
    pub fields: &'static [(&'static str, Form)],
}

fn options() -> ron::Options {
    ron::Options::default().with_default_extension(ron::extensions::Extensions::IMPLICIT_SOME).with_recursion_limit(32)
}

pub fn parse(text: &str) -> Result<Entry<'_>, Problem> {
    options().from_str_seed(text, SCENE).map_err(|error| {
        let ron::error::Position { line, col } = error.span.end;
        let message = match error.code {
            ron::Error::ExceededRecursionLimit => "the brackets nest too deeply".into(),
            ron::Error::Message(limit) => limit,
            ron::Error::ExpectedChar => "text takes double quotes, as in \"box\"".into(),
            other => explained(&other, text.lines().nth(line - 1).unwrap_or_default(), col),
        };
        Problem { line: Some(line.min(text.lines().count())), ..Problem::new(message) }
    })
}

/// What a word processor, a web page or another keyboard may have put `letter` in place of.
fn plain_form(letter: char) -> Option<char> {
    match letter {
        '“' | '”' | '„' | '«' | '»' | '‘' | '’' => Some('"'),
        '−' | '–' | '—' => Some('-'),
        '！'..='～' => char::from_u32(u32::from(letter) - u32::from('！') + u32::from('!')),
        '\u{200b}' | '\u{feff}' => Some(' '),
        _ => (letter.is_whitespace() && !letter.is_ascii()).then_some(' '),
    }
}

/// The parser's complaint, with what stands where it stopped.
fn explained(error: &ron::Error, line: &str, column: usize) -> String {
    let rest: String = line.chars().skip(column - 1).take(20).collect();
    match rest.chars().next() {
        None => format!("{error} at the end of the line"),
        Some(letter) if let Some(plain) = plain_form(letter) => {
            format!("column {column} has {letter:?}, where a plain {plain:?} is needed")
        }
        Some(_) => format!("{error} at column {column}, before `{}`", rest.trim_end().replace(char::is_control, "?")),
    }
}

pub fn plain<'a, T: Deserialize<'a>>(text: &'a str) -> Option<T> {
    options().from_str(text).ok()
}

impl<'a> DeserializeSeed<'a> for Form {
    type Value = Entry<'a>;

    fn deserialize<D: Deserializer<'a>>(self, text: D) -> Result<Entry<'a>, D::Error> {
        match self {
            Plain => Ok(Entry { plain: <&RawValue>::deserialize(text)?.trim().get_ron(), ..Entry::default() }),
            Struct(name, _) => text.deserialize_struct(name, &[], self),
            Map(_) => text.deserialize_map(self),
        }
    }
}

impl<'a> Visitor<'a> for Form {
    type Value = Entry<'a>;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a part of a scene")
    }

    fn visit_map<M: MapAccess<'a>>(self, mut map: M) -> Result<Entry<'a>, M::Error> {
        let mut whole = Entry::default();
        match self {
            Struct(_, fields) => {
                whole.fields = fields;
                while let Some(key) = map.next_key::<&str>()? {
                    let form = fields.iter().find(|(name, _)| *name == key).map_or(Plain, |(_, form)| *form);
                    whole.entries.push(Entry { key, ..map.next_value_seed(form)? });
                }
            }
            Map(form) => {
                while let Some(padded) = map.next_key::<&RawValue>()? {
                    if whole.entries.len() == MAX_NODES {
                        let limit = format!("a scene may have at most {MAX_NODES} nodes, and as many of anything else");
                        return Err(Error::custom(limit));
                    }
                    let (padded, key) = (padded.get_ron(), padded.trim().get_ron());
                    let before = &padded[..offset(padded, key)];
                    whole.entries.push(Entry { key, before, ..map.next_value_seed(*form)? });
                }
            }
            Plain => {}
        }
        whole.entries.shrink_to_fit();
        Ok(whole)
    }
}

/// Where `part`, a slice of `text`, starts in it.
pub fn offset(text: &str, part: &str) -> usize {
    part.as_ptr().addr() - text.as_ptr().addr()
}

/// The text of the scene's `version`, read without looking at anything after it.
pub fn version(text: &str) -> Option<&str> {
    struct Finder<'a, 'b>(&'b Cell<Option<&'a str>>);

    impl<'a> Visitor<'a> for Finder<'a, '_> {
        type Value = ();

        fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
            out.write_str("a scene")
        }

        fn visit_map<M: MapAccess<'a>>(self, mut map: M) -> Result<(), M::Error> {
            while map.next_key::<&str>()?.ok_or(M::Error::missing_field("version"))? != "version" {
                map.next_value::<IgnoredAny>()?;
            }
            self.0.set(Some(map.next_value_seed(Plain)?.plain));
            Ok(())
        }
    }

    let found = Cell::new(None);
    // The parser objects to being stopped early, and anything else it finds is reported by `parse`.
    _ = ron::Deserializer::from_str_with_options(text, &options()).ok()?.deserialize_struct(
        "Scene",
        &[],
        Finder(&found),
    );
    found.get()
}
