//! Sculpting the height and painting fields, into [sketches](crate::sketch).

use super::canvas::{Point, between, distance};
use super::pieces::show_field;
use crate::app::Document;
use crate::app::edits::{Stack, StepLocation, insert, new_place, steps};
use crate::app::tools::Brush;
use crate::sketch::{Sketch, is_sketch};
use crate::values::round_within;
use landform::recipe::{Action, Color, Map};
use landform::{Grid, World};

/// Dabs lie this share of the radius apart along a stroke.
const SPACING: f64 = 0.25;
const DABS_A_SECOND: f64 = 10.0;
/// The most dabs in one frame, which is enough for the finest brush to cross the map.
const MAX_DABS: f64 = 6000.0;
/// Dabs are applied in groups of this many, since each sample of a group's window visits every dab.
const MAX_DABS_PER_PASS: usize = 32;
/// The height that a dab of full strength adds, as a fraction of its radius.
const DAB_HEIGHT: f64 = 0.1;
/// A sketch fades out over these many samples, so that its edge is no cliff.
const FADE: f64 = 12.0;

#[derive(Clone, Copy)]
pub(super) struct Tip {
    pub radius: f64,
    /// Strength from 0 to 1.
    pub strength: f64,
}

impl Brush {
    /// The brush that Shift turns this one into.
    pub(super) fn opposite(&self) -> Self {
        match self {
            Self::Raise => Self::Lower,
            Self::Lower => Self::Raise,
            Self::Smooth => Self::Smooth,
            Self::Paint(field) => Self::Erase(field.clone()),
            Self::Erase(field) => Self::Paint(field.clone()),
        }
    }

    pub(super) fn field(&self) -> Stack {
        match self {
            Self::Paint(field) | Self::Erase(field) => Some(field.clone()),
            Self::Raise | Self::Lower | Self::Smooth => None,
        }
    }
}

/// One drag of the brush, which paints a row of round dabs into a sketch.
pub(super) struct Stroke {
    brush: Brush,
    tip: Tip,
    sketch: Sketch,
    /// The sketch's step, and its file once it has one.
    place: StepLocation,
    file: Option<String>,
    last: Point,
    /// Dabs that accumulate with time, so that a still pointer keeps painting.
    due: f64,
}

impl Stroke {
    pub fn begin(document: &Document, brush: Brush, tip: Tip, at: Point) -> Self {
        let end = new_place(&document.world, brush.field(), "Heightmap");
        let (place, file, sketch) = match reusable(document, &end, at, tip.radius) {
            Some((place, file, sketch)) => (place, Some(file), sketch),
            None => (end, None, blank(&document.world.recipe().map, at, tip.radius)),
        };
        Self { brush, tip, sketch, place, file, last: at, due: 2.0 }
    }

    /// Continues the stroke to a point, `seconds` after the last call.
    pub fn extend(&mut self, document: &mut Document, to: Point, seconds: f64) {
        self.due += seconds * DABS_A_SECOND;
        let moved = distance(self.last, to) / (SPACING * self.tip.radius);
        let count = moved.max(self.due).min(MAX_DABS).floor();
        if count == 0.0 {
            return;
        }
        self.due = 0.0;
        let from = self.last;
        let places: Vec<_> =
            (1..=count as usize).map(|dab| between(from, to, dab as f64 / count)).collect();
        let mut rest = &places[..];
        // Where the stroke leaves its sketch, it goes on in another.
        while let [first, others @ ..] = rest {
            if !suits(&self.sketch, *first, self.tip.radius) {
                *self = Self {
                    due: 0.0,
                    ..Self::begin(document, self.brush.clone(), self.tip, *first)
                };
            }
            let fits = |at: &&Point| suits(&self.sketch, **at, self.tip.radius);
            let (run, later) = rest.split_at(1 + others.iter().take_while(fits).count());
            run.chunks(MAX_DABS_PER_PASS).for_each(|some| _ = self.dab(&document.world, some));
            if !self.store(document) {
                break;
            }
            rest = later;
        }
        self.last = to;
    }

    /// The samples that some dabs can reach, and the column and row of the first.
    fn window(&self, places: &[Point]) -> Option<(Grid, [usize; 2])> {
        let grid = self.sketch.grid()?;
        let end = |axis: usize, pick: fn(f64, f64) -> f64, by: f64| {
            let at = places.iter().map(|at| at[axis]).fold(places[0][axis], pick) + by;
            (((at - grid.origin()[axis]) / grid.spacing()) as usize).min(Sketch::SIDE - 1)
        };
        let reach = 1.5 * self.tip.radius;
        let first = [0, 1].map(|axis| end(axis, f64::min, -reach));
        let size = [0, 1].map(|axis| end(axis, f64::max, reach) + 1 - first[axis]);
        Some((grid.window(first.map(|index| index as i64), size).ok()?, first))
    }

