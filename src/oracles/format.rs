//! The oracle for cases that twinfall makes from a format.
//!
//! The helpers were not written for these cases. So a case that the validator rejects is only skipped, and
//! one that is too large for the reference is run with no answer.

use super::judges::Judges;
use super::programs::{ProgramOracle, helpers_start};
use super::rare_answers::RareAnswers;
use super::reach::Reach;
use super::{Assessment, Expectation, Grade, Oracle};
use crate::codec::{Batch, Input, Output, Solve};
use crate::formatted::Formatted;
use crate::oracles::checker::blame;
use crate::verdict::Check;
use itertools::Itertools;
use parking_lot::Mutex;
use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};
use twinfall_core::error::{Error, Party, Result, usage};
use twinfall_core::policy::{Policy, Start};
use twinfall_core::shrink::LARGE_BYTES;
use twinfall_core::text::counted;
use twinfall_exec::{End, Job, MAX_BATCH_TIME, Run};
use twinfall_format::{Case, Maxima};

/// A search gives up after the validator has rejected this many cases and accepted none, or after
/// the reference has failed on `MAX_SMALL_MISSES` small cases and answered none.
const MAX_REJECTIONS: u64 = 50_000;
const MAX_SMALL_MISSES: u64 = 20;
const CONFIRMED_REJECTIONS: u64 = 4;
/// When a failure is confirmed, the reference gets this much more time than during the search.
const EXTRA_TIME_TO_CONFIRM: Duration = Duration::from_secs(2);
/// An accepted reference keeps the problem's time limit, so it gets about that much more time.
const EXTRA_TIME_IF_ACCEPTED: Duration = Duration::from_secs(2);
/// The reference runs cold on a case that has more bytes than this and is larger than any it has
/// answered, so that a crash or a hang cannot harm its warm runner.
const MAX_WARM_BYTES: usize = 256;
/// The reference's crash on a case up to this length gets a warning, however large its numbers are.
const MAX_WARNED_BYTES: usize = 80;

/// What the cases so far have shown about the helpers.
#[derive(Default)]
pub struct Experience {
    pub reach: Reach,
    pub rare: RareAnswers,
    has_valid_case: bool,
    /// The validator's first objection, and how many it has had.
    rejections: Option<(String, u64)>,
    /// The reference's first failure on a small case, and how many it has had.
    small_misses: Option<(Error, u64)>,
    has_warned_of_crash: bool,
}

impl Experience {
    /// A rejected case is only skipped, so it is not worth a cold process once those have agreed a few times.
    fn trusts_rejections(&self) -> bool {
        self.has_valid_case
            && self.rejections.as_ref().is_some_and(|it| it.1 >= CONFIRMED_REJECTIONS)
    }
}

/// The helpers that judge a format's cases. All threads share them.
#[derive(Default)]
pub struct FormatJudges {
    pub programs: Arc<Judges>,
    /// The user has said how long the reference may take.
    pub has_stated_limit: bool,
    /// The cases may be invalid, so one that the reference does not answer is dropped.
    pub is_guessed: bool,
    /// A case on which the reference crashes is dropped. If the reference is a judge's, the likeliest
    /// cause is a rule that the validator does not check. A drafted format may lack a rule too.
    pub drops_crashes: bool,
    pub experience: Mutex<Experience>,
}

impl FormatJudges {
    /// A copy of these helpers for the cases of another format. It starts with no record of the
    /// sizes that the reference can answer.
    pub fn for_exploring(&self, is_guessed: bool) -> Self {
        let programs = if is_guessed { self.programs.apart() } else { self.programs.clone() };
        let (has_stated_limit, drops_crashes) = (self.has_stated_limit, self.drops_crashes);
        Self { programs, has_stated_limit, is_guessed, drops_crashes, ..Self::default() }
    }

    /// Takes the samples' answers as the first that may turn out to be rare.
    pub fn note_samples(&self) {
        let rare = &mut self.experience.lock().rare;
        self.programs.samples.iter().for_each(|it| rare.note(&it.input, &it.answer));
        if self.is_guessed {
            rare.close();
        }
    }

    pub fn has_compared_all(&self) -> bool {
        self.programs.reference.is_none() || !self.experience.lock().reach.has_left_out
    }

    /// The error to report if the validator has accepted no case, or the reference has answered
    /// none. While `has_ended` is false, that takes `MAX_REJECTIONS` or `MAX_SMALL_MISSES` cases.
    pub fn obstacle(&self, has_ended: bool) -> Option<Error> {
        let experience = self.experience.lock();
        if let Some((objection, count)) = &experience.rejections
            && !experience.has_valid_case
            && (has_ended || *count >= MAX_REJECTIONS)
        {
            return Some(usage!(
                "the validator filtered out all {} of the format: add its rule to the format. On the first, {objection}",
                counted(*count, "case")
            ));
        }
        let (error, count) = experience.small_misses.as_ref().filter(|_| !self.is_guessed)?;
        let is_hopeless = has_ended || *count >= MAX_SMALL_MISSES;
        (is_hopeless && !experience.reach.has_answered()).then(|| error.clone())
    }
}

