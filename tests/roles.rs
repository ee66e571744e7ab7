//! The pipeline with roles of the tests' own, so that no program has to be started.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use tempfile::TempDir;
use twinfall::InputError;
use twinfall::internal::{
    AnyProblem, Batch, Candidate, CaseFile, Check, Corpus, Distinct, Event, Executor, Expectation,
    Function, Grade, Harness, Input, Kind, Observation, Offer, Oracle, Output, Pipeline, Plain,
    Plan, Reporter, Ruling, Seeding, Shard, Shrinking, Sizes, Solve, Source, Summary, replay,
    worker,
};
use twinfall_core::error::{Error, Result};
use twinfall_core::policy::Policy;

/// Case `i` is `i % 50` letters. The answer is the input itself.
struct Letters;

impl Source<Plain> for Letters {
    fn make(&mut self, _: &Plain, _: &Seeding, indices: Range<u64>) -> Batch<Result<Offer<Plain>>> {
        let input = |index: u64| Input {
            digest: Some(index % 50),
            ..Input::new(vec![b'a'; index as usize % 50], Some(index))
        };
        indices.map(|index| Ok(Ok(input(index)))).collect()
    }
}

impl Oracle<Plain> for Letters {
    fn rule(
        &mut self,
        _: &Plain,
        inputs: &[&Input<Plain>],
        _: Policy,
    ) -> Result<Batch<Result<Ruling<Plain>>>> {
        let expect = |input: &&Input<Plain>| Expectation {
            output: Some(Output::Text(input.case.clone())),
            check: Check::Reference,
            situations: 0,
        };
        Ok(inputs.iter().map(|input| Ok(Ruling::Valid(expect(input)))).collect())
    }

    fn grade(
        &mut self,
        codec: &Plain,
        case: &Vec<u8>,
        _: &Expectation<Plain>,
        output: &Output<Plain>,
        _: Option<&Solve<Plain>>,
        _: Policy,
    ) -> Result<Grade> {
        Ok(if *output.text(codec) == **case { Grade::Right } else { Grade::Wrong(Vec::new()) })
    }
}

impl AnyProblem for Letters {
    fn name(&self) -> &str {
        "letters"
    }

    fn generator_version(&self) -> String {
        "1".into()
    }

    fn clean(&self, raw: &[u8]) -> Result<Vec<u8>, InputError> {
        Ok(raw.into())
    }

    fn shrink(&self, shrinking: &mut Shrinking<'_>) -> Result<()> {
        for length in (0..shrinking.driver.best().len()).rev() {
            shrinking.driver.try_input(&vec![b'a'; length]);
        }
        Ok(())
    }
}

/// Runs a candidate that prints at most 20 letters, on a machine whose disk fills up at one run.
struct Machine {
    runs: Arc<AtomicU64>,
    full_at: u64,
}

impl Executor<Plain> for Machine {
    fn run(
        &mut self,
        _: &Plain,
        inputs: &[&Input<Plain>],
        _: &dyn Fn() -> Option<usize>,
        _: Policy,
    ) -> Result<Batch<Observation<Plain>>> {
        if self.runs.fetch_add(1, Relaxed) == self.full_at {
            return Err(Error::machine("write", "the disk is full"));
        }
        let candidate = Function::<Plain>(Arc::new(|case| case[..case.len().min(20)].into()));
        Ok([candidate.call(&inputs[0].case)].into())
    }
}

/// The harness, and the count of its candidate's runs.
fn harness(full_at: u64) -> (Harness, Arc<AtomicU64>) {
    let runs = Arc::<AtomicU64>::default();
    let counter = Arc::clone(&runs);
    let new_worker = move || {
        let machine = Machine { runs: Arc::clone(&counter), full_at };
        Ok(worker(&Arc::new(Plain), Letters, Letters, machine))
    };
    let harness = Harness {
        problem: Arc::new(Letters),
        candidate: Candidate::default(),
        new_worker: Arc::new(new_worker),
        in_process: None,
        build_twins: None,
        explorer: None,
        slow_search: None,
        notices: Arc::default(),
    };
    (harness, runs)
}

/// Fails the test at a warning, since that is how a skipped case shows.
struct NoWarnings;

impl Reporter for NoWarnings {
    fn report(&mut self, event: &Event<'_>) {
        if let Event::Warning(warning) = event {
            panic!("{warning}");
        }
    }
}

fn plan(cases: u64) -> Plan {
    Plan { cases: Some(cases), jobs: 1, ..Plan::new(Seeding::new(1, Sizes::Small)) }
}

fn stress(harness: &Harness, first: &[CaseFile], plan: &Plan) -> Summary {
    let folder = TempDir::new().unwrap();
    let corpus = &Corpus::new(folder.path());
    let pipeline = Pipeline { harness, corpus, reporter: &mut NoWarnings, checkpoint: None };
    pipeline.stress(Summary::new(harness, Some(plan.seeding)), first, plan)
}

/// Files of 3 and of 30 letters.
fn saved_cases(folder: &TempDir) -> Vec<CaseFile> {
    for length in [3, 30] {
        std::fs::write(folder.path().join(format!("{length:02}.in")), "a".repeat(length)).unwrap();
    }
    CaseFile::find(folder.path()).unwrap()
}

#[test]
fn a_fault_of_the_machine_at_any_run_is_the_error_of_the_campaign() {
    let folder = TempDir::new().unwrap();
    for first in [Vec::new(), saved_cases(&folder)] {
        let (sound, runs) = harness(u64::MAX);
        let summary = stress(&sound, &first, &plan(40));
        assert!(summary.error.is_none());
        assert_eq!(summary.findings[0].failure.input.len(), 21);
        for full_at in 0..runs.load(Relaxed) {
            let error = stress(&harness(full_at).0, &first, &plan(40)).error;
            assert!(matches!(error, Some(Error::Machine(_))), "run {full_at} gave {error:?}");
        }
    }
}

#[test]
fn replay_reports_a_fault_of_the_machine_and_goes_on_to_the_other_cases() {
    let folder = TempDir::new().unwrap();
    let summary = replay(&harness(0).0, &saved_cases(&folder), &mut NoWarnings);
    assert!(matches!(summary.error, Some(Error::Machine(_))));
    assert_eq!(summary.findings[0].failure.input.len(), 30);
}

#[test]
fn a_shard_counts_the_inputs_and_the_failures_of_its_own_blocks() {
    let shard = Some(Shard { number: 2, of: 2 });
    let tally =
        stress(&harness(u64::MAX).0, &[], &Plan { shard, keep_going: true, ..plan(64) }).tally;
    // Its indices are 32 to 63, of which those up to 49 have too many letters.
    assert_eq!(Distinct::count(&tally.distinct, u64::MAX), Some(32));
    assert!(matches!(tally.kinds[..], [Kind { count: 18, .. }]), "{:?}", tally.kinds);
}
