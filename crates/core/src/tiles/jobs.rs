//! The missing tiles of a request, as a dependency graph of jobs that any thread can run.

use super::{Address, Tile, TileId, Tiles};
use crate::base::{Error, Progress, Result, Threads, lock};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{
    AtomicBool,
    Ordering::{Acquire, Relaxed, Release},
};
use std::sync::{Arc, Mutex};

/// How many ready jobs are searched for one that no other graph is running.
const LOOK_AHEAD: usize = 64;

/// The tiles that an area still lacks, as jobs for your own threads, workers or frames.
/// `World::jobs` makes one. A clone shares the same list.
#[derive(Clone)]
pub struct Jobs(Arc<Graph>);

/// The job of making one tile, all of whose dependencies are ready. If it is dropped unfinished,
/// its [`Jobs`] hand it out again.
#[must_use]
pub struct Job {
    graph: Arc<Graph>,
    node: usize,
}

/// The dependency graph of some wanted tiles.
pub(super) struct Graph {
    /// The nodes in topological order: each comes after those that it needs.
    nodes: Vec<Node>,
    indices: BTreeMap<TileId, usize>,
    state: Mutex<State>,
    is_cancelled: AtomicBool,
    /// The nodes of the wanted tiles, if the graph keeps those in memory.
    held: Vec<usize>,
}

struct Node {
    tiles: Tiles,
    address: Address,
    /// The nodes that this one needs. The first `own_needs` belong to the same simulation.
    needs: Vec<usize>,
    own_needs: usize,
    /// The tile was on the disk, so its needs were left out.
    is_on_disk: bool,
    needed_by: Vec<usize>,
}

#[derive(Default)]
struct State {
    slots: Vec<Slot>,
    /// The jobs that can run. Taking the lowest finishes one wanted tile before the next, so that
    /// few tiles are held at once.
    ready: BTreeSet<usize>,
    /// The fraction done of each running job.
    running: BTreeMap<usize, f32>,
    total: usize,
    done: usize,
}

#[derive(Default)]
struct Slot {
    /// The finished tile, which is held until its last user is done, whatever the store's budget.
    tile: Option<Arc<dyn Tile>>,
    users: usize,
    /// How many of the node's dependencies are not made yet.
    missing: usize,
    is_done: bool,
}

/// Builds the graph by a depth-first search for missing tiles.
#[derive(Default)]
struct Planner {
    nodes: Vec<Node>,
    state: State,
    known: BTreeMap<TileId, usize>,
}

impl Planner {
    fn add(&mut self, tiles: &Tiles, address: Address) -> usize {
        if let Some(&known) = self.known.get(&tiles.id(address)) {
            return known;
        }
        let tile = tiles.find(address);
        let is_done = tile.is_some() || tiles.store.is_sealed();
        let is_on_disk = !is_done && tiles.is_on_disk(address);
        let is_leaf = is_done || is_on_disk;
        let needs = if is_leaf { vec![] } else { tiles.simulation.needs(address) };
        let mut needs: Vec<_> = needs.into_iter().map(|need| self.add(tiles, need)).collect();
        let own_needs = needs.len();
        for (source, addresses) in if is_leaf { vec![] } else { tiles.simulation.sources(address) }
        {
            needs.extend(addresses.into_iter().map(|need| self.add(&source, need)));
        }
        let node = self.nodes.len();
        let mut missing = 0;
        for &need in &needs {
            self.nodes[need].needed_by.push(node);
            self.state.slots[need].users += 1;
            missing += usize::from(!self.state.slots[need].is_done);
        }
        if !is_done {
            self.state.total += 1;
            self.state.ready.extend((missing == 0).then_some(node));
        }
        self.nodes.push(Node {
            tiles: tiles.clone(),
            address,
            needs,
            own_needs,
            is_on_disk,
            needed_by: vec![],
        });
        self.state.slots.push(Slot { tile, users: 0, missing, is_done });
        self.known.insert(tiles.id(address), node);
        node
    }
}

impl Graph {
    /// A graph that keeps the wanted tiles in memory for as long as it lives.
    pub fn holding(wanted: impl IntoIterator<Item = (Tiles, Vec<Address>)>) -> Arc<Self> {
        Self::new(wanted, true)
    }

