//! Saving and loading edits, as bytes and through serde. `docs/edits.md` describes the format.

use super::saved::{Heights, Parts, RasterDigest, raster_digest};
use super::vetting::Origin;
use super::{EditKey, Edits};
use landform_core::base::{Error, Fingerprint, Result};
use serde::de::value::MapAccessDeserializer;
use serde::de::{self, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::collections::BTreeMap;
use std::io::Read;
use std::marker::PhantomData;
use std::path::Path;

/// The file signature. Its line ending reveals a transfer that treated the file as text.
const MAGIC: &[u8] = b"Landform edits\r\n";
const VERSION: u32 = 2;
const NOT_EDITS: &str = "they are not edits, which are written by `Edits::to_bytes`";
const DAMAGED: &str = "they are damaged or cut short; restore them from a copy";

/// Loading checks for free memory each time that it has read this many edits.
const EDITS_PER_CHECK: usize = 256;
/// The free memory in bytes that each check requires. This is more than [`EDITS_PER_CHECK`] of the
/// largest edits take, so an overlong list gives an error instead of aborting.
const HEADROOM: usize = 32 << 20;

/// The saved form of [`Edits`]. `List` is a sequence of `Parts<usize>`: edits that name their
/// raster by its index.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Edits", deny_unknown_fields)]
struct Saved<List> {
    version: Version,
    /// From version 2.
    #[serde(default)]
    ground: Option<u64>,
    /// From version 2. With none, the edits have the keys that pushing them gives.
    #[serde(default)]
    keys: Vec<EditKey>,
    rasters: Vec<Heights>,
    edits: List,
}

/// Reads [`Saved`] in any version, also from a format that does not name fields.
struct AnyVersion<List>(PhantomData<List>);

impl<'de, List: Deserialize<'de>> AnyVersion<List> {
    fn read<D: Deserializer<'de>>(deserializer: D) -> Result<Saved<List>, D::Error> {
        const FIELDS: &[&str] = &["version", "ground", "keys", "rasters", "edits"];
        deserializer.deserialize_struct("Edits", FIELDS, Self(PhantomData))
    }
}

impl<'de, List: Deserialize<'de>> Visitor<'de> for AnyVersion<List> {
    type Value = Saved<List>;

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("saved edits")
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Self::Value, A::Error> {
        Saved::deserialize(MapAccessDeserializer::new(map))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut fields: A) -> Result<Self::Value, A::Error> {
        fn next<'de, A: SeqAccess<'de>, T: Deserialize<'de>>(seq: &mut A) -> Result<T, A::Error> {
            seq.next_element()?.ok_or_else(|| de::Error::custom(DAMAGED))
        }
        let fields = &mut fields;
        let version = next(fields)?;
        let (ground, keys) = match version {
            Version(1) => (None, Vec::new()),
            _ => (next(fields)?, next(fields)?),
        };
        Ok(Saved { version, ground, keys, rasters: next(fields)?, edits: next(fields)? })
    }
}

/// Edits that are written one at a time, so that saving needs no copy of them all.
struct Indexed<'a> {
    edits: &'a Edits,
    indices: BTreeMap<RasterDigest, usize>,
}

impl Serialize for Indexed<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let save = |edit| Parts::new(edit, |raster| self.indices[&raster_digest(raster)]);
        serializer.collect_seq(self.edits.iter().map(save))
    }
}

/// The format version. It comes first, so that a newer file is refused before its contents are
/// parsed.
#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "u32", into = "u32")]
struct Version(u32);

impl From<Version> for u32 {
    fn from(Version(version): Version) -> Self {
        version
    }
}

impl TryFrom<u32> for Version {
    type Error = String;

    fn try_from(version: u32) -> Result<Self, String> {
        (1..=VERSION).contains(&version).then_some(Self(version)).ok_or_else(|| {
            format!("they are of version {version}, and this Landform reads up to version {VERSION}; update it")
        })
    }
}

impl<'a> Saved<Indexed<'a>> {
    fn new(edits: &'a Edits) -> Self {
        let mut rasters = Vec::new();
        let mut indices = BTreeMap::new();
        for edit in edits.iter() {
            Parts::new(edit, |raster| {
                indices.entry(raster_digest(raster)).or_insert_with(|| {
                    rasters.push(Heights(raster.clone()));
                    rasters.len() - 1
                });
            });
        }
        let keys = || edits.keyed().map(|(key, _)| key);
        let are_pushed = keys().zip(0..).all(|(key, time)| key == EditKey::new(time, 0));
        Self {
            version: Version(VERSION),
            ground: edits.ground(),
            keys: if are_pushed { Vec::new() } else { keys().collect() },
            rasters,
            edits: Indexed { edits, indices },
        }
    }
}

