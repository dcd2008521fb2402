//! The long work that a back end of [`background`](crate::background) runs.

use crate::rings::Rings;
use crate::thumbnail::{example, thumbnail};
use image::RgbImage;
use landform::internal::WorldExt;
use landform::recipe::Step;
use landform::{Error, ShaderData, World};

/// Work on a world, in a form that can be sent to a web worker.
#[derive(serde::Serialize, serde::Deserialize)]
pub(crate) enum Task {
    /// Simulates tiles. Replies with the tiles so far after each ring, and then with any roads that
    /// cannot be built.
    Simulate(Rings),
    /// Replies with the places in the finest ring where a rule of water fails.
    Audit(Rings),
    /// Replies with a thumbnail of each of some seeds.
    Seeds { first: u64, count: u64, side: u32 },
    /// Replies with a thumbnail of each kind of step.
    Steps { side: u32 },
}

/// One result of a [`Task`].
pub(crate) enum Reply {
    Tiles(ShaderData),
    /// The line and the message of each road that cannot be built, or of each fault of water.
    Mistakes(Vec<(usize, String)>),
    Picture(RgbImage),
}

impl Task {
    /// Runs the task. `report` receives its progress from 0 to 1, and returns whether to go on.
    pub fn run(&self, world: &World, report: &(impl Fn(f32) -> bool + Sync), send: impl Fn(Reply)) {
        let draw = |world: landform::Result<World>, side: u32| {
            let picture = world.and_then(|world| thumbnail(&world, side, report));
            send(Reply::Picture(picture.unwrap_or_else(|_| RgbImage::new(side, side))));
        };
        match *self {
            Self::Simulate(ref rings) => {
                rings.simulate(world, report, |data| send(Reply::Tiles(data.clone())));
                report(1.0).then(|| stuck_roads(world, rings).map(send));
            }
            Self::Audit(ref rings) => {
                let faults = rings.audit(world, report).unwrap_or_default();
                let mistakes = faults.into_iter().map(|own| (own.line, own.message));
                send(Reply::Mistakes(mistakes.collect()));
            }
            Self::Seeds { first, count, side } => (0..count)
                .take_while(|_| report(0.0))
                .for_each(|index| draw(Ok(world.with_seed(first.wrapping_add(index))), side)),
            Self::Steps { side } => Step::DESCRIPTIONS
                .iter()
                .take_while(|_| report(0.0))
                .for_each(|step| draw(example(step), side)),
        }
    }
}

/// The roads in some rings that cannot be built. Such a road has no tile, so a preview cannot report it.
pub(crate) fn stuck_roads(world: &World, rings: &Rings) -> Option<Reply> {
    let [from, to] = rings.corners();
    let Err(Error::Recipe(problems)) = world.check_roads(from, to) else { return None };
    Some(Reply::Mistakes(problems.into_iter().map(|own| (own.line, own.message)).collect()))
}
