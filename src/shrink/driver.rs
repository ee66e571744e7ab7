//! Accepts only strictly smaller inputs that fail in the same way.

use crate::interrupt;
use crate::verdict::{Failure, Judgement, Verdict};
use std::collections::HashSet;
use std::time::{Duration, Instant};

#[derive(Clone, Copy, Debug)]
pub struct Budget {
    calls: u64,
    /// Reached only when runs are slow.
    time: Duration,
    /// More time for runs that are quick by themselves, so that a busy machine gives the same end.
    overtime: Duration,
}

impl Budget {
    pub const USUAL: Self =
        Self { calls: 20_000, time: Duration::from_secs(30), overtime: Duration::from_secs(60) };
    pub const FOR_TIME_LIMIT: Self =
        Self { calls: 20_000, time: Duration::from_secs(5), overtime: Duration::ZERO };
}

/// Runs are quick if this many fit into a second.
const QUICK_RUNS: u64 = 5;

/// Judges an input, or gives `None` when it can judge no more.
type Judge<'a> = dyn FnMut(&[u8]) -> Option<Judgement> + 'a;

type Order = dyn Fn(&[u8], &[u8]) -> bool;

pub struct Driver<'a> {
    best: Failure,
    judge: Box<Judge<'a>>,
    /// Gets the best size in bytes and the calls so far.
    on_progress: Box<dyn FnMut(usize, u64) + 'a>,
    tried: HashSet<blake3::Hash>,
    generated: Option<Failure>,
    is_inferred: bool,
    remarks: Vec<String>,
    is_before: Box<Order>,
    is_credible: Box<dyn Fn(&Failure) -> bool>,
    allows_other_kinds: bool,
    calls: u64,
    steps: u64,
    max_calls: u64,
    time: Duration,
    overtime: Duration,
    deadline: Instant,
}

pub struct End {
    pub best: Failure,
    pub generated: Option<Failure>,
    pub is_inferred: bool,
    pub remarks: Vec<String>,
}

impl<'a> Driver<'a> {
    pub fn new(
        failure: Failure,
        budget: Budget,
        judge: impl FnMut(&[u8]) -> Option<Judgement> + 'a,
        on_progress: impl FnMut(usize, u64) + 'a,
    ) -> Self {
        let (judge, on_progress) = (Box::new(judge), Box::new(on_progress));
        let (tried, generated, remarks, calls, steps) = Default::default();
        let (max_calls, deadline) = (budget.calls, Instant::now() + budget.time);
        Self {
            best: failure,
            judge,
            on_progress,
            tried,
            generated,
            is_inferred: false,
            remarks,
            is_before: Box::new(|a, b| (a.len(), a) < (b.len(), b)),
            is_credible: Box::new(|_| true),
            allows_other_kinds: false,
            calls,
            steps,
            max_calls,
            time: budget.time,
            overtime: budget.overtime,
            deadline,
        }
    }

    /// Replaces the order of inputs, which is by length and then by bytes.
    pub fn order_by(&mut self, is_before: impl Fn(&[u8], &[u8]) -> bool + 'static) {
        self.is_before = Box::new(is_before);
    }

    /// From now on, a failure counts only if it passes this test too.
    pub fn require(&mut self, is_credible: impl Fn(&Failure) -> bool + 'static) {
        self.is_credible = Box::new(is_credible);
    }

    pub fn best(&self) -> &[u8] {
        &self.best.input
    }

    pub fn finish(self) -> End {
        let Self { best, generated, is_inferred, remarks, .. } = self;
        End { best, generated, is_inferred, remarks }
    }

    /// Notes that the best input so far is the generator's own, and so is valid for sure.
    pub fn keep_best_as_generated(&mut self) {
        self.generated = Some(self.best.clone());
    }

    /// Goes back to the generator's own input, unless the best one is shorter.
    pub fn prefer_generated(&mut self) {
        if let Some(generated) =
            self.generated.as_ref().filter(|it| it.input.len() <= self.best().len())
        {
            self.best = generated.clone();
        }
    }

    /// Notes that the best input may not be valid.
    pub fn mark_as_inferred(&mut self) {
        self.is_inferred = true;
    }

    /// Adds a sentence to the report.
    pub fn remark(&mut self, remark: String) {
        self.remarks.push(remark);
    }

    /// For work that does not run the candidate and has a limit of its own.
    pub fn off_the_clock<T>(&mut self, work: impl FnOnce() -> T) -> T {
        let started = Instant::now();
        let result = work();
        self.deadline += started.elapsed();
        result
    }

    pub fn is_half_spent(&self) -> bool {
        self.is_spent() || Instant::now() + self.time / 2 >= self.deadline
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
        let is_quick = |late: Duration| self.calls >= QUICK_RUNS * (self.time + late).as_secs();
        let late = Instant::now().checked_duration_since(self.deadline);
        self.calls >= self.max_calls
            || interrupt::requested()
            || late.is_some_and(|late| late >= self.overtime || !is_quick(late))
    }

    /// Runs an input that has not run before, and returns its failure.
    fn run(&mut self, input: &[u8]) -> Option<Failure> {
        if self.is_spent() || !self.tried.insert(blake3::hash(input)) {
            return None;
        }
        let Some(judgement) = (self.judge)(input) else {
            self.max_calls = 0;
            return None;
        };
        self.calls += u64::from(!matches!(judgement, Judgement::Invalid));
        (self.on_progress)(self.best.input.len(), self.calls);
        judgement.failure().filter(|failure| (self.is_credible)(failure))
    }

    fn is_smaller(&self, input: &[u8]) -> bool {
        (self.is_before)(input, self.best())
    }

    pub fn try_input(&mut self, input: &[u8]) -> bool {
        let failure = self.is_smaller(input).then(|| self.run(input)).flatten();
        let Some(failure) = failure.filter(|it| it.is_like(&self.best)) else {
            return false;
        };
        self.best = failure;
        self.steps += 1;
        true
    }

    /// Lets [`Self::try_start`] take a failure of another kind, where any failure will do.
    pub fn allow_other_kinds(&mut self) {
        self.allows_other_kinds = true;
    }

    /// Runs an input of any size as a start for [`Self::branch`]. A smaller one becomes the best.
    pub fn try_start(&mut self, input: &[u8]) -> Option<Failure> {
        if input == self.best() {
            return Some(self.best.clone());
        }
        // A step gets less time than the real limit, so its time-out proves nothing.
        let start = self.run(input).filter(|it| {
            it.is_like(&self.best) || (self.allows_other_kinds && it.verdict != Verdict::TimeLimit)
        })?;
        if self.is_smaller(input) {
            self.best = start.clone();
        }
        Some(start)
    }

    /// Shrinks from `start`, and keeps the smaller of that end and the best so far.
    pub fn branch(&mut self, start: Failure, passes: impl FnOnce(&mut Self)) {
        let earlier = std::mem::replace(&mut self.best, start);
        passes(self);
        if self.is_smaller(&earlier.input) {
            self.best = earlier;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::verdict::Check;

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
        assert_eq!((driver.calls(), driver.finish().best.input), (3, b"ca".to_vec()));
        assert_eq!(ran, ["b", "abb", "ca"]);
    }
}
