//! Builds version 2's simulation from the parameters of an `Erode` step and the steps above it.

use super::{Inputs, Layout, MAX_RAIN, ReadOptions, Rivers, Settings};
use landform_core::base::Fingerprint;
use landform_core::engine::{self, Parameters, Rectangle};
use landform_core::lowering::{Lowered, Scope};
use landform_core::program::{Bounds, Frame, Id};

/// The `soil` of a step that states none.
const DEFAULT_SOIL: f64 = 0.4;
/// Feature size if no step above states one, in metres.
const DEFAULT_SIZE: f64 = 4096.0;
/// Limits to which the feature size is clamped, in metres.
const SIZE_RANGE: [f64; 2] = [4.0, 1e8];
/// Beyond this many metres, `f32` heights are too coarse for flow routing.
const MAX_HEIGHT: f64 = 1e8;
/// An imported map is eroded this many natural cells past its border, where the erosion fades.
const MAP_MARGIN: f64 = 8.0;
/// The least and the greatest `cell`, as shares of the features' size.
const CELL_RANGE: [f64; 2] = [1.0 / 500_000.0, 1.0 / 16.0];

/// Sets up the simulation. `bounds` are those of the input height, measured from `datum`.
pub(super) fn rivers(
    cx: &mut dyn Scope,
    step: &Parameters<'_>,
    bounds: Bounds,
    datum: f64,
) -> Lowered<Rivers> {
    if bounds.most > MAX_HEIGHT || bounds.least < -MAX_HEIGHT {
        return Err(cx.error(
            "Erode reads metres, up to 1e8 either way; scale the heights down before it".into(),
        ));
    }
    let settings = settings(cx, step, bounds);
    let cell = step.cell.unwrap_or_else(|| settings.natural_cell());
    let [finest, coarsest] = CELL_RANGE.map(|share| share * settings.size);
    if !(finest..=coarsest).contains(&cell) {
        // As `f32`s they print with no stray digits.
        let [size, finest, coarsest] =
            [settings.size, libm::fmax(finest, 0.01), coarsest].map(|metres| metres as f32);
        return Err(cx.error_on("cell", format!("for features of {size} m, `cell` must be from {finest} to {coarsest} m; without it, a good one is chosen")));
    }
    let period = cx.period_above().filter(|_| settings.area.is_none()).unwrap_or_default();
    if period.iter().any(|&period| period > 0.0 && period < 16.0 * cell) {
        return Err(cx.error(format!("the steps above repeat within 16 cells of {cell} m; give them a longer `period`, or Erode a smaller `cell`")));
    }
    let layout = layout(settings.size, cell, period);

    let (height, height_fingerprint) = cx.input(&layout.cells(), &|cx| {
        let height = cx.above(Frame::SAMPLE)?;
        Ok(vec![if datum == 0.0 { height } else { cx.affine(height, 1.0, -datum) }])
    })?;
    let mut fingerprints = vec![Some(height_fingerprint)];
    let mut field = |name: Option<&str>, most: f64| -> Lowered<_> {
        let lower = |name| {
            cx.input(&layout.cells(), &|cx| {
                let field = cx.field(name)?;
                Ok(vec![cx.clamp(field, Bounds::around([0.0, most]))])
            })
        };
        let (sampler, fingerprint) = name.map(lower).transpose()?.unzip();
        fingerprints.push(fingerprint);
        Ok(sampler)
    };
    let inputs = Inputs {
        height,
        hardness: field(step.hardness, 1.0)?,
        rain: field(step.rain, MAX_RAIN)?,
        keep: field(step.keep, 1.0)?,
    };
    let identity = Fingerprint::identity("rivers", &(settings, layout, fingerprints));
    let level = layout.level_for(cx.coarse_cell());
    let (jitter, _) = cx.apart(&|cx| Ok(jitter(cx, layout.cell(level))?.to_vec()))?;
    Ok(Rivers::new(
        identity,
        settings,
        layout,
        inputs,
        ReadOptions { level, jitter, datum, has_sea: cx.has_sea() },
        cx.store(),
    ))
}

/// The layout for features `size` metres across, with a finest cell of about `cell` metres.
pub(super) fn layout(size: f64, cell: f64, period: [f64; 2]) -> Layout {
    /// About how many cells of the top level span the input's largest features.
    const TOP_CELLS: f64 = 10.0;
    /// The fewest levels below level 0.
    const MIN_LEVELS: u8 = 2;
    Layout::new([size / TOP_CELLS, cell], MIN_LEVELS, period)
}

/// Resolves the step's defaults, its feature size and its area.
fn settings(cx: &dyn Scope, step: &Parameters<'_>, bounds: Bounds) -> Settings {
    let Parameters { amount, steepest, valleys, rivers, lakes, .. } = *step;
    let corners = |&Rectangle { center, extent }| {
        [-0.5, 0.5].map(|side| [0, 1].map(|axis| center[axis] + side * extent[axis]))
    };
    let widest = step.area.as_ref().map(|area| libm::fmax(area.extent[0], area.extent[1]));
    let size = cx
        .size_above()
        .into_iter()
        .chain(widest)
        .reduce(libm::fmin)
        .unwrap_or(DEFAULT_SIZE)
        .clamp(SIZE_RANGE[0], SIZE_RANGE[1]);
    let area = step.area.as_ref().map(corners);
    let mut settings = Settings {
        seed: cx.seed(0),
        amount: amount.unwrap_or(1.0),
        steepest,
        valleys,
        rivers,
        lakes,
        soil: step.soil.unwrap_or(DEFAULT_SOIL),
        size,
        bounds,
        area,
    };
    let margin = MAP_MARGIN * settings.natural_cell();
    settings.area = area.or_else(|| {
        cx.map_above().map(|[from, to]| [from.map(|at| at - margin), to.map(|at| at + margin)])
    });
    settings
}

/// The offset (x, z) that is added to a position before it is read, so that the lattice does not
/// show.
pub(super) fn jitter(cx: &mut dyn Scope, cell: f64) -> Lowered<[Id; 2]> {
    const OCTAVES: u32 = 4;
    const PERSISTENCE: f64 = 0.25;
    engine::jitter(cx, cell, OCTAVES, PERSISTENCE)
}
