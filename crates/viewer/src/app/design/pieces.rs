//! Pieces: the landforms, water and roads that a designer places, and the steps that make each.

use super::canvas::{Point, between, distance};
use super::pads;
use crate::app::Document;
use crate::app::edits::{StepLocation, insert, kind_of, new_place, parse_step, values_before};
use crate::app::gauges::metres;
use crate::app::tools::Piece;
use crate::values::round_within;
use landform::recipe::{Action, Band, Color, Condition, Polygon, Rectangle, Step};
use landform::{Recipe, World};

/// Where a piece goes.
pub(super) struct Placement {
    pub points: Vec<Point>,
    /// The piece's radius, or for a path the radius that a round piece would have here.
    pub size: f64,
    /// The height at the first point.
    pub ground: f64,
}

impl Piece {
    pub(super) const ALL: [Self; 11] = [
        Self::Island,
        Self::Mountain,
        Self::Ridge,
        Self::Plateau,
        Self::Valley,
        Self::Hollow,
        Self::Bay,
        Self::Pad,
        Self::Lake,
        Self::River,
        Self::Road,
    ];

    pub(super) fn help(self) -> &'static str {
        match self {
            Self::Island => "Lifts land out of the sea",
            Self::Mountain => "A peak",
            Self::Ridge => "A range of mountains along a line",
            Self::Plateau => "High ground within an outline",
            Self::Valley => "Low ground along a line",
            Self::Hollow => "A basin, or on a peak a crater",
            Self::Bay => "Lets the sea in",
            Self::Pad => "Level ground for a village, which erosion spares",
            Self::Lake => "Water at the height of the ground there",
            Self::River => "Water along a line, from its source down",
            Self::Road => "It finds its own way between your points",
        }
    }

    /// The fewest points that the piece needs. One that needs more than one is drawn as a path.
    pub(super) fn min_points(self) -> usize {
        match self {
            Self::Plateau => 3,
            Self::Ridge | Self::Valley | Self::River | Self::Road => 2,
            _ => 1,
        }
    }

    pub(super) fn needs_land(self) -> bool {
        !matches!(self, Self::Island | Self::Mountain | Self::Ridge | Self::Plateau)
    }

    /// The piece's default size, for a view of this width.
    pub(super) fn size(self, view: f64) -> f64 {
        view * match self {
            Self::Island => 0.36,
            Self::Mountain => 0.2,
            Self::Ridge | Self::Plateau => 0.15,
            Self::Bay => 0.1,
            Self::Valley | Self::Hollow => 0.06,
            Self::Lake => 0.05,
            Self::Pad | Self::River | Self::Road => 0.03,
        }
    }

    /// The piece's step, for land that lies between these heights. The proportions are tuned by
    /// eye.
    fn step(
        self,
        Placement { points, size, ground }: &Placement,
        [low, high]: [f64; 2],
        level: f64,
    ) -> Step {
        let round = |value: f64| round_within(value, value / 30.0);
        let part = |share: f64| round(share * size);
        let list: Vec<_> = points.iter().map(|[x, z]| format!("({x}, {z})")).collect();
        let center = format!("center: {}", list[0]);
        let path = format!("points: [{}]", list.join(", "));
        let circle = |radius: f64, blend: f64, value: f64, ragged: f64| {
            format!(
                "Circle({center}, radius: {}, blend: {}, value: {}, ragged: {ragged})",
                part(radius),
                part(blend),
                round(value)
            )
        };
        let lift = (-ground).max(0.0);
        parse_step(&match self {
            Self::Island => circle(0.55, 0.85, (-low).max(0.0) + 0.025 * size, 0.3),
            Self::Mountain => circle(0.0, 1.0, lift + 0.5 * size, 0.15),
            Self::Hollow => circle(0.3, 0.7, -0.7 * size, 0.12),
            Self::Bay => circle(0.5, 1.1, -(ground.midpoint(high).max(0.0) + 0.04 * size), 0.2),
            Self::Pad => format!("Circle({center}, radius: {0}, blend: {0})", part(1.0)),
            Self::Ridge => format!(
                "Line({path}, blend: {}, value: {}, ragged: 0.15)",
                part(1.0),
                round(lift + 0.5 * size)
            ),
            Self::Valley => {
                format!("Line({path}, blend: {}, value: {}, ragged: 0.15)", part(1.0), part(-0.25))
            }
            Self::Plateau => format!(
                "Polygon({path}, blend: {}, value: {}, ragged: 0.25)",
                part(0.25),
                round(lift + 0.17 * size)
            ),
            Self::Lake => format!(
                "Lake({center}, radius: {}, level: {}, depth: {}, ragged: 0.45)",
                part(1.0),
                level,
                part(0.05)
            ),
            Self::River => format!("River({path}, width: {}, meander: 0.7)", part(0.1)),
            Self::Road => format!("Road({path}, steepest: 10)"),
        })
    }

    /// Adds the piece to the recipe. Returns the step that has its handles, or `None` if it was
    /// refused.
    pub(super) fn place(
        self,
        document: &mut Document,
        placement: &Placement,
    ) -> Option<StepLocation> {
        let name = match self {
            Self::Lake | Self::River | Self::Road => format!("{self:?}"),
            _ => "Circle".into(),
        };
        let mut place = new_place(&document.world, None, &name);
        let around = values_before(&document.world, &place, placement.points[0], placement.size);
        let level = level(document.world.recipe(), placement.ground);
        let step = self.step(placement, around, level);
        let world = document.world.clone();
        let is_placed = document.change(|recipe| match self {
            Self::Pad => place = pads::add(recipe, step, level),
            Self::Road => {
                insert(recipe, &place, step);
                show_road(recipe, &world);
            }
            _ => insert(recipe, &place, step),
        });
        is_placed.then_some(place)
    }

    /// Adjusts the drawn points to the land: a road's ends are moved out of the water.
    pub(super) fn fit(self, land: &World, drawn: &[Point]) -> Vec<Point> {
        let fitted = (self == Self::Road).then(|| ashore(land, drawn.into()));
        fitted.filter(|points| points.len() > 1).unwrap_or_else(|| drawn.into())
    }
}

