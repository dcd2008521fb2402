//! Imported elevation maps and painted masks.

use crate::decoded::{DecodedRaster, Unit, checked_count};
use crate::earth::{Pitch, Placement};
use crate::formats::{self, Input, Purpose, Request};
use crate::gaps;
use crate::warning::Warning;
use landform_core::base::{Error, Fingerprint, Result, check_length};
use landform_core::program::Bounds;
use landform_core::tiles::Samples;
use std::sync::{Arc, OnceLock};

/// Samples for a `Heightmap` step, row by row from the north-west. A clone is cheap, and equal.
#[derive(Clone)]
pub struct Raster(Arc<RasterData>);

struct RasterData {
    /// The samples, none of which is missing.
    decoded: DecodedRaster,
    bounds: [f32; 2],
    fingerprint: OnceLock<u64>,
    /// Warnings of why the terrain may not be true to the file.
    warnings: Vec<Warning>,
    /// The name and the bytes of a file that was given in memory, which each step reads in its own way.
    file: Option<(String, Arc<[u8]>)>,
    /// The file as an edit reads it, cached by [`RasterExt::as_stamp`].
    stamp: OnceLock<Option<Raster>>,
}

impl RasterData {
    fn read(inputs: &[Input], request: &Request) -> Result<Self> {
        formats::read(inputs, request).map(|(decoded, warnings)| Self::new(decoded, warnings))
    }

    fn new(decoded: DecodedRaster, warnings: Vec<Warning>) -> Self {
        let bounds = decoded.extremes();
        Self {
            decoded,
            bounds,
            fingerprint: OnceLock::new(),
            warnings,
            file: None,
            stamp: OnceLock::new(),
        }
    }
}

impl Raster {
    /// Heights in metres, given how many there are across and down. NaN stands for missing data,
    /// which a `Heightmap` step fills from the nearest sample, and which an edit refuses.
    ///
    /// # Errors
    /// If it is empty or larger than 16385², if `heights` does not hold one for each sample, or if
    /// one is infinite.
    pub fn new(size: [usize; 2], heights: Vec<f32>) -> Result<Self> {
        let refuse = |why| Error::Raster(format!("this is no raster: {why}"));
        check_length(checked_count(size).map_err(refuse)?, heights.len())?;
        if let Some(index) = heights.iter().position(|height| height.is_infinite()) {
            let why =
                format!("sample {index} is infinite; give it a height, or NaN for missing data");
            return Err(refuse(why.into()));
        }
        let mut decoded = DecodedRaster::new(size, heights, Unit::Metres);
        gaps::record(&mut decoded).map_err(refuse)?;
        gaps::fill_from_nearest(&mut decoded).map_err(refuse)?;
        Ok(Self(Arc::new(RasterData::new(decoded, vec![]))))
    }

    /// Reads a file that is in memory. `name` is used in messages, and its extension identifies
    /// formats with no signature, such as `.r16` and `.r32`, which must be square.
    ///
    /// The raster keeps the bytes, and a `Heightmap` step reads them as it would read the file. The
    /// methods here show the samples with no sea bed, and ignore a picture's alpha.
    ///
    /// # Errors
    /// If it is damaged, too large, or of an unknown kind.
    pub fn decode(name: &str, bytes: &[u8]) -> Result<Self> {
        let bytes = Arc::<[u8]>::from(bytes);
        let input = Input::memory(name, &bytes);
        let data = RasterData::read(&[input], &Request::plain(Purpose::Samples))?;
        Ok(Self(Arc::new(RasterData { file: Some((name.to_owned(), bytes)), ..data })))
    }

    /// The number of columns and of rows.
    #[inline]
    pub fn size(&self) -> [usize; 2] {
        self.0.decoded.size
    }

    /// The samples as the file holds them: metres, or an image's codes.
    #[inline]
    pub fn values(&self) -> &[f32] {
        &self.0.decoded.values
    }

    /// The metres between the samples of a row, if the file says.
    pub fn spacing(&self) -> Option<f64> {
        self.pitch().map(|pitch| pitch.spacing[0])
    }
}

/// The methods of [`Raster`] that only Landform's own crates use.
#[doc(hidden)]
#[easy_ext::ext(RasterExt)]
pub impl Raster
where
    Self: Sized,
{
    /// Reads one file, or joins several.
    fn load(inputs: &[Input], request: &Request) -> Result<Self> {
        Ok(Self(Arc::new(RasterData::read(inputs, request)?)))
    }

    /// The file that the raster was decoded from. It takes the path `name` if that has the same
    /// extension, and its own name has no folder.
    fn input(&self, name: &str) -> Option<Input> {
        let (own, bytes) = self.0.file.as_ref()?;
        let [own_ending, ending] =
            [own, name].map(|name| name.rsplit_once('.').map(|parts| parts.1));
        Some(Input::memory(
            if own_ending == ending && !own.contains('/') { name } else { own },
            bytes,
        ))
    }

    /// The raster as an edit stamps it: a picture fades by its alpha.
    fn as_stamp(&self) -> &Self {
        let read = || {
            let (name, bytes) = self.0.file.as_ref()?;
            Self::load(&[Input::memory(name, bytes)], &Request::plain(Purpose::Unstated)).ok()
        };
        self.0.stamp.get_or_init(read).as_ref().unwrap_or(self)
    }

    /// The column and the row of the first sample that [`Self::new`] was given as missing.
    fn first_gap(&self) -> Option<[usize; 2]> {
        let index = self.voids().iter().position(|&is_void| is_void)?;
        Some([index % self.size()[0], index / self.size()[0]])
    }

    /// For each sample of an example, or of a raster that was given as samples, whether it was missing.
    /// It is empty if none was.
    fn voids(&self) -> &[bool] {
        &self.0.decoded.voids
    }

    fn warnings(&self) -> &[Warning] {
        &self.0.warnings
    }

    fn pitch(&self) -> Option<Pitch> {
        self.0.decoded.pitch
    }

    fn place(&self) -> Option<&Placement> {
        self.0.decoded.place.as_ref()
    }

    /// The code that stands for the top of the range. `None` if the raster holds metres.
    fn highest_code(&self, has_range: bool) -> Option<f64> {
        self.0.decoded.unit.highest_code(has_range)
    }

    fn bounds(&self) -> Bounds {
        match self.0.decoded.unit {
            Unit::Codes(highest) => Bounds::around([0.0, highest]),
            _ => Bounds::around(self.0.bounds.map(f64::from)),
        }
    }

    /// The least and the greatest sample.
    fn extremes(&self) -> [f32; 2] {
        self.0.bounds
    }

    /// Everything that a world takes from the raster, except where it lies.
    fn identity(&self) -> ([usize; 2], u64, [Option<f64>; 2]) {
        let codes = [false, true].map(|has_range| self.highest_code(has_range));
        (self.size(), self.fingerprint(), codes)
    }

    /// The samples, for a shader's data.
    fn samples(&self) -> Arc<dyn Samples> {
        self.0.clone()
    }

    /// A hash that is equal for equal samples.
    fn fingerprint(&self) -> u64 {
        *self.0.fingerprint.get_or_init(|| Fingerprint::of_floats(self.values()))
    }
}

impl Samples for RasterData {
    fn values(&self) -> &[f32] {
        &self.decoded.values
    }
}

impl PartialEq for Raster {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl std::fmt::Debug for Raster {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

impl std::fmt::Debug for RasterData {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Raster").field("size", &self.decoded.size).finish_non_exhaustive()
    }
}
