//! Runtime edits: an ordered list of changes that a game applies on top of the recipe.
//!
//! Validating an [`Edit`] gives an `effect`, whose outline is a figure from `shapes`. A `tree` indexes
//! each `entry` by its key, and another by its position, for `read` to evaluate on the CPU. `glsl` lays
//! them out for shaders, `water` finds what they flood, and `saved` and `file` keep them.

mod edit;
mod effect;
mod entry;
mod file;
mod glsl;
mod key;
mod layer;
mod read;
mod region;
mod saved;
mod tree;
mod vetting;
mod water;

pub use edit::{Change, Edit};
pub(crate) use entry::{Total, Traits};
pub use key::EditKey;
pub(crate) use layer::Layer;
pub(crate) use read::EditReader;
pub use region::{Outline, Region};
pub use vetting::Skipped;
pub(crate) use water::{DRY, PoolReader, Pools};

use entry::Entry;
use landform_core::base::{Corners, Fingerprint, Result, locate_area};
use saved::Parts;
use std::sync::{Arc, OnceLock};
use tree::{Tree, overlaps};
use vetting::{Names, Origin};

/// Changes to a world, which apply in the order of their [keys](EditKey).
/// [`World::with_edits`](crate::World::with_edits) applies up to ten million.
///
/// A clone is cheap and shares its memory, so a game can keep one for each step of its undo
/// history. Two lists are equal if they hold equal edits under equal keys.
#[derive(Clone)]
pub struct Edits {
    by_key: Tree,
    /// Spatial index of the edits that passed validation.
    by_place: Tree,
    names: Names,
    origin: Origin,
    derived: Arc<Derived>,
}

/// What is made from a whole list, on first use.
#[derive(Default)]
struct Derived {
    /// The edits laid out for shaders.
    table: OnceLock<Arc<glsl::Table>>,
    /// The fingerprint of a list that format 1 can hold.
    chained: OnceLock<u64>,
}

impl Default for Edits {
    fn default() -> Self {
        Self {
            by_key: Tree::by_key(),
            by_place: Tree::by_place(),
            names: Names::default(),
            origin: Origin::default(),
            derived: Arc::default(),
        }
    }
}

impl Edits {
    /// Creates an empty list.
    pub fn new() -> Self {
        Self::default()
    }

    /// A list of edits with their keys, in any order. Of two with one key, the later counts.
    pub fn from_keyed(edits: impl IntoIterator<Item = (EditKey, Edit)>) -> Self {
        let mut all = Self::new();
        edits.into_iter().for_each(|(key, edit)| drop(all.insert(key, edit)));
        all
    }

    /// Appends an edit, which applies after the others. Its key has the layer of the last, and the next
    /// time. The time taken hardly grows with their number.
    pub fn push(&mut self, edit: Edit) {
        let chained = self.derived.chained.get().map(|&before| chain(before, &edit));
        self.insert(self.last_key().map_or(EditKey::default(), EditKey::next), edit);
        chained.map(|chained| self.derived.chained.set(chained));
    }

    /// Removes the last edit and returns it, to be pushed again for a redo.
    pub fn pop(&mut self) -> Option<Edit> {
        self.remove(self.last_key()?)
    }

    /// Adds an edit at its place in the order, and returns any that had this key before.
    pub fn insert(&mut self, key: EditKey, edit: Edit) -> Option<Edit> {
        let replaced = self.remove(key);
        let around = |area: Corners| {
            // A neighbour of the same size that overlaps the edit lies well within this.
            let margin = [0, 1].map(|axis| (area[1][axis] - area[0][axis]) / 4 * 5);
            let slack =
                [0, 1].map(|end| [0, 1].map(|axis| area[end][axis] + [-1, 1][end] * margin[axis]));
            self.by_place.total_within(area, slack).offsets
        };
        let entry = Arc::new(Entry::new(key, edit, around));
        self.by_key.insert(&entry);
        if entry.is_sound() {
            self.by_place.insert(&entry);
        }
        self.names.add(&entry.edit);
        self.derived = Arc::default();
        replaced
    }

    /// Removes the edit with this key, and returns it.
    pub fn remove(&mut self, key: EditKey) -> Option<Edit> {
        let entry = self.by_key.find(key.code())?.clone();
        self.by_key.remove(&entry);
        if entry.is_sound() {
            self.by_place.remove(&entry);
        }
        self.names.remove(&entry.edit);
        self.derived = Arc::default();
        Some(entry.edit.clone())
    }

