//! The functions of a kind's formula, and what each of their parameters is given.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use crate::wgsl::{self, Item, Library, Token};
use crate::{InputType, Kind, Role, library};

/// What a parameter receives, which its name decides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binding {
    /// The name of one of the kind's inputs. One that takes a 2D shape gives that shape's disc: see [`Hooks::disc`].
    Input(usize),
    /// `p`: the point, in this node's space.
    Point,
    /// `a` and `b`: the operands' distances.
    Operand(usize),
    /// `low` and `high`: the corners of the operand's bounds.
    Corner(usize),
    /// `level`: the distance from the operand up to which its bounds hold, and its copies must be told apart.
    Level,
    /// `cell`: which copy is being visited.
    Cell,
    /// `table`: the rows made by the kind's table rule, for `rows(table)` and `row(table, i)`.
    Table,
    /// `time`: the scene's time, in seconds.
    Time,
}

#[derive(Clone, Debug)]
pub struct Param {
    pub binding: Binding,
    pub name: String,
    /// 1 for `f32`, up to 4 for `vec4f`.
    pub width: usize,
}

#[derive(Debug)]
pub struct Function {
    pub name: String,
    pub params: Vec<Param>,
    pub width: usize,
    /// All that it uses, and last itself.
    pub items: Vec<Arc<Item>>,
    /// The one expression that it returns, if that reads better in place than a call does.
    pub inline: Option<String>,
    /// The same for functions with the same text.
    pub id: u64,
}

fn width_of(ty: &str) -> usize {
    ty.strip_prefix("vec").and_then(|rest| rest.chars().next()?.to_digit(10)).map_or(1, |width| width as usize)
}

impl Function {
    /// # Panics
    /// If a parameter's name means nothing for `kind`.
    pub(crate) fn read(name: &str, library: &Library, kind: Option<&Kind>) -> Option<Arc<Self>> {
        let pieces = wgsl::tokens(&library.get(name)?.text).filter(|(token, _)| *token != Token::Comment);
        let text: String = pieces.map(|(_, piece)| piece).collect();
        let (head, body) = text.split_once('{')?;
        let (declared, result) = head.split_once('(')?.1.rsplit_once("->")?;
        let params: Vec<_> = (declared.split(',').filter_map(|param| param.split_once(':')).enumerate())
            .map(|(index, (name, ty))| Param {
                binding: kind.map_or(Binding::Input(index), |kind| binding_of(name.trim(), kind)),
                name: name.trim().into(),
                width: width_of(ty.trim()),
            })
            .collect();
        let inline = (body.trim().strip_prefix("return ").and_then(|rest| rest.split_once(';')))
            .map(|(expression, _)| expression.to_owned())
            .filter(|expression| {
                let uses = |param: &Param| wgsl::words(expression).filter(|word| *word == param.name).count();
                expression.len() <= 32 && params.iter().all(|param| uses(param) <= 1) && !name.starts_with("sd_")
            });
        let items = library.needed_by([name]);
        let mut hasher = DefaultHasher::new();
        items.hash(&mut hasher);
        let (width, id) = (width_of(result.trim()), hasher.finish());
        Some(Arc::new(Self { name: name.into(), params, width, items, inline, id }))
    }
}

fn binding_of(name: &str, kind: &Kind) -> Binding {
    let has_value = |&index: &usize| !matches!(kind.inputs[index].ty, InputType::Shape | InputType::Solid);
    match (kind.input_index(name).filter(has_value), name) {
        (Some(index), _) => Binding::Input(index),
        (None, "p") => Binding::Point,
        (None, "a") => Binding::Operand(0),
        (None, "b") => Binding::Operand(1),
        (None, "low") => Binding::Corner(0),
        (None, "high") => Binding::Corner(1),
        (None, "level") => Binding::Level,
        (None, "cell") => Binding::Cell,
        (None, "table") => Binding::Table,
        (None, "time") => Binding::Time,
        _ => panic!("`{}` has no input `{name}`", kind.name),
    }
}

