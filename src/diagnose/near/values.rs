//! An input as a row of values, each of which can be changed and named.

use itertools::Itertools;
use std::ops::Range;
use twinfall_core::shrink::READABLE_BYTES;

/// Of a long input, only the first and the last values are changed, this many in all.
const MAX_VALUES: usize = 200;
/// Of a long word, only this many letters at each end are changed, each to this many others.
const LETTERS_AT_END: usize = 12;
const MAX_OTHER_LETTERS: usize = 8;
/// The other words for one position take about this many bytes at most, unless there are only two.
const MAX_BYTES_OF_WORDS: usize = 64 << 10;
/// A longer word is not quoted in a sentence.
const MAX_QUOTED_BYTES: usize = 24;

pub struct Values<'a> {
    pub text: &'a str,
    spans: Vec<Range<usize>>,
}

impl<'a> Values<'a> {
    pub fn new(text: &'a str) -> Self {
        // Commas mean a notation such as `[1,2]`, whose brackets are not values.
        let punctuation = if text.contains(',') { "[],\"" } else { "" };
        let values = text.split(|it: char| it.is_whitespace() || punctuation.contains(it));
        let start = |it: &str| it.as_ptr() as usize - text.as_ptr() as usize;
        let spans = values.filter(|it| !it.is_empty()).map(|it| start(it)..start(it) + it.len());
        Self { text, spans: spans.collect() }
    }

    pub fn get(&self, at: usize) -> &'a str {
        &self.text[self.spans[at].clone()]
    }

    pub fn all(&self) -> impl ExactSizeIterator<Item = &'a str> {
        (0..self.spans.len()).map(|at| self.get(at))
    }

    /// The input with other values at these positions, which must be in order.
    pub fn with(&self, changes: &[(usize, &str)]) -> Vec<u8> {
        let (mut text, mut done) = (String::new(), 0);
        for &(at, new) in changes {
            text.extend([&self.text[done..self.spans[at].start], new]);
            done = self.spans[at].end;
        }
        (text + &self.text[done..]).into()
    }

    /// The positions of the values that are worth changing.
    pub fn positions(&self) -> impl Iterator<Item = usize> {
        at_both_ends(self.spans.len(), MAX_VALUES / 2)
    }

    /// What could stand at a position, the closest first. Many of these will not be valid.
    pub fn others(&self, at: usize, letters: &[char]) -> Vec<String> {
        let (own, mut others) = (self.get(at), self.other_numbers(at));
        let may_be_bits = own.len() > 2 && own.chars().all(|it| "01".contains(it));
        if others.is_empty() || may_be_bits {
            others.extend(other_words(own, letters));
        }
        others.into_iter().unique().filter(|it| it != own).collect()
    }

    /// Empty unless the value is a number.
    fn other_numbers(&self, at: usize) -> Vec<String> {
        let own = self.get(at);
        let is_plain = |it: &i128| it.to_string() == own && it.unsigned_abs() < 1 << 100;
        if let Some(it) = own.parse::<i128>().ok().filter(is_plain) {
            let beside =
                self.all().skip(at.saturating_sub(3)).take(7).filter_map(|it| it.parse().ok());
            let close =
                [it - it.signum(), it + 1, it - 1, it + 2, it - 2, 0, 1, 2, -it, it / 2, 2 * it];
            let far = [3, 5, 7, 10, 37, 100, 999, 100_000, 1_000_000_000, -1, -10, -1000, it / 10];
            return close.into_iter().chain(beside).chain(far).map(|it| it.to_string()).collect();
        }
        let (Ok(it), Some((_, digits))) = (own.parse::<f64>(), own.split_once('.')) else {
            return Vec::new();
        };
        let places = digits.len().min(15);
        let step = 0.1_f64.powi(places as i32);
        let numbers = [it + step, it - step, it + 1.0, it - 1.0, 0.0, 1.0, it / 2.0, it * 10.0];
        numbers.map(|it| format!("{it:.places$}")).into()
    }

    fn line_of(&self, at: usize) -> usize {
        self.text[..self.spans[at].start].matches('\n').count() + 1
    }

    /// Says how a value changes, such as `-1 is 0` or `the second 1 on line 3 is 2`. `None` if it
    /// is too long to quote.
    pub fn describe(&self, at: usize, new: &str) -> Option<String> {
        let (own, line) = (self.get(at), self.line_of(at));
        if own.len().max(new.len()) > MAX_QUOTED_BYTES {
            return None;
        }
        let start_of_line = self.text[..self.spans[at].start].rfind('\n').map_or(0, |it| it + 1);
        let first_of_line = self.spans.partition_point(|it| it.start < start_of_line);
        let by_number =
            format!("value {} on line {line} is {new} and not {own}", at - first_of_line + 1);
        if self.text.len() > 4 * READABLE_BYTES {
            return Some(by_number);
        }
        let equal = Vec::from_iter(self.all().positions(|it| it == own));
        let on_line = Vec::from_iter(equal.iter().filter(|&&it| self.line_of(it) == line));
        let place = on_line.iter().position(|&&it| it == at)?;
        let ordinal = match ["first ", "second ", "third ", "fourth "].get(place) {
            _ if on_line.len() == 1 => "",
            _ if place + 1 == on_line.len() && place > 1 => "last ",
            Some(word) => word,
            None => return Some(by_number),
        };
        Some(match equal.len() {
            1 => format!("{own} is {new}"),
            _ if self.line_of(self.spans.len() - 1) == 1 => format!("the {ordinal}{own} is {new}"),
            _ => format!("the {ordinal}{own} on line {line} is {new}"),
        })
    }
}