    /// Removes every edit of a layer.
    pub fn remove_layer(&mut self, layer: u32) {
        let keys = self.keyed().map(|(key, _)| key).filter(|key| key.layer == layer);
        for key in keys.collect::<Vec<_>>() {
            self.remove(key);
        }
    }

    /// The edit with this key.
    pub fn get(&self, key: EditKey) -> Option<&Edit> {
        self.by_key.find(key.code()).map(|entry| &entry.edit)
    }

    /// The key of the edit that applies last.
    pub fn last_key(&self) -> Option<EditKey> {
        self.by_key.last().map(|entry| entry.key)
    }

    /// The number of edits.
    pub fn len(&self) -> usize {
        self.total().count
    }

    /// Whether there are no edits.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Iterates over the edits, in the order in which they apply.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Edit> + ExactSizeIterator {
        self.keyed().map(|(_, edit)| edit)
    }

    /// As [`Self::iter`], with their keys.
    pub fn keyed(&self) -> impl DoubleEndedIterator<Item = (EditKey, &Edit)> + ExactSizeIterator {
        self.by_key.entries().into_iter().map(|entry| (entry.key, &entry.edit))
    }

    /// The edits whose [corners](Edit::corners) overlap an area, in the order in which they apply.
    /// With 600 m more on each side, they are all that decide the world in it.
    ///
    /// # Errors
    /// If the area is not within the world.
    pub fn within(&self, from: [f64; 2], to: [f64; 2]) -> Result<Vec<(EditKey, &Edit)>> {
        let area = locate_area(from, to)?;
        let mut found = Vec::new();
        let mut note = |entry| found.push(entry);
        self.by_place.search(Traits::all(), &|own| overlaps(own, area), &mut note);
        found.sort_unstable_by_key(|entry: &&Entry| entry.key);
        Ok(found.into_iter().map(|entry| (entry.key, &entry.edit)).collect())
    }

    /// A hash of the keys and the edits [within](Self::within) an area, or 0 if there are none. It is the
    /// same on every platform and in every later release, so a server and a client can compare theirs.
    ///
    /// # Errors
    /// If the area is not within the world.
    pub fn fingerprint_within(&self, from: [f64; 2], to: [f64; 2]) -> Result<u64> {
        Ok(self.total_within(locate_area(from, to)?).hash)
    }

    pub(crate) fn total(&self) -> &Total {
        self.by_key.total()
    }

    fn total_within(&self, area: Corners) -> Total {
        self.by_place.total_within(area, area)
    }

    /// Whether any edit has any of `traits`.
    pub(crate) fn has(&self, traits: Traits) -> bool {
        self.total().traits.intersects(traits)
    }

    /// Whether any edit with any of `traits` overlaps an area.
    pub(crate) fn meets(&self, traits: Traits, area: Corners) -> bool {
        self.by_place.meets(traits, area)
    }

    /// A hash of the list, which is the same in every release. `None` if it is empty.
    pub(crate) fn fingerprint(&self) -> Option<u64> {
        let is_pushed = self.last_key()?.time == self.len() as u64 - 1;
        Some(match is_pushed && !self.has(Traits::NEW) {
            // Saves of format 1 keep this value.
            true => *self.derived.chained.get_or_init(|| self.iter().fold(0, chain)),
            false => self.total().hash,
        })
    }

    /// The bounding box and the traits of each edit that only one of two lists has. `None` if there are
    /// more than `most`.
    pub(crate) fn differences(&self, other: &Self, most: usize) -> Option<Vec<(Corners, Traits)>> {
        let entries = self.by_key.differences(&other.by_key, most)?;
        Some(entries.into_iter().map(|entry| (entry.area, entry.traits())).collect())
    }
}

/// The hash of a list with one more edit.
fn chain(before: u64, edit: &Edit) -> u64 {
    let bytes = postcard::to_allocvec(&(before, Parts::digest(edit)));
    Fingerprint::of_bytes(&bytes.expect("a vector takes any bytes"))
}

impl Extend<Edit> for Edits {
    fn extend<T: IntoIterator<Item = Edit>>(&mut self, edits: T) {
        edits.into_iter().for_each(|edit| self.push(edit));
    }
}

impl FromIterator<Edit> for Edits {
    fn from_iter<T: IntoIterator<Item = Edit>>(edits: T) -> Self {
        let mut all = Self::new();
        all.extend(edits);
        all
    }
}

impl PartialEq for Edits {
    fn eq(&self, other: &Self) -> bool {
        (self.len(), self.total().hash) == (other.len(), other.total().hash)
    }
}

impl std::fmt::Debug for Edits {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Edits").field("len", &self.len()).finish_non_exhaustive()
    }
}
