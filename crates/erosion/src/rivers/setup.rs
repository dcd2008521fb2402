//! Builds the simulation from the parameters of an `Erode` step and the steps above it.

use super::input::{DrawnInputs, Inputs, MAX_RAIN};
use super::model::{Model, Settings};
use super::pyramid::Pyramid;
use super::tuning::TUNING;
use super::{Rivers, whole};
use landform_core::base::Fingerprint;
use landform_core::drainage::{Layout, MAX_HALF_WIDTH};
use landform_core::engine::{self, Parameters, Rectangle};
use landform_core::lowering::{ClimatePart, Filled, Lowered, Scope, Source};
use landform_core::program::{Bounds, Builder, Frame, Id, Math};
use landform_core::stencil::scalar::ramp;

/// Feature size of land that starts from neither noise nor a map, in metres.
const DEFAULT_SIZE: f64 = 4096.0;
/// Relief of such land, in metres.
const DEFAULT_RELIEF: f64 = 250.0;
/// Limits to which the feature size is clamped, in metres.
const SIZE_RANGE: [f64; 2] = [4.0, 1e8];
/// Beyond this many metres, `f32` heights are too coarse for flow routing.
const MAX_HEIGHT: f64 = 1e8;
/// A map whose border goes on for ever is eroded this many cells past it, where the erosion fades.
const MAP_MARGIN: f64 = 8.0;
/// The least and the greatest `cell`, as shares of the features' size.
const CELL_RANGE: [f64; 2] = [1.0 / 500_000.0, 1.0 / 16.0];
/// About how many cells of the top level span the features, in deep erosion.
const TOP_CELLS: f64 = 10.0;
/// Gentle erosion cannot cut through what a coarse level missed, so its top level is finer by up to
/// this many levels: on endless land, and on land that is solved whole.
const FINER_TOP: [f32; 2] = [2.0, 7.0];
/// Ramp of that over `amount`.
const FINER_TOP_AMOUNT: [f32; 2] = [0.65, 0.2];
/// A drawn river that is less than this many metres above the sea is becoming a part of it.
const TIDAL: f64 = 0.5;
/// On other land than a map, this many levels take the lowest of several samples.
const POOLED_LEVELS: u8 = 3;

/// Where a field that the simulation reads comes from.
#[derive(Clone, Copy)]
enum Origin<'a> {
    Named(&'a str),
    /// `Plates` or a `Climate` above the step.
    Above(Filled),
}

impl<'a> Origin<'a> {
    /// The field that the step names, or else the one that the steps above fill, if they do.
    fn find(cx: &mut dyn Scope, name: Option<&'a str>, filled: Filled) -> Lowered<Option<Self>> {
        Ok(match name {
            Some(name) => Some(Self::Named(name)),
            None => (cx.filled_above(filled)? != Builder::ZERO).then_some(Self::Above(filled)),
        })
    }

    /// The factor on the cells at which it is read. What the steps above fill varies slowly, and is costly.
    fn coarsening(self) -> f64 {
        match self {
            Self::Named(_) => 1.0,
            Self::Above(_) => 4.0,
        }
    }

    fn read(self, cx: &mut dyn Scope) -> Lowered<Id> {
        match self {
            Self::Named(name) => cx.field(name),
            Self::Above(filled) => cx.filled_above(filled),
        }
    }
}

