//! Lists of things in an area: scatter, rivers and lakes.

use super::Proceed;
use crate::draft::Draft;
use crate::error::refuse;
use crate::output::Output;
use crate::plan::shortest;
use crate::{Error, Result};
use landform::{Grid, Instance, World};
use rayon::prelude::*;
use serde_json::json;
use std::io::{self, Write};

/// Shows `take` the instances over a grid, a few thousand at a time and always in the same order.
pub(super) fn each_instance(
    world: &World,
    grid: &Grid,
    proceed: Proceed<'_>,
    mut take: impl FnMut(&[Instance]) -> Result<()>,
) -> Result<()> {
    const BLOCKS_AT_ONCE: u64 = 16;
    let Some(closest) =
        world.recipe().scatter.iter().map(|scatter| scatter.spacing).reduce(f64::min)
    else {
        return Ok(());
    };
    let ([from, to], side) = (grid.corners(), closest * 100.0);
    let [across, down] = [0, 1].map(|axis| ((to[axis] - from[axis]) / side).ceil());
    if across * down > 1e6 {
        refuse!(
            "this area has room for more than ten billion instances; use a smaller one, or --tile"
        );
    }
    let (across, count) = (across as u64, (across * down) as u64);
    for first in (0..count).step_by(BLOCKS_AT_ONCE as usize) {
        proceed(first as f64 / count as f64)?;
        let block = |index: u64| {
            let place = [index % across, index / across];
            let corner = |step| {
                [0, 1].map(|axis| to[axis].min(from[axis] + (place[axis] + step) as f64 * side))
            };
            world.scatter(corner(0), corner(1))
        };
        let blocks: Vec<_> =
            (first..count.min(first + BLOCKS_AT_ONCE)).into_par_iter().map(block).collect();
        blocks.into_iter().try_for_each(|instances| take(&instances?))?;
    }
    Ok(())
}

/// As text, since JavaScript and spreadsheets would round a number of 64 bits.
fn id(instance: &Instance) -> String {
    format!("0x{:016x}", instance.id)
}

pub(super) fn scatter_csv(
    world: &World,
    output: &Output,
    file: &mut Draft,
    proceed: Proceed<'_>,
) -> Result<()> {
    // A spreadsheet would run a name that starts like a formula.
    let plain = |name: &str| {
        format!(
            "{}{name}",
            if name.starts_with(['=', '+', '-', '@', '\t', '\r']) { "'" } else { "" }
        )
    };
    let names: Vec<_> = world.recipe().scatter.iter().map(|scatter| plain(&scatter.name)).collect();
    let (mut table, failed) = (csv::Writer::from_writer(file), Error::writing(&output.path));
    let header = ["id", "kind", "x", "y", "z", "scale", "rotation", "variant"];
    table.write_record(header).map_err(|error| failed(error.into()))?;
    each_instance(world, &output.grid, proceed, |instances| {
        let write = |instance: &Instance| {
            let Instance { position: [x, y, z], scale, rotation, variant, .. } = *instance;
            table.serialize((
                id(instance),
                &names[instance.kind],
                x,
                y as f32,
                z,
                scale,
                rotation,
                variant,
            ))
        };
        instances.iter().try_for_each(write).map_err(|error| failed(error.into()))
    })?;
    table.flush().map_err(failed)
}

pub(super) fn scatter_json(
    world: &World,
    output: &Output,
    file: &mut Draft,
    proceed: Proceed<'_>,
) -> Result<()> {
    let (mut before, failed) = ("", Error::writing(&output.path));
    file.write_all(b"[").map_err(&failed)?;
    each_instance(world, &output.grid, proceed, |instances| {
        let write = |instance: &Instance| {
            let [x, y, z] = instance.position;
            let record = json!({
                "id": id(instance),
                "kind": world.recipe().scatter[instance.kind].name,
                "position": [x, shortest(y as f32), z],
                "scale": shortest(instance.scale),
                "rotation": shortest(instance.rotation),
                "variant": instance.variant,
            });
            write!(file, "{}\n{record}", std::mem::replace(&mut before, ","))
        };
        instances.iter().try_for_each(write).map_err(&failed)
    })?;
    file.write_all(b"\n]\n").map_err(failed)
}

/// Coordinates are metres east and north, as in a GeoTIFF, and then the water's level.
pub(super) fn rivers(
    world: &World,
    output: &Output,
    file: &mut Draft,
    proceed: Proceed<'_>,
) -> Result<()> {
    let [from, to] = output.grid.corners();
    proceed(0.0)?;
    let millimetres = |value: f64| (value * 1e3).round() / 1e3 + 0.0;
    let place = |[x, y, z]: [f64; 3]| [x, -z, y].map(millimetres);
    let rivers = world.rivers(from, to)?.into_iter().map(|river| {
        let along = |value: fn(&landform::RiverPoint) -> f32| river.points.iter().map(move |point| shortest(value(point)));
        json!({
            "type": "Feature",
            "properties": {
                "kind": "river",
                "mouth": format!("{:?}", river.mouth).to_lowercase(),
                "width": along(|point| point.width).next_back(),
                "discharge": along(|point| point.discharge).next_back(),
                "widths": along(|point| point.width).map(millimetres).collect::<Vec<_>>(),
                "discharges": along(|point| point.discharge).collect::<Vec<_>>(),
            },
            "geometry": {
                "type": "LineString",
                "coordinates": river.points.iter().map(|point| place(point.position)).collect::<Vec<_>>(),
            },
        })
    });
    let lakes = world.lakes(from, to)?.into_iter().map(|lake| {
        let at = |[x, z]: [f64; 2]| place([x, lake.level.into(), z]);
        json!({
            "type": "Feature",
            "properties": { "kind": "lake", "level": shortest(lake.level), "area": lake.area.round(), "outlet": at(lake.outlet) },
            "geometry": { "type": "Point", "coordinates": at(lake.deepest) },
        })
    });
    let write = || -> io::Result<()> {
        // Without this older member, a GIS would read the coordinates as degrees.
        let system = json!({ "type": "name", "properties": { "name": r#"LOCAL_CS["unnamed",UNIT["metre",1]]"# } });
        write!(file, r#"{{"type":"FeatureCollection","crs":{system},"features":["#)?;
        for (index, feature) in rivers.chain(lakes).enumerate() {
            write!(file, "{}\n{feature}", if index > 0 { "," } else { "" })?;
        }
        writeln!(file, "\n]}}")
    };
    write().map_err(Error::writing(&output.path))
}
