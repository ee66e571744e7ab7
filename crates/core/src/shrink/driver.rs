//! Accepts only strictly smaller inputs for which a predicate holds, and tests no input twice.

use super::{LARGE_BYTES, READABLE_BYTES};
use crate::interrupt;
use std::collections::HashSet;
use std::time::{Duration, Instant};

#[derive(Clone, Copy, Debug)]
pub struct Budget {
    calls: u64,
    /// The time limit, which ends shrinking before `calls` does only when runs are slow.
    time: Duration,
    /// Extra time for a small case with quick runs, so that a busy machine reaches the same result.
    overtime: Duration,
}

impl Budget {
    pub const USUAL: Self =
        Self { calls: 20_000, time: Duration::from_secs(30), overtime: Duration::from_secs(60) };
    /// A suspect may be a false alarm, so it gets less time than a failure.
    pub const FOR_SUSPECT: Self =
        Self { calls: 20_000, time: Duration::from_secs(10), overtime: Duration::ZERO };
    /// An endless loop soon shows on a small input, which then gets the overtime. A time-out that
    /// stays large is one of slow work, about which a short time limit says nothing.
    pub const FOR_ENDLESS_LOOP: Self =
        Self { calls: 20_000, time: Duration::from_secs(2), overtime: Duration::from_secs(3) };
    pub const FOR_TIME_LIMIT: Self =
        Self { calls: 20_000, time: Duration::from_secs(5), overtime: Duration::ZERO };
}

/// Shrinking gets its overtime only if it has made at least this many runs per second.
const QUICK_RUNS_PER_SECOND: u64 = 5;
/// Once the input is short enough to read, slow runs get only this long to find the next step. Runs
/// count as slow if fewer than `MIN_RUNS_WITHOUT_GAIN` of them fit in that time.
const MAX_TIME_WITHOUT_GAIN: Duration = Duration::from_secs(2);
const MIN_RUNS_WITHOUT_GAIN: u64 = 100;
/// However slow they are, this many runs may go without a gain.
const MIN_SLOW_RUNS: u64 = 12;

/// What every accepted input must satisfy.
pub trait Predicate {
    /// An input for which this answers [`Answer::Yes`] becomes the best one.
    fn test(&mut self, input: &[u8]) -> Answer;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    Yes,
    No,
    /// The input was refused before it ran, so it does not count against the budget.
    Invalid,
    /// No more inputs can be tested.
    Stop,
}

impl<F: FnMut(&[u8]) -> bool> Predicate for F {
    fn test(&mut self, input: &[u8]) -> Answer {
        if self(input) { Answer::Yes } else { Answer::No }
    }
}

type Order = dyn Fn(&[u8], &[u8]) -> bool;

pub struct Driver<P: ?Sized> {
    best: Vec<u8>,
    is_before: Box<Order>,
    tried: HashSet<blake3::Hash>,
    calls: u64,
    steps: u64,
    budget: Budget,
    deadline: Instant,
    /// When the best input was accepted, and the calls until then.
    last_gain: (Instant, u64),
    /// The current pass's name, with the calls and the best size at its start.
    pass: (&'static str, u64, usize),
    pub predicate: P,
}

impl<P: Predicate> Driver<P> {
    /// A driver whose best input is `start`, for which the predicate must hold.
    pub fn new(start: Vec<u8>, budget: Budget, predicate: P) -> Self {
        Self {
            pass: ("", 0, start.len()),
            best: start,
            is_before: Box::new(|a, b| (a.len(), a) < (b.len(), b)),
            tried: HashSet::new(),
            calls: 0,
            steps: 0,
            budget,
            deadline: Instant::now() + budget.time,
            last_gain: (Instant::now(), 0),
            predicate,
        }
    }

    pub fn finish(mut self) -> P {
        self.start_pass("");
        self.predicate
    }
}

impl<P: Predicate + ?Sized> Driver<P> {
    /// Replaces the order of inputs, which is by length and then by bytes.
    pub fn order_by(&mut self, is_before: impl Fn(&[u8], &[u8]) -> bool + 'static) {
        self.is_before = Box::new(is_before);
    }

    pub fn best(&self) -> &[u8] {
        &self.best
    }

    pub fn is_smaller(&self, input: &[u8]) -> bool {
        (self.is_before)(input, &self.best)
    }

    /// How many inputs have run.
    pub fn calls(&self) -> u64 {
        self.calls
    }

