#![doc = include_str!("../README.md")]

mod asset;
#[cfg(feature = "avian")]
mod colliders;
#[cfg(feature = "pbr")]
mod materials;
mod meshes;
mod origin;
mod sites;
mod stream;

pub use asset::TerrainRecipe;
pub use landform;
#[cfg(feature = "pbr")]
pub use materials::TerrainMaterials;
pub use meshes::Water;
pub use origin::{FloatingOrigin, OriginShifted};
pub use sites::{SiteEntered, SiteLeft};

use bevy::prelude::*;
use landform::{Chunk, ChunkOptions, Edits, Instance, StreamOptions, World};
use std::path::PathBuf;

/// Streams each [`Terrain`] around each [`TerrainCamera`].
#[derive(Default)]
#[non_exhaustive]
pub struct LandformPlugin {
    shared_folder: Option<PathBuf>,
    cache: Option<(PathBuf, u32)>,
    memory_mib: Option<u32>,
}

impl LandformPlugin {
    /// The plugin.
    pub fn new() -> Self {
        Self::default()
    }

    /// Lets recipes read the files within this folder of the assets, such as `"maps"`, or `""` for
    /// all assets. By default a recipe reads only the files within its own folder.
    #[must_use]
    pub fn confine_to(self, folder: impl Into<PathBuf>) -> Self {
        Self { shared_folder: Some(folder.into()), ..self }
    }

    /// Keeps the simulated tiles of recipe assets in a folder on the disk, as [`landform::Loader::cache`] does.
    #[must_use]
    pub fn cache(self, folder: impl Into<PathBuf>, mib: u32) -> Self {
        Self { cache: Some((folder.into(), mib)), ..self }
    }

    /// Sets the memory for the simulated tiles of each recipe asset, as [`landform::Loader::bake_memory_mib`] does.
    #[must_use]
    pub fn bake_memory_mib(self, mib: u32) -> Self {
        Self { memory_mib: Some(mib), ..self }
    }
}

/// The plugin's systems, which run in `PostUpdate` before transforms are propagated.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct TerrainSystems;

impl Plugin for LandformPlugin {
    fn build(&self, app: &mut App) {
        let systems = (
            origin::follow,
            stream::load,
            stream::update,
            sites::update,
            origin::place,
            meshes::morph,
        );
        app.init_asset::<TerrainRecipe>()
            .register_asset_loader(asset::RecipeLoader {
                shared_folder: self.shared_folder.clone(),
                cache: self.cache.clone(),
                memory_mib: self.memory_mib,
            })
            .init_resource::<FloatingOrigin>()
            .add_message::<OriginShifted>()
            .add_message::<Scattered>()
            .add_message::<SiteEntered>()
            .add_message::<SiteLeft>()
            .configure_sets(
                PostUpdate,
                TerrainSystems
                    .before(TransformSystems::Propagate)
                    .before(bevy::asset::AssetEventSystems),
            )
            .add_systems(PostUpdate, systems.chain().in_set(TerrainSystems));
        #[cfg(feature = "pbr")]
        app.add_observer(materials::dress);
        #[cfg(feature = "avian")]
        app.add_observer(colliders::add);
    }
}

/// A world in the scene. Its chunks are its children. Change any field, and they follow.
#[derive(Component, Clone, Debug)]
#[require(Transform, Visibility, TerrainState)]
#[non_exhaustive]
pub struct Terrain {
    /// The recipe that the terrain is made from.
    pub recipe: Handle<TerrainRecipe>,
    /// A seed in place of the recipe's own.
    pub seed: Option<u64>,
    /// The game's edits to the ground.
    pub edits: Edits,
    /// The size of the terrain's chunks, and what they hold.
    pub chunks: ChunkOptions,
    /// How far and how finely the terrain is covered with chunks.
    pub stream: StreamOptions,
    /// With the feature `avian`, this many of the finest levels have colliders.
    pub collider_levels: u8,
    /// The game is [told](SiteEntered) of the sites within this many metres of a camera.
    pub site_radius: f64,
}

impl Terrain {
    /// A terrain that reaches 8 km, with chunks that morph, and that have water and scatter nearby.
    pub fn new(recipe: Handle<TerrainRecipe>) -> Self {
        let chunks = ChunkOptions::drawable().spacing(2.0).coarse(true);
        Self {
            recipe,
            seed: None,
            edits: Edits::new(),
            chunks: chunks.parent_heights(true).water(true).scatter_levels(2),
            stream: StreamOptions::new().view_distance(8000.0),
            collider_levels: 1,
            site_radius: 1000.0,
        }
    }
}

/// The present state of a [`Terrain`], which the plugin keeps up to date.
#[derive(Component, Default)]
pub struct TerrainState {
    streaming: Option<stream::Streaming>,
    /// The recipe with the terrain's seed, which is kept since edits change far more often.
    seeded: Option<(stream::Source, World)>,
    sites: sites::NearSites,
    error: Option<landform::Error>,
}

impl TerrainState {
    /// The world with its edits, once the recipe has loaded: for heights, rays, rivers and the rest.
    /// Its positions are [the world's](FloatingOrigin::to_world).
    pub fn world(&self) -> Option<&World> {
        self.streaming.as_ref().map(|streaming| &streaming.world)
    }

    /// Whether every chunk for the cameras is there, as a loading screen asks.
    pub fn is_settled(&self) -> bool {
        self.streaming.as_ref().is_some_and(|streaming| streaming.streamer().is_settled())
    }

    /// Why the terrain could not follow its last change. It is logged too.
    pub fn error(&self) -> Option<&landform::Error> {
        self.error.as_ref()
    }
}

/// Marks a camera or a player that terrain is kept around. The first also moves the [`FloatingOrigin`].
#[derive(Component, Clone, Copy, Debug, Default)]
#[require(Transform)]
pub struct TerrainCamera;

/// Limits the terrain around one [`TerrainCamera`], as for a distant player who needs only colliders.
#[derive(Component, Clone, Copy, Debug)]
#[require(TerrainCamera)]
#[non_exhaustive]
pub struct TerrainFocus {
    /// Everything within this many metres is covered, up to the terrain's view distance.
    pub radius: f64,
    /// The finest level of detail that this camera asks for.
    pub finest: u8,
}

impl TerrainFocus {
    /// A focus of this radius, with full detail.
    pub fn new(radius: f64) -> Self {
        Self { radius, finest: 0 }
    }
}

/// One square of a terrain. Its transform is at its north-west corner.
#[derive(Component, Deref)]
pub struct TerrainChunk(Chunk);

/// A chunk with instances has come. Spawn them as its children, and they go when it does.
#[derive(Message, Clone, Debug)]
#[non_exhaustive]
pub struct Scattered {
    /// The terrain, whose recipe names the kinds.
    pub terrain: Entity,
    /// The chunk.
    pub chunk: Entity,
    /// The instances, each with its transform within the chunk.
    pub instances: Vec<(Instance, Transform)>,
}