    fn dab(&mut self, world: &World, places: &[Point]) -> Option<()> {
        let (grid, first) = self.window(places)?;
        let Tip { radius, strength } = self.tip;
        let is_additive = matches!(self.brush, Brush::Raise | Brush::Lower);
        let now = if is_additive { vec![0.0; grid.count()] } else { self.values(world, &grid) };
        let [width, _] = grid.size();
        let goal = match self.brush {
            Brush::Raise => vec![(DAB_HEIGHT * radius) as f32; now.len()],
            Brush::Lower => vec![(-DAB_HEIGHT * radius) as f32; now.len()],
            Brush::Smooth => blurred(&now, width, (0.4 * radius / grid.spacing()).ceil() as usize),
            Brush::Paint(_) => now.iter().map(|value| value.max(1.0)).collect(),
            Brush::Erase(_) => now.iter().map(|value| value.min(0.0)).collect(),
        };
        for (index, (now, goal)) in now.iter().zip(goal).enumerate() {
            let at = grid.position(index % width, index / width);
            let touch = |&dab: &Point| {
                strength * (1.0 - (distance(at, dab) / radius).powi(2)).max(0.0).powi(2)
            };
            let share = match is_additive {
                true => places.iter().map(touch).sum(),
                false => 1.0 - places.iter().map(|dab| 1.0 - touch(dab)).product::<f64>(),
            };
            let [column, row] = [first[0] + index % width, first[1] + index / width];
            let inset = column.min(row).min(Sketch::SIDE - 1 - column.max(row));
            let fade = (inset as f64 / FADE).min(1.0);
            self.sketch.values[row * Sketch::SIDE + column] += (share * fade) as f32 * (goal - now);
        }
        Some(())
    }

    /// The stack's present values on a grid, before any erosion.
    fn values(&self, world: &World, grid: &Grid) -> Vec<f32> {
        let mut values = vec![0.0; grid.count()];
        if let Some((world, channel)) =
            new_place(world, self.brush.field(), "Heightmap").before(world)
        {
            let shape = world.preview(&world.unbaked_shader_data());
            // Outside the world they stay 0.
            let _ = shape
                .sampler(&[channel])
                .and_then(|sampler| sampler.fill(grid, &mut [&mut values]));
        }
        values
    }

    /// Writes the sketch into the document, and returns whether the change was accepted.
    fn store(&mut self, document: &mut Document) -> bool {
        let Some(raster) = self.sketch.raster() else { return false };
        let name = self.sketch.name();
        let world = document.world.clone();
        document.add_sketch(name.clone(), raster);
        let is_stored = document.change(|recipe| {
            match self.place.step_mut(recipe).map(|step| &mut step.action) {
                Some(Action::Heightmap(step)) if Some(&step.file) == self.file.as_ref() => {
                    step.file.clone_from(&name);
                    step.sketch = true;
                }
                _ => {
                    if let Some(field) = self
                        .place
                        .stack
                        .as_ref()
                        .filter(|field| !recipe.fields.contains_key(*field))
                    {
                        recipe.fields.insert(field.clone(), Vec::new());
                        show_field(recipe, &world, field, Color::rgb(0xa9784c));
                    }
                    insert(recipe, &self.place, self.sketch.step(&name).into());
                }
            }
        });
        document.forget_sketches();
        if is_stored {
            self.file = Some(name);
        }
        is_stored
    }
}

/// An existing sketch that covers a place finely enough, and that no later step scales or moves.
fn reusable(
    document: &Document,
    end: &StepLocation,
    at: Point,
    radius: f64,
) -> Option<(StepLocation, String, Sketch)> {
    let above = &steps(document.world.recipe(), &end.stack)?[..end.index];
    for (index, step) in above.iter().enumerate().rev().filter(|(_, step)| !step.muted) {
        match &step.action {
            Action::Heightmap(own) if is_sketch(own) && step.mask.is_none() => {
                let sketch = Sketch::of(own, document.sketch(&own.file)?)?;
                if suits(&sketch, at, radius) {
                    return Some((
                        StepLocation { stack: end.stack.clone(), index },
                        own.file.clone(),
                        sketch,
                    ));
                }
            }
            Action::Circle(_) | Action::Rectangle(_) | Action::Polygon(_) | Action::Line(_) => {}
            _ if step.mask.is_some() => {}
            _ => break,
        }
    }
    None
}

fn suits(sketch: &Sketch, at: Point, radius: f64) -> bool {
    let room = sketch.width() / 2.0 - FADE * sketch.spacing - radius;
    2.0 * sketch.spacing <= radius
        && (0..2).all(|axis| (at[axis] - sketch.center[axis]).abs() < room)
}

/// A new sketch that covers the map and its surroundings, unless the brush is too fine for that or
/// too far off.
fn blank(map: &Map, at: Point, radius: f64) -> Sketch {
    let whole = Sketch::blank(map.center, 1.5 * map.extent);
    if suits(&whole, at, radius) {
        return whole;
    }
    let width = (64.0 * radius).log2().floor().exp2();
    Sketch::blank(at.map(|part| round_within(part, width / 50.0)), width)
}

