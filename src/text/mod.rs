//! Text as people save it.

pub mod bytes;
mod compare;
mod decode;
mod scanner;

pub use compare::{Comparison, joined, number, same_lines, trimmed_lines, words};
pub use decode::{MAX_BYTES, decode, read_file, read_limited};
pub use scanner::Scanner;

use std::fmt;

/// Why a text is not a valid input.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct InputError {
    line: Option<usize>,
    cause: String,
}

impl InputError {
    /// An error that belongs to no one line.
    pub fn new(cause: impl fmt::Display) -> Self {
        Self { line: None, cause: cause.to_string() }
    }

    /// An error on a line, counted from 1.
    pub fn on_line(line: usize, cause: impl fmt::Display) -> Self {
        Self { line: Some(line), cause: cause.to_string() }
    }

    pub(crate) fn in_file(&self, file: impl fmt::Display) -> crate::error::Error {
        let separator = if self.line.is_some() { ", " } else { ": " };
        crate::error::Error::usage(format!("{file}{separator}{self}"))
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
