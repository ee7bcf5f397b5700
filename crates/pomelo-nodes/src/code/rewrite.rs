//! Makes users' code safe to stand beside everything else in a shader.

use std::collections::HashSet;

use super::pieces;
use super::screen::Costs;
use crate::wgsl::{self, Token};

/// The work that all the loops of one call can do, in the words and signs of their bodies.
pub const BUDGET: usize = 100_000;
const LEAST_COST: usize = 25;

/// A comment with nothing that could end it, or a page or string around it, in any export.
fn tamed(comment: &str) -> String {
    let is_plain = |letter: &char| letter.is_ascii_alphanumeric() || " .,:;()[]+-*/=_'!%^|&".contains(*letter);
    match comment.strip_prefix("//") {
        Some(words) => "//".chars().chain(words.chars().filter(is_plain)).collect(),
        None => " ".chars().chain(comment.chars().filter(|&letter| letter == '\n')).collect(),
    }
}

/// `text`, line for line, with `prefix` before each name that it declares at the top. Locals in capitals get it too,
/// since the renderer puts its settings in place of such words.
pub fn renamed(text: &str, prefix: &str) -> String {
    let items = wgsl::items(text);
    let pieces = pieces(text);
    let locals =
        pieces.windows(3).filter(|three| matches!((three[0].1, three[2].1), ("let" | "var" | "const", _) | (_, ":")));
    let is_in_capitals =
        |name: &&str| name.len() > 1 && name.starts_with(char::is_uppercase) && *name == name.to_uppercase();
    let in_capitals = locals.map(|three| three[1].1).filter(is_in_capitals);
    let own: HashSet<_> = items.iter().map(|item| item.name.as_str()).chain(in_capitals).collect();
    let (mut is_in_struct, mut place) = (false, 0);
    let mut out = String::new();
    for (token, piece) in wgsl::tokens(text) {
        if matches!(token, Token::Comment | Token::Space) {
            out += &if token == Token::Comment { tamed(piece) } else { piece.into() };
            continue;
        }
        is_in_struct = piece == "struct" || is_in_struct && piece != "}";
        let beside = |place: usize| pieces.get(place).map_or("", |piece| piece.1);
        let is_member = beside(place.max(1) - 1) == "." || is_in_struct && beside(place + 1) == ":";
        out.extend((own.contains(piece) && !is_member).then_some(prefix).into_iter().chain([piece]));
        place += 1;
    }
    out
}

/// The variable that holds what is left of the budget.
pub fn budget_left(prefix: &str) -> String {
    format!("{prefix}0_budget")
}

/// Valid, renamed `text`, in which each turn of a loop pays for its work, and leaves the loop if it cannot.
pub fn metered(text: &str, prefix: &str, costs: &Costs) -> String {
    let (pieces, left) = (pieces(text), budget_left(prefix));
    let offset = |place: usize| pieces[place].1.as_ptr().addr() - text.as_ptr().addr();
    // For each open block: where its loop starts, if it is a loop's, and where its brace is.
    let (mut additions, mut open, mut keyword) = (Vec::new(), Vec::new(), None);
    for (place, &(_, piece)) in pieces.iter().enumerate() {
        match piece {
            "for" | "while" | "loop" => keyword = Some(place),
            "{" => open.push((keyword.take(), place)),
            "}" if let Some((Some(start), brace)) = open.pop() => {
                let cost = costs.of(&pieces[start..place]).unwrap_or(BUDGET).clamp(LEAST_COST, BUDGET);
                let indent = "    ".repeat(open.len() + 1);
                let toll = format!("\n{indent}{left} -= {cost};\n{indent}if {left} < 0 {{ break; }}");
                additions.push((offset(brace) + 1, toll));
            }
            _ => {}
        }
    }
    additions.sort();
    let mut out = text.to_owned();
    additions.iter().rev().for_each(|(at, addition)| out.insert_str(*at, addition));
    format!("// What is left of the work that loops may do in one call.\nvar<private> {left}: i32;\n{out}")
}
