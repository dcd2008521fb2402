//! Scatter: objects that are placed on the ground, such as trees and rocks.

use super::{Color, Condition};
use crate::schema::{FRACTION, HEIGHT, Kind, Limits, STEEPNESS, choice, record};

choice! {
    /// The built-in model that the viewer and a GLB show for a [`Scatter`].
    pub enum Shape {
        /// A pointed tree, some 16 m tall.
        Conifer,
        /// A round tree, some 12 m tall.
        Broadleaf,
        /// A palm, some 10 m tall.
        Palm,
        /// A shrub, some 2 m tall.
        Bush,
        /// A cactus, some 5 m tall.
        Cactus,
        /// A boulder, some 3 m wide.
        Rock,
        /// A slender tree with white bark, some 13 m tall.
        Birch,
        /// A tree with a flat crown, some 7 m tall.
        Acacia,
        /// A tree of the rainforest, some 25 m tall.
        Kapok,
        /// A stand of reeds, some 2 m tall and 4 m wide.
        Reed,
        /// A tuft of grass, some 0.6 m tall.
        Grass,
    }
}

record! {
    /// One kind of thing that stands on the ground, such as pines or boulders.
    pub struct Scatter {
        /// The name that games and exports refer to.
        name: String [Kind::Text],
        /// The minimum distance between two instances of this kind.
        spacing: f64 [Kind::Number(Limits::new(0.1, 1e4, "m"))],
    }
    optional {
        /// The bands that it stands on. With none, any.
        on: Vec<String> [Kind::List(&Kind::Band)] = Vec::new(),
        /// The fraction of candidate positions that get an instance.
        chance: f64 [Kind::Number(FRACTION)] = 1.0,
        /// A field from 0 to 1 that multiplies `chance`.
        density: Option<String> [Kind::Optional(&Kind::Field)] = None,
        /// Only at this height or higher.
        above: Option<f64> [Kind::Optional(&Kind::Number(HEIGHT))] = None,
        /// Only lower than this.
        below: Option<f64> [Kind::Optional(&Kind::Number(HEIGHT))] = None,
        /// Only at this slope or steeper.
        steeper_than: Option<f64> [Kind::Optional(&Kind::Number(STEEPNESS))] = None,
        /// Only flatter than this.
        flatter_than: Option<f64> [Kind::Optional(&Kind::Number(STEEPNESS))] = None,
        /// Also allows instances in the sea, lakes and rivers.
        underwater: bool [Kind::Flag] = false,
        /// The least and the greatest scale of an instance.
        scale: [f64; 2] [Kind::Pair(Limits::new(1e-3, 1e3, ""))] = [0.8, 1.2],
        /// How many models there are to choose from.
        variants: u32 [Kind::Whole(Limits::new(1.0, 65536.0, ""))] = 1,
        /// The model shown in the viewer and in a GLB. By default it is guessed from the name.
        shape: Option<Shape> [Kind::Optional(&Shape::KIND)] = None,
        /// The colour of that model's leaves or stone.
        color: Option<Color> [Kind::Optional(&Kind::Color)] = None,
        /// Takes the place of `name` in deciding where instances stand.
        seed: Option<u64> [Kind::Optional(&Kind::Seed)] = None,
        /// Also allows instances on roads and their verges.
        on_roads: bool [Kind::Flag] = false,
        /// Earlier kinds in the list whose instances this kind avoids.
        clear_of: Vec<String> [Kind::List(&Kind::Text)] = Vec::new(),
        /// The minimum distance from instances of the `clear_of` kinds.
        clearance: f64 [Kind::Number(Limits::new(0.01, 1e3, "m"))] = 3.0,
        /// Limits on fields, such as temperature and moisture. Within their `blend`, the kind thins out and
        /// shrinks to half of its size.
        when: Vec<Condition> [Kind::List(&Kind::Record(&Condition::DESCRIPTION))] = Vec::new(),
        /// The size of the clumps that it grows in, with clearings between them. They part towards the limits of
        /// `when`. Kinds with the same size share their clearings.
        clumps: Option<f64> [Kind::Optional(&Kind::Number(Limits::new(0.1, 1e6, "m")))] = None,
        /// Only chunks of this many of the finest levels of detail have it, and the viewer shows it only nearby.
        levels: Option<u32> [Kind::Optional(&Kind::Whole(Limits::new(1.0, 32.0, "")))] = None,
    }
}

impl Scatter {
    /// Whether a chunk of this level of detail has the kind.
    pub(crate) fn is_on_level(&self, level: u8) -> bool {
        self.levels.is_none_or(|levels| u32::from(level) < levels)
    }
}
