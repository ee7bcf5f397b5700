//! Limits on users' code. They are checked on its text, before a parser could overflow or a compiler run away.

use std::collections::HashMap;

use naga::keywords::wgsl::BUILTIN_IDENTIFIERS;

use super::rewrite::BUDGET;
use super::{CodeError, pieces, used_by};
use crate::USER_CODE_PREFIX;
use crate::wgsl::{self, Token};

const MAX_BYTES: usize = 32 << 10;
const MAX_DECLARATIONS: usize = 64;
const MAX_NESTING: usize = 24;
/// In one statement. Each can be a level of a tree that is walked by recursion.
const MAX_OPERATORS: usize = 120;
/// In one function, for the same reason.
const MAX_ELSES: usize = 32;
const MAX_ARRAY_LENGTH: usize = 256;
/// In words and signs, with every call written out.
const MAX_COST: usize = 30_000;
const COST_OF_A_SHAPE: usize = 200;

/// The functions of WGSL that give the same on the CPU and in every export.
pub const BUILT_IN_FUNCTIONS: &str = "abs acos all any asin atan atan2 bitcast ceil clamp cos cosh cross degrees \
    distance dot exp exp2 floor fma fract inverseSqrt length log log2 max min mix normalize pow radians reflect round \
    saturate select sign sin sinh smoothstep sqrt step tan tanh trunc";

fn is_allowed_call(name: &str) -> bool {
    let is_type = name.starts_with("vec") || name.starts_with("mat") || matches!(name, "f32" | "i32" | "u32" | "bool");
    is_type || !BUILTIN_IDENTIFIERS.contains(&name) || BUILT_IN_FUNCTIONS.split(' ').any(|allowed| allowed == name)
}

pub fn check(text: &str) -> Result<(), CodeError> {
    if text.len() > MAX_BYTES {
        return Err(CodeError::at(None, format!("the code is longer than {MAX_BYTES} bytes")));
    }
    // WGSL ends a comment at each of these, and an editor would not show the code that follows.
    let is_hidden_break = |letter: char| matches!(letter, '\u{b}'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}');
    if let Some(line) = text.split('\n').position(|line| line.contains(is_hidden_break)) {
        return Err(CodeError::at(line + 1, "it has a line break of an unusual kind"));
    }
    let declared = wgsl::items(text);
    if declared.len() > MAX_DECLARATIONS {
        return Err(CodeError::at(None, format!("the code has more than {MAX_DECLARATIONS} declarations")));
    }
    let (pieces, mut nesting, mut operators, mut elses) = (pieces(text), 0usize, 0, 0);
    for (place, &(line, piece)) in pieces.iter().enumerate() {
        let is_called = pieces.get(place + 1).is_some_and(|next| next.1 == "(");
        match piece {
            "(" | "[" | "{" => nesting += 1,
            ")" | "]" | "}" => nesting = nesting.saturating_sub(1),
            "else" => elses += 1,
            "fn" => elses = 0,
            _ => {}
        }
        match piece {
            ";" | "{" | "}" => operators = 0,
            "," if nesting < 3 => operators = 0,
            _ => operators += usize::from(piece.starts_with(|letter| "+-*/%&|^<>!~.[".contains(letter))),
        }
        let fault = match piece {
            _ if nesting > MAX_NESTING => format!("brackets nest more than {MAX_NESTING} deep"),
            _ if operators > MAX_OPERATORS => format!("the expression has more than {MAX_OPERATORS} operators"),
            _ if elses > MAX_ELSES => format!("the function has more than {MAX_ELSES} uses of `else`"),
            _ if !piece.is_ascii() => format!("`{piece}` is not ASCII, which only a comment need not be"),
            _ if piece.starts_with(USER_CODE_PREFIX) => format!("a name cannot start with `{USER_CODE_PREFIX}`"),
            "@" => "attributes, bindings and entry points cannot be used. Take what you need as an argument".into(),
            "var" if nesting == 0 => "a variable must be inside a function. Use `const`, or an argument".into(),
            "array" if is_called => "give the array's type and length, as in `array<f32, 3>(...)`".into(),
            "discard" | "override" | "enable" | "requires" | "diagnostic" | "const_assert" => {
                format!("`{piece}` cannot be used in a code node")
            }
            _ if is_called && !is_allowed_call(piece) && declared.iter().all(|item| item.name != piece) => {
                format!("`{piece}` cannot be used in a code node, which must also run on the CPU")
            }
            _ => continue,
        };
        return Err(CodeError::at(line, fault));
    }
    Ok(())
}

