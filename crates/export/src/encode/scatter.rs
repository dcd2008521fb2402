//! Lists of the instances in an area.

use super::ground::onto_heightmap;
use crate::base::spool::Spool;
use crate::base::staged_file::StagedFile;
use crate::base::{Error, Proceed, Result, refuse, shortest};
use crate::plan::Output;
use landform::{Channel, Grid, Instance, World};
use rayon::prelude::*;
use serde_json::json;
use std::collections::BTreeMap;
use std::io::{self, Write};

/// The side of a patch, in the closest spacing of any scatter.
const PATCH: f64 = 100.0;
const MAX_PATCHES: f64 = 1e6;
const PATCHES_AT_ONCE: usize = 16;

/// Passes `take` the instances of an output, in patches of a few thousand. They come in the order
/// that suits the memory, each with its place in the order that a file should have.
pub(super) fn each_patch(
    world: &World,
    output: &Output,
    proceed: Proceed<'_>,
    mut take: impl FnMut(usize, Vec<Instance>) -> Result<()>,
) -> Result<()> {
    let Some(closest) =
        world.scatter_kinds().iter().map(|scatter| scatter.spacing).reduce(f64::min)
    else {
        return Ok(());
    };
    let [from, to] = output.grid.corners();
    let side = closest * PATCH;
    let counts = [0, 1].map(|axis| ((to[axis] - from[axis]) / side).ceil());
    if counts[0] * counts[1] > MAX_PATCHES {
        refuse!(
            "this area has room for more than ten billion instances; use a smaller one, or `tile`"
        );
    }
    let [across, down] = counts.map(|count| count as usize);
    let mut order: Vec<_> = (0..across * down).collect();
    if !order.is_empty() {
        let [columns, rows] =
            world.sampler(&[Channel::Height])?.block_size(&Grid::new(from, side, [across, down])?);
        order.sort_by_key(|index| (index / across / rows, index % across / columns));
    }
    for (batch, indices) in order.chunks(PATCHES_AT_ONCE).enumerate() {
        proceed((batch * PATCHES_AT_ONCE) as f64 / order.len() as f64)
            .then_some(())
            .ok_or(Error::Cancelled)?;
        let patch = |&index: &usize| -> landform::Result<Vec<Instance>> {
            let place = [index % across, index / across];
            let corner = |step| {
                [0, 1].map(|axis| to[axis].min(from[axis] + (place[axis] + step) as f64 * side))
            };
            let mut instances = world.scatter(corner(0), corner(1))?;
            if output.stands_on_grid {
                onto_heightmap(world, &output.grid, &mut instances)?;
            }
            Ok(instances)
        };
        let patches: Vec<_> = indices.par_iter().map(patch).collect();
        indices.iter().zip(patches).try_for_each(|(&index, instances)| take(index, instances?))?;
    }
    Ok(())
}

/// Gives `write` the text of each patch, in a file's order.
fn each_text(
    world: &World,
    output: &Output,
    proceed: Proceed<'_>,
    text: impl Fn(&[Instance]) -> io::Result<Vec<u8>>,
    mut write: impl FnMut(&[u8]) -> io::Result<()>,
) -> Result<()> {
    let mut spool = Spool::beside(&output.path);
    let mut waiting = BTreeMap::new();
    let mut next = 0;
    let mut take = |index: usize, instances: Vec<Instance>| {
        let mut bytes = text(&instances)?;
        if index != next {
            waiting.insert(index, spool.put(&bytes)?);
            return Ok(());
        }
        loop {
            write(&bytes)?;
            next += 1;
            let Some(place) = waiting.remove(&next) else { break };
            bytes.resize((place.end - place.start) as usize, 0);
            spool.get(place.start, &mut bytes)?;
        }
        if waiting.is_empty() {
            spool.clear();
        }
        Ok(())
    };
    each_patch(world, output, proceed, |index, instances| {
        take(index, instances).map_err(Error::writing(&output.path))
    })
}

/// An instance's id as text, since JavaScript and spreadsheets would round a number of 64 bits.
fn id(instance: &Instance) -> String {
    format!("0x{:016x}", instance.id)
}

pub(super) fn csv(
    world: &World,
    output: &Output,
    file: &mut StagedFile,
    proceed: Proceed<'_>,
) -> Result<()> {
    // A spreadsheet would run a name that starts like a formula.
    let plain = |name: &str| {
        format!(
            "{}{name}",
            if name.starts_with(['=', '+', '-', '@', '\t', '\r']) { "'" } else { "" }
        )
    };
    let names: Vec<_> = world.scatter_kinds().iter().map(|scatter| plain(&scatter.name)).collect();
    let text = |instances: &[Instance]| {
        let mut table = csv::Writer::from_writer(Vec::new());
        for instance in instances {
            let Instance { position: [x, y, z], scale, rotation, variant, kind, .. } = *instance;
            table.serialize((
                id(instance),
                &names[kind],
                x,
                y as f32,
                z,
                scale,
                rotation,
                variant,
            ))?;
        }
        table.into_inner().map_err(csv::IntoInnerError::into_error)
    };
    writeln!(file, "id,kind,x,y,z,scale,rotation,variant").map_err(Error::writing(&output.path))?;
    each_text(world, output, proceed, text, |bytes| file.write_all(bytes))
}

pub(super) fn json(
    world: &World,
    output: &Output,
    file: &mut StagedFile,
    proceed: Proceed<'_>,
) -> Result<()> {
    let text = |instances: &[Instance]| {
        let mut text = Vec::new();
        for instance in instances {
            let [x, y, z] = instance.position;
            let record = json!({
                "id": id(instance),
                "kind": world.scatter_kinds()[instance.kind].name,
                "position": [x, shortest(y as f32), z],
                "scale": shortest(instance.scale),
                "rotation": shortest(instance.rotation),
                "variant": instance.variant,
            });
            write!(text, ",\n{record}")?;
        }
        Ok(text)
    };
    let failed = Error::writing(&output.path);
    file.write_all(b"[").map_err(&failed)?;
    let mut is_first = true;
    each_text(world, output, proceed, text, |bytes| {
        let skips_comma = !bytes.is_empty() && std::mem::take(&mut is_first);
        file.write_all(&bytes[skips_comma.into()..])
    })?;
    file.write_all(b"\n]\n").map_err(failed)
}
