//! The four rules of water, checked by sampling alone, on random recipes.
//!
//! 1. The ground is continuous.
//! 2. Water meets the ground at every shore, and its surface is continuous.
//! 3. A lake is level, and a river never rises.
//! 4. The lists of rivers and lakes describe the water that is sampled.

use crate::{cases, positions, square, world};
use landform::internal::WorldExt;
use landform::{Channel, Grid, Mouth, River, Sampler, World};
use proptest::prelude::*;

type Point = [f64; 2];

/// The rules hold to within this many metres.
const TOLERANCE: f32 = 0.05;
/// Two samples of a suspected jump end up this many metres apart, or fewer.
const CLOSE: f64 = 0.002;

/// The ground and the water at one position.
#[derive(Clone, Copy, Debug)]
struct Sample {
    at: Point,
    ground: f32,
    surface: f32,
    depth: f32,
    lake: f32,
    river: f32,
    current: f32,
}

struct Probe(Sampler);

impl Probe {
    fn new(world: &World) -> Self {
        let names = ["height", "water_level", "water", "lake", "river", "current"];
        Self(world.sampler(&names.map(|name| Channel::Field(name.into()))).unwrap())
    }

    fn at(&self, points: &[Point]) -> Vec<Sample> {
        let mut planes = [(); 6].map(|()| vec![0.0; points.len()]);
        self.0.fill_points(points, &mut planes.each_mut().map(Vec::as_mut_slice)).unwrap();
        let sample = |(index, &at): (usize, &Point)| {
            let [ground, surface, depth, lake, river, current] =
                planes.each_ref().map(|plane| plane[index]);
            Sample { at, ground, surface, depth, lake, river, current }
        };
        points.iter().enumerate().map(sample).collect()
    }

    /// Halves each pair of samples until they are close, keeping the half with the greater `gap`.
    fn bisect(&self, mut pairs: Vec<[Sample; 2]>, gap: fn([Sample; 2]) -> f32) -> Vec<[Sample; 2]> {
        loop {
            pairs.retain(|&pair| gap(pair) > TOLERANCE);
            if pairs.first().is_none_or(|[a, b]| distance(a.at, b.at) <= CLOSE) {
                return pairs;
            }
            let middles: Vec<_> = pairs.iter().map(|[a, b]| between(a.at, b.at, 0.5)).collect();
            for (pair, middle) in pairs.iter_mut().zip(self.at(&middles)) {
                let halves = [[pair[0], middle], [middle, pair[1]]];
                *pair = halves[usize::from(gap(halves[1]) > gap(halves[0]))];
            }
        }
    }
}

fn distance(a: Point, b: Point) -> f64 {
    libm::hypot(a[0] - b[0], a[1] - b[1])
}

fn between(a: Point, b: Point, share: f64) -> Point {
    [0, 1].map(|axis| a[axis] + (b[axis] - a[axis]) * share)
}

fn course(river: &River) -> Vec<Point> {
    river.points.iter().map(|point| [point.position[0], point.position[2]]).collect()
}

