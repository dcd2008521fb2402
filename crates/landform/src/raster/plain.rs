//! Formats that need no decoder: raw samples and Esri's ASCII grid.

use super::{Decoded, Decoding, Unit, count, room};
use std::collections::BTreeMap;
use std::io::BufRead;

/// Samples of `N` bytes with no header.
pub(super) fn raw<const N: usize>(
    mut file: impl BufRead,
    length: u64,
    width: Option<u32>,
    unit: Unit,
    value: fn([u8; N]) -> f32,
) -> Decoding {
    let samples = length / N as u64;
    let across = width.map_or(samples.isqrt(), u64::from).max(1);
    if !length.is_multiple_of(across * N as u64) || width.is_none() && across * across != samples {
        let shape = width.map_or("no square".into(), |width| format!("no whole rows of {width}"));
        return Err(format!("its {length} bytes are {shape}, at {N} bytes a sample; state its `width`, and check that it is complete").into());
    }
    let size = [across, samples / across].map(|side| usize::try_from(side).unwrap_or(usize::MAX));
    let (mut values, mut row) = (room(count(size)?)?, vec![[0; N]; size[0]]);
    for _ in 0..size[1] {
        file.read_exact(row.as_flattened_mut())?;
        values.extend(row.iter().map(|&bytes| value(bytes)));
    }
    Ok(Decoded { size, values, unit, spacing: None, caveat: None })
}

/// A header of names and numbers, and then the samples as text.
pub(super) fn esri(file: impl BufRead, length: u64) -> Decoding {
    let mut words = Words { file, word: Vec::new() };
    let mut header = BTreeMap::new();
    let mut word = words.next()?;
    while let Some(name) =
        word.take_if(|word| number(word).is_err() && header.len() < 16).map(str::to_lowercase)
    {
        header.insert(name, number(words.next()?.unwrap_or_default())?);
        word = words.next()?;
    }
    let side = |name| {
        header
            .get(name)
            .map(|&side| side as usize)
            .ok_or(format!("its header has no `{name}`; is it an Esri ASCII grid?"))
    };
    let size = [side("ncols")?, side("nrows")?];
    let (samples, missing) = (count(size)?, header.get("nodata_value").copied());
    let wrong_count = || {
        format!(
            "it does not hold the {}×{} samples that its header states; is it complete?",
            size[0], size[1]
        )
    };
    if samples as u64 > length {
        return Err(wrong_count().into());
    }
    let mut values = room(samples)?;
    while let Some(sample) = word {
        if values.len() == samples {
            return Err(wrong_count().into());
        }
        let sample = number(sample)?;
        values.push(if Some(sample) == missing { f32::NAN } else { sample as f32 });
        word = words.next()?;
    }
    if values.len() < samples {
        return Err(wrong_count().into());
    }
    Ok(Decoded {
        size,
        values,
        unit: Unit::Metres,
        spacing: header.get("cellsize").copied(),
        caveat: None,
    })
}

/// Some locales write decimal commas into these files.
fn number(word: &str) -> Result<f64, String> {
    word.parse()
        .or_else(|_| word.replace(',', ".").parse())
        .map_err(|_| format!("{word:?} stands where a number should"))
}

struct Words<R> {
    file: R,
    word: Vec<u8>,
}

impl<R: BufRead> Words<R> {
    fn next(&mut self) -> Decoding<Option<&str>> {
        const LONGEST: usize = 400;
        self.word.clear();
        while let Some(&byte) = self.file.fill_buf()?.first() {
            self.file.consume(1);
            if !byte.is_ascii_whitespace() && self.word.len() < LONGEST {
                self.word.push(byte);
            } else if !self.word.is_empty() {
                break;
            }
        }
        let word =
            str::from_utf8(&self.word).map_err(|_| "it is not text; is it an Esri ASCII grid?")?;
        Ok(Some(word.trim_start_matches('\u{feff}')).filter(|word| !word.is_empty()))
    }
}
