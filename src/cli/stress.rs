//! `twinfall stress`

use super::Status;
use super::candidate::CandidateArgs;
use super::contest::{self, Against, Contest};
use super::options::{self, SearchArgs};
use super::out::{OutFolder, State};
use super::problem::{ProblemArgs, Target};
use super::session::{ResultArgs, Session};
use crate::campaign::{Pipeline, Plan, Shard, Summary};
use crate::source::{Method, fresh_seed};

use crate::error::{Error, Result};
use crate::interrupt;
use std::path::PathBuf;

pub const EXAMPLES: &str = "\
Examples:
  twinfall stress all --seed 1
  twinfall stress mineral2 my.cpp
  twinfall stress --generator gen.py --reference brute.py sol.cpp
  twinfall stress path/to/problem-folder";

#[derive(clap::Args)]
pub struct Args {
    /// tetris, mineral, mineral2, ball, all, or a folder; left out with --generator
    problem: Option<PathBuf>,
    /// The solution to test [default: the fast engine, or every solution in the folder]
    #[arg(id = "solution", value_name = "PROGRAM")]
    program: Option<PathBuf>,
    /// The same seed gives the same cases [default: the one in --out, else a fresh one]
    #[arg(long, value_name = "S", help_heading = "Search")]
    seed: Option<u64>,
    /// Try every valid case, smallest first, until the budget ends or Ctrl-C
    #[arg(long, help_heading = "Search")]
    exhaustive: bool,
    /// Go on after a failure, and report one minimized case for each distinct one
    #[arg(long, help_heading = "Search")]
    keep_going: bool,
    /// Run part K of N of the campaign that --seed and --cases describe
    #[arg(long, value_name = "K/N", value_parser = options::shard, help_heading = "Search")]
    #[arg(requires_all = ["seed", "cases"], conflicts_with = "exhaustive")]
    shard: Option<Shard>,
    /// Keep a checkpoint and the results in this folder; the same command goes on from there
    #[arg(long, value_name = "DIR", help_heading = "Results")]
    out: Option<PathBuf>,
    #[command(flatten)]
    search: SearchArgs,
    #[command(flatten)]
    candidate: CandidateArgs,
    #[command(flatten)]
    own: ProblemArgs,
    #[command(flatten)]
    results: ResultArgs,
}

pub fn run(args: &Args) -> Result<Status> {
    let (problem, program) = args.own.split([args.problem.as_deref(), args.program.as_deref()]);
    let target = args.own.target(problem)?;
    let candidate = match program {
        None => args.candidate.clone(),
        Some(_) if args.candidate.is_outside() || args.candidate.fault.is_some() => {
            return Err(Error::usage("give only one of PROGRAM, --program, --command and --fault"));
        }
        Some(program) => args.candidate.clone().with_program(program.into()),
    };
    check(args, &target)?;

    let out = args.out.as_deref().map(OutFolder::open).transpose()?;
    let stored = args.out.as_deref().map(State::read).transpose()?.flatten();
    let mut session = Session::start(&args.results)?;
    let (contests, unbuilt) = contest::contests(&target, &candidate, &args.own)?;
    unbuilt.into_iter().for_each(|error| session.add_error(&error));

    let seed = args.seed.or(stored.as_ref().and_then(State::seed)).unwrap_or_else(fresh_seed);
    let mut plan = args.search.plan(seed);
    (plan.shard, plan.keep_going) = (args.shard, args.keep_going);
    if args.exhaustive {
        (plan.source.method, plan.time) = (Method::Exhaustive, args.search.time);
    }
    if let Target::Puzzles(_) = target {
        plan.time = plan.time.map(|time| time / contests.len() as u32);
    }
    let fresh = |contest: &Contest| Summary {
        is_expected_to_fail: contest.is_expected_to_fail,
        ..Summary::new(&contest.matchup, Some(plan.source))
    };
    let mut state = State::new(&plan, contests.iter().map(fresh).collect());
    if let Some(out) = &out {
        state = out.resume(stored, state)?;
    }
    for (position, contest) in contests.iter().enumerate().take_while(|_| !interrupt::requested()) {
        let start = state.runs[position].clone();
        let mut checkpoint = out.as_ref().map(|out| {
            |summary: &Summary| {
                state.runs[position] = summary.clone();
                out.write(&state)
            }
        });
        let first = contest.first_cases(&session.corpus, plan.shard);
        let pipeline = Pipeline {
            matchup: &contest.matchup,
            corpus: &session.corpus,
            reporter: &mut session.terminal,
            checkpoint: checkpoint.as_mut().map(|checkpoint| checkpoint as _),
        };
        let indices = match &contest.against {
            Against::Puzzle(puzzle) if args.exhaustive => puzzle.numbers(),
            Against::Puzzle(_) => u64::MAX,
            Against::Own(custom) => custom.indices(),
        };
        let mut summary = pipeline.stress(start, &first, &Plan { indices, ..plan.clone() });
        if let (Against::Puzzle(puzzle), true) = (&contest.against, args.exhaustive) {
            summary.bound = puzzle.bound(summary.tally.passed_below());
        }
        session.add(summary);
    }
    session.finish()
}

fn check(args: &Args, target: &Target) -> Result<()> {
    let has_budget = args.search.time.is_some() || args.search.cases.is_some();
    Err(Error::usage(match target {
        Target::Puzzles(puzzles) if args.exhaustive && puzzles.len() > 1 && !has_budget => {
            "--exhaustive would never get past the first puzzle: give --time or --cases".into()
        }
        Target::Own(_) if args.exhaustive => {
            "--exhaustive works with the built-in puzzles only".into()
        }
        Target::Own(setup) if !setup.has_cases() => {
            format!(
                "{} lacks a generator (gen*, or --generator) and fixed cases (*.in)",
                setup.name
            )
        }
        _ => return Ok(()),
    }))
}
