//! The water that answers edits: *canals* in dug ground beside water, and *ponds* behind dams.
//!
//! Both are found on a lattice of nodes a metre apart, and kept in three layers of tiles:
//!
//! ```text
//! a block: the ground and the natural water ─▶ the ponds behind its dams ─▶ a sheet: levels and banks
//! ```
//!
//! Each tile is named by the edits that can reach it, so one more edit leaves all others in the store.

mod block;
mod canals;
mod ponds;
mod read;
mod sheet;

pub(crate) use read::PoolReader;

use super::tree::overlaps;
use super::{Edits, Traits};
use block::{BLOCK, Block};
use foldhash::{HashMap, HashSet, HashSetExt};
use landform_core::base::{Corners, Fingerprint, Positions, Progress, Result, TICK};
use landform_core::program::{Sampler, SamplerExt};
use landform_core::stencil::too_many_tiles;
use landform_core::tiles::{Address, Density, Needs, Simulation, Store, Tile, Tiles};
use ponds::Ponds;
use sheet::{MARGIN, SHEET, Sheet};
use std::sync::{Arc, PoisonError, RwLock, Weak};

/// The water level that stands for dry land.
pub(crate) const DRY: f32 = -1e20;
/// The most nodes that water runs along a canal, or that a pond extends from its dam.
const REACH: i64 = 256;
/// How far from a node a canal or a pond can begin.
const HALO: i64 = REACH + 2 * MARGIN;
/// Ticks between two nodes.
const NODE_TICKS: i64 = (1.0 / TICK) as i64;
/// The most sheets that one request can ask for.
const MAX_SHEETS: usize = 1 << 20;
/// The memo of identities is emptied when it has this many.
const MAX_IDENTITIES: usize = 1 << 16;

const SHEETS: u8 = 0;
const BLOCKS: u8 = 1;
const PONDS: u8 = 2;

/// The column and row of a node, or of a tile.
type Index = [i64; 2];
/// The first and the last node of a rectangle.
type Nodes = [Index; 2];

/// The simulation of a world's canals and ponds.
#[derive(Debug)]
pub(crate) struct Pools {
    edits: Edits,
    /// The channels that [`Block::new`] reads.
    land: Sampler,
    /// A hash of the land without its edits.
    land_identity: u64,
    identities: RwLock<HashMap<Address, u64>>,
    store: Arc<Store>,
    this: Weak<Self>,
}

/// The nodes of a square tile, without those that it shares with the next.
fn square(index: Index, side: i64) -> Nodes {
    [index.map(|at| at * side), index.map(|at| (at + 1) * side - 1)]
}

fn grown([first, last]: Nodes, by: i64) -> Nodes {
    [first.map(|at| at - by), last.map(|at| at + by)]
}

fn in_ticks(nodes: Nodes) -> Corners {
    nodes.map(|node| node.map(|at| at * NODE_TICKS))
}

/// The nodes around an area.
fn in_nodes([from, to]: Corners) -> Nodes {
    [from.map(|at| at.div_euclid(NODE_TICKS)), to.map(|at| at.div_euclid(NODE_TICKS) + 1)]
}

/// The squares of a side that hold some nodes, and that `is_wanted` accepts. That must also accept any
/// rectangle around a wanted square. `None` if there are more than `most`.
fn squares(
    nodes: Nodes,
    side: i64,
    most: usize,
    is_wanted: impl Fn(Nodes) -> bool,
) -> Option<Vec<Index>> {
    let mut found = Vec::new();
    let mut pending = vec![nodes.map(|node| node.map(|at| at.div_euclid(side)))];
    while let Some([first, last]) = pending.pop() {
        if !is_wanted([square(first, side)[0], square(last, side)[1]]) {
            continue;
        }
        if first == last {
            found.push(first);
            (found.len() <= most).then_some(())?;
            continue;
        }
        let axis = usize::from(last[1] - first[1] > last[0] - first[0]);
        let [mut end, mut start] = [last, first];
        end[axis] = (first[axis] + last[axis]).div_euclid(2);
        start[axis] = end[axis] + 1;
        pending.extend([[start, last], [first, end]]);
    }
    Some(found)
}

