//! The inputs around a failing case, each known to pass or to fail.
//!
//! Most are variations of the failing ones, so that passing and failing inputs differ in little
//! else than what matters. Some are new, so that the failing ones do not all share an accident.

use super::effort::ByEffort;
use super::subject::Subject;
use crate::evaluator::Session;
use crate::evidence::{Evidence, Judgement};
use crate::sources::{Seeding, Sizes};
use crate::verdict::{Check, Verdict};
use parking_lot::Mutex;
use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};
use twinfall_core::choice::Choices;
use twinfall_core::error::{Error, Result, ok_unless_fatal};
use twinfall_core::interrupt;
use twinfall_core::policy::{Policy, Start, TimeLimit};
use twinfall_core::shrink::LARGE_BYTES;

/// The pool grows to this many cases, or for this long.
const CASES: ByEffort<usize> = ByEffort { cheap: 120, thorough: 1200 };
const TIME: ByEffort<Duration> =
    ByEffort { cheap: Duration::from_millis(120), thorough: Duration::from_millis(800) };
/// To get this many failing and passing cases, it goes on for up to `MAX_TIME` or `MAX_CASES`.
const WANTED_FAILING: usize = 8;
const WANTED_PASSING: usize = 24;
const MAX_TIME: Duration = Duration::from_secs(3);

const MAX_CASES: ByEffort<usize> = ByEffort { cheap: 240, thorough: 3600 };
const MAX_SAMPLES: usize = 16;
/// A problem with few inputs has no more once this many attempts in a row gave nothing new.
const MAX_VAIN_ATTEMPTS: usize = 300;

#[derive(Clone, Debug)]
pub struct Case {
    pub input: Arc<Vec<u8>>,
    pub fails: bool,
    /// A right output. For a passing case it is known only once the case has been traced.
    pub answer: Option<Vec<u8>>,
    /// Only a guessed format says that it is valid, while the diagnosed case is surely valid.
    pub may_be_invalid: bool,
}

impl Case {
    pub fn failing(evidence: &Evidence) -> Self {
        let (input, answer) = (Arc::clone(&evidence.input), evidence.expected.clone());
        Self { input, fails: true, answer, may_be_invalid: false }
    }
}

/// What judging an input has shown.
#[derive(Clone, Copy, PartialEq)]
pub enum Tried {
    Passes {
        is_checked: bool,
    },
    Fails,
    /// It is not valid, or its answer is not known.
    Unknown,
}

/// Its first case is the one that is diagnosed.
pub struct Pool(Mutex<State>);

struct State {
    cases: Vec<Case>,
    tried: HashMap<Arc<Vec<u8>>, Tried>,
}

/// One thread's judge, which adds what it sees to the pool.
pub struct Judge<'a> {
    subject: &'a Subject<'a>,
    pool: &'a Pool,
    session: Session,
    /// A cold run has ended by itself, from which the executor knows how long a quick one takes.
    has_timed_pass: bool,
}

impl Pool {
    pub fn new(subject: &Subject<'_>) -> Self {
        let case = Case::failing(subject.evidence);
        let tried = HashMap::from([(Arc::clone(&case.input), Tried::Fails)]);
        Self(Mutex::new(State { cases: vec![case], tried }))
    }