/// Sets up the simulation, whose heights are measured from `datum`.
pub(super) fn rivers(
    cx: &mut dyn Scope,
    step: &Parameters<'_>,
    input: Id,
    datum: f64,
) -> Lowered<Rivers> {
    let Bounds { least, most } = cx.bounds(input);
    if most > MAX_HEIGHT || least < -MAX_HEIGHT {
        return Err(cx.error(
            "Erode reads metres, up to 1e8 either way; scale the heights down before it".into(),
        ));
    }
    let source = cx.source_above()?;
    let drawn = cx.drawn_above()?;
    let mut settings = settings(cx, step, &source, datum);
    let widest = drawn.as_ref().map_or(0.0, |drawn| drawn.widest_river());
    let spacing = source.map.as_ref().map(|map| map.spacing);
    let cell = cell(cx, step, &settings, spacing, widest)?;
    if let (None, Some(map)) = (settings.area, &source.map) {
        let margin = if map.has_outside { 0.0 } else { MAP_MARGIN * cell };
        let [from, to] = map.corners;
        settings.area = Some([from.map(|at| at - margin), to.map(|at| at + margin)]);
    }
    let period = cx.period_above().filter(|_| settings.area.is_none()).unwrap_or_default();
    if period.iter().any(|&period| period > 0.0 && period < 16.0 * cell) {
        return Err(cx.error(format!("the steps above repeat within 16 cells of {cell} m; give them a longer `period`, or Erode a smaller `cell`")));
    }
    let layout = layout(&mut settings, cell, spacing, period);

    let (height, height_fingerprint) = cx.input(&layout.cells(), &|cx| {
        let height = cx.above(Frame::SAMPLE)?;
        Ok(vec![self::input(cx, height, datum, drawn.is_some())?])
    })?;
    let hardness = Origin::find(cx, step.hardness, Filled::Hardness)?;
    let rain = Origin::find(cx, step.rain, Filled::Climate(ClimatePart::Runoff))?;
    let snow_line = match step.glaciers > 0.0 && step.snow_line.is_none() {
        true => Origin::find(cx, None, Filled::Climate(ClimatePart::SnowLine))?,
        false => None,
    };
    let mut fingerprints = vec![Some(height_fingerprint)];
    let mut field = |origin: Option<Origin<'_>>, bounds: [f64; 2]| -> Lowered<_> {
        let Some(origin) = origin else {
            fingerprints.push(None);
            return Ok(None);
        };
        let cells: Vec<_> = layout.cells().iter().map(|cell| cell * origin.coarsening()).collect();
        let (input, fingerprint) = cx.input(&cells, &|cx| {
            let field = origin.read(cx)?;
            Ok(vec![cx.clamp(field, Bounds::around(bounds))])
        })?;
        fingerprints.push(Some(fingerprint));
        Ok(Some(input))
    };
    let hardness = field(hardness, [0.0, 1.0])?;
    let rain = field(rain, [0.0, MAX_RAIN])?;
    let keep = field(step.keep.map(Origin::Named), [0.0, 1.0])?;
    let snow_line = field(snow_line, [-MAX_HEIGHT, MAX_HEIGHT])?;
    let level = layout.level_for(cx.coarse_cell());
    let jitter_of =
        |level: u8| cx.apart(&|cx| Ok(jitter(cx, (&layout, level), settings.depth())?.to_vec()));
    let drawn = match drawn {
        Some(drawn) => {
            let ground = |cx: &mut dyn Scope| {
                let height = cx.above(Frame::SAMPLE)?;
                Ok(vec![self::input(cx, height, datum, false)?])
            };
            Some(DrawnInputs {
                water: drawn,
                jitter: jitter_of(layout.finest)?.0,
                ground: cx.input(&layout.cells(), &ground)?.0,
            })
        }
        None => None,
    };
    let has_coast = cx.has_sea() && datum == 0.0;
    let pyramid = Pyramid {
        identity: Fingerprint::identity(
            "stream power",
            &(settings, layout, fingerprints, has_coast),
        ),
        model: Model::new(&settings),
        settings,
        layout,
        inputs: Inputs { height, hardness, rain, keep, snow_line, drawn, datum, has_coast },
        level,
    };
    Ok(Rivers::new(pyramid, jitter_of(level)?.0, cx.has_sea(), cx.store()))
}

/// The land that is eroded, given the `height` above the step. It is measured from `datum`, and drawn
/// water counts as ground, since the erosion digs its beds anew.
pub(super) fn input(
    cx: &mut dyn Scope,
    mut height: Id,
    datum: f64,
    has_drawn: bool,
) -> Lowered<Id> {
    if has_drawn {
        let level = cx.filled_above(Filled::Inland)?;
        let depth = cx.math(Math::Subtract, &[level, height], &[]);
        let depth = cx.math(Math::Max, &[depth, Builder::ZERO], &[]);
        // The sea is no drawn water, and a river's bed deepens into it.
        let depth = match cx.has_sea() {
            true => {
                let inland = cx.math(Math::Unit, &[level], &[0.0, TIDAL]);
                cx.times(depth, inland)
            }
            false => depth,
        };
        height = cx.add(height, depth);
    }
    Ok(if datum == 0.0 { height } else { cx.affine(height, 1.0, -datum) })
}

/// Resolves the step's defaults, and the size and the relief of its land.
fn settings(cx: &dyn Scope, step: &Parameters<'_>, source: &Source, datum: f64) -> Settings {
    let Parameters { steepest, valleys, rivers, lakes, .. } = *step;
    let corners = |&Rectangle { center, extent }| {
        [-0.5, 0.5].map(|side| [0, 1].map(|axis| center[axis] + side * extent[axis]))
    };
    let widest = step.area.as_ref().map(|area| libm::fmax(area.extent[0], area.extent[1]));
    let features = source.plates.map(|cell| TUNING.plates_size * cell).or(source.size);
    let size = step.size.or(features.into_iter().chain(widest).reduce(libm::fmin));
    let Bounds { least, most } = source.bounds;
    let lowest = libm::fmax(least - datum, 0.0);
    // Shapes may lift noise out of the sea.
    let relief = libm::fmax(most - datum - lowest, 0.2 * (most - least));
    let [gentle, deep] = TUNING.default_amount;
    let is_map = source.map.is_some();
    let usual = if is_map { gentle } else { source.plates.map_or(deep, |_| TUNING.plates_amount) };
    Settings {
        seed: cx.seed(0),
        amount: step.amount.unwrap_or(usual.into()),
        steepest,
        valleys,
        rivers,
        lakes,
        soil: step.soil.unwrap_or(TUNING.default_soil),
        glaciers: step.glaciers,
        snow_line: step.snow_line.map(|line| line - datum),
        size: size.unwrap_or(DEFAULT_SIZE).clamp(SIZE_RANGE[0], SIZE_RANGE[1]),
        relief: if relief > 0.0 { relief } else { DEFAULT_RELIEF },
        lowest,
        area: step.area.as_ref().map(corners),
        is_whole: false,
        sharp_level: 0,
        is_map,
        is_on_plates: source.plates.is_some(),
    }
}

