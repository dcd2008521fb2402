//! The recipe that is being edited: its text, its history and its file.

use landform::recipe::{Action, Map};
use landform::schema::Value;
use landform::{Loader, Recipe, World};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

const MOST_UNDOS: usize = 500;

/// The recipe file's bytes, and the length and time of each raster that it reads.
type Snapshot = (Option<Vec<u8>>, Vec<Option<(u64, SystemTime)>>);

pub(super) struct Document {
    pub path: Option<PathBuf>,
    /// What it is called while it has no file.
    pub name: String,
    /// The last good world. Its text is the document's.
    pub world: World,
    /// Counts up when the world changes.
    pub edition: u64,
    /// What the panel shows, which can have mistakes.
    pub draft: Value,
    pub error: Option<String>,
    /// The file has changed while there were unsaved edits.
    pub conflict: bool,
    /// The text that needs no saving, and the file's bytes when it said that.
    saved: (String, Option<Vec<u8>>),
    seen: Snapshot,
    undos: Vec<String>,
    redos: Vec<String>,
    /// The edits of one drag are one step of the history.
    in_gesture: bool,
    edits: landform::Edits,
}

#[derive(Debug, PartialEq)]
pub(super) enum SaveError {
    /// The file holds something that the user has not seen here.
    WouldOverwrite,
    Failed(String),
}

fn bytes_of(path: &Path) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    // Reading a pipe would wait for ever.
    path.is_file().then_some(())?;
    std::fs::File::open(path).ok()?.take(4 << 20).read_to_end(&mut bytes).ok().map(|_| bytes)
}

impl Document {
    pub fn new(world: &World, path: Option<PathBuf>, name: &str) -> Self {
        // A seed from the command line is not in the text yet.
        let text = world.recipe().rewrite(world.text());
        let rewritten = text.and_then(|text| world.loader().ron(&text)?.with_edits(world.edits()));
        let world = rewritten.unwrap_or_else(|_| world.clone());
        let mut this = Self {
            saved: (world.text().to_owned(), path.as_deref().and_then(bytes_of)),
            path,
            name: name.to_owned(),
            draft: world.recipe().to_value(),
            edits: world.edits().clone(),
            world,
            edition: 0,
            error: None,
            conflict: false,
            seen: Snapshot::default(),
            undos: Vec::new(),
            redos: Vec::new(),
            in_gesture: false,
        };
        this.seen = this.snapshot();
        this
    }

    pub fn title(&self) -> String {
        self.path
            .as_deref()
            .and_then(Path::file_name)
            .map_or(self.name.clone(), |name| name.to_string_lossy().into())
    }

    pub fn is_edited(&self) -> bool {
        self.world.text() != self.saved.0
    }

    pub fn can_undo(&self) -> [bool; 2] {
        [
            !self.undos.is_empty() || self.draft != self.world.recipe().to_value(),
            !self.redos.is_empty(),
        ]
    }

    /// A game's edits stay on it, unless they name a band or a kind that it has lost.
    fn show(&mut self, world: World) {
        let edited = (!self.edits.is_empty()).then(|| world.with_edits(&self.edits)).transpose();
        self.draft = world.recipe().to_value();
        self.error = edited.as_ref().err().map(ToString::to_string);
        self.world = edited.ok().flatten().unwrap_or(world);
        self.edition += 1;
    }

    fn remember(&mut self) {
        self.undos.push(self.world.text().to_owned());
        self.undos.drain(..self.undos.len().saturating_sub(MOST_UNDOS));
        self.redos.clear();
    }

    /// Makes the world follow the draft, if that has no mistakes.
    pub fn apply(&mut self) {
        let Some(recipe) = Recipe::from_value(self.draft.clone()) else { return };
        let build =
            |recipe: &Recipe, from: &World| from.loader().ron(&recipe.rewrite(self.world.text())?);
        let had_import = self.world.imported_map().is_some();
        // A first import brings the map that shows all of it.
        let fitted = build(&recipe, &self.world).and_then(|world| match world.imported_map() {
            Some(map) if !had_import && recipe.map == Map::new() => {
                build(&recipe.clone().map(map), &world)
            }
            _ => Ok(world),
        });
        match fitted {
            Ok(world) if world.text() == self.world.text() => self.error = None,
            Ok(world) => {
                if !std::mem::replace(&mut self.in_gesture, true) {
                    self.remember();
                }
                self.show(world);
            }
            Err(error) => self.error = Some(error.to_string()),
        }
    }

