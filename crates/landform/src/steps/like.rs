use super::file_options::{Crop, HeightUnit, SampleFormat};
use super::heightmap::Heightmap;
use crate::build::{Bank, Budget, Check, Context, Lower, Pattern, Role, StencilSample};
use crate::schema::{AMOUNT, Kind, LENGTH, Limits, record};
use landform_core::base::Diagnostic;
use landform_core::engine::Outcrops;
use landform_core::lowering::{Filled, Lowered};
use landform_core::program::{Bounds, Builder, Frame, Id, Math};
use landform_synthesis::{Example, Synthesis};
use std::sync::Arc;

/// The cells of the guide, which is the input as the synthesis sees it, across `size`.
const CELLS_PER_SIZE: f64 = 2.0;
/// By default the guide's cell is halved this many times. Land that has valleys of its own takes the
/// second number, or they would crumple.
const DEFAULT_LEVELS: [f64; 2] = [4.0, 3.0];
/// That cell is at least about that of the world's free elevation maps, in metres.
const MIN_DEFAULT_GUIDE: f64 = 32.0;
/// Beyond this many of the file's cells, heights are too coarse for its detail.
const MAX_HEIGHT: f64 = 1e6;
/// The land stays within this share of `size` from the input's bounds.
const MAX_OVERSHOOT: f64 = 0.1;
/// Land by the sea loses at most the first share of its height, and gains at most the second.
const COAST: [f64; 2] = [0.8, 4.0];
/// The land is *much steeper* than the file if its steep slopes are this many times the file's.
const MUCH_STEEPER: f32 = 2.5;
// All tuned by eye.
/// The unit of the detail between the file's samples, in its cells.
const DETAIL_UNIT: f64 = 0.45;
/// The roughness, in cells, at which that detail has half of its height.
const HALF_ROUGHNESS: f64 = 0.12;
/// The height of that detail on the roughest ground, as a share of that of `Erode`'s.
const DETAIL: f64 = 1.6;

record! {
    /// Replaces the small shapes of the land by those of a real place, from its elevation map. It keeps
    /// the large shape, and leaves water, floodplains, ice, pads and roads alone. It reads metres, and
    /// fills the fields `rock`, `scree`, `flow`, `wear`, `deposits`, `sediment` and `wetness`.
    pub struct Like {
        /// Any file that `Heightmap` reads, of 48² to 3601² samples. Its voids, water and level fills are
        /// left out.
        file: String [Kind::Text],
    }
    optional {
        /// What is finer than this is replaced. It is rounded to a power of two of the file's cells. By
        /// default it is 32 cells, or 16 below `Erode` or an imported map, and at least about 64 m.
        size: Option<f64> [Kind::Optional(&Kind::Number(Limits::new(LENGTH.least, 1e8, "m")))] = None,
        /// The distance between the samples. A file with coordinates needs none.
        spacing: Option<f64> [Kind::Optional(&Kind::Number(Limits::new(0.01, 1e4, "m")))] = None,
        /// The heights that an image's lowest and highest sample stand for. Files that hold metres need
        /// none.
        range: Option<[f64; 2]> [Kind::Optional(&Kind::Pair(AMOUNT))] = None,
        /// The part of the file to copy from.
        crop: Option<Crop> [Kind::Optional(&Kind::Record(&Crop::DESCRIPTION))] = None,
        /// As for `Heightmap`.
        width: Option<u32> [Kind::Optional(&Kind::Whole(Limits::new(1.0, landform_import::MAX_SIDE as f64, "")))] = None,
        /// As for `Heightmap`.
        format: Option<SampleFormat> [Kind::Optional(&SampleFormat::KIND)] = None,
        /// As for `Heightmap`.
        channel: Option<String> [Kind::Optional(&Kind::Label)] = None,
        /// As for `Heightmap`.
        unit: Option<HeightUnit> [Kind::Optional(&HeightUnit::KIND)] = None,
        /// Pins the detail, so that moving the step does not change it.
        seed: Option<u64> [Kind::Optional(&Kind::Seed)] = None,
    }
    example r#"World(version: 3, height: [Noise(size: 900, octaves: 2, range: (0, 260)), Like(file: "place.r32", spacing: 4)])"#
}