/// The worst place at which each rule fails on a grid, as text. The lists leave out what edits do.
fn breaches(world: &World, grid: &Grid) -> Vec<String> {
    let probe = Probe::new(world);
    let samples = probe.at(&positions(grid).collect::<Vec<_>>());
    let width = grid.size()[0];
    let across = (1..samples.len()).filter(|at| at % width > 0).map(|at| [at - 1, at]);
    let down = (width..samples.len()).map(|at| [at - width, at]);
    let edges: Vec<_> = across.chain(down).map(|edge| edge.map(|at| samples[at])).collect();
    let mut found = Vec::new();
    let mut report = |what: &str, sizes: Vec<(f32, Point)>| {
        let worst = sizes.into_iter().max_by(|a, b| a.0.total_cmp(&b.0));
        let worst = worst.filter(|&(size, _)| size > TOLERANCE);
        found.extend(worst.map(|(size, [x, z])| format!("{what} by {size} at {x:.3},{z:.3}")));
    };

    let ground: fn([Sample; 2]) -> f32 = |[a, b]| (a.ground - b.ground).abs();
    let surface: fn([Sample; 2]) -> f32 = |[a, b]| (a.surface - b.surface).abs();
    let shore: fn([Sample; 2]) -> f32 = |[a, b]| f32::from((a.depth > 0.0) != (b.depth > 0.0));
    for (what, seek, size) in [
        ("the ground jumps", ground, ground),
        ("water steps", surface, surface),
        ("a wall", shore, surface),
    ] {
        let pairs = probe.bisect(edges.clone(), seek);
        report(what, pairs.into_iter().map(|pair| (size(pair), pair[0].at)).collect());
    }
    let in_lake = edges.iter().filter(|[a, b]| a.lake > 0.0 && b.lake > 0.0).copied().collect();
    let tilt: fn([Sample; 2]) -> f32 =
        |[a, b]| (a.surface - b.surface).abs() * f32::from(a.lake > 0.0 && b.lake > 0.0);
    let tilts = probe.bisect(in_lake, tilt);
    report("a lake tilts", tilts.into_iter().map(|pair| (tilt(pair), pair[0].at)).collect());

    if !world.edits().is_empty() {
        return found;
    }
    let [from, to] = grid.corners();
    let waters = world.waters_within(from, to, |_| true).unwrap();
    for river in &waters.rivers {
        let places = course(river);
        let inner = 1..places.len() - 1;
        let sampled = probe.at(&places);
        let off = |index: usize| {
            let [listed, own] = [river.points[index].position[1] as f32, sampled[index].surface];
            if sampled[index].depth > 0.0 { (listed - own).abs() } else { f32::MAX }
        };
        report("a listed river is off", inner.map(|at| (off(at), places[at])).collect());
        let steps = places
            .windows(2)
            .flat_map(|pair| [0.0, 0.25, 0.5, 0.75].map(|share| between(pair[0], pair[1], share)));
        let mut lowest = f32::MAX;
        let rise = |sample: &Sample| {
            lowest = libm::fminf(lowest, sample.surface);
            (sample.surface - lowest, sample.at)
        };
        let along = probe.at(&steps.collect::<Vec<_>>());
        report(
            "a river rises",
            along.iter().filter(|sample| sample.depth > 0.0).map(rise).collect(),
        );
        // A listed river ends at a point of its own, which can lie a little short of the shore.
        let end = sampled[places.len() - 1];
        let around = square(end.at.map(|at| at - 4.0), 0.25, 33);
        let is_true =
            probe.at(&positions(&around).collect::<Vec<_>>()).iter().any(|own| match river.mouth {
                Mouth::Sea => own.surface == 0.0,
                Mouth::Lake => own.lake > 0.0,
                Mouth::River => own.depth > 0.0,
                _ => true,
            });
        report("a mouth is wrong", vec![(f32::from(!is_true), end.at)]);
    }

    let is_listed = |sample: &Sample| {
        waters.lakes.iter().any(|lake| {
            let [from, to] = lake.corners;
            (0..2).all(|axis| (from[axis]..=to[axis]).contains(&sample.at[axis]))
                && (lake.level - sample.surface).abs() < TOLERANCE
        })
    };
    let area = grid.spacing() * grid.spacing();
    // A puddle or a sliver that a step leaves of a lake need not be listed.
    let unlisted: Vec<_> = samples.iter().filter(|own| own.lake > 0.0 && !is_listed(own)).collect();
    let in_lakes = samples.iter().filter(|own| own.lake > 0.0).count();
    if unlisted.len() as f64 * area > 400.0 && unlisted.len() > in_lakes / 200 {
        report("a lake is not listed", unlisted.iter().map(|own| (own.lake, own.at)).collect());
    }
    for lake in &waters.lakes {
        let [deepest] = probe.at(&[lake.deepest])[..] else { unreachable!() };
        let off = if deepest.depth > 0.0 { (deepest.surface - lake.level).abs() } else { f32::MAX };
        report("a listed lake is off", vec![(off, lake.deepest)]);
    }
    let misplaced = |own: &&Sample| own.current > 0.0 && own.river == 0.0;
    report("still water runs", samples.iter().filter(misplaced).map(|own| (1.0, own.at)).collect());
    found
}

pub fn assert_physical(world: &World, grid: &Grid) {
    let cells = world.erosion_cells();
    assert_eq!(breaches(world, grid), [""; 0], "{cells:?} {}", world.recipe().to_ron());
}

