//! Decides from the evidence whether the candidate or the reference is wrong, when their answers differ.
//!
//! | The reference | The input | The difference is a failure |
//! |---|---|---|
//! | Is accepted, or gives a sample's answer | Any | Always |
//! | Is any other | Has no number above 10^4 | Unless something points at the reference |
//! | | Has a larger number | Only if, besides that, something points at the candidate |

use super::Grade;
use super::checked_build::{CheckedBuild, Trip};
use super::judges::Judges;
use super::overflow::{
    MAX_TRUSTED_NUMBER, Printed, first_difference, has_large_number, is_limit_of_type,
    is_own_infinity, is_rounded, is_unexpectedly_negative, stops_at_limit, wrapped_width,
};
use super::programs::ProgramOracle;
use super::second_opinion::{Dispute, SecondOpinion};
use super::vote::Voters;
use crate::evidence::{Cause, Opinion};
use std::sync::Arc;
use twinfall_core::error::{Result, ok_unless_fatal};
use twinfall_core::policy::Start;
use twinfall_core::text::words;

pub struct WhoIsWrong {
    pub judges: Arc<Judges>,
    /// The reference's checked build. `None` unless it is C or C++.
    pub checked: Option<Arc<CheckedBuild>>,
    /// The problem's other solutions, which are not known to be right.
    pub others: Voters,
}

/// Whether `correct` is a word of a file's name, as in `C_correct2.py` or `myCorrectOne.cpp`.
pub fn is_named_correct(name: &str) -> bool {
    let is_start = |at: usize| {
        let before = name[..at].chars().next_back();
        before.is_none_or(|it| {
            !it.is_alphabetic() || (it.is_lowercase() && name[at..].starts_with('C'))
        })
    };
    let is_word = |(at, word): (usize, &str)| {
        is_start(at) && !name[at + word.len()..].starts_with(char::is_lowercase)
    };
    name.to_ascii_lowercase().match_indices("correct").any(is_word)
}

impl WhoIsWrong {
    /// What the reference and the candidate printed where their outputs first differ.
    fn printed<'a>(&'a self, dispute: &Dispute<'a>, answer: &'a [u8]) -> Option<[Printed<'a>; 2]> {
        let (theirs, own) = first_difference(answer, dispute.output)?;
        let reference = Printed { source: self.judges.reference_source(), word: theirs };
        Some([reference, Printed { source: dispute.candidate.program.source(), word: own }])
    }

    fn has_large_input(&self, Dispute { format, input, .. }: &Dispute<'_>) -> bool {
        match format.and_then(|it| it.format.maxima(input).ok()) {
            Some(maxima) => maxima.has_more_than(MAX_TRUSTED_NUMBER as i64),
            None => has_large_number(input, self.judges.samples.iter().map(|it| &it.input[..])),
        }
    }

    /// Whether the verdict does not depend on the reference being right.
    fn is_certain(&self, dispute: &Dispute<'_>) -> Result<bool> {
        let (judges, Dispute { input, output, .. }) = (&self.judges, dispute);
        if judges.reference.is_none()
            || judges.is_reference_accepted
            || judges.samples.iter().any(|it| words(&it.input).eq(words(input)))
        {
            return Ok(true);
        } else if judges.checkers.programs.is_empty() {
            return Ok(false);
        }
        // The checker rejects the output even when it is told that this output is the right answer.
        let grade = ProgramOracle::new(judges)?.compare(input, Some(output), output, Start::Cold);
        Ok(matches!(ok_unless_fatal(grade)?, Some(Grade::Wrong(_))))
    }

    fn is_oddly_blank(&self, output: &[u8]) -> bool {
        let (samples, is_blank) = (&self.judges.samples, |it: &[u8]| it.trim_ascii().is_empty());
        is_blank(output) && !samples.is_empty() && !samples.iter().any(|it| is_blank(&it.answer))
    }

    /// What is odd about `own`, a number that differs from `other`. It completes a sentence that
    /// starts with the name of the program that printed it.
    fn oddity(&self, own: Printed<'_>, other: Printed<'_>, input: &[u8]) -> Option<&'static str> {
        let samples = self.judges.samples.iter().flat_map(|it| [&it.input[..], &it.answer]);
        if is_unexpectedly_negative(own, other, samples.chain([input])) {
            Some("prints a large negative number, as after an integer overflow")
        } else {
            is_rounded(own, other)
                .then_some("computes in floating point, and only the last digits differ")
        }
    }

    /// What points at the reference. It completes a sentence that starts with the reference's name.
    fn against_reference(&self, dispute: &Dispute<'_>, answer: &[u8]) -> Result<Option<String>> {
        let trip = self.checked.as_ref().map(|it| it.trip(dispute.input, answer));
        if let Some(trip) = trip.transpose()?.flatten() {
            return Ok(Some(trip.describe()));
        }
        if self.is_oddly_blank(answer) {
            return Ok(Some("prints nothing, although every sample has an answer".into()));
        }
        let Some([reference, candidate]) = self.printed(dispute, answer) else { return Ok(None) };
        let word = String::from_utf8_lossy(reference.word);
        Ok(if let Some(width) = wrapped_width(reference, candidate) {
            Some(format!("prints your number cut to {width} bits, as after an overflow"))
        } else if wrapped_width(candidate, reference).is_some() {
            None
        } else if let Some(oddity) = self.oddity(reference, candidate, dispute.input) {
            Some(oddity.into())
        } else if is_limit_of_type(reference.word) {
            Some(format!("prints {word}, which is the limit of a number type"))
        } else {
            is_own_infinity(reference, candidate.source, dispute.input)
                .then(|| format!("prints {word}, which is a constant in its own source"))
        })
    }

    /// What shows that the candidate overflows or has other undefined behaviour, as whole sentences.
    fn against_candidate(&self, dispute: &Dispute<'_>, answer: &[u8]) -> Result<Option<String>> {
        let printed = self.printed(dispute, answer);
        let width = printed.and_then(|[reference, candidate]| wrapped_width(candidate, reference));
        // The checked build takes seconds to compile, so it is asked only where an overflow is likely.
        let is_likely = width.is_some()
            || self.has_large_input(dispute)
            || [answer, dispute.output].iter().any(|it| has_large_number(it, [].into_iter()));
        let checked = dispute.candidate.checked.as_ref().filter(|_| is_likely);
        let trip = checked.map(|it| it.trip(dispute.input, dispute.output)).transpose()?.flatten();
        Ok(match (trip, width) {
            (Some(Trip::OtherOutput) | None, Some(width)) => Some(format!(
                "It has an integer overflow: it prints the right number cut to {width} bits."
            )),
            (Some(trip), _) => Some(format!("It {}.", trip.describe())),
            (None, None) if printed.is_some_and(|[theirs, own]| stops_at_limit(own, theirs)) => {
                Some(
                    "It prints the limit of a number type, and the answer lies beyond that.".into(),
                )
            }
            (None, None) => printed
                .and_then(|[reference, candidate]| self.oddity(candidate, reference, dispute.input))
                .map(|it| format!("It {it}.")),
        })
    }
}

