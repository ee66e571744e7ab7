//! The stage that searches for slow inputs with recipes.
//!
//! `twinfall slowest` spends all its time in this stage. `twinfall stress` runs it at the end.

use super::Context;
use crate::corpus::Origin;
use crate::engine::{
    Campaign, Finding, Hit, Plan, Readiness, Share, Stage, Summary, Tally, Turn, stage_names,
};
use crate::evaluator::{AnyProblem, Evaluator, Session};
use crate::evidence::{DoubtKind, Evidence};
use crate::pairing::Pairing;
use crate::profile::Slowest;
use crate::slow::{Request, Worst};
use crate::sources::{Method, Sizes};
use crate::verdict::Check;
use std::time::Duration;
use twinfall_core::error::Result;
use twinfall_core::interrupt;
use twinfall_core::policy::Policy;

/// In `stress`, this stage gets this fraction of `--time`, but at most `MAX_TIME`. If that comes to
/// less than `MIN_TIME`, the stage does not run.
const PART_OF_TIME: f64 = 0.15;
const MIN_TIME: Duration = Duration::from_millis(500);
const MAX_TIME: Duration = Duration::from_secs(60);
/// A resumed search keeps its earlier result only if that is this many times as slow as the new one,
/// since an interrupt may have left the earlier one unexplained.
const CLEARLY_SLOWER: f64 = 1.25;
/// The slowest input is cross-checked only if no run took longer than this, since `--time` is up by then.
const MAX_CROSS_CHECKED_SECONDS: f64 = 0.5;

struct Slow {
    pairing: Pairing,
    plan: Plan,
    /// The time reserved for this stage at the end of `stress`. `None` in `twinfall slowest`.
    last_time: Option<Duration>,
    /// The search runs only once. It picks each recipe from earlier timings, so it cannot be split
    /// into turns.
    has_run: bool,
}

pub fn stage(&Context { pairing, plan, .. }: &Context<'_>) -> Option<Box<dyn Stage>> {
    let last_time = plan.time.map(|it| it.mul_f64(PART_OF_TIME).min(MAX_TIME));
    let is_wanted = plan.cases.is_none()
        && matches!(plan.seeding.sizes, Sizes::Mixed | Sizes::Max)
        && pairing.own.as_ref().is_some_and(|it| it.spec.explores && it.has_known_limits());
    let last_time = match plan.seeding.method {
        Method::Slowest => None,
        Method::Generator if is_wanted => Some(last_time.filter(|&it| it >= MIN_TIME)?),
        _ => return None,
    };
    Some(Box::new(Slow { pairing: pairing.clone(), plan: plan.clone(), last_time, has_run: false }))
}

impl Slow {
    /// Whether `stress` reports what this input shows. If only the statement's leftovers put the
    /// input in doubt, it does, unless a crash of the reference shows that the input is invalid.
    fn is_credible(&self, worst: &Worst) -> Result<bool> {
        let Some(own) = self.pairing.own.as_ref().filter(|_| worst.doubt.is_some()) else {
            return Ok(true);
        };
        let is_stated = worst.evidence.as_ref().is_some_and(|it| own.stated_doubt(it).is_some());
        Ok(is_stated && !own.does_reference_crash(&worst.input)?)
    }

    /// What the cross-checks have against the output on the slowest input, if there is no reference.
    /// Many overflows show only at the limits, and the search's few cases there may all have run
    /// before the widened build was ready.
    fn objection(&self, worst: &Worst) -> Result<Option<Evidence>> {
        let has_reference = self.pairing.own.iter().any(|it| it.spec.reference.is_some());
        if has_reference || worst.doubt.is_some() || interrupt::requested() {
            return Ok(None);
        }
        let mut session = Session::new(&self.pairing.evaluator);
        let evidence = session.judge(&worst.input, None, Policy::default())?.evidence();
        let objection = evidence.filter(|it| it.check == Check::Relation);
        Ok(objection.map(|it| Evidence { explored: worst.explored, ..it }))
    }

    fn evaluator_for(&self, evidence: &Evidence) -> Result<Evaluator> {
        let evaluator = self.pairing.for_evidence(evidence)?.evaluator;
        Ok(if self.last_time.is_some() {
            self.pairing.doubting_limits(evaluator)
        } else {
            evaluator
        })
    }
}

