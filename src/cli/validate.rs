//! `twinfall validate`

use super::Status;
use super::input::Input;
use super::problem::{ProblemArgs, Target};
use crate::codec::Plain;
use crate::harness::AnyProblem;
use crate::oracle::Ruling;
use crate::own::Setup;
use crate::report;
use std::path::PathBuf;
use twinfall_core::error::{Error, Result};

#[derive(clap::Args)]
pub struct Args {
    /// tetris, mineral, mineral2, ball, or a folder; left out with --format or --validator
    problem: Option<PathBuf>,
    /// The input [default: standard input]
    file: Option<PathBuf>,
    #[command(flatten)]
    own: ProblemArgs,
}

pub fn run(args: &Args) -> Result<Status> {
    let (problem, file) = args.own.split([args.problem.as_deref(), args.file.as_deref()]);
    let target = args.own.one_target(problem)?;
    if let Target::Own(setup) = &target
        && !setup.judges.validates()
    {
        return Err(Error::usage(format!(
            "{} lacks a format and a validator: give --format or --validator",
            setup.name
        )));
    }
    let input = Input::read(file)?;
    let kind = match target {
        Target::Puzzles(puzzles) => {
            input.locate(puzzles[0].clean(&input.bytes))?;
            format!("{} input", puzzles[0].name())
        }
        Target::Own(mut setup) => {
            setup.judges.reference = None;
            match setup.formatted.as_ref().filter(|_| setup.judges.validator.is_none()) {
                Some(formatted) => drop(input.locate(formatted.format.validate(&input.bytes))?),
                None => drop(answer(*setup, &input)?),
            }
            "input".into()
        }
    };
    report::print(format!("{}: valid {kind}\n", report::shown(input.name.as_bytes())));
    Ok(Status::Passed)
}

/// Checks an input of an own problem, and gives the answer if a reference has one in time.
pub fn answer(mut setup: Setup, input: &Input) -> Result<Option<Vec<u8>>> {
    (setup.generators, setup.singles, setup.judges.checker, setup.judges.interactor) =
        Default::default();
    let formatted = setup.formatted.take();
    let cleaned = formatted.map(|it| input.locate(it.format.clean(&input.bytes))).transpose()?;
    let problem = setup.build(true)?;
    let cleaned = cleaned.map_or_else(|| input.locate(problem.clean(&input.bytes)), Ok)?;
    match problem.rule(cleaned)? {
        Ruling::Valid(expectation) => Ok(expectation.output.map(|it| it.text(&Plain).into())),
        Ruling::Invalid(objection) => {
            Err(Error::usage(format!("{} is an input that {objection}", input.name)))
        }
        Ruling::Unanswered => Ok(None),
    }
}