/// How much work each declaration is: its words and signs, with all that it uses written out.
pub struct Costs {
    of_name: HashMap<String, usize>,
    /// Each `const` that is a plain whole number.
    lengths: HashMap<String, usize>,
}

fn whole_number(piece: &str) -> Option<usize> {
    piece.trim_end_matches(['i', 'u']).parse().ok()
}

impl Costs {
    /// How many plain shapes one call into `text` can be as much work as.
    pub fn weight(&self, text: &str) -> usize {
        let has_loop = wgsl::words(text).any(|word| matches!(word, "for" | "while" | "loop"));
        let longest = self.of_name.values().max().unwrap_or(&0);
        1 + (longest + if has_loop { BUDGET } else { 0 }) / COST_OF_A_SHAPE
    }

    /// An array counts as its element, as many times as it is long.
    pub fn of(&self, pieces: &[(usize, &str)]) -> Result<usize, CodeError> {
        // The cost before each open `<` of an array's type.
        let (mut open, mut cost) = (Vec::<Option<usize>>::new(), 0usize);
        for (place, &(line, piece)) in pieces.iter().enumerate() {
            let before = pieces[place.saturating_sub(1)].1;
            match piece {
                "<" if before == "array" => open.push(Some(std::mem::take(&mut cost))),
                "<" if !open.is_empty() => open.push(None),
                ">" if let Some(Some(outer)) = open.pop() => {
                    let is_alone = pieces[place.saturating_sub(2)].1 == ",";
                    let length = whole_number(before).or(self.lengths.get(before).copied());
                    let Some(length) = length.filter(|&length| is_alone && length <= MAX_ARRAY_LENGTH) else {
                        let rule = format!("a number up to {MAX_ARRAY_LENGTH}, or a `const` that is one");
                        return Err(CodeError::at(line, format!("an array's length must be {rule}")));
                    };
                    cost = cost.saturating_mul(length).saturating_add(outer);
                }
                _ => cost = cost.saturating_add(self.of_name.get(piece).copied().unwrap_or(1)),
            }
        }
        Ok(cost)
    }
}

/// For text whose declarations have been renamed.
pub fn costs(text: &str) -> Result<Costs, CodeError> {
    let pieces = pieces(text);
    let mut costs = Costs { of_name: HashMap::new(), lengths: HashMap::new() };
    for statement in pieces.split(|piece| matches!(piece.1, ";" | "{" | "}")) {
        if let [(_, "const"), (_, name), .., (_, last)] = statement {
            let is_plain = statement[statement.len() - 2].1 == "=";
            let length = whole_number(last).filter(|_| is_plain).unwrap_or(usize::MAX);
            costs.lengths.entry((*name).into()).and_modify(|other| *other = length.max(*other)).or_insert(length);
        }
    }
    // This finds a bad length at its line of the whole text.
    costs.of(&pieces)?;
    let line_of = |name: &str| pieces.iter().find(|piece| piece.1 == name).map(|piece| piece.0);
    for item in used_by(text) {
        let is_own = item.name.starts_with(USER_CODE_PREFIX);
        let has_loop = wgsl::tokens(&item.text).any(|piece| matches!(piece, (Token::Word, "for" | "while")));
        let cost = costs.of(&super::pieces(&item.text))?.saturating_mul(if has_loop && !is_own { 8 } else { 1 });
        if matches!(item.name.as_str(), "row" | "rows") {
            return Err(CodeError::at(line_of(&item.name), "a code node has no table for a built-in function to read"));
        } else if cost > MAX_COST {
            let message = format!("with its calls and arrays written out, this is more than {MAX_COST} words long");
            return Err(CodeError::at(line_of(&item.name), message));
        }
        costs.of_name.insert(item.name.clone(), cost);
    }
    Ok(costs)
}
