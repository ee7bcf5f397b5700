//! Something wrong with a scene, and where.

use std::fmt;

use crate::Name;

#[derive(Clone, Debug, Default, PartialEq, Eq, thiserror::Error)]
pub struct Problem {
    pub message: String,
    /// The line of the file, counted from 1, where the scene came from one.
    pub line: Option<usize>,
    /// The group that holds `node`, if any does.
    pub group: Option<Name>,
    pub node: Option<Name>,
    /// The input of `node`, or else the setting, that is at fault.
    pub field: Option<Name>,
    /// For a code node, the line of its code that is at fault, counted from 1.
    pub code_line: Option<usize>,
}

impl Problem {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), ..Self::default() }
    }

    pub fn on_node(self, group: Option<&Name>, node: &Name) -> Self {
        Self { group: group.cloned(), node: Some(node.clone()), ..self }
    }

    pub fn in_group(self, group: Option<&Name>) -> Self {
        Self { group: group.cloned(), ..self }
    }

    pub fn at_field(self, field: &str) -> Self {
        Self { field: Some(field.into()), ..self }
    }
}

/// Says that `name` is no known `what`, and which of the `valid` names is nearest to it.
pub fn unknown<S: AsRef<str>>(what: &str, name: &str, valid: impl IntoIterator<Item = S>) -> String {
    const LONGEST: usize = 80;
    // Comparing two names takes the product of their lengths, and a scene may have very many.
    let mut work_left = 10_000_000usize;
    let typed = name.to_lowercase();
    let comparable = valid.into_iter().filter(|valid| valid.as_ref().len().max(name.len()) <= LONGEST);
    let scored = comparable.map_while(|valid| {
        work_left = work_left.checked_sub(name.len() * valid.as_ref().len())?;
        Some((strsim::osa_distance(&typed, &valid.as_ref().to_lowercase()), valid))
    });
    match scored.min_by_key(|(distance, _)| *distance) {
        Some((_, nearest)) => format!("unknown {what} {name:?}; did you mean {:?}?", nearest.as_ref()),
        None => format!("unknown {what} {name:?}"),
    }
}

/// The first problems found. The rest are only counted, since finding a nearest name takes time.
#[derive(Debug, Default)]
pub(crate) struct Problems {
    found: Vec<Problem>,
    more: usize,
}

impl Problems {
    const MOST: usize = 50;

    pub fn add(&mut self, problem: impl FnOnce() -> Problem) {
        match self.found.len() < Self::MOST {
            true => self.found.push(problem()),
            false => self.more += 1,
        }
    }

    pub fn finish(mut self) -> Vec<Problem> {
        if self.more > 0 {
            self.found.push(Problem::new(format!("and {} more problems", self.more)));
        }
        self.found
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match (&self.node, &self.group) {
            (Some(node), Some(group)) => write!(out, "node {node:?} in group {group:?}: ")?,
            (Some(node), None) => write!(out, "node {node:?}: ")?,
            (None, Some(group)) => write!(out, "group {group:?}: ")?,
            (None, None) => {}
        }
        out.write_str(&self.message)
    }
}
