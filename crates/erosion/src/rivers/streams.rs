//! Sizes the channels: each is as wide and deep as its discharge and its slope call for.

use super::Pyramid;
use super::base::Base;
use super::deltas::Delta;
use super::drawn::{DrawnTile, is_drawn};
use super::falls::Falls;
use super::finish::stamp;
use super::levels::surface;
use super::model::Model;
use super::tuning::TUNING;
use super::vector::{distance_to_segment, length};
use landform_core::drainage::segments::{self, SEGMENT};
use landform_core::drainage::{BANK, MAX_HALF_WIDTH, Network, Reach, Streams};
use landform_core::stencil::scalar::{max, min, ramp};

/// Ramp of a stream's width over its drainage area, in multiples of a spring's.
const GROWING: [f32; 2] = [0.0, 2.0];
/// An estuary forms where the river lies less than this many half widths above the sea.
const TIDE: f32 = 0.5;
/// The greatest share of the width that noise adds or takes away.
const MAX_VARIATION: f32 = 0.3;

/// The share of that variation which a meandering river loses.
const CALM_WIDTH: f32 = 0.8;
/// A tributary is level with its river for at most this many steps.
const CONFLUENCE_STEPS: usize = MAX_HALF_WIDTH as usize + 1;

/// What channels are sized by, on one window.
pub(super) struct Sizing<'a> {
    pub base: &'a Base<'a>,
    /// Noise that varies the widths.
    pub noise: &'a [f32],
    pub drawn: Option<&'a DrawnTile>,
    /// The rivers that build these have no estuaries.
    pub deltas: &'a [Delta],
}

impl Sizing<'_> {
    /// Smooths and sizes the reaches, and cuts the gorges of their `falls`.
    pub fn streams(&self, falls: impl FnOnce(&Streams) -> Falls) -> (Streams, Falls) {
        let reaches = self.base.land.reaches();
        let freedoms: Vec<_> = reaches.iter().map(|reach| reach.history.freedom).collect();
        let reaches = reaches.into_iter().map(|reach| reach.at_level(surface(reach.water_level)));
        let mut streams = Streams::smoothed(Network::new(self.base.window, reaches.collect()));
        let network = &mut streams.network;
        for (index, freedom) in freedoms.into_iter().enumerate() {
            let reach = network.reaches[index];
            let below = network.receiver(index).map(|next| network.reaches[next].water_level);
            (streams.half_widths[index], streams.depths[index]) = self.size(&reach, below, freedom);
            let is_sea = network.target(&reach).is_some_and(|node| self.base.input[node] <= 0.0);
            streams.meets_sea[index] = is_sea && below.is_none_or(|level| level == 0.0);
        }
        // The shore lies somewhere along a river's last step, so all of that step is still water.
        let still = |index: usize| {
            let reach = &network.reaches[index];
            let lake = network
                .receiver(index)
                .map_or(0.0, |next| self.base.lakes[network.reaches[next].node as usize]);
            let ends = streams.meets_sea[index]
                || lake > 0.0 && self.base.lakes[reach.node as usize] == 0.0;
            (ends && streams.depths[index] > 0.0).then(|| (index, min(lake, reach.water_level)))
        };
        for (index, level) in (0..network.reaches.len()).filter_map(still).collect::<Vec<_>>() {
            network.reaches[index].water_level = level;
        }
        let mut falls = falls(&streams);
        level_confluences(&mut streams);
        level_alongside(&mut streams);
        falls.cut(&mut streams, self.base.cell);
        let network = &streams.network;
        for (index, next) in network.edges() {
            let below = &network.reaches[next];
            streams.meets_sea[index] |=
                below.water_level == 0.0 && self.base.input[below.node as usize] <= 0.0;
        }
        (streams, falls)
    }

    /// A reach's half width in cells, and its depth. `below` is the level of its receiver, and `freedom`
    /// how freely it meanders.
    fn size(&self, reach: &Reach, below: Option<f32>, freedom: f32) -> (f32, f32) {
        let Base { pyramid: Pyramid { model, .. }, cell, .. } = *self.base;
        let node = reach.node as usize;
        let drawn =
            self.drawn.filter(|_| is_drawn(reach)).and_then(|drawn| drawn.river(reach.river_id));
        let open = self.base.ice.as_ref().map_or(1.0, |ice| ice.open[node]);
        let is_dry =
            reach.drainage_area < model.spring_area || self.base.fading[node] > 0.0 || open == 0.0;
        if drawn.is_none() && is_dry {
            return (0.0, 0.0);
        }
        let slope = (reach.water_level - below.unwrap_or(reach.water_level)) / cell;
        let sized = |half_width: f32, least_depth: f32| {
            let half_width = min(half_width, MAX_HALF_WIDTH * cell);
            (
                half_width / cell,
                max(Model::channel_depth(reach.drainage_area, half_width, slope), least_depth),
            )
        };
        if let Some(drawn) = drawn {
            let gathered = Model::half_width(max(reach.drainage_area - drawn.drainage_area, 0.0));
            let (half_width, depth) = sized(max(drawn.half_width, gathered), drawn.depth);
            return (half_width, if gathered > drawn.half_width { depth } else { drawn.depth });
        }
        let normal = Model::half_width(reach.drainage_area)
            * ramp(GROWING, reach.drainage_area / model.spring_area);
        let seaward = max(1.0 - reach.distance_to_mouth / (TUNING.estuary_length * normal), 0.0);
        let flare =
            TUNING.flare * seaward * seaward * ramp([TIDE, 0.0], reach.water_level / normal);
        let has_delta =
            flare > 0.0 && self.deltas.iter().any(|delta| delta.river_id == reach.river_id);
        let flare = if has_delta { 0.0 } else { flare };
        // Pools and narrows are a few cells long, so they would only fray a wide river.
        let pools = (1.0 - CALM_WIDTH * freedom)
            * min(normal, cell)
            * (TUNING.width_noise * self.noise[node]).clamp(-MAX_VARIATION, MAX_VARIATION);
        let (half_width, depth) = sized(
            normal * (1.0 + flare) + pools,
            Model::channel_depth(reach.drainage_area, normal, slope),
        );
        (open * half_width, open * depth)
    }
}

