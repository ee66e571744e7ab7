//! Prints how often twinfall and proptest reach each challenge's minimum, and at what cost.
//! With `--check`, it fails unless twinfall reaches it from 95% of the seeds and is never behind.

mod challenges;

use challenges::{Challenge, Visitor};
use proptest::test_runner::{Config, RngSeed, TestCaseError, TestError, TestRunner};
use std::cell::Cell;
use std::fmt::Debug;
use std::process::ExitCode;
use twinfall::Cases;

const SEEDS: u64 = 100;
const CASES: u32 = 200_000;

/// The shrunk case's text, and how often the property was evaluated after the first failure.
type End = Option<(String, u64)>;

fn with_twinfall<T: Debug + 'static>(challenge: &Challenge<T>, seed: u64) -> End {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let test = Cases::new(challenge.name, challenge.generate)
        .filter(challenge.is_valid)
        .compare(challenge.holds, |_| true);
    let failure = test.seed(seed).cases(CASES.into()).jobs(1).folder(&folder).try_run().err()?;
    Some((failure.case()?.into(), failure.shrink_calls()))
}

fn with_proptest<T: Debug>(challenge: &Challenge<T>, seed: u64) -> End {
    let config = Config {
        cases: CASES,
        max_global_rejects: u32::MAX,
        max_shrink_iters: 1_000_000,
        failure_persistence: None,
        rng_seed: RngSeed::Fixed(seed),
        ..Config::default()
    };
    let evaluations = Cell::new(None);
    let result = TestRunner::new(config).run(&challenge.strategy, |case| {
        if !(challenge.is_valid)(&case) {
            return Err(TestCaseError::reject("not valid"));
        }
        let holds = (challenge.holds)(&case);
        evaluations.set(evaluations.get().map(|count| count + 1).or((!holds).then_some(0)));
        if holds { Ok(()) } else { Err(TestCaseError::fail("does not hold")) }
    });
    let Err(TestError::Fail(_, case)) = result else { return None };
    Some((format!("{case:?}"), evaluations.get()?))
}

struct Table {
    meets_target: bool,
}

impl Visitor for Table {
    fn visit<T: Debug + Clone + 'static>(&mut self, challenge: Challenge<T>) {
        let score = |shrink: fn(&Challenge<T>, u64) -> End| {
            let ends: Vec<_> = (0..SEEDS).filter_map(|seed| shrink(&challenge, seed)).collect();
            let minimal = ends.iter().filter(|(text, _)| (challenge.is_minimum)(text)).count();
            let example =
                ends.iter().find(|(text, _)| !(challenge.is_minimum)(text)).map(|it| it.0.clone());
            (minimal, ends.iter().map(|end| end.1).sum::<u64>() / ends.len().max(1) as u64, example)
        };
        let (ours, theirs) = (score(with_twinfall), score(with_proptest));
        println!(
            "| {} | {}% | {} | {}% | {} |",
            challenge.name, ours.0, ours.1, theirs.0, theirs.1
        );
        if let Some(example) = ours.2 {
            eprintln!("twinfall also ended at {example}");
        }
        self.meets_target &= ours.0 >= theirs.0.max(95);
    }
}

fn main() -> ExitCode {
    println!(
        "| Problem | twinfall: minimum | evaluations | proptest: minimum | evaluations |\n|---|--:|--:|--:|--:|"
    );
    let mut table = Table { meets_target: true };
    challenges::visit_all(&mut table);
    ExitCode::from(u8::from(!table.meets_target && std::env::args().any(|it| it == "--check")))
}
