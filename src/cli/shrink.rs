//! `twinfall shrink`

use super::candidate::CandidateArgs;
use super::harnesses;
use super::input::Input;
use super::problem::{ProblemArgs, Target};
use super::session::{ResultArgs, Session};
use super::{Status, options};
use crate::campaign;
use crate::corpus::CaseFile;
use crate::report;
use std::path::PathBuf;
use twinfall_core::error::{Error, Result};

pub const EXAMPLES: &str = "\
Examples:
  twinfall shrink mineral2 big.txt --program my.cpp
  twinfall shrink ball fuzz/artifacts/ball/crash-1a2b --artifact
  twinfall shrink --generator gen.py --reference brute.py big.txt --program sol.cpp";

#[derive(clap::Args)]
pub struct Args {
    /// tetris, mineral, mineral2, ball, or a folder; left out with --generator or --reference
    problem: Option<PathBuf>,
    /// The failing input
    file: Option<PathBuf>,
    /// FILE is a crash file from this puzzle's cargo-fuzz target
    #[arg(long)]
    artifact: bool,
    #[command(flatten)]
    candidate: CandidateArgs,
    #[command(flatten)]
    own: ProblemArgs,
    #[command(flatten)]
    results: ResultArgs,
}

pub fn run(args: &Args) -> Result<Status> {
    let (problem, file) = args.own.split([args.problem.as_deref(), args.file.as_deref()]);
    let target = args.own.target(problem)?;
    let path = file.ok_or_else(|| Error::usage("name the FILE to shrink"))?;
    let file = Input::read(Some(path))?;
    let mut session = Session::start(&args.results)?;
    let (harnesses, _) = harnesses::all(&target, &args.candidate, &args.own)?;
    let [harness] = &harnesses[..] else {
        return Err(Error::usage(
            "shrink needs one problem and one candidate: name the problem, and give --program",
        ));
    };
    let input = match (&target, args.artifact) {
        (Target::Puzzles(_), true) => {
            file.locate(options::puzzle(harness.problem.name())?.fuzz_input(&file.bytes))?.into()
        }
        (Target::Own(_), true) => {
            return Err(Error::usage("--artifact works with the built-in puzzles only"));
        }
        (_, false) => file.locate(harness.problem.clean(&file.bytes))?,
    };
    let variables = CaseFile::open(path)?.variables(&harness.candidate.name);
    let summary =
        campaign::shrink(harness, &input, variables, &session.corpus, &mut session.terminal);
    if summary.tally.invalid > 0 {
        return Err(Error::usage(format!("the validator rejects {}", file.name)));
    } else if summary.findings.is_empty() && summary.error.is_none() {
        let hint = if args.artifact && harness.problem.clean(&file.bytes).is_ok() {
            "; it looks like a plain input, so leave out --artifact"
        } else if args.artifact && args.candidate.fault.is_none() {
            "; give TWINFALL_FAULT's value as --fault"
        } else {
            ""
        };
        report::warn(&format!(
            "{} passes {}, so there is nothing to shrink{hint}",
            harness.candidate.name, file.name
        ));
    }
    session.add(summary);
    session.finish()
}
