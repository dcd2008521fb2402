//! One level of the example, analysed for matching.

use super::halved;
use super::lens::Lens;
use crate::breach::Breach;
use crate::contrast::Contrast;
use crate::descriptor::{Relief, Style};
use crate::drainage;
use crate::index::{Index, Key};
use crate::patch::Patch;
use crate::quantile::stride;
use crate::tuning;
use crate::vector::{Axes, Vector};
use landform_core::stencil::Image;
use landform_core::stencil::scalar::roll;

/// The nodes that are added on each side, so that nothing that is read around a usable node is garbage.
const PADDING: usize = 24;
/// About the most entries in the index.
const MAX_ENTRIES: f32 = 100_000.0;
/// Breaching, which lets the example's streams run through.
const BREACH: Breach = Breach { reach: 24, max_flooded: 600, max_depth: 1.0 };
/// The rounds of routing, each of which doubles how far water runs.
const ROUNDS: u32 = 8;

/// A node of the example in the index.
#[derive(Clone, Copy)]
pub(crate) struct Entry {
    /// Its column and its row.
    pub place: [u16; 2],
    pub style: Style,
    is_mirrored: bool,
}

pub(crate) struct Level {
    size: [usize; 2],
    /// The heights, with padding, as all planes here have.
    heights: Image,
    /// The heights as the level above would show them.
    pub relief: Relief,
    /// The style of each node on which a patch can be centred. The others have [`Self::UNUSABLE`].
    styles: Vec<Style>,
    pub index: Index<Entry>,
    /// The depth to which the streams are sunk into the relief.
    pub groove_depth: f32,
    pub contrast: Contrast,
}

impl Level {
    /// A standard deviation of a style.
    pub const STYLE_UNIT: f32 = 32.0;
    const UNUSABLE: Style = [i8::MIN; 2];

    /// Analyses `heights`. `style` gives the style at a column and a row.
    pub(super) fn new(
        heights: &Image,
        usable: &[bool],
        style: impl Fn([usize; 2]) -> Style,
    ) -> Self {
        let size @ [width, rows] = heights.size();
        let padded = heights.extended(PADDING);
        let places = || {
            let all = (0..rows).flat_map(|row| (0..width).map(move |column| [column, row]));
            all.zip(usable).filter(|(_, is_usable)| **is_usable).map(|(place, _)| place)
        };
        let node = |place: [usize; 2]| (place[1] + PADDING) * padded.width + place[0] + PADDING;
        let mut styles = vec![Self::UNUSABLE; padded.values().len()];
        let mut relief = Relief::new(&padded.half_band().half_band());
        places()
            .for_each(|place| styles[node(place)] = style(place).map(|part| part.max(-i8::MAX)));
        let count = places().count();
        let sample: Vec<_> = places().step_by(stride(count)).map(node).collect();
        let squares =
            sample.iter().map(|&node| f64::from(relief.band()[node] * relief.band()[node]));
        let groove_depth =
            tuning::GROOVE_DEPTH * (squares.sum::<f64>() / sample.len() as f64).sqrt() as f32;
        relief.groove(&streams(heights), groove_depth);
        let contrast = Contrast::new(&padded, &sample);

        let share = 0.5 * MAX_ENTRIES / count as f32;
        let mut keys = Vec::new();
        let mut entries = Vec::new();
        for (place, is_mirrored) in places().flat_map(|place| [(place, false), (place, true)]) {
            let node = node(place);
            if roll(0, 2 * node + usize::from(is_mirrored)) < share {
                let axes = uphill(&relief, node, is_mirrored);
                keys.push(Key::new(&relief.describe(node, [0.0; 2], axes), styles[node]));
                entries.push(Entry {
                    place: place.map(|at| at as u16),
                    style: styles[node],
                    is_mirrored,
                });
            }
        }
        Self {
            size,
            heights: padded,
            relief,
            styles,
            index: Index::new(&keys, &entries),
            groove_depth,
            contrast,
        }
    }

    /// The node nearest to a point, which is first moved into the map, and the point's offset from it.
    fn locate(&self, point: Vector) -> (usize, Vector) {
        let point = [0, 1].map(|axis| point[axis].clamp(0.0, (self.size[axis] - 1) as f32));
        let place = point.map(|at| (at + 0.5) as u32);
        let node = (place[1] as usize + PADDING) * self.heights.width + place[0] as usize + PADDING;
        (node, [0, 1].map(|axis| point[axis] - place[axis] as f32))
    }

    /// As [`Self::locate`], if a patch can be centred there.
    pub fn usable_node(&self, point: Vector) -> Option<(usize, Vector)> {
        Some(self.locate(point)).filter(|&(node, _)| self.styles[node] != Self::UNUSABLE)
    }

    /// Brings all that judging a point reads into the cache.
    pub fn prefetch(&self, point: Vector) {
        let (node, _) = self.locate(point);
        std::hint::black_box((self.styles[node], self.relief.gradient(node)));
        self.relief.band().prefetch(node, 8);
    }

    pub fn style(&self, node: usize) -> Style {
        self.styles[node]
    }

    /// The axes along which an entry's key was described.
    pub fn axes(&self, entry: Entry) -> Axes {
        uphill(&self.relief, self.locate(entry.place.map(f32::from)).0, entry.is_mirrored)
    }

    /// A view of the heights under a patch.
    pub fn lens(&self, patch: &Patch) -> Lens<'_> {
        let (node, offset) = self.locate(patch.origin);
        Lens::new(&self.heights, node, offset, patch.axes)
    }
}

fn uphill(relief: &Relief, node: usize, is_mirrored: bool) -> Axes {
    Axes::uphill(relief.gradient(node), if is_mirrored { -1.0 } else { 1.0 })
}

/// The streams that the level above would show, with [`PADDING`].
fn streams(heights: &Image) -> Image {
    let above = halved(heights);
    let margin = BREACH.radius();
    let drained = BREACH
        .apply(&above.padded(margin, |border, _| border), |_| false)
        .cropped([margin; 2], above.size());
    let luck: Vec<_> = drained.nodes().map(|node| 2.0 * roll(1, node) - 1.0).collect();
    let areas = drainage::Routing::new(&drained, luck).areas(None, ROUNDS);
    let streams = drainage::streams(&areas.padded(PADDING, |border, _| border));
    streams.doubled_from([PADDING; 2], heights.size().map(|side| side + 2 * PADDING))
}
