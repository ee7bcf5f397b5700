//! One kind of node, and the builder that the catalogue is written with.

use std::sync::{Arc, OnceLock};

use crate::code::Declared;
use crate::{Aabb, Hooks, Input, InputType, Join, Known, Makes, ShapeRules, TableRule, Type, Value, ValueRule};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Category {
    Solid,
    Flat,
    Operator,
    Modifier,
    Value,
    Group,
}

impl Category {
    pub const ALL: [Self; 6] = [Self::Solid, Self::Flat, Self::Operator, Self::Modifier, Self::Value, Self::Group];

    pub fn label(self) -> &'static str {
        match self {
            Self::Solid => "Solids",
            Self::Flat => "2D shapes",
            Self::Operator => "Operators",
            Self::Modifier => "Modifiers",
            Self::Value => "Values",
            Self::Group => "Groups",
        }
    }
}

/// A value that comes from outside the graph, with no formula.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Time,
    Position,
    CopyIndex,
    Parameter,
    GroupInput,
}

#[derive(Clone, Copy, Debug)]
pub enum Role {
    Source(Source),
    Value,
    Shape(ShapeRules),
    /// An instance of one of the scene's groups.
    Group,
}

#[derive(Clone, Debug)]
pub struct Output {
    pub name: String,
    /// None where it follows from what is wired in.
    pub ty: Option<Type>,
    pub rule: Option<ValueRule>,
}

#[derive(Clone, Debug)]
pub struct Kind {
    pub name: String,
    pub category: Category,
    pub help: String,
    /// Other words that search finds it by.
    pub synonyms: &'static [&'static str],
    pub inputs: Vec<Input>,
    pub outputs: Vec<Output>,
    pub role: Role,
    /// WGSL functions, named as [`Hooks`] describes.
    pub formula: Arc<str>,
    pub table: Option<TableRule>,
    /// How many plain shapes its formula can be as much work as.
    pub weight: usize,
    /// What a code node says of its bounds and slope.
    pub(crate) declared: Declared,
    pub(crate) hooks: OnceLock<[Hooks; 2]>,
}

impl Kind {
    pub fn new(name: &str, category: Category, role: Role, help: &str) -> Self {
        Self {
            name: name.into(),
            category,
            help: help.into(),
            synonyms: &[],
            inputs: Vec::new(),
            outputs: Vec::new(),
            role,
            formula: "".into(),
            table: None,
            weight: 1,
            declared: Declared::default(),
            hooks: OnceLock::new(),
        }
    }

    /// The name as menus show it: "Smooth union".
    pub fn title(&self) -> String {
        let mut letters = self.name.chars().map(|letter| if letter == '_' { ' ' } else { letter });
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
    }

    pub fn input_index(&self, name: &str) -> Option<usize> {
        self.inputs.iter().position(|input| input.name == name)
    }

    pub fn input(&self, name: &str) -> Option<&Input> {
        self.inputs.iter().find(|input| input.name == name)
    }

    pub fn output_index(&self, name: &str) -> Option<usize> {
        self.outputs.iter().position(|output| output.name == name)
    }

    pub fn rules(&self) -> Option<&ShapeRules> {
        match &self.role {
            Role::Shape(rules) => Some(rules),
            _ => None,
        }
    }

    /// Whether it makes a shape out of no other. Its `center` and `rotation` are applied for it.
    pub fn is_primitive(&self) -> bool {
        self.rules().is_some() && !self.inputs.iter().any(|input| input.ty.is_shape())
    }

    pub fn hooks(&self) -> &Hooks {
        self.hooks_for(false)
    }

    pub fn hooks_for(&self, is_flat: bool) -> &Hooks {
        &self.hooks.get_or_init(|| Hooks::of(self))[usize::from(is_flat)]
    }
}

/// The builder.
impl Kind {
    pub(crate) fn shape(name: &str, category: Category, makes: Makes, help: &str) -> Self {
        let ty = match makes {
            Makes::Solid => Some(Type::Solid),
            Makes::Flat => Some(Type::Flat),
            Makes::SameAsOperands => None,
        };
        let mut kind = Self::new(name, category, Role::Shape(ShapeRules::new(makes)), help);
        kind.outputs.push(Output { name: "shape".into(), ty, rule: None });
        kind.inputs = Input::surface().into();
        if makes == Makes::Solid { kind.growth(|_| 1.0) } else { kind }
    }

    pub(crate) fn solid(name: &str, help: &str) -> Self {
        Self::shape(name, Category::Solid, Makes::Solid, help)
    }

