//! Lowers an `Erode` step into the world's program: the operations that turn the simulation's
//! channels into the height and the built-in fields.
//!
//! The order of those operations is what keeps the water physical. The land gets all of its detail
//! first, and is limited by the input. Only then are beds cut and banks built, from the very levels
//! that the water has.

use super::tuning::TUNING;
use super::{Rivers, Surface, setup};
use landform_core::engine::{self, Engine, Outcrops, Parameters};
use landform_core::erosion::Erosion;
use landform_core::lowering::{Filled, Lowered, Scope};
use landform_core::program::{Bounds, Builder, Id, Math};
use landform_core::water::RUNOFF;
use std::sync::Arc;

/// The lowest land of a world without a sea lies at least this share of the relief above the
/// simulation's sea.
const LIFT: f64 = 0.1;
/// How far beds can lie below the lowest land, as a share of the relief.
const LEEWAY: f64 = 0.05;
/// The fastest current, in m/s.
const MAX_CURRENT: f64 = 10.0;
/// No river is slower than this, in m/s.
const SLOWEST: f64 = 0.04;
/// Near the sea, the land keeps at least the first share of the input's height, and gains at most the
/// second. So the coast is exactly the input's.
pub(super) const COAST: [f64; 2] = [0.05, 1.0];
/// A bank has risen by its freeboard where the channel `dry` has this value.
pub(super) const LIP: f64 = 0.23;
/// How far a bank that is built up falls away behind that lip, in cells.
pub(super) const LEVEE_FALL: f64 = 0.4;
/// Rock shows in full from this many freeboards above a valley floor.
const OVER_FLOOR: f64 = 10.0;
/// The share of its lumps that a valley floor keeps.
const FLOOR_LUMPS: f64 = 0.3;
/// The share of its crags and lumps that gentle erosion adds.
const GENTLE_DETAIL: f64 = 0.35;
/// Earlier water stops sheltering the ground as the weight of the erosion rises from this to 1.
const SHELTER_FADE: f64 = 0.75;
/// The eroded depth at which `wear` is a half, as a share of the relief.
const HALF_WEAR: f64 = 0.05;
/// Ramp over `flow` of the rivers that show the ground that they water at any cell.
const GREAT_FLOW: [f64; 2] = [0.55, 1.0];

/// The engine of recipe version 3: stream power on a pyramid of tiles, which only cuts.
pub struct StreamPowerEngine;

impl Engine for StreamPowerEngine {
    fn height(&self, cx: &mut dyn Scope, step: &Parameters<'_>, input: Id) -> Lowered<Id> {
        let Some(eroded) = Eroded::new(cx, step, input)? else { return Ok(input) };
        Ok(cx.clamp(eroded.height, eroded.bounds))
    }

