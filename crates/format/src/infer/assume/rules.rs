//! The assumptions that drop one of the samples' rules, or allow more letters.

use super::FEW_VALUES;
use crate::infer::guess::Guess;
use crate::infer::hypothesis::Rule;
use crate::infer::learned::LearnedFormat;
use crate::infer::patterns::Fit;
use crate::infer::significance::FEW_INPUTS;
use crate::number::Number::Int;
use std::ops::RangeInclusive;
use std::sync::Arc;

/// The alphabets that a word's letters may come from, each with how many of its letters the samples
/// must show. Fewer are more likely to be codes, such as `o` and `x`, or `U`, `D`, `L` and `R`.
const ALPHABETS: [(RangeInclusive<char>, usize); 3] =
    [('a'..='z', 3), ('A'..='Z', 5), ('0'..='9', 4)];
const DIGITS_WITH_A_ZERO: usize = 25;

impl Guess {
    /// The format without a list's weak rules: `distinct`, or all of them if the samples have too
    /// few values to support them. `None` if there is no such rule.
    pub(super) fn loosened(&self, number: usize) -> Option<LearnedFormat> {
        let (mut learned, name) = (self.learned.clone(), &self.learned.schema.names[number].text);
        let (schema, own) = (&self.learned.schema, self.learned.schema.names[number].var);
        let count = schema.model().block_of(own).count.var();
        let is_weak = |rule: &Rule| {
            // Values that are bounded by another list's length are indices into it, so that bound
            // is kept.
            rule.subject == number
                && rule.ceiling.is_none_or(|it| Some(schema.names[it.0].var) == count)
                && (self.seen[number] <= FEW_VALUES || rule.text == format!("{name} is distinct"))
        };
        // Hand-written samples often just count upwards, but a shuffled permutation is no
        // coincidence.
        let is = |property: &str| format!("{name} is {property}");
        let has = |property: &str| learned.rules.iter().any(|it| it.text == is(property));
        if has("permutation") && !has("increasing") {
            return None;
        }
        learned.rules.retain(|it| !is_weak(it));
        (self.is_flat_list(number) && learned.rules.len() < self.learned.rules.len())
            .then_some(learned)
    }

    /// The format in which a word may have every letter of the alphabet that its letters come from.
    pub(super) fn with_whole_alphabet(&self, number: usize) -> Option<LearnedFormat> {
        let (mut learned, seen) = (self.learned.clone(), &self.learned.domains[number]);
        let letters = &seen.vocabulary.letters;
        let is_theirs = |(all, least): &(RangeInclusive<char>, usize)| {
            letters.len() >= *least && letters.iter().all(|it| all.contains(it))
        };
        let (all, _) =
            ALPHABETS.into_iter().find(is_theirs).filter(|_| seen.fit == Fit::Letters)?;
        // Many digits without a zero among them suggest that the statement forbids it.
        let shown: usize = seen.vocabulary.words.iter().map(Vec::len).sum();
        let all = all.filter(|&it| it != '0' || shown < DIGITS_WITH_A_ZERO);
        Arc::make_mut(&mut learned.domains[number].vocabulary).letters.extend(all);
        Some(learned)
    }

    /// The format in which each word of one letter may be any letter that such a word has had.
    pub(super) fn with_shared_letters(&self) -> LearnedFormat {
        let (mut learned, names) = (self.learned.clone(), &self.learned.schema.names);
        // A word that has been seen often has shown its own letters.
        let is_letter = |&it: &usize| {
            names[it].is_text()
                && self.seen[it] <= 2
                && self.learned.domains[it].range.high == Int(1)
        };
        let words = Vec::from_iter((0..names.len()).filter(is_letter));
        let letters = words.iter().flat_map(|&it| &self.learned.domains[it].vocabulary.letters);
        for &word in &words {
            let domain = &mut learned.domains[word];
            Arc::make_mut(&mut domain.vocabulary).letters.extend(letters.clone());
            domain.fit = Fit::Letters;
        }
        learned
    }

    /// The format in which a number that few samples keep within a size, as an index, may be larger.
    pub(super) fn with_free_id(&self, number: usize) -> Option<LearnedFormat> {
        let (mut learned, rules) = (self.learned.clone(), &self.learned.rules);
        self.id_rule(number).filter(|_| self.inputs < FEW_INPUTS)?;
        let is_ceiling = |it: &Rule| it.subject == number && it.ceiling.is_some();
        let is_needed = |rule: &Rule| rules.iter().any(|it| it.needs.contains(&rule.text));
        learned.rules.retain(|it| !is_ceiling(it));
        learned.domains[number].range.high = self.likely_most(number);
        (!rules.iter().any(|it| is_ceiling(it) && is_needed(it))).then_some(learned)
    }

    /// The format in which two edges may join the same vertices. `None` unless the samples' edges
    /// are only known to be distinct, and form no tree.
    pub(super) fn with_doubled_edges(&self) -> Option<LearnedFormat> {
        let is_about_edges = |rule: &Rule, properties: &[&str]| {
            rule.text.split_once(") is ").is_some_and(|it| properties.contains(&it.1))
        };
        let mut learned = self.learned.clone();
        let position = learned
            .rules
            .iter()
            .position(|it| is_about_edges(it, &["distinct", "simple", "directed simple"]))?;
        let rule = learned.rules.remove(position);
        // A graph with doubled edges seldom has loops too.
        let loopless = rule.implies.iter().filter(|it| it.contains(" != ") && !it.contains('['));
        let kept = loopless
            .chain(&rule.needs)
            .filter(|&text| self.learned.rules.iter().all(|it| it.text != *text));
        learned.rules.extend(kept.map(|text| Rule {
            text: text.clone(),
            subject: rule.subject,
            ..Rule::default()
        }));
        Some(learned)
    }
}
