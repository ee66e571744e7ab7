//! Decides which of a format's cases a timed search skips, so that cheap cases get most of the time.
//!
//! A case's cost is predicted from earlier cases of its *class*: those of the same size whose largest
//! number has about as many digits. For example, if the reference counts up to N, then the small
//! cases with N near 10^9 are dear, and the other small cases are cheap.

use std::time::{Duration, Instant};
use twinfall_core::choice::Size;

const SIZES: usize = Size::Max as usize + 1;
/// Cases whose largest numbers lie between the same two of these are in one class.
const MAGNITUDES: [i64; 5] = [30, 1000, 30_000, 1_000_000, 1_000_000_000];
/// A class is dear if its cases take longer than this, and this many times as long as the cheapest.
const MIN_DEAR_TIME: Duration = Duration::from_millis(1);
const MIN_DEAR_FACTOR: u32 = 4;
/// The part of the time that the dear cases of each size may take, from small to maximal.
const SHARES: [f64; SIZES] = [0.06, 0.1, 0.1, 0.16];
/// A size that has not run yet is expected to take this many times as long as the cheapest class.
const FIRST_FACTORS: [u32; SIZES] = [0, 0, 100, 1000];
/// However slow the programs are, each size is tried once this part of the time has passed.
const LATEST_FIRST_TRIES: [f64; SIZES] = [0.0, 0.0, 0.1, 0.25];

#[derive(Clone, Copy)]
pub struct Class {
    size: usize,
    magnitude: usize,
}

impl Class {
    /// The class of a large case, which is known before the case is made.
    pub fn of_size(size: Size) -> Self {
        Self { size: size as usize, magnitude: 0 }
    }

    /// `has_more_than` says whether the case has a number above a bound.
    pub fn new(size: Size, has_more_than: impl Fn(i64) -> bool) -> Self {
        let magnitude = MAGNITUDES.iter().take_while(|&&it| has_more_than(it)).count();
        Self { size: size as usize, magnitude }
    }
}

pub enum Decision {
    Run,
    Skip,
    /// The case must be timed apart from those that are in the batch already.
    NextBatch,
}

/// One thread's account of the time that its cases took, with all the programs that ran on them.
pub struct Mix {
    started: Instant,
    /// The time from the start to the search's deadline.
    whole: Duration,
    /// The time from the start to the current batch.
    elapsed: Duration,
    /// What a case of each class has lately taken. `None` until one has run.
    usual: [[Option<Duration>; MAGNITUDES.len() + 1]; SIZES],
    cheapest: Option<Duration>,
    /// What the dear cases of each size have taken in all.
    spent: [Duration; SIZES],
    batch: Vec<Class>,
}

impl Mix {
    pub fn new(deadline: Instant) -> Self {
        let (started, (elapsed, usual, cheapest, spent, batch)) =
            (Instant::now(), Default::default());
        let whole = deadline.saturating_duration_since(started);
        Self { started, whole, elapsed, usual, cheapest, spent, batch }
    }

    /// Charges the time since the previous batch to that batch's cases.
    pub fn start_batch(&mut self) {
        self.start_batch_at(self.started.elapsed());
    }

    fn start_batch_at(&mut self, elapsed: Duration) {
        let (time, batch) = (elapsed - self.elapsed, std::mem::take(&mut self.batch));
        let (each, is_first) = (time / batch.len().max(1) as u32, self.cheapest.is_none());
        for Class { size, magnitude } in batch {
            // The first case's time is mostly the programs' start.
            if self.is_dear(each) && !is_first {
                self.spent[size] += each;
            }
            // A quick run is believed more than a slow one, which may have included a spot check.
            let usual = self.usual[size][magnitude].get_or_insert(each);
            *usual = if each < *usual { (*usual + 7 * each) / 8 } else { (*usual + each) / 2 };
        }
        self.cheapest = self.usual.iter().flatten().flatten().copied().min();
        self.elapsed = elapsed;
    }

    fn is_dear(&self, time: Duration) -> bool {
        time > MIN_DEAR_TIME && self.cheapest.is_some_and(|it| time > MIN_DEAR_FACTOR * it)
    }

    fn runs_alone(&self, Class { size, magnitude }: Class) -> bool {
        size >= Size::Large as usize
            || self.usual[size][magnitude].is_none_or(|it| self.is_dear(it))
    }

    fn is_affordable(&self, Class { size, magnitude }: Class) -> bool {
        let (classes, share) = (&self.usual[size], self.elapsed.mul_f64(SHARES[size]));
        match classes[magnitude] {
            Some(usual) if self.is_dear(usual) => {
                self.spent[size] <= share && self.elapsed + usual <= self.whole
            }
            Some(_) => true,
            // Larger numbers are no cheaper than smaller ones.
            None if classes[..magnitude].iter().flatten().any(|&it| self.is_dear(it)) => {
                self.spent[size] <= share
            }
            None => {
                self.cheapest.unwrap_or_default() * FIRST_FACTORS[size] <= 2 * share
                    || self.elapsed >= self.whole.mul_f64(LATEST_FIRST_TRIES[size])
            }
        }
    }

    /// Adds a case to the current batch, if there is time for it.
    pub fn admit(&mut self, class: Class) -> Decision {
        if !self.is_affordable(class) {
            Decision::Skip
        } else if self
            .batch
            .first()
            .is_some_and(|&it| self.runs_alone(it) || self.runs_alone(class))
        {
            Decision::NextBatch
        } else {
            self.batch.push(class);
            Decision::Run
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Offers these cases in turn for ten seconds. Each has a size, a largest number and a cost in
    /// microseconds. Returns how often each has run.
    fn runs<const N: usize>(cases: [(Size, i64, u64); N]) -> [u64; N] {
        let whole = Duration::from_secs(10);
        let (mut mix, mut now, mut counts) =
            (Mix { whole, ..Mix::new(Instant::now()) }, Duration::ZERO, [0; N]);
        for (at, &(size, most, cost)) in cases.iter().enumerate().cycle() {
            mix.start_batch_at(now);
            if now >= whole {
                break;
            } else if let Decision::Run = mix.admit(Class::new(size, |it| most > it)) {
                now += Duration::from_micros(cost);
                counts[at] += 1;
            }
        }
        counts
    }

    #[test]
    fn cheap_cases_get_most_of_the_time_whatever_makes_the_others_dear() {
        let [cheap, by_number, large, max] = runs([
            (Size::Small, 5, 200),
            (Size::Small, 900_000_000, 300_000),
            (Size::Large, 0, 50_000),
            (Size::Max, 0, 1_000_000),
        ]);
        assert!(cheap * 200 > 6_000_000, "{cheap}");
        assert!(by_number >= 2 && large >= 15 && max >= 1, "{by_number} {large} {max}");
    }

    #[test]
    fn nothing_is_skipped_among_cases_that_cost_about_the_same() {
        let [small, medium] = runs([(Size::Small, 5, 20_000), (Size::Medium, 500, 60_000)]);
        assert_eq!([small, medium], [125, 125]);
    }

    #[test]
    fn slow_programs_still_meet_the_limits() {
        assert!(runs([(Size::Small, 5, 100_000), (Size::Max, 0, 3_000_000)])[1] >= 1);
    }
}
