//! The streamer with a world that changes, several players, and a game's own threads.

use crate::{HILLS, cases, world};
use landform::{
    Changes, Chunk, ChunkId, ChunkOptions, Chunker, Edit, Edits, Focus, Region, StreamOptions,
    Streamer, World,
};
use proptest::prelude::*;
use std::collections::BTreeMap;
use std::time::Duration;

struct Scene {
    streamer: Streamer,
    shown: BTreeMap<ChunkId, Chunk>,
}

const CAMERA: [f64; 3] = [3.0, 0.0, 5.0];

fn by_hand() -> StreamOptions {
    StreamOptions::new().view_distance(300.0).own_jobs(true)
}

impl Scene {
    fn new(world: &World, options: StreamOptions) -> Self {
        let chunker =
            Chunker::new(world, ChunkOptions::drawable().cells(8).spacing(2.0).scatter_levels(1));
        Self { streamer: Streamer::new(chunker.unwrap(), options).unwrap(), shown: BTreeMap::new() }
    }

    fn level_at(&self, [x, _, z]: [f64; 3]) -> Option<u8> {
        let is_shown = |&level: &u8| {
            self.shown.contains_key(&self.streamer.chunker().locate(x, z, level).unwrap().0)
        };
        let levels: Vec<_> = (0..9).filter(is_shown).collect();
        assert!(levels.len() < 2, "chunks overlap");
        levels.first().copied()
    }

    /// Gives the chunks that came.
    fn update(&mut self, foci: &[Focus]) -> Vec<ChunkId> {
        // Ground that a focus jumps to may be on its way out, so this watches one that stays.
        let stays = foci.iter().any(|focus| focus.position == CAMERA);
        let probes = [[0.0, 0.0, 0.0], [-3.0, 0.0, 5.0], [3.0, 0.0, -3.0], [-1.0, 0.0, -1.0]];
        let covered: Vec<_> =
            probes.into_iter().filter(|&at| stays && self.level_at(at).is_some()).collect();
        let Changes { removed, added, .. } = self.streamer.update_all(foci).unwrap();
        let ids: Vec<_> = added.iter().map(|chunk| chunk.id).collect();
        assert!(removed.iter().all(|id| self.shown.remove(id).is_some()));
        assert!(added.into_iter().all(|chunk| self.shown.insert(chunk.id, chunk).is_none()));
        assert!(covered.iter().all(|&at| self.level_at(at).is_some()), "a hole opened");
        for chunk in ids.iter().map(|id| &self.shown[id]) {
            let [near, far] = [-1.0, chunk.extent() + 1.0];
            for [x, z] in [[near, 1.0], [far, 1.0], [1.0, near], [1.0, far]] {
                let beside = self.level_at([chunk.origin[0] + x, 0.0, chunk.origin[1] + z]);
                assert!(beside.is_none_or(|level| level.abs_diff(chunk.id.level) <= 1));
            }
        }
        ids
    }

    /// Gives the chunks of each update that brought any, and the number of jobs.
    fn settle(&mut self, foci: &[Focus]) -> (Vec<Vec<ChunkId>>, usize) {
        let mut updates = vec![self.update(foci)];
        let mut jobs = 0;
        while !self.streamer.is_settled() {
            jobs += self.streamer.next_job().map(|job| job.run()).iter().count();
            updates.push(self.update(foci));
        }
        updates.retain(|ids| !ids.is_empty());
        (updates, jobs)
    }

    fn stale(&self) -> Vec<ChunkId> {
        let differs = |(id, chunk): &(&ChunkId, &Chunk)| {
            self.streamer.chunker().chunk(**id).unwrap() != **chunk
        };
        self.shown.iter().filter(differs).map(|(id, _)| *id).collect()
    }
}

#[test]
fn a_changed_world_replaces_just_the_chunks_that_differ_in_one_frame() {
    let plain = world(HILLS);
    let foci = [Focus::new(CAMERA)];
    let mut scene = Scene::new(&plain, by_hand());
    scene.settle(&foci);
    let dig: Edits = [Edit::dig(Region::circle([14.0, 2.0], 1.5), 1.0)].into_iter().collect();
    let hill = HILLS.replace(
        "distance: 30)",
        "distance: 30), Circle(center: (90, 0), radius: 9, blend: 9, value: 5)",
    );
    for (world, most_jobs) in [
        (plain.with_edits(&dig).unwrap(), 4),
        (plain.clone(), 4),
        (world(&hill), 999),
        (plain.with_seed(1), 999),
    ] {
        scene.streamer.set_world(&world).unwrap();
        let stale = scene.stale();
        let (mut updates, jobs) = scene.settle(&foci);
        updates[0].sort();
        assert!(
            updates[0] == stale && jobs <= most_jobs && scene.stale().is_empty(),
            "{jobs} {stale:?}"
        );
    }
    scene.streamer.set_world(&plain.with_seed(1)).unwrap();
    assert_eq!(scene.settle(&foci), (vec![], 0));
}

