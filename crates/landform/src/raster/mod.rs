//! Imported elevation maps and painted masks.

#[cfg(feature = "import")]
mod geo;
#[cfg(feature = "import")]
mod images;
mod plain;
mod read;

pub use read::Filter;
pub(crate) use read::Placed;

use crate::base::{Error, Fingerprint, Result, check_length, open_regular};
use crate::program::{Bounds, Samples};
use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Cursor, Seek, SeekFrom};
use std::path::Path;
use std::sync::{Arc, OnceLock};

/// Samples for a `Heightmap` step, row by row from the north-west. A clone is cheap, and equal.
#[derive(Clone)]
pub struct Raster(Arc<Finished>);

struct Finished {
    /// With no sample missing.
    file: Decoded,
    bounds: [f32; 2],
    fingerprint: OnceLock<u64>,
}

/// What a file holds. A sample that is missing is NaN.
struct Decoded {
    size: [usize; 2],
    values: Vec<f32>,
    unit: Unit,
    spacing: Option<f64>,
    /// Why the terrain will not be true to the file.
    caveat: Option<&'static str>,
}

#[derive(Clone, Copy)]
enum Unit {
    Metres,
    /// Whole numbers from 0 to this.
    Codes(f64),
    /// Whole numbers that are metres, unless the step gives them a range.
    #[cfg_attr(not(feature = "import"), allow(dead_code))]
    Either(f64),
}

/// An error is what is wrong with the file.
type Decoding<T = Decoded> = std::result::Result<T, Box<dyn std::error::Error>>;

impl Raster {
    pub(crate) const LONGEST_SIDE: usize = 32_000;
    const MOST_SAMPLES: usize = 16_385 * 16_385;

    /// Heights in metres, given how many there are across and down. NaN stands for missing data.
    ///
    /// # Errors
    /// If it is empty or larger than 16385², or if `heights` does not hold one for each sample.
    pub fn new(size: [usize; 2], heights: Vec<f32>) -> Result<Self> {
        let refuse = |why| Error::Raster(format!("this is no raster: {why}"));
        check_length(count(size).map_err(refuse)?, heights.len())?;
        Self::finish(Decoded {
            size,
            values: heights,
            unit: Unit::Metres,
            spacing: None,
            caveat: None,
        })
        .map_err(refuse)
    }

    /// Reads a file that is in memory. `name` is for messages, and its ending for `.r16` and `.r32`,
    /// which have no header and must be square.
    ///
    /// # Errors
    /// If it is damaged, too large, or of an unknown kind.
    pub fn decode(name: &str, bytes: &[u8]) -> Result<Self> {
        Self::read(Path::new(name), Cursor::new(bytes), None)
    }

    pub(crate) fn load(path: &Path, width: Option<u32>) -> Result<Self> {
        let file = open_regular(path);
        Self::read(
            path,
            BufReader::new(file.map_err(|cause| Error::Read { path: path.to_owned(), cause })?),
            width,
        )
    }

    fn read(path: &Path, file: impl BufRead + Seek, width: Option<u32>) -> Result<Self> {
        let ending = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let raster = decode(file, &ending, width).and_then(Self::finish);
        raster.map_err(|why| Error::Raster(format!("cannot read {}: {why}", path.display())))
    }

    fn finish(mut decoded: Decoded) -> Decoding<Self> {
        fill_gaps(&mut decoded)?;
        decoded.spacing = decoded.spacing.filter(|spacing| (1e-2..=1e6).contains(spacing));
        let widen =
            |[least, most]: [f32; 2], &value| [libm::fminf(least, value), libm::fmaxf(most, value)];
        let bounds = decoded.values.iter().fold([f32::MAX, f32::MIN], widen);
        Ok(Self(Arc::new(Finished { file: decoded, bounds, fingerprint: OnceLock::new() })))
    }