    pub fn end_gesture(&mut self) {
        self.in_gesture = false;
    }

    /// A draft with mistakes is undone first.
    pub fn undo(&mut self) {
        if self.draft == self.world.recipe().to_value() {
            self.travel(false);
        } else {
            (self.draft, self.error) = (self.world.recipe().to_value(), None);
        }
    }

    pub fn redo(&mut self) {
        self.travel(true);
    }

    fn travel(&mut self, forwards: bool) {
        let (from, to) = if forwards {
            (&mut self.redos, &mut self.undos)
        } else {
            (&mut self.undos, &mut self.redos)
        };
        match from.last().map(|text| self.world.loader().ron(text)) {
            Some(Ok(world)) => {
                from.pop();
                to.push(self.world.text().to_owned());
                self.show(world);
            }
            Some(Err(error)) => self.error = Some(error.to_string()),
            None => {}
        }
    }

    fn snapshot(&self) -> Snapshot {
        let stamp =
            |path: &Path| path.metadata().and_then(|file| Ok((file.len(), file.modified()?))).ok();
        let rasters =
            self.world.files().into_iter().filter(|file| Some(*file) != self.path.as_deref());
        (self.path.as_deref().and_then(bytes_of), rasters.map(stamp).collect())
    }

    /// Looks at the files, and says whether they have changed. Comparing what they hold catches
    /// every way of saving, a rename included.
    pub fn watch(&mut self) -> bool {
        let now = self.snapshot();
        // An editor can take the file away for a moment.
        if now == self.seen || self.path.is_some() && now.0.is_none() {
            return false;
        }
        if now.0 == self.seen.0 {
            match self.world.loader().ron(self.world.text()) {
                Ok(world) => self.show(world),
                Err(error) => self.error = Some(error.to_string()),
            }
        } else if self.is_edited() {
            self.conflict = now.0 != self.saved.1;
        } else {
            self.reload();
        }
        self.seen = (now.0, self.snapshot().1);
        true
    }

    /// Takes what the file says now. Undo brings the text before it back.
    pub fn reload(&mut self) {
        let Some(path) = self.path.clone() else { return };
        let bytes = bytes_of(&path);
        self.conflict = false;
        match self.world.loader().file(&path) {
            Ok(world) => {
                self.saved = (world.text().to_owned(), bytes);
                if world.text() != self.world.text() {
                    self.remember();
                }
                self.show(world);
            }
            Err(error) => self.error = Some(error.to_string()),
        }
    }

    /// Unless `overwrite` is set, it replaces only what was read from that very file.
    pub fn save(&mut self, path: &Path, overwrite: bool) -> Result<(), SaveError> {
        let (there, is_own) = (bytes_of(path), self.path.as_deref() == Some(path));
        if !overwrite && there.is_some() && !(is_own && there == self.saved.1) {
            return Err(SaveError::WouldOverwrite);
        }
        let failed = |error: &dyn std::fmt::Display| SaveError::Failed(error.to_string());
        let text = self.text_for(self.world.text(), path).map_err(|error| failed(&error))?;
        landform_export::write_whole(path, text.as_bytes()).map_err(|error| failed(&error))?;
        if !is_own {
            let world = self.world.loader().file(path).map_err(|error| failed(&error))?;
            let moved = |texts: &[String]| {
                texts.iter().filter_map(|text| self.text_for(text, path).ok()).collect()
            };
            (self.undos, self.redos) = (moved(&self.undos), moved(&self.redos));
            self.show(world);
        }
        (self.path, self.conflict, self.saved) =
            (Some(path.to_owned()), false, (text.clone(), Some(text.into())));
        self.error.take_if(|_| self.draft == self.world.recipe().to_value());
        self.seen = self.snapshot();
        Ok(())
    }