/// A box blur with a radius of `reach` samples.
fn blurred(values: &[f32], width: usize, reach: usize) -> Vec<f32> {
    // Each pass blurs the rows, and makes them columns.
    let pass = |values: &[f32], width: usize| {
        let mean = |column: usize, row: &[f32]| {
            let near = &row[column.saturating_sub(reach)..(column + reach + 1).min(width)];
            near.iter().sum::<f32>() / near.len() as f32
        };
        let columns =
            (0..width).flat_map(|column| values.chunks(width).map(move |row| mean(column, row)));
        columns.collect::<Vec<_>>()
    };
    pass(&pass(values, width), values.len() / width)
}

#[cfg(test)]
impl Document {
    fn brush_for_test(&mut self, brush: Brush, radius: f64, [from, to]: [Point; 2]) {
        let mut stroke = Stroke::begin(self, brush, Tip { radius, strength: 1.0 }, from);
        for step in 0..=4 {
            stroke.extend(self, between(from, to, f64::from(step) / 4.0), 0.1);
        }
        self.end_gesture();
        assert!(self.refusal.is_none() || !self.is_built(), "{:?}", self.refusal);
    }

    pub fn raise_for_test(&mut self, at: Point) {
        self.brush_for_test(Brush::Raise, 200.0, [at; 2]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn document(height: &str) -> Document {
        let bands = r##"[(name: "land", color: "#507030")]"##;
        Document::new(
            &World::from_ron(&format!("World(version: 3, height: [{height}], bands: {bands})"))
                .unwrap(),
            "",
        )
    }

    #[test]
    fn strokes_share_a_sketch_change_only_what_they_touch_and_are_one_undo_each() {
        let mut document = document("Constant(value: 10)");
        document.brush_for_test(Brush::Raise, 100.0, [[0.0, 0.0], [800.0, 0.0]]);
        document.brush_for_test(Brush::Lower, 100.0, [[0.0, 500.0], [800.0, 500.0]]);
        let heights = |document: &Document| {
            [0.0, 250.0, 500.0].map(|z| document.world.height_at(400.0, z) - 10.0)
        };
        let [raised, untouched, lowered] = heights(&document);
        assert!(
            raised > 20.0 && untouched == 0.0 && (raised + lowered).abs() < 1.0,
            "{raised} {lowered}"
        );
        assert_eq!(document.files_to_save().len(), 1);
        assert!(document.text().contains("sketch: true"));
        document.undo();
        assert_eq!(heights(&document), [raised, 0.0, 0.0]);
        document.undo();
        assert!(!document.can_undo() && !document.is_edited());
    }

    #[test]
    fn a_fine_brush_and_a_far_one_get_sketches_of_their_own() {
        let mut document = document("Constant(value: 0)");
        for (radius, x) in [(200.0, -900.0), (4.0, 0.0), (200.0, 1e6)] {
            document.brush_for_test(Brush::Raise, radius, [[x, 0.0]; 2]);
            let [inside, outside] =
                [0.0, 1.3 * radius].map(|z| f64::from(document.world.height_at(x, z)));
            assert!(inside > 0.3 * radius && outside == 0.0, "{inside} {outside}");
        }
        assert_eq!(document.files_to_save().len(), 3);
    }

    #[test]
    fn a_fine_brush_paints_evenly_all_the_way_across_the_map_in_one_undo() {
        let mut document = document("Constant(value: 0)");
        document.brush_for_test(Brush::Raise, 20.0, [[-2000.0, 0.0], [2000.0, 0.0]]);
        let middle = document.world.height_at(-1900.0, 0.0);
        for x in (-1950..1950).step_by(10) {
            let height = document.world.height_at(x.into(), 0.0);
            assert!(middle > 5.0 && (height / middle - 1.0).abs() < 0.05, "{height} at {x}");
        }
        document.undo();
        assert!(!document.is_edited());
    }

    #[test]
    fn smoothing_takes_the_roughness_of_the_steps_above() {
        let mut document = document("Noise(size: 90, octaves: 1, range: (0, 30))");
        let relief = |document: &Document| {
            let heights: Vec<_> =
                (0..60).map(|x| document.world.height_at(f64::from(x) * 5.0, 0.0)).collect();
            heights.iter().copied().fold(f32::MIN, f32::max)
                - heights.iter().copied().fold(f32::MAX, f32::min)
        };
        let before = relief(&document);
        document.brush_for_test(Brush::Smooth, 300.0, [[0.0, 0.0], [300.0, 0.0]]);
        assert!(relief(&document) < before / 4.0, "{} of {before}", relief(&document));
    }

    #[test]
    fn a_new_mask_shows_as_a_band_stays_within_0_and_1_and_can_be_erased() {
        let mut document = document("Constant(value: 10)");
        let line = [[0.0, 0.0], [300.0, 0.0]];
        let value = |document: &Document| document.world.field_at("mud", 150.0, 0.0).unwrap();
        (0..2).for_each(|_| document.brush_for_test(Brush::Paint("mud".into()), 200.0, line));
        assert!((0.99..1.01).contains(&value(&document)));
        assert_eq!(document.world.band_at(150.0, 0.0).unwrap().name, "mud");
        document.brush_for_test(Brush::Erase("mud".into()), 200.0, line);
        assert!(value(&document).abs() < 0.01);
    }
}
