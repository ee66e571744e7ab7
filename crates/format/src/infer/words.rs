//! Finds what the words in each place of a layout have in common, such as being integers.

use super::layouts::layout::{Count, Layout};
use crate::edits::lexer::{Text, is_interrupted};
use crate::number::Number;
use itertools::Itertools;
use std::collections::BTreeSet;
use std::rc::Rc;

/// A longer integer is a word of digits, whose length matters more than its value.
const MAX_INTEGER_DIGITS: usize = 20;
/// At most this many words of a variable are kept, each cut to this many letters.
const KEPT_WORDS: usize = 64;

/// What all words of one variable have in common.
#[derive(Clone)]
pub struct Words {
    /// The least and the greatest number of decimal places. `None` if some word is not a number.
    pub places: Option<(usize, usize)>,
    /// The counts that equal the length of every word.
    pub lengths: Vec<Count>,
    /// The earlier variables `N` for which every word is an integer from 0 to `N`.
    pub bounds: Vec<usize>,
    pub has_space: bool,
    /// The numbers that end every line of this variable and occur nowhere else in it, such as a
    /// final 0.
    pub sentinels: Vec<i64>,
    /// Whether every word is the last of its line.
    is_last: bool,
    /// Some of the distinct words. Probes repeat words, and a repeated word must not count as more
    /// support.
    different: BTreeSet<Vec<u8>>,
    /// What came before each line that starts with this variable: the variable of the previous
    /// word, and whether a blank line came between.
    pub gaps: BTreeSet<(Option<usize>, bool)>,
}

impl Words {
    pub fn of(layout: &Layout, texts: &[Rc<Text>]) -> Vec<Self> {
        let new = |earlier: Vec<usize>| {
            let forms = [(1, 0), (2, 0), (1, -1), (1, 1)];
            let lengths = itertools::iproduct!(forms, earlier.iter().rev().take(6));
            let linear = |((times, plus), &var)| Count::Linear(var, times, plus);
            Self {
                places: Some((usize::MAX, 0)),
                lengths: lengths.map(linear).collect(),
                bounds: earlier.clone(),
                has_space: false,
                sentinels: vec![0, -1],
                is_last: true,
                different: BTreeSet::new(),
                gaps: BTreeSet::new(),
            }
        };
        let mut all = Vec::from_iter(layout.visible_vars().into_iter().map(new));
        for text in texts {
            let (mut latest, mut gap) = (vec![None; layout.vars], Some((None, false)));
            let vars = layout.vars_of(text).unwrap_or_default().into_iter().map(usize::from);
            for (word, var) in vars.enumerate().take_while(|it| !is_interrupted(it.0)) {
                all[var].add(text.word(word), text.integer(word), &latest);
                latest[var] = text.integer(word);
                let breaks = text.space_after(word).iter().filter(|&&it| it == b'\n').count();
                let is_last = word + 1 == text.len() || breaks > 0;
                all[var].gaps.extend(gap);
                gap = is_last.then_some((Some(var), breaks > 1));
                all[var].sentinels.retain(|&it| (latest[var] == Some(it)) == is_last);
                all[var].is_last &= is_last;
            }
        }
        for words in &mut all {
            // A short number's length can equal an earlier value by coincidence, so enough letters
            // must have been seen.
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
        let is_short = |it: &&str| it.find('.').unwrap_or(it.len()) <= MAX_INTEGER_DIGITS;
        let own = match integer.filter(|_| word != b"-0") {
            Some(_) => Some(0),
            None => {
                str::from_utf8(word).ok().filter(is_short).and_then(Number::read).map(|it| it.1)
            }
        };
        self.places =
            self.places.zip(own).map(|((least, most), own)| (least.min(own), most.max(own)));
        let is_length = |count: &Count| {
            let Count::Linear(var, times, plus) = *count else { return false };
            latest[var].and_then(|it| it.checked_mul(times)?.checked_add(plus))
                == Some(word.len() as i64)
        };
        self.lengths.retain(is_length);
        self.bounds.retain(|&var| integer >= Some(0) && integer <= latest[var]);
        self.has_space |= own.is_none() && word.contains(&b' ');
        if !self.lengths.is_empty() && self.different.len() < KEPT_WORDS {
            self.different.insert(word[..word.len().min(KEPT_WORDS)].into());
        }
    }
}
