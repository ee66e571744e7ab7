//! The stage whose cases twinfall makes from a format that it learns.
//!
//! If the user has a generator, this stage adds kinds of input that the generator does not make. If
//! the problem has only samples, this is the main stage.

use super::Context;
use crate::engine::{
    Campaign, Finding, Hit, Plan, Readiness, Share, Stage, Summary, Tally, Turn, stage_names,
};
use crate::evaluator::Evaluator;
use crate::evidence::{Cause, DoubtKind, Evidence, Explore};
use crate::own::{OwnProblem, Pending, STILL_LEARNING};
use crate::pairing::Pairing;
use crate::sources::Method;
use crate::verdict::Verdict;
use std::time::Duration;
use twinfall_core::error::{Error, Party, Result};

/// This stage's share of the time, relative to the generator's 1.0. Even when the sanitized stage
/// takes its 0.25 too, the generator keeps more than half of the time.
const WEIGHT: f64 = 0.7;
/// The stage starts only after the search has run this long. Most wrong programs fail on the
/// generator's cases sooner, and learning a format would only delay that.
pub const START_DELAY: Duration = Duration::from_secs(1);
/// With `--cases`, this stage may run for as long as the generator's cases took, or for this long
/// if that is more.
const MIN_TIME: Duration = Duration::from_secs(3);
/// A timed search runs at least this many cases of the guess from the samples.
const MIN_GUESSED_CASES: u64 = 32;
/// Exploring stops when helpers have failed on this many of its cases.
const MAX_HELPER_FAILURES: u64 = 20;

pub struct Explored {
    pairing: Pairing,
    main_plan: Plan,
    plan: Plan,
    is_main: bool,
    helper_failures: u64,
    has_warned_of_checker: bool,
    /// A case of this run has broken a limit that the problem does not state.
    has_broken_limit: bool,
    /// The inputs within the samples' ranges on which a difference was not credible.
    set_aside: Vec<Vec<u8>>,
}

pub fn stage(context: &Context<'_>) -> Option<Box<dyn Stage>> {
    let Context { plan, summary, .. } = context;
    let applies = summary.explore != Explore::Off && plan.seeding.method != Method::Slowest;
    applies.then(|| Box::new(Explored::new(context, summary.is_learned)) as _)
}

impl Explored {
    pub fn new(&Context { pairing, plan, .. }: &Context<'_>, is_main: bool) -> Self {
        Self {
            pairing: pairing.clone(),
            main_plan: plan.clone(),
            plan: if is_main { plan.clone() } else { plan.for_other_stage(u64::MAX) },
            is_main,
            helper_failures: 0,
            has_warned_of_checker: false,
            has_broken_limit: false,
            set_aside: Vec::new(),
        }
    }

    pub fn next_cases(&self, tally: &Tally) -> Result<Pending<(Pairing, u64)>> {
        let index = self.plan.index(tally.next);
        match self.follows_learning() {
            true => self.pairing.explored_or_draft(index),
            false => self.pairing.explored(index),
        }
    }

    /// Cases that are counted, or shared among shards, must not depend on how far learning has got.
    fn follows_learning(&self) -> bool {
        self.main_plan.cases.is_none() && self.plan.shard.is_none()
    }

    /// The most time that this stage may take in all, once the generator has made all of `--cases`.
    /// Until then there is no limit.
    fn time_after_cases(&self, summary: &Summary) -> Duration {
        match !self.is_main
            && self.main_plan.cases.is_some()
            && self.main_plan.is_over(&summary.tally)
        {
            true => Duration::from_secs_f64(summary.tally.seconds).max(MIN_TIME),
            false => Duration::MAX,
        }
    }

    /// Handles a hit that breaks a limit which the problem does not state, and returns whether it
    /// is a new suspect. Such runs are slow, so the first hit turns off the large cases, and a
    /// repeated one ends the stage.
    fn review_unstated_limit(
        &mut self,
        own: &OwnProblem,
        hit: &Hit,
        summary: &mut Summary,
    ) -> bool {
        own.avoid_cases_like(&hit.evidence, true);
        let is_known = summary.knows(&hit.evidence);
        summary.tally_of_mut(self.name()).is_exhausted |= is_known && self.has_broken_limit;
        self.has_broken_limit = true;
        !is_known
    }
}

