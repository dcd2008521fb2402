//! Figures all over an endless world, which are planned and indexed one square at a time.
//!
//! A square has every figure that reaches into it, in an order that no square can change. So two squares agree
//! on their border.

use super::measure::{CHANNELS, NO_FIGURES};
use super::{Figure, FigureBvh, Point, glsl};
use landform_core::base::{
    Corners, Grid, Positions, Progress, Result, Shareable, Threads, metres, ticks,
};
use landform_core::program::{Reader, SamplePoints, ShaderSamples};
use landform_core::stencil::{MAX_TILES, too_many_tiles};
use landform_core::tiles::{
    Address, Density, Needs, Samples, Simulation, Store, Tile, Tiles, Worth,
};
use landform_noise::engine::Isa;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::sync::Arc;

/// The side of a square, in metres.
const SIDE: f64 = 1024.0;
/// Squares further than this from a shader's anchor are left out.
const MAX_SQUARE_DISTANCE: u64 = 24;
/// About the bytes of a square that a road crosses.
const USUAL_BYTES: f64 = 1e5;

/// Plans the things that reach into a square, and draws them.
pub(crate) trait SquarePlanner: Shareable {
    type Item: Shareable + Serialize + DeserializeOwned;

    fn plan(&self, square: [Point; 2]) -> Vec<Self::Item>;

    fn figures(&self, item: &Self::Item) -> Vec<Figure>;

    /// The memory that an item holds, if it is one that can be drawn. Decoded bytes can be anything.
    fn bytes(item: &Self::Item) -> Option<usize>;
}

/// The reader of such figures. It has the same channels as [`Shapes`](super::Shapes).
#[derive(Debug)]
pub(crate) struct TiledFigures<P> {
    tiling: Arc<Squares<P>>,
    tiles: Tiles,
}

#[derive(Debug)]
struct Squares<P> {
    identity: u64,
    /// The coarsest cell of a world that has the figures.
    cell: f64,
    planner: P,
}

#[derive(Debug)]
pub(crate) struct SquareTile<P: SquarePlanner> {
    identity: u64,
    index: [i64; 2],
    pub items: Vec<P::Item>,
    bvh: FigureBvh,
}

fn square_of(at: [i64; 2]) -> [i64; 2] {
    at.map(|part| part.div_euclid(ticks(SIDE)))
}

/// The squares that some positions lie in, and perhaps a few more.
fn squares_under(points: &SamplePoints<'_>) -> Vec<[i64; 2]> {
    let [first, last] = points.corners().map(square_of);
    let mut found: Vec<_> = if (0..2).all(|axis| last[axis] - first[axis] <= 1) && !points.loose {
        vec![first, [last[0], first[1]], [first[0], last[1]], last]
    } else {
        (0..points.count()).map(|index| square_of(points.position(index))).collect()
    };
    found.sort_unstable();
    found.dedup();
    found
}

impl<P: SquarePlanner> TiledFigures<P> {
    pub fn new(identity: u64, cell: f64, planner: P, store: &Arc<Store>) -> Arc<Self> {
        let tiling = Arc::new(Squares { identity, cell, planner });
        Arc::new(Self { tiles: Tiles::new(tiling.clone(), store), tiling })
    }

    /// The squares of an area, but for those that a preview lacks.
    pub fn within(&self, area: Corners, threads: &Threads) -> Result<Vec<Arc<SquareTile<P>>>> {
        let addresses = self.tiling.within(area)?;
        let _held = self.tiles.hold(addresses.clone(), threads, &|_| true);
        Ok(addresses.into_iter().filter_map(|address| self.tiles.get_as(address)).collect())
    }

    fn square(&self, index: [i64; 2]) -> Option<Arc<SquareTile<P>>> {
        self.tiles.get_as(Address::new(0, 0, index))
    }
}

impl<P: SquarePlanner> Reader for TiledFigures<P> {
    fn channels(&self) -> usize {
        CHANNELS
    }

    fn fill(&self, isa: Isa, points: &SamplePoints<'_>, planes: &mut [f32]) {
        let count = points.count();
        let corners = points.corners();
        let [first, last] = corners.map(square_of);
        if first == last {
            let square = self.square(first);
            return super::read::fill(square.as_ref().map(|own| &own.bvh), isa, points, planes);
        }
        planes.chunks_mut(count).zip(NO_FIGURES).for_each(|(plane, nothing)| plane.fill(nothing));
        let area = corners.map(|corner| corner.map(metres));
        let squares = squares_under(points).into_iter().filter_map(|index| self.square(index));
        for square in squares.filter(|square| square.bvh.reaches(area)) {
            let mut own = vec![0.0; planes.len()];
            square.bvh.fill(isa, points, &mut own);
            for index in
                (0..count).filter(|&index| square_of(points.position(index)) == square.index)
            {
                (index..planes.len()).step_by(count).for_each(|at| planes[at] = own[at]);
            }
        }
    }

    fn cost(&self) -> f32 {
        0.5
    }

    fn fingerprint(&self) -> u64 {
        self.tiling.identity
    }

