//! The document: a graph of nodes with its camera, light and materials, the edits to it, and its RON form.

mod analysis;
mod check;
mod destination;
mod edit;
mod file;
mod graph;
mod history;
mod kind_of;
pub mod layout;
pub mod limits;
pub mod memory;
mod names;
mod order;
mod problem;
pub mod random;
mod replace;
mod scene;
mod settings;
mod text;

pub use analysis::{Analysis, Flow, Link, Resolved};
pub use destination::{check_outputs, is_same_file, is_stream};
pub use edit::{Applied, Edit, Pin};
pub use file::{FileError, SceneFile};
pub use graph::{Frame, Frames, Graph, Group, GroupInput, Name, Node, Wire};
pub use history::History;
pub use kind_of::Kinds;
pub use names::fresh_name;
pub use problem::{Problem, unknown};
pub use replace::{Replacement, scratch_for, write_atomically};
pub use scene::{Parameter, Scene, VERSION};
pub use settings::{Camera, Light, Look, Material, Render};
pub use text::decode;
