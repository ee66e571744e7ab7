//! Recognizes an output that a judge may accept although it is not the answer, from the two texts alone.

use super::Comparison;
use super::function::WRITE_CHECKER;
use super::judges::Judges;
use super::reals::{decimals, error, may_be_near};
use super::witness::AnswerForm;
use crate::evidence::{Cause, Opinion};
use twinfall_core::text::words;

/// A source with one of these words computes with real numbers.
const REAL_TYPES: [&str; 4] = ["double", "float", "f64", "Double"];
/// A source with one of these prints a real number, although that may come out as `1`.
const REAL_FORMATS: [&str; 4] = ["%.", ":.", "setprecision", "precision("];

/// The doubt about two outputs that differ only in rounding, spacing or the case of letters.
pub fn about_notation(judges: &Judges, answer: &[u8], output: &[u8]) -> Option<Opinion> {
    if judges.has_unique_answers || words(answer).count() != words(output).count() {
        return None;
    }
    // Without a sample's answer, `2.000` for `2` is a bug only if the reference has no real numbers.
    let may_print_reals = judges.sample_decimals.is_some()
        || REAL_FORMATS.iter().any(|it| judges.reference_source().contains(it))
        || (judges.samples.is_empty()
            && REAL_TYPES.iter().any(|it| judges.reference_source().contains(it)));
    let (mut has_other_case, mut has_padding, mut worst_error) = (false, false, None::<f64>);
    for (a, b) in words(answer).zip(words(output)) {
        if judges.comparison.accepts(judges.tolerance, a, b) || judges.is_same_real(a, b) {
            continue;
        }
        let is_real = judges.sample_decimals.is_some()
            || decimals(a).is_some()
            || (may_print_reals && decimals(b).is_some());
        if Comparison::Caseless.accepts(None, a, b) && judges.comparison == Comparison::Lines {
            has_other_case = true;
        } else if is_padded(b, a) {
            has_padding = true;
        } else if is_real && judges.tolerance.is_none() && may_be_near(a, b, judges.sample_decimals)
        {
            worst_error = Some(error(a, b)?.max(worst_error.unwrap_or(0.0)));
        } else {
            return None;
        }
    }
    if has_padding && worst_error.is_none() {
        let text = format!(
            "Only zeros in front of a number differ. If the judge allows those, {WRITE_CHECKER}. Otherwise give --compare lines."
        );
        return Some(Opinion::Doubted(Cause::Spacing, text));
    }
    let (cause, text) = match worst_error {
        Some(0.0) => {
            (Cause::Rounding, "The numbers are equal, but are written differently.".into())
        }
        Some(error) => {
            (Cause::Rounding, format!("The absolute or relative error is only {error:.0e}."))
        }
        None if has_other_case => (
            Cause::LetterCase,
            "Only the case of letters differs. If the judge ignores that, give --compare caseless"
                .into(),
        ),
        None => (
            Cause::Spacing,
            "Only the spacing differs. If the judge ignores that, give --compare tokens"
                .to_string(),
        ),
    };
    let cure = match cause {
        Cause::Rounding => {
            " Give the statement's tolerance, as in --tolerance 1e-6, or --compare lines if it has none."
        }
        _ => ", and otherwise --compare lines.",
    };
    Some(Opinion::Doubted(cause, text + cure))
}

/// The doubt about an output that `--any-answer` rejects.
pub fn about_first_words(
    judges: &Judges,
    input: &[u8],
    answer: &[u8],
    output: &[u8],
) -> Option<Opinion> {
    let mismatch = judges.mismatch(input, answer, output)?;
    let Some(doubt) = mismatch.doubt else {
        return about_notation(judges, &mismatch.expected, &mismatch.found);
    };
    Some(Opinion::Doubted(Cause::OtherAnswer, format!("{doubt} To be sure, {WRITE_CHECKER}.")))
}

/// Whether `word` is the whole number `plain` with zeros in front, as `07` is for `7`.
fn is_padded(word: &[u8], plain: &[u8]) -> bool {
    // A longer one is more likely a string of digits, whose length matters.
    const MAX_PADDED_DIGITS: usize = 4;
    let is_plain = plain.iter().all(u8::is_ascii_digit) && (plain == b"0" || plain[0] != b'0');
    let zeros = word.strip_suffix(plain).filter(|_| is_plain && word.len() <= MAX_PADDED_DIGITS);
    zeros.is_some_and(|it| it.iter().all(|&digit| digit == b'0'))
}

pub fn form(judges: &Judges, candidate_source: &str) -> AnswerForm {
    let answers = Vec::from_iter(judges.samples.iter().map(|it| &it.answer[..]));
    AnswerForm::new(&answers, &[judges.reference_source(), candidate_source])
}

/// Whether the reference's output may be right, although it is not the answer that came with the case.
pub fn may_be_right(judges: &Judges, answer: &[u8], output: &[u8]) -> bool {
    !judges.has_unique_answers
        && (judges.allows_any_answer()
            || about_notation(judges, answer, output).is_some()
            || form(judges, "").differ_in_a_list(answer, output))
}

/// An output on one line, cut short.
pub fn quote(output: &[u8]) -> String {
    let text = String::from_utf8_lossy(output.trim_ascii()).replace('\n', " / ");
    let more = if text.chars().count() > 40 { "..." } else { "" };
    if text.is_empty() { "nothing".into() } else { format!("`{text:.40}{more}`") }
}

/// Whether a judge may accept both outputs, of which neither is known to be right.
pub fn are_alike(judges: &Judges, a: &[u8], b: &[u8]) -> bool {
    // Each may be off by the whole tolerance, in opposite directions.
    let is_near = |it: f64| judges.comparison.accepts(Some(2.0 * it), a, b);
    judges.accepts(a, b)
        || judges.tolerance.is_some_and(is_near)
        || about_notation(judges, a, b).or_else(|| about_notation(judges, b, a)).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_difference_in_notation_names_its_cause() {
        let cause = |sample_decimals, answer: &str, output: &str| {
            let judges = Judges { sample_decimals, ..Judges::default() };
            about_notation(&judges, answer.as_bytes(), output.as_bytes()).and_then(|it| it.cause())
        };
        assert_eq!(cause(None, "1 2\n", "1\n2\n"), Some(Cause::Spacing));
        assert_eq!(cause(None, "Yes 1", "YES\n1"), Some(Cause::LetterCase));
        assert_eq!(cause(None, "0 7", "00 07"), Some(Cause::Spacing));
        assert_eq!(cause(None, "07", "7"), None);
        assert_eq!(cause(None, "0.50", "0.5"), Some(Cause::Rounding));
        assert_eq!(cause(Some(6), "Yes 0.333333", "YES 0.3333"), Some(Cause::Rounding));
        assert_eq!(
            cause(Some(100), "3.14159265358979323846", "3.141592653589793"),
            Some(Cause::Rounding)
        );
        for (answer, output) in [("1 2", "12"), ("2", "2.0"), ("0.5", "0.6"), ("100000", "100001")]
        {
            assert_eq!(cause(None, answer, output), None, "{output}");
        }
        let stated = Judges { has_unique_answers: true, ..Judges::default() };
        assert!(about_notation(&stated, b"Yes", b"YES").is_none());
    }
}
