//! Sweeps until the budget is spent, and settles what a sweep leaves open.

use super::guarded::GuardedWorker;
use super::plan::BLOCK;
use super::sweep::{Ending, sweep};
use super::{Plan, Tally};
use crate::guard::Stuck;
use crate::harness::Harness;
use std::time::{Duration, Instant};
use twinfall_core::error::{Party, Result};
use twinfall_core::interrupt;
use twinfall_core::policy::Policy;
use twinfall_core::variables::Variables;

/// Goes on from `tally`, which stays true if the search ends in an error.
pub fn search(
    harness: &Harness,
    plan: &Plan,
    tally: &mut Tally,
    on_tick: &mut dyn FnMut(&Tally, Duration) -> Result<()>,
) -> Result<()> {
    search_until(harness, plan, tally, &|_| false, on_tick)
}

/// The same, but it also ends when it `must_pause`, which is told the time that the tally has had.
pub fn search_until(
    harness: &Harness,
    plan: &Plan,
    tally: &mut Tally,
    must_pause: &dyn Fn(Duration) -> bool,
    on_tick: &mut dyn FnMut(&Tally, Duration) -> Result<()>,
) -> Result<()> {
    let (started, earlier) = (Instant::now(), Duration::from_secs_f64(tally.seconds));
    let deadline = plan.time.and_then(|time| started.checked_add(time.saturating_sub(earlier)));
    let on_tick = &mut |tally: &Tally| on_tick(tally, earlier + started.elapsed());
    let is_late = &|| {
        deadline.is_some_and(|it| Instant::now() >= it) || must_pause(earlier + started.elapsed())
    };
    let result = run(harness, plan, tally, Ending { deadline, is_late }, on_tick);
    tally.seconds = (earlier + started.elapsed()).as_secs_f64();
    result
}

fn run(
    harness: &Harness,
    plan: &Plan,
    tally: &mut Tally,
    ending: Ending<'_>,
    on_tick: &mut dyn FnMut(&Tally) -> Result<()>,
) -> Result<()> {
    // A failure or a hang beyond the finished prefix is never dropped. The indices before it are
    // run first, even after the deadline, so that the failure reported is still the lowest.
    let mut stuck: Option<Stuck> = None;
    let mut owed = 0;
    let mut harness = harness.clone();
    while !plan.is_over(tally) && !interrupt::requested() {
        if let Some(call) = stuck.take_if(|call| call.index <= tally.next) {
            if call.index == tally.next {
                settle(&harness, plan, tally, call)?;
                // Each further hang in this process would cost another thread.
                if tally.hits.iter().any(|hit| hit.failure.is_fatal) {
                    harness = harness.isolated().unwrap_or(harness);
                }
            }
            continue;
        }
        let (end, ending) = match stuck {
            Some(call) => (call.index, Ending::NEVER),
            None if tally.next < owed => (owed, Ending::NEVER),
            None if (ending.is_late)() => break,
            None => (plan.end(), ending),
        };
        let beyond = sweep(&harness, plan, tally, end, ending, on_tick)?;
        if harness.notices.take_redo() && (tally.hits.is_empty() || plan.keep_going) {
            // The passes so far came from a runner that was wrong. Even after the deadline, one block
            // is judged again, or all the cases if there were failures among them.
            owed = owed.max(if tally.hits.is_empty() { tally.next.min(BLOCK) } else { tally.next });
            *tally = Tally::default();
        }
        stuck = beyond.stuck.or(stuck);
        owed =
            beyond.failed.filter(|_| tally.hits.is_empty()).map_or(owed, |position| position + 1);
    }
    Ok(())
}

/// Judges the case of a call that did not return. If it passes alone, it is a pass.
fn settle(harness: &Harness, plan: &Plan, tally: &mut Tally, stuck: Stuck) -> Result<()> {
    let index = plan.index(tally.next);
    if stuck.party == Party::Generator {
        return Err(stuck.blame(None).at(index));
    }
    let input = (harness.new_worker)()?.input(&plan.seeding, index)?;
    if stuck.party != Party::Candidate {
        return Err(stuck.blame(Some(&input)).at(index));
    }
    let mut worker = GuardedWorker::new(&harness.isolated().unwrap_or_else(|| harness.clone()));
    let judgement = worker.judge(&input, None, Policy::strict(Variables::default()));
    tally.add(judgement.map_err(|error| error.at(index))?.into(), Some(index));
    Ok(())
}
