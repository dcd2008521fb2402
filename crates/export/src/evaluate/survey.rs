//! What must be known of a whole export before any of its files is written.

use crate::base::{Error, Proceed, Result};
use crate::plan::{Format, Output, whole_grid};
use landform::internal::WorldExt;
use landform::{Channel, World};
use std::sync::Arc;

/// Tells each shaded map where to mark blocked roads, and returns the error of the first export
/// that has such a road.
pub(crate) fn find_blocked_roads(
    world: &World,
    outputs: &mut [Output],
) -> Result<Option<landform::Error>> {
    let mut failure = None;
    for own in outputs.chunk_by_mut(|a, b| Arc::ptr_eq(&a.export, &b.export)) {
        let [from, to] = whole_grid(world, &own[0].export, own[0].format)?.corners();
        let world = own[0].world(world, own[0].times[0])?;
        let Err(error) = world.check_roads(from, to) else { continue };
        let blockages = world.road_blockages(from, to)?;
        for map in own.iter_mut().filter(|output| output.is_shaded_map()) {
            map.blockages.clone_from(&blockages);
        }
        failure.get_or_insert(error);
    }
    Ok(failure)
}

/// Gives the tiles of an STL one base level, so that their prints fit together.
pub(crate) fn find_min_heights(
    world: &World,
    outputs: &mut [Output],
    proceed: Proceed<'_>,
) -> Result<()> {
    /// Samples along each side of a block that is evaluated at once.
    const BLOCK: usize = 512;
    let is_tile = |output: &Output| output.format == Format::Stl && output.tile.is_some();
    for own in outputs
        .chunk_by_mut(|a, b| Arc::ptr_eq(&a.export, &b.export) && a.times == b.times)
        .filter(|own| is_tile(&own[0]))
    {
        let whole = whole_grid(world, &own[0].export, Format::Stl)?;
        let world = own[0].world(world, own[0].times[0])?;
        let [width, height] = whole.size();
        let mut min_height = f32::MAX;
        for (left, top) in (0..height)
            .step_by(BLOCK)
            .flat_map(|top| (0..width).step_by(BLOCK).map(move |left| (left, top)))
        {
            proceed(0.0).then_some(()).ok_or(Error::Cancelled)?;
            let block = whole.window(
                [left as i64, top as i64],
                [BLOCK.min(width - left), BLOCK.min(height - top)],
            )?;
            let mut heights = vec![0.0; block.count()];
            world.sampler(&[Channel::Height])?.par_fill_with(
                &block,
                &mut [&mut heights],
                |_| proceed(0.0),
            )?;
            min_height = heights.into_iter().fold(min_height, |min_height, height| {
                if height < min_height { height } else { min_height }
            });
        }
        own.iter_mut().for_each(|output| output.min_height = Some(min_height));
    }
    Ok(())
}
