//! Chooses the failures that shrinking starts from.
//!
//! Shrinking can get stuck in a local minimum, and is slow on a large input. So the smallest few
//! of a generator's samples that also fail are each shrunk, and the best result is kept.

use crate::edits::lexer::HUGE_BYTES;
use twinfall_core::shrink::{Answer, Driver, Predicate};
use twinfall_core::text::words;

/// Samples that are no smaller than the best input are tried only until this many have failed.
const ENOUGH_STARTS: usize = 4;
/// Samples that are no smaller than the best input are tried only during this many runs.
const MAX_SAMPLE_RUNS: u64 = 400;
/// An input of this size is slow to shrink, and seldom ends smaller than several small ones do.
const MAX_EXTRA_START_BYTES: usize = 50_000;

/// A predicate that can go back to an earlier failure.
pub trait Failures: Predicate {
    /// A failing input, with whatever the predicate knows about it.
    type Failure: Clone + AsRef<[u8]>;

    /// The failure on the driver's best input, which is passed as `best`.
    fn failure_on(&self, best: &[u8]) -> Self::Failure;

    /// Runs a generated input without making it the best. Its failure may be of another kind.
    fn test_sample(&mut self, input: &[u8]) -> Result<Self::Failure, Answer>;

    /// Called when the input of `failure` becomes the driver's best without being run again.
    fn restore(&mut self, _failure: Self::Failure) {}
}

impl<F: FnMut(&[u8]) -> bool> Failures for F {
    type Failure = Vec<u8>;

    fn failure_on(&self, best: &[u8]) -> Vec<u8> {
        best.into()
    }

    fn test_sample(&mut self, input: &[u8]) -> Result<Vec<u8>, Answer> {
        self(input).then(|| input.into()).ok_or(Answer::No)
    }
}

/// The failures to shrink, all on inputs that were not edited.
pub struct Starts<F> {
    pub failures: Vec<F>,
    /// The smallest of all failures, if there were samples to try.
    pub smallest: Option<F>,
    is_smallest_a_sample: bool,
}

impl<F: Clone + AsRef<[u8]>> Starts<F> {
    /// No further failures to start from, so that only the driver's best input is shrunk.
    pub const NONE: Self =
        Self { failures: Vec::new(), smallest: None, is_smallest_a_sample: false };

    /// Tries `samples`, which are sorted by size, and makes the smallest failure the driver's best.
    pub fn find(driver: &mut Driver<impl Failures<Failure = F>>, samples: &[Vec<u8>]) -> Self {
        // A huge first failure is shrunk only if no smaller sample fails, so it needs no copy.
        let first = (driver.best().len() <= HUGE_BYTES).then(|| best_failure(driver));
        let mut failures = failing_samples(driver, samples);
        let is_scarce = failures.len() < ENOUGH_STARTS;
        failures.extend(first.filter(|it| is_scarce || it.as_ref().len() < MAX_EXTRA_START_BYTES));
        let smallest = (!samples.is_empty()).then(|| best_failure(driver));
        let is_smallest_a_sample = samples.iter().any(|it| it == driver.best());
        Self { failures, smallest, is_smallest_a_sample }
    }

    /// Runs `shrink` from each start, and leaves the driver at the best result.
    pub(super) fn shrink_each<P: Failures<Failure = F>>(
        &self,
        driver: &mut Driver<P>,
        shrink: impl Fn(&mut Driver<P>),
    ) {
        if self.failures.is_empty() {
            shrink(driver);
        }
        for start in &self.failures {
            let earlier = best_failure(driver);
            restart(driver, start.clone());
            shrink(driver);
            if driver.is_smaller(earlier.as_ref()) {
                restart(driver, earlier);
            }
        }
    }

    /// An input of four or more words may have to keep a promise that no guessed rule covers. So a
    /// generated input wins over an edited one that is no shorter.
    pub(super) fn prefer_generated(&self, driver: &mut Driver<impl Failures<Failure = F>>) {
        if let Some(smallest) = self.smallest.as_ref().filter(|_| self.is_smallest_a_sample)
            && smallest.as_ref().len() <= driver.best().len()
            && words(smallest.as_ref()).nth(3).is_some()
        {
            restart(driver, smallest.clone());
        }
    }
}

/// The first few samples that fail. They are sorted by size, so the smallest becomes the best.
pub(super) fn failing_samples<P: Failures>(
    driver: &mut Driver<P>,
    samples: &[Vec<u8>],
) -> Vec<P::Failure> {
    let mut failures = Vec::new();
    driver.start_pass("try_samples");
    for sample in samples {
        let is_enough = failures.len() == ENOUGH_STARTS || driver.calls() >= MAX_SAMPLE_RUNS;
        let is_needless = is_enough && sample.len() >= driver.best().len();
        // A huge sample is slow to judge, so it must be at most half the size of the best input.
        let is_too_large = sample.len() > HUGE_BYTES.max(driver.best().len() / 2);
        if is_needless || is_too_large || driver.is_half_spent() {
            break;
        } else if sample == driver.best() {
            failures.push(best_failure(driver));
            continue;
        }
        let has_failed = driver.test_once(sample, |predicate, sample| {
            let found = predicate.test_sample(sample).map(|failure| failures.push(failure));
            found.err().unwrap_or(Answer::Yes)
        });
        if has_failed && driver.is_smaller(sample) {
            restart(driver, failures[failures.len() - 1].clone());
        }
    }
    failures
}

fn best_failure<P: Failures>(driver: &Driver<P>) -> P::Failure {
    driver.predicate.failure_on(driver.best())
}

fn restart<P: Failures>(driver: &mut Driver<P>, failure: P::Failure) {
    driver.restart(failure.as_ref().to_vec());
    driver.predicate.restore(failure);
}
