//! The catalogue: what each kind of node is.
//!
//! A [`Kind`] holds a node's name, inputs, help, WGSL formula and the rules for its bounds and slope. Menus, shaders,
//! CPU evaluation, the reference page and the tests all derive from it. docs/adding-a-node.md shows how to write one.

mod aabb;
mod catalogue;
pub mod code;
mod formula;
mod input;
mod kind;
mod kinds;
mod memo;
mod outline;
mod rules;
mod span;
mod spline;
mod table;
pub mod wgsl;

pub use aabb::Aabb;
pub use catalogue::{catalogue, find, helper, library};
pub use formula::{Binding, Function, Hooks, Param};
pub use input::{Input, InputType, Type, Unit, Value};
pub use kind::{Category, Kind, Output, Role, Source};
pub use rules::{Join, Known, Makes, ShapeRules, UNPROVEN_SLOPE, ValueRule, euler};
pub use span::Span;
pub use table::{Table, TableRule, Typed};

/// The distance of a shape with nothing in it.
pub const EMPTY_DISTANCE: f32 = 1e10;

/// Starts the name of everything that a code node declares.
pub const USER_CODE_PREFIX: &str = "user_";

/// The most copies of a shape that one point visits, as in helpers.wgsl.
pub const MAX_COPIES: f32 = 4096.0;
