//! Stable hashes that identify the inputs of cached results.

use serde::Serialize;
use std::hash::Hasher;
use twox_hash::XxHash64;

/// Version of the tile format. Increment it whenever a tile's layout changes, or a simulation's
/// result for the same settings does, so that tiles cached under an earlier format are never
/// reused.
const TILE_FORMAT: u32 = 2;

/// Hash functions that are the same in every process and on every platform. No terrain depends on
/// them. Saved files hold the results of `of_bytes` and `of_floats`, so those two must never
/// change.
pub struct Fingerprint;

impl Fingerprint {
    /// The cache key of a simulation or a reader: a hash of its `kind` and of all that its values
    /// depend on.
    pub fn identity(kind: &str, parts: &impl Serialize) -> u64 {
        let parts = (TILE_FORMAT, env!("CARGO_PKG_VERSION"), kind, parts);
        Self::of_bytes(&postcard::to_allocvec(&parts).expect("a vector takes any bytes"))
    }

    /// The xxHash64 of some bytes.
    pub fn of_bytes(bytes: &[u8]) -> u64 {
        XxHash64::oneshot(0, bytes)
    }

    /// The xxHash64 of the little-endian bytes of some floats.
    pub fn of_floats(values: &[f32]) -> u64 {
        let mut hasher = XxHash64::default();
        let mut bytes = Vec::new();
        for chunk in values.chunks(4096) {
            bytes.clear();
            bytes.extend(chunk.iter().flat_map(|value| value.to_le_bytes()));
            hasher.write(&bytes);
        }
        hasher.finish()
    }
}
