//! The boundary conditions of a window: all that is fixed before its heights are solved. They are
//! the sea, drawn water, and the rivers and lakes that are inherited from the parent level.

use super::basins::{self, Basins};
use super::canvas::Canvas;
use super::drawn::DrawnTile;
use super::drawn_lakes::level_with_lakes;
use super::glaciers::Troughs;
use super::levels::{further, rounded_up, surface};
use super::stored::{Field, Network, View};
use super::tuning::TUNING;
use super::valleys::{self, Floors};
use super::{Pyramid, coasts, drawn, glaciers, inherit, sinks};
use landform_core::drainage::{Layer, NO_RECEIVER};
use landform_core::stencil::scalar::{max, min};
use landform_core::stencil::{Window, most, zip};
use landform_core::tiles::Needs;

/// Placeholder height of a node that the solver has not reached from any source.
pub(super) const UNREACHED: f32 = (1u64 << 40) as f32;
/// The clearance of a node with no kept ground nearby, in metres.
pub(super) const FAR: f32 = 1e11;
/// A sink counts as this many steps from an outlet, so that a real outlet at its level wins.
const SINK_STEPS: u32 = 24;
/// Nodes of the parent level beyond its window that the slopes stage reads.
const INEXACT_RADIUS: usize = 7;
/// Width of a river's banks.
const BANK_CELLS: usize = 2;
/// The slope of a gorge's sides.
const GORGE_SLOPE: f32 = 0.3;
/// Their width. It is within the [`margin`].
const GORGE_CELLS: usize = valleys::RADIUS + BANK_CELLS;
/// Each level measures distances from kept ground up to this many cells, and inherits greater ones.
const CLEARANCE_CELLS: usize = 4;

/// A place where water may end. A lower river that reaches it captures it.
#[derive(Clone, Copy)]
pub(super) struct Sink {
    pub node: usize,
    pub level: f32,
    /// Where it lies, in cells from the node. `None` leaves that to the input.
    pub offset: Option<[f32; 2]>,
    /// The drainage area that a drawn river brings to it.
    pub inflow: f32,
}

/// The boundary conditions of one window of one level. Each plane has a value for each node.
pub(super) struct Boundary<'a> {
    pub pyramid: &'a Pyramid,
    pub level: u8,
    pub window: Window,
    /// The window that is read on the parent level.
    pub parent: Option<Window>,
    /// The metres between nodes.
    pub cell: f32,
    /// Height before erosion.
    pub input: Vec<f32>,
    /// The greatest height of ground that is not filled: about the input, or a lake's dug bed.
    pub ceiling: Vec<f32>,
    /// The greatest height that sediment fills a hollow to. Water stands above it.
    pub bed: Vec<f32>,
    /// Lower bound of each node's height, which keeps rivers and lakes between their banks.
    pub lowest: Vec<f32>,
    /// Heights that the land is built up from, and [`UNREACHED`] at all other nodes.
    pub sources: Vec<f32>,
    /// The level of an inherited or drawn lake at or beside each node, or 0.
    pub lakes: Option<Vec<f32>>,
    /// The `keep` field, which protects ground from erosion. `None` if it is 0 on the whole window.
    pub keep: Option<Vec<f32>>,
    /// The metres to kept ground. `None` if there is none nearby.
    pub clearance: Option<Vec<f32>>,
    /// 1 where water leaves the land: in the sea, and outside the area.
    pub outlets: Vec<f32>,
    /// See [`coasts::classify`].
    pub coast: Option<Vec<f32>>,
    pub floors: Floors,
    pub troughs: Option<Troughs>,
    /// The drawn rivers, and those that are inherited from the parent level.
    pub rivers: Network,
    pub sinks: Vec<Sink>,
}

/// Width of the window's border in which the boundary conditions differ between windows, in cells.
pub(super) fn margin(pyramid: &Pyramid) -> usize {
    1 + valleys::RADIUS
        + 2 * BANK_CELLS
        + if pyramid.inputs.drawn.is_some() { drawn::RADIUS } else { 0 }
}

/// The input, less what finer levels may find to be lower. A river or a lake that this level put any
/// higher would stand above the land there.
fn ceiling(pyramid: &Pyramid, level: u8, window: Window, input: &[f32]) -> Vec<f32> {
    if level == pyramid.layout.finest || pyramid.settings.is_map {
        return input.to_vec();
    }
    let roughness =
        window.pass([input], [input], |[[east, _, south, _, west, _, north, _]], [own]| {
            (own - 0.25 * ((east + west) + (south + north))).abs()
        });
    let share = TUNING.caution[usize::from(level >= pyramid.settings.sharp_level)];
    zip([input, &window.blurred(roughness, 2)], |[input, roughness]| {
        max(input - share * roughness, 0.5 * input)
    })
}

