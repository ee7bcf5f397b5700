//! The inputs of a node, and the values and wires that they take.

use std::sync::Arc;

use glam::Vec3;

/// What a wire carries.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Number,
    Vector,
    Color,
    /// A 2D shape, in the XY plane.
    Flat,
    /// A 3D shape.
    Solid,
}

impl Type {
    pub fn is_shape(self) -> bool {
        matches!(self, Self::Flat | Self::Solid)
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Number => "number",
            Self::Vector => "vector",
            Self::Color => "colour",
            Self::Flat => "2D shape",
            Self::Solid => "3D shape",
        }
    }
}

/// What an input takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum InputType {
    Number,
    Vector,
    /// A number or a vector. The node gives a vector if any such input is one.
    Components,
    /// Degrees about X, then Y, then Z. The formula receives a quaternion.
    Rotation,
    /// Degrees about Z. The formula receives a quaternion.
    Turn,
    Color,
    /// A 2D or a 3D shape. All such inputs of a node must agree.
    Shape,
    Flat,
    Solid,
    /// A material id, from 0 to 65,535.
    Material,
    /// On or off. The formula receives 1 or 0.
    Flag,
    Text,
    /// A list of tuples of this many numbers.
    Rows(usize),
}

impl InputType {
    pub fn accepts(self, wire: Type) -> bool {
        match self {
            Self::Number | Self::Turn => wire == Type::Number,
            Self::Vector | Self::Components | Self::Rotation | Self::Color => !wire.is_shape(),
            Self::Shape => wire.is_shape(),
            Self::Flat => wire == Type::Flat,
            Self::Solid => wire == Type::Solid,
            Self::Material | Self::Flag | Self::Text | Self::Rows(_) => false,
        }
    }

    pub fn is_shape(self) -> bool {
        matches!(self, Self::Shape | Self::Flat | Self::Solid)
    }

    pub fn takes_wire(self) -> bool {
        self.is_shape() || self.accepts(Type::Number)
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Number | Self::Turn => "number",
            Self::Vector | Self::Rotation => "vector",
            Self::Components => "number or vector",
            Self::Color => "colour",
            Self::Shape => "shape",
            Self::Flat => "2D shape",
            Self::Solid => "3D shape",
            Self::Material => "material id",
            Self::Flag => "boolean",
            Self::Text => "text",
            Self::Rows(_) => "list",
        }
    }
}

/// A value typed into an input.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Number(f32),
    Vector(Vec3),
    Flag(bool),
    Text(Arc<str>),
    Rows(Arc<[Vec<f32>]>),
}

