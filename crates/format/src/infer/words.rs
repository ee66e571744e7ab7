//! Finds what the words in each place of a layout have in common, such as being integers.

use super::layouts::layout::{Count, Layout};
use crate::edits::lexer::{Text, is_interrupted};
use crate::number::Number;
use itertools::Itertools;
use std::collections::BTreeSet;
use std::rc::Rc;

/// A longer integer is a word of digits, whose length matters more than its value.
const MOST_DIGITS: usize = 20;
/// So many words of a slot are kept, each with up to so many letters.
const KEPT_WORDS: usize = 64;

/// What the words of one slot of the search's layout are like.
#[derive(Clone)]
pub struct Words {
    /// The least and the most decimal places, while all words are numbers.
    pub places: Option<(usize, usize)>,
    /// The counts that have been the length of every word.
    pub lengths: Vec<Count>,
    /// The earlier slots that every word has been an integer from 0 up to.
    pub bounds: Vec<usize>,
    pub has_space: bool,
    /// The numbers that have ended each of its lines, and stood nowhere else.
    pub sentinels: Vec<i64>,
    /// Each of its words has ended a line.
    is_last: bool,
    /// Some of its words. Probes repeat them, and that must be no evidence.
    different: BTreeSet<Vec<u8>>,
    /// For the lines that it has begun: the slot of the word before, and whether a blank line lay between.
    pub gaps: BTreeSet<(Option<usize>, bool)>,
}

impl Words {
    pub fn of(layout: &Layout, texts: &[Rc<Text>]) -> Vec<Self> {
        let new = |earlier: Vec<usize>| {
            let forms = [(1, 0), (2, 0), (1, -1), (1, 1)];
            let lengths = itertools::iproduct!(forms, earlier.iter().rev().take(6));
            Self {
                places: Some((usize::MAX, 0)),
                lengths: lengths
                    .map(|((times, plus), &it)| Count::Linear(it, times, plus))
                    .collect(),
                bounds: earlier.clone(),
                has_space: false,
                sentinels: vec![0, -1],
                is_last: true,
                different: BTreeSet::new(),
                gaps: BTreeSet::new(),
            }
        };
        let mut all = Vec::from_iter(layout.scopes().into_iter().map(new));
        for text in texts {
            let (mut latest, mut gap) = (vec![None; layout.slots], Some((None, false)));
            let slots = layout.slots_of(text).unwrap_or_default().into_iter().map(usize::from);
            for (word, slot) in slots.enumerate().take_while(|it| !is_interrupted(it.0)) {
                all[slot].add(text.word(word), text.integer(word), &latest);
                latest[slot] = text.integer(word);
                let breaks = text.space_after(word).iter().filter(|&&it| it == b'\n').count();
                let is_last = word + 1 == text.len() || breaks > 0;
                all[slot].gaps.extend(gap);
                gap = is_last.then_some((Some(slot), breaks > 1));
                all[slot].sentinels.retain(|&it| (latest[slot] == Some(it)) == is_last);
                all[slot].is_last &= is_last;
            }
        }
        for words in &mut all {
            // A short number is as long as an earlier one says by mere chance.
            let letters: usize = words.different.iter().map(|it| it.len() - 1).sum();
            let is_number = words.places.is_some();
            let is_listed = is_number && !words.is_last;
            let has_many_lengths = !words.different.iter().map(Vec::len).all_equal();
            let is_telling = |it: &Count| match it {
                _ if is_listed => letters >= 40,
                Count::Linear(_, 1, 0) => letters >= if is_number { 4 } else { 1 },
                _ if is_number => letters >= 16 && has_many_lengths,
                _ => letters >= 8,
            };
            words.lengths.retain(is_telling);
            let places = words.places.filter(|_| words.lengths.is_empty());
            words.places = places.map(|(least, most)| (least.min(most), most));
        }
        all
    }

    fn add(&mut self, word: &[u8], integer: Option<i64>, latest: &[Option<i64>]) {
        let own = match integer.filter(|_| word != b"-0") {
            Some(_) => Some(0),
            None => str::from_utf8(word)
                .ok()
                .filter(|it| it.find('.').unwrap_or(it.len()) <= MOST_DIGITS)
                .and_then(Number::read)
                .map(|it| it.1),
        };
        self.places =
            self.places.zip(own).map(|((least, most), own)| (least.min(own), most.max(own)));
        let is_length = |count: &Count| {
            let Count::Linear(slot, times, plus) = *count else { return false };
            latest[slot].and_then(|it| it.checked_mul(times)?.checked_add(plus))
                == Some(word.len() as i64)
        };
        self.lengths.retain(is_length);
        self.bounds.retain(|&slot| integer >= Some(0) && integer <= latest[slot]);
        self.has_space |= own.is_none() && word.contains(&b' ');
        if !self.lengths.is_empty() && self.different.len() < KEPT_WORDS {
            self.different.insert(word[..word.len().min(KEPT_WORDS)].into());
        }
    }
}
