//! What the generators, the solutions and the validators are written with.

use std::fmt::Display;
use std::str::{Split, SplitAsciiWhitespace};
use twinfall_core::choice::{Choices, ChoicesExt};

/// Draws evenly, as a contestant's generator does, so small cases do not turn up by chance.
pub struct Random(Choices<'static>);

impl Random {
    pub fn new(seed: u64, index: u64) -> Self {
        Self(Choices::seeded(seed, index))
    }

    pub fn int(&mut self, low: i64, high: i64) -> i64 {
        low + self.0.draw(high.abs_diff(low)) as i64
    }

    pub fn ints(&mut self, count: i64, low: i64, high: i64) -> Vec<i64> {
        (0..count).map(|_| self.int(low, high)).collect()
    }

    pub fn letters(&mut self, count: i64, alphabet: &str) -> String {
        (0..count).map(|_| char::from(self.0.pick(alphabet.as_bytes()))).collect()
    }

    pub fn shuffled<T>(&mut self, items: impl IntoIterator<Item = T>) -> Vec<T> {
        let mut items: Vec<_> = items.into_iter().collect();
        for last in 1..items.len() {
            items.swap(last, self.0.below(last + 1));
        }
        items
    }

    /// Two different numbers from 1 to `n`.
    pub fn pair(&mut self, n: i64) -> [i64; 2] {
        let first = self.int(1, n);
        [first, (first + self.int(0, n - 2)) % n + 1]
    }

    /// The edges of a tree on 1 to `n`, with no order among the edges or their ends.
    pub fn tree(&mut self, n: i64) -> Vec<Vec<i64>> {
        let names = self.shuffled(1..=n);
        let edge = |child| {
            let parent = self.0.below(child);
            self.shuffled([names[child], names[parent]])
        };
        let edges: Vec<_> = (1..names.len()).map(edge).collect();
        self.shuffled(edges)
    }
}

#[derive(Default)]
pub struct Output(pub String);

impl Output {
    pub fn row(&mut self, words: impl IntoIterator<Item: Display>) {
        let words: Vec<_> = words.into_iter().map(|it| it.to_string()).collect();
        self.0 += &(words.join(" ") + "\n");
    }

    /// Writes a line with one number, and returns that number.
    pub fn count(&mut self, count: i64) -> i64 {
        self.row([count]);
        count
    }
}

/// An answer with one value on each line.
pub fn answer(values: impl IntoIterator<Item: Display>) -> Option<String> {
    Some(values.into_iter().map(|it| it.to_string() + "\n").collect())
}

/// As lenient as a solution: it sees neither line breaks nor anything left over.
pub struct Words<'a> {
    pub whole: &'a str,
    rest: SplitAsciiWhitespace<'a>,
}

impl<'a> Words<'a> {
    pub fn new(whole: &'a str) -> Self {
        Self { whole, rest: whole.split_ascii_whitespace() }
    }

    pub fn word(&mut self) -> Option<&'a str> {
        self.rest.next()
    }

    pub fn int(&mut self) -> Option<i64> {
        self.word()?.parse().ok()
    }

    pub fn ints(&mut self, count: i64) -> Option<Vec<i64>> {
        (0..count).map(|_| self.int()).collect()
    }

    /// Reads a length, and then that many numbers.
    pub fn list(&mut self) -> Option<Vec<i64>> {
        self.int().and_then(|count| self.ints(count))
    }

    /// Gives one answer for each of the tests that the next number counts.
    pub fn each<T>(&mut self, mut test: impl FnMut(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        (0..self.int()?).map(|_| test(self)).collect()
    }
}

/// As strict as a validator: every space and every line break counts.
pub struct Lines<'a> {
    whole: &'a str,
    rest: Split<'a, char>,
}

impl<'a> Lines<'a> {
    pub fn new(whole: &'a str) -> Self {
        Self { whole, rest: whole.split('\n') }
    }

    #[track_caller]
    pub fn require(&self, is_so: bool) {
        assert!(is_so, "not valid:\n{}", self.whole);
    }

    #[track_caller]
    pub fn line(&mut self) -> &'a str {
        let line = self.rest.next();
        self.require(line.is_some());
        line.unwrap()
    }

    /// Reads a line of one or more numbers.
    #[track_caller]
    pub fn numbers(&mut self, low: i64, high: i64) -> Vec<i64> {
        let number = |word: &str| word.parse().ok().filter(|it| (low..=high).contains(it));
        let numbers: Option<Vec<_>> = self.line().split(' ').map(number).collect();
        self.require(numbers.is_some());
        numbers.unwrap()
    }

    /// Reads a line of exactly `count` numbers.
    #[track_caller]
    pub fn row(&mut self, count: i64, low: i64, high: i64) -> Vec<i64> {
        let numbers = self.numbers(low, high);
        self.require(numbers.len() as i64 == count);
        numbers
    }

    #[track_caller]
    pub fn rows(&mut self, rows: i64, count: i64, low: i64, high: i64) -> Vec<Vec<i64>> {
        (0..rows).map(|_| self.row(count, low, high)).collect()
    }

    #[track_caller]
    pub fn one(&mut self, low: i64, high: i64) -> i64 {
        self.row(1, low, high)[0]
    }

    #[track_caller]
    pub fn two(&mut self, low: i64, high: i64) -> [i64; 2] {
        self.row(2, low, high).try_into().unwrap()
    }

    #[track_caller]
    pub fn end(self) {
        self.require(self.rest.clone().eq([""]));
    }
}
