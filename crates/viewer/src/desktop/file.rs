//! Keeping a document and its files in step.

use crate::app::Document;
use landform::Recipe;
use landform::recipe::Action;
use landform_export::write_whole;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// The recipe file's bytes, and the length and time of each raster that it reads.
type Snapshot = (Option<Vec<u8>>, Vec<Option<(u64, SystemTime)>>);

#[derive(Default)]
pub(super) struct RecipeFile {
    pub path: Option<PathBuf>,
    /// The file has changed while there were unsaved edits.
    pub conflict: bool,
    /// Its bytes when it was last read or written here.
    known: Option<Vec<u8>>,
    seen: Snapshot,
    /// The document's edition when that was seen.
    edition: u64,
}

#[derive(Debug, PartialEq)]
pub(super) enum SaveError {
    /// The file holds something that the user has not seen here.
    WouldOverwrite,
    Failed(String),
}

impl<E: std::error::Error> From<E> for SaveError {
    fn from(error: E) -> Self {
        Self::Failed(error.to_string())
    }
}

fn bytes_of(path: &Path) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    // Reading a pipe would wait for ever.
    path.is_file().then_some(())?;
    std::fs::File::open(path).ok()?.take(4 << 20).read_to_end(&mut bytes).ok().map(|_| bytes)
}

fn absolute_folder(path: &Path) -> PathBuf {
    std::path::absolute(path)
        .ok()
        .and_then(|path| Some(path.parent()?.to_owned()))
        .unwrap_or_default()
}

impl RecipeFile {
    pub fn new(path: Option<PathBuf>, document: &mut Document) -> Self {
        let mut this = Self { known: path.as_deref().and_then(bytes_of), path, ..Self::default() };
        this.adopt(document);
        this
    }

    fn adopt(&mut self, document: &mut Document) {
        if let Some(name) = self.path.as_deref().and_then(Path::file_name) {
            document.name = name.to_string_lossy().into();
        }
        self.seen = self.snapshot(document);
        self.edition = document.edition;
    }

    pub fn folder(&self) -> &Path {
        self.path.as_deref().and_then(Path::parent).unwrap_or(Path::new(""))
    }

    fn home(&self) -> PathBuf {
        absolute_folder(&self.folder().join("recipe"))
    }

    /// What the recipe should call a file.
    pub fn name_of(&self, file: &Path) -> String {
        file.strip_prefix(self.home()).unwrap_or(file).to_string_lossy().into()
    }

    fn snapshot(&self, document: &Document) -> Snapshot {
        let stamp =
            |path: &Path| path.metadata().and_then(|file| Ok((file.len(), file.modified()?))).ok();
        let rasters =
            document.world.files().into_iter().filter(|file| Some(*file) != self.path.as_deref());
        (self.path.as_deref().and_then(bytes_of), rasters.map(stamp).collect())
    }

    /// Looks at the files, and says whether they have changed. Comparing what they hold catches
    /// every way of saving, a rename included.
    pub fn watch(&mut self, document: &mut Document) -> bool {
        let now = self.snapshot(document);
        // An edit reads the rasters afresh, and can name others.
        if std::mem::replace(&mut self.edition, document.edition) != document.edition {
            self.seen.1.clone_from(&now.1);
        }
        // An editor can take the file away for a moment.
        if now == self.seen || self.path.is_some() && now.0.is_none() {
            return false;
        }
        if now.0 == self.seen.0 {
            document.refresh();
        } else if document.is_edited() {
            self.conflict = now.0 != self.known;
        } else {
            self.reload(document);
        }
        self.adopt(document);
        self.seen.0 = now.0;
        true
    }

    /// Takes what the file says now. Undo brings the text before it back.
    pub fn reload(&mut self, document: &mut Document) {
        let Some(path) = &self.path else { return };
        let bytes = bytes_of(path);
        self.conflict = false;
        match document.world.loader().file(path) {
            Ok(world) => {
                self.known = bytes;
                document.load(world);
            }
            Err(error) => document.error = Some(error.to_string()),
        }
    }

