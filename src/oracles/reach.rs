//! Learns up to which sizes the reference can answer. A brute force is slow by design, and has short arrays.

use crate::time::Shares;
use std::time::{Duration, Instant};
use twinfall_format::{Format, Maxima};

/// A reference that is not marked as accepted gets this long for a case, plus its time to start and to read the input.
const BASE: Duration = Duration::from_millis(100);
const READING_TIME_PER_BYTE: Duration = Duration::from_nanos(250);
const MAX_START_TIME: Duration = Duration::from_millis(700);
/// On top of that it may use a fifth of the search's time, so that a fast reference gets to the full size.
const EXTRA_TIME_WEIGHTS: [f64; 2] = [1.0, 4.0];
/// A size that it has missed is tried again once it can be given this many times as long.
const RETRY_FACTOR: u32 = 4;

/// A case that the reference did not answer.
struct Miss {
    /// Its values for the names in which it was larger than every answered case.
    maxima: Maxima,
    allowance: Duration,
}

/// All threads share it.
#[derive(Default)]
pub struct Reach {
    /// The greatest value of each name among the answered cases.
    answered: Option<Maxima>,
    /// The same among all valid cases.
    seen: Maxima,
    pub has_left_out: bool,
    misses: Vec<Miss>,
    /// When the first answer came, how long it took, and the account of the extra time since then.
    first_answer: Option<(Instant, Duration, Shares)>,
}

impl Reach {
    pub fn has_answered(&self) -> bool {
        self.answered.is_some()
    }

    /// Whether the reference has answered cases that were as large in each name.
    pub fn covers(&self, maxima: &Maxima) -> bool {
        self.answered.as_ref().is_some_and(|it| maxima.is_within(it))
    }

    pub fn usual_allowance(&self, bytes: usize) -> Duration {
        BASE + self.first_answer.as_ref().map_or(MAX_START_TIME, |it| it.1)
            + READING_TIME_PER_BYTE * bytes as u32
    }

    pub fn allowance(&self, bytes: usize) -> Duration {
        let extra =
            self.first_answer.as_ref().map(|(at, _, shares)| shares.remainder(0, at.elapsed()));
        self.usual_allowance(bytes) + extra.unwrap_or_default()
    }

    /// Whether a case is so near to an earlier miss that the reference would not answer it within `allowance` either.
    pub fn is_beyond(&self, maxima: &Maxima, allowance: Duration) -> bool {
        let answered = self.answered.clone().unwrap_or_default();
        let is_near = |it: &Miss| maxima.is_halfway(&answered, &it.maxima);
        self.misses.iter().any(|it| allowance < it.allowance * RETRY_FACTOR && is_near(it))
    }

    /// Notes how long the reference ran on a batch. `bytes` is the length of the batch's longest input.
    pub fn note_time(&mut self, time: Duration, bytes: usize) {
        let extra = time.saturating_sub(self.usual_allowance(bytes));
        self.first_answer.iter_mut().for_each(|(_, _, shares)| shares.charge(0, extra));
    }

    pub fn note_answer(&mut self, maxima: &Maxima, time: Duration) {
        self.first_answer.get_or_insert_with(|| {
            (Instant::now(), time.min(MAX_START_TIME), Shares::new(EXTRA_TIME_WEIGHTS))
        });
        self.answered.get_or_insert_default().widen(maxima);
        self.seen.widen(maxima);
        self.misses.retain(|it| !it.maxima.is_within(maxima));
    }

    pub fn note_miss(&mut self, maxima: &Maxima, allowance: Duration) {
        let maxima = maxima.beyond(&self.answered.clone().unwrap_or_default());
        self.misses.retain(|it| it.allowance > allowance || !maxima.is_within(&it.maxima));
        self.misses.push(Miss { maxima, allowance });
    }

    /// Notes a valid case that was only run for crashes and limits.
    pub fn note_left_out(&mut self, maxima: &Maxima) {
        self.has_left_out = true;
        self.seen.widen(maxima);
    }

    /// How far answers were compared, and how far the candidate was only run.
    pub fn describe(&self, format: &Format) -> Option<String> {
        let up_to = |maxima| {
            let sizes = Some(format.describe(maxima, &self.seen)).filter(|it| !it.is_empty());
            sizes.map(|sizes| format!(", up to {sizes}")).unwrap_or_default()
        };
        let only_run = "only run for crashes and limits";
        Some(match (self.answered.as_ref().map(up_to), self.has_left_out) {
            (None, false) => return None,
            (None, true) => {
                format!("No answer was compared: the cases{} were {only_run}.", up_to(&self.seen))
            }
            (Some(compared), false) => format!("Answers were compared on every case{compared}."),
            (Some(compared), true) => format!(
                "Answers were compared as far as the reference reached{compared}. The other cases were {only_run}{}.",
                up_to(&self.seen)
            ),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_miss_spares_the_cases_near_it_until_there_is_more_time() {
        let format = Format::parse("N K\n1 <= N, K <= 10^6").unwrap();
        let maxima = |text: &str| format.validate(text.as_bytes()).unwrap();
        let mut reach = Reach::default();
        reach.note_answer(&maxima("10 1000000"), BASE);
        reach.note_miss(&maxima("1000 5"), BASE);
        let cases = ["99 1000000", "100 1", "5000 1"];
        assert_eq!(cases.map(|it| reach.is_beyond(&maxima(it), BASE)), [false, true, true]);
        assert!(!reach.is_beyond(&maxima("5000 1"), BASE * RETRY_FACTOR));
        reach.note_left_out(&maxima("5000 1"));
        assert!(reach.describe(&format).unwrap().contains("reached, up to N = 10. The other"));
        reach.note_answer(&maxima("1000 1"), BASE);
        assert!(!reach.is_beyond(&maxima("5000 1"), BASE));
    }
}
