//! Points, grids, rays and scatter.

use crate::{Index, Point, Proceed, Vector, converted};
use landform::{Error, Grid, Result, Sampler, World};

/// An interrupt is noticed after at most this many samples of a grid.
const GRID_BATCH: usize = 1 << 22;
/// An interrupt is noticed after at most this many loose points.
const POINT_BATCH: usize = 1 << 12;

section! {
    records {
        /// Where a ray meets the ground.
        struct Hit {
            /// Metres along the ray.
            distance: f64,
            /// The point that the ray hits.
            position: Vector,
            /// The ground's unit normal there.
            normal: Vector,
        }

        /// One tree, rock or other thing of the recipe's `scatter`.
        struct Instance {
            /// An id that is the same in every query and on every machine.
            id: u64,
            /// The position of the instance's foot in the world.
            position: Vector,
            /// The instance's scale, around 1.
            scale: f32,
            /// Rotation in degrees about the y axis.
            rotation: f32,
            /// An index into the world's kinds of scatter.
            kind: Index,
            /// The index of the instance's variant within its kind.
            variant: Index,
        }
    }

    impl World {
        /// The height at a place. It is NaN more than 1e10 m from the origin.
        fn height_at(world: &World, x: f64, z: f64) -> f32 {
            Ok(world.height_at(x, z))
        }

        /// The height at a place, unless that would wait for land to be simulated.
        fn try_height_at(world: &World, x: f64, z: f64) -> Option<f32> {
            Ok(world.try_height_at(x, z))
        }

        /// The ground's unit normal at a place.
        fn normal_at(world: &World, x: f64, z: f64) -> Vector {
            Ok(world.normal_at(x, z).map(f64::from))
        }

        /// The slope at a place, in degrees.
        fn slope_at(world: &World, x: f64, z: f64) -> f32 {
            Ok(world.slope_at(x, z))
        }

        /// The level of the sea, the lake or the river at a place, unless it is dry.
        fn water_level_at(world: &World, x: f64, z: f64) -> Option<f32> {
            Ok(world.water_level_at(x, z))
        }

        /// The name of the band with the greatest weight at a place within the world.
        fn band_at(world: &World, x: f64, z: f64) -> Option<String> {
            Ok(world.band_at(x, z).map(|band| band.name.clone()))
        }

        /// Whether an edit has cut a hole at a place.
        fn is_hole_at(world: &World, x: f64, z: f64) -> bool {
            Ok(world.is_hole_at(x, z))
        }

        /// Fills `values` with one channel after the other, each row by row, on all cores.
        [own_c, own_csharp, own_js = "grids", own_python = "grids"]
        fn fill_grids(world: &World, channels: &[&str], grid: &Grid, values: &mut [f32], proceed: Proceed) -> () {
            let sampler = sampler(world, channels)?;
            let [width, _] = grid.size();
            let rows = GRID_BATCH.div_ceil(width);
            in_batches(values, grid.count(), rows * width, |first, parts| {
                let window = grid.window([0, (first / width) as i64], [width, parts[0].len() / width])?;
                sampler.par_fill_with(&window, parts, |_| proceed())
            })
        }

        /// Fills `values` with one channel after the other, each at every place.
        [own_c = "landform_fill_samples", own_csharp = "FillSamples", own_js = "samples", own_python = "samples"]
        fn fill_samples(world: &World, channels: &[&str], points: &[Point], values: &mut [f32], proceed: Proceed) -> () {
            let sampler = sampler(world, channels)?;
            in_batches(values, points.len(), POINT_BATCH, |first, parts| match proceed() {
                true => sampler.fill_points(&points[first..][..parts[0].len()], parts),
                false => Err(Error::Cancelled),
            })
        }

        /// Where a ray first meets the ground. Water does not stop it.
        [own_c, own_csharp]
        fn raycast(world: &World, origin: Vector, direction: Vector, max_distance: f64 = f64::INFINITY) -> Option<Hit> {
            let hit = world.raycast(origin, direction, max_distance)?;
            Ok(hit.map(|hit| Hit { distance: hit.distance, position: hit.position, normal: hit.normal.map(f64::from) }))
        }

        /// The instances from a north-west corner up to, but not on, a south-east one.
        fn scatter(world: &World, from: Point, to: Point, proceed: Proceed) -> Vec<Instance> {
            world.prepare(from, to, |_| proceed())?;
            Ok(converted(&world.scatter(from, to)?))
        }

        /// The instances of one kind, from a north-west corner up to, but not on, a south-east one.
        fn scatter_of(world: &World, kind: &str, from: Point, to: Point, proceed: Proceed) -> Vec<Instance> {
            world.prepare(from, to, |_| proceed())?;
            Ok(converted(&world.scatter_of(kind, from, to)?))
        }
    }
}

impl From<&landform::Instance> for Instance {
    fn from(instance: &landform::Instance) -> Self {
        let &landform::Instance { id, position, scale, rotation, kind, variant, .. } = instance;
        Self { id, position, scale, rotation, kind: kind as Index, variant }
    }
}

fn sampler(world: &World, names: &[&str]) -> Result<Sampler> {
    if names.is_empty() {
        return Err(Error::Argument("name at least one channel, such as \"height\"".into()));
    }
    world.sampler(&names.iter().map(|name| world.channel(name)).collect::<Result<Vec<_>>>()?)
}

/// Cuts planes of `count` values into batches, and gives `fill` each batch's first index and its part of every plane.
fn in_batches(
    values: &mut [f32],
    count: usize,
    batch: usize,
    mut fill: impl FnMut(usize, &mut [&mut [f32]]) -> Result<()>,
) -> Result<()> {
    let mut planes: Vec<_> =
        values.chunks_mut(count.max(1)).map(|plane| plane.chunks_mut(batch)).collect();
    (0..count).step_by(batch).try_for_each(|first| {
        fill(first, &mut planes.iter_mut().filter_map(Iterator::next).collect::<Vec<_>>())
    })
}
