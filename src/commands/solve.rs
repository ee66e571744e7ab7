//! `twinfall solve`

use super::input::Input;
use super::problem::{ProblemArgs, Target};
use super::{Status, validate};
use crate::puzzles::Engine;
use crate::reports;
use crate::spec::ProblemSpec;
use std::path::{Path, PathBuf};
use twinfall_core::error::{Error, Party, Result, bail};

#[derive(clap::Args)]
pub struct Args {
    /// tetris, mineral, mineral2, ball, or a folder; left out with --reference
    problem: Option<PathBuf>,
    /// The input [default: standard input]
    file: Option<PathBuf>,
    /// Which engine answers
    #[arg(long, value_enum, default_value_t = Choice::Fast)]
    engine: Choice,
    /// Answer with a deliberately wrong engine
    #[arg(long, value_name = "NAME", conflicts_with = "engine")]
    fault: Option<String>,
    #[command(flatten)]
    own: ProblemArgs,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Choice {
    Fast,
    Reference,
}

pub fn run(args: &Args) -> Result<Status> {
    let (problem, file) = args.own.split([args.problem.as_deref(), args.file.as_deref()]);
    let puzzle = match args.own.one_target(problem)? {
        Target::Puzzles(mut puzzles) => puzzles.swap_remove(0),
        Target::Own(_) if args.fault.is_some() => {
            bail!("only the built-in puzzles have planted faults");
        }
        Target::Own(spec) => return solve_own(*spec, file),
    };
    let input = Input::read(file)?;
    let engine = match (&args.fault, args.engine) {
        (Some(name), _) => Engine::Fault(name),
        (None, Choice::Fast) => Engine::Fast,
        (None, Choice::Reference) => Engine::Reference,
    };
    if args.engine == Choice::Reference && !puzzle.is_affordable(&input.bytes) {
        reports::warn(
            "the reference may take long on an input of this size; --engine fast does not",
        );
    }
    reports::print(input.locate(puzzle.solve(&input.bytes, engine)?)?);
    Ok(Status::Passed)
}

fn solve_own(spec: ProblemSpec, file: Option<&Path>) -> Result<Status> {
    if spec.interactor.is_some() {
        bail!("{} is interactive, so an input has no answer to print", spec.name);
    } else if spec.reference.is_none() {
        bail!("{} lacks a reference (brute*, correct* or --reference)", spec.name);
    }
    let late = || {
        Error::blame(Party::Reference, "gave no answer in time: raise --reference-time-limit", None)
    };
    reports::print(validate::answer(spec, &Input::read(file)?)?.ok_or_else(late)?);
    Ok(Status::Passed)
}
