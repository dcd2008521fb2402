mod islands;
mod outcrops;
mod rivers;

use super::gullies::Gullies;
use crate::build::{Context, ErosionMethod, Filled, Fractal, Lower, Lowered, Pattern, Role};
use crate::erosion::{RUNOFF, Surface};
use crate::program::{Bounds, Builder, Id, Math};
use crate::schema::{FRACTION, Kind, LENGTH, Limits, POSITION, record};
use landform_noise::Settings;
use outcrops::Outcrops;

// Lengths are in cells of the erosion, and were tuned by eye.
/// The distance between rills, their depth, and how much of that each finer octave keeps.
const RILL_SIZE: f64 = 4.2;
const RILL_DEPTH: f64 = 0.8;
const RILL_PERSISTENCE: f64 = 0.42;
/// The size of crags, and how far they stand out.
const CRAG_SIZE: f64 = 2.4;
const CRAG_HEIGHT: f64 = 0.17;
/// It leaves the input alone from the first of these depths, so that the sea stays sea between nodes.
const SEABED: [f64; 2] = [-0.4, -0.05];
/// It stays in a river's bed, by the share of the ground that the bed leaves.
const IN_BED: [f64; 2] = [0.3, 0.0];
/// The size of the jitter's waves, how far they move a position, and their finer octaves.
const JITTER_SIZE: f64 = 18.0;
const JITTER_REACH: f64 = 0.8;
const JITTER_LACUNARITY: f64 = 3.0;
/// How many octaves it has, and their persistence, for each method.
const ISLAND_JITTER: (u32, f64) = (3, 0.36);
const RIVER_JITTER: (u32, f64) = (4, 0.25);

/// The cells that drain past where `flow` begins and where it is 1, and the power that it goes by.
const FLOW: [f64; 2] = [3.0, 3000.0];
const FLOW_EXPONENT: f64 = 0.15;
/// These are shares of the relief: the cut at which `wear` is a half, and how far the lowest land of
/// a world without a sea lies above the simulation's.
const HALF_WEAR: f64 = 0.05;
const LIFT: f64 = 0.05;
/// The slope on which water has half of its power to wear.
const HALF_SCOUR: f64 = 0.15;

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
    /// Carves valleys, rivers and lakes into the land above it. It reads metres, with the sea at 0,
    /// and stands once, in `height`. It fills the fields `water`, `discharge`, `wetness` and
    /// `sediment`, which steps below it can read. With version 2 it works on any land, endless too,
    /// and also fills `rock` and `scree`.
    /// With version 1 it needs an `Island`, `Islands`, a `Heightmap` or an `area`.
    pub struct Erode {}
    optional {
        /// 0 leaves the land as it was; at 1, water has shaped all of it.
        amount: f64 [Kind::Number(FRACTION)] = 1.0,
        /// Version 1 only: the cells across the largest island. Twice as many give finer valleys, in other
        /// places, and take three to four times as long.
        resolution: u32 [Kind::Whole(Limits::new(32.0, 2048.0, ""))] = 512,
        /// The slope at which hillsides settle. They get steeper only to keep the peaks' height.
        steepest: f64 [Kind::Number(Limits::new(5.0, 85.0, "°"))] = 50.0,
        /// The width of flat valley floors. 0 makes every valley a V.
        valleys: f64 [Kind::Number(Limits::new(0.0, 4.0, ""))] = 1.0,
        /// How far up the valleys water flows. 0 leaves all beds dry.
        rivers: f64 [Kind::Number(FRACTION)] = 0.5,
        /// How many lakes the valleys hold. With 0, there are only those that rivers end in.
        lakes: f64 [Kind::Number(FRACTION)] = 0.0,
        /// The size of what is added between its cells: crags, and rills or lumps of soil.
        detail: f64 [Kind::Number(Limits::new(0.0, 4.0, ""))] = 1.0,
        /// A field from 0, for soft rock that wears down, to 1, for hard rock that stands steep.
        hardness: Option<String> [Kind::Optional(&Kind::Field)] = None,
        /// Works on this rectangle instead, and fades to nothing at its border.
        area: Option<Area> [Kind::Optional(&Kind::Record(&Area::DESCRIPTION))] = None,
        /// Pins where the valleys run.
        seed: Option<u64> [Kind::Optional(&Kind::Seed)] = None,
        /// Version 2: the distance between its finest nodes. With none, it follows the size of the
        /// land's features. Half as much takes four times as long.
        cell: Option<f64> [Kind::Optional(&Kind::Number(Limits::new(0.01, 1e6, "m")))] = None,
        /// Version 2: a field that is 1 where the land must stay exactly as it is. Rivers go around.
        keep: Option<String> [Kind::Optional(&Kind::Field)] = None,
        /// Version 2: a field for the metres of rain in a year, from 0 to 10. With none, it is 1.
        rain: Option<String> [Kind::Optional(&Kind::Field)] = None,
        /// Version 2: how deep the soil lies. 0 gives sharp crests and much bare rock, and 1 round
        /// hills. With none, it is 0.4.
        soil: Option<f64> [Kind::Optional(&Kind::Number(FRACTION))] = None,
        /// Version 2: how far the sea has risen since the valleys were cut. It floods them, as bays
        /// and fjords, so the coast moves. With none, it has not.
        drown: Option<f64> [Kind::Optional(&Kind::Number(Limits::new(0.0, 1e5, "m")))] = None,
    }
    example "World(version: 2, height: [Noise(size: 500, range: (0, 190)), Island(radius: 560, inner: 0.1, floor: -12), Erode(cell: 6)])"
}