    fn field(
        &self,
        cx: &mut dyn Scope,
        step: &Parameters<'_>,
        input: Id,
        field: Filled,
    ) -> Lowered<Option<Id>> {
        let Some(eroded) = Eroded::new(cx, step, input)? else { return Ok(None) };
        let Eroded { surface, bare, .. } = eroded;
        let before = cx.filled_above(field)?;
        let layout = &eroded.rivers.pyramid.layout;
        let flow = |cx: &mut dyn Scope| {
            let per_cells = cx.times(surface.fineness, surface.fineness);
            let discharge = cx.times(surface.discharge, per_cells);
            engine::flow(cx, discharge, layout.cell(layout.finest))
        };
        let own = match field {
            Filled::Inland => {
                let level = cx.math(Math::Max, &[surface.river, surface.lake], &[]);
                let level = eroded.water_level(cx, [input, before], level);
                return cx.within_bed(level).map(Some);
            }
            Filled::Lake => return Ok(Some(eroded.water_level(cx, [input, before], surface.lake))),
            Filled::Discharge => surface.discharge,
            Filled::Current => {
                let over_lake = cx.math(Math::Subtract, &[surface.river, surface.lake], &[]);
                cx.math(Math::Pick, &[surface.current, Builder::ZERO, over_lake], &[])
            }
            Filled::Wetness => surface.wetness,
            Filled::Sediment | Filled::Deposits => surface.sediment,
            Filled::Rock => bare,
            Filled::Scree => {
                let scree = cx.math(Math::Unit, &[surface.scree], &[0.0, 1.0]);
                cx.math(Math::Fade, &[scree, bare], &[0.0])
            }
            Filled::Bars => surface.bars,
            Filled::Floodplain => cx.math(Math::Unit, &[surface.cover], &[0.0, 1.0]),
            Filled::Marsh => cx.math(Math::Unit, &[surface.cover], &[1.0, 2.0]),
            Filled::Ice => {
                let depth = cx.affine(surface.cover, -1.0, 0.0);
                cx.math(Math::Max, &[depth, Builder::ZERO], &[])
            }
            Filled::Flow => flow(cx),
            Filled::Wear => {
                let cut = cx.math(Math::Subtract, &[input, eroded.height], &[]);
                let cut = cx.math(Math::Max, &[cut, Builder::ZERO], &[]);
                let cut = cx.math(
                    Math::Saturate,
                    &[cut],
                    &[HALF_WEAR * eroded.rivers.pyramid.settings.relief],
                );
                // Water scours where it runs, unless it is slow enough to drop its load.
                let flow = flow(cx);
                let flow = cx.math(Math::Root, &[flow], &[]);
                let scour = cx.math(Math::Fade, &[flow, surface.sediment], &[0.0]);
                let wear = cx.math(Math::Add, &[scour, cut], &[]);
                cx.affine(wear, 0.6, 0.0)
            }
            // Water is still water where the erosion fades.
            Filled::Shelter => {
                let replaced = cx.math(Math::Unit, &[surface.weight], &[SHELTER_FADE, 1.0]);
                let faded = cx.math(Math::Fade, &[before, replaced], &[0.0]);
                return Ok(Some(cx.math(Math::Max, &[faded, surface.shelter], &[])));
            }
            Filled::Riparian => {
                let flow = flow(cx);
                let great = cx.math(Math::Ramp, &[flow], &GREAT_FLOW);
                // A coarse cell is mostly beyond the reach of a small river.
                let share = cx.math(Math::Max, &[surface.fineness, great], &[]);
                let is_river = cx.math(Math::Unit, &[surface.current], &[0.0, SLOWEST]);
                let beside = cx.times(surface.shelter, is_river);
                cx.times(beside, share)
            }
            Filled::Playa => {
                let is_river = cx.math(Math::Unit, &[surface.current], &[0.0, SLOWEST]);
                let beside = cx.math(Math::Fade, &[surface.shelter, is_river], &[0.0]);
                let share = cx.math(Math::Root, &[surface.fineness], &[]);
                let beside = cx.times(beside, share);
                let inland = cx.math(Math::Unit, &[eroded.height], &[0.0, 1.0]);
                cx.times(beside, inland)
            }
            Filled::Riverside => {
                let bed = cx.affine(surface.dry, -1.0, 1.0);
                let riverside = cx.math(Math::Root, &[bed], &[]);
                return Ok(Some(engine::riverside(cx, riverside, surface.weight)));
            }
            Filled::Lakeside => {
                // Rounding must not leave a lake short of 1.
                let lakeside = cx.math(Math::Unit, &[surface.scree], &[0.0, -0.99]);
                return Ok(Some(engine::riverside(cx, lakeside, surface.weight)));
            }
            Filled::Road | Filled::Site | Filled::Hardness | Filled::Climate(_) => return Ok(None),
            Filled::Rim => Builder::ZERO,
        };
        Ok(Some(cx.math(Math::Mix, &[before, own, surface.weight], &[])))
    }

    fn takes_in_water(&self) -> bool {
        true
    }

    fn can_keep(&self) -> bool {
        true
    }

    fn ignored(&self) -> &'static [(&'static str, &'static str)] {
        &[(
            "resolution",
            "`resolution` does nothing in version 3; remove it, or give `cell`, the metres between nodes",
        )]
    }
}

/// The program's values for the erosion at one position.
struct Eroded {
    rivers: Arc<Rivers>,
    surface: Surface<Id>,
    /// The world height that the ground would have if the erosion did not fade.
    carved: Id,
    /// The ground after the step.
    height: Id,
    bounds: Bounds,
    /// 1 on rock, and 0 on what covers it.
    bare: Id,
}

