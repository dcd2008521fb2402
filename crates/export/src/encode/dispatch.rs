//! Choosing the encoder for a format.

use super::job::EncodeJob;
use super::pixels::Painter;
use super::surface::Surface;
use super::{geojson, geotiff, glb, images, obj_stl, raw, scatter, splines, tiled};
use crate::base::staged_file::StagedFile;
use crate::base::{Error, Proceed, Result};
use crate::plan::{Format, Output};
use landform::World;
use std::io::{self, Write};

/// Encodes some PNGs or one other file, and returns how many samples of each were clipped.
pub(crate) fn encode_samples(
    world: &World,
    jobs: &mut [EncodeJob<'_>],
    proceed: Proceed<'_>,
) -> Result<Vec<u64>> {
    let mut painters: Vec<_> = jobs.iter().map(|job| Painter::new(world, job.output)).collect();
    let written = match jobs[0].output.format {
        Format::Png => images::pngs(jobs, &mut painters),
        _ => encode_one(world, &mut jobs[0], &mut painters[0], proceed).map_err(|error| (0, error)),
    };
    written.map_err(|(index, error)| {
        Error::writing(&jobs[index].output.path)(jobs[index].file.root_cause(error))
    })?;
    Ok(painters.iter().map(|painter| painter.clipped).collect())
}

fn encode_one(
    world: &World,
    job: &mut EncodeJob<'_>,
    painter: &mut Painter<'_>,
    proceed: Proceed<'_>,
) -> io::Result<()> {
    let EncodeJob { output, rows, file } = job;
    match output.format {
        Format::Gif => images::gif(world, output, file, rows, painter),
        Format::Exr => images::exr(world, output, file, rows),
        Format::Tiff => geotiff::write(world, output, file, rows, painter),
        Format::R16 => raw::r16(output, file, rows, painter),
        Format::R32 => raw::r32(output, file, rows),
        Format::Npy => raw::npy(output, file, rows, painter),
        Format::Asc => raw::asc(world, output, file, rows),
        Format::Tmx => tiled::map(world, output, file, rows),
        Format::Glb => {
            glb::write(world, output, file, Surface::read(world, output, rows, proceed)?, proceed)
        }
        Format::Obj => obj_stl::obj(output, file, &Surface::read(world, output, rows, proceed)?),
        Format::Stl => obj_stl::stl(output, file, &Surface::read(world, output, rows, proceed)?),
        Format::Png => unreachable!("PNGs are encoded together"),
        Format::Csv
        | Format::Json
        | Format::GeoJson
        | Format::Splines
        | Format::Tileset
        | Format::Note
        | Format::Text => unreachable!("this format reads no samples"),
    }
}

/// Encodes a file that reads no samples, but queries its area or has a fixed text.
pub(crate) fn encode_area(
    world: &World,
    output: &Output,
    file: &mut StagedFile,
    proceed: Proceed<'_>,
) -> Result<()> {
    match output.format {
        Format::Csv => scatter::csv(world, output, file, proceed),
        Format::Json => scatter::json(world, output, file, proceed),
        Format::GeoJson => geojson::write(world, output, file, proceed),
        Format::Splines => splines::write(world, output, file, proceed),
        Format::Tileset => tiled::tileset(world, file).map_err(Error::writing(&output.path)),
        Format::Note | Format::Text => {
            file.write_all(output.text.as_bytes()).map_err(Error::writing(&output.path))
        }
        Format::Png
        | Format::Gif
        | Format::R16
        | Format::R32
        | Format::Exr
        | Format::Tiff
        | Format::Npy
        | Format::Asc
        | Format::Glb
        | Format::Obj
        | Format::Stl
        | Format::Tmx => unreachable!("this format is made from samples"),
    }
}
