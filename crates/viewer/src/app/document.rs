//! The recipe that is being edited: its text, its history and the rasters of its brush.

use super::edits::keeping_patterns;
use super::sketch::{Sketch, sketches};
use landform::recipe::Map;
use landform::schema::Value;
use landform::{Edits, Loader, Raster, Recipe, World};
use std::collections::BTreeMap;
use std::path::Path;

const MOST_UNDOS: usize = 500;
/// The history gives up its oldest steps to keep no more sketches than this, of 1 MiB each.
const MOST_SKETCHES: usize = 160;

pub(crate) struct Document {
    /// That of its file or its preset.
    pub name: String,
    /// The last good world. Its text is the document's.
    pub world: World,
    /// Counts up when the world changes.
    pub edition: u64,
    /// What the panel shows, which can have mistakes.
    pub draft: Value,
    /// What the text pane shows, while that has mistakes, and their lines.
    pub typed: Option<(String, Vec<usize>)>,
    pub error: Option<String>,
    /// The text that needs no saving.
    saved: String,
    undos: Vec<String>,
    redos: Vec<String>,
    /// The edits of one drag are one step of the history.
    in_gesture: bool,
    /// It has read the imports, and knows where files are.
    loader: Loader,
    /// Those that the text or its history names. A name stands for the same samples for good.
    sketches: BTreeMap<String, Raster>,
    edits: Edits,
}

impl Document {
    pub fn new(world: &World, name: &str) -> Self {
        // A seed from the command line is not in the text yet.
        let text = world.recipe().rewrite(world.text());
        let rewritten = text.and_then(|text| world.loader().ron(&text)?.with_edits(world.edits()));
        let world = rewritten.unwrap_or_else(|_| world.clone());
        let mut this = Self {
            name: name.to_owned(),
            edition: 0,
            draft: world.recipe().to_value(),
            typed: None,
            error: None,
            saved: world.text().to_owned(),
            undos: Vec::new(),
            redos: Vec::new(),
            in_gesture: false,
            loader: world.loader(),
            sketches: BTreeMap::new(),
            edits: world.edits().clone(),
            world,
        };
        this.keep_sketches();
        this
    }

    /// Its name with no ending.
    pub fn stem(&self) -> String {
        Path::new(&self.name).file_stem().unwrap_or_default().to_string_lossy().into()
    }

    pub fn is_edited(&self) -> bool {
        self.world.text() != self.saved || self.typed.is_some()
    }

    pub fn saved_text(&self) -> &str {
        &self.saved
    }

    pub fn mark_saved(&mut self) {
        self.saved = self.world.text().to_owned();
        if !self.has_draft() {
            self.error = None;
        }
    }

    /// Whether there is a change that the world could not follow.
    fn has_draft(&self) -> bool {
        self.typed.is_some() || self.draft != self.world.recipe().to_value()
    }

    pub fn can_undo(&self) -> bool {
        !self.undos.is_empty() || self.has_draft()
    }

    pub fn can_redo(&self) -> bool {
        !self.redos.is_empty()
    }

    fn build(&self, text: &str) -> landform::Result<World> {
        let named = self.sketches.iter().filter(|(name, _)| text.contains(*name));
        let give = |loader: Loader, (name, raster): (&String, &Raster)| {
            loader.raster(name, raster.clone())
        };
        named.fold(self.loader.clone(), give).ron(text)
    }

    /// A game's edits stay on it, unless they name a band or a kind that it has lost.
    fn show(&mut self, world: World) {
        if world.files() != self.world.files() {
            self.loader = world.loader();
        }
        let edited = (!self.edits.is_empty()).then(|| world.with_edits(&self.edits)).transpose();
        self.draft = world.recipe().to_value();
        self.typed = None;
        self.error = edited.as_ref().err().map(ToString::to_string);
        self.world = edited.ok().flatten().unwrap_or(world);
        self.edition += 1;
        self.keep_sketches();
    }

