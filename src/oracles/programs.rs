//! The oracle of a user's own problem: a validator, a reference and a checker, each of them optional.

use super::checker::{Checker, Convention, Fault, blame};
use super::function::WRITE_CHECKER;
use super::judges::{Judges, MIN_REFERENCE_TIME};
use super::notation::{about_first_words, may_be_right, quote};
use super::validators::{Validating, run_all};
use super::{Assessment, Expectation, Grade, Oracle};
use crate::codec::{Batch, Codec, Input, Output, Solve};
use crate::verdict::Check;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};
use twinfall_core::error::{Error, Party, Result, ok_unless_fatal};
use twinfall_core::policy::{Policy, Start, TimeLimit};
use twinfall_exec::{End, Job, Limits, Run, Runner};

/// In a timed search, a brute force gets this long for a case that has its answer already. One that
/// is too slow for a large sample would otherwise use up the search's time.
const TIME_IF_ANSWERED: Duration = Duration::from_secs(1);

/// How helpers are started when the candidate runs under this policy.
pub(super) fn helpers_start(policy: Policy) -> Start {
    match (policy.start, policy.limits) {
        // Only the candidate is timed, so a helper need not run alone.
        (Start::Alone, _) => Start::Cold,
        (_, TimeLimit::Stated) => Start::Checked,
        // A shrinking step on which a helper fails is only dropped, so a warm run will do.
        _ => Start::Warm,
    }
}

/// One thread's runs of the [`Judges`].
pub struct ProgramOracle {
    programs: Arc<Judges>,
    reference: Option<Runner>,
    validating: Validating,
    checker: Option<Checker>,
    /// The longest time that the reference has taken in a cold run.
    slowest: Option<Duration>,
}

impl ProgramOracle {
    pub fn new(programs: &Arc<Judges>) -> Result<Self> {
        let Judges { reference, validators, checkers, notices, .. } = &**programs;
        Ok(Self {
            programs: Arc::clone(programs),
            reference: reference.as_ref().map(|it| Runner::new(it, notices)).transpose()?,
            validating: Validating::new(validators, notices)?,
            checker: Checker::new(checkers, notices)?,
            slowest: None,
        })
    }

