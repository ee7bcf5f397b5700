//! Tables: rows of numbers that a node makes once from its text or lists, and that its formula then reads.

use std::sync::Arc;

use glam::Vec4;

use crate::{Kind, Value};

pub type Table = Arc<[Vec4]>;

/// Makes the rows that a formula reads through its `table` argument, or says what is wrong with the inputs.
pub type TableRule = fn(&Typed) -> Result<Table, String>;

/// What is typed into a node. A table depends only on inputs that take no wire.
pub struct Typed<'a> {
    pub kind: &'a Kind,
    /// For each of the kind's inputs.
    pub values: &'a [Option<&'a Value>],
}

impl Typed<'_> {
    fn value(&self, input: &str) -> Option<&Value> {
        self.values[self.kind.input_index(input)?]
    }

    pub(crate) fn flag(&self, input: &str) -> bool {
        self.value(input) == Some(&Value::Flag(true))
    }

    pub(crate) fn text(&self, input: &str) -> &str {
        if let Some(Value::Text(text)) = self.value(input) { text } else { "" }
    }

    /// Each row of a list, filled out with zeros.
    pub(crate) fn rows(&self, input: &str, most: usize) -> Result<Vec<Vec4>, String> {
        let Some(Value::Rows(rows)) = self.value(input) else { return Ok(Vec::new()) };
        if rows.len() > most {
            return Err(format!("`{input}` has {} entries, and the limit is {most}", rows.len()));
        }
        Ok(rows.iter().map(|row| [0, 1, 2, 3].map(|place| row.get(place).copied().unwrap_or(0.0)).into()).collect())
    }
}
