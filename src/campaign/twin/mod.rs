//! Searches with a candidate's sanitized twin, beside the search with its ordinary build.
//!
//! The twin goes through the same cases from the first on, at its own pace. What only it fails on
//! is a suspect. If a fresh run of the ordinary build fails too, it is a failure.

mod pauses;

use super::explore::wait_for;
use super::guarded::GuardedWorker;
use super::minimize::judge_afresh;
use super::{Event, Finding, Goal, Hit, Plan, Reporter, Summary, Tally, minimize, replay, search};
use crate::corpus::CaseFile;
use crate::guard::TICK;
use crate::harness::{BuildTwins, Harness, Twins};
use crate::verdict::{Failure, Judgement, Verdict};
use pauses::with_pauses;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};
use twinfall_core::error::{Error, Result, ok_unless_fatal};
use twinfall_core::interrupt::{self, Context};
use twinfall_core::policy::Policy;
use twinfall_core::text::counted;
use twinfall_core::variables::Variables;

/// Most wrong programs fail within this time, and the twin's build must not slow that down.
const HEAD_START: Duration = Duration::from_millis(300);
/// A pass waits until the twin has had this many cases, or has searched for so long.
const LEAST_CASES: u64 = 1000;
const LEAST_TIME: Duration = Duration::from_secs(1);
/// With fewer cases than this, the time does not count as its share, and a pass says how few they were.
const FEW_CASES: u64 = 200;
/// Without `--time` it may take longer, so that a busy machine finds the same suspects.
const LEAST_TIME_WITHOUT_DEADLINE: Duration = Duration::from_secs(10);
/// But it waits no longer than this after `--time`.
const OVERTIME: Duration = Duration::from_secs(2);

const ONLY_A_SUSPECT: &str = "Only a build with sanitizers shows this. The ordinary build passes the case, but another compiler's may not.";

#[derive(Default)]
struct Signals {
    cancelled: Arc<AtomicBool>,
    /// The ordinary search is over.
    is_awaited: Arc<AtomicBool>,
    /// The ordinary build has failed, and the twin is only wanted to tell the line.
    is_only_built: AtomicBool,
    has_had_its_share: AtomicBool,
    has_found_failure: AtomicBool,
}

#[derive(Default)]
pub struct Outcome {
    twins: Option<Twins>,
    /// Why there is no twin.
    build_error: Option<Error>,
    cases: u64,
    /// Each with the harness that shows it.
    suspects: Vec<(Harness, Hit)>,
    /// One that the ordinary build has too.
    failure: Option<Hit>,
}

pub struct TwinSearch {
    signals: Arc<Signals>,
    thread: JoinHandle<Result<Outcome>>,
}

impl TwinSearch {
    /// `None` if the candidate has no twin. If the search `is_learned`, its cases are explored ones.
    pub fn start(
        harness: &Harness,
        first: &[CaseFile],
        plan: &Plan,
        is_learned: bool,
    ) -> Result<Option<Self>> {
        let Some(build) = harness.build_twins.clone() else { return Ok(None) };
        // An earlier candidate's leads are not this one's.
        harness.notices.take_warm_mismatches();
        let signals = Arc::<Signals>::default();
        let plan = Plan {
            jobs: plan.jobs.div_ceil(4),
            time: plan.time.map(|time| time + OVERTIME),
            keep_going: false,
            ..plan.clone()
        };
        let task = Task {
            ordinary: harness.clone(),
            first: first.into(),
            plan,
            is_learned,
            signals: Arc::clone(&signals),
        };
        let scope = Context::cancelled_by(&signals.cancelled);
        let thread = thread::Builder::new().spawn(move || scope.run(|| task.run(&*build)));
        let thread = thread.map_err(|cause| Error::machine("start a thread", cause))?;
        Ok(Some(Self { signals, thread }))
    }

    pub fn has_found_failure(&self) -> bool {
        self.signals.has_found_failure.load(Relaxed)
    }

