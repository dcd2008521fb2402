//! Meanders, oxbows, deltas, braids and waterfalls.

use crate::water_rules::assert_physical;
use crate::{bits, field, heights, square, world};
use landform::{River, World};

type Point = [f64; 2];

/// One great river on a gentle slope, which reaches the sea near z = 3000.
fn plain(seed: u64) -> World {
    world(&format!(
        r#"World(version: 3, seed: {seed}, fields: {{"rain": [Constant(value: 4)]}}, height: [
            Noise(size: 9000, range: (-5, 10)),
            Plane(from: (0, 7000), to: (0, -20000), range: (-22, 110)),
            Plane(from: (0, 0), to: (6000, 0), range: (0, 90), mirror: true),
            Erode(size: 24000, rivers: 0.2, valleys: 1.5, rain: "rain", area: (center: (0, -7000), extent: (14000, 30000))),
        ])"#
    ))
}

fn greatest(world: &World) -> River {
    let rivers = world.rivers([-3000.0, -4000.0], [3000.0, -3990.0]).unwrap();
    let discharge = |river: &River| river.points.last().unwrap().discharge;
    rivers.into_iter().max_by(|a, b| discharge(a).total_cmp(&discharge(b))).unwrap()
}

fn distance(a: Point, b: Point) -> f64 {
    libm::hypot(a[0] - b[0], a[1] - b[1])
}

