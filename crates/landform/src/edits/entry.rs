//! An edit as a list keeps it, and the totals of several.

use super::effect::{Effect, ROUNDING, range};
use super::saved::Parts;
use super::{Change, Edit, EditKey};
use landform_core::base::{Corners, Fingerprint, metres};
use landform_core::program::Bounds;
use std::cell::RefCell;
use std::sync::Arc;

/// An effect of more floats than this is costly to prepare, so its entry keeps it.
const MAX_REMADE_FLOATS: usize = 256;
/// How many of the other effects each thread keeps.
const RECENT_EFFECTS: usize = 1024;
/// An edit whose rectangle has more square metres than this counts as land, and moves no water.
const MAX_MOVING_AREA: f64 = 16e6;
/// The area of an unsound edit, which overlaps nothing.
const NOWHERE: Corners = [[i64::MAX; 2], [i64::MIN; 2]];

thread_local! {
    /// A direct-mapped cache. A prepared effect takes more memory than all the rest of an entry.
    static RECENT: RefCell<Vec<Option<Recent>>> = RefCell::new(vec![None; RECENT_EFFECTS]);
}

/// An effect, and what it was prepared from.
#[derive(Clone)]
struct Recent {
    hash: u64,
    edit: Edit,
    effect: Arc<Effect>,
}

bitflags::bitflags! {
    /// What edits do.
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub(crate) struct Traits: u16 {
        /// Shapes the ground, and moves no water.
        const STILL = 1;
        /// Shapes the ground, and water answers.
        const MOVING = 1 << 1;
        /// Is moving, and can raise the ground.
        const DAMMING = 1 << 2;
        const PATH = 1 << 3;
        const PAINT = 1 << 4;
        const CLEARING = 1 << 5;
        const HOLE = 1 << 6;
        const POUR = 1 << 7;
        const DRAIN = 1 << 8;
        const UNSOUND = 1 << 9;
        /// Format 1 could not hold it.
        const NEW = 1 << 10;
        const GROUND = Self::STILL.bits() | Self::MOVING.bits();
    }
}

/// One edit in a list, with what was derived from it.
pub(super) struct Entry {
    pub key: EditKey,
    pub edit: Edit,
    /// Bounding box in ticks, including the blend.
    pub area: Corners,
    /// The most that it lowers and raises the ground, together with those that it met in the list.
    pile: [f64; 2],
    /// A hash of the key and the edit, which is the same in every release.
    pub hash: u64,
    effect: Option<Arc<Effect>>,
}

/// The sum of some entries.
#[derive(Clone, Copy)]
pub(crate) struct Total {
    pub count: usize,
    pub traits: Traits,
    pub area: Corners,
    /// The wrapping sum of their hashes.
    pub hash: u64,
    /// How far they would lower (a negative number) and raise the ground if they all lay in one place.
    pub(super) offsets: [f64; 2],
    /// The most that they lower and raise any one place.
    pile: [f64; 2],
    /// The range of the heights that they set.
    levels: [f64; 2],
}

impl Entry {
    /// `around` gives the [`Total::offsets`] of the list's edits that overlap an area.
    pub fn new(key: EditKey, edit: Edit, around: impl FnOnce(Corners) -> [f64; 2]) -> Self {
        let effect = Effect::new(&edit).ok();
        let area = effect.as_ref().map_or(NOWHERE, |effect| effect.area);
        let bytes = postcard::to_allocvec(&(key, Parts::digest(&edit)));
        let hash = Fingerprint::of_bytes(&bytes.expect("a vector takes any bytes"));
        let is_kept =
            |effect: &Effect| effect.placed.is_some() || effect.floats() > MAX_REMADE_FLOATS;
        let effect = effect.filter(is_kept).map(Arc::new);
        let mut entry = Self { key, edit, area, pile: [0.0; 2], hash, effect };
        let own = entry.total().offsets;
        if own != [0.0; 2] {
            let around = around(area);
            entry.pile = [own[0] + around[0], own[1] + around[1]];
        }
        entry
    }

    pub fn is_sound(&self) -> bool {
        self.area != NOWHERE
    }

