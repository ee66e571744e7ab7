//! The scheduler, with stages that only pretend to search.

use super::fakes::{FakeClock, evaluator, plan};
use crate::engine::stage_names::{FILES, MAIN};
use crate::engine::{Campaign, Finding, Hit, Plan, Readiness, Share, Stage, Summary, Turn};
use crate::evidence::{Doubt, Evidence, Judgement, Outcome};
use crate::verdict::{Check, Verdict};
use std::time::Duration;
use twinfall_core::error::Result;

/// Each of its cases takes 10 ms.
#[derive(Clone)]
struct Pretender {
    name: &'static str,
    share: Share,
    cases: u64,
    check: Check,
    /// What it says while it has cases left.
    readiness: Readiness,
    /// The candidate goes wrong on every case from this one on.
    wrong_from: u64,
    has_doubt: bool,
    shrinking_seconds: f64,
    needs_overtime: bool,
}

fn stage(name: &'static str, share: Share) -> Pretender {
    Pretender {
        name,
        share,
        cases: u64::MAX,
        check: Check::Reference,
        readiness: Readiness::Ready,
        wrong_from: u64::MAX,
        has_doubt: false,
        shrinking_seconds: 0.0,
        needs_overtime: false,
    }
}

fn main_stage() -> Pretender {
    stage(MAIN, Share::Weight(1.0))
}

impl Stage for Pretender {
    fn name(&self) -> &'static str {
        self.name
    }

    fn share(&self) -> Share {
        self.share
    }

    fn poll(&mut self, summary: &Summary, _: Duration) -> Result<Readiness> {
        Ok(if summary.tally_of(self.name).next < self.cases {
            self.readiness
        } else {
            Readiness::Idle
        })
    }

    fn run(&mut self, turn: &mut Turn<'_, '_>) -> Result<()> {
        loop {
            turn.campaign.clock.sleep(Duration::from_millis(10));
            let index = turn.tally.next;
            let mut evidence =
                Evidence::new(Verdict::WrongAnswer, self.check, index.to_string().into());
            evidence.doubts.extend(self.has_doubt.then(Doubt::unstated_limit));
            let judgement =
                if index < self.wrong_from { Judgement::Pass(self.check) } else { evidence.into() };
            turn.tally.add(judgement.into(), None);
            if index >= self.wrong_from || index + 1 == self.cases || !turn.tick(0)? {
                return Ok(());
            }
        }
    }

    fn review(&mut self, hit: Hit, campaign: &mut Campaign<'_>) -> Result<Option<Finding>> {
        campaign.clock.sleep(Duration::from_secs_f64(self.shrinking_seconds));
        Ok(Some(Finding::unshrunk(hit)))
    }

    fn needs_overtime(&mut self, _: &Summary) -> bool {
        self.needs_overtime
    }
}

/// Runs a campaign, from a checkpoint if there is one, and returns the time that it took too.
fn run_by(plan: &Plan, checkpoint: Option<Summary>, stages: &[Pretender]) -> (Summary, f64) {
    let (evaluator, clock, mut reporter) = (evaluator(Ok), FakeClock::new(), ());
    let mut campaign = Campaign::new(&evaluator, None, &mut reporter);
    campaign.clock = clock.clone();
    campaign.summary = checkpoint.unwrap_or(campaign.summary);
    let stages = stages.iter().map(|it| Box::new(it.clone()) as _).collect();
    let summary = campaign.run(stages, plan);
    (summary, clock.seconds())
}

fn resume(checkpoint: Option<Summary>, stages: &[Pretender], seconds: u64) -> (Summary, f64) {
    run_by(&Plan { time: Some(Duration::from_secs(seconds)), ..plan() }, checkpoint, stages)
}

fn run(stages: &[Pretender], seconds: u64) -> (Summary, f64) {
    resume(None, stages, seconds)
}

#[track_caller]
fn assert_near(seconds: f64, expected: f64, tolerance: f64) {
    assert!((seconds - expected).abs() <= tolerance, "{seconds} s is not {expected} s");
}

#[test]
fn stages_share_the_time_by_their_weights() {
    for seconds in [10, 60, 3600] {
        let stages =
            [main_stage(), stage("a", Share::Weight(0.75)), stage("b", Share::Weight(0.25))];
        let (summary, took) = run(&stages, seconds);
        assert_near(took, seconds as f64, 0.011);
        for (name, share) in [(MAIN, 0.5), ("a", 0.375), ("b", 0.125)] {
            assert_near(summary.tally_of(name).seconds, share * took, 0.08 * took);
        }
    }
}

#[test]
fn a_stage_that_has_run_out_leaves_its_time_to_the_others() {
    let (summary, took) =
        run(&[main_stage(), Pretender { cases: 10, ..stage("a", Share::Weight(1.0)) }], 10);
    assert_near(took, 10.0, 0.011);
    assert_near(summary.tally.seconds, 9.9, 0.011);
    assert_near(run(&[Pretender { cases: 10, ..main_stage() }], 10).1, 0.1, 0.001);
}

