//! `twinfall stress` and `twinfall slowest`, which differ in the method of their search.

use super::results::ResultWriter;
use super::search::{Args, Diagnosing, search};
use super::{Status, watch};
use crate::engine::Plan;
use crate::own::{BuildSettings, KeptHelpers, WorkAhead};
use crate::sources::Method;
use std::sync::Arc;
use twinfall_core::error::Result;

pub const EXAMPLES: &str = "\
Examples:
  twinfall stress C.cpp
  twinfall stress C.cpp --watch
  twinfall stress --samples test --reference brute.py sol.cpp
  twinfall stress all --seed 1
  twinfall stress mineral2 my.cpp
  twinfall stress --format input.format --reference brute.py sol.cpp
  twinfall stress --generator gen.py --reference brute.py sol.cpp
  twinfall stress --generator gen.py --interactor interactor.cpp sol.cpp
  twinfall stress path/to/problem-folder
  twinfall stress path/to/kattis-package sol.cpp";

pub const SLOWEST_EXAMPLES: &str = "\
Examples:
  twinfall slowest --format input.format --program sol.cpp --time-limit 2s
  twinfall slowest --samples test --validator validator.cpp sol.py
  twinfall slowest path/to/problem-folder sol.cpp
  twinfall slowest mineral2 my.cpp";

pub fn run(args: &Args, method: Method, diagnosing: Diagnosing) -> Result<Status> {
    if !args.watch {
        return run_once(args, method, diagnosing, None);
    }
    let helpers = Arc::default();
    watch::run(args, method, &|| run_once(args, method, diagnosing, Some(Arc::clone(&helpers))))
}

fn run_once(
    args: &Args,
    method: Method,
    diagnosing: Diagnosing,
    kept_helpers: Option<Arc<KeptHelpers>>,
) -> Result<Status> {
    let ((target, candidate), out) = (args.subject(method)?, args.open_out()?);
    let Plan { seeding, cases, shard, jobs, .. } = args.plan(out.seed, method);
    let starts_at_first_case =
        seeding.method == Method::Generator && shard.is_none() && out.stored.is_none();
    let corpus = args.results.corpus.clone();
    let work_ahead = starts_at_first_case.then_some(WorkAhead { seeding, cases, corpus });
    let own = if method == Method::Slowest { &args.own.without_answers() } else { &args.own };
    let mut results = ResultWriter::start(&args.results)?;
    let settings = BuildSettings { kept_helpers, ..BuildSettings::default() };
    let (pairings, unbuilt) =
        own.pair(&target, &candidate, settings, work_ahead.as_ref(), jobs, &mut results.terminal)?;
    unbuilt.iter().for_each(|error| results.add_error(error));
    let runs = Vec::from_iter(pairings.into_iter().map(|it| (it, method)));
    search(args, &target, &runs, out, diagnosing, &mut results)?;
    results.finish()
}