    pub(crate) fn caveat(&self) -> Option<&'static str> {
        self.0.file.caveat
    }

    /// The samples across and down.
    pub fn size(&self) -> [usize; 2] {
        self.0.file.size
    }

    /// The samples as the file holds them: metres, or an image's codes.
    pub fn values(&self) -> &[f32] {
        &self.0.file.values
    }

    /// The metres between samples, if the file says.
    pub fn spacing(&self) -> Option<f64> {
        self.0.file.spacing
    }

    /// `None` if it holds metres.
    pub(crate) fn highest_code(&self, has_range: bool) -> Option<f64> {
        match self.0.file.unit {
            Unit::Metres => None,
            Unit::Codes(highest) => Some(highest),
            Unit::Either(highest) => has_range.then_some(highest),
        }
    }

    pub(crate) fn bounds(&self) -> Bounds {
        match self.0.file.unit {
            Unit::Codes(highest) => Bounds::around([0.0, highest]),
            _ => Bounds::around(self.0.bounds.map(f64::from)),
        }
    }

    /// The least and the greatest of its samples.
    pub(crate) fn extremes(&self) -> [f32; 2] {
        self.0.bounds
    }

    /// All that a world takes from it.
    pub(crate) fn identity(&self) -> impl serde::Serialize + use<> {
        let codes = [false, true].map(|has_range| self.highest_code(has_range));
        (self.size(), self.fingerprint(), self.spacing(), codes)
    }

    /// Equal for equal samples.
    pub(crate) fn fingerprint(&self) -> u64 {
        *self.0.fingerprint.get_or_init(|| Fingerprint::of_floats(self.values()))
    }
}

impl Samples for Finished {
    fn values(&self) -> &[f32] {
        &self.file.values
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

impl std::fmt::Debug for Finished {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Raster").field("size", &self.file.size).finish_non_exhaustive()
    }
}

fn decode(mut file: impl BufRead + Seek, ending: &str, width: Option<u32>) -> Decoding {
    let length = file.seek(SeekFrom::End(0))?;
    file.rewind()?;
    match (ending, file.fill_buf()?) {
        (_, []) => Err("it is empty".into()),
        ("r16" | "raw", _) => plain::raw(file, length, width, Unit::Codes(65535.0), |code| u16::from_le_bytes(code).into()),
        ("r32", _) => plain::raw(file, length, width, Unit::Metres, f32::from_le_bytes),
        #[cfg(feature = "import")]
        (_, [0x89, b'P', b'N', b'G', ..]) => images::png(file, length),
        #[cfg(feature = "import")]
        (_, [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..]) => images::tiff(file),
        #[cfg(feature = "import")]
        (_, [0x76, 0x2f, 0x31, 0x01, ..]) => images::exr(file),
        ("asc" | "txt" | "grd", _) => plain::esri(file, length),
        _ if cfg!(feature = "import") => Err("it is no PNG, TIFF or EXR, and does not end in .asc, .r16 or .r32; convert it to one of these".into()),
        _ => Err("without the feature `import`, only .asc, .r16 and .r32 files can be read".into()),
    }
}

/// The number of samples, unless it is absurd.
fn count([width, height]: [usize; 2]) -> Decoding<usize> {
    let side = 1..=Raster::LONGEST_SIDE;
    if side.contains(&width) && side.contains(&height) && width * height <= Raster::MOST_SAMPLES {
        return Ok(width * height);
    }
    let longest = Raster::LONGEST_SIDE;
    Err(format!("it has {width}×{height} samples; a raster has 1 to {longest} a side, and at most 16385² in all").into())
}

/// An empty buffer with room for `count` values, or an error where there would be an abort.
fn room<T>(count: usize) -> Decoding<Vec<T>> {
    let mut values = Vec::new();
    values.try_reserve_exact(count).map_err(|_| "it does not fit in memory; use a smaller one")?;
    Ok(values)
}

/// Gives each missing sample the value of the nearest one that is there.
fn fill_gaps(Decoded { size: [width, height], values, .. }: &mut Decoded) -> Decoding<()> {
    // Writers that mark missing data without saying so use the ends of the range of floats.
    let is_there = |value: f32| value.abs() < 1e29;
    if values.iter().all(|&value| is_there(value)) {
        return Ok(());
    }
    let around = |index: usize| {
        let column = index % *width;
        let row = index / *width;
        let sides = [
            (column > 0, -1),
            (column + 1 < *width, 1),
            (row > 0, -(*width as isize)),
            (row + 1 < *height, *width as isize),
        ];
        sides
            .into_iter()
            .filter(|(inside, _)| *inside)
            .map(move |(_, by)| index.wrapping_add_signed(by))
    };
    let is_rim = |&index: &usize| {
        is_there(values[index]) && around(index).any(|next| !is_there(values[next]))
    };
    let mut rim: VecDeque<_> = (0..values.len()).filter(is_rim).collect();
    if rim.is_empty() {
        return Err("all of its samples are marked as missing".into());
    }
    while let Some(index) = rim.pop_front() {
        for next in around(index) {
            if !is_there(values[next]) {
                values[next] = values[index];
                rim.push_back(next);
            }
        }
    }
    Ok(())
}
