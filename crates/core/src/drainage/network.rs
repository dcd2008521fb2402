//! The drainage network on a window, as a graph of reaches and their receivers.

use crate::stencil::TILE;
use crate::stencil::{SIDES, Window};
use serde::{Deserialize, Serialize};

/// The flow direction of a node that drains to no neighbour.
pub const NO_RECEIVER: u8 = 8;
/// Stands for no index of a reach.
const NO_REACH: u32 = u32::MAX;

/// A node that a river runs through. `L` is the type of its water level, and `H` that of whatever else
/// an engine records.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Reach<L = f32, H = ()> {
    pub node: u32,
    /// Flow direction: the index of the neighbour that is its receiver, or [`NO_RECEIVER`].
    pub direction: u8,
    /// Whether the reach lies on a river of the parent level.
    pub is_inherited: bool,
    /// Where the river runs, in cells from the node.
    pub offset: [f32; 2],
    /// Level of the water's surface, which never rises downstream.
    pub water_level: L,
    /// Upstream area in m², weighted by its rain.
    pub drainage_area: f32,
    /// Metres along the river to where its water ends.
    pub distance_to_mouth: f32,
    /// Identifies a river from its source to where it joins a larger one.
    pub river_id: u64,
    pub history: H,
}

impl<L, H> Reach<L, H> {
    /// Whether a decoded reach is safe to use in a tile.
    pub fn is_valid(&self) -> bool {
        (self.node as usize) < TILE * TILE
            && self.direction <= NO_RECEIVER
            && self.offset.iter().all(|part| part.abs() <= 1.0)
    }

    /// The same reach with another water level, and without its `history`.
    pub fn at_level<M>(self, water_level: M) -> Reach<M> {
        let Self {
            node,
            direction,
            is_inherited,
            offset,
            drainage_area,
            distance_to_mouth,
            river_id,
            ..
        } = self;
        Reach {
            node,
            direction,
            is_inherited,
            offset,
            water_level,
            drainage_area,
            distance_to_mouth,
            river_id,
            history: (),
        }
    }

    /// The step (east, south) to the receiver's node, in cells.
    #[inline]
    pub fn step(&self) -> [f32; 2] {
        SIDES.get(usize::from(self.direction)).map_or([0.0; 2], |side| side.map(|part| part as f32))
    }
}

/// The reaches on a window, each linked to its receiver.
pub struct Network<L = f32, H = ()> {
    pub window: Window,
    /// The reaches, ordered by node.
    pub reaches: Vec<Reach<L, H>>,
    /// For each reach, the index of its receiver, or [`NO_REACH`].
    receivers: Vec<u32>,
}

impl<L: Copy, H: Copy> Network<L, H> {
    pub fn new(window: Window, reaches: Vec<Reach<L, H>>) -> Self {
        let mut indices = vec![NO_REACH; window.count()];
        reaches.iter().zip(0..).for_each(|(reach, index)| indices[reach.node as usize] = index);
        let mut network = Self { window, reaches, receivers: vec![] };
        let next = |reach| network.target(reach).map_or(NO_REACH, |node| indices[node]);
        network.receivers = network.reaches.iter().map(next).collect();
        network
    }

    /// The node that a reach drains to. At the window's sides the result can be meaningless.
    #[inline]
    pub fn target(&self, reach: &Reach<L, H>) -> Option<usize> {
        let node = (reach.direction != NO_RECEIVER)
            .then(|| self.window.beside(reach.node as usize, reach.direction.into()))?;
        (node < self.window.count()).then_some(node)
    }

    /// The index of a reach's receiver. `None` where the water leaves the network: in the sea, or
    /// at a sink.
    #[inline]
    pub fn receiver(&self, index: usize) -> Option<usize> {
        Some(self.receivers[index]).filter(|&next| next != NO_REACH).map(|next| next as usize)
    }

    /// The index of each reach that has a receiver, paired with that receiver's.
    pub fn edges(&self) -> impl Iterator<Item = (usize, usize)> + '_ {
        (0..self.reaches.len()).filter_map(|index| Some((index, self.receiver(index)?)))
    }

    /// The indices of the reaches that drain to one.
    pub fn donors(&self, index: usize) -> impl Iterator<Item = usize> + '_ {
        let beside =
            (0..8).map(move |side| self.window.beside(self.reaches[index].node as usize, side));
        let around = beside.filter_map(|node| {
            self.reaches.binary_search_by_key(&node, |reach| reach.node as usize).ok()
        });
        around.filter(move |&donor| self.receiver(donor) == Some(index))
    }

    /// For each reach, the index of its main donor, or its own if it has none. Inherited donors
    /// rank first, and then those with more drainage area.
    pub fn main_donors(&self) -> Vec<usize> {
        let mut main_donors: Vec<_> = (0..self.reaches.len()).collect();
        let rank =
            |index: usize| (self.reaches[index].is_inherited, self.reaches[index].drainage_area);
        for (donor, index) in self.edges() {
            if main_donors[index] == index || rank(donor) > rank(main_donors[index]) {
                main_donors[index] = donor;
            }
        }
        main_donors
    }

    /// The vector from the river's position in one reach to its position in the receiver, in cells.
    #[inline]
    pub fn run(&self, index: usize) -> [f32; 2] {
        let reach = &self.reaches[index];
        let step = reach.step();
        let end = self.receiver(index).map_or([0.0; 2], |next| self.reaches[next].offset);
        [0, 1].map(|axis| {
            if reach.direction == NO_RECEIVER {
                0.0
            } else {
                step[axis] + end[axis] - reach.offset[axis]
            }
        })
    }

    /// For each reach, the move that would take it to the midpoint of its main donor and its
    /// receiver.
    pub fn smoothing_offsets(&self, main_donors: &[usize]) -> Vec<[f32; 2]> {
        let runs: Vec<_> = (0..self.reaches.len()).map(|index| self.run(index)).collect();
        let pull = |(index, &donor): (usize, &usize)| {
            let is_end = donor == index || self.reaches[index].direction == NO_RECEIVER;
            [0, 1].map(
                |axis| if is_end { 0.0 } else { 0.5 * (runs[index][axis] - runs[donor][axis]) },
            )
        };
        main_donors.iter().enumerate().map(pull).collect()
    }

    /// Renumbers a reach for the tile that lies `margin` cells inside the window. `None` if it is
    /// outside.
    pub fn within_tile(&self, reach: &Reach<L, H>, margin: usize) -> Option<Reach<L, H>> {
        let tile = Window { first: [0; 2], side: TILE };
        let node =
            tile.node(self.window.place(reach.node as usize).map(|at| at - margin as i32))?;
        Some(Reach { node: node as u32, ..*reach })
    }

    /// The reaches of the tile that lies `margin` cells inside the window.
    pub fn cropped(&self, margin: usize) -> Vec<Reach<L, H>> {
        let mut reaches: Vec<_> =
            self.reaches.iter().filter_map(|reach| self.within_tile(reach, margin)).collect();
        reaches.shrink_to_fit();
        reaches
    }
}
