//! Worlds that derive from another, and what a world says of itself.

use crate::{Point, edits::Edits, lock};
use landform::World;
use landform::internal::WorldExt;
use std::path::Path;

const MIB: f64 = (1 << 20) as f64;

section! {
    records {
        /// Hashes of the parts of a recipe. Store them with a save, to learn what a later patch has changed.
        struct Fingerprints {
            /// The hash of the heights, with any pads and roads.
            ground: u64,
            /// The hash of the sea, the lakes and the rivers.
            water: u64,
            /// The hash of the places and ids of each kind of scatter.
            scatter: Vec<u64>,
        }

        /// The memory and the work of a world's simulated tiles.
        struct TileUsage {
            /// The MiB of the tiles that are in memory.
            mib: f64,
            /// How many tiles have been made.
            made: u64,
            /// How many of those had been made before, and were dropped for want of memory.
            remade: u64,
            /// How many tiles have been read from the cache on disk.
            loaded: u64,
            /// Advice, if a greater budget of memory would save much time.
            warning: Option<String>,
        }
    }

    impl World {
        /// The names of the presets.
        [own_c = "landform_names", own_csharp, own_js, own_python]
        fn presets() -> Vec<String> {
            Ok(World::PRESETS.iter().map(|&(name, _)| name.into()).collect())
        }

        /// The same recipe with another seed.
        [own_js]
        fn with_seed(world: &World, seed: u64) -> World {
            Ok(world.with_seed(seed))
        }

        /// The same world, which also keeps its simulated tiles in a folder, within about `mib` MiB. Later runs and
        /// other processes then need not simulate that land again.
        [not_js]
        fn with_cache(world: &World, folder: &Path, mib: u32 = 4096) -> World {
            world.with_cache(folder, mib)
        }

        /// The same world with another budget of memory for its simulated tiles, which by default is 512 MiB. It
        /// starts with no tiles.
        fn with_memory(world: &World, mib: u32) -> World {
            Ok(world.with_memory(mib))
        }

        /// A quick approximation for far views, whose simulations stop at cells of about this size.
        fn coarse(world: &World, cell: f64) -> World {
            world.coarse(cell)
        }

        /// The world with these edits in place of any that it had. The two share what was simulated.
        fn with_edits(world: &World, edits: &Edits) -> World {
            world.with_edits(&lock(&edits.0))
        }

        /// A hash of everything that determines the world. It is the same on every platform.
        [getter, own_c = "landform_world_info", own_csharp]
        fn fingerprint(world: &World) -> u64 {
            Ok(world.fingerprint())
        }

        /// Separate hashes of the ground, the water and each kind of scatter. A new colour changes none of them.
        [getter]
        fn fingerprints(world: &World) -> Fingerprints {
            let landform::Fingerprints { ground, water, scatter, .. } = world.fingerprints();
            Ok(Fingerprints { ground, water, scatter })
        }

        /// A lower and an upper bound on the world's heights.
        [getter, own_c = "landform_world_info", own_csharp = "Lowest"]
        fn bounds(world: &World) -> [f32; 2] {
            Ok(world.bounds())
        }

        /// The middle of the recipe's `map`.
        [getter, own_c = "landform_world_info", own_csharp]
        fn center(world: &World) -> Point {
            Ok(world.recipe().map.center)
        }

        /// The width of the recipe's `map`.
        [getter, own_c = "landform_world_info", own_csharp]
        fn extent(world: &World) -> f64 {
            Ok(world.recipe().map.extent)
        }

        /// The names of the world's bands, in the order of their indices.
        [getter, own_c = "landform_names", own_csharp]
        fn bands(world: &World) -> Vec<String> {
            Ok(world.bands().iter().map(|band| band.name.clone()).collect())
        }

        /// The colours of the world's bands, as "#rrggbb" or "#rrggbbaa".
        [getter]
        fn band_colors(world: &World) -> Vec<String> {
            Ok(world.bands().iter().map(|band| band.color.to_string()).collect())
        }

        /// The names of the world's kinds of scatter, in the order of their indices.
        [getter, own_c = "landform_names", own_csharp]
        fn kinds(world: &World) -> Vec<String> {
            Ok(world.scatter_kinds().iter().map(|kind| kind.name.clone()).collect())
        }

        /// The names of the world's fields.
        [getter, own_c = "landform_names", own_csharp]
        fn fields(world: &World) -> Vec<String> {
            Ok(world.fields().map(Into::into).collect())
        }

        /// The names of the world's kinds of site, in the order of their indices.
        [getter]
        fn site_kinds(world: &World) -> Vec<String> {
            Ok(world.recipe().sites.iter().map(|kind| kind.name.clone()).collect())
        }

        /// Warnings about what the recipe allows but is unlikely to mean. Show them to the recipe's author.
        [getter]
        fn warnings(world: &World) -> Vec<String> {
            Ok(world.warnings().iter().map(ToString::to_string).collect())
        }

        /// A message for each band or kind of scatter that saved edits name, but this world lacks.
        [getter]
        fn skipped_edits(world: &World) -> Vec<String> {
            Ok(world.skipped_edits().iter().map(ToString::to_string).collect())
        }

        /// The memory and the work of the simulated tiles so far.
        [getter]
        fn tile_usage(world: &World) -> TileUsage {
            let usage = world.tile_usage();
            let landform::TileUsage { made, remade, loaded, .. } = usage;
            Ok(TileUsage { mib: usage.bytes as f64 / MIB, made, remade, loaded, warning: usage.warning() })
        }
    }
}
