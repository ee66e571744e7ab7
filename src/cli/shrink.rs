//! `twinfall shrink`

use super::candidate::CandidateArgs;
use super::harnesses;
use super::input::Input;
use super::problem::{ProblemArgs, Target};
use super::session::{ResultArgs, Session};
use super::{Status, options};
use crate::campaign::{self, Summary};
use crate::corpus::CaseFile;
use crate::harness::Harness;
use crate::report;
use std::path::{Path, PathBuf};
use twinfall_core::error::{Error, Result};
use twinfall_core::interrupt;

pub const EXAMPLES: &str = "\
Examples:
  twinfall shrink mineral2 big.txt --program my.cpp
  twinfall shrink ball fuzz/artifacts/ball/crash-* --artifact
  twinfall shrink --generator gen.py --reference brute.py big.txt --program sol.cpp";

#[derive(clap::Args)]
pub struct Args {
    /// tetris, mineral, mineral2, ball, or a folder; left out with --format, --generator or --reference
    problem: Option<PathBuf>,
    /// The failing inputs
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Each FILE is a crash file from this puzzle's cargo-fuzz target
    #[arg(long)]
    artifact: bool,
    #[command(flatten)]
    candidate: CandidateArgs,
    #[command(flatten)]
    own: ProblemArgs,
    #[command(flatten)]
    pub results: ResultArgs,
}

pub fn run(args: &Args) -> Result<Status> {
    let (problem, first) = args.own.split([args.problem.as_deref(), None]);
    let paths: Vec<_> = first.into_iter().chain(args.files.iter().map(PathBuf::as_path)).collect();
    let target = args.own.target(problem)?;
    if paths.is_empty() {
        return Err(Error::usage("name the FILE to shrink"));
    } else if args.artifact && matches!(target, Target::Own(_)) {
        return Err(Error::usage("--artifact works with the built-in puzzles only"));
    }
    args.own.warn_of_tolerance();
    let mut session = Session::start(&args.results)?;
    let (harnesses, _) = harnesses::all(&target, &args.candidate, &args.own, options::all_cores())?;
    let [harness] = &harnesses[..] else {
        return Err(Error::usage(
            "shrink needs one problem and one candidate: name the problem, and give --program",
        ));
    };
    for path in paths.into_iter().take_while(|_| !interrupt::requested()) {
        match shrink(args, harness, path, &mut session) {
            Ok(summary) => session.add(summary),
            Err(error) => session.add_error(&error),
        }
    }
    session.finish()
}

fn shrink(
    args: &Args,
    harness: &Harness,
    path: &Path,
    session: &mut Session<'_>,
) -> Result<Summary> {
    let (file, case) = (Input::read(Some(path))?, CaseFile::open(path)?);
    let input = file.locate(match args.artifact {
        true => options::puzzle(harness.problem.name())?.fuzz_input(&file.bytes).map(Vec::from),
        false => campaign::clean(harness, &case, &file.bytes),
    })?;
    let looks_plain = args.artifact && harness.problem.clean(&file.bytes).is_ok();
    let name = file.name;
    drop(file.bytes);
    let policy = case.policy(&harness.candidate.name);
    let summary = campaign::shrink(harness, &input, policy, &session.corpus, &mut session.terminal);
    if summary.tally.invalid > 0 {
        return Err(Error::usage(format!("the validator rejects {name}")));
    } else if summary.findings.is_empty() && summary.suspects.is_empty() && summary.error.is_none()
    {
        let hint = if looks_plain {
            "; it looks like a plain input, so leave out --artifact"
        } else if args.artifact && args.candidate.fault.is_none() {
            "; give TWINFALL_FAULT's value as --fault"
        } else {
            ""
        };
        report::warn(&format!(
            "{} passes {name}, so there is nothing to shrink{hint}",
            harness.candidate.name
        ));
    }
    Ok(summary)
}
