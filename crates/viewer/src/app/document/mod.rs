//! The recipe that is being edited.
//!
//! A document is its text, exactly as the user has left it: with any mistakes, and with whatever is
//! half entered in a box. That text is what is saved, shared and undone. The world is only the last
//! one that could be built from it.

mod history;
mod rasters;
#[cfg(any(target_family = "wasm", test))]
mod stored;
#[cfg(test)]
mod tests;

use super::edits::{StepLocation, preserving_seeds, spell_seed};
use crate::files::{self, Files};
use history::History;
use landform::schema::Value;
use landform::{Edits, Error, Loader, Raster, Recipe, World};
use rasters::Rasters;
use std::path::Path;
use std::sync::Arc;

/// The history drops its oldest entries to keep no more sketches than this. Each takes 1 MiB.
const MAX_SKETCHES: usize = 160;
/// The world that is shown while a text that was opened with a mistake has never been built.
const PLACEHOLDER: &str = "World(version: 3, height: [Constant(value: -40)])";

/// A recipe's text with its undo history, its rasters, and the last world that was built from it.
pub(crate) struct Document {
    /// The name of the document's file or preset.
    pub name: String,
    /// The last world that could be built.
    pub world: World,
    /// A counter that increases whenever `world` changes.
    pub edition: u64,
    /// Why the text gives no world, or why a game's edits do not fit it.
    pub mistake: Option<Mistake>,
    /// Why the user's last action was refused. A refused action changes nothing.
    pub refusal: Option<String>,
    /// The selected step of the draft. The selection follows that step when others are added or
    /// moved.
    pub(super) selected: Option<StepLocation>,
    text: String,
    /// The text and the draft with the uncommitted contents of the input box that has the focus.
    entry: Option<(String, Value)>,
    /// The recipe as a tree of values, which the panel edits. It can have mistakes.
    draft: Value,
    /// The last text that could be parsed, whose comments and layout a changed draft keeps.
    layout: String,
    /// Whether `draft` matches `text`. If it does not, only typing can change the text.
    is_parsed: bool,
    /// The text as it was last opened or saved, or `None` if that is not known.
    saved: Option<String>,
    history: History,
    rasters: Rasters,
    edits: Edits,
}

/// An error in the recipe, with the lines to highlight.
#[derive(Debug, PartialEq)]
pub(crate) struct Mistake {
    pub message: String,
    pub lines: Vec<usize>,
}

impl From<Error> for Mistake {
    fn from(error: Error) -> Self {
        let lines = match &error {
            Error::Recipe(problems) => problems.iter().map(|problem| problem.line).collect(),
            _ => Vec::new(),
        };
        Self { message: error.to_string(), lines }
    }
}

impl Document {
    /// Opens any text, whatever mistakes it has. `files` are read before those on the disk.
    pub fn open(loader: Loader, name: &str, text: String, files: Files) -> Self {
        let loader = loader.name(name);
        let world = loader.ron(PLACEHOLDER).expect("the placeholder has no mistake");
        let mut this = Self {
            name: name.to_owned(),
            edition: 0,
            mistake: None,
            refusal: None,
            selected: None,
            text: String::new(),
            entry: None,
            draft: world.recipe().to_value(),
            layout: PLACEHOLDER.to_owned(),
            is_parsed: false,
            saved: Some(text.clone()),
            history: History::default(),
            rasters: Rasters::new(loader, files),
            edits: Edits::new(),
            world,
        };
        this.set_text(text, None);
        this
    }

    /// Makes a document from a world, and keeps that world's in-game edits.
    pub fn new(world: &World, name: &str) -> Self {
        Self::with_files(world, name, Files::new())
    }

    /// As [`Self::new`], for a world that was made from files in memory.
    pub fn with_files(world: &World, name: &str, files: Files) -> Self {
        // A seed from the command line is not in the text yet.
        let mut recipe = Recipe::from_ron(world.text()).unwrap_or_else(|_| world.recipe().clone());
        recipe.seed = world.recipe().seed;
        recipe.time = world.recipe().time;
        let text = recipe.rewrite(world.text()).unwrap_or_else(|_| world.text().to_owned());
        let mut this = Self::open(world.loader(), name, text, files);
        if !world.edits().is_empty() {
            // They stay while the recipe is changed under them.
            this.edits = world.edits().clone().forced();
            this.refresh();
        }
        this
    }

