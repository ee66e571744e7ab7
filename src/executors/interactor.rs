//! Runs a candidate against an interactor, and sorts out whose fault a bad end is.

use crate::oracles::Grade;
use crate::oracles::checker::{
    Checker, Checkers, Convention, Files, Score, blame, lacks_reference, remark, spoken_refusal,
};
use crate::oracles::function::blame_interactor;
use itertools::Itertools;
use std::sync::Arc;
use std::time::{Duration, Instant};
use twinfall_core::error::{Error, Party, Result};
use twinfall_core::policy::{Policy, Start};
use twinfall_exec::{Dialogue, End, Limits, Participant, Program, Run};

/// Only cold processes show the solution's time and memory. So the first dialogue is cold, and so
/// are others for this part of the time.
const COLD_SHARE: f64 = 0.1;
/// A false alarm is a dialogue that fails warm and then passes cold. After the first, each warm
/// dialogue gets a fork. After this many, all dialogues are cold.
const MAX_FALSE_ALARMS: u32 = 4;
/// How long forks try to repeat a failure that depends on the interactor's random choices.
const RETRY_TIME: Duration = Duration::from_secs(1);
const FLUSH: &str =
    "flush after each line (`endl` or `fflush(stdout)` in C++, `flush=True` in Python)";

/// What judges an interactive problem. All threads share it.
pub struct Interaction {
    pub problem: String,
    pub interactor: Arc<Program>,
    pub convention: Convention,
    /// The candidate's failure counts only if the reference passes on the same input.
    pub reference: Option<Arc<Program>>,
    /// The checkers that judge the file which a testlib interactor writes.
    pub checkers: Checkers,
    pub limits: Limits,
}

/// One dialogue of a solution.
#[derive(Clone)]
pub struct Talk {
    /// The solution's run, with the whole dialogue in place of its standard output.
    pub run: Run,
    pub is_rejected: bool,
    /// Sentences for the report. If there are any, they replace the usual description of how the run ended.
    pub notes: Vec<String>,
    /// The interactor's score, if it gave one in place of accepting the dialogue.
    points: Option<f64>,
    /// The interactor may be the one that has not flushed.
    is_unclear: bool,
}

impl Talk {
    fn has_passed(&self) -> bool {
        self.run.end == End::Exited(0) && !self.is_rejected
    }
}

/// One thread's dialogues.
pub struct Interactor {
    shared: Arc<Interaction>,
    interactor: Participant,
    /// The candidate, and the reference if there is one.
    solutions: Vec<Participant>,
    files: Files,
    checker: Option<Checker>,
    started: Instant,
    /// The time of the dialogues that were run only cold.
    cold_time: Duration,
    false_alarms: u32,
    /// The input and the dialogue of a fork's time-out, which is about to be repeated cold.
    time_out: Option<(Vec<u8>, Talk)>,
}

const CANDIDATE: usize = 0;
const REFERENCE: usize = 1;

fn first_line(bytes: &[u8]) -> Option<String> {
    let text = String::from_utf8_lossy(bytes);
    text.lines().find(|it| !it.trim().is_empty()).map(|it| format!("{it:.60}"))
}

/// Whether a dialogue ends within a line of the solution's.
fn is_unfinished(dialogue: &[u8]) -> bool {
    dialogue.rsplit(|&it| it == b'\n').next().is_some_and(|it| it.starts_with(b">"))
}

/// Whether the first line in which two dialogues differ is the interactor's, which shows that it makes random choices.
fn is_interactor_first_to_differ(a: &[u8], b: &[u8]) -> bool {
    let lines = |text| <[u8]>::split(text, |&it| it == b'\n');
    lines(a)
        .zip(lines(b))
        .find(|(a, b)| a != b)
        .is_some_and(|(a, b)| a.starts_with(b"<") || b.starts_with(b"<"))
}

fn stall_note(dialogue: &[u8], unflushed: &[u8]) -> String {
    let cause = match first_line(unflushed) {
        Some(line) => format!(
            "It wrote `{line}` only when its input was closed, so it most likely lacks a flush: {FLUSH}."
        ),
        None if is_unfinished(dialogue) => "Its last line lacks a line break.".into(),
        None => format!("It reads when it should write, or it lacks a flush: {FLUSH}."),
    };
    format!("It and the interactor both wait for input. {cause}")
}

impl Interactor {
    pub fn new(shared: &Arc<Interaction>, candidate: &Arc<Program>) -> Result<Self> {
        let solutions = [candidate].into_iter().chain(&shared.reference);
        Ok(Self {
            shared: Arc::clone(shared),
            interactor: Participant::new(&shared.interactor)?,
            solutions: solutions.map(Participant::new).try_collect()?,
            files: Files::new(&shared.convention)?,
            checker: Checker::new(&shared.checkers, &Arc::default())?,
            started: Instant::now(),
            cold_time: Duration::ZERO,
            false_alarms: 0,
            time_out: None,
        })
    }

