//! The oracle of a problem with a format. On a case that twinfall made, the validator only filters, and
//! the reference is spared what it cannot afford.

use super::programs::{ProgramOracle, Programs, blame, helpers_start};
use super::reach::Reach;
use super::trust::Trust;
use super::witnesses::Witnesses;
use super::{Expectation, Grade, Oracle, Ruling};
use crate::codec::{Batch, Input, Output, Solve};
use crate::formatted::Formatted;
use crate::verdict::{Check, Novelty};
use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use twinfall_core::error::{Error, Party, Result};
use twinfall_core::policy::{Policy, Start};
use twinfall_core::text::counted;
use twinfall_exec::{End, Job, PATIENCE, Run};
use twinfall_format::{Case, Format, Maxima};

/// A search stops when the validator has rejected so many cases, or the reference has failed on so many
/// small ones, and none has got through.
const HOPELESS_REJECTIONS: u64 = 50_000;
const HOPELESS_MISSES: u64 = 20;
/// A run that is fit to report gives the reference at least this long.
const STRICT_ALLOWANCE: Duration = Duration::from_secs(2);
/// A longer case that is new to the reference gets a fresh process, so that it cannot harm the warm one.
const WARM_BYTES: usize = 256;
/// A crash on a case this short is worth a warning, however large its numbers are.
const SHORT_BYTES: usize = 80;

#[derive(Default)]
struct Learned {
    reach: Reach,
    has_valid_case: bool,
    /// The validator's first objection, and how many it has had.
    rejections: Option<(String, u64)>,
    /// The reference's first failure on a small case, and how many it has had.
    small_misses: Option<(Error, u64)>,
    /// A crash of the reference on a small case has been shown.
    has_warned: bool,
}

/// What all threads share.
pub struct Sparing {
    programs: Arc<Programs>,
    /// Set if there is a reference.
    pub trust: Option<Trust>,
    witnesses: Arc<Witnesses>,
    /// The user has said how long the reference may take.
    has_stated_limit: bool,
    /// The cases may not be valid, so one that the reference does not answer is dropped.
    is_guessed: bool,
    /// A case on which the reference crashes is dropped. A package's reference is accepted, so that is most likely a gap in a validator.
    pub drops_crashes: bool,
    /// A difference counts only where the reference can be trusted.
    pub is_wary: AtomicBool,
    learned: Mutex<Learned>,
}

impl Sparing {
    pub fn new(
        programs: &Arc<Programs>,
        trust: Option<Trust>,
        witnesses: Arc<Witnesses>,
        has_stated_limit: bool,
    ) -> Self {
        let (programs, (is_wary, learned)) = (Arc::clone(programs), Default::default());
        Self {
            programs,
            trust,
            witnesses,
            has_stated_limit,
            is_guessed: false,
            drops_crashes: false,
            is_wary,
            learned,
        }
    }

    /// The oracle of explored cases, which knows nothing yet of what the reference can afford.
    pub fn for_exploring(&self, is_guessed: bool) -> Self {
        let programs =
            if is_guessed { Arc::new(self.programs.apart()) } else { Arc::clone(&self.programs) };
        let trust = self.trust.as_ref().map(Trust::anew);
        Self {
            is_guessed,
            drops_crashes: self.drops_crashes,
            ..Self::new(&programs, trust, Arc::clone(&self.witnesses), self.has_stated_limit)
        }
    }

    /// Says so if the reference's `answer` is new to it or in doubt. `output` is the candidate's.
    pub fn novelty(
        &self,
        format: &Format,
        case: &Case,
        answer: &[u8],
        output: &[u8],
    ) -> Result<Option<Novelty>> {
        let Some(trust) = &self.trust else { return Ok(None) };
        match self.witnesses.doubt(&self.programs, &case.text, answer)? {
            Some(remark) => Ok(Some(Novelty { is_trusted: false, remark })),
            None => trust.novelty(format, case, answer, output),
        }
    }

