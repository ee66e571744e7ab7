//! Options and values that several subcommands share.

use crate::campaign::{Plan, Shard};
use crate::puzzles::{self, Builtin};
use crate::source::{Seeding, Sizes};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;
use twinfall_core::error::{Error, Result};

const DEFAULT_TIME: Duration = Duration::from_secs(10);
/// Keeps sums of times far from overflow.
const LONGEST_TIME: Duration = Duration::from_secs(1 << 32);

#[derive(clap::Args)]
#[command(next_help_heading = "Search")]
pub struct SearchArgs {
    /// Stop after this many cases
    #[arg(long, value_name = "N", value_parser = count)]
    pub cases: Option<u64>,
    /// Stop after this long, such as 30s or 8h [default: 10s, or 60s for slowest; none with --cases]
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

/// A path as an argument that cannot be taken for an option.
pub fn argument(path: &Path) -> String {
    let text = path.to_string_lossy();
    if text.starts_with('-') { format!("./{text}") } else { text.into() }
}

#[derive(Clone)]
pub struct Words(pub Vec<String>);

pub fn words(text: &str) -> Result<Words, &'static str> {
    shlex::split(text).map(Words).ok_or("it has an unclosed quote")
}

/// The reverse of [`words`].
pub fn joined(words: &[String]) -> String {
    Vec::from_iter(words.iter().map(crate::report::quoted)).join(" ")
}

pub fn count(text: &str) -> Result<u64, String> {
    let number = text.replace('_', "").parse().ok().filter(|&number| number > 0);
    number.ok_or_else(|| "expected a whole number of at least 1".into())
}

pub fn shard(text: &str) -> Result<Shard, String> {
    let parse = || {
        text.split_once('/').and_then(|(number, of)| {
            Some(Shard { number: number.parse().ok()?, of: of.parse().ok()? })
        })
    };
    let shard =
        parse().filter(|shard| (1..=shard.of).contains(&shard.number) && shard.of <= 1_000_000);
    shard.ok_or_else(|| "expected K/N with K from 1 to N, such as 2/8".into())
}

/// A bare number is seconds.
pub fn duration(text: &str) -> Result<Duration, String> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    let duration =
        seconds.or_else(|| humantime::parse_duration(text).ok()).filter(|it| !it.is_zero());
    duration
        .map(|it| it.min(LONGEST_TIME))
        .ok_or_else(|| "expected a time above 0, such as 500ms, 30s or 8h".into())
}

/// Bytes. A bare number is MiB, as judges give it.
pub fn memory(text: &str) -> Result<u64, String> {
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let shift = match unit.to_ascii_lowercase().as_str() {
        "k" | "kb" | "kib" => Some(10),
        "" | "m" | "mb" | "mib" => Some(20),
        "g" | "gb" | "gib" => Some(30),
        _ => None,
    };
    let bytes = number
        .trim()
        .parse::<f64>()
        .ok()
        .zip(shift)
        .map(|(it, shift)| (it * f64::from(1 << shift)) as u64);
    bytes
        .filter(|&bytes| bytes >= 1 << 20)
        .ok_or_else(|| "expected a size of 1M or more, such as 128M or 1G".into())
}

pub fn puzzle(name: &str) -> Result<Arc<dyn Builtin>> {
    puzzles::find(name).ok_or_else(|| {
        Error::usage(format!(
            "there is no puzzle {name:?}: choose tetris, mineral, mineral2 or ball"
        ))
    })
}

pub fn puzzle_or_all(name: &str) -> Result<Vec<Arc<dyn Builtin>>> {
    if name == "all" {
        Ok(puzzles::all().into())
    } else {
        Ok(vec![puzzle(name).map_err(|error| Error::usage(format!("{error}, or all")))?])
    }
}
