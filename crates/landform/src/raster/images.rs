//! PNG, TIFF and OpenEXR files. Of several channels, the grey or the red one is read.

use super::geo::Geo;
use super::{Decoded, Decoding, Unit, count, room};
use std::io::{BufRead, Seek};
use tiff::decoder::DecodingResult;

fn damaged(error: impl std::fmt::Display) -> String {
    match error.to_string() {
        rare if rare.contains("support") => format!(
            "it is of a kind that cannot be read ({rare}); save it uncompressed, or with Deflate or LZW"
        ),
        error => format!("it is cut short or damaged ({error}); save or download it again"),
    }
}

pub(super) fn png(file: impl BufRead + Seek, length: u64) -> Decoding {
    /// Deflate packs no tighter than this.
    const BEST_RATIO: u64 = 1032;
    let mut decoder = png::Decoder::new(file);
    decoder.set_transformations(png::Transformations::EXPAND);
    let mut reader = decoder.read_info().map_err(damaged)?;
    let size = [reader.info().width, reader.info().height].map(|side| side as usize);
    let samples = count(size)?;
    if samples as u64 * reader.info().bits_per_pixel() as u64 / 8 > length * BEST_RATIO {
        return Err(
            damaged(format!("{length} bytes cannot hold {}×{} samples", size[0], size[1])).into()
        );
    }
    let needed = reader.output_buffer_size().unwrap_or(usize::MAX);
    let mut bytes = room(needed)?;
    bytes.resize(needed, 0);
    let frame = reader.next_frame(&mut bytes).map_err(damaged)?;
    let deep = frame.bit_depth == png::BitDepth::Sixteen;
    let pixels = bytes.chunks_exact(needed / samples);
    let mut values = room(samples)?;
    values.extend(pixels.map(|pixel| {
        if deep { u16::from_be_bytes([pixel[0], pixel[1]]).into() } else { f32::from(pixel[0]) }
    }));
    Ok(Decoded {
        size,
        values,
        unit: Unit::Codes(if deep { 65535.0 } else { 255.0 }),
        spacing: None,
        caveat: None,
    })
}

pub(super) fn tiff(file: impl BufRead + Seek) -> Decoding {
    let mut decoder = tiff::decoder::Decoder::new(file).map_err(damaged)?;
    let size = <[u32; 2]>::from(decoder.dimensions().map_err(damaged)?).map(|side| side as usize);
    let samples = count(size)?;
    let geo = Geo::read(&mut decoder);
    let missing = geo.missing;
    let image_unit =
        |highest| if geo.is_survey { Unit::Either(highest) } else { Unit::Codes(highest) };

    // Strip by strip or tile by tile, so that a file that is cut short fails before it costs much.
    let (mut values, mut unit) = (room(samples)?, Unit::Metres);
    let [across, down] =
        <[u32; 2]>::from(decoder.chunk_dimensions()).map(|side| side.max(1) as usize);
    let corners = (0..size[1])
        .step_by(down)
        .flat_map(|top| (0..size[0]).step_by(across).map(move |left| [left, top]));
    for (index, [left, top]) in (0..).zip(corners) {
        macro_rules! floats {
            ($($kind:ident => $unit:expr),*) => {
                match decoder.read_chunk(index).map_err(damaged)? {
                    $(DecodingResult::$kind(piece) => {
                        unit = $unit;
                        let known = |value: f64| if missing.is_some_and(|mark| mark as f32 == value as f32) { f32::NAN } else { value as f32 };
                        piece.into_iter().map(|value| known(value.into())).collect::<Vec<_>>()
                    })*
                    _ => return Err("its samples are 64-bit integers; convert it to 32-bit floats".into()),
                }
            };
        }
        let piece = floats!(U8 => image_unit(255.0), U16 => image_unit(65535.0), U32 => Unit::Metres, I8 => Unit::Metres,
            I16 => Unit::Metres, I32 => Unit::Metres, F16 => Unit::Metres, F32 => Unit::Metres, F64 => Unit::Metres);
        let (width, height) = (across.min(size[0] - left), down.min(size[1] - top));
        let channels = piece.len() / (width * height);
        if channels == 0 {
            return Err(damaged("it has fewer than 8 bits a sample").into());
        }
        values.resize((top + height) * size[0], 0.0);
        for (row, samples) in (top..top + height).zip(piece.chunks_exact(width * channels)) {
            let to = &mut values[row * size[0] + left..][..width];
            to.iter_mut()
                .zip(samples.iter().step_by(channels))
                .for_each(|(to, &value)| *to = value);
        }
    }
    if let Some([scale, offset]) = geo.scaling {
        values.iter_mut().for_each(|value| *value = (f64::from(*value) * scale + offset) as f32);
        unit = Unit::Metres;
    }
    if geo.south_first {
        values.reverse();
        values.chunks_mut(size[0]).for_each(<[f32]>::reverse);
    }
    Ok(Decoded { size, values, unit, spacing: geo.spacing, caveat: geo.caveat })
}

pub(super) fn exr(mut file: impl BufRead + Seek) -> Decoding {
    use exr::prelude::*;
    let headers = MetaData::read_from_buffered(&mut file, false).map_err(damaged)?.headers;
    let header = headers.first().ok_or_else(|| damaged("it has no layer"))?;
    let size = [header.layer_size.0, header.layer_size.1];
    let samples = count(size)?;
    let names = || header.channels.list.iter().map(|channel| &channel.name);
    let name = names()
        .find(|name| **name == *"R" || **name == *"Y")
        .or(names().next_back())
        .ok_or_else(|| damaged("it has no channel"))?;
    drop(room::<f32>(samples)?);
    file.rewind()?;
    let channel =
        read().no_deep_data().largest_resolution_level().specific_channels().required(name.clone());
    let store = move |values: &mut Vec<f32>, at: Vec2<usize>, (value,): (f32,)| {
        values.get_mut(at.1 * size[0] + at.0).into_iter().for_each(|to| *to = value);
    };
    let reader = channel
        .collect_pixels(move |_, _| vec![0.0; samples], store)
        .first_valid_layer()
        .all_attributes();
    let image = reader.non_parallel().pedantic().from_buffered(file).map_err(damaged)?;
    Ok(Decoded {
        size,
        values: image.layer_data.channel_data.pixels,
        unit: Unit::Metres,
        spacing: None,
        caveat: None,
    })
}