proptest! {
    #![proptest_config(cases(12))]

    #[test]
    fn jobs_in_any_order_among_edits_and_moves_end_in_the_right_scene(
        deeds in prop::collection::vec((0..12u8, -1.0..1.0f64, -1.0..1.0f64), 300),
        max_added in prop::option::of(4..9u32),
    ) {
        let plain = world(HILLS);
        let mut scene = Scene::new(&plain, by_hand().max_added(max_added));
        let mut foci = [Focus::new(CAMERA).radius(40.0), Focus::new(CAMERA).finest(1), Focus::new(CAMERA).radius(10.0)];
        let mut edits = Edits::new();
        let mut jobs = Vec::new();
        for (deed, x, z) in deeds {
            jobs.extend(std::iter::from_fn(|| scene.streamer.next_job()).take(3));
            match deed {
                0 => foci[usize::from(x > 0.0)].position = [400.0 * x, 0.0, 400.0 * z],
                1 => {
                    let [east, _, south] = foci[0].position;
                    edits.push(Edit::raise(Region::circle([east + 40.0 * x, south + 40.0 * z], 5.0), 2.0));
                    scene.streamer.set_world(&plain.with_edits(&edits).unwrap()).unwrap();
                }
                2 => drop(jobs.pop()),
                _ => jobs.drain((x.abs() * jobs.len() as f64) as usize..).rev().for_each(|job| job.run()),
            }
            prop_assert!(scene.update(&foci).len() <= max_added.unwrap_or(9999) as usize);
        }
        drop(jobs);
        scene.settle(&foci);
        prop_assert!(scene.stale().is_empty() && scene.level_at(foci[1].position) <= Some(1));
        prop_assert!(foci.iter().all(|focus| scene.level_at(focus.position).is_some()));
    }
}

#[test]
fn a_world_that_changes_in_every_frame_still_gets_its_detail() {
    let plain = world(HILLS);
    let mut scene = Scene::new(&plain, by_hand().own_jobs(false).background(false));
    for seed in 0..400 {
        scene.streamer.set_world(&plain.with_seed(seed)).unwrap();
        scene.update(&[Focus::new([3.0, -99.0, 5.0]).radius(10.0)]);
    }
    assert_eq!(scene.level_at(CAMERA), Some(0));
}

#[test]
fn a_field_that_looks_far_is_renewed_as_far() {
    let plain = world(HILLS);
    let options = ChunkOptions::new().cells(8).fields(vec!["occlusion".into()]);
    let streamer =
        Streamer::new(Chunker::new(&plain, options).unwrap(), by_hand().view_distance(30.0));
    let mut scene = Scene { streamer: streamer.unwrap(), shown: BTreeMap::new() };
    scene.settle(&[Focus::new(CAMERA)]);
    let tower = [Edit::raise(Region::circle([4.0, 4.0], 2.0), 90.0)].into_iter().collect();
    scene.streamer.set_world(&plain.with_edits(&tower).unwrap()).unwrap();
    assert!(scene.settle(&[Focus::new(CAMERA)]).0[0].len() > 9 && scene.stale().is_empty());
}

#[test]
fn each_player_has_their_own_radius_and_finest_level() {
    let flat = crate::stack("Constant(value: 0)");
    let mut scene = Scene::new(&flat, StreamOptions::new().view_distance(2000.0));
    let far = [1e6, 0.0, -1e6];
    let foci = [Focus::new(CAMERA).radius(10.0), Focus::new(far).finest(2)];
    scene.settle(&foci);
    assert_eq!([CAMERA, far].map(|at| scene.level_at(at)), [Some(0), Some(2)]);
    assert!(
        scene.level_at([1e6 + 1990.0, 0.0, -1e6]).is_some()
            && scene.level_at([1990.0, 0.0, 0.0]).is_none()
    );
    scene.settle(&foci[..1]);
    assert!(scene.level_at(far).is_none() && scene.shown.len() < 150, "{}", scene.shown.len());
    scene.settle(&[]);
    assert!(scene.shown.is_empty());
    assert!(scene.streamer.update_all(&[Focus::new(CAMERA).radius(-1.0)]).is_err());

    let mut cramped = Scene::new(&flat, by_hand().memory_mib(1).own_jobs(false).background(false));
    let crowd: Vec<_> =
        (0..99).map(|index| Focus::new([1e4 * f64::from(index), 0.0, 0.0])).collect();
    assert!(cramped.streamer.update_all(&crowd).unwrap_err().to_string().contains("`memory_mib`"));
}