    fn new(wanted: impl IntoIterator<Item = (Tiles, Vec<Address>)>, holds: bool) -> Arc<Self> {
        let mut planner = Planner::default();
        let mut held = Vec::new();
        for (tiles, addresses) in wanted {
            held.extend(addresses.into_iter().map(|address| planner.add(&tiles, address)));
        }
        held.retain(|_| holds);
        let Planner { nodes, mut state, known } = planner;
        held.iter().for_each(|&node| state.slots[node].users += 1);
        state.slots.iter_mut().filter(|slot| slot.users == 0).for_each(|slot| slot.tile = None);
        Arc::new(Self {
            nodes,
            indices: known,
            state: Mutex::new(state),
            is_cancelled: AtomicBool::new(false),
            held,
        })
    }

    /// The wanted tiles that are made.
    pub fn held(&self) -> impl Iterator<Item = Arc<dyn Tile>> {
        self.held.iter().filter_map(|&node| lock(&self.state).slots[node].tile.clone())
    }

    /// Runs every job. Returns `false` if the run was cancelled.
    pub fn run(self: &Arc<Self>, threads: &Threads, progress: Progress<'_>) -> bool {
        // One thread reports at a time, so that the progress never falls. The others do not wait.
        let is_reporting = AtomicBool::new(false);
        let report = || {
            if !is_reporting.swap(true, Acquire) {
                self.is_cancelled.fetch_or(!progress(self.share()), Relaxed);
                is_reporting.store(false, Release);
            }
        };
        if lock(&self.state).total > 0 {
            threads.drain(
                || self.next(|_| false),
                |job| {
                    report();
                    job.make(&report);
                },
            );
        }
        !self.is_cancelled.load(Relaxed)
    }

    /// Takes a ready job, and passes over the tiles for which `is_excluded` holds.
    fn next(self: &Arc<Self>, is_excluded: impl Fn(TileId) -> bool) -> Option<Job> {
        let mut state = lock(&self.state);
        let is_open = |&node: &usize| !is_excluded(self.nodes[node].id());
        let ready = state.ready.iter().copied().filter(&is_open);
        let first = ready.clone().next().filter(|_| !self.is_cancelled.load(Relaxed))?;
        // Two threads that want the same tiles then share the work.
        let is_free = |&node: &usize| {
            let Node { tiles, address, .. } = &self.nodes[node];
            !tiles.store.is_claimed(tiles.id(*address))
        };
        let node = ready.take(LOOK_AHEAD).find(is_free).unwrap_or(first);
        state.ready.remove(&node);
        state.running.insert(node, 0.0);
        Some(Job { graph: Arc::clone(self), node })
    }

    fn share(&self) -> f32 {
        let state = lock(&self.state);
        let done = state.done as f64 + state.running.values().copied().map(f64::from).sum::<f64>();
        if state.total == 0 { 1.0 } else { (done / state.total as f64) as f32 }
    }

    fn finish(&self, node: usize, tile: Arc<dyn Tile>) {
        let State { slots, ready, running, done, .. } = &mut *lock(&self.state);
        running.remove(&node);
        *done += 1;
        slots[node].is_done = true;
        slots[node].tile = (slots[node].users > 0).then_some(tile);
        for &need in &self.nodes[node].needs {
            slots[need].users -= 1;
            if slots[need].users == 0 {
                slots[need].tile = None;
            }
        }
        for &user in &self.nodes[node].needed_by {
            slots[user].missing -= 1;
            ready.extend((slots[user].missing == 0).then_some(user));
        }
    }
}

impl Jobs {
    /// A job that can run now. `None` if all that are left need one that is still running, so ask
    /// again whenever one ends.
    pub fn next_job(&self) -> Option<Job> {
        self.0.next(|_| false)
    }

    /// Whether every job has run.
    pub fn is_done(&self) -> bool {
        let state = lock(&self.0.state);
        state.done == state.total
    }

    /// The fraction that is done, from 0 to 1.
    pub fn progress(&self) -> f32 {
        self.0.share()
    }

    /// Hands out no more jobs, and stops those that are running. Finished tiles stay.
    pub fn cancel(&self) {
        self.0.is_cancelled.store(true, Relaxed);
    }
}

/// The methods of [`Jobs`] that only Landform's own crates use.
#[doc(hidden)]
#[easy_ext::ext(JobsExt)]
pub impl Jobs {
    fn new(wanted: Vec<(Tiles, Vec<Address>)>) -> Self {
        Self(Graph::new(wanted, false))
    }

