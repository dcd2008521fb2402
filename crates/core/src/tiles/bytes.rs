//! A tile as bytes, for a worker or a cache on disk.
//!
//! ```text
//! "landform tile " | its id, as text | a line feed | the tile | xxHash64 of all that, little-endian
//! ```

use super::{Address, DiskCache, Tile, TileId, Tiles};
use crate::base::{Error, Fingerprint, Progress, Result};
use std::sync::Arc;

const MAGIC: &str = "landform tile ";

impl Tiles {
    /// Whether a tile belongs to this simulation.
    pub fn owns(&self, id: TileId) -> bool {
        id == self.id(id.address) && self.simulation.has(id.address)
    }

    /// Serialises a tile, and makes it first if need be. `None` if a preview lacks it.
    pub fn to_bytes(&self, id: TileId) -> Option<Vec<u8>> {
        Some(encode(id, &*self.get(id.address)?))
    }

    /// The cache on disk, if these tiles have one.
    fn disk(&self) -> Option<&DiskCache> {
        self.store.disk().filter(|_| !self.simulation.is_quick())
    }

    pub(super) fn is_on_disk(&self, address: Address) -> bool {
        self.disk().is_some_and(|disk| disk.has(self.id(address)))
    }

    /// Reads a tile from the disk, or else makes it and writes it there. `None` if cancelled. A thread that
    /// `may_wait` lets another process finish the tile.
    pub(super) fn load_or_make(
        &self,
        address: Address,
        make: impl FnOnce() -> Option<Arc<dyn Tile>>,
        progress: Progress<'_>,
        may_wait: bool,
    ) -> Option<Arc<dyn Tile>> {
        let Some(disk) = self.disk() else { return make() };
        let id = self.id(address);
        let load = || {
            let bytes = disk.read(id).ok()?;
            let (_, body) = parse(&bytes).filter(|(own, _)| *own == id)?;
            self.simulation.decode(address, body).inspect(|_| self.store.count_load())
        };
        load().or_else(|| {
            let draft = may_wait.then(|| disk.draft(id, progress)).flatten();
            load().or_else(|| {
                let tile = make()?;
                // A full disk costs only the next run's time.
                _ = draft.map(|draft| draft.finish(&encode(id, &*tile)));
                Some(tile)
            })
        })
    }

    /// Decodes a tile, and stores it in whichever of `all` owns it.
    pub fn insert_bytes(all: &[Self], bytes: &[u8]) -> Result<TileId> {
        let refuse =
            |why: &str| Error::Argument(format!("{why}; drop them, and the tile is made again"));
        let damaged = || refuse("these bytes are no tile, or are damaged or cut short");
        let (id, body) = parse(bytes).ok_or_else(damaged)?;
        let owner = all.iter().find(|tiles| tiles.owns(id) && !tiles.store.is_sealed());
        let owner = owner.ok_or_else(|| {
            refuse("these bytes are a tile of another world, or of another version of landform")
        })?;
        owner.store.insert(id, owner.simulation.decode(id.address, body).ok_or_else(damaged)?);
        Ok(id)
    }
}

fn encode(id: TileId, tile: &dyn Tile) -> Vec<u8> {
    let mut bytes = tile.encode(format!("{MAGIC}{id}\n").into_bytes());
    bytes.extend(Fingerprint::of_bytes(&bytes).to_le_bytes());
    bytes
}

/// Checks the checksum and the header, and returns the tile's id and its payload.
fn parse(bytes: &[u8]) -> Option<(TileId, &[u8])> {
    let (content, checksum) = bytes.split_last_chunk()?;
    (Fingerprint::of_bytes(content) == u64::from_le_bytes(*checksum)).then_some(())?;
    let mut parts = content.strip_prefix(MAGIC.as_bytes())?.splitn(2, |&byte| byte == b'\n');
    Some((str::from_utf8(parts.next()?).ok()?.parse().ok()?, parts.next()?))
}
