//! Options and values that several subcommands share.

use crate::engine::{Plan, Shard};
use crate::puzzles::{self, Builtin};
use crate::sources::{Seeding, Sizes};
use crate::values::{count, duration};
use std::sync::Arc;
use std::time::Duration;
use twinfall_core::error::{Result, usage};

const DEFAULT_TIME: Duration = Duration::from_secs(10);

#[derive(clap::Args)]
#[command(next_help_heading = "Search")]
pub struct SearchArgs {
    /// Stop after this many cases
    #[arg(long, value_name = "N", value_parser = count)]
    pub cases: Option<u64>,
    /// Stop after this long, such as 30s or 8h [default: 10s, 30s for why, 60s for slowest; none with --cases]
    #[arg(long, value_name = "TIME", value_parser = duration)]
    pub time: Option<Duration>,
    /// Threads to use [default: all cores]
    #[arg(short, long, value_name = "J", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub jobs: Option<u16>,
    /// How large the cases are
    #[arg(long, value_enum, default_value_t = Sizes::Mixed)]
    pub size: Sizes,
}

impl SearchArgs {
    pub fn plan(&self, seed: u64) -> Plan {
        let plan = Plan::new(Seeding::new(seed, self.size));
        let time = self.time.or(self.cases.is_none().then_some(DEFAULT_TIME));
        Plan { cases: self.cases, time, jobs: self.jobs(), ..plan }
    }

    pub fn jobs(&self) -> usize {
        self.jobs.map_or_else(all_cores, usize::from)
    }
}

pub fn all_cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

pub fn shard(text: &str) -> Result<Shard, String> {
    let parse = |(number, of): (&str, &str)| number.parse().ok().zip(of.parse().ok());
    match text.split_once('/').and_then(parse) {
        Some((number, of @ ..=1_000_000)) if (1..=of).contains(&number) => Ok(Shard { number, of }),
        _ => Err("expected K/N with K from 1 to N, such as 2/8".into()),
    }
}

pub fn puzzle(name: &str) -> Result<Arc<dyn Builtin>> {
    let choices = "tetris, mineral, mineral2 or ball";
    puzzles::find(name).ok_or_else(|| usage!("there is no puzzle {name:?}: choose {choices}"))
}

pub fn puzzle_or_all(name: &str) -> Result<Vec<Arc<dyn Builtin>>> {
    if name == "all" {
        Ok(puzzles::all().into())
    } else {
        Ok(vec![puzzle(name).map_err(|error| usage!("{error}, or all"))?])
    }
}