impl SecondOpinion for WhoIsWrong {
    fn opinion(&self, dispute: &Dispute<'_>) -> Result<Option<Opinion>> {
        let Some(answer) = dispute.missed_answer() else { return Ok(None) };
        let name = self.judges.reference_name();
        if answer.trim_ascii().is_empty() && self.judges.is_reference_silent() {
            let text = format!(
                "{name} has printed nothing on any input. It must write its answer to standard output."
            );
            return Ok(Some(Opinion::Doubted(Cause::Reference, text)));
        } else if self.is_certain(dispute)? {
            return Ok(self.against_candidate(dispute, answer)?.map(Opinion::Believed));
        } else if let Some(sign) = self.against_reference(dispute, answer)? {
            let rule = dispute.format.and_then(|it| it.rule_against(dispute.input));
            let rule = rule.map(|it| format!(" To leave such inputs out, give --where '{it}'."));
            let text = format!(
                "{name} may be the one that is wrong: it {sign}. Work out the answer by hand.{}",
                rule.unwrap_or_default()
            );
            return Ok(Some(Opinion::Doubted(Cause::Reference, text)));
        }
        let sign = self.against_candidate(dispute, answer)?;
        if sign.is_some() || self.is_oddly_blank(dispute.output) || !self.has_large_input(dispute) {
            return Ok(sign.map(Opinion::Believed));
        }
        let votes = self.others.ask(&self.judges, dispute, answer, false)?;
        Ok(Some(if votes.agreeing.len() > votes.differing.len() {
            Opinion::Believed(format!("{name} and {} give the same answer.", votes.agreeing[0]))
        } else {
            let text = format!(
                "{name} may be the one that is wrong: the input has numbers above 10^4, which a brute force is seldom written for. Work out the answer by hand. If a judge has accepted {name}, put `correct` in its name."
            );
            Opinion::Doubted(Cause::LargeNumbers, text)
        }))
    }

    fn prepare(&self) {
        self.checked
            .iter()
            .filter(|_| !self.judges.is_reference_accepted)
            .for_each(|it| it.prepare());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn correct_must_be_a_whole_word_of_the_name() {
        for name in
            ["correct.py", "C_correct2.cpp", "myCorrectOne.java", "C__CORRECT.c", "é-correct"]
        {
            assert!(is_named_correct(name), "{name}");
        }
        for name in ["incorrect.py", "corrected.cpp", "INCORRECT.c", "brute.py"] {
            assert!(!is_named_correct(name), "{name}");
        }
    }
}