    /// Unless `overwrite` is set, it replaces only what was read from that very file.
    ///
    /// The brush's rasters are named after what they hold, so writing them first changes no recipe.
    /// Replacing the recipe then changes everything in one step.
    pub fn save(
        &mut self,
        document: &mut Document,
        path: &Path,
        overwrite: bool,
    ) -> Result<(), SaveError> {
        let there = bytes_of(path);
        let is_own = self.path.as_deref() == Some(path);
        if !overwrite && there.is_some() && !(is_own && there == self.known) {
            return Err(SaveError::WouldOverwrite);
        }
        let text = self.text_for(document.world.text(), path)?;
        for (name, bytes) in document.sketch_files() {
            let file = path.with_file_name(name);
            if bytes_of(&file).is_none_or(|old| old != bytes) {
                write_whole(&file, &bytes)?;
            }
        }
        write_whole(path, text.as_bytes())?;
        if is_own {
            remove_unused(path, Document::sketches_in(document.saved_text()));
        } else {
            let world = document.world.loader().file(path)?;
            document.relocate(world, |text| self.text_for(text, path).ok());
        }
        document.mark_saved();
        *self = Self { path: Some(path.to_owned()), known: Some(text.into()), ..Self::default() };
        self.adopt(document);
        Ok(())
    }

    /// In another folder, imports are named by their full path.
    fn text_for(&self, text: &str, path: &Path) -> landform::Result<String> {
        let home = self.home();
        if home == absolute_folder(path) {
            return Ok(text.to_owned());
        }
        let sketches = Document::sketches_in(text);
        let mut recipe = Recipe::from_ron(text)?;
        for step in recipe.height.iter_mut().chain(recipe.fields.values_mut().flatten()) {
            if let Action::Heightmap(step) = &mut step.action
                && !sketches.contains(&step.file)
            {
                step.file = home.join(&step.file).to_string_lossy().into();
            }
        }
        recipe.rewrite(text)
    }
}

