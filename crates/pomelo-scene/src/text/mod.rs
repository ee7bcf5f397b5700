//! The RON form of a scene. `open` takes the steps in order: `syntax` cuts the text into a tree that knows its lines,
//! and `read` makes a scene of that while noting every problem, which `migrate` brings up to the present version.
//! `write` prints one.

mod comments;
mod literal;
mod migrate;
mod open;
mod read;
mod syntax;
mod write;

pub use open::decode;
pub(crate) use open::open_bytes;
pub(crate) use read::Lines;
