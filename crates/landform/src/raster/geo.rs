//! What a GeoTIFF's tags say about its samples.

use std::io::{Read, Seek};
use tiff::decoder::Decoder;
use tiff::tags::Tag;

/// GDAL's own tag, and the GeoTIFF keys that are read.
const METADATA: Tag = Tag::Unknown(42112);
const MODEL: u16 = 1024;
const PROJECTION: u16 = 3072;
const UNIT: u16 = 3076;
const VERTICAL_SYSTEM: u16 = 4096;
const VERTICAL_UNIT: u16 = 4099;

pub(super) struct Geo {
    /// Whether it is an elevation map, not a picture.
    pub is_survey: bool,
    pub missing: Option<f64>,
    /// A height is a sample times the first, plus the second.
    pub scaling: Option<[f64; 2]>,
    pub south_first: bool,
    pub spacing: Option<f64>,
    pub caveat: Option<&'static str>,
}

impl Geo {
    pub fn read(tiff: &mut Decoder<impl Read + Seek>) -> Self {
        let mut text = |tag| tiff.get_tag_ascii_string(tag).unwrap_or_default();
        let (missing, metadata) = (text(Tag::GdalNodata).trim().parse().ok(), text(METADATA));
        let item =
            |role: &str| metadata.split(role).nth(1)?.split(['>', '<']).nth(1)?.parse::<f64>().ok();
        let scaling =
            [item("role=\"scale\"").unwrap_or(1.0), item("role=\"offset\"").unwrap_or(0.0)];

        let mut numbers = |tag| tiff.get_tag_f64_vec(tag).unwrap_or_default();
        let cell = match (
            &numbers(Tag::ModelPixelScaleTag)[..],
            &numbers(Tag::ModelTransformationTag)[..],
        ) {
            (&[across, down, ..], _) => Some([across, down]),
            (_, &[across, _, _, _, _, up, ..]) => Some([across, -up]),
            _ => None,
        };
        let keys = tiff.get_tag_u16_vec(Tag::GeoKeyDirectoryTag).unwrap_or_default();
        let key =
            |id| keys.as_chunks::<4>().0.iter().skip(1).find(|key| key[0] == id).map(|key| key[3]);
        // The codes are EPSG's: metres, Web Mercator, and the units and systems that are in feet.
        let (in_degrees, in_metres) =
            (key(MODEL) == Some(2), key(UNIT).is_none_or(|unit| unit == 9001));
        let is_true_to_scale = !in_degrees && in_metres && key(PROJECTION) != Some(3857);
        let caveat = if matches!(key(VERTICAL_UNIT), Some(9002 | 9003))
            || matches!(key(VERTICAL_SYSTEM), Some(6360 | 8228))
        {
            Some(
                "this file's heights are in feet; convert them with `gdal_translate -ot Float32 -scale 0 1 0 0.3048`, and drop its vertical system",
            )
        } else if in_degrees
            || cell.is_some_and(|[across, down]| (across / down.abs() - 1.0).abs() > 0.01)
        {
            Some(
                "this file's cells are not square on the ground, so the land is stretched; resample it with `gdalwarp -t_srs … -tr 30 30`",
            )
        } else {
            None
        };
        Self {
            is_survey: cell.is_some() || missing.is_some(),
            missing,
            scaling: (scaling != [1.0, 0.0]).then_some(scaling),
            south_first: cell.is_some_and(|[_, down]| down < 0.0),
            spacing: cell.filter(|_| is_true_to_scale).map(|[across, _]| across),
            caveat,
        }
    }
}
