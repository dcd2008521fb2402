//! The interface between `Erode` and the engines that carry it out. A recipe's version picks one.

mod channels;
mod outcrops;
mod shared;

pub use channels::segment_lists_are_valid;
pub use outcrops::Outcrops;
pub use shared::{Scour, flow, jitter, riverside, wear};

use crate::lowering::{Filled, Lowered, Scope};
use crate::program::Id;

/// An erosion engine. It sets up its simulation, declares the channels that it reads from that, and
/// lowers them to the height and the fields.
pub trait Engine {
    /// Lowers the height after the step, given `input`, the height before it.
    fn height(&self, cx: &mut dyn Scope, step: &Parameters<'_>, input: Id) -> Lowered<Id>;

    /// Lowers the step's contribution to a built-in field. `None` leaves the field as it is.
    fn field(
        &self,
        cx: &mut dyn Scope,
        step: &Parameters<'_>,
        input: Id,
        field: Filled,
    ) -> Lowered<Option<Id>>;

    /// Whether the rivers and lakes above the step become part of its network. The fields that
    /// [`Self::field`] gives then include those of the steps above, and replace them.
    fn takes_in_water(&self) -> bool {
        false
    }

    /// Whether the engine supports `keep`, which protects ground from erosion.
    fn can_keep(&self) -> bool;

    /// The parameters that the engine ignores, each with the warning for a recipe that states it.
    fn ignored(&self) -> &'static [(&'static str, &'static str)];
}

/// The parameters of `Erode`, whose page in the reference says what each means.
pub struct Parameters<'a> {
    pub amount: Option<f64>,
    pub size: Option<f64>,
    pub resolution: u32,
    pub steepest: f64,
    pub valleys: f64,
    pub rivers: f64,
    pub lakes: f64,
    pub detail: f64,
    pub hardness: Option<&'a str>,
    pub area: Option<Rectangle>,
    pub cell: Option<f64>,
    pub keep: Option<&'a str>,
    pub rain: Option<&'a str>,
    pub soil: Option<f64>,
    pub drown: Option<f64>,
    pub glaciers: f64,
    pub snow_line: Option<f64>,
}

/// An axis-aligned area, in metres.
#[derive(Clone, Copy)]
pub struct Rectangle {
    pub center: [f64; 2],
    pub extent: [f64; 2],
}
