//! From text to tokens.

use super::{Form, Span};
use crate::problem::Mistake;

pub(super) enum Token {
    Open(char),
    Close(char),
    Comma,
    Colon,
    Atom(Form),
}

/// The tokens and the comments.
pub(super) type Tokens = (Vec<(Token, Span)>, Vec<Span>);

/// What word processors and web pages put for `-`.
const MINUS_SIGNS: [char; 4] = ['-', '\u{2212}', '\u{2013}', '\u{2011}'];
const CURLY_QUOTES: [char; 8] = ['“', '”', '„', '‘', '’', '«', '»', '″'];
/// The byte-order mark, zero-width spaces and joiners, direction marks and the soft hyphen.
const INVISIBLE: [char; 8] =
    ['\u{feff}', '\u{200b}', '\u{200c}', '\u{200d}', '\u{200e}', '\u{200f}', '\u{2060}', '\u{ad}'];

pub(super) fn tokenize(text: &str) -> Result<Tokens, Mistake> {
    let (mut tokens, mut comments, mut start) = (Vec::new(), Vec::new(), 0);
    while let Some(first) = text[start..].chars().next() {
        let rest = &text[start..];
        let here = |length: usize| start..start + length;
        let refuse = |length, message: &str| Mistake::new(here(length), message);
        let until = |end: &dyn Fn(char) -> bool| rest.find(end).unwrap_or(rest.len());
        let mut length = first.len_utf8();
        let token = match first {
            _ if first.is_whitespace() || INVISIBLE.contains(&first) => None,
            '/' if rest.starts_with("//") || rest.starts_with("/*") => {
                length = match rest.starts_with("//") {
                    true => until(&|c| c == '\n' || c == '\r'),
                    false => block_comment(rest)
                        .ok_or_else(|| refuse(2, "this comment has no `*/` to end it"))?,
                };
                comments.push(here(length));
                None
            }
            // RON's extensions, such as `#![enable(implicit_some)]`, are always on.
            '#' if rest.starts_with("#![") => {
                length = rest.find(']').ok_or_else(|| refuse(3, "a `]` is missing"))? + 1;
                None
            }
            '(' | '[' | '{' => Some(Token::Open(first)),
            ')' | ']' | '}' => Some(Token::Close(first)),
            ',' => Some(Token::Comma),
            ':' => Some(Token::Colon),
            '"' | 'r' if rest.trim_start_matches(['r', '#']).starts_with('"') => {
                let found;
                (found, length) = quoted(rest).map_err(|message| refuse(1, message))?;
                Some(Token::Atom(Form::Text(found)))
            }
            _ if first.is_ascii_digit()
                || matches!(first, '.' | '+')
                || MINUS_SIGNS.contains(&first) =>
            {
                length = until(&|c| {
                    !(c.is_alphanumeric() || "._+%/".contains(c) || MINUS_SIGNS.contains(&c))
                });
                length = ["//", "/*"]
                    .iter()
                    .filter_map(|comment| rest.get(..length + 1)?.find(comment))
                    .min()
                    .unwrap_or(length);
                let spelling = &rest[..length];
                let message = || {
                    format!(
                        "`{spelling}` is not a number; write a plain one such as 1400 or 0.5, with no unit"
                    )
                };
                Some(Token::Atom(number(spelling).ok_or_else(|| refuse(length, &message()))?))
            }
            _ if first.is_alphabetic() || first == '_' => {
                length = until(&|c| !(c.is_alphanumeric() || c == '_' || c == '-'));
                Some(Token::Atom(Form::Word(rest[..length].to_owned())))
            }
            _ => return Err(refuse(length, &stray(first))),
        };
        tokens.extend(token.map(|token| (token, here(length))));
        start += length;
    }
    Ok((tokens, comments))
}

fn stray(character: char) -> String {
    match character {
        '\'' | '`' => "use straight double quotes (\") around text".into(),
        _ if CURLY_QUOTES.contains(&character) => "use straight quotes (\"), not curly ones".into(),
        '=' => "write `:` between a name and its value, not `=`".into(),
        ';' => "write `,` between items, not `;`".into(),
        '#' => "a colour needs quotes, as in \"#4bba50\", and a comment starts with `//`".into(),
        _ => format!("{character:?} cannot stand here; remove it, or put text in quotes"),
    }
}

/// The length of the comment that `text` starts with. Such comments nest.
fn block_comment(text: &str) -> Option<usize> {
    let (mut depth, mut at) = (0, 0);
    loop {
        match text.as_bytes().get(at..at + 2)? {
            b"/*" => (depth, at) = (depth + 1, at + 2),
            b"*/" if depth == 1 => return Some(at + 2),
            b"*/" => (depth, at) = (depth - 1, at + 2),
            _ => at += 1,
        }
    }
}

/// What the string that `text` starts with says, and its length as written.
fn quoted(text: &str) -> Result<(String, usize), &'static str> {
    const UNCLOSED: &str = "this text has no closing quote; use straight quotes (\") at both ends";
    const BAD_ESCAPE: &str =
        "this text has an unknown `\\` escape; write `\\\\` for a backslash, or `/` in a path";
    let (prefix, body) = text.split_once('"').ok_or(UNCLOSED)?;
    if let Some(hashes) = prefix.strip_prefix('r') {
        let end = body.find(&format!("\"{hashes}")).ok_or(UNCLOSED)?;
        return Ok((body[..end].to_owned(), 2 * prefix.len() + end + 1));
    }
    let (mut said, mut characters) = (String::new(), body.chars());
    loop {
        said.push(match characters.next().ok_or(UNCLOSED)? {
            '"' => return Ok((said, text.len() - characters.as_str().len())),
            '\n' | '\r' => return Err(UNCLOSED),
            '\\' => match characters.next().ok_or(UNCLOSED)? {
                'n' => '\n',
                'r' => '\r',
                't' => '\t',
                '0' => '\0',
                'u' => {
                    let braced =
                        characters.as_str().strip_prefix('{').and_then(|rest| rest.split_once('}'));
                    let (digits, rest) = braced.ok_or(BAD_ESCAPE)?;
                    characters = rest.chars();
                    u32::from_str_radix(digits, 16)
                        .ok()
                        .and_then(char::from_u32)
                        .ok_or(BAD_ESCAPE)?
                }
                plain @ ('"' | '\'' | '\\' | '/') => plain,
                _ => return Err(BAD_ESCAPE),
            },
            plain => plain,
        });
    }
}

fn number(spelling: &str) -> Option<Form> {
    let plain = spelling.replace(MINUS_SIGNS, "-").replace('_', "").to_ascii_lowercase();
    let exact = match plain.strip_prefix("0x") {
        Some(digits) => Some(i128::from_str_radix(digits, 16).ok()?),
        None => plain.parse().ok(),
    };
    // Rust's suffixes, and the `f` of C and shaders.
    let bare = ["f32", "f64", "f"].iter().find_map(|suffix| plain.strip_suffix(suffix));
    let value = exact
        .map(|whole| whole as f64)
        .or_else(|| plain.parse().ok())
        .or_else(|| bare?.parse().ok())?;
    Some(Form::Number { value, exact })
}