    /// Jobs that keep the wanted tiles in memory for as long as they live.
    fn holding(wanted: Vec<(Tiles, Vec<Address>)>) -> Self {
        Self(Graph::holding(wanted))
    }

    fn run(&self, threads: &Threads, progress: Progress<'_>) -> Result<()> {
        self.0.run(threads, progress).then_some(()).ok_or(Error::Cancelled)
    }

    /// Takes over a tile that other jobs have just made, so that it stays in memory while these need it.
    fn adopt(&self, id: TileId) {
        let Some(&node) = self.0.indices.get(&id) else { return };
        let Node { tiles, address, .. } = &self.0.nodes[node];
        if let Some(tile) = tiles.find(*address).filter(|_| lock(&self.0.state).ready.remove(&node))
        {
            self.0.finish(node, tile);
        }
    }

    /// Like [`Jobs::next_job`], but passes over the tiles for which `is_excluded` holds.
    fn next_job_but(&self, is_excluded: impl Fn(TileId) -> bool) -> Option<Job> {
        self.0.next(is_excluded)
    }
}

impl Job {
    /// The tile that the job makes.
    pub fn id(&self) -> TileId {
        self.graph.nodes[self.node].id()
    }

    /// The tiles that the job's tile is made from. A worker that is given them need not make them
    /// too.
    pub fn needs(&self) -> Vec<TileId> {
        let nodes = &self.graph.nodes;
        nodes[self.node].needs.iter().map(|&need| nodes[need].id()).collect()
    }

    /// Makes the tile on this thread. If `World::insert_tile` has supplied it meanwhile, that takes
    /// no time.
    ///
    /// # Errors
    /// When [cancelled](Jobs::cancel).
    pub fn run(self) -> Result<()> {
        self.make(&|| ()).then_some(()).ok_or(Error::Cancelled)
    }

    /// Makes the tile, and returns `false` if cancelled. `report` is called periodically, and can
    /// cancel the graph.
    fn make(&self, report: &(dyn Fn() + Sync)) -> bool {
        let graph = &*self.graph;
        let Node { tiles, address, needs, own_needs, is_on_disk, .. } = &graph.nodes[self.node];
        let need = |&need: &usize| {
            let tile = lock(&graph.state).slots[need].tile.clone();
            (graph.nodes[need].address, tile.expect("a job is ready once its needs are held"))
        };
        let mut needs: Vec<_> = needs[..*own_needs].iter().map(need).collect();
        let progress = |share: f32| {
            lock(&graph.state)
                .running
                .entry(self.node)
                .and_modify(|own| *own = libm::fmaxf(*own, share));
            report();
            !graph.is_cancelled.load(Relaxed)
        };
        let mut simulate = |progress: Progress<'_>| {
            if *is_on_disk {
                // Its file has turned out to be damaged or gone.
                let addresses = tiles.simulation.needs(*address);
                let held = tiles.hold(addresses.clone(), &Threads::Caller, &|_| progress(0.0))?;
                needs = addresses.into_iter().zip(held).collect();
            }
            super::heap::keep_scratch_memory();
            let make = || tiles.simulation.make(*address, &needs, progress);
            let tile = super::isa::with_isa(tiles.store.isa(), make)?;
            tiles.store.count_made(self.id());
            Some(tile)
        };
        let make = |progress: Progress<'_>, may_wait| {
            tiles.load_or_make(*address, || simulate(progress), progress, may_wait)
        };
        let is_wanted = !graph.is_cancelled.load(Relaxed);
        let tile = is_wanted.then(|| tiles.store.make(self.id(), make, &progress)).flatten();
        tile.map(|tile| graph.finish(self.node, tile)).is_some()
    }
}

impl Node {
    fn id(&self) -> TileId {
        self.tiles.id(self.address)
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        let mut state = lock(&self.graph.state);
        if state.running.remove(&self.node).is_some() {
            state.ready.insert(self.node);
        }
    }
}

impl std::fmt::Debug for Jobs {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Jobs").field("progress", &self.progress()).finish_non_exhaustive()
    }
}

impl std::fmt::Debug for Job {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Job").field(&self.id()).finish()
    }
}
