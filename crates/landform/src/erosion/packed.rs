//! A finished bake, as one array of floats that the CPU and a shader read alike.
//!
//! ```text
//! header | planes, of one value a sample | for each cell, where its list starts | lists | segments
//! ```
//!
//! A cell's list names the segments of channel that reach it. Starts and names count from the
//! first list. Heights are real metres, and places and widths are in cells.

use super::bake::Terrain;
use super::lakes::Pool;
use super::network::{Network, Node};
use super::plane::Plane;
use super::routing::Drainage;
use super::{Bakes, RUNOFF, Site, max, min, power, ramp};
use crate::program::{Lattice, metres};
use crate::{Lake, River, RiverPoint};

/// One over the width of a bank, the height of its lip, and cells per metre.
pub(super) const HEADER: usize = 3;

/// The planes, in order.
#[derive(Clone, Copy)]
pub(super) enum Layer {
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
    Starts,
}

/// A segment's start and its run as (x, z), one over its length squared, its level and the fall,
/// its half-width and the growth of that, and its depth.
pub(super) const SEGMENT: usize = 10;

#[derive(Debug)]
pub(crate) struct Bake {
    pub lattice: Lattice,
    /// Empty if nothing was eroded.
    pub data: Vec<f32>,
    pub rivers: Vec<River>,
    pub lakes: Vec<Lake>,
}

impl PartialEq for Bake {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Bake {
    pub(super) fn empty() -> Self {
        Self {
            lattice: Lattice { origin: [0; 2], spacing: 1.0, size: [0; 2] },
            data: vec![],
            rivers: vec![],
            lakes: vec![],
        }
    }

