//! The command line: one file for each subcommand.

mod audit;
mod cache;
mod draft;
mod faults;
mod format;
mod generate;
mod input;
mod merge;
mod options;
mod out;
mod pair;
mod problem;
mod replay;
mod results;
mod search;
mod shrink;
mod signals;
mod solve;
mod status;
mod stress;
mod validate;
mod watch;
mod why;

use crate::reports;
use crate::sources::Method;
use clap::{CommandFactory, Parser, Subcommand};
use search::Diagnosing;
use status::Status;
use std::process::ExitCode;
use twinfall_core::error::{Error, Result};

const EXAMPLES: &str = "\
Examples:
  twinfall stress C.cpp --watch
  twinfall why C.cpp
  twinfall stress all --seed 1
  twinfall stress mineral2 my.cpp
  twinfall stress --samples test --reference brute.py sol.cpp
  twinfall stress --format input.format --reference brute.py sol.cpp
  twinfall stress --generator gen.py --reference brute.py sol.cpp
  twinfall slowest --format input.format sol.cpp
  twinfall audit contest/problem --export new-tests
  twinfall replay

Exit status: 0 nothing was found; 1 the solution failed; 2 bad usage or input, or a fault of the machine;
3 the reference, generator, validator, checker or interactor is at fault; 4 only suspects; 130 interrupted.";

/// Differential stress testing: finds a failing case, shrinks it and saves it.
#[derive(Parser)]
#[command(name = "twinfall", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Say what is built, learned and shrunk; twice, also each run of a program
    #[arg(short, long, action = clap::ArgAction::Count, global = true, display_order = 1000)]
    verbose: u8,
}

// Only the subcommand in use has its options built, which would take as long as `solve` itself.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Search for a failing case, shrink it and save it
    #[command(after_help = stress::EXAMPLES)]
    Stress(search::Args),
    /// Search as stress does, then say why: the likeliest lines, and a one-line fix if there is one
    #[command(after_help = why::EXAMPLES)]
    Why(search::Args),
    /// Search for the valid input that takes longest, and say why it does
    #[command(after_help = stress::SLOWEST_EXAMPLES)]
    Slowest(search::Args),
    /// Say which solutions a problem's tests reject, and search for what they miss
    #[command(after_help = audit::EXAMPLES)]
    Audit(audit::Args),
    /// Run saved cases again
    #[command(after_help = replay::EXAMPLES)]
    Replay(replay::Args),
    /// Minimize a failing input and save it
    #[command(after_help = shrink::EXAMPLES)]
    Shrink(shrink::Args),
    /// Print the answer to an input
    Solve(solve::Args),
    /// Say whether an input is valid, and why not
    Validate(validate::Args),
    /// Print one of the cases that a search runs
    Gen(generate::Args),
    /// Print a problem's format: learned from its inputs and its validator, or translated from a statement
    #[command(after_help = format::EXAMPLES)]
    Format(format::Args),
    /// Have a language model draft what is missing: a brute force, a format, a checker
    #[command(after_help = draft::EXAMPLES)]
    Draft(draft::Args),
    /// Hunt every planted fault and print the score
    Faults(faults::Args),
    /// Combine the --out folders of shards
    Merge(merge::Args),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

pub fn main() -> ExitCode {
    if let Some(build) = twinfall_exec::BackgroundBuild::from_arguments() {
        build.run_detached();
        cache::prune();
        return ExitCode::SUCCESS;
    }
    let Cli { command, verbose } = Cli::try_parse().unwrap_or_else(|error| {
        if error.use_stderr() && std::env::args_os().any(|word| word == "--json") {
            let message = error.to_string();
            let first_paragraph = message.split("\n\n").next().unwrap_or_default();
            print_json_error(first_paragraph.trim_start_matches("error: "));
        }
        error.exit()
    });
    reports::start_log(verbose);
    let wants_json = match &command {
        Command::Stress(search::Args { results, .. })
        | Command::Why(search::Args { results, .. })
        | Command::Slowest(search::Args { results, .. })
        | Command::Audit(audit::Args { search: search::Args { results, .. }, .. })
        | Command::Replay(replay::Args { results, .. })
        | Command::Shrink(shrink::Args { results, .. })
        | Command::Merge(merge::Args { results, .. }) => results.json,
        Command::Faults(args) => args.json,
        _ => false,
    };
    let mut status = run(command).unwrap_or_else(|error| {
        reports::complain(&error.to_string());
        if wants_json {
            print_json_error(&error.to_string());
        }
        Status::from(&error)
    });
    twinfall_exec::clean_up();
    cache::prune();
    if let Some(error) = reports::output_error() {
        reports::complain(error);
        status = status.max(Status::BadInput);
    }
    status.into()
}

fn print_json_error(message: &str) {
    let results = reports::Results { errors: vec![Error::usage(message)], ..Default::default() };
    reports::print(reports::json::render(&results));
}

fn run(command: Command) -> Result<Status> {
    cache::set_up()?;
    match command {
        Command::Stress(args) => stress::run(&args, Method::Generator, Diagnosing::Cheap),
        Command::Why(args) => why::run(&args),
        Command::Slowest(args) => stress::run(&args, Method::Slowest, Diagnosing::Never),
        Command::Audit(args) => audit::run(&args),
        Command::Replay(args) => replay::run(&args),
        Command::Shrink(args) => shrink::run(&args),
        Command::Solve(args) => solve::run(&args),
        Command::Validate(args) => validate::run(&args),
        Command::Gen(args) => generate::run(&args),
        Command::Format(args) => format::run(&args),
        Command::Draft(args) => draft::run(&args),
        Command::Faults(args) => faults::run(&args),
        Command::Merge(args) => merge::run(&args),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "twinfall", &mut script);
            reports::print(script);
            Ok(Status::Passed)
        }
    }
}
