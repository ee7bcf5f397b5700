//! WGSL to GLSL ES 3.00 and HLSL, statement for statement, with its names, comments and blank lines.
//!
//! naga's own writers fold constants and name every temporary, and ours is for people to read. This takes one pass
//! over text that naga has accepted, and infers just enough types to keep WGSL's meaning where the languages differ.

mod builtins;
mod constructors;
mod cursor;
mod declarations;
mod expressions;
mod operators;
pub mod reserved;
mod statements;
mod types;

use std::rc::Rc;
use std::sync::Arc;

use pomelo_nodes::wgsl::{self, Item};
use rustc_hash::{FxHashMap, FxHashSet};

use cursor::Cursor;
use expressions::Expression;
use types::Type;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Glsl,
    Hlsl,
}

/// A declaration that cannot be said in the language.
pub struct Untranslatable {
    pub item: String,
    pub reason: String,
}

type Outcome<T> = Result<T, String>;

struct Signature {
    name: String,
    params: Vec<Type>,
    result: Type,
}

#[derive(Clone)]
enum Symbol {
    Value(Expression),
    Function(Rc<Signature>),
    Type(Type),
}

struct Translator<'a> {
    language: Language,
    /// Starts the name of each helper.
    prefix: &'a str,
    cursor: Cursor<'a>,
    /// What each WGSL name means. The last meaning is the innermost.
    symbols: FxHashMap<&'a str, Vec<Symbol>>,
    /// The names in scope as they are written out, and those of them that are local, each with its WGSL name.
    taken: FxHashSet<String>,
    locals: Vec<(&'a str, Option<String>)>,
    /// Declarations for what the language lacks, each with whether it has been written out.
    helpers: Vec<(Item, bool)>,
    /// What the function being read returns. None outside any.
    result: Option<Type>,
    enclosing: Vec<statements::Enclosing<'a>>,
    nesting: usize,
    indent: usize,
    out: String,
}

/// Each of `items` must follow all that it uses. The results keep their WGSL names, and gain the helpers they need.
pub fn translate(items: &[Arc<Item>], language: Language, prefix: &str) -> Result<Vec<Arc<Item>>, Untranslatable> {
    let mut translator = Translator {
        language,
        prefix,
        cursor: Cursor::new(""),
        symbols: FxHashMap::default(),
        taken: FxHashSet::default(),
        locals: Vec::new(),
        helpers: Vec::new(),
        result: None,
        enclosing: Vec::new(),
        nesting: 0,
        indent: 0,
        out: String::new(),
    };
    let mut translated = Vec::new();
    for item in items {
        translator.cursor = Cursor::new(&item.text);
        translator.declaration().map_err(|reason| Untranslatable { item: item.name.clone(), reason })?;
        let text = std::mem::take(&mut translator.out).trim().to_owned();
        translated.extend(translator.helpers_of(&text));
        translated.extend((!text.is_empty()).then(|| Arc::new(Item { name: item.name.clone(), text })));
    }
    Ok(translated)
}

impl<'a> Translator<'a> {
    fn either<T>(&self, glsl: T, hlsl: T) -> T {
        if self.language == Language::Glsl { glsl } else { hlsl }
    }

    fn lookup(&self, name: &str) -> Option<&Symbol> {
        self.symbols.get(name)?.last()
    }

    /// A spelling of `name` that the language allows and that hides nothing in scope.
    fn spelling(&self, name: &str) -> String {
        let is_helper = |name: &str| name.strip_prefix(self.prefix).is_some_and(reserved::is_helper);
        reserved::respelt(name, |name| reserved::is_reserved(name) || is_helper(name) || self.taken.contains(name))
    }

    /// Gives a WGSL name a meaning until the end of its scope, during which `spelling` is taken.
    fn bind(&mut self, name: &'a str, spelling: Option<String>, symbol: Symbol) {
        self.symbols.entry(name).or_default().push(symbol);
        self.taken.extend(spelling.clone());
        if self.result.is_some() {
            self.locals.push((name, spelling));
        }
    }

    fn scoped<T>(&mut self, work: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        let outer = self.locals.len();
        let result = self.nested(work);
        for (name, spelling) in self.locals.split_off(outer) {
            self.symbols.get_mut(name).and_then(Vec::pop);
            spelling.inspect(|spelling| _ = self.taken.remove(spelling));
        }
        result
    }

    fn nested<T>(&mut self, work: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        const DEEPEST: usize = 128;
        if self.nesting == DEEPEST {
            return Err(format!("it is nested more than {DEEPEST} deep"));
        }
        self.nesting += 1;
        let result = work(self);
        self.nesting -= 1;
        result
    }

    /// Offers a declaration, which is written out before the first item that uses its name. Gives that name.
    fn helper(&mut self, name: &str, text: impl FnOnce(&str) -> String) -> String {
        let name = format!("{}{name}", self.prefix);
        let item = Item { text: text(&name), name: name.clone() };
        if !self.helpers.iter().any(|(known, _)| *known == item) {
            self.helpers.push((item, false));
        }
        name
    }

    fn helpers_of(&mut self, text: &str) -> Vec<Arc<Item>> {
        let mut found: Vec<Arc<Item>> = Vec::new();
        for (Item { name, text: own }, is_written) in self.helpers.iter_mut().rev().filter(|helper| !helper.1) {
            let uses = |user: &str| wgsl::words(user).any(|word| word == name);
            if uses(text) || found.iter().any(|helper| uses(&helper.text)) {
                *is_written = true;
                found.push(Arc::new(Item { name: name.clone(), text: own.clone() }));
            }
        }
        found.reverse();
        found
    }

    fn line(&mut self, text: &str) {
        self.out.push('\n');
        self.out.extend(std::iter::repeat_n("    ", self.indent));
        self.out.push_str(text);
    }

    /// Copies the comments and the blank line that come before the next token.
    fn remarks(&mut self) {
        for (breaks, comment) in self.cursor.remarks() {
            if breaks > 1 && !self.out.ends_with('{') {
                self.out.push('\n');
            }
            match comment {
                Some(comment) if breaks == 0 && !self.out.is_empty() => self.out += &format!(" {comment}"),
                Some(comment) => self.line(&comment),
                None => {}
            }
        }
    }
}