    pub fn judge<'a>(&'a self, subject: &'a Subject<'a>) -> Judge<'a> {
        let mut judge = Judge {
            subject,
            pool: self,
            session: Session::new(&subject.evaluator),
            has_timed_pass: false,
        };
        let passing =
            self.0.lock().cases.iter().find(|it| !it.fails).map(|it| Arc::clone(&it.input));
        if let Some(input) = passing.filter(|_| subject.evidence.verdict.is_limit()) {
            // An error will come again with the next input.
            judge.has_timed_pass = judge.confirms_pass(&input).is_ok_and(|it| it);
        }
        judge
    }

    /// The cases from this position on, in the order in which they were added.
    pub fn cases_from(&self, first: usize) -> Vec<Case> {
        self.0.lock().cases[first..].into()
    }

    /// The passing inputs, each with whether its output was checked.
    pub fn passing(&self) -> Vec<(Arc<Vec<u8>>, bool)> {
        let State { cases, tried } = &*self.0.lock();
        let is_checked = |it: &Case| tried[&it.input] == Tried::Passes { is_checked: true };
        cases
            .iter()
            .filter(|it| !it.fails)
            .map(|it| (Arc::clone(&it.input), is_checked(it)))
            .collect()
    }

    /// How many cases fail, and how many pass.
    fn counts(&self) -> [usize; 2] {
        let cases = &self.0.lock().cases;
        let failing = cases.iter().filter(|it| it.fails).count();
        [failing, cases.len() - failing]
    }

    /// An input to vary, which is a failing one three times out of four.
    fn pick(&self, choices: &mut Choices<'_>) -> Arc<Vec<u8>> {
        let (cases, wants_failing) = (&self.0.lock().cases, choices.chance(3, 4));
        let fitting = Vec::from_iter(cases.iter().filter(|it| it.fails || !wants_failing));
        Arc::clone(&fitting[choices.below(fitting.len())].input)
    }

    /// Adds the first few samples that are small.
    pub fn add_samples(&self, subject: &Subject<'_>) -> Result<()> {
        let mut judge = self.judge(subject);
        let mut small = subject.samples().filter(|it| it.0.len() <= LARGE_BYTES).take(MAX_SAMPLES);
        small.try_for_each(|(input, answer)| judge.add(input, Some(answer), false).map(drop))
    }

    /// Adds variations and new inputs.
    pub fn grow(&self, subject: &Subject<'_>) -> Result<()> {
        let effort = subject.effort;
        let usual_end = effort.end_of_step(effort.choose(TIME), 0.2);
        let last_end = effort.end_of_step(MAX_TIME, 0.2);
        let is_done = || {
            let ([failing, passing], now) = (self.counts(), Instant::now());
            let has_enough = failing >= WANTED_FAILING && passing >= WANTED_PASSING;
            let is_full = now >= usual_end || failing + passing >= effort.choose(CASES);
            now >= last_end
                || (is_full && (has_enough || failing + passing >= effort.choose(MAX_CASES)))
        };
        effort.on_all_threads(&|thread| self.grow_on_thread(subject, thread, &is_done, &|_| true))
    }

    /// Adds for a while only inputs that are wanted.
    pub fn grow_towards(
        &self,
        subject: &Subject<'_>,
        time: Duration,
        is_wanted: &(dyn Fn(&[u8]) -> bool + Sync),
    ) -> Result<()> {
        let end = subject.effort.end_of_step(time, 0.05);
        let is_done = || Instant::now() >= end;
        subject
            .effort
            .on_all_threads(&|thread| self.grow_on_thread(subject, thread, &is_done, is_wanted))
    }

    fn grow_on_thread(
        &self,
        subject: &Subject<'_>,
        thread: usize,
        is_done: &dyn Fn() -> bool,
        is_wanted: &dyn Fn(&[u8]) -> bool,
    ) -> Result<()> {
        let (mut judge, mut maker) = (self.judge(subject), (subject.evaluator.new_worker)()?);
        let (seed, max_bytes) = (
            subject.summary.seeding.map_or(0, |it| it.seed),
            LARGE_BYTES + 2 * subject.evidence.input.len(),
        );
        let constants = subject.pairing.own.as_ref().map_or(&[][..], |it| it.constants());
        let mut vain_attempts = 0;
        // A later call must not repeat the choices of an earlier one.
        let first = self.0.lock().tried.len() as u64 - 1;
        for index in (first + thread as u64..).step_by(subject.effort.jobs) {
            if is_done() || vain_attempts == MAX_VAIN_ATTEMPTS {
                break;
            } else if interrupt::requested() {
                return Err(Error::Interrupted);
            }
            let choices = &mut Choices::seeded(!seed, index);
            let format = subject.format.as_ref().filter(|_| choices.chance(3, 4));
            let input = match format {
                Some(it) => {
                    it.format.vary(&self.pick(choices), choices, constants).map(|it| it.text)
                }
                None if index >= subject.indices => None,
                None => {
                    let sizes = if choices.chance(1, 8) { Sizes::Medium } else { Sizes::Small };
                    ok_unless_fatal(maker.input(&Seeding::new(!seed, sizes), index))?
                }
            };
            let is_new =
                |it: &Vec<u8>| it.len() <= max_bytes && !self.0.lock().tried.contains_key(it);
            vain_attempts += 1;
            if let Some(input) = input.filter(is_new).filter(|it| is_wanted(it))
                && judge.add(&input, None, format.is_some())? != Tried::Unknown
            {
                vain_attempts = 0;
            }
        }
        Ok(())
    }
}

