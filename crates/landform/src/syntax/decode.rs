//! From the bytes of a file to text, whichever editor saved it.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

pub(crate) struct Decoded {
    pub text: String,
    /// It was no Unicode, so each character beyond ASCII is a guess.
    pub is_guess: bool,
}

/// Released recipes rely on exactly these rules, so they stay as they are.
///
/// Reads UTF-8 or UTF-16, with or without a byte-order mark, and anything else as Windows-1252.
pub(crate) fn decode(bytes: &[u8]) -> Decoded {
    // A recipe starts with ASCII, so a zero among its first two bytes gives UTF-16 away.
    let encoding = match (Encoding::for_bom(bytes), bytes) {
        (Some((encoding, _)), _) => encoding,
        (None, [0, 1..=255, ..]) => UTF_16BE,
        (None, [1..=255, 0, ..]) => UTF_16LE,
        _ if std::str::from_utf8(bytes).is_ok() => UTF_8,
        _ => WINDOWS_1252,
    };
    Decoded { text: encoding.decode(bytes).0.into_owned(), is_guess: encoding == WINDOWS_1252 }
}
