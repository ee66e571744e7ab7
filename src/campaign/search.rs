//! Sweeps until the budget is spent, and settles what a sweep leaves open.

use super::plan::BLOCK;
use super::sweep::sweep;
use super::{Plan, Tally};
use crate::error::{Party, Result};
use crate::guard::{Referee, Stuck};
use crate::interrupt;
use crate::matchup::{Matchup, Rigor};
use std::time::{Duration, Instant};

/// Goes on from `tally`, which stays true if the search ends in an error.
pub fn search(
    matchup: &Matchup,
    plan: &Plan,
    tally: &mut Tally,
    on_tick: &mut dyn FnMut(&Tally, Duration) -> Result<()>,
) -> Result<()> {
    let (started, earlier) = (Instant::now(), Duration::from_secs_f64(tally.seconds));
    let deadline = plan.time.and_then(|time| started.checked_add(time.saturating_sub(earlier)));
    let on_tick = &mut |tally: &Tally| on_tick(tally, earlier + started.elapsed());
    let result = run(matchup, plan, tally, deadline, on_tick);
    tally.seconds = (earlier + started.elapsed()).as_secs_f64();
    result
}

fn run(
    matchup: &Matchup,
    plan: &Plan,
    tally: &mut Tally,
    deadline: Option<Instant>,
    on_tick: &mut dyn FnMut(&Tally) -> Result<()>,
) -> Result<()> {
    // Trouble beyond the prefix is never dropped: the indices before it are run first, however
    // late it is, so that the failure reported is still the lowest.
    let mut stuck: Option<Stuck> = None;
    let mut owed = 0;
    let mut matchup = matchup.clone();
    while !plan.is_over(tally) && !interrupt::requested() {
        if let Some(call) = stuck.take_if(|call| call.index <= tally.next) {
            if call.index == tally.next {
                settle(&matchup, plan, tally, call)?;
                // Each further hang in this process would cost another thread.
                if tally.hits.iter().any(|hit| hit.failure.is_fatal) {
                    matchup = matchup.isolated().unwrap_or(matchup);
                }
            }
            continue;
        }
        let (end, deadline) = match stuck {
            Some(call) => (call.index, None),
            None if tally.next < owed => (owed, None),
            None if deadline.is_some_and(|deadline| Instant::now() >= deadline) => break,
            None => (plan.end(), deadline),
        };
        let beyond = sweep(&matchup, plan, tally, end, deadline, on_tick)?;
        if matchup.notices.take_redo() && (tally.hits.is_empty() || plan.keep_going) {
            // However late it is, some cases are judged again, and no failure that was found is lost.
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
fn settle(matchup: &Matchup, plan: &Plan, tally: &mut Tally, stuck: Stuck) -> Result<()> {
    let index = plan.index(tally.next);
    if stuck.party == Party::Generator {
        return Err(stuck.blame(None).at(index));
    }
    let input = (matchup.new_worker)()?.input(&plan.source, index)?;
    if stuck.party != Party::Candidate {
        return Err(stuck.blame(Some(&input)).at(index));
    }
    let mut referee = Referee::new(&matchup.isolated().unwrap_or_else(|| matchup.clone()));
    let judgement = referee.judge(&input, None, Rigor::Strict);
    tally.add(judgement.map_err(|error| error.at(index))?.into(), Some(index));
    Ok(())
}