impl Judge<'_> {
    /// Judges an edit of the failing input, unless it is known not to be valid.
    pub fn try_edit(&mut self, input: &[u8]) -> Result<Tried> {
        if self.subject.allows(input) { self.add(input, None, true) } else { Ok(Tried::Unknown) }
    }

    /// Whether an input passes in a cold run too, as one must before it is reported.
    pub fn confirms_pass(&mut self, input: &[u8]) -> Result<bool> {
        let policy = Policy {
            variables: self.subject.evidence.variables,
            ..Policy::new(TimeLimit::Stated, Start::Cold)
        };
        Ok(matches!(self.run(input, None, policy)?, Some(Judgement::Pass(_))))
    }

    /// `None` if a helper fails on the input, which was not written for it.
    fn run(
        &mut self,
        input: &[u8],
        answer: Option<&[u8]>,
        policy: Policy,
    ) -> Result<Option<Judgement>> {
        let judgement = ok_unless_fatal(self.session.judge(input, answer, policy))?;
        if interrupt::requested() || self.session.is_worn_out() {
            Err(Error::Interrupted)
        } else {
            Ok(judgement)
        }
    }

    fn add(&mut self, input: &[u8], answer: Option<&[u8]>, is_edited: bool) -> Result<Tried> {
        let (input, first) = (Arc::new(input.to_vec()), self.subject.evidence);
        if let Some(&tried) = self.pool.0.lock().tried.get(&input) {
            return Ok(tried);
        }
        let policy = match (first.verdict.is_limit(), self.has_timed_pass) {
            (false, _) => Policy::new(TimeLimit::Step, Start::Warm),
            // Many of these loop forever. But a short limit is fair only once the time to start is known.
            (true, true) => Policy::new(TimeLimit::Short, Start::Warm),
            (true, false) => Policy::new(TimeLimit::Stated, Start::Cold),
        };
        let policy = Policy { variables: first.variables, ..policy };
        let needs_answer = first.verdict == Verdict::WrongAnswer && first.check != Check::Relation;
        let may_be_invalid = is_edited && self.subject.doubts_format;
        let (tried, answer) = match self.run(&input, answer, policy)? {
            Some(Judgement::Pass(Check::Limits)) if needs_answer => (Tried::Unknown, None),
            Some(Judgement::Pass(check)) => {
                (Tried::Passes { is_checked: check != Check::Limits }, None)
            }
            Some(Judgement::Fail(it)) if is_comparable(&it, first) => (Tried::Fails, it.expected),
            _ => (Tried::Unknown, None),
        };
        self.has_timed_pass |= matches!(tried, Tried::Passes { .. });
        let state = &mut *self.pool.0.lock();
        if state.tried.insert(Arc::clone(&input), tried).is_none() && tried != Tried::Unknown {
            state.cases.push(Case { input, fails: tried == Tried::Fails, answer, may_be_invalid });
        }
        Ok(tried)
    }
}

/// Whether evidence may come from the same bug as the first. One bug often
/// gives a wrong answer on one input and a crash on the next, but slowness is another matter.
fn is_comparable(evidence: &Evidence, first: &Evidence) -> bool {
    evidence.verdict.is_limit() == first.verdict.is_limit()
        && (evidence.check == Check::Relation) == (first.check == Check::Relation)
}
