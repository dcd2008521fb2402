//! A finished bake, as one array of floats that the CPU and a shader read alike.
//!
//! ```text
//! header | planes, of one value a sample | for each cell, where its list starts | lists | segments
//! ```
//!
//! A cell's list holds the offsets of the channel segments that touch it. Those offsets and the
//! lists' starts count from the first list. Heights are real metres, and positions and widths are
//! in cells.

use super::bake::Terrain;
use super::lakes::LakeCells;
use super::network::{Network, Node};
use super::routing::Drainage;
use super::{Bakes, Plot, encoding, fields};
use landform_core::base::metres;
use landform_core::program::Lattice;
use landform_core::program::SamplerExt;
use landform_core::stencil::scalar::{max, min};
use landform_core::tiles::Samples;
use landform_core::tiles::Tile;
use landform_core::water::LakeExt;
use landform_core::water::RiverExt;
use landform_core::water::RiverPointExt;
use landform_core::water::{Lake, River, RiverPoint};

/// The height of the lip at the foot of a bank.
const LIP: f32 = 0.35;
/// Keeps the inverse of a segment's length finite, in cells².
const MIN_LENGTH_SQUARED: f32 = 1e-4;
/// No corner of a cell is further than this from its middle, in cells.
const HALF_DIAGONAL: f32 = 0.71;
/// The cells that a lake's rectangle has to spare on each side.
const LAKE_MARGIN: f32 = 3.0;
/// Fixed-point iterations that invert the jitter. Each gains about a digit.
const UNJITTER_ROUNDS: usize = 6;

/// Floats in the header: one over the width of a bank, the height of its lip, and cells per metre.
pub(super) const HEADER: usize = 3;

/// The planes of a bake, in the order in which they are stored.
#[derive(Clone, Copy)]
pub(super) enum PackedPlane {
    Ground,
    /// How much of the input is replaced.
    Weight,
    /// How much detail is added.
    Roughness,
    Discharge,
    Wetness,
    Sediment,
    /// For each cell, the level of a lake that touches it, or 0.
    Lake,
    /// For each cell, where its list of segments starts.
    Starts,
}

/// Floats in a segment: its start and its vector as (x, z), one over its squared length, its water
/// level and the change of that, its half-width and the change of that, and its depth.
pub(super) const SEGMENT: usize = 10;

/// One plot's finished erosion.
#[derive(Debug)]
pub(super) struct Bake {
    /// Identity of the [`Bakes`] that made this bake.
    pub identity: u64,
    pub lattice: Lattice,
    /// The header, planes, lists and segments. Empty if nothing was eroded.
    pub data: Vec<f32>,
    pub rivers: Vec<River>,
    pub lakes: Vec<Lake>,
}

impl Bakes {
    /// A bake that changes nothing.
    pub(super) fn blank(&self, plot: &Plot) -> Bake {
        Bake {
            identity: self.identity,
            lattice: plot.lattice,
            data: vec![],
            rivers: vec![],
            lakes: vec![],
        }
    }
}

impl Samples for Bake {
    fn values(&self) -> &[f32] {
        &self.data
    }
}

impl Tile for Bake {
    fn bytes(&self) -> usize {
        /// The most bytes that caching even an empty bake costs.
        const OVERHEAD: usize = 1024;
        let rivers =
            self.rivers.iter().map(|river| size_of::<River>() + size_of_val(&*river.points));
        OVERHEAD + size_of_val(&*self.data) + rivers.sum::<usize>()
    }

    fn encode(&self, bytes: Vec<u8>) -> Vec<u8> {
        encoding::encode(self, bytes)
    }
}

/// Lays out eroded terrain and its channels as a [`Bake`].
pub(super) struct Packer<'a> {
    pub bakes: &'a Bakes,
    pub plot: &'a Plot,
    pub terrain: &'a Terrain,
    pub drainage: &'a Drainage,
    pub network: &'a Network,
}

