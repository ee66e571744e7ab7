//! Runs a stage's cases in parallel, so that the failure reported is the one with the lowest index.
//!
//! One [`sweep`] is usually enough. Another is needed if a thread hangs, if a failure turns up while
//! earlier cases are unfinished, or if a warm runner is found to give wrong results.

use super::plan::BLOCK;
use super::sweep::{OnTick, sweep};
use super::{Plan, Tally};
use crate::evaluator::{Evaluator, Session};
use crate::guard::Stuck;
use crate::time::Clock;
use std::sync::Arc;
use std::time::Instant;
use twinfall_core::error::{Party, Result};
use twinfall_core::interrupt;
use twinfall_core::policy::Policy;
use twinfall_core::variables::Variables;

/// Goes on from `tally`, which stays correct even if the search ends in an error.
pub fn search(
    evaluator: &Evaluator,
    plan: &Plan,
    tally: &mut Tally,
    clock: &Arc<dyn Clock>,
    deadline: Option<Instant>,
    on_tick: &mut OnTick<'_>,
) -> Result<()> {
    let (mut evaluator, mut goes_on) = (evaluator.clone(), true);
    let mut stuck: Option<Stuck> = None;
    // The positions below this one must be finished even after the deadline. Otherwise a failure that
    // was seen beyond an unfinished position would be lost.
    let mut required = 0;
    while !plan.is_over(tally) && !interrupt::requested() {
        if let Some(call) = stuck.take_if(|call| call.index <= tally.next) {
            if call.index == tally.next {
                judge_stuck_case(&evaluator, plan, tally, call)?;
                // Each further hang in this process would cost another thread.
                if tally.hits.iter().any(|hit| hit.evidence.is_fatal) {
                    evaluator = evaluator.isolated().unwrap_or(evaluator);
                }
            }
            continue;
        }
        let must_reach =
            stuck.map(|call| call.index).or((tally.next < required).then_some(required));
        if must_reach.is_none() && (!goes_on || clock.has_passed(deadline)) {
            break;
        }
        let on_tick = &mut |tally: &Tally| {
            goes_on &= on_tick(tally)?;
            Ok(goes_on || must_reach.is_some())
        };
        let (end, deadline) = must_reach.map_or((plan.end(), deadline), |end| (end, None));
        let beyond = sweep(&evaluator, plan, tally, end, clock, deadline, on_tick)?;
        if evaluator.notices.take_redo() && (tally.hits.is_empty() || plan.keep_going) {
            // The passes so far came from a warm runner that was wrong. At least one block is judged
            // again, or all the cases if there were failures among them.
            let again = if tally.kinds.is_empty() { tally.next.min(BLOCK) } else { tally.next };
            required = required.max(again);
            *tally = Tally { seconds: tally.seconds, ..Tally::default() };
        }
        stuck = beyond.stuck.or(stuck);
        required = beyond.failed.filter(|_| tally.hits.is_empty()).map_or(required, |it| it + 1);
    }
    Ok(())
}

/// Runs a case again, by itself, after a call on it did not return. The call may have been slow
/// only because the machine was busy.
fn judge_stuck_case(
    evaluator: &Evaluator,
    plan: &Plan,
    tally: &mut Tally,
    stuck: Stuck,
) -> Result<()> {
    let index = plan.index(tally.next);
    if stuck.party == Party::Generator {
        return Err(stuck.blame(None).at(index));
    }
    let input = (evaluator.new_worker)()?.input(&plan.seeding, index)?;
    if stuck.party != Party::Candidate {
        return Err(stuck.blame(Some(&input)).at(index));
    }
    let mut session = Session::new(&evaluator.isolated().unwrap_or_else(|| evaluator.clone()));
    let judgement = session.judge(&input, None, Policy::strict(Variables::default()));
    tally.add(judgement.map_err(|error| error.at(index))?.into(), Some(index));
    Ok(())
}
