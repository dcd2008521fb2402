use super::Lower;
use super::fractal::Fractal;
use super::gullies::Gullies;
use crate::erosion::{Bakes, CHANNELS};
use crate::lower::{Context, Lowered};
use crate::program::{Id, Math, Reader};
use crate::schema::{FRACTION, Kind, LENGTH, Limits, POSITION, record};
use landform_noise::Settings;
use std::sync::Arc;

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
    /// it, and keeps the peak's height. It reads metres, with the sea at 0, and must be the last
    /// step of `height`. Each island is simulated once, when it is first read: that is its *bake*.
    /// It fills the fields `water`, `discharge`, `wetness` and `sediment`.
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
    fn lower(&self, cx: &mut Context<'_>, input: Id) -> Lowered<Id> {
        let Some(bakes) = cx.bakes.clone() else { return Ok(input) };
        let [ground, east, south, weight, roughness, bed, dry, ..] =
            self.read(cx, &bakes, input)?;
        let (cell, period) = (bakes.sites.spacing, cx.period_above().unwrap_or_default());

        let slope = cx.math(Math::Length, &[east, south], &[]);
        let rills = Gullies::new(4.2 * cell, 0.8 * cell).octaves(3).persistence(0.42).stripes(
            cx,
            [east, south],
            slope,
        )?;
        let crags = Settings::default().size(2.4 * cell).octaves(5).period(period);
        let crags = cx.fractal(4, &Fractal::new(crags, [-0.17 * cell, 0.17 * cell]))?;
        let detail = cx.add(rills, crags);
        let detail = cx.math(Math::Multiply, &[detail, roughness], &[]);
        let land = cx.math(Math::AddScaled, &[ground, detail], &[self.detail * self.amount]);

        // A bed is only ever cut, so that it cannot build a dam.
        let banked = cx.math(Math::Mix, &[bed, land, dry], &[]);
        let carved = cx.math(Math::Min, &[banked, land], &[]);
        let (height, bounds) =
            (cx.math(Math::Mix, &[input, carved, weight], &[]), cx.bounds(input));
        Ok(cx.clamp(height, bounds))
    }
}

impl Erode {
    /// How far the position at which a bake is read is moved, which hides its grid.
    pub(crate) fn jitter(&self, cx: &mut Context<'_>, cell: f64) -> Lowered<[Id; 2]> {
        let period = cx.period_above().unwrap_or_default();
        let settings = Settings::default()
            .size(18.0 * cell)
            .octaves(3)
            .lacunarity(3.0)
            .persistence(0.36)
            .period(period);
        let fractal = Fractal::new(settings, [-0.8 * cell, 0.8 * cell]);
        Ok([cx.fractal(1, &fractal)?, cx.fractal(2, &fractal)?])
    }

    /// The channels of the bakes.
    pub(crate) fn read(
        &self,
        cx: &mut Context<'_>,
        bakes: &Arc<Bakes>,
        input: Id,
    ) -> Lowered<[Id; CHANNELS]> {
        let (jitter, frame) = (self.jitter(cx, bakes.sites.spacing)?, cx.frame());
        let (frame, bounds) = (cx.displaced(frame, jitter), bakes.bounds(cx.bounds(input)));
        let reader = cx.reader(|| Reader::Bakes(Arc::clone(bakes)));
        Ok(cx.read(reader, frame, bounds))
    }
}
