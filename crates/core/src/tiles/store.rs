//! A least-recently-used cache of tiles with a memory budget, which also keeps two threads from
//! making the same tile.
//!
//! The cache has 64 shards, and a read takes one shared lock. Only making and adding a tile take
//! the lock of the bookkeeping, and never for the length of the work.

use super::{DiskCache, Tile, TileId, Worth};
use crate::base::{Progress, lock};
use landform_noise::engine::Isa;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Condvar, Mutex, OnceLock, PoisonError, RwLock};
use std::thread::{self, ThreadId};
use std::time::Duration;

const DEFAULT_MIB: u32 = 512;
/// Tiles map to a square of shards with this side, so that neighbours never share a shard.
const SHARD_SIDE: usize = 8;
/// Summaries outlast all other tiles while they take less than one part in this many of the budget.
const SUMMARY_PARTS: u64 = 8;
/// Results outlast the tiles that they are made from while they take less than this many quarters of the budget.
const RESULT_QUARTERS: u64 = 3;
/// Scratch tiles take at most this many bytes, which hold those of a view's latest stages.
const SCRATCH_BYTES: u64 = 20 << 20;
/// The most evicted tiles that are remembered, to count those that are made again.
const MAX_REMEMBERED: usize = 1 << 14;
/// How often a thread that waits for another's tile checks whether it should go on waiting.
const POLL_INTERVAL: Duration = Duration::from_millis(20);

/// The memory use and the activity of the tile cache that a `Loader`'s worlds share.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TileUsage {
    /// The bytes of the tiles that are cached.
    pub bytes: u64,
    /// How many tiles have been made so far.
    pub made: u64,
    /// How many of those had been made before, and were dropped for want of memory.
    pub remade: u64,
    /// How many tiles have been read from the cache on disk.
    pub loaded: u64,
    /// How many tiles are being made now.
    pub making: usize,
}

impl TileUsage {
    /// Advice for the user, if so many tiles are made again that a greater budget would save much time.
    pub fn warning(&self) -> Option<String> {
        /// Fewer than this take no time worth a word.
        const MIN_REMADE: u64 = 16;
        let Self { made, remade, .. } = *self;
        (remade >= MIN_REMADE && 4 * remade >= made).then(|| {
            format!("{remade} of {made} tiles were made again, since the memory for them is too small; allow more, or add a cache on disk")
        })
    }
}

/// The tile cache.
pub struct Store {
    /// The memory budget in bytes. It is `None` for a preview, which neither gains nor loses a
    /// tile.
    budget: Option<u64>,
    /// The instruction set that the tiles are made with.
    isa: Isa,
    disk: Option<Arc<DiskCache>>,
    shards: Vec<Shard>,
    /// A logical clock. It advances only with each new tile, so that repeated reads in between
    /// write nothing.
    clock: AtomicU64,
    bookkeeping: Mutex<Bookkeeping>,
    claim_ended: Condvar,
}

/// One part of the cache, aligned to a cache line to avoid false sharing.
#[derive(Default)]
#[repr(align(64))]
struct Shard(RwLock<BTreeMap<TileId, Entry>>);

struct Entry {
    tile: Arc<dyn Tile>,
    last_read: AtomicU64,
}

/// The state that all shards share. A thread that needs this lock and a shard's takes this one
/// first.
#[derive(Default)]
struct Bookkeeping {
    made: u64,
    remade: u64,
    loaded: u64,
    /// The latest tiles to be evicted.
    evicted: BTreeSet<TileId>,
    /// The tiles of each [`Worth`].
    queues: [Queue; 4],
    claims: BTreeMap<TileId, Arc<Claim>>,
}

/// Some of the cached tiles, in the order of their eviction.
#[derive(Default)]
struct Queue {
    bytes: u64,
    /// Each tile, with a time at or before its last read.
    ages: BinaryHeap<Reverse<(u64, TileId)>>,
}

/// The record that a thread is making a tile.
struct Claim {
    thread: ThreadId,
    /// Incremented before and after each call of the user's progress callback, so it is odd during
    /// one.
    calls: AtomicU64,
    result: OnceLock<Arc<dyn Tile>>,
}

/// Releases a claim when dropped, even if the work panics.
struct ClaimGuard<'a> {
    store: &'a Store,
    id: TileId,
    claim: Arc<Claim>,
}

/// What a thread that wants a tile should do.
enum Lookup<'a> {
    Found(Arc<dyn Tile>),
    /// Make the tile. Without a guard, another claim exists, but waiting for it could deadlock.
    Make(Option<ClaimGuard<'a>>),
}

impl Default for Store {
    fn default() -> Self {
        Self::new(DEFAULT_MIB)
    }
}

