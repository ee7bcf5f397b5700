//! Which elements a CSS selector picks, in a drawing that nobody points at (Selectors Level 4).

use cssparser::{Parser, Token, parse_nth};
use usvg::roxmltree::Node;

use super::css::{Component, MAX_NESTING, components, is_comma, words};
use crate::outline::svg::cost::Work;

const MAX_TESTS: usize = 64;

/// Tests and combinators as written, which are matched from the last.
pub struct Selector(Vec<Test>);

enum Test {
    Combinator(char),
    Tag(String),
    Id(String),
    /// A name, the operator's first character, and a value.
    Attribute(String, char, String),
    /// Position `step * n + first` among the siblings.
    Nth {
        step: i32,
        first: i32,
        from_end: bool,
        of_type: bool,
    },
    Root,
    Never,
    Any {
        of: Vec<Selector>,
        is_negated: bool,
        is_specific: bool,
    },
}

fn attribute(text: &str) -> Option<Test> {
    use Token::{Ident, QuotedString};
    let words = words(text);
    match &words.iter().map(|word| &word.token).collect::<Vec<_>>()[..] {
        [Ident(name)] => Some(Test::Attribute(name.to_string(), '?', String::new())),
        [Ident(name), _, Ident(value) | QuotedString(value)] if words[1].text.ends_with('=') => {
            Some(Test::Attribute(name.to_string(), words[1].text.chars().next()?, value.to_string()))
        }
        _ => None,
    }
}

fn pseudo_class(name: &str, arguments: &str, depth: u32) -> Option<Test> {
    let (from_end, of_type) = (name.contains("last"), name.ends_with("type"));
    Some(match name {
        "root" => Test::Root,
        "hover" | "active" | "focus" | "focus-visible" | "focus-within" | "visited" | "target" | "host" | "before"
        | "after" => Test::Never,
        "first-child" | "last-child" | "first-of-type" | "last-of-type" => {
            Test::Nth { step: 0, first: 1, from_end, of_type }
        }
        "nth-child" | "nth-last-child" | "nth-of-type" | "nth-last-of-type" => {
            let mut parser = Parser::new(arguments);
            let (step, first) = parse_nth(&mut parser).ok().filter(|_| parser.is_exhausted())?;
            Test::Nth { step, first, from_end, of_type }
        }
        "not" | "is" | "where" if depth < MAX_NESTING => {
            let of = components(arguments)
                .split(is_comma)
                .map(|one| Selector::new(one, depth + 1))
                .collect::<Option<_>>()?;
            Test::Any { of, is_negated: name == "not", is_specific: name != "where" }
        }
        _ => return None,
    })
}

impl Selector {
    pub fn new(components: &[Component], depth: u32) -> Option<Self> {
        let (mut tests, mut combinator, mut rest) = (Vec::new(), None, components.iter());
        while let Some(component) = rest.next() {
            let test = match &component.token {
                Token::WhiteSpace(_) => {
                    combinator = combinator.or(Some(' '));
                    continue;
                }
                Token::Delim(sign @ ('>' | '+' | '~')) => {
                    combinator = Some(*sign);
                    continue;
                }
                Token::Ident(_) | Token::Delim('*') => Test::Tag(component.text.into()),
                Token::IDHash(id) => Test::Id(id.to_string()),
                Token::Delim('.') if let Token::Ident(class) = &rest.next()?.token => {
                    Test::Attribute("class".into(), '~', class.to_string())
                }
                Token::SquareBracketBlock => attribute(component.inner)?,
                Token::Colon => match rest.next()? {
                    Component { token: Token::Colon, .. } => rest.next().map(|_| Test::Never)?,
                    Component { token: Token::Ident(name) | Token::Function(name), inner, .. } => {
                        pseudo_class(&name.to_ascii_lowercase(), inner, depth)?
                    }
                    _ => return None,
                },
                _ => return None,
            };
            tests.extend(combinator.take().filter(|_| !tests.is_empty()).map(Test::Combinator));
            tests.push(test);
        }
        (1..=MAX_TESTS).contains(&tests.len()).then_some(Self(tests))
    }

    /// Ids, classes and tags, in that order of weight.
    pub fn specificity(&self) -> u64 {
        let weight = |test: &Test| match test {
            Test::Id(_) => 1 << 40,
            Test::Combinator(_) | Test::Any { is_specific: false, .. } => 0,
            Test::Tag(tag) => u64::from(tag != "*"),
            Test::Any { of, .. } => of.iter().map(Self::specificity).max().unwrap_or(0),
            _ => 1 << 20,
        };
        self.0.iter().map(weight).sum()
    }

    /// Stops short if the work runs out.
    pub fn matches(&self, element: Node, work: &Work) -> bool {
        matches(&self.0, element, work)
    }
}

fn matches(tests: &[Test], element: Node, work: &Work) -> bool {
    let Some((test, before)) = tests.split_last() else { return true };
    if work.spend(4 + element.attributes().len()).is_err() {
        return false;
    }
    let passes = match test {
        Test::Combinator(sign) => {
            let next = if matches!(sign, ' ' | '>') { Node::parent_element } else { Node::prev_sibling_element };
            let others = std::iter::successors(next(&element), next);
            let reach = if matches!(sign, ' ' | '~') { usize::MAX } else { 1 };
            return others.take(reach).take_while(|_| work.spend(1).is_ok()).any(|other| matches(before, other, work));
        }
        Test::Tag(tag) => tag == "*" || element.tag_name().name() == tag,
        Test::Id(id) => element.attribute("id") == Some(id),
        Test::Attribute(name, operator, value) => element.attribute(&**name).is_some_and(|found| {
            work.add(found.len());
            match operator {
                '=' => found == value,
                '~' => found.split_ascii_whitespace().any(|word| word == value),
                '|' => found.strip_prefix(value).is_some_and(|rest| rest.is_empty() || rest.starts_with('-')),
                '^' => found.starts_with(value),
                '$' => found.ends_with(value),
                _ => found.contains(value),
            }
        }),
        &Test::Nth { step, first, from_end, of_type } => {
            let siblings = if from_end { element.next_siblings() } else { element.prev_siblings() };
            let counts = |other: &Node| other.is_element() && (!of_type || other.tag_name() == element.tag_name());
            let beyond = siblings.inspect(|_| work.add(2)).filter(counts).count() as i64 - i64::from(first);
            beyond == 0 || beyond.checked_rem(step.into()) == Some(0) && (beyond > 0) == (step > 0)
        }
        Test::Root => element.parent_element().is_none(),
        Test::Never => false,
        Test::Any { of, is_negated, .. } => of.iter().any(|selector| selector.matches(element, work)) != *is_negated,
    };
    passes && matches(before, element, work)
}
