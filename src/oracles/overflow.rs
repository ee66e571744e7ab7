//! Recognizes an overflow or a too small "infinity" from the numbers in an input and in two outputs.

use twinfall_core::text::{number, words};
use twinfall_format::constants_in;

/// A brute force is trusted on an input whose numbers are all within this.
pub const MAX_TRUSTED_NUMBER: f64 = 1e4;
/// A constant from this size on is taken for an infinity, wherever else it occurs.
const SURE_INFINITY: i128 = 100_000;
const MIN_INFINITY: i128 = 99;
/// A negative number down to this is a likelier true answer than its unsigned twin near 2^32.
const MAX_LIKELY_NEGATIVE: u128 = 1 << 30;
const UNSIGNED_WORDS: [&str; 7] = ["unsigned", "uint", "size_t", "size()", "u32", "u64", "usize"];

/// Two whole numbers that are relatively this near differ as rounding in floating point does.
const MAX_ROUNDING_ERROR: f64 = 1e-9;
const FLOATING_WORDS: [&str; 9] =
    ["double", "float", "Double", "f64", "sqrt(", "Math.pow", "**0.5", "**.5", "log("];

/// A program's source, and the word that it printed where two outputs first differ.
#[derive(Clone, Copy)]
pub struct Printed<'a> {
    pub source: &'a str,
    pub word: &'a [u8],
}

pub fn first_difference<'a>(a: &'a [u8], b: &'a [u8]) -> Option<(&'a [u8], &'a [u8])> {
    words(a).zip(words(b)).find(|(a, b)| a != b)
}

pub fn integer(word: &[u8]) -> Option<i128> {
    str::from_utf8(word).ok()?.parse().ok()
}

/// The lowest 64 bits of an integer of any length.
fn low_bits(word: &[u8]) -> Option<u64> {
    let digits = word.strip_prefix(b"-").unwrap_or(word);
    let add = |sum: u64, &digit: &u8| {
        Some(sum.wrapping_mul(10).wrapping_add(char::from(digit).to_digit(10)?.into()))
    };
    let bits = digits.iter().try_fold(0, add)?;
    Some(if digits.len() < word.len() { bits.wrapping_neg() } else { bits })
}

/// The width of the integer type in which `whole` would turn into `kept`.
fn width_that_cuts(whole: &[u8], kept: &[u8]) -> Option<u32> {
    let (bits, number) = (low_bits(whole)?, integer(kept)?);
    let cuts: [(u32, i128); 4] = [
        (32, (bits as i32).into()),
        (32, (bits as u32).into()),
        (64, (bits as i64).into()),
        (64, bits.into()),
    ];
    cuts.into_iter().find(|it| it.1 == number && integer(whole) != Some(number)).map(|it| it.0)
}

/// If `own` printed the other program's number cut to 32 or 64 bits, returns that width.
pub fn wrapped_width(own: Printed<'_>, other: Printed<'_>) -> Option<u32> {
    let width = width_that_cuts(other.word, own.word)?;
    if width_that_cuts(own.word, other.word).is_none() {
        return Some(width);
    }
    // -1 and 4294967295 are each the other cut to 32 bits, so one is signed and one unsigned. The
    // unsigned one is wrong only if its program has such a type, and the negative one is plausible.
    let is_negative = own.word.starts_with(b"-");
    let (negative, positive) = if is_negative { (own, other) } else { (other, own) };
    let is_unsigned_wrong = UNSIGNED_WORDS.iter().any(|it| positive.source.contains(it))
        && integer(negative.word)?.unsigned_abs() <= MAX_LIKELY_NEGATIVE;
    (is_negative != is_unsigned_wrong).then_some(width)
}

/// Whether `own` is a large negative number, although the other program's is positive and `texts`,
/// the input and the samples, have no negative number at all. That is what is left of an overflow
/// after a division or a remainder.
pub fn is_unexpectedly_negative<'a>(
    own: Printed<'_>,
    other: Printed<'_>,
    mut texts: impl Iterator<Item = &'a [u8]>,
) -> bool {
    let has_negative =
        |text| words(text).any(|it| it != b"-1" && number(it).is_some_and(|it| it < 0.0));
    integer(own.word).is_some_and(|it| it < -(MAX_TRUSTED_NUMBER as i128))
        && integer(other.word).is_some_and(|it| it > 0)
        && !texts.any(has_negative)
}

