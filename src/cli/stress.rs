//! `twinfall stress`

use super::Status;
use super::candidate::CandidateArgs;
use super::options::{self, SearchArgs};
use super::session::{ResultArgs, Session};
use crate::campaign::{self, Method};
use crate::error::{Error, Result};
use crate::interrupt;

#[derive(clap::Args)]
pub struct Args {
    /// tetris, mineral, mineral2, ball, or all (which share --time; each gets --cases)
    problem: String,
    /// The same seed gives the same cases [default: a fresh one]
    #[arg(long, value_name = "S", help_heading = "Search")]
    seed: Option<u64>,
    /// Try every valid case, smallest first, until the budget ends or Ctrl-C
    #[arg(long, help_heading = "Search")]
    exhaustive: bool,
    #[command(flatten)]
    search: SearchArgs,
    #[command(flatten)]
    candidate: CandidateArgs,
    #[command(flatten)]
    results: ResultArgs,
}

pub fn run(args: &Args) -> Result<Status> {
    let matchups = args.candidate.matchups(&options::puzzle_or_all(&args.problem)?)?;
    let mut plan = args.search.plan(args.seed.unwrap_or_else(options::fresh_seed));
    if args.exhaustive {
        (plan.source.method, plan.time) = (Method::Exhaustive, args.search.time);
        if matchups.len() > 1 && plan.time.is_none() && plan.cases.is_none() {
            return Err(Error::usage(
                "--exhaustive would never get past the first puzzle: give --time or --cases",
            ));
        }
    }
    plan.time = plan.time.map(|time| time / matchups.len() as u32);

    let mut session = Session::start(&args.results)?;
    for (puzzle, matchup) in &matchups {
        if args.exhaustive {
            plan.indices = puzzle.numbers();
        }
        let mut summary = campaign::stress(matchup, &plan, &session.corpus, &mut session.terminal);
        if args.exhaustive {
            summary.bound = puzzle.bound(summary.tally.passed_below());
        }
        session.add(summary);
        if interrupt::requested() {
            break;
        }
    }
    session.finish()
}
