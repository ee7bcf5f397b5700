//! The plain values of the format, each with how it is read and written.

use std::fmt::Write;

use glam::{Vec2, Vec3};
use pomelo_nodes::{Type, Value};
use ron::value::RawValue;

use super::syntax::plain;
use crate::{Look, Name, Wire, unknown};

pub trait Literal: Sized {
    fn read(text: &str) -> Option<Self>;
    /// What should stand where `found` does.
    fn expected(found: &str) -> String;
    fn text(&self) -> String;
}

/// Whether an input of a built-in kind is written as two numbers.
pub fn takes_2d_point(kind: &str, input: &str) -> bool {
    pomelo_nodes::find(kind).and_then(|kind| kind.input(input)).is_some_and(|input| input.is_2d)
}

fn joined<T: Literal>(items: &[T]) -> String {
    items.iter().map(T::text).collect::<Vec<_>>().join(", ")
}

/// The items of a list or a tuple.
fn items<T: Literal>(text: &str, brackets: [char; 2]) -> Option<Vec<T>> {
    let list = format!("[{}]", text.strip_prefix(brackets[0])?.strip_suffix(brackets[1])?);
    plain::<Vec<&RawValue>>(&list)?.into_iter().map(|item| T::read(item.trim().get_ron())).collect()
}

impl Literal for f32 {
    fn read(text: &str) -> Option<Self> {
        plain(text)
    }

    fn expected(_: &str) -> String {
        "a number".into()
    }

    fn text(&self) -> String {
        let text = format!("{self:?}");
        text.strip_suffix(".0").filter(|whole| *whole != "-0").unwrap_or(&text).into()
    }
}

macro_rules! whole_number {
    ($ty:ty, $expected:literal) => {
        impl Literal for $ty {
            fn read(text: &str) -> Option<Self> {
                plain::<f64>(text).filter(|&number| f64::from(number as Self) == number).map(|number| number as Self)
            }

            fn expected(_: &str) -> String {
                $expected.into()
            }

            fn text(&self) -> String {
                self.to_string()
            }
        }
    };
}
whole_number!(u16, "a whole number from 1 to 65535");
whole_number!(u32, "a whole number above 0");

impl Literal for bool {
    fn read(text: &str) -> Option<Self> {
        plain(text)
    }

    fn expected(_: &str) -> String {
        "true or false".into()
    }

    fn text(&self) -> String {
        self.to_string()
    }
}

impl Literal for String {
    fn read(text: &str) -> Option<Self> {
        plain(text)
    }

    fn expected(_: &str) -> String {
        "text in quotes".into()
    }

    fn text(&self) -> String {
        format!("{self:?}")
    }
}

impl Literal for Name {
    fn read(text: &str) -> Option<Self> {
        String::read(text).map(Into::into)
    }

    fn expected(_: &str) -> String {
        "a name in quotes".into()
    }

    fn text(&self) -> String {
        format!("{self:?}")
    }
}

impl Literal for Vec2 {
    fn read(text: &str) -> Option<Self> {
        plain::<[f32; 2]>(text).map(Into::into)
    }

    fn expected(_: &str) -> String {
        "two numbers, as in (1, 2)".into()
    }

    fn text(&self) -> String {
        format!("({})", joined(&self.to_array()))
    }
}

impl Literal for Vec3 {
    fn read(text: &str) -> Option<Self> {
        plain::<[f32; 3]>(text).map(Into::into).or_else(|| f32::read(text).map(Self::splat))
    }

    fn expected(_: &str) -> String {
        "three numbers, as in (1, 2, 3)".into()
    }

    fn text(&self) -> String {
        format!("({})", joined(&self.to_array()))
    }
}

impl<T: Literal> Literal for Option<T> {
    fn read(text: &str) -> Option<Self> {
        plain::<Option<&RawValue>>(text)?.map_or(Some(None), |inner| T::read(inner.trim().get_ron()).map(Some))
    }

    fn expected(found: &str) -> String {
        T::expected(found)
    }

    fn text(&self) -> String {
        self.as_ref().map_or("None".into(), T::text)
    }
}

macro_rules! choice {
    ($ty:ty, $($variant:ident),+) => {
        impl Literal for $ty {
            fn read(text: &str) -> Option<Self> {
                [$(Self::$variant),+].into_iter().find(|choice| choice.text() == text)
            }

            fn expected(found: &str) -> String {
                let names = [$(stringify!($variant)),+];
                format!("one of {}, with no quotes: {}", names.join(", "), unknown("choice", found, names))
            }

            fn text(&self) -> String {
                format!("{self:?}")
            }
        }
    };
}
choice!(Look, Studio, Classic);
choice!(Type, Number, Vector, Color, Flat, Solid);

/// One row of a list. A row of one number needs no brackets.
impl Literal for Vec<f32> {
    fn read(text: &str) -> Option<Self> {
        items(text, ['(', ')']).or_else(|| Some(vec![f32::read(text)?]))
    }

    fn expected(_: &str) -> String {
        "a tuple of numbers".into()
    }

    fn text(&self) -> String {
        if self.len() == 1 { joined(self) } else { format!("({})", joined(self)) }
    }
}

impl Literal for Value {
    fn read(text: &str) -> Option<Self> {
        match text.chars().next()? {
            '(' => Vec3::read(text).map(Self::Vector),
            '[' => items(text, ['[', ']']).map(|rows| Self::Rows(rows.into())),
            '"' | 'r' => Name::read(text).map(Self::Text),
            't' | 'f' => bool::read(text).map(Self::Flag),
            _ => f32::read(text).map(Self::Number),
        }
    }

    fn expected(found: &str) -> String {
        match found.chars().next() {
            Some('(') => Vec3::expected(found),
            Some('[') => "a list of tuples of numbers".into(),
            _ => "a number, a tuple, true, false, text in quotes or a list".into(),
        }
    }

    fn text(&self) -> String {
        match self {
            Self::Number(number) => number.text(),
            Self::Vector(vector) => vector.text(),
            Self::Flag(flag) => flag.text(),
            // Code keeps its lines, so that it reads well in a diff.
            Self::Text(text) if text.contains('\n') && !text.contains('\r') && !text.contains("\"#") => {
                format!("r#\"{text}\"#")
            }
            Self::Text(text) => text.text(),
            Self::Rows(rows) => format!("[{}]", joined(rows)),
        }
    }
}

impl Literal for Wire {
    fn read(text: &str) -> Option<Self> {
        #[derive(serde::Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Wire {
            node: Name,
            output: Option<Name>,
        }
        let full = || plain(text).map(|Wire { node, output }| Self { node, output });
        Name::read(text).map(Self::from_node).or_else(full)
    }

    fn expected(_: &str) -> String {
        "a node's name in quotes, or (node: \"name\", output: \"x\")".into()
    }

    fn text(&self) -> String {
        match &self.output {
            Some(output) => format!("(node: {}, output: {})", self.node.text(), output.text()),
            None => self.node.text(),
        }
    }
}

impl Literal for Vec<Wire> {
    fn read(text: &str) -> Option<Self> {
        items(text, ['[', ']']).or_else(|| Some(vec![Wire::read(text)?]))
    }

    fn expected(found: &str) -> String {
        format!("{}, or a list of these", Wire::expected(found))
    }

    fn text(&self) -> String {
        const MOST_ON_A_LINE: usize = 16;
        if self.len() <= MOST_ON_A_LINE {
            return format!("[{}]", joined(self));
        }
        let mut text = "[\n".to_owned();
        for wire in self {
            _ = writeln!(text, "            {},", wire.text());
        }
        text + "        ]"
    }
}
