//! Decides which of a format's cases a timed search skips, so that cheap cases get most of the time.
//!
//! A case's cost is predicted from earlier cases of its *class*: those of the same size whose largest
//! number has about as many digits. For example, if the reference counts up to N, then the small
//! cases with N near 10^9 are dear, and the other small cases are cheap.

use parking_lot::Mutex;
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};
use twinfall_core::choice::Size;
use twinfall_exec::Program;

const SIZES: usize = Size::Max as usize + 1;
/// Cases whose largest numbers lie between the same two of these are in one class.
const MAGNITUDES: [i64; 5] = [30, 1000, 30_000, 1_000_000, 1_000_000_000];
/// A class is dear if its cases take longer than this, and this many times as long as the cheapest.
const MIN_DEAR_TIME: Duration = Duration::from_millis(1);
const MIN_DEAR_FACTOR: u32 = 4;
/// The part of the time that the dear cases of each size may take, from small to maximal.
const SHARES: [f64; SIZES] = [0.05, 0.07, 0.08, 0.12];
/// After this many cases have passed, one more small case seldom finds anything. So the two largest
/// sizes then get this many times their share.
const MANY_CASES: u64 = 25_000;
const LATE_FACTOR: f64 = 2.5;
/// A size that has not run yet is expected to take this many times as long as the cheapest class.
const FIRST_FACTORS: [u32; SIZES] = [0, 0, 100, 1000];
/// However slow the programs are, each size is tried once this part of the time has passed.
const LATEST_FIRST_TRIES: [f64; SIZES] = [0.0, 0.0, 0.1, 0.25];

#[derive(Clone, Copy)]
pub struct Class {
    size: usize,
    magnitude: usize,
    /// The case has a zero or the like that no sample has. A program may never end on it.
    is_odd: bool,
}

impl Class {
    /// The class of a large case, which is known before the case is made.
    pub fn of_size(size: Size) -> Self {
        Self { size: size as usize, magnitude: 0, is_odd: false }
    }

    /// `has_more_than` says whether the case has a number above a bound.
    pub fn new(size: Size, is_odd: bool, has_more_than: impl Fn(i64) -> bool) -> Self {
        let magnitude = MAGNITUDES.iter().take_while(|&&it| has_more_than(it)).count();
        Self { size: size as usize, magnitude, is_odd }
    }
}

pub enum Decision {
    Run,
    Skip,
    /// The case must be timed apart from those that are in the batch already.
    NextBatch,
}

/// The number of a class's cases that have run, and their time in all.
#[derive(Clone, Copy, Default)]
struct Timing {
    cases: u32,
    time: Duration,
}

impl Timing {
    fn mean(self) -> Option<Duration> {
        self.time.checked_div(self.cases)
    }
}

/// One thread's account of the time that its cases took, with all the programs that ran on them.
#[derive(Default)]
pub struct Mix {
    /// The time that this search has had up to the current batch.
    elapsed: Duration,
    /// What `elapsed` would be at the search's deadline.
    whole: Duration,
    /// By oddness, size and magnitude.
    timings: [[[Timing; MAGNITUDES.len() + 1]; SIZES]; 2],
    /// The mean time of the cheapest class.
    cheapest: Option<Duration>,
    /// What the dear cases of each size have taken in all.
    spent: [Duration; SIZES],
    cases: u64,
    batch: Vec<Class>,
}

/// The accounts of searches that wait for their next turn, each with its candidate. A new account
/// would pay again to learn what is dear.
#[derive(Default)]
pub struct IdleMixes(Mutex<Vec<(Weak<Program>, Mix)>>);

/// Keeps a [`Mix`] for one thread during one turn.
pub struct Timer {
    idle: Arc<IdleMixes>,
    candidate: Weak<Program>,
    /// The account, and when its current batch began. `None` unless `--time` ends the search.
    running: Option<(Mix, Instant)>,
}

impl Timer {
    pub fn new(idle: &Arc<IdleMixes>, candidate: &Arc<Program>) -> Self {
        Self { idle: Arc::clone(idle), candidate: Arc::downgrade(candidate), running: None }
    }

    pub fn start(&mut self, deadline: Instant) {
        self.running.get_or_insert_with(|| {
            let (mut idle, now) = (self.idle.0.lock(), Instant::now());
            idle.retain(|it| it.0.strong_count() > 0);
            let own = idle.iter().position(|it| it.0.ptr_eq(&self.candidate));
            let mix = own.map(|at| idle.swap_remove(at).1).unwrap_or_default();
            (Mix { whole: mix.elapsed + deadline.saturating_duration_since(now), ..mix }, now)
        });
    }

    /// Charges the time since the previous batch to that batch's cases, and returns the account.
    pub fn next_batch(&mut self) -> Option<&mut Mix> {
        let (mix, since) = self.running.as_mut()?;
        let now = Instant::now();
        mix.end_batch(now - std::mem::replace(since, now));
        Some(mix)
    }
}

