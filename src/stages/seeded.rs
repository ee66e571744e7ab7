//! The main stage: the cases of a puzzle's or a user's generator, or of a written format.

use crate::engine::{
    Campaign, Finding, Hit, Plan, Readiness, Share, Stage, Summary, Turn, stage_names,
};
use std::time::Duration;
use twinfall_core::error::Result;

/// The main stage. It runs the campaign's own evaluator on the cases that the plan names.
pub struct Seeded(pub Plan);

#[cfg(feature = "cli")]
pub fn stage(&super::Context { plan, summary, .. }: &super::Context<'_>) -> Option<Box<dyn Stage>> {
    let applies = !summary.is_learned && plan.seeding.method != crate::sources::Method::Slowest;
    applies.then(|| Box::new(Seeded(plan.clone())) as _)
}

impl Stage for Seeded {
    fn name(&self) -> &'static str {
        stage_names::MAIN
    }

    fn share(&self) -> Share {
        Share::Weight(1.0)
    }

    fn poll(&mut self, summary: &Summary, _: Duration) -> Result<Readiness> {
        Ok(Readiness::ready_unless(self.0.is_over(&summary.tally)))
    }

    fn run(&mut self, turn: &mut Turn<'_, '_>) -> Result<()> {
        turn.search(turn.campaign.evaluator, &self.0, &|_, _| false)
    }

    fn review(&mut self, hit: Hit, campaign: &mut Campaign<'_>) -> Result<Option<Finding>> {
        campaign.shrink(campaign.evaluator, hit).map(Some)
    }
}
