//! The RON form of a scene. `syntax` cuts the text into a tree that knows its lines, `read` makes a scene of that
//! while noting every problem, and `write` prints one.

mod comments;
mod literal;
mod read;
mod syntax;
mod write;

pub(crate) use read::{Lines, read};