fn uses_floating_point(source: &str) -> bool {
    let is_python = source.contains("print(") && !source.contains(';');
    let source = source.replace(' ', "").replace("//", "").replace("isqrt(", "");
    // `float("inf")` is only a large number.
    let source = source.replace("float(\"", "").replace("float('", "");
    FLOATING_WORDS.iter().any(|it| source.contains(it)) || (is_python && source.contains('/'))
}

/// Whether two large whole numbers differ only in their last digits, and `own` alone comes from a
/// program that computes in floating point.
pub fn is_rounded(own: Printed<'_>, other: Printed<'_>) -> bool {
    let numbers = integer(own.word).zip(integer(other.word));
    numbers.is_some_and(|(a, b)| {
        (a.abs_diff(b) as f64) <= b.unsigned_abs() as f64 * MAX_ROUNDING_ERROR
    }) && uses_floating_point(own.source)
        && !uses_floating_point(other.source)
}

/// Whether a word is the least or the greatest value of a machine type, or is not a finite number.
pub fn is_limit_of_type(word: &[u8]) -> bool {
    let limits: [i128; 6] = [
        i32::MIN.into(),
        i32::MAX.into(),
        u32::MAX.into(),
        i64::MIN.into(),
        i64::MAX.into(),
        u64::MAX.into(),
    ];
    let is_limit = |it: i128| limits.contains(&it) || limits[1] == -it || limits[4] == -it;
    let name = word.strip_prefix(b"-").unwrap_or(word);
    integer(word).is_some_and(is_limit)
        || ["inf", "nan"].iter().any(|it| name.eq_ignore_ascii_case(it.as_bytes()))
}

/// Whether `own` is the limit of a machine type, and the other program's number lies beyond it.
pub fn stops_at_limit(own: Printed<'_>, other: Printed<'_>) -> bool {
    let numbers = integer(own.word).zip(integer(other.word));
    is_limit_of_type(own.word)
        && numbers.is_some_and(|(own, other)| if own < 0 { other < own } else { other > own })
}

/// Whether a program printed a constant of its own source that looks like its infinity.
pub fn is_own_infinity(own: Printed<'_>, other_source: &str, input: &[u8]) -> bool {
    let Some(value) = number(own.word).map(f64::abs).filter(|it| it.fract() == 0.0) else {
        return false;
    };
    let value = integer(own.word).map_or(value as i128, i128::abs);
    let has = |source| constants_in(source).into_iter().any(|it| i128::from(it) == value);
    // A smaller constant that the input or the other program has too is more likely the problem's own.
    let is_only_here = || !has(other_source) && !words(input).any(|it| it == own.word);
    has(own.source) && (value >= SURE_INFINITY || (value >= MIN_INFINITY && is_only_here()))
}

