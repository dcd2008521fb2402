//! Choosing the trees to draw around the eye, in the background.
//!
//! Each tree has a fixed rank from 0 to 1, and stands where that is less than the share that is
//! shown at its distance. So the forest thins evenly, and a tree that is there stays as you near it.

use crate::job::Worker;
use landform::World;
use landform::recipe::Scatter;
use rayon::prelude::*;
use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex};

/// Variants beyond these share a model.
const VARIANTS: u32 = 3;
/// A cell is this many spacings wide.
const CELL: f64 = 24.0;
/// Trees end this many times as far away as they start to thin, or after this many spacings.
const THINNING: f64 = 6.0;
const MAX_SPACINGS: f64 = 1100.0;
/// A kind with one level of detail ends after this many spacings. Each further level doubles that.
const NEAR_SPACINGS: f64 = 24.0;
/// The first trees are shown once this many cells are scattered.
const FIRST_SHOWING: usize = 32;
/// Batches are split into this many sectors around the eye, so that those behind it can be culled.
const SECTORS: f32 = 12.0;
/// The eye can move by this share of the fine trees' range before they are chosen anew.
pub(super) const SLACK: f64 = 1.0 / 3.0;

#[derive(Clone, Copy)]
pub(super) struct Tree {
    position: [f64; 3],
    scale: f32,
    turn: f32,
    rank: f32,
    kind: u16,
    variant: u8,
}

/// A square of the land, and whether it stands for the kinds that are shown only nearby, or for the others.
type Cell = ([i64; 2], bool);

/// The cells that have been scattered, for one revision of the land.
pub(super) type Cells = Arc<Mutex<HashMap<Cell, Vec<Tree>>>>;

/// A tree's position and size, for the light maps.
pub(in crate::scene) struct ShadowCaster {
    pub at: [f64; 2],
    pub radius: f32,
    pub height: f32,
}

/// A kind of scatter, a variant, and whether it is the fine model.
pub(super) type ModelKey = (usize, u32, bool);

/// Trees that are drawn together. Positions are relative to the grove's eye.
#[derive(Default)]
pub(super) struct Batch {
    /// The position and the scale.
    pub places: Vec<[f32; 4]>,
    /// What `stand.glsl` calls the look.
    pub looks: Vec<[f32; 4]>,
}

/// The trees that were selected for one position of the eye.
pub(super) struct Grove {
    pub eye: [f64; 3],
    pub batches: BTreeMap<(ModelKey, i32), Batch>,
    pub shades: Vec<ShadowCaster>,
}

pub(super) struct Request {
    pub world: World,
    pub cells: Cells,
    pub eye: [f64; 3],
    /// The distances, in spacings, within which trees have their fine model and their full density.
    pub fine: f64,
    pub all: f64,
    /// Whether a near tree is also drawn in its far form, so that the two can change over as the
    /// eye moves.
    pub has_both: bool,
    /// The radius and the height of each kind's model.
    pub sizes: Vec<[f32; 2]>,
}

impl Request {
    /// The spacing that distances are measured in: that of the densest kind that is shown far away.
    pub fn unit(world: &World) -> f64 {
        let far = world.scatter_kinds().iter().filter(|scatter| scatter.levels.is_none());
        far.map(|scatter| scatter.spacing).fold(30.0, f64::min)
    }

    /// A cell's width, and the distance at which trees end.
    fn lengths(&self) -> [f64; 2] {
        [CELL, (THINNING * self.all).min(MAX_SPACINGS)]
            .map(|spacings| spacings * Self::unit(&self.world))
    }

    /// The distance at which a kind ends.
    fn range(&self, kind: &Scatter) -> f64 {
        let near =
            |levels: u32| NEAR_SPACINGS * Self::unit(&self.world) * f64::from(levels - 1).exp2();
        kind.levels.map_or(f64::MAX, near).min(self.lengths()[1])
    }

    fn cells_in_range(&self, is_near_kind: bool) -> Vec<Cell> {
        let kinds =
            self.world.scatter_kinds().iter().filter(|kind| kind.levels.is_some() == is_near_kind);
        let Some(range) = kinds.map(|kind| self.range(kind)).reduce(f64::max) else {
            return vec![];
        };
        let [side, _] = self.lengths();
        let [x, y, z] = self.eye;
        let above = (y - f64::from(self.world.bounds()[1])).max(0.0);
        let span =
            |at: f64| ((at - range) / side).floor() as i64..=((at + range) / side).floor() as i64;
        let is_near = |cell: &[i64; 2]| {
            let [east, south] =
                [(cell[0] as f64 + 0.5) * side - x, (cell[1] as f64 + 0.5) * side - z];
            east.hypot(south).hypot(above) < range + side
        };
        let squares = span(z).flat_map(|row| span(x).map(move |column| [column, row]));
        squares.filter(is_near).map(|square| (square, is_near_kind)).collect()
    }

