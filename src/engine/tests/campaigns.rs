//! Whole campaigns on the problem of letters.

use super::fakes::{FakeClock, NoWarnings, evaluator, plan};
use crate::corpus::{CaseFile, Corpus};
use crate::engine::{Campaign, Plan, Shard, Summary, merge, stage_names};
use crate::evaluator::Evaluator;
use crate::evidence::{Doubt, DoubtKind, Outcome};
use crate::stages::Seeded;
use crate::stages::files::Files;
use crate::time::Clock;
use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;
use tempfile::TempDir;
use twinfall_core::error::Error;

/// A candidate that prints at most 20 letters, on a machine whose disk fills up at one run. It counts its runs.
fn with_full_disk_at(full_at: u64) -> (Evaluator, Arc<AtomicU64>) {
    let runs = Arc::<AtomicU64>::default();
    let counter = Arc::clone(&runs);
    let program = move |letters: usize| match counter.fetch_add(1, Relaxed) == full_at {
        true => Err(Error::machine("write", "the disk is full")),
        false => Ok(letters.min(20)),
    };
    (evaluator(program), runs)
}

fn wrong_at(lengths: &'static [usize]) -> Evaluator {
    evaluator(|letters| Ok(letters + usize::from(lengths.contains(&letters))))
}

fn cases(cases: u64) -> Plan {
    Plan { cases: Some(cases), ..plan() }
}

fn run(campaign: Campaign<'_>, plan: &Plan) -> Summary {
    campaign.run(vec![Box::new(Seeded(plan.clone()))], plan)
}

fn stress(evaluator: &Evaluator, files: &[CaseFile], plan: &Plan) -> Summary {
    let own = evaluator.clone();
    let files = Files::new(own.clone(), files.into(), move |_| Ok(own.clone()));
    let stages = vec![Box::new(files) as _, Box::new(Seeded(plan.clone())) as _];
    Campaign::new(evaluator, None, &mut NoWarnings).run(stages, plan)
}

/// Files of 3 and of 30 letters.
fn saved_cases(folder: &TempDir) -> Vec<CaseFile> {
    for length in [3, 30] {
        std::fs::write(folder.path().join(format!("{length:02}.in")), "a".repeat(length)).unwrap();
    }
    CaseFile::find(folder.path()).unwrap()
}

/// The lengths of the failures' inputs, and of the suspects'.
fn lengths(summary: &Summary) -> [Vec<usize>; 2] {
    [&summary.failures, &summary.suspects]
        .map(|all| all.iter().map(|it| it.evidence.input.len()).collect())
}

#[test]
fn a_fault_of_the_machine_at_any_run_is_the_error_of_the_campaign() {
    let folder = TempDir::new().unwrap();
    for files in [Vec::new(), saved_cases(&folder)] {
        let (sound, runs) = with_full_disk_at(u64::MAX);
        let summary = stress(&sound, &files, &cases(40));
        assert!(summary.error.is_none());
        assert_eq!(summary.failures[0].evidence.input.len(), 21);
        for full_at in 0..runs.load(Relaxed) {
            let error = stress(&with_full_disk_at(full_at).0, &files, &cases(40)).error;
            assert!(matches!(error, Some(Error::Machine(_))), "run {full_at} gave {error:?}");
        }
    }
}

#[test]
fn replay_reports_a_fault_of_the_machine_and_goes_on_to_the_other_cases() {
    let folder = TempDir::new().unwrap();
    let summary =
        Campaign::new(&with_full_disk_at(0).0, None, &mut NoWarnings).replay(&saved_cases(&folder));
    assert!(matches!(summary.error, Some(Error::Machine(_))));
    assert_eq!(summary.failures[0].evidence.input.len(), 30);
}

#[test]
fn a_shard_counts_the_inputs_and_the_failures_of_its_own_blocks() {
    let plan = Plan { shard: Some(Shard { number: 2, of: 2 }), keep_going: true, ..cases(64) };
    let tally = stress(&with_full_disk_at(u64::MAX).0, &[], &plan).tally;
    // Its indices are 32 to 63, of which those up to 49 have too many letters.
    assert_eq!(tally.distinct.count(u64::MAX), Some(32));
    assert_eq!(Vec::from_iter(tally.kinds.into_values()), [18]);
}

#[test]
fn a_right_candidate_passes_all_its_cases() {
    let summary = stress(&wrong_at(&[]), &[], &cases(100));
    assert_eq!(
        (summary.outcome(), summary.tally.cases, summary.is_complete),
        (Outcome::Pass, 100, true)
    );
}

#[test]
fn a_doubted_reference_makes_one_suspect_and_the_search_goes_on_to_its_end() {
    let summary = stress(&wrong_at(&[7]), &[], &cases(500));
    assert_eq!((summary.outcome(), summary.tally.cases), (Outcome::Suspect, 500));
    assert_eq!(lengths(&summary), [vec![], vec![7]]);
    assert!(summary.suspects[0].evidence.has_doubt(DoubtKind::Reference));
}

