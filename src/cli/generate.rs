//! `twinfall gen`

use super::{Status, options};
use crate::report;
use crate::source::{Seeding, Sizes, fresh_seed};
use twinfall_core::error::Result;

#[derive(clap::Args)]
pub struct Args {
    /// tetris, mineral, mineral2 or ball
    problem: String,
    /// The campaign's seed [default: a fresh one, shown on standard error]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// The case's index in the campaign
    #[arg(long, value_name = "I", default_value_t = 0)]
    index: u64,
    /// The campaign's size
    #[arg(long, value_enum, default_value_t = Sizes::Mixed)]
    size: Sizes,
}

pub fn run(args: &Args) -> Result<Status> {
    let puzzle = options::puzzle(&args.problem)?;
    let seed = args.seed.unwrap_or_else(fresh_seed);
    if args.seed.is_none() {
        report::tell(&format!("seed {seed}"));
    }
    report::print(puzzle.input(&Seeding::new(seed, args.size), args.index));
    Ok(Status::Passed)
}
