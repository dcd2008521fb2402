//! Whether a list of edits suits a world: its numbers, its names and the ground that it was made for.

use super::effect::Effect;
use super::{Change, Edit, Edits, Traits};
use landform_core::base::{Error, Result, suggestion};
use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

const MAX_EDITS: usize = 10_000_000;
/// Maximum number of distinct band names, and likewise of scatter kinds, that edits can use.
const MAX_NAMES: usize = 256;

const BANDS: usize = 0;
const KINDS: usize = 1;
/// What each list of names is of.
const SUBJECTS: [&str; 2] = ["band", "kind of scatter"];

/// How many edits name each band, and each kind of scatter.
#[derive(Clone, Default)]
pub(super) struct Names([Arc<BTreeMap<String, usize>>; 2]);

/// Where a list comes from.
#[derive(Default)]
pub(super) struct Origin {
    /// The fingerprint of the ground that it was last applied to, or 0 if that is unknown.
    ground: AtomicU64,
    /// It was read from a save, so it belongs to that ground.
    is_saved: bool,
}

/// Saved edits that a world leaves out, since it has nothing of the name that they use.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Skipped {
    /// Whether the name is a band's. Otherwise it is that of a kind of scatter.
    pub is_band: bool,
    /// The name that the world lacks.
    pub name: String,
    /// How many edits use it.
    pub count: usize,
}

impl fmt::Display for Skipped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { is_band, name, count } = self;
        let subject = SUBJECTS[if *is_band { BANDS } else { KINDS }];
        let edits = if *count == 1 { "edit is" } else { "edits are" };
        write!(f, "{count} {edits} skipped, since no {subject} is called {name:?}")
    }
}

/// The list that an edit's name belongs to, and that name.
fn name(edit: &Edit) -> Option<(usize, &String)> {
    match &edit.change {
        Change::Paint { band, .. } => Some((BANDS, band)),
        Change::Clear { kind: Some(kind), .. } => Some((KINDS, kind)),
        _ => None,
    }
}

impl Names {
    pub fn add(&mut self, edit: &Edit) {
        let Some((list, name)) = name(edit) else { return };
        *Arc::make_mut(&mut self.0[list]).entry(name.clone()).or_default() += 1;
    }

    pub fn remove(&mut self, edit: &Edit) {
        let Some((list, name)) = name(edit) else { return };
        let counts = Arc::make_mut(&mut self.0[list]);
        let rest = counts.remove_entry(name).filter(|(_, count)| *count > 1);
        counts.extend(rest.map(|(name, count)| (name, count - 1)));
    }
}

impl Origin {
    pub fn saved(ground: Option<u64>) -> Self {
        Self { ground: ground.unwrap_or(0).into(), is_saved: true }
    }
}

impl Clone for Origin {
    fn clone(&self) -> Self {
        Self { ground: self.ground.load(Relaxed).into(), is_saved: self.is_saved }
    }
}

impl Edits {
    /// The [fingerprint of the ground](crate::Fingerprints::ground) that these edits were last applied
    /// to. A save records it, and a world with other ground refuses that save.
    pub fn ground(&self) -> Option<u64> {
        Some(self.origin.ground.load(Relaxed)).filter(|&ground| ground != 0)
    }

    /// The same edits with no record of their [ground](Self::ground), so that any world takes them.
    #[must_use]
    pub fn forced(mut self) -> Self {
        self.origin.ground = 0.into();
        self
    }

    /// The bands that the edits paint, sorted by name.
    pub(crate) fn bands(&self) -> impl Iterator<Item = &str> {
        self.names.0[BANDS].keys().map(String::as_str)
    }

    /// The edits that name none of a world's bands or kinds of scatter.
    pub(crate) fn skipped(&self, known: [&[&str]; 2]) -> Vec<Skipped> {
        let unknown = |list: usize| {
            let names = self.names.0[list].iter();
            names.filter(move |(name, _)| !known[list].contains(&name.as_str())).map(
                move |(name, &count)| Skipped { is_band: list == BANDS, name: name.clone(), count },
            )
        };
        unknown(BANDS).chain(unknown(KINDS)).collect()
    }

    /// Accepts the edits for a world with this ground, these bands and these kinds of scatter, and
    /// records that ground.
    pub(crate) fn accept(&self, ground: u64, known: [&[&str]; 2]) -> Result<()> {
        let refuse = |why: &str| Err(Error::Edits(why.to_owned()));
        let is_saved = self.origin.is_saved;
        if self.len() > MAX_EDITS {
            return refuse("a world takes at most ten million edits; merge some of them");
        }
        if self.names.0.iter().any(|names| names.len() > MAX_NAMES) {
            return refuse(&format!("edits can name at most {MAX_NAMES} bands, and as many kinds"));
        }
        if is_saved && self.ground().is_some_and(|own| own != ground) {
            return refuse(
                "these edits were saved for a world with other ground, such as another seed's; open them with that world, or apply them here with `--force` or `Edits::forced`",
            );
        }
        if self.has(Traits::UNSOUND) || !is_saved && !self.skipped(known).is_empty() {
            let unknown = |edit| {
                let (list, name) = name(edit)
                    .filter(|(list, name)| !is_saved && !known[*list].contains(&name.as_str()))?;
                let hint = suggestion(name, known[list].iter().copied());
                Some(format!("no {} is called {name:?}; {hint}", SUBJECTS[list]))
            };
            for (index, entry) in self.by_key.entries().into_iter().enumerate() {
                let unsound = (!entry.is_sound()).then(|| Effect::new(&entry.edit).err()).flatten();
                if let Some(why) = unsound.or_else(|| unknown(&entry.edit)) {
                    return refuse(&format!("edit {index} cannot be applied: {why}"));
                }
            }
        }
        self.origin.ground.store(ground, Relaxed);
        Ok(())
    }
}
