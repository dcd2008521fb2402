//! What an edit does at a position. The arithmetic is written once, for the CPU and for GLSL.
//!
//! Each edit turns a value v into `v · keep + add`, and so do any number of them in a row. The
//! reader therefore returns those two values, and never needs v.

use super::region::{Check, MAX_EXTENT, check_length, check_points, check_within, line};
use super::{Change, Edit, Region};
use crate::shapes::{Figure, FigureBvh, FigureChannels, Point};
use landform_core::base::{Corners, ticks};
use landform_core::program::{Bounds, cubic, cubic_weights};
use landform_core::tiles::Samples;
use landform_import::Raster;
use landform_import::RasterExt;
use landform_noise::engine::Lanes;

/// The greatest height, and the greatest change of one, in metres.
const MAX_HEIGHT: f64 = 1e8;
/// Cubic interpolation overshoots a raster's samples by at most this fraction of their range.
const OVERSHOOT: f64 = 0.3;
/// The bank around poured or drained water is at least this many metres wide.
const MIN_BANK_WIDTH: f64 = 4.0;
/// Upper bound on the relative rounding error of a height, whatever the edits.
pub(super) const ROUNDING: f64 = 1e-4;

/// `keep` and `add` where no edit reaches. Only adding -0 preserves the sign of both zeros.
pub(super) const UNCHANGED: [f32; 2] = [1.0, -0.0];

/// A validated edit, ready to be evaluated.
pub(super) struct Effect {
    /// Bounding box in ticks, including the blend.
    pub area: Corners,
    /// The edit's outline, indexed for evaluation.
    pub figure: FigureBvh,
    pub terms: Terms<f32>,
    /// The raster of a stamp or a smoothing. Boxed, since few edits have one.
    pub placed: Option<Box<PlacedRaster>>,
}

/// The per-edit constants of [`apply`].
#[derive(Clone, Copy)]
pub(super) struct Terms<T> {
    /// 1 if the edit's value replaces the ground, and 0 if it is added.
    pub replaces: T,
    pub value: T,
    /// The reciprocal of the blend distance.
    pub inverse_blend: T,
}

/// A raster with its position, orientation and vertical scale.
pub(super) struct PlacedRaster {
    pub raster: Raster,
    /// Centre in ticks.
    pub center: [i64; 2],
    /// The transform from metres east and south to columns (first row) and rows (second row).
    pub axes: [[f32; 2]; 2],
    pub scale: f32,
}

impl Effect {
    /// Validates an edit and prepares it for evaluation.
    pub fn new(Edit { change, blend, .. }: &Edit) -> Check<Self> {
        if !(0.0..=MAX_EXTENT).contains(blend) {
            return Err(format!("its `blend` must be from 0 to {MAX_EXTENT} m, not {blend}"));
        }
        let plain = |figure: Figure, replaces: bool, value: f64| {
            Self::of_figure(figure, *blend, replaces, value)
        };
        Ok(match change {
            Change::Flatten { region, height } => {
                check_within("height", *height, MAX_HEIGHT)?;
                plain(region.figure()?, true, *height)
            }
            Change::Raise { region, by } => {
                check_within("by", *by, MAX_HEIGHT)?;
                plain(region.figure()?, false, *by)
            }
            Change::Smooth { region, radius, heights, center, spacing } => {
                check_length("spacing", *spacing, MAX_EXTENT)?;
                check_length("radius", *radius, MAX_EXTENT)?;
                check_points(&[*center], 1)?;
                if blend > radius {
                    return Err(format!("its `blend` can be at most its radius of {radius} m"));
                }
                let extent = heights.size().map(|count| (count - 1) as f64 * spacing);
                plain(region.figure()?, true, 0.0)
                    .with_raster(heights, *center, extent, 0.0, 1.0)?
            }
            Change::Path { points, width } => {
                points.iter().try_for_each(|point| check_within("y", point[1], MAX_HEIGHT))?;
                let places: Vec<_> = points.iter().map(|&[x, _, z]| [x, z]).collect();
                let figure = line(&places, *width, |index| points[index][1])?;
                plain(figure.measured(), true, 0.0)
            }
            Change::Stamp { heights, center, extent, angle, scale } => {
                let figure = Region::rectangle(*center, *extent, *angle).figure()?;
                plain(figure, false, 0.0).with_raster(heights, *center, *extent, *angle, *scale)?
            }
            Change::Paint { region, .. } | Change::Clear { region, .. } => {
                plain(region.figure()?, true, 0.0)
            }
            Change::Remove { at, .. } => {
                check_points(&[*at], 1)?;
                Self::of_figure(Figure::circle(*at, 0.0, 1.0), 0.0, true, 0.0)
            }
            Change::Hole { region } => Self::of_figure(region.figure()?, 0.0, true, 0.0),
            Change::Pour { region, level } => {
                check_within("level", *level, MAX_HEIGHT)?;
                Self::of_figure(region.figure()?, libm::fmax(*blend, MIN_BANK_WIDTH), true, *level)
            }
            Change::Drain { region } => {
                Self::of_figure(region.figure()?, libm::fmax(*blend, MIN_BANK_WIDTH), true, 0.0)
            }
        })
    }

