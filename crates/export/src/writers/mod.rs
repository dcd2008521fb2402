//! One writer for each format.

mod geojson;
mod glb;
mod gltf;
mod images;
mod plain;
mod scatter;
mod solids;
mod surface;
mod tiled;

use crate::draft::Draft;
use crate::format::Format;
use crate::output::Output;
use crate::pixels::Painter;
use crate::strips::Rows;
use crate::{Error, Result};
use landform::World;
use std::io::{self, Write};
use surface::Surface;

/// Hears the share of a file that is done, and says whether to go on.
type Proceed<'a> = &'a (dyn Fn(f64) -> bool + Sync);

/// Writes a file that is made from a grid's samples, and says how many were clipped.
pub(crate) fn write_samples(
    world: &World,
    output: &Output,
    file: &mut Draft,
    mut rows: Rows,
) -> io::Result<u64> {
    let (painter, rows) = (&mut Painter::new(world, output), &mut rows);
    match output.format {
        Format::Png => images::png(output, file, rows, painter),
        Format::Gif => images::gif(world, output, file, rows, painter),
        Format::Exr => images::exr(output, file, rows),
        Format::Tiff => images::geotiff(output, file, rows, painter),
        Format::R16 => plain::r16(output, file, rows, painter),
        Format::R32 => plain::r32(output, file, rows),
        Format::Npy => plain::npy(output, file, rows, painter),
        Format::Asc => plain::asc(output, file, rows),
        Format::Tmx => tiled::map(world, output, file, rows),
        Format::Glb => glb::write(world, output, file, Surface::read(output, rows)?),
        Format::Obj => solids::obj(output, file, &Surface::read(output, rows)?),
        _ => solids::stl(output, file, &Surface::read(output, rows)?),
    }?;
    Ok(painter.clipped)
}

/// Writes any other file.
pub(crate) fn write_area(
    world: &World,
    output: &Output,
    file: &mut Draft,
    proceed: Proceed<'_>,
) -> Result<()> {
    match output.format {
        Format::Csv => scatter::csv(world, output, file, proceed),
        Format::Json => scatter::json(world, output, file, proceed),
        Format::GeoJson => geojson::write(world, output, file, proceed),
        Format::Tileset => tiled::tileset(world, file).map_err(Error::writing(&output.path)),
        _ => file.write_all(output.text.as_bytes()).map_err(Error::writing(&output.path)),
    }
}