    /// Is called when the ordinary search has ended as `summary` says.
    pub fn finish(self, summary: &Summary, plan: &Plan) -> Result<Outcome> {
        let signals = &*self.signals;
        // Nothing is known of such a crash but its signal or status, so it is worth the wait.
        let wants_line = |(_, hit): (_, &Hit)| {
            hit.failure.verdict == Verdict::RuntimeError && hit.failure.notes.len() == 1
        };
        let has_passed = summary.hits().next().is_none() && summary.error.is_none();
        signals.is_only_built.store(!has_passed, Relaxed);
        signals.is_awaited.store(true, Relaxed);
        let searched = Duration::from_secs_f64(summary.seconds());
        let left =
            plan.time.filter(|_| has_passed).map(|time| time.saturating_sub(searched) + OVERTIME);
        let started = Instant::now();
        while (has_passed || summary.hits().any(wants_line))
            && !self.thread.is_finished()
            && !signals.has_had_its_share.load(Relaxed)
            && left.is_none_or(|left| started.elapsed() < left)
        {
            thread::sleep(TICK);
        }
        signals.cancelled.store(true, Relaxed);
        self.thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}

struct Task {
    ordinary: Harness,
    first: Vec<CaseFile>,
    plan: Plan,
    is_learned: bool,
    signals: Arc<Signals>,
}

impl Task {
    /// An error is a fault of the machine. The ordinary search reports those of the helpers.
    fn run(&self, build: &BuildTwins) -> Result<Outcome> {
        let (started, mut outcome) = (Instant::now(), Outcome::default());
        while started.elapsed() < HEAD_START && !self.signals.is_awaited.load(Relaxed) {
            thread::sleep(TICK);
        }
        let twins = match build() {
            Ok(twins) => outcome.twins.insert(twins).clone(),
            Err(error @ Error::Machine(_)) => return Err(error),
            Err(error) => return Ok(Outcome { build_error: Some(error), ..outcome }),
        };
        for twin in [twins.strict, twins.lenient] {
            let Some(hit) = self.search(&twin, &mut outcome.cases)? else { break };
            if let Some(failure) =
                interrupt::with_grace_period(|| judge_afresh(&self.ordinary, &hit.failure))?
            {
                outcome.failure = Some(Hit { failure, ..hit });
                self.signals.has_found_failure.store(true, Relaxed);
                break;
            }
            let is_overflow = (twins.is_overflow)(&hit.failure.site);
            outcome.suspects.push((twin, hit));
            if !is_overflow {
                break;
            }
        }
        Ok(outcome)
    }

    /// The harness of the cases from an index on, and where they end. Undefined behaviour on a case
    /// that may not be valid says nothing, so the twin gets none of those.
    fn stage(&self, twin: &Harness, index: u64) -> Result<Option<(Harness, u64)>> {
        if !self.is_learned {
            return Ok(Some((twin.clone(), u64::MAX)));
        }
        let stage =
            twin.explorer.as_deref().map(|it| ok_unless_fatal(wait_for(it, index))).transpose()?;
        Ok(stage
            .flatten()
            .flatten()
            .filter(|it| it.cases.is_validated())
            .map(|it| (it.harness, it.end)))
    }

