//! Evaluating a figure at one position. The arithmetic is written once, for the CPU and for GLSL.

use super::Point;
use super::figure::Vertex;
use landform_noise::engine::{Lanes, Scalar};

/// The distance reported when no figure is in reach.
pub(crate) const FAR: f32 = 1e12;
/// Keeps a segment's weight finite on its centre line, as the square of a share of the reach.
const WEIGHT_EPSILON: f32 = 2e-6;
/// How far a fully ragged outline can move in, relative to its distance from the middle.
const RAGGEDNESS: f32 = 1.6;
/// The weight of each octave of the outline's noise. Tuned by eye.
const OCTAVE_WEIGHTS: [f32; 5] = [1.25, 0.75, 0.38, 0.17, 0.07];

/// Declares a struct that converts to and from an array of its fields, and a constant for its
/// length.
macro_rules! record {
    ($(#[$doc:meta])+ $name:ident, $count:ident { $($(#[$field_doc:meta])* $field:ident,)+ }) => {
        $(#[$doc])+
        #[derive(Clone, Copy)]
        pub(crate) struct $name<T> {
            $($(#[$field_doc])* pub $field: T,)+
        }

        /// The number of floats in the record.
        pub(super) const $count: usize = [$(stringify!($field)),+].len();

        impl<T> From<[T; $count]> for $name<T> {
            #[inline(always)]
            fn from([$($field),+]: [T; $count]) -> Self {
                Self { $($field),+ }
            }
        }

        impl<T> $name<T> {
            #[inline(always)]
            pub fn parts(self) -> [T; $count] {
                [$(self.$field),+]
            }
        }
    };
}

record! {
    /// A straight part of a figure.
    Segment, SEGMENT_LEN {
        x,
        z,
        run_x,
        run_z,
        /// The reciprocal of the squared length, or 0 for a segment with no length.
        inverse_length_squared,
        length,
        /// The z of the end, exactly equal to the next segment's start.
        end_z,
        half_width,
        half_width_change,
        /// The value at the start, minus the figure's base value.
        value,
        value_change,
        /// How far the value is extrapolated past the ends, in segment lengths.
        extrapolation,
    }
}

record! {
    /// The constants of a whole figure.
    Header, HEADER_LEN {
        value,
        /// The reciprocal of the blend distance.
        inverse_blend,
        /// Distances are exact up to this many metres, inside and out.
        limit,
        /// The reciprocal of the squared distance beyond which a segment has no weight.
        inverse_reach_squared,
        /// 1 if the figure adds to the sum, and 0 if it is measured.
        adds,
        /// 1 if the figure is a closed outline, or else 0.
        is_closed,
        /// 1 if the value differs between vertices, or else 0.
        varies,
        /// The greatest distance from an inside point to the edge.
        inradius,
        ragged,
        /// The frequency of the ragged outline's noise, per metre.
        frequency,
        /// A whole number that seeds that noise.
        seed,
        /// The difference in distance within which two measured figures blend their values.
        seam,
    }
}

record! {
    /// The running totals over a figure's segments.
    Sums, SUMS_LEN {
        /// The distance to the nearest segment's edge.
        edge,
        /// The distance to the nearest segment's centre line.
        middle,
        /// The winding number.
        winding,
        /// The sum of the segments' weights.
        weight,
        /// The weighted sum of the segments' values.
        weighted,
    }
}

record! {
    /// The combined result of all figures at a position: the channels of their reader.
    FigureChannels, CHANNELS {
        /// The sum of the additive figures.
        sum,
        /// Signed distance from the edge of the nearest measured figure, negative inside it.
        distance,
        /// The value of the nearest measured figure.
        value,
    }
}

pub(super) const NO_SUMS: [f32; SUMS_LEN] = [FAR, FAR, 0.0, 1e-30, 0.0];
pub(super) const NO_FIGURES: [f32; CHANNELS] = [0.0, FAR, 0.0];

impl Segment<f32> {
    pub fn new([from, to]: [&Vertex; 2], base: f64, extrapolation: f64) -> Self {
        let [x, z] = from.at.map(|part| part as f32);
        let [end_x, end_z] = to.at.map(|part| part as f32);
        let [run_x, run_z] = [end_x - x, end_z - z];
        let square = run_x * run_x + run_z * run_z;
        Self {
            x,
            z,
            run_x,
            run_z,
            inverse_length_squared: if square.is_normal() { 1.0 / square } else { 0.0 },
            length: square.sqrt(),
            end_z,
            half_width: from.half_width as f32,
            half_width_change: (to.half_width - from.half_width) as f32,
            value: (from.value - base) as f32,
            value_change: (to.value - from.value) as f32,
            extrapolation: extrapolation as f32,
        }
    }
}

/// Adds one segment to a figure's totals. A segment that is out of reach changes nothing that
/// [`add_figure`] uses. `is_closed` and `varies` skip the totals that a figure does not need.
#[inline(always)]
pub(super) fn add_segment<L: Lanes>(
    l: L,
    mut sums: Sums<L::F>,
    at: [L::F; 2],
    segment: &Segment<L::F>,
    inverse_reach_squared: L::F,
    [is_closed, varies]: [bool; 2],
) -> Sums<L::F> {
    let zero = l.float(0.0);
    let one = l.float(1.0);
    let offset = [at[0] - segment.x, at[1] - segment.z];
    let along =
        (offset[0] * segment.run_x + offset[1] * segment.run_z) * segment.inverse_length_squared;
    let within = l.min(l.max(along, zero), one);
    let [x, z] = [offset[0] - within * segment.run_x, offset[1] - within * segment.run_z];
    let square = x * x + z * z;
    let middle = l.sqrt(square);
    sums.middle = l.min(sums.middle, middle);
    sums.edge =
        l.min(sums.edge, middle - (segment.half_width + within * segment.half_width_change));
    if is_closed {
        // Whether the segment crosses the ray going east, and in which direction.
        let passing = l.select(l.less(at[1], segment.end_z), one, zero)
            - l.select(l.less(at[1], segment.z), one, zero);
        let side = segment.run_x * offset[1] - segment.run_z * offset[0];
        sums.winding = sums.winding + l.select(l.less(zero, passing * side), passing, zero);
    }
    if varies {
        // About the integral of 1 / distance⁴ along the segment, so that values blend with no seam.
        let share = square * inverse_reach_squared;
        let nearness = l.max(one - share, zero) / (share + WEIGHT_EPSILON);
        let weight = nearness * nearness * segment.length / (segment.length + middle * 1.5 + 1e-20);
        let extrapolated = l.min(l.max(along, -segment.extrapolation), segment.extrapolation + 1.0);
        sums.weight = sums.weight + weight;
        sums.weighted =
            sums.weighted + weight * (segment.value + extrapolated * segment.value_change);
    }
    sums
}

/// Adds one figure to the channels, given its totals. A figure that is out of reach changes
/// nothing. `bays` is the result of [`bays`], or 0 if the figure is not ragged.
#[inline(always)]
pub(super) fn add_figure<L: Lanes>(
    l: L,
    found: FigureChannels<L::F>,
    sums: &Sums<L::F>,
    header: &Header<L::F>,
    bays: L::F,
) -> FigureChannels<L::F> {
    let zero = l.float(0.0);
    let one = l.float(1.0);
    let is_closed = l.less(zero, header.is_closed);
    let edge = l.min(sums.edge, header.limit);
    let edge = l.select(l.less(zero, l.abs(sums.winding) * header.is_closed), -edge, edge);
    // The middle stays, and the outline only ever moves in.
    let from_middle = l.select(
        is_closed,
        l.max(edge + header.inradius, zero),
        l.min(sums.middle, header.limit + header.inradius),
    );
    let distance = edge + from_middle * header.ragged * bays;
    let value = header.value + sums.weighted / sums.weight;
    let t = l.min(l.max(one - distance * header.inverse_blend, zero), one);
    let share = t * t * (l.float(3.0) - t - t) * header.adds;
    let is_nearest = l.less(
        l.select(l.less(zero, header.adds), l.float(FAR), distance),
        l.min(found.distance, header.limit),
    );
    // The seam narrows to nothing where the further figure goes out of reach.
    let seam = l.min(header.seam, header.limit - l.max(distance, found.distance));
    let lead = found.distance - distance;
    let blended =
        found.value + (value - found.value) * (lead / l.max(seam, l.float(1e-6)) + one) * 0.5;
    let nearest = l.select(is_nearest, value, found.value);
    FigureChannels {
        sum: found.sum + share * value,
        distance: l.select(is_nearest, distance, found.distance),
        value: l.select(l.less(l.abs(lead), seam), blended, nearest),
    }
}

/// Gradient noise from 0 to [`RAGGEDNESS`], in the figure's own frame, so that the noise moves with
/// the figure.
#[inline(always)]
pub(super) fn bays<L: Lanes>(l: L, at: [L::F; 2], header: &Header<L::F>) -> L::F {
    let mut at = [at[0] * header.frequency + 0.37, at[1] * header.frequency + 0.61];
    let mut seed = l.round(header.seed).1;
    let mut sum = l.float(0.4);
    for weight in OCTAVE_WEIGHTS {
        sum = sum + octave(l, at, seed) * weight;
        // Turned by 37°, so that the octaves' grids do not line up.
        at = [at[0] * 1.68 - at[1] * 1.26, at[0] * 1.26 + at[1] * 1.68];
        seed = seed + 0x632b_e5ab;
    }
    let t = l.min(l.max(sum, l.float(0.0)), l.float(1.0));
    t * t * (l.float(3.0) - t - t) * RAGGEDNESS
}

/// One octave of gradient noise.
#[inline(always)]
fn octave<L: Lanes>(l: L, at: [L::F; 2], seed: L::U) -> L::F {
    const PER_WORD: f32 = 1.0 / 2_147_483_648.0;
    let cell = [l.floor(at[0]), l.floor(at[1])];
    let [x, z] = [at[0] - cell[0], at[1] - cell[1]];
    let mut corners = [x; 4];
    for (index, corner) in (0u32..).zip(&mut corners) {
        let [east, south] = [index & 1, index >> 1];
        let mut hash = ((l.round(cell[0]).1 + east) * 0x9e37_79b1 + seed)
            ^ ((l.round(cell[1]).1 + south) * 0x85eb_ca77);
        hash = (hash ^ (hash >> 15)) * 0x2c1b_3c6d;
        hash = (hash ^ (hash >> 13)) * 0x297a_2d39;
        *corner = (l.signed(hash) * (x - east as f32) + l.signed(hash << 12) * (z - south as f32))
            * PER_WORD;
    }
    landform_core::program::bilinear::<L>(
        [x * x * (l.float(3.0) - x - x), z * z * (l.float(3.0) - z - z)],
        corners,
    )
}

/// Signed distance from a closed outline, negative inside it.
pub(super) fn distance_to_outline(vertices: &[Vertex], at: Point) -> f64 {
    let add = |sums, pair: &[Vertex]| {
        let segment = Segment::new([&pair[0], &pair[1]], 0.0, 0.0);
        add_segment(Scalar, sums, at.map(|part| part as f32), &segment, 0.0, [true, false])
    };
    let Sums { edge, winding, .. } = vertices.windows(2).fold(NO_SUMS.into(), add);
    f64::from(if winding == 0.0 { edge } else { -edge })
}
