use super::gullies::Gullies;
use crate::base::Fingerprint;
use crate::build::{Context, ErosionMethod, Filled, Fractal, Lower, Lowered, Pattern};
use crate::erosion::island::{self, Bakes, Islands, Land, Plots};
use crate::erosion::{Erosion, Surface};
use crate::program::{Frame, Id, Math};
use crate::schema::{FRACTION, Kind, LENGTH, Limits, POSITION, record};
use landform_noise::Settings;
use std::sync::Arc;

// Lengths are in cells of the erosion, and were tuned by eye.
/// The distance between rills, their depth, and how much of that each finer octave keeps.
const RILL_SIZE: f64 = 4.2;
const RILL_DEPTH: f64 = 0.8;
const RILL_PERSISTENCE: f64 = 0.42;
/// The size of crags, and how far they stand out.
const CRAG_SIZE: f64 = 2.4;
const CRAG_HEIGHT: f64 = 0.17;
/// The size of the jitter's waves, how far they move a position, and their finer octaves.
const JITTER_SIZE: f64 = 18.0;
const JITTER_REACH: f64 = 0.8;
const JITTER_LACUNARITY: f64 = 3.0;
const JITTER_PERSISTENCE: f64 = 0.36;

record! {
    /// A rectangle.
    pub struct Area {
        /// Its width, or (width, depth).
        extent: [f64; 2] [Kind::PerAxis(LENGTH)],
    }
    optional {
        /// Its middle, as (x, z).
        center: [f64; 2] [Kind::Pair(POSITION)] = [0.0, 0.0],
    }
}

record! {
    /// Carves valleys, rivers and lakes into the nearest `Island`, `Islands` or `Heightmap` above
    /// it, and keeps the peak's height. It reads metres, with the sea at 0, and stands once, in
    /// `height`. Each island is simulated once, when it is first read: that is its *bake*. It fills
    /// the fields `water`, `discharge`, `wetness` and `sediment`, which steps below it can read.
    pub struct Erode {}
    optional {
        /// 0 leaves the land as it was; at 1, water has shaped all of it.
        amount: f64 [Kind::Number(FRACTION)] = 1.0,
        /// The bake's cells across the largest island. Twice as many give finer valleys, in other
        /// places, and take four times as long.
        resolution: u32 [Kind::Whole(Limits::new(32.0, 2048.0, ""))] = 512,
        /// The slope at which hillsides settle. They get steeper only to keep the peak's height.
        steepest: f64 [Kind::Number(Limits::new(5.0, 85.0, "°"))] = 50.0,
        /// The width of flat valley floors. 0 makes every valley a V.
        valleys: f64 [Kind::Number(Limits::new(0.0, 4.0, ""))] = 1.0,
        /// How far up the valleys water flows. 0 leaves all beds dry.
        rivers: f64 [Kind::Number(FRACTION)] = 0.5,
        /// How many lakes the valleys hold. With 0, every hollow is silted up.
        lakes: f64 [Kind::Number(FRACTION)] = 0.0,
        /// The depth of the rills and crags that are added between the bake's cells.
        detail: f64 [Kind::Number(Limits::new(0.0, 4.0, ""))] = 1.0,
        /// A field from 0, for soft rock that wears down, to 1, for hard rock that stands steep.
        hardness: Option<String> [Kind::Optional(&Kind::Field)] = None,
        /// Works on this rectangle instead, and fades to nothing at its border.
        area: Option<Area> [Kind::Optional(&Kind::Record(&Area::DESCRIPTION))] = None,
        /// Pins where the valleys run.
        seed: Option<u64> [Kind::Optional(&Kind::Seed)] = None,
    }
    example "World(height: [Noise(size: 500, range: (0, 190)), Island(radius: 560, inner: 0.1, floor: -12), Erode(resolution: 128)])"
}

impl Lower for Erode {
    fn pattern(&self) -> Pattern {
        Pattern::pinned(self.seed)
    }

    fn lower(&self, cx: &mut Context<'_>, input: Id) -> Lowered<Id> {
        let Some((surface, cell)) = self.read(cx, input)? else { return Ok(input) };
        let detail = detail(cx, &surface, cell)?;
        let land =
            cx.math(Math::AddScaled, &[surface.ground, detail], &[self.detail * self.amount]);

        // A bed is only ever cut, so that it cannot build a dam.
        let banked = cx.math(Math::Mix, &[surface.bed, land, surface.dry], &[]);
        let carved = cx.math(Math::Min, &[banked, land], &[]);
        let height = cx.math(Math::Mix, &[input, carved, surface.weight], &[]);
        let bounds = cx.bounds(input);
        Ok(cx.clamp(height, bounds))
    }

