//! Keeping the bakes that were read last, within a budget.

use super::Bake;
use crate::parallel::lock;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

const DEFAULT_MIB: u32 = 512;

/// A world's identity, and a site's cell.
type Key = (u64, [i64; 2]);

#[derive(Debug)]
pub(crate) struct Cache {
    budget: u64,
    shelf: Mutex<Shelf>,
    /// For a preview, the only bakes that it ever has.
    pub fixed: Option<Vec<Arc<Bake>>>,
}

#[derive(Debug, Default)]
struct Shelf {
    slots: BTreeMap<Key, Slot>,
    clock: u64,
    bytes: u64,
}

#[derive(Debug, Default)]
struct Slot {
    /// Locked while it is made, so that other threads wait for it instead of making it too.
    bake: Arc<Mutex<Option<Arc<Bake>>>>,
    last_read: u64,
    /// 0 until it is made.
    bytes: u64,
}

impl Default for Cache {
    fn default() -> Self {
        Self::new(DEFAULT_MIB)
    }
}

impl Cache {
    pub fn new(mib: u32) -> Self {
        Self { budget: u64::from(mib) << 20, shelf: Mutex::default(), fixed: None }
    }

    pub fn fixed(bakes: Vec<Arc<Bake>>) -> Self {
        Self { fixed: Some(bakes), ..Self::new(0) }
    }

    /// `make` must not use `rayon`: this thread could then steal a job that waits for the bake.
    pub(super) fn get(&self, key: Key, make: impl FnOnce() -> Option<Bake>) -> Option<Arc<Bake>> {
        let holder = {
            let Shelf { slots, clock, .. } = &mut *lock(&self.shelf);
            let slot = slots.entry(key).or_default();
            *clock += 1;
            slot.last_read = *clock;
            Arc::clone(&slot.bake)
        };
        let mut held = lock(&holder);
        if held.is_none() {
            let bake = held.insert(Arc::new(make()?));
            self.admit(key, bake.bytes() as u64);
        }
        held.clone()
    }

    fn admit(&self, key: Key, size: u64) {
        let Shelf { slots, bytes, .. } = &mut *lock(&self.shelf);
        slots.entry(key).and_modify(|slot| slot.bytes = size);
        *bytes += size;
        while *bytes > self.budget {
            let others = slots.iter().filter(|(other, slot)| **other != key && slot.bytes > 0);
            let Some((&oldest, _)) = others.min_by_key(|(_, slot)| slot.last_read) else { return };
            *bytes -= slots.remove(&oldest).map_or(0, |slot| slot.bytes);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::sync::atomic::{AtomicUsize, Ordering};

    fn read(cache: &Cache, site: i64, made: &AtomicUsize) {
        let make = || {
            made.fetch_add(1, Ordering::Relaxed);
            std::thread::yield_now();
            Some(Bake { data: vec![0.0; 100_000], ..Bake::empty() })
        };
        assert!(cache.get((0, [site, 0]), make).is_some());
    }

    #[test]
    #[cfg(not(target_arch = "wasm32"))]
    fn a_bake_is_made_once_when_many_threads_ask() {
        let (cache, made) = (Cache::default(), AtomicUsize::new(0));
        std::thread::scope(|scope| {
            (0..16).for_each(|_| drop(scope.spawn(|| read(&cache, 0, &made))))
        });
        assert_eq!(made.into_inner(), 1);
    }

    #[test]
    fn the_bake_that_was_read_longest_ago_makes_room() {
        // Two bakes of 400 kB fit in 1 MiB.
        let (cache, made) = (Cache::new(1), AtomicUsize::new(0));
        for (site, total) in [(0, 1), (1, 2), (0, 2), (2, 3), (0, 3), (1, 4)] {
            read(&cache, site, &made);
            assert_eq!(made.load(Ordering::Relaxed), total, "after site {site}");
        }
    }
}
