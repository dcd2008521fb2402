//! From files to the true ground.
//!
//! A decoder gives the samples and what the file says of them. [`ground`] then follows that, and
//! [`mosaic`] joins tiles. Wherever version 1 reads a file in another way, [`Reading::corrects`] decides.

#[cfg(feature = "import")]
mod channels;
#[cfg(feature = "import")]
mod epsg;
mod esri;
#[cfg(feature = "import")]
mod exr;
mod ground;
mod mosaic;
#[cfg(feature = "import")]
mod pictures;
mod raw;
mod request;
mod sidecars;
mod text;
#[cfg(feature = "import")]
mod tiff;
mod window;
mod xyz;

pub(crate) use ground::are_shares;
pub use request::{Crop, HeightUnit, SampleFormat};
pub(crate) use request::{Purpose, Request, Rules};
pub(crate) use sidecars::Input;

use super::{Decoding, Finished, gaps};
use crate::base::{Error, Result};
use std::io::{BufRead, Seek, SeekFrom};
use window::Outside;

/// The state of reading one file.
struct Reading<'a> {
    input: &'a Input,
    request: &'a Request,
    /// What version 1 never opened is read rightly in any version.
    rules: Rules,
    caveats: &'a mut Vec<String>,
    /// The metres in one unit of height, if the file says.
    height_unit: Option<f64>,
    /// The size of a cell to [`Rules::First`].
    first_spacing: Option<f64>,
    is_cropped: bool,
}

impl Reading<'_> {
    /// Whether to do the right thing where version 1 does not. If not, that is a caveat: `fault` follows "version 1".
    fn corrects(&mut self, fault: impl std::fmt::Display) -> bool {
        if self.rules == Rules::First {
            self.warn(format!("version 1 {fault}; write `version: 2`, which reads it rightly"));
        }
        self.rules == Rules::Ground
    }

    fn warn(&mut self, caveat: String) {
        /// Each of many tiles can have its own.
        const MOST: usize = 8;
        if self.caveats.len() < MOST && !self.caveats.contains(&caveat) {
            self.caveats.push(caveat);
        }
    }
}

pub(super) fn read(inputs: &[Input], request: &Request) -> Result<Finished> {
    let refuse = |input: &Input, why: &dyn std::fmt::Display| {
        Error::Raster(format!("cannot read {}: {why}", input.path.display()))
    };
    let is_whole_file = inputs.len() == 1 && request.crop.is_none();
    let mut rules = if is_whole_file { request.rules } else { Rules::Ground };
    let mut caveats = Vec::new();
    let mut tiles = mosaic::Tiles::default();
    let mut outside: Option<Outside> = None;
    for input in inputs {
        let file = input.open()?;
        let mut reading = Reading {
            input,
            request,
            rules,
            caveats: &mut caveats,
            height_unit: None,
            first_spacing: None,
            is_cropped: false,
        };
        let sheet =
            decode(file, &mut reading).and_then(|sheet| ground::follow(sheet, &mut reading));
        rules = reading.rules;
        match sheet.and_then(|sheet| tiles.add(sheet)).map_err(|why| why.downcast::<Outside>()) {
            Ok(()) => {}
            Err(Ok(own)) => outside = Some(outside.map_or(*own, |known| known.with(*own))),
            Err(Err(why)) => return Err(refuse(input, &why)),
        }
    }
    let finish = || -> Decoding {
        let Some(mut sheet) = tiles.join(request, &mut caveats)? else {
            return Err(outside.expect("each file gives a tile, or lies outside").into());
        };
        match (request.missing, rules) {
            (Some(height), _) => gaps::fill_with(&mut sheet, height as f32),
            (None, Rules::First) => gaps::fill_from_nearest(&mut sheet)?,
            (None, Rules::Ground) => gaps::fill_smoothly(&mut sheet)?,
        }
        Ok(sheet)
    };
    let sheet = finish().map_err(|why| match inputs {
        [only] => refuse(only, &why),
        _ => Error::Raster(format!(
            "cannot join the {} files from {} to {}: {why}",
            inputs.len(),
            inputs[0].path.display(),
            inputs[inputs.len() - 1].path.display()
        )),
    })?;
    caveats.extend(ground::doubts(&sheet, request, rules));
    Ok(Finished::new(sheet, caveats))
}

fn decode(mut file: impl BufRead + Seek, reading: &mut Reading<'_>) -> Decoding {
    let length = file.seek(SeekFrom::End(0))?;
    file.rewind()?;
    let ending = reading.input.ending();
    let is_raw = reading.request.format.is_some() && !reading.request.is_packed();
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
        _ if is_raw => FileKind::Raw,
        _ if esri::has_header(start) || ending == "grd" => FileKind::Esri,
        ("xyz" | "csv" | "tsv" | "txt" | "asc", _) => FileKind::Xyz,
        _ => return Err("it is no PNG, TIFF, EXR, JPEG, WebP or Esri ASCII grid, and does not end in .hgt, .xyz, .r16 or .r32; convert it to a GeoTIFF with QGIS or `gdal_translate`, or if it is bare samples state their `format`".into()),
    };
    kind.check(reading.request)?;
    if matches!(kind, FileKind::Srtm | FileKind::Xyz | FileKind::Jpeg | FileKind::WebP) {
        reading.rules = Rules::Ground;
    }
    match kind {
        FileKind::Raw => raw::bare(file, length, reading),
        FileKind::Srtm => raw::srtm(file, length, reading),
        FileKind::Esri => esri::read(file, length, reading),
        FileKind::Xyz => xyz::read(file, reading),
        #[cfg(feature = "import")]
        FileKind::Png => pictures::png(file, length, reading),
        #[cfg(feature = "import")]
        FileKind::Jpeg => pictures::jpeg(file, length, reading),
        #[cfg(feature = "import")]
        FileKind::WebP => pictures::webp(file, reading),
        #[cfg(feature = "import")]
        FileKind::Exr => exr::read(file, reading),
        #[cfg(feature = "import")]
        FileKind::Tiff => tiff::read(file, reading),
        #[cfg(not(feature = "import"))]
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
    fn check(self, request: &Request) -> Decoding<()> {
        let is_picture = matches!(self, Self::Png | Self::Jpeg | Self::WebP | Self::Tiff);
        let why = if request.is_packed() && !is_picture {
            "it holds no colours to unpack; remove `format`"
        } else if request.format.is_some() && !request.is_packed() && self != Self::Raw {
            "it says itself how it holds its samples; remove `format`"
        } else if request.channel.is_some() && !is_picture && self != Self::Exr {
            "it has no channels; remove `channel`"
        } else {
            return Ok(());
        };
        Err(why.into())
    }
}

#[cfg(feature = "import")]
fn damaged(error: impl std::fmt::Display) -> String {
    match error.to_string() {
        rare if rare.contains("support") => format!(
            "it is of a kind that cannot be read ({rare}); save it as a 16-bit grey PNG, or convert it with `gdal_translate`"
        ),
        error => format!("it is cut short or damaged ({error}); save or download it again"),
    }
}

#[cfg(feature = "import")]
pub(super) use epsg::wkt_of;
#[cfg(feature = "import")]
pub(super) use tiff::geo_keys;

#[cfg(not(feature = "import"))]
pub(super) fn wkt_of(_: u32) -> Option<String> {
    None
}

#[cfg(not(feature = "import"))]
pub(super) fn geo_keys(_: &super::earth::System) -> Option<(Vec<[u16; 4]>, Vec<f64>, String)> {
    None
}
