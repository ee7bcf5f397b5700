//! The start that a library gives all its names, so that it can stand beside other code, and beside other scenes.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use pomelo_nodes::wgsl::{self, Item, Token};
use rustc_hash::{FxHashMap, FxHashSet};

use super::draft::item;
use crate::translate::reserved;

/// ASCII words joined by single underscores, the first of which starts with a letter.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Prefix(String);

impl Default for Prefix {
    fn default() -> Self {
        Self("pomelo".into())
    }
}

impl FromStr for Prefix {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.strip_suffix('_').unwrap_or(text);
        let is_word = |word: &str| !word.is_empty() && word.chars().all(|letter| letter.is_ascii_alphanumeric());
        if !text.starts_with(|first: char| first.is_ascii_alphabetic())
            || !text.split('_').all(is_word)
            || text.len() > 40
        {
            Err("a prefix starts with a letter, and is up to 40 letters, digits and single underscores".into())
        } else if reserved::has_reserved_start(text) {
            Err(format!("names that start with `{text}_` are reserved"))
        } else {
            Ok(Self(text.into()))
        }
    }
}

impl fmt::Display for Prefix {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl Prefix {
    /// `name` with the prefix, in the case that its sort of declaration has.
    pub(super) fn on(&self, name: &str, keyword: &str) -> String {
        let capitalised = |word: &str| word[..1].to_uppercase() + &word[1..];
        match keyword {
            "fn" => format!("{self}_{name}"),
            "struct" => self.0.split('_').map(capitalised).collect::<String>() + name,
            _ => format!("{}_{name}", self.0.to_uppercase()),
        }
    }

    /// Renames all the items. Those that are `public` get just the prefix, and any other that would clash a suffix.
    pub(super) fn apply(&self, items: &[Arc<Item>], public: &[(&str, &str)]) -> Vec<Arc<Item>> {
        let words = items.iter().flat_map(|item| wgsl::words(&item.text)).map(String::from);
        let mut taken: FxHashSet<_> = words.chain(public.iter().map(|(_, name)| self.on(name, "fn"))).collect();
        let mut renamed = FxHashMap::default();
        for own in items {
            let name = match public.iter().find(|(draft, _)| *draft == own.name) {
                Some((_, name)) => self.on(name, "fn"),
                None => {
                    let is_helper =
                        |name: &str| name.strip_prefix(&format!("{self}_")).is_some_and(reserved::is_helper);
                    let bare = reserved::respelt(&own.name, |_| false);
                    reserved::respelt(&self.on(&bare, own.keyword()), |name| taken.contains(name) || is_helper(name))
                }
            };
            taken.insert(name.clone());
            renamed.insert(own.name.as_str(), (name, own.keyword() == "fn"));
        }
        items.iter().map(|own| item(&renamed[own.name.as_str()].0, with_names(own, &renamed))).collect()
    }
}

/// A local or a member may share a function's name, and a member any name.
fn with_names(item: &Item, renamed: &FxHashMap<&str, (String, bool)>) -> String {
    let (pieces, is_struct): (Vec<_>, _) = (wgsl::tokens(&item.text).collect(), item.keyword() == "struct");
    let renamed_at = |(place, &(token, piece)): (usize, &(Token, &str))| {
        let mut later = pieces[place + 1..].iter().filter(|(token, _)| !matches!(token, Token::Space | Token::Comment));
        match (renamed.get(piece).filter(|_| token == Token::Word), later.next().map(|next| next.1)) {
            (Some(_), Some(":")) if is_struct => piece.to_owned(),
            (Some((name, is_function)), next) if !is_function || next == Some("(") => name.clone(),
            _ => piece.to_owned(),
        }
    };
    pieces.iter().enumerate().map(renamed_at).collect()
}
