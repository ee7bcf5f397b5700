//! Just enough reading of WGSL text to cut it into declarations, rename things, and keep only what is used.
//! Judging whether it is valid is left to naga.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token {
    Word,
    /// A word after a dot or an `@`, which names nothing in scope.
    Member,
    Number,
    Comment,
    Space,
    Mark,
}

const LINE_BREAKS: [char; 7] = ['\n', '\u{b}', '\u{c}', '\r', '\u{85}', '\u{2028}', '\u{2029}'];

fn block_comment_length(text: &str) -> usize {
    let (mut depth, mut at) = (0, 0);
    while at < text.len() {
        match &text.as_bytes()[at..] {
            [b'/', b'*', ..] => (depth, at) = (depth + 1, at + 2),
            [b'*', b'/', ..] if depth == 1 => return at + 2,
            [b'*', b'/', ..] => (depth, at) = (depth - 1, at + 2),
            _ => at += 1,
        }
    }
    text.len()
}

/// Every piece of `text`, in order.
pub fn tokens(text: &str) -> impl Iterator<Item = (Token, &str)> {
    let mut rest = text;
    let mut is_member = false;
    std::iter::from_fn(move || {
        let first = rest.chars().next()?;
        let run = |belongs: fn(char) -> bool| rest.find(|letter| !belongs(letter)).unwrap_or(rest.len());
        let (token, length) = match first {
            '/' if rest.starts_with("//") => (Token::Comment, run(|letter| !LINE_BREAKS.contains(&letter))),
            '/' if rest.starts_with("/*") => (Token::Comment, block_comment_length(rest)),
            '0'..='9' => (Token::Number, run(|letter| letter.is_ascii_alphanumeric() || letter == '.')),
            _ if first.is_whitespace() => (Token::Space, run(char::is_whitespace)),
            _ if first.is_alphabetic() || first == '_' => (
                if is_member { Token::Member } else { Token::Word },
                run(|letter| letter.is_alphanumeric() || letter == '_'),
            ),
            _ => (Token::Mark, first.len_utf8()),
        };
        is_member = matches!(first, '.' | '@');
        let piece;
        (piece, rest) = rest.split_at(length);
        Some((token, piece))
    })
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    tokens(text).filter(|(token, _)| *token == Token::Word).map(|(_, word)| word)
}

/// `text` with each word for which `replacement` has an answer replaced.
pub fn replace_words<S: AsRef<str>>(text: &str, mut replacement: impl FnMut(&str) -> Option<S>) -> String {
    let mut out = String::with_capacity(text.len());
    for (token, piece) in tokens(text) {
        match (token == Token::Word).then(|| replacement(piece)).flatten() {
            Some(new) => out.push_str(new.as_ref()),
            None => out.push_str(piece),
        }
    }
    out
}

/// One top-level function, constant, variable or struct, with the comment above it.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Item {
    pub name: String,
    pub text: String,
}

impl Item {
    /// `fn`, `struct`, `const` or the like.
    pub fn keyword(&self) -> &str {
        words(&self.text).find(|word| matches!(*word, "fn" | "struct" | "const" | "var" | "alias")).unwrap_or_default()
    }

    /// Its words, each with whether it is called. A local may have a function's name, but is never called.
    fn mentions(&self) -> impl Iterator<Item = (&str, bool)> {
        let code = || tokens(&self.text).filter(|(token, _)| !matches!(token, Token::Space | Token::Comment));
        let pairs = code().zip(code().skip(1));
        pairs.filter(|((token, _), _)| *token == Token::Word).map(|((_, word), (_, next))| (word, next == "("))
    }
}

fn without_indent(text: &str) -> String {
    let text = text.trim_end();
    let lines = || text.lines().skip_while(|line| line.trim().is_empty());
    let indent = lines().next().map_or(0, |line| line.len() - line.trim_start_matches(' ').len());
    let trimmed = lines().map(|line| &line[indent.min(line.len() - line.trim_start_matches(' ').len())..]);
    trimmed.collect::<Vec<_>>().join("\n")
}

pub fn items(text: &str) -> Vec<Arc<Item>> {
    let mut items = Vec::new();
    let (mut start, mut end, mut depth) = (0, 0, 0i32);
    let (mut keyword, mut name) = (None, None);
    for (token, piece) in tokens(text) {
        end += piece.len();
        match (token, piece) {
            (Token::Mark, "{" | "(") => depth += 1,
            (Token::Mark, "}" | ")") => depth -= 1,
            (Token::Mark, "<") if name.is_none() => depth += 1,
            (Token::Mark, ">") if name.is_none() => depth -= 1,
            (Token::Word, _) if depth == 0 && keyword.is_none() => keyword = Some(piece),
            (Token::Word, _) if depth == 0 && name.is_none() => name = Some(piece),
            _ => {}
        }
        let closer = if matches!(keyword, Some("fn" | "struct")) { "}" } else { ";" };
        if depth == 0 && piece == closer {
            items.extend(
                name.take().map(|name| Arc::new(Item { name: name.into(), text: without_indent(&text[start..end]) })),
            );
            (start, keyword) = (end, None);
        }
    }
    items
}

/// Declarations by name.
#[derive(Clone, Debug, Default)]
pub struct Library(HashMap<String, Arc<Item>>);

impl Library {
    /// Adds declarations, which replace any of the same name.
    pub fn add(&mut self, items: impl IntoIterator<Item = Arc<Item>>) {
        self.0.extend(items.into_iter().map(|item| (item.name.clone(), item)));
    }

    pub fn get(&self, name: &str) -> Option<&Arc<Item>> {
        self.0.get(name)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    /// The named declarations and all that they use, each after what it uses.
    pub fn needed_by<'a>(&'a self, roots: impl IntoIterator<Item = &'a str>) -> Vec<Arc<Item>> {
        let (mut found, mut seen) = (Vec::new(), HashSet::new());
        let mut path = Vec::new();
        for root in roots {
            let mut next = Some((root, true));
            loop {
                let used = |(name, is_called)| self.get(name).filter(|item| is_called || item.keyword() != "fn");
                if let Some(item) = next.and_then(used).filter(|item| seen.insert(&item.name)) {
                    path.push((item, item.mentions()));
                }
                let Some((item, used)) = path.last_mut() else { break };
                next = used.next();
                if next.is_none() {
                    found.push(Arc::clone(item));
                    path.pop();
                }
            }
        }
        found
    }
}

/// The declarations as one module.
pub fn join(items: &[Arc<Item>]) -> String {
    let is_short = |item: &Item| item.text.ends_with(';') && !item.text.contains('\n');
    let mut text = String::new();
    for (index, item) in items.iter().enumerate() {
        let follows_closely = |last: &Item| last.text.ends_with(';') && !last.text.ends_with("\n};");
        if index > 0 && !(is_short(item) && follows_closely(&items[index - 1])) {
            text.push('\n');
        }
        text.push_str(&item.text);
        text.push('\n');
    }
    text
}