    /// A 2D primitive, with its `center` and `rotation`.
    pub(crate) fn flat(name: &str, help: &str) -> Self {
        let turn = Input::new("rotation", InputType::Turn, Some(Value::Number(0.0)), "Degrees anticlockwise.");
        Self::shape(name, Category::Flat, Makes::Flat, help).centred().with(turn.degrees().sensitivity(1.0))
    }

    pub(crate) fn operator(name: &str, join: Join, help: &str) -> Self {
        Self::shape(name, Category::Operator, Makes::SameAsOperands, help).rule(|rules| rules.join = Some(join))
    }

    pub(crate) fn modifier(name: &str, help: &str) -> Self {
        Self::shape(name, Category::Modifier, Makes::SameAsOperands, help)
            .with(Input::shape("shape", "What to change."))
    }

    pub(crate) fn value(name: &str, help: &str) -> Self {
        Self::new(name, Category::Value, Role::Value, help)
    }

    pub(crate) fn source(name: &str, source: Source, ty: Option<Type>, help: &str) -> Self {
        let mut kind = Self::new(name, Category::Value, Role::Source(source), help);
        kind.outputs.push(Output { name: "value".into(), ty, rule: None });
        kind
    }

    /// Adds an input. A shape's `material` and `color` stay last.
    pub(crate) fn with(mut self, input: Input) -> Self {
        let place = self.rules().and(self.input_index("material")).unwrap_or(self.inputs.len());
        self.inputs.insert(place, input);
        self
    }

    pub(crate) fn centred(self) -> Self {
        let help = "Where its middle is.";
        let center = match self.category {
            Category::Flat => Input::point_2d("center", [0.0; 2], help),
            _ => Input::vector("center", [0.0; 3], help).length(),
        };
        self.with(center)
    }

    pub(crate) fn placed(self) -> Self {
        self.centred().with(Input::rotation())
    }

    /// Adds an output to a value node. With no type, it is a vector if any `Components` input is.
    pub(crate) fn gives(mut self, name: &str, ty: Option<Type>, rule: ValueRule) -> Self {
        self.outputs.push(Output { name: name.into(), ty, rule: Some(rule) });
        self
    }

    pub(crate) fn also(self, synonyms: &'static [&'static str]) -> Self {
        Self { synonyms, ..self }
    }

    pub(crate) fn formula(self, wgsl: &str) -> Self {
        Self { formula: wgsl.into(), ..self }
    }

    pub(crate) fn weight(self, weight: usize) -> Self {
        Self { weight, ..self }
    }

    pub(crate) fn tabled(self, rule: TableRule) -> Self {
        Self { table: Some(rule), ..self }
    }

    pub(crate) fn rule(mut self, set: impl FnOnce(&mut ShapeRules)) -> Self {
        if let Role::Shape(rules) = &mut self.role {
            set(rules);
        }
        self
    }

    pub(crate) fn bounds(self, rule: fn(&Known) -> Aabb) -> Self {
        self.rule(|rules| rules.bounds = rule)
    }

    pub(crate) fn level(self, rule: fn(&Known) -> f32) -> Self {
        self.rule(|rules| rules.level = rule)
    }

    pub(crate) fn influence(self, rule: fn(&Known) -> f32) -> Self {
        self.rule(|rules| rules.influence = Some(rule))
    }

    pub(crate) fn reach(self, rule: fn(&Known) -> f32) -> Self {
        self.rule(|rules| rules.reach = rule)
    }

    pub(crate) fn slope(self, rule: fn(&Known) -> f32) -> Self {
        self.rule(|rules| rules.slope = rule)
    }

    pub(crate) fn stretch(self, rule: fn(&Known) -> f32) -> Self {
        self.rule(|rules| rules.stretch = rule)
    }

    pub(crate) fn growth(self, rule: fn(&Known) -> f32) -> Self {
        self.rule(|rules| rules.growth = rule)
    }

    pub(crate) fn copies(self, rule: fn(&Known) -> f32) -> Self {
        self.rule(|rules| rules.copies = rule)
    }

    pub(crate) fn indices(self, rule: ValueRule) -> Self {
        self.rule(|rules| rules.indices = rule)
    }

    pub(crate) fn has_sheets(self, rule: fn(&Known) -> bool) -> Self {
        self.rule(|rules| rules.has_sheets = rule)
    }

    pub(crate) fn planar(self) -> Self {
        self.rule(|rules| rules.planar = true)
    }
}
