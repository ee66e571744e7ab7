//! What a finished prefix of a campaign has shown.

use crate::matchup::Trial;
use crate::verdict::{Check, Failure, Judgement};
use std::collections::BTreeMap;

#[derive(Clone, Debug, Default)]
pub struct Tally {
    /// Every index below this one is counted here, and no other.
    pub next: u64,
    /// The cases that passed or failed.
    pub cases: u64,
    pub checks: BTreeMap<Check, u64>,
    pub invalid: u64,
    pub unjudged: u64,
    /// How many cases met each situation.
    pub situations: Vec<u64>,
    pub hits: Vec<Hit>,
    pub seconds: f64,
}

/// A failure as it was found.
#[derive(Clone, Debug)]
pub struct Hit {
    pub index: Option<u64>,
    pub failure: Failure,
}

impl Tally {
    /// No index below this one failed.
    pub fn passed_below(&self) -> u64 {
        self.hits.iter().find_map(|hit| hit.index).unwrap_or(self.next)
    }

    /// Counts the trial of index `next`.
    pub fn add(&mut self, trial: Trial) {
        let index = self.next;
        self.next += 1;
        let check = match trial.judgement {
            Judgement::Invalid => return self.invalid += 1,
            Judgement::Unjudged => return self.unjudged += 1,
            Judgement::Pass(check) => check,
            Judgement::Fail(failure) => {
                let check = failure.check;
                self.hits.push(Hit { index: Some(index), failure: *failure });
                check
            }
        };
        self.cases += 1;
        *self.checks.entry(check).or_default() += 1;

        let mut met = trial.situations;
        let known = (u64::BITS - met.leading_zeros()) as usize;
        if self.situations.len() < known {
            self.situations.resize(known, 0);
        }
        while met != 0 {
            self.situations[met.trailing_zeros() as usize] += 1;
            met &= met - 1;
        }
    }
}
