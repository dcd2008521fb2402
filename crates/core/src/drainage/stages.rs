//! The tiles that the pyramid passes between its stages, and views that gather a window from
//! several of them.

use super::{Layer, Layout, Reach};
use crate::base::Shareable;
use crate::stencil::Window;
use crate::stencil::scalar::max;
use crate::stencil::{Run, TILE, TileLayer};
use crate::tiles::Samples;
use crate::tiles::{Needs, Tile, Worth};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::any::Any;

/// Names the planes that an engine's stages keep.
pub trait PlaneName: Copy + PartialEq + Serialize + DeserializeOwned + Shareable + 'static {
    /// The type of the water level in that engine's reaches.
    type Level: Copy + Serialize + DeserializeOwned + Shareable + 'static;
    /// What else its reaches record.
    type History: Copy + Serialize + DeserializeOwned + Shareable + 'static;
}

/// A tile of the input, slopes or land layer. A plane that it lacks has a default value everywhere,
/// which the reader supplies.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound = "")]
pub struct StageTile<F: PlaneName> {
    pub planes: Vec<(F, Vec<f32>)>,
    /// The tile's reaches, ordered by node.
    pub reaches: Vec<Reach<F::Level, F::History>>,
    /// Where each row's reaches start.
    #[serde(skip)]
    rows: Vec<usize>,
    /// The greatest drainage area of any reach.
    #[serde(skip)]
    largest: f32,
}

impl<F: PlaneName> Default for StageTile<F> {
    fn default() -> Self {
        Self::new(vec![], vec![])
    }
}

impl<F: PlaneName> StageTile<F> {
    pub fn new(planes: Vec<(F, Vec<f32>)>, reaches: Vec<Reach<F::Level, F::History>>) -> Self {
        let start =
            |row: usize| reaches.partition_point(|reach| (reach.node as usize) < row * TILE);
        Self {
            rows: (0..=TILE).filter(|_| !reaches.is_empty()).map(start).collect(),
            largest: reaches.iter().map(|reach| reach.drainage_area).fold(0.0, max),
            planes,
            reaches,
        }
    }

    pub fn plane(&self, field: F) -> Option<&[f32]> {
        self.planes.iter().find(|(own, _)| *own == field).map(|(_, plane)| &plane[..])
    }

    /// Decodes a cached tile. `None` if it is malformed.
    pub fn decode(bytes: &[u8]) -> Option<Self> {
        let Self { planes, reaches, .. } = postcard::from_bytes(bytes).ok()?;
        Some(Self::new(planes, reaches)).filter(|tile: &Self| {
            tile.planes.iter().all(|(_, plane)| plane.len() == TILE * TILE)
                && tile.reaches.is_sorted_by(|a, b| a.node < b.node)
                && tile.reaches.iter().all(Reach::is_valid)
        })
    }
}

impl<F: PlaneName> Samples for StageTile<F> {
    fn values(&self) -> &[f32] {
        &[]
    }
}

impl<F: PlaneName> Tile for StageTile<F> {
    fn bytes(&self) -> usize {
        size_of::<Self>()
            + self.planes.len() * size_of::<[f32; TILE * TILE]>()
            + size_of_val(&*self.reaches)
    }

    /// Only the land has rivers.
    fn worth(&self) -> Worth {
        if self.reaches.is_empty() { Worth::Scratch } else { Worth::Stage }
    }

    fn encode(&self, bytes: Vec<u8>) -> Vec<u8> {
        postcard::to_extend(self, bytes).expect("a vector takes any bytes")
    }
}

/// A window on one layer of one level.
pub struct View<'a, F: PlaneName> {
    pub window: Window,
    /// The window's columns and rows, split where they cross from one tile to the next.
    runs: [Vec<Run>; 2],
    /// The tile of each pair of runs, row by row.
    tiles: Vec<&'a StageTile<F>>,
}

impl<'a, F: PlaneName> View<'a, F> {
    pub fn new(layout: &Layout, needs: Needs<'a>, layer: Layer, level: u8, window: Window) -> Self {
        let runs = layout.runs(layer, level, window);
        let find = |index: [i64; 2]| {
            let address = layer.address(level, index);
            let tile =
                needs.iter().find(|(own, _)| *own == address).map(|(_, tile)| &**tile as &dyn Any);
            tile.and_then(<dyn Any>::downcast_ref).expect("a tile names all that it reads")
        };
        let pairs =
            runs[1].iter().flat_map(|row| runs[0].iter().map(|column| [column.tile, row.tile]));
        Self { window, tiles: pairs.map(find).collect(), runs }
    }

    /// The pieces of the window's rows in order. Each is a tile, the piece's first node in that
    /// tile and in the window, and its length.
    fn pieces(&self) -> impl Iterator<Item = (&'a StageTile<F>, usize, usize, usize)> + '_ {
        let [columns, rows] = &self.runs;
        rows.iter().zip(self.tiles.chunks(columns.len())).flat_map(move |(run, tiles)| {
            (0..run.count).flat_map(move |row| {
                columns.iter().zip(tiles).map(move |(column, &tile)| {
                    let from = (run.in_tile + row) * TILE + column.in_tile;
                    (
                        tile,
                        from,
                        (run.in_window + row) * self.window.side + column.in_window,
                        column.count,
                    )
                })
            })
        })
    }

    /// One plane on the whole window, with `default` where a tile lacks it.
    pub fn plane(&self, field: F, default: f32) -> Vec<f32> {
        let mut result = Vec::with_capacity(self.window.count());
        self.pieces().for_each(|(tile, from, to, count)| match tile.plane(field) {
            Some(plane) => result.extend_from_slice(&plane[from..][..count]),
            None => result.resize(to + count, default),
        });
        result
    }

    /// Like [`Self::plane`], but `None` if no tile has the plane.
    pub fn optional(&self, field: F, default: f32) -> Option<Vec<f32>> {
        self.tiles
            .iter()
            .any(|tile| tile.plane(field).is_some())
            .then(|| self.plane(field, default))
    }

    /// No reach in the window drains more than this many m².
    pub fn largest_basin(&self) -> f32 {
        self.tiles.iter().map(|tile| tile.largest).fold(0.0, max)
    }

    /// The reaches in the window, renumbered for its nodes.
    pub fn reaches(&self) -> Vec<Reach<F::Level, F::History>> {
        self.reaches_where(self.window.count() / 3, |_| true)
    }

    /// Those of them that `is_wanted` accepts, of which there are about `count`.
    #[inline]
    pub fn reaches_where(
        &self,
        count: usize,
        is_wanted: impl Fn(&Reach<F::Level, F::History>) -> bool,
    ) -> Vec<Reach<F::Level, F::History>> {
        let mut result = Vec::with_capacity(count);
        self.pieces().for_each(|(tile, from, to, count)| {
            let row = tile
                .rows
                .get(from / TILE..=from / TILE + 1)
                .map_or(&[][..], |ends| &tile.reaches[ends[0]..ends[1]]);
            let before = |edge: usize| row.partition_point(|reach| (reach.node as usize) < edge);
            let first = if from % TILE == 0 { 0 } else { before(from) };
            let end = if (from + count) % TILE == 0 { row.len() } else { before(from + count) };
            result.extend(
                row[first..end]
                    .iter()
                    .filter(|reach| is_wanted(reach))
                    .map(|reach| Reach { node: reach.node - from as u32 + to as u32, ..*reach }),
            );
        });
        result
    }
}
