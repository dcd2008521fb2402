//! Making a world's tiles ahead of time, and moving them between processes.

use super::World;
use landform_core::base::GridExt;
use landform_core::base::Positions;
use landform_core::base::{Error, Grid, Result, locate_area, ticks};
use landform_core::program::Sampler;
use landform_core::program::SamplerExt;
use landform_core::tiles::JobsExt;
use landform_core::tiles::{Address, Hold, Jobs, TileId, TileUsage, Tiles};

impl World {
    /// Makes the tiles of an area ahead of time, several at once where there are threads. Without
    /// this, each is made when it is first read.
    ///
    /// `progress` receives the fraction that is done, from 0 to 1, and cancels by returning
    /// `false`. It may read the world.
    ///
    /// # Errors
    /// As for [`Self::jobs`], and when cancelled.
    pub fn prepare(
        &self,
        from: [f64; 2],
        to: [f64; 2],
        progress: impl Fn(f32) -> bool + Sync,
    ) -> Result<()> {
        let wanted = self.tiles_near(from, to)?;
        if wanted.iter().all(|(_, addresses)| addresses.is_empty()) {
            return Ok(());
        }
        let report = |share| progress(share).then_some(()).ok_or(Error::Cancelled);
        report(0.0)?;
        Jobs::new(wanted).run(self.threads(), &progress)?;
        report(1.0)
    }

    /// Whether every tile that sampling an area needs is cached. This never blocks.
    ///
    /// # Errors
    /// As for [`Self::jobs`].
    pub fn is_ready(&self, from: [f64; 2], to: [f64; 2]) -> Result<bool> {
        Ok(self.tiles_near(from, to)?.iter().all(|(tiles, addresses)| tiles.are_ready(addresses)))
    }

    /// As [`Self::height_at`], but any tiles that it lacks are made on all of `rayon`'s threads. Other queries at
    /// that place then have them too.
    pub fn par_height_at(&self, x: f64, z: f64) -> f32 {
        self.try_height_at(x, z).unwrap_or_else(|| {
            let wanted = self.addresses_near(self.heights().tile_sets().cloned(), [x, z], [x, z]);
            let jobs = Jobs::holding(wanted.unwrap_or_default());
            _ = jobs.run(self.threads(), &|_| true);
            self.height_at(x, z)
        })
    }

    /// The height at (x, z), unless that would wait for a tile, or is outside the world. To get the tile, run the area's
    /// [jobs](Self::jobs), or ask a streamer to [have it ready](crate::Streamer::keep_ready).
    pub fn try_height_at(&self, x: f64, z: f64) -> Option<f32> {
        let mut hold = Hold::new();
        let needed =
            self.addresses_near(self.heights().tile_sets().cloned(), [x, z], [x, z]).ok()?;
        let is_ready =
            needed.iter().all(|(tiles, addresses)| tiles.hold_ready(addresses, &mut hold));
        is_ready.then(|| self.height_at(x, z))
    }

    /// The work that an area still needs, for you to run wherever and whenever you like.
    ///
    /// Steps such as `Erode` keep their simulated results in *tiles*. Each is a pure function of
    /// the recipe, so it can be made on any thread or machine, dropped, and made again.
    ///
    /// ```
    /// let world = landform::World::preset("island")?;
    /// let jobs = world.jobs([-100.0; 2], [100.0; 2])?;
    /// while let Some(job) = jobs.next_job() {
    ///     job.run()?;
    /// }
    /// assert!(world.is_ready([-100.0; 2], [100.0; 2])?);
    /// # Ok::<(), landform::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the area is not within the world, or holds more than 65,536 islands or tiles.
    pub fn jobs(&self, from: [f64; 2], to: [f64; 2]) -> Result<Jobs> {
        Ok(Jobs::new(self.tiles_near(from, to)?))
    }