    fn learned(&self) -> MutexGuard<'_, Learned> {
        self.learned.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn describe_reach(&self, formatted: &Formatted) -> Option<String> {
        self.learned().reach.describe(&formatted.format)
    }

    pub fn has_compared_all(&self) -> bool {
        self.trust.is_none() || !self.learned().reach.has_left_out
    }

    /// Why nothing has been compared so far, if that is a helper's doing. Unless the search `has_ended`,
    /// there must be no hope left.
    pub fn obstacle(&self, has_ended: bool) -> Option<Error> {
        let learned = self.learned();
        if let Some((objection, count)) = &learned.rejections
            && !learned.has_valid_case
            && (has_ended || *count >= HOPELESS_REJECTIONS)
        {
            return Some(Error::usage(format!(
                "the validator filtered out all {} of the format: add its rule to the format. On the first, {objection}",
                counted(*count, "case")
            )));
        }
        let (error, count) = learned.small_misses.as_ref().filter(|_| !self.is_guessed)?;
        let is_hopeless = has_ended || *count >= HOPELESS_MISSES;
        (is_hopeless && !learned.reach.has_answered()).then(|| error.clone())
    }
}

/// One thread's oracle.
pub struct SparingOracle {
    shared: Arc<Sparing>,
    helpers: ProgramOracle,
    small: Maxima,
    /// The longest time that an answer took in a run that was fit to report.
    slowest: Duration,
}

impl SparingOracle {
    pub fn new(shared: &Arc<Sparing>, formatted: &Formatted) -> Result<Self> {
        let (helpers, small) =
            (ProgramOracle::new(&shared.programs)?, formatted.format.small_maxima());
        Ok(Self { shared: Arc::clone(shared), helpers, small, slowest: Duration::ZERO })
    }

    /// How long the reference may take on a case, or `None` if it is spared.
    fn allowance(&self, case: &Case, start: Start) -> Option<Duration> {
        let (Sparing { programs, trust, has_stated_limit, is_guessed, .. }, learned) =
            (&*self.shared, self.shared.learned());
        let (reach, limit) = (&learned.reach, programs.limits.time);
        let allowance = match start {
            // On an input that is not valid, even an accepted solution may never end.
            Start::Warm | Start::Checked if *is_guessed => reach.usual_allowance(case.text.len()),
            _ if !reach.has_answered() && case.maxima.is_within(&self.small) => return Some(limit),
            _ if *has_stated_limit || trust.as_ref().is_some_and(|it| it.is_accepted) => limit,
            Start::Checked => reach.allowance(case.text.len()),
            Start::Warm => reach.allowance(case.text.len()).max(4 * self.slowest),
            Start::Fresh | Start::Alone => reach.allowance(case.text.len()) + STRICT_ALLOWANCE,
        };
        // What was once compared must be compared again when it is confirmed.
        let is_confirmed = start >= Start::Fresh && reach.covers(&case.maxima);
        let usual = if start >= Start::Fresh { Duration::ZERO } else { allowance.min(limit) };
        (is_confirmed || !reach.spares(&case.maxima, usual)).then_some(allowance.min(limit))
    }