fn cross([a, b, c]: [Point; 3]) -> f64 {
    (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
}

/// The measures of a river between two values of z, in its own widths.
#[derive(Debug)]
struct Bends {
    sinuosity: f64,
    wavelength: f64,
    least_radius: f64,
    least_neck: f64,
}

impl Bends {
    fn of(river: &River, span: std::ops::Range<f64>) -> Self {
        // Points that lie a quarter of a width apart, each with that width.
        let mut points: Vec<(Point, f64)> = Vec::new();
        let mut left = 0.0;
        for pair in river.points.windows(2).filter(|pair| span.contains(&pair[0].position[2])) {
            let [from, to] = [0, 1].map(|end| [pair[end].position[0], pair[end].position[2]]);
            let width = f64::from(pair[0].width);
            let length = distance(from, to) / width;
            while left < length {
                points.push((
                    [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * left / length),
                    width,
                ));
                left += 0.25;
            }
            left -= length;
        }
        // The valley's axis is their mean over about two wavelengths.
        const AROUND: usize = 95;
        let mean = |near: &[(Point, f64)]| {
            [0, 1].map(|axis| near.iter().map(|own| own.0[axis]).sum::<f64>() / near.len() as f64)
        };
        let axis: Vec<_> = points.windows(2 * AROUND + 1).map(mean).collect();
        let inner = &points[AROUND..][..axis.len()];
        let strides: Vec<_> = (0..axis.len()).step_by(48).collect();
        let valley: f64 =
            strides.windows(2).map(|at| distance(axis[at[0]], axis[at[1]]) / inner[at[0]].1).sum();
        let count = strides[strides.len() - 1];
        let side = |at: usize| {
            let stride = at / 48 * 48;
            cross([axis[stride], axis[stride + 48], inner[at].0]) > 0.0
        };
        let crossings = (1..count).filter(|&at| side(at) != side(at - 1)).count();
        let radius = |near: &[(Point, f64)]| {
            let [a, b, c] = [0, 4, 8].map(|at| near[at].0);
            distance(a, b) * distance(b, c) * distance(a, c)
                / (2.0 * cross([a, b, c]).abs() * near[4].1)
        };
        let neck = |at: usize| {
            let (own, width) = points[at];
            points.iter().skip(at + 24).map(move |other| distance(own, other.0) / width)
        };
        Self {
            sinuosity: 0.25 * count as f64 / valley,
            wavelength: 2.0 * valley / crossings as f64,
            least_radius: points.windows(9).map(radius).fold(f64::MAX, libm::fmin),
            least_neck: (0..points.len()).flat_map(neck).fold(f64::MAX, libm::fmin),
        }
    }

    fn assert_natural(&self) {
        assert!((1.5..2.5).contains(&self.sinuosity), "{self:?}");
        assert!((9.0..15.0).contains(&self.wavelength), "{self:?}");
        assert!(self.least_radius > 1.3 && self.least_neck > 1.5, "{self:?}");
    }
}

#[test]
fn a_river_on_a_wide_flat_floor_meanders_as_real_ones_do() {
    for seed in 1..=5 {
        Bends::of(&greatest(&plain(seed)), -8000.0..500.0).assert_natural();
    }
}

#[test]
fn a_drawn_river_can_have_the_same_bends_and_keeps_its_ends() {
    let land = "Plane(from: (0, 3000), to: (0, -3000), range: (5, 20))";
    for seed in 1..=5 {
        let river = "River(points: [(0, -2500), (300, 0), (0, 2500)], width: 20, bends: 1)";
        let world = world(&format!("World(version: 3, seed: {seed}, height: [{land}, {river}])"));
        let river = &world.rivers([-500.0; 2], [500.0; 2]).unwrap()[0];
        Bends::of(river, -2500.0..2500.0).assert_natural();
        let [x, _, z] = river.points.last().unwrap().position;
        assert!(distance([x, z], [0.0, 2500.0]) < 1e-3);
    }
}

#[test]
fn a_floodplain_has_point_bars_inside_its_bends_and_level_oxbows() {
    let world = plain(1);
    let river = greatest(&world);
    let points: Vec<_> =
        river.points.iter().filter(|own| (-8000.0..0.0).contains(&own.position[2])).collect();
    let place = |at: usize| [points[at].position[0], points[at].position[2]];
    let [mut inside, mut outside, mut count] = [0.0; 3];
    for (at, point) in points.iter().enumerate().take(points.len() - 6).skip(6) {
        let [before, own, after] = [at - 6, at, at + 6].map(place);
        let inwards = [0, 1].map(|axis| before[axis].midpoint(after[axis]) - own[axis]);
        let bulge = distance(inwards, [0.0; 2]);
        if bulge > 0.12 * distance(before, after) {
            let bank = |side: f64| {
                let [x, z] = [0, 1].map(|axis| {
                    own[axis] + side * 0.7 * f64::from(point.width) * inwards[axis] / bulge
                });
                world.field_at("bars", x, z).unwrap()
            };
            (inside, outside, count) = (inside + bank(1.0), outside + bank(-1.0), count + 1.0);
        }
    }
    assert!(
        count > 50.0 && inside > 0.6 * count && outside < 0.05 * count,
        "{inside} {outside} {count}"
    );

    let lakes = world.lakes([-2500.0, -8000.0], [2500.0, 0.0]).unwrap();
    let on_marsh = |lake: &&landform::Lake| {
        world.field_at("marsh", lake.deepest[0], lake.deepest[1]).unwrap() > 0.5
    };
    let oxbows: Vec<_> = lakes.iter().filter(on_marsh).filter(|lake| lake.area > 2000.0).collect();
    assert!(oxbows.len() >= 2, "{}", oxbows.len());
    assert_physical(&world, &square(oxbows[0].deepest.map(|at| at - 600.0), 5.0, 241));
}

#[test]
fn a_great_river_builds_a_delta_with_several_mouths_but_not_into_a_risen_sea() {
    let [mut deltas, mut branching] = [0; 2];
    for seed in 1..=4 {
        // The valley opens out, so that the coast is straight.
        let text = plain(seed).text().replace("mirror: true", r#"mirror: true, mask: "inland""#);
        let world = world(&text.replace(
            "fields: {",
            r#"fields: {"inland": [Plane(from: (0, 2000), to: (0, -2000))], "#,
        ));
        let [x, _, z] = greatest(&world).points.last().unwrap().position;
        let grid = square([x - 1500.0, z - 1000.0], 10.0, 301);
        let input = heights(&world.preview(&world.unbaked_shader_data()), &grid);
        let [ground, plain] = ["height", "floodplain"].map(|name| field(&world, name, &grid));
        let built: Vec<_> =
            (0..grid.count()).filter(|&at| input[at] < 0.0 && ground[at] > 0.0).collect();
        assert!(built.iter().all(|&at| plain[at] > 0.5), "seed {seed}");
        deltas += usize::from(built.len() > 300);
        let around = (0..1500).map(|step| libm::sincos(f64::from(step) / 500.0));
        let across: Vec<_> =
            around.map(|(sin, cos)| world.height_at(x + 750.0 * cos, z + 750.0 * sin)).collect();
        branching += usize::from(
            across.windows(2).filter(|pair| pair[0] > 0.0 && pair[1] <= 0.0).count() > 2,
        );
        assert_physical(&world, &grid);
    }
    assert!(deltas >= 3 && branching >= 2, "{deltas} {branching}");

    let drowned = world(&plain(1).text().replace("valleys: 1.5", "valleys: 1.5, drown: 2"));
    let grid = square([-3000.0, 2000.0], 30.0, 200);
    let input = heights(&drowned.preview(&drowned.unbaked_shader_data()), &grid);
    assert!(
        heights(&drowned, &grid).iter().zip(input).all(|(&own, input)| own <= 0.0 || input > -1.0)
    );
}

#[test]
fn steep_streams_fall_over_hard_rock_and_braid_on_their_floors() {
    let mountains = |hardness: f32| {
        world(&format!(
            r#"World(version: 3, seed: 2, fields: {{"rock": [Constant(value: {hardness})]}},
                height: [Ridges(size: 12000, range: (200, 1900)), Erode(hardness: "rock", rivers: 0.7)])"#
        ))
    };
    // The share of the steep streams' fall that lies in plunges, which end in nearly level water.
    let plunging = |world: &World| {
        let rivers = world.rivers([-2500.0; 2], [2500.0; 2]).unwrap();
        let [mut plunges, mut total] = [0.0; 2];
        for near in rivers.iter().flat_map(|river| river.points.windows(3)) {
            let [(fall, slope), (_, below)] = [0, 1].map(|at| {
                let [from, to] = [near[at].position, near[at + 1].position];
                let fall = from[1] - to[1];
                (fall, fall / distance([from[0], from[2]], [to[0], to[2]]))
            });
            total += fall;
            plunges += if slope > 1.0 && below < 0.1 * slope { fall } else { 0.0 };
        }
        plunges / total
    };
    let [soft, hard] = [0.1, 0.9].map(mountains);
    assert!(
        plunging(&soft) < 0.01 && plunging(&hard) > 0.08,
        "{} {}",
        plunging(&soft),
        plunging(&hard)
    );
    assert_physical(&hard, &square([-1000.0; 2], 8.0, 251));

    // Across a braided river, gravel lies between threads of water.
    let grid = square([-4000.0; 2], 2.5, 3200);
    let [bars, river] = ["bars", "river"].map(|name| field(&soft, name, &grid));
    let is_island = |at: usize| {
        let is_wet = |range: std::ops::Range<usize>| river[range].iter().any(|&depth| depth > 0.0);
        bars[at] > 0.9 && river[at] == 0.0 && is_wet(at - 3..at) && is_wet(at..at + 4)
    };
    assert!((3..grid.count() - 4).filter(|&at| is_island(at)).count() > 100);
}

#[test]
fn any_window_gives_the_same_bits_far_from_the_origin() {
    let text = "World(version: 3, height: [Noise(size: 9000, range: (-100, 900)), Erode(glaciers: 0.6, drown: 0)])";
    let origin = [1e9 - 4000.0, -1e9];
    let whole = heights(&world(text), &square(origin, 16.0, 200));
    let corner = square(origin.map(|at| at + 1600.0), 16.0, 100);
    let rows = whole.chunks(200).skip(100).flat_map(|row| &row[100..]).copied().collect::<Vec<_>>();
    assert!(bits(&heights(&world(text), &corner)) == bits(&rows));
}
