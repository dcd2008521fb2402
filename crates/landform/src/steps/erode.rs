use crate::build::{Context, Lower, Pattern, Role};
use crate::schema::{FRACTION, Kind, LENGTH, Limits, POSITION, record};
use landform_core::engine::{Engine, Parameters, Rectangle};
use landform_core::lowering::{Filled, Lowered};
use landform_core::program::Id;

record! {
    /// A rectangle.
    pub struct Area {
        /// The width, or (width, depth).
        extent: [f64; 2] [Kind::PerAxis(LENGTH)],
    }
    optional {
        /// The centre, as (x, z).
        center: [f64; 2] [Kind::Pair(POSITION)] = [0.0, 0.0],
    }
}

record! {
    /// Cuts valleys, rivers and lakes into the land that the steps above make. It reads metres,
    /// with the sea at 0, and can appear once, in `height`. It fills the fields `water`,
    /// `discharge`, `current`, `wetness`, `sediment`, `rock` and `scree`, and from version 3 `bars`,
    /// `floodplain`, `marsh` and `ice`, which steps below it can
    /// read. It works on any land, endless too, except that with version 1 it needs an `Island`,
    /// `Islands`, a `Heightmap` or an `area`.
    pub struct Erode {}
    optional {
        /// How deep it cuts. 0 leaves the land as it was, and at 1 water has shaped all of it. The
        /// default is 1, but from version 3 it is 0.2 on land that starts from an imported map, and 0.8 on
        /// `Plates`.
        amount: Option<f64> [Kind::Optional(&Kind::Number(FRACTION))] = None,
        /// Version 1 only: the cells across the largest island. Twice as many give finer valleys, in other
        /// places, and take three to four times as long.
        resolution: u32 [Kind::Whole(Limits::new(32.0, 2048.0, ""))] = 512,
        /// The slope at which hillsides settle. They are steeper only where the land above is.
        steepest: f64 [Kind::Number(Limits::new(5.0, 85.0, "°"))] = 50.0,
        /// The width of flat valley floors. 0 makes every valley a V.
        valleys: f64 [Kind::Number(Limits::new(0.0, 4.0, ""))] = 1.0,
        /// How far up the valleys water flows. 0 leaves all beds dry.
        rivers: f64 [Kind::Number(FRACTION)] = 0.5,
        /// How many lakes the valleys hold. With 0, only deep hollows hold any.
        lakes: f64 [Kind::Number(FRACTION)] = 0.0,
        /// The strength of the detail added between grid cells: crags, and rills or lumps of soil.
        detail: f64 [Kind::Number(Limits::new(0.0, 4.0, ""))] = 1.0,
        /// A field from 0, for soft rock that wears down, to 1, for hard rock that stands steep. By default
        /// it comes from `Plates`.
        hardness: Option<String> [Kind::Optional(&Kind::Field)] = None,
        /// Works on this rectangle instead, and fades to nothing at its border.
        area: Option<Area> [Kind::Optional(&Kind::Record(&Area::DESCRIPTION))] = None,
        /// Pins where the valleys run.
        seed: Option<u64> [Kind::Optional(&Kind::Seed)] = None,
        /// From version 2: the cell size of the finest grid. By default it follows the size of the
        /// land's features. Halving it takes four times as long.
        cell: Option<f64> [Kind::Optional(&Kind::Number(Limits::new(0.01, 1e6, "m")))] = None,
        /// From version 2: a field that is 1 where the land must stay exactly as it is. Rivers go around.
        keep: Option<String> [Kind::Optional(&Kind::Field)] = None,
        /// From version 2: a field for the metres of rain in a year, from 0 to 10. The default is 1
        /// everywhere, or from version 3 that of a `Climate` above.
        rain: Option<String> [Kind::Optional(&Kind::Field)] = None,
        /// From version 2: how deep the soil lies. 0 gives sharp crests and much bare rock, and 1 round
        /// hills. The default is 0.4.
        soil: Option<f64> [Kind::Optional(&Kind::Number(FRACTION))] = None,
        /// From version 2: how far the sea has risen since the valleys were cut. It floods them, as bays
        /// and fjords, so the coast moves. By default it has risen only where there were `glaciers`.
        drown: Option<f64> [Kind::Optional(&Kind::Number(Limits::new(0.0, 1e5, "m")))] = None,
        /// From version 3: the length of the largest features. By default that of the noise or the map
        /// that the land starts from, half that of `Plates`, or else 4096 m.
        size: Option<f64> [Kind::Optional(&Kind::Number(Limits::new(4.0, 1e8, "m")))] = None,
        /// From version 3: how much ice has shaped the land, with troughs, cirques, horns and fjords. Above 0,
        /// glaciers still lie in the highest valleys, and fill the field `ice`.
        glaciers: f64 [Kind::Number(FRACTION)] = 0.0,
        /// From version 3: the height above which snow feeds those glaciers. By default it follows a `Climate`
        /// above, or else lies at about three fifths of the land's relief.
        snow_line: Option<f64> [Kind::Optional(&Kind::Number(Limits::new(-1e8, 1e8, "m")))] = None,
    }
    example "World(version: 3, height: [Noise(size: 500, range: (0, 190)), Island(radius: 560, inner: 0.1, floor: -12), Erode(cell: 6)])"
}

impl Lower for Erode {
    fn pattern(&self) -> Pattern {
        Pattern::pinned(self.seed)
    }

    fn lower(&self, cx: &mut Context<'_>, input: Id) -> Lowered<Id> {
        engine(cx)?.height(cx, &self.parameters(), input)
    }

    fn role(&self) -> Option<Role> {
        Some(Role::Erosion)
    }

    fn is_simulated(&self) -> bool {
        true
    }

    fn fill(&self, cx: &mut Context<'_>, input: Id, field: Filled, before: Id) -> Lowered<Id> {
        let engine = engine(cx)?;
        Ok(match engine.field(cx, &self.parameters(), input, field)? {
            None => before,
            Some(own) if engine.takes_in_water() => own,
            Some(own) => cx.max_field(before, own),
        })
    }
}

/// The erosion engine of the recipe's version, or an error if this build lacks it.
fn engine(cx: &Context<'_>) -> Lowered<&'static dyn Engine> {
    cx.globals.version.engine().ok_or_else(|| {
        cx.error(format!(
            "Erode in a recipe of version {} needs the feature `legacy` of landform; turn that on, or move the recipe to the newest version, which changes its land",
            cx.globals.version as u32
        ))
    })
}

impl Erode {
    fn parameters(&self) -> Parameters<'_> {
        Parameters {
            amount: self.amount,
            size: self.size,
            resolution: self.resolution,
            steepest: self.steepest,
            valleys: self.valleys,
            rivers: self.rivers,
            lakes: self.lakes,
            detail: self.detail,
            hardness: self.hardness.as_deref(),
            area: self.area.as_ref().map(|&Area { center, extent }| Rectangle { center, extent }),
            cell: self.cell,
            keep: self.keep.as_deref(),
            rain: self.rain.as_deref(),
            soil: self.soil,
            drown: self.drown,
            glaciers: self.glaciers,
            snow_line: self.snow_line,
        }
    }
}