/// The windows that a [`Boundary`] reads: one of the input, and one of the parent level. The slopes
/// stage need not agree with its neighbours, and so depends on fewer of the parent's tiles.
pub(super) fn source_windows(
    pyramid: &Pyramid,
    (layer, level): (Layer, u8),
    window: Window,
) -> (Window, Option<Window>) {
    let [parent, input] = inherit::radii(pyramid, level);
    let radius = match (level, layer) {
        (0, _) if pyramid.is_whole(0) => return (window, None),
        (0, _) => return (window.grown(sinks::RADIUS), None),
        (_, Layer::Slopes) => INEXACT_RADIUS,
        _ => parent + basins::radius(pyramid, level) + glaciers::radius(pyramid, level),
    };
    (window.grown(input), Some(window.halved().grown(radius)))
}

impl<'a> Boundary<'a> {
    /// Gathers a window's boundary conditions. `None` if the window has no land.
    pub fn new(
        pyramid: &'a Pyramid,
        needs: Needs<'_>,
        (layer, level): (Layer, u8),
        window: Window,
    ) -> Option<Self> {
        let view = pyramid.view(needs, Layer::Input, level, window);
        let input = view.plane(Field::Input, 0.0);
        let outlets = pyramid.outlets(level, window, &input);
        if !outlets.contains(&0.0) {
            return None;
        }
        let keep = view.optional(Field::Keep, 0.0);
        let fill = pyramid.model.max_fill;
        let (wide, parent) = source_windows(pyramid, (layer, level), window);
        let mut boundary = Self {
            parent,
            pyramid,
            level,
            window,
            cell: pyramid.layout.cell(level) as f32,
            ceiling: ceiling(pyramid, level, window, &input),
            bed: match &keep {
                Some(keep) => {
                    zip([&input, keep], |[input, keep]| max(input + fill * (1.0 - keep), 0.0))
                }
                None => zip([&input], |[input]| max(input + fill, 0.0)),
            },
            lowest: window.filled(f32::MIN_POSITIVE),
            sources: window.filled(UNREACHED),
            input,
            lakes: None,
            keep,
            clearance: None,
            outlets,
            coast: None,
            troughs: None,
            floors: Floors::none(window, &pyramid.model),
            rivers: Network::new(Window { side: 0, ..window }, vec![]),
            sinks: vec![],
        };
        let wide = pyramid.view(needs, Layer::Input, level, wide);
        let parent = parent.map(|parent| {
            [Layer::Land, Layer::Input].map(|layer| pyramid.view(needs, layer, level - 1, parent))
        });
        let drawn = pyramid.drawn(needs);
        let drawn_lakes = drawn
            .and_then(|drawn| drawn.lay_lakes(&mut boundary, &view.plane(Field::DrawnBed, 0.0)));
        let mut canvas = Canvas::new(window);
        match &parent {
            None => sinks::offer(&mut boundary, &wide),
            Some([land, input]) => boundary.inherit([land, input], &wide, drawn, &mut canvas),
        }
        let parent = parent.as_ref().map(|[land, _]| land);
        if let Some(drawn) = drawn {
            drawn.lay_rivers(&mut boundary, parent, &mut canvas);
        }
        boundary.rivers = canvas.into_network(&boundary.outlets);
        if let Some(lakes) = &drawn_lakes {
            level_with_lakes(&mut boundary.rivers, lakes);
        }
        if drawn.is_some() {
            drawn::back_up(&mut boundary.rivers);
        }
        boundary.clearance = boundary.clearance(parent);
        valleys::widen(&mut boundary);
        boundary.fix_heights(drawn);
        if let Some(Troughs { surface, .. }) = &boundary.troughs {
            boundary.ceiling = zip([&boundary.ceiling, surface], |[own, trough]| min(own, trough));
        }
        Some(boundary)
    }

