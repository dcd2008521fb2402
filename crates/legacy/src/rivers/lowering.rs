//! Lowers an `Erode` step into the world's program: the operations that turn the simulation's
//! channels into the height and the built-in fields.

use super::{Surface, setup, streams};
use landform_core::engine::{self, Engine, Outcrops, Parameters, Scour};
use landform_core::erosion::Erosion;
use landform_core::lowering::{Filled, Lowered, Scope};
use landform_core::program::{Bounds, Id, Math};
use landform_core::water::MAX_SPEED;

/// Erosion fades out between these depths of its input, in cells, so that the sea stays sea between nodes.
const SEABED: [f64; 2] = [-0.4, -0.05];
/// Ramp over the surface's `dry` channel that marks a river's bed, where erosion does not fade.
const IN_BED: [f64; 2] = [0.3, 0.0];
/// How far the lowest land of a world without a sea lies above the simulation's sea, as a share of the relief.
const LIFT: f64 = 0.05;

/// The engine of recipe version 2: a pyramid of tiles, on any land.
pub struct RiverEngine;

impl Engine for RiverEngine {
    fn height(&self, cx: &mut dyn Scope, step: &Parameters<'_>, input: Id) -> Lowered<Id> {
        let Some(eroded) = Eroded::read(cx, step, input)? else { return Ok(input) };
        let Eroded { surface, detail_unit, bounds, .. } = eroded;
        let relief =
            Outcrops::new(cx, [surface.ground, surface.rock, surface.roughness], detail_unit)?
                .relief;
        let land = cx.math(Math::AddScaled, &[surface.ground, relief], &[step.detail]);
        let banked = cx.math(Math::Mix, &[surface.bed, land, surface.dry], &[]);
        let carved = eroded.above_datum(cx, banked);
        let height = cx.math(Math::Mix, &[input, carved, surface.weight], &[]);
        Ok(cx.clamp(height, bounds))
    }

    fn field(
        &self,
        cx: &mut dyn Scope,
        step: &Parameters<'_>,
        input: Id,
        field: Filled,
    ) -> Lowered<Option<Id>> {
        let Some(eroded) = Eroded::read(cx, step, input)? else { return Ok(None) };
        let Eroded { surface, cell, detail_unit, bounds, .. } = eroded;
        Ok(Some(match field {
            Filled::Inland => {
                let level = eroded.water_level(cx, input, surface.water);
                cx.within_bed(level)?
            }
            Filled::Lake => eroded.water_level(cx, input, surface.lake),
            Filled::Discharge => surface.discharge,
            Filled::Wetness => surface.wetness,
            Filled::Sediment | Filled::Deposits => surface.sediment,
            Filled::Rock => {
                let bare = Outcrops::new(
                    cx,
                    [surface.ground, surface.rock, surface.roughness],
                    detail_unit,
                )?
                .bare;
                cx.math(Math::Multiply, &[bare, surface.weight], &[])
            }
            Filled::Bars
            | Filled::Floodplain
            | Filled::Marsh
            | Filled::Ice
            | Filled::Site
            | Filled::Hardness
            | Filled::Riparian
            | Filled::Playa
            | Filled::Climate(_) => return Ok(None),
            Filled::Scree => {
                let bare = Outcrops::new(
                    cx,
                    [surface.ground, surface.rock, surface.roughness],
                    detail_unit,
                )?
                .bare;
                let scree = cx.math(Math::Fade, &[surface.scree, bare], &[0.0]);
                cx.math(Math::Multiply, &[scree, surface.weight], &[])
            }
            Filled::Flow => engine::flow(cx, surface.discharge, cell),
            Filled::Wear => {
                let height = self.height(cx, step, input)?;
                let gradient = [surface.east, surface.south];
                let water = Scour { gradient, discharge: surface.discharge, cell };
                engine::wear(cx, [input, height], bounds, water)
            }
            Filled::Shelter => {
                let bed = cx.affine(surface.dry, -1.0, 1.0);
                cx.math(Math::Multiply, &[bed, surface.weight], &[])
            }
            Filled::Current => {
                let depth = cx.math(Math::Subtract, &[surface.water, surface.bed], &[]);
                let speed = cx.affine(depth, eroded.speed_per_depth, 0.0);
                cx.clamp(speed, Bounds::around([0.0, MAX_SPEED]))
            }
            Filled::Riverside => {
                let bed = cx.affine(surface.dry, -1.0, 1.0);
                let riverside = cx.math(Math::Root, &[bed], &[]);
                engine::riverside(cx, riverside, surface.weight)
            }
            Filled::Road | Filled::Rim | Filled::Lakeside => return Ok(None),
        }))
    }