#[test]
fn on_cold_eroded_land_no_job_makes_more_than_one_tile_and_no_update_without_time_more() {
    let text = "World(version: 2, height: [Noise(size: 3000, range: (100, 600)), Erode(cell: 20)])";
    for coarse in [false, true] {
        let world = world(text);
        let options =
            ChunkOptions::drawable().cells(8).spacing(10.0).coarse(coarse).parent_heights(true);
        let options = Chunker::new(&world, options).unwrap();
        let hurried = StreamOptions::new()
            .view_distance(1500.0)
            .background(false)
            .time_budget(Some(Duration::ZERO));
        let mut streamer = Streamer::new(options, hurried).unwrap();
        let mut finest = u8::MAX;
        while !streamer.is_settled() {
            let before = world.tile_usage().made;
            let added = streamer.update([0.0, 100.0, 0.0]).unwrap().added;
            finest = added.iter().map(|chunk| chunk.id.level).fold(finest, u8::min);
            assert!(world.tile_usage().made <= before + 1 && added.len() <= 4);
        }
        assert!(finest == 0 && world.tile_usage().made > 20);
    }
}

#[test]
#[cfg(feature = "rayon")]
fn the_game_s_own_work_does_not_wait_behind_the_backlog() {
    use std::sync::{Arc, mpsc};
    let pool = Arc::new(rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap());
    let world = landform::Loader::new().thread_pool(pool.clone()).ron(HILLS).unwrap();
    let mut scene = Scene::new(&world, StreamOptions::new().view_distance(9000.0).detail(16.0));
    while scene.update(&[Focus::new(CAMERA)]).is_empty() {}
    // While the pool's one thread is the game's, no chunk can come.
    let (started, has_started) = mpsc::channel();
    let (_end, has_ended) = mpsc::channel::<()>();
    pool.spawn(move || _ = (started.send(()), has_ended.recv()));
    has_started.recv().unwrap();
    scene.streamer.update(CAMERA).unwrap();
    scene.streamer.update(CAMERA).unwrap();
    assert!(!scene.streamer.is_settled() && scene.streamer.next_job().is_some());
}

#[test]
fn water_that_an_edit_moves_far_from_itself_is_renewed_too() {
    let valley = crate::edited_water::valley();
    let mut scene = Scene::new(&valley, by_hand());
    let foci = [Focus::new(CAMERA)];
    scene.settle(&foci);
    let mut edits = Edits::new();
    let trench = Edit::dig(Region::line([[20.0, 100.0], [150.0, 100.0]], 12.0), 20.0).blend(3.0);
    let gate = Edit::dig(Region::line([[0.0, 100.0], [20.0, 100.0]], 4.0), 9.0).blend(3.0);
    for edit in [Some(crate::edited_water::dam(&valley)), None, Some(trench), Some(gate), None] {
        match edit {
            Some(edit) => edits.push(edit),
            None => drop(edits.pop()),
        }
        scene.streamer.set_world(&valley.with_edits(&edits).unwrap()).unwrap();
        assert!(!scene.stale().is_empty());
        scene.settle(&foci);
        assert_eq!(scene.stale(), []);
    }
}

#[test]
fn an_area_is_kept_ready_with_no_memory_and_a_query_there_never_waits() {
    let text = "World(version: 3, height: [Noise(size: 900, range: (9, 200)), Erode(cell: 30)])";
    let world = landform::Loader::new().bake_memory_mib(0).ron(text).unwrap();
    let far = [[90_000.0; 2], [90_100.0; 2]];
    assert_eq!((world.try_height_at(90_050.0, 90_050.0), world.tile_usage().made), (None, 0));
    let mut scene = Scene::new(&world, by_hand());
    scene.streamer.keep_ready(&[far]).unwrap();
    scene.settle(&[Focus::new(CAMERA)]);
    let pit = Edit::flatten(Region::circle([90_050.0; 2], 9.0), 7.0);
    let world = world.with_edits(&Edits::from_iter([pit])).unwrap();
    assert!(world.is_ready(far[0], far[1]).unwrap());
    assert_eq!(world.try_height_at(90_050.0, 90_050.0), Some(7.0));
    assert!(scene.streamer.keep_ready(&[[[0.0; 2], [f64::NAN; 2]]]).is_err());
}
