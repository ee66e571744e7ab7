//! `twinfall audit`

use super::contest::Contest;
use super::problem::Target;
use super::session::Session;
use super::{Status, stress};
use crate::audit::{Audit, Row, export};
use crate::own::OwnProblem;
use crate::package::Test;
use crate::report;
use crate::source::Method;
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::{Duration, Instant};
use twinfall_core::error::{Error, Result, ok_unless_fatal};
use twinfall_core::interrupt;
use twinfall_core::text::read_file;

pub const EXAMPLES: &str = "\
Examples:
  twinfall audit contest/problem
  twinfall audit contest/problem --export new-tests
  twinfall audit contest/problem my.cpp --time 1m";

/// The format is given up after this long. A later run goes on from there.
const LEARNING_TIME: Duration = Duration::from_secs(60);

#[derive(clap::Args)]
#[group(id = "audit")]
pub struct Args {
    #[command(flatten)]
    pub search: stress::Args,
    /// Write to this folder a smallest set of cases, with answers, that breaks all that the tests missed
    #[arg(long, value_name = "DIR", help_heading = "Results")]
    export: Option<PathBuf>,
}

pub fn run(args: &Args) -> Result<Status> {
    if args.search.watch {
        return super::watch::run(&args.search, Method::Generator, &|| run_once(args));
    }
    run_once(args)
}

fn run_once(args: &Args) -> Result<Status> {
    let (target, candidate) = args.search.subject(Method::Generator)?;
    let (Target::Own(setup), None) = (&target, &candidate.fault) else {
        return Err(Error::usage(
            "audit needs a problem with tests and solutions: name a Kattis package or a problem's folder",
        ));
    };
    let (out, mut session) = (args.search.open_out()?, Session::start(&args.search.results)?);
    let contest = Contest::run(setup, &candidate, args.search.jobs())?;
    contest.errors.iter().for_each(|error| session.add_error(error));
    if contest.entries.is_empty() && !contest.errors.is_empty() {
        return session.finish();
    } else if contest.entries.is_empty() {
        return Err(Error::usage(format!(
            "{} lacks a solution to test: name a PROGRAM",
            setup.name
        )));
    }
    report::tell("checking the tests against the validators and their bounds");
    let problem = contest.setup.build(false)?;
    let invalid_tests = contest.tests.invalid_tests()?;
    let valid =
        contest.tests.tests.iter().filter(|test| invalid_tests.iter().all(|it| it.0 != test.name));
    let unreached_bounds = unreached_bounds(&problem, valid)?;

    let mut runs = Vec::new();
    for entry in contest.entries.iter().filter(|it| it.standing.is_passed()) {
        // Nothing says on which inputs such a solution must pass.
        if entry.claim.is_partial && entry.standing.groups.is_empty() {
            continue;
        }
        let method = if entry.claim.is_too_slow() { Method::Slowest } else { Method::Generator };
        let mut harness = contest.harness(entry, method == Method::Slowest)?;
        // Whatever its folder says, a failure now is one that the tests miss.
        harness.candidate.is_rejected = false;
        runs.push((harness, method));
    }
    stress::search(&args.search, &target, &mut runs, out, &mut session)?;

    let searched = Vec::from_iter(runs.iter().map(|it| &it.0).zip(session.summaries()));
    let folder = args.export.as_ref().filter(|_| !interrupt::requested());
    let exported =
        folder.map_or(Ok(Vec::new()), |it| export(it, &problem, &searched, &report::warn));
    let exported = exported.inspect_err(|error| session.add_error(error)).unwrap_or_default();
    let rows = contest.entries.into_iter().map(|it| Row {
        name: it.name,
        expected: it.claim.name,
        standing: it.standing,
    });
    session.set_audit(Audit {
        problem: setup.name.clone(),
        tests: contest.tests.tests.len(),
        time_limit: candidate
            .time_limit
            .or(contest.setup.time_limit.filter(|_| setup.site.is_none())),
        solutions: rows.collect(),
        invalid_tests,
        unreached_bounds,
        left_out: contest.setup.left_out,
        exported,
    });
    session.finish()
}

fn unreached_bounds<'a>(
    problem: &OwnProblem,
    tests: impl Iterator<Item = &'a Test>,
) -> Result<Option<Vec<String>>> {
    let files = BTreeSet::from_iter(tests.filter_map(|it| it.input.canonicalize().ok()));
    // A test that cannot be read has been reported when it was run.
    let inputs = files.iter().filter_map(|it| read_file(it).ok());
    let bounds = interrupt::with_deadline(Some(Instant::now() + LEARNING_TIME), || {
        problem.unreached_bounds(inputs)
    });
    Ok(ok_unless_fatal(bounds)?.flatten().filter(|_| !files.is_empty()))
}
