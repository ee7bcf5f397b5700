//! The document: a graph of nodes with its camera, light and materials, the edits to it, and its RON form.

mod graph;
mod problem;
mod scene;
mod settings;

pub use graph::{Graph, Group, GroupInput, Name, Node, Wire};
pub use problem::Problem;
pub use scene::{Parameter, Scene, VERSION};
pub use settings::{Camera, Light, Look, Material, Render};
