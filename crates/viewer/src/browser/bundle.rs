//! Several files as one: a zip, or a zip in a link.

use super::page::Files;
use base64::prelude::*;
use std::io::{self, Cursor, Read, Write};
use zip::write::SimpleFileOptions;

/// The most that a zip may unpack to, and one from a link.
const MOST_BYTES: u64 = 512 << 20;
const MOST_LINKED: u64 = 32 << 20;
const MOST_FILES: usize = 4096;
/// Longer addresses are cut by browsers, and by what people send them with.
const LONGEST_LINK: usize = 500_000;

pub(super) fn zip<'a>(files: impl IntoIterator<Item = (&'a str, &'a [u8])>) -> io::Result<Vec<u8>> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(name, SimpleFileOptions::default().compression_level(Some(3)))?;
        zip.write_all(bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}

pub(super) fn pack(files: &Files) -> io::Result<Vec<u8>> {
    zip(files.iter().map(|(name, bytes)| (&**name, &**bytes)))
}

fn unzip(bytes: &[u8], mut room: u64) -> io::Result<Files> {
    let most = room >> 20;
    let mut zip = zip::ZipArchive::new(Cursor::new(bytes))?;
    let mut files = Files::new();
    for index in 0..zip.len() {
        let mut file = zip.by_index(index)?.take(room + 1);
        let mut bytes = Vec::new();
        room = match room.checked_sub(file.read_to_end(&mut bytes)? as u64) {
            Some(room) if index < MOST_FILES => room,
            _ => {
                return Err(io::Error::other(format!(
                    "it holds more than {most} MiB, or {MOST_FILES} files"
                )));
            }
        };
        // Its folders are of no use here, and those of macOS hold no real files.
        let name = file.get_ref().name().rsplit(['/', '\\']).next().unwrap_or_default();
        if !name.is_empty() && !name.starts_with("._") {
            files.insert(name.into(), bytes.into());
        }
    }
    Ok(files)
}

/// Puts the files of each zip in its place.
pub(super) fn unpack(files: Files) -> io::Result<Files> {
    let mut all = Files::new();
    for (name, bytes) in files {
        match name.to_lowercase().ends_with(".zip") {
            true => all.extend(unzip(&bytes, MOST_BYTES)?),
            false => drop(all.insert(name, bytes)),
        }
    }
    Ok(all)
}

pub(super) fn to_link(files: &Files) -> io::Result<String> {
    let too_long =
        || io::Error::other("Its rasters are too large for a link. Save it, and send the zip.");
    if files.values().map(|bytes| bytes.len() as u64).sum::<u64>() > MOST_LINKED {
        return Err(too_long());
    }
    Some(BASE64_URL_SAFE_NO_PAD.encode(pack(files)?))
        .filter(|link| link.len() <= LONGEST_LINK)
        .ok_or_else(too_long)
}

pub(super) fn from_link(payload: &str) -> io::Result<Files> {
    unzip(&BASE64_URL_SAFE_NO_PAD.decode(payload).map_err(io::Error::other)?, MOST_LINKED)
}