    /// Refines the parent level's coasts, valley floors, lakes and rivers.
    fn inherit(
        &mut self,
        [land, input]: [&View<'_>; 2],
        wide: &View<'_>,
        drawn: Option<&DrawnTile>,
        canvas: &mut Canvas,
    ) {
        self.coast = coasts::classify(self, land, wide);
        let floors = Floors::of(land, &self.pyramid.model);
        self.floors = floors.refined(self, land.window);
        let mut coarse = Network::new(land.window, land.reaches());
        let troughs = Troughs::inherited(self, land, &mut coarse);
        self.troughs = troughs.as_ref().map(|troughs| troughs.refined(self, land.window));
        let basins = Basins::new(self, [land, input], (drawn, troughs.as_ref()), &mut coarse);
        if let Some(basins) = &basins {
            basins.refine(self);
        }
        let lakes = basins.as_ref().map(|basins| &basins.level[..]);
        inherit::rivers(self, coarse, lakes, [input, wide], canvas);
    }

    /// Fixes the heights of outlets and rivers, and the lower bounds of the ground around them.
    fn fix_heights(&mut self, drawn: Option<&DrawnTile>) {
        let window = self.window;
        let mut lowest = zip([&self.lowest, &self.banks(), &self.bed], |[lowest, bank, bed]| {
            max(lowest, min(bank, bed))
        });
        // A river may end up a cell nearer than its node.
        let slack = self.cell - self.pyramid.layout.cell(self.pyramid.layout.finest) as f32;
        let inside = self.pyramid.inside(self.level, window);
        let spared = [
            self.clearance
                .as_ref()
                .map(|clearance| self.with_gorges(self.spared(clearance, slack))),
            drawn
                .and_then(|drawn| drawn.around_lakes(self, slack))
                .map(|own| self.with_gorges(own)),
            inside.map(|inside| self.spared(&inside, 0.0)),
        ];
        for spared in spared.iter().flatten() {
            lowest = zip([&lowest, spared], |[lowest, spared]| max(lowest, spared));
        }
        self.sources = zip([&self.outlets, &self.input], |[outlet, input]| {
            if outlet > 0.0 { rounded_up(max(input, 0.0)) } else { UNREACHED }
        });
        self.lowest =
            zip(
                [&lowest, &self.sources],
                |[lowest, source]| {
                    if source < UNREACHED { source } else { lowest }
                },
            );
        for sink in &self.sinks {
            let source = &mut self.sources[sink.node];
            *source = min(*source, further(rounded_up(sink.level), SINK_STEPS));
        }
        for reach in &self.rivers.reaches {
            let node = reach.node as usize;
            self.sources[node] = surface(reach.water_level);
            self.lowest[node] = self.sources[node];
            if reach.direction == NO_RECEIVER {
                self.bed[node] = min(self.bed[node], self.terminal_bed(self.sources[node]));
            }
        }
        // Nothing may pass from the end of one row to the start of the next.
        window.frame(&mut self.sources, UNREACHED);
        window.frame(&mut self.lowest, UNREACHED);
    }

    /// The least height of ground that lies these `distances`, less `slack`, from what must not change.
    fn spared(&self, distances: &[f32], slack: f32) -> Vec<f32> {
        let model = &self.pyramid.model;
        zip([&self.ceiling, distances], |[ceiling, distance]| {
            ceiling - model.max_cut(distance - slack)
        })
    }

    /// Lowers the `spared` heights around the rivers that a coarser level has put below them, so that
    /// those get a gorge instead of a slot.
    fn with_gorges(&self, spared: Vec<f32>) -> Vec<f32> {
        let mut changes = self.window.filled(0.0);
        for reach in &self.rivers.reaches {
            let node = reach.node as usize;
            changes[node] = min(surface(reach.water_level) - spared[node], 0.0);
        }
        let changes = self.window.spread(changes, GORGE_CELLS, GORGE_SLOPE * self.cell);
        zip([&spared, &changes], |[spared, change]| spared + change)
    }

    /// The bed of the lake at `level` in which a river ends.
    pub fn terminal_bed(&self, level: f32) -> f32 {
        let model = &self.pyramid.model;
        let depth = TUNING.terminal_depth * model.relief * model.amount;
        max(level - min(depth, 0.1 * self.cell), 0.0)
    }

    /// Lower bounds for river banks: ground n cells from a river lies above that river n steps
    /// downstream. Without them, a lower valley would erode up to the bank, and leave the river on
    /// a levee.
    fn banks(&self) -> Vec<f32> {
        let Self { window, rivers, .. } = self;
        let own: Vec<_> = rivers.reaches.iter().map(|reach| surface(reach.water_level)).collect();
        let mut levels = vec![own];
        for last in 0..BANK_CELLS {
            let below = |index: usize| match rivers.receiver(index) {
                Some(next) => levels[last][next],
                None if rivers.reaches[index].direction == NO_RECEIVER => levels[last][index],
                None => 0.0,
            };
            levels.push((0..rivers.reaches.len()).map(below).collect());
        }
        let mut banks = window.filled(0.0);
        for levels in levels[1..].iter().rev() {
            for (reach, &level) in rivers.reaches.iter().zip(levels) {
                banks[reach.node as usize] = max(banks[reach.node as usize], level);
            }
            banks = window.pass([&banks], [&banks], |[around], [own]| max(own, most(around)));
        }
        banks
    }

    /// The height that the gentlest dry ground gains over one cell.
    pub fn min_rise(&self) -> f32 {
        self.pyramid.model.min_slope * self.cell
    }

    /// The metres from each node to kept ground.
    fn clearance(&self, parent: Option<&View<'_>>) -> Option<Vec<f32>> {
        let Self { window, cell, .. } = *self;
        let inherited = parent.and_then(|parent| {
            Some(window.doubled(parent.window, &parent.optional(Field::Clearance, FAR)?))
        });
        if self.keep.is_none() && inherited.is_none() {
            return None;
        }
        let none = window.filled(0.0);
        let keep = self.keep.as_deref().unwrap_or(&none);
        let kept = zip([keep], |[keep]| if keep > 0.5 { 0.0 } else { FAR });
        let near = window.spread(kept, CLEARANCE_CELLS, cell);
        // The parent level counted a whole cell as kept, so its distances are too short.
        let limit = CLEARANCE_CELLS as f32 * cell;
        let inherited = inherited.unwrap_or_else(|| window.filled(FAR));
        Some(zip([&near, &inherited], |[near, inherited]| {
            min(near, max(min(inherited + cell / 2.0, FAR), limit))
        }))
    }
}