impl std::fmt::Debug for Store {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Store").field("budget", &self.budget).finish_non_exhaustive()
    }
}

impl Store {
    pub fn new(mib: u32) -> Self {
        Self {
            budget: Some(u64::from(mib) << 20),
            isa: Isa::chosen(),
            disk: None,
            shards: (0..SHARD_SIDE * SHARD_SIDE).map(|_| Shard::default()).collect(),
            clock: AtomicU64::new(0),
            bookkeeping: Mutex::default(),
            claim_ended: Condvar::new(),
        }
    }

    /// An empty store with the same budget, whose tiles are made with another instruction set.
    pub fn empty_with_isa(&self, isa: Isa) -> Self {
        Self { budget: self.budget, isa, ..Self::new(0) }
    }

    /// An empty store like this one, with another budget.
    pub fn empty_with_budget(&self, mib: u32) -> Self {
        Self { isa: self.isa, disk: self.disk.clone(), ..Self::new(mib) }
    }

    /// An empty store like this one, which also keeps its tiles on the disk.
    pub fn empty_with_disk(&self, disk: DiskCache) -> Self {
        Self { disk: Some(Arc::new(disk)), ..self.empty_with_isa(self.isa) }
    }

    pub(super) fn disk(&self) -> Option<&DiskCache> {
        self.disk.as_deref()
    }

    pub(super) fn count_load(&self) {
        lock(&self.bookkeeping).loaded += 1;
    }

    pub(super) fn count_made(&self, id: TileId) {
        let mut bookkeeping = lock(&self.bookkeeping);
        bookkeeping.made += 1;
        bookkeeping.remade += u64::from(bookkeeping.evicted.remove(&id));
    }

    pub fn isa(&self) -> Isa {
        self.isa
    }

    /// The store of a preview: it is sealed, so it only ever has these tiles.
    pub fn sealed(tiles: impl IntoIterator<Item = (TileId, Arc<dyn Tile>)>) -> Self {
        let store = Self { budget: None, ..Self::new(0) };
        tiles.into_iter().for_each(|(id, tile)| drop(store.insert(id, tile)));
        store
    }

    pub(crate) fn is_sealed(&self) -> bool {
        self.budget.is_none()
    }

    pub fn budget(&self) -> u64 {
        self.budget.unwrap_or(u64::MAX)
    }

    pub fn usage(&self) -> TileUsage {
        let bookkeeping = lock(&self.bookkeeping);
        TileUsage {
            bytes: bookkeeping.queues.iter().map(|queue| queue.bytes).sum(),
            made: bookkeeping.made,
            remade: bookkeeping.remade,
            loaded: bookkeeping.loaded,
            making: bookkeeping.claims.len(),
        }
    }

    fn shard(&self, id: TileId) -> &RwLock<BTreeMap<TileId, Entry>> {
        let [column, row] = id.address.index().map(|index| index as usize % SHARD_SIDE);
        &self.shards[row * SHARD_SIDE + column].0
    }

    pub(super) fn find(&self, id: TileId) -> Option<Arc<dyn Tile>> {
        let shard = self.shard(id).read().unwrap_or_else(PoisonError::into_inner);
        let entry = shard.get(&id)?;
        let now = self.clock.load(Relaxed);
        if entry.last_read.load(Relaxed) != now {
            entry.last_read.store(now, Relaxed);
        }
        Some(Arc::clone(&entry.tile))
    }

    pub(super) fn is_claimed(&self, id: TileId) -> bool {
        lock(&self.bookkeeping).claims.contains_key(&id)
    }