    /// The prepared form of a sound edit.
    pub fn effect(&self) -> Arc<Effect> {
        self.effect.clone().unwrap_or_else(|| {
            RECENT.with_borrow_mut(|recent| {
                let slot = &mut recent[self.hash as usize % RECENT_EFFECTS];
                let Self { hash, edit, .. } = self;
                slot.take_if(|known| {
                    (known.hash, &known.edit.change, known.edit.blend)
                        != (*hash, &edit.change, edit.blend)
                });
                let prepare = || {
                    let effect = Arc::new(Effect::new(edit).expect("it was sound before"));
                    Recent { hash: *hash, edit: edit.clone(), effect }
                };
                slot.get_or_insert_with(prepare).effect.clone()
            })
        })
    }

    pub fn traits(&self) -> Traits {
        if !self.is_sound() {
            return Traits::UNSOUND;
        }
        let Edit { change, moves_water, .. } = &self.edit;
        let [from, to] = self.area;
        let is_vast = metres(to[0] - from[0]) * metres(to[1] - from[1]) > MAX_MOVING_AREA;
        let ground = match change {
            _ if !moves_water => Traits::STILL,
            _ if is_vast => Traits::STILL | Traits::NEW,
            Change::Raise { by, .. } if *by <= 0.0 => Traits::MOVING | Traits::NEW,
            _ => Traits::MOVING | Traits::DAMMING | Traits::NEW,
        };
        let own = match change {
            Change::Flatten { .. }
            | Change::Raise { .. }
            | Change::Smooth { .. }
            | Change::Stamp { .. } => ground,
            Change::Path { .. } => ground | Traits::PATH,
            Change::Paint { .. } => Traits::PAINT,
            Change::Clear { .. } | Change::Remove { .. } => Traits::CLEARING,
            Change::Hole { .. } => Traits::HOLE | Traits::NEW,
            Change::Pour { .. } => Traits::POUR | Traits::NEW,
            Change::Drain { .. } => Traits::DRAIN | Traits::NEW,
        };
        if self.key.layer == 0 && self.key.author == 0 { own } else { own | Traits::NEW }
    }

    pub fn total(&self) -> Total {
        let Self { area, pile, hash, .. } = *self;
        let mut total = Total { count: 1, traits: self.traits(), area, hash, pile, ..Total::NONE };
        let change = &self.edit.change;
        match change {
            _ if !self.is_sound() => {}
            Change::Raise { .. } | Change::Stamp { .. } => {
                total.offsets = union([0.0; 2], range(change));
            }
            Change::Flatten { .. }
            | Change::Smooth { .. }
            | Change::Path { .. }
            | Change::Pour { .. } => total.levels = range(change),
            _ => {}
        }
        total
    }
}

fn union(a: [f64; 2], b: [f64; 2]) -> [f64; 2] {
    [if b[0] < a[0] { b[0] } else { a[0] }, if b[1] > a[1] { b[1] } else { a[1] }]
}

impl Total {
    pub const NONE: Self = Self {
        count: 0,
        traits: Traits::empty(),
        area: NOWHERE,
        hash: 0,
        offsets: [0.0; 2],
        pile: [0.0; 2],
        levels: [f64::INFINITY, f64::NEG_INFINITY],
    };

    pub(super) fn with(self, other: Self) -> Self {
        Self {
            count: self.count + other.count,
            traits: self.traits | other.traits,
            area: [
                [0, 1].map(|axis| self.area[0][axis].min(other.area[0][axis])),
                [0, 1].map(|axis| self.area[1][axis].max(other.area[1][axis])),
            ],
            hash: self.hash.wrapping_add(other.hash),
            offsets: [0, 1].map(|way| self.offsets[way] + other.offsets[way]),
            pile: union(self.pile, other.pile),
            levels: union(self.levels, other.levels),
        }
    }

    /// The bounds of the height after the edits, given its bounds before them. They hold the level of
    /// poured water too.
    pub fn bounds(&self, before: Bounds) -> Bounds {
        let [least, most] = union([before.least, before.most], self.levels);
        let [least, most] = [least + self.pile[0], most + self.pile[1]];
        let slack = ROUNDING * libm::fmax(least.abs(), most.abs());
        Bounds::around([least - slack, most + slack])
    }
}
