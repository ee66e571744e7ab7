//! `twinfall solve`

use super::input::Input;
use super::{Status, options};
use crate::puzzles::Engine;
use crate::report;
use std::path::PathBuf;
use twinfall_core::error::Result;

#[derive(clap::Args)]
pub struct Args {
    /// tetris, mineral, mineral2 or ball
    problem: String,
    /// The input [default: standard input]
    file: Option<PathBuf>,
    /// Which engine answers
    #[arg(long, value_enum, default_value_t = Choice::Fast)]
    engine: Choice,
    /// Answer with a deliberately wrong engine
    #[arg(long, value_name = "NAME", conflicts_with = "engine")]
    fault: Option<String>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Choice {
    Fast,
    Reference,
}

pub fn run(args: &Args) -> Result<Status> {
    let puzzle = options::puzzle(&args.problem)?;
    let input = Input::read(args.file.as_deref())?;
    let engine = match (&args.fault, args.engine) {
        (Some(name), _) => Engine::Fault(name),
        (None, Choice::Fast) => Engine::Fast,
        (None, Choice::Reference) => Engine::Reference,
    };
    if args.engine == Choice::Reference && !puzzle.is_affordable(&input.bytes) {
        report::warn(
            "the reference may take long on an input of this size; --engine fast does not",
        );
    }
    report::print(input.locate(puzzle.solve(&input.bytes, engine)?)?);
    Ok(Status::Passed)
}