#[test]
fn a_failure_after_a_suspect_is_not_shrunk_into_the_suspect() {
    let doubt = |it: &crate::evidence::Evidence| (it.input.len() < 10).then(Doubt::unstated_limit);
    let (folder, evaluator) = (TempDir::new().unwrap(), wrong_at(&[4, 30, 31]).doubting(doubt));
    let corpus = Corpus::new(folder.path());
    let summary = run(Campaign::new(&evaluator, Some(&corpus), &mut NoWarnings), &cases(100));
    assert_eq!((summary.outcome(), lengths(&summary)), (Outcome::Fail, [vec![30], vec![4]]));
    let saved = |it: &CaseFile| (it.input.metadata().unwrap().len(), it.origins[0].suspect);
    let mut saved = Vec::from_iter(corpus.cases("letters").unwrap().iter().map(saved));
    saved.sort();
    assert_eq!(saved, [(4, true), (30, false)]);
}

#[test]
fn a_search_ends_when_the_clock_says_so() {
    let clock = FakeClock::new();
    let for_program = Arc::clone(&clock);
    let evaluator = evaluator(move |letters| {
        for_program.sleep(Duration::from_secs(60));
        Ok(letters)
    });
    let mut reporter = ();
    let mut campaign = Campaign::new(&evaluator, None, &mut reporter);
    campaign.clock = clock;
    let summary = run(campaign, &Plan { time: Some(Duration::from_secs(3600)), ..plan() });
    // A thread looks at the clock at least once for each block of 32 cases.
    assert!((60..=64).contains(&summary.tally.cases) && summary.has_ended && !summary.is_complete);
}

#[test]
fn a_run_whose_time_ends_among_the_saved_cases_does_not_pass() {
    let folder = TempDir::new().unwrap();
    for (seconds, expected) in [(30, (Outcome::Unchecked, 1)), (90, (Outcome::Pass, 2))] {
        let clock = FakeClock::new();
        let for_program = Arc::clone(&clock);
        let evaluator = evaluator(move |letters| {
            for_program.sleep(Duration::from_secs(60));
            Ok(letters)
        });
        let own = evaluator.clone();
        let files = Files::new(own.clone(), saved_cases(&folder), move |_| Ok(own.clone()));
        let plan = Plan { time: Some(Duration::from_secs(seconds)), ..plan() };
        let mut reporter = ();
        let mut campaign = Campaign::new(&evaluator, None, &mut reporter);
        campaign.clock = clock;
        let summary = campaign.run(vec![Box::new(files), Box::new(Seeded(plan.clone()))], &plan);
        assert_eq!((summary.outcome(), summary.tally_of(stage_names::FILES).cases), expected);
    }
}

#[test]
fn a_campaign_resumed_from_any_checkpoint_gives_the_same_result() {
    let (evaluator, plan, checkpoints) = (wrong_at(&[7, 45]), cases(200), RefCell::new(Vec::new()));
    let mut reporter = NoWarnings;
    let mut campaign = Campaign::new(&evaluator, None, &mut reporter);
    campaign.checkpoint = Some(Box::new(|summary| {
        checkpoints.borrow_mut().push(summary.clone());
        Ok(())
    }));
    let whole = run(campaign, &plan);
    assert!(
        checkpoints.borrow().iter().any(|it| !it.tally.hits.is_empty()),
        "a hit is stored before it is shrunk"
    );
    for checkpoint in checkpoints.take() {
        let mut campaign = Campaign::new(&evaluator, None, &mut reporter);
        campaign.summary = checkpoint;
        let resumed = run(campaign, &plan);
        assert_eq!((lengths(&resumed), resumed.tally.cases), (lengths(&whole), whole.tally.cases));
    }
}

#[test]
fn merged_shards_give_the_unsharded_result() {
    for (wrong, keep_going) in [(&[][..], false), (&[7], false), (&[40], false), (&[12, 40], true)]
    {
        let (evaluator, plan) = (wrong_at(wrong), Plan { keep_going, ..cases(200) });
        let shard = |number| {
            stress(&evaluator, &[], &Plan { shard: Some(Shard { number, of: 3 }), ..plan.clone() })
        };
        let (merged, whole) = (
            merge(Vec::from_iter((1..=3).map(shard)), keep_going).unwrap(),
            stress(&evaluator, &[], &plan),
        );
        let shown = |it: &Summary| {
            Vec::from_iter(it.findings().iter().map(|it| (it.index, it.evidence.input.len())))
        };
        assert_eq!(
            (merged.outcome(), shown(&merged)),
            (whole.outcome(), shown(&whole)),
            "{wrong:?}"
        );
    }
}
