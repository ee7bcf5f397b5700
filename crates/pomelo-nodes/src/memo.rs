//! Remembers costly results by their input, since a scene is lowered again after every edit.

use std::borrow::Borrow;
use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

/// It starts afresh once its keys add up to this many bytes, each counting as at least [`LEAST_COST`].
const BUDGET: usize = 8 << 20;
const LEAST_COST: usize = 4 << 10;
/// Lowering a scene asks for all that it needs. So what has not been asked for in this many times as many requests as
/// there are results belongs to an earlier state of the scene, and is forgotten.
const PATIENCE: usize = 8;

struct Kept<V> {
    value: V,
    cost: usize,
    last_request: usize,
}

/// With the number of requests so far.
pub struct Memo<K, V>(Mutex<(BTreeMap<K, Kept<V>>, usize)>);

impl<K: Ord, V: Clone> Memo<K, V> {
    pub const fn new() -> Self {
        Self(Mutex::new((BTreeMap::new(), 0)))
    }

    pub fn get<Q: ToOwned<Owned = K> + Ord + ?Sized>(&self, key: &Q, make: impl FnOnce() -> V) -> V
    where
        K: Borrow<Q>,
    {
        let lock = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        {
            let (all, requests) = &mut *lock();
            *requests += 1;
            if let Some(kept) = all.get_mut(key) {
                kept.last_request = *requests;
                return kept.value.clone();
            }
        }
        let value = make();
        let (all, requests) = &mut *lock();
        let oldest = requests.saturating_sub(PATIENCE * all.len().max(PATIENCE));
        all.retain(|_, kept| kept.last_request >= oldest);
        if all.values().map(|kept| kept.cost).sum::<usize>() > BUDGET {
            all.clear();
        }
        let cost = size_of_val(key).max(LEAST_COST);
        all.insert(key.to_owned(), Kept { value: value.clone(), cost, last_request: *requests });
        value
    }
}
