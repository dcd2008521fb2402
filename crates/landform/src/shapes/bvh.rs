//! The spatial index of figures: a two-level bounding volume hierarchy (BVH) over figures and their
//! segments.
//!
//! The whole index is one array of floats, in entries of four, which the CPU and shaders both read:
//!
//! ```text
//! node     west, north, east, south | the node after its children, its first item, their count, 0
//! figure   origin / 1024, origin % 1024 | its first node, the end of its nodes, 0, 0 | its header
//! ```
//!
//! The tree of figures comes first, in the world's metres. Each figure has a tree of its segments,
//! in metres from its origin. A node's children follow it, so a search needs no stack.

use super::figure::{Figure, Purpose};
use super::measure::{HEADER_LEN, Header, SEGMENT_LEN, Segment};
use super::{Point, corners, plus};
use landform_core::program::Bounds;
use landform_core::tiles::Samples;

/// Entries in a node.
pub(super) const NODE_ENTRIES: usize = 2;
/// Entries in a segment.
pub(super) const SEGMENT_ENTRIES: usize = SEGMENT_LEN / 4;
/// The entry of a figure at which its header starts.
pub(super) const HEADER_START: usize = 2;
/// An origin is split at this many metres, so that both parts are exact as floats.
pub(super) const STRIDE: f64 = 1024.0;
const SEGMENTS_PER_LEAF: usize = 4;
/// Boxes are wider by this factor than need be, which covers all rounding.
const BOX_PADDING: f64 = 1.02;
/// The ragged outline's longest wavelength, relative to the figure's inradius plus half its blend.
const WAVELENGTH: f64 = 1.1;
/// No figure is thinner than this, in metres.
const MIN_THICKNESS: f64 = 1e-3;

/// The north-west and the south-east corner.
pub(super) type Area = [Point; 2];

/// A set of figures, flattened and indexed by bounding box.
pub(crate) struct FigureBvh {
    entries: Vec<[f32; 4]>,
    /// The entry at which the tree of figures ends.
    pub(super) top: usize,
}

impl std::fmt::Debug for FigureBvh {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Atlas").field("entries", &self.entries.len()).finish_non_exhaustive()
    }
}

impl Samples for FigureBvh {
    fn values(&self) -> &[f32] {
        self.entries.as_flattened()
    }
}

impl FigureBvh {
    pub fn new(figures: &[Figure]) -> Self {
        let top = NODE_ENTRIES * (2 * figures.len()).saturating_sub(1);
        let mut bvh = Self { entries: vec![[0.0; 4]; top], top };
        let mut leaves: Vec<_> = figures.iter().map(|figure| bvh.add(figure)).collect();
        let mut nodes = Vec::new();
        if !leaves.is_empty() {
            build_nodes(&mut nodes, &mut leaves, true);
        }
        bvh.entries[..top].copy_from_slice(&nodes);
        bvh.entries.shrink_to_fit();
        bvh
    }

    /// The bounds of the sum of the additive figures. `figures` must be the ones that were indexed.
    pub fn bounds(&self, figures: &[Figure]) -> Bounds {
        let mut starts = Vec::new();
        self.search([0, self.top], [[f64::MIN; 2], [f64::MAX; 2]], |start, _| starts.push(start));
        starts.sort_unstable();
        let values: Vec<_> = figures.iter().map(Figure::values).collect();
        let overlapping = |figure: &Figure| {
            let mut sums = [0.0; 2];
            let area = figure.reach();
            self.search([0, self.top], area, |start, _| {
                let [least, most] = values[starts.partition_point(|&other| other < start)];
                sums = [sums[0] + libm::fmin(least, 0.0), sums[1] + libm::fmax(most, 0.0)];
            });
            sums
        };
        Bounds::around(figures.iter().flat_map(overlapping).chain([0.0]))
    }

