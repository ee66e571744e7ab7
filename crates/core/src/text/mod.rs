//! Reads text files in any common encoding, compares outputs, and formats counts.

mod decode;
mod words;

pub use crate::error::InputError;
pub use decode::{MAX_BYTES, clean_plain, decode, read_file, read_limited};
pub use words::{number, same_lines, trimmed_lines, words};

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
