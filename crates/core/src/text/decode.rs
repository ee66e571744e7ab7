//! From a file's bytes to text whose only white space is ASCII.

use crate::error::{Error, InputError, Result};
use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use unicode_bom::Bom;

pub const MAX_BYTES: u64 = 64 << 20;

const NOT_UTF8: &str =
    "it is not UTF-8, and may be in a code page such as Windows-1252: save it as UTF-8";
const ZERO_BYTE: &str =
    "it has a zero byte, as UTF-16 without a byte-order mark does: save it as UTF-8";
const BROKEN_UTF16: &str = "the UTF-16 text has half a character";

pub fn read_file(path: &Path) -> Result<Vec<u8>> {
    let read = |file: File| read_limited(&file, file.metadata()?.len());
    File::open(path).and_then(read).map_err(|cause| Error::io("read", path, cause))
}

/// Reads to the end, unless there is too much. `known_length` is 0 for a stream.
pub fn read_limited(reader: impl Read, known_length: u64) -> io::Result<Vec<u8>> {
    let too_large = || io::Error::other("it is larger than 64 MiB, the limit for an input");
    if known_length > MAX_BYTES {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(known_length as usize + 1);
    if reader.take(MAX_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_BYTES {
        return Err(too_large());
    }
    Ok(bytes)
}

/// Undoes what editors, shells and web pages do to plain text. It is UTF-8, unless a byte-order
/// mark says UTF-16.
pub fn decode(raw: &[u8]) -> Result<Cow<'_, str>, InputError> {
    let (text, encoding_error) = match Bom::from(raw) {
        Bom::Utf16Le | Bom::Utf32Le => from_utf16(raw, u16::from_le_bytes),
        Bom::Utf16Be => from_utf16(raw, u16::from_be_bytes),
        _ => match str::from_utf8(raw) {
            Ok(text) if is_plain(raw) => return Ok(text.into()),
            Ok(text) => (text.into(), None),
            Err(_) => (String::from_utf8_lossy(raw), Some(NOT_UTF8)),
        },
    };
    let line_of =
        |stray| 1 + text.chars().take_while(|&it| it != stray).filter(|&it| it == '\n').count();
    if text.contains('\0') {
        return Err(InputError::on_line(line_of('\0'), ZERO_BYTE));
    } else if let Some(cause) = encoding_error {
        return Err(InputError::on_line(line_of(char::REPLACEMENT_CHARACTER), cause));
    }
    let plain = |character: char| match character {
        '\u{FEFF}' | '\u{200B}' => None,
        '\r' | '\u{2028}' => Some('\n'),
        '\n' | '\t' => Some(character),
        _ if character.is_whitespace() => Some(' '),
        _ => Some(character),
    };
    // Ctrl-Z ends a file that was typed into a Windows console.
    let text =
        text.trim_end_matches(['\u{1A}', '\r', '\n']).replace("\r\r\n", "\n").replace("\r\n", "\n");
    Ok(text.chars().filter_map(plain).collect())
}

/// The decoded text, and an error message if it is malformed.
fn from_utf16(raw: &[u8], unit: fn([u8; 2]) -> u16) -> (Cow<'static, str>, Option<&'static str>) {
    let (pairs, stray) = raw.as_chunks();
    let units = Vec::from_iter(pairs.iter().copied().map(unit));
    let is_malformed = !stray.is_empty() || String::from_utf16(&units).is_err();
    (String::from_utf16_lossy(&units).into(), is_malformed.then_some(BROKEN_UTF16))
}

/// Cleans a file of unknown format as little as possible, since any byte may matter. Text from
/// Windows is brought into the form that a judge gives, and anything else only gets a last line
/// break.
pub fn clean_plain(raw: &[u8]) -> Result<Vec<u8>, InputError> {
    let is_from_windows =
        matches!(Bom::from(raw), Bom::Utf8 | Bom::Utf16Le | Bom::Utf16Be | Bom::Utf32Le)
            || (raw.is_ascii() && raw.contains(&b'\r'));
    let mut text = if is_from_windows { decode(raw)?.as_bytes().to_vec() } else { raw.to_vec() };
    if text.last().is_some_and(|&last| last != b'\n') {
        text.push(b'\n');
    }
    Ok(text)
}

fn is_plain(raw: &[u8]) -> bool {
    // Without early exits, the compiler checks many bytes at once.
    raw.iter().fold(true, |all, &byte| all & (byte as i8 > 0) & (byte != b'\r') & (byte != 0x1A))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_encoding_that_no_mark_names_is_refused_with_its_line_and_cause() {
        let refusal = |raw| decode(raw).unwrap_err().to_string();
        assert!(refusal(b"1\0\n\0").starts_with("line 1: it has a zero byte, as UTF-16 without"));
        assert!(
            refusal(b"1\n2\xA03").starts_with("line 2: it is not UTF-8, and may be in a code page")
        );
        assert_eq!(refusal(b"\xFF\xFE1\0\n\x002"), "line 2: the UTF-16 text has half a character");
    }
}
