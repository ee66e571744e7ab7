//! Asks the validator which letters and words each text variable may have.

use super::{ENOUGH_CASES, Prober, TRIED_CASES};
use crate::generate::mend;
use crate::infer::patterns::Fit;
use crate::infer::schema::Kind;
use crate::value::Value;
use itertools::{Itertools, iproduct};
use std::collections::BTreeSet;
use std::sync::Arc;
use twinfall_core::choice::Size;

const MAX_QUOTED_WORDS: usize = 60;

/// The quoted words in a program's source, including the alternatives of a regex such as
/// `"add|del"`.
fn quoted_words(source: &str) -> BTreeSet<&str> {
    let pairs = iproduct!(source.lines(), ['"', '\'']);
    let quoted = pairs.flat_map(|(line, quote)| line.split(quote).skip(1).step_by(2));
    let words = quoted.flat_map(|it| it.split(['|', '(', ')']));
    words.filter(|it| (2..=30).contains(&it.len()) && !it.contains(['%', '[', '\\', ' '])).collect()
}

impl Prober<'_> {
    pub(super) fn probe_letters(&mut self) {
        let schema = self.learned.schema.clone();
        for (number, name) in schema.names.iter().enumerate() {
            let Kind::Text { has_space, .. } = name.kind else { continue };
            let Some(picked) = self.pick_accepted(name.var) else { continue };
            let base = self.accepted[picked].0.clone();
            let words = &base.values[name.var];
            // The middle row of a grid is changed, because it is the least likely to have a special
            // rule such as a frame.
            let merit = |&it: &usize| (words[it].letters().len().min(3), it == words.len() / 2);
            let Some(row) = (0..words.len()).max_by_key(merit) else { continue };
            let own = words[row].letters();
            let is_accepted = |prober: &mut Self, word: Vec<char>| {
                let mut table = base.clone();
                table.values[name.var][row] = Value::word(word);
                !prober.validator.is_stopped()
                    && mend(schema.model(), &table, &[]).is_some_and(|it| prober.ask(it.into()))
            };
            let places = BTreeSet::from([0, own.len() / 2]);
            let letters = if has_space { ' ' } else { '!' }..='~';
            let is_new = |prober: &Self, letter: char| {
                !prober.learned.domains[number].vocabulary.letters.contains(&letter)
            };
            let mut has_new_letter = false;
            for (letter, &at) in iproduct!(letters.clone(), &places) {
                if at < own.len() && is_new(self, letter) {
                    has_new_letter |=
                        is_accepted(self, [&own[..at], &[letter], &own[at + 1..]].concat());
                }
            }
            // A rule may tie letters together, as in a palindrome. Then equal letters must change together.
            let repeated = own.iter().duplicates().next().filter(|_| !has_new_letter);
            for (&old, letter) in iproduct!(repeated, letters.filter(char::is_ascii_alphanumeric)) {
                let is_alike = (old.is_ascii_digit(), old.is_uppercase())
                    == (letter.is_ascii_digit(), letter.is_uppercase());
                if old.is_alphanumeric() && is_alike && is_new(self, letter) {
                    let change = |&it: &char| if it == old { letter } else { it };
                    is_accepted(self, own.iter().map(change).collect());
                }
            }
            let quoted = quoted_words(self.source).into_iter().take(MAX_QUOTED_WORDS);
            for word in quoted.filter(|_| name.has_range()) {
                if is_accepted(self, word.chars().collect()) {
                    Arc::make_mut(&mut self.learned.domains[number].vocabulary).quoted += 1;
                }
            }
        }
    }

    fn valid_with(&mut self, fits: &[(usize, Fit)]) -> usize {
        fits.iter().for_each(|&(number, fit)| self.learned.domains[number].fit = fit);
        self.explain();
        self.try_cases(Size::Small, TRIED_CASES)
    }

    /// Gives each text the loosest pattern whose words the validator accepts.
    pub(super) fn fit_patterns(&mut self) {
        let names = self.learned.schema.names.iter().enumerate();
        let texts =
            Vec::from_iter(names.filter(|it| it.1.is_text() && it.1.has_range()).map(|it| it.0));
        if texts.is_empty() {
            return;
        }
        // All patterns change together first, because one bad pattern would hide the gain from
        // improving another.
        let all = |fit: Fit| Vec::from_iter(texts.iter().map(|&it| (it, fit)));
        let mut best = (self.valid_with(&all(Fit::Letters)), Fit::Letters);
        for fit in [Fit::Shape, Fit::List] {
            if best.0 < ENOUGH_CASES
                && let valid = self.valid_with(&all(fit))
                && valid > best.0 + TRIED_CASES / 10
            {
                best = (valid, fit);
            }
        }
        let mut fits = all(best.1);
        for at in (0..texts.len().min(8)).filter(|_| texts.len() > 1) {
            for looser in [Fit::Letters, Fit::Shape].into_iter().filter(|&it| it < best.1) {
                fits[at].1 = looser;
                if self.valid_with(&fits) + 1 >= best.0 {
                    break;
                }
                fits[at].1 = best.1;
            }
        }
        fits.iter().for_each(|&(number, fit)| self.learned.domains[number].fit = fit);
        self.explain();
    }
}