    /// The document's name without its file extension.
    pub fn stem(&self) -> String {
        Path::new(&self.name).file_stem().unwrap_or_default().to_string_lossy().into()
    }

    /// The text as the user sees it.
    pub fn text(&self) -> &str {
        self.entry.as_ref().map_or(&self.text, |(text, _)| text)
    }

    pub fn draft(&self) -> &Value {
        &self.draft
    }

    pub fn is_parsed(&self) -> bool {
        self.is_parsed
    }

    /// Whether `world` was built from the present text.
    pub fn is_built(&self) -> bool {
        self.has_world() && self.world.text() == self.text
    }

    /// Whether a world has ever been built, so that `world` is not the placeholder.
    pub fn has_world(&self) -> bool {
        self.edition > 0
    }

    pub fn is_edited(&self) -> bool {
        self.saved.as_deref() != Some(self.text())
    }

    /// The preset's name, if the document is an unchanged preset.
    pub fn preset(&self) -> Option<&'static str> {
        let is_own = |preset: &&(&str, &str)| **preset == (&*self.name, self.text());
        World::PRESETS.iter().find(is_own).map(|preset| preset.0)
    }

    pub fn saved_text(&self) -> &str {
        self.saved.as_deref().unwrap_or_default()
    }

    pub fn mark_saved(&mut self) {
        self.saved = Some(self.text().to_owned());
    }

    pub fn can_undo(&self) -> bool {
        self.history.can_undo() || self.entry.is_some()
    }

    pub fn can_redo(&self) -> bool {
        self.history.can_redo()
    }

    /// Sets the text, and updates the draft and the world as far as its mistakes allow. `draft` is
    /// the value that the text was generated from, if it was not typed.
    fn set_text(&mut self, text: String, draft: Option<Value>) {
        self.rasters.read_sketches(&text);
        let built = self.rasters.build(&text);
        self.set_built(text, draft, built);
    }

    fn set_built(&mut self, text: String, draft: Option<Value>, built: landform::Result<World>) {
        let parsed = match &built {
            Ok(world) => Some(world.recipe().to_value()),
            Err(_) => Recipe::from_ron(&text).ok().map(|recipe| recipe.to_value()),
        };
        if parsed.is_some() {
            self.layout.clone_from(&text);
        }
        self.is_parsed = parsed.is_some() || draft.is_some();
        if let Some(draft) = parsed.or(draft) {
            self.selected = self.selected.take().and_then(|old| old.follow(&self.draft, &draft));
            self.draft = draft;
        }
        self.text = text;
        self.refusal = None;
        self.mistake = built.and_then(|world| self.set_world(world)).err().map(Mistake::from);
    }

    /// Sets the world and applies the in-game edits to it. That fails if they are from no save, and name a
    /// band or a kind of scatter that the world no longer has.
    fn set_world(&mut self, world: World) -> landform::Result<()> {
        self.rasters.loader = world.loader();
        self.world = world;
        self.edition += 1;
        if !self.edits.is_empty() {
            // A clone records this ground, so that the next change of the recipe is not refused.
            self.world = self.world.with_edits(&self.edits.clone())?;
        }
        Ok(())
    }

    /// Changes the text as a new undo entry, or as part of the present gesture.
    fn revise(&mut self, text: String, draft: Option<Value>) {
        if text != self.text {
            self.history.record(&self.text);
            self.set_text(text, draft);
        }
    }

    /// Replaces the text with what the user has typed.
    pub fn retype(&mut self, text: String) {
        self.commit();
        self.revise(text, None);
    }

    /// Generates the text for a changed draft. `typed` is the input that changed it, so that a seed
    /// that was typed as a word stays a word.
    fn write(&self, draft: &Value, typed: &str) -> Option<String> {
        let text = Recipe::from_value(draft.clone())?.rewrite(&self.layout).ok()?;
        Some(spell_seed(text, typed))
    }

    /// Records the draft that an input box would give if it were committed now. The text shows the
    /// change at once, but the world waits for [`Self::commit`].
    pub fn propose(&mut self, draft: Value, typed: &str) {
        if self.is_parsed && self.entry.as_ref().is_none_or(|(_, known)| *known != draft) {
            self.entry = self.write(&draft, typed).map(|text| (text, draft));
        }
    }

    /// Discards the uncommitted input.
    pub fn withdraw(&mut self) {
        self.entry = None;
    }

    /// Applies the uncommitted input, as an undo entry of its own.
    pub fn commit(&mut self) {
        if let Some((text, draft)) = self.entry.take() {
            self.end_gesture();
            self.revise(text, Some(draft));
            self.end_gesture();
        }
    }

    /// Applies a changed draft, even if it has a mistake, which the user can then see and mend.
    pub fn apply(&mut self, draft: Value) {
        self.commit();
        if !self.is_parsed {
            return self.refuse_for_mistake();
        }
        if let Some(text) = self.write(&draft, "") {
            self.revise(text, Some(draft));
        }
    }

    /// As [`Self::apply`], for a change that adds, removes or moves steps. Each step keeps its
    /// seed, and so its pattern.
    pub fn edit(&mut self, change: impl FnOnce(&mut Recipe)) {
        self.commit();
        let mut draft = self.draft.clone();
        preserving_seeds(&mut draft, change);
        self.apply(draft);
    }

    /// As [`Self::edit`], for a tool that works on the land. The change is made only if the text has
    /// no mistake before or after it. Returns whether it was made.
    pub fn change(&mut self, change: impl FnOnce(&mut Recipe)) -> bool {
        self.commit();
        if !self.is_built() {
            self.refuse_for_mistake();
            return false;
        }
        let mut draft = self.draft.clone();
        preserving_seeds(&mut draft, change);
        let Some(text) = self.write(&draft, "").filter(|text| *text != self.text) else {
            return true;
        };
        match self.rasters.build(&text) {
            Ok(world) => {
                self.history.record(&self.text);
                self.set_built(text, None, Ok(world));
                true
            }
            Err(error) => {
                self.refusal = Some(format!("That was not done: {}", without_lines(error)));
                false
            }
        }
    }

    pub fn refuse_for_mistake(&mut self) {
        self.refusal = Some("That was not done. Mend the mistake first, or undo it.".into());
    }

    /// Rebuilds the world, which reads the rasters again.
    pub fn refresh(&mut self) {
        self.set_text(self.text.clone(), self.is_parsed.then(|| self.draft.clone()));
    }

    /// Keeps the files that a new step will read through `pattern`, and returns the folder prefix
    /// that the step must put before it. The prefix is empty, unless the files would then replace
    /// ones that are in memory already, or the pattern would read those too.
    pub fn hold(&mut self, pattern: &str, files: &Files) -> String {
        let held = &mut self.rasters.files;
        let mut prefix = String::new();
        for number in 2.. {
            let moved: Files = files
                .iter()
                .map(|(path, bytes)| (format!("{prefix}{path}"), bytes.clone()))
                .collect();
            let mut merged = moved.clone();
            merged.extend(held.clone());
            let read = files::select(&merged, &[format!("{prefix}{pattern}")]);
            let is_taken = |(path, bytes): (&String, &Arc<[u8]>)| {
                held.contains_key(path) && moved.get(path) != Some(bytes)
            };
            if !read.iter().any(is_taken) {
                held.extend(moved);
                break;
            }
            prefix = format!("{number}/");
        }
        prefix
    }

    /// Moves the files that the text already names out of `offered`, and returns their paths. It
    /// takes none if they would break a world that works, or if they replace a file and the text
    /// still fails.
    pub fn supply(&mut self, offered: &mut Files) -> Result<Vec<String>, String> {
        self.commit();
        let names = files::named_in(&self.text);
        let placed = files::place(&self.rasters.files, offered, &names);
        if placed.is_empty() {
            return Ok(Vec::new());
        }
        let mut rasters = self.rasters.clone();
        rasters.files.extend(files::select(&self.rasters.files, &names));
        let replaces = placed.keys().any(|path| rasters.files.contains_key(path));
        rasters.files.extend(placed.clone());
        rasters.read_sketches(&self.text);
        let built = match rasters.build(&self.text) {
            Err(error) if replaces || rasters.build(self.world.text()).is_err() => {
                return Err(without_lines(error));
            }
            built => built,
        };
        self.rasters = rasters;
        self.set_built(self.text.clone(), self.is_parsed.then(|| self.draft.clone()), built);
        offered.retain(|_, bytes| placed.values().all(|taken| !Arc::ptr_eq(taken, bytes)));
        Ok(placed.into_keys().collect())
    }

    /// Replaces the text with the contents of the document's file. Undo restores the earlier text.
    pub fn load(&mut self, text: String) {
        self.commit();
        self.end_gesture();
        self.saved = Some(text.clone());
        self.revise(text, None);
        self.end_gesture();
    }

    /// Moves the document to the folder that it has been saved in. `moved` rewrites the paths in
    /// each text, including those of the history.
    pub fn relocate(&mut self, loader: Loader, moved: impl Fn(&str) -> String) {
        self.commit();
        let written = self.rasters.kept_with(&self.text);
        self.rasters.files.retain(|_, bytes| written.values().all(|own| !Arc::ptr_eq(own, bytes)));
        self.history.texts_mut().for_each(|text| *text = moved(text));
        self.rasters.loader = loader.name(&self.name);
        let [good, text] = [self.world.text(), &self.text].map(moved);
        if self.has_world() && good != text {
            self.set_text(good, None);
        }
        self.set_text(text, None);
    }

    pub fn end_gesture(&mut self) {
        if !self.history.end_gesture(&self.text) {
            return;
        }
        self.forget_sketches();
        while self.rasters.sketches.len() > MAX_SKETCHES && self.history.can_undo() {
            self.history.forget_oldest();
            self.forget_sketches();
        }
    }

    pub fn undo(&mut self) {
        self.travel(History::undo);
    }

    pub fn redo(&mut self) {
        self.travel(History::redo);
    }

    fn travel(&mut self, step: fn(&mut History, &str) -> Option<String>) {
        self.commit();
        self.end_gesture();
        if let Some(text) = step(&mut self.history, &self.text) {
            self.set_text(text, None);
        }
    }

    pub fn sketch(&self, name: &str) -> Option<&Raster> {
        self.rasters.sketches.get(name)
    }

    /// Keeps a sketch for a step to read.
    pub fn add_sketch(&mut self, name: String, raster: Raster) {
        self.rasters.sketches.insert(name, raster);
    }

    /// Drops the sketches that neither the text, the world nor the history names.
    pub fn forget_sketches(&mut self) {
        let texts = [&*self.text, self.world.text()].into_iter().chain(self.history.texts());
        self.rasters.sketches.retain(|name, _| texts.clone().any(|text| text.contains(name)));
    }

    /// A loader that reads some names and patterns as this document would.
    pub fn loader_for(&self, names: &[String]) -> Loader {
        self.rasters.loader_for(names)
    }

    /// The files in memory that a name or a pattern reads.
    pub fn files_for(&self, file: &str) -> Files {
        self.rasters.select(&[file.to_owned()])
    }

    /// The files in memory that the world reads, and no others.
    #[cfg(any(target_family = "wasm", test))]
    pub fn files_read(&self) -> Files {
        self.rasters.select(&Loader::imports(self.world.text().as_bytes()))
    }

    /// The files in memory that must be saved with the text.
    pub fn files_to_save(&self) -> Files {
        files::contained(self.rasters.kept_with(self.text()))
    }
}

/// An error's messages without line numbers, for a generated text that the user never sees.
pub(super) fn without_lines(error: Error) -> String {
    let Error::Recipe(problems) = error else { return error.to_string() };
    problems.into_iter().map(|problem| problem.message).collect::<Vec<_>>().join("\n")
}
