//! Sizes the channels: each is as wide and deep as its discharge and its slope call for.

use super::drawn::{DrawnTile, is_drawn};
use super::levels::surface;
use super::model::Model;
use super::stored;
use super::tuning::TUNING;
use landform_core::drainage::segments::{self, SEGMENT};
use landform_core::drainage::{MAX_HALF_WIDTH, Network, Reach, Streams};
use landform_core::stencil::Window;
use landform_core::stencil::scalar::{max, min, ramp};

/// Ramp of a stream's width over its drainage area, in multiples of a spring's.
const GROWING: [f32; 2] = [0.0, 2.0];
/// An estuary forms where the river lies less than this many half widths above the sea.
const TIDE: f32 = 0.5;
/// The greatest share of the width that noise adds or takes away.
const MAX_VARIATION: f32 = 0.3;

/// What channels are sized by, on one window.
pub(super) struct Channels<'a> {
    pub model: &'a Model,
    pub window: Window,
    pub cell: f32,
    pub input: &'a [f32],
    /// The level of the lake on each node, or 0.
    pub lakes: &'a [f32],
    /// Above 0 where the erosion fades, so that only a drawn river may flow there.
    pub fading: &'a [f32],
    /// Noise that varies the widths.
    pub noise: &'a [f32],
    pub drawn: Option<&'a DrawnTile>,
}

impl Channels<'_> {
    /// Smooths and sizes the `reaches`.
    pub fn streams(&self, reaches: Vec<stored::Reach>) -> Streams {
        let reaches = reaches.into_iter().map(|reach| reach.at_level(surface(reach.water_level)));
        let mut streams = Streams::smoothed(Network::new(self.window, reaches.collect()));
        let network = &mut streams.network;
        for index in 0..network.reaches.len() {
            let reach = network.reaches[index];
            let below = network.receiver(index).map(|next| network.reaches[next].water_level);
            (streams.half_widths[index], streams.depths[index]) = self.size(&reach, below);
            let is_sea = network.target(&reach).is_some_and(|node| self.input[node] <= 0.0);
            streams.meets_sea[index] = is_sea && below.is_none_or(|level| level == 0.0);
        }
        // The shore lies somewhere along a river's last step, so all of that step is still water.
        let still = |index: usize| {
            let reach = &network.reaches[index];
            let lake = network
                .receiver(index)
                .map_or(0.0, |next| self.lakes[network.reaches[next].node as usize]);
            let ends =
                streams.meets_sea[index] || lake > 0.0 && self.lakes[reach.node as usize] == 0.0;
            (ends && streams.depths[index] > 0.0).then(|| (index, min(lake, reach.water_level)))
        };
        for (index, level) in (0..network.reaches.len()).filter_map(still).collect::<Vec<_>>() {
            network.reaches[index].water_level = level;
        }
        streams.level_confluences();
        let network = &streams.network;
        for (index, next) in network.edges() {
            let below = &network.reaches[next];
            streams.meets_sea[index] |=
                below.water_level == 0.0 && self.input[below.node as usize] <= 0.0;
        }
        streams
    }

    /// A reach's half width in cells, and its depth. `below` is the level of its receiver.
    fn size(&self, reach: &Reach, below: Option<f32>) -> (f32, f32) {
        let Self { model, cell, .. } = *self;
        let node = reach.node as usize;
        let drawn =
            self.drawn.filter(|_| is_drawn(reach)).and_then(|drawn| drawn.river(reach.river_id));
        if drawn.is_none() && (reach.drainage_area < model.spring_area || self.fading[node] > 0.0) {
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
        // Pools and narrows are a few cells long, so they would only fray a wide river.
        let pools = min(normal, cell)
            * (TUNING.width_noise * self.noise[node]).clamp(-MAX_VARIATION, MAX_VARIATION);
        sized(
            normal * (1.0 + flare) + pools,
            Model::channel_depth(reach.drainage_area, normal, slope),
        )
    }

    /// The segments that take each river's mouth one step further out to sea, so that no bar closes
    /// it. They are measured as [`segments::segment`] measures its own.
    pub fn mouths<'a>(
        &'a self,
        streams: &'a Streams,
        margin: usize,
    ) -> impl Iterator<Item = [f32; SEGMENT]> + 'a {
        let Streams { network, half_widths, depths, meets_sea, .. } = streams;
        let window = self.window;
        let mouth = move |index: usize| {
            let is_last =
                meets_sea[index] && depths[index] > 0.0 && network.receiver(index).is_none();
            let node = network
                .target(&network.reaches[index])
                .filter(|&node| is_last && window.is_inside(node, 1))?;
            let around = (0..8).map(|side| window.beside(node, side));
            let deepest = around.min_by(|&a, &b| self.input[a].total_cmp(&self.input[b]))?;
            let [from, to] = [node, deepest]
                .map(|node| window.place(node).map(|at| (at - margin as i32) as f32));
            (self.input[deepest] <= 0.0)
                .then(|| segments::level([from, to], half_widths[index], depths[index]))
        };
        (0..depths.len()).filter_map(mouth)
    }
}