#[test]
fn endless_suspects_do_not_prolong_a_campaign() {
    for (shrinking_seconds, most) in [(0.0, 2.02), (0.5, 2.0 + 6.0 + 0.52)] {
        let suspicious = Pretender {
            wrong_from: 0,
            has_doubt: true,
            shrinking_seconds,
            ..stage("a", Share::Weight(0.25))
        };
        let (summary, took) = run(&[main_stage(), suspicious], 2);
        assert!(took <= most, "{took}");
        assert_eq!((summary.outcome(), summary.suspects.len()), (Outcome::Suspect, 1));
    }
}

#[test]
fn a_failure_ends_the_campaign_and_the_last_stage_does_not_run() {
    let last = stage("last", Share::Last(Duration::from_secs(2)));
    let (summary, took) = run(&[Pretender { wrong_from: 49, ..main_stage() }, last], 10);
    assert_eq!(
        (summary.outcome(), summary.is_complete, summary.tally_of("last").cases),
        (Outcome::Fail, true, 0)
    );
    assert_near(took, 0.5, 0.001);
}

#[test]
fn the_last_stage_gets_its_time_out_of_the_whole() {
    let (summary, took) =
        run(&[main_stage(), stage("last", Share::Last(Duration::from_secs(2)))], 10);
    assert_near(took, 10.0, 0.011);
    assert_near(summary.tally_of("last").seconds, 2.0, 0.011);
}

#[test]
fn overtime_and_waiting_have_an_end() {
    for (readiness, end) in [(Readiness::Ready, 5.75), (Readiness::Waiting, 7.75)] {
        let greedy =
            Pretender { readiness, needs_overtime: true, ..stage("a", Share::Weight(1.0)) };
        assert_near(run(&[main_stage(), greedy], 5).1, end, 0.1);
    }
    let waiting = Pretender { readiness: Readiness::Waiting, ..stage("a", Share::Weight(1.0)) };
    assert_near(run(&[Pretender { cases: 1, ..main_stage() }, waiting], 5).1, 5.0, 0.1);
}

#[test]
fn slow_files_all_run_and_still_leave_the_search_some_time() {
    for (files, searched) in [(50, 4.0), (300, 1.75), (1000, 0.75)] {
        let (summary, _) =
            run(&[Pretender { cases: files, ..stage(FILES, Share::First) }, main_stage()], 4);
        assert_eq!(summary.stored_cases(), files);
        assert_near(summary.tally.seconds, searched, 0.011);
    }
}

#[test]
fn the_last_stage_does_not_take_the_time_that_slow_files_leave_the_search() {
    let files = Pretender { cases: 1000, ..stage(FILES, Share::First) };
    let (summary, _) =
        run(&[files, main_stage(), stage("last", Share::Last(Duration::from_secs(2)))], 7);
    assert_near(summary.tally.seconds, 0.75, 0.011);
}

#[test]
fn a_resumed_campaign_keeps_no_time_for_a_finished_stage_and_lets_none_catch_up() {
    let (mut checkpoint, _) = run(&[main_stage()], 100);
    checkpoint.tally_of_mut("last").is_exhausted = true;
    let last = Pretender { cases: 0, ..stage("last", Share::Last(Duration::from_secs(15))) };
    let (summary, _) =
        resume(Some(checkpoint), &[main_stage(), stage("a", Share::Weight(0.25)), last], 110);
    assert_near(summary.tally.seconds, 108.0, 0.8);
}

#[test]
fn shrinking_failures_does_not_shorten_a_search_that_keeps_going() {
    let failing = Pretender { wrong_from: 0, shrinking_seconds: 5.0, ..main_stage() };
    let plan = Plan { keep_going: true, time: Some(Duration::from_secs(1)), ..plan() };
    assert_near(run_by(&plan, None, &[failing]).0.seconds, 1.0, 0.011);
}

#[test]
fn a_resumed_campaign_gets_only_the_time_that_is_left() {
    let (first, _) = run(&[main_stage()], 4);
    let (second, took) = resume(Some(first), &[main_stage()], 10);
    assert_near(took, 6.0, 0.011);
    assert_near(resume(Some(second), &[main_stage()], 10).1, 0.0, 0.011);
}

#[test]
fn a_stored_hit_is_reported_even_if_its_stage_no_longer_runs() {
    let mut checkpoint = Summary::new(&evaluator(Ok));
    let evidence = Evidence::new(Verdict::WrongAnswer, Check::Reference, Vec::new());
    checkpoint.tally_of_mut("gone").add_hit(Hit::new(evidence, None));
    assert_eq!(resume(Some(checkpoint), &[main_stage()], 1).0.outcome(), Outcome::Fail);
}

#[test]
fn a_campaign_passes_only_if_some_stage_has_checked_an_answer() {
    let unchecked = Pretender { check: Check::Limits, ..main_stage() };
    assert_eq!(run(std::slice::from_ref(&unchecked), 1).0.outcome(), Outcome::Unchecked);
    assert_eq!(
        run(&[Pretender { cases: 1, ..stage(FILES, Share::First) }, unchecked], 1).0.outcome(),
        Outcome::Pass
    );
}