    /// Makes a tile, unless it is cached or another thread is making it. `None` if cancelled.
    /// `make` is also told whether it may wait for another maker, which otherwise may be waiting for it.
    pub(super) fn make(
        &self,
        id: TileId,
        make: impl FnOnce(Progress<'_>, bool) -> Option<Arc<dyn Tile>>,
        progress: Progress<'_>,
    ) -> Option<Arc<dyn Tile>> {
        let guard = match self.find_or_claim(id, progress)? {
            Lookup::Found(tile) => return Some(tile),
            Lookup::Make(guard) => guard,
        };
        let count_call = || guard.as_ref().map(|guard| guard.claim.calls.fetch_add(1, Relaxed));
        let made_elsewhere = OnceLock::new();
        let report = |share| {
            count_call();
            let goes_on = progress(share);
            count_call();
            self.find(id).map(|tile| made_elsewhere.set(tile));
            goes_on && made_elsewhere.get().is_none()
        };
        let Some(tile) = make(&report, guard.is_some()) else { return made_elsewhere.into_inner() };
        let tile = self.insert(id, tile);
        guard.map(|guard| guard.claim.result.set(Arc::clone(&tile)));
        Some(tile)
    }

    /// Finds or claims a tile, and waits while another thread makes it. It never waits for the
    /// user's callback, which may be waiting for this very thread. `None` if cancelled.
    fn find_or_claim(&self, id: TileId, progress: Progress<'_>) -> Option<Lookup<'_>> {
        let thread = thread::current().id();
        let mut calls_before = None;
        loop {
            let mut bookkeeping = lock(&self.bookkeeping);
            if let Some(tile) = self.find(id) {
                return Some(Lookup::Found(tile));
            }
            let Some(other) = bookkeeping.claims.get(&id).cloned() else {
                let claim =
                    Arc::new(Claim { thread, calls: AtomicU64::new(0), result: OnceLock::new() });
                bookkeeping.claims.insert(id, Arc::clone(&claim));
                return Some(Lookup::Make(Some(ClaimGuard { store: self, id, claim })));
            };
            let calls = other.calls.load(Relaxed);
            if other.thread == thread || calls % 2 == 1 && calls_before == Some(calls) {
                return Some(Lookup::Make(None));
            }
            calls_before = Some(calls);
            let is_on = |bookkeeping: &mut Bookkeeping| {
                bookkeeping.claims.get(&id).is_some_and(|now| Arc::ptr_eq(now, &other))
            };
            drop(self.claim_ended.wait_timeout_while(bookkeeping, POLL_INTERVAL, is_on));
            if let Some(tile) = other.result.get() {
                return Some(Lookup::Found(Arc::clone(tile)));
            }
            progress(0.0).then_some(())?;
        }
    }

    /// Caches a tile and returns it, or returns the equal tile that was cached already.
    pub(super) fn insert(&self, id: TileId, tile: Arc<dyn Tile>) -> Arc<dyn Tile> {
        let mut bookkeeping = lock(&self.bookkeeping);
        if let Some(known) = self.find(id) {
            return known;
        }
        // The tile is newer than all reads so far, and older than all to come.
        let now = self.clock.fetch_add(2, Relaxed) + 1;
        let entry = Entry { tile: Arc::clone(&tile), last_read: AtomicU64::new(now) };
        self.shard(id).write().unwrap_or_else(PoisonError::into_inner).insert(id, entry);
        let queue = &mut bookkeeping.queues[tile.worth() as usize];
        queue.bytes += tile.bytes() as u64;
        queue.ages.push(Reverse((now, id)));
        self.evict(&mut bookkeeping);
        tile
    }

    /// Evicts tiles until the budget is met, or all that are left are in use.
    fn evict(&self, Bookkeeping { queues, evicted, .. }: &mut Bookkeeping) {
        if evicted.len() >= MAX_REMEMBERED {
            evicted.clear();
        }
        let budget = self.budget();
        let scratch = &mut queues[Worth::Scratch as usize];
        while scratch.bytes > SCRATCH_BYTES && self.evict_oldest(scratch).is_some() {}
        let reserves = [0, budget / 4 * RESULT_QUARTERS, 0, budget / SUMMARY_PARTS];
        let mut is_in_use = [false; 4];
        while queues.iter().map(|queue| queue.bytes).sum::<u64>() > budget {
            let open =
                (0..queues.len()).filter(|&at| !is_in_use[at] && queues[at].bytes > reserves[at]);
            let Some(oldest) = open.max_by_key(|&at| queues[at].ages.peek()) else { return };
            match self.evict_oldest(&mut queues[oldest]) {
                Some(id) => drop(evicted.insert(id)),
                None => is_in_use[oldest] = true,
            }
        }
    }

    /// Evicts the least recently read tile of a queue. Tiles in use stay, since dropping them would free
    /// nothing.
    fn evict_oldest(&self, queue: &mut Queue) -> Option<TileId> {
        loop {
            let Reverse((age, id)) = queue.ages.pop()?;
            let mut shard = self.shard(id).write().unwrap_or_else(PoisonError::into_inner);
            let entry = &shard[&id];
            let now = self.clock.load(Relaxed);
            if Arc::strong_count(&entry.tile) > 1 {
                entry.last_read.store(now, Relaxed);
            }
            let last_read = entry.last_read.load(Relaxed);
            if last_read <= age && age < now {
                queue.bytes -= entry.tile.bytes() as u64;
                shard.remove(&id);
                return Some(id);
            }
            queue.ages.push(Reverse((last_read, id)));
            if age == now {
                // All that are left are in use.
                return None;
            }
        }
    }
}

impl Drop for ClaimGuard<'_> {
    fn drop(&mut self) {
        lock(&self.store.bookkeeping).claims.remove(&self.id);
        self.store.claim_ended.notify_all();
    }
}
