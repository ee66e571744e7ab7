//! What a reference can afford of a format's cases. A brute force is slow by design, and has short arrays.

use std::time::{Duration, Instant};
use twinfall_format::{Format, Maxima};

/// A reference that nobody vouches for gets this long, and as long as it takes to start and to read.
const BASE: Duration = Duration::from_millis(100);
const PER_BYTE: Duration = Duration::from_nanos(250);
/// Its start is taken to last at most this long.
const LONGEST_START: Duration = Duration::from_millis(700);
/// It may use one part in so many of the time on top of that, so a fast solution gets to the full size.
const SPARE_PARTS: u32 = 5;
/// It is asked again about what it has missed when it can have so many times the time.
const RETRY_FACTOR: u32 = 4;

/// A case that the reference did not answer.
struct Miss {
    /// The names in which it went beyond what had been answered.
    maxima: Maxima,
    allowance: Duration,
}

/// All threads share it.
#[derive(Default)]
pub struct Reach {
    /// Holds every case that was answered.
    answered: Option<Maxima>,
    /// Holds every valid case.
    seen: Maxima,
    pub has_left_out: bool,
    misses: Vec<Miss>,
    /// When the first answer came, and how long that took.
    first_answer: Option<(Instant, Duration)>,
    spare_spent: Duration,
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
        BASE + self.first_answer.map_or(LONGEST_START, |it| it.1) + PER_BYTE * bytes as u32
    }

    pub fn allowance(&self, bytes: usize) -> Duration {
        let spare = self.first_answer.map_or(Duration::ZERO, |it| it.0.elapsed() / SPARE_PARTS);
        self.usual_allowance(bytes) + spare.saturating_sub(self.spare_spent)
    }

    /// Whether a case is so near to a miss that the reference need not try it in this time.
    pub fn spares(&self, maxima: &Maxima, allowance: Duration) -> bool {
        let answered = self.answered.clone().unwrap_or_default();
        let is_near = |it: &Miss| maxima.is_halfway(&answered, &it.maxima);
        self.misses.iter().any(|it| allowance < it.allowance * RETRY_FACTOR && is_near(it))
    }

    /// Is told how long the reference ran on a batch whose longest input had so many bytes.
    pub fn note_time(&mut self, time: Duration, bytes: usize) {
        self.spare_spent += time.saturating_sub(self.usual_allowance(bytes));
    }

    pub fn note_answer(&mut self, maxima: &Maxima, time: Duration) {
        self.first_answer.get_or_insert((Instant::now(), time.min(LONGEST_START)));
        self.answered.get_or_insert_default().widen(maxima);
        self.seen.widen(maxima);
        self.misses.retain(|it| !it.maxima.is_within(maxima));
    }

    pub fn note_miss(&mut self, maxima: &Maxima, allowance: Duration) {
        let maxima = maxima.beyond(&self.answered.clone().unwrap_or_default());
        self.misses.retain(|it| it.allowance > allowance || !maxima.is_within(&it.maxima));
        self.misses.push(Miss { maxima, allowance });
    }

    /// Is told of a valid case whose output is not compared.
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
        assert_eq!(cases.map(|it| reach.spares(&maxima(it), BASE)), [false, true, true]);
        assert!(!reach.spares(&maxima("5000 1"), BASE * RETRY_FACTOR));
        reach.note_left_out(&maxima("5000 1"));
        assert!(reach.describe(&format).unwrap().contains("reached, up to N = 10. The other"));
        reach.note_answer(&maxima("1000 1"), BASE);
        assert!(!reach.spares(&maxima("5000 1"), BASE));
    }
}
