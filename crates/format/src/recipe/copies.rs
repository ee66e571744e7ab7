//! Makes a large input from many copies of a sample's rows, each copy with words of its own.
//!
//! From `2 / -> A / A -> B` it makes `4 / -> A / A -> B / -> C / C -> D`. This needs no format, and it
//! keeps what no format may have learned, such as that a word is used only after its definition.

use crate::generate::INPUT_CAP;
use itertools::Itertools;
use std::collections::HashMap;

/// The rows start within this many lines.
const MAX_HEAD_LINES: usize = 3;
/// The counts of rows that are tried are 1 to 5 times a power of ten, up to this one. Limits are
/// round numbers, and each question to a validator may take seconds.
const MAX_POWER_OF_TEN: u32 = 6;

pub struct Copies<'a> {
    /// The words of the first line, and which of them counts the rows.
    first_line: Vec<&'a str>,
    count_at: usize,
    /// The lines between the first one and the rows.
    head: Vec<&'a str>,
    rows: Vec<&'a str>,
    /// A number for each different run of letters in the rows.
    words: HashMap<&'a str, usize>,
    /// New words are as long as the sample's longest, which is known to be allowed.
    word_length: usize,
}

/// Splits a line into its runs of letters and the parts between them.
fn parts(line: &str) -> impl Iterator<Item = &str> {
    let is_alike = |a: &u8, b: &u8| a.is_ascii_alphabetic() == b.is_ascii_alphabetic();
    line.as_bytes().chunk_by(is_alike).filter_map(|it| str::from_utf8(it).ok())
}

impl<'a> Copies<'a> {
    /// `None` unless a number in the first line counts the sample's last lines.
    pub fn of(sample: &'a [u8]) -> Option<Self> {
        let mut lines = str::from_utf8(sample).ok()?.lines();
        let first_line = Vec::from_iter(lines.next()?.split_whitespace());
        let mut head = Vec::from_iter(lines);
        let fits = |&(_, count): &(usize, usize)| {
            (1..=head.len()).contains(&count) && head.len() - count < MAX_HEAD_LINES
        };
        let counts = first_line.iter().enumerate();
        let counts = counts.filter_map(|(at, word)| Some((at, word.parse().ok()?)));
        let (count_at, count) = counts.filter(fits).max_by_key(|it| it.1)?;
        let rows = head.split_off(head.len() - count);
        let words = rows.iter().flat_map(|it| parts(it));
        let words = words.filter(|it| it.starts_with(|it: char| it.is_ascii_alphabetic()));
        let words: HashMap<_, _> = words.unique().zip(0..).collect();
        let word_length = words.keys().map(|it| it.len()).max().unwrap_or(0);
        Some(Self { first_line, count_at, head, rows, words, word_length })
    }

    /// The word with this number, with capitals where `old` has them.
    fn write_word(&self, old: &str, mut number: usize, text: &mut Vec<u8>) {
        let start = text.len();
        for at in (0..self.word_length).rev() {
            let is_capital = old.as_bytes()[at.min(old.len() - 1)].is_ascii_uppercase();
            text.push(if is_capital { b'A' } else { b'a' } + (number % 26) as u8);
            number /= 26;
        }
        text[start..].reverse();
    }

    /// The words come again after `spellings` copies. With 1, all copies have the sample's words.
    /// `None` if the input would be too large.
    fn make(&self, copies: usize, spellings: usize) -> Option<Vec<u8>> {
        let mut first_line = Vec::from_iter(self.first_line.iter().map(|it| it.to_string()));
        first_line[self.count_at] = (copies * self.rows.len()).to_string();
        let head = self.head.iter().map(|it| format!("{it}\n")).join("");
        let mut text = format!("{}\n{head}", first_line.join(" ")).into_bytes();
        for copy in 0..copies {
            let first_word = copy % spellings * self.words.len();
            for row in &self.rows {
                for part in parts(row) {
                    match self.words.get(part).filter(|_| first_word > 0) {
                        Some(word) => self.write_word(part, first_word + word, &mut text),
                        None => text.extend(part.bytes()),
                    }
                }
                text.push(b'\n');
            }
            if text.len() > INPUT_CAP {
                return None;
            }
        }
        Some(text)
    }

    /// The most copies, above `known`, that are valid, and their input. `None` unless more copies are
    /// invalid: a validator that takes any number of rows does not know the problem's limit.
    fn most<E>(
        &self,
        known: usize,
        spellings: usize,
        is_valid: &mut impl FnMut(&[u8]) -> Result<bool, E>,
    ) -> Result<Option<(usize, Vec<u8>)>, E> {
        let powers = (0..=MAX_POWER_OF_TEN).map(|it| 10usize.pow(it));
        let counts = powers.flat_map(|power| (1..=5).map(move |it| it * power / self.rows.len()));
        let counts = Vec::from_iter(counts.filter(|&it| it > known).dedup());
        let (mut untried, mut most, mut is_limited) = (&counts[..], None, false);
        while let Some(&copies) = untried.get(untried.len() / 2) {
            let (fewer, others) = untried.split_at(untried.len() / 2);
            untried = fewer;
            match self.make(copies, spellings) {
                Some(input) if is_valid(&input)? => {
                    (most, untried) = (Some((copies, input)), &others[1..]);
                }
                input => is_limited |= input.is_some(),
            }
        }
        Ok(most.filter(|_| is_limited))
    }

    /// The largest valid input in which each copy has its own words, and then a larger one in which
    /// the words come again, since a problem may limit the number of different words. Either may be missing.
    pub fn largest<E>(
        &self,
        mut is_valid: impl FnMut(&[u8]) -> Result<bool, E>,
    ) -> Result<Vec<Vec<u8>>, E> {
        let has_words = !self.words.is_empty();
        let distinct = has_words.then(|| self.most(1, usize::MAX, &mut is_valid));
        let distinct = distinct.transpose()?.flatten();
        let spellings = distinct.as_ref().map_or(1, |it| it.0);
        let repeated = self.most(spellings, spellings, &mut is_valid)?;
        Ok(distinct.into_iter().chain(repeated).map(|it| it.1).collect())
    }
}
