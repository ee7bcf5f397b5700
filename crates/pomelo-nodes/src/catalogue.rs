//! Looking up kinds and the WGSL that they share.

use std::sync::{Arc, LazyLock};

use rustc_hash::FxHashMap;

use crate::formula::items_of;
use crate::wgsl::{self, Library};
use crate::{Function, Kind, kinds};

/// Every built-in kind, in the order of the menus.
pub fn catalogue() -> &'static [Arc<Kind>] {
    static ALL: LazyLock<Vec<Arc<Kind>>> = LazyLock::new(|| {
        let mut all: Vec<_> = kinds::all().map(Arc::new).collect();
        all.sort_by_key(|kind| kind.category);
        all
    });
    &ALL
}

pub fn find(name: &str) -> Option<&'static Arc<Kind>> {
    static BY_NAME: LazyLock<FxHashMap<&str, &Arc<Kind>>> =
        LazyLock::new(|| catalogue().iter().map(|kind| (kind.name.as_str(), kind)).collect());
    BY_NAME.get(name).copied()
}

/// The shared helpers and every built-in formula. Any formula may call into it.
pub fn library() -> &'static Library {
    static LIBRARY: LazyLock<Library> = LazyLock::new(|| {
        let mut library = Library::default();
        library.add(wgsl::items(include_str!("helpers.wgsl")));
        library.add(catalogue().iter().flat_map(|kind| items_of(kind)));
        library
    });
    &LIBRARY
}

/// One of the functions of helpers.wgsl.
///
/// # Panics
/// If there is none of that name.
pub fn helper(name: &str) -> &'static Arc<Function> {
    static HELPERS: LazyLock<Vec<Arc<Function>>> = LazyLock::new(|| {
        let items = wgsl::items(include_str!("helpers.wgsl"));
        items.iter().filter_map(|item| Function::read(&item.name, library(), None)).collect()
    });
    HELPERS.iter().find(|function| function.name == name).expect("the helper is in helpers.wgsl")
}