/// Removes those of the brush's rasters that no recipe in this one's folder names.
fn remove_unused(recipe: &Path, mut names: Vec<String>) {
    let Ok(entries) = absolute_folder(recipe).read_dir() else { return };
    let paths = entries.flatten().map(|entry| entry.path());
    let is_recipe = |path: &PathBuf| path.to_string_lossy().to_lowercase().contains(".ron");
    for path in paths.filter(is_recipe).chain([recipe.to_owned()]) {
        // One that cannot be read might name any of them.
        let Ok(text) = std::fs::read_to_string(path) else { return };
        names.retain(|name| !text.contains(name));
    }
    for name in names {
        // One that stays does no harm.
        let _ = std::fs::remove_file(recipe.with_file_name(name));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use landform::World;

    const TEXT: &str = "// Mine\nWorld(seed: 1, height: [Noise(size: 900)]) // all of it\n";

    fn opened() -> (tempfile::TempDir, PathBuf, RecipeFile, Document) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("world.ron");
        std::fs::write(&path, TEXT).unwrap();
        let mut document = Document::new(&World::load(&path).unwrap(), "");
        (folder, path.clone(), RecipeFile::new(Some(path), &mut document), document)
    }

    fn rasters(folder: &Path) -> usize {
        let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
        paths.filter(|path| path.extension().is_some_and(|ending| ending == "r32")).count()
    }

    #[test]
    fn three_saves_by_rename_all_reload() {
        let (folder, path, mut file, mut document) = opened();
        for seed in 2..5 {
            let new = folder.path().join("new");
            std::fs::write(&new, TEXT.replace("seed: 1", &format!("seed: {seed}"))).unwrap();
            std::fs::rename(new, &path).unwrap();
            assert!(file.watch(&mut document));
            assert_eq!(document.world.recipe().seed, seed);
            assert!(!file.watch(&mut document) && !document.is_edited());
        }
    }

    #[test]
    fn a_broken_file_keeps_the_last_good_world_and_is_not_overwritten_unasked() {
        let (_folder, path, mut file, mut document) = opened();
        std::fs::write(&path, "World(height: [Nois(size: 1)])").unwrap();
        file.watch(&mut document);
        assert!(document.error.as_ref().unwrap().contains("did you mean `Noise`"));
        assert_eq!(document.world.text(), TEXT);
        assert_eq!(file.save(&mut document, &path, false), Err(SaveError::WouldOverwrite));
        std::fs::write(&path, TEXT).unwrap();
        file.watch(&mut document);
        assert_eq!(document.error, None);
    }

    #[test]
    fn an_outside_edit_never_replaces_unsaved_ones_and_is_never_replaced_unasked() {
        let (_folder, path, mut file, mut document) = opened();
        document.change(|recipe| recipe.seed = 7);
        std::fs::write(&path, TEXT.replace("900", "800")).unwrap();
        file.watch(&mut document);
        assert!(file.conflict && document.world.recipe().seed == 7);
        assert_eq!(file.save(&mut document, &path, false), Err(SaveError::WouldOverwrite));
        file.save(&mut document, &path, true).unwrap();
        assert_eq!(std::fs::read_to_string(&path).unwrap(), TEXT.replace("seed: 1", "seed: 7"));
        assert!(!document.is_edited() && !file.watch(&mut document));
    }

    #[test]
    fn a_first_import_brings_the_map_that_shows_it() {
        let (folder, _, _, mut document) = opened();
        std::fs::write(folder.path().join("a.asc"), "ncols 2 nrows 1 cellsize 9000 5 6").unwrap();
        document
            .change(|recipe| recipe.height.push(landform::recipe::Heightmap::new("a.asc").into()));
        assert_eq!(document.world.recipe().map.extent, 9000.0);
    }

    #[test]
    fn a_sculpted_world_reopens_with_the_same_bits_and_leaves_no_unused_raster() {
        let (folder, path, mut file, mut document) = opened();
        let mut heights = vec![];
        for _ in 0..2 {
            document.raise_for_test([30.0, 40.0]);
            file.save(&mut document, &path, false).unwrap();
            heights.push(document.world.height_at(33.3, 41.7));
            assert_eq!(
                World::load(&path).unwrap().height_at(33.3, 41.7),
                heights[heights.len() - 1]
            );
            assert_eq!(rasters(folder.path()), 1);
        }
        assert!(heights[1] > heights[0] + 1.0);

        // The first stroke's file has gone, and comes back, in another folder too.
        document.undo();
        let elsewhere = folder.path().join("else/where.ron");
        for path in [&path, &elsewhere] {
            file.save(&mut document, path, false).unwrap();
            assert_eq!(World::load(path).unwrap().height_at(33.3, 41.7), heights[0]);
        }
        assert_eq!(rasters(elsewhere.parent().unwrap()), 1);
    }

    #[test]
    fn a_copy_of_the_recipe_keeps_its_raster_and_a_failed_save_changes_nothing() {
        let (folder, path, mut file, mut document) = opened();
        document.raise_for_test([0.0; 2]);
        file.save(&mut document, &path, false).unwrap();
        let height = document.world.height_at(0.0, 0.0);
        std::fs::copy(&path, folder.path().join("copy.ron")).unwrap();
        document.raise_for_test([0.0; 2]);

        let blocked = folder.path().join(&document.sketch_files()[0].0);
        std::fs::create_dir(&blocked).unwrap();
        assert!(matches!(file.save(&mut document, &path, false), Err(SaveError::Failed(_))));
        assert!(document.is_edited() && World::load(&path).unwrap().height_at(0.0, 0.0) == height);

        std::fs::remove_dir(&blocked).unwrap();
        file.save(&mut document, &path, false).unwrap();
        assert_eq!(
            World::load(folder.path().join("copy.ron")).unwrap().height_at(0.0, 0.0),
            height
        );
    }
}
