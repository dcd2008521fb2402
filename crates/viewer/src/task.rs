//! The long work that a [host](crate::host::Host) does in the background.

use crate::job::Worker;
use crate::rings::Rings;
use crate::thumbnail::{example, thumbnail};
use image::RgbImage;
use landform::recipe::Step;
use landform::{ShaderData, World};

pub(crate) enum Task {
    /// Gives the tiles so far after each ring.
    Bake(Rings),
    /// Gives a picture of each of some seeds.
    Seeds { first: u64, count: u64, side: u32 },
    /// Gives a picture of each kind of step.
    Steps { side: u32 },
}

pub(crate) enum Reply {
    Tiles(ShaderData),
    Picture(RgbImage),
}

impl Task {
    pub fn run(&self, world: &World, worker: &Worker<Reply>) {
        let draw = |world: landform::Result<World>, side: u32| {
            let proceed = |_| worker.is_wanted();
            let picture = world.and_then(|world| thumbnail(&world, side, proceed));
            worker.send(Reply::Picture(picture.unwrap_or_else(|_| RgbImage::new(side, side))));
        };
        match *self {
            Self::Bake(ref rings) => rings.bake(world, &|share| worker.report(share), |data| {
                worker.send(Reply::Tiles(data.clone()))
            }),
            Self::Seeds { first, count, side } => (0..count)
                .take_while(|_| worker.is_wanted())
                .for_each(|index| draw(Ok(world.with_seed(first.wrapping_add(index))), side)),
            Self::Steps { side } => Step::DESCRIPTIONS
                .iter()
                .take_while(|_| worker.is_wanted())
                .for_each(|step| draw(example(step), side)),
        }
    }
}