impl<List> Saved<List> {
    /// Builds the list from the saved edits, resolving each raster index.
    fn assemble(
        &self,
        saved: impl ExactSizeIterator<Item = Result<Parts<usize>, String>>,
    ) -> Result<Edits, String> {
        let raster = |index: usize| match self.rasters.get(index) {
            Some(Heights(raster)) => Ok(raster.clone()),
            None => Err(format!("there is no raster {index}")),
        };
        let count = saved.len();
        if !self.keys.is_empty()
            && (self.keys.len() != count || !self.keys.is_sorted_by(|a, b| a < b))
        {
            return Err("each edit needs a key of its own, and those must be in order".into());
        }
        let mut edits = Edits { origin: Origin::saved(self.ground), ..Edits::new() };
        for (index, parts) in saved.enumerate() {
            let key = self.keys.get(index).copied().unwrap_or(EditKey::new(index as u64, 0));
            edits.insert(key, parts?.into_edit(raster)?);
            if edits.len().is_multiple_of(EDITS_PER_CHECK) && !has_headroom() {
                let fitting = edits.len();
                return Err(format!(
                    "only {fitting} of these {count} edits fit in memory; allow more, at about 300 bytes for each, or merge some of them"
                ));
            }
        }
        Ok(edits)
    }
}

fn has_headroom() -> bool {
    let mut probe = Vec::<u8>::new();
    let is_there = probe.try_reserve_exact(HEADROOM).is_ok();
    // The compiler may leave out an allocation that nothing uses.
    std::hint::black_box(&probe);
    is_there
}

impl Edits {
    /// Serializes the edits with a version and a checksum, for a file or the network. Every later
    /// release reads these bytes, and gives the same ground. They record the [ground](Self::ground) of the
    /// world that the edits were last applied to.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = postcard::to_extend(&Saved::new(self), MAGIC.to_vec())
            .expect("a vector takes any bytes");
        bytes.extend(Fingerprint::of_bytes(&bytes).to_le_bytes());
        bytes
    }

    /// Reads bytes that [`Self::to_bytes`] wrote.
    ///
    /// # Errors
    /// If the bytes are something else, damaged or of a newer version, or if the edits do not fit in memory.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        decode(bytes).map_err(|why| Error::Edits(format!("cannot read these bytes: {why}")))
    }

    /// Reads a file of bytes that [`Self::to_bytes`] wrote.
    ///
    /// # Errors
    /// If it cannot be read, and as for [`Self::from_bytes`].
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let read = || {
            let mut file = landform_core::base::open_regular(path)?;
            let mut bytes = Vec::new();
            file.by_ref().take(MAGIC.len() as u64).read_to_end(&mut bytes)?;
            if bytes == MAGIC {
                file.read_to_end(&mut bytes)?;
            }
            Ok(bytes)
        };
        let bytes =
            read().map_err(|cause| landform_core::base::read_error(path.to_owned(), cause))?;
        decode(&bytes).map_err(|why| {
            Error::Edits(format!("cannot read the contents of {}: {why}", path.display()))
        })
    }
}

fn decode(bytes: &[u8]) -> Result<Edits, String> {
    if !bytes.starts_with(&MAGIC[..bytes.len().min(MAGIC.len() - 2)]) {
        return Err(NOT_EDITS.into());
    }
    let (checked, checksum) = bytes.split_last_chunk().ok_or(DAMAGED)?;
    let is_whole = Fingerprint::of_bytes(checked) == u64::from_le_bytes(*checksum);
    let body = checked.strip_prefix(MAGIC).filter(|_| is_whole).ok_or(DAMAGED)?;
    Version::try_from(postcard::from_bytes::<u32>(body).or(Err(DAMAGED))?)?;
    // A sequence starts with its length. Its edits are then read one at a time, to save memory.
    let mut reader = postcard::Deserializer::from_bytes(body);
    let saved = AnyVersion::<usize>::read(&mut reader).or(Err(DAMAGED))?;
    let mut rest = reader.finalize().or(Err(DAMAGED))?;
    let next = |_| {
        let parts;
        (parts, rest) = postcard::take_from_bytes(rest).or(Err(DAMAGED))?;
        Ok(parts)
    };
    let edits = saved.assemble((0..saved.edits).map(next))?;
    if rest.is_empty() { Ok(edits) } else { Err(DAMAGED.into()) }
}

impl Serialize for Edits {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Saved::new(self).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Edits {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut saved = AnyVersion::<Vec<Parts<usize>>>::read(deserializer)?;
        let edits = std::mem::take(&mut saved.edits);
        saved.assemble(edits.into_iter().map(Ok)).map_err(de::Error::custom)
    }
}
