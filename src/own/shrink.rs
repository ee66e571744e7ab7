//! Tells the format crate's shrinker what is known about which of a problem's inputs are valid.

use super::OwnProblem;
use super::samples::{answer, plan, read_samples, sample};
use crate::cross::tests_apart::rearranged_input;
use crate::evidence::Evidence;
use crate::shrinking::{SameFailure, Shrinking};
use crate::verdict::Verdict;
use twinfall_core::error::{Error, Result};
use twinfall_core::policy::TimeLimit;
use twinfall_core::shrink::{Answer, Predicate};
use twinfall_format::{
    Answers, Failures, Guess, HUGE_BYTES, KnownInputs, ShrinkPlan, Starts, Validity, counts_answers,
};

/// A larger input is too slow to confirm before it is known to be the result.
const MAX_CONFIRMED_BYTES: usize = 50_000;

impl AsRef<[u8]> for Evidence {
    fn as_ref(&self) -> &[u8] {
        &self.input
    }
}

impl Failures for SameFailure<'_> {
    type Failure = Evidence;

    fn failure_on(&self, _: &[u8]) -> Evidence {
        self.best.clone()
    }

    fn test_sample(&mut self, input: &[u8]) -> Result<Evidence, Answer> {
        let allows_others = self.allows_other_kinds;
        // A shrinking step gets less time than the stated limit, so its time-out proves nothing.
        let is_certain = |it: &Evidence| it.verdict != Verdict::TimeLimit && it.doubts.is_empty();
        self.run(input, |it, best| it.is_like(best) || (allows_others && is_certain(it)))
    }

    fn restore(&mut self, evidence: Evidence) {
        self.best = evidence;
    }
}

pub fn shrink(problem: &OwnProblem, shrinking: &mut Shrinking<'_>) -> Result<()> {
    rearrange_tests(shrinking);
    shrink_within_format(problem, shrinking)?;
    rearrange_tests(shrinking);
    Ok(())
}

/// If tests affect each other, goes on with only those, in the order in which they do.
fn rearrange_tests(Shrinking { driver, .. }: &mut Shrinking<'_>) {
    if let Some(input) = rearranged_input(&driver.predicate.best).map(Vec::from)
        && matches!(driver.predicate.test(&input), Answer::Yes)
    {
        driver.restart(input);
    }
}

fn shrink_within_format(problem: &OwnProblem, shrinking: &mut Shrinking<'_>) -> Result<()> {
    let Some(formatted) = problem.format() else {
        let is_shrunk = problem.shrink_within_statement(shrinking)?;
        return if is_shrunk { Ok(()) } else { shrink_by_samples(problem, shrinking) };
    };
    let (format, is_slow) = (&formatted.format, shrinking.limits == TimeLimit::Long);
    let known = Validity::Known { format, constants: &problem.constants, is_slow };
    let Some((learned, cases)) = &problem.explored else {
        return problem.shrink_within(known, &Starts::NONE, shrinking);
    };
    shrinking.report.is_unvalidated = !learned.is_validated;
    let predicate = &mut shrinking.driver.predicate;
    if let Some(answers) = learned.answers.clone() {
        predicate.is_credible =
            Box::new(move |it| it.expected.as_ref().is_none_or(|it| answers.allow(it)));
    }
    let Some(guess) = &learned.guess else {
        return problem.shrink_within(known, &Starts::NONE, shrinking);
    };
    let made_by = cases.format_at(predicate.best.explored.unwrap_or(0));
    if !learned.is_validated {
        drop_needless_assumptions(guess, &formatted.rules, shrinking);
    }
    // The narrowest format that the input fits comes first, so that shrinking adds no assumption.
    let narrowest = guess.narrowest(shrinking.driver.best(), &formatted.rules);
    let preferred = &Vec::from_iter(narrowest.iter().chain([format, made_by]));
    // A plan's formats lack the user's `--where` rules.
    let guess = Some(guess).filter(|_| formatted.rules.is_empty());
    let plan = &guess.map(|it| ShrinkPlan::new(Some(it), learned.is_validated)).unwrap_or_default();
    problem.shrink_within(Validity::Guessed { plan, preferred }, &Starts::NONE, shrinking)
}

