//! Builds version 1's simulation from the parameters of an `Erode` step and the steps above it.

use super::{Bakes, Islands, Plots, Settings};
use landform_core::base::Fingerprint;
use landform_core::engine::{self, Parameters, Rectangle};
use landform_core::lowering::{Land, Lowered, Scope};
use landform_core::program::{Frame, Id};

/// Sets up the bakes. Fails if the step has no `area` and no step above bounds the land.
pub(super) fn islands(cx: &mut dyn Scope, step: &Parameters<'_>) -> Lowered<Islands> {
    let area = step
        .area
        .as_ref()
        .map(|&Rectangle { center, extent }| (Land::Area { center, extent }, 0.0));
    let missing = "this recipe is version 1, as is any that names no `version`, and there Erode needs an \
                       Island, Islands or Heightmap above it; write `version: 3` in the World to erode any \
                       land, or give a place to work on, as in Erode(area: (center: (0, 0), extent: 8000))";
    let (land, margin) =
        area.or_else(|| cx.land_above()).ok_or_else(|| cx.error(missing.into()))?;
    let plots = Plots::new(land, margin, step.resolution);
    let (input, input_fingerprint) = cx.apart(&|cx| {
        let height = cx.above(Frame::SAMPLE)?;
        let hardness = step.hardness.map(|name| cx.unit_field(name)).transpose()?;
        Ok([height].into_iter().chain(hardness).collect())
    })?;
    let (jitter, jitter_fingerprint) = cx.apart(&|cx| Ok(jitter(cx, plots.spacing)?.to_vec()))?;
    let Parameters { amount, resolution, steepest, valleys, rivers, lakes, .. } = *step;
    let amount = amount.unwrap_or(1.0);
    let settings =
        Settings { seed: cx.seed(0), amount, resolution, steepest, valleys, rivers, lakes };
    let identity = Fingerprint::identity(
        "islands",
        &(settings, &plots, input_fingerprint, jitter_fingerprint),
    );
    Ok(Islands::new(Bakes { identity, settings, plots, input, jitter }, cx.store()))
}

/// The offset (x, z) that is added to a position before it is read, so that the grid does not show.
pub(super) fn jitter(cx: &mut dyn Scope, cell: f64) -> Lowered<[Id; 2]> {
    const OCTAVES: u32 = 3;
    const PERSISTENCE: f64 = 0.36;
    engine::jitter(cx, cell, OCTAVES, PERSISTENCE)
}
