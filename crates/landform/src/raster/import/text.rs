//! What the text formats share.

use std::io::{BufRead, BufReader, Read};

/// A file's text as UTF-8, with no byte-order mark.
pub(super) fn decoded(file: impl Read) -> impl BufRead {
    BufReader::new(encoding_rs_io::DecodeReaderBytes::new(file))
}

/// Some locales write decimal commas into these files.
pub(super) fn number(word: &str) -> Result<f64, String> {
    word.parse()
        .or_else(|_| word.replace(',', ".").parse())
        .map_err(|_| format!("{word:?} stands where a number should"))
}

/// Whether a sample is the stated mark for missing data, printed with more or fewer digits.
pub(super) fn is_near_mark(sample: f64, mark: f64) -> bool {
    /// A smaller mark, such as 0, has real heights all around it.
    const LEAST: f64 = 9000.0;
    mark.abs() >= LEAST
        && (sample / mark - 1.0).abs() < 2e-5
        && (sample - mark).abs() < libm::fmax(0.5, mark.abs() * 1e-6)
}

pub(super) const OTHER_DIGITS: &str =
    "takes this file's mark for missing data as a height, since it is stated with other digits";