impl Value {
    /// The value as three components, of which a number fills all. Text and lists have none.
    pub fn components(&self) -> Option<Vec3> {
        match *self {
            Self::Number(number) => Some(Vec3::splat(number)),
            Self::Vector(vector) => Some(vector),
            Self::Flag(on) => Some(Vec3::splat(on.into())),
            Self::Text(_) | Self::Rows(_) => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    None,
    Length,
    Degrees,
    /// A whole number.
    Count,
    /// A factor on a shape's size, of which 0 leaves nothing.
    Scale,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Input {
    pub name: String,
    pub help: String,
    pub ty: InputType,
    /// Shapes have none, and neither has `color`, which does nothing until it is given.
    pub default: Option<Value>,
    /// Whether it takes a list of wires.
    pub many: bool,
    pub unit: Unit,
    /// What may be typed, and where dragging stops.
    pub range: (f32, f32),
    /// Whether less than the range may be typed too, and means the same as its lower end.
    pub takes_less: bool,
    /// Whether a vector is a point of the XY plane, with no Z.
    pub is_2d: bool,
    /// The most that a shape's distance changes per unit of this input, and for degrees, per unit of arc.
    /// Infinite where nothing is proven.
    pub sensitivity: f32,
}

impl Input {
    pub fn new(name: &str, ty: InputType, default: Option<Value>, help: &str) -> Self {
        Self {
            name: name.into(),
            help: help.into(),
            ty,
            default,
            many: false,
            unit: Unit::None,
            range: (f32::NEG_INFINITY, f32::INFINITY),
            takes_less: false,
            is_2d: false,
            sensitivity: f32::INFINITY,
        }
    }

    pub fn number(name: &str, default: f32, help: &str) -> Self {
        Self::new(name, InputType::Number, Some(Value::Number(default)), help)
    }

    /// A length that is not negative.
    pub fn size(name: &str, default: f32, help: &str) -> Self {
        Self::number(name, default, help).length().at_least(0.0)
    }

    pub fn vector(name: &str, default: [f32; 3], help: &str) -> Self {
        Self::new(name, InputType::Vector, Some(Value::Vector(default.into())), help)
    }

    pub fn point_2d(name: &str, [x, y]: [f32; 2], help: &str) -> Self {
        Self { is_2d: true, ..Self::vector(name, [x, y, 0.0], help).length() }
    }

    pub fn components(name: &str, default: f32, help: &str) -> Self {
        Self::new(name, InputType::Components, Some(Value::Number(default)), help)
    }

    pub fn rotation() -> Self {
        let help = "Degrees about the fixed X axis, then Y, then Z.";
        Self::new("rotation", InputType::Rotation, Some(Value::Vector(Vec3::ZERO)), help).degrees().sensitivity(1.8)
    }

    pub fn shape(name: &str, help: &str) -> Self {
        Self::new(name, InputType::Shape, None, help)
    }

    pub fn shapes(help: &str) -> Self {
        Self { many: true, ..Self::shape("shapes", help) }
    }

    pub fn material(name: &str, help: &str) -> Self {
        Self::new(name, InputType::Material, Some(Value::Number(0.0)), help).count().between(0.0, u16::MAX.into())
    }

    /// `material` and `color`, which every node that gives a shape has last.
    pub fn surface() -> [Self; 2] {
        [
            Self::material("material", "Other than 0, the material id of this whole shape."),
            Self::new("color", InputType::Color, None, "Overrides the material's colour, and keeps its id."),
        ]
    }

    pub fn text(name: &str, default: &str, help: &str) -> Self {
        Self::new(name, InputType::Text, Some(Value::Text(default.into())), help)
    }

    pub fn flag(name: &str, default: bool, help: &str) -> Self {
        Self::new(name, InputType::Flag, Some(Value::Flag(default)), help)
    }

    pub fn rows<const WIDTH: usize>(name: &str, default: &[[f32; WIDTH]], help: &str) -> Self {
        Self::new(name, InputType::Rows(WIDTH), Some(Value::Rows(default.iter().map(Vec::from).collect())), help)
    }

    /// A whole number from `least` to `most`, to which the formula must hold it too.
    pub fn whole(name: &str, default: u16, [least, most]: [u16; 2], help: &str) -> Self {
        Self::number(name, default.into(), help).count().between(least.into(), most.into())
    }

    pub fn seed() -> Self {
        Self::number("seed", 0.0, "Each whole number gives another pattern.").count()
    }

    /// Nothing is proven of how the distance depends on it.
    pub fn unproven(self) -> Self {
        self.sensitivity(f32::INFINITY)
    }

    pub fn length(self) -> Self {
        Self { unit: Unit::Length, sensitivity: 1.0, ..self }
    }

    pub fn degrees(self) -> Self {
        Self { unit: Unit::Degrees, ..self }
    }

    pub fn count(self) -> Self {
        Self { unit: Unit::Count, ..self }
    }

    pub fn at_least(self, low: f32) -> Self {
        self.between(low, f32::INFINITY)
    }

    pub fn between(self, low: f32, high: f32) -> Self {
        Self { range: (low, high), ..self }
    }

    pub fn sensitivity(self, sensitivity: f32) -> Self {
        Self { sensitivity, ..self }
    }

    /// What it takes, as people are told.
    pub fn type_label(&self) -> &'static str {
        if self.is_2d { "2D point" } else { self.ty.label() }
    }

    /// Its range in words, if it has one.
    pub fn range_label(&self) -> Option<String> {
        match self.range {
            (low, high) if high.is_finite() => Some(format!("from {low} to {high}")),
            (low, _) if low.is_finite() && !self.takes_less => Some(format!("{low} or more")),
            _ => None,
        }
    }

    /// A component of `value` that is out of range, if one is. A count is taken as the nearest whole number.
    pub fn out_of_range(&self, value: Vec3) -> Option<f32> {
        value.to_array().into_iter().find(|&number| {
            let taken = if self.unit == Unit::Count { (number + 0.5).floor() } else { number };
            taken > self.range.1 || taken < self.range.0 && !self.takes_less
        })
    }

    /// The nearest value that may be typed.
    pub fn nearest_valid(&self, value: Vec3) -> Vec3 {
        let held = value.map(|number| number.clamp(self.range.0, self.range.1));
        if self.is_2d { held.with_z(0.0) } else { held }
    }
}
