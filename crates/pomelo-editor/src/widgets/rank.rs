//! Fuzzy search.

use std::cmp::Reverse;

use nucleo_matcher::pattern::{AtomKind, CaseMatching, Normalization, Pattern};
use nucleo_matcher::{Config, Matcher, Utf32Str};

/// The places of the candidates that match, best first. Each is its own name, then other words that find it.
pub fn rank<'a>(query: &str, candidates: impl Iterator<Item = impl Iterator<Item = &'a str>>) -> Vec<usize> {
    let query = query.trim().replace('_', " ").to_lowercase();
    if query.is_empty() {
        return (0..candidates.count()).collect();
    }
    let pattern = Pattern::new(&query, CaseMatching::Ignore, Normalization::Smart, AtomKind::Fuzzy);
    let (mut matcher, mut letters) = (Matcher::new(Config::DEFAULT), Vec::new());
    let mut score = |(place, word): (usize, &str)| {
        // `new` would take longer than the match, to search each word for line ends.
        let text = if word.is_ascii() { Utf32Str::Ascii(word.as_bytes()) } else { Utf32Str::new(word, &mut letters) };
        let fuzzy = pattern.score(text, &mut matcher)?;
        let plain = word.replace('_', " ").to_lowercase();
        Some((plain == query, plain.starts_with(&query), fuzzy, place == 0, Reverse(word.len())))
    };
    let scored = candidates
        .enumerate()
        .filter_map(|(index, words)| Some((Reverse(words.enumerate().filter_map(&mut score).max()?), index)));
    let mut scored: Vec<_> = scored.collect();
    scored.sort();
    scored.into_iter().map(|(_, index)| index).collect()
}
