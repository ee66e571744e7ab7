//! Reads an input word by word, as a solution would, and reports the line of any mistake.

use std::fmt::Display;
use std::ops::RangeInclusive;
use twinfall_core::text::{InputError, counted};
use twinfall_reference::Grid;

pub struct Scanner<'a> {
    text: &'a [u8],
    /// The start of the latest word. Lines are counted only for an error.
    word_start: usize,
    next: usize,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text: text.as_bytes(), word_start: 0, next: 0 }
    }

    /// What has not been read yet, for a parser's own fast loop; see [`Self::advance`].
    pub fn rest(&self) -> &'a [u8] {
        &self.text[self.next..]
    }

    pub fn advance(&mut self, bytes: usize) {
        if bytes > 0 {
            self.next += bytes;
            self.word_start = self.next - 1;
        }
    }

    /// The next word. `what` names it in the error when the input ends.
    pub fn word(&mut self, what: impl Display) -> Result<&'a [u8], InputError> {
        self.start_word(what)?;
        let rest = self.rest();
        let length = rest.iter().position(u8::is_ascii_whitespace).unwrap_or(rest.len());
        self.next += length;
        Ok(&rest[..length])
    }

    /// The next character that is not white space, which must be one of `allowed`.
    pub fn letter(&mut self, what: impl Display, allowed: [u8; 2]) -> Result<u8, InputError> {
        self.start_word(&what)?;
        let letter = self.text[self.next];
        if !allowed.contains(&letter) {
            let found = quoted(self.word(&what)?);
            return Err(self.error(format!("{what} must be {}, not {found}", one_of(&allowed))));
        }
        self.next += 1;
        Ok(letter)
    }

    pub fn number(
        &mut self,
        what: impl Display,
        range: RangeInclusive<usize>,
    ) -> Result<usize, InputError> {
        let word = self.word(&what)?;
        let number = str::from_utf8(word).ok().and_then(|word| word.parse().ok());
        number.filter(|number| range.contains(number)).ok_or_else(|| {
            let (low, high, found) = (range.start(), range.end(), quoted(word));
            self.error(format!("{what} must be a number from {low} to {high}, not {found}"))
        })
    }

    /// A grid with one word for each row. Each cell must be one of `allowed`.
    pub fn grid<const KINDS: usize>(
        &mut self,
        [rows, cols]: [usize; 2],
        allowed: [u8; KINDS],
    ) -> Result<Grid, InputError> {
        // Without early exits, the compiler checks many cells at once.
        let is_cell = |cell: u8| allowed.iter().fold(false, |found, &kind| found | (kind == cell));
        let mut cells = Vec::with_capacity(rows * cols);
        for number in 1..=rows {
            let what = format_args!("row {number} of {rows}");
            self.start_word(what)?;
            if let Some((row, after)) = self.rest().split_at_checked(cols)
                && row.iter().fold(true, |all, &cell| all & is_cell(cell))
                && after.first().is_none_or(u8::is_ascii_whitespace)
            {
                self.next += cols;
                cells.extend(row);
                continue;
            }
            let word = String::from_utf8_lossy(self.word(what)?);
            let is_stray = |cell: &char| !u8::try_from(*cell).is_ok_and(is_cell);
            let found = counted(word.len() as u64, "cell");
            return Err(self.error(match word.chars().find(is_stray) {
                Some(stray) => format!("{what} has {stray:?}, but a cell is {}", one_of(&allowed)),
                None => format!("{what} has {found} and should have {cols}"),
            }));
        }
        Ok(Grid::from_cells(rows, cols, cells))
    }

    /// Requires that only white space is left. `last` names what the input should end with.
    pub fn finish(&mut self, last: impl Display) -> Result<(), InputError> {
        if self.rest().trim_ascii_start().is_empty() {
            return Ok(());
        }
        let word = self.word("")?;
        Err(self.error(format!("extra text after {last}: {}", quoted(word))))
    }

    /// An error on the line of the latest word.
    pub fn error(&self, cause: impl Display) -> InputError {
        let line = memchr::memchr_iter(b'\n', &self.text[..self.word_start]).count() + 1;
        InputError::on_line(line, cause)
    }

    /// An error on the line of an earlier word, counted from 0.
    pub fn error_at_word(mut self, word: usize, cause: impl Display) -> InputError {
        self.next = 0;
        for _ in 0..=word {
            if let Err(error) = self.word("that word") {
                return error;
            }
        }
        self.error(cause)
    }

    fn start_word(&mut self, what: impl Display) -> Result<(), InputError> {
        let rest = self.rest().trim_ascii_start();
        if rest.is_empty() {
            return Err(self.error(format!("the input ends before {what}")));
        }
        self.next = self.text.len() - rest.len();
        self.word_start = self.next;
        Ok(())
    }
}

fn one_of(allowed: &[u8]) -> String {
    allowed.iter().map(|&cell| format!("{:?}", char::from(cell))).collect::<Vec<_>>().join(" or ")
}

/// A word, cut short and with control characters escaped.
fn quoted(word: &[u8]) -> String {
    const MAX_SHOWN_BYTES: usize = 24;
    let start = String::from_utf8_lossy(&word[..word.len().min(MAX_SHOWN_BYTES)]);
    format!("{start:?}{}", if word.len() > MAX_SHOWN_BYTES { "..." } else { "" })
}
