//! Tries the rules: on changed inputs, on what the format makes, and on what it makes without each rule.

use super::Prober;
use crate::format::Format;
use crate::generate::{CaseSpec, mend};
use crate::infer::sketch::Sketch;
use crate::state::Table;
use twinfall_core::choice::{ChoicesExt, Size};

const ROUNDS: usize = 6;
/// In a round, so many inputs are changed for each name, and no more than so many in all.
const CHANGES: usize = 20;
const MOST_CHANGES: usize = 200;
const CASES: usize = 30;
/// So many cases are made without a rule, and so many of those that break it are asked about.
const DRAFTS: usize = 24;
const BREACHES: usize = 6;

impl Prober<'_> {
    /// Goes on until a round changes no rule.
    pub(super) fn settle(&mut self, sizes: &[Size]) {
        self.explain();
        for round in 0..ROUNDS {
            let before = self.sketch.text(|_| None);
            let valid =
                sizes.iter().map(|&size| self.try_cases(size, CASES / sizes.len())).sum::<usize>();
            self.change_inputs();
            self.explain();
            self.break_rules();
            self.explain();
            if round == 1 && valid < CASES * 3 / 4 {
                self.fit_patterns();
            }
            if self.sketch.text(|_| None) == before || self.asker.is_stopped() {
                break;
            }
        }
    }

    /// Only a large input can show a limit such as `sum(N) <= 2*10^5`.
    pub(super) fn settle_large(&mut self) {
        for _ in 0..if self.measures.iter().any(|it| it.is_of_sizes) { 4 } else { 0 } {
            let before = self.sketch.text(|_| None);
            self.try_cases(Size::Large, 8);
            self.explain();
            self.try_cases(Size::Max, 4);
            self.explain();
            if self.sketch.text(|_| None) == before || self.asker.is_stopped() {
                break;
            }
        }
    }

    pub(super) fn make(
        &mut self,
        format: &Format,
        size: Size,
        index: u64,
    ) -> Option<(String, Table)> {
        let aim = CaseSpec { size, index, constants: &[] };
        let draft =
            (!self.asker.is_stopped()).then(|| format.try_draft(&mut self.choices, aim))?.ok()?;
        Some((draft.text, draft.state.table))
    }

    fn any_index(&mut self) -> u64 {
        self.choices.draw(100)
    }

    /// Returns how many of the format's cases the validator accepts.
    pub(super) fn try_cases(&mut self, size: Size, count: usize) -> usize {
        let Some(format) = self.sketch.format() else { return 0 };
        let (mut valid, mut unmade) = (0, 0);
        for _ in 0..count {
            let index = self.any_index();
            match self.make(&format, size, index) {
                Some((text, table)) => valid += usize::from(self.ask(text, table)),
                None => unmade += 1,
            }
        }
        if size == Size::Small && unmade > count * 4 / 5 {
            self.give_up_a_rule();
        }
        valid
    }

    /// Finds a rule without which cases can be made. The validator can still filter for it.
    fn give_up_a_rule(&mut self) {
        for rule in self.sketch.rules.clone().iter().rev() {
            let Some(format) = self.without(&rule.text).format() else { continue };
            if (20..24).filter(|&index| self.make(&format, Size::Small, index).is_some()).count()
                >= 2
            {
                return self.hard.push(rule.text.clone());
            }
        }
    }

    fn without(&self, text: &String) -> Sketch {
        let mut sketch = self.sketch.clone();
        sketch.rules.retain(|it| it.text != *text && !it.needs.contains(text));
        sketch
    }

    /// Asks about inputs that break one rule and keep the others, which tells a promise from a habit.
    fn break_rules(&mut self) {
        for rule in self.sketch.rules.clone() {
            let (Some(format), mut asked) = (self.without(&rule.text).format(), 0) else {
                continue;
            };
            for draft in 0..DRAFTS {
                let (size, index) =
                    (if draft % 4 == 3 { Size::Medium } else { Size::Small }, self.any_index());
                let made = if draft % 2 == 0 {
                    self.changed(&format, rule.subject)
                } else {
                    self.make(&format, size, index)
                };
                let hypothesis = self.hypotheses.iter().find(|it| it.rule.text == rule.text);
                let (Some(hypothesis), true) = (hypothesis, asked < BREACHES) else { break };
                if let Some((text, mut table)) = made
                    && !hypothesis.holds(&mut table)
                {
                    self.ask(text, table);
                    asked += 1;
                }
            }
        }
    }

    /// A valid input with one small change to a name, mended to fit a format.
    fn changed(&mut self, format: &Format, number: usize) -> Option<(String, Table)> {
        let slot = self.sketch.outline.names[number].slot;
        let base = self.base(slot).filter(|_| !self.asker.is_stopped())?;
        let table = &self.accepted[base].0;
        let wishes =
            Some(format.change(table, slot, &mut self.choices, &[])).filter(|it| !it.is_empty())?;
        mend(&format.model, table, &wishes).map(|it| (it.text, it.state.table))
    }

    /// A small change breaks few rules, so its rejection says much about the cause.
    pub(super) fn change_inputs(&mut self) {
        let (Some(format), names) =
            (self.sketch.without_rules().format(), self.sketch.domains.len())
        else {
            return;
        };
        // A large sample is slow to change.
        let bytes = self.accepted.iter().map(|it| it.1).min().unwrap_or(0);
        for step in 0..(CHANGES * names).min(MOST_CHANGES).min((20 << 20) / bytes.max(1)) {
            if let Some((text, table)) = self.changed(&format, step % names) {
                self.ask(text, table);
            }
        }
    }
}
