//! Shares a campaign's time among its stages. It is the only code that turns `--time` into a deadline.
//!
//! A campaign goes through four phases: the stages that come first, the stages that take turns, the
//! stages that come last, and a short overtime. No turn starts after its phase's deadline, so a
//! stage cannot prolong a campaign, however many suspects it finds.

use super::{
    Campaign, Event, Finding, Kind, Plan, Readiness, Share, Stage, Summary, Turn, stage_names,
};
use crate::evidence::{Cause, DoubtKind};
use crate::guard::TICK;
use crate::sources::Method;
use crate::time::Shares;
use crate::verdict::Verdict;
use std::time::{Duration, Instant};
use twinfall_core::error::{Error, Result};
use twinfall_core::interrupt;

/// The least and the greatest length of a stage's turn. Each turn starts its threads anew,
/// so turns get longer as the campaign goes on.
const MIN_TURN: Duration = Duration::from_millis(250);
const MAX_TURN: Duration = Duration::from_secs(600);
/// How far a campaign may go past `--time`. Slow samples and saved cases come first for this time,
/// so that the search still gets some. Overtime gets what they leave.
const GRACE: Duration = Duration::from_millis(750);
/// Shrinking suspects may take this long in all before it counts towards `--time`.
const SHRINKING_ALLOWANCE: Duration = Duration::from_secs(6);
/// How long overtime waits for a stage's build, which does not count towards `--time`.
const MAX_BUILD_WAIT: Duration = Duration::from_secs(2);
/// The search for a wrong answer goes on for this long after a time-out that is a failure, and for
/// at least this long after the first that is a suspect.
const TIME_AFTER_TIME_OUT: Duration = Duration::from_secs(2);
/// Without a reference, the search looks for a crash for this long after a cross-check has given a suspect.
const TIME_AFTER_RELATION: Duration = Duration::from_millis(500);
/// If every case is guessed, no search can turn a suspect into a failure. It can only find a suspect
/// that is likelier to be valid. These are the milliseconds that it gets for that, by the first one's risk.
/// The greatest risk has no entry, since the search then goes on to its end.
const MILLISECONDS_AFTER_SUSPECT: [u64; 4] = [0, 500, 1000, 3000];

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    First,
    Turns,
    Last,
    Overtime,
}

struct Scheduler<'a, 'c> {
    campaign: &'a mut Campaign<'c>,
    stages: &'a mut [Box<dyn Stage>],
    plan: &'a Plan,
    shares: Shares,
    /// When `--time` is used up.
    deadline: Option<Instant>,
    /// What is left of `GRACE`, and the time that overtime has waited for a build.
    grace: Duration,
    build_wait: Duration,
    shrinking_allowance: Duration,
    /// This many failures do not end the search.
    passed_failures: usize,
}

impl Campaign<'_> {
    /// Searches with these stages, going on from the summary, and shrinks and saves what they find.
    pub fn run(mut self, mut stages: Vec<Box<dyn Stage>>, plan: &Plan) -> Summary {
        self.reporter.report(&Event::Started { summary: &self.summary, plan });
        self.begin(plan);
        let weight =
            |stage: &dyn Stage| if let Share::Weight(it) = stage.share() { it } else { 1e-9 };
        // A resumed run starts its shares anew, or a stage that has fallen behind would stall the others.
        let shares = Shares::new(Vec::from_iter(stages.iter().map(|it| weight(&**it))));
        let mut scheduler = Scheduler {
            campaign: &mut self,
            stages: &mut stages,
            plan,
            shares,
            deadline: None,
            grace: GRACE,
            build_wait: Duration::ZERO,
            shrinking_allowance: SHRINKING_ALLOWANCE,
            passed_failures: 0,
        };
        self.summary.error = scheduler.run_phases().err();
        if self.summary.error.is_none()
            && self.summary.failures.is_empty()
            && !interrupt::requested()
        {
            for warning in stages.iter_mut().filter_map(|it| it.warning_at_end(&self.summary)) {
                self.reporter.warn(&warning);
            }
        }
        drop(stages);
        self.end_search(plan)
    }
}

