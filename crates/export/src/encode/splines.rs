//! Roads, rivers and shores as lists of few points, and sites, in an engine's own axes and units.

use crate::base::staged_file::StagedFile;
use crate::base::{Error, Proceed, Result, check_cancelled, refuse, shortest};
use crate::plan::Output;
use crate::roads::distinct_roads;
use landform::recipe::Engine;
use landform::{Place, World};
use serde_json::{Value, json};
use std::io::{self, Write};

/// The most, in metres, by which straight lines between the points miss the course or its width.
const TOLERANCE: f64 = 0.25;

/// A point of a spline: (x, y, z), and half the width.
type Point = [f64; 4];

/// A conversion from Landform's axes to an engine's.
type ToEngine = fn([f64; 3]) -> [f64; 3];

pub(super) fn write(
    world: &World,
    output: &Output,
    file: &mut StagedFile,
    proceed: Proceed<'_>,
) -> Result<()> {
    let (units, per_metre, axes, to_engine): (_, f64, _, ToEngine) = match output.export.engine {
        Some(Engine::Unreal) => ("cm", 100.0, "x east, y south, z up", |[x, y, z]| [x, z, y]),
        Some(Engine::Unity) => ("m", 1.0, "x east, y up, z north", |[x, y, z]| [x, y, -z]),
        Some(Engine::Godot) => ("m", 1.0, "x east, y up, z south", |at| at),
        Some(Engine::Blender) => ("m", 1.0, "x east, y north, z up", |[x, y, z]| [x, -z, y]),
        _ => refuse!("splines belong to an engine's set"),
    };
    let length = |metres: f64| (metres * 1e3).round() * per_metre / 1e3 + 0.0;
    let spline = |kind: &str, points: Vec<Point>| {
        let points = simplified(&points);
        json!({
            "kind": kind,
            "closed": kind == "lake",
            "points": points.iter().map(|&[x, y, z, _]| to_engine([x, y, z]).map(length)).collect::<Value>(),
            "widths": points.iter().map(|point| length(2.0 * point[3])).collect::<Value>(),
        })
    };
    let [from, to] = output.grid.corners();
    let waters = world.waters_within(from, to, |share| proceed(share.into()))?;
    let roads = distinct_roads(world.roads(from, to)?).into_iter().map(|road| {
        spline(
            "road",
            road.points.iter().map(|&[x, y, z]| [x, y, z, f64::from(road.width) / 2.0]).collect(),
        )
    });
    let rivers = waters.rivers.iter().map(|river| {
        let points = river.points.iter().map(|point| {
            let [x, y, z] = point.position;
            [x, y, z, f64::from(point.width) / 2.0]
        });
        spline("river", points.collect())
    });
    let lakes = waters.lakes.iter().filter(|lake| !lake.outline.is_empty());
    let shores = lakes.map(|lake| {
        spline("lake", lake.outline.iter().map(|&[x, z]| [x, lake.level.into(), z, 0.0]).collect())
    });
    let site = |site: Place| {
        json!({
            "name": world.recipe().sites[site.kind].name,
            "id": format!("0x{:016x}", site.id),
            "position": to_engine(site.position).map(length),
            "radius": length(site.radius.into()),
            "heading": shortest(site.heading),
        })
    };
    let sites: Value = world.sites(from, to)?.into_iter().map(site).collect();
    let write = || -> io::Result<()> {
        write!(file, r#"{{"units":"{units}","axes":"{axes}","sites":{sites},"splines":["#)?;
        for (index, spline) in roads.chain(rivers).chain(shores).enumerate() {
            check_cancelled(proceed)?;
            write!(file, "{}\n{spline}", if index > 0 { "," } else { "" })?;
        }
        writeln!(file, "\n]}}")
    };
    write().map_err(Error::writing(&output.path))
}

/// Leaves out the points that lie within the tolerance of a line between others (Douglas and Peucker, 1973).
fn simplified(points: &[Point]) -> Vec<Point> {
    /// The most points that one line spans. That bounds the cost, and keeps an engine's curve near it.
    const MAX_SPAN: usize = 64;
    let last = points.len().saturating_sub(1);
    let mut is_kept: Vec<_> =
        (0..points.len()).map(|index| index.is_multiple_of(MAX_SPAN) || index == last).collect();
    let mut spans: Vec<_> =
        (0..last).step_by(MAX_SPAN).map(|from| [from, last.min(from + MAX_SPAN)]).collect();
    while let Some([from, to]) = spans.pop() {
        let errors = (from + 1..to)
            .map(|index| (distance(points[index], [points[from], points[to]]), index));
        if let Some((_, index)) =
            errors.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|worst| worst.0 > TOLERANCE)
        {
            is_kept[index] = true;
            spans.extend([[from, index], [index, to]]);
        }
    }
    points.iter().zip(is_kept).filter(|(_, is_kept)| *is_kept).map(|(point, _)| *point).collect()
}

fn distance(point: Point, [from, to]: [Point; 2]) -> f64 {
    let dot = |a: Point, b: Point| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let [along, out]: [Point; 2] =
        [to, point].map(|end| std::array::from_fn(|axis| end[axis] - from[axis]));
    let share = (dot(out, along) / dot(along, along).max(f64::MIN_POSITIVE)).clamp(0.0, 1.0);
    let off = std::array::from_fn(|axis| out[axis] - share * along[axis]);
    dot(off, off).sqrt()
}
