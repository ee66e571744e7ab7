//! Adds twinfall's own cases to a user's, in turns, and sorts their failures from their suspects.
//!
//! The user's generator has the first second to itself, and more than half of the time in all.

use super::pipeline::Turn;
use super::{Event, Finding, Goal, Hit, Pipeline, Plan, Summary, Tally, minimize};
use crate::guard::TICK;
use crate::harness::{Explorer, Harness, Readiness, Stage};
use crate::verdict::{Failure, Verdict};
use std::time::{Duration, Instant};
use twinfall_core::error::{Error, Result};
use twinfall_core::interrupt;

const FIRST_TURN: Duration = Duration::from_secs(1);
/// Each turn restarts the warm runners, so the generator's time grows by this factor, up to this much.
const GROWTH: u32 = 4;
const LONGEST_TURN: Duration = Duration::from_secs(600);
/// Exploring gets this part of the generator's time, which leaves some room for learning.
const SHARE: f64 = 0.8;
/// After the last of `--cases`, exploring may take this long even if the generator took less.
const LEAST_TIME: Duration = Duration::from_secs(3);
/// Building and shrinking are no part of a search. But differences may come without end, so beyond this they count.
const FREE_TIME: Duration = Duration::from_secs(6);
/// Exploring ends when helpers have failed on so many of its cases.
const MOST_BLAMES: u64 = 20;

pub const UNSTATED_LIMIT: &str = "twinfall made the case, and chose the limit too: state the problem's with --time-limit or --memory-limit to make this a failure.";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Explore {
    /// Add twinfall's own cases to yours
    Auto,
    /// Run only your cases
    Off,
    /// As auto, and an explored suspect is a failure
    Trust,
}

fn time_of(tally: &Tally) -> Duration {
    Duration::from_secs_f64(tally.seconds)
}

/// The generator's time at which its next turn ends.
fn end_of_turn(spent: Duration, time: Option<Duration>) -> Duration {
    let end = (spent * GROWTH).min(spent + LONGEST_TURN).max(FIRST_TURN);
    // The last turn of exploring must begin early enough to get its share.
    let last = time.map(|time| time.div_f64(1.0 + SHARE)).filter(|&last| last > spent + FIRST_TURN);
    last.map_or(end, |last| end.min(last)).max(FIRST_TURN)
}

/// Waits until the stage of an explored case is learned. `None` if it never will be, or on an interrupt.
pub(super) fn wait_for(explorer: &dyn Explorer, index: u64) -> Result<Option<Stage>> {
    loop {
        match explorer.stage(index)? {
            Readiness::Ready(stage) => return Ok(Some(stage)),
            Readiness::Learning if !interrupt::requested() => std::thread::sleep(TICK),
            _ => return Ok(None),
        }
    }
}

impl Summary {
    fn exploring(&mut self) -> &mut Tally {
        if self.is_learned { &mut self.tally } else { &mut self.explored }
    }
}