/// What a designer would call the step at a place, judged by what it does to some land.
pub(super) fn describe(land: &World, place: &StepLocation) -> String {
    let recipe = land.recipe();
    let Some(step) = place.step(recipe) else { return String::new() };
    let kind = kind_of(step).name;
    if let Some(field) = &place.stack {
        return match pads::height(recipe, place) {
            Some(height) => format!("Pad “{field}” at {}", metres(height)),
            None => format!("{kind} in “{field}”"),
        };
    }
    let (name, value) = match &step.action {
        Action::Circle(circle) => {
            let height = f64::from(land.height_at(circle.center[0], circle.center[1]));
            let name = match circle.value > 0.0 {
                true if circle.radius == 0.0 => "Mountain",
                true if height < circle.value => "Island",
                true => "Hill",
                false if height < 0.0 => "Bay",
                false => "Hollow",
            };
            (name, circle.value)
        }
        Action::Line(line) => {
            let values = line.values.iter().copied();
            let value = values.max_by(|a, b| a.abs().total_cmp(&b.abs())).unwrap_or(line.value);
            (if value > 0.0 { "Ridge" } else { "Valley" }, value)
        }
        Action::Polygon(Polygon { value, .. }) | Action::Rectangle(Rectangle { value, .. }) => {
            (if *value > 0.0 { "Plateau" } else { "Basin" }, *value)
        }
        Action::LakeStep(lake) => return format!("Lake at {}", metres(lake.level)),
        _ => return kind.into(),
    };
    format!("{name}, {} {}", metres(value.abs()), if value > 0.0 { "high" } else { "deep" })
}

/// A height for a lake or a pad, which the sea does not flood.
fn level(recipe: &Recipe, ground: f64) -> f64 {
    round_within(if recipe.sea { ground.max(2.0) } else { ground }, 1.0)
}

pub(in crate::app) fn show_road(recipe: &mut Recipe, world: &World) {
    show_field(recipe, world, "road", Color::rgb(0xb9a582));
}

/// Gives a field a band, unless one reads it already. Only the bands of water come before it.
/// A recipe with no bands gets those that its `world` has.
pub(super) fn show_field(recipe: &mut Recipe, world: &World, field: &str, color: Color) {
    let reads =
        |band: &Band, fields: &[&str]| band.when.iter().any(|own| fields.contains(&&*own.field));
    if recipe.bands.is_empty() {
        recipe.bands = world.bands().to_vec();
    }
    if recipe.bands.iter().any(|band| band.name == field || reads(band, &[field])) {
        return;
    }
    let is_water = |band: &Band| {
        reads(band, &["river", "lake", "water"]) || band.below.is_some_and(|below| below <= 0.0)
    };
    let index =
        recipe.bands.iter().take_while(|band| is_water(band)).count().min(recipe.bands.len() - 1);
    let band = Band::new(field, color).when([Condition::new(field).above(0.6).blend(0.6)]);
    recipe.bands.insert(index, band);
}

