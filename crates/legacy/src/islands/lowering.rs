//! Lowers an `Erode` step into the world's program: the operations that turn a bake's channels into
//! the height and the built-in fields.

use super::network::{DEPTH, HALF_WIDTH, MIN_DEPTH, MIN_HALF_WIDTH};
use super::{KM2_PER_M2, MODEL_PEAK, MODEL_WIDTH, Surface, setup};
use landform_core::engine::{self, Engine, Parameters, Scour};
use landform_core::erosion::Erosion;
use landform_core::lowering::{Filled, Fractal, Lowered, Scope, Stripes};
use landform_core::program::{Bounds, Id, Math};
use landform_core::water::{MAX_SPEED, MEAN_DEPTH, RUNOFF};
use landform_noise::Settings;

// Lengths are in cells of the erosion, and were tuned by eye.
/// Distance between rills.
const RILL_SIZE: f64 = 4.2;
/// Depth of the rills.
const RILL_DEPTH: f64 = 0.8;
/// Share of that depth which each finer octave keeps.
const RILL_PERSISTENCE: f64 = 0.42;
/// Feature size of the crags.
const CRAG_SIZE: f64 = 2.4;
/// How far crags stand out.
const CRAG_HEIGHT: f64 = 0.17;

/// The engine of recipe version 1, which solves each island as a whole.
pub struct IslandEngine;

impl Engine for IslandEngine {
    fn height(&self, cx: &mut dyn Scope, step: &Parameters<'_>, input: Id) -> Lowered<Id> {
        let Some((surface, cell)) = read(cx, step, input)? else { return Ok(input) };
        let detail = detail(cx, &surface, cell)?;
        let land = cx.math(
            Math::AddScaled,
            &[surface.ground, detail],
            &[step.detail * step.amount.unwrap_or(1.0)],
        );
        let banked = cx.math(Math::Mix, &[surface.bed, land, surface.dry], &[]);
        // A bed is only ever cut, so that it cannot build a dam.
        let carved = cx.math(Math::Min, &[banked, land], &[]);
        let height = cx.math(Math::Mix, &[input, carved, surface.weight], &[]);
        let bounds = cx.bounds(input);
        Ok(cx.clamp(height, bounds))
    }

    fn field(
        &self,
        cx: &mut dyn Scope,
        step: &Parameters<'_>,
        input: Id,
        field: Filled,
    ) -> Lowered<Option<Id>> {
        let Some((surface, cell)) = read(cx, step, input)? else { return Ok(None) };
        Ok(Some(match field {
            Filled::Inland => {
                let level = water_level(cx, surface.water);
                cx.within_bed(level)?
            }
            Filled::Lake => water_level(cx, surface.lake),
            Filled::Discharge => surface.discharge,
            Filled::Wetness => surface.wetness,
            Filled::Sediment | Filled::Deposits => surface.sediment,
            Filled::Flow => engine::flow(cx, surface.discharge, cell),
            Filled::Wear => {
                let height = self.height(cx, step, input)?;
                let bounds = cx.bounds(input);
                let gradient = [surface.east, surface.south];
                let water = Scour { gradient, discharge: surface.discharge, cell };
                engine::wear(cx, [input, height], bounds, water)
            }
            Filled::Shelter => {
                let bed = cx.affine(surface.dry, -1.0, 1.0);
                cx.math(Math::Multiply, &[bed, surface.weight], &[])
            }
            Filled::Riverside => engine::riverside(cx, surface.riverside, surface.weight),
            Filled::Current => current(cx, step, input, surface.discharge, cell),
            Filled::Rock | Filled::Scree | Filled::Road | Filled::Rim | Filled::Lakeside => {
                return Ok(None);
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
        }))
    }

    fn can_keep(&self) -> bool {
        false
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
        ]
    }
}

