//! The second stage of a level: turns its patches into heights that drain, and that meet the ground
//! which must not change.

use crate::blend::{self, Canvas, PATCH_RADIUS};
use crate::breach::Breach;
use crate::patch::{self, Patch, STRIDE};
use crate::pins::{self, Pins};
use crate::stencil::{Job, LAND, LandPlane, SITES, SitePlane};
use crate::tuning;
use crate::{contrast, masks, solve};
use landform_core::stencil::Window;
use landform_core::stencil::scalar::ramp;
use landform_core::stencil::{Image, combine};

/// Breaching on the guide, where it decides the courses of the streams, and on the other levels.
const GUIDE_BREACH: Breach = Breach { reach: 20, max_flooded: 800, max_depth: 1.0 };
const BREACH: Breach = Breach { reach: 10, max_flooded: 100, max_depth: 1.5 };
/// The solver's few steps bring the land only to one over this of the broad shape that it is pulled to.
const SHORTFALL: f32 = 1.15;
/// For each level that corrects how far its parent has strayed, the gaps of the blurs that average the
/// parent over the step's size. The guide has not strayed, and the levels after these hardly do.
const AVERAGING: [(u8, &[isize]); 3] = [(2, &[1]), (3, &[1, 2]), (4, &[1, 2, 4])];
const AVERAGING_RADIUS: usize = 14;

const _: () = assert!(contrast::RADIUS <= pins::RADIUS);

/// The nodes whose input and whose target are read for a window.
pub(crate) fn reach(level: u8, window: Window) -> Window {
    match level {
        0 => window.grown(GUIDE_BREACH.radius()),
        _ => window.grown(BREACH.radius() + pins::RADIUS + solve::RADIUS + blend::RADIUS),
    }
}

/// The nodes of the level above that are read for a [`reach`].
pub(crate) fn parent(reach: Window) -> Window {
    Image::parent_of(reach).grown(AVERAGING_RADIUS)
}

/// The nodes that hold the blocks of all sites whose patches cover a [`reach`].
pub(crate) fn sites(reach: Window) -> Window {
    reach.grown(PATCH_RADIUS + STRIDE as usize - 2)
}

/// The planes of [`LandPlane`] for the guide, which is the input with its shallow pits drained.
pub(crate) fn guide(job: &Job<'_>) -> Vec<Image> {
    let wide = reach(0, job.window);
    let pins = Pins::new(job, wide);
    finished(job, wide, GUIDE_BREACH, &pins, [&pins.input, &Image::zeros(wide)])
}

/// The planes of [`LandPlane`] for a level below the guide.
pub(crate) fn make(job: &Job<'_>) -> Vec<Image> {
    let Job { level, window, .. } = *job;
    let wide = reach(level, window);
    let pins = Pins::new(job, wide);
    let outer = parent(wide);
    let per_cell = job.per_cell(level);
    let [old_heights, old_input] = [LandPlane::Height, LandPlane::Input].map(|plane| {
        job.read(LAND, level - 1, outer, plane as usize).map(|metres| metres * per_cell)
    });
    let doubled = |plane: &Image| plane.within(outer, Image::parent_of(wide)).doubled(wide);
    let [streams, floors] = [SitePlane::Streams, SitePlane::Floors]
        .map(|plane| job.read(SITES, level, wide, plane as usize));
    // A simulated input shifts a little from level to level. The land follows the broad part of that.
    let shift = pins.input.minus(&doubled(&old_input));

    let mut heights = integrated(job, wide, [&doubled(&old_heights), &streams, &shift]);
    if let Some((_, gaps)) = AVERAGING.iter().find(|(own, _)| *own == level) {
        let strayed =
            gaps.iter().fold(old_heights.minus(&old_input), |plane, &gap| plane.blurred(gap));
        let slack = tuning::SLACK * (2 << level) as f32;
        heights =
            heights.minus(&doubled(&strayed.map(|own| own - own.clamp(-slack, slack))).blurred(1));
    }
    let detailed = job.example().contrast.restored(&heights, job.stage());
    let heights = pins.held([&heights, &detailed], &floors, &shift);

    let inner = window.grown(BREACH.radius());
    let [heights, streams] = [heights, streams].map(|plane| plane.within(wide, inner));
    finished(job, inner, BREACH, &pins.within(wide, inner), [&heights, &streams])
}

/// The heights that follow the patches in detail, and the `target` plus the `shift` in the large.
fn integrated(job: &Job<'_>, window: Window, [target, streams, shift]: [&Image; 3]) -> Image {
    let [east, south] = canvas(job, window).corrections(target, job.stage());
    let screening = combine([streams.own(), target.squared_slopes().own()], |[stream, slope]| {
        tuning::SCREENING
            + tuning::VALLEY_SCREENING
                * ramp(tuning::LARGE_STREAM, stream)
                * ramp(tuning::GENTLE_VALLEY, slope.sqrt())
    });
    let pull = shift.map(|shift| SHORTFALL * tuning::SCREENING * shift);
    let change = solve::solve([&east, &south], &screening, &pull, tuning::SCREENING);
    combine([target.own(), change.own()], |[target, change]| target + change)
}

/// Lays all patches that cover a window.
fn canvas(job: &Job<'_>, window: Window) -> Canvas {
    let around = sites(window);
    let patches = job.read(SITES, job.level, around, SitePlane::Patches as usize);
    let wide = around.grown(PATCH_RADIUS);
    let mut canvas = Canvas::new(Image::zeros(wide));
    for block in patch::blocks_in(around) {
        if let Some(patch) = Patch::read(&patches, around, block) {
            canvas.add(
                job.example(),
                &patch,
                patch::number(wide, job.sites(job.level).node(block)),
            );
        }
    }
    canvas.within(wide, window)
}

/// Drains the `heights` of a window, and crops all planes of [`LandPlane`] to the job's.
fn finished(
    job: &Job<'_>,
    window: Window,
    breach: Breach,
    pins: &Pins,
    [heights, streams]: [&Image; 2],
) -> Vec<Image> {
    // Pits amid pinned ground, such as the sea's floor, are left.
    let around = pins.weights.eroded();
    let drained = breach.apply(heights, |node| around[node] > 0.5);
    let cropped = |plane: &Image| plane.within(window, job.window);
    let cell = job.context.lattices.cell(job.level) as f32;
    let [heights_in_metres, input] =
        [&drained, &pins.input].map(|plane| cropped(plane).map(|cells| cells * cell));
    let near = job.window.grown(masks::RADIUS);
    let [heights, streams] = [heights, streams].map(|plane| plane.within(window, near));
    let masks = masks::masks(&heights, &streams).map(|plane| plane.within(near, job.window));
    [heights_in_metres].into_iter().chain(masks).chain([input, cropped(&pins.weights)]).collect()
}