    /// Shows the outcome of an edit.
    fn accept(&mut self, built: landform::Result<World>) {
        match built {
            Ok(world) if world.text() == self.world.text() => {
                self.draft = world.recipe().to_value();
                self.typed = None;
                self.error = None;
            }
            Ok(world) => {
                if !std::mem::replace(&mut self.in_gesture, true) {
                    self.remember();
                }
                self.show(world);
            }
            Err(error) => self.error = Some(error.to_string()),
        }
    }

    fn remember(&mut self) {
        self.undos.push(self.world.text().to_owned());
        self.undos.drain(..self.undos.len().saturating_sub(MOST_UNDOS));
        self.redos.clear();
    }

    /// Makes the world follow the draft, if that has no mistakes.
    pub fn apply(&mut self) {
        let Some(recipe) = Recipe::from_value(self.draft.clone()) else { return };
        let build = |recipe: &Recipe| self.build(&recipe.rewrite(self.world.text())?);
        let had_import = self.world.imported_map().is_some();
        // A first import brings the map that shows all of it.
        let fitted = build(&recipe).and_then(|world| match world.imported_map() {
            Some(map)
                if !had_import && recipe.map == Map::new() && self.has_import(world.text()) =>
            {
                build(&recipe.clone().map(map))
            }
            _ => Ok(world),
        });
        self.accept(fitted);
    }

    fn has_import(&self, text: &str) -> bool {
        Loader::imports(text.as_bytes()).iter().any(|file| !self.sketches.contains_key(file))
    }

    /// Edits the last good recipe. Steps can come, go and move, and keep their patterns.
    pub fn change(&mut self, change: impl FnOnce(&mut Recipe)) {
        self.draft = self.world.recipe().to_value();
        keeping_patterns(&mut self.draft, change);
        self.apply();
    }

    /// Makes the world follow a text, if that has no mistakes.
    pub fn retype(&mut self, text: String) {
        let built = self.build(&text);
        let lines = match &built {
            Err(landform::Error::Recipe(problems)) => problems.iter().map(|own| own.line).collect(),
            _ => Vec::new(),
        };
        self.typed = Some((text, lines));
        self.accept(built);
    }

    /// Reads the rasters again.
    pub fn refresh(&mut self) {
        match self.build(self.world.text()) {
            Ok(world) => {
                self.loader = world.loader();
                self.show(world);
            }
            Err(error) => self.error = Some(error.to_string()),
        }
    }

    /// Changes how files are found, and reads them again.
    #[allow(dead_code, reason = "only a browser needs it")]
    pub fn set_loader(&mut self, change: impl FnOnce(Loader) -> Loader) {
        self.loader = change(self.loader.clone());
        self.refresh();
    }

    /// It is work that no file holds.
    #[allow(dead_code, reason = "only a browser needs it")]
    pub fn mark_unsaved(&mut self) {
        self.saved.clear();
    }

    /// Takes what its file says now. Undo brings the text before it back.
    pub fn load(&mut self, world: World) {
        if world.text() != self.world.text() {
            self.remember();
        }
        self.saved = world.text().to_owned();
        self.loader = world.loader();
        self.show(world);
    }

    /// Goes on in another place, where its history reads as `moved` says.
    pub fn relocate(&mut self, world: World, moved: impl Fn(&str) -> Option<String>) {
        for texts in [&mut self.undos, &mut self.redos] {
            *texts = texts.iter().filter_map(|text| moved(text)).collect();
        }
        let typed = self.typed.take();
        self.loader = world.loader();
        self.show(world);
        typed.into_iter().for_each(|(text, _)| self.retype(text));
    }

    pub fn end_gesture(&mut self) {
        if !std::mem::take(&mut self.in_gesture) {
            return;
        }
        // A drag that ends where it began is no step.
        self.undos.pop_if(|text| text == self.world.text());
        self.forget_sketches();
        while self.sketches.len() > MOST_SKETCHES && !self.undos.is_empty() {
            self.undos.remove(0);
            self.forget_sketches();
        }
    }

