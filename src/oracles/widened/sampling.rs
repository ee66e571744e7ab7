//! Chooses the cases of a search on which the widened build runs, and learns whether to believe it.
//!
//! An overflow needs large numbers or a long input, and a search has few cases of the largest kinds.
//! So cases are put in classes by their [`Size`]. The first cases of each class are all checked, and
//! later ones only in part.

use std::collections::HashMap;
use std::time::Duration;
use twinfall_core::log;
use twinfall_core::text::words;
use twinfall_exec::Widening;

/// This many cases of each class are checked before any is skipped.
const FIRST_CASES: u64 = 16;
/// Of the later cases, one in this many is checked.
const STRIDE: u64 = 4;
/// The widened build's runs may take this part of the search's time, and this much more.
const MAX_SHARE: f64 = 0.25;
const EXTRA_TIME: Duration = Duration::from_secs(1);
/// Numbers with this many digits or more are all in one class.
const MAX_DIGITS: usize = 19;
/// A case within both of these is taken to be too small for an overflow that is not intended.
const MAX_SMALL_DIGITS: usize = 4;
const MAX_SMALL_BYTES: usize = 100;
/// C and C++ are rewritten with no knowledge of types, which may change their meaning. So their build
/// is believed only once it has agreed on this many cases. By then, a flaw has mostly shown on a
/// small one.
const MIN_AGREEMENTS_IN_C: u64 = 20;

/// The length of an input, and the digits of the longest numbers in it and in its output.
#[derive(Clone, Copy)]
pub struct Size {
    bytes: usize,
    digits: [usize; 2],
}

impl Size {
    pub fn of(input: &[u8], output: &[u8]) -> Self {
        let digits = |word: &[u8]| {
            let unsigned = word.strip_prefix(b"-").unwrap_or(word);
            unsigned.iter().take_while(|it| it.is_ascii_digit()).count()
        };
        let most_digits = |text| words(text).map(digits).max().unwrap_or(0);
        Self { bytes: input.len(), digits: [input, output].map(most_digits) }
    }

    pub fn is_small(self) -> bool {
        self.bytes <= MAX_SMALL_BYTES && self.digits.iter().all(|&it| it <= MAX_SMALL_DIGITS)
    }

    fn class(self) -> Class {
        (self.bytes.max(1).ilog(4), self.digits.map(|it| it.min(MAX_DIGITS) / 2))
    }
}

type Class = (u32, [usize; 2]);

/// How the widened build's output compares with the candidate's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Agreement {
    Same,
    Differs,
    /// The cause is likelier an overflow that is intended, or a flaw of the rewriting, than a bug.
    DiffersOnSmallCase,
}

#[derive(Default)]
pub struct Sampling {
    seen: HashMap<Class, u64>,
    spent: Duration,
    /// The builds must agree this many more times before a difference counts.
    missing_agreements: u64,
    is_discredited: bool,
}

impl Sampling {
    pub fn new(widening: Widening) -> Self {
        let is_c = widening == Widening::LongInC;
        Self { missing_agreements: if is_c { MIN_AGREEMENTS_IN_C } else { 0 }, ..Self::default() }
    }

    /// Whether to check a case of this size, after the search has run for `elapsed`.
    pub fn takes(&mut self, size: Size, elapsed: Duration) -> bool {
        if self.is_discredited || self.spent > EXTRA_TIME + elapsed.mul_f64(MAX_SHARE) {
            return false;
        }
        let seen = self.seen.entry(size.class()).or_default();
        *seen += 1;
        *seen <= FIRST_CASES || seen.is_multiple_of(STRIDE)
    }

    pub fn charge(&mut self, time: Duration) {
        self.spent += time;
    }

    /// Records a comparison, and says whether it speaks against the candidate.
    pub fn believes(&mut self, agreement: Agreement) -> bool {
        match agreement {
            Agreement::Same => self.missing_agreements = self.missing_agreements.saturating_sub(1),
            Agreement::DiffersOnSmallCase => self.discredit("it differs on a small case"),
            Agreement::Differs => return self.missing_agreements == 0 && !self.is_discredited,
        }
        false
    }

    pub fn discredit(&mut self, reason: &str) {
        log!("the widened build is no longer used, since {reason}");
        self.is_discredited = true;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn size(input: &str, output: &str) -> Size {
        Size::of(input.as_bytes(), output.as_bytes())
    }

    #[test]
    fn a_rare_kind_of_case_is_checked_however_many_others_came_before() {
        let mut sampling = Sampling::default();
        let mut takes = |input, output| sampling.takes(size(input, output), Duration::ZERO);
        assert_eq!((0..416).filter(|_| takes("3 5", "8")).count(), 116);
        let long = "3 5 ".repeat(1000);
        for (input, output) in [("3 1000000000", "8"), ("3 5", "-2147483648"), (&long, "8")] {
            assert!((0..FIRST_CASES).all(|_| takes(input, output)));
            assert!(!size(input, output).is_small());
        }
        assert!(size("-9999 0.123456789", "Yes").is_small());
    }

    #[test]
    fn a_slow_build_waits_until_the_search_has_had_its_time() {
        let mut sampling = Sampling::default();
        sampling.charge(Duration::from_secs(2));
        let takes = |seconds| sampling.takes(size("1", "1"), Duration::from_secs(seconds));
        assert_eq!([3, 5].map(takes), [false, true]);
    }

    #[test]
    fn a_difference_counts_after_some_agreements_and_until_one_is_on_a_small_case() {
        assert!(Sampling::new(Widening::LongInJava).believes(Agreement::Differs));
        let mut sampling = Sampling::new(Widening::LongInC);
        assert!(!sampling.believes(Agreement::Differs));
        assert!(!(0..MIN_AGREEMENTS_IN_C).any(|_| sampling.believes(Agreement::Same)));
        assert!(sampling.believes(Agreement::Differs));
        assert!(!sampling.believes(Agreement::DiffersOnSmallCase));
        assert!(!sampling.believes(Agreement::Differs));
        assert!(!sampling.takes(size("1", "1"), Duration::ZERO));
    }
}
