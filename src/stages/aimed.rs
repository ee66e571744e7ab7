//! The stage that runs the smallest inputs, inputs with rare answers, and inputs beside a step in the answer.
//!
//! Its cases follow what the reference has answered so far, so an index does not reproduce one.

use super::Context;
use super::explored::{self, Explored};
use crate::engine::{
    Campaign, Finding, Hit, Plan, Readiness, Share, Stage, Summary, Tally, Turn, stage_names,
};
use crate::own::Pending;
use crate::pairing::Pairing;
use crate::sources::{Method, Sizes};
use std::time::Duration;
use twinfall_core::error::{Error, Result, ok_unless_fatal};

/// This stage's share of the time, relative to the main stage's 1.0.
const WEIGHT: f64 = 0.15;
/// Most wrong programs fail on the main stage's cases sooner than this.
const START_DELAY: Duration = Duration::from_millis(200);

struct Aimed {
    pairing: Pairing,
    plan: Plan,
    start_delay: Duration,
    /// Supplies the learned format, and reviews a hit as one of its own.
    explored: Explored,
}

pub fn stage(context: &Context<'_>) -> Option<Box<dyn Stage>> {
    let &Context { pairing, plan, summary, .. } = context;
    let spec = &pairing.own.as_ref()?.spec;
    let is_timed = plan.cases.is_none() && plan.shard.is_none();
    let is_usual = (plan.seeding.method, plan.seeding.sizes) == (Method::Generator, Sizes::Mixed);
    let has_generator = !summary.is_learned && !spec.is_made_by_format();
    let stage = Aimed {
        pairing: pairing.clone(),
        plan: Plan { keep_going: false, ..plan.for_other_stage(u64::MAX) },
        start_delay: if has_generator { explored::START_DELAY } else { START_DELAY },
        explored: Explored::new(context, false),
    };
    (spec.explores && is_timed && is_usual).then(|| Box::new(stage) as _)
}

impl Aimed {
    /// The pairing whose format the next cases have, and the first index that has another.
    fn next_cases(&self, tally: &Tally) -> Result<Option<(Pairing, u64)>> {
        let next = match self.pairing.own.as_ref().is_some_and(|it| it.is_explored()) {
            true => ok_unless_fatal(self.explored.next_cases(tally))?,
            false => Some(Pending::Ready((self.pairing.clone(), u64::MAX))),
        };
        Ok(match next {
            Some(Pending::Ready(next)) if next.0.has_aimed_cases() => Some(next),
            _ => None,
        })
    }
}

impl Stage for Aimed {
    fn name(&self) -> &'static str {
        stage_names::AIMED
    }

    fn share(&self) -> Share {
        Share::Weight(WEIGHT)
    }

    fn poll(&mut self, summary: &Summary, elapsed: Duration) -> Result<Readiness> {
        let tally = summary.tally_of(self.name());
        Ok(Readiness::ready_unless(
            elapsed < self.start_delay
                || summary.tally.is_exhausted
                || self.plan.is_over(tally)
                || self.next_cases(tally)?.is_none(),
        ))
    }

    fn run(&mut self, turn: &mut Turn<'_, '_>) -> Result<()> {
        let Some((pairing, end)) = self.next_cases(&turn.tally)? else { return Ok(()) };
        let plan = Plan { indices: end, ..self.plan.clone() };
        let searched = turn.search(&pairing.aimed_evaluator(), &plan, &|_, _| {
            !pairing.has_aimed_cases() || pairing.is_outdated()
        });
        turn.tally.hits.iter_mut().for_each(|it| it.index = None);
        if let Err(error @ (Error::Blame(_) | Error::Usage(_))) = &searched {
            turn.tally.is_exhausted = true;
            turn.campaign
                .reporter
                .warn(&format!("twinfall has stopped aiming cases, since {error}"));
        }
        ok_unless_fatal(searched).map(drop)
    }

    fn review(&mut self, hit: Hit, campaign: &mut Campaign<'_>) -> Result<Option<Finding>> {
        let is_suspect = campaign.summary.is_suspect(&hit.evidence);
        let finding = self.explored.review(hit, campaign)?;
        // Its next cases are near this one, so they would mostly show the same.
        campaign.summary.tally_of_mut(self.name()).is_exhausted |= is_suspect && finding.is_none();
        Ok(finding)
    }
}
