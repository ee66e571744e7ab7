//! Passes that suit any sequence or number in a case.

use super::Shrinker;
use std::ops::Range;

/// In a long sequence, a run length is given up once the refused edits reach this count. Each
/// accepted edit takes three off the count.
const MAX_REFUSALS: usize = 24;
/// In a sequence up to this length, no run length is given up.
const SHORT_SEQUENCE: usize = 128;

impl<Case> Shrinker<'_, Case> {
    /// Tries `edit` on runs of a sequence's positions: long runs first, from the end.
    ///
    /// `length` gives the sequence's length in a case. `edit` deletes or simplifies the run, or
    /// returns `None` if it has nothing to do there.
    pub fn try_runs(
        &mut self,
        length: impl Fn(&Case) -> usize,
        edit: impl Fn(&Case, Range<usize>) -> Option<Case>,
    ) {
        let mut run = length(self.best()).next_power_of_two();
        while run > 0 {
            let mut end = length(self.best());
            let mut refusals = 0usize;
            let max_refusals = if end <= SHORT_SEQUENCE { SHORT_SEQUENCE } else { MAX_REFUSALS };
            while end > 0 && refusals < max_refusals && !self.is_spent() {
                let start = end.saturating_sub(run);
                if let Some(case) = edit(self.best(), start..end) {
                    refusals =
                        if self.try_case(case) { refusals.saturating_sub(3) } else { refusals + 1 };
                }
                end = start.min(length(self.best()));
            }
            run /= 2;
        }
    }

    /// Lowers a number from `current` towards `least`, by bisection.
    ///
    /// `with` builds the case that has a given value from the case that was best at the start.
    pub fn try_lower(
        &mut self,
        least: usize,
        current: usize,
        with: impl Fn(&Case, usize) -> Option<Case>,
    ) where
        Case: Clone,
    {
        if least >= current || self.is_spent() {
            return;
        }
        let start = self.best().clone();
        let mut accepts = |value| with(&start, value).is_some_and(|case| self.try_case(case));
        if accepts(least) {
            return;
        }
        let (mut refused, mut accepted) = (least, current);
        while accepted - refused > 1 {
            let middle = refused.midpoint(accepted);
            *(if accepts(middle) { &mut accepted } else { &mut refused }) = middle;
        }
    }
}

/// A copy of `items` without a run.
pub fn without<T: Clone>(items: &[T], run: Range<usize>) -> Vec<T> {
    [&items[..run.start], &items[run.end..]].concat()
}
