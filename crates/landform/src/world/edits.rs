//! Applying edits to a world, comparing worlds, and the smoothing edit.

use super::{Environment, World};
use crate::edits::{Edit, Edits, Pools, Region, Skipped, Traits};
use landform_core::base::{Corners, Grid, Result, require};
use landform_import::Raster;
use std::sync::Arc;

/// Samples per smoothing radius.
const SMOOTHING_SAMPLES: f64 = 2.0;
/// Blur passes along each axis.
const SMOOTHING_PASSES: usize = 2;
/// Maximum number of cells along a side of a smoothing's grid.
const MAX_SMOOTHING_CELLS: f64 = 512.0;

impl World {
    /// Returns this world with these edits, in place of any that it had. The two worlds share every
    /// tile, and the time taken does not grow with the number of edits.
    ///
    /// ```
    /// use landform::{Edit, Edits, Region, World};
    ///
    /// let world = World::preset("island")?;
    /// let mut edits = Edits::new();
    /// edits.push(Edit::flatten(Region::circle([900.0, 900.0], 12.0), 240.0).blend(4.0));
    /// let world = world.with_edits(&edits)?;
    /// assert_eq!(world.height_at(903.0, 898.0), 240.0);
    /// # Ok::<(), landform::Error>(())
    /// ```
    ///
    /// # Errors
    /// With the index of the first edit that has a number out of range, or that names a band or a
    /// kind of scatter that this world lacks. A list that was loaded from a save has such edits
    /// [skipped](Self::skipped_edits) instead, and is refused if it was saved for [other
    /// ground](Edits::ground).
    pub fn with_edits(&self, edits: &Edits) -> Result<Self> {
        if !edits.is_empty() {
            self.with_names(|names| edits.accept(self.ground_fingerprint(), names))?;
        }
        let environment = Environment { edits: edits.clone(), ..self.0.environment.clone() };
        Self::build(self.recipe().clone(), environment)
    }

    /// The saved edits that name a band or a kind of scatter that this world lacks, as after a patch that
    /// renamed it. They stay in [`Self::edits`], but clear nothing, and paint the recipe's own bands.
    pub fn skipped_edits(&self) -> Vec<Skipped> {
        self.with_names(|names| self.edits().skipped(names))
    }

    /// Calls `read` with the names of the bands and of the kinds of scatter.
    fn with_names<T>(&self, read: impl FnOnce([&[&str]; 2]) -> T) -> T {
        let bands: Vec<_> = self.bands().iter().map(|band| band.name.as_str()).collect();
        let kinds: Vec<_> = self.scatter_kinds().iter().map(|kind| kind.name.as_str()).collect();
        read([&bands, &kinds])
    }

    /// The edits that were given to [`Self::with_edits`].
    pub fn edits(&self) -> &Edits {
        &self.0.environment.edits
    }

    /// The bounding boxes of the edits in which `other` differs from this world, and of the water that they
    /// move. `None` if the worlds may differ anywhere.
    pub(crate) fn differences(&self, other: &Self) -> Option<Vec<Corners>> {
        /// With this many differing edits, it is quicker to compare the terrain itself.
        const MAX_AREAS: usize = 4096;
        let [own, theirs] = [self, other].map(|world| &world.0.environment);
        let same_base = Arc::ptr_eq(&own.source, &theirs.source)
            && own.coarse == theirs.coarse
            && own.preview.is_none()
            && theirs.preview.is_none()
            && self.recipe() == other.recipe();
        same_base.then_some(())?;
        let pools = [self, other].map(|world| world.0.compiled.pools.as_deref());
        let mut areas = Vec::new();
        for (area, traits) in own.edits.differences(&theirs.edits, MAX_AREAS)? {
            areas.push(area);
            if traits.intersects(Traits::GROUND | Traits::DRAIN) {
                areas.extend(Pools::differences(pools, area));
            }
        }
        Some(areas)
    }
}

impl Edit {
    /// Evens out the bumps in a region that are smaller than `radius`, and blends over that far.
    ///
    /// This smooths the ground as `world` has it now, and stores the resulting heights, so that
    /// smoothing a place a thousand times costs no more to sample than digging it as often.
    ///
    /// # Errors
    /// If the region is invalid, or is more than 250 times as wide as `radius`.
    pub fn smooth(world: &World, region: Region, radius: f64) -> Result<Self> {
        let [from, to] = Self::clear(region.clone()).corners()?;
        let spacing = radius / SMOOTHING_SAMPLES;
        // Cubic interpolation reads two more samples on each side.
        let cells =
            [0, 1].map(|axis| ((to[axis] - from[axis] + 2.0 * radius) / spacing).ceil() + 4.0);
        require!(
            (1e-2..=1e5).contains(&radius)
                && cells.iter().all(|&cells| cells <= MAX_SMOOTHING_CELLS),
            "a smoothing's `radius` must be from 0.01 to 1e5 m, and at least a 250th of its region's width, not {radius}"
        );
        let center = [0, 1].map(|axis| from[axis].midpoint(to[axis]));
        let mut size = cells.map(|cells| cells as usize + 1 + 2 * SMOOTHING_PASSES);
        let mut heights = cell_means(world, center, spacing, size)?;
        for _ in 0..2 * SMOOTHING_PASSES {
            heights = blur_and_transpose(&heights, size);
            size = [size[1], size[0] - 2];
        }
        Ok(Self::smoothed(region, radius, Raster::new(size, heights)?, center, spacing))
    }
}

/// The mean height of each cell of a grid, since single samples would keep some of the finest bumps.
fn cell_means(world: &World, center: [f64; 2], spacing: f64, size: [usize; 2]) -> Result<Vec<f32>> {
    const SUPERSAMPLING: usize = 4;
    let step = spacing / SUPERSAMPLING as f64;
    let [width, height] = size.map(|count| count * SUPERSAMPLING);
    let origin = [0, 1].map(|axis| center[axis] - step * ([width, height][axis] - 1) as f64 / 2.0);
    let mut heights = vec![0.0; width * height];
    world.fill_heights(&Grid::new(origin, step, [width, height])?, &mut heights)?;
    let mean = |cell: usize| {
        let first = SUPERSAMPLING * (cell / size[0] * width + cell % size[0]);
        let rows =
            (0..SUPERSAMPLING).flat_map(|row| &heights[first + row * width..][..SUPERSAMPLING]);
        (rows.copied().map(f64::from).sum::<f64>() / (SUPERSAMPLING * SUPERSAMPLING) as f64) as f32
    };
    Ok((0..size[0] * size[1]).map(mean).collect())
}

/// Blurs each row with a [1, 2, 1] kernel, dropping its two end samples, and transposes the grid.
fn blur_and_transpose(heights: &[f32], [width, height]: [usize; 2]) -> Vec<f32> {
    let mean = |at: usize| 0.25 * (heights[at] + heights[at + 2]) + 0.5 * heights[at + 1];
    (0..width - 2)
        .flat_map(|column| (0..height).map(move |row| mean(row * width + column)))
        .collect()
}