impl Lower for Like {
    fn pattern(&self) -> Pattern {
        Pattern::pinned(self.seed)
    }

    fn role(&self) -> Option<Role> {
        Some(Role::Surface)
    }

    fn usage(&self, budget: Budget) -> f64 {
        match budget {
            Budget::Likes => 1.0,
            _ => 0.0,
        }
    }

    fn is_simulated(&self) -> bool {
        true
    }

    fn bank(&self) -> Bank {
        Bank::Narrow
    }

    fn check(&self) -> Check {
        self.as_heightmap().check()
    }

    fn lower(&self, cx: &mut Context<'_>, input: Id) -> Lowered<Id> {
        let Some(ground) = self.read(cx, input)? else { return Ok(input) };
        Ok(ground.height)
    }

    fn fill(&self, cx: &mut Context<'_>, input: Id, field: Filled, before: Id) -> Lowered<Id> {
        let Some(ground) = self.read(cx, input)? else { return Ok(before) };
        let Ground { share, rock, flow, scree, sediment, .. } = ground;
        let own = match field {
            Filled::Rock => rock,
            Filled::Scree => cx.math(Math::Fade, &[scree, rock], &[0.0]),
            Filled::Flow => flow,
            Filled::Wear => cx.math(Math::Fade, &[flow, sediment], &[0.0]),
            Filled::Sediment | Filled::Deposits => sediment,
            Filled::Wetness => {
                let gathered = cx.times(flow, flow);
                let held = cx.affine(sediment, 0.5, 0.5);
                let own = cx.times(gathered, held);
                // Large valleys stay as wet as their whole basins make them.
                cx.max_field(before, own)
            }
            _ => return Ok(before),
        };
        let distance = cx.distance_to_water()?;
        let cell = self.example(cx).cell();
        let ashore = cx.math(Math::Unit, &[distance], &[0.0, cell]);
        let share = cx.times(share, ashore);
        Ok(cx.math(Math::Mix, &[before, own, share], &[]))
    }

    fn warning(&self, cx: &mut Context<'_>, map: [[f64; 2]; 2]) -> Lowered<Option<Diagnostic>> {
        let example = self.example(cx);
        let levels = self.levels(cx)?;
        let own = example.steep_slope(levels);
        let land = cx.steep_slope_above(map, libm::scalbn(example.cell(), levels.into()))?;
        let [own_angle, land_angle] = [own, land].map(|slope| libm::atanf(slope).to_degrees());
        Ok((land > MUCH_STEEPER * own).then(|| {
            cx.error_on("file", format!("this place is much gentler than the land: its steep slopes are {own_angle:.0}°, and the land's {land_angle:.0}°. So the land keeps its shapes, and gets only the file's texture; use a steeper place, or `crop` this one to its hills"))
        }))
    }
}

/// The synthesised ground at a position.
struct Ground {
    height: Id,
    /// From 0, on ground that is left alone, to 1.
    share: Id,
    rock: Id,
    flow: Id,
    scree: Id,
    sediment: Id,
}

impl Like {
    /// The step that would read the file in the same way.
    pub(crate) fn as_heightmap(&self) -> Heightmap {
        let Self { file, spacing, range, crop, width, format, channel, unit, .. } = self.clone();
        Heightmap { spacing, range, crop, width, format, channel, unit, ..Heightmap::new(file) }
    }

