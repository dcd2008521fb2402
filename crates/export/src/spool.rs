//! A temporary file, for what is worked out in another order than it is written.

use crate::disk::{Scratch, scratch};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::Path;

/// It lies beside the output, since the system's own folder for such files is often in memory.
pub(crate) struct Spool<'a> {
    folder: &'a Path,
    /// Made when it is first needed.
    file: Option<Scratch>,
    end: u64,
}

impl<'a> Spool<'a> {
    pub fn beside(path: &'a Path) -> Self {
        Self { folder: crate::draft::folder_of(path), file: None, end: 0 }
    }

    /// Keeps some bytes, and says where.
    pub fn put(&mut self, bytes: &[u8]) -> io::Result<Range<u64>> {
        let start = self.end;
        self.at(start)?.write_all(bytes)?;
        self.end += bytes.len() as u64;
        Ok(start..self.end)
    }

    pub fn get(&mut self, start: u64, bytes: &mut [u8]) -> io::Result<()> {
        self.at(start)?.read_exact(bytes)
    }

    /// Lets its room be used again.
    pub fn clear(&mut self) {
        self.end = 0;
    }

    fn at(&mut self, position: u64) -> io::Result<&mut Scratch> {
        let file = self.file.take().map_or_else(|| scratch(self.folder), Ok)?;
        let file = self.file.insert(file);
        file.seek(SeekFrom::Start(position))?;
        Ok(file)
    }
}
