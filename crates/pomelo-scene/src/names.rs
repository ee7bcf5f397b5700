//! Names that are not taken yet.

use rustc_hash::FxHashMap;

use crate::Name;

/// `wanted`, or else the first of "wanted 2", "wanted 3", … that is not taken.
pub fn fresh_name(wanted: &str, is_taken: impl Fn(&str) -> bool) -> Name {
    Namer::default().fresh(wanted, is_taken)
}

/// Remembers how far it has counted, so that naming thousands of copies stays linear.
#[derive(Default)]
pub(crate) struct Namer(FxHashMap<String, usize>);

impl Namer {
    pub fn fresh(&mut self, wanted: &str, is_taken: impl Fn(&str) -> bool) -> Name {
        let numbered = wanted.rsplit_once(' ').filter(|(_, number)| number.parse::<u32>().is_ok());
        let stem = numbered.map_or(wanted, |(stem, _)| stem);
        let count = self.0.entry(stem.into()).or_insert(1);
        let mut name = wanted.to_owned();
        while is_taken(&name) {
            *count += 1;
            name = format!("{stem} {count}");
        }
        name.into()
    }
}
