//! The water of a surface tile: its streams, its lakes and its oxbows.

use super::SeedPurpose;
use super::ancestors::Ancestor;
use super::base::Base;
use super::channels::{self, Channels, Segment};
use super::deltas::Delta;
use super::drawn::DrawnTile;
use super::drawn_lakes::natural_lakes;
use super::falls::Falls;
use super::fields::Fields;
use super::finish::{HALO, stamp};
use super::lakes::Lakes;
use super::relics::{self, Oxbow};
use super::stored::Field;
use super::streams::{self, Sizing};
use landform_core::drainage::regolith::Bed;
use landform_core::drainage::{NO_RECEIVER, Streams, TileSummary, segments};
use landform_core::stencil::scalar::{max, min};
use landform_core::stencil::{TILE, zip};

/// No silt settles within this many cells of where a river ends in a lake with no outflow.
const POOL_CELLS: f32 = 1.8;
/// The longest creek from a stream's mouth across a delta, in cells.
const MAX_CREEK: f32 = 14.0;

pub(super) struct Waters {
    pub streams: Streams,
    channels: Channels,
    pub lakes: Lakes,
    oxbows: Vec<Oxbow>,
    /// From 0 to 1, around the oxbows.
    pub marsh: Vec<f32>,
    pub fields: Fields,
}

