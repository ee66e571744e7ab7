//! Divides a search's time so that a search that finds nothing ends on time, explanation included.

use std::time::{Duration, Instant};
use twinfall_core::error::{Error, Result};
use twinfall_core::interrupt;

/// Copies of the samples, and a format that is still being learned, are tried after this fraction of
/// the time. They take time from learning and from the recipes, which are enough for most programs.
const PART_BEFORE_FALLBACK: f64 = 0.25;
/// The slowest input so far is explained when this fraction of the time is left, or this much if
/// that is less. The search then goes on with the time that the explanation has not needed.
const PART_FOR_EXPLAINING: f64 = 0.2;
const MAX_TIME_FOR_EXPLAINING: Duration = Duration::from_secs(10);
/// Work that is under way when the time is up may go on for this long.
const MAX_OVERTIME: Duration = Duration::from_millis(600);

/// Each is `None` if the search has no time limit.
#[derive(Clone, Copy)]
pub struct Deadlines {
    pub fallback: Option<Instant>,
    pub explain: Option<Instant>,
    /// No more inputs are tried.
    pub end: Option<Instant>,
    /// A run that is still going is stopped, unless it is expected to break a limit.
    pub cut_off: Option<Instant>,
}

impl Deadlines {
    pub fn new(now: Instant, end: Option<Instant>) -> Self {
        let explain = end.map(|end| {
            let part = end.saturating_duration_since(now).mul_f64(PART_FOR_EXPLAINING);
            end - part.min(MAX_TIME_FOR_EXPLAINING)
        });
        let fallback =
            end.map(|it| now + it.saturating_duration_since(now).mul_f64(PART_BEFORE_FALLBACK));
        Self { fallback, explain, end, cut_off: end.and_then(|it| it.checked_add(MAX_OVERTIME)) }
    }
}

/// The moment at which this fraction of the time from now until `deadline` has passed.
pub fn after_part(deadline: Instant, part: f64) -> Instant {
    let now = Instant::now();
    now + deadline.saturating_duration_since(now).mul_f64(part)
}

/// Runs `work`, and gives `None` if the deadline or an interrupt stops it.
pub fn until<T>(deadline: Option<Instant>, work: impl FnOnce() -> Result<T>) -> Result<Option<T>> {
    let unless_late = || if interrupt::requested() { Err(Error::Interrupted) } else { work() };
    match interrupt::with_deadline(deadline, unless_late) {
        Err(Error::Interrupted) => Ok(None),
        result => result.map(Some),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_explanation_is_within_the_time_and_all_ends_within_a_second_after_it() {
        let now = Instant::now();
        for (seconds, explained_at) in [(0, 0), (10, 8), (3600, 3590)] {
            let end = now + Duration::from_secs(seconds);
            let deadlines = Deadlines::new(now, Some(end));
            assert_eq!(deadlines.explain, Some(now + Duration::from_secs(explained_at)));
            assert!(deadlines.cut_off.unwrap() < end + Duration::from_secs(1));
        }
    }

    #[test]
    fn late_work_is_not_started_and_a_fault_is_not_taken_for_lateness() {
        assert_eq!(until(Some(Instant::now()), || Ok(1)).unwrap(), None);
        assert_eq!(until(None, || Ok(1)).unwrap(), Some(1));
        assert!(until::<()>(None, || Err(Error::usage("broken"))).is_err());
    }
}
