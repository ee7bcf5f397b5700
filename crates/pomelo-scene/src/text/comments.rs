//! Comments, which are kept as plain lines of text.

use pomelo_nodes::wgsl::{Token, tokens};

/// The text of the comments that `source` starts with. RON writes comments as WGSL does.
pub fn leading(source: &str) -> String {
    let comments = tokens(source).take_while(|(token, _)| matches!(token, Token::Comment | Token::Space));
    let mut lines = Vec::new();
    for (_, comment) in comments.filter(|(token, _)| *token == Token::Comment) {
        match comment.strip_prefix("//") {
            Some(line) => lines.push(line.strip_prefix(' ').unwrap_or(line).trim_end()),
            None => lines.extend(comment[2..].trim_end_matches("*/").lines().map(str::trim)),
        }
    }
    lines.join("\n").trim_matches('\n').into()
}

/// `text` as comment lines.
pub fn lines(text: &str) -> impl Iterator<Item = String> {
    text.trim_end().lines().map(str::trim_end).skip_while(|line| line.is_empty()).map(|line| {
        let gap = if line.is_empty() || line.starts_with('/') { "" } else { " " };
        format!("//{gap}{line}")
    })
}