impl Pools {
    pub fn new(edits: Edits, land: Sampler, land_identity: u64, store: &Arc<Store>) -> Arc<Self> {
        Arc::new_cyclic(|this| Self {
            edits,
            land,
            land_identity,
            identities: RwLock::default(),
            store: store.clone(),
            this: this.clone(),
        })
    }

    fn tiles(&self) -> Tiles {
        Tiles::new(self.this.upgrade().expect("the simulation is in use"), &self.store)
    }

    /// A tile. `None` only in a preview.
    fn get<T: Tile>(&self, layer: u8, index: Index) -> Option<Arc<T>> {
        self.tiles().get_as(Address::new(layer, 0, index))
    }

    fn has_edit(&self, traits: Traits, nodes: Nodes, margin: i64) -> bool {
        self.edits.meets(traits, in_ticks(grown(nodes, margin)))
    }

    /// Whether there can be a canal or a pond in the cells of some nodes.
    fn can_reach(&self, nodes: Nodes) -> bool {
        self.has_edit(Traits::MOVING, nodes, 2 * MARGIN)
            || self.has_edit(Traits::DAMMING, nodes, HALO)
    }

    /// The sheet of a square, unless it is dry.
    fn sheet(&self, index: Index) -> Option<Arc<Sheet>> {
        self.can_reach(square(index, SHEET)).then_some(())?;
        self.get::<Sheet>(SHEETS, index).filter(|sheet| !sheet.is_dry())
    }

    /// The ponds behind the dams that are near enough to flood some nodes.
    fn ponds_near(&self, nodes: Nodes) -> Vec<Arc<Ponds>> {
        let is_raised = |nodes| self.has_edit(Traits::DAMMING, nodes, 0);
        let raised = squares(grown(nodes, HALO), BLOCK, usize::MAX, is_raised).unwrap_or_default();
        let has_dam =
            |&index: &Index| self.get::<Block>(BLOCKS, index).is_some_and(|block| block.has_dam);
        raised.into_iter().filter(has_dam).filter_map(|index| self.get(PONDS, index)).collect()
    }

    /// The nodes whose edits and land a tile can depend on.
    fn span(&self, address: Address) -> Nodes {
        let index = address.index();
        match address.layer {
            BLOCKS => square(index, BLOCK),
            PONDS => grown(square(index, BLOCK), HALO),
            _ => self.influence(square(index, SHEET)),
        }
    }

    /// The nodes around some others, as far as an edit at either can change the water at the other.
    fn influence(&self, nodes: Nodes) -> Nodes {
        let is_dammed = self.has_edit(Traits::DAMMING, nodes, HALO + BLOCK);
        grown(nodes, (HALO + BLOCK) * if is_dammed { 2 } else { 1 })
    }

    /// The tiles of the land that finding the water of some nodes is likely to read.
    fn land_tiles(&self, nodes: Nodes) -> Vec<(Tiles, Vec<Address>)> {
        let near = in_ticks(grown(nodes, HALO));
        let [first, last] = in_nodes(
            self.edits
                .total_within(near)
                .area
                .map(|corner| [0, 1].map(|axis| corner[axis].clamp(near[0][axis], near[1][axis]))),
        );
        if first[0] > last[0] {
            return Vec::new();
        }
        let area = in_ticks(grown([first, last], BLOCK + MARGIN));
        let within = |tiles: &Tiles| Some((tiles.clone(), tiles.simulation.within(area).ok()?));
        self.land.tile_sets().filter_map(within).collect()
    }

