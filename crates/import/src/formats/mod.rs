//! Reads elevation files of every supported format.
//!
//! A format's decoder returns the samples and the file's metadata. [`metadata`] then applies that,
//! [`mosaic`] joins tiles, and missing data is filled or becomes sea.

#[cfg(feature = "codecs")]
mod channels;
#[cfg(feature = "codecs")]
mod epsg;
mod esri;
#[cfg(feature = "codecs")]
mod exr;
mod metadata;
mod mosaic;
#[cfg(feature = "codecs")]
mod pictures;
mod prj;
mod raw;
mod request;
mod sidecars;
mod table;
mod text;
#[cfg(feature = "codecs")]
mod tiff;
mod units;
mod window;
mod xyz;

pub use metadata::is_unit_range;
pub use request::{Crop, HeightUnit, SampleFormat};
pub use request::{Purpose, Request, Role};
pub use sidecars::Input;

use crate::decoded::{DecodeResult, DecodedRaster};
use crate::warning::Warning;
use crate::{gaps, sea};
use landform_core::base::{Error, Result};
use std::io::{BufRead, Seek, SeekFrom};
use window::Outside;

/// The state of reading one file.
struct ReadContext<'a> {
    input: &'a Input,
    request: &'a Request,
    warnings: &'a mut Vec<Warning>,
    /// The length of one unit of height in metres, if the file states it.
    height_unit: Option<f64>,
    /// Whether the file says that its values are depths, which count downwards.
    is_depth: bool,
    /// Whether `crop` has been applied already.
    is_cropped: bool,
    /// The index of the piece to read. A `crop` across the seam of a global map takes two pieces of
    /// it.
    piece: usize,
    /// How many pieces the `crop` turns out to need.
    pieces: usize,
}

impl ReadContext<'_> {
    /// Records a warning, unless it is a duplicate or there are too many.
    fn warn(&mut self, warning: impl Into<Warning>) {
        /// There is a limit because each of many tiles can add a warning of its own.
        const MAX_WARNINGS: usize = 8;
        let warning = warning.into();
        if self.warnings.len() < MAX_WARNINGS && !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }
}

/// Reads one file, or joins several, and returns the raster with its warnings.
pub(super) fn read(inputs: &[Input], request: &Request) -> Result<(DecodedRaster, Vec<Warning>)> {
    let refuse = |input: &Input, why: &dyn std::fmt::Display| {
        Error::Raster(format!("cannot read {}: {why}", input.path.display()))
    };
    let rounds_cells = request.rounds_cells && inputs.len() == 1 && request.crop.is_none();
    let request = &Request { rounds_cells, ..request.clone() };
    let mut warnings = Vec::new();
    let mut mosaic = mosaic::Mosaic::default();
    let mut outside: Option<Outside> = None;
    for input in inputs {
        for piece in 0.. {
            let mut context = ReadContext {
                input,
                request,
                warnings: &mut warnings,
                height_unit: None,
                is_depth: false,
                is_cropped: false,
                piece,
                pieces: 1,
            };
            let raster = decode(input.open()?, &mut context)
                .and_then(|raster| metadata::apply(raster, &mut context));
            match raster
                .and_then(|raster| mosaic.add(raster))
                .map_err(|why| why.downcast::<Outside>())
            {
                Ok(()) => {}
                Err(Ok(own)) => outside = Some(outside.map_or(*own, |known| known.with(*own))),
                Err(Err(why)) => return Err(refuse(input, &why)),
            }
            if piece + 1 >= context.pieces {
                break;
            }
        }
    }
    let finish = || -> DecodeResult {
        let Some((mut raster, uncovered)) = mosaic.join()? else {
            return Err(outside.expect("each file gives a tile, or lies outside").into());
        };
        complete(&mut raster, uncovered, request, &mut warnings)?;
        Ok(raster)
    };
    let raster = finish().map_err(|why| match inputs {
        [only] => refuse(only, &why),
        _ => Error::Raster(format!(
            "cannot join the {} files from {} to {}: {why}",
            inputs.len(),
            inputs[0].path.display(),
            inputs[inputs.len() - 1].path.display()
        )),
    })?;
    warnings.extend(metadata::plausibility_warnings(&raster, request));
    Ok((raster, warnings))
}

/// Fills every missing sample, and gives the sea a bed. `uncovered` is the number of samples that
/// lie on no tile.
fn complete(
    raster: &mut DecodedRaster,
    uncovered: usize,
    request: &Request,
    warnings: &mut Vec<Warning>,
) -> DecodeResult<()> {
    /// The fraction of the raster that can lie between tiles which do not quite meet, without a
    /// warning.
    const MAX_UNCOVERED: f64 = 0.01;
    if request.role == Role::Example {
        gaps::record(raster)?;
        return gaps::fill_smoothly(raster);
    }
    let has_sea = request.role == Role::Coast && metadata::is_elevation_on_earth(raster, request);
    if let Some(height) = request.missing {
        gaps::fill_with(raster, height as f32);
    } else if has_sea {
        sea::level_unsurveyed(raster)?;
    }
    let missing = raster.values.iter().filter(|value| !gaps::is_valid(**value)).count();
    let empty = uncovered.min(missing) as f64 / raster.values.len() as f64;
    if empty > MAX_UNCOVERED {
        warnings.push(format!("no tile covers {:.0}% of the rectangle around these, which is filled from its rim; add the others, or a height such as `missing: 0`", 100.0 * empty).into());
    }
    gaps::fill_smoothly(raster)?;
    if has_sea {
        sea::add_bed(raster)?;
    }
    Ok(())
}

