//! `twinfall shrink`

use super::candidate::CandidateArgs;
use super::input::Input;
use super::session::{ResultArgs, Session};
use super::{Status, options};
use crate::campaign;
use crate::error::Result;
use crate::report;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// tetris, mineral, mineral2 or ball
    problem: String,
    /// The failing input
    file: PathBuf,
    /// FILE is a crash file from this puzzle's cargo-fuzz target
    #[arg(long)]
    artifact: bool,
    #[command(flatten)]
    candidate: CandidateArgs,
    #[command(flatten)]
    results: ResultArgs,
}

pub fn run(args: &Args) -> Result<Status> {
    let puzzle = options::puzzle(&args.problem)?;
    let file = Input::read(Some(&args.file))?;
    let input = match args.artifact {
        true => puzzle.fuzz_input(&file.bytes).into(),
        false => file.locate(puzzle.clean(&file.bytes))?,
    };
    let mut session = Session::start(&args.results)?;
    let matchup = args.candidate.matchup(&puzzle)?;
    let summary = campaign::shrink(&matchup, &input, &session.corpus, &mut session.terminal);
    if summary.findings.is_empty() && summary.error.is_none() {
        let hint = if args.artifact && args.candidate.fault.is_none() {
            "; give TWINFALL_FAULT's value as --fault"
        } else {
            ""
        };
        report::warn(&format!(
            "{} passes {}, so there is nothing to shrink{hint}",
            matchup.candidate.name, file.name
        ));
    }
    session.add(summary);
    session.finish()
}
