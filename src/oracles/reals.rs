//! Compares real numbers in outputs when the problem states no tolerance.

use twinfall_core::text::{number, words};

/// Every judge accepts a difference this small.
pub const ALWAYS_ACCEPTED: f64 = 1e-9;
/// Judges seldom accept a greater difference.
const SOMETIMES_ACCEPTED: f64 = 1e-4;

/// How many digits a word has after its decimal point. `None` unless it is a number with such a point.
pub fn decimals(word: &[u8]) -> Option<usize> {
    let point = word.iter().position(|&it| it == b'.').filter(|_| number(word).is_some())?;
    Some(word[point + 1..].iter().take_while(|it| it.is_ascii_digit()).count()).filter(|&it| it > 0)
}

/// The most digits after the point that any of these answers has. `None` if none has a real number.
pub fn most_decimals<'a>(answers: impl Iterator<Item = &'a [u8]>) -> Option<usize> {
    answers.flat_map(words).filter_map(decimals).max()
}

/// The difference of two numbers, relative to the expected one if that is above 1.
pub fn error(expected: &[u8], actual: &[u8]) -> Option<f64> {
    let expected = number(expected)?;
    Some((expected - number(actual)?).abs() / expected.abs().max(1.0))
}

/// Whether two words are the same real number for any judge. Two integers must be equal.
pub fn is_surely_near(expected: &[u8], actual: &[u8]) -> bool {
    let is_integer = |word: &[u8]| word.iter().all(|it| it.is_ascii_digit() || *it == b'-');
    let is_zero = |word| number(word) == Some(0.0);
    (!(is_integer(expected) && is_integer(actual)) || (is_zero(expected) && is_zero(actual)))
        && error(expected, actual).is_some_and(|it| it <= ALWAYS_ACCEPTED)
}

/// Whether some judge would accept `actual`, if the samples' answers have this many decimals.
pub fn may_be_near(expected: &[u8], actual: &[u8], sample_decimals: Option<usize>) -> bool {
    let half_digit = sample_decimals.map_or(0.0, |it| 0.5 * 0.1_f64.powi(it.min(30) as i32));
    let distance = number(expected).zip(number(actual)).map(|(a, b)| (a - b).abs());
    error(expected, actual).is_some_and(|it| it <= SOMETIMES_ACCEPTED + ALWAYS_ACCEPTED)
        || distance.is_some_and(|it| it <= half_digit + ALWAYS_ACCEPTED)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_difference_passes_is_doubted_or_fails_by_its_size() {
        for (expected, actual, is_sure, may_be) in [
            ("1.000000000", "1.0", true, true),
            ("2", "2.0000000001", true, true),
            ("0", "-0", true, true),
            ("5e12", "5000000000001.0", true, true),
            ("5000000000000", "5000000000001", false, true),
            ("0.333333333", "0.333333", false, true),
            ("3.14", "3.144", false, true),
            ("3.14", "3.15", false, false),
            ("1.5", "nan", false, false),
        ] {
            let (a, b) = (expected.as_bytes(), actual.as_bytes());
            assert_eq!(
                (is_surely_near(a, b), may_be_near(a, b, Some(2))),
                (is_sure, may_be),
                "{actual}"
            );
        }
        let most = |answer: &str| most_decimals([answer.as_bytes()].into_iter());
        assert_eq!(["2.5 0.125e3", "7 1.2.3 a.5 4."].map(most), [Some(3), None]);
    }
}