    fn example<'a>(&self, cx: &Context<'a>) -> &'a Arc<Example> {
        &cx.assets.examples[&cx.path()].example
    }

    /// How many times the guide's cell is halved, down to the file's.
    fn levels(&self, cx: &Context<'_>) -> Lowered<u8> {
        let example = self.example(cx);
        let halvings = |guide: f64| libm::log2(guide / example.cell()).round();
        let Some(size) = self.size else {
            let has_valleys =
                cx.is_in_height() && cx.is_below_erosion() || cx.map_above().is_some();
            let levels =
                libm::fmax(DEFAULT_LEVELS[usize::from(has_valleys)], halvings(MIN_DEFAULT_GUIDE));
            return Ok((levels as u8).min(example.ample_levels()));
        };
        let size_of = |levels: u8| CELLS_PER_SIZE * libm::scalbn(example.cell(), levels.into());
        let [least, most] = [1, example.max_levels()].map(size_of);
        let why = match halvings(size / CELLS_PER_SIZE) {
            levels if levels < 1.0 => format!(
                "this file has no detail that is so fine; make `size` at least {least:.2} m, or use a finer map"
            ),
            levels if levels > example.max_levels().into() => format!(
                "this file shows too few shapes that are so large; make `size` at most {most:.0} m, or put a Like of a coarser map above this one"
            ),
            levels => return Ok(levels as u8),
        };
        Err(cx.error_on("size", why))
    }

    /// Samples the synthesis, and adds the detail between its nodes. `None` if the world is too coarse
    /// for it to show.
    fn read(&self, cx: &mut Context<'_>, input: Id) -> Lowered<Option<Ground>> {
        let example = self.example(cx);
        let levels = self.levels(cx)?;
        let size = CELLS_PER_SIZE * libm::scalbn(example.cell(), levels.into());
        let Bounds { least, most } = cx.bounds(input);
        let limit = MAX_HEIGHT * example.cell();
        if most > limit || least < -limit {
            return Err(cx.error(format!(
                "Like reads metres, and with this file up to {limit:.0} either way; scale the heights down before it"
            )));
        }
        let pyramid = cx.once(|cx| {
            let synthesis = Synthesis { seed: cx.seed(0), levels, example: example.clone() };
            let lattices = synthesis.lattices(cx.period_above().unwrap_or_default());
            let input = cx.input(&lattices.cells(), |cx| {
                let height = cx.above(Frame::SAMPLE)?;
                let mut kept = cx.built_ground()?;
                if cx.globals.has_sea && cx.is_in_height() {
                    let one = cx.constant(1.0);
                    kept = cx.math(Math::Pick, &[kept, one, height], &[]);
                }
                Ok(vec![height, kept, cx.distance_to_water()?])
            })?;
            cx.check_span(&input.0, &lattices, 0, ("size", size))?;
            Ok(cx.pyramid(synthesis, lattices, input))
        })?;
        let bounds = Bounds::around([least - MAX_OVERSHOOT * size, most + MAX_OVERSHOOT * size]);
        let mut planes = [Bounds::UNIT; Synthesis::SHOWN];
        planes[0] = bounds;
        let Some(StencilSample { presence, planes }) = cx.sheets(pyramid, cx.frame(), planes)
        else {
            return Ok(None);
        };
        let [height, roughness, rock, flow, scree, sediment] = planes;

        let roughness = cx.math(Math::Saturate, &[roughness], &[HALF_ROUGHNESS]);
        let one = cx.constant(1.0);
        let outcrops = Outcrops::new(cx, [height, rock, one], DETAIL_UNIT * example.cell())?;
        let detail = cx.times(outcrops.relief, roughness);
        let mut height = cx.math(Math::AddScaled, &[height, detail], &[DETAIL]);
        let kept = cx.built_ground()?;
        let mut share = cx.math(Math::Fade, &[presence, kept], &[0.0]);
        if cx.globals.has_sea && cx.is_in_height() {
            let ashore = cx.math(Math::Max, &[input, Builder::ZERO], &[]);
            let lowest = cx.math(Math::AddScaled, &[input, ashore], &[-COAST[0]]);
            let highest = cx.math(Math::AddScaled, &[input, ashore], &[COAST[1]]);
            height = cx.math(Math::Max, &[height, lowest], &[]);
            height = cx.math(Math::Min, &[height, highest], &[]);
            let beach = cx.math(Math::Unit, &[input], &[0.0, 0.05 * example.cell()]);
            share = cx.times(share, beach);
        }
        let height = cx.math(Math::Mix, &[input, height, share], &[]);
        let height = cx.clamp(height, bounds);
        Ok(Some(Ground { height, share, rock: outcrops.bare, flow, scree, sediment }))
    }
}
