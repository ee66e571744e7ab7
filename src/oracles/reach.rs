//! Learns up to which sizes the reference can answer. A brute force is slow by design, and has short arrays.

use crate::time::Shares;
use std::time::{Duration, Instant};
use twinfall_format::{Format, Maxima};

/// The base of the time limit for one case, for a reference that is not marked as accepted. Its
/// time to start and to read the input is added.
const BASE: Duration = Duration::from_millis(100);
const READING_TIME_PER_BYTE: Duration = Duration::from_nanos(250);
const MAX_START_TIME: Duration = Duration::from_millis(700);
/// The reference may overrun its usual time for a case, so that a fast one gets to the full size.
/// The search's time is split 1 : 4 between those overruns and all other work, so the overruns take
/// at most a fifth of it.
const EXTRA_TIME_WEIGHTS: [f64; 2] = [1.0, 4.0];
/// A size on which the reference gave no answer is tried again once the time allowed for a case has
/// grown by this factor.
const RETRY_FACTOR: u32 = 4;

/// A case that the reference did not answer.
struct Miss {
    /// The case's greatest values, only for the variables (such as `N`) in which it was larger than
    /// every answered case.
    maxima: Maxima,
    allowance: Duration,
}

/// The sizes of the cases that the reference has answered and has failed to answer. All threads
/// share this record.
#[derive(Default)]
pub struct Reach {
    /// The greatest value of each of the format's variables among the answered cases.
    answered: Option<Maxima>,
    /// The greatest value of each variable among all valid cases, answered or not.
    seen: Maxima,
    pub has_left_out: bool,
    misses: Vec<Miss>,
    /// When the first answer came, how long it took, and how much time beyond its usual allowance
    /// the reference has used since then.
    first_answer: Option<(Instant, Duration, Shares)>,
}

impl Reach {
    pub fn has_answered(&self) -> bool {
        self.answered.is_some()
    }

    /// Whether each variable is at most as large as in some case that the reference has answered.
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
                "Answers were compared where the reference gave one in time{compared}. The other cases were {only_run}{}.",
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
        assert!(reach.describe(&format).unwrap().contains("one in time, up to N = 10. The other"));
        reach.note_answer(&maxima("1000 1"), BASE);
        assert!(!reach.is_beyond(&maxima("5000 1"), BASE));
    }
}