/// The functions that a formula can define, for a kind named `x`. Each takes whichever [`Binding`]s it needs.
/// For 2D shapes, a function whose name ends in `_2d` takes the place of the one without.
#[derive(Clone, Debug, Default)]
pub struct Hooks {
    /// `sd_x` for a primitive, `op_x` for any other shape. Without one, the operand's distance passes through.
    /// A kind that makes copies gets the distance to the nearest of them.
    pub distance: Option<Arc<Function>>,
    /// `x_share`: how much of an operator's surface belongs to `b`, from 0 to 1. Over a half, `b` gives the id.
    pub share: Option<Arc<Function>>,
    /// `x_space`: the point at which the operands are evaluated.
    pub space: Option<Arc<Function>>,
    /// `x_second_space`: the same for the second operand, where that differs.
    pub second_space: Option<Arc<Function>>,
    /// `x_first` and `x_last`: the corners of the block of cells whose copies can be nearest.
    pub cells: Option<[Arc<Function>; 2]>,
    /// `x_index`: what `copy_index` gives in a cell. Without one, it gives that of the next repeat out.
    pub index: Option<Arc<Function>>,
    /// `x_gap`: the distance `a`, held to one within which no unvisited copy lies. Used when the copies differ, so that
    /// a small one cannot hide a large neighbour. It must leave distances up to `level` as they are.
    pub gap: Option<Arc<Function>>,
    /// `x_disc`: a 2D shape's middle in X and Y, and in Z the most by which its distance goes below 0, or `EMPTY`.
    /// A modifier is given its operand's as `a`, which it keeps if it has no such function.
    pub disc: Option<Arc<Function>>,
    /// `x_<output>` for each output of a value node: for numbers, then for vectors. They differ where the formula
    /// is written with the type `T`.
    pub outputs: Vec<[Arc<Function>; 2]>,
}

impl Hooks {
    /// For 3D shapes, then for 2D ones.
    pub(crate) fn of(kind: &Kind) -> [Self; 2] {
        let mut library = library().clone();
        library.add(items_of(kind));
        let read = |function: &str| Function::read(function, &library, Some(kind));
        [
            Self::named(kind, |function| read(&function)),
            Self::named(kind, |function| read(&format!("{function}_2d")).or_else(|| read(&function))),
        ]
    }

    fn named(kind: &Kind, read: impl Fn(String) -> Option<Arc<Function>>) -> Self {
        let name = &kind.name;
        match kind.role {
            Role::Shape(_) => Self {
                distance: read(format!("{}_{name}", if kind.is_primitive() { "sd" } else { "op" })),
                share: read(format!("{name}_share")),
                space: read(format!("{name}_space")),
                second_space: read(format!("{name}_second_space")),
                cells: read(format!("{name}_first")).zip(read(format!("{name}_last"))).map(Into::into),
                index: read(format!("{name}_index")),
                gap: read(format!("{name}_gap")),
                disc: read(format!("{name}_disc")),
                outputs: Vec::new(),
            },
            Role::Value => {
                let forms = |output: &str| {
                    let plain = read(format!("{name}_{output}")).expect("each output has a function");
                    [plain.clone(), read(format!("{name}_{output}3")).unwrap_or(plain)]
                };
                Self { outputs: kind.outputs.iter().map(|output| forms(&output.name)).collect(), ..Self::default() }
            }
            Role::Source(_) | Role::Group => Self::default(),
        }
    }
}

/// The declarations of a kind's formula. A value's function written with the type `T` becomes two.
pub(crate) fn items_of(kind: &Kind) -> Vec<Arc<Item>> {
    let instance = |item: &Item, ty: &str, suffix: &str| {
        let name = format!("{}{suffix}", item.name);
        let text = wgsl::replace_words(&item.text, |word| match word {
            "T" => Some(ty),
            _ => (word == item.name).then_some(name.as_str()),
        });
        Arc::new(Item { name, text })
    };
    let is_generic = |item: &Item| matches!(kind.role, Role::Value) && wgsl::words(&item.text).any(|word| word == "T");
    (wgsl::items(&kind.formula).into_iter())
        .flat_map(|item| match is_generic(&item) {
            true => vec![instance(&item, "f32", ""), instance(&item, "vec3f", "3")],
            false => vec![item],
        })
        .collect()
}
