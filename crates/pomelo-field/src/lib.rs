//! A scene as a distance field.
//!
//! [`Program::lower`] turns the graph into a flat list of typed operations. [`Program::at`] computes all that is the
//! same at every point, and finds the bounds and slopes. A [`Tape`] orders the rest for an interpreter, which is the
//! [`Evaluator`] on the CPU, and a shader on the GPU. Both can prune a tape to what matters inside a small cell.

mod analysis;
mod cast;
mod companies;
mod evaluate;
mod floor;
mod frame;
mod isolate;
mod kept;
mod kernel;
mod lattice;
mod leaf;
mod lower;
mod place;
mod program;
mod prune;
mod schedule;
mod setup;
mod tape;
mod walk;
mod warnings;

pub use analysis::{Beyond, Extent, Facts, Fence};
pub use cast::{Caster, Ray, Sighting};
pub use evaluate::{Evaluator, Pruned, Surface, Surfaces};
pub use floor::Floor;
pub use frame::Frame;
pub use kernel::{Kernel, KernelError};
pub use lattice::Lattice;
pub use leaf::Leaf;
pub use lower::MAX_NODE_USES;
pub use program::{Action, Call, Form, Id, NodeUse, Op, Program, Purpose, Rate, Shape};
pub use prune::{Choice, Entry, Needs, lanes_of};
pub use setup::{Lighting, Setup, View};
pub use tape::{Instruction, Step, Tape};
