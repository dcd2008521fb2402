//! Recipes as assets.

use bevy::asset::io::Reader;
use bevy::asset::{AssetLoader, LoadContext};
use bevy::prelude::*;
use landform::{Loader, World};

/// A recipe, from a `.ron` file with the elevation maps that it names, or made in code.
#[derive(Asset, TypePath, Clone, Debug, Deref)]
pub struct TerrainRecipe(pub World);

#[derive(TypePath)]
pub(crate) struct RecipeLoader;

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
        for file in Loader::imports(&bytes) {
            loader = loader.bytes(&file, read(context, &file).await?);
            for companion in Loader::companions(&file) {
                if let Ok(bytes) = read(context, &companion).await {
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

/// Reads a file beside the recipe, and has the recipe reloaded when it changes.
async fn read(context: &mut LoadContext<'_>, file: &str) -> Result<Vec<u8>> {
    let path = context.path().resolve_embed_str(&file.replace('\\', "/"))?;
    Ok(context.read_asset_bytes(path).await?)
}
