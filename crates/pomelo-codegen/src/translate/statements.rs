//! Blocks, control flow and assignments.

use super::cursor::Cursor;
use super::expressions::{Expression, Grip};
use super::{Outcome, Translator};

/// A statement that `break` leaves.
#[derive(Clone, Copy)]
pub enum Enclosing<'a> {
    /// With its `continuing` block.
    Loop(Option<Cursor<'a>>),
    Switch,
}

/// A condition without the parentheses that it is about to get.
fn bare(condition: &Expression) -> &str {
    let inner = condition.text.strip_prefix('(').and_then(|text| text.strip_suffix(')'));
    let is_one_group = |inner: &&str| {
        let depth = |depth: u32, letter| (depth + u32::from(letter == '(')).checked_sub(u32::from(letter == ')'));
        inner.chars().try_fold(0, depth).is_some()
    };
    inner.filter(is_one_group).unwrap_or(&condition.text)
}

impl<'a> Translator<'a> {
    /// Writes a block, with its opening brace on the current line.
    pub fn block(&mut self) -> Outcome<()> {
        self.block_ending_with(|_| {})
    }

    fn block_ending_with(&mut self, end: impl FnOnce(&mut Self)) -> Outcome<()> {
        self.out.push('{');
        self.indent += 1;
        self.contents()?;
        end(self);
        self.indent -= 1;
        self.line("}");
        Ok(())
    }

    fn contents(&mut self) -> Outcome<()> {
        self.skip_attributes()?;
        self.cursor.expect("{")?;
        self.scoped(|translator| {
            loop {
                translator.remarks();
                if translator.cursor.eat("}") {
                    return Ok(());
                }
                translator.statement()?;
            }
        })
    }

    fn inside(&mut self, enclosing: Enclosing<'a>, work: impl FnOnce(&mut Self) -> Outcome<()>) -> Outcome<()> {
        self.enclosing.push(enclosing);
        let result = work(self);
        self.enclosing.pop();
        result
    }

    fn statement(&mut self) -> Outcome<()> {
        self.skip_attributes()?;
        let before = self.cursor;
        match self.cursor.take()? {
            ";" => {}
            "{" => {
                self.cursor = before;
                self.line("");
                self.block()?;
            }
            "const_assert" => _ = self.expression()?,
            "if" => self.conditional()?,
            "switch" => self.switch()?,
            "for" => self.scoped(Self::counted_loop)?,
            "while" => {
                let condition = self.expression()?;
                self.line(&format!("while ({}) ", bare(&condition)));
                self.inside(Enclosing::Loop(None), Self::block)?;
            }
            "loop" => {
                let mut body = self.cursor;
                body.expect("{")?;
                self.line("while (true) ");
                self.inside(Enclosing::Loop(body.find_in_block("continuing")), Self::block)?;
            }
            "continuing" => self.contents()?,
            "continue" => self.continuation()?,
            "break" if self.cursor.eat("if") => {
                let condition = self.expression()?;
                self.line(&format!("if ({}) break;", bare(&condition)));
            }
            "break" => self.line("break;"),
            "return" if self.cursor.next == ";" => self.line("return;"),
            "return" => {
                let value = self.expression()?;
                let value = self.converted(value, self.result.as_ref().ok_or("`return` is in no function")?.scalar());
                self.line(&format!("return {};", value.text));
            }
            _ => {
                self.cursor = before;
                let text = self.simple_statement()?;
                if !text.is_empty() {
                    self.line(&format!("{text};"));
                }
            }
        }
        Ok(())
    }

    /// A declaration, an assignment or a call, without its semicolon.
    fn simple_statement(&mut self) -> Outcome<String> {
        match self.cursor.next {
            "let" | "var" | "const" => return self.variable(),
            ";" | ")" => return Ok(String::new()),
            "_" => return self.cursor.take().and(self.cursor.expect("=")).and_then(|()| Ok(self.expression()?.text)),
            _ => {}
        }
        let target = self.expression()?;
        if matches!(self.cursor.next, ";" | ")") {
            return Ok(target.text);
        }
        let operator = self.cursor.take()?;
        let Some(operation) = operator.strip_suffix('=') else { return Ok(target.held(Grip::Atom) + operator) };
        let value = self.expression()?;
        match operation {
            "" => Ok(format!("{} = {}", target.text, self.converted(value, target.ty.scalar()).text)),
            _ => self.compound(target, operation, value),
        }
    }

    fn conditional(&mut self) -> Outcome<()> {
        self.line("");
        loop {
            let condition = self.expression()?;
            self.out += &format!("if ({}) ", bare(&condition));
            self.block()?;
            if !self.cursor.eat("else") {
                return Ok(());
            }
            self.out += " else ";
            if !self.cursor.eat("if") {
                return self.block();
            }
        }
    }

    fn counted_loop(&mut self) -> Outcome<()> {
        self.cursor.expect("(")?;
        let start = self.simple_statement()?;
        self.cursor.expect(";")?;
        let condition = if self.cursor.next == ";" { String::new() } else { self.expression()?.text };
        self.cursor.expect(";")?;
        let update = self.simple_statement()?;
        self.cursor.expect(")")?;
        self.line(&format!("for ({start}; {condition}; {update}) "));
        self.inside(Enclosing::Loop(None), Self::block)
    }

    /// The other languages have no `continuing` block, so it is written again before each `continue`.
    fn continuation(&mut self) -> Outcome<()> {
        let is_loop = |enclosing: &&Enclosing| matches!(enclosing, Enclosing::Loop(_));
        if let Some(&Enclosing::Loop(Some(mut block))) = self.enclosing.iter().rfind(is_loop) {
            block.take()?;
            let mut inside = block;
            inside.expect("{")?;
            if matches!(self.enclosing.last(), Some(Enclosing::Switch)) && inside.find_in_block("break").is_some() {
                return Err("a `continue` in a `switch` leads to a `break if`. Use `if` in place of `switch`".into());
            } else if self.locals.iter().any(|(name, _)| self.symbols[name].len() > 1 && inside.mentions(name)) {
                return Err("a `continuing` block uses a name that is declared twice. Rename one".into());
            }
            let here = std::mem::replace(&mut self.cursor, block);
            self.contents()?;
            self.cursor = here;
        }
        self.line("continue;");
        Ok(())
    }

    fn switch(&mut self) -> Outcome<()> {
        let selector = self.expression()?;
        self.line(&format!("switch ({}) {{", bare(&selector)));
        self.cursor.expect("{")?;
        self.indent += 1;
        while {
            self.remarks();
            !self.cursor.eat("}")
        } {
            self.cursor.eat("case");
            while !matches!(self.cursor.next, ":" | "{") {
                let label = if self.cursor.eat("default") {
                    "default:".into()
                } else {
                    let value = self.expression()?.whole.ok_or("a `case` must be plain arithmetic on whole numbers")?;
                    format!("case {}:", Expression::literal(value, selector.ty.scalar()).text)
                };
                self.line(&label);
                self.cursor.eat(",");
            }
            self.cursor.eat(":");
            self.out.push(' ');
            self.inside(Enclosing::Switch, |translator| translator.block_ending_with(|inner| inner.line("break;")))?;
        }
        self.indent -= 1;
        self.line("}");
        Ok(())
    }
}