fn job(case: &Case) -> Job<'_> {
    Job { may_fail: true, ..Job::with_input(&case.text) }
}

/// One thread's oracle.
pub struct FormatOracle {
    shared: Arc<FormatJudges>,
    helpers: ProgramOracle,
    small: Maxima,
    /// The longest time that the reference has taken in a cold run.
    slowest: Duration,
}

impl FormatOracle {
    pub fn new(shared: &Arc<FormatJudges>, formatted: &Formatted) -> Result<Self> {
        let (helpers, small) =
            (ProgramOracle::new(&shared.programs)?, formatted.format.small_maxima());
        Ok(Self { shared: Arc::clone(shared), helpers, small, slowest: Duration::ZERO })
    }

    /// How long the reference may take on a case. `None` if the case is known to be too large for it.
    fn allowance(&self, case: &Case, start: Start) -> Option<Duration> {
        let FormatJudges { programs, has_stated_limit, is_guessed, .. } = &*self.shared;
        let experience = self.shared.experience.lock();
        let (reach, limit) = (&experience.reach, programs.limits.time);
        let allowance = match start {
            // On an input that is not valid, even an accepted solution may never end. But a large
            // input takes it a while too.
            Start::Warm | Start::Checked
                if *is_guessed
                    && programs.is_reference_accepted
                    && case.text.len() > LARGE_BYTES =>
            {
                reach.usual_allowance(case.text.len()) + EXTRA_TIME_IF_ACCEPTED / 2
            }
            Start::Warm | Start::Checked if *is_guessed => reach.usual_allowance(case.text.len()),
            _ if !reach.has_answered() && case.maxima.is_within(&self.small) => return Some(limit),
            Start::Checked if programs.is_reference_accepted && !has_stated_limit => {
                reach.allowance(case.text.len()) + EXTRA_TIME_IF_ACCEPTED
            }
            _ if *has_stated_limit || programs.is_reference_accepted => limit,
            Start::Checked => reach.allowance(case.text.len()),
            Start::Warm => reach.allowance(case.text.len()).max(4 * self.slowest),
            Start::Cold | Start::Alone => reach.allowance(case.text.len()) + EXTRA_TIME_TO_CONFIRM,
        };
        // A failure cannot be confirmed without an answer, so a case within the known reach is always asked.
        let is_confirmed = start >= Start::Cold && reach.covers(&case.maxima);
        let usual = if start >= Start::Cold { Duration::ZERO } else { allowance.min(limit) };
        (is_confirmed || !reach.is_beyond(&case.maxima, usual)).then_some(allowance.min(limit))
    }