impl Lower for Erode {
    fn pattern(&self) -> Pattern {
        Pattern::pinned(self.seed)
    }

    fn lower(&self, cx: &mut Context<'_>, input: Id) -> Lowered<Id> {
        let Some(read) = self.read(cx, input)? else { return Ok(input) };
        let Read { surface, cell, bounds, .. } = read;
        let method = cx.globals.version.erosion();
        let land = match method {
            ErosionMethod::Islands => {
                let detail = detail(cx, &surface, cell)?;
                cx.math(Math::AddScaled, &[surface.ground, detail], &[self.detail * self.amount])
            }
            ErosionMethod::Rivers => {
                let relief = Outcrops::new(cx, &surface, read.grain)?.relief;
                cx.math(Math::AddScaled, &[surface.ground, relief], &[self.detail])
            }
        };
        let banked = cx.math(Math::Mix, &[surface.bed, land, surface.dry], &[]);
        let carved = match method {
            // A bed is only ever cut, so that it cannot build a dam.
            ErosionMethod::Islands => cx.math(Math::Min, &[banked, land], &[]),
            ErosionMethod::Rivers => banked,
        };
        let carved = read.height(cx, carved);
        let height = cx.math(Math::Mix, &[input, carved, surface.weight], &[]);
        Ok(cx.clamp(height, bounds))
    }

    fn role(&self) -> Option<Role> {
        Some(Role::Erosion)
    }

    fn is_simulated(&self) -> bool {
        true
    }

    fn fill(&self, cx: &mut Context<'_>, input: Id, field: Filled, before: Id) -> Lowered<Id> {
        let Some(read) = self.read(cx, input)? else { return Ok(before) };
        let Read { surface, cell, bounds, .. } = read;
        let own = match field {
            Filled::Inland => {
                let level = read.level(cx, input, surface.water);
                cx.within_bed(level)?
            }
            Filled::Lake => read.level(cx, input, surface.lake),
            Filled::Discharge => surface.discharge,
            Filled::Wetness => surface.wetness,
            Filled::Sediment | Filled::Deposits => surface.sediment,
            Filled::Rock | Filled::Scree => {
                let bare = Outcrops::new(cx, &surface, read.grain)?.bare;
                let own = if field == Filled::Rock {
                    bare
                } else {
                    cx.math(Math::Fade, &[surface.scree, bare], &[0.0])
                };
                cx.math(Math::Multiply, &[own, surface.weight], &[])
            }
            Filled::Flow => flow(cx, &surface, cell),
            Filled::Wear => {
                // It is the rock that is gone, and the power of the water that runs there now.
                let height = self.lower(cx, input)?;
                let cut = cx.math(Math::Subtract, &[input, height], &[]);
                let cut = cx.math(Math::Max, &[cut, Builder::ZERO], &[]);
                let cut = cx.math(
                    Math::Saturate,
                    &[cut],
                    &[libm::fmax(HALF_WEAR * (bounds.most - bounds.least), 1e-6)],
                );
                let slope = cx.math(Math::Length, &[surface.east, surface.south], &[]);
                let slope = cx.math(Math::Saturate, &[slope], &[HALF_SCOUR]);
                let flow = flow(cx, &surface, cell);
                let flow = cx.math(Math::Root, &[flow], &[]);
                let scour = cx.math(Math::Multiply, &[flow, slope], &[]);
                cx.math(Math::AddScaled, &[scour, cut], &[0.5])
            }
            Filled::Shelter => {
                let bed = cx.affine(surface.dry, -1.0, 1.0);
                cx.math(Math::Multiply, &[bed, surface.weight], &[])
            }
            Filled::Road | Filled::Rim => return Ok(before),
        };
        Ok(cx.greater(before, own))
    }
}

/// What erosion leaves at one position.
#[derive(Clone, Copy)]
struct Read {
    surface: Surface<Id>,
    /// The metres between its samples.
    cell: f64,
    /// The metres that its detail is measured in.
    grain: f64,
    /// Those of the height after it.
    bounds: Bounds,
    /// The height of the surface's 0.
    datum: f64,
}

impl Read {
    /// One of the surface's levels of water, as a height.
    fn level(&self, cx: &mut Context<'_>, input: Id, level: Id) -> Id {
        let height = self.height(cx, level);
        let dry = cx.dry();
        match cx.globals.version.erosion() {
            ErosionMethod::Islands => cx.math(Math::Pick, &[height, dry, level], &[]),
            // Where erosion fades, its water sinks into the input, and so ends in no wall.
            ErosionMethod::Rivers => {
                let faded = cx.math(Math::Mix, &[input, height, self.surface.weight], &[]);
                let present = cx.math(Math::Min, &[level, self.surface.weight], &[]);
                cx.math(Math::Pick, &[faded, dry, present], &[])
            }
        }
    }

