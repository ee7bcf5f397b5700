//! Reads style sheets and `style` attributes into rules and declarations.

use std::rc::Rc;

use cssparser::{ParseError, Parser, Token};

use super::selector::Selector;
use super::value::longhands;

/// Of blocks, functions and variables.
pub const MAX_NESTING: u32 = 16;
/// Only entities can make CSS this long.
const MAX_BYTES: usize = 2 << 20;

fn check_length(text: &str) -> Result<(), String> {
    if text.len() > MAX_BYTES { Err(format!("more than {MAX_BYTES} bytes of CSS")) } else { Ok(()) }
}

/// A token, or a block or function with all that it holds.
pub struct Component<'a> {
    pub token: Token<'a>,
    pub text: &'a str,
    /// What is between the brackets.
    pub inner: &'a str,
}

impl Component<'_> {
    pub fn is_space(&self) -> bool {
        matches!(self.token, Token::WhiteSpace(_))
    }
}

/// Without comments.
pub fn components(text: &str) -> Vec<Component<'_>> {
    let (mut parser, mut all) = (Parser::new(text), Vec::new());
    loop {
        let start = parser.position();
        let Ok(token) = parser.next_including_whitespace_and_comments().cloned() else { return all };
        let inner = match token {
            Token::Comment(_) => continue,
            Token::Function(_) | Token::ParenthesisBlock | Token::SquareBracketBlock | Token::CurlyBracketBlock => {
                parser.parse_nested_block(|block| {
                    let start = block.position();
                    while block.next().is_ok() {}
                    Ok::<_, ParseError<()>>(block.slice_from(start))
                })
            }
            _ => Ok(""),
        };
        all.push(Component { token, inner: inner.unwrap_or_default(), text: parser.slice_from(start) });
    }
}

/// Without comments or spaces.
pub fn words(text: &str) -> Vec<Component<'_>> {
    components(text).into_iter().filter(|word| !word.is_space()).collect()
}

pub fn joined(components: &[Component]) -> String {
    components.iter().map(|component| component.text).collect::<String>().trim().into()
}

pub fn is_comma(component: &Component) -> bool {
    component.token == Token::Comma
}

pub struct Declaration {
    pub name: String,
    pub value: String,
    pub is_important: bool,
}

fn declaration(components: &[Component]) -> Option<Declaration> {
    let colon = components.iter().position(|component| component.token == Token::Colon)?;
    let (name, value) = (joined(&components[..colon]), joined(&components[colon + 1..]));
    let name = if name.starts_with("--") { name } else { name.to_ascii_lowercase().replace("-webkit-", "") };
    let important = value.rsplit_once('!').filter(|(_, word)| word.trim().eq_ignore_ascii_case("important"));
    let (value, is_important) = (important.map_or(&*value, |(value, _)| value).trim().to_owned(), important.is_some());
    let matters = name.starts_with("--") || !longhands(&name, true).is_empty();
    // As an attribute it may leave out its units, but not here.
    let is_bare = |one: &Component| matches!(one.token, Token::Number { value, .. } if value != 0.0);
    let is_invalid = value.is_empty() || name == "transform-origin" && components.iter().any(is_bare);
    (matters && !is_invalid).then_some(Declaration { name, value, is_important })
}

/// Only those that can change the ink.
pub fn declarations(text: &str) -> Result<Vec<Declaration>, String> {
    check_length(text)?;
    let all = components(text);
    if all.iter().any(|component| component.token == Token::CurlyBracketBlock) {
        return Err(format!("the nested rule in `{:.80}`", text.trim()));
    }
    Ok(all.split(|component| component.token == Token::Semicolon).filter_map(declaration).collect())
}

pub struct Rule {
    pub selector: Selector,
    pub specificity: u64,
    pub declarations: Rc<[Declaration]>,
}

/// In order, with a rule for each selector of a list. An error names what cannot be read.
pub fn rules(sheet: &str, depth: u32) -> Result<Vec<Rule>, String> {
    check_length(sheet)?;
    let (mut all, mut found) = (components(sheet), Vec::new());
    all.retain(|component| !matches!(component.token, Token::CDO | Token::CDC));
    for rule in all.split_inclusive(|end| matches!(end.token, Token::CurlyBracketBlock | Token::Semicolon)) {
        let [prelude @ .., Component { token: Token::CurlyBracketBlock, inner, .. }] = rule else { continue };
        let head = joined(prelude);
        if !head.starts_with('@') {
            let declarations: Rc<[_]> = declarations(inner)?.into();
            for selector in prelude.split(is_comma).filter(|_| !declarations.is_empty()) {
                let selector = Selector::new(selector, 0).ok_or_else(|| format!("the selector `{head:.80}`"))?;
                found.push(Rule { specificity: selector.specificity(), selector, declarations: declarations.clone() });
            }
            continue;
        }
        let (head, unreadable) = (head.to_ascii_lowercase(), || format!("`{head:.80}`"));
        let applies =
            if head.contains("keyframes") { Some(false) } else { head.strip_prefix("@media").and_then(media) };
        match applies {
            Some(false) => {}
            _ if depth == MAX_NESTING => return Err(unreadable()),
            Some(true) => found.extend(rules(inner, depth + 1)?),
            None if rules(inner, depth + 1)?.is_empty() => {}
            None => return Err(unreadable()),
        }
    }
    Ok(found)
}

/// Whether a list of media queries holds on a screen with a light theme. None if that depends on the screen.
fn media(queries: &str) -> Option<bool> {
    let term = |term: &Component| match &*term.text.replace(char::is_whitespace, "") {
        "only" | "and" | "not" | "all" | "screen" | "(prefers-color-scheme:light)" => Some(true),
        "print" | "(forced-colors:active)" => Some(false),
        feature if feature.starts_with("(prefers-") => Some(feature.ends_with(":no-preference)")),
        _ => None,
    };
    let query = |terms: &[Component]| {
        let holds = if terms.iter().any(|one| term(one) == Some(false)) {
            false
        } else {
            terms.iter().try_fold(true, |_, one| term(one))?
        };
        Some(holds != terms.first().is_some_and(|first| first.text == "not"))
    };
    words(queries).split(is_comma).try_fold(false, |any, terms| Some(any || query(terms)?))
}
