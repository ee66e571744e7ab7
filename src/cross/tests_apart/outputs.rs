//! Compares the output on several tests with the outputs on each of them alone.
//!
//! Only words are compared, so blank lines between tests do not matter. A test's number may differ
//! too, as in `Case #2:`, which is `Case #1:` when that test runs alone.

use crate::oracles::Comparison;
use crate::oracles::judges::Judges;
use crate::oracles::reals::{decimals, may_be_near};
use std::ops::Range;
use twinfall_core::text::{number, words};

/// When two words of the candidate's count as the same.
#[derive(Clone, Copy, Default)]
pub struct Matching {
    ignores_case: bool,
    tolerance: Option<f64>,
    sample_decimals: Option<usize>,
}

/// The place of a text's first digits.
fn first_digits(text: &[u8]) -> Option<Range<usize>> {
    let start = text.iter().position(u8::is_ascii_digit)?;
    Some(start..start + text[start..].iter().take_while(|it| it.is_ascii_digit()).count())
}

/// The number that a text's first digits give, as the 2 of `Case #2: 15`.
pub fn first_number(text: &[u8]) -> Option<usize> {
    str::from_utf8(&text[first_digits(text)?]).ok()?.parse().ok()
}

pub fn with_first_number(text: &[u8], number: usize) -> Vec<u8> {
    let Some(digits) = first_digits(text) else { return text.into() };
    [&text[..digits.start], number.to_string().as_bytes(), &text[digits.end..]].concat()
}

/// Whether `word` is `alone` with the test's number in place of 1, as `#2:` is for `#1:`.
pub fn is_renumbered(alone: &[u8], word: &[u8], test_number: usize) -> bool {
    let around = |word: &'_ [u8]| {
        let digits = first_digits(word)?;
        // An ordinal's ending changes with its number.
        let after = word[digits.end..].iter().skip_while(|it| it.is_ascii_alphabetic());
        Some((word[..digits.start].to_vec(), Vec::from_iter(after.copied())))
    };
    (first_number(alone), first_number(word)) == (Some(1), Some(test_number))
        && around(alone) == around(word)
}

/// The lines that have words.
pub fn full_lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|&byte| byte == b'\n').filter(|it| !it.trim_ascii().is_empty())
}

/// The part of `text` from the first of these pieces of it to the last.
pub fn spanning<'a>(text: &'a [u8], pieces: &[&[u8]]) -> &'a [u8] {
    let offset = |piece: &[u8]| piece.as_ptr().addr() - text.as_ptr().addr();
    let ends = pieces.first().zip(pieces.last());
    ends.map_or(&[], |(first, last)| &text[offset(first)..offset(last) + last.len()])
}

/// The first test whose output is not what it prints alone.
pub struct Mismatch<'a> {
    pub position: usize,
    /// Its part of the joint output.
    pub together: &'a [u8],
}

impl Matching {
    pub fn of(judges: &Judges) -> Self {
        let ignores_case = matches!(judges.comparison, Comparison::Caseless | Comparison::Kattis);
        Self { ignores_case, tolerance: judges.tolerance, sample_decimals: judges.sample_decimals }
    }

    pub fn is_same_word(&self, a: &[u8], b: &[u8]) -> bool {
        let is_real = || decimals(a).or(decimals(b)).or(self.sample_decimals).is_some();
        // Two right outputs may be off in opposite directions.
        let tolerance = self.tolerance.map(|it| 2.0 * it);
        a == b
            || (self.ignores_case && Comparison::Caseless.accepts(None, a, b))
            || Comparison::Tokens.accepts(tolerance, a, b)
            || (tolerance.is_none() && is_real() && may_be_near(a, b, self.sample_decimals))
    }

    /// Whether `together` starts with the output of the test at this position.
    fn starts_with(&self, together: &[&[u8]], alone: &[&[u8]], position: usize) -> bool {
        // If all that a test prints is a number, that is its answer.
        let may_be_numbered = !matches!(alone, [only] if number(only).is_some());
        together.len() >= alone.len()
            && alone.iter().zip(together).all(|(alone, word)| {
                self.is_same_word(alone, word)
                    || (may_be_numbered && is_renumbered(alone, word, position + 1))
            })
    }

    /// `None` if `together` is the outputs `alone`, one after the other.
    pub fn mismatch<'a>(&self, alone: &[Vec<u8>], together: &'a [u8]) -> Option<Mismatch<'a>> {
        let all = Vec::from_iter(words(together));
        let mut rest = &all[..];
        for (position, output) in alone.iter().enumerate() {
            let (own, later) = (Vec::from_iter(words(output)), &alone[position + 1..]);
            let has_surplus = later.is_empty() && rest.len() > own.len();
            if has_surplus || !self.starts_with(rest, &own, position) {
                let later_words = later.iter().flat_map(|it| words(it)).count();
                let count = rest.len().saturating_sub(later_words).max(own.len()).min(rest.len());
                return Some(Mismatch { position, together: spanning(together, &rest[..count]) });
            }
            rest = &rest[own.len()..];
        }
        None
    }

    /// Whether `together` is the outputs `alone`. It may go on after them, unless they are `whole`.
    pub fn is_joined(&self, alone: &[Vec<u8>], together: &[u8], is_whole: bool) -> bool {
        let count =
            if is_whole { usize::MAX } else { alone.iter().flat_map(|it| words(it)).count() };
        let start = spanning(together, &Vec::from_iter(words(together).take(count)));
        self.mismatch(alone, start).is_none()
    }
}
