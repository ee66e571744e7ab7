//! Makes a failing case smaller.
//!
//! Passes propose cases. The driver alone decides, so every pass is safe whatever it proposes.

mod choices;
mod driver;
mod sequence;

pub use choices::shrink_choices;
pub use driver::{Budget, Driver};
pub use sequence::without;

use crate::problem::Problem;

/// About the largest case that a person would read.
pub const READABLE_BYTES: usize = 250;

/// The smallest failing case so far, and the means to try a smaller one.
pub struct Shrinker<'a, Case> {
    best: Case,
    driver: &'a mut dyn Offer,
    /// The text of a valid case.
    write: &'a dyn Fn(&Case) -> Option<Vec<u8>>,
}

/// The driver, without its lifetime.
trait Offer {
    fn offer(&mut self, input: &[u8]) -> bool;
    fn driver(&self) -> &Driver<'_>;
}

impl Offer for Driver<'_> {
    fn offer(&mut self, input: &[u8]) -> bool {
        self.try_input(input)
    }

    fn driver(&self) -> &Driver<'_> {
        self
    }
}

impl<'a, Case> Shrinker<'a, Case> {
    /// `best` is the case whose text is the driver's best input.
    pub(crate) fn new(
        best: Case,
        driver: &'a mut Driver<'_>,
        write: &'a dyn Fn(&Case) -> Option<Vec<u8>>,
    ) -> Self {
        Self { best, driver, write }
    }

    /// The smallest case that is known to fail.
    pub fn best(&self) -> &Case {
        &self.best
    }

    /// Makes `case` the best one if it is valid, is smaller, and fails in the same way.
    ///
    /// Smaller means a shorter text or, at equal length, an earlier one in byte order.
    /// No input is run twice.
    pub fn try_case(&mut self, case: Case) -> bool {
        let accepted =
            !self.is_spent() && (self.write)(&case).is_some_and(|text| self.driver.offer(&text));
        if accepted {
            self.best = case;
        }
        accepted
    }

    /// Whether the budget has run out. From then on no case is accepted.
    pub fn is_spent(&self) -> bool {
        self.driver.driver().is_spent()
    }

    pub(crate) fn best_bytes(&self) -> usize {
        self.driver.driver().best().len()
    }

    pub(crate) fn calls(&self) -> u64 {
        self.driver.driver().calls()
    }

    /// Runs `passes` until they find nothing smaller. On a large case, where each run is dear
    /// and nobody will read every cell, they must gain a hundredth to run again.
    pub(crate) fn repeat(&mut self, mut passes: impl FnMut(&mut Self)) {
        loop {
            let (steps, bytes) = (self.driver.driver().steps(), self.best_bytes());
            passes(self);
            let is_crawling = bytes > READABLE_BYTES && self.best_bytes() > bytes - bytes / 100;
            if self.driver.driver().steps() == steps || is_crawling || self.is_spent() {
                break;
            }
        }
    }
}

/// Runs `passes` on the driver's best input, as a case of `problem`.
pub fn with_cases<P: Problem>(
    problem: &P,
    driver: &mut Driver<'_>,
    passes: impl FnOnce(&mut Shrinker<'_, P::Case>),
) {
    let Ok(Ok(best)) = str::from_utf8(driver.best()).map(|text| problem.read_case(text)) else {
        return;
    };
    let write = |case: &P::Case| problem.is_valid(case).then(|| problem.write_case(case).into());
    passes(&mut Shrinker::new(best, driver, &write));
}