/// Whether a report of a guessed case would repeat a known suspect.
fn is_explained(evidence: &Evidence, summary: &Summary) -> bool {
    // A bug that shows within the samples' own ranges would show under any assumption.
    let shows_within_samples =
        |it: &Finding| it.evidence.assumption() == Some("") && it.evidence.is_like(evidence);
    summary.knows(evidence) || summary.suspects.iter().any(shows_within_samples)
}

/// Whether something points at the reference. On a guessed input, that mostly means that the input is not valid.
fn is_against_reference(evaluator: &Evaluator, evidence: &Evidence) -> Result<bool> {
    let arbiter = evaluator.arbiter.as_ref().filter(|_| evidence.has_doubt(DoubtKind::Reference));
    let opinion = arbiter.map(|it| it.opinion(evidence)).transpose()?.flatten();
    Ok(opinion.and_then(|it| it.cause()).is_some_and(|it| it != Cause::LargeNumbers))
}

impl Stage for Explored {
    fn name(&self) -> &'static str {
        if self.is_main { stage_names::MAIN } else { stage_names::EXPLORED }
    }

    fn share(&self) -> Share {
        Share::Weight(if self.is_main { 1.0 } else { WEIGHT })
    }

    fn poll(&mut self, summary: &Summary, elapsed: Duration) -> Result<Readiness> {
        let tally = summary.tally_of(self.name());
        let is_early =
            !self.is_main && elapsed < START_DELAY && !self.main_plan.is_over(&summary.tally);
        let has_had_time = Duration::from_secs_f64(tally.seconds) >= self.time_after_cases(summary);
        if is_early || has_had_time || self.plan.is_over(tally) {
            return Ok(Readiness::Idle);
        }
        Ok(match self.next_cases(tally) {
            Ok(Pending::NotYet) => Readiness::Waiting,
            // An error counts as ready too. `run` then reports it in this stage's own turn, so that
            // it does not cut another stage's turn short.
            _ => Readiness::Ready,
        })
    }

    fn run(&mut self, turn: &mut Turn<'_, '_>) -> Result<()> {
        let Pending::Ready((pairing, end)) = self.next_cases(&turn.tally)? else {
            turn.tally.is_exhausted = true;
            if self.is_main {
                turn.campaign.reporter.warn("no sample is valid, or no layout fits them, so no case could be made: give other samples, a --format or a --generator");
            }
            return Ok(());
        };
        let (summary, own) = (&mut turn.campaign.summary, pairing.own.as_deref());
        if end == u64::MAX {
            summary.learned_format = own.and_then(OwnProblem::learned_format);
        }
        // Each guessed hit must be reviewed at once, since the review decides which cases to make next.
        let is_sure = summary.explore == Explore::Trust || !own.is_some_and(OwnProblem::is_guessed);
        let plan = Plan {
            indices: self.plan.indices.min(end),
            keep_going: self.plan.keep_going && is_sure,
            ..self.plan.clone()
        };
        let time = self.time_after_cases(summary);
        // Slow programs would spend the whole run on the guess from the samples, though more is known.
        let leaves_guess = |tally: &Tally| {
            self.follows_learning()
                && (MIN_GUESSED_CASES..end).contains(&tally.next)
                && end != u64::MAX
                && own.is_some_and(|it| it.learning.has_replaced(0))
        };
        let searched = turn.search(&pairing.evaluator, &plan, &|tally, spent| {
            spent >= time || pairing.is_outdated() || leaves_guess(tally)
        });
        if searched.is_ok() && turn.tally.hits.is_empty() && leaves_guess(&turn.tally) {
            turn.tally.next = end;
        }
        let Turn { campaign, tally, .. } = turn;
        if self.is_main {
            campaign.summary.reach =
                pairing.evaluator.problem.reach().or(campaign.summary.reach.take());
        }
        if !self.is_main || pairing.draft.is_some() {
            tally.hits.iter_mut().for_each(|it| it.index = None);
        }
        // A helper that fails on a case which it was not written for is not blamed. Only that case is lost.
        let Err(error @ (Error::Blame(_) | Error::Usage(_))) = &searched else { return searched };
        (tally.next, tally.unjudged) = (tally.next + 1, tally.unjudged + 1);
        self.helper_failures += 1;
        if self.helper_failures == MAX_HELPER_FAILURES || matches!(error, Error::Usage(_)) {
            tally.is_exhausted = true;
            campaign
                .reporter
                .warn(&format!("twinfall has stopped adding cases of its own, since {error}"));
        } else if let Error::Blame(blame) = error
            && blame.party == Party::Checker
            && !std::mem::replace(&mut self.has_warned_of_checker, true)
        {
            // It may be the candidate's wrong output that the checker has stumbled on.
            campaign.reporter.warn(&format!("a case that twinfall made is skipped, since {error}"));
        }
        Ok(())
    }

    fn review(&mut self, mut hit: Hit, campaign: &mut Campaign<'_>) -> Result<Option<Finding>> {
        hit.index = hit.index.filter(|_| self.is_main);
        let Pairing { evaluator, own, .. } = self.pairing.for_evidence(&hit.evidence)?;
        let (found, is_suspect) =
            (hit.evidence.clone(), campaign.summary.is_suspect(&hit.evidence));
        let Some(own) = own else { return Ok(None) };
        if !own.is_guessed() {
            let is_new =
                !is_suspect || self.review_unstated_limit(&own, &hit, &mut campaign.summary);
            return is_new.then(|| campaign.shrink(&evaluator, hit)).transpose();
        }
        let is_known = is_suspect && is_explained(&found, &campaign.summary);
        if is_known || !own.is_credible(&found)? {
            // A run that breaks a limit is too slow to be given more tries.
            own.avoid_cases_like(&found, is_known || found.verdict.is_limit());
            if !is_known && found.assumption() == Some("") {
                self.set_aside.push(found.input.to_vec());
            }
            return Ok(None);
        }
        let finding = campaign.shrink(&evaluator, hit)?;
        // A program that gets an input it was promised never to get often gives different results from run to run.
        let is_credible = !is_suspect
            || (finding.evidence.verdict != Verdict::Flaky
                && !is_against_reference(&evaluator, &finding.evidence)?
                && own.is_credible(&finding.evidence)?);
        if is_suspect {
            own.avoid_cases_like(&found, is_credible);
        }
        if is_suspect
            && is_credible
            && !finding.evidence.verdict.is_limit()
            && !self.plan.keep_going
        {
            own.avoid_riskier_than(&finding.evidence);
        }
        Ok(is_credible.then_some(finding))
    }

    fn warning_at_end(&mut self, summary: &Summary) -> Option<String> {
        let tally = summary.tally_of(self.name());
        let has_waited = self.is_main
            || summary.seconds >= 2.0 * MIN_TIME.as_secs_f64()
            || tally.seconds >= MIN_TIME.as_secs_f64();
        if has_waited
            && !self.plan.is_over(tally)
            && matches!(self.pairing.explored(self.plan.index(tally.next)), Ok(Pending::NotYet))
        {
            Some(match self.pairing.own.iter().any(|it| it.has_sure_format()) {
                true => STILL_LEARNING.into(),
                false => "the time ran out while the helpers' runs were showing the inputs' layout: give more --time, or a --format".into(),
            })
        } else if self.is_main && tally.cases == 0 && tally.next > 0 {
            Some("no case of the learned format could be judged: print it with `twinfall format`, correct it, and give it as --format".into())
        } else {
            let shortest = self.set_aside.iter().min_by_key(|it| it.len());
            let shortest =
                String::from_utf8_lossy(shortest.filter(|_| summary.suspects.is_empty())?);
            Some(format!(
                "{} differs from the reference on {:?} and perhaps other inputs like the samples. They are taken for invalid, since the reference has undefined behaviour or an unusual answer there. If they are valid, mend the reference or give a --format",
                summary.candidate.name,
                format!("{shortest:.200}")
            ))
        }
    }
}

impl Drop for Explored {
    fn drop(&mut self) {
        self.pairing.own.iter().for_each(|it| it.learning.pause());
    }
}