    /// In another folder, rasters are named by their full path.
    fn text_for(&self, text: &str, path: &Path) -> landform::Result<String> {
        let folder = |path: &Path| std::path::absolute(path).ok()?.parent().map(Path::to_owned);
        let (home, mut recipe) =
            (folder(self.path.as_deref().unwrap_or(Path::new("here"))), Recipe::from_ron(text)?);
        for step in recipe.height.iter_mut().chain(recipe.fields.values_mut().flatten()) {
            if let (Action::Heightmap(step), Some(home)) =
                (&mut step.action, home.as_ref().filter(|_| home != folder(path)))
            {
                step.file = home.join(&step.file).to_string_lossy().into();
            }
        }
        recipe.rewrite(text)
    }

    pub fn open(loader: &Loader, path: &Path) -> landform::Result<Self> {
        Ok(Self::new(&loader.file(path)?, Some(path.to_owned()), ""))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "// Mine\nWorld(seed: 1, height: [Noise(size: 900)]) // all of it\n";

    fn opened() -> (tempfile::TempDir, PathBuf, Document) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("world.ron");
        std::fs::write(&path, TEXT).unwrap();
        let document = Document::open(&Loader::new(), &path).unwrap();
        (folder, path, document)
    }

    fn reseed(document: &mut Document, seed: u64) {
        document.draft = document.world.recipe().clone().seed(seed).to_value();
        document.apply();
    }

    #[test]
    fn three_saves_by_rename_all_reload() {
        let (folder, path, mut document) = opened();
        for seed in 2..5 {
            std::fs::write(
                folder.path().join("new"),
                TEXT.replace("seed: 1", &format!("seed: {seed}")),
            )
            .unwrap();
            std::fs::rename(folder.path().join("new"), &path).unwrap();
            assert!(document.watch());
            assert_eq!(document.world.recipe().seed, seed);
            assert!(!document.watch() && !document.is_edited());
        }
    }

    #[test]
    fn a_broken_file_keeps_the_last_good_world_and_is_not_overwritten_unasked() {
        let (_folder, path, mut document) = opened();
        std::fs::write(&path, "World(height: [Nois(size: 1)])").unwrap();
        document.watch();
        assert!(document.error.as_ref().unwrap().contains("did you mean `Noise`"));
        assert_eq!(document.world.text(), TEXT);
        assert_eq!(document.save(&path, false), Err(SaveError::WouldOverwrite));
        std::fs::write(&path, TEXT).unwrap();
        document.watch();
        assert_eq!(document.error, None);
    }

    #[test]
    fn an_outside_edit_never_replaces_unsaved_ones_and_is_never_replaced_unasked() {
        let (_folder, path, mut document) = opened();
        reseed(&mut document, 7);
        std::fs::write(&path, TEXT.replace("900", "800")).unwrap();
        document.watch();
        assert!(document.conflict && document.world.recipe().seed == 7);
        assert_eq!(document.save(&path, false), Err(SaveError::WouldOverwrite));
        document.save(&path, true).unwrap();
        assert_eq!(std::fs::read_to_string(&path).unwrap(), TEXT.replace("seed: 1", "seed: 7"));
        assert!(!document.is_edited() && !document.watch());
    }

    #[test]
    fn a_first_import_brings_the_map_that_shows_it() {
        let (folder, _, mut document) = opened();
        std::fs::write(folder.path().join("a.asc"), "ncols 2 nrows 1 cellsize 9000 5 6").unwrap();
        let step = landform::recipe::Heightmap::new("a.asc");
        document.draft = document.world.recipe().clone().step(step).to_value();
        document.apply();
        assert_eq!(document.world.recipe().map.extent, 9000.0);
    }

    #[test]
    fn a_drag_is_one_step_of_the_history() {
        let (_folder, _, mut document) = opened();
        (2..9).for_each(|seed| reseed(&mut document, seed));
        document.end_gesture();
        reseed(&mut document, 20);
        let mut seeds = vec![];
        for step in [Document::undo, Document::undo, Document::undo, Document::redo] {
            step(&mut document);
            seeds.push(document.world.recipe().seed);
        }
        assert_eq!(seeds, [8, 1, 1, 8]);
    }
}
