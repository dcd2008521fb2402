//! A cache of tiles in a folder, which any number of processes can share.
//!
//! It is never the only copy. A tile is written under another name and then renamed, and is read only if its
//! checksum and its id are right, so any failure costs only the time to make it again.

use super::TileId;
use crate::base::{Error, Progress, Result, open_regular};
use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant, SystemTime};

const FINISHED: &str = "tile";
/// The ending of a tile that is being made. Its maker holds a lock on it.
const PARTIAL: &str = "part";
/// A partial file of this age was left by a process that was killed.
const ABANDONED: Duration = Duration::from_secs(3600);
/// After this long, a process stops waiting for a tile that another is making.
const PATIENCE: Duration = Duration::from_secs(20);
const POLL_INTERVAL: Duration = Duration::from_millis(2);
/// The folder is trimmed each time that one part in this many of the budget has been written.
const TRIM_PARTS: u64 = 8;
/// A file takes whole blocks of about this many bytes.
const BLOCK: u64 = 4096;
/// No tile has this many bytes.
const MAX_BYTES: u64 = 1 << 31;

#[derive(Debug)]
pub struct DiskCache {
    folder: PathBuf,
    budget: u64,
    /// How many more bytes can be written before the next trim.
    allowance: AtomicU64,
}

/// The right to write one tile.
pub(super) struct Draft<'a> {
    cache: &'a DiskCache,
    id: TileId,
    file: File,
}

impl DiskCache {
    /// Opens a folder, and creates it if need be.
    pub fn new(folder: &Path, mib: u32) -> Result<Self> {
        let folder = fs::create_dir_all(folder)
            .and_then(|()| std::path::absolute(folder))
            .map_err(|cause| {
                Error::Argument(format!(
                    "cannot keep tiles in {}: {cause}; choose another folder for the cache",
                    folder.display()
                ))
            })?;
        Ok(Self { folder, budget: u64::from(mib) << 20, allowance: 0.into() })
    }

    fn path(&self, id: TileId, ending: &str) -> PathBuf {
        self.folder.join(format!("{id}.{ending}"))
    }

    pub(super) fn has(&self, id: TileId) -> bool {
        self.path(id, FINISHED).is_file()
    }

    /// The bytes of a tile's file, which then counts as recently used.
    pub(super) fn read(&self, id: TileId) -> io::Result<Vec<u8>> {
        let path = self.path(id, FINISHED);
        let file = open_regular(&path)?;
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(file.metadata()?.len().min(MAX_BYTES) as usize)?;
        file.take(MAX_BYTES).read_to_end(&mut bytes)?;
        // A folder that can only be read is still of use.
        _ = File::options()
            .write(true)
            .open(path)
            .and_then(|file| file.set_modified(SystemTime::now()));
        Ok(bytes)
    }

    /// Waits until no other process is making a tile. `None` if it cannot be written, if that takes too
    /// long, or if `progress` cancels.
    pub(super) fn draft(&self, id: TileId, progress: Progress<'_>) -> Option<Draft<'_>> {
        let mut options = File::options();
        let file =
            options.write(true).create(true).truncate(false).open(self.path(id, PARTIAL)).ok()?;
        let start = Instant::now();
        // Where files have no locks, two processes only do the same work.
        while let Err(TryLockError::WouldBlock) = file.try_lock() {
            (start.elapsed() < PATIENCE && progress(0.0)).then_some(())?;
            std::thread::sleep(POLL_INTERVAL);
        }
        Some(Draft { cache: self, id, file })
    }

    /// Deletes the tiles that were used longest ago, until there is room for the next allowance. Files
    /// that are not named as tiles stay.
    fn trim(&self) -> io::Result<()> {
        let mut tiles = Vec::new();
        for entry in fs::read_dir(&self.folder)?.flatten() {
            let path = entry.path();
            let name = path.file_name().and_then(|name| name.to_str()?.split_once('.'));
            let ending =
                name.filter(|(id, _)| id.parse::<TileId>().is_ok()).map(|(_, ending)| ending);
            let Ok((used, bytes)) =
                entry.metadata().and_then(|own| Ok((own.modified()?, own.len())))
            else {
                continue;
            };
            match ending {
                Some(FINISHED) => tiles.push((used, bytes.next_multiple_of(BLOCK), path)),
                Some(PARTIAL) if used.elapsed().is_ok_and(|age| age > ABANDONED) => {
                    _ = fs::remove_file(path);
                }
                _ => {}
            }
        }
        tiles.sort_unstable();
        let mut kept = 0;
        for (_, bytes, path) in tiles.into_iter().rev() {
            kept += bytes;
            if kept > self.budget - self.budget / TRIM_PARTS {
                _ = fs::remove_file(path);
            }
        }
        Ok(())
    }
}

impl Draft<'_> {
    /// Writes the tile, and keeps the folder within its budget.
    pub fn finish(mut self, bytes: &[u8]) -> io::Result<()> {
        let Self { cache, id, .. } = self;
        self.file.set_len(0)?;
        self.file.write_all(bytes)?;
        fs::rename(cache.path(id, PARTIAL), cache.path(id, FINISHED))?;
        let size = (bytes.len() as u64).next_multiple_of(BLOCK);
        if cache.allowance.fetch_update(Relaxed, Relaxed, |left| left.checked_sub(size)).is_err() {
            cache.allowance.store(cache.budget / TRIM_PARTS, Relaxed);
            cache.trim()?;
        }
        Ok(())
    }
}

/// Leaves no partial file behind.
impl Drop for Draft<'_> {
    fn drop(&mut self) {
        _ = fs::remove_file(self.cache.path(self.id, PARTIAL));
    }
}