/// Detects a file's format from its signature and its extension, and decodes it.
fn decode(mut file: impl BufRead + Seek, context: &mut ReadContext<'_>) -> DecodeResult {
    let length = file.seek(SeekFrom::End(0))?;
    file.rewind()?;
    let ending = context.input.ending();
    let start = file.fill_buf()?;
    let kind = match (ending.as_str(), start) {
        (_, []) => return Err("it is empty".into()),
        ("r16" | "raw" | "r32", _) => FileKind::Raw,
        (_, [0x89, b'P', b'N', b'G', ..]) => FileKind::Png,
        (_, [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..]) => FileKind::Tiff,
        (_, [0x76, 0x2f, 0x31, 0x01, ..]) => FileKind::Exr,
        ("hgt", _) => FileKind::Srtm,
        (_, [0xff, 0xd8, 0xff, ..]) => FileKind::Jpeg,
        (_, [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..]) => FileKind::WebP,
        (_, [b'P', b'K', 3, 4, ..] | [0x1f, 0x8b, 8, ..]) => {
            return Err("it is an archive; unpack it, and name the file inside".into());
        }
        _ if context.request.is_bare() => FileKind::Raw,
        _ if esri::has_header(start) || ending == "grd" => FileKind::Esri,
        ("xyz" | "csv" | "tsv" | "txt" | "asc", _) => FileKind::Xyz,
        _ => return Err("it is no PNG, TIFF, EXR, JPEG, WebP or Esri ASCII grid, and does not end in .hgt, .xyz, .r16 or .r32; convert it to a GeoTIFF with QGIS or `gdal_translate`, or if it is bare samples state their `format`".into()),
    };
    kind.check(context.request)?;
    match kind {
        FileKind::Raw => raw::read_raw(file, length, context),
        FileKind::Srtm => raw::read_srtm(file, length, context),
        FileKind::Esri => esri::read(file, length, context),
        FileKind::Xyz => xyz::read(file, context),
        #[cfg(feature = "codecs")]
        FileKind::Png => pictures::png(file, length, context),
        #[cfg(feature = "codecs")]
        FileKind::Jpeg => pictures::jpeg(file, length, context),
        #[cfg(feature = "codecs")]
        FileKind::WebP => pictures::webp(file, context),
        #[cfg(feature = "codecs")]
        FileKind::Exr => exr::read(file, context),
        #[cfg(feature = "codecs")]
        FileKind::Tiff => tiff::read(file, context),
        #[cfg(not(feature = "codecs"))]
        _ => Err(
            "without the feature `import`, only .asc, .xyz, .hgt, .r16 and .r32 files can be read"
                .into(),
        ),
    }
}

#[derive(Clone, Copy, PartialEq)]
enum FileKind {
    Raw,
    Srtm,
    Esri,
    Xyz,
    Png,
    Jpeg,
    WebP,
    Exr,
    Tiff,
}

impl FileKind {
    /// Refuses a parameter that would be ignored.
    fn check(self, request: &Request) -> DecodeResult<()> {
        let is_picture = matches!(self, Self::Png | Self::Jpeg | Self::WebP | Self::Tiff);
        let why = if request.is_packed() && !is_picture {
            "it holds no colours to unpack; remove `format`"
        } else if request.is_bare() && self != Self::Raw {
            "it says itself how it holds its samples; remove `format`"
        } else if request.channel.is_some() && !is_picture && self != Self::Exr {
            "it has no channels; remove `channel`"
        } else {
            return Ok(());
        };
        Err(why.into())
    }
}

/// Turns a decoder's error into a message that says how to mend it.
#[cfg(feature = "codecs")]
fn damaged(error: impl std::fmt::Display) -> String {
    match error.to_string() {
        rare if rare.contains("support") => format!(
            "it is of a kind that cannot be read ({rare}); save it as a 16-bit grey PNG, or convert it with `gdal_translate`"
        ),
        error => format!("it is cut short or damaged ({error}); save or download it again"),
    }
}

#[cfg(feature = "codecs")]
pub(super) use epsg::wkt_of;
#[cfg(feature = "codecs")]
pub(super) use tiff::geo_keys;

#[cfg(not(feature = "codecs"))]
pub(super) fn wkt_of(_: u32) -> Option<String> {
    None
}

#[cfg(not(feature = "codecs"))]
pub(super) fn geo_keys(_: &super::earth::Crs) -> Option<(Vec<[u16; 4]>, Vec<f64>, String)> {
    None
}