/// Moves a guessed input back within the samples' ranges and rules, as far as it still fails there.
fn drop_needless_assumptions(guess: &Guess, rules: &[String], shrinking: &mut Shrinking<'_>) {
    let driver = &mut shrinking.driver;
    driver.start_pass("drop_needless_assumptions");
    for need in guess.preconditions(driver.best()) {
        if let Some(safer) = guess.without_breach(driver.best(), &need.rule, rules)
            && driver.test_once(&safer, Predicate::test)
        {
            driver.restart(safer);
        }
    }
}

impl OwnProblem {
    /// Shrinks the failure. If the format is guessed from the generator's samples, the helpers make
    /// their cold runs on the likely results during the shrinker's last search, so that confirming
    /// the result is quicker.
    pub(super) fn shrink_within(
        &self,
        validity: Validity<'_>,
        starts: &Starts<Evidence>,
        shrinking: &mut Shrinking<'_>,
    ) -> Result<()> {
        let is_by_samples = matches!(validity, Validity::Guessed { preferred: [], .. });
        let confirms = is_by_samples && shrinking.limits == TimeLimit::Step;
        let generated = starts.smallest.as_ref().filter(|_| !self.judges.validators.are_sure());
        let mut result = Ok(());
        twinfall_format::shrink(&mut shrinking.driver, validity, starts, |best, search| {
            if !confirms {
                return search();
            }
            let ends = [best].into_iter().chain(generated.map(Evidence::as_ref));
            let ends = ends.filter(|it| it.len() < MAX_CONFIRMED_BYTES).map(Vec::from);
            result = self.confirm_meanwhile(&Vec::from_iter(ends), search);
        });
        result
    }
}

/// Guesses the format from the generator's samples, and shrinks within that.
fn shrink_by_samples(problem: &OwnProblem, shrinking: &mut Shrinking<'_>) -> Result<()> {
    let sample_once = || problem.samples.get_or_init(|| sample(&problem.generators));
    let sampled = shrinking.driver.off_the_clock(sample_once).as_ref().map_err(Error::clone)?;
    let (samples, has_validator) = (&sampled.items, problem.judges.validators.are_sure());
    let first_digest = blake3::hash(shrinking.driver.best());
    // A huge first failure is shrunk only if no smaller sample fails, so it needs no copy.
    let first =
        Some(&shrinking.driver.predicate.best).filter(|it| it.input.len() <= HUGE_BYTES).cloned();
    let starts = Starts::find(&mut shrinking.driver, samples);

    let fixed = read_samples(&problem.spec.samples)?;
    let (mut answered, mut is_cut_short) = (&[][..], sampled.is_cut_short);
    // The answers also show whether the reference is always silent.
    if !has_validator || !problem.judges.has_answered() {
        let answer_once =
            || problem.answered.get_or_init(|| answer(&problem.judges, samples, &fixed));
        let gathered =
            shrinking.driver.off_the_clock(answer_once).as_ref().map_err(Error::clone)?;
        (answered, is_cut_short) = (&gathered.items, is_cut_short || gathered.is_cut_short);
    }
    let driver = &mut shrinking.driver;
    let learn = |best: &Evidence| {
        let failing = Some(&first.as_ref().unwrap_or(best).input[..]);
        let counts_answers = counts_answers(answered);
        plan(&problem.judges, KnownInputs { samples, examples: &fixed, failing, counts_answers })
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
        shrinking.report.remarks.push(remark.into());
    }
    if has_validator {
        return Ok(());
    }
    let best = &shrinking.driver.predicate.best;
    shrinking.report.is_unvalidated =
        blake3::hash(&best.input) != first_digest && !samples.contains(&best.input);
    shrinking.report.generated = starts.smallest;
    let remark =
        "Shrinking made this input, and no validator has seen it: check it against the statement.";
    shrinking.report.remarks.extend(shrinking.report.is_unvalidated.then(|| remark.into()));
    Ok(())
}

fn has_blank_line(input: &[u8]) -> bool {
    input.trim_ascii_end().windows(2).any(|it| it == b"\n\n")
}