/// Whether a stage can run in a phase. `turn_time` is how long the current turn has lasted.
fn poll(
    stage: &mut dyn Stage,
    phase: Phase,
    summary: &Summary,
    turn_time: Duration,
) -> Result<Readiness> {
    let elapsed = Duration::from_secs_f64(summary.seconds) + turn_time;
    match (phase, stage.share()) {
        (Phase::First, Share::First)
        | (Phase::Turns, Share::Weight(_))
        | (Phase::Last, Share::Last(_)) => stage.poll(summary, elapsed),
        (Phase::Overtime, _) if stage.needs_overtime(summary) => {
            Ok(match stage.poll(summary, Duration::MAX)? {
                Readiness::Ready => Readiness::Ready,
                _ => Readiness::Waiting,
            })
        }
        _ => Ok(Readiness::Idle),
    }
}

/// How long the search goes on after this finding, if it is a suspect that cuts the search short.
fn time_after(Finding { evidence, .. }: &Finding, summary: &Summary) -> Option<Duration> {
    if evidence.has_doubt(DoubtKind::Relation)
        && summary.origin.problem.as_ref().is_some_and(|it| it.reference.is_none())
    {
        return Some(TIME_AFTER_RELATION);
    }
    let is_guessed = summary.is_learned && evidence.assumption().is_some();
    let applies = is_guessed && summary.is_suspect(evidence) && !evidence.verdict.is_limit();
    let time = MILLISECONDS_AFTER_SUSPECT.get(usize::from(evidence.risk())).filter(|_| applies);
    time.map(|&it| Duration::from_millis(it))
}

impl Scheduler<'_, '_> {
    fn now(&self) -> Instant {
        self.campaign.clock.now()
    }

    fn run_phases(&mut self) -> Result<()> {
        // A checkpoint may hold hits that an earlier run had no time to shrink.
        for number in 0..self.stages.len() {
            self.review_hits(number)?;
            // The next stage's checkpoint must not store a finding whose shrinking was cut short.
            if interrupt::requested() {
                return Err(Error::Interrupted);
            }
        }
        // Any hits that are left belong to stages that this run lacks, so they are recorded
        // unshrunk.
        self.campaign.summary.take_unshrunk().into_iter().for_each(|it| self.campaign.record(it));
        let used = Duration::from_secs_f64(self.campaign.summary.seconds);
        let (time, started) = (self.plan.time.map(|it| it.saturating_sub(used)), self.now());
        self.deadline = time.and_then(|it| started.checked_add(it.max(GRACE)));
        let is_new = self.campaign.summary.decisive().next().is_none();
        self.run_phase(Phase::First)?;

        let files_time = self.now() - started;
        self.grace = GRACE.saturating_sub(files_time);
        let (lost, least) = (files_time.saturating_sub(GRACE), GRACE + self.reserved_time());
        let time = time.map(|it| it.saturating_sub(lost).max(it.min(least)));
        self.deadline = time.and_then(|it| self.now().checked_add(it));
        self.run_phase(Phase::Turns)?;
        if self.plan.time_after_suspect.is_some()
            && self.campaign.summary.failures.is_empty()
            && !self.campaign.summary.suspects.is_empty()
        {
            return Ok(());
        } else if self.campaign.summary.decisive().next().is_none() {
            self.run_phase(Phase::Last)?;
            // Overtime only makes a pass surer.
            if !self.campaign.summary.is_learned || self.campaign.summary.suspects.is_empty() {
                self.run_phase(Phase::Overtime)?;
            }
        } else if is_new {
            self.look_past_time_out()?;
        }
        Ok(())
    }

    /// A wrong answer tells the user more than a time-out does. So if a time-out is the only failure,
    /// the search goes on briefly, and passes over slow cases.
    fn look_past_time_out(&mut self) -> Result<()> {
        let (summary, plan) = (&self.campaign.summary, self.plan);
        let Some(arbiter) = &self.campaign.evaluator.arbiter else { return Ok(()) };
        // A shard must stop where a single run would, and one failure is enough for a solution that is marked as wrong.
        if !summary.decisive().map(|it| it.evidence.verdict).eq([Verdict::TimeLimit])
            || !summary.must_stop(plan)
            || plan.shard.is_some()
            || plan.seeding.method != Method::Generator
            || summary.is_expected_to_fail
            || !summary.has_checked_answers()
        {
            return Ok(());
        }
        arbiter.overlooked().add(Cause::Time);
        (self.deadline, self.passed_failures) = (Some(self.end_after_time_out()), 1);
        let result = self.run_phase(Phase::Turns);
        let Summary { failures, suspects, .. } = &mut self.campaign.summary;
        let is_time_out = |it: &Finding| it.evidence.verdict == Verdict::TimeLimit;
        failures.sort_by_key(is_time_out);
        suspects.sort_by_key(|it| is_time_out(it) && it.evidence.has_doubt(DoubtKind::Draft));
        result
    }