/// The finest cell. It must be coarse enough for the `widest` drawn river.
fn cell(
    cx: &dyn Scope,
    step: &Parameters<'_>,
    settings: &Settings,
    spacing: Option<f64>,
    widest: f64,
) -> Lowered<f64> {
    let [finest, coarsest] = CELL_RANGE.map(|share| share * settings.size);
    let for_river = widest / f64::from(2.0 * MAX_HALF_WIDTH);
    let Some(cell) = step.cell else {
        // One level then has the map's own spacing, and sees each of its channels.
        let natural = settings.natural_cell();
        let halved = |spacing: f64| spacing * libm::exp2(libm::log2(natural / spacing).round());
        return Ok(libm::fmax(spacing.map_or(natural, halved), for_river));
    };
    // As `f32`s they print with no stray digits.
    let [size, least, most] =
        [settings.size, libm::fmax(finest, 0.01), coarsest].map(|metres| metres as f32);
    if !(finest..=coarsest).contains(&cell) {
        return Err(cx.error_on("cell", format!("for features of {size} m, `cell` must be from {least} to {most} m; without it, a good one is chosen")));
    }
    if cell < for_river {
        let least = (for_river * 100.0).ceil() / 100.0;
        return Err(cx.error_on("cell", format!("a River above this step is {widest} m wide, so `cell` must be at least {least} m; or move that River below Erode")));
    }
    Ok(cell)
}

/// Chooses the pyramid's levels, and records in `settings` how its top is sampled and solved.
/// `spacing` is that of an imported map's samples.
pub(super) fn layout(
    settings: &mut Settings,
    cell: f64,
    spacing: Option<f64>,
    period: [f64; 2],
) -> Layout {
    let top_for = |finer: f32| {
        let levels = finer * ramp(FINER_TOP_AMOUNT, settings.amount as f32);
        settings.size / TOP_CELLS / libm::exp2(levels.into())
    };
    let [endless, bounded] = FINER_TOP.map(top_for);
    let side = settings.area.map(|[from, to]| libm::fmax(to[0] - from[0], to[1] - from[1]));
    // The top's cell is a power of two of the finest.
    let least =
        side.map(|side| cell * libm::exp2(libm::log2(side / whole::MAX_SIDE as f64 / cell).ceil()));
    let layout = match least.filter(|&least| least <= endless) {
        Some(least) => {
            settings.is_whole = true;
            let top = libm::fmax(libm::fmax(bounded, least), spacing.unwrap_or(0.0));
            Layout::new([libm::fmin(top, endless), cell], 0, period)
        }
        None => Layout::new([endless, cell], 2, period),
    };
    let sharp = spacing.map_or(POOLED_LEVELS, |spacing| layout.level_for(Some(spacing)));
    settings.sharp_level = sharp.max(1).min(layout.finest);
    layout
}

/// The offset (x, z) that is added to a position before `level` is read, so that the lattice does not
/// show. Gentle erosion needs little, and must not move a river up its valley's side. A coarse level
/// gets less, so that its land lies where the exact land does.
pub(super) fn jitter(
    cx: &mut dyn Scope,
    (layout, level): (&Layout, u8),
    depth: f32,
) -> Lowered<[Id; 2]> {
    const OCTAVES: u32 = 4;
    const PERSISTENCE: f64 = 0.25;
    const GENTLE_SHARE: f64 = 0.3;
    const COARSE_SHARE: f64 = 0.5;
    let offsets = engine::jitter(cx, layout.cell(level), OCTAVES, PERSISTENCE)?;
    let share = (1.0 - (1.0 - GENTLE_SHARE) * f64::from(1.0 - depth))
        * if level < layout.finest { COARSE_SHARE } else { 1.0 };
    Ok(offsets.map(|offset| if share < 1.0 { cx.affine(offset, share, 0.0) } else { offset }))
}