/// Saves the slowest input of a search in which nothing has failed, and notes its path.
fn save_pass(campaign: &mut Campaign<'_>, worst: &Worst, slowest: &mut Slowest) {
    let (summary, is_guessed) = (&campaign.summary, worst.doubt.is_some());
    let origin = Origin {
        index: worst.index,
        explored: worst.explored,
        inferred: is_guessed,
        suspect: is_guessed,
        ..summary.origin.clone()
    };
    match campaign
        .corpus
        .map(|it| it.save(&summary.problem, &worst.input, None, &origin))
        .transpose()
    {
        Ok(path) => slowest.path = path,
        Err(error) => campaign.reporter.warn(&format!("the case is not saved: {error}")),
    }
}

impl Stage for Slow {
    fn name(&self) -> &'static str {
        if self.last_time.is_some() { stage_names::RECIPES } else { stage_names::MAIN }
    }

    fn share(&self) -> Share {
        self.last_time.map_or(Share::Weight(1.0), Share::Last)
    }

    fn poll(&mut self, summary: &Summary, _: Duration) -> Result<Readiness> {
        let has_result = self.last_time.is_none() && !summary.failures.is_empty();
        // If every case is in doubt, a slow one adds nothing to a suspect that has ended the search.
        let has_ended = summary.is_learned
            && self.last_time.is_some()
            && summary.suspects.iter().any(|it| it.evidence.assumption().is_some());
        Ok(Readiness::ready_unless(
            self.has_run
                || has_result
                || has_ended
                || self.plan.is_over(summary.tally_of(self.name())),
        ))
    }

    fn run(&mut self, turn: &mut Turn<'_, '_>) -> Result<()> {
        let (plan, is_brief, done) = (&self.plan, self.last_time.is_some(), turn.tally.next);
        let request = Request {
            seeding: plan.seeding,
            stream: plan.index(done),
            deadline: turn.deadline,
            cases: plan.cases.map(|_| plan.end() - done),
            jobs: plan.jobs,
            is_brief,
        };
        self.has_run = true;
        let found = self.pairing.slow.search(&request, &mut |trials| drop(turn.tick(trials)))?;
        let Turn { campaign, tally, .. } = turn;
        let learned = self.pairing.own.as_ref().and_then(|it| it.learning.text_so_far());
        campaign.summary.learned_format = learned.or(campaign.summary.learned_format.take());
        found.warning.iter().for_each(|it| campaign.reporter.warn(it));
        tally.absorb(Tally {
            next: found.trials,
            cases: found.trials,
            cost: found.cost,
            ..Tally::default()
        });
        tally.is_exhausted = is_brief;
        let Some(mut worst) = found.worst else { return Ok(()) };
        if is_brief && !self.is_credible(&worst)? {
            return Ok(());
        }
        if let Some(mut evidence) = worst.evidence.take() {
            evidence.doubts = Vec::from_iter(worst.doubt);
            if is_brief {
                self.pairing
                    .doubting_limits(self.pairing.evaluator.clone())
                    .add_doubts(&mut evidence);
            }
            tally.add_hit(Hit::new(evidence, worst.index));
            campaign.summary.slowest = worst.slowest;
        } else if is_brief
            && found.cost.seconds <= MAX_CROSS_CHECKED_SECONDS
            && let Some(evidence) = self.objection(&worst)?
        {
            tally.add_hit(Hit::new(evidence, worst.index));
        } else if let Some(mut slowest) = worst.slowest.take() {
            let earlier = campaign.summary.slowest.as_ref();
            if earlier.is_none_or(|it| it.cost.seconds <= CLEARLY_SLOWER * slowest.cost.seconds) {
                save_pass(campaign, &worst, &mut slowest);
                campaign.summary.slowest = Some(slowest);
            }
        }
        Ok(())
    }

    fn review(&mut self, hit: Hit, campaign: &mut Campaign<'_>) -> Result<Option<Finding>> {
        let is_suspect = campaign.summary.is_suspect(&hit.evidence);
        if is_suspect && campaign.summary.knows(&hit.evidence) {
            return Ok(None);
        } else if hit.evidence.has_doubt(DoubtKind::Input) && self.last_time.is_some()
            || self.last_time.is_none() && (is_suspect || hit.evidence.verdict.is_limit())
        {
            // `slowest` asks for the worst input, so only a certain crash is made smaller. An input
            // in doubt could be made smaller only where the reference answers it.
            let mut finding = Finding::unshrunk(hit);
            campaign.ask_arbiter(&self.pairing.evaluator, &mut finding, None)?;
            return Ok(Some(finding));
        }
        campaign.shrink(&self.evaluator_for(&hit.evidence)?, hit).map(Some)
    }
}