    fn height(&self, cx: &mut Context<'_>, level: Id) -> Id {
        if self.datum == 0.0 { level } else { cx.affine(level, 1.0, self.datum) }
    }
}

impl Erode {
    /// `None` if nothing is eroded.
    fn read(&self, cx: &mut Context<'_>, input: Id) -> Lowered<Option<Read>> {
        let method = cx.globals.version.erosion();
        let Bounds { least, most } = cx.bounds(input);
        if !cx.globals.has_sea && self.drown.is_some() {
            let message = "there is no sea to drown the valleys; remove `drown`, or `sea: false`";
            return Err(cx.remark_on("drown", message.into()));
        }
        // Without a sea, all of the land is lifted above the simulation's.
        let datum = match method {
            ErosionMethod::Rivers if !cx.globals.has_sea => {
                libm::fmin((least - LIFT * (most - least)).floor(), 0.0)
            }
            ErosionMethod::Rivers => 0.0 - self.drown.unwrap_or(0.0),
            ErosionMethod::Islands => 0.0,
        };
        let before = Bounds { least: least - datum, most: most - datum };
        let is_idle = match method {
            ErosionMethod::Islands => self.refuse_newer(cx).map(|()| false)?,
            ErosionMethod::Rivers => before.most <= libm::fmax(before.least, 0.0),
        };
        if is_idle || self.amount == 0.0 {
            return Ok(None);
        }
        let erosion = cx.erosion_or(|cx| match method {
            ErosionMethod::Islands => self.islands(cx),
            ErosionMethod::Rivers => self.pyramid(cx, before, datum),
        })?;
        let cell = erosion.cell();
        let grain = erosion.grain();
        let jitter = jitter(cx, cell)?;
        let frame = cx.frame();
        let frame = cx.displaced(frame, jitter);
        let channels = erosion.bounds(before);
        let reader = cx.reader(|| erosion);
        let mut surface = Surface::from_channels(cx.read(reader, frame, channels.into_channels()));
        if let Some(keep) = &self.keep {
            let keep = cx.unit_field(keep)?;
            surface.weight = cx.math(Math::Fade, &[surface.weight, keep], &[0.0]);
        }
        let bounds = match method {
            ErosionMethod::Islands => before,
            ErosionMethod::Rivers => {
                let ashore =
                    cx.math(Math::Ramp, &[input], &SEABED.map(|depth| depth * cell + datum));
                // A river that runs along a cliff keeps its bed, or it would spill and rise again.
                let bed = cx.math(Math::Ramp, &[surface.dry], &IN_BED);
                let bed = cx.math(Math::Above, &[bed, surface.ground], &[0.0, -SEABED[1] * cell]);
                let ashore = cx.math(Math::Max, &[ashore, bed], &[]);
                surface.weight = cx.math(Math::Multiply, &[surface.weight, ashore], &[]);
                Bounds { least: channels.ground.least + datum, most: channels.ground.most + datum }
            }
        };
        Ok(Some(Read { surface, cell, grain, bounds, datum }))
    }

    fn refuse_newer(&self, cx: &Context<'_>) -> Lowered<()> {
        let stated = [
            ("cell", self.cell.is_some()),
            ("keep", self.keep.is_some()),
            ("rain", self.rain.is_some()),
            ("soil", self.soil.is_some()),
            ("drown", self.drown.is_some()),
        ];
        let Some((param, _)) = stated.into_iter().find(|(_, is_stated)| *is_stated) else {
            return Ok(());
        };
        Err(cx.remark_on(param, format!("`{param}` needs the erosion of version 2; add `version: 2` to the World, which changes its land")))
    }
}

fn flow(cx: &mut Context<'_>, surface: &Surface<Id>, cell: f64) -> Id {
    let root = cx.math(Math::Power, &[surface.discharge], &[FLOW_EXPONENT]);
    cx.math(
        Math::Unit,
        &[root],
        &FLOW.map(|cells| libm::pow(cells * cell * cell * RUNOFF, FLOW_EXPONENT)),
    )
}

/// Version 1's rills and crags, between the erosion's samples.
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
    let (octaves, persistence) = match cx.globals.version.erosion() {
        ErosionMethod::Islands => ISLAND_JITTER,
        ErosionMethod::Rivers => RIVER_JITTER,
    };
    let settings = Settings::default()
        .size(JITTER_SIZE * cell)
        .octaves(octaves)
        .lacunarity(JITTER_LACUNARITY)
        .persistence(persistence)
        .period(cx.period_above().unwrap_or_default());
    let fractal = Fractal::new(settings, [-JITTER_REACH * cell, JITTER_REACH * cell]);
    Ok([cx.fractal(1, &fractal)?, cx.fractal(2, &fractal)?])
}
