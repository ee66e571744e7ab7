//! Finds the limits on quantities that are made of sizes, such as `sum(N) <= 2*10^5` or `H*W <= 10^6`.
//!
//! Only a large input can break such a limit, and large inputs are slow. So each one is aimed just
//! beyond a number in the validator's source.

use super::{Probe, Prober};
use crate::format::Format;
use crate::generate::{INPUT_CAP, Override, least_bytes};
use crate::infer::hypothesis::Rule;
use crate::infer::learned::{LearnedFormat, spelled};
use crate::model::ROOT;
use crate::number::Number::{self, Int};
use crate::state::State;
use twinfall_core::choice::Size;

/// The most inputs that the validator is asked about for one quantity.
const MAX_PROBES: usize = 5;
/// The most cases that are made to get one that exceeds a number.
const MAX_ATTEMPTS: u64 = 5;

fn with_rule(learned: &LearnedFormat, text: String) -> LearnedFormat {
    let mut learned = learned.clone();
    learned.rules.push(Rule { text, ..Rule::default() });
    learned
}

impl Prober<'_> {
    pub(super) fn probe_totals(&mut self) {
        // If the validator accepts this input, no other is needed.
        let is_open = (0..self.measures.len()).any(|it| self.next_limit(it).is_some());
        if let Some(probe) = is_open.then(|| self.with_greatest_sizes()).flatten() {
            self.ask(probe);
            self.explain();
        }
        for number in 0..self.measures.len() {
            for _ in 0..MAX_PROBES {
                let Some(probe) = self.beyond_next_limit(number) else { break };
                let (before, is_valid) = (self.learned.text(|_| None), self.ask(probe));
                self.explain();
                if !is_valid && self.learned.text(|_| None) == before {
                    break;
                }
            }
        }
        self.are_totals_known = true;
    }

    /// A plain input with all sizes at their upper bounds. `None` if it would be huge, or break a rule.
    fn with_greatest_sizes(&self) -> Option<Probe> {
        let mut learned = self.learned.clone();
        let all = learned.domains.iter_mut().zip(&learned.schema.names);
        all.filter(|it| it.1.is_size).for_each(|(it, _)| it.range.low = it.range.high.clone());
        let is_bearable =
            |it: &Format| least_bytes(&mut State::new(&it.model), ROOT) <= INPUT_CAP / 4;
        let shortest = self.accepted.iter().min_by_key(|it| it.1)?;
        learned.format().filter(is_bearable)?.mend(&shortest.0, &[]).map(Probe::from)
    }

    /// The least number in the validator's source that may be a quantity's limit, and is not known to be.
    fn next_limit(&self, number: usize) -> Option<Number> {
        let measure = Some(&self.measures[number]).filter(|it| it.is_of_sizes)?;
        let most = measure.most.as_ref()?;
        let limit = self.constants.iter().map(|&it| Int(it)).find(|it| it >= most)?;
        let own =
            [&limit, &(&limit - &Int(1))].map(|it| format!("{} <= {}", measure.text, spelled(it)));
        let is_known = self.learned.rules.iter().any(|it| own.contains(&it.text));
        (!is_known && measure.greatest(&self.learned) > limit).then_some(limit)
    }

    /// An input in which a quantity exceeds its next limit. `None` if none of a bearable size does.
    fn beyond_next_limit(&mut self, number: usize) -> Option<Probe> {
        let (measure, limit) = (&self.measures[number], self.next_limit(number)?);
        let room = &limit * &Int(2);
        let format = with_rule(&self.learned, format!("{} <= {room}", measure.text)).format()?;
        let sizes = self.learned.schema.names.iter().zip(&self.learned.domains);
        let raised = sizes.filter(|it| it.0.is_size && !it.0.is_text());
        let raised = raised.map(|(name, it)| Override::everywhere(name.var, it.range.high.clone()));
        // An accepted input with raised sizes has short numbers, so it is cheaper than a random one.
        let shortest = self.accepted.iter().min_by_key(|it| it.1)?;
        let mut mended = format.mend(&shortest.0, &Vec::from_iter(raised)).map(Probe::from);
        for index in 0..MAX_ATTEMPTS {
            let mut probe = mended.take().or_else(|| self.make(&format, Size::Max, index))?;
            if self.measures[number].of(&mut probe.1, probe.0.len()).is_some_and(|it| it > limit) {
                return Some(probe).filter(|it| it.0.len() <= INPUT_CAP);
            } else if probe.0.len() > INPUT_CAP / 2 {
                break;
            }
        }
        None
    }
}