    /// Runs one solution's dialogue. The inner error means that the interactor itself has failed.
    fn talk(
        &mut self,
        solution: usize,
        input: &[u8],
        answer: &[u8],
        policy: Policy<Limits>,
    ) -> Result<Result<Talk>> {
        let job = self.files.job(input, b"", Some(answer))?;
        let Dialogue { solution: mut run, mut interactor, is_interactor_first, stall } = self
            .solutions[solution]
            .talk_to(&mut self.interactor, &job, self.shared.limits, policy)?;
        let (mut is_rejected, mut notes, mut is_unclear) = (false, Vec::new(), false);
        let mut points = None;
        if let Some([own, theirs]) = stall {
            notes.push(stall_note(&run.stdout, &own));
            // Only a user's interactor may lack a flush. A judge's has been through a contest.
            let is_users = matches!(self.shared.convention, Convention::Testlib);
            let has_said_all = first_line(&own).is_none() && !is_unfinished(&run.stdout);
            is_unclear = is_users && has_said_all && first_line(&theirs).is_some();
            run.end = End::OverIdle;
        } else if is_interactor_first || run.end == End::Exited(0) {
            // If the solution crashes after the interactor has ended, the interactor's verdict is the one that counts.
            run.end = End::Exited(0);
            match self.files.score(&mut interactor) {
                Score::Broken => {
                    let name = &self.shared.interactor.name;
                    return Ok(Err(match self.shared.convention {
                        Convention::Function(_) => blame_interactor(name, &interactor, input),
                        _ => blame(Party::Interactor, name, &interactor, input),
                    }));
                }
                Score::Rejected | Score::Points(..=0.0) => is_rejected = true,
                Score::Points(score) => points = Some(score),
                Score::Accepted => {
                    let is_users = matches!(self.shared.convention, Convention::Testlib);
                    if let Some(line) = spoken_refusal(&interactor.stderr).filter(|_| is_users) {
                        let what = format!(
                            "{} says `{line}`, but exits with 0: it must exit with 1 to reject a solution",
                            self.shared.interactor.name
                        );
                        return Ok(Err(Error::blame(Party::Interactor, what, Some(input))));
                    }
                }
            }
            notes.extend(remark("interactor", &interactor).filter(|_| is_rejected));
        } else if run.end == End::OverIdle {
            notes.push(format!(
                "It slept, or waited for input while the interactor did too: if so, {FLUSH}."
            ));
        }
        Ok(Ok(Talk { run, is_rejected, notes, points, is_unclear }))
    }

    /// Runs the reference's dialogue. `None` without a reference.
    fn ask_reference(&mut self, input: &[u8], answer: &[u8]) -> Result<Option<Talk>> {
        let Some(reference) = self.shared.reference.clone() else { return Ok(None) };
        let talk =
            self.talk(REFERENCE, input, answer, Policy::new(self.shared.limits, Start::Cold))??;
        if talk.has_passed() {
            return Ok(Some(talk));
        }
        let how = match talk.notes.is_empty() && !talk.is_rejected {
            true => format!("It {}", talk.run.complaint()),
            false => talk.notes.concat(),
        };
        let what = format!("{} does not pass with the interactor. {how}", reference.name);
        Err(Error::blame(Party::Reference, what.trim_end(), Some(input)))
    }

    /// Holds a dialogue that the interactor has not rejected against the reference's, by its score and by the checker.
    fn check(&mut self, talk: &mut Talk, input: &[u8], saved: Option<&[u8]>) -> Result<()> {
        let (output, shared) = (self.files.output(), Arc::clone(&self.shared));
        let best = self.ask_reference(input, saved.unwrap_or_default())?;
        if let Some(points) = talk.points {
            // Full marks are what the reference gets.
            let lack = || {
                lacks_reference(
                    &shared.problem,
                    &format!("the score of {}", shared.interactor.name),
                )
            };
            let full = best.as_ref().ok_or_else(lack)?.points;
            if full.is_none_or(|it| points < it) {
                let full = full.map_or("full marks".into(), |it| it.to_string());
                talk.notes = vec![format!(
                    "The interactor gives it {points} points, and the reference {full}."
                )];
                talk.is_rejected = true;
                return Ok(());
            }
        }
        let Some(checker) = &mut self.checker else { return Ok(()) };
        let (answer, policy) =
            (best.map(|_| self.files.output()), Policy::new(shared.limits, Start::Checked));
        let grade = checker.grade(input, &output, answer.as_deref().or(saved), policy)?;
        if let Grade::Wrong(remarks) =
            grade.map_err(|it| it.to_error(&shared.problem, &shared.checkers, input))?
        {
            (talk.is_rejected, talk.notes) = (true, remarks);
        }
        Ok(())
    }