impl Eroded {
    /// Emits the operations that read the simulation. `None` if nothing is eroded.
    fn new(cx: &mut dyn Scope, step: &Parameters<'_>, input: Id) -> Lowered<Option<Self>> {
        let Bounds { least, most } = cx.bounds(input);
        if !cx.has_sea() && step.drown.is_some() {
            let message = "there is no sea to drown the valleys; remove `drown`, or `sea: false`";
            return Err(cx.error_on("drown", message.into()));
        }
        if step.glaciers == 0.0 && step.snow_line.is_some() {
            let message = "there are no glaciers to have a snow line; give `glaciers` a value above 0, or remove `snow_line`";
            return Err(cx.error_on("snow_line", message.into()));
        }
        // Without a sea, the simulation's sea level is put below all of the land. It is a power of
        // two, so that it seldom moves when the land is drawn on.
        let datum = match LIFT * (most - least) - least {
            _ if cx.has_sea() => 0.0 - drown(cx, step)?,
            depth if depth > 0.0 => -libm::scalbn(2.0, libm::ilogb(depth)),
            _ => 0.0,
        };
        if most <= libm::fmax(least, datum) || step.amount == Some(0.0) {
            return Ok(None);
        }
        let rivers = cx.erosion_or(|cx| setup::rivers(cx, step, input, datum))?;
        let pyramid = &rivers.pyramid;
        let relief = pyramid.settings.relief;
        let raise = f64::from(TUNING.max_raise) * relief;
        let bounds =
            Bounds::around([least, libm::fmax(least, datum) - LEEWAY * relief, most + raise]);

        let jitter = setup::jitter(cx, (&pyramid.layout, pyramid.level), pyramid.model.depth)?;
        let frame = cx.frame();
        let frame = cx.displaced(frame, jitter);
        let channels =
            channel_bounds(&rivers, Bounds::around([bounds.least - datum, bounds.most - datum]));
        let reader = Scope::reader(cx, rivers.clone());
        let mut surface = Surface::from_channels(cx.read(reader, frame, channels.into_channels()));
        if let Some(keep) = step.keep {
            let mut keep = cx.unit_field(keep)?;
            // A coarse level cannot follow a drawn river closely enough to hand its water over to
            // the original on kept ground. So it carries that water across by itself.
            if pyramid.inputs.drawn.is_some() && pyramid.level < pyramid.layout.finest {
                keep = cx.math(Math::Fade, &[keep, surface.shelter], &[0.0]);
            }
            surface.weight = cx.math(Math::Fade, &[surface.weight, keep], &[0.0]);
        }
        let before = setup::input(cx, input, datum, pyramid.inputs.drawn.is_some())?;
        let (land, bare) = land(cx, &rivers, &surface, before, step.detail)?;

        // A bank is built up to the water if need be. So a river's surface is continuous, however
        // steeply it arrives in other water.
        let lip = cx.math(Math::Unit, &[surface.dry], &[0.0, LIP]);
        let lip = cx.math(Math::AddScaled, &[surface.bed, lip], &[pyramid.model.freeboard.into()]);
        let cut = cx.math(Math::Min, &[lip, land], &[]);
        let behind_lip = cx.math(Math::Unit, &[surface.dry], &[LIP, 1.0]);
        let fall = -LEVEE_FALL * rivers.cell();
        let levee = cx.math(Math::AddScaled, &[surface.bed, behind_lip], &[fall]);
        let built = cx.math(Math::Max, &[cut, levee], &[]);
        let bed = cx.math(Math::Mix, &[built, cut, surface.merged], &[]);
        // The bank starts gently, so that a narrow river still drains a map of wider samples.
        let up_bank = cx.times(surface.dry, surface.dry);
        let up_bank = cx.times(up_bank, up_bank);
        let banked = cx.math(Math::Mix, &[bed, land, up_bank], &[]);
        let carved = cx.math(Math::Max, &[banked, surface.floor], &[]);
        let carved = if datum == 0.0 { carved } else { cx.affine(carved, 1.0, datum) };
        let height = cx.math(Math::Mix, &[input, carved, surface.weight], &[]);
        Ok(Some(Self { rivers, surface, carved, height, bounds, bare }))
    }

    /// The world height of the water after the step, given one of the surface's levels and the same
    /// level `before` the step. Where the erosion fades, so does the depth of its water.
    fn water_level(&self, cx: &mut dyn Scope, [input, before]: [Id; 2], level: Id) -> Id {
        let datum = self.rivers.pyramid.inputs.datum;
        let level = if datum == 0.0 { level } else { cx.affine(level, 1.0, datum) };
        let own = cx.math(Math::Max, &[level, self.carved], &[]);
        let before = cx.math(Math::Max, &[before, input], &[]);
        let level = cx.math(Math::Mix, &[before, own, self.surface.weight], &[]);
        let depth = cx.math(Math::Subtract, &[level, self.height], &[]);
        let dry = cx.dry();
        cx.math(Math::Pick, &[level, dry, depth], &[])
    }
}