fn place() -> impl Strategy<Value = String> {
    [-400..400, -400..400].prop_map(|[x, z]| format!("({x}, {z})"))
}

fn drawn_water() -> impl Strategy<Value = String> {
    let lake = (place(), 40..160, 25..110).prop_map(|(at, radius, level)| {
        format!("Lake(center: {at}, radius: {radius}, level: {level})")
    });
    // The middle point lies near the line between the ends, so that no river crosses itself.
    let river =
        ([-450..-250, -400..400, 250..450, -400..400, -90..90], 5..22, 0..8, any::<[bool; 2]>())
            .prop_map(
                |([from, left, to, right, bend], width, meander, [is_turned, is_reversed])| {
                    let mut points = [[from, left], [0, (left + right) / 2 + bend], [to, right]];
                    points.iter_mut().filter(|_| is_turned).for_each(|point| point.reverse());
                    if is_reversed {
                        points.reverse();
                    }
                    format!("River(points: {points:?}, width: {width}, meander: 0.{meander})")
                },
            );
    prop_oneof![lake, river]
}

fn later_step() -> impl Strategy<Value = String> {
    let fixed = [
        "Terrace(height: 9)",
        "Noise(size: 120, octaves: 3, range: (-9, 9))",
        "Noise(size: 900, octaves: 2, range: (-30, 40))",
        "Gullies(size: 90, depth: 14, octaves: 2)",
        "Blur(radius: 40)",
        r#"Flatten(height: 45, mask: "patch")"#,
        r#"Constant(value: -20, mask: "patch")"#,
        r#"Min(field: "other", smooth: 5)"#,
        r#"Max(field: "other")"#,
        r#"Mix(field: "other")"#,
        "Clamp(max: 70)",
        "Constant(value: 25)",
        "Constant(value: -15)",
        "Remap(from: (0, 100), to: (0, 140))",
        "Power(exponent: 0.9)",
        "Curve(points: [(-100, -80), (40, 25), (90, 100), (600, 700)])",
        "Strata(thickness: 14, hardness: 0.3)",
        "Weather(size: 200, depth: 8)",
        "Dunes(size: 70, height: 4)",
    ];
    let shape = (place(), -40..40).prop_map(|(at, value)| {
        format!("Circle(center: {at}, radius: 80, blend: 110, value: {value})")
    });
    prop_oneof![6 => prop::sample::select(fixed.to_vec()).prop_map(String::from), 1 => shape]
}

fn recipe(version: u32, has_sea: bool, seed: u32, steps: &[String]) -> String {
    format!(
        r#"World(version: {version}, seed: {seed}, sea: {has_sea},
            fields: {{
                "patch": [Noise(size: 400, octaves: 1), Ramp(from: 0.4, to: 0.7)],
                "other": [Noise(size: 500, octaves: 2, range: (20, 110))],
            }},
            height: [Noise(size: 1100, octaves: 3, range: (-25, 140)), {}])"#,
        steps.join(", ")
    )
}

fn later_steps() -> impl Strategy<Value = Vec<String>> {
    prop::collection::vec(prop_oneof![drawn_water(), later_step()], 1..5)
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 0, ..cases(40) })]

    #[test]
    fn drawn_water_is_physical_below_any_steps(
        version in 2..=3u32,
        has_sea: bool,
        seed in 0..1000u32,
        water in drawn_water(),
        steps in later_steps(),
    ) {
        let text = recipe(version, has_sea, seed, &[vec![water], steps].concat());
        assert_physical(&world(&text), &square([-550.0; 2], 5.5, 201));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 0, ..cases(10) })]

    #[test]
    fn simulated_water_is_physical_below_any_steps(
        has_sea: bool,
        seed in 0..1000u32,
        coarse in prop::option::weighted(0.3, 15.0..40.0),
        steps in later_steps(),
    ) {
        let erode = "Erode(cell: 8, rivers: 0.7, lakes: 0.4, area: (extent: 1600))".to_owned();
        let exact = world(&recipe(3, has_sea, seed, &[vec![erode], steps].concat()));
        let world = coarse.map_or(exact.clone(), |cell| exact.coarse(cell).unwrap());
        assert_physical(&world, &square([-550.0; 2], 5.5, 201));
    }
}
