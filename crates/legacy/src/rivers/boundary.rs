//! The boundary conditions of a window: all that is fixed before its slopes are solved. They are
//! the sea, and the rivers and lakes that are inherited from the parent level.

use super::Pyramid;
use super::lakes::Lakes;
use super::stored::{Field, View};
use super::valleys::{self, Floors};
use super::{coasts, inherit};
use landform_core::drainage::Layer;
use landform_core::drainage::Network;
use landform_core::stencil::scalar::{max, min};
use landform_core::stencil::{Window, most, zip};
use landform_core::tiles::Needs;

/// Placeholder height of a node that the solver has not reached from any source.
pub(super) const UNREACHED: f32 = 1e12;
/// Width of the window's border in which the boundary conditions differ between windows, in cells.
pub(super) const MARGIN: usize = valleys::RADIUS + 2 * BANK_CELLS;
/// Width of a river's banks.
const BANK_CELLS: usize = 2;
/// Cells by which the input is read beyond a window: on the top level, and on the others.
const INPUT_MARGINS: [usize; 2] = [20, inherit::INPUT_RADIUS];
/// The base level is the lowest input within the first number of top-level cells, blurred by the
/// second number of passes.
const BASE_LEVEL_FILTER: [usize; 2] = [10, 10];
/// Kept ground counts as higher by this share of the relief, so that water goes around it.
const KEPT_LIFT: f32 = 0.04;
/// Each level measures distances from kept ground up to this many cells, and inherits greater ones.
const CLEARANCE_CELLS: usize = 4;
/// The clearance of a node with no kept ground nearby, in metres.
pub(super) const FAR: f32 = 1e11;

/// The boundary conditions of one window of one level. Each plane has a value for each node.
pub(super) struct Boundary<'a> {
    pub pyramid: &'a Pyramid,
    pub level: u8,
    pub window: Window,
    /// The metres between nodes.
    pub cell: f32,
    /// Height before erosion.
    pub input: Vec<f32>,
    /// The `keep` field, which protects ground from erosion. `None` if it is 0 on the whole window.
    pub keep: Option<Vec<f32>>,
    /// 1 where water leaves the land: in the sea, and outside the area.
    pub outlets: Vec<f32>,
    /// Local base level: about the lowest that the input gets nearby.
    pub base_level: Vec<f32>,
    /// Cliff heights and beach widths; see [`coasts::classify`].
    pub coast: Option<Vec<f32>>,
    pub floors: Floors,
    pub lakes: Option<Lakes>,
    /// The rivers inherited from the parent level.
    pub rivers: Network,
    /// Fixed heights that the land is built up from, and [`UNREACHED`] at all other nodes.
    pub sources: Vec<f32>,
    /// Lower bound of each node's height, which keeps rivers and lakes between their banks.
    pub lowest: Vec<f32>,
}

/// The windows that [`Boundary::new`] reads: one of the input, and one of the parent level's land.
pub(super) fn source_windows(level: u8, window: Window) -> (Window, Option<Window>) {
    let parent = (level > 0).then(|| window.halved().grown(inherit::PARENT_RADIUS));
    (window.grown(INPUT_MARGINS[usize::from(level > 0)]), parent)
}

impl<'a> Boundary<'a> {
    /// Gathers a window's boundary conditions. `None` if the window has no land.
    pub fn new(pyramid: &'a Pyramid, needs: Needs<'_>, level: u8, window: Window) -> Option<Self> {
        let input = pyramid.view(needs, Layer::Input, level, window);
        let heights = input.plane(Field::Input, 0.0);
        let outlets = pyramid.outlets(level, window, &heights);
        if !outlets.contains(&0.0) {
            return None;
        }
        let mut boundary = Self {
            pyramid,
            level,
            window,
            cell: pyramid.layout.cell(level) as f32,
            keep: input.optional(Field::Keep, 0.0),
            sources: zip([&outlets, &heights], |[outlet, input]| {
                if outlet > 0.0 { max(input, 0.0) } else { UNREACHED }
            }),
            input: heights,
            outlets,
            base_level: vec![],
            coast: None,
            floors: Floors::default(),
            lakes: None,
            rivers: Network::new(Window { side: 0, ..window }, vec![]),
            lowest: window.filled(0.0),
        };
        let (wide, parent) = source_windows(level, window);
        let wide = pyramid.view(needs, Layer::Input, level, wide);
        match parent {
            None => boundary.start_top_level(&wide),
            Some(parent) => {
                boundary.inherit(&pyramid.view(needs, Layer::Land, level - 1, parent), &wide)
            }
        }
        boundary.fix_heights();
        Some(boundary)
    }