impl Drop for Timer {
    fn drop(&mut self) {
        self.next_batch();
        self.idle.0.lock().extend(self.running.take().map(|it| (self.candidate.clone(), it.0)));
    }
}

impl Mix {
    fn end_batch(&mut self, time: Duration) {
        let mut batch = std::mem::take(&mut self.batch);
        batch.sort_by_key(|it| (it.is_odd, it.magnitude, it.size));
        let (each, mut left) = (time / batch.len().max(1) as u32, time);
        // A slow batch mostly has a single slow case, and that is likeliest to be odd or to have the largest numbers.
        let usual = self.cheapest.filter(|_| self.is_dear(each)).unwrap_or(each);
        for (at, &Class { size, magnitude, is_odd }) in batch.iter().enumerate() {
            let own = if at + 1 == batch.len() { left } else { usual };
            left -= own;
            if self.is_dear(own) {
                self.spent[size] += own;
            }
            let timing = &mut self.timings[usize::from(is_odd)][size][magnitude];
            *timing = Timing { cases: timing.cases.saturating_add(1), time: timing.time + own };
        }
        self.cheapest = self.timings.iter().flatten().flatten().filter_map(|it| it.mean()).min();
        self.elapsed += time;
        self.cases += batch.len() as u64;
    }

    fn is_dear(&self, time: Duration) -> bool {
        time > MIN_DEAR_TIME && self.cheapest.is_some_and(|it| time > MIN_DEAR_FACTOR * it)
    }

    fn runs_alone(&self, Class { size, magnitude, is_odd }: Class) -> bool {
        size >= Size::Large as usize
            || self.timings[usize::from(is_odd)][size][magnitude]
                .mean()
                .is_none_or(|it| self.is_dear(it))
    }

    /// The time that the dear cases of a size may have taken by now.
    fn share(&self, size: usize) -> Duration {
        let is_raised = size >= Size::Large as usize && self.cases >= MANY_CASES;
        self.elapsed.mul_f64(SHARES[size] * if is_raised { LATE_FACTOR } else { 1.0 })
    }

    fn is_affordable(&self, Class { size, magnitude, is_odd }: Class) -> bool {
        let (classes, share) =
            (self.timings[usize::from(is_odd)][size].map(Timing::mean), self.share(size));
        match classes[magnitude] {
            // No case is smaller, so what looks dear here is the programs' start.
            _ if (size, magnitude, is_odd) == (0, 0, false) => true,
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
            (Mix { whole, ..Mix::default() }, Duration::ZERO, [0; N]);
        for (at, &(size, most, cost)) in cases.iter().enumerate().cycle() {
            mix.end_batch(now - mix.elapsed);
            if now >= whole {
                break;
            } else if let Decision::Run = mix.admit(Class::new(size, false, |it| most > it)) {
                now += Duration::from_micros(cost);
                counts[at] += 1;
            }
        }
        counts
    }

    #[test]
    fn cheap_cases_get_most_of_the_time_whatever_makes_the_others_dear() {
        let [cheap, by_number, large, max] = runs([
            (Size::Small, 5, 500),
            (Size::Small, 900_000_000, 300_000),
            (Size::Large, 0, 50_000),
            (Size::Max, 0, 1_000_000),
        ]);
        assert!(cheap * 500 > 6_000_000, "{cheap}");
        assert!(by_number >= 2 && large >= 15 && max >= 1, "{by_number} {large} {max}");
    }

    #[test]
    fn large_cases_get_more_time_once_many_small_ones_have_passed() {
        let large = |micros| runs([(Size::Small, 5, micros), (Size::Large, 0, 50_000)])[1];
        assert!(large(50) > 2 * large(1000));
    }

    #[test]
    fn nothing_is_skipped_among_cases_that_cost_about_the_same() {
        let [small, medium] = runs([(Size::Small, 5, 20_000), (Size::Medium, 500, 60_000)]);
        assert_eq!([small, medium], [125, 125]);
    }

    #[test]
    fn a_slow_batch_is_charged_to_its_odd_case() {
        let mut mix = Mix { whole: Duration::from_secs(10), ..Mix::default() };
        let [plain, odd] = [false, true].map(|it| Class::new(Size::Small, it, |_| false));
        for (batch, micros) in [(vec![plain, odd], 200), (vec![odd, plain, plain], 100_000)] {
            mix.batch = batch;
            mix.end_batch(Duration::from_micros(micros));
        }
        assert!(matches!([odd, plain].map(|it| mix.admit(it)), [Decision::Skip, Decision::Run]));
        assert!(!mix.runs_alone(plain));
    }

    #[test]
    fn slow_programs_still_meet_the_limits() {
        assert!(runs([(Size::Small, 5, 100_000), (Size::Max, 0, 3_000_000)])[1] >= 1);
    }
}
