//! Applying edits to a world, comparing worlds, and the smoothing edit.

use super::{Environment, World};
use crate::build::PreparedExample;
use crate::compile::heightmaps;
use crate::edits::{Edit, Edits, Region};
use crate::recipe::{Map, Recipe};
use landform_core::base::{Corners, Error, Fingerprint, Grid, Result, require, suggestion};
use landform_import::Raster;
use landform_import::RasterExt;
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
    /// kind of scatter that this world lacks.
    pub fn with_edits(&self, edits: &Edits) -> Result<Self> {
        if let Some(summary) = edits.summary() {
            let bands: Vec<_> = self.bands().iter().map(|band| band.name.as_str()).collect();
            let kinds: Vec<_> = self.scatter_kinds().iter().map(|kind| &*kind.name).collect();
            let unknown = |what: &str, used: &[(String, usize)], known: &[&str]| {
                let (name, index) = used.iter().find(|(name, _)| !known.contains(&&**name))?;
                let hint = suggestion(name, known.iter().copied());
                Some((*index, format!("no {what} is called {name:?}; {hint}")))
            };
            let errors = [
                summary.error.as_deref().cloned(),
                unknown("band", &summary.bands, &bands),
                unknown("kind of scatter", &summary.kinds, &kinds),
            ];
            if let Some((index, why)) = errors.into_iter().flatten().min() {
                return Err(Error::Edits(format!("edit {index} cannot be applied: {why}")));
            }
        }
        let environment = Environment { edits: edits.clone(), ..self.0.environment.clone() };
        Self::build(self.recipe().clone(), environment)
    }

    /// The edits that were given to [`Self::with_edits`].
    pub fn edits(&self) -> &Edits {
        &self.0.environment.edits
    }

    /// A hash of everything that determines the world's values: the recipe with its seed and time,
    /// the rasters, any [coarse](Self::coarse) cell and the edits. It is the same on every platform
    /// and in every later release, unless a correction changes the ground. Comments, layout, `map`
    /// and `exports` do not count.
    ///
    /// Players with equal fingerprints have equal ground. Store the unedited world's fingerprint
    /// with a save, to notice when the recipe has changed under it. It is no defence against
    /// cheating.
    pub fn fingerprint(&self) -> u64 {
        let recipe = Recipe { map: Map::new(), exports: vec![], ..self.recipe().clone() };
        let assets = &self.0.environment.loader.assets;
        let rasters = heightmaps(self.recipe())
            .map(|(path, step)| (step.raster_at(assets, &path).identity(), step.layout(assets)));
        let edits = self.edits().summary().map(|summary| summary.fingerprint);
        let parts = (recipe.to_ron(), rasters.collect::<Vec<_>>(), self.coarse_cell(), edits);
        let mut bytes = postcard::to_allocvec(&parts).expect("a vector takes any bytes");
        for PreparedExample { example, .. } in assets.examples.values() {
            bytes.extend(
                [example.fingerprint(), example.cell().to_bits()]
                    .map(u64::to_le_bytes)
                    .as_flattened(),
            );
        }
        Fingerprint::of_bytes(&bytes)
    }

    /// The bounding boxes of the edits in which `other` differs from this world. `None` if the
    /// worlds may differ anywhere.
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
        let areas: Vec<_> = own.edits.differences(&theirs.edits).take(MAX_AREAS).collect();
        (areas.len() < MAX_AREAS).then_some(areas)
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