    /// A draft with mistakes is undone first.
    pub fn undo(&mut self) {
        if self.has_draft() {
            self.accept(Ok(self.world.clone()));
        } else {
            self.travel(false);
        }
    }

    pub fn redo(&mut self) {
        self.travel(true);
    }

    fn travel(&mut self, forwards: bool) {
        self.end_gesture();
        let next = if forwards { self.redos.last() } else { self.undos.last() };
        match next.map(|text| self.build(text)) {
            Some(Ok(world)) => {
                let (from, to) = match forwards {
                    true => (&mut self.redos, &mut self.undos),
                    false => (&mut self.undos, &mut self.redos),
                };
                from.pop();
                to.push(self.world.text().to_owned());
                self.show(world);
            }
            Some(Err(error)) => self.error = Some(error.to_string()),
            None => {}
        }
    }

    /// Holds the samples of each sketch, so that undo still has them when their file has gone.
    fn keep_sketches(&mut self) {
        for step in sketches(self.world.recipe()) {
            if !self.sketches.contains_key(&step.file)
                && let Some(raster) = Sketch::read(&self.world.loader(), step)
            {
                self.sketches.insert(step.file.clone(), raster);
            }
        }
    }

    pub fn sketch(&self, name: &str) -> Option<&Raster> {
        self.sketches.get(name)
    }

    /// Keeps a sketch for a step to read.
    pub fn add_sketch(&mut self, name: String, raster: Raster) {
        self.sketches.insert(name, raster);
    }

    /// Drops the sketches that neither the text nor its history names.
    pub fn forget_sketches(&mut self) {
        let texts = || self.undos.iter().rev().chain(&self.redos).map(String::as_str);
        self.sketches.retain(|name, _| {
            [self.world.text()].into_iter().chain(texts()).any(|text| text.contains(name))
        });
    }

    /// The names of the sketches that a text reads.
    pub fn sketches_in(text: &str) -> Vec<String> {
        let recipe = Recipe::from_ron(text);
        recipe.iter().flat_map(sketches).map(|step| step.file.clone()).collect()
    }

    /// The name and the bytes of each file that must lie beside the recipe.
    pub fn sketch_files(&self) -> Vec<(String, Vec<u8>)> {
        let file = |name: String| Some((name.clone(), Sketch::bytes(self.sketches.get(&name)?)));
        Self::sketches_in(self.world.text()).into_iter().filter_map(file).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "World(seed: 1, height: [Noise(size: 900)])";

    fn document() -> Document {
        Document::new(&World::from_ron(TEXT).unwrap(), "")
    }

    #[test]
    fn a_drag_is_one_step_of_the_history() {
        let mut document = document();
        (2..9).for_each(|seed| document.change(|recipe| recipe.seed = seed));
        document.end_gesture();
        document.change(|recipe| recipe.seed = 20);
        let mut seeds = vec![];
        for step in [Document::undo, Document::undo, Document::undo, Document::redo] {
            step(&mut document);
            seeds.push(document.world.recipe().seed);
        }
        assert_eq!(seeds, [8, 1, 1, 8]);
    }

    #[test]
    fn typed_text_with_a_mistake_stays_with_its_line_until_it_is_mended_or_undone() {
        let mut document = document();
        let wrong = TEXT.replace("Noise", "\nNois");
        document.retype(wrong.clone());
        assert_eq!(document.typed, Some((wrong.clone(), vec![2])));
        assert!(document.is_edited() && document.world.text() == TEXT);
        document.undo();
        assert!(!document.is_edited() && document.error.is_none());
        document.retype(wrong);
        document.retype(TEXT.replace('1', "5"));
        assert!(document.typed.is_none() && document.world.recipe().seed == 5);
    }
}
