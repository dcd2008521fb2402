//! Sites, which the world finds for itself, and the networks of roads between them.

use super::Condition;
use crate::schema::{FRACTION, HEIGHT, Kind, Limits, POSITION, STEEPNESS, record};
pub use crate::settlement::Landmark;

record! {
    /// One kind of place that the world finds for itself, such as villages or harbours. In each square that is
    /// `spacing` wide, it takes the best ground that meets its limits: level, low, and near water.
    pub struct SiteKind {
        /// The name that networks, games and exports refer to.
        name: String [Kind::Text],
        /// About the distance between two sites of this kind.
        spacing: f64 [Kind::Number(Limits::new(50.0, 5e5, "m"))],
    }
    optional {
        /// The radius of the site's level pad, on which no scatter stands. 0 leaves the ground as it is. The
        /// default is 40 m, but 0 for a `Peak`.
        radius: Option<f64> [Kind::Optional(&Kind::Number(Limits::new(0.0, 500.0, "m")))] = None,
        /// Takes such a landform instead of level ground.
        landmark: Option<Landmark> [Kind::Optional(&Landmark::KIND)] = None,
        /// The bands that it stands on. With none, any.
        on: Vec<String> [Kind::List(&Kind::Band)] = Vec::new(),
        /// Limits on fields. Within their `blend`, sites are rarer.
        when: Vec<Condition> [Kind::List(&Kind::Record(&Condition::DESCRIPTION))] = Vec::new(),
        /// Only at this height or higher.
        above: Option<f64> [Kind::Optional(&Kind::Number(HEIGHT))] = None,
        /// Only lower than this.
        below: Option<f64> [Kind::Optional(&Kind::Number(HEIGHT))] = None,
        /// Only where the ground under the pad is flatter than this. The default is 12°, but no limit for a
        /// `Peak` or a `Pass`.
        flatter_than: Option<f64> [Kind::Optional(&Kind::Number(STEEPNESS))] = None,
        /// Only near any of these: `"river"`, `"lake"`, `"coast"`, or the name of an earlier kind.
        near: Vec<String> [Kind::List(&Kind::Text)] = Vec::new(),
        /// About how near that is. The default is a tenth of `spacing`.
        within: Option<f64> [Kind::Optional(&Kind::Number(Limits::new(1.0, 1e6, "m")))] = None,
        /// The share of the squares that get a site. With 0, there are only those of `at`.
        chance: f64 [Kind::Number(FRACTION)] = 1.0,
        /// Sites of your own, each as (x, z). They need meet no limit, and replace the one of their square.
        at: Vec<[f64; 2]> [Kind::List(&Kind::Pair(POSITION))] = Vec::new(),
        /// Takes the place of `name` in deciding where sites lie, and in their ids.
        seed: Option<u64> [Kind::Optional(&Kind::Seed)] = None,
    }
}

record! {
    /// Roads between neighbouring sites. A link that cannot be built is left out.
    pub struct Network {
        /// The kind of site that the roads join. They join sites up to twice its `spacing` apart.
        between: String [Kind::Text],
    }
    optional {
        /// Other kinds that they join too.
        and: Vec<String> [Kind::List(&Kind::Text)] = Vec::new(),
        /// The roads' width. Where two networks share a way, the wider counts.
        width: f64 [Kind::Number(Limits::new(1.0, 16.0, "m"))] = 6.0,
        /// The roads' greatest slope.
        steepest: f64 [Kind::Number(Limits::new(2.0, 30.0, "°"))] = 10.0,
    }
}

impl SiteKind {
    /// The waters that `near` can name.
    pub(crate) const WATERS: [&str; 3] = ["river", "lake", "coast"];

    pub(crate) fn pad_radius(&self) -> f64 {
        self.radius.unwrap_or(if self.landmark == Some(Landmark::Peak) { 0.0 } else { 40.0 })
    }
}
