//! Writes what has been learned as the text of a format, with a comment on each bound that is only
//! a guess.

use super::{Prober, ValidatorFormat, bounds::is_round};
use crate::infer::hypothesis::Rule;
use crate::infer::learned::{LearnedFormat, Topic, spelled};
use crate::infer::patterns::Fit;
use crate::number::Number::Int;
use itertools::Itertools;
use twinfall_core::text::counted;

const GUESS: &str = "guess: the validator may allow more";
const MOSTLY_REJECTED: &str =
    "# The validator rejects most of its cases: a rule or a part of the layout is missing.\n";
/// Until the limits on quantities such as `sum(N)` are known, each may reach this much, or the most
/// that the validator has accepted.
const MIN_DRAFT_TOTAL: i64 = 10_000;

/// The rules in a learned format's text that may stop short of what the validator allows.
pub fn guessed_rules(text: &str) -> Vec<&str> {
    let before_comment = text.lines().filter_map(|it| it.strip_suffix(GUESS)?.strip_suffix("# "));
    before_comment.map(str::trim_end).collect()
}

impl Prober<'_> {
    /// Whether the validator's source has this number or a neighbour, as it would if that were a limit.
    pub(super) fn is_named(&self, number: i64) -> bool {
        let is_near = |it: i64| it.abs_diff(number) <= 1;
        let numerals = self.source.split(|it: char| !it.is_ascii_alphanumeric());
        self.constants.iter().copied().any(is_near)
            || numerals.flat_map(str::parse).any(|it: i64| is_near(it) && it >= number)
    }

    /// Whether a size stops at a number that is unlikely to be its limit. The next value was then
    /// probably rejected because of a rule that is not known.
    pub(super) fn stops_oddly(&self, number: usize) -> bool {
        let is_odd = |high: i64| !self.is_named(high) && (high < 100 || !is_round(&Int(high)));
        let range = &self.learned.domains[number].range;
        self.learned.schema.names[number].is_size
            && !self.source.is_empty()
            && range.low < range.high
            && range.high.int().is_some_and(is_odd)
    }

    fn is_guess(&self, topic: Topic) -> bool {
        match topic {
            Topic::Range(it) => {
                (!self.is_closed[it][1] || self.stops_oddly(it))
                    && self.learned.ceiling(it).is_none()
                    && self.is_unbounded(it)
            }
            // A validator that allows only a few words has them in its source.
            Topic::Pattern(it) => {
                let (domain, name) = (&self.learned.domains[it], &self.learned.schema.names[it]);
                let mut words = domain.vocabulary.words.iter().map(String::from_iter);
                domain.fit == Fit::List
                    && domain.vocabulary.pattern(name, Fit::List).is_some()
                    && words.any(|it| !self.source.contains(&it))
            }
            Topic::Rule => false,
        }
    }

    fn text_of(&self, learned: &LearnedFormat, warning: &str) -> String {
        let asked = counted(self.validator.answers.len() as u64, "answer");
        let basis = counted(self.samples as u64, "input");
        let rules = learned.text(|topic| self.is_guess(topic).then(|| GUESS.into()));
        format!("# Learned from {basis} and {asked} of the validator.\n{warning}{rules}")
    }

    /// `None` if the validator has stopped, or if the rules contradict each other.
    pub(super) fn result(&self, is_complete: bool) -> Option<ValidatorFormat> {
        let text = self.text_of(&self.learned, if is_complete { "" } else { MOSTLY_REJECTED });
        let guessed_lines =
            text.lines().positions(|it| it.ends_with(GUESS)).map(|at| at + 1).collect();
        let is_usable = !self.validator.is_stopped() && self.learned.format().is_some();
        is_usable.then_some(ValidatorFormat { text, guessed_lines, is_complete })
    }

    /// Hands over the format as far as it is known, if that has changed.
    pub(super) fn publish_draft(&mut self) {
        let mut draft = self.learned.clone();
        // With all sizes at their bounds at once, an input may be huge, and slow to reject.
        for measure in self.measures.iter().filter(|it| it.is_of_sizes && !self.are_totals_known) {
            let most = measure.most.clone().unwrap_or(Int(0)).max(Int(MIN_DRAFT_TOTAL));
            let is_limited =
                draft.rules.iter().any(|it| it.text.starts_with(&format!("{} <= ", measure.text)));
            if !is_limited && measure.greatest(&draft) > most {
                let text = format!("{} <= {}", measure.text, spelled(&most));
                draft.rules.push(Rule { text, ..Rule::default() });
            }
        }
        let plain = draft.text(|_| None);
        if plain != self.latest_draft && !self.validator.is_stopped() && draft.format().is_some() {
            (self.on_draft)(&self.text_of(&draft, ""));
            self.latest_draft = plain;
        }
    }
}
