//! The numbers that decide how synthesised land looks. They were found by restoring blurred surveys from
//! other parts of themselves, by eye, and by the measures in `docs/realism.md`. A *ramp* is a pair of
//! inputs, at which a blend factor is 0 and 1.

/// A level's place in the pyramid.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Stage {
    /// The level below the guide, which has no patches to inherit.
    First,
    Middle,
    Finest,
}

/// A value for each [`Stage`].
pub(crate) struct ByStage<T>([T; 3]);

impl<T: Copy> ByStage<T> {
    pub fn at(&self, stage: Stage) -> T {
        self.0[stage as usize]
    }
}

// Matching.
/// The weight of the slope in a descriptor, against that of one sample of the relief.
pub(crate) const SLOPE_WEIGHT: f32 = 2.2;
/// The cost of a match whose strength differs by a factor of three.
pub(crate) const STRENGTH_WEIGHT: f32 = 0.3;
/// The depth to which streams are sunk into what is matched, in multiples of the usual relief.
pub(crate) const GROOVE_DEPTH: f32 = 4.0;
/// How much a style that is off by one standard deviation adds to a cost, as a share of it.
pub(crate) const STYLE_WEIGHT: f32 = 0.12;
/// The finest cells across a region that prefers one style.
pub(crate) const STYLE_SIZE: f64 = 150.0;
/// The standard deviations of style that a noise of 1 asks for, and the most that any does. Matches lean
/// to the middle, so most regions ask for an extreme.
pub(crate) const STYLE_SPREAD: [f32; 2] = [8.0, 1.8];
/// The share of its cost at which a parent's patch competes, so that real pieces grow large.
pub(crate) const INHERITED_COST: f32 = 0.45;
/// The share at which the patch of a neighbour that matched better competes.
pub(crate) const JOINING_COST: f32 = 0.5;
/// A parent's patch that costs less than this is taken without a search.
pub(crate) const GOOD_ENOUGH: ByStage<f32> = ByStage([0.0, 0.15, 0.2]);
/// The most that a site's own dislike of a part of the example adds to a cost, as a share of it. Without
/// that, like land would get the same patch over and over.
pub(crate) const DISLIKE: ByStage<f32> = ByStage([1.2, 0.8, 0.6]);
/// The branches of the index that are followed, and its matches that are then judged in full.
pub(crate) const EFFORT: ByStage<[usize; 2]> = ByStage([[5, 6], [3, 4], [2, 3]]);

// Blending.
/// The greatest factor by which a patch is made higher or lower.
pub(crate) const MAX_GAIN: f32 = 1.1;
/// The share of the difference in slope by which a patch is tilted towards its target.
pub(crate) const LEAN: f32 = 0.45;
/// The greatest factor by which the detail that blending averaged away is restored.
pub(crate) const MAX_RESTORING: f32 = 1.2;
/// The greatest added slope, in multiples of the slope that is there. So plains stay level.
pub(crate) const MAX_ADDED_SLOPE: ByStage<f32> = ByStage([0.9, 1.5, 2.5]);
/// Ground that is gentler than this gets no patches, and next to nothing from those beside it.
pub(crate) const MIN_SLOPE: f32 = 0.005;
/// The screening of the Poisson equation. A patch's shape replaces the target's over about one over the
/// square root of this many cells.
pub(crate) const SCREENING: f32 = 0.06;
/// The further screening on the floors of large, gentle valleys, which patches would dam.
pub(crate) const VALLEY_SCREENING: f32 = 1.0;
/// Ramp of that screening over the slope.
pub(crate) const GENTLE_VALLEY: [f32; 2] = [0.3, 0.12];
/// Ramp of that screening over the strength of the valley's stream.
pub(crate) const LARGE_STREAM: [f32; 2] = [0.2, 0.4];
/// How far the land may stray from its input on average over the step's size, as a share of that size.
pub(crate) const SLACK: f32 = 0.04;
/// The share by which the finest band grows on each level, for what interpolation took from it.
pub(crate) const SHARPENING: f32 = 0.04;
/// The most by which that band grows on rough ground, and shrinks on smooth ground. With more, crags look
/// pasted onto blurred hills.
pub(crate) const MAX_CONTRAST: f32 = 0.5;
/// Ramp of that contrast over the example's patchiness: how much rougher its roughest tenth of hillside is
/// than its smoothest. Patches keep about the first value by themselves.
pub(crate) const PATCHINESS: [f32; 2] = [3.3, 4.4];