/// How far the sea has risen. By default it has flooded the troughs of the glaciers, as fjords.
fn drown(cx: &mut dyn Scope, step: &Parameters<'_>) -> Lowered<f64> {
    if let Some(metres) = step.drown.or((step.glaciers == 0.0).then_some(0.0)) {
        return Ok(metres);
    }
    let Bounds { least, most } = cx.source_above()?.bounds;
    Ok(if least < 0.0 {
        TUNING.glacial_drowning * step.glaciers * libm::fmax(most, 0.0)
    } else {
        0.0
    })
}

/// The land with all of its detail but no river beds, and the mask of its bare rock. `input` and the
/// result are heights above the simulation's sea.
fn land(
    cx: &mut dyn Scope,
    rivers: &Rivers,
    surface: &Surface<Id>,
    input: Id,
    detail: f64,
) -> Lowered<(Id, Id)> {
    let model = &rivers.pyramid.model;
    let depth = f64::from(model.depth);
    let freeboard = f64::from(model.freeboard);
    let hillside = match depth < 1.0 {
        true => cx.math(Math::AddScaled, &[surface.hillside, input], &[1.0 - depth]),
        false => surface.hillside,
    };
    // The greater of two smooth surfaces gives a floor an edge that is crisp at any spacing.
    let ground = cx.math(Math::Max, &[hillside, surface.fill], &[]);
    let above = cx.math(Math::Subtract, &[hillside, surface.fill], &[]);
    let above = cx.math(Math::Unit, &[above], &[0.0, OVER_FLOOR * freeboard]);
    let rock = cx.times(surface.rock, above);
    let lumps = cx.affine(above, 1.0 - FLOOR_LUMPS, FLOOR_LUMPS);
    let roughness = cx.times(surface.roughness, lumps);
    let outcrops = Outcrops::new(cx, [ground, rock, roughness], model.detail_unit.into())?;
    let detail = detail * (GENTLE_DETAIL + (1.0 - GENTLE_DETAIL) * depth);
    let land = cx.math(Math::AddScaled, &[ground, outcrops.relief], &[detail]);

    let beach = cx.math(Math::Unit, &[input], &[0.0, freeboard / COAST[0]]);
    let beach = cx.affine(beach, freeboard, 0.0);
    let lowest = cx.math(Math::Min, &[input, beach], &[]);
    let raise = f64::from(TUNING.max_raise * model.relief);
    let inland = cx.math(Math::Unit, &[input], &[0.0, raise / COAST[1]]);
    let highest = cx.math(Math::AddScaled, &[input, inland], &[raise]);
    let land = cx.math(Math::Max, &[land, lowest], &[]);
    Ok((cx.math(Math::Min, &[land, highest], &[]), outcrops.bare))
}

/// The bounds of each channel, on `land` of these bounds.
fn channel_bounds(rivers: &Rivers, land: Bounds) -> Surface<Bounds> {
    let pyramid = &rivers.pyramid;
    let span = land.most - land.least;
    let any = Bounds::around([0.0, land.least - span, land.most + span]);
    let water = Bounds::around([0.0, land.most]);
    let widest = pyramid.inputs.drawn.as_ref().map_or(0.0, |drawn| drawn.water.widest_river());
    // No drawn river brings as many m³/s as the square of its width.
    let discharge = pyramid.largest_basin() * RUNOFF + widest * widest / 16.0;
    Surface {
        hillside: any,
        fill: any,
        weight: Bounds::UNIT,
        roughness: Bounds::UNIT,
        rock: Bounds::UNIT,
        bed: any,
        merged: Bounds::UNIT,
        dry: Bounds::UNIT,
        floor: any,
        river: water,
        lake: water,
        current: Bounds::around([0.0, MAX_CURRENT]),
        shelter: Bounds::UNIT,
        discharge: Bounds::around([0.0, discharge]),
        wetness: Bounds::UNIT,
        sediment: Bounds::UNIT,
        scree: Bounds::around([-1.0, 1.0]),
        cover: Bounds::around([-span, 2.0]),
        bars: Bounds::UNIT,
        fineness: Bounds::UNIT,
    }
}