/// Puts a lake or a pad at the height of the ground that it has been moved to.
pub(super) fn settle(recipe: &mut Recipe, place: &StepLocation, ground: f64) {
    let level = level(recipe, ground);
    if let Some(Action::LakeStep(lake)) = place.step_mut(recipe).map(|step| &mut step.action) {
        lake.level = level;
    }
    pads::set_height(recipe, place, level);
}

/// A road's points, with each end that lies in the sea or a lake moved back to the shore.
fn ashore(world: &World, mut points: Vec<Point>) -> Vec<Point> {
    /// A road stops this many metres from the water, which leaves room for its verge.
    const MARGIN: f64 = 6.0;
    const LOOKS: u32 = 512;
    let is_dry = |[x, z]: Point| world.water_level_at(x, z).is_none();
    for _ in 0..2 {
        if let Some(dry) = points.iter().rposition(|&at| is_dry(at))
            && let Some(&wet) = points.get(dry + 1)
        {
            let from = points[dry];
            let mut shares = (0..LOOKS).rev().map(|look| f64::from(look) / f64::from(LOOKS));
            let shore = shares.find(|&share| is_dry(between(from, wet, share))).unwrap_or(0.0);
            let share = shore - MARGIN / distance(from, wet);
            points.truncate(dry + 1);
            points.extend(
                (share > 0.0).then(|| between(from, wet, share).map(|at| round_within(at, 0.5))),
            );
        }
        points.reverse();
    }
    points
}