    /// Sets up the top level, which inherits no rivers and has one sink in each block instead. A
    /// sink is only a candidate: a lower river that reaches it captures it.
    fn start_top_level(&mut self, input: &View<'_>) {
        let Self { pyramid, window, .. } = *self;
        let wide = input.window;
        let heights = input.plane(Field::Input, 0.0);
        let depths =
            wide.dilated(zip([&heights], |[height]| -max(height, 0.0)), BASE_LEVEL_FILTER[0]);
        self.base_level =
            zip([&wide.cropped(&wide.blurred(depths, BASE_LEVEL_FILTER[1]), window)], |[depth]| {
                -depth
            });
        self.floors = Floors::none(window, &pyramid.model);

        let outlets = pyramid.outlets(0, wide, &heights);
        let keep = input.plane(Field::Keep, 0.0);
        // The noise scatters the sinks of level ground.
        let noise = pyramid.layout.white_noise(0, wide, pyramid.seed(super::SeedPurpose::Sinks));
        let rank = |node: usize| [-outlets[node], keep[node], heights[node], noise[node]];
        let [columns, rows] = [0, 1].map(|axis| -> Vec<_> {
            let block = pyramid.layout.blocks[axis];
            let first = window.first[axis].div_euclid(block) * block - wide.first[axis];
            let end = window.first[axis] + window.side as i64 - wide.first[axis];
            (first..end)
                .step_by(block as usize)
                .map(|start_top_level| start_top_level as usize..(start_top_level + block) as usize)
                .collect()
        });
        for (rows, columns) in
            rows.iter().flat_map(|rows| columns.iter().map(move |columns| (rows, columns)))
        {
            let nodes = rows
                .clone()
                .flat_map(|row| columns.clone().map(move |column| row * wide.side + column));
            let lowest =
                nodes.reduce(|best, node| if rank(node) < rank(best) { node } else { best });
            let place = lowest.map(|node| wide.place(node).map(|at| at - INPUT_MARGINS[0] as i32));
            if let Some(node) =
                place.and_then(|place| window.node(place)).filter(|&node| self.outlets[node] == 0.0)
            {
                self.sources[node] = self.input[node];
            }
        }
    }

    /// Refines the parent level's base level, coasts, valley floors, lakes and rivers.
    fn inherit(&mut self, parent: &View<'_>, input: &View<'_>) {
        self.base_level = self.window.doubled(parent.window, &parent.plane(Field::BaseLevel, 0.0));
        self.coast = coasts::classify(self, parent, input);
        let inherited = Floors::of(parent, &self.pyramid.model);
        self.floors = inherited.refined(self, parent.window);
        self.lakes = Lakes::of(parent).map(|lakes| lakes.refined(self, parent.window));
        self.rivers = inherit::rivers(self, parent, &inherited, input);
        valleys::widen(self);
    }

