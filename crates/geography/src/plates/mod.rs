//! Continents, shelves, ranges and island arcs, from the borders of tectonic plates.
//!
//! The world is cut into Voronoi *cells*, about three to a plate, each of which is continent or ocean. No
//! point ever asks which cell it lies in. Each cell adds a *profile* of the point's soft distance to its
//! own borders, which fades out a little beyond them. So the height has no jump, and corners become arcs.
//!
//! Lengths are in cells, and heights are the Earth's metres until the very end.
//!
//! - `cells` lays out the cells, and finds what happens at each border.
//! - `profiles` turns that into the parts of the height, and `volcanoes` adds cones.

mod cells;
mod profiles;
mod volcanoes;

use cells::Layout;
use landform_core::base::ticks;
use landform_core::stencil::pyramid::{Layer, Patch, Stencil, StencilContext};
use landform_core::stencil::{Axis, Lattices, Window};
use profiles::{Folds, Parts};

/// The width of a cell on Earth, in metres.
const EARTH_CELL: f64 = 1.5e6;
/// Heights grow with this power of the cells' width, so that a small world still has mountains.
const HEIGHT_EXPONENT: f64 = 0.35;
/// With narrower cells than this, heights shrink as lengths do. The land would otherwise be spikes and cliffs.
const STEEPEST_CELL: f64 = 8e3;
/// The nodes across a cell on the top level, and the index of the finest level.
const TOP_NODES: i64 = 4;
const FINEST: u8 = 6;
/// How far a cell's site can lie from a node that it shapes, along each axis, with the warp.
const REACH: f32 = 2.0;

/// A noise that the plates read from their input.
pub struct Pattern {
    /// Its features in a cell.
    pub frequency: f64,
    /// Its octaves.
    pub octaves: u32,
    /// The share of its amplitude that each finer octave keeps.
    pub persistence: f64,
}

/// The noises of one node. Each of their first octaves has a standard deviation of about a half.
#[derive(Clone, Copy)]
struct Noises {
    warp: [f32; 2],
    /// Where ranges are wide, and arcs old.
    wide: f32,
    /// Where ranges are high.
    tall: f32,
    /// Bends the borders into festoons.
    festoon: f32,
    /// Gulfs and peninsulas.
    broad: f32,
    /// Bays and islands.
    fine: f32,
    rough: f32,
    /// Old ranges lie along its zero line, where `ancient` is high.
    suture: f32,
    ancient: f32,
    /// The basins and the uplands of a plain.
    swell: f32,
}

/// The simulation of one `Plates` step. Its inputs are its [`Self::PATTERNS`].
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct Plates {
    /// The seed of the cells and of their motions.
    pub seed: u64,
    /// The width of a cell, in metres.
    pub size: f64,
    /// About the share of the world that is land.
    pub land: f32,
    /// From 0, for young ranges, to 1, for ranges that are worn down to hills.
    pub age: f32,
}

impl Plates {
    /// The number of planes that the step reads: the height in metres, and from 0 to 1 the ruggedness and
    /// the hardness of the rock.
    pub const SHOWN: usize = 3;
    /// The least and the greatest height on Earth, in metres.
    pub const HEIGHTS: [f32; 2] = [-9000.0, 8000.0];
    /// The noises of the input, in order.
    pub const PATTERNS: [Pattern; 11] = {
        const fn pattern(frequency: f64, octaves: u32, persistence: f64) -> Pattern {
            Pattern { frequency, octaves, persistence }
        }
        [
            pattern(0.5, 3, 0.42),
            pattern(0.5, 3, 0.42),
            pattern(1.2, 1, 0.5),
            pattern(1.9, 2, 0.5),
            pattern(0.95, 1, 0.5),
            pattern(1.5, 3, 0.55),
            pattern(6.5, 4, 0.58),
            pattern(4.3, 4, 0.55),
            pattern(0.62, 2, 0.3),
            pattern(0.85, 1, 0.5),
            pattern(1.35, 2, 0.5),
        ]
    };