    /// A step that scatters a few cells each time. The last grove that it sends is whole.
    pub fn gather(self) -> impl FnMut(&Worker<Grove>) -> bool + Send {
        let mut wanted = [false, true].map(|is_near| self.cells_in_range(is_near)).concat();
        let own = [self.eye[0], self.eye[2]].map(|at| (at / self.lengths()[0]).floor() as i64);
        wanted.sort_by_key(|(cell, _)| (cell[0] - own[0]).pow(2) + (cell[1] - own[1]).pow(2));
        let mut done = 0;
        // On bare land the nearest trees show before the rest are there.
        let is_bare = self.cells.try_lock().is_ok_and(|cells| cells.is_empty());
        let mut next_showing = if is_bare { FIRST_SHOWING } else { usize::MAX };
        move |worker| {
            let Ok(mut cells) = self.cells.lock() else { return true };
            let missing = wanted[done..]
                .iter()
                .inspect(|_| done += 1)
                .filter(|cell| !cells.contains_key(*cell));
            let some: Vec<_> = missing.take(4 * rayon::current_num_threads()).collect();
            cells.par_extend(
                some.par_iter().map(|&&cell| (cell, self.scatter(cell, self.lengths()[0]))),
            );
            worker.report(done as f32 / wanted.len().max(1) as f32);
            if done == wanted.len() {
                *cells = wanted.iter().filter_map(|cell| cells.remove_entry(cell)).collect();
                worker.send(self.grove(wanted.iter().flat_map(|cell| &cells[cell])));
            } else if done >= next_showing {
                next_showing = 4 * done;
                worker.send(self.grove(wanted[..done].iter().flat_map(|cell| &cells[cell])));
            }
            done == wanted.len()
        }
    }

    fn grove<'a>(&self, trees: impl Iterator<Item = &'a Tree>) -> Grove {
        let unit = Self::unit(&self.world);
        let ranges: Vec<_> =
            self.world.scatter_kinds().iter().map(|kind| self.range(kind) as f32).collect();
        let fine = (self.fine * unit) as f32;
        let mut grove = Grove { eye: self.eye, batches: BTreeMap::new(), shades: Vec::new() };
        for tree in trees {
            let [east, up, south] =
                [0, 1, 2].map(|axis| (tree.position[axis] - self.eye[axis]) as f32);
            let distance = (east * east + up * up + south * south).sqrt();
            let [radius, height] = self.sizes[usize::from(tree.kind)];
            grove.shades.push(ShadowCaster {
                at: [tree.position[0], tree.position[2]],
                radius: radius * tree.scale,
                height: height * tree.scale,
            });
            // Small things disappear at a shorter distance.
            let size = (radius.max(height / 2.0) / 6.0).clamp(0.3, 1.0);
            let end = (self.all * unit) as f32 * size / tree.rank.sqrt();
            let end = end.min(ranges[usize::from(tree.kind)] * (1.0 - 0.3 * tree.rank));
            // This selects a little more than is visible now, since the eye moves on.
            let is_fine = distance
                < fine
                    * if self.has_both {
                        1.0 + SLACK as f32
                    } else {
                        size * (0.8 + 0.4 * tree.rank)
                    };
            let is_far = distance < end + fine && (self.has_both || !is_fine);
            let sector = (south.atan2(east) / std::f32::consts::TAU * SECTORS).floor() as i32;
            for is_model_fine in
                [is_fine.then_some(true), is_far.then_some(false)].into_iter().flatten()
            {
                let variant = if is_model_fine || self.has_both { tree.variant.into() } else { 0 };
                let model = (usize::from(tree.kind), variant, is_model_fine);
                let batch = grove.batches.entry((model, sector)).or_default();
                batch.places.push([east, up, south, tree.scale]);
                let (sin, cos) = tree.turn.sin_cos();
                batch.looks.push([
                    cos,
                    sin,
                    if is_fine { -end } else { end },
                    (tree.turn * 97.0).fract(),
                ]);
            }
        }
        grove
    }

    fn scatter(&self, (cell, is_near): Cell, side: f64) -> Vec<Tree> {
        let corner = |step| cell.map(|index| (index + step) as f64 * side);
        let world = &self.world;
        let mut depths = [0.0; 36];
        let probed = landform::Grid::new(corner(0), side / 5.0, [6; 2])
            .and_then(|grid| world.fill_heights(&grid, &mut depths));
        let is_sea = depths.iter().all(|&height| f64::from(height) < -side / 40.0);
        if probed.is_err()
            || is_sea && !world.scatter_kinds().iter().any(|scatter| scatter.underwater)
        {
            return Vec::new();
        }
        let tree = |instance: landform::Instance| Tree {
            position: instance.position,
            scale: instance.scale,
            turn: instance.rotation.to_radians(),
            rank: ((instance.id >> 20 & 0xffff) as f32 + 0.5) / 65536.0,
            kind: instance.kind as u16,
            variant: (instance.variant % VARIANTS) as u8,
        };
        let is_wanted = |kind: &Scatter| kind.levels.is_some() == is_near;
        world
            .scatter_where(is_wanted, corner(0), corner(1))
            .unwrap_or_default()
            .into_iter()
            .map(tree)
            .collect()
    }
}