/// Whether a text has a number above [`MAX_TRUSTED_NUMBER`]. It is for texts that have no format. A
/// row of zeros and ones is no number if the text gives its length, or if `samples` have such rows.
pub fn has_large_number<'a>(text: &[u8], mut samples: impl Iterator<Item = &'a [u8]>) -> bool {
    let is_binary = |word: &[u8]| word.iter().all(|it| b"01".contains(it));
    let is_row = |word: &[u8]| {
        let is_power_of_ten = word[1..].iter().all(|&it| it == b'0');
        is_binary(word)
            && word.len() > 1
            && (word[0] == b'0' || (word.len() > 3 && !is_power_of_ten))
    };
    let has_rows = samples.any(|it| words(it).any(is_row))
        || words(text).any(|it| it.len() > 1 && it[0] == b'0' && is_binary(it));
    let has_length =
        |word: &[u8]| words(text).take(3).any(|it| integer(it) == Some(word.len() as i128));
    let is_large = |word: &[u8]| number(word).is_some_and(|it| it.abs() > MAX_TRUSTED_NUMBER);
    words(text).any(|it| is_large(it) && !(is_binary(it) && (has_rows || has_length(it))))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn printed<'a>(source: &'a str, word: &'a str) -> Printed<'a> {
        Printed { source, word: word.as_bytes() }
    }

    #[test]
    fn of_two_numbers_with_the_same_low_bits_at_most_one_has_wrapped() {
        for (wrong, source, right, width) in [
            ("-2147483648", "int", "2147483648", 32),
            ("5", "int", "4294967301", 32),
            ("4294967295", "unsigned a", "-1", 32),
            ("-1", "int", "4294967295", 32),
            ("18446744073709551614", "v.size() - 3", "-2", 64),
            ("-4249290049419214848", "long", "51090942171709440000", 64),
            ("0", "long", "340282366920938463463374607431768211456", 32),
        ] {
            let (wrong, right) = (printed(source, wrong), printed("", right));
            assert_eq!(
                [wrapped_width(wrong, right), wrapped_width(right, wrong)],
                [Some(width), None]
            );
        }
        for (a, b) in [("5", "6"), ("5", "05"), ("0", "x"), ("1.5", "4294967297.5")] {
            assert_eq!(wrapped_width(printed("", a), printed("", b)), None);
        }
    }

    #[test]
    fn an_answer_that_is_a_limit_or_the_programs_own_infinity_is_recognized() {
        let limits = ["2147483647", "-9223372036854775808", "inf", "2147483648", "-1"];
        assert_eq!(
            limits.map(|it| is_limit_of_type(it.as_bytes())),
            [true, true, true, false, false]
        );
        let is_infinity = |source, word, other, input: &str| {
            is_own_infinity(printed(source, word), other, input.as_bytes())
        };
        assert!(is_infinity("best = 10**9", "1000000000", "10**9", "1000000000"));
        assert!(
            is_infinity("best = -1e18", "-1e+18", "", "")
                && is_infinity("m = 999", "999", "", "1000")
        );
        assert!(
            !is_infinity("p = 100", "100", "p = 100", "")
                && !is_infinity("m = 999", "999", "", "999")
        );
        assert!(
            !is_infinity("print(-1)", "-1", "", "") && !is_infinity("10**9", "1000000001", "", "")
        );
    }

    #[test]
    fn a_limit_counts_only_if_the_other_number_is_beyond_it() {
        let stops = |own, other| stops_at_limit(printed("", own), printed("", other));
        assert!(stops("-2147483648", "-2147483649") && stops("2147483647", "3000000000"));
        assert!(!stops("2147483647", "2147483646") && !stops("-2147483648", "3000000000"));
        assert!(!stops("1000000000", "1000000001"));
    }

    #[test]
    fn a_negative_number_points_at_an_overflow_only_in_a_problem_without_any() {
        let is_sign = |own, other, text: &str| {
            is_unexpectedly_negative(
                printed("", own),
                printed("", other),
                [text.as_bytes()].into_iter(),
            )
        };
        assert!(is_sign("-147479001", "147488267", "5 -1"));
        assert!(!is_sign("-147479001", "147488267", "5 -3"));
        assert!(!is_sign("-7", "7", "5") && !is_sign("-147479001", "-5", "5"));
    }

    #[test]
    fn of_two_nearly_equal_integers_the_one_from_floating_point_is_rounded() {
        let exact = printed("print(a // b, isqrt(n), float('inf'))", "269128937220");
        let divided = printed("print(int(a / b))", "269128937219");
        assert!(is_rounded(divided, exact) && !is_rounded(exact, divided));
        assert!(!is_rounded(divided, printed("double x;", "269128937220")));
        assert!(!is_rounded(printed("print(a / b)", "41"), printed("", "42")));
    }

    #[test]
    fn a_row_of_bits_is_no_large_number() {
        let is_large = |text: &str, sample: &str| {
            has_large_number(text.as_bytes(), [sample.as_bytes()].into_iter())
        };
        assert!(
            is_large("1\n1000000001\n", "1\n10000")
                && is_large("-10001", "")
                && is_large("2e9", "")
        );
        assert!(!is_large("10000 -10000 abc", "") && !is_large("6\n110101\n", ""));
        assert!(!is_large("110101", "1011") && !is_large("110101\n010101", ""));
    }
}
