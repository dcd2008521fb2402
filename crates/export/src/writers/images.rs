//! PNG, GIF, OpenEXR and GeoTIFF, each written row by row.

use crate::draft::Draft;
use crate::layer::Layer;
use crate::output::Output;
use crate::pixels::Painter;
use crate::strips::Rows;
use landform::World;
use std::io::{self, Write};
use tiff::encoder::colortype::{self, ColorType};
use tiff::encoder::{TiffEncoder, TiffKind, TiffValue};
use tiff::tags::Tag;

pub(super) fn png(
    output: &Output,
    file: &mut Draft,
    rows: &mut Rows,
    painter: &mut Painter<'_>,
) -> io::Result<()> {
    let ([width, height], is_value) = (output.grid.size(), matches!(output.layer, Layer::Value(_)));
    let mut encoder = png_encoder(file, [width, height], painter.depth());
    if is_value {
        encoder.set_depth(png::BitDepth::Sixteen);
    }
    let mut writer = encoder.write_header()?;
    let mut stream = writer.stream_writer_with_size(1 << 16)?;
    for _ in 0..height {
        let row = rows.take()?;
        stream.write_all(if is_value {
            painter.codes(row, u16::to_be_bytes)
        } else {
            painter.picture(row)?
        })?;
    }
    stream.finish()?;
    Ok(writer.finish()?)
}

/// It states no gamma, so that no reader converts what may be data.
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
    file: &mut Draft,
    rows: &mut Rows,
    painter: &mut Painter<'_>,
) -> io::Result<()> {
    use image::codecs::gif::{GifEncoder, Repeat};
    // A GIF's pixel is either there or not, so opacity becomes an ordered dither (Bayer, 1973).
    const THRESHOLDS: [[u8; 4]; 4] = [[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]];
    let ([width, height], depth) = (output.grid.size(), painter.depth());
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

/// The value goes in red, green and blue alike, since Godot and others read no single channel.
pub(super) fn exr(output: &Output, file: &mut Draft, rows: &mut Rows) -> io::Result<()> {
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
            let data = bytemuck::cast_slice::<_, u8>(rows.take()?.channel(0)).repeat(3);
            writer.write_chunk(
                number,
                UncompressedBlock { index, data }.compress_to_chunk(&meta.headers)?,
            )?;
        }
        Ok(())
    })
    .map_err(io::Error::other)
}

/// It is not compressed: `tiff` 0.11 writes a corrupt file when it deflates strip by strip.
pub(super) fn geotiff(
    output: &Output,
    file: &mut Draft,
    rows: &mut Rows,
    painter: &mut Painter<'_>,
) -> io::Result<()> {
    fn layer<K: TiffKind>(
        tiff: TiffEncoder<&mut Draft, K>,
        output: &Output,
        rows: &mut Rows,
        painter: &mut Painter<'_>,
    ) -> tiff::TiffResult<()> {
        let depth = painter.depth();
        let picture =
            |strip: &mut Vec<u8>| painter.picture(rows.take()?).map(|row| strip.extend(row));
        match depth {
            _ if matches!(output.layer, Layer::Value(_)) => {
                strips::<colortype::Gray32Float, K>(tiff, output, |strip| {
                    rows.take().map(|row| strip.extend(row.channel(0)))
                })
            }
            1 => strips::<colortype::Gray8, K>(tiff, output, picture),
            3 => strips::<colortype::RGB8, K>(tiff, output, picture),
            _ => strips::<colortype::RGBA8, K>(tiff, output, picture),
        }
    }
    // Offsets have 32 bits, and the list of strips needs room too.
    let written = match output.samples() * 4.0 < 4.2e9 {
        true => TiffEncoder::new(file).and_then(|tiff| layer(tiff, output, rows, painter)),
        false => TiffEncoder::new_big(file).and_then(|tiff| layer(tiff, output, rows, painter)),
    };
    written.map_err(io::Error::other)
}

fn strips<C: ColorType, K: TiffKind>(
    mut tiff: TiffEncoder<&mut Draft, K>,
    output: &Output,
    mut add_row: impl FnMut(&mut Vec<C::Inner>) -> io::Result<()>,
) -> tiff::TiffResult<()>
where
    [C::Inner]: TiffValue,
{
    /// A header, and then: a projected model, samples that are points, no known system, metres.
    const GEO_KEYS: [[u16; 4]; 5] =
        [[1, 1, 0, 4], [1024, 0, 1, 1], [1025, 0, 1, 2], [3072, 0, 1, 32767], [3076, 0, 1, 9001]];
    const STRAIGHT_ALPHA: u16 = 2;
    let ([width, height], [x, z], spacing) =
        (output.grid.size(), output.grid.origin(), output.grid.spacing());
    let mut image = tiff.new_image::<C>(width as u32, height as u32)?;
    let tags = image.encoder();
    tags.write_tag::<&[f64]>(Tag::ModelPixelScaleTag, &[spacing, spacing, 0.0])?;
    tags.write_tag::<&[f64]>(Tag::ModelTiepointTag, &[0.0, 0.0, 0.0, x, 0.0 - z, 0.0])?;
    tags.write_tag::<&[u16]>(Tag::GeoKeyDirectoryTag, GEO_KEYS.as_flattened())?;
    if C::BITS_PER_SAMPLE.len() == 4 {
        tags.write_tag::<u16>(Tag::ExtraSamples, STRAIGHT_ALPHA)?;
    }
    let mut strip = Vec::new();
    while image.next_strip_sample_count() > 0 {
        strip.clear();
        while (strip.len() as u64) < image.next_strip_sample_count() {
            add_row(&mut strip)?;
        }
        image.write_strip(&strip)?;
    }
    image.finish()
}