impl Pipeline<'_> {
    /// The harness that can judge and shrink a failure.
    pub(super) fn harness_of(&self, failure: &Failure) -> Result<Harness> {
        let Some((explorer, index)) = self.harness.explorer.as_deref().zip(failure.explored) else {
            return Ok(self.harness.clone());
        };
        let stage = wait_for(explorer, index);
        explorer.pause();
        Ok(stage?.map_or_else(|| self.harness.clone(), |it| it.harness))
    }

    pub(super) fn search_and_explore(
        &mut self,
        summary: &mut Summary,
        plan: &Plan,
        has_failed: &dyn Fn() -> bool,
    ) -> Result<()> {
        let turn = Turn { is_added: false, must_pause: &|_| false, has_failed };
        let Some(explorer) =
            self.harness.explorer.as_deref().filter(|_| summary.explore != Explore::Off)
        else {
            return self.take_turn(self.harness, plan, summary, turn);
        };
        match summary.is_learned {
            true => self.explore(explorer, summary, plan, turn)?,
            false => self.alternate(explorer, summary, plan, turn)?,
        }
        let has_passed = summary.tally.hits.is_empty() && !interrupt::requested() && !has_failed();
        let is_wanted = summary.is_learned || time_of(&summary.explored) >= LEAST_TIME;
        let next = plan.index(summary.exploring().next);
        if has_passed
            && is_wanted
            && !plan.is_over(summary.exploring())
            && matches!(explorer.stage(next), Ok(Readiness::Learning))
        {
            self.warn("the time ran out while the format was being learned: run this again to go on from there, or give more --time");
        } else if has_passed
            && summary.is_learned
            && summary.tally.cases == 0
            && summary.tally.next > 0
        {
            self.warn("no case of the learned format could be judged: print it with `twinfall format`, correct it, and give it as --format");
        }
        Ok(())
    }

    /// Lets the generator's cases and the explored ones take turns.
    fn alternate(
        &mut self,
        explorer: &dyn Explorer,
        summary: &mut Summary,
        plan: &Plan,
        turn: Turn<'_>,
    ) -> Result<()> {
        // As many cases are added as the generator is to make.
        let added = Plan { cases: None, indices: plan.cases.unwrap_or(u64::MAX), ..plan.clone() };
        loop {
            let time =
                plan.time.map(|time| time.saturating_sub(time_of(&summary.explored)).max(time / 2));
            let (end, next) = (
                end_of_turn(time_of(&summary.tally), plan.time),
                added.index(summary.explored.next),
            );
            let is_exploring = !added.is_over(&summary.explored);
            let is_ready = || !matches!(explorer.stage(next), Ok(Readiness::Learning));
            let must_pause =
                &|spent| is_exploring && spent >= FIRST_TURN && is_ready() && spent >= end;
            self.take_turn(
                self.harness,
                &Plan { time, ..plan.clone() },
                summary,
                Turn { must_pause, ..turn },
            )?;

            let (spent, is_over) = (time_of(&summary.tally), plan.is_over(&summary.tally));
            let has_ended = |summary: &Summary| {
                interrupt::requested() || (!plan.keep_going && !summary.tally.hits.is_empty())
            };
            if has_ended(summary) || !is_exploring || time.is_some_and(|time| spent >= time) {
                return Ok(());
            }
            let share = match (is_over, plan.cases) {
                (true, None) => Duration::MAX,
                (true, Some(_)) => spent.max(LEAST_TIME),
                (false, _) => spent.mul_f64(SHARE),
            };
            let time = Some(plan.time.map_or(share, |time| time.saturating_sub(spent).min(share)));
            self.explore(
                explorer,
                summary,
                &Plan { time, ..added.clone() },
                Turn { is_added: true, ..turn },
            )?;
            if is_over || has_ended(summary) {
                return Ok(());
            }
        }
    }

    /// Goes through the stages until the plan ends.
    fn explore(
        &mut self,
        explorer: &dyn Explorer,
        summary: &mut Summary,
        plan: &Plan,
        turn: Turn<'_>,
    ) -> Result<()> {
        let (mut blames, mut free_time) = (0, FREE_TIME);
        let has_time = |tally: &Tally| plan.time.is_none_or(|time| time_of(tally) < time);
        while let tally = summary.exploring()
            && !plan.is_over(tally)
            && has_time(tally)
            && !interrupt::requested()
            && !(turn.has_failed)()
        {
            let (mut started, before, known) = (Instant::now(), tally.seconds, tally.hits.len());
            match explorer.stage(plan.index(tally.next))? {
                Readiness::Learning => std::thread::sleep(TICK),
                Readiness::Never => {
                    tally.is_exhausted = true;
                    if summary.is_learned {
                        self.warn("no sample is valid, or no layout fits them, so no case could be made: give other samples, a --format or a --generator");
                    }
                }
                Readiness::Ready(stage) => {
                    if stage.end == u64::MAX {
                        summary.learned_format = stage.cases.learned_format().map(String::from);
                    }
                    let is_certain =
                        stage.cases.is_validated() || summary.explore == Explore::Trust;
                    let own = Plan {
                        indices: plan.indices.min(stage.end),
                        keep_going: plan.keep_going && is_certain,
                        ..plan.clone()
                    };
                    let searched = self.take_turn(&stage.harness, &own, summary, turn);
                    summary.exploring().cost.raise_to(stage.harness.notices.take_cost());
                    summary.reach = stage
                        .harness
                        .problem
                        .reach()
                        .filter(|_| summary.is_learned)
                        .or(summary.reach.take());
                    let sifting = Instant::now();
                    self.sift(&stage, summary, known)?;
                    let free = sifting.elapsed().min(free_time);
                    (started, free_time) = (started + free, free_time - free);
                    self.excuse(searched, summary, &mut blames)?;
                }
            }
            summary.exploring().seconds = before + started.elapsed().as_secs_f64();
            if !plan.keep_going && !summary.tally.hits.is_empty() {
                break;
            }
        }
        Ok(())
    }

    fn warn(&mut self, warning: &str) {
        self.reporter.report(&Event::Warning(warning.into()));
    }

    /// A helper that fails on a case which it was not written for is no error, and only costs that case.
    fn excuse(
        &mut self,
        searched: Result<()>,
        summary: &mut Summary,
        blames: &mut u64,
    ) -> Result<()> {
        let (Err(error @ (Error::Blame(_) | Error::Usage(_))), tally) =
            (&searched, summary.exploring())
        else {
            return searched;
        };
        (tally.next, tally.unjudged, *blames) = (tally.next + 1, tally.unjudged + 1, *blames + 1);
        if *blames == MOST_BLAMES || matches!(error, Error::Usage(_)) {
            tally.is_exhausted = true;
            self.warn(&format!("exploring has stopped, since {error}"));
        }
        Ok(())
    }

    /// Takes the suspects out of the hits from number `known` on, and puts the others among the search's.
    fn sift(&mut self, stage: &Stage, summary: &mut Summary, known: usize) -> Result<()> {
        let (is_trusted, mut number) = (summary.explore == Explore::Trust, known);
        while let Some(hit) = summary.exploring().hits.get(number).cloned() {
            let hit = Hit { index: hit.index.filter(|_| summary.is_learned), ..hit };
            let is_unlimited =
                self.harness.candidate.lacks_limit_for(hit.failure.verdict, !summary.is_learned);
            let is_failure = match stage.cases.is_validated() {
                true => is_trusted || !is_unlimited,
                false => is_trusted && stage.cases.is_credible(&hit.failure)?,
            };
            if is_failure && summary.is_learned {
                number += 1;
                continue;
            }
            summary.exploring().remove_hit(number);
            if is_failure {
                summary.tally.add_explored_hit(hit);
            } else if stage.cases.is_validated() {
                self.suspect_limit(stage, summary, hit)?;
            } else {
                self.suspect_input(stage, summary, hit)?;
            }
        }
        Ok(())
    }

    /// Each such case takes the whole limit. So the first ends the large cases, and the next ends exploring.
    fn suspect_limit(&mut self, stage: &Stage, summary: &mut Summary, hit: Hit) -> Result<()> {
        let mut suspect = Finding { is_suspect: true, ..Finding::unshrunk(hit) };
        stage.cases.give_up(suspect.failure.explored.unwrap_or(0), true);
        if summary.knows(&suspect) {
            summary.exploring().is_exhausted = true;
            return Ok(());
        }
        minimize(&stage.harness, &mut suspect, Goal::SameFailure, self.reporter)?;
        suspect.remarks.push(UNSTATED_LIMIT.into());
        self.set_aside(summary, suspect);
        Ok(())
    }

    fn suspect_input(&mut self, stage: &Stage, summary: &mut Summary, hit: Hit) -> Result<()> {
        let (cases, index) = (&stage.cases, hit.failure.explored.unwrap_or(0));
        let mut suspect = Finding { is_suspect: true, ..Finding::unshrunk(hit) };
        suspect.assumption = Some(cases.assumption(&suspect.failure.input));
        // What fails within the samples' own ranges would fail under any assumption.
        let is_explained = |it: &Finding| {
            it.assumption.as_deref() == Some("") && it.failure.is_like(&suspect.failure)
        };
        let is_known = summary.knows(&suspect) || summary.suspects.iter().any(is_explained);
        if is_known || !cases.is_credible(&suspect.failure)? {
            cases.give_up(index, is_known);
            return Ok(());
        }
        minimize(&stage.harness, &mut suspect, Goal::SameFailure, self.reporter)?;
        // Runs that disagree are how a program meets an input that it was promised never to get.
        let is_credible = suspect.failure.verdict != Verdict::Flaky
            && !suspect.is_doubted
            && cases.is_credible(&suspect.failure)?;
        cases.give_up(index, is_credible);
        if is_credible {
            (suspect.is_inferred, suspect.assumption) =
                (true, Some(cases.assumption(&suspect.failure.input)));
            self.set_aside(summary, suspect);
        }
        summary.exploring().is_exhausted |= !summary.may_assume_more();
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_generator_has_the_first_second_and_then_ever_longer_turns() {
        let end = |spent, time: Option<u64>| {
            end_of_turn(Duration::from_secs(spent), time.map(Duration::from_secs)).as_secs()
        };
        assert_eq!([0, 1, 4, 6].map(|spent| end(spent, Some(10))), [1, 4, 5, 24]);
        assert_eq!([end(0, Some(1)), end(16, None), end(3600, None)], [1, 64, 4200]);
    }
}
