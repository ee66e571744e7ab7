//! Shrinks a program's input, within a known format or within one that is guessed from samples.

use super::OwnProblem;
use super::samples::{answer, fixed_inputs, plan, sample};
use crate::shrinking::{SameFailure, Shrinking};
use crate::verdict::{Failure, Verdict};
use twinfall_core::error::{Error, Result};
use twinfall_core::policy::TimeLimit;
use twinfall_core::shrink::Answer;
use twinfall_format::{
    Answers, Failures, Format, HUGE_BYTES, KnownInputs, Starts, Validity, counts_answers, shrink,
};

/// A larger input is too slow to confirm before it is known to be the result.
const MAX_CONFIRMED_BYTES: usize = 50_000;

impl AsRef<[u8]> for Failure {
    fn as_ref(&self) -> &[u8] {
        &self.input
    }
}

impl Failures for SameFailure<'_> {
    type Failure = Failure;

    fn failure_on(&self, _: &[u8]) -> Failure {
        self.best.clone()
    }

    fn test_sample(&mut self, input: &[u8]) -> Result<Failure, Answer> {
        let allows_others = self.allows_other_kinds;
        // A step gets less time than the stated limit, so its time-out proves nothing.
        self.run(input, |it, best| {
            it.is_like(best) || (allows_others && it.verdict != Verdict::TimeLimit)
        })
    }

    fn restore(&mut self, failure: Failure) {
        self.best = failure;
    }
}

pub fn known<'a>(format: &'a Format, constants: &'a [i64], it: &Shrinking<'_>) -> Validity<'a> {
    Validity::Known { format, constants, is_slow: it.limits == TimeLimit::Long }
}

impl OwnProblem {
    /// Shrinks the failure. If it was generated, the helpers confirm the likely results meanwhile.
    pub(super) fn shrink_within(
        &self,
        validity: Validity<'_>,
        starts: &Starts<Failure>,
        shrinking: &mut Shrinking<'_>,
    ) -> Result<()> {
        let is_by_samples = matches!(validity, Validity::Guessed { preferred: [], .. });
        let confirms = is_by_samples && shrinking.limits == TimeLimit::Step;
        let generated = starts.smallest.as_ref().filter(|_| !self.programs.validators.are_sure());
        let mut result = Ok(());
        shrink(&mut shrinking.driver, validity, starts, |best, search| {
            if !confirms {
                return search();
            }
            let ends = [best].into_iter().chain(generated.map(Failure::as_ref));
            let ends = ends.filter(|it| it.len() < MAX_CONFIRMED_BYTES).map(Vec::from);
            result = self.confirm_meanwhile(&Vec::from_iter(ends), search);
        });
        result
    }
}

/// Guesses the format from the generator's samples, and shrinks within that.
pub fn shrink_by_samples(problem: &OwnProblem, shrinking: &mut Shrinking<'_>) -> Result<()> {
    let sample_once = || problem.samples.get_or_init(|| sample(&problem.generators));
    let sampled = shrinking.driver.off_the_clock(sample_once).as_ref().map_err(Error::clone)?;
    let (samples, has_validator) = (&sampled.items, problem.programs.validators.are_sure());
    let first_digest = blake3::hash(shrinking.driver.best());
    // A huge first failure is shrunk only if no smaller sample fails, so it needs no copy.
    let first =
        Some(&shrinking.driver.predicate.best).filter(|it| it.input.len() <= HUGE_BYTES).cloned();
    let starts = Starts::find(&mut shrinking.driver, samples);

    let fixed = fixed_inputs(&problem.setup.fixed)?;
    let (mut answered, mut is_cut_short) = (&[][..], sampled.is_cut_short);
    // The answers also show whether the reference is always silent.
    if !has_validator || !problem.programs.has_answered() {
        let answer_once =
            || problem.answered.get_or_init(|| answer(&problem.programs, samples, &fixed));
        let gathered =
            shrinking.driver.off_the_clock(answer_once).as_ref().map_err(Error::clone)?;
        (answered, is_cut_short) = (&gathered.items, is_cut_short || gathered.is_cut_short);
    }
    let driver = &mut shrinking.driver;
    let learn = |best: &Failure| {
        let failing = Some(&first.as_ref().unwrap_or(best).input[..]);
        let evidence = KnownInputs {
            samples,
            examples: &fixed,
            failing,
            counts_answers: counts_answers(answered),
        };
        plan(&problem.programs, evidence)
    };
    let plan = driver.off_the_clock_with(|predicate| learn(&predicate.best))?;
    let known = answered.iter().map(|(_, answer)| answer.clone());
    let failures =
        starts.failures.iter().chain(starts.failures.is_empty().then_some(&driver.predicate.best));
    let known: Vec<_> = known.chain(failures.filter_map(|it| it.expected.clone())).collect();
    if !has_validator {
        // A layout lacks the blank lines that come only between rows, and so would an input made from it.
        let is_spaced = samples.iter().chain(&fixed).all(|it| has_blank_line(it))
            && has_blank_line(shrinking.driver.best());
        let answers = Answers::learn(&known);
        shrinking.driver.predicate.is_credible = Box::new(move |failure| {
            (!is_spaced || has_blank_line(&failure.input))
                && answers.as_ref().zip(failure.expected.as_ref()).is_none_or(|it| it.0.allow(it.1))
        });
    }
    problem.shrink_within(Validity::Guessed { plan: &plan, preferred: &[] }, &starts, shrinking)?;

    if is_cut_short {
        let remark = "The generator or the reference was too slow to give all the usual samples, so another run may shrink differently.";
        shrinking.remarks.push(remark.into());
    }
    if has_validator {
        return Ok(());
    }
    let best = &shrinking.driver.predicate.best;
    shrinking.is_inferred =
        blake3::hash(&best.input) != first_digest && !samples.contains(&best.input);
    shrinking.generated = starts.smallest;
    let basis = match (samples.is_empty(), fixed.is_empty()) {
        (false, _) => "the generator's output",
        (true, false) => "the fixed cases",
        (true, true) => "this one input",
    };
    let remark = format!(
        "Validity was inferred from {basis}: check the input against the statement, or give --validator."
    );
    shrinking.remarks.extend(shrinking.is_inferred.then_some(remark));
    Ok(())
}

fn has_blank_line(input: &[u8]) -> bool {
    input.trim_ascii_end().windows(2).any(|it| it == b"\n\n")
}