    /// The reference's runs on one or more cases from the start. A case that it is spared has `None`.
    fn answers(
        &mut self,
        codec: &Formatted,
        cases: &[&Case],
        start: Start,
        policy: Policy,
    ) -> Result<VecDeque<Option<Run>>> {
        let is_new = |case: &Case| {
            case.text.len() > WARM_BYTES && !self.shared.learned().reach.covers(&case.maxima)
        };
        let count = cases.iter().position(|case| is_new(case)).map_or(cases.len(), |at| at.max(1));
        let allowances: Vec<_> =
            cases[..count].iter().map(|it| self.allowance(it, start)).collect();
        let asked = cases.iter().zip(&allowances).filter(|it| it.1.is_some());
        let jobs: Vec<_> =
            asked.map(|(case, _)| Job { input: &case.text, ..Job::default() }).collect();
        let Some(allowance) = allowances.iter().copied().max().flatten() else {
            return Ok(allowances.iter().map(|_| None).collect());
        };
        let (started, own_start) =
            (Instant::now(), if is_new(cases[0]) { Start::Fresh } else { start });
        let limits = self.helpers.reference_limits(start, policy.deadline);
        // Time asleep counts for less, since a busy machine must not make a case look too large.
        let limits = twinfall_exec::Limits {
            time: allowance,
            with_sleep: limits.with_sleep.min(3 * allowance),
            ..limits
        };
        let mut runs =
            self.helpers.ask_reference(&jobs, Policy::new(limits, own_start))?.into_iter();
        let time = started.elapsed();
        let bytes = jobs.iter().map(|it| it.input.len()).max().unwrap_or(0);
        self.shared.learned().reach.note_time(time, bytes);

        let mut answers = VecDeque::new();
        for (case, is_asked) in cases.iter().zip(allowances.iter().map(Option::is_some)) {
            let run = match is_asked.then(|| runs.next()) {
                Some(None) => break,
                run => run.flatten(),
            };
            match &run {
                Some(run) if run.end == End::Exited(0) => {
                    self.slowest = self.slowest.max(if start >= Start::Fresh {
                        run.cpu
                    } else {
                        Duration::ZERO
                    });
                    self.shared.learned().reach.note_answer(&case.maxima, time);
                }
                Some(run) => self.note_miss(codec, case, run, allowance),
                None => {}
            }
            let is_telling = |it: &Run| {
                it.end == End::Exited(0) || (self.shared.drops_crashes && !it.end.is_over_limit())
            };
            answers.push_back(run.filter(is_telling));
        }
        Ok(answers)
    }

    fn note_miss(&self, codec: &Formatted, case: &Case, run: &Run, allowance: Duration) {
        let (programs, mut learned) = (&self.shared.programs, self.shared.learned());
        let (is_small, is_covered) =
            (case.maxima.is_within(&self.small), learned.reach.covers(&case.maxima));
        if is_small {
            let first = || (blame(Party::Reference, programs.reference_name(), run, &case.text), 0);
            learned.small_misses.get_or_insert_with(first).1 += 1;
        }
        if (is_small || case.text.len() <= SHORT_BYTES)
            && !run.end.is_time_out()
            && !std::mem::replace(&mut learned.has_warned, true)
        {
            let said = String::from_utf8_lossy(&run.stderr);
            let said =
                said.lines().last().map(|line| format!(" ({line:.200})")).unwrap_or_default();
            let input = String::from_utf8_lossy(&case.text);
            programs.notices.warn(format!(
                    "the reference {}{said} on the small case {input:.100?}, so such cases are not compared: fix it, or narrow the format",
                    run.end
                ));
        }
        // Where the size cannot be the cause, other cases of that size are still worth a try.
        let is_odd = match is_small {
            _ if self.shared.drops_crashes && !run.end.is_over_limit() => true,
            true => is_covered || codec.format.is_least(&case.maxima),
            false => is_covered && !run.end.is_time_out(),
        };
        if !is_odd {
            learned.reach.note_miss(&case.maxima, allowance);
        }
    }

    /// The rulings on the user's own cases, on which a helper's failure is an error as always.
    fn rule_on_given(
        &mut self,
        codec: &Formatted,
        inputs: &[&Input<Formatted>],
        policy: Policy,
    ) -> Result<Batch<Result<Ruling<Formatted>>>> {
        let mut rulings = self.helpers.rule(codec, inputs, policy)?;
        for (ruling, Input { case, .. }) in rulings.iter_mut().zip(inputs) {
            match (&*ruling, &self.shared.trust) {
                (Ok(Ruling::Unanswered), _) => *ruling = Ok(self.left_out(case)),
                (
                    Ok(Ruling::Valid(Expectation {
                        check: Check::Reference | Check::Checker, ..
                    })),
                    Some(trust),
                ) => {
                    trust.note_given(&case.maxima);
                    self.shared.learned().reach.note_answer(&case.maxima, PATIENCE);
                }
                _ => {}
            }
        }
        Ok(rulings)
    }

