//! Makes a failing case smaller.
//!
//! Passes propose cases. The driver alone decides, so every pass is safe whatever it proposes.

mod choices;
mod driver;
mod sequence;

pub use choices::shrink_choices;
pub use driver::{Answer, Budget, Driver, Predicate};
pub use sequence::without;

/// About the largest case that a person would read.
pub const READABLE_BYTES: usize = 250;

/// Nobody reads a case above this size and each run on it is slow, so only large gains are sought.
pub const LARGE_BYTES: usize = 4000;

/// The smallest failing case so far, and the means to try a smaller one.
pub struct Shrinker<'a, Case> {
    best: Case,
    driver: &'a mut Driver<dyn Predicate + 'a>,
    /// The text of a valid case.
    write: &'a dyn Fn(&Case) -> Option<Vec<u8>>,
}

impl<Case> Shrinker<'_, Case> {
    /// The smallest case that is known to fail.
    pub fn best(&self) -> &Case {
        &self.best
    }

    /// Makes `case` the best one if it is valid, is smaller, and fails in the same way.
    ///
    /// Smaller means a shorter text or, at equal length, an earlier one in byte order.
    /// No input is run twice.
    pub fn try_case(&mut self, case: Case) -> bool {
        let accepted = !self.is_spent()
            && (self.write)(&case).is_some_and(|text| self.driver.try_input(&text));
        if accepted {
            self.best = case;
        }
        accepted
    }

    /// Whether the budget has run out. From then on no case is accepted.
    pub fn is_spent(&self) -> bool {
        self.driver.is_spent()
    }
}

/// The methods that only twinfall's own passes use. They are not part of the public API.
#[doc(hidden)]
impl<Case> Shrinker<'_, Case> {
    pub fn best_bytes(&self) -> usize {
        self.driver.best().len()
    }

    pub fn calls(&self) -> u64 {
        self.driver.calls()
    }

    /// Names the pass that starts here, for the log.
    pub fn start_pass(&mut self, name: &'static str) {
        self.driver.start_pass(name);
    }

    /// Runs `passes` on one part of the best case, such as one game of several. `with` puts a new
    /// version of that part into the case.
    pub fn shrink_part<Part>(
        &mut self,
        part: Part,
        with: impl Fn(&Case, &Part) -> Case,
        passes: impl FnOnce(&mut Shrinker<'_, Part>),
    ) {
        let write = |part: &Part| (self.write)(&with(&self.best, part));
        let mut inner = shrinker(part, self.driver, &write);
        passes(&mut inner);
        self.best = with(&self.best, &inner.best);
    }

    /// Calls `passes` again and again, until a call finds nothing smaller. On a case of more than
    /// `READABLE_BYTES`, where each run is slow, it also stops once a call removes less than 1% of
    /// the bytes.
    pub fn repeat(&mut self, mut passes: impl FnMut(&mut Self)) {
        loop {
            let (steps, bytes) = (self.driver.steps(), self.best_bytes());
            passes(self);
            let is_gain_small = bytes > READABLE_BYTES && self.best_bytes() > bytes - bytes / 100;
            if self.driver.steps() == steps || is_gain_small || self.is_spent() {
                break;
            }
        }
    }
}

/// `best` is the case whose text is the driver's best input. `write` gives the text of a valid case.
pub fn shrinker<'a, Case>(
    best: Case,
    driver: &'a mut Driver<dyn Predicate + '_>,
    write: &'a dyn Fn(&Case) -> Option<Vec<u8>>,
) -> Shrinker<'a, Case> {
    Shrinker { best, driver, write }
}