    /// Serializes a tile, for [`Self::insert_tile`] in another process or a later run. The tile is
    /// made now if it is not cached.
    ///
    /// # Errors
    /// If `id` is not one of this world's tiles.
    pub fn tile_bytes(&self, id: TileId) -> Result<Vec<u8>> {
        let bytes = self
            .tiles()
            .into_iter()
            .find(|tiles| tiles.owns(id))
            .and_then(|tiles| tiles.to_bytes(id));
        bytes.ok_or_else(|| {
            Error::Argument(format!(
                "this world has no tile {id}; ask the world whose job named it"
            ))
        })
    }

    /// Adds a tile from [`Self::tile_bytes`] to the cache, so that it need not be made here.
    ///
    /// # Errors
    /// If the bytes are damaged, or are those of another world or another version of the library.
    pub fn insert_tile(&self, bytes: &[u8]) -> Result<TileId> {
        Tiles::insert_bytes(&self.tiles(), bytes)
    }

    /// Statistics of the tile cache, which this world shares with all worlds of its
    /// [loader](Self::loader).
    pub fn tile_usage(&self) -> TileUsage {
        self.0.environment.loader.assets.store.usage()
    }

    /// The tile set of each simulation.
    pub(super) fn tiles(&self) -> Vec<Tiles> {
        let tile_sets = self.0.compiled.program.readers.iter().filter_map(|reader| reader.tiles());
        tile_sets.cloned().collect()
    }

    /// The tiles that a chunk on this grid can read. Where its samples lie so far apart that they
    /// skip whole tiles, only the tiles under the samples are listed.
    pub(crate) fn tiles_for(
        &self,
        sampler: &Sampler,
        grid: &Grid,
        margin: f64,
    ) -> Vec<(Tiles, Vec<Address>)> {
        let [from, to] = grid.corners();
        let [from, to] = [from.map(|at| at - margin), to.map(|at| at + margin)]
            .map(|corner| corner.map(|at| at.clamp(-Grid::REACH, Grid::REACH)));
        let is_dense = sampler.tiling().is_none_or(|tiling| grid.spacing() < tiling.width / 8.0);
        // The sampler can read a field that the recipe does not, and scatter can read one that the
        // sampler does not.
        let all = self.tiles().into_iter().chain(sampler.tile_sets().cloned());
        let near = is_dense.then(|| self.addresses_near(all, from, to).ok()).flatten();
        near.unwrap_or_else(|| {
            let [xs, zs] = [0, 1].map(|axis| -> Vec<_> {
                (0..grid.size()[axis]).map(|index| grid.ticks(axis, index)).collect()
            });
            sampler.tiles_at(Positions::Grid { xs: &xs, zs: &zs })
        })
    }

    /// The tiles that samples in an area can read. Slopes and warps look a little beyond it.
    pub(crate) fn tiles_near(
        &self,
        from: [f64; 2],
        to: [f64; 2],
    ) -> Result<Vec<(Tiles, Vec<Address>)>> {
        self.addresses_near(self.tiles().into_iter(), from, to)
    }

    /// For each tile set, the addresses within an area plus the margin that the program can reach.
    fn addresses_near(
        &self,
        all: impl Iterator<Item = Tiles>,
        from: [f64; 2],
        to: [f64; 2],
    ) -> Result<Vec<(Tiles, Vec<Address>)>> {
        let [first, last] = locate_area(from, to)?;
        let near = |tiles: Tiles| {
            // A field can warp the height by any distance, which must not ask for half the world.
            let widest = tiles.simulation.density().map_or(0, |density| ticks(density.width));
            let margin = self.0.compiled.program.reach().min(widest);
            let addresses = tiles
                .simulation
                .within([first.map(|at| at - margin), last.map(|at| at + margin)])?;
            // A quick tile is left to the read that needs it.
            let sources = |&address: &Address| tiles.simulation.sources(address);
            Ok(match tiles.simulation.is_quick() {
                true => addresses.iter().flat_map(sources).collect(),
                false => vec![(tiles.clone(), addresses)],
            })
        };
        Ok(all.map(near).collect::<Result<Vec<Vec<_>>>>()?.concat())
    }
}