    /// The factor from the Earth's heights to those of plates whose cells are `size` metres wide.
    pub fn height_scale(size: f64) -> f64 {
        libm::pow(size.clamp(STEEPEST_CELL, EARTH_CELL) / EARTH_CELL, HEIGHT_EXPONENT)
            * libm::fmin(size / STEEPEST_CELL, 1.0)
    }

    /// The levels' lattices. A period of 0 leaves an axis endless, and any other holds an even number of cells.
    pub fn lattices(&self, period: [f64; 2]) -> Lattices {
        let pair = 2 * TOP_NODES;
        let whole_pairs = |nodes: i64| ((nodes + TOP_NODES) / pair).max(1) * pair;
        let top = ticks(self.size / (TOP_NODES << FINEST) as f64) << FINEST;
        Lattices { axes: period.map(|period| Axis::new(top, period, whole_pairs)), finest: FINEST }
    }
}

impl Stencil for Plates {
    fn kind(&self) -> &'static str {
        "plates"
    }

    fn shown(&self) -> usize {
        Self::SHOWN
    }

    fn softness(&self) -> f32 {
        0.3
    }

    fn planes(&self, layer: Layer, _: u8) -> usize {
        if layer == Layer::READ { Self::SHOWN } else { 0 }
    }

    fn input(&self, patch: Patch) -> Window {
        patch.window
    }

    fn make(
        &self,
        context: &StencilContext<'_>,
        Patch { level, window, .. }: Patch,
    ) -> Vec<Vec<f32>> {
        let inputs: [_; Self::PATTERNS.len()] = context.input(level, window);
        let noises = |node: usize| {
            let [east, south, wide, tall, festoon, broad, fine, rough, suture, ancient, swell] =
                inputs.each_ref().map(|plane| plane[node]);
            Noises {
                warp: [east, south].map(|own| 0.19 * own),
                wide,
                tall,
                festoon,
                broad,
                fine,
                rough,
                suture,
                ancient,
                swell,
            }
        };
        let noises: Vec<_> = (0..window.count()).map(noises).collect();
        let periods =
            context.lattices.axes.map(|axis| axis.period(0).map(|nodes| nodes / TOP_NODES));
        let layout = Layout { seed: self.seed, land: self.land, periods };
        let folds = Folds::new(self.seed);
        let per_cell = TOP_NODES << level;
        let reach = (REACH * per_cell as f32) as i64;
        let mut parts = vec![Parts::OCEAN; window.count()];
        // Sums depend on their order, so the cells come row by row.
        let corners = [-reach, window.side as i64 + reach]
            .map(|by| window.first.map(|first| (first + by).div_euclid(per_cell)));
        for (index, cell) in
            layout.bordered([corners[0].map(|at| at - 1), corners[1].map(|at| at + 1)])
        {
            let cones = volcanoes::of(&cell, self.age);
            let [columns, rows] = [0, 1].map(|axis| {
                let corner = index[axis] * per_cell - window.first[axis];
                let site = corner + (cell.own.site[axis] * per_cell as f32) as i64;
                let nodes = (site - reach).max(0)..(site + reach).min(window.side as i64);
                nodes.map(move |node| (node as usize, (node - corner) as f32 / per_cell as f32))
            });
            for ((row, z), (column, x)) in
                rows.flat_map(|row| columns.clone().map(move |column| (row, column)))
            {
                let node = row * window.side + column;
                let noise = &noises[node];
                let at =
                    [x + noise.warp[0] - cell.own.site[0], z + noise.warp[1] - cell.own.site[1]];
                if let Some(place) = cell.place(at) {
                    parts[node].add(&cell, &place, noise, &folds);
                    parts[node].add_cones(&cones, at, noise);
                }
            }
        }
        let scale = Self::height_scale(self.size) as f32;
        let mut planes = vec![window.filled(0.0); Self::SHOWN];
        for (node, (parts, noise)) in parts.iter().zip(&noises).enumerate() {
            let [height, ruggedness, hardness] = parts.ground(noise, self.age);
            let height = scale * height.clamp(Self::HEIGHTS[0], Self::HEIGHTS[1]);
            planes
                .iter_mut()
                .zip([height, ruggedness, hardness])
                .for_each(|(plane, own)| plane[node] = own);
        }
        planes
    }
}
