//! Edits as bytes, and for serde. `docs/edits.md` describes the format.

use super::edit::{Heights, Parts};
use super::{Edit, Edits};
use crate::base::{Error, Fingerprint, Result};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::collections::BTreeMap;
use std::io::Read;
use std::path::Path;

/// The line ending shows a transfer that took the file for text.
const MAGIC: &[u8] = b"Landform edits\r\n";
const VERSION: u32 = 1;
const FOREIGN: &str = "they are not edits, which are written by `Edits::to_bytes`";
const DAMAGED: &str = "they are damaged or cut short; restore them from a copy";

/// What is saved. An edit names its raster by its index.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Edits", deny_unknown_fields)]
struct Saved {
    version: Version,
    rasters: Vec<Heights>,
    edits: Vec<Parts<usize>>,
}

/// It comes first, so that a newer one is refused before anything that it brought.
#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "u32", into = "u32")]
struct Version;

impl From<Version> for u32 {
    fn from(_: Version) -> Self {
        VERSION
    }
}

impl TryFrom<u32> for Version {
    type Error = String;

    fn try_from(version: u32) -> Result<Self, String> {
        (version == VERSION).then_some(Self).ok_or_else(|| {
            format!("they are of version {version}, and this Landform reads version {VERSION}; update it")
        })
    }
}

impl Saved {
    fn new(edits: &Edits) -> Self {
        let mut rasters = Vec::new();
        let mut indices = BTreeMap::new();
        let mut index = |heights: &Heights| {
            *indices.entry(heights.name()).or_insert_with(|| {
                rasters.push(heights.clone());
                rasters.len() - 1
            })
        };
        let edits = edits.iter().map(|edit| edit.0.map(&mut index)).collect();
        Self { version: Version, rasters, edits }
    }

    fn edits(self) -> Result<Edits, String> {
        let raster = |&index: &usize| {
            self.rasters.get(index).cloned().ok_or_else(|| format!("there is no raster {index}"))
        };
        self.edits.into_iter().map(|parts| parts.try_map(raster).map(Edit)).collect()
    }
}

impl Edits {
    /// All of them with a version and a checksum, for a file or the network. Every later release
    /// reads these bytes, and gives the same ground.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = postcard::to_extend(&Saved::new(self), MAGIC.to_vec())
            .expect("a vector takes any bytes");
        bytes.extend(Fingerprint::of_bytes(&bytes).to_le_bytes());
        bytes
    }

    /// Reads what [`Self::to_bytes`] gave.
    ///
    /// # Errors
    /// If the bytes are something else, damaged, or of a newer version.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        decode(bytes).map_err(|why| Error::Edits(format!("cannot read these bytes: {why}")))
    }

    /// Reads a file that holds what [`Self::to_bytes`] gave.
    ///
    /// # Errors
    /// If it cannot be read, and as for [`Self::from_bytes`].
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let read = || {
            let mut file = crate::base::open_regular(path)?;
            let mut bytes = Vec::new();
            file.by_ref().take(MAGIC.len() as u64).read_to_end(&mut bytes)?;
            if bytes == MAGIC {
                file.read_to_end(&mut bytes)?;
            }
            Ok(bytes)
        };
        let bytes = read().map_err(|cause| Error::Read { path: path.to_owned(), cause })?;
        decode(&bytes).map_err(|why| {
            Error::Edits(format!("cannot read the contents of {}: {why}", path.display()))
        })
    }
}

fn decode(bytes: &[u8]) -> Result<Edits, String> {
    if !bytes.starts_with(&MAGIC[..bytes.len().min(MAGIC.len() - 2)]) {
        return Err(FOREIGN.into());
    }
    let (checked, checksum) = bytes.split_last_chunk().ok_or(DAMAGED)?;
    let is_whole = Fingerprint::of_bytes(checked) == u64::from_le_bytes(*checksum);
    let body = checked.strip_prefix(MAGIC).filter(|_| is_whole).ok_or(DAMAGED)?;
    Version::try_from(postcard::from_bytes::<u32>(body).or(Err(DAMAGED))?)?;
    match postcard::take_from_bytes::<Saved>(body) {
        Ok((saved, [])) => saved.edits(),
        _ => Err(DAMAGED.into()),
    }
}

impl Serialize for Edits {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Saved::new(self).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Edits {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Saved::deserialize(deserializer)?.edits().map_err(serde::de::Error::custom)
    }
}
