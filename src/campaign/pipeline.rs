//! Takes a run from wherever it stands to its end.

use super::finish::{finish, pass_on_warnings, warn_of_weak_pass};
use super::guarded::GuardedWorker;
use super::search::search_until;
use super::twin::{Outcome, TwinSearch};
use super::{
    Event, Explore, Finding, Goal, Plan, Reporter, Summary, Tally, doubt, minimize, replay,
};
use crate::corpus::{CaseFile, Corpus, Origin};
use crate::harness::Harness;
use crate::source::Method;
use std::time::{Duration, Instant};
use twinfall_core::error::{Error, Party, Result};
use twinfall_core::interrupt;
use twinfall_core::policy::Policy;

/// The least time between two checkpoints. Where writing one is slow, the gap grows to twenty
/// times that.
const CHECKPOINT_GAP: Duration = Duration::from_millis(200);

const MOMENT: Duration = Duration::from_secs(1);

/// Stores a state from which the run can go on.
pub type Checkpoint<'a> = dyn FnMut(&Summary) -> Result<()> + 'a;

/// A stretch of a search.
#[derive(Clone, Copy)]
pub(super) struct Turn<'a> {
    /// Its cases are added to a generator's, and so have a tally of their own.
    pub is_added: bool,
    /// Is told the time that its tally has had.
    pub must_pause: &'a dyn Fn(Duration) -> bool,
    /// The turn ends as if it were interrupted when the twin has failed.
    pub has_failed: &'a dyn Fn() -> bool,
}

pub struct Pipeline<'a> {
    pub harness: &'a Harness,
    pub corpus: &'a Corpus,
    pub reporter: &'a mut dyn Reporter,
    pub checkpoint: Option<&'a mut Checkpoint<'a>>,
}

