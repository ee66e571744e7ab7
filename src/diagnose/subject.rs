//! The finding that is diagnosed, with what can judge other inputs as it was judged.

use super::Effort;
use crate::engine::{Finding, Summary};
use crate::evaluator::{Evaluator, Solution};
use crate::evidence::{DoubtKind, Evidence};
use crate::formatted::Formatted;
use crate::guard::TICK;
use crate::own::Pending;
use crate::pairing::Pairing;
use crate::verdict::{Check, Verdict};
use std::sync::Arc;
use std::time::{Duration, Instant};
use twinfall_core::error::Result;
use twinfall_core::interrupt;

/// How long to wait for a format that is still being learned.
const MAX_WAIT_FOR_FORMAT: Duration = Duration::from_secs(3);

pub struct Subject<'a> {
    pub pairing: &'a Pairing,
    pub summary: &'a Summary,
    pub evidence: &'a Evidence,
    pub effort: &'a Effort,
    /// The line on which a runtime or a sanitizer has seen the failing case go wrong.
    pub reported_line: Option<usize>,
    /// The build that goes wrong, which may be the sanitized one, and its evaluator.
    pub solution: Solution,
    pub evaluator: Evaluator,
    /// A format that the failing input meets. Inputs near it must meet it too.
    pub format: Option<Arc<Formatted>>,
    /// The format is only guessed, although the user's generator makes inputs that are surely valid.
    pub doubts_format: bool,
    /// Without a format, the evaluator still rejects any input that is not valid.
    pub validates: bool,
    /// How many new inputs the evaluator can make. With only samples and no format, that is none.
    pub indices: u64,
}

impl<'a> Subject<'a> {
    pub fn new(
        pairing: &'a Pairing,
        summary: &'a Summary,
        finding: &'a Finding,
        effort: &'a Effort,
    ) -> Result<Self> {
        let evidence = &finding.evidence;
        let mut judging = pairing.for_evidence(evidence)?;
        let format_in = |it: &Pairing| it.own.as_ref()?.format_around(&evidence.input);
        let validates = pairing.own.as_ref().is_none_or(|it| it.judges.validators.are_sure());
        let (mut format, mut doubts_format) = (format_in(&judging), false);
        // With a validator, the cheap part does without a format.
        if format.is_none()
            && (effort.is_thorough || !validates || summary.is_learned)
            && let Some(explored) = with_learned_format(pairing, effort)?
        {
            format = format_in(&explored);
            match summary.is_learned {
                true => judging = explored,
                false => doubts_format = !validates,
            }
        }
        let indices = judging.own.as_ref().map_or(u64::MAX, |it| it.indices());
        let (solution, evaluator) = build_that_shows(&judging, evidence)?;
        let mut sentences = evidence.notes.iter().chain(&finding.remarks);
        let reported_line = sentences.find_map(|it| line_in(it, &solution.program.name));
        Ok(Self {
            reported_line,
            pairing,
            summary,
            evidence,
            effort,
            solution,
            evaluator,
            format,
            doubts_format,
            validates,
            indices,
        })
    }

    /// Whether an input that twinfall has edited is worth judging.
    pub fn allows(&self, input: &[u8]) -> bool {
        self.format.as_ref().map_or(self.validates, |it| it.format.validate(input).is_ok())
    }

    /// Whether the failing inputs are worth describing as a whole. Those of a time-out are not,
    /// since they were stopped long before the limit.
    pub fn has_sure_failures(&self) -> bool {
        self.effort.is_thorough && !self.evidence.verdict.is_limit()
    }

    /// The samples, each with its answer.
    pub fn samples(&self) -> impl Iterator<Item = (&[u8], &[u8])> {
        let samples = self.pairing.own.iter().flat_map(|it| it.judges.samples.iter());
        samples.map(|it| (&*it.input, &*it.answer))
    }

    /// False if only the samples' answers show that the candidate is wrong.
    pub fn can_judge_new_inputs(&self) -> bool {
        let Evidence { verdict, check, .. } = self.evidence;
        self.knows_answers() || (*verdict, *check) != (Verdict::WrongAnswer, Check::SavedAnswer)
    }

    /// Whether an output can be checked on a new input, and not only on the samples.
    pub fn knows_answers(&self) -> bool {
        let judges = self.pairing.own.as_ref().map(|it| &it.judges);
        judges.is_none_or(|it| it.can_check_any_input()) || self.solution.interaction.is_some()
    }
}

/// The build on which such evidence shows, and its evaluator. For a sanitizer's, that is the sanitized build.
pub fn build_that_shows(pairing: &Pairing, evidence: &Evidence) -> Result<(Solution, Evaluator)> {
    let solution = &pairing.solution;
    let Some(build) =
        solution.sanitized.as_ref().filter(|_| evidence.has_doubt(DoubtKind::Sanitizer))
    else {
        return Ok((solution.clone(), pairing.evaluator.clone()));
    };
    let copy = solution.sanitized_copy(build)?;
    let evaluator = pairing.sanitized_evaluator(&copy);
    Ok((copy, evaluator))
}

/// The line that a sentence about a crash or an overflow names, in the source with this name.
fn line_in(sentence: &str, name: &str) -> Option<usize> {
    let is_about_run = sentence.starts_with("Where: ") || sentence.contains("overflow at ");
    // Java's source is compiled under the name of its class.
    let markers = [format!("{name}\", line "), format!("{name}:"), ".java:".into()];
    let (_, after) =
        markers.iter().find_map(|it| sentence.split_once(it)).filter(|_| is_about_run)?;
    after.split(|it: char| !it.is_ascii_digit()).next()?.parse().ok()
}

/// The pairing with the best format that can be learned soon.
fn with_learned_format(pairing: &Pairing, effort: &Effort) -> Result<Option<Pairing>> {
    let end = effort.end_of_step(MAX_WAIT_FOR_FORMAT, 0.3);
    let learned = loop {
        match pairing.explored_or_draft(u64::MAX)? {
            Pending::NotYet if Instant::now() < end && !interrupt::requested() => {
                std::thread::sleep(TICK)
            }
            Pending::Ready((learned, _)) => break Some(learned),
            Pending::NotYet => match pairing.explored(0)? {
                Pending::Ready((guessed, _)) => break Some(guessed),
                _ => break None,
            },
            Pending::Never => break None,
        }
    };
    pairing.own.iter().for_each(|it| it.learning.pause());
    Ok(learned)
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_a_line_of_the_solutions_own_run_is_taken() {
        for (sentence, name, line) in [
            ("Where: File \"/w/C.py\", line 12, in f", "C.py", Some(12)),
            ("Where: File \"/w/lib.py\", line 3, in f", "C.py", None),
            ("Where: at Main.main(Main.java:7)", "C.java", Some(7)),
            ("It has an integer overflow at t.cpp:12.", "t.cpp", Some(12)),
            ("The compiler warned of t.cpp:4: no return statement.", "t.cpp", None),
        ] {
            assert_eq!(super::line_in(sentence, name), line, "{sentence}");
        }
    }
}