    /// Fixes the heights of river beds, and the lower bounds of banks and lake rims.
    fn fix_heights(&mut self) {
        let window = self.window;
        if let Some(lakes) = &mut self.lakes {
            // Where the erosion fades into the input, a lake would tilt with it.
            let layout = &self.pyramid.layout;
            let fade = super::finish::FADE * layout.cell(layout.finest) as f32;
            let barred = self.pyramid.inside(self.level, window).map(|inside| {
                zip([&self.outlets, &inside], |[outlet, inside]| outlet + f32::from(inside < fade))
            });
            lakes.make_way(
                &self.rivers,
                barred.as_ref().unwrap_or(&self.outlets),
                self.keep.as_deref(),
                self.pyramid.model.talus * self.cell,
            );
        }
        for reach in &self.rivers.reaches {
            let node = reach.node as usize;
            self.sources[node] = reach.water_level
                - self.lakes.as_ref().map_or(0.0, |lakes| lakes.depth_under(reach));
        }
        let mut lowest = self.banks();
        if let Some(lakes) = &self.lakes {
            lowest = lakes.contain(window, &lowest, self.min_drop());
        }
        if let Some(keep) = &self.keep {
            let lift = KEPT_LIFT * self.pyramid.model.relief;
            self.input =
                zip(
                    [&self.input, keep],
                    |[input, keep]| if input > 0.0 { input + lift * keep } else { input },
                );
            lowest = zip([&lowest, &self.input, keep], |[lowest, input, keep]| {
                if keep > 0.5 { max(lowest, input) } else { lowest }
            });
        }
        self.lowest = zip([&lowest, &self.sources, &self.outlets], |[lowest, source, outlet]| {
            if outlet > 0.0 { source } else { lowest }
        });
        for reach in &self.rivers.reaches {
            self.lowest[reach.node as usize] = self.sources[reach.node as usize];
        }
        // Nothing may pass from the end of one row to the start of the next.
        window.frame(&mut self.sources, UNREACHED);
        window.frame(&mut self.lowest, UNREACHED);
    }

    /// Lower bounds for river banks: ground n cells from a river lies above that river's bed n
    /// steps downstream. Without them, a lower valley would erode up to the bank, and leave the
    /// river on a levee.
    fn banks(&self) -> Vec<f32> {
        let Self { window, rivers, sources, .. } = self;
        let mut beds = vec![
            rivers.reaches.iter().map(|reach| sources[reach.node as usize]).collect::<Vec<_>>(),
        ];
        for last in 0..BANK_CELLS {
            let below = |index: usize| match rivers.receiver(index) {
                Some(next) => min(beds[last][index], beds[last][next]),
                None => -UNREACHED,
            };
            beds.push((0..rivers.reaches.len()).map(below).collect());
        }
        let mut banks = window.filled(-UNREACHED);
        let fall = self.min_drop();
        for beds in beds[1..].iter().rev() {
            for (reach, bed) in rivers.reaches.iter().zip(beds) {
                banks[reach.node as usize] = max(banks[reach.node as usize], bed + fall);
            }
            banks = window.pass([&banks], [&banks], |[around], [own]| max(own, most(around)));
        }
        banks
    }

    /// The height that the gentlest ground loses over one cell.
    pub fn min_drop(&self) -> f32 {
        self.pyramid.model.min_slope * self.cell
    }

    /// The metres from each node to kept ground, if there is any in the world.
    pub fn clearance(&self, needs: Needs<'_>) -> Option<Vec<f32>> {
        let Self { window, cell, .. } = *self;
        let parent = source_windows(self.level, window).1;
        let parent =
            parent.map(|parent| self.pyramid.view(needs, Layer::Land, self.level - 1, parent));
        let inherited = parent.and_then(|parent| {
            Some(window.doubled(parent.window, &parent.optional(Field::Clearance, FAR)?))
        });
        if self.keep.is_none() && inherited.is_none() {
            return None;
        }
        let kept = self.keep.as_ref().map_or_else(
            || window.filled(FAR),
            |keep| zip([keep], |[keep]| if keep > 0.5 { 0.0 } else { FAR }),
        );
        let near = window.spread(kept, CLEARANCE_CELLS, cell);
        // The parent level counted a whole cell as kept, so its distances are too short.
        let limit = CLEARANCE_CELLS as f32 * cell;
        let inherited = inherited.unwrap_or_else(|| window.filled(FAR));
        Some(zip([&near, &inherited], |[near, inherited]| {
            min(near, max(min(inherited + cell / 2.0, FAR), limit))
        }))
    }
}