/// The segments that take each river's mouth one step further out to sea, so that no bar closes
/// it. They are measured as [`segments::segment`] measures its own.
pub(super) fn mouths<'a>(
    streams: &'a Streams,
    input: &'a [f32],
    margin: usize,
) -> impl Iterator<Item = [f32; SEGMENT]> + 'a {
    let Streams { network, half_widths, depths, meets_sea, .. } = streams;
    let window = network.window;
    let mouth = move |index: usize| {
        let is_last = meets_sea[index] && depths[index] > 0.0 && network.receiver(index).is_none();
        let node = network
            .target(&network.reaches[index])
            .filter(|&node| is_last && window.is_inside(node, 1))?;
        let around = (0..8).map(|side| window.beside(node, side));
        let deepest = around.min_by(|&a, &b| input[a].total_cmp(&input[b]))?;
        let [from, to] =
            [node, deepest].map(|node| window.place(node).map(|at| (at - margin as i32) as f32));
        (input[deepest] <= 0.0)
            .then(|| segments::still([from, to], 0.0, half_widths[index], depths[index]))
    };
    (0..depths.len()).filter_map(mouth)
}

/// Gives a tributary its river's water level from that river's bank on.
fn level_confluences(streams: &mut Streams) {
    let Streams { network, half_widths, .. } = streams;
    // The half width of the widest river whose water reaches each node.
    let mut widest = network.window.filled(0.0);
    for (reach, &half_width) in network.reaches.iter().zip(&*half_widths) {
        if half_width > BANK / 4.0 {
            stamp(network.window, reach, half_width + BANK / 2.0, |node, _| {
                widest[node] = max(widest[node], half_width)
            });
        }
    }
    let is_inside =
        |index: usize| widest[network.reaches[index].node as usize] > 1.5 * half_widths[index];
    let links: Vec<_> = network
        .edges()
        .filter(|&(index, next)| half_widths[next] > 0.0 && is_inside(index))
        .collect();
    let mut is_level = vec![false; half_widths.len()];
    for _ in 0..CONFLUENCE_STEPS {
        let joins = |&&(index, next): &&(usize, usize)| {
            let is_river = half_widths[next] > 1.5 * half_widths[index];
            is_river || is_level[next]
        };
        let levels: Vec<_> = links
            .iter()
            .filter(joins)
            .map(|&(index, next)| (index, network.reaches[next].water_level))
            .collect();
        for (index, level) in levels {
            (network.reaches[index].water_level, is_level[index]) = (level, true);
        }
    }
}

/// Lowers a tributary whose last step runs along its river to that river's level beside it. This finds
/// those that [`level_confluences`] misses because the river is too narrow to cover a node.
fn level_alongside(streams: &mut Streams) {
    let Streams { network, main_donors, half_widths, depths, .. } = streams;
    let lowered = |(index, next): (usize, usize)| {
        let main = Some(main_donors[next]).filter(|&main| main != index && depths[main] > 0.0)?;
        let [own, above] = [index, main].map(|from| network.run(from).map(|part| -part));
        let distance = min(distance_to_segment(own, above), distance_to_segment(above, own));
        let [foot, top, level] =
            [next, main, index].map(|index| network.reaches[index].water_level);
        let beside =
            foot + (top - foot) * min(length(own) / (length(above) + f32::MIN_POSITIVE), 1.0);
        let reach = 2.0 * half_widths[next];
        if distance_to_segment(own, network.run(next)) < reach {
            return Some((index, foot));
        }
        (distance < reach).then_some((index, min(level, beside)))
    };
    let levels: Vec<_> =
        network.edges().filter(|&(index, _)| depths[index] > 0.0).filter_map(lowered).collect();
    for (index, level) in levels {
        network.reaches[index].water_level = level;
    }
}