/// The first and the last `each` of `count` positions.
fn at_both_ends(count: usize, each: usize) -> impl Iterator<Item = usize> + Clone {
    (0..count.min(each)).chain(count.saturating_sub(each).max(each)..count)
}

/// The word with one letter changed, left out or doubled.
fn other_words(own: &str, letters: &[char]) -> Vec<String> {
    let word = own.chars().collect_vec();
    let places = at_both_ends(word.len(), LETTERS_AT_END);
    let letters = &letters[..letters.len().min(MAX_OTHER_LETTERS)];
    // After the input's own letters comes the next one of the alphabet.
    let new_letter = |(rank, place): (usize, usize)| {
        let new = letters.get(rank).copied().or(char::from_u32(word[place] as u32 + 1))?;
        (new != word[place]).then(|| (place, vec![new]))
    };
    let changed = (0..=letters.len()).cartesian_product(places.clone()).filter_map(new_letter);
    let left_out = places.clone().filter(|_| word.len() > 1).map(|it| (it, Vec::new()));
    let doubled = places.map(|it| (it, vec![word[it]; 2]));
    let edits =
        changed.chain(left_out).chain(doubled).take((MAX_BYTES_OF_WORDS / own.len()).max(2));
    edits
        .map(|(place, new)| word[..place].iter().chain(&new).chain(&word[place + 1..]).collect())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_changed_value_is_named_so_that_it_can_be_found() {
        let described = |text, at| Values::new(text).describe(at, "0").unwrap();
        assert_eq!(described("1 1\n-1\n", 2), "-1 is 0");
        assert_eq!(described("1 1\n-1\n", 1), "the second 1 on line 1 is 0");
        assert_eq!(described("1\n1 2\n", 1), "the 1 on line 2 is 0");
        assert_eq!(described("7 7 7\n", 2), "the last 7 is 0");
        assert_eq!(described("[4,5]\n", 1), "5 is 0");
        assert_eq!(
            described(&format!("2\n{}5\n", "1 ".repeat(600)), 601),
            "value 601 on line 2 is 0 and not 5"
        );
    }

    #[test]
    fn the_closest_values_come_first() {
        let others = |text| Values::new(text).others(0, &['a', 'b']);
        assert_eq!(others("-1")[..3], ["0", "-2", "1"]);
        assert_eq!(others("1.50")[..2], ["1.51", "1.49"]);
        assert_eq!(others("ab")[..2], ["aa", "bb"]);
    }
}
