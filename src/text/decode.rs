//! From a file's bytes to text whose only white space is ASCII.

use super::InputError;
use crate::error::{Error, Result};
use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

pub const MAX_BYTES: u64 = 64 << 20;

pub fn read_file(path: &Path) -> Result<Vec<u8>> {
    let read = |file: File| read_limited(&file, file.metadata()?.len());
    File::open(path).and_then(read).map_err(|cause| Error::file("read", path, cause))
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

/// Undoes what editors, shells and web pages do to plain text.
pub fn decode(raw: &[u8]) -> Result<Cow<'_, str>, InputError> {
    let text = match raw {
        [0xFF, 0xFE, ..] | [1..0x80, 0, 1..0x80, 0, ..] => from_utf16(raw, u16::from_le_bytes)?,
        [0xFE, 0xFF, ..] | [0, 1..0x80, 0, 1..0x80, ..] => from_utf16(raw, u16::from_be_bytes)?,
        _ => match str::from_utf8(raw) {
            Ok(text) if is_plain(raw) => return Ok(text.into()),
            Ok(text) => text.to_owned(),
            // A Windows code page. All that a valid input can use of it is the no-break space.
            Err(_) => raw.iter().map(|&byte| char::from(byte)).collect(),
        },
    };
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

fn is_plain(raw: &[u8]) -> bool {
    // Without early exits, the compiler checks many bytes at once.
    raw.iter().fold(true, |all, &byte| all & byte.is_ascii() & (byte != b'\r') & (byte != 0x1A))
}

fn from_utf16(raw: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, InputError> {
    let (pairs, rest) = raw.as_chunks();
    let text = String::from_utf16_lossy(&pairs.iter().copied().map(unit).collect::<Vec<_>>());
    if !rest.is_empty() {
        let line = text.matches('\n').count() + 1;
        return Err(InputError::on_line(line, "the UTF-16 text ends in half a character"));
    }
    Ok(text)
}
