//! The trait for one way of searching, and what a stage can do during its turn.

use super::search::search;
use super::{Campaign, Event, Finding, Hit, Plan, Summary, Tally, stage_names};
use crate::evaluator::Evaluator;
use std::time::{Duration, Instant};
use twinfall_core::error::Result;

/// The least time between two checkpoints. If writing one is slow, the gap is twenty times the writing time.
const MIN_CHECKPOINT_GAP: Duration = Duration::from_millis(200);

/// One way of searching, such as the user's generator or the sanitized build.
///
/// A stage keeps its progress in its [`Tally`], which is checkpointed for it. It never looks at
/// `--time`: the scheduler says when it runs and for how long.
pub trait Stage {
    /// The name of its tally.
    fn name(&self) -> &'static str;

    fn share(&self) -> Share;

    /// The scheduler asks this often, also during other stages' turns, so it must not block.
    /// `elapsed` is how long the search has lasted. In overtime it is [`Duration::MAX`].
    fn poll(&mut self, summary: &Summary, elapsed: Duration) -> Result<Readiness>;

    /// Judges cases until the turn is over, or until there is a hit to review.
    fn run(&mut self, turn: &mut Turn<'_, '_>) -> Result<()>;

    /// Makes a finding of one of its hits, usually with [`Campaign::shrink`]. `None` drops the hit.
    fn review(&mut self, hit: Hit, campaign: &mut Campaign<'_>) -> Result<Option<Finding>>;

    /// Whether a pass should wait for this stage after all others are done, even a little past `--time`.
    fn needs_overtime(&mut self, _summary: &Summary) -> bool {
        false
    }

    /// Adds what this stage can tell about a failure that any stage has found.
    fn add_notes(&mut self, _failure: &mut Finding) -> Result<()> {
        Ok(())
    }

    /// A warning about what this stage could not cover. It is asked for only if no failure was
    /// found.
    fn warning_at_end(&mut self, _summary: &Summary) -> Option<String> {
        None
    }
}

/// When a stage runs.
#[derive(Clone, Copy, PartialEq)]
pub enum Share {
    /// The stage runs to its end before all other stages start.
    First,
    /// The stage takes turns with others, and gets time in proportion to this number. The main
    /// stage has 1.0, so a stage with 0.25 gets a quarter as much time.
    Weight(f64),
    /// The stage runs for this long at the end of a search that has found no failure.
    Last(Duration),
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Readiness {
    Ready,
    /// The stage will have cases once background work, such as learning the format, is done. The
    /// search waits for that.
    Waiting,
    /// The stage has nothing to run now, and the search need not wait for it.
    Idle,
}

impl Readiness {
    pub fn ready_unless(is_done: bool) -> Self {
        if is_done { Self::Idle } else { Self::Ready }
    }
}

/// A stretch of time that the scheduler gives to one stage.
pub struct Turn<'a, 'c> {
    pub campaign: &'a mut Campaign<'c>,
    /// The stage's tally. The scheduler puts it back into the summary when the turn ends.
    pub tally: Tally,
    /// When the search's time is up.
    pub deadline: Option<Instant>,
    pub is_overtime: bool,
    pub(super) stage: &'static str,
    pub(super) started: Instant,
    /// Is given the time that this turn has lasted, and says whether another stage is due.
    pub(super) must_yield: &'a mut dyn FnMut(&Summary, Duration) -> Result<bool>,
}

impl Turn<'_, '_> {
    pub fn elapsed(&self) -> Duration {
        self.campaign.clock.now() - self.started
    }

    /// Updates the progress line, and returns whether the turn goes on. `new_cases` counts this turn's cases.
    pub fn tick(&mut self, new_cases: u64) -> Result<bool> {
        let (elapsed, campaign) = (self.elapsed(), &mut *self.campaign);
        campaign.pass_on_warnings();
        let total = Duration::from_secs_f64(campaign.summary.seconds) + elapsed;
        let cases = campaign.summary.tally.cases
            + if self.stage == stage_names::MAIN { new_cases } else { 0 };
        campaign.reporter.report(&Event::Searching { cases, elapsed: total });
        let is_late = campaign.clock.has_passed(self.deadline);
        Ok(!is_late && !(self.must_yield)(&campaign.summary, elapsed)?)
    }

    /// Runs the evaluator's seeded cases on all threads, from where the tally stands.
    /// `is_enough` is given the tally and the stage's whole time so far, and may end the turn early.
    pub fn search(
        &mut self,
        evaluator: &Evaluator,
        plan: &Plan,
        is_enough: &dyn Fn(&Tally, Duration) -> bool,
    ) -> Result<()> {
        let (mut tally, clock) = (std::mem::take(&mut self.tally), self.campaign.clock.clone());
        let (deadline, mut checkpoint_due) = (self.deadline, clock.now() + MIN_CHECKPOINT_GAP);
        let earlier_cases = tally.cases;
        // What shrinking has cost since the last turn is no part of the search.
        evaluator.notices.take_cost();
        let on_tick = &mut |tally: &Tally| {
            let (now, elapsed) = (clock.now(), self.elapsed());
            if now >= checkpoint_due && !evaluator.notices.wants_redo() {
                self.campaign.store_during_turn(self.stage, tally, elapsed)?;
                checkpoint_due = clock.now() + MIN_CHECKPOINT_GAP.max(20 * (clock.now() - now));
            }
            let goes_on = self.tick(tally.cases.saturating_sub(earlier_cases))?;
            Ok(goes_on && !is_enough(tally, Duration::from_secs_f64(tally.seconds) + elapsed))
        };
        let result = search(evaluator, plan, &mut tally, &clock, deadline, on_tick);
        tally.cost.raise_to(evaluator.notices.take_cost());
        self.tally = tally;
        result
    }
}
