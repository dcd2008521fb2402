//! Recipes as assets.

use bevy::asset::io::Reader;
use bevy::asset::{AssetLoader, LoadContext};
use bevy::prelude::*;
use landform::{Loader, World};
use std::path::{Component, Path, PathBuf};

/// A recipe, from a `.ron` file with the elevation maps that it names, or made in code.
#[derive(Asset, TypePath, Clone, Debug, Deref)]
pub struct TerrainRecipe(pub World);

#[derive(TypePath)]
pub(crate) struct RecipeLoader {
    /// A folder of assets that any recipe may read, besides its own.
    pub shared_folder: Option<PathBuf>,
    /// The folder and the MiB of a cache of tiles.
    pub cache: Option<(PathBuf, u32)>,
    /// The MiB for tiles in memory.
    pub memory_mib: Option<u32>,
}

impl AssetLoader for RecipeLoader {
    type Asset = TerrainRecipe;
    type Settings = ();
    type Error = BevyError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        (): &(),
        context: &mut LoadContext<'_>,
    ) -> Result<TerrainRecipe> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        let mut loader = Loader::new().name(&context.path().to_string());
        if let Some((folder, mib)) = &self.cache {
            loader = loader.cache(folder, *mib)?;
        }
        if let Some(mib) = self.memory_mib {
            loader = loader.bake_memory_mib(mib);
        }
        for file in Loader::imports(&bytes) {
            loader = loader.bytes(&file, self.read(context, &file).await?);
            for companion in Loader::companions(&file) {
                if let Ok(bytes) = self.read(context, &companion).await {
                    loader = loader.bytes(&companion, bytes);
                }
            }
        }
        Ok(TerrainRecipe(loader.ron_bytes(&bytes)?))
    }

    fn extensions(&self) -> &[&str] {
        &["landform.ron"]
    }
}

impl RecipeLoader {
    /// Reads a file that the recipe names, and has the recipe reloaded when it changes.
    async fn read(&self, context: &mut LoadContext<'_>, file: &str) -> Result<Vec<u8>> {
        let recipe = context.path();
        let path = recipe.resolve_embed_str(&file.replace('\\', "/"))?;
        let own_folder = recipe.resolve_embed_str(".")?;
        let mut folders = self.shared_folder.as_deref().into_iter().chain([own_folder.path()]);
        // `read_asset_bytes` makes no such check, and would read any file or any other source.
        if path.source() != recipe.source() || !folders.any(|folder| is_within(path.path(), folder))
        {
            return Err(format!(
                "{recipe}: this recipe may read only files within its own folder, and {file:?} is outside it; copy the file there, or allow a wider folder with `LandformPlugin::confine_to`"
            )
            .into());
        }
        Ok(context.read_asset_bytes(path).await?)
    }
}

fn is_within(path: &Path, folder: &Path) -> bool {
    let descends = |rest: &Path| rest.components().all(|part| matches!(part, Component::Normal(_)));
    path.strip_prefix(folder).is_ok_and(descends)
}
