//! Simulating land ahead of time, on the library's threads or on the host's.

use crate::{Point, Proceed, lock};
use landform::{Jobs, StreamJob, World};
use std::sync::Mutex;

/// The making of one tile or one chunk. If it is dropped before it has run, it is handed out again.
#[derive(Debug)]
pub struct Job(Mutex<Option<Work>>);

#[derive(Debug)]
enum Work {
    Tile(landform::Job),
    Stream(StreamJob),
}

section! {
    impl World {
        /// Simulates an area ahead of time, on all cores, so that no query there waits.
        fn prepare(world: &World, from: Point, to: Point, proceed: Proceed) -> () {
            world.prepare(from, to, |_| proceed())
        }

        /// Whether an area can be read with no wait for a simulation.
        fn is_ready(world: &World, from: Point, to: Point) -> bool {
            world.is_ready(from, to)
        }

        /// The work that an area still needs, for you to run on your own threads or a little in each frame.
        fn jobs(world: &World, from: Point, to: Point) -> Jobs {
            world.jobs(from, to)
        }
    }

    impl Jobs {
        /// A job that can run now. There is none while all that are left need one that is running, so ask again
        /// whenever one ends.
        fn next_job(jobs: &Jobs) -> Option<Job> {
            Ok(jobs.next_job().map(|job| Job(Mutex::new(Some(Work::Tile(job))))))
        }

        /// Whether every job has run.
        [getter]
        fn is_done(jobs: &Jobs) -> bool {
            Ok(jobs.is_done())
        }

        /// The fraction that is done, from 0 to 1.
        [getter]
        fn progress(jobs: &Jobs) -> f32 {
            Ok(jobs.progress())
        }

        /// Hands out no more jobs, and stops those that are running. What is finished stays.
        fn cancel(jobs: &Jobs) -> () {
            jobs.cancel();
            Ok(())
        }
    }

    impl Job {
        /// Runs the job on this thread. A job that has run, or was cancelled, does nothing.
        fn run(job: &Job) -> () {
            let work = lock(&job.0).take();
            match work {
                Some(Work::Tile(job)) => match job.run() {
                    Err(landform::Error::Cancelled) => {}
                    result => result?,
                },
                Some(Work::Stream(job)) => job.run(),
                None => {}
            }
            Ok(())
        }
    }
}

impl From<StreamJob> for Job {
    fn from(job: StreamJob) -> Self {
        Self(Mutex::new(Some(Work::Stream(job))))
    }
}
