//! Functions, structs, constants and variables.

use super::expressions::{Expression, Grip};
use super::types::{Member, Scalar, Type};
use super::{Outcome, Signature, Symbol, Translator, reserved};

impl Translator<'_> {
    pub fn declaration(&mut self) -> Outcome<()> {
        self.remarks();
        self.skip_attributes()?;
        if self.cursor.eat("fn") {
            self.function()
        } else if self.cursor.eat("struct") {
            self.structure()
        } else if self.cursor.eat("alias") {
            let name = self.cursor.take()?;
            self.cursor.expect("=")?;
            let ty = self.ty()?;
            self.bind(name, None, Symbol::Type(ty));
            Ok(())
        } else {
            let variable = self.variable()?;
            self.line(&format!("{variable};"));
            Ok(())
        }
    }

    pub fn skip_attributes(&mut self) -> Outcome<()> {
        while self.cursor.eat("@") {
            self.cursor.take()?;
            if self.cursor.next == "(" {
                while self.cursor.take()? != ")" {}
            }
        }
        Ok(())
    }

    fn function(&mut self) -> Outcome<()> {
        let name = self.cursor.take()?;
        let spelling = self.spelling(name);
        self.result = Some(Type::Void);
        let signature = self.scoped(|translator| translator.definition(spelling.clone()))?;
        self.result = None;
        self.bind(name, Some(spelling), Symbol::Function(signature.into()));
        Ok(())
    }

    fn definition(&mut self, name: String) -> Outcome<Signature> {
        self.cursor.expect("(")?;
        let mut params = Vec::new();
        while !self.cursor.eat(")") {
            let name = self.cursor.take()?;
            self.cursor.expect(":")?;
            let is_pointer = self.cursor.eat("ptr");
            if is_pointer {
                while self.cursor.take()? != "," {}
            }
            params.push((name, is_pointer, self.ty()?));
            if is_pointer {
                self.close_template()?;
            }
            self.cursor.eat(",");
        }
        let result = if self.cursor.eat("->") { self.ty()? } else { Type::Void };
        let mut written = Vec::new();
        for (name, is_pointer, ty) in params.iter().cloned() {
            let spelling = self.spelling(name);
            written.push(format!("{}{}", if is_pointer { "inout " } else { "" }, self.declared(&ty, &spelling)));
            let value = Expression { is_pointer, ..Expression::new(spelling.clone(), ty, Grip::Atom) };
            self.bind(name, Some(spelling), Symbol::Value(value));
        }
        let head = format!("{} {name}({}) ", self.type_name(&result), written.join(", "));
        self.line(&head);
        self.result = Some(result.clone());
        self.block()?;
        Ok(Signature { name, params: params.into_iter().map(|(_, _, ty)| ty).collect(), result })
    }

    fn structure(&mut self) -> Outcome<()> {
        let name = self.cursor.take()?;
        let spelling = self.spelling(name);
        self.line(&format!("struct {spelling} {{"));
        self.cursor.expect("{")?;
        self.indent += 1;
        let mut members: Vec<Member> = Vec::new();
        while {
            self.remarks();
            self.skip_attributes()?;
            !self.cursor.eat("}")
        } {
            let name = self.cursor.take()?;
            self.cursor.expect(":")?;
            let is_taken = |name: &str| {
                let is_type = matches!(self.lookup(name), Some(Symbol::Type(_)));
                is_type || reserved::is_keyword(name) || members.iter().any(|member| member.spelling == name)
            };
            let (spelling, ty) = (reserved::respelt(name, is_taken), self.ty()?);
            let declared = self.declared(&ty, &spelling);
            self.line(&format!("{declared};"));
            members.push(Member { name: name.into(), spelling, ty });
            self.cursor.eat(",");
        }
        self.indent -= 1;
        self.line("};");
        self.bind(name, Some(spelling.clone()), Symbol::Type(Type::Struct(spelling.into(), members.into())));
        Ok(())
    }

    /// A `const`, `let` or `var`, without its semicolon. Empty for one that only names a pointer.
    pub fn variable(&mut self) -> Outcome<String> {
        let keyword = self.cursor.take()?;
        let mut space = "";
        if self.cursor.eat("<") {
            space = self.cursor.take()?;
            self.close_template()?;
        }
        let name = self.cursor.take()?;
        let mut stated = None;
        if self.cursor.eat(":") {
            if self.cursor.next == "ptr" {
                while !self.cursor.next.ends_with('=') {
                    self.cursor.take()?;
                }
            } else {
                stated = Some(self.ty()?);
            }
        }
        let value = match stated {
            _ if self.cursor.next.ends_with('=') => self.cursor.take().and_then(|_| self.expression())?,
            Some(ref ty) => self.zero(ty),
            None => return Err(format!("`{keyword} {name}` has no type")),
        };
        if value.is_pointer {
            let mut indices = value.text.split('[').skip(1).map(|rest| rest.split(']').next().unwrap_or_default());
            if indices.any(|index| index.trim_end_matches('u').parse::<u32>().is_err()) {
                return Err(format!("`{name}` points at an element whose index can change. Index it where it is used"));
            }
            self.bind(name, None, Symbol::Value(value));
            return Ok(String::new());
        }
        let is_constant = keyword == "const";
        let ty = stated.unwrap_or_else(|| if is_constant { value.ty.clone() } else { value.ty.concrete() });
        let (value, spelling) = (self.converted(value, ty.scalar()), self.spelling(name));
        let is_wide = ty.scalar() == Scalar::AbstractInt && value.whole.is_some_and(|whole| whole > i32::MAX.into());
        let declared = self.declared(&if is_wide { ty.with_scalar(Scalar::Uint) } else { ty.clone() }, &spelling);
        let text = match (self.result.is_none(), space) {
            (_, "uniform") => format!("uniform {declared}"),
            (true, _) if is_constant => {
                format!("{}const {declared} = {}", self.either("", "static "), self.initialiser(&value))
            }
            (true, _) => format!("{}{declared} = {}", self.either("", "static "), self.initialiser(&value)),
            (false, _) => format!("{declared} = {}", self.initialiser(&value)),
        };
        let named = Expression::new(spelling.clone(), ty, Grip::Atom);
        let named = if is_constant { Expression { whole: value.whole, parts: value.parts, ..named } } else { named };
        self.bind(name, Some(spelling), Symbol::Value(named));
        Ok(text)
    }
}
