//! The code node: a kind made from the user's own WGSL, which then takes the same path as a built-in one.
//!
//! `screen` refuses what is too large or cannot run everywhere, `rewrite` gives the declarations names of their own and
//! makes every loop end, naga judges the result, and `interface` finds the inputs.

mod interface;
mod notes;
mod rewrite;
mod screen;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use naga::valid::{Capabilities, ValidationFlags, Validator};

use crate::memo::Memo;
use crate::wgsl::{self, Library};
use crate::{Input, Kind, USER_CODE_PREFIX, library};
pub use notes::Declared;
pub use screen::BUILT_IN_FUNCTIONS;

/// The name of the kind, and of the input that holds the text.
pub const CODE: &str = "code";

const HELP: &str = "Your own WGSL function, whose arguments become inputs.";

const EXAMPLE: &str = "\
// Name the function shape, modify, warp, combine or value.
// radius = 0.5
// bounds = radius + 0.04
// slope = 1.5
fn shape(p: vec3f, radius: f32, phase: f32) -> f32 {
    let ripple = 0.04 * sin(12.0 * p.y + phase);
    return length(p) - radius + ripple;
}
";

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{message}", line.map_or(String::new(), |line| format!("line {line} of the code: ")))]
pub struct CodeError {
    /// Counted from 1.
    pub line: Option<usize>,
    pub message: String,
}

impl CodeError {
    fn at(line: impl Into<Option<usize>>, message: impl Into<String>) -> Self {
        Self { line: line.into(), message: message.into() }
    }
}

fn text_input() -> Input {
    Input::text(CODE, EXAMPLE, "The WGSL. What it is named and takes decides what this node is.")
}

/// What the catalogue lists. It has no formula, since each node's comes from [`compile`].
pub(crate) fn kinds() -> Vec<Kind> {
    vec![Kind::solid(CODE, HELP).also(&["wgsl", "custom", "script", "formula"]).with(text_input()).placed()]
}

/// The kind of a code node with this text.
pub fn compile(text: &str) -> Result<Arc<Kind>, CodeError> {
    static MADE: Memo<String, Result<Arc<Kind>, CodeError>> = Memo::new();
    MADE.get(text, || build(&text.trim_start_matches('\u{feff}').replace("\r\n", "\n")).map(Arc::new))
}

fn build(text: &str) -> Result<Kind, CodeError> {
    screen::check(text)?;
    let mut hasher = DefaultHasher::new();
    text.hash(&mut hasher);
    let prefix = format!("{USER_CODE_PREFIX}{:08x}_", hasher.finish() as u32);
    let renamed = rewrite::renamed(text, &prefix);
    let costs = screen::costs(&renamed)?;
    let module = validated(&renamed, &prefix)?;
    let entry = interface::Entry::find(&module, &renamed, &prefix)?;
    let (mut kind, wrapper) = entry.kind(text)?;
    kind.formula = format!("{}\n{wrapper}", rewrite::metered(&renamed, &prefix, &costs)).into();
    kind.weight = costs.weight(&renamed);
    validated(&kind.formula, &prefix).map_err(|error| CodeError { line: None, ..error })?;
    entry.install(&kind);
    Ok(kind)
}

/// The built-in formulas and the declarations of `text`.
fn library_with(text: &str) -> Library {
    let mut all = library().clone();
    all.add(wgsl::items(text));
    all
}

/// The declarations of `text` and the built-in ones that they use, each after what it uses.
fn used_by(text: &str) -> Vec<Arc<wgsl::Item>> {
    library_with(text).needed_by(wgsl::items(text).iter().map(|item| item.name.as_str()))
}

/// `text` as naga reads it, with the built-in formulas that it calls.
fn validated(text: &str, prefix: &str) -> Result<naga::Module, CodeError> {
    let mut called = used_by(text);
    called.retain(|item| !item.name.starts_with(prefix));
    let source = format!("{text}\n{}", wgsl::join(&called));
    let refuse = |span: Option<naga::Span>, message: String| {
        let line = span.filter(naga::Span::is_defined).map(|span| span.location(&source).line_number as usize);
        CodeError::at(line.map(|line| line.min(text.lines().count())), message.replace(prefix, ""))
    };
    let module = naga::front::wgsl::parse_str(&source)
        .map_err(|error| refuse(error.labels().next().map(|label| label.0), error.message().into()))?;
    match Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module) {
        Ok(_) => Ok(module),
        Err(error) => {
            let causes =
                std::iter::successors(Some(error.as_inner() as &dyn std::error::Error), |error| error.source());
            let mut innermost = causes.last().map(ToString::to_string).unwrap_or_default();
            // naga words this one with the numbers of its own tables.
            if innermost.starts_with("The `return` expression") {
                innermost = "the function must end by returning a value of its declared type".into();
            }
            Err(refuse(error.spans().last().map(|span| span.0), innermost))
        }
    }
}

/// The pieces of `text` that are neither space nor comment, each with its line.
fn pieces(text: &str) -> Vec<(usize, &str)> {
    let mut line = 1;
    let numbered = wgsl::tokens(text).filter_map(|(token, piece)| {
        line += piece.matches('\n').count();
        (!matches!(token, wgsl::Token::Space | wgsl::Token::Comment)).then_some((line, piece))
    });
    numbered.collect()
}
