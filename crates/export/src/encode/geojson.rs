//! Rivers, lakes, roads and sites as GeoJSON.

use crate::base::staged_file::StagedFile;
use crate::base::{Error, Proceed, Result, check_cancelled, shortest};
use crate::plan::{LOCAL_SYSTEM, LonLat, Output, is_in_degrees};
use crate::roads::distinct_roads;
use landform::World;
use serde_json::json;
use std::cell::Cell;
use std::io::{self, Write};

/// Encodes the features of an area. Coordinates are east and north, as in a GeoTIFF, or else
/// longitude and latitude. The third coordinate is the height of the water or the road.
pub(super) fn write(
    world: &World,
    output: &Output,
    file: &mut StagedFile,
    proceed: Proceed<'_>,
) -> Result<()> {
    let [from, to] = output.grid.corners();
    let waters = world.waters_within(from, to, |share| proceed(share.into()))?;
    let millimetres = |value: f64| (value * 1e3).round() / 1e3 + 0.0;
    // JSON's numbers cannot hold 64 bits.
    let id = |id: u64| format!("0x{id:016x}");
    let earth = world.georeference();
    let lon_lat = output.export.lon_lat.then(|| LonLat::new(world)).transpose()?;
    let failure = Cell::new(None);
    let place = |[x, y, z]: [f64; 3]| {
        let Some(earth) = earth else { return [x, -z, y].map(millimetres) };
        let coordinates = match lon_lat.as_ref().map(|lon_lat| lon_lat.at([x, z])) {
            None => earth.coordinates([x, z]),
            Some(Ok(degrees)) => degrees,
            Some(Err(error)) => {
                failure.set(Some(error));
                [f64::NAN; 2]
            }
        };
        // A billionth of a degree is a tenth of a millimetre.
        let steps = if lon_lat.is_some() || is_in_degrees(earth) { 1e9 } else { 1e3 };
        let [east, north] = coordinates.map(|at| (at * steps).round() / steps + 0.0);
        [east, north, millimetres(y)]
    };
    let system = match earth.map(|earth| (earth.epsg(), earth.wkt())) {
        Some((Some(4326), _)) => "urn:ogc:def:crs:OGC:1.3:CRS84".to_owned(),
        Some((Some(code), _)) => format!("urn:ogc:def:crs:EPSG::{code}"),
        Some((None, Some(text))) => text,
        _ => LOCAL_SYSTEM.to_owned(),
    };
    let rivers = waters.rivers.into_iter().map(|river| {
        let along = |value: fn(&landform::RiverPoint) -> f32| river.points.iter().map(move |point| shortest(value(point)));
        json!({
            "type": "Feature",
            "properties": {
                "kind": "river",
                "river": id(river.id),
                "mouth": format!("{:?}", river.mouth).to_lowercase(),
                "width": along(|point| point.width).next_back(),
                "discharge": along(|point| point.discharge).next_back(),
                "widths": along(|point| point.width).map(millimetres).collect::<Vec<_>>(),
                "discharges": along(|point| point.discharge).collect::<Vec<_>>(),
                "depths": along(|point| point.depth).map(millimetres).collect::<Vec<_>>(),
                "speeds": along(|point| point.speed).collect::<Vec<_>>(),
            },
            "geometry": {
                "type": "LineString",
                "coordinates": river.points.iter().map(|point| place(point.position)).collect::<Vec<_>>(),
            },
        })
    });
    let lakes = waters.lakes.into_iter().map(|lake| {
        let at = |[x, z]: [f64; 2]| place([x, lake.level.into(), z]);
        let mut feature = json!({
            "type": "Feature",
            "properties": { "kind": "lake", "level": shortest(lake.level), "area": lake.area.round(), "outlet": at(lake.outlet) },
            "geometry": { "type": "Point", "coordinates": at(lake.deepest) },
        });
        if !lake.outline.is_empty() {
            // A ring is closed, and runs counter-clockwise.
            let ring: Vec<_> = lake.outline[..1].iter().chain(lake.outline.iter().rev()).copied().map(at).collect();
            feature["geometry"] = json!({ "type": "Polygon", "coordinates": [ring] });
            feature["properties"]["deepest"] = json!(at(lake.deepest));
            feature["properties"]["terminal"] = json!(lake.is_terminal);
        }
        feature
    });
    let roads = world.roads(from, to)?;
    let distinct = distinct_roads(roads.clone());
    let crossings = distinct.iter().flat_map(|road| {
        road.crossings.iter().map(|crossing| {
            json!({
                "type": "Feature",
                "properties": { "kind": "crossing", "step": road.step, "width": shortest(road.width), "ends": crossing.ends.map(place) },
                "geometry": { "type": "Point", "coordinates": place(crossing.water) },
            })
        })
    });
    let courses = roads.iter().map(|road| {
        let mut properties = json!({ "kind": "road", "step": road.step, "width": shortest(road.width) });
        if let Some(link) = road.link {
            properties["network"] = json!(link.network);
            properties["from"] = json!(id(link.from));
            properties["to"] = json!(id(link.to));
        }
        let points: Vec<_> = road.points.iter().copied().map(place).collect();
        json!({ "type": "Feature", "properties": properties, "geometry": { "type": "LineString", "coordinates": points } })
    });
    let sites = world.sites(from, to)?.into_iter().map(|site| {
        json!({
            "type": "Feature",
            "properties": {
                "kind": "site",
                "id": id(site.id),
                "name": world.recipe().sites[site.kind].name,
                "radius": shortest(site.radius),
                "heading": shortest(site.heading),
                "score": shortest(site.score),
            },
            "geometry": { "type": "Point", "coordinates": place(site.position) },
        })
    });
    let write = || -> io::Result<()> {
        write!(file, r#"{{"type":"FeatureCollection","#)?;
        if lon_lat.is_none() {
            // Without this older member, a GIS would read the coordinates as degrees.
            let system = json!({ "type": "name", "properties": { "name": system } });
            write!(file, r#""crs":{system},"#)?;
        }
        write!(file, r#""features":["#)?;
        for (index, feature) in
            rivers.chain(lakes).chain(courses).chain(crossings).chain(sites).enumerate()
        {
            check_cancelled(proceed)?;
            write!(file, "{}\n{feature}", if index > 0 { "," } else { "" })?;
        }
        writeln!(file, "\n]}}")
    };
    write().map_err(Error::writing(&output.path))?;
    failure.take().map_or(Ok(()), Err)
}
