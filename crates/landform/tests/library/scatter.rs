//! Where trees stand.

use crate::{HILLS, cases, world};
use landform::{ChunkId, ChunkOptions, Chunker, Instance};
use proptest::prelude::*;

fn sorted(mut instances: Vec<Instance>) -> Vec<Instance> {
    instances.sort_by_key(|instance| instance.id);
    instances
}

proptest! {
    #![proptest_config(cases(24))]

    #[test]
    fn any_chunking_gives_the_same_instances(far in prop::sample::select(vec![0, -7_000_000, 7_000_000]), x in -3i64..3, spacing in prop::sample::select(vec![1.0, 0.7])) {
        let (world, id) = (world(HILLS), ChunkId::new(far + x, -far - 1, 1));
        let chunker = Chunker::new(&world, ChunkOptions::new().spacing(spacing).scatter_levels(2)).unwrap();
        let parts = sorted(id.children().unwrap().into_iter().flat_map(|id| chunker.chunk(id).unwrap().instances).collect());
        prop_assert!(parts.is_sorted_by(|a, b| a.id < b.id));
        prop_assert_eq!(&parts, &sorted(chunker.chunk(id).unwrap().instances));
        let [from, to] = chunker.grid(id).unwrap().corners();
        prop_assert_eq!(parts, sorted(world.scatter(from, to).unwrap()));
    }
}

#[test]
fn instances_keep_their_distance_their_band_and_their_feet_dry() {
    for corner in [-300.0, 1e9] {
        let world = world(HILLS);
        let all = world.scatter([corner; 2], [corner + 600.0; 2]).unwrap();
        assert!(
            all.len() > 1000 && (0..3).all(|variant| all.iter().any(|one| one.variant == variant))
        );
        for (index, one) in all.iter().enumerate() {
            let ([x, y, z], spacing) = (one.position, world.recipe().scatter[one.kind].spacing);
            assert!(
                y >= 0.0
                    && y == f64::from(world.height_at(x, z))
                    && (0.8..=1.2).contains(&one.scale)
            );
            assert!(one.kind == 1 || world.band_at(x, z).unwrap().name == "grass");
            let mut others = all[..index].iter().filter(|other| other.kind == one.kind);
            assert!(
                others
                    .all(|other| libm::hypot(other.position[0] - x, other.position[2] - z)
                        >= spacing)
            );
        }
    }
}

#[test]
fn no_grid_shows() {
    let flat = world(r#"World(height: [Constant(value: 1)], scatter: [(name: "a", spacing: 1)])"#);
    let all = flat.scatter([0.0; 2], [100.0; 2]).unwrap();
    // A lattice would put a peak as high as the count at its frequency. Without one, the power at
    // each frequency is exponentially distributed with a mean near 1.
    for (step, [east, south]) in
        (1..400).flat_map(|step| [[1.0, 0.0], [0.0, 1.0], [1.0, 1.0]].map(|way| (step, way)))
    {
        let phases = all.iter().map(|one| {
            libm::sincos(
                f64::from(step)
                    * 0.02
                    * std::f64::consts::PI
                    * (east * one.position[0] + south * one.position[2]),
            )
        });
        let (sin, cos) = phases.fold((0.0, 0.0), |sum, phase| (sum.0 + phase.0, sum.1 + phase.1));
        assert!(
            (sin * sin + cos * cos) / (all.len() as f64) < 16.0,
            "{step} along {east}, {south}"
        );
    }
}

#[test]
fn chance_density_and_underwater_decide_how_many_stand() {
    let count = |height: f32, more: &str| {
        let fields = r#"fields: {"half": [Constant(value: 0.5)]}"#;
        let world = world(&format!(
            r#"World({fields}, height: [Constant(value: {height})], scatter: [(name: "a", spacing: 1, {more})])"#
        ));
        world.scatter([0.0; 2], [100.0; 2]).unwrap().len() as f64
    };
    assert!((count(1.0, r#"chance: 0.5, density: "half""#) / count(1.0, "") - 0.25).abs() < 0.02);
    assert_eq!(
        [count(-1.0, ""), count(1.0, "above: 2"), count(-1.0, "underwater: true")],
        [0.0, 0.0, count(1.0, "")]
    );
}

/// A kind with some parameters on level ground, where the field `east` rises from 0 to 1 over a kilometre.
fn on_a_plain(params: &str) -> Vec<Instance> {
    let world = world(&format!(
        r#"World(version: 3, fields: {{"east": [Plane(from: (0, 0), to: (1000, 0))]}}, height: [Constant(value: 1)],
            scatter: [(name: "fern", spacing: 3, scale: (1, 1), {params})])"#
    ));
    world.scatter([0.0; 2], [1000.0; 2]).unwrap()
}

#[test]
fn a_kind_thins_and_shrinks_towards_the_limits_of_its_when() {
    let found = on_a_plain(r#"when: [(field: "east", above: 0.5, blend: 0.4)]"#);
    let strip = |x: f64| found.iter().filter(move |own| (own.position[0] - x).abs() < 20.0);
    let [none, half, all] = [270.0, 500.0, 800.0].map(|x| strip(x).count() as f64);
    assert!(none == 0.0 && (half / all - 0.5).abs() < 0.05, "{none} {half} {all}");
    assert!(strip(500.0).all(|own| (own.scale - 0.75).abs() < 0.04));
    assert!(strip(800.0).all(|own| own.scale == 1.0));
}

#[test]
fn clumps_leave_clearings_between_full_stands() {
    let squares = |params: &str| {
        let mut counts = vec![0; 50 * 50];
        for Instance { position: [x, _, z], .. } in on_a_plain(params) {
            counts[(z / 20.0) as usize * 50 + (x / 20.0) as usize] += 1;
        }
        counts
    };
    let [even, clumped] = ["", "clumps: 200"].map(squares);
    let full = even.iter().zip(&clumped).filter(|(even, own)| own == even).count();
    let clear = even.iter().zip(&clumped).filter(|(even, own)| 5 * **own < **even).count();
    assert!(full > 1200 && (75..750).contains(&clear), "{full} and {clear}");
}

#[test]
fn a_kind_with_levels_is_only_in_the_finest_chunks() {
    let world = world(
        r#"World(version: 3, height: [Constant(value: 1)],
            scatter: [(name: "oak", spacing: 9), (name: "grass", spacing: 2, levels: 2)])"#,
    );
    let chunker = Chunker::new(&world, ChunkOptions::default().scatter_levels(4)).unwrap();
    let has = |level: u8| {
        let chunk = chunker.chunk(ChunkId::new(0, 0, level)).unwrap();
        [0, 1].map(|kind| chunk.instances.iter().any(|own| own.kind == kind))
    };
    assert_eq!([0, 1, 2, 3].map(has), [[true; 2], [true; 2], [true, false], [true, false]]);
}
