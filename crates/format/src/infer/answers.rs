//! Learns what the reference's answers to valid inputs look like.
//!
//! No rule about the input can check a promise such as "a path exists". But when an input breaks
//! such a promise, the reference tends to print something unusual: nothing, -1, or its value for
//! infinity.

use std::collections::BTreeSet;
use twinfall_core::text::{number, trimmed_lines, words};

/// Nothing is concluded from fewer answers than this.
pub const MIN_ANSWERS: usize = 30;
/// If the answers have more different words than this, they are not taken to come from a fixed list
/// such as `Yes` and `No`.
const MAX_FIXED_WORDS: usize = 8;

#[derive(Clone)]
pub struct Answers {
    can_be_empty: bool,
    can_be_negative: bool,
    largest: f64,
    /// The words in the answers that are not numbers, if there are few enough to be a fixed list.
    words: Option<BTreeSet<Vec<u8>>>,
}

/// Whether each of these inputs starts with the number of lines in its answer.
pub fn counts_answers(answered: &[(Vec<u8>, Vec<u8>)]) -> bool {
    let starts_with_lines = |(input, answer): &(Vec<u8>, Vec<u8>)| {
        words(input).next().and_then(number) == Some(trimmed_lines(answer).count() as f64)
    };
    answered.len() >= MIN_ANSWERS && answered.iter().all(starts_with_lines)
}

impl Answers {
    pub fn learn(answers: &[Vec<u8>]) -> Option<Self> {
        let all = || answers.iter().flat_map(|answer| words(answer));
        let numbers = || all().filter_map(number);
        let others: BTreeSet<_> = all().filter(|it| number(it).is_none()).map(Vec::from).collect();
        (answers.len() >= MIN_ANSWERS).then(|| Self {
            can_be_empty: answers.iter().any(|answer| answer.trim_ascii().is_empty()),
            can_be_negative: numbers().any(|it| it < 0.0),
            largest: numbers().fold(1000.0, |largest, it| it.abs().max(largest)),
            words: (others.len() <= MAX_FIXED_WORDS).then_some(others),
        })
    }

    /// Also allows numbers of any magnitude, for inputs that may be larger than the answered ones.
    pub fn of_any_size(self) -> Self {
        Self { largest: f64::INFINITY, ..self }
    }

    pub fn allow(&self, answer: &[u8]) -> bool {
        let is_usual = |word: &[u8]| match number(word) {
            Some(it) => (it >= 0.0 || self.can_be_negative) && it.abs() <= 100.0 * self.largest,
            None => self.words.as_ref().is_none_or(|known| known.contains(word)),
        };
        (self.can_be_empty || !answer.trim_ascii().is_empty()) && words(answer).all(is_usual)
    }
}
