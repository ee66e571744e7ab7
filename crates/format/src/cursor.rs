//! Walks through an input line by line and word by word, for the reader.

use crate::number::read_plain;

/// A position in an input.
#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    /// The lines after the current one.
    pub rest: &'a str,
    /// What is left of the current line.
    pub line: &'a str,
    pub number: usize,
}

impl<'a> Cursor<'a> {
    /// Goes to the next line, even a blank one.
    pub fn next_line(&mut self) -> bool {
        let end = memchr::memchr(b'\n', self.rest.as_bytes());
        let has_line = !self.rest.is_empty();
        (self.line, self.rest) =
            end.map_or((self.rest, ""), |end| (&self.rest[..end], &self.rest[end + 1..]));
        self.number += usize::from(has_line);
        has_line
    }

    /// Goes to the next line that has words.
    pub fn next_full_line(&mut self) -> bool {
        while self.next_line() {
            if !self.line.trim_ascii_start().is_empty() {
                return true;
            }
        }
        false
    }

    #[inline]
    pub fn word(&mut self) -> Option<&'a str> {
        let line = self.line.trim_ascii_start();
        let end = line.bytes().position(|it| it.is_ascii_whitespace()).unwrap_or(line.len());
        self.line = &line[end..];
        (end > 0).then(|| &line[..end])
    }

    /// Takes the next word if it is a plain integer. Nearly every word is one, and this scans it
    /// only once.
    #[inline]
    pub fn integer(&mut self) -> Option<i64> {
        let (value, rest) = read_plain(self.line.as_bytes().trim_ascii_start())?;
        rest.first().is_none_or(u8::is_ascii_whitespace).then(|| {
            self.line = &self.line[self.line.len() - rest.len()..];
            value
        })
    }
}