    /// Appends a figure with its segments and their tree, and returns its leaf for the tree of
    /// figures.
    fn add(&mut self, figure: &Figure) -> Leaf {
        let inradius = if figure.ragged > 0.0 || figure.purpose == Purpose::Measure {
            figure.inradius()
        } else {
            figure.half_width()
        };
        let inside = if figure.is_closed { inradius } else { 0.0 };
        let limit = BOX_PADDING * libm::fmax(libm::fmax(figure.blend, inside), MIN_THICKNESS);
        let area = corners(figure.vertices.iter().map(|vertex| vertex.at), 0.0);
        let rounding = 1e-6 * super::distance(area[0], area[1]);
        let reach = BOX_PADDING * (limit + figure.half_width()) + rounding;
        let [least, most] = figure.values();
        let header = Header {
            value: least as f32,
            // Rounded up, so that nothing is left at the end of the blend.
            inverse_blend: if figure.blend < MIN_THICKNESS {
                1e20
            } else {
                ((1.0 / figure.blend) as f32).next_up()
            },
            limit: limit as f32,
            inverse_reach_squared: (1.0 / (reach * reach)) as f32,
            adds: (figure.purpose == Purpose::Add).into(),
            is_closed: figure.is_closed.into(),
            varies: (least < most).into(),
            inradius: inradius as f32,
            ragged: figure.ragged as f32,
            frequency: (1.0 / (WAVELENGTH * (inradius + figure.blend / 2.0) + MIN_THICKNESS))
                as f32,
            seed: (figure.seed >> 10) as f32,
            seam: figure.seam as f32,
        };

        let start = self.entries.len();
        let [x, z] =
            figure.origin.map(|at| [(at / STRIDE).floor(), at - (at / STRIDE).floor() * STRIDE]);
        self.entries.extend([[x[0], z[0], x[1], z[1]].map(|part| part as f32), [0.0; 4]]);
        self.entries.extend(header.parts().as_chunks().0);
        let mut leaves = Vec::new();
        for first in (0..figure.vertices.len() - 1).step_by(SEGMENTS_PER_LEAF) {
            let vertices =
                &figure.vertices[first..figure.vertices.len().min(first + SEGMENTS_PER_LEAF + 1)];
            let mut area = corners(vertices.iter().map(|vertex| vertex.at), BOX_PADDING * reach);
            // Whether a position is inside depends on each segment to the east of it.
            area[0][0] = if figure.is_closed { f32::MIN.into() } else { area[0][0] };
            leaves.push(Leaf { area, first: self.entries.len(), count: vertices.len() - 1 });
            for pair in vertices.windows(2) {
                let segment = Segment::new(
                    [&pair[0], &pair[1]],
                    f64::from(header.value),
                    figure.extrapolation,
                );
                self.entries.extend(segment.parts().as_chunks().0);
            }
        }
        let nodes = self.entries.len();
        build_nodes(&mut self.entries, &mut leaves, false);
        self.entries[start + 1] = [nodes as f32, self.entries.len() as f32, 0.0, 0.0];
        let area = corners(area.map(|at| plus(figure.origin, at, 1.0)), BOX_PADDING * reach);
        Leaf { area, first: start, count: 1 }
    }

    /// Visits each leaf in a range of nodes that overlaps an area, giving its first item and their
    /// count.
    #[inline(always)]
    pub(super) fn search(
        &self,
        [mut at, end]: [usize; 2],
        [from, to]: Area,
        mut visit: impl FnMut(usize, usize),
    ) {
        while at < end {
            let [west, north, east, south] = self.entries[at].map(f64::from);
            let [next, first, count, _] = self.entries[at + 1].map(|number| number as u32 as usize);
            if from[0] > east || from[1] > south || to[0] < west || to[1] < north {
                at = next;
                continue;
            }
            if count > 0 {
                visit(first, count);
            }
            at += NODE_ENTRIES;
        }
    }

    /// The origin, the range of nodes and the header of the figure that starts at an entry.
    #[inline(always)]
    pub(super) fn figure(&self, start: usize) -> (Point, [usize; 2], &[f32]) {
        let [x, z, east, south] = self.entries[start].map(f64::from);
        let [nodes, end, ..] = self.entries[start + 1].map(|number| number as u32 as usize);
        (
            [x * STRIDE + east, z * STRIDE + south],
            [nodes, end],
            self.floats(start + HEADER_START, HEADER_LEN),
        )
    }

    #[inline(always)]
    pub(super) fn floats(&self, entry: usize, count: usize) -> &[f32] {
        &self.values()[4 * entry..][..count]
    }
}

struct Leaf {
    area: Area,
    first: usize,
    count: usize,
}

/// Appends a tree over `leaves`. A figure's segments are not sorted, so that sums keep their order.
fn build_nodes(nodes: &mut Vec<[f32; 4]>, leaves: &mut [Leaf], sorts: bool) {
    let [from, to] = corners(leaves.iter().flat_map(|leaf| leaf.area), 0.0);
    let at = nodes.len();
    // Two steps outwards, since a shader rounds its position too.
    let [west, north] =
        from.map(|part| libm::fmaxf((part as f32).next_down().next_down(), f32::MIN));
    let [east, south] = to.map(|part| (part as f32).next_up().next_up());
    nodes.extend([[west, north, east, south], [0.0; 4]]);
    if let [leaf] = leaves {
        nodes[at + 1] = [0, leaf.first, leaf.count, 0].map(|number| number as f32);
    } else {
        if sorts {
            let axis = usize::from(to[1] - from[1] > to[0] - from[0]);
            let middle = |leaf: &Leaf| leaf.area[0][axis] + leaf.area[1][axis];
            leaves.sort_by(|a, b| middle(a).total_cmp(&middle(b)));
        }
        let (first, second) = leaves.split_at_mut(leaves.len() / 2);
        build_nodes(nodes, first, sorts);
        build_nodes(nodes, second, sorts);
    }
    nodes[at + 1][0] = nodes.len() as f32;
}
