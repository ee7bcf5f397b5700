//! Remembers costly results by their input, since a scene is lowered again after every edit.

use std::borrow::Borrow;
use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

/// It starts afresh once its keys add up to this many bytes, each counting as at least [`LEAST_COST`].
const BUDGET: usize = 8 << 20;
const LEAST_COST: usize = 4 << 10;

pub struct Memo<K, V>(Mutex<(BTreeMap<K, V>, usize)>);

impl<K: Ord, V: Clone> Memo<K, V> {
    pub const fn new() -> Self {
        Self(Mutex::new((BTreeMap::new(), 0)))
    }

    pub fn get<Q: ToOwned<Owned = K> + Ord + ?Sized>(&self, key: &Q, make: impl FnOnce() -> V) -> V
    where
        K: Borrow<Q>,
    {
        let lock = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(value) = lock().0.get(key) {
            return value.clone();
        }
        let value = make();
        let (values, spent) = &mut *lock();
        if *spent > BUDGET {
            (*values, *spent) = Default::default();
        }
        *spent += size_of_val(key).max(LEAST_COST);
        values.insert(key.to_owned(), value.clone());
        value
    }
}
