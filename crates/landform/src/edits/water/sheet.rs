//! The tile that samples read: the levels of canals and ponds, and the banks that end canals.
//!
//! A level goes on for one node past its shore, so that the water meets the ground between the nodes. It
//! then dives under the ground, so that it ends in no wall whatever lies between them.

use super::block::Survey;
use super::canals::Canals;
use super::{DRY, Index, Nodes, Pools, grown, square};
use landform_core::tiles::{Samples, Tile};

/// Cells along a side of a sheet.
pub(super) const SHEET: i64 = 64;
/// The nodes around a sheet that decide its own.
pub(super) const MARGIN: i64 = 3;
/// Nodes along a side of a sheet.
pub(super) const SIDE: usize = SHEET as usize + 1;
/// A node's values: the bank's weight, its height times that, and the levels of running and of
/// standing water.
pub(super) const PLANES: usize = 4;
/// Nodes along a side of a sheet with its margin.
const WIDE: usize = SIDE + 2 * MARGIN as usize - 1;
/// How many metres a level dives under the ground at the second node past its shore.
const DIVE: f32 = 8.0;
const DRY_NODE: [f32; PLANES] = [0.0, 0.0, DRY, DRY];
/// About what the store needs to keep a tile, which is all of the cost of a dry sheet.
const ENTRY_BYTES: usize = 160;

#[derive(Debug)]
pub(super) struct Sheet {
    pub index: Index,
    pub identity: u64,
    /// The values of each node, row by row. A dry sheet has none.
    pub planes: Vec<[f32; PLANES]>,
}

impl Sheet {
    pub fn new(pools: &Pools, index: Index, identity: u64) -> Self {
        let nodes = grown(square(index, SHEET), MARGIN);
        let [first, _] = nodes;
        let place = |at: usize| [first[0] + (at % WIDE) as i64, first[1] + (at / WIDE) as i64];
        let mut survey = Survey::new(pools);
        let Canals { waters, banks } = Canals::new(pools, &mut survey, nodes);
        let ponds = pools.ponds_near(nodes);
        let mut sheet = Self { index, identity, planes: Vec::new() };
        if waters.is_empty() && ponds.is_empty() {
            return sheet;
        }
        let mut planes = [(); 2].map(|()| vec![DRY; WIDE * WIDE]);
        for (at, water) in (0..WIDE * WIDE).filter_map(|at| Some((at, waters.get(&place(at))?))) {
            planes[usize::from(water.is_standing)][at] = water.level;
        }
        for ponds in ponds {
            ponds.each(nodes, |[column, row], level| {
                let own =
                    &mut planes[1][(row - first[1]) as usize * WIDE + (column - first[0]) as usize];
                *own = libm::fmaxf(*own, level);
            });
        }
        let mut surface = |at: usize| {
            let own =
                banks.get(&place(at)).copied().unwrap_or_else(|| survey.node(place(at)).surface());
            libm::fmaxf(own, libm::fmaxf(planes[0][at], planes[1][at]))
        };
        let [running, standing] = planes.each_ref().map(|plane| {
            let shore = extended(plane, |at, level| libm::fminf(level, surface(at)));
            extended(&shore, |at, level| libm::fminf(level, surface(at)) - DIVE)
        });
        let values = |own: usize| {
            let at = (own / SIDE + MARGIN as usize) * WIDE + own % SIDE + MARGIN as usize;
            let bank = banks.get(&place(at));
            [bank.is_some().into(), bank.copied().unwrap_or(0.0), running[at], standing[at]]
        };
        sheet.planes.extend((0..SIDE * SIDE).map(values));
        if sheet.planes.iter().all(|node| *node == DRY_NODE) {
            sheet.planes = Vec::new();
        }
        sheet
    }

    pub fn decode(index: Index, identity: u64, bytes: &[u8]) -> Option<Self> {
        let planes: Vec<[f32; PLANES]> = postcard::from_bytes(bytes).ok()?;
        let is_sound = [0, SIDE * SIDE].contains(&planes.len())
            && planes.as_flattened().iter().all(|value| value.is_finite());
        is_sound.then_some(Self { index, identity, planes })
    }

    /// The nodes around the cells in which two sheets of one square differ. A missing one is dry.
    pub fn difference(index: Index, both: [Option<&Self>; 2]) -> Option<Nodes> {
        both[0].or(both[1])?;
        let [first, _] = square(index, SHEET);
        let differs = |&at: &usize| {
            let [own, theirs] = both.map(|sheet| sheet.map_or(DRY_NODE, |sheet| sheet.planes[at]));
            own != theirs
        };
        let node = |at: usize| [[first[0] + (at % SIDE) as i64, first[1] + (at / SIDE) as i64]; 2];
        let join = |a: Nodes, b: Nodes| {
            [
                [0, 1].map(|axis| a[0][axis].min(b[0][axis])),
                [0, 1].map(|axis| a[1][axis].max(b[1][axis])),
            ]
        };
        (0..SIDE * SIDE).filter(differs).map(node).reduce(join).map(|nodes| grown(nodes, 1))
    }

    pub fn is_dry(&self) -> bool {
        self.planes.is_empty()
    }
}

/// The levels with one more ring of nodes. `level` gives a new node's from the highest beside it.
fn extended(levels: &[f32], mut level: impl FnMut(usize, f32) -> f32) -> Vec<f32> {
    let around = |at: usize| at.saturating_sub(1)..(at + 2).min(WIDE);
    let own = |at: usize| {
        let rows = around(at / WIDE).map(|row| &levels[row * WIDE..][around(at % WIDE)]);
        let highest = rows.flatten().copied().fold(DRY, libm::fmaxf);
        if levels[at] == DRY && highest > DRY { level(at, highest) } else { levels[at] }
    };
    (0..levels.len()).map(own).collect()
}

impl Samples for Sheet {
    fn values(&self) -> &[f32] {
        self.planes.as_flattened()
    }
}

impl Tile for Sheet {
    fn bytes(&self) -> usize {
        ENTRY_BYTES + size_of_val(self.values())
    }

    fn encode(&self, bytes: Vec<u8>) -> Vec<u8> {
        postcard::to_extend(&self.planes, bytes).expect("a vector takes any bytes")
    }
}
