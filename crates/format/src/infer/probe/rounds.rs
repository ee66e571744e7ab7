//! Tests the learned rules against the validator: on slightly changed inputs, on generated cases,
//! and on cases that break exactly one rule.

use super::{Probe, Prober};
use crate::format::Format;
use crate::generate::{CaseSpec, mend};
use crate::infer::hypothesis::Rule;
use crate::infer::learned::LearnedFormat;
use crate::number::Number::Int;
use crate::vary::Changer;
use twinfall_core::choice::Size;

const MAX_ROUNDS: usize = 6;
/// Each time the rules are refined, the validator is asked about up to this many changed inputs for
/// each variable, and at most `MAX_CHANGES` in all.
const CHANGES_PER_VAR: usize = 20;
const MAX_CHANGES: usize = 200;
const CASES_PER_ROUND: usize = 30;
/// To test a rule, this many cases are made without it. The validator is asked about at most
/// `MAX_BREACHES` of those that break it.
const ATTEMPTS_PER_RULE: usize = 24;
const MAX_BREACHES: usize = 6;
/// Rules are tested on inputs whose sizes are at most this, since large ones are slow.
const MAX_TESTED_SIZE: i64 = 1000;

impl Prober<'_> {
    /// Asks the validator about more inputs and chooses the rules again. This repeats until the
    /// format no longer changes, at most `MAX_ROUNDS` times.
    pub(super) fn refine_rules(&mut self, sizes: &[Size]) {
        self.explain();
        for round in 0..MAX_ROUNDS {
            let before = self.learned.text(|_| None);
            let valid: usize =
                sizes.iter().map(|&it| self.try_cases(it, CASES_PER_ROUND / sizes.len())).sum();
            self.change_inputs();
            self.explain();
            self.break_rules();
            self.explain();
            if round == 1 && valid < CASES_PER_ROUND * 3 / 4 {
                self.fit_patterns();
            }
            if self.learned.text(|_| None) == before || self.validator.is_stopped() {
                break;
            }
        }
    }

    pub(super) fn make(&mut self, format: &Format, size: Size, index: u64) -> Option<Probe> {
        if self.validator.is_stopped() {
            return None;
        }
        format.try_build(&mut self.choices, CaseSpec::new(size, index)).ok().map(Probe::from)
    }

    /// The format with its sizes kept small. That includes a number of vertices, which makes an input
    /// no longer, but for which a validator may fill an array.
    fn with_small_sizes(&self, learned: &LearnedFormat) -> Option<Format> {
        let (mut small, schema) = (learned.clone(), &learned.schema);
        for (number, (name, domain)) in schema.names.iter().zip(&mut small.domains).enumerate() {
            let bounds_a_list = |rule: &Rule| {
                rule.ceiling.is_some_and(|it| it.0 == number)
                    && schema.is_column(&schema.names[rule.subject])
                    && !schema.is_column(name)
            };
            let is_size = name.is_size || self.learned.rules.iter().any(bounds_a_list);
            if is_size && domain.range.low < Int(MAX_TESTED_SIZE / 2) {
                domain.range.high = domain.range.high.clone().min(Int(MAX_TESTED_SIZE));
            }
        }
        small.format().or_else(|| learned.format())
    }

    fn any_index(&mut self) -> u64 {
        self.choices.draw(100)
    }

    /// Returns how many of the format's cases the validator accepts.
    pub(super) fn try_cases(&mut self, size: Size, count: usize) -> usize {
        let Some(format) = self.with_small_sizes(&self.learned) else { return 0 };
        let (mut valid, mut unmade) = (0, 0);
        for _ in 0..count {
            let index = self.any_index();
            match self.make(&format, size, index) {
                Some(probe) => valid += usize::from(self.ask(probe)),
                None => unmade += 1,
            }
        }
        if size == Size::Small && unmade > count * 4 / 5 {
            self.give_up_a_rule();
        }
        valid
    }

    /// Finds a rule that keeps cases from being generated, and stops using it. The validator still
    /// rejects cases that break it.
    fn give_up_a_rule(&mut self) {
        for rule in self.learned.rules.clone().iter().rev() {
            let Some(format) = self.without(&rule.text).format() else { continue };
            let made = (20..24).filter_map(|index| self.make(&format, Size::Small, index));
            if made.count() >= 2 {
                return self.hard.push(rule.text.clone());
            }
        }
    }

    fn without(&self, text: &String) -> LearnedFormat {
        let mut learned = self.learned.clone();
        learned.rules.retain(|it| it.text != *text && !it.needs.contains(text));
        learned
    }

    /// Asks about inputs that break one rule and keep the others. This tells a promise of the
    /// statement from a habit of the samples.
    fn break_rules(&mut self) {
        for rule in self.learned.rules.clone() {
            let Some(format) = self.with_small_sizes(&self.without(&rule.text)) else { continue };
            let mut asked = 0;
            for attempt in 0..ATTEMPTS_PER_RULE {
                let index = self.any_index();
                let made = match attempt % 4 {
                    1 => self.make(&format, Size::Small, index),
                    3 => self.make(&format, Size::Medium, index),
                    _ => self.changed(&format, rule.subject),
                };
                let hypothesis = self.hypotheses.iter().find(|it| it.rule.text == rule.text);
                let (Some(hypothesis), true) = (hypothesis, asked < MAX_BREACHES) else { break };
                if let Some(mut probe) = made
                    && !hypothesis.holds(&mut probe.1)
                {
                    self.ask(probe);
                    asked += 1;
                }
            }
        }
    }

    /// An accepted input with one small change to a variable, repaired to fit `format`.
    fn changed(&mut self, format: &Format, number: usize) -> Option<Probe> {
        let var = self.learned.schema.names[number].var;
        let base = self.pick_accepted(var).filter(|_| !self.validator.is_stopped())?;
        let table = &self.accepted[base].0;
        let changer = Changer { model: &format.model, table, constants: &[] };
        let overrides = Some(changer.change(var, &mut self.choices)).filter(|it| !it.is_empty())?;
        mend(&format.model, table, &overrides).map(Probe::from)
    }

    /// Asks about slightly changed inputs. A small change breaks few rules, so a rejection points
    /// clearly at its cause.
    pub(super) fn change_inputs(&mut self) {
        let Some(format) = self.with_small_sizes(&self.learned.without_rules()) else { return };
        let names = self.learned.domains.len();
        // Fewer changes are made if even the smallest input is large, because each is then slow.
        let bytes = self.accepted.iter().map(|it| it.1).min().unwrap_or(0);
        for step in 0..(CHANGES_PER_VAR * names).min(MAX_CHANGES).min((20 << 20) / bytes.max(1)) {
            if let Some(probe) = self.changed(&format, step % names) {
                self.ask(probe);
            }
        }
    }
}