/// The heading of a road that passes near a place, and its middle there.
pub(in crate::app) fn road_near(world: &World, at: Point, within: f64) -> Option<(Point, f64)> {
    let [from, to] = [-within, within].map(|by| at.map(|part| part + by));
    let roads = world.roads(from, to).ok()?;
    let pieces = roads.iter().flat_map(|road| road.points.windows(2));
    let flat = |[x, _, z]: [f64; 3]| [x, z];
    let nearest =
        pieces.min_by(|a, b| distance(flat(a[0]), at).total_cmp(&distance(flat(b[0]), at)))?;
    let [here, next] = [nearest[0], nearest[1]].map(flat);
    let heading = (next[0] - here[0]).atan2(here[1] - next[1]).to_degrees().rem_euclid(360.0);
    (distance(here, at) < within).then_some((here, heading))
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "// Mine\nWorld(version: 3, height: [\n    Noise(size: 900, range: (40, 60)), // the plain\n    Erode(cell: 32),\n])\n";

    fn placement(piece: Piece) -> Placement {
        let points = [[0.0, 0.0], [300.0, 0.0], [0.0, 300.0]];
        Placement {
            points: points[..piece.min_points()].into(),
            size: piece.size(2000.0),
            ground: 46.0,
        }
    }

    #[test]
    fn each_piece_changes_the_land_where_it_is_put_and_removing_it_gives_the_recipe_back() {
        let cases = [2, 3].into_iter().flat_map(|version| Piece::ALL.map(|piece| (version, piece)));
        for (version, piece) in cases {
            let text = TEXT.replace("version: 3", &format!("version: {version}"));
            // Each piece erodes the land anew, which costs far more on endless land.
            let text = text.replace("cell: 32", "cell: 32, area: (extent: 8000)");
            let world = World::from_ron(&text).unwrap();
            let mut document = Document::new(&world, "");
            let place = piece.place(&mut document, &placement(piece)).unwrap();
            assert!(
                ["// Mine", "// the plain"]
                    .iter()
                    .all(|comment| document.world.text().contains(comment))
            );
            let rise = document.world.height_at(20.0, 0.0) - world.height_at(20.0, 0.0);
            match piece {
                Piece::Island | Piece::Mountain | Piece::Ridge | Piece::Plateau => {
                    assert!(rise > 5.0, "{piece:?} {rise}")
                }
                Piece::Valley | Piece::Hollow | Piece::Bay => {
                    assert!(rise < -5.0, "{piece:?} {rise}")
                }
                Piece::Pad => assert_eq!(document.world.height_at(20.0, 0.0), 46.0),
                // As a part of the erosion's network, it follows its line to within half a cell.
                Piece::River if version == 3 => {
                    let is_crossed = |world: &World| {
                        (-16..=16).any(|z| world.water_level_at(60.0, z.into()).is_some())
                    };
                    assert!(is_crossed(&document.world) && !is_crossed(&world));
                }
                Piece::Lake | Piece::River => {
                    assert!(document.world.water_level_at(1.0, 0.0).is_some(), "{piece:?}")
                }
                Piece::Road => assert_eq!(document.world.field_at("road", 1.0, 0.0).unwrap(), 1.0),
            }
            document.change(|recipe| pads::remove_step(recipe, &place));
            let [left, before] = [&document.world, &world]
                .map(|world| (&world.recipe().height, &world.recipe().fields));
            assert_eq!(left, before, "{piece:?}");
        }
    }

    #[test]
    fn water_goes_above_erode_where_that_takes_it_in_and_a_road_goes_last() {
        for (version, order) in [
            (2, ["Noise", "Circle", "Erode", "Lake", "River", "Road"]),
            (3, ["Noise", "Circle", "Lake", "River", "Erode", "Road"]),
        ] {
            let text = TEXT.replace("version: 3", &format!("version: {version}"));
            let mut document = Document::new(&World::from_ron(&text).unwrap(), "");
            for piece in [Piece::Road, Piece::River, Piece::Lake, Piece::Mountain] {
                piece.place(&mut document, &placement(piece)).unwrap();
            }
            let steps = &document.world.recipe().height;
            assert_eq!(Vec::from_iter(steps.iter().map(|step| kind_of(step).name)), order);
            assert_eq!(document.world.warnings(), []);
        }
    }

    #[test]
    fn a_handle_has_the_name_of_its_piece() {
        use Piece::*;
        let plain = TEXT.replace("    Erode(cell: 32),\n", "");
        for piece in [Island, Mountain, Ridge, Plateau, Valley, Hollow, Bay, Pad, Lake] {
            let range = match piece {
                Island => "-60, -40",
                Hollow => "400, 600",
                _ => "40, 60",
            };
            let world = World::from_ron(&plain.replace("40, 60", range)).unwrap();
            let mut document = Document::new(&world, "");
            let place = piece.place(&mut document, &placement(piece)).unwrap();
            let name = describe(&document.world, &place);
            assert!(name.starts_with(&format!("{piece:?}")), "{piece:?} is called {name}");
        }
    }

    #[test]
    fn a_road_that_is_drawn_into_a_lake_ends_at_its_shore() {
        let text = "World(version: 3, height: [Constant(value: 20), Lake(radius: 200, level: 19)])";
        let mut document = Document::new(&World::from_ron(text).unwrap(), "");
        let drawn = [[10.0, 0.0], [600.0, 0.0], [0.0, 600.0], [0.0, 50.0], [0.0, 0.0]];
        let points = Piece::Road.fit(&document.world, &drawn);
        assert_eq!(points[1..3], drawn[1..3]);
        for end in [points[0], points[3]] {
            let is_wet = |[x, z]: Point| document.world.water_level_at(x, z).is_some();
            let beyond = between(end, [0.0; 2], 10.0 / distance(end, [0.0; 2]));
            assert!(!is_wet(end) && is_wet(beyond), "{points:?}");
        }
        Piece::Road.place(&mut document, &Placement { points, size: 60.0, ground: 20.0 }).unwrap();
        assert_eq!(document.world.roads([-1e3; 2], [1e3; 2]).unwrap().len(), 1);
    }

    #[test]
    fn a_pad_joins_what_erosion_already_keeps() {
        let text = TEXT.replace("Erode(", "Erode(keep: \"mine\", ").replace(
            "height:",
            "fields: {\"mine\": [Circle(center: (900, 0), radius: 99)]}, height:",
        );
        let world = World::from_ron(&text).unwrap();
        let mut document = Document::new(&world, "");
        Piece::Pad.place(&mut document, &placement(Piece::Pad));
        assert_eq!(document.world.height_at(0.0, 0.0), 46.0);
        assert_eq!(document.world.height_at(900.0, 0.0), world.height_at(900.0, 0.0));
    }
}