    fn can_keep(&self) -> bool {
        true
    }

    fn ignored(&self) -> &'static [(&'static str, &'static str)] {
        &[
            ("size", "`size` needs version 3; remove it, or move the recipe to that version"),
            (
                "glaciers",
                "`glaciers` needs version 3; remove it, or move the recipe to that version",
            ),
            (
                "snow_line",
                "`snow_line` needs version 3; remove it, or move the recipe to that version",
            ),
            (
                "resolution",
                "`resolution` does nothing in version 2; remove it, or give `cell`, the metres between nodes",
            ),
        ]
    }
}

/// The program's values for the erosion at one position.
#[derive(Clone, Copy)]
struct Eroded {
    surface: Surface<Id>,
    /// The metres between the nodes that are read.
    cell: f64,
    /// The metres that detail is measured in; see
    /// [`Settings::detail_unit`](super::Settings::detail_unit).
    detail_unit: f64,
    /// The bounds of the eroded height.
    bounds: Bounds,
    /// The height of the simulation's sea level.
    datum: f64,
    /// See [`streams::speed_per_depth`].
    speed_per_depth: f64,
}

impl Eroded {
    /// Emits the operations that read the simulation. `None` if nothing is eroded.
    fn read(cx: &mut dyn Scope, step: &Parameters<'_>, input: Id) -> Lowered<Option<Self>> {
        let Bounds { least, most } = cx.bounds(input);
        if !cx.has_sea() && step.drown.is_some() {
            let message = "there is no sea to drown the valleys; remove `drown`, or `sea: false`";
            return Err(cx.error_on("drown", message.into()));
        }
        // Without a sea, the simulation's sea level is put below all of the land.
        let datum = match cx.has_sea() {
            true => 0.0 - step.drown.unwrap_or(0.0),
            false => libm::fmin((least - LIFT * (most - least)).floor(), 0.0),
        };
        let before = Bounds { least: least - datum, most: most - datum };
        if before.most <= libm::fmax(before.least, 0.0) || step.amount == Some(0.0) {
            return Ok(None);
        }
        let rivers = cx.erosion_or(|cx| setup::rivers(cx, step, before, datum))?;
        let cell = rivers.cell();
        let detail_unit = rivers.pyramid.settings.detail_unit();
        let speed_per_depth = streams::speed_per_depth(&rivers.pyramid.model);
        let jitter = setup::jitter(cx, cell)?;
        let frame = cx.frame();
        let frame = cx.displaced(frame, jitter);
        let channels = rivers.bounds();
        let reader = Scope::reader(cx, rivers);
        let mut surface = Surface::from_channels(cx.read(reader, frame, channels.into_channels()));
        if let Some(keep) = step.keep {
            let keep = cx.unit_field(keep)?;
            surface.weight = cx.math(Math::Fade, &[surface.weight, keep], &[0.0]);
        }
        let ashore = cx.math(Math::Ramp, &[input], &SEABED.map(|depth| depth * cell + datum));
        // A river that runs along a cliff keeps its bed, or it would spill and rise again.
        let bed = cx.math(Math::Ramp, &[surface.dry], &IN_BED);
        let bed = cx.math(Math::Above, &[bed, surface.ground], &[0.0, -SEABED[1] * cell]);
        let ashore = cx.math(Math::Max, &[ashore, bed], &[]);
        surface.weight = cx.math(Math::Multiply, &[surface.weight, ashore], &[]);
        let bounds =
            Bounds { least: channels.ground.least + datum, most: channels.ground.most + datum };
        Ok(Some(Self { surface, cell, detail_unit, bounds, datum, speed_per_depth }))
    }

    /// Converts a water level of the surface to a world height. Where erosion fades, the water
    /// sinks into the input, so that it does not end in a wall.
    fn water_level(&self, cx: &mut dyn Scope, input: Id, level: Id) -> Id {
        let height = self.above_datum(cx, level);
        let dry = cx.dry();
        let faded = cx.math(Math::Mix, &[input, height, self.surface.weight], &[]);
        let present = cx.math(Math::Min, &[level, self.surface.weight], &[]);
        cx.math(Math::Pick, &[faded, dry, present], &[])
    }

    /// Converts a height of the simulation to a world height.
    fn above_datum(&self, cx: &mut dyn Scope, level: Id) -> Id {
        if self.datum == 0.0 { level } else { cx.affine(level, 1.0, self.datum) }
    }
}