    fn search(&self, twin: &Harness, cases: &mut u64) -> Result<Option<Hit>> {
        let Self { plan, signals, .. } = self;
        if signals.is_only_built.load(Relaxed) {
            return Ok(None);
        }
        let (mut summary, earlier) = (Summary::new(twin, None), *cases);
        ok_unless_fatal(replay::run_first(twin, &self.first, plan, &mut summary, &mut ()))?;
        let (mut worker, mut lead) = (GuardedWorker::new(twin), None);
        let on_tick = &mut |tally: &Tally, elapsed| {
            for input in self.ordinary.notices.take_warm_mismatches() {
                let judgement = worker.judge(&input, None, Policy::strict(Variables::default()));
                if let Some(failure) = ok_unless_fatal(judgement)?.and_then(Judgement::failure) {
                    lead = Some(Hit { index: None, failure });
                    return Err(Error::Interrupted);
                }
            }
            let least_time = plan.time.map_or(LEAST_TIME_WITHOUT_DEADLINE, |_| LEAST_TIME);
            let has_had_its_share = tally.cases >= LEAST_CASES
                || (elapsed >= least_time && (tally.cases >= FEW_CASES || plan.time.is_none()));
            signals.has_had_its_share.store(has_had_its_share && tally.hits.is_empty(), Relaxed);
            Ok(())
        };
        let mut is_going_on = summary.stored_hits.is_empty();
        while is_going_on
            && let Some((harness, end)) = self.stage(twin, plan.index(summary.tally.next))?
        {
            let own = Plan { indices: plan.indices.min(end), ..plan.clone() };
            ok_unless_fatal(search(
                &with_pauses(&harness, &signals.is_awaited),
                &own,
                &mut summary.tally,
                on_tick,
            ))?;
            is_going_on = summary.tally.next >= own.end() && !plan.is_over(&summary.tally);
        }
        *cases =
            earlier.max(summary.stored_cases + summary.tally.cases + u64::from(lead.is_some()));
        let hit = summary.hits().next().map(|(_, hit)| hit.clone()).or(lead);
        Ok(hit.inspect(|hit| {
            twinfall_core::log!("the sanitized twin fails: {}", hit.failure.verdict)
        }))
    }
}

impl Outcome {
    /// Adds the twin's failure or its suspects, which it shrinks.
    pub fn add_to(
        &mut self,
        summary: &mut Summary,
        ordinary: &Harness,
        plan: &Plan,
        reporter: &mut dyn Reporter,
    ) -> Result<()> {
        summary.tally.sanitized = summary.tally.sanitized.max(self.cases);
        let is_wanted = |summary: &Summary| plan.keep_going || summary.hits().next().is_none();
        let add_failure = |summary: &mut Summary, hit: Hit| {
            if is_wanted(summary) && !summary.hits().any(|(_, it)| it.failure.is_like(&hit.failure))
            {
                summary.tally.add_hit(hit);
            }
        };
        if let Some(hit) = self.failure.take() {
            add_failure(summary, hit);
        }
        for (twin, hit) in std::mem::take(&mut self.suspects) {
            if !is_wanted(summary) {
                break;
            }
            let mut suspect = Finding { is_suspect: true, ..Finding::unshrunk(hit) };
            minimize(&twin, &mut suspect, Goal::SameFailure, reporter)?;
            // A case that may not be valid cannot make a failure.
            let valid = if suspect.is_inferred {
                suspect.generated.as_ref()
            } else {
                Some(&suspect.failure)
            };
            match valid.map(|it| judge_afresh(ordinary, it)).transpose()?.flatten() {
                Some(failure) => add_failure(summary, Hit { index: suspect.index, failure }),
                None => {
                    suspect.failure.explored = None;
                    suspect.remarks.insert(0, ONLY_A_SUSPECT.into());
                    summary.add_suspect(suspect);
                }
            }
        }
        let is_guessed =
            summary.is_learned && ordinary.problem.record().is_some_and(|it| !it.validates());
        if self.cases < FEW_CASES
            && !is_guessed
            && 10 * self.cases < summary.tally.cases + summary.stored_cases
            && summary.suspects.is_empty()
            && summary.hits().next().is_none()
            && summary.error.is_none()
            && !interrupt::requested()
        {
            reporter.report(&Event::Warning(self.excuse(&ordinary.candidate.name)));
        }
        Ok(())
    }

    fn excuse(&self, name: &str) -> String {
        if self.cases > 0 {
            let cases = counted(self.cases, "case");
            return format!(
                "{name} was checked with sanitizers on only {cases}: give more --time, or --sanitize"
            );
        }
        let cause = match &self.build_error {
            Some(Error::Usage(message)) => {
                let said = message
                    .lines()
                    .skip(1)
                    .find(|line| line.contains("san") || line.contains("error"));
                format!(
                    "it does not build with them ({:.200}); install their runtime",
                    said.unwrap_or("no reason given")
                )
            }
            Some(_) => "their build was not ready in time; give more --time".into(),
            None => "that build does not start here, or is too slow; try --sanitize".into(),
        };
        format!("{name} was not checked with sanitizers: {cause}, or give --no-sanitize")
    }

    /// Adds where a sanitizer stops on a failure's input.
    pub fn explain(&self, failure: &mut Failure) -> Result<()> {
        let Some(twins) = &self.twins else { return Ok(()) };
        if matches!(failure.verdict, Verdict::WrongAnswer | Verdict::RuntimeError | Verdict::Flaky)
            && let Some(stopped) = judge_afresh(&twins.strict, failure)?
            && stopped.verdict == Verdict::RuntimeError
        {
            failure.notes.push(format!("On this input, a sanitizer finds: {}.", stopped.site));
        }
        Ok(())
    }
}
