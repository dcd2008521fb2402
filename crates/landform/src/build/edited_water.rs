//! The water of a world whose edits move, drain or pour some.
//!
//! Each stage keeps the surface continuous: the natural water, then canals and ponds, then drains, and then
//! what is poured. The last two hide the edge of their water in a bank, halfway through their blend.

use super::built_in::LAKE_SLACK;
use super::edited::EDITS_STACK;
use super::{Context, Filled, Lowered};
use crate::edits::{DRY, Edits, Layer, PoolReader, Pools, Traits};
use landform_core::base::Threads;
use landform_core::program::{Bounds, Builder, Id, Math, Sampler, SamplerExt};
use std::sync::Arc;

/// The key of the pools and of their reader.
const POOLS: [usize; 3] = [EDITS_STACK, 0, 1];
/// A bank stands this many metres above its water.
const FREEBOARD: f64 = 0.3;
/// A bank has its full height where its edit's weight is between these.
const CREST: [f64; 2] = [0.4, 0.6];
/// Over dug ground, natural water is at most this many times as deep as it was. So where a canal's lattice misses
/// some of it, it slopes down to its old shore, and ends in no wall.
const SHORE_FALL: f64 = 16.0;
/// Water that is poured less than this many metres above other water needs no whole bank.
const MIN_BANKED: f64 = 0.05;

/// The ground and the water after the edits.
pub(super) struct EditedWater {
    pub ground: Id,
    /// It is at or under the ground where that is dry.
    pub level: Id,
    /// The level of the standing water that the edits have made.
    pub standing: Id,
}