    fn glsl(&self, shader: &str, own: &str) -> String {
        format!(
            "{}void {own}(ivec2 entries, vec2 p, out float read[{CHANNELS}]) {{
    ivec2 span = ivec2(0);
    if (entries.x < entries.y) {{
        vec4 box = {shader}_floats(entries.x + 1);
        vec2 square = floor((box.xy + p) / {SIDE:?});
        if (all(greaterThanEqual(square, vec2(0.0))) && all(lessThan(square, box.zw)))
            span = ivec2({shader}_table(entries.x + 2 + int(square.y * box.z + square.x)).xy);
    }}
    {own}_atlas(span, {shader}_floats(min(entries.x, entries.y - 1)), p, read);
}}
",
            glsl::figure_function(shader, &format!("{own}_atlas"), true)
        )
    }

    /// The directory has the anchor, its place in a rectangle of squares and that rectangle's size, and then where
    /// the index of each square starts and where its tree of figures ends.
    fn write_directory(
        &self,
        data: &[ShaderSamples<'_>],
        anchor: [i64; 2],
        table: &mut Vec<[u32; 4]>,
    ) {
        let middle = square_of(anchor);
        let is_wanted = |square: &&SquareTile<P>| {
            square.identity == self.tiling.identity
                && (0..2)
                    .all(|axis| square.index[axis].abs_diff(middle[axis]) <= MAX_SQUARE_DISTANCE)
        };
        let listed: Vec<_> = data
            .iter()
            .filter_map(|listed| Some((listed.of_type().filter(is_wanted)?, listed.start)))
            .collect();
        let [first, last] = [i64::min, i64::max].map(|pick| {
            listed.iter().fold(middle, |[x, z], (square, _)| {
                [pick(x, square.index[0]), pick(z, square.index[1])]
            })
        });
        let [across, down] = [0, 1].map(|axis| (last[axis] - first[axis] + 1) as usize);
        let [east, south] =
            [0, 1].map(|axis| metres(anchor[axis] - first[axis] * ticks(SIDE)) as f32);
        table.push(glsl::split_position(anchor).map(f32::to_bits));
        table.push([east, south, across as f32, down as f32].map(f32::to_bits));
        let spans = table.len();
        table.resize(spans + across * down, [0; 4]);
        for (SquareTile { index: [column, row], bvh, .. }, start) in listed {
            table[spans + (row - first[1]) as usize * across + (column - first[0]) as usize] =
                [start as u32, bvh.top as u32, 0, 0];
        }
    }

    fn tiles(&self) -> Option<&Tiles> {
        Some(&self.tiles)
    }
}

impl<P: SquarePlanner> Squares<P> {
    fn tile(&self, address: Address, items: Vec<P::Item>) -> Arc<dyn Tile> {
        let figures: Vec<_> = items.iter().flat_map(|item| self.planner.figures(item)).collect();
        let bvh = FigureBvh::new(&figures);
        Arc::new(SquareTile::<P> { identity: self.identity, index: address.index(), items, bvh })
    }
}

impl<P: SquarePlanner> Simulation for Squares<P> {
    fn identity(&self) -> u64 {
        self.identity
    }

    fn density(&self) -> Option<Density> {
        Some(Density { width: 2.0 * SIDE, bytes_per_square_metre: USUAL_BYTES / (SIDE * SIDE) })
    }

    /// At the second cell size, the figures are left out.
    fn cells(&self) -> Vec<f64> {
        vec![self.cell, 2.0 * self.cell]
    }

    fn has(&self, address: Address) -> bool {
        let is_in_reach = |index: &i64| index.unsigned_abs() as f64 * SIDE <= 2.0 * Grid::REACH;
        (address.layer, address.level) == (0, 0) && address.index().iter().all(is_in_reach)
    }

    fn within(&self, area: Corners) -> Result<Vec<Address>> {
        let [first, last] = area.map(square_of);
        if (last[0] - first[0] + 1).saturating_mul(last[1] - first[1] + 1) > MAX_TILES {
            return Err(too_many_tiles());
        }
        let row =
            |row: i64| (first[0]..=last[0]).map(move |column| Address::new(0, 0, [column, row]));
        Ok((first[1]..=last[1]).flat_map(row).collect())
    }

    fn under(&self, positions: Positions<'_>, found: &mut Vec<Address>) {
        let distinct = |all: &[i64]| {
            let mut own: Vec<_> = all.iter().map(|&at| square_of([at; 2])[0]).collect();
            own.dedup();
            own
        };
        match positions {
            Positions::Grid { xs, zs } => {
                let columns = distinct(xs);
                let row =
                    |row: i64| columns.iter().map(move |&column| Address::new(0, 0, [column, row]));
                found.extend(distinct(zs).into_iter().flat_map(row));
            }
            Positions::Loose { .. } => {
                positions.each(|at| found.push(Address::new(0, 0, square_of(at))))
            }
        }
    }

    fn make(&self, address: Address, _: Needs<'_>, _: Progress<'_>) -> Option<Arc<dyn Tile>> {
        let square = [0, 1].map(|by| address.index().map(|index| (index + by) as f64 * SIDE));
        Some(self.tile(address, self.planner.plan(square)))
    }

    fn decode(&self, address: Address, bytes: &[u8]) -> Option<Arc<dyn Tile>> {
        let items: Vec<P::Item> = postcard::from_bytes(bytes).ok()?;
        items.iter().all(|item| P::bytes(item).is_some()).then(|| self.tile(address, items))
    }
}

impl<P: SquarePlanner> Samples for SquareTile<P> {
    fn values(&self) -> &[f32] {
        self.bvh.values()
    }
}

impl<P: SquarePlanner> Tile for SquareTile<P> {
    fn bytes(&self) -> usize {
        size_of::<Self>()
            + size_of_val(self.values())
            + self.items.iter().filter_map(P::bytes).sum::<usize>()
    }

    fn worth(&self) -> Worth {
        Worth::Summary
    }

    fn encode(&self, bytes: Vec<u8>) -> Vec<u8> {
        postcard::to_extend(&self.items, bytes).expect("a vector takes any bytes")
    }
}
