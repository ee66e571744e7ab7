//! Text as people save it.

mod decode;
mod words;

pub use decode::{MAX_BYTES, clean_plain, decode, read_file, read_limited};
pub use words::{number, same_lines, trimmed_lines, words};

use std::fmt;

/// Why a text is not a valid input.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct InputError {
    pub(crate) line: Option<usize>,
    cause: String,
}

impl InputError {
    /// An error that belongs to no one line.
    pub fn new(cause: impl fmt::Display) -> Self {
        Self { line: None, cause: cause.to_string() }
    }

    /// The same error, for a text whose lines are not the user's.
    pub fn without_line(self) -> Self {
        Self { line: None, ..self }
    }

    /// An error on a line, counted from 1.
    pub fn on_line(line: usize, cause: impl fmt::Display) -> Self {
        Self { line: Some(line), cause: cause.to_string() }
    }
}

impl fmt::Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "line {line}: {}", self.cause),
            None => f.write_str(&self.cause),
        }
    }
}

/// `1234567` as `1,234,567`.
pub fn grouped(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// `1 case`, `2,000 cases`.
pub fn counted(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

/// Twelve hexadecimal digits of a hash, for a file's name or a source's digest.
pub fn short_hash(bytes: &[u8]) -> String {
    blake3::hash(bytes).to_hex()[..SHORT_HASH_DIGITS].to_string()
}

pub const SHORT_HASH_DIGITS: usize = 12;
