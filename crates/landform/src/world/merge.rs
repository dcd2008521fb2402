//! Merging the edits of an area into few.

use super::World;
use crate::edits::{Change, Edit, EditKey, Edits};
use landform_core::base::{Error, Grid, Result, require};
use landform_import::Raster;
use std::collections::BTreeMap;

/// The widest area that is merged at once, in metres.
const MAX_WIDTH: f64 = 512.0;
/// The spacing of the first stamp that is tried, in metres. Each further one has half of the last's.
const FIRST_SPACING: f64 = 1.0;
/// The most samples that a stamp's error is measured at.
const MAX_SAMPLES: usize = 5_000_000;
/// Fewer edits than this cost no more than a stamp does, and stay as they are.
const MIN_MERGED: usize = 8;
/// Up to this many edits with no blend stay as they are, since no stamp has sheer walls.
const MAX_KEPT_WALLS: usize = 64;

impl World {
    /// Returns this world's edits, with those that shape the ground within an area merged into one stamp for
    /// each layer. A place that was dug a hundred thousand times then costs as little as if it was dug once.
    ///
    /// The ground moves by at most `max_error` metres, as measured on a grid twice as fine as the stamp. The
    /// stamp takes the last key of its edits, and is the same on every machine. Paths, and edits that reach
    /// out of the area, stay as they are.
    ///
    /// ```
    /// use landform::{Edit, Edits, Region, World};
    ///
    /// let untouched = World::from_ron("World(version: 3, height: [Noise(size: 900, range: (9, 99))])")?;
    /// let dig = |x| Edit::dig(Region::circle([f64::from(x % 30), 0.0], 2.0), 0.01).blend(3.0);
    /// let world = untouched.with_edits(&(0..3000).map(dig).collect())?;
    /// assert_eq!(world.merge_edits([-50.0; 2], [50.0; 2], 0.05)?.len(), 1);
    /// # Ok::<(), landform::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the area is over 512 m wide, or if the edits have such sharp edges that no stamp is within
    /// `max_error`.
    pub fn merge_edits(&self, from: [f64; 2], to: [f64; 2], max_error: f64) -> Result<Edits> {
        let near = self.edits().within(from, to)?;
        require!(
            (0..2).all(|axis| to[axis] - from[axis] <= MAX_WIDTH),
            "edits are merged in areas up to {MAX_WIDTH} m wide; merge this one in parts"
        );
        require!(max_error >= 1e-3, "`max_error` must be at least 0.001 m, not {max_error}");
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for (key, edit) in near {
            let [first, last] = edit.corners()?;
            let is_inside = (0..2).all(|axis| from[axis] <= first[axis] && last[axis] <= to[axis]);
            let is_path = matches!(edit.change(), Change::Path { .. });
            if is_inside && edit.change().shapes_ground() && !is_path {
                let member = Member { key, corners: [first, last], has_wall: has_wall(edit) };
                groups.entry((key.layer, edit.is_moving_water())).or_default().push(member);
            }
        }
        for group in groups.values_mut() {
            if group.iter().filter(|member| member.has_wall).count() <= MAX_KEPT_WALLS {
                group.retain(|member| !member.has_wall);
            }
        }
        groups.retain(|_, group| group.len() >= MIN_MERGED);
        let mut edits = self.edits().clone();
        for (&(_, moves_water), group) in &groups {
            let share = groups.len() as f64;
            let stamp = self.stamp_for(&edits, group, max_error / share).map_err(|least| {
                let least = least * share;
                Error::Edits(format!(
                    "these edits have edges too sharp to merge within {max_error} m; allow {least:.3} m, merge a smaller area, or give edits a `blend`"
                ))
            })?;
            group.iter().for_each(|member| drop(edits.remove(member.key)));
            edits.insert(group[group.len() - 1].key, stamp.moves_water(moves_water));
        }
        Ok(edits)
    }

    /// The stamp that replaces a group of `edits`, or else the least error that one can have.
    fn stamp_for(&self, edits: &Edits, group: &[Member], max_error: f64) -> Result<Edit, f64> {
        let [from, to] =
            crate::shapes::corners(group.iter().flat_map(|member| member.corners), 0.0);
        let last = group[group.len() - 1].key;
        let margin = 3.0 * FIRST_SPACING;
        let near = edits.within(from.map(|at| at - margin), to.map(|at| at + margin));
        let earlier = near
            .unwrap_or_default()
            .into_iter()
            .filter(|(key, edit)| *key <= last && edit.change().shapes_ground());
        let is_merged = |key| group.binary_search_by_key(&key, |member| member.key).is_ok();
        let worlds = [true, false].map(|has_group| {
            let own = earlier.clone().filter(|(key, _)| has_group || !is_merged(*key));
            let own = own.map(|(key, edit)| (key, edit.clone().moves_water(false)));
            self.variant(|_, environment| environment.edits = Edits::from_keyed(own))
        });
        // The stamp's samples lie on the world's own lattice, and its outer two are 0.
        let origin = from.map(|at| (at / FIRST_SPACING).floor() * FIRST_SPACING - FIRST_SPACING);
        let extent = [0, 1]
            .map(|axis| ((to[axis] - origin[axis]) / FIRST_SPACING + 1.0).ceil() * FIRST_SPACING);
        let center = [0, 1].map(|axis| origin[axis] + extent[axis] / 2.0);
        let grid = |spacing: f64| {
            let size = extent.map(|side| (side / spacing) as usize + 1);
            Grid::new(origin, spacing, size).ok().filter(|grid| grid.count() <= MAX_SAMPLES)
        };
        let mut least = f64::INFINITY;
        let mut spacing = FIRST_SPACING;
        while let Some(fine) = grid(spacing / 2.0) {
            let [with, without] = worlds.each_ref().map(|world| heights(world, &fine));
            let [width, height] = fine.size();
            let nodes = (0..height)
                .step_by(2)
                .flat_map(|row| (row * width..).step_by(2).take(width / 2 + 1));
            let changes = nodes.map(|at| with[at] - without[at]).collect();
            let raster =
                Raster::new([width / 2 + 1, height / 2 + 1], changes).map_err(|_| least)?;
            let stamp = Edit::stamp(&raster, center, extent, 0.0, 1.0);
            let merged = worlds[1].variant(|_, environment| {
                environment.edits.insert(last, stamp.clone().moves_water(false));
            });
            let errors = heights(&merged, &fine).into_iter().zip(with).map(|(a, b)| (a - b).abs());
            // The error between the samples that it is measured at can be greater.
            let error = 1.25 * f64::from(errors.fold(0.0, libm::fmaxf));
            if error <= max_error {
                return Ok(stamp);
            }
            // The error at a sheer wall does not fall with the spacing.
            let is_stuck = error > 0.9 * least;
            least = libm::fmin(least, error);
            if is_stuck && spacing <= FIRST_SPACING / 8.0 {
                break;
            }
            spacing /= 2.0;
        }
        Err(least)
    }
}

/// An edit that is to be merged.
struct Member {
    key: EditKey,
    corners: [[f64; 2]; 2],
    has_wall: bool,
}

/// Whether an edit can end in a sheer wall. A stamp's raster has its own slopes.
fn has_wall(edit: &Edit) -> bool {
    edit.blend_width() == 0.0 && !matches!(edit.change(), Change::Stamp { .. })
}

fn heights(world: &World, grid: &Grid) -> Vec<f32> {
    let mut heights = vec![0.0; grid.count()];
    world.par_fill_heights(grid, &mut heights).expect("there is one height for each sample");
    heights
}
