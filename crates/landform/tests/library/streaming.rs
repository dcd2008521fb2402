//! The streamer, as a game sees it.

use crate::stack;
use landform::{ChunkId, ChunkOptions, Chunker, StreamOptions, Streamer};
use std::collections::BTreeMap;

/// What a game would show, with each chunk's bytes.
struct Scene {
    streamer: Streamer,
    shown: BTreeMap<ChunkId, usize>,
}

impl Scene {
    fn new(options: StreamOptions) -> Self {
        let chunker = Chunker::new(
            &stack("Noise(size: 300, octaves: 2, range: (0, 20))"),
            ChunkOptions::drawable().cells(16),
        )
        .unwrap();
        Self {
            streamer: Streamer::new(chunker, options.view_distance(900.0)).unwrap(),
            shown: BTreeMap::new(),
        }
    }

    fn at(&self, x: f64, z: f64) -> Vec<ChunkId> {
        let ids = (0..12).map(|level| self.streamer.chunker().locate(x, z, level).unwrap().0);
        ids.filter(|id| self.shown.contains_key(id)).collect()
    }

    /// Applies one update, checks what must always hold, and says how many chunks came.
    fn update(&mut self, [x, z]: [f64; 2]) -> usize {
        let probes: Vec<_> = (0..81)
            .map(|at| [x + f64::from(at % 9 - 4) * 90.0, z + f64::from(at / 9 - 4) * 90.0])
            .collect();
        let covered: Vec<_> = probes.iter().map(|&[x, z]| !self.at(x, z).is_empty()).collect();
        let changes = self.streamer.update([x, 25.0, z]).unwrap();
        assert!(changes.removed.iter().all(|id| self.shown.remove(id).is_some()));
        assert!(
            changes.added.iter().all(|chunk| self.shown.insert(chunk.id, chunk.bytes()).is_none())
        );
        assert!(
            probes.iter().zip(covered).all(|(&[x, z], was)| !was || !self.at(x, z).is_empty()),
            "a hole opened"
        );
        for id in self.shown.keys() {
            let [[west, north], [east, south]] =
                self.streamer.chunker().grid(*id).unwrap().corners();
            assert_eq!(self.at(west + 1.0, north + 1.0), [*id], "chunks overlap");
            let beside = [
                (west - 1.0, north + 1.0),
                (east + 1.0, north + 1.0),
                (west + 1.0, north - 1.0),
                (west + 1.0, south + 1.0),
            ];
            assert!(
                beside
                    .iter()
                    .flat_map(|&(x, z)| self.at(x, z))
                    .all(|other| other.level.abs_diff(id.level) <= 1)
            );
        }
        changes.added.len()
    }

    fn settle(&mut self, camera: [f64; 2]) {
        self.update(camera);
        while !self.streamer.is_settled() {
            self.update(camera);
        }
    }
}

#[test]
fn a_flight_never_opens_a_hole_or_an_overlap_and_ends_in_full_detail() {
    for (background, start) in [(false, -200.0), (true, -200.0), (true, 1e9)] {
        let mut scene = Scene::new(StreamOptions::new().background(background));
        scene.settle([start; 2]);
        let first = scene.shown.len();
        (0..80).for_each(|frame| _ = scene.update([start + f64::from(frame) * 23.0, start]));
        scene.settle([start + 1840.0, start]);
        assert_eq!(scene.at(start + 1840.0, start)[0].level, 0);
        assert!(
            scene.at(start + 1840.0, start + 890.0)[0].level > 2 && scene.shown.len() < 2 * first
        );
    }
}

#[test]
fn without_threads_each_update_does_bounded_work_nearest_first() {
    let mut scene = Scene::new(StreamOptions::new().background(false).chunks_per_update(6));
    assert!((1..=6).contains(&scene.update([5.0; 2])) && !scene.at(5.0, 5.0).is_empty());
    assert!((0..20).all(|_| scene.update([5.0; 2]) <= 6) && !scene.streamer.is_settled());
}

#[test]
fn the_memory_budget_holds_and_costs_detail_not_cover() {
    let mut scene = Scene::new(StreamOptions::new().background(false).memory_mib(3));
    for frame in 0..200 {
        scene.update([f64::from(frame) * 5.0, 0.0]);
        assert!(scene.shown.values().sum::<usize>() <= 3 << 20);
    }
    scene.settle([1000.0, 0.0]);
    assert!(!scene.at(1000.0, 0.0).is_empty() && !scene.at(1000.0, 890.0).is_empty());
}

#[test]
#[cfg(feature = "rayon")]
fn the_streamer_bakes_in_the_background_and_stops_when_dropped() {
    let pool = std::sync::Arc::new(rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap());
    let start = |resolution: u32| {
        let steps =
            "Noise(size: 500, range: (0, 190)), Island(radius: 560, center: (700, 0), floor: -12)";
        let text = format!("World(height: [{steps}, Erode(resolution: {resolution})])");
        let world = landform::Loader::new().thread_pool(pool.clone()).ron(&text).unwrap();
        let chunker = Chunker::new(&world, ChunkOptions::new().cells(8).spacing(8.0)).unwrap();
        (Streamer::new(chunker, StreamOptions::new().view_distance(600.0)).unwrap(), world)
    };
    let camera = [0.0, 200.0, 0.0];
    let (mut streamer, world) = start(64);
    while !streamer.is_settled() {
        streamer.update(camera).unwrap();
    }
    assert_eq!(world.tile_usage().made, 1);

    let (mut streamer, world) = start(2048);
    while world.tile_usage().making == 0 {
        streamer.update(camera).unwrap();
    }
    drop(streamer);
    while world.tile_usage().making > 0 {
        std::thread::yield_now();
    }
    assert_eq!(world.tile_usage().made, 0);
}