    /// The size of the effect's figure.
    pub fn floats(&self) -> usize {
        self.figure.values().len()
    }

    fn of_figure(figure: Figure, blend: f64, replaces: bool, value: f64) -> Self {
        let [from, to] = figure.corners();
        let margin = ticks(blend) + 1;
        let inverse_blend = libm::fminf((1.0 / blend.abs()) as f32, 1e20).next_up();
        Self {
            area: [from.map(|at| ticks(at) - margin), to.map(|at| ticks(at) + margin)],
            figure: FigureBvh::new(&[figure.softened(blend, 0.0)]),
            terms: Terms { replaces: replaces.into(), value: value as f32, inverse_blend },
            placed: None,
        }
    }

    /// Attaches a raster, which must have no missing data.
    fn with_raster(
        self,
        raster: &Raster,
        center: Point,
        extent: [f64; 2],
        angle: f64,
        scale: f64,
    ) -> Check<Self> {
        check_within("scale", scale, MAX_HEIGHT)?;
        if let Some([column, row]) = raster.first_gap() {
            return Err(format!(
                "its raster has NaN or no height in column {column} of row {row}; give each sample a number, such as 0"
            ));
        }
        let [first, second] = raster.extremes().map(|value| f64::from(value) * scale);
        [first, second].into_iter().try_for_each(|end| check_within("heights", end, MAX_HEIGHT))?;
        let (sin, cos) = libm::sincos(angle.to_radians());
        let axes = [0, 1].map(|axis| {
            let per_metre = (raster.size()[axis] - 1) as f64 / libm::fmax(extent[axis], 1e-6);
            [[cos, sin], [-sin, cos]][axis].map(|part| (part * per_metre) as f32)
        });
        let center = center.map(ticks);
        let placed = PlacedRaster { raster: raster.clone(), center, axes, scale: scale as f32 };
        Ok(Self { placed: Some(Box::new(placed)), ..self })
    }
}

/// The least and the greatest value that a change adds to the ground, or sets a height to.
pub(super) fn range(change: &Change) -> [f64; 2] {
    let of_raster = |raster: &Raster, scale: f64| {
        let [first, second] = raster.extremes().map(|value| f64::from(value) * scale);
        let overshoot = OVERSHOOT * (second - first).abs();
        [libm::fmin(first, second) - overshoot, libm::fmax(first, second) + overshoot]
    };
    match change {
        Change::Flatten { height: value, .. }
        | Change::Raise { by: value, .. }
        | Change::Pour { level: value, .. } => [*value; 2],
        Change::Smooth { heights, .. } => of_raster(heights, 1.0),
        Change::Stamp { heights, scale, .. } => of_raster(heights, *scale),
        Change::Path { points, .. } => {
            let Bounds { least, most } = Bounds::around(points.iter().map(|point| point[1]));
            [least, most]
        }
        Change::Paint { .. }
        | Change::Clear { .. }
        | Change::Remove { .. }
        | Change::Hole { .. }
        | Change::Drain { .. } => [0.0; 2],
    }
}

/// Composes one more edit onto `keep` and `add`. `found` is the value of the edit's figure at the
/// position, and `sample` is the value of its raster.
#[inline(always)]
pub(super) fn apply<L: Lanes>(
    l: L,
    [keep, add]: [L::F; 2],
    terms: Terms<L::F>,
    found: FigureChannels<L::F>,
    sample: L::F,
) -> [L::F; 2] {
    let zero = l.float(0.0);
    let one = l.float(1.0);
    // A region's figure gives its blend weight, and a path's figure its distance and its height.
    let t = l.min(l.max(one - found.distance * terms.inverse_blend, zero), one);
    let share = found.sum + t * t * (l.float(3.0) - t - t);
    let rest = one - share * terms.replaces;
    let own = share * (terms.value + found.value + sample);
    [keep * rest, l.select(l.less(zero, share), add * rest + own, add)]
}

/// Converts an offset in metres from a raster's centre to a column and row, clamped to `last`.
#[inline(always)]
pub(super) fn raster_coordinates<L: Lanes>(
    l: L,
    offset: [L::F; 2],
    axes: [[L::F; 2]; 2],
    last: [L::F; 2],
) -> [L::F; 2] {
    [0, 1].map(|axis| {
        let at = offset[0] * axes[axis][0] + offset[1] * axes[axis][1] + last[axis] * 0.5;
        l.min(l.max(at, l.float(0.0)), last[axis])
    })
}

/// Bicubic interpolation between the middle four of 4 × 4 samples.
#[inline(always)]
pub(super) fn bicubic<L: Lanes>(l: L, within: [L::F; 2], taps: [[L::F; 4]; 4]) -> L::F {
    let [across, down] = within.map(|share| cubic_weights(l, share, 0.0));
    cubic::<L>(&down, &taps.map(|row| cubic::<L>(&across, &row)))
}
