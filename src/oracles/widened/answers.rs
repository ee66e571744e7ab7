//! Compares two outputs of which neither is known to be right, so real numbers get much room.

use crate::oracles::judges::Judges;
use crate::oracles::reals::{decimals, may_be_near};
use twinfall_core::text::words;

/// Whether a judge may take two words for the same. Real numbers may differ in their last digit.
pub fn is_same_word(judges: &Judges, a: &[u8], b: &[u8]) -> bool {
    let are_reals = judges.sample_decimals.is_some() || decimals(a).or(decimals(b)).is_some();
    a == b
        || are_reals && may_be_near(a, b, judges.sample_decimals.map(|it| it - 1))
        || judges.comparison.accepts(judges.tolerance, a, b)
}

pub fn is_same_answer(judges: &Judges, expected: &[u8], actual: &[u8]) -> bool {
    expected == actual
        || words(expected).count() == words(actual).count()
            && words(expected).zip(words(actual)).all(|(a, b)| is_same_word(judges, a, b))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn real_numbers_may_differ_a_little_and_integers_not_at_all() {
        let is_same = |sample_decimals, a: &str, b: &str| {
            let judges = Judges { sample_decimals, ..Judges::default() };
            is_same_answer(&judges, a.as_bytes(), b.as_bytes())
        };
        assert!(is_same(None, "1 0.30000000000000004", "1\n0.3\n"));
        assert!(is_same(Some(2), "2.67", "2.68") && !is_same(Some(2), "2.67", "2.77"));
        assert!(!is_same(None, "1000000000000000001", "1000000000000000000"));
        assert!(!is_same(None, "1 2", "1"));
    }
}