    /// Runs the candidate's dialogue in cold processes. A time-out that a fork has shown stands if
    /// this dialogue cannot refute it.
    fn cold_talk(&mut self, input: &[u8], answer: &[u8], policy: Policy<Limits>) -> Result<Talk> {
        let cold = policy.with_start(policy.start.max(Start::Cold));
        let talk = self.talk(CANDIDATE, input, answer, cold)??;
        let earlier =
            self.time_out.take().filter(|it| it.0 == input && self.fails_to_refute(&talk, &it.1));
        Ok(earlier.map_or(talk, |it| it.1))
    }

    /// Runs the candidate's dialogue in warm runners. `None` if the interactor has failed, or if the
    /// solution has passed so slowly that it must be timed cold.
    fn warm_talk(
        &mut self,
        input: &[u8],
        answer: &[u8],
        policy: Policy<Limits>,
    ) -> Result<Option<Talk>> {
        let (started, limit) = (Instant::now(), policy.limits.time);
        // A fork's time-out may be believed, so it must be far beyond what a busy machine can cause.
        let time = if self.false_alarms == 0 { limit / 2 } else { 2 * limit };
        let policy = Policy { limits: Limits { time, ..policy.limits }, ..policy };
        let talk = self.talk(CANDIDATE, input, answer, policy)?.ok();
        let is_slow = time > limit && started.elapsed() > limit / 2;
        Ok(talk.filter(|it| !(is_slow && it.has_passed())))
    }

    /// Whether a dialogue has passed only because it went another way than the one that failed: the
    /// interactor has picked another secret, or the solution has made another random choice.
    fn fails_to_refute(&self, passed: &Talk, failed: &Talk) -> bool {
        let is_random = self.solutions[CANDIDATE].program.may_be_random()
            || is_interactor_first_to_differ(&failed.run.stdout, &passed.run.stdout);
        let is_certain = !failed.run.end.is_over_limit() || failed.run.end == End::OverTime;
        passed.has_passed() && !failed.has_passed() && is_random && is_certain
    }

    /// Runs the candidate's dialogue. A warm run that fails is repeated in cold processes.
    fn confirmed_talk(
        &mut self,
        input: &[u8],
        answer: &[u8],
        policy: Policy<Limits>,
    ) -> Result<Talk> {
        let is_cold_due = self.cold_time <= self.started.elapsed().mul_f64(COLD_SHARE);
        if is_cold_due || policy.start >= Start::Cold || self.false_alarms >= MAX_FALSE_ALARMS {
            let started = Instant::now();
            let talk = self.cold_talk(input, answer, policy);
            self.cold_time += started.elapsed();
            return talk;
        }
        let warm = match self.warm_talk(input, answer, policy)? {
            Some(warm) if warm.has_passed() => return Ok(warm),
            warm => warm,
        };
        let cold = self.cold_talk(input, answer, policy)?;
        if !cold.has_passed() {
            return Ok(cold);
        }
        let mut failed = warm.filter(|it| self.fails_to_refute(&cold, it));
        if self.false_alarms == 0 {
            self.false_alarms = 1;
            self.interactor.fork_each_dialogue();
            self.solutions[CANDIDATE].fork_each_dialogue();
            // An earlier dialogue may have left something behind, so the failure must recur in a fork.
            let end = failed.take().map(|_| Instant::now() + RETRY_TIME);
            while failed.is_none() && end.is_some_and(|it| Instant::now() < it) {
                failed = self
                    .warm_talk(input, answer, policy)?
                    .filter(|it| self.fails_to_refute(&cold, it));
            }
        } else if failed.is_none() {
            self.false_alarms += 1;
        }
        let Some(mut failed) = failed else { return Ok(cold) };
        failed.run.is_warm = false;
        self.time_out = failed.run.end.is_time_out().then(|| (input.into(), failed.clone()));
        Ok(failed)
    }

    /// Runs the candidate's dialogue, and holds it against the reference's where that is needed.
    pub fn run(
        &mut self,
        input: &[u8],
        saved: Option<&[u8]>,
        policy: Policy<Limits>,
    ) -> Result<Talk> {
        let answer = saved.unwrap_or_default();
        let mut talk = self.confirmed_talk(input, answer, policy)?;
        if talk.has_passed() && (self.checker.is_some() || talk.points.is_some()) {
            self.check(&mut talk, input, saved)?;
        } else if !talk.has_passed()
            && self.ask_reference(input, answer)?.is_none()
            && talk.is_unclear
        {
            let name = &self.shared.interactor.name;
            let what = format!(
                "{name} and the solution both wait for input, and {name} writes more once its input is closed: it must {FLUSH}. If it does, give a --reference"
            );
            return Err(Error::blame(Party::Interactor, what, Some(input)));
        }
        Ok(talk)
    }
}