    pub(super) fn bytes(&self) -> usize {
        let rivers =
            self.rivers.iter().map(|river| size_of::<River>() + size_of_val(&*river.points));
        1024 + size_of_val(&*self.data) + rivers.sum::<usize>()
    }
}

pub(super) struct Packer<'a> {
    pub bakes: &'a Bakes,
    pub site: &'a Site,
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
                + (Layer::Starts as usize + 1) * count
                + touches.len()
                + segments.len() * SEGMENT,
        );
        data.extend([
            level.spacing / self.network.bank,
            0.35 * scale.up,
            (1.0 / self.site.lattice.spacing) as f32,
        ]);
        self.planes(&mut data);
        let mut start = 0;
        data.extend((0..count as u32).map(|cell| {
            start += touches[start..].iter().take_while(|touch| touch[0] < cell).count();
            start as f32
        }));
        data.extend(
            touches.iter().map(|&[_, segment]| (touches.len() + segment as usize * SEGMENT) as f32),
        );
        data.extend_from_slice(segments.as_flattened());
        let lakes = self.terrain.pools.iter().map(|pool| self.lake(pool)).collect();
        Bake { lattice: self.site.lattice, data, rivers: self.rivers(), lakes }
    }

    /// Appends every [`Layer`] before the starts.
    fn planes(&self, data: &mut Vec<f32>) {
        let Terrain { level, ground, lakes, inside, scale, .. } = self.terrain;
        let (size, cells, spacing) = (level.size(), &self.drainage.cells, level.spacing);
        data.extend(ground.iter().map(|&height| scale.height(height)));
        let offshore = Plane::distances(size, |cell| !level.outlet[cell]);
        data.extend(
            inside
                .iter()
                .zip(offshore.iter())
                .map(|(&inside, &offshore)| ramp(1.5, 3.0, inside) * ramp(7.0, 3.0, offshore)),
        );
        drop(offshore);

        let slopes = ground
            .map(|cell, _| if level.outlet[cell] { 0.0 } else { ground.slope(cell) / spacing });
        let ashore = Plane::distances(size, |cell| level.outlet[cell] || lakes[cell] > 0.0);
        // The detail is as deep as a cell is wide, so low land needs less of it.
        let relief = min(scale.up / scale.across as f32, 1.0);
        data.extend(
            slopes
                .iter()
                .zip(ashore.iter())
                .map(|(&slope, &ashore)| relief * ramp(0.04, 0.8, slope) * ramp(1.0, 3.5, ashore)),
        );
        data.extend(cells.iter().enumerate().map(|(cell, &cells)| {
            if level.outlet[cell] { 0.0 } else { self.discharge(cells as f32 * spacing * spacing) }
        }));

        // Wetness follows the topographic index: much land above, and little slope to shed it.
        let passes = ((18.0 / spacing) * (18.0 / spacing) * 2.0 + 1.0) as usize;
        let gathered = slopes.map(|cell, slope| {
            let index = power(cells[cell] as f32 * spacing / (slope + 0.02), 0.125);
            max(
                ramp(1.45, 3.3, index),
                ramp(60.0, 0.0, ashore[cell] * spacing)
                    * f32::from(ground[cell] > 0.0 || lakes[cell] > 0.0),
            )
        });
        data.extend_from_slice(&gathered.blurred(passes));
        // Sediment settles on gentle ground that lies lower than what is around it.
        let factor = (60.0 / spacing) as usize + 1;
        let around = ground
            .map(|_, height| max(height, 0.0))
            .shrunk(factor)
            .blurred(6)
            .enlarged(size, factor);
        let settled = slopes.map(|cell, slope| {
            ramp(0.3, 0.06, slope)
                * ramp(-1.0, 5.0, around[cell] - max(ground[cell], 0.0))
                * f32::from(!level.outlet[cell])
        });
        data.extend_from_slice(&settled.blurred(passes));

        let corner = |cell: usize| lakes.get(cell).copied().unwrap_or(0.0);
        let highest = (0..lakes.len()).map(|cell| {
            max(
                max(corner(cell), corner(cell + 1)),
                max(corner(cell + size[0]), corner(cell + size[0] + 1)),
            )
        });
        data.extend(highest.map(|level| if level > 0.0 { scale.height(level) } else { 0.0 }));
    }

    /// The segments, and each pair of a cell and a segment that reaches it.
    fn segments(&self) -> (Vec<[f32; SEGMENT]>, Vec<[u32; 2]>) {
        let (Terrain { level, scale, .. }, Network { nodes, bank }) = (self.terrain, self.network);
        let (mut segments, mut touches, size) = (Vec::new(), Vec::new(), level.size());
        for (from, to) in nodes.iter().filter_map(|node| Some((node, &nodes[node.next?]))) {
            // A tributary keeps its own size up to where it joins.
            let end_width = if to.main.is_some_and(|main| nodes[main].cell == from.cell) {
                to.half_width
            } else {
                min(from.half_width, to.half_width)
            };
            let reach = (max(from.half_width, end_width) + bank) / level.spacing;
            if reach <= 0.0 || from.in_lake && to.in_lake {
                continue;
            }
            let run = [0, 1].map(|axis| to.place[axis] - from.place[axis]);
            let inverse = 1.0 / (run[0] * run[0] + run[1] * run[1] + 1e-4);
            let span = |axis: usize| {
                let (a, b) = (from.place[axis], to.place[axis]);
                (min(a, b) - reach) as usize..=((max(a, b) + reach) as usize).min(size[axis] - 2)
            };
            for (row, column) in span(1).flat_map(|row| span(0).map(move |column| (row, column))) {
                let [x, z] =
                    [column as f32 + 0.5 - from.place[0], row as f32 + 0.5 - from.place[1]];
                let along = ((x * run[0] + z * run[1]) * inverse).clamp(0.0, 1.0);
                let [x, z] = [x - along * run[0], z - along * run[1]];
                // No corner of a cell is further than 0.71 from its middle.
                if (x * x + z * z).sqrt() < reach + 0.71 {
                    touches.push([(row * size[0] + column) as u32, segments.len() as u32]);
                }
            }
            let (top, widths) = (
                scale.height(from.level),
                [from.half_width, end_width - from.half_width].map(|width| width / level.spacing),
            );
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

    fn discharge(&self, model_area: f32) -> f32 {
        (f64::from(model_area) * self.terrain.scale.across * self.terrain.scale.across * RUNOFF)
            as f32
    }

    /// The position in the world that reads a place of the bake.
    fn position(&self, place: [f32; 2]) -> [f64; 2] {
        let Lattice { origin, spacing, .. } = self.site.lattice;
        let target = [0, 1].map(|axis| metres(origin[axis]) + f64::from(place[axis]) * spacing);
        (0..6).fold(target, |[x, z], _| {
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
                let ([x, z], width) = (
                    self.position(node.place),
                    2.0 * max(size.half_width, 0.0) * scale.across as f32,
                );
                RiverPoint {
                    position: [x, scale.height(node.level).into(), z],
                    width,
                    discharge: self.discharge(size.area),
                }
            };
            River { points: nodes.iter().zip(sizes).map(point).collect(), mouth }
        };
        streams.into_iter().map(river).collect()
    }

    fn lake(&self, Pool { level, cells }: &Pool) -> Lake {
        let (Terrain { ground, scale, .. }, spacing) = (self.terrain, self.site.lattice.spacing);
        let deepest = cells
            .iter()
            .copied()
            .min_by(|&a, &b| ground[a].total_cmp(&ground[b]))
            .unwrap_or_default();
        let last =
            cells.iter().copied().max_by_key(|&cell| self.drainage.cells[cell]).unwrap_or_default();
        let corners = [(min as fn(f32, f32) -> f32, -3.0), (max, 3.0)].map(|(extreme, margin)| {
            let places = cells.iter().map(|&cell| ground.place(cell));
            self.position(
                places
                    .fold(ground.place(deepest), |a, b| [extreme(a[0], b[0]), extreme(a[1], b[1])])
                    .map(|at| at + margin),
            )
        });
        let [deepest, outlet] = [deepest, self.drainage.receiver(last).unwrap_or(last)]
            .map(|cell| self.position(ground.place(cell)));
        Lake {
            level: scale.height(*level),
            area: cells.len() as f64 * spacing * spacing,
            deepest,
            outlet,
            corners,
        }
    }
}