impl Pipeline<'_> {
    /// Runs the `first` cases, searches, then minimizes and saves what failed.
    /// `summary` is new, or comes from a checkpoint.
    pub fn stress(mut self, mut summary: Summary, first: &[CaseFile], plan: &Plan) -> Summary {
        let (problem, candidate) = (&*summary.problem, &*summary.candidate.name);
        self.reporter.report(&Event::Started {
            problem,
            candidate,
            plan,
            resumed: summary.tally.cases,
        });
        (summary.error, summary.error_path) = (None, None);
        (summary.has_ended, summary.is_complete) = (false, false);
        self.harness.problem.set_wary(summary.suspects.iter().any(|it| it.is_doubted));
        let stored = loop {
            let twin = self.find_with_twin(&mut summary, first, plan).unwrap_or_else(|error| {
                summary.error = Some(error);
                Outcome::default()
            });
            self.harness.explorer.iter().for_each(|it| it.pause());
            summary.reach = self.harness.problem.reach().or(summary.reach);
            // A failure is on disk before shrinking starts.
            let (stored, had_hits) = (self.store(&summary), summary.hits().next().is_some());
            // An interrupted search will go on, so its failures can wait.
            if !(interrupt::requested() && stored.is_ok() && self.checkpoint.is_some()) {
                let goal = if plan.keep_going { Goal::SameFailure } else { Goal::AnyFailure };
                if let Err(error) = self.shrink_hits(&mut summary, goal, &twin) {
                    // The checkpoint stays as it was, so a resumed run shrinks this failure again.
                    summary.error = Some(error);
                    return finish(self.harness, summary, false, self.reporter);
                }
            }
            // The search goes on if what ended it has turned out to be a suspect.
            let is_cleared = had_hits && summary.hits().next().is_none();
            if !is_cleared || summary.error.is_some() || interrupt::requested() {
                break stored;
            }
        };
        let saved = summary.findings.iter().chain(&summary.suspects).find_map(|it| it.path.clone());
        summary.slowest.iter_mut().for_each(|it| it.path = saved.clone().or(it.path.take()));
        let is_over =
            plan.is_over(&summary.tally) || (!plan.keep_going && !summary.stored_hits.is_empty());
        let is_blamed = matches!(summary.error, Some(Error::Blame(_)));
        summary.has_ended = !interrupt::requested() && (summary.error.is_none() || is_blamed);
        summary.is_complete = summary.has_ended && (is_over || is_blamed);
        if plan.shard.is_some() && summary.has_ended && !summary.is_complete {
            self.reporter.report(&Event::Warning(
                "the shard is unfinished: run it again with more --time".into(),
            ));
        }
        // With more shards than blocks, some have nothing to do.
        let may_be_empty = plan.shard.is_some() && plan.end() == 0;
        let mut summary = finish(self.harness, summary, may_be_empty, self.reporter);
        if plan.shard.is_none() {
            warn_of_weak_pass(&summary, plan, self.reporter);
        }
        if !interrupt::requested()
            && let Err(error) = stored.and(self.store(&summary))
        {
            summary.error = Some(error);
        }
        summary
    }

    fn store(&mut self, summary: &Summary) -> Result<()> {
        self.checkpoint.as_mut().map_or(Ok(()), |checkpoint| checkpoint(summary))
    }

    /// An error is a fault of the machine. Any other is put into `summary`.
    fn find_with_twin(
        &mut self,
        summary: &mut Summary,
        first: &[CaseFile],
        plan: &Plan,
    ) -> Result<Outcome> {
        pass_on_warnings(self.harness, self.reporter);
        let is_done = summary.has_run_stored && plan.is_over(&summary.tally);
        let twin = if is_done {
            None
        } else {
            TwinSearch::start(self.harness, first, plan, summary.is_learned)?
        };
        let has_failed =
            || !plan.keep_going && twin.as_ref().is_some_and(TwinSearch::has_found_failure);
        let found = self.find(summary, first, plan, &has_failed);
        summary.error =
            found.err().filter(|error| !(matches!(error, Error::Interrupted) && has_failed()));
        summary.tally.cost.raise_to(self.harness.notices.take_cost());
        let Some(twin) = twin else { return Ok(Outcome::default()) };
        // The twin's build may be waited for, and the case need not be.
        if let Some((_, hit)) = summary.hits().next() {
            self.reporter.report(&Event::Shrinking {
                best: &hit.failure,
                is_suspect: false,
                calls: 0,
            });
        }
        let mut outcome = twin.finish(summary, plan)?;
        outcome.add_to(summary, self.harness, plan, self.reporter)?;
        for suspect in &mut summary.suspects {
            self.save_suspect(suspect, &summary.problem, &summary.origin);
        }
        Ok(outcome)
    }

    /// The search ends as if it were interrupted when the twin `has_failed`.
    fn find(
        &mut self,
        summary: &mut Summary,
        first: &[CaseFile],
        plan: &Plan,
        has_failed: &dyn Fn() -> bool,
    ) -> Result<()> {
        // What an earlier candidate's shrinking cost is not this one's.
        self.harness.notices.take_cost();
        if plan.seeding.method == Method::Slowest {
            return self.find_slowest(summary, plan);
        }
        let started = Instant::now();
        // By the time of a resume, the corpus may hold this run's own cases.
        if !summary.has_run_stored {
            (summary.stored_cases, summary.stored_hits) = (0, Vec::new());
            replay::run_first(self.harness, first, plan, summary, self.reporter)?;
            summary.has_run_stored = !interrupt::requested();
        }
        if !summary.stored_hits.is_empty() && !plan.keep_going {
            return Ok(());
        }
        // Slow cases from files use up the search's time, all but a moment of it.
        let for_recipes = self.time_for_recipes(plan).filter(|_| summary.recipes.is_none());
        let lost = started.elapsed().saturating_sub(MOMENT) + for_recipes.unwrap_or_default();
        let time = plan.time.map(|time| time.saturating_sub(lost).max(time.min(MOMENT)));
        self.search_and_explore(summary, &Plan { time, ..plan.clone() }, has_failed)?;
        let has_passed =
            summary.hits().next().is_none() && !has_failed() && !interrupt::requested();
        for_recipes
            .filter(|_| has_passed)
            .map_or(Ok(()), |time| self.try_recipes(summary, plan, time))
    }

    /// Searches with a harness, until the plan ends or the turn does.
    pub(super) fn take_turn(
        &mut self,
        harness: &Harness,
        plan: &Plan,
        summary: &mut Summary,
        turn: Turn<'_>,
    ) -> Result<()> {
        let (mut snapshot, mut due) = (summary.clone(), Instant::now() + CHECKPOINT_GAP);
        let other_time = Duration::from_secs_f64(if turn.is_added {
            summary.tally.seconds
        } else {
            summary.explored.seconds
        });
        let tally = if turn.is_added { &mut summary.explored } else { &mut summary.tally };
        search_until(harness, plan, tally, turn.must_pause, &mut |tally: &Tally, elapsed| {
            pass_on_warnings(self.harness, self.reporter);
            let shown = if turn.is_added { &snapshot.tally } else { tally };
            self.reporter.report(&Event::Searching { tally: shown, elapsed: elapsed + other_time });
            let now = Instant::now();
            // An explored case's failure may turn out to be a suspect, so it is not stored as a hit.
            let is_sifted = tally.hits.iter().all(|it| it.failure.explored.is_none());
            if self.checkpoint.is_some() && now >= due && is_sifted && !harness.notices.wants_redo()
            {
                let own = if turn.is_added { &mut snapshot.explored } else { &mut snapshot.tally };
                *own = Tally { seconds: elapsed.as_secs_f64(), ..tally.clone() };
                self.store(&snapshot)?;
                due = Instant::now() + CHECKPOINT_GAP.max(20 * now.elapsed());
            }
            if (turn.has_failed)() { Err(Error::Interrupted) } else { Ok(()) }
        })
    }

    /// An error is a fault of the machine. The failure that it cut short is saved and listed too.
    fn shrink_hits(&mut self, summary: &mut Summary, goal: Goal, twin: &Outcome) -> Result<()> {
        let (mut is_saving, mut result) = (true, Ok(()));
        let (mut number, mut is_retry) = (0, false);
        loop {
            let Some((file, hit)) = summary.hits().nth(number) else { break };
            if number == summary.shrunk.len() {
                let (mut finding, file) = (Finding::unshrunk(hit.clone()), file.cloned());
                let harness = &self.harness_of(&hit.failure)?;
                result = minimize(harness, &mut finding, goal, self.reporter);
                if summary.explore == Explore::Trust && finding.failure.explored.is_some() {
                    (finding.is_doubted, finding.is_suspect) = (false, false);
                }
                if finding.is_doubted && result.is_ok() {
                    harness.problem.set_wary(true);
                    self.set_aside(summary, finding);
                    is_retry = !is_retry && doubt::still_fails(harness, summary, number)?;
                    if !is_retry {
                        summary.remove_hit(number);
                    }
                    continue;
                }
                result = result.and_then(|()| twin.explain(&mut finding.failure));
                finding
                    .remarks
                    .extend(file.map(|path| format!("It first failed on {}.", path.display())));
                summary.shrunk.push(finding);
                // What an interrupt cut short is shrunk again on resume. If this checkpoint
                // fails, so will the last one, which is reported.
                if !interrupt::requested() && result.is_ok() {
                    let _ = self.store(summary);
                }
            }
            let saved = summary.shrunk[number].save(self.corpus, &summary.problem, &summary.origin);
            if let Err(error) = saved
                && std::mem::take(&mut is_saving)
            {
                self.reporter.report(&Event::Warning(format!("the case is not saved: {error}")));
            }
            // The other failures are in the checkpoint, and unshrunk they would clutter the corpus.
            if result.is_err() || (interrupt::requested() && self.checkpoint.is_some()) {
                break;
            }
            (number, is_retry) = (number + 1, false);
        }
        summary.list_findings();
        self.save_reference_crash(summary);
        result
    }

    /// Keeps a finding as a suspect, unless one like it is known.
    pub(super) fn set_aside(&mut self, summary: &mut Summary, mut suspect: Finding) {
        if !summary.knows(&suspect) {
            self.save_suspect(&mut suspect, &summary.problem, &summary.origin);
            self.reporter.report(&Event::Suspected(&suspect.failure));
            summary.suspects.push(suspect);
        }
    }

    fn save_suspect(&mut self, suspect: &mut Finding, problem: &str, origin: &Origin) {
        if let Err(error) = suspect.save(self.corpus, problem, origin) {
            self.reporter.report(&Event::Warning(format!("the case is not saved: {error}")));
        }
    }

    /// Saves the input on which a puzzle's reference crashed, since that is a bug in twinfall. The
    /// input on which a user's reference crashed is not saved, because it may not be valid.
    fn save_reference_crash(&self, summary: &mut Summary) {
        if let (Some(Error::Blame(blame)), None, None) =
            (&summary.error, &summary.error_path, &summary.origin.problem)
            && let (Party::Reference, Some(input)) = (blame.party, &blame.input)
        {
            let origin = Origin {
                candidate: blame.party.to_string(),
                index: blame.index,
                program: None,
                ..summary.origin.clone()
            };
            // The report shows the input either way.
            summary.error_path = self.corpus.save(&summary.problem, input, None, &origin).ok();
        }
    }
}

/// Minimizes and saves a clean input, if it fails.
pub fn shrink(
    harness: &Harness,
    input: &[u8],
    policy: Policy,
    corpus: &Corpus,
    reporter: &mut dyn Reporter,
) -> Summary {
    let mut summary = Summary::new(harness, None);
    match GuardedWorker::new(harness).judge(input, None, policy) {
        Ok(judgement) => summary.tally.add(judgement.into(), None),
        Err(error) => summary.error = Some(error),
    }
    let mut pipeline = Pipeline { harness, corpus, reporter, checkpoint: None };
    if let Err(error) = pipeline.shrink_hits(&mut summary, Goal::SameFailure, &Outcome::default()) {
        summary.error = Some(error);
    }
    finish(harness, summary, false, reporter)
}
