use super::job::Task;
use super::{StreamOptions, Streamer};
use crate::chunk::{ChunkId, ChunkOptions, Chunker};
use crate::world::World;
use landform_core::base::Error;

#[test]
fn a_panic_in_a_job_ends_no_thread_and_each_later_update_reports_it() {
    let world = World::from_ron("World(version: 3, height: [Noise(size: 90)])").unwrap();
    let chunker = Chunker::new(&world, ChunkOptions::new()).unwrap();
    let mut streamer = Streamer::new(chunker, StreamOptions::new().own_jobs(true)).unwrap();
    streamer.update([0.0; 3]).unwrap();

    // Only a bug can make a job panic, so this stands in for one: it asks for a chunk off the world.
    let mut job = streamer.next_job().unwrap();
    let Some(Task::Chunk { id, .. }) = &mut job.task else { panic!("noise needs no tile") };
    *id = ChunkId::new(1 << 40, 0, 0);
    std::thread::spawn(|| job.run()).join().unwrap();

    for _ in 0..2 {
        let error = streamer.update([0.0; 3]).unwrap_err();
        assert!(matches!(error, Error::Internal(_)), "{error}");
        assert!(error.to_string().contains("only for chunks that can be made"), "{error}");
    }
    assert!(streamer.next_job().is_none() && !streamer.is_settled());
}
