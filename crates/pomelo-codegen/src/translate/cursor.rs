//! A place in WGSL text.

use pomelo_nodes::wgsl::{self, Token};

use super::Outcome;

const LONG_OPERATORS: [&str; 21] = [
    "<<=", ">>=", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "++",
    "--", "->",
];

#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    /// The spaces and comments before the next token.
    gap: &'a str,
    /// Empty at the end.
    pub next: &'a str,
    /// All from the next token on.
    rest: &'a str,
}

pub fn is_number(text: &str) -> bool {
    text.strip_prefix('.').unwrap_or(text).starts_with(|letter: char| letter.is_ascii_digit())
}

fn number_length(text: &str) -> usize {
    let exponent = if text.starts_with("0x") || text.starts_with("0X") { 'p' } else { 'e' };
    let mut last = ' ';
    let ends = |letter: char| {
        let is_sign = matches!(letter, '+' | '-') && last.to_ascii_lowercase() == exponent;
        last = letter;
        !(letter.is_ascii_alphanumeric() || letter == '.' || is_sign)
    };
    text.find(ends).unwrap_or(text.len())
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Self {
        let skipped = wgsl::tokens(text).take_while(|(token, _)| matches!(token, Token::Space | Token::Comment));
        let (gap, rest) = text.split_at(skipped.map(|(_, piece)| piece.len()).sum());
        let length = match LONG_OPERATORS.iter().find(|operator| rest.starts_with(**operator)) {
            Some(operator) => operator.len(),
            None if is_number(rest) => number_length(rest),
            None => wgsl::tokens(rest).next().map_or(0, |(_, piece)| piece.len()),
        };
        Self { gap, next: &rest[..length], rest }
    }

    pub fn take(&mut self) -> Outcome<&'a str> {
        let taken = self.next;
        *self = Self::new(&self.rest[taken.len()..]);
        if taken.is_empty() { Err("it ends too soon".into()) } else { Ok(taken) }
    }

    pub fn eat(&mut self, token: &str) -> bool {
        self.next == token && self.take().is_ok()
    }

    /// Takes `token`, even from the start of a longer one, as the first `>` of `>>`.
    pub fn expect(&mut self, token: &str) -> Outcome<()> {
        let rest =
            self.rest.strip_prefix(token).ok_or_else(|| format!("`{}` stands where `{token}` should", self.next));
        *self = Self::new(rest?);
        Ok(())
    }

    /// Whether `name` is used between here and the end of the block.
    pub fn mentions(&self, name: &str) -> bool {
        let end = self.find_in_block("}").map_or(0, |end| end.rest.len());
        wgsl::words(&self.rest[..self.rest.len() - end]).any(|word| word == name)
    }

    /// Each line of comment before the next token, then none for the token, with the line breaks before each.
    pub fn remarks(&mut self) -> Vec<(usize, Option<String>)> {
        let (mut remarks, mut breaks) = (Vec::new(), 0);
        for (token, piece) in wgsl::tokens(std::mem::take(&mut self.gap)) {
            if token == Token::Space {
                breaks += piece.matches('\n').count();
                continue;
            }
            let body = piece.strip_prefix("/*").map_or(&piece[2..], |body| body.trim_end_matches("*/"));
            for line in body.lines() {
                // A backslash would carry the comment over the next line.
                let line = line.replace(|letter: char| letter == '\\' || letter.is_control(), " ");
                remarks.push((breaks, Some(format!("// {}", line.trim()).trim_end().into())));
                breaks = 1;
            }
            breaks = 0;
        }
        remarks.push((breaks, None));
        remarks
    }

    /// The place of `keyword`, if it stands directly in the block that this place is in.
    pub fn find_in_block(mut self, keyword: &str) -> Option<Self> {
        let mut depth = 0u32;
        while depth > 0 || self.next != keyword {
            match self.take().ok()? {
                "{" => depth += 1,
                "}" => depth = depth.checked_sub(1)?,
                _ => {}
            }
        }
        Some(self)
    }
}