/// Emits the operations that read the bakes. Returns their channels and the metres between their
/// samples, or `None` if nothing is eroded.
fn read(
    cx: &mut dyn Scope,
    step: &Parameters<'_>,
    input: Id,
) -> Lowered<Option<(Surface<Id>, f64)>> {
    refuse_newer_parameters(cx, step)?;
    if step.amount == Some(0.0) {
        return Ok(None);
    }
    let islands = cx.erosion_or(|cx| setup::islands(cx, step))?;
    let cell = islands.cell();
    let jitter = setup::jitter(cx, cell)?;
    let frame = cx.frame();
    let frame = cx.displaced(frame, jitter);
    let channels = islands.bounds(cx.bounds(input));
    let reader = Scope::reader(cx, islands);
    Ok(Some((Surface::from_channels(cx.read(reader, frame, channels.into_channels())), cell)))
}

/// Fails if the step states a parameter that only later versions have.
fn refuse_newer_parameters(cx: &dyn Scope, step: &Parameters<'_>) -> Lowered<()> {
    let stated = [
        ("cell", step.cell.is_some()),
        ("keep", step.keep.is_some()),
        ("rain", step.rain.is_some()),
        ("soil", step.soil.is_some()),
        ("drown", step.drown.is_some()),
    ];
    let Some((param, _)) = stated.into_iter().find(|(_, is_stated)| *is_stated) else {
        return Ok(());
    };
    Err(cx.error_on(param, format!("`{param}` is not in the erosion of version 1; write `version: 3` in the World, which changes its land")))
}

/// Converts a water level of the surface, where 0 stands for none, to the program's convention.
fn water_level(cx: &mut dyn Scope, level: Id) -> Id {
    let dry = cx.dry();
    cx.math(Math::Pick, &[level, dry, level], &[])
}

/// The mean speed of the channel that a bake gives to a discharge. A bake's own scale is not among
/// its channels, so this takes that of the largest and highest island that the input could make.
fn current(cx: &mut dyn Scope, step: &Parameters<'_>, input: Id, discharge: Id, cell: f64) -> Id {
    let across = cell * f64::from(step.resolution) / f64::from(MODEL_WIDTH);
    let Bounds { least, most } = cx.bounds(input);
    let up = libm::fmax(most - libm::fmax(least, 0.0), 1.0) / f64::from(MODEL_PEAK);
    let area = cx.affine(discharge, f64::from(KM2_PER_M2) / (RUNOFF * across * across), 0.0);
    let size = cx.math(Math::Root, &[area], &[]);
    let [growth, least] = [HALF_WIDTH, MIN_HALF_WIDTH].map(|part| 2.0 * across * f64::from(part));
    let width = cx.affine(size, growth, least);
    let root = cx.math(Math::Root, &[size], &[]);
    let [growth, least] = [DEPTH, MIN_DEPTH].map(|part| up * f64::from(MEAN_DEPTH * part));
    let mean_depth = cx.affine(root, growth, least);
    let section = cx.times(width, mean_depth);
    let speed = cx.math(Math::Direction, &[discharge, section], &[1.0]);
    cx.clamp(speed, Bounds::around([0.0, MAX_SPEED]))
}

/// Rills and crags between the samples of a bake.
fn detail(cx: &mut dyn Scope, surface: &Surface<Id>, cell: f64) -> Lowered<Id> {
    let gradient = [surface.east, surface.south];
    let slope = cx.math(Math::Length, &gradient, &[]);
    let rills = Stripes {
        size: RILL_SIZE * cell,
        depth: RILL_DEPTH * cell,
        octaves: 3,
        persistence: RILL_PERSISTENCE,
    };
    let rills = rills.lower(cx, gradient, slope)?;
    let period = cx.period_above().unwrap_or_default();
    let crags = Settings::default().size(CRAG_SIZE * cell).octaves(5).period(period);
    let crags = cx.fractal(4, &Fractal::new(crags, [-CRAG_HEIGHT * cell, CRAG_HEIGHT * cell]))?;
    let detail = cx.add(rills, crags);
    Ok(cx.math(Math::Multiply, &[detail, surface.roughness], &[]))
}