    /// Validates a prefix of `jobs`, and gives the validator's objection to each input that is not valid.
    pub(super) fn objections(
        &mut self,
        jobs: &[Job<'_>],
        start: Start,
    ) -> Result<Vec<Result<Option<String>>>> {
        self.validating.objections(jobs, Policy::new(self.programs.limits, start))
    }

    /// Whether the validator accepts an input. `None` if it neither accepts nor rejects it.
    pub fn is_valid(&mut self, input: &[u8]) -> Result<Option<bool>> {
        let objection = self.objections(&[Job::with_input(input)], Start::Warm)?.swap_remove(0);
        Ok(ok_unless_fatal(objection)?.map(|it| it.is_none()))
    }

    /// The reference's output, if it ends cleanly within this time.
    pub fn output(&mut self, input: &[u8], time: Duration) -> Result<Option<Vec<u8>>> {
        let Some(reference) = &mut self.reference else { return Ok(None) };
        let policy = Policy::new(self.programs.limits.within(time), Start::Warm);
        let run = reference.run_one(&Job::with_input(input), policy)?;
        Ok((run.end == End::Exited(0)).then_some(run.stdout))
    }

    /// The reference's output in a cold process, if it ends cleanly and soon.
    pub fn cold_output(&mut self, input: &[u8]) -> Result<Option<Vec<u8>>> {
        let Some(reference) = &mut self.reference else { return Ok(None) };
        let policy = Policy::new(self.programs.limits.within(2 * MIN_REFERENCE_TIME), Start::Cold);
        let run = reference.run_one(&Job::with_input(input), policy)?;
        Ok((run.end == End::Exited(0)).then_some(run.stdout))
    }

    /// Runs the validators and the reference ahead of time. Each program remembers its runs for when they are needed.
    pub fn run_ahead(&mut self, inputs: &[Vec<u8>], start: Start) -> Result<()> {
        let jobs = Vec::from_iter(inputs.iter().map(|input| Job::with_input(input)));
        let objections = self.objections(&jobs, start)?;
        let valid = jobs.into_iter().zip(objections).filter(|it| matches!(it.1, Ok(None)));
        let (valid, policy) =
            (Vec::from_iter(valid.map(|it| it.0)), Policy::new(self.programs.limits, start));
        self.reference.as_mut().map_or(Ok(()), |it| run_all(it, &valid, policy).map(drop))
    }

    pub(super) fn reference_limits(&self, start: Start, deadline: Option<Instant>) -> Limits {
        Limits { until: self.programs.reference_deadline(start, deadline), ..self.programs.limits }
    }

    /// The reference's runs on a prefix of `jobs`. Without a reference there are none.
    pub(super) fn ask_reference(
        &mut self,
        jobs: &[Job<'_>],
        policy: Policy<Limits>,
    ) -> Result<Vec<Run>> {
        let Some(reference) = &mut self.reference else { return Ok(Vec::new()) };
        let runs = run_all(reference, jobs, policy)?;
        self.programs.has_timed_out.fetch_or(runs.iter().any(|it| it.end.is_time_out()), Relaxed);
        if policy.start == Start::Checked {
            runs.iter().for_each(|run| self.programs.watch_for_silence(run));
        }
        Ok(runs)
    }

    /// Like [`Self::ask_reference`], with a time limit that suits a search, a shrinking step or a confirmation.
    fn answer(
        &mut self,
        jobs: &[Job<'_>],
        start: Start,
        deadline: Option<Instant>,
        have_answers: bool,
    ) -> Result<Vec<Run>> {
        let mut limits = self.reference_limits(start, deadline);
        if have_answers && deadline.is_some() && !self.programs.is_reference_accepted {
            limits = limits.within(TIME_IF_ANSWERED);
        }
        if let (Start::Warm, Some(slowest)) = (start, self.slowest) {
            // A smaller case that takes far longer is most likely not valid.
            limits = limits.within(4 * slowest + Duration::from_millis(200));
        }
        if start == Start::Cold
            && self.reference.is_some()
            && deadline.is_some_and(|it| Instant::now() > it)
        {
            // The time for cases from files is up, so only their own answers can judge them.
            return Ok(vec![Run { end: End::OverTime, ..Run::warm(0, Vec::new()) }]);
        }
        let runs = self.ask_reference(jobs, Policy::new(limits, start))?;
        if start >= Start::Cold {
            self.slowest = self.slowest.max(runs.iter().map(|run| run.cpu).max());
        }
        Ok(runs)
    }

    /// What is expected for a valid input, given the reference's run on it and the answer that was saved with it.
    pub(super) fn expect<C: Codec>(
        &mut self,
        input: &[u8],
        reference: Option<Run>,
        saved: Option<&[u8]>,
        start: Start,
    ) -> Result<Assessment<C>> {
        let saved = saved.map(Vec::from);
        let mut answer = match reference {
            Some(Run { end: End::Exited(0), stdout, .. }) => Some(stdout),
            // A brute force is slow by design, so its time-out is no error.
            Some(Run { end: End::OverTime | End::OverIdle, .. }) if saved.is_none() => {
                return Ok(Assessment::Unanswered);
            }
            Some(Run { end: End::OverTime | End::OverIdle, .. }) | None => None,
            Some(run) => {
                return Err(blame(Party::Reference, self.programs.reference_name(), &run, input));
            }
        };
        if let (Some(printed), Some(saved)) = (&answer, &saved)
            && let Grade::Wrong(remarks) = self.compare(input, Some(saved), printed, Start::Cold)?
        {
            let are_both_right = match self.programs.by_first_words {
                Some(_) => about_first_words(&self.programs, input, saved, printed).is_some(),
                None => may_be_right(&self.programs, saved, printed),
            };
            if !are_both_right {
                let (name, printed, saved) =
                    (self.programs.reference_name(), quote(printed), quote(saved));
                let cures = match self.programs.by_first_words {
                    Some(_) => "--any-answer cannot judge this problem:",
                    None => "give --tolerance, --compare or --any-answer, or",
                };
                let cure = format!(
                    "Mend the one that is wrong. If both are right, {cures} {WRITE_CHECKER}"
                );
                let what = format!(
                    "{name} prints {printed}, but the answer that came with the case is {saved}."
                );
                let what = [vec![what], remarks, vec![cure]].concat().join(" ");
                return Err(Error::blame(Party::Reference, what, Some(input)));
            }
            answer = None;
        }
        let check = match (&self.checker, &answer, &saved) {
            (Some(_), ..) => Check::Checker,
            (None, Some(_), _) => Check::Reference,
            (None, None, Some(_)) => Check::SavedAnswer,
            (None, None, None) => Check::Limits,
        };
        // A Kattis answer file may hold hints for the checker, so it need not be a valid output itself.
        let is_packaged =
            saved.is_some() && matches!(self.programs.checkers.convention, Convention::Kattis(_));
        let expected = if is_packaged { saved } else { answer.or(saved) };
        // A checker that turns down the right answer would turn down anyone's.
        if let (Some(expected), Check::Checker, Start::Cold, false) =
            (&expected, check, start, is_packaged)
            && let Grade::Wrong(remarks) = self.compare(input, Some(expected), expected, start)?
        {
            let (name, remarks) = (self.programs.checkers.name(), remarks.concat());
            let what = format!("{name} rejects the right answer itself. {remarks}");
            return Err(Error::blame(Party::Checker, what.trim_end(), Some(input)));
        }
        let output = expected.map(Output::Text);
        Ok(Assessment::Valid(Expectation { output, check, situations: 0 }))
    }

    /// Whether the checker is a function that rejects the reference's own answer. On a guessed input,
    /// that mostly shows a broken promise, such as that an answer exists. Other checkers are not
    /// asked, since each of their rejections costs a cold run.
    pub(super) fn function_rejects(&mut self, input: &[u8], answer: &[u8]) -> Result<bool> {
        if !matches!(self.programs.checkers.convention, Convention::Function(_)) {
            return Ok(false);
        }
        let grade = ok_unless_fatal(self.compare(input, Some(answer), answer, Start::Warm))?;
        Ok(matches!(grade, Some(Grade::Wrong(_))))
    }

    pub fn compare(
        &mut self,
        input: &[u8],
        expected: Option<&[u8]>,
        output: &[u8],
        start: Start,
    ) -> Result<Grade> {
        let Judges { comparison, limits, problem, .. } = &*self.programs;
        if self.programs.by_first_words.is_some() {
            let mismatch = expected.and_then(|it| self.programs.mismatch(input, it, output));
            return Ok(mismatch.map_or(Grade::Right, |it| Grade::Wrong(vec![it.sentence()])));
        }
        let Some(checker) = &mut self.checker else {
            let is_right = expected.is_none_or(|it| self.programs.accepts(it, output));
            return Ok(if is_right { Grade::Right } else { Grade::Wrong(Vec::new()) });
        };
        let [output, answer] =
            [output, expected.unwrap_or_default()].map(|it| comparison.for_checker(it));
        let answer = expected.map(|_| &*answer);
        let grade = checker.grade(input, &output, answer, Policy::new(*limits, start))?;
        grade.map_err(|fault: Fault| fault.to_error(problem, &self.programs.checkers, input))
    }
}

impl<C: Codec> Oracle<C> for ProgramOracle {
    fn assess(
        &mut self,
        codec: &C,
        inputs: &[&Input<C>],
        policy: Policy,
    ) -> Result<Batch<Result<Assessment<C>>>> {
        let start = helpers_start(policy);
        let texts: Vec<_> = inputs.iter().map(|input| codec.case_text(&input.case)).collect();
        let jobs: Vec<_> = texts.iter().map(|text| Job::with_input(text)).collect();
        let mut objections = self.objections(&jobs, start)?;
        if policy.skips_reference {
            let valid = || Assessment::Valid(Expectation::ONLY_LIMITS);
            let assess = |it: Result<Option<_>>| Ok(it?.map_or_else(valid, Assessment::Invalid));
            return Ok(objections.into_iter().map(assess).collect());
        }
        let valid = jobs.iter().zip(&objections).filter(|(_, it)| matches!(it, Ok(None)));
        let valid: Vec<_> = valid.map(|(job, _)| job.clone()).collect();
        let have_answers = inputs.iter().all(|it| it.answer.is_some());
        let answers = self.answer(&valid, start, policy.deadline, have_answers)?;
        let mut valid = objections.iter().enumerate().filter(|(_, it)| matches!(it, Ok(None)));
        if let (Some(_), Some((unanswered, _))) = (&self.reference, valid.nth(answers.len())) {
            objections.truncate(unanswered);
        }
        let mut answers = answers.into_iter();
        let assess = |(at, objection): (usize, Result<_>)| match objection? {
            Some(objection) => Ok(Assessment::Invalid(objection)),
            None => self.expect(&texts[at], answers.next(), inputs[at].answer.as_deref(), start),
        };
        Ok(objections.into_iter().enumerate().map(assess).collect())
    }

    fn grade(
        &mut self,
        codec: &C,
        case: &C::Case,
        expectation: &Expectation<C>,
        output: &Output<C>,
        _: Option<&Solve<C>>,
        policy: Policy,
    ) -> Result<Grade> {
        if expectation.check == Check::Limits {
            return Ok(Grade::Right);
        }
        let start = match policy.start {
            Start::Warm => Start::Warm,
            Start::Checked | Start::Cold => Start::Checked,
            Start::Alone => Start::Cold,
        };
        let expected = expectation.output.as_ref().map(|it| it.text(codec));
        self.compare(&codec.case_text(case), expected.as_deref(), &output.text(codec), start)
    }

    fn may_run_warm(&self) -> bool {
        true
    }
}
