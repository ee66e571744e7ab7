//! `twinfall faults`

use super::candidate::DEFAULT_TIME_LIMIT;
use super::options::{self, SearchArgs};
use super::{Status, signals};
use crate::campaign::{self, Finding, Goal, Tally};
use crate::harness::Harness;
use crate::puzzles::Engine;
use crate::report;
use crate::report::score::{self, Find, Hunt, Row};
use crate::source::Method;
use twinfall_core::error::{Error, Result};
use twinfall_core::interrupt;

#[derive(clap::Args)]
pub struct Args {
    /// tetris, mineral, mineral2, ball or all
    #[arg(default_value = "all")]
    problem: String,
    /// Name each fault and its mistake, and hunt none
    #[arg(long, conflicts_with = "json")]
    list: bool,
    /// Hunt this fault alone
    #[arg(long, value_name = "NAME")]
    fault: Option<String>,
    /// How many seeds each fault is hunted from
    #[arg(long, value_name = "N", default_value = "5", value_parser = options::count)]
    seeds: u64,
    /// The first seed
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// Hunt with plain uniform noise too
    #[arg(long)]
    noise: bool,
    /// Print one JSON object instead of the table
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    search: SearchArgs,
}

pub fn run(args: &Args) -> Result<Status> {
    let mut faults = Vec::new();
    for puzzle in options::puzzle_or_all(&args.problem)? {
        let wanted = |(name, _): &(&str, _)| args.fault.as_ref().is_none_or(|fault| fault == name);
        faults.extend(
            puzzle.fault_list().into_iter().filter(wanted).map(|fault| (puzzle.clone(), fault)),
        );
    }
    if faults.is_empty() {
        return Err(Error::usage(format!(
            "there is no such fault to hunt in {}: see --list",
            args.problem
        )));
    }
    if args.list {
        let lines = faults
            .iter()
            .map(|(puzzle, (name, mistake))| format!("{:9} {name:19} {mistake}\n", puzzle.name()));
        report::print(lines.collect::<String>());
        return Ok(Status::Passed);
    }

    signals::install()?;
    let print_table = |text: String| {
        if !args.json {
            report::print(text)
        }
    };
    print_table(score::header(args.noise));
    let mut rows = Vec::new();
    for (puzzle, (name, _)) in faults {
        let harness = puzzle.harness(Engine::Fault(name), 10 * DEFAULT_TIME_LIMIT)?;
        let generator = hunt(args, &harness, Method::Generator)?;
        let noise = args.noise.then(|| hunt(args, &harness, Method::Noise)).transpose()?;
        let row = Row { problem: puzzle.name().into(), name, generator, noise };
        print_table(score::line(&row));
        rows.push(row);
    }
    report::print(if args.json { score::json(&rows) } else { score::footer(&rows) });
    Ok(if rows.iter().all(|row| row.generator.is_complete()) {
        Status::Passed
    } else {
        Status::Failed
    })
}

fn hunt(args: &Args, harness: &Harness, method: Method) -> Result<Hunt> {
    let mut finds = Vec::new();
    for offset in 0..args.seeds {
        let mut plan = args.search.plan(args.seed.wrapping_add(offset));
        plan.seeding.method = method;
        let mut tally = Tally::default();
        campaign::search(harness, &plan, &mut tally, &mut |_, _| Ok(()))?;
        if let Some(hit) = tally.hits.pop() {
            let mut finding = Finding::unshrunk(hit);
            campaign::minimize(harness, &mut finding, Goal::SameFailure, &mut ())?;
            let (bytes, shrink_calls) = (finding.failure.input.len() as u64, finding.shrink_calls);
            finds.push(Find { cases: tally.cases, seconds: tally.seconds, bytes, shrink_calls });
        }
        if interrupt::requested() {
            return Err(Error::Interrupted);
        }
    }
    Ok(Hunt { seeds: args.seeds, finds })
}