    /// Areas outside which two worlds have the same canals and ponds, if their edits differ only in
    /// `changed`. It simulates no land.
    pub fn differences(both: [Option<&Self>; 2], changed: Corners) -> Vec<Corners> {
        let changed = in_nodes(changed);
        let all = || both.into_iter().flatten();
        let Some(limit) = all().map(|pools| pools.influence(changed)).min() else {
            return Vec::new();
        };
        let is_ready = |pools: &Self| {
            let tiles = pools.land_tiles(changed);
            tiles.iter().all(|(tiles, addresses)| tiles.are_ready(addresses))
        };
        let start = squares(grown(changed, 2 * MARGIN), SHEET, 64, |_| true);
        let Some(mut pending) = start.filter(|_| all().all(is_ready)) else {
            return vec![in_ticks(limit)];
        };
        // Changed water is connected to the edit, or else to a dam.
        let dams =
            all().flat_map(|pools| pools.ponds_near(changed)).flat_map(|ponds| ponds.seeds());
        pending.extend(dams.map(|node| node.map(|at| at.div_euclid(SHEET))));
        let mut seen = HashSet::new();
        let mut found = Vec::new();
        while let Some(index) = pending.pop() {
            let nodes = square(index, SHEET);
            if !overlaps(nodes, limit) || !seen.insert(index) {
                continue;
            }
            let [own, theirs] = both.map(|pools| pools?.sheet(index));
            if own.is_some() || theirs.is_some() {
                pending
                    .extend((0..9).map(|side| [index[0] + side % 3 - 1, index[1] + side / 3 - 1]));
            }
            found.extend(
                Sheet::difference(index, [own.as_deref(), theirs.as_deref()]).map(in_ticks),
            );
        }
        found
    }
}

impl Simulation for Pools {
    fn identity(&self) -> u64 {
        Fingerprint::identity("pools", &(self.land_identity, self.edits.total().hash))
    }

    fn identity_at(&self, address: Address) -> u64 {
        let known =
            self.identities.read().unwrap_or_else(PoisonError::into_inner).get(&address).copied();
        known.unwrap_or_else(|| {
            let edits =
                self.has(address).then(|| self.edits.total_within(in_ticks(self.span(address))));
            let parts = (self.land_identity, edits.map(|total| total.hash));
            let identity = Fingerprint::identity("pools", &parts);
            let mut identities = self.identities.write().unwrap_or_else(PoisonError::into_inner);
            if identities.len() == MAX_IDENTITIES {
                identities.clear();
            }
            identities.insert(address, identity);
            identity
        })
    }

    fn is_quick(&self) -> bool {
        true
    }

    fn density(&self) -> Option<Density> {
        None
    }

    fn has(&self, address: Address) -> bool {
        let is_in_reach = address.index().iter().all(|index| index.unsigned_abs() < 1 << 32);
        address.layer <= PONDS && address.level == 0 && is_in_reach
    }

    fn within(&self, area: Corners) -> Result<Vec<Address>> {
        // A slope reads a little beyond its sample.
        let nodes = grown(in_nodes(area), 1);
        let found = squares(nodes, SHEET, MAX_SHEETS, |nodes| self.can_reach(nodes));
        let address = |index| Address::new(SHEETS, 0, index);
        Ok(found.ok_or_else(too_many_tiles)?.into_iter().map(address).collect())
    }

    fn under(&self, positions: Positions<'_>, found: &mut Vec<Address>) {
        let mut last = None;
        positions.each(|at| {
            let index = at.map(|at| at.div_euclid(SHEET * NODE_TICKS));
            if last.replace(index) != Some(index) && self.can_reach(square(index, SHEET)) {
                found.push(Address::new(SHEETS, 0, index));
            }
        });
    }

    fn sources(&self, address: Address) -> Vec<(Tiles, Vec<Address>)> {
        match address.layer {
            SHEETS => self.land_tiles(square(address.index(), SHEET)),
            _ => Vec::new(),
        }
    }

    fn make(&self, address: Address, _: Needs<'_>, _: Progress<'_>) -> Option<Arc<dyn Tile>> {
        let index = address.index();
        Some(match address.layer {
            BLOCKS => Arc::new(Block::new(&self.land, index)),
            PONDS => Arc::new(Ponds::new(self, index)),
            _ => Arc::new(Sheet::new(self, index, self.identity_at(address))),
        })
    }

    fn decode(&self, address: Address, bytes: &[u8]) -> Option<Arc<dyn Tile>> {
        (address.layer == SHEETS).then_some(())?;
        Some(Arc::new(Sheet::decode(address.index(), self.identity_at(address), bytes)?))
    }
}
