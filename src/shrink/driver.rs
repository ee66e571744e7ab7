//! Accepts only strictly smaller inputs that fail in the same way.

use crate::interrupt;
use crate::verdict::{Failure, Judgement};
use std::collections::HashSet;
use std::time::{Duration, Instant};

#[derive(Clone, Copy, Debug)]
pub struct Budget {
    calls: u64,
    /// Reached only when runs are slow.
    time: Duration,
}

impl Budget {
    pub const USUAL: Self = Self { calls: 20_000, time: Duration::from_secs(30) };
    pub const FOR_TIME_LIMIT: Self = Self { calls: 20_000, time: Duration::from_secs(5) };
}

/// Judges an input, or gives `None` when it can judge no more.
type Judge<'a> = dyn FnMut(&[u8]) -> Option<Judgement> + 'a;

pub struct Driver<'a> {
    best: Failure,
    judge: Box<Judge<'a>>,
    /// Gets the best size in bytes and the calls so far.
    on_progress: Box<dyn FnMut(usize, u64) + 'a>,
    tried: HashSet<blake3::Hash>,
    calls: u64,
    steps: u64,
    max_calls: u64,
    deadline: Instant,
}

impl<'a> Driver<'a> {
    pub fn new(
        failure: Failure,
        budget: Budget,
        judge: impl FnMut(&[u8]) -> Option<Judgement> + 'a,
        on_progress: impl FnMut(usize, u64) + 'a,
    ) -> Self {
        let (judge, on_progress) = (Box::new(judge), Box::new(on_progress));
        let (tried, calls, steps) = Default::default();
        let (max_calls, deadline) = (budget.calls, Instant::now() + budget.time);
        Self { best: failure, judge, on_progress, tried, calls, steps, max_calls, deadline }
    }

    pub fn best(&self) -> &[u8] {
        &self.best.input
    }

    pub fn into_best(self) -> Failure {
        self.best
    }

    /// How often the candidate has run.
    pub fn calls(&self) -> u64 {
        self.calls
    }

    /// How many inputs have been accepted.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    pub fn is_spent(&self) -> bool {
        self.calls >= self.max_calls || interrupt::requested() || Instant::now() >= self.deadline
    }

    pub fn try_input(&mut self, input: &[u8]) -> bool {
        let is_smaller = (input.len(), input) < (self.best().len(), self.best());
        if !is_smaller || self.is_spent() || !self.tried.insert(blake3::hash(input)) {
            return false;
        }
        let Some(judgement) = (self.judge)(input) else {
            self.max_calls = 0;
            return false;
        };
        self.calls += u64::from(!matches!(judgement, Judgement::Invalid));
        let failure = judgement.failure().filter(|failure| failure.is_like(&self.best));
        let accepted = failure.map(|failure| self.best = failure).is_some();
        self.steps += u64::from(accepted);
        (self.on_progress)(self.best.input.len(), self.calls);
        accepted
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::verdict::{Check, Verdict};

    #[test]
    fn only_new_smaller_inputs_run_and_only_the_same_failure_is_kept() {
        let failure = |input: &[u8]| {
            let site = if input.contains(&b'a') { "here" } else { "elsewhere" }.into();
            Failure { site, ..Failure::new(Verdict::RuntimeError, Check::Reference, input.into()) }
        };
        let mut ran = Vec::new();
        let judge = |input: &[u8]| {
            ran.push(String::from_utf8_lossy(input).into_owned());
            Some(failure(input).into())
        };
        let mut driver = Driver::new(failure(b"bab"), Budget::USUAL, judge, |_, _| ());
        let offers = ["abab", "bba", "bab", "b", "b", "abb", "ca"];
        let accepted = offers.map(|input| driver.try_input(input.as_bytes()));
        assert_eq!(accepted, [false, false, false, false, false, true, true]);
        assert_eq!((driver.calls(), driver.into_best().input), (3, b"ca".to_vec()));
        assert_eq!(ran, ["b", "abb", "ca"]);
    }
}