    /// The reference's runs on a prefix of `cases`, and at least on the first. A case that is too large for it has `None`.
    fn answers(
        &mut self,
        codec: &Formatted,
        cases: &[&Case],
        start: Start,
        policy: Policy,
    ) -> Result<VecDeque<Option<Run>>> {
        let is_new = |case: &Case| {
            case.text.len() > MAX_WARM_BYTES
                && !self.shared.experience.lock().reach.covers(&case.maxima)
        };
        let count = cases.iter().position(|case| is_new(case)).map_or(cases.len(), |at| at.max(1));
        let allowances = cases[..count].iter().map(|it| self.allowance(it, start)).collect_vec();
        let asked = cases.iter().zip(&allowances).filter(|it| it.1.is_some());
        let jobs = asked.map(|(case, _)| job(case)).collect_vec();
        let Some(allowance) = allowances.iter().copied().max().flatten() else {
            return Ok(allowances.iter().map(|_| None).collect());
        };
        let (started, own_start) =
            (Instant::now(), if is_new(cases[0]) { Start::Cold } else { start });
        let limits = self.helpers.reference_limits(start, policy.deadline);
        // The wall-clock limit is three times the CPU limit, so that a busy machine does not make a case look too large.
        let with_sleep = limits.with_sleep.min(3 * allowance);
        let limits = twinfall_exec::Limits { time: allowance, with_sleep, ..limits };
        let mut runs =
            self.helpers.ask_reference(&jobs, Policy::new(limits, own_start))?.into_iter();
        let time = started.elapsed();
        let bytes = jobs.iter().map(|it| it.input.len()).max().unwrap_or(0);
        self.shared.experience.lock().reach.note_time(time, bytes);

        let mut answers = VecDeque::new();
        for (case, is_asked) in cases.iter().zip(allowances.iter().map(Option::is_some)) {
            let run = match is_asked.then(|| runs.next()) {
                Some(None) => break,
                run => run.flatten(),
            };
            match &run {
                Some(run) if run.end == End::Exited(0) => {
                    if start >= Start::Cold {
                        self.slowest = self.slowest.max(run.cpu);
                    }
                    let mut experience = self.shared.experience.lock();
                    experience.reach.note_answer(&case.maxima, time);
                    experience.rare.note(&case.text, &run.stdout);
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
        let (programs, mut experience) = (&self.shared.programs, self.shared.experience.lock());
        let (is_small, is_covered) =
            (case.maxima.is_within(&self.small), experience.reach.covers(&case.maxima));
        if is_small {
            let first = || (blame(Party::Reference, programs.reference_name(), run, &case.text), 0);
            experience.small_misses.get_or_insert_with(first).1 += 1;
        }
        if (is_small || case.text.len() <= MAX_WARNED_BYTES)
            && !run.end.is_time_out()
            && !std::mem::replace(&mut experience.has_warned_of_crash, true)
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
        // If the size cannot be the cause of the miss, other cases of that size are still worth a try.
        let is_unrelated_to_size = match is_small {
            _ if self.shared.drops_crashes && !run.end.is_over_limit() => true,
            true => is_covered || codec.format.is_least(&case.maxima),
            false => is_covered && !run.end.is_time_out(),
        };
        if !is_unrelated_to_size {
            experience.reach.note_miss(&case.maxima, allowance);
        }
    }

    /// Assesses the user's own cases. The helpers were written for these, so a helper that fails on one is blamed.
    fn assess_given(
        &mut self,
        codec: &Formatted,
        inputs: &[&Input<Formatted>],
        policy: Policy,
    ) -> Result<Batch<Result<Assessment<Formatted>>>> {
        let mut assessments = self.helpers.assess(codec, inputs, policy)?;
        for (assessment, Input { case, .. }) in assessments.iter_mut().zip(inputs) {
            match &*assessment {
                Ok(Assessment::Unanswered) => *assessment = Ok(self.left_out(case)),
                Ok(Assessment::Valid(Expectation { check, .. }))
                    if matches!(check, Check::Reference | Check::Checker)
                        && self.shared.programs.reference.is_some() =>
                {
                    self.shared.experience.lock().reach.note_answer(&case.maxima, MAX_BATCH_TIME);
                }
                _ => {}
            }
        }
        Ok(assessments)
    }

    fn left_out(&self, case: &Case) -> Assessment<Formatted> {
        self.shared.experience.lock().reach.note_left_out(&case.maxima);
        Assessment::Valid(Expectation::ONLY_LIMITS)
    }
}

impl Oracle<Formatted> for FormatOracle {
    fn assess(
        &mut self,
        codec: &Formatted,
        inputs: &[&Input<Formatted>],
        policy: Policy,
    ) -> Result<Batch<Result<Assessment<Formatted>>>> {
        if policy.is_given || inputs.iter().any(|it| it.is_given) {
            return self.assess_given(codec, inputs, policy);
        }
        let (start, started) = (helpers_start(policy), Instant::now());
        let jobs: Vec<_> = inputs.iter().map(|it| job(&it.case)).collect();
        let is_trusted =
            start == Start::Checked && self.shared.experience.lock().trusts_rejections();
        let objections =
            self.helpers.objections(&jobs, if is_trusted { Start::Warm } else { start })?;
        let valid = inputs.iter().zip(&objections).filter(|it| matches!(it.1, Ok(None)));
        let valid: Vec<_> = valid.map(|(input, _)| &input.case).collect();
        self.shared.experience.lock().has_valid_case |= !valid.is_empty();

        let (mut assessments, mut answers, mut done) = (Batch::new(), VecDeque::new(), 0);
        for (input, objection) in inputs.iter().zip(objections) {
            let (text, saved) = (&input.case.text, input.answer.as_deref());
            let assessment = match objection {
                Err(error) => Err(error),
                Ok(Some(objection)) => {
                    let rejections = &mut self.shared.experience.lock().rejections;
                    rejections.get_or_insert_with(|| (objection.clone(), 0)).1 += 1;
                    Ok(Assessment::Invalid(objection))
                }
                Ok(None) if self.shared.programs.reference.is_none() => {
                    self.helpers.expect(text, None, saved, start)
                }
                Ok(None)
                    if policy.needs_no_answer
                        && !self.shared.is_guessed
                        && !input.case.maxima.is_within(&self.small) =>
                {
                    done += 1;
                    answers.pop_front();
                    Ok(Assessment::Valid(Expectation::ONLY_LIMITS))
                }
                Ok(None)
                    if answers.is_empty() && done > 0 && started.elapsed() > MAX_BATCH_TIME =>
                {
                    break;
                }
                Ok(None) => {
                    if answers.is_empty() {
                        answers = self.answers(codec, &valid[done..], start, policy)?;
                    }
                    done += 1;
                    let invalid = || Ok(Assessment::Invalid(String::new()));
                    match (answers.pop_front().flatten(), saved) {
                        (None, None) if self.shared.is_guessed => invalid(),
                        (Some(run), _) if run.end != End::Exited(0) => invalid(),
                        (Some(run), None)
                            if self.shared.is_guessed
                                && self.helpers.function_rejects(text, &run.stdout)? =>
                        {
                            invalid()
                        }
                        (None, None) => Ok(self.left_out(&input.case)),
                        (answer, _) => self.helpers.expect(text, answer, saved, start),
                    }
                }
            };
            let obstacle = input.index.and_then(|_| self.shared.obstacle(false));
            assessments.push(obstacle.map_or(assessment, Err));
        }
        Ok(assessments)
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
        self.helpers.grade(codec, case, expectation, output, None, policy)
    }

    fn may_run_warm(&self) -> bool {
        true
    }
}