impl Context<'_> {
    /// Whether the edits need more than the recipe's own water.
    pub(super) fn has_edited_water(&self) -> bool {
        self.edits_with(Traits::MOVING | Traits::POUR | Traits::DRAIN).is_some()
    }

    /// The simulation of canals and ponds, if any edit moves water.
    pub fn pools(&mut self) -> Lowered<Option<Arc<Pools>>> {
        let Some(edits) = self.edits_with(Traits::MOVING) else { return Ok(None) };
        let pools = self.once_at(POOLS, |cx| {
            let (program, outputs) = cx.separately(cx.globals.coarse, |apart| {
                apart.edits = Some(edits);
                let unedited = apart.unedited_ground()?;
                let [ground, brim] = [Layer::Ground, Layer::StillGround]
                    .map(|layer| apart.sculpted(unedited, layer));
                let level = apart.natural_level(brim)?;
                let drains = apart
                    .edits_with(Traits::DRAIN)
                    .map(|edits| apart.changes(edits, Layer::Drained));
                let drained = drains.map_or(Builder::ZERO, |[_, weight]| weight);
                let [inland, lake] = [apart.filled(Filled::Inland)?, apart.filled(Filled::Lake)?];
                let lake = apart.affine(lake, 1.0, LAKE_SLACK);
                Ok([ground, brim, level, lake, drained, unedited, inland]
                    .map(|id| apart.output(id)))
            })?;
            let land =
                Sampler::new(&program, &outputs[..5], cx.assets.store.isa(), Threads::Caller);
            let [.., lake, _, unedited, inland] = outputs;
            let identity =
                program.fingerprint(&[lake, unedited, inland]) ^ u64::from(cx.globals.has_sea);
            Ok(Pools::new(edits.clone(), land, identity, &cx.assets.store))
        })?;
        Ok(Some(Arc::clone(&*pools)))
    }

    /// One of the pools' three pairs of a factor and a term. `heights` bounds the term.
    fn pool(&mut self, pair: usize, heights: Bounds) -> Lowered<Option<[Id; 2]>> {
        let Some(pools) = self.pools()? else { return Ok(None) };
        let reader = self.reader_at(POOLS, || Arc::new(PoolReader::new(pools)));
        let frame = self.frame();
        let term = Bounds::around([0.0, heights.least, heights.most]);
        Ok(Some(
            [(0, Bounds::UNIT), (1, term)]
                .map(|(part, bounds)| self.channel(reader, frame, 2 * pair + part, bounds)),
        ))
    }

    /// The ground after the edits that shape it, with a bank at the end of each long canal.
    pub(super) fn with_canal_banks(&mut self, unedited: Id) -> Lowered<Id> {
        let ground = self.sculpted(unedited, Layer::Ground);
        let bounds = self.bounds(ground);
        let Some([keep, add]) = self.pool(0, bounds)? else { return Ok(ground) };
        Ok(self.known(Math::MultiplyAdd, [ground, keep, add], bounds))
    }

    /// The level of the recipe's water. The sea reaches as far as `brim` is below 0.
    fn natural_level(&mut self, brim: Id) -> Lowered<Id> {
        let inland = self.filled(Filled::Inland)?;
        if !self.globals.has_sea {
            return Ok(inland);
        }
        let dry = self.constant(DRY.into());
        let depth = self.affine(brim, -1.0, 0.0);
        let sea = self.math(Math::Pick, &[Builder::ZERO, dry, depth], &[]);
        Ok(self.math(Math::Pick, &[inland, sea, inland], &[]))
    }

    pub(super) fn edited_water(&mut self, unedited: Id) -> Lowered<EditedWater> {
        let ground = self.with_canal_banks(unedited)?;
        let brim = self.sculpted(unedited, Layer::StillGround);
        let natural = self.natural_level(brim)?;
        let dry = self.constant(DRY.into());
        let mut water = EditedWater { ground, level: natural, standing: dry };
        let heights = self.bounds(ground);
        if let (Some(running), Some(standing)) = (self.pool(1, heights)?, self.pool(2, heights)?) {
            let levels = Bounds::around([DRY.into(), 0.0, heights.most]);
            let [running, standing] = [running, standing]
                .map(|[keep, add]| self.known(Math::MultiplyAdd, [dry, keep, add], levels));
            // So a river keeps its bits where the ground is not dug.
            let surface = self.math(Math::Max, &[natural, brim], &[]);
            let running = self.math(Math::Min, &[running, surface], &[]);
            let pool = self.math(Math::Max, &[running, standing], &[]);
            let above = self.math(Math::Subtract, &[standing, natural], &[]);
            water.standing = self.math(Math::Pick, &[standing, dry, above], &[]);
            let depth = self.math(Math::Subtract, &[natural, brim], &[]);
            let margin = self.math(Math::AddScaled, &[ground, depth], &[SHORE_FALL]);
            let natural = self.math(Math::Min, &[natural, margin], &[]);
            water.level = self.math(Math::Max, &[natural, pool], &[]);
        }
        if let Some(edits) = self.edits_with(Traits::DRAIN) {
            let [_, weight] = self.changes(edits, Layer::Drained);
            let whole = self.constant(1.0);
            water.ground = self.banked(edits, water.ground, water.level, [weight, whole]);
            let inside = self.affine(weight, 1.0, -0.5);
            water.level = self.math(Math::Pick, &[dry, water.level, inside], &[]);
        }
        if let Some(edits) = self.edits_with(Traits::POUR) {
            water = self.poured(edits, water);
        }
        Ok(water)
    }

    fn poured(&mut self, edits: &Edits, water: EditedWater) -> EditedWater {
        let [_, weight] = self.changes(edits, Layer::Poured);
        let [_, weighted] = self.changes(edits, Layer::PouredLevel);
        let levels = self.bounds(weighted);
        let own = self.known(Math::Ratio, [weighted, weight, Builder::ZERO], levels);
        let surface = self.math(Math::Max, &[water.level, water.ground], &[]);
        let rise = self.math(Math::Subtract, &[own, surface], &[]);
        let need = self.math(Math::Unit, &[rise], &[0.0, MIN_BANKED]);
        let inside = self.math(Math::Unit, &[weight], &CREST);
        let mixed = self.math(Math::Mix, &[surface, own, inside], &[]);
        let is_raised = self.times(need, inside);
        EditedWater {
            ground: self.banked(edits, water.ground, own, [weight, need]),
            level: self.math(Math::Pick, &[mixed, water.level, is_raised], &[]),
            standing: self.math(Math::Pick, &[mixed, water.standing, is_raised], &[]),
        }
    }

    /// The ground with a `share` of the bank that holds water of some level, where `weight` is near a half.
    fn banked(&mut self, edits: &Edits, ground: Id, level: Id, [weight, share]: [Id; 2]) -> Id {
        let heights = self.bounds(ground);
        let highest = edits.total().bounds(Bounds::around([0.0, heights.most])).most + FREEBOARD;
        let depth = self.math(Math::Subtract, &[level, ground], &[]);
        let depth = self.clamp(depth, Bounds::around([0.0, highest - heights.least]));
        let freeboard = self.clamp(depth, Bounds::around([0.0, FREEBOARD]));
        let height = self.add(depth, freeboard);
        let rising = self.math(Math::Ramp, &[weight], &[0.0, CREST[0]]);
        let falling = self.math(Math::Ramp, &[weight], &[1.0, CREST[1]]);
        let profile = self.math(Math::Min, &[rising, falling], &[]);
        let profile = self.times(profile, share);
        let bounds = Bounds::around([heights.least, highest]);
        self.known(Math::MultiplyAdd, [profile, height, ground], bounds)
    }
}