impl Waters {
    pub fn new(
        base: &Base<'_>,
        drawn: Option<&DrawnTile>,
        ancestors: &[Ancestor<'_>],
        deltas: &[Delta],
    ) -> Self {
        let Base { pyramid, level, window, cell, .. } = *base;
        let model = &pyramid.model;
        let noise = &pyramid.noise(level, window, SeedPurpose::Widths, 2);
        let rolls = pyramid.layout.white_noise(level, window, pyramid.seed(SeedPurpose::Falls));
        // A coarse level would exaggerate them.
        let strength = if level == pyramid.layout.finest { model.depth } else { 0.0 };
        let falls = |streams: &Streams| {
            Falls::new(streams, [&base.hardness, &rolls, &base.calm], cell, strength)
        };
        let (streams, falls) = Sizing { base, noise, drawn, deltas }.streams(falls);
        let channels = Channels::new(base, &streams, &falls.plunges);
        let rivers = (&streams, &channels.extents(&streams)[..]);

        let deep = zip([&base.lakes, &base.heights], |[lake, bed]| lake - bed - model.max_fill);
        let frozen = base
            .ice
            .as_ref()
            .map(|ice| zip([&base.fading, &ice.depth], |[own, ice]| max(own, ice)));
        let barred = frozen.as_deref().unwrap_or(&base.fading);
        let mut lakes = Lakes::new(rivers, [&base.lakes, &base.surface, barred, &deep]);
        let oxbows: Vec<_> = ancestors.iter().flat_map(relics::oxbows).collect();
        let mut marsh = window.filled(0.0);
        if !oxbows.is_empty() {
            let mut ponds = window.filled(0.0);
            oxbows.iter().for_each(|oxbow| oxbow.mark((window, HALO), &mut ponds, &mut marsh));
            lakes.add_ponds(rivers, &ponds, barred);
        }
        // Far outside the area no input is sampled, and that is no sea.
        let sea = base
            .inside
            .as_ref()
            .map(|inside| zip([&base.input, inside], |[own, inside]| max(own, -inside)));
        let still = [&lakes.levels[..], sea.as_deref().unwrap_or(&base.input)];
        let fields = Fields::new(&streams, still, base.land.plane(Field::DrainageArea, 0.0), cell);
        Self { streams, channels, lakes, oxbows, marsh, fields }
    }

    /// The ground with no regolith, which stands a freeboard above the water beside it.
    pub fn bare_ground(&self, base: &Base<'_>, drawn: Option<&DrawnTile>) -> Vec<f32> {
        let Base { pyramid, level, window, .. } = *base;
        let model = &pyramid.model;
        let beds = &self.lakes.beds;
        let bare = zip([&base.heights, &base.surface, beds], |[height, surface, lake]| {
            if (lake > 0.0) | (height <= 0.0) {
                height
            } else {
                surface + min(model.freeboard, surface)
            }
        });
        if beds.iter().all(|&level| level == 0.0) {
            return bare;
        }
        // A drawn lake keeps its outline, and a river its last pool.
        let mut freedom =
            zip([&natural_lakes(drawn, beds)], |[level]| model.depth * f32::from(level > 0.0));
        for reach in
            self.streams.network.reaches.iter().filter(|reach| reach.direction == NO_RECEIVER)
        {
            stamp(window, reach, POOL_CELLS, |node, _| freedom[node] = 0.0);
        }
        let noise = pyramid.noise(level, window, SeedPurpose::Silt, 2);
        self.lakes.silted(bare, [&noise, &freedom], model.freeboard)
    }

    /// 1 where the regolith must leave the ground unchanged: in water and on its banks.
    pub fn fixed_ground(&self, outlets: &[f32]) -> Vec<f32> {
        let Streams { network, depths, .. } = &self.streams;
        let rims = network.window.dilated(self.lakes.levels.clone(), 1);
        let mut fixed = zip([outlets, &rims], |[outlet, lake]| f32::from(outlet + lake > 0.0));
        for (reach, _) in network.reaches.iter().zip(depths).filter(|(_, depth)| **depth > 0.0) {
            fixed[reach.node as usize] = 1.0;
        }
        network.window.dilated(fixed, 1)
    }

    /// The segments of all beds: of rivers, gullies, distributaries and oxbows.
    pub fn segments(&self, base: &Base<'_>, beds: &[Bed], deltas: &[Delta]) -> Vec<Segment> {
        let Self { streams, channels, oxbows, .. } = self;
        let mut all = Vec::new();
        for index in 0..beds.len() {
            match segments::segment(streams, beds, index, HALO) {
                Some(line) if streams.depths[index] > 0.0 => {
                    channels.draw(streams, (index, line), &mut all)
                }
                gully => all.extend(gully.map(channels::plain)),
            }
        }
        for mouth in streams::mouths(streams, &base.input, HALO) {
            let [x, z, .., half_width, _, _] = mouth;
            all.push(channels::plain(mouth));
            all.extend(
                deltas.iter().filter_map(|delta| delta.creek([x, z], half_width, MAX_CREEK)),
            );
        }
        all.extend(deltas.iter().flat_map(Delta::channels));
        all.extend(oxbows.iter().flat_map(Oxbow::hollow));
        all
    }

    /// What queries need of a tile. The ground at its lakes is left to them, since it depends on the input
    /// between the nodes.
    pub fn summary(&self, base: &Base<'_>, weight: &[f32]) -> TileSummary {
        let Self { streams, channels, lakes, .. } = self;
        let Base { input, keep, .. } = base;
        let network = &streams.network;
        let in_window =
            |node: usize| (node / TILE + HALO) * network.window.side + node % TILE + HALO;
        let mut wet_reaches = streams.wet_reaches(None, HALO);
        wet_reaches.retain_mut(|wet| {
            let node = in_window(wet.reach.node as usize);
            let index = network.reaches.partition_point(|reach| (reach.node as usize) < node);
            wet.curve = channels.curves[index];
            wet.end = network
                .receiver(index)
                .map(|next| (network.reaches[next].offset, network.reaches[next].water_level));
            // A simulated river dries up where kept ground begins.
            let is_blocked = |next: usize| {
                let is_kept = |keep: &Vec<f32>| keep[network.reaches[next].node as usize] > 0.0;
                streams.depths[next] == 0.0 && keep.as_ref().is_some_and(is_kept)
            };
            wet.is_on_kept_ground = network.receiver(index).is_some_and(is_blocked);
            (wet.reach.water_level > 0.0 || input[node] > 0.0) && weight[node] >= 0.5
        });
        let levels =
            (0..TILE * TILE).map(|node| (node as u32, [0.0, lakes.levels[in_window(node)]]));
        let shores = levels.filter(|(_, [_, level])| *level > 0.0).collect();
        TileSummary { wet_reaches, shores, puddles: vec![] }
    }
}
