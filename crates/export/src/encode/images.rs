//! PNG, GIF and OpenEXR, each written row by row.

use super::job::EncodeJob;
use super::pixels::{Painter, control};
use crate::base::staged_file::StagedFile;
use crate::evaluate::Rows;
use crate::plan::{Layer, Output};
use landform::World;
use std::io::{self, Write};

/// Encodes several PNGs over one grid, a row of each in turn. An error comes with its file's index.
pub(super) fn pngs(
    jobs: &mut [EncodeJob<'_>],
    painters: &mut [Painter<'_>],
) -> Result<(), (usize, io::Error)> {
    fn blame<E: Into<io::Error>>(index: usize) -> impl Fn(E) -> (usize, io::Error) {
        move |error| (index, error.into())
    }
    let size = jobs[0].output.grid.size();
    let mut writers = Vec::new();
    let mut sources = Vec::new();
    for (index, (EncodeJob { output, rows, file }, painter)) in
        jobs.iter_mut().zip(painters).enumerate()
    {
        let is_value = matches!(output.layer, Layer::Value(_));
        let mut encoder = png_encoder(file, size, painter.depth());
        if is_value {
            encoder.set_depth(png::BitDepth::Sixteen);
        }
        writers.push(encoder.write_header().map_err(blame(index))?);
        sources.push((rows, painter, is_value));
    }
    let mut streams = Vec::new();
    for (index, writer) in writers.iter_mut().enumerate() {
        streams.push(writer.stream_writer_with_size(1 << 16).map_err(blame(index))?);
    }
    for _ in 0..size[1] {
        for (index, (stream, (rows, painter, is_value))) in
            streams.iter_mut().zip(&mut sources).enumerate()
        {
            let mut write = || {
                let row = rows.take()?;
                stream.write_all(if *is_value {
                    painter.codes(row, u16::to_be_bytes)
                } else {
                    painter.picture(row)?
                })
            };
            write().map_err(blame(index))?;
        }
    }
    streams
        .into_iter()
        .enumerate()
        .try_for_each(|(index, stream)| stream.finish().map_err(blame(index)))?;
    writers
        .into_iter()
        .enumerate()
        .try_for_each(|(index, writer)| writer.finish().map_err(blame(index)))
}

/// A fast PNG encoder. It states no gamma, so that no reader converts what may be data.
pub(super) fn png_encoder<W: Write>(
    file: W,
    [width, height]: [usize; 2],
    depth: usize,
) -> png::Encoder<'static, W> {
    let mut encoder = png::Encoder::new(file, width as u32, height as u32);
    encoder.set_color(match depth {
        1 => png::ColorType::Grayscale,
        3 => png::ColorType::Rgb,
        _ => png::ColorType::Rgba,
    });
    encoder.set_compression(png::Compression::Fast);
    encoder.set_filter(png::Filter::Paeth);
    encoder
}

pub(super) fn gif(
    world: &World,
    output: &Output,
    file: &mut StagedFile,
    rows: &mut Rows,
    painter: &mut Painter<'_>,
) -> io::Result<()> {
    use image::codecs::gif::{GifEncoder, Repeat};
    // A GIF's pixel is either there or not, so opacity becomes an ordered dither (Bayer, 1973).
    const THRESHOLDS: [[u8; 4]; 4] = [[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]];
    let [width, height] = output.grid.size();
    let depth = painter.depth();
    // Delays are in hundredths of a second, and browsers slow down those under two.
    let delay =
        (world.recipe().duration * 100.0 / output.times.len() as f64).round().clamp(2.0, 65535.0);
    let delay = image::Delay::from_numer_denom_ms(delay as u32 * 10, 1);
    let mut encoder = GifEncoder::new_with_speed(file, 10);
    encoder.set_repeat(Repeat::Infinite).map_err(io::Error::other)?;
    for _ in &output.times {
        let mut frame = image::RgbaImage::new(width as u32, height as u32);
        for (y, pixels) in frame.rows_mut().enumerate() {
            for (x, (pixel, given)) in
                pixels.zip(painter.picture(rows.take()?)?.chunks(depth)).enumerate()
            {
                pixel.0 = match *given {
                    [_, _, _, alpha] if alpha < THRESHOLDS[y % 4][x % 4] * 16 + 8 => [0; 4],
                    [red, green, blue, ..] => [red, green, blue, 255],
                    _ => [given[0], given[0], given[0], 255],
                };
            }
        }
        encoder
            .encode_frame(image::Frame::from_parts(frame, 0, 0, delay))
            .map_err(io::Error::other)?;
    }
    Ok(())
}

/// Encodes an EXR with the value in red, green and blue, since Godot and others read no lone channel.
pub(super) fn exr(
    world: &World,
    output: &Output,
    file: &mut StagedFile,
    rows: &mut Rows,
) -> io::Result<()> {
    use exr::block::{
        UncompressedBlock, enumerate_ordered_header_block_indices, writer::ChunksWriter,
    };
    use exr::meta::attribute::{ChannelDescription, LineOrder, SampleType};
    use exr::meta::{BlockDescription, header::Header};
    let [width, height] = output.grid.size();
    let channels = ["B", "G", "R"].map(|name| ChannelDescription::new(name, SampleType::F32, true));
    let mut header =
        Header::new("landform".into(), (width, height), channels.into_iter().collect())
            .with_encoding(
                exr::compression::Compression::Uncompressed,
                BlockDescription::ScanLines,
                LineOrder::Increasing,
            );
    // Readers would take a name as a prefix of the channels.
    header.own_attributes.layer_name = None;
    exr::block::write(file, std::iter::once(header).collect(), true, |meta, writer| {
        for (number, index) in enumerate_ordered_header_block_indices(&meta.headers) {
            let row = rows.take()?;
            let data = match output.layer {
                // Terrain3D reads the bits of these floats as words.
                Layer::Control => {
                    let cells = output.grid.window([0, number as i64], [width + 1, 2]);
                    let holes = world.holes(&cells.map_err(io::Error::other)?);
                    bytemuck::cast_slice::<_, u8>(&control(row, &holes)).repeat(3)
                }
                _ => bytemuck::cast_slice::<_, u8>(row.channel(0)).repeat(3),
            };
            writer.write_chunk(
                number,
                UncompressedBlock { index, data }.compress_to_chunk(&meta.headers)?,
            )?;
        }
        Ok(())
    })
    .map_err(io::Error::other)
}