    /// How many inputs have been accepted.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// Makes `input` the best one if it is smaller and the predicate holds.
    pub fn try_input(&mut self, input: &[u8]) -> bool {
        let is_accepted = self.is_smaller(input) && self.test_once(input, P::test);
        if is_accepted {
            self.best = input.into();
            self.steps += 1;
            self.last_gain = (Instant::now(), self.calls);
        }
        is_accepted
    }

    /// Runs `test` on an input of any size. Returns false without a run if the input was tried
    /// before or the budget is spent.
    pub fn test_once(&mut self, input: &[u8], test: impl FnOnce(&mut P, &[u8]) -> Answer) -> bool {
        if self.is_spent() || !self.tried.insert(blake3::hash(input)) {
            return false;
        }
        let answer = test(&mut self.predicate, input);
        match answer {
            Answer::Yes | Answer::No => self.calls += 1,
            Answer::Invalid => {}
            Answer::Stop => self.budget.calls = 0,
        }
        answer == Answer::Yes
    }

    /// Goes on from another input for which the predicate holds, even a larger one.
    pub fn restart(&mut self, input: Vec<u8>) {
        self.best = input;
    }

    /// Logs the runs and the bytes saved by the previous pass, and starts counting for the next.
    pub fn start_pass(&mut self, name: &'static str) {
        let now = self.best.len();
        let (ended, calls, before) = std::mem::replace(&mut self.pass, (name, self.calls, now));
        if self.calls > calls {
            let runs = crate::text::counted(self.calls - calls, "run");
            crate::log!("pass {ended}: {runs}, from {before} to {now} bytes");
        }
    }

    /// Runs `work` without counting its time against the budget. The work must limit its own time.
    pub fn off_the_clock<T>(&mut self, work: impl FnOnce() -> T) -> T {
        self.off_the_clock_with(|_| work())
    }

    /// Like [`Self::off_the_clock`], for work that reads what the predicate holds.
    pub fn off_the_clock_with<T>(&mut self, work: impl FnOnce(&P) -> T) -> T {
        let started = Instant::now();
        let result = work(&self.predicate);
        self.extend(started.elapsed());
        result
    }

    pub fn extend(&mut self, time: Duration) {
        self.deadline += time;
        self.last_gain.0 += time;
    }

    fn has_stalled(&self) -> bool {
        let (time, calls) = (self.last_gain.0.elapsed(), self.calls - self.last_gain.1);
        let expected = time.div_duration_f64(MAX_TIME_WITHOUT_GAIN) * MIN_RUNS_WITHOUT_GAIN as f64;
        self.best.len() <= READABLE_BYTES
            && time >= MAX_TIME_WITHOUT_GAIN
            && (MIN_SLOW_RUNS..expected as u64).contains(&calls)
    }

    pub fn is_half_spent(&self) -> bool {
        self.is_spent() || Instant::now() + self.budget.time / 2 >= self.deadline
    }

    pub fn is_spent(&self) -> bool {
        let Budget { calls, time, overtime } = self.budget;
        let is_quick = |late: Duration| {
            self.best.len() <= LARGE_BYTES
                && self.calls >= QUICK_RUNS_PER_SECOND * (time + late).as_secs()
        };
        let late = Instant::now().checked_duration_since(self.deadline);
        self.calls >= calls
            || interrupt::requested()
            || self.has_stalled()
            || late.is_some_and(|late| late >= overtime || !is_quick(late))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_new_smaller_inputs_run_and_only_those_that_hold_are_kept() {
        let mut ran = Vec::new();
        let has_an_a = |input: &[u8]| {
            ran.push(String::from_utf8_lossy(input).into_owned());
            input.contains(&b'a')
        };
        let mut driver = Driver::new(b"bab".into(), Budget::USUAL, has_an_a);
        let offers = ["abab", "bba", "bab", "b", "b", "abb", "ca"];
        let accepted = offers.map(|input| driver.try_input(input.as_bytes()));
        assert_eq!(accepted, [false, false, false, false, false, true, true]);
        assert_eq!((driver.calls(), driver.best()), (3, &b"ca"[..]));
        assert_eq!(ran, ["b", "abb", "ca"]);
    }

    #[test]
    fn the_order_is_the_callers() {
        let mut driver = Driver::new(b"a".into(), Budget::USUAL, |_: &[u8]| true);
        driver.order_by(|a, b| a.len() > b.len());
        assert!(driver.try_input(b"aa") && !driver.try_input(b"b"));
    }
}