    /// The deadline that leaves the search a little time from now. Confirming a time-out takes so long
    /// that `--time` may be used up by then.
    fn end_after_time_out(&self) -> Instant {
        let time = self.plan.time.map_or(TIME_AFTER_TIME_OUT, |it| it.min(TIME_AFTER_TIME_OUT));
        self.now() + time + self.reserved_time()
    }

    /// The time that is kept for the stages that come last, unless an earlier run has finished them.
    fn reserved_time(&self) -> Duration {
        let time = |stage: &dyn Stage| match stage.share() {
            Share::Last(time) if !self.campaign.summary.tally_of(stage.name()).is_exhausted => time,
            _ => Duration::ZERO,
        };
        self.stages.iter().map(|it| time(&**it)).sum()
    }

    fn deadline_of(&self, phase: Phase, phase_start: Instant) -> Option<Instant> {
        let reserved = self.reserved_time();
        self.deadline.and_then(|deadline| match phase {
            Phase::First => Some(deadline),
            Phase::Turns => deadline.checked_sub(reserved),
            // The turn before may have ended late, and that must not cost these stages their time.
            Phase::Last => Some((deadline + GRACE).min(phase_start + reserved)),
            Phase::Overtime => Some(deadline + self.grace + self.build_wait),
        })
    }

    fn run_phase(&mut self, phase: Phase) -> Result<()> {
        let phase_start = self.now();
        let must_stop = |it: &Self| {
            let summary = &it.campaign.summary;
            // A sample or a saved case may still show a failure that rests on no draft.
            let count = match phase {
                Phase::First => summary.failures.len(),
                _ => summary.decisive().count(),
            };
            summary.must_stop(it.plan) && count > it.passed_failures
        };
        while !must_stop(self) && !interrupt::requested() {
            let deadline = self.deadline_of(phase, phase_start);
            // Every sample must run, however short `--time` is.
            if phase != Phase::First && self.campaign.clock.has_passed(deadline) {
                break;
            }
            let (mut ready, mut waiting) = (Vec::new(), None);
            for (number, stage) in self.stages.iter_mut().enumerate() {
                match poll(&mut **stage, phase, &self.campaign.summary, Duration::ZERO)? {
                    Readiness::Ready => ready.push(number),
                    Readiness::Waiting => waiting = waiting.or(Some(number)),
                    Readiness::Idle => {}
                }
            }
            match (self.shares.furthest_behind(ready), waiting) {
                (Some(number), _) => self.give_turn(number, phase, deadline)?,
                (None, Some(number)) => {
                    let started = self.now();
                    self.campaign.clock.sleep(TICK);
                    let time = self.now() - started;
                    match phase {
                        Phase::Overtime => {
                            self.build_wait = MAX_BUILD_WAIT.min(self.build_wait + time)
                        }
                        _ => self.charge(number, phase, time),
                    }
                }
                (None, None) => break,
            }
        }
        Ok(())
    }

    fn charge(&mut self, number: usize, phase: Phase, time: Duration) {
        let summary = &mut self.campaign.summary;
        self.shares.charge(number, time);
        summary.tally_of_mut(self.stages[number].name()).seconds += time.as_secs_f64();
        if matches!(phase, Phase::Turns | Phase::Last) {
            summary.seconds += time.as_secs_f64();
        }
    }

    /// How long a stage keeps its turn even if another is due: until this run's time has tripled,
    /// but no longer than its share of the whole time.
    fn turn_length(&self, number: usize, deadline: Option<Instant>) -> Duration {
        let used = self.shares.total();
        let left = deadline.map_or(Duration::MAX, |it| it.saturating_duration_since(self.now()));
        let horizon = used + left.min(2 * used).min(MAX_TURN);
        self.shares.remainder(number, horizon).max(MIN_TURN)
    }

