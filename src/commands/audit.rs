//! `twinfall audit`

use super::problem::Target;
use super::results::ResultWriter;
use super::{Status, search};
use crate::audit::{Audit, Contest, Extent};
use crate::engine::{Event, Reporter};
use crate::oracles::function::WRITE_CHECKER;
use crate::sources::Method;
use std::path::PathBuf;
use twinfall_core::error::{Error, Result, bail};
use twinfall_core::interrupt;

pub const EXAMPLES: &str = "\
Examples:
  twinfall audit contest/problem
  twinfall audit contest/problem --export new-tests
  twinfall audit contest/problem my.cpp --time 1m";

#[derive(clap::Args)]
#[group(id = "audit")]
pub struct Args {
    #[command(flatten)]
    pub search: search::Args,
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
    let (Target::Own(spec), None) = (&target, &candidate.fault) else {
        bail!(
            "audit needs a problem with tests and solutions: name a Kattis package or a problem's folder"
        );
    };
    // A test's verdict has no room for a doubt, so a right solution would be said to fail.
    if let Some(name) = spec.statement_with_any_answer().map(|it| it.name()) {
        bail!(
            "{name} allows several answers, so the tests cannot be judged: {WRITE_CHECKER}, or give --any-answer, or --compare lines to compare anyway"
        );
    }
    let (out, mut results) = (args.search.open_out()?, ResultWriter::start(&args.search.results)?);
    let contest =
        Contest::run(spec, &candidate, Extent::Whole, args.search.jobs(), &mut results.terminal)?;
    spec.broken_files.iter().chain(&contest.errors).for_each(|error| results.add_error(error));
    if contest.entries.is_empty() && results.all.errors.is_empty() {
        return Err(spec.lacks_solution());
    } else if contest.entries.is_empty() {
        return results.finish();
    }
    let note = "checking the tests against the validators and their bounds";
    results.terminal.report(&Event::Note(note));
    let (mut audit, runs) =
        (Audit::new(&contest, candidate.time_limit)?, contest.searches_for_audit()?);
    for fault in &audit.helper_faults {
        results.add_error(&Error::blame(fault.helper, &fault.text, None));
    }
    search::search(&args.search, &target, &runs, out, search::Diagnosing::Never, &mut results)?;
    if let Some(folder) = args.export.as_ref().filter(|_| !interrupt::requested()) {
        let searched = Vec::from_iter(runs.iter().map(|it| &it.0).zip(&results.all.summaries));
        let exported = audit.export(folder, &searched, &mut results.terminal);
        exported.unwrap_or_else(|error| results.add_error(&error));
    }
    results.all.audit = Some(audit);
    results.finish()
}
