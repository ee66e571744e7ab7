//! Converts between a puzzle's cases and the bytes of a fuzzer's input file.
//!
//! Bytes that start with the heading hold the case's own text, so a small change stays small and
//! no generator is needed to read them. All others are a generator's choices: the text of a large
//! case would not fit libFuzzer's 4,096 bytes.

use super::Puzzle;
use std::borrow::Cow;
use twinfall_core::choice::Choices;
use twinfall_core::text::{InputError, decode};

const HEADING: &str = "twinfall-fuzz";
const VERSION: &str = "2";

pub fn read<P: Puzzle>(puzzle: &P, bytes: &[u8]) -> Result<P::Case, InputError> {
    let Some(text) = as_text(bytes) else {
        if bytes.starts_with(HEADING.as_bytes()) {
            // The bytes have the heading but cannot be decoded, so return the decoding error.
            decode(bytes)?;
        }
        let mut choices = Choices::from_bytes(bytes);
        let size = choices.fuzz_size();
        return Ok(puzzle.generate(&mut choices, size));
    };
    let version = text.trim_start()[HEADING.len()..].split_whitespace().next();
    if version != Some(VERSION) {
        let cause =
            format!("expected `{HEADING} {VERSION}`: this file may be from a newer twinfall");
        return Err(InputError::new(cause));
    }
    // The line breaks stay, so that an error counts lines as the file does.
    puzzle.read_case(&text.replacen(HEADING, "", 1).replacen(VERSION, "", 1))
}

pub fn write<P: Puzzle>(puzzle: &P, case: &P::Case) -> Vec<u8> {
    [HEADING, " ", VERSION, "\n", &puzzle.write_case(case)].concat().into()
}

pub fn is_text(bytes: &[u8]) -> bool {
    as_text(bytes).is_some()
}

fn as_text(bytes: &[u8]) -> Option<Cow<'_, str>> {
    decode(bytes).ok().filter(|text| text.trim_start().starts_with(HEADING))
}
