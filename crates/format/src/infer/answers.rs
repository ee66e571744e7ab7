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
    is_one_word: bool,
    /// The words in the answers that are not numbers, if there are few enough to be a fixed list.
    words: Option<BTreeSet<Vec<u8>>>,
}

/// Whether a word is what a division by zero or a read past an array prints.
pub fn is_garbage(word: &[u8]) -> bool {
    let is_undefined = matches!(word, b"nan" | b"-nan" | b"NaN" | b"-inf" | b"-Infinity");
    is_undefined || word.iter().any(u8::is_ascii_control)
}

/// Whether each of these inputs starts with the number of lines in its answer.
pub fn counts_answers(answered: &[(Vec<u8>, Vec<u8>)]) -> bool {
    let starts_with_lines = |(input, answer): &(Vec<u8>, Vec<u8>)| {
        words(input).next().and_then(number) == Some(trimmed_lines(answer).count() as f64)
    };
    // A statement that puts several tests in one input needs only one or two samples.
    let has_several_tests = |it: &(_, Vec<u8>)| trimmed_lines(&it.1).count() >= 2;
    let is_shown = answered.len() >= MIN_ANSWERS
        || (answered.len() <= 2 && answered.iter().any(has_several_tests));
    is_shown && answered.iter().all(starts_with_lines)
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
            is_one_word: false,
            words: (others.len() <= MAX_FIXED_WORDS).then_some(others),
        })
    }

    /// The little that a statement's few answers show: there is one, and it may always be one word.
    pub fn of_samples(answers: &[Vec<u8>]) -> Option<Self> {
        (!answers.is_empty())
            .then(|| Self {
                can_be_empty: answers.iter().any(|answer| answer.trim_ascii().is_empty()),
                can_be_negative: true,
                largest: f64::INFINITY,
                is_one_word: answers.len() > 1 && answers.iter().all(|it| words(it).count() == 1),
                words: None,
            })
            .filter(|_| !answers.iter().flat_map(|it| words(it)).any(is_garbage))
    }

    /// Also allows numbers of any magnitude, for inputs that may be larger than the answered ones.
    pub fn of_any_size(self) -> Self {
        Self { largest: f64::INFINITY, ..self }
    }

    pub fn allow(&self, answer: &[u8]) -> bool {
        let is_usual = |word: &[u8]| match number(word) {
            Some(it) => (it >= 0.0 || self.can_be_negative) && it.abs() <= 100.0 * self.largest,
            None => self.words.as_ref().map_or(!is_garbage(word), |known| known.contains(word)),
        };
        (self.can_be_empty || !answer.trim_ascii().is_empty())
            && (!self.is_one_word || words(answer).count() == 1)
            && words(answer).all(is_usual)
    }
}
