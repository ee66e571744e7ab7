//! Doubts a wrong answer that a judge may accept: one that is rounded, spaced or spelled differently,
//! that looks like another right answer, or that the statement may allow.

use super::function::WRITE_CHECKER;
use super::judges::{Judges, Sample};
use super::notation::{about_first_words, about_notation, form, quote};
use super::programs::ProgramOracle;
use super::second_opinion::{Dispute, SecondOpinion};
use crate::evidence::{Cause, Opinion};
use crate::statement::Statement;
use crate::verdict::Verdict;
use parking_lot::Mutex;
use std::sync::Arc;
use twinfall_core::error::Result;

/// What settles the doubt that another answer may be right too.
fn cures() -> String {
    format!(
        "To compare only each test's YES, NO or first number, give --any-answer. To check the rest too, {WRITE_CHECKER}. If just one answer is right, give --compare lines."
    )
}

/// The doubt about any differing output, if the statement allows several answers.
pub fn stated(statement: &Statement) -> Option<String> {
    Some(format!(
        "{} allows several answers:\n  \"{}\"\n{}",
        statement.name(),
        statement.any_answer.as_ref()?,
        cures()
    ))
}

pub struct OtherAnswers {
    judges: Arc<Judges>,
    /// How the reference's output differs from a sample's answer, as a sentence. The outer `None`
    /// means that the reference has not been asked yet.
    other_sample_answer: Mutex<Option<Option<String>>>,
}

impl OtherAnswers {
    pub fn new(judges: &Arc<Judges>) -> Self {
        Self { judges: Arc::clone(judges), other_sample_answer: Mutex::default() }
    }

    fn find_other_sample_answer(&self) -> Result<Option<String>> {
        let (judges, mut oracle) = (&*self.judges, ProgramOracle::new(&self.judges)?);
        for Sample { name, input, answer } in judges.samples.iter() {
            if let Some(output) = oracle.cold_output(input)?
                && !judges.accepts(answer, &output)
                && about_notation(judges, answer, &output).is_none()
                && form(judges, "").differ_in_a_list(answer, &output)
            {
                let (reference, output, answer) =
                    (judges.reference_name(), quote(&output), quote(answer));
                return Ok(Some(format!(
                    "On {name}, {reference} too prints {output} for {answer}."
                )));
            }
        }
        Ok(None)
    }
}

impl SecondOpinion for OtherAnswers {
    fn opinion(&self, dispute: &Dispute<'_>) -> Result<Option<Opinion>> {
        let (judges, output) = (&*self.judges, dispute.output);
        if judges.by_first_words.is_some() {
            let answer = dispute.missed_answer();
            return Ok(answer.and_then(|it| about_first_words(judges, dispute.input, it, output)));
        }
        // A solution that picks its answer at random agrees with the reference in only some runs.
        let is_about_output = dispute.verdict == Verdict::WrongAnswer
            || (dispute.verdict == Verdict::Flaky && !output.trim_ascii().is_empty());
        if let Some(text) = judges.any_answer.as_ref().filter(|_| judges.allows_any_answer())
            && is_about_output
            && dispute.answer.is_some_and(|it| !judges.accepts(it, output))
        {
            return Ok(Some(Opinion::Doubted(Cause::OtherAnswer, text.clone())));
        }
        let Some(answer) = dispute.missed_answer().filter(|_| !judges.has_unique_answers) else {
            return Ok(None);
        };
        if let Some(opinion) = about_notation(judges, answer, output) {
            return Ok(Some(opinion));
        }
        let form = form(judges, dispute.candidate.program.source());
        if !form.have_same_verdicts(answer, output) {
            return Ok(None);
        }
        let mut known = self.other_sample_answer.lock();
        if known.is_none() {
            *known = Some(self.find_other_sample_answer()?);
        }
        let text = match known.clone().flatten() {
            Some(sign) => format!("Several answers may be right. {sign} {}", cures()),
            None if form.differ_in_a_witness(answer, output) => {
                format!("Both outputs may be right: they only show different examples. {}", cures())
            }
            None => return Ok(None),
        };
        Ok(Some(Opinion::Doubted(Cause::OtherAnswer, text)))
    }
}