    fn give_turn(&mut self, number: usize, phase: Phase, deadline: Option<Instant>) -> Result<()> {
        let (length, started) = (self.turn_length(number, deadline), self.now());
        let (before, rest) = self.stages.split_at_mut(number);
        let (stage, after) = rest.split_first_mut().expect("the stage exists");
        let mut others = Vec::from_iter((0..).zip(before).chain((number + 1..).zip(after)));
        let must_yield = &mut |summary: &Summary, elapsed: Duration| {
            if phase != Phase::Turns {
                return Ok(false);
            }
            let mut shares = self.shares.clone();
            shares.charge(number, elapsed);
            for (other, stage) in &mut others {
                let has_waited = elapsed >= length || shares.spent(*other).is_zero();
                if poll(&mut ***stage, phase, summary, elapsed)? == Readiness::Ready
                    && has_waited
                    && shares.furthest_behind([number, *other]) == Some(*other)
                {
                    return Ok(true);
                }
            }
            Ok(false)
        };
        let (name, campaign) = (stage.name(), &mut *self.campaign);
        let tally = campaign.summary.tally_of(name).clone();
        let mut turn = Turn {
            campaign,
            tally,
            deadline,
            is_overtime: phase == Phase::Overtime,
            stage: name,
            started,
            must_yield,
        };
        let result = stage.run(&mut turn);
        let (time, tally) = (turn.elapsed(), turn.tally);
        *self.campaign.summary.tally_of_mut(name) = tally;
        self.charge(number, phase, time);

        let overlooks_time_outs = |it: &Self| {
            it.campaign.evaluator.arbiter.iter().any(|it| it.overlooked().has(Cause::Time))
        };
        let has_timed_out = overlooks_time_outs(self);
        let reviewed = self.review_hits(number);
        if phase == Phase::Turns && !has_timed_out && overlooks_time_outs(self) {
            self.deadline = self.deadline.map(|it| it.max(self.end_after_time_out()));
        }
        reviewed.and(result)
    }

    /// Shrinks, classifies and saves the hits in a stage's tally.
    fn review_hits(&mut self, number: usize) -> Result<()> {
        let reserved = self.reserved_time();
        let (name, campaign) = (self.stages[number].name(), &mut *self.campaign);
        // A hit is on disk before shrinking starts. If this checkpoint fails, the last one reports that.
        let mut is_stored = campaign.has_checkpoint() && campaign.store().is_ok();
        while let Some(hit) = campaign.summary.tally_of(name).hits.first().cloned() {
            // A resumed run will shrink the hit. Unshrunk, it would only clutter the corpus.
            if interrupt::requested() && is_stored {
                return Err(Error::Interrupted);
            }
            let (kind, failures) = (Kind::of(&hit.evidence), &campaign.summary.failures);
            let (started, earlier_failures) = (campaign.clock.now(), failures.len());
            // Only a case of the main stage or from a file is worth shrinking for a bug that is known.
            let is_repeated = ![stage_names::MAIN, stage_names::FILES].contains(&name)
                && failures.iter().any(|it| it.found_as == kind);
            let mut finding =
                if is_repeated { None } else { self.stages[number].review(hit, campaign)? };
            let tally = campaign.summary.tally_of_mut(name);
            tally.hits.remove(0);
            match finding.as_mut().filter(|it| !campaign.summary.is_suspect(&it.evidence)) {
                Some(failure) => {
                    let mut stages = self.stages.iter_mut();
                    let noted = stages.try_for_each(|it| it.add_notes(failure));
                    campaign.fault = campaign.fault.take().or(noted.err());
                }
                None => campaign.summary.tally_of_mut(name).uncount(&kind),
            }
            let is_searched = name != stage_names::FILES && !self.plan.keep_going;
            let time_left = finding.as_ref().filter(|_| is_searched);
            let time_left = time_left.and_then(|it| {
                let planned = self
                    .plan
                    .time_after_suspect
                    .filter(|_| campaign.summary.is_suspect(&it.evidence));
                time_after(it, &campaign.summary)
                    .into_iter()
                    .chain(planned.map(|it| it + reserved))
                    .min()
            });
            finding.into_iter().for_each(|it| campaign.record(it));
            // Few failures are shrunk, but suspects may keep coming, so only their free time is limited.
            let mut free = campaign.clock.now() - started;
            if campaign.summary.failures.len() == earlier_failures {
                free = free.min(self.shrinking_allowance);
                self.shrinking_allowance -= free;
            }
            let end = time_left.map(|it| campaign.clock.now() + it);
            self.deadline = self.deadline.map(|it| end.map_or(it + free, |end| end.min(it + free)));
            campaign.fault.take().map_or(Ok(()), Err)?;
            // What an interrupt has cut short stays a hit in the checkpoint, and is shrunk again.
            if !interrupt::requested() {
                is_stored = campaign.has_checkpoint() && campaign.store().is_ok();
            }
        }
        Ok(())
    }
}
