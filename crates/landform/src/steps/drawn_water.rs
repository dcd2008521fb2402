//! What `Lake` and `River` share: carving a basin, and taking over the water that it meets.

use super::basin::{BANK_WIDTH, Basin, Carved, KEPT_GRADIENT, KEPT_REACH};
use crate::build::Context;
use crate::shapes::{
    BACKED_UP, Capture, CaptureSpec, DRAINED, Hydrography, MIN_GROUND_CELL, Point, corners, overlap,
};
use landform_core::base::{Fingerprint, Threads};
use landform_core::lowering::Lowered;
use landform_core::program::{Bounds, Frame, Id, Sampler, SamplerExt};
use std::sync::Arc;

/// A simulated lake can be drained if it ends within this many cells of the earthworks.
const DRAINING_CELLS: f64 = 256.0;
/// Simulated water is listed in rectangles of about this many cells, which follow a long river.
const ZONE_CELLS: f64 = 512.0;
/// Earthworks that are more than about this many cells wide are planned on coarser land.
const MAX_ZONE_CELLS: f64 = 4096.0;
/// A lake backs rivers up this many times as far as its earthworks reach.
const BACKWATER_REACHES: f64 = 2.0;
/// A captured river is followed this many times as far as the earthworks reach, in case it returns.
const STRAYING_REACHES: f64 = 5.0;
/// Room around a drawn water for the marks that drain it, as a share of its size.
const MARK_MARGIN: f64 = 0.1;
/// The least such room, in metres.
const MIN_MARK_MARGIN: f64 = 20.0;

/// Where a step's water lies.
pub(super) struct Footprint {
    /// Points along or around the water, in order.
    pub guide: Vec<Point>,
    /// How far the earthworks reach from the bounding box of any two neighbouring points.
    pub reach: f64,
    /// See [`CaptureSpec::takes_rivers`].
    pub takes_rivers: bool,
}

/// A step that draws a lake or a river.
pub(super) trait DrawnWater {
    fn basin(&self, cx: &mut Context<'_>) -> Lowered<Basin>;

    fn footprint(&self, cx: &mut Context<'_>) -> Lowered<Footprint>;

    /// Carves the step's basin into `input`.
    fn carve(&self, cx: &mut Context<'_>, input: Id) -> Lowered<Carved> {
        let marks = self.capture_of(cx)?.map(|capture| {
            cx.draw_second(capture, Bounds::around([BACKED_UP, DRAINED]), Bounds::UNIT)
        });
        self.basin(cx)?.carve(cx, input, marks)
    }

    /// Sets up the step's capture. `None` if no earlier water can be near.
    fn capture_of(&self, cx: &mut Context<'_>) -> Lowered<Option<Arc<Capture>>> {
        if !cx.is_below_water() {
            return Ok(None);
        }
        let footprint = cx.once(|cx| self.footprint(cx))?;
        let [from, to] =
            corners([footprint.guide[0], footprint.guide[1]], STRAYING_REACHES * footprint.reach);
        let finest = libm::fmax(to[0] - from[0], to[1] - from[1]) / MAX_ZONE_CELLS;
        let cell = [finest, cx.globals.coarse.unwrap_or(0.0)]
            .into_iter()
            .fold(MIN_GROUND_CELL, libm::fmax);
        let capture = cx.once_for_cell(cell, |cx| {
            let earthworks = corners(footprint.guide.iter().copied(), footprint.reach);
            let drawn = cx.drawn_water_above()?;
            let mut near: Vec<_> = drawn.iter().map(|drawn| marked_area(drawn.water)).collect();
            near.retain(|&area| overlap(area, earthworks));
            if near.is_empty() && !cx.is_below_erosion() {
                return Ok(None);
            }
            let erosion_cell = cx.erosion_cell_at(cell)?;
            let basin = self.basin(cx)?;
            let Footprint { ref guide, reach, takes_rivers } = *footprint;
            let followed = reach
                * match (basin.is_lake, takes_rivers) {
                    (true, _) => BACKWATER_REACHES,
                    (false, true) => STRAYING_REACHES,
                    (false, false) => 1.0,
                };
            let side = erosion_cell.map_or(f64::MAX, |cell| libm::fmax(ZONE_CELLS * cell, reach));
            let margin = libm::fmax(DRAINING_CELLS * erosion_cell.unwrap_or(0.0), MIN_MARK_MARGIN);
            let own = corners(earthworks, margin + followed);
            let spec = CaptureSpec {
                zones: zones(guide, side, followed),
                earthworks,
                area: corners(near.into_iter().flatten().chain(own), 0.0),
                strip: BANK_WIDTH * basin.blend,
                bank_reach: KEPT_REACH * basin.blend,
                bank_gradient: KEPT_GRADIENT,
                takes_rivers,
                is_lake: basin.is_lake,
                ends: vec![guide[0], guide[guide.len() - 1]],
            };
            let (program, (steps, trial)) = cx.with_water_near(&drawn, spec.area, |cx| {
                cx.separately(Some(cell), |cx| {
                    let input = cx.above(Frame::SAMPLE)?;
                    let trial = self.basin(cx)?.trial(cx, input)?;
                    Ok((cx.water_steps(cx.step_index())?, trial.map(|id| cx.output(id))))
                })
            })?;
            let identity = Fingerprint::identity("capture", &(&spec, program.fingerprint(&trial)));
            let store = &cx.assets.store;
            let trial = Sampler::new(&program, &trial, store.isa(), Threads::Caller);
            let above = Hydrography::new(steps, program, store.isa());
            Ok(Some(Arc::new(Capture::new(identity, spec, above, trial, store))))
        })?;
        Ok(Option::clone(&capture))
    }
}

/// The bounding box of a drawn water, with room for the marks that would drain it.
fn marked_area([from, to]: [Point; 2]) -> [Point; 2] {
    let size = libm::fmax(to[0] - from[0], to[1] - from[1]);
    corners([from, to], libm::fmax(MARK_MARGIN * size, MIN_MARK_MARGIN))
}

/// Rectangles around runs of points, each with a `margin`. A run ends once it is `side` across.
fn zones(points: &[Point], side: f64, margin: f64) -> Vec<[Point; 2]> {
    let mut zones = vec![[points[0]; 2]];
    for pair in points.windows(2) {
        let zone = zones.last_mut().expect("there is a first zone");
        if (0..2).any(|axis| zone[1][axis] - zone[0][axis] > side) {
            zones.push(corners([pair[0], pair[1]], 0.0));
        } else {
            *zone = corners([zone[0], zone[1], pair[1]], 0.0);
        }
    }
    zones.into_iter().map(|zone| corners(zone, margin)).collect()
}