    fn fills(&self) -> bool {
        true
    }

    fn filled(&self, cx: &mut Context<'_>, input: Id, field: Filled) -> Lowered<Option<Id>> {
        Ok(self.read(cx, input)?.map(|(surface, _)| match field {
            Filled::Inland => surface.water,
            Filled::Discharge => surface.discharge,
            Filled::Wetness => surface.wetness,
            Filled::Sediment => surface.sediment,
        }))
    }
}

impl Erode {
    /// What erosion leaves here, and the metres between its samples. `None` if there is none.
    fn read(&self, cx: &mut Context<'_>, input: Id) -> Lowered<Option<(Surface<Id>, f64)>> {
        if self.amount == 0.0 {
            return Ok(None);
        }
        let erosion = cx.erosion_or(|cx| match cx.globals.version.erosion() {
            ErosionMethod::Islands => self.islands(cx),
        })?;
        let cell = erosion.cell();
        let jitter = jitter(cx, cell)?;
        let frame = cx.frame();
        let frame = cx.displaced(frame, jitter);
        let bounds = erosion.bounds(cx.bounds(input)).into_channels();
        let reader = cx.reader(|| erosion);
        Ok(Some((Surface::from_channels(cx.read(reader, frame, bounds)), cell)))
    }

    fn islands(&self, cx: &mut Context<'_>) -> Lowered<Arc<dyn Erosion>> {
        let area =
            self.area.as_ref().map(|&Area { center, extent }| (Land::Area { center, extent }, 0.0));
        let missing = "Erode needs an Island, Islands or Heightmap above it, or a place to work on, as in \
                       Erode(area: (center: (0, 0), extent: 8000))";
        let (land, margin) =
            area.or_else(|| cx.land_above()).ok_or_else(|| cx.remark(missing.into()))?;
        let plots = Plots::new(land, margin, self.resolution);
        let (input, input_print) = cx.apart(|cx| {
            let height = cx.above(Frame::SAMPLE)?;
            let hardness = self.hardness.as_ref().map(|name| cx.unit_field(name)).transpose()?;
            Ok([height].into_iter().chain(hardness).collect())
        })?;
        let (jitter, jitter_print) = cx.apart(|cx| Ok(jitter(cx, plots.spacing)?.to_vec()))?;
        let Self { amount, resolution, steepest, valleys, rivers, lakes, .. } = *self;
        let settings = island::Settings {
            seed: cx.seed(0),
            amount,
            resolution,
            steepest,
            valleys,
            rivers,
            lakes,
        };
        let identity = Fingerprint::of(&(
            cx.globals.version.stamp(),
            settings,
            &plots,
            input_print,
            jitter_print,
        ));
        Ok(Arc::new(Islands::new(
            Bakes { identity, settings, plots, input, jitter },
            &cx.assets.store,
        )))
    }
}

/// Rills and crags, between the erosion's samples.
fn detail(cx: &mut Context<'_>, surface: &Surface<Id>, cell: f64) -> Lowered<Id> {
    let rises = [surface.east, surface.south];
    let slope = cx.math(Math::Length, &rises, &[]);
    let rills =
        Gullies::new(RILL_SIZE * cell, RILL_DEPTH * cell).octaves(3).persistence(RILL_PERSISTENCE);
    let rills = rills.stripes(cx, rises, slope)?;
    let period = cx.period_above().unwrap_or_default();
    let crags = Settings::default().size(CRAG_SIZE * cell).octaves(5).period(period);
    let crags = cx.fractal(4, &Fractal::new(crags, [-CRAG_HEIGHT * cell, CRAG_HEIGHT * cell]))?;
    let detail = cx.add(rills, crags);
    Ok(cx.math(Math::Multiply, &[detail, surface.roughness], &[]))
}

/// How far the position at which the erosion is read is moved, which hides its grid.
fn jitter(cx: &mut Context<'_>, cell: f64) -> Lowered<[Id; 2]> {
    let settings = Settings::default()
        .size(JITTER_SIZE * cell)
        .octaves(3)
        .lacunarity(JITTER_LACUNARITY)
        .persistence(JITTER_PERSISTENCE)
        .period(cx.period_above().unwrap_or_default());
    let fractal = Fractal::new(settings, [-JITTER_REACH * cell, JITTER_REACH * cell]);
    Ok([cx.fractal(1, &fractal)?, cx.fractal(2, &fractal)?])
}