    fn left_out(&self, case: &Case) -> Ruling<Formatted> {
        self.shared.learned().reach.note_left_out(&case.maxima);
        Ruling::Valid(Expectation::ONLY_LIMITS)
    }
}

impl Oracle<Formatted> for SparingOracle {
    fn rule(
        &mut self,
        codec: &Formatted,
        inputs: &[&Input<Formatted>],
        policy: Policy,
    ) -> Result<Batch<Result<Ruling<Formatted>>>> {
        if policy.is_given || inputs.iter().any(|it| it.is_given) {
            return self.rule_on_given(codec, inputs, policy);
        }
        let (start, started) = (helpers_start(policy), Instant::now());
        let jobs: Vec<_> =
            inputs.iter().map(|it| Job { input: &it.case.text, ..Job::default() }).collect();
        let objections = self.helpers.objections(&jobs, start)?;
        let valid = inputs.iter().zip(&objections).filter(|it| matches!(it.1, Ok(None)));
        let valid: Vec<_> = valid.map(|(input, _)| &input.case).collect();
        self.shared.learned().has_valid_case |= !valid.is_empty();

        let (mut rulings, mut answers, mut done) = (Batch::new(), VecDeque::new(), 0);
        for (input, objection) in inputs.iter().zip(objections) {
            let (text, saved) = (&input.case.text, input.answer.as_deref());
            let ruling = match objection {
                Err(error) => Err(error),
                Ok(Some(objection)) => {
                    self.shared
                        .learned()
                        .rejections
                        .get_or_insert_with(|| (objection.clone(), 0))
                        .1 += 1;
                    Ok(Ruling::Invalid(objection))
                }
                Ok(None) if self.shared.trust.is_none() => {
                    self.helpers.expect(text, None, saved, start)
                }
                Ok(None)
                    if policy.needs_no_answer
                        && !self.shared.is_guessed
                        && !input.case.maxima.is_within(&self.small) =>
                {
                    done += 1;
                    answers.pop_front();
                    Ok(Ruling::Valid(Expectation::ONLY_LIMITS))
                }
                Ok(None) if answers.is_empty() && done > 0 && started.elapsed() > PATIENCE => break,
                Ok(None) => {
                    if answers.is_empty() {
                        answers = self.answers(codec, &valid[done..], start, policy)?;
                    }
                    done += 1;
                    match (answers.pop_front().flatten(), saved) {
                        (None, None) if self.shared.is_guessed => {
                            Ok(Ruling::Invalid(String::new()))
                        }
                        (Some(run), _) if run.end != End::Exited(0) => {
                            Ok(Ruling::Invalid(String::new()))
                        }
                        (None, None) => Ok(self.left_out(&input.case)),
                        (answer, _) => self.helpers.expect(text, answer, saved, start),
                    }
                }
            };
            let obstacle = input.index.and_then(|_| self.shared.obstacle(false));
            rulings.push(obstacle.map_or(ruling, Err));
        }
        Ok(rulings)
    }

    fn grade(
        &mut self,
        codec: &Formatted,
        case: &Case,
        expectation: &Expectation<Formatted>,
        output: &Output<Formatted>,
        _: Option<&Solve<Formatted>>,
        policy: Policy,
    ) -> Result<Grade> {
        let grade = self.helpers.grade(codec, case, expectation, output, None, policy);
        // A checker gives up when an output is better than the answer, which may be the reference's overflow.
        let needs_trust = match &grade {
            Ok(Grade::Wrong(_)) => self.shared.is_wary.load(Relaxed),
            grade => matches!(grade, Err(Error::Blame(_))),
        };
        if let (true, Some(answer)) = (needs_trust, &expectation.output)
            && self
                .shared
                .novelty(&codec.format, case, &answer.text(codec), &output.text(codec))?
                .is_some_and(|it| !it.is_trusted)
        {
            self.shared.learned().reach.note_left_out(&case.maxima);
            return Ok(Grade::Doubtful);
        }
        grade
    }

    fn may_run_warm(&self) -> bool {
        true
    }
}