impl Packer<'_> {
    pub fn pack(&self) -> Bake {
        let Terrain { level, scale, .. } = self.terrain;
        let (segments, mut touches) = self.segments();
        touches.sort_unstable();
        let count = level.input.len();
        let mut data = Vec::with_capacity(
            HEADER
                + (PackedPlane::Starts as usize + 1) * count
                + touches.len()
                + segments.len() * SEGMENT,
        );
        data.extend([
            level.spacing / self.network.bank,
            LIP * scale.up,
            (1.0 / self.plot.lattice.spacing) as f32,
        ]);
        fields::append(self.terrain, self.drainage, &mut data);
        let mut start = 0;
        data.extend((0..count as u32).map(|cell| {
            start += touches[start..].iter().take_while(|touch| touch[0] < cell).count();
            start as f32
        }));
        data.extend(
            touches.iter().map(|&[_, segment]| (touches.len() + segment as usize * SEGMENT) as f32),
        );
        data.extend_from_slice(segments.as_flattened());
        let lakes = self.terrain.lake_cells.iter().map(|lake| self.lake(lake)).collect();
        Bake { data, rivers: self.rivers(), lakes, ..self.bakes.blank(self.plot) }
    }

    /// The segments, and each pair of a cell and a segment that reaches it.
    fn segments(&self) -> (Vec<[f32; SEGMENT]>, Vec<[u32; 2]>) {
        let Terrain { level, scale, .. } = self.terrain;
        let Network { nodes, bank } = self.network;
        let mut segments = Vec::new();
        let mut touches = Vec::new();
        let size = level.size();
        for (from, to) in nodes.iter().filter_map(|node| Some((node, &nodes[node.receiver?]))) {
            // A tributary keeps its own size up to where it joins.
            let end_width =
                if to.main_donor.is_some_and(|main_donor| nodes[main_donor].cell == from.cell) {
                    to.half_width
                } else {
                    min(from.half_width, to.half_width)
                };
            let reach = (max(from.half_width, end_width) + bank) / level.spacing;
            if reach <= 0.0 || from.in_lake && to.in_lake {
                continue;
            }
            let run = [0, 1].map(|axis| to.place[axis] - from.place[axis]);
            let inverse = 1.0 / (run[0] * run[0] + run[1] * run[1] + MIN_LENGTH_SQUARED);
            let span = |axis: usize| {
                let a = from.place[axis];
                let b = to.place[axis];
                (min(a, b) - reach) as usize..=((max(a, b) + reach) as usize).min(size[axis] - 2)
            };
            for (row, column) in span(1).flat_map(|row| span(0).map(move |column| (row, column))) {
                let [x, z] =
                    [column as f32 + 0.5 - from.place[0], row as f32 + 0.5 - from.place[1]];
                let along = ((x * run[0] + z * run[1]) * inverse).clamp(0.0, 1.0);
                let [x, z] = [x - along * run[0], z - along * run[1]];
                if (x * x + z * z).sqrt() < reach + HALF_DIAGONAL {
                    touches.push([(row * size[0] + column) as u32, segments.len() as u32]);
                }
            }
            let top = scale.height(from.level);
            let widths =
                [from.half_width, end_width - from.half_width].map(|width| width / level.spacing);
            let [x, z] = from.place;
            segments.push([
                x,
                z,
                run[0],
                run[1],
                inverse,
                top,
                scale.height(to.level) - top,
                widths[0],
                widths[1],
                from.depth * scale.up,
            ]);
        }
        (segments, touches)
    }

    /// The world position at which a place of the bake appears once the jitter is applied.
    fn position(&self, place: [f32; 2]) -> [f64; 2] {
        let Lattice { origin, spacing, .. } = self.plot.lattice;
        let target = [0, 1].map(|axis| metres(origin[axis]) + f64::from(place[axis]) * spacing);
        (0..UNJITTER_ROUNDS).fold(target, |[x, z], _| {
            let mut jitter = [0.0; 2];
            self.bakes.jitter.point(x, z, &mut jitter);
            [0, 1].map(|axis| {
                target[axis] - f64::from(if jitter[axis].is_nan() { 0.0 } else { jitter[axis] })
            })
        })
    }

    fn rivers(&self) -> Vec<River> {
        let Terrain { ground, scale, .. } = self.terrain;
        let streams = self.network.streams(|cell| scale.height(ground[cell]) <= 0.0);
        let river = |(nodes, mouth): (Vec<&Node>, _)| {
            // The last point belongs to what the river flows into, and is larger.
            let sizes =
                nodes.iter().enumerate().map(|(index, _)| nodes[index.min(nodes.len() - 2)]);
            let point = |(node, size): (&&Node, &Node)| {
                let [x, z] = self.position(node.place);
                let width = 2.0 * max(size.half_width, 0.0) * scale.across as f32;
                RiverPoint::new(
                    [x, scale.height(node.level).into(), z],
                    width,
                    size.depth * scale.up,
                    scale.discharge(size.area),
                )
            };
            River::named_by_source(nodes.iter().zip(sizes).map(point).collect(), mouth)
        };
        streams.into_iter().map(river).collect()
    }

    fn lake(&self, LakeCells { level, cells }: &LakeCells) -> Lake {
        let Terrain { ground, scale, .. } = self.terrain;
        let spacing = self.plot.lattice.spacing;
        let deepest = cells
            .iter()
            .copied()
            .min_by(|&a, &b| ground[a].total_cmp(&ground[b]))
            .unwrap_or_default();
        let last =
            cells.iter().copied().max_by_key(|&cell| self.drainage.cells[cell]).unwrap_or_default();
        let corners = [(min as fn(f32, f32) -> f32, -LAKE_MARGIN), (max, LAKE_MARGIN)].map(
            |(extreme, margin)| {
                let places = cells.iter().map(|&cell| ground.place(cell));
                self.position(
                    places
                        .fold(ground.place(deepest), |a, b| {
                            [extreme(a[0], b[0]), extreme(a[1], b[1])]
                        })
                        .map(|at| at + margin),
                )
            },
        );
        let [deepest, outlet] = [deepest, self.drainage.receiver(last).unwrap_or(last)]
            .map(|cell| self.position(ground.place(cell)));
        let area = cells.len() as f64 * spacing * spacing;
        Lake::new(scale.height(*level), area, deepest, outlet, corners)
    }
}
