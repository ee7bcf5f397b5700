//! WGSL's types, and how each language writes them.

use std::rc::Rc;

use super::{Language, Outcome, Symbol, Translator};

/// Where two meet, the later one wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scalar {
    AbstractInt,
    AbstractFloat,
    Int,
    Uint,
    Float,
    Bool,
}

impl Scalar {
    pub fn concrete(self) -> Self {
        match self {
            Self::AbstractInt => Self::Int,
            Self::AbstractFloat => Self::Float,
            concrete => concrete,
        }
    }

    pub fn from_suffix(suffix: &str) -> Option<Self> {
        Some(match suffix {
            "i" => Self::Int,
            "u" => Self::Uint,
            "f" => Self::Float,
            _ => return None,
        })
    }
}

#[derive(Debug, PartialEq)]
pub struct Member {
    pub name: String,
    pub spelling: String,
    pub ty: Type,
}

/// A pointer has the type of what it points at.
#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    Void,
    /// One scalar, or a vector of this many.
    Numbers(Scalar, usize),
    /// Columns and rows.
    Matrix(usize, usize),
    Array(Rc<Type>, usize),
    Struct(Rc<str>, Rc<[Member]>),
}

impl Type {
    pub fn scalar(&self) -> Scalar {
        match self {
            Self::Numbers(scalar, _) => *scalar,
            Self::Array(element, _) => element.scalar(),
            _ => Scalar::Float,
        }
    }

    pub fn width(&self) -> usize {
        if let Self::Numbers(_, width) = self { *width } else { 1 }
    }

    pub fn with_scalar(&self, scalar: Scalar) -> Self {
        match self {
            Self::Numbers(_, width) => Self::Numbers(scalar, *width),
            Self::Array(element, length) => Self::Array(element.with_scalar(scalar).into(), *length),
            other => other.clone(),
        }
    }

    pub fn concrete(&self) -> Self {
        self.with_scalar(self.scalar().concrete())
    }
}

impl<'a> Translator<'a> {
    pub fn ty(&mut self) -> Outcome<Type> {
        let word = self.cursor.take()?;
        self.nested(|translator| translator.type_named(word))?.ok_or_else(|| format!("`{word}` is not a known type"))
    }

    /// The type that starts with `word`, if one does. What it leaves to a constructor's arguments is abstract or 0.
    pub fn type_named(&mut self, word: &str) -> Outcome<Option<Type>> {
        let digit = |letter: &u8| usize::from(letter - b'0');
        let (ty, suffix) = match (self.lookup(word), word.as_bytes()) {
            (Some(Symbol::Type(ty)), _) => return Ok(Some(ty.clone())),
            (Some(_), _) => return Ok(None),
            (_, b"bool") => return Ok(Some(Type::Numbers(Scalar::Bool, 1))),
            (_, b"array") => return self.array_type().map(Some),
            (_, [_, b'3', b'2']) => (Type::Numbers(Scalar::Float, 1), &word[..1]),
            (_, [b'v', b'e', b'c', width @ b'2'..=b'4', ..]) => {
                (Type::Numbers(Scalar::Float, digit(width)), &word[4..])
            }
            (_, [b'm', b'a', b't', columns @ b'2'..=b'4', b'x', rows @ b'2'..=b'4', ..]) => {
                (Type::Matrix(digit(columns), digit(rows)), &word[6..])
            }
            _ => return Ok(None),
        };
        let scalar = match suffix {
            "" if self.cursor.next == "<" => Some(self.type_argument()?.scalar()),
            "" => Some(Scalar::AbstractInt),
            _ => Scalar::from_suffix(suffix),
        };
        Ok(scalar.map(|scalar| ty.with_scalar(scalar)))
    }

    /// `<T>`
    pub fn type_argument(&mut self) -> Outcome<Type> {
        self.cursor.expect("<")?;
        let ty = self.ty()?;
        self.close_template().map(|()| ty)
    }

    pub fn close_template(&mut self) -> Outcome<()> {
        self.cursor.eat(",");
        self.cursor.expect(">")
    }

    fn array_type(&mut self) -> Outcome<Type> {
        if !self.cursor.eat("<") {
            return Ok(Type::Array(Type::Void.into(), 0));
        }
        let element = self.ty()?;
        self.cursor.expect(",")?;
        let length = self.sum()?.whole.and_then(|length| usize::try_from(length).ok());
        self.close_template()?;
        self.array_of(element, length.ok_or("an array's length must be plain arithmetic on whole numbers")?)
    }

    pub fn array_of(&self, element: Type, length: usize) -> Outcome<Type> {
        match (&element, self.language) {
            (Type::Array(..), Language::Glsl) => {
                Err("GLSL ES 3.00 has no arrays of arrays. Put the inner array in a struct".into())
            }
            _ => Ok(Type::Array(element.into(), length)),
        }
    }

    pub fn type_name(&mut self, ty: &Type) -> String {
        match (ty, self.language) {
            (Type::Void, _) => "void".into(),
            (Type::Struct(name, _), _) => name.to_string(),
            (&Type::Numbers(scalar, width), language) => {
                let (name, initial) = match scalar.concrete() {
                    Scalar::Bool => ("bool", "b"),
                    Scalar::Int => ("int", "i"),
                    Scalar::Uint => ("uint", "u"),
                    _ => ("float", ""),
                };
                match (width, language) {
                    (1, _) => name.into(),
                    (_, Language::Glsl) => format!("{initial}vec{width}"),
                    (_, Language::Hlsl) => format!("{name}{width}"),
                }
            }
            (Type::Matrix(columns, rows), Language::Glsl) if columns == rows => format!("mat{columns}"),
            // HLSL's rows hold WGSL's columns, so that indexing means the same.
            (Type::Matrix(columns, rows), _) => format!("{}{columns}x{rows}", self.either("mat", "float")),
            (Type::Array(element, length), Language::Glsl) => format!("{}[{length}]", self.type_name(element)),
            (Type::Array(element, length), Language::Hlsl) => {
                let (name, shape) = (format!("array_of_{length}_{}", self.type_name(element)), self.declared(ty, "@"));
                self.helper(&name, |name| format!("typedef {};", shape.replace('@', name)))
            }
        }
    }

    /// `name` with its type, as in a declaration.
    pub fn declared(&mut self, ty: &Type, name: &str) -> String {
        match ty {
            Type::Array(element, length) => self.declared(element, &format!("{name}[{length}]")),
            _ => format!("{} {name}", self.type_name(ty)),
        }
    }
}
