//! Lets the search for slow inputs have a run's whole time, or the last share of it.

use super::explore::UNSTATED_LIMIT;
use super::{Event, Explore, Finding, Goal, Hit, Pipeline, Plan, Summary, Tally, minimize};
use crate::corpus::Origin;
use crate::harness::{Effort, SlowFind};
use crate::source::{Method, Sizes};
use std::time::{Duration, Instant};
use twinfall_core::error::Result;

/// The part of a timed search that goes to recipes, if that is at least and at most so long.
const SHARE: f64 = 0.15;
const LEAST_TIME: Duration = Duration::from_millis(500);
const MOST_TIME: Duration = Duration::from_secs(60);

impl Pipeline<'_> {
    /// The time that an ordinary search leaves for recipes.
    pub(super) fn time_for_recipes(&self, plan: &Plan) -> Option<Duration> {
        let is_wanted = plan.cases.is_none()
            && plan.seeding.method == Method::Generator
            && matches!(plan.seeding.sizes, Sizes::Mixed | Sizes::Max)
            && self.harness.slow_search.as_ref().is_some_and(|it| it.has_sure_recipes());
        Some(plan.time?.mul_f64(SHARE).min(MOST_TIME)).filter(|&it| is_wanted && it >= LEAST_TIME)
    }

    fn search_slow(&mut self, plan: &Plan, effort: Effort, shown: &Tally) -> Result<SlowFind> {
        let Some(search) = &self.harness.slow_search else { return Ok(SlowFind::default()) };
        let started = Instant::now();
        let find = search.search(&effort, &mut |trials| {
            let tally = &Tally { cases: shown.cases + trials, ..Tally::default() };
            let before = plan.time.zip(effort.time).map(|(all, own)| all.saturating_sub(own));
            self.reporter.report(&Event::Searching {
                tally,
                elapsed: started.elapsed() + before.unwrap_or_default(),
            });
        })?;
        find.warning.iter().for_each(|&it| self.reporter.report(&Event::Warning(it.into())));
        Ok(SlowFind { seconds: started.elapsed().as_secs_f64(), ..find })
    }

    /// Ends an ordinary search that has passed.
    pub(super) fn try_recipes(
        &mut self,
        summary: &mut Summary,
        plan: &Plan,
        time: Duration,
    ) -> Result<()> {
        let Plan { seeding, jobs, .. } = *plan;
        let effort =
            Effort { seeding, stream: 0, time: Some(time), cases: None, jobs, is_brief: true };
        let find = self.search_slow(plan, effort, &summary.tally)?;
        summary.recipes = Some(find.trials);
        summary.explored.seconds += find.seconds;
        summary.tally.cost.raise_to(find.cost);
        let Some(failure) = find.failure else { return Ok(()) };
        let has_generator = self.harness.explorer.is_some() && !summary.is_learned;
        let is_unlimited = self.harness.candidate.lacks_limit_for(failure.verdict, has_generator);
        let hit = Hit { index: None, failure };
        if find.assumption.is_none() && (!is_unlimited || summary.explore == Explore::Trust) {
            summary.tally.add_explored_hit(hit);
            return Ok(());
        }
        let mut suspect = Finding { is_suspect: true, ..Finding::unshrunk(hit) };
        if find.assumption.is_none() && !summary.knows(&suspect) {
            minimize(
                &self.harness_of(&suspect.failure)?,
                &mut suspect,
                Goal::SameFailure,
                self.reporter,
            )?;
            suspect.remarks.push(UNSTATED_LIMIT.into());
            self.set_aside(summary, suspect);
        }
        Ok(())
    }

    /// Is the whole search of `twinfall slowest`.
    pub(super) fn find_slowest(&mut self, summary: &mut Summary, plan: &Plan) -> Result<()> {
        let time =
            plan.time.map(|it| it.saturating_sub(Duration::from_secs_f64(summary.tally.seconds)));
        if plan.is_over(&summary.tally) || time.is_some_and(|it| it.is_zero()) {
            return Ok(());
        }
        let (cases, stream) =
            (plan.cases.map(|_| plan.end() - summary.tally.next), plan.index(summary.tally.next));
        let effort =
            Effort { seeding: plan.seeding, stream, time, cases, jobs: plan.jobs, is_brief: false };
        let find = self.search_slow(plan, effort, &summary.tally)?;
        let (next, cases, cost, seconds) = (find.trials, find.trials, find.cost, find.seconds);
        summary.tally.absorb(Tally { next, cases, cost, seconds, ..Tally::default() });
        let Some(mut slowest) = find.slowest else { return Ok(()) };
        let is_inferred = find.assumption.is_some();
        match find.failure {
            Some(failure) => {
                let hit = Hit { index: find.index, failure };
                let mut finding = Finding { is_inferred, ..Finding::unshrunk(hit.clone()) };
                finding.remarks.extend(find.assumption.iter().map(|it| it.1.clone()));
                if is_inferred && summary.explore != Explore::Trust {
                    (finding.is_suspect, finding.assumption) =
                        (true, find.assumption.map(|it| it.0));
                    self.set_aside(summary, finding);
                } else {
                    // The worst input is what was asked for, so only a crash is shrunk.
                    summary.shrunk.extend(hit.failure.verdict.is_limit().then_some(finding));
                    summary.tally.add_hit(hit);
                }
            }
            // An interrupt may have left the earlier result unexplained, so it must be clearly slower.
            None if summary
                .slowest
                .as_ref()
                .is_some_and(|it| it.cost.seconds > 1.25 * slowest.cost.seconds) =>
            {
                return Ok(());
            }
            None => {
                let origin = Origin {
                    index: find.index,
                    explored: find.explored,
                    inferred: is_inferred,
                    suspect: is_inferred,
                    ..summary.origin.clone()
                };
                let saved = self.corpus.save(&summary.problem, &find.input, None, &origin);
                let warn = |error| {
                    self.reporter.report(&Event::Warning(format!("the case is not saved: {error}")))
                };
                slowest.path = saved.map_err(warn).ok();
            }
        }
        summary.slowest = Some(slowest);
        Ok(())
    }
}
