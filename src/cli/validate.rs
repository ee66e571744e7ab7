//! `twinfall validate`

use super::input::Input;
use super::{Status, options};
use crate::report;
use std::path::PathBuf;
use twinfall_core::error::Result;

#[derive(clap::Args)]
pub struct Args {
    /// tetris, mineral, mineral2 or ball
    problem: String,
    /// The input [default: standard input]
    file: Option<PathBuf>,
}

pub fn run(args: &Args) -> Result<Status> {
    let puzzle = options::puzzle(&args.problem)?;
    let input = Input::read(args.file.as_deref())?;
    input.locate(puzzle.clean(&input.bytes))?;
    report::print(format!(
        "{}: valid {} input\n",
        report::shown(input.name.as_bytes()),
        puzzle.name()
    ));
    Ok(Status::Passed)
}
