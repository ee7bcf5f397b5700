//! Identifiers made from users' names: safe, readable and unique.

use naga::keywords::wgsl::{BUILTIN_IDENTIFIERS, RESERVED};
use pomelo_nodes::USER_CODE_PREFIX;
use pomelo_nodes::wgsl::Library;
use rustc_hash::{FxHashMap, FxHashSet};
use unicode_normalization::UnicodeNormalization;

use crate::translate::reserved;

const LONGEST: usize = 40;

pub struct Names {
    reserved: FxHashSet<String>,
    /// Each name given out, with the last number that was added to it to make another.
    taken: FxHashMap<String, u32>,
}

/// The ASCII words of `text`, joined by underscores.
pub fn snake_case(text: &str) -> String {
    let text: String = text.nfc().collect();
    let words = text.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let mut name = words.collect::<Vec<_>>().join("_").to_ascii_lowercase();
    name.truncate(LONGEST);
    name.trim_end_matches('_').into()
}

impl Names {
    /// Keeps clear of each language's own words, of all that `library` declares, and of `also`.
    pub fn new(library: &Library, also: &[&str]) -> Self {
        let words = RESERVED.iter().chain(BUILTIN_IDENTIFIERS).chain(also).copied().chain(library.names());
        Self { reserved: words.map(String::from).collect(), taken: FxHashMap::default() }
    }

    /// A name as close to `wish` as can be. `what` says what the thing is, for when the wish will not do.
    pub fn claim(&mut self, wish: &str, what: &str) -> String {
        self.claim_as(wish, what, str::to_owned)
    }

    pub fn claim_constant(&mut self, wish: &str, what: &str) -> String {
        self.claim_as(wish, what, str::to_ascii_uppercase)
    }

    fn is_reserved(&self, name: &str) -> bool {
        self.reserved.contains(name) || reserved::is_reserved(name) || reserved::is_helper(name)
    }

    fn claim_as(&mut self, wish: &str, what: &str, case: fn(&str) -> String) -> String {
        let wish = snake_case(wish);
        let base = case(&match wish.chars().next() {
            None => format!("a_{what}"),
            Some('0'..='9') => format!("{what}_{wish}"),
            _ if reserved::has_reserved_start(&wish) || format!("{wish}_").starts_with(USER_CODE_PREFIX) => {
                format!("the_{wish}")
            }
            _ if wish == what && self.is_reserved(&case(&wish)) => format!("the_{what}"),
            _ if self.is_reserved(&case(&wish)) => format!("{wish}_{what}"),
            _ => wish,
        });
        let mut name = base.clone();
        while self.taken.contains_key(&name) || self.is_reserved(&name) {
            let count = self.taken.entry(base.clone()).or_insert(1);
            *count += 1;
            name = format!("{base}_{count}");
        }
        self.taken.insert(name.clone(), 1);
        name
    }
}
