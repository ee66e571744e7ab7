//! `twinfall faults`

use super::options::{self, SearchArgs};
use super::{Status, signals};
use crate::engine::{Campaign, Summary};
use crate::evaluator::Evaluator;
use crate::puzzles::Engine;
use crate::reports::score::{self, Find, Hunt, Row};
use crate::reports::{self, Progress};
use crate::sources::Method;
use crate::stages::Seeded;
use crate::values;
use std::time::Duration;
use twinfall_core::error::{Error, Result, bail};

/// No planted fault that is hunted here hangs, so a slow run only means that the machine is busy.
const TIME_LIMIT: Duration = Duration::from_secs(20);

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
    #[arg(long, value_name = "N", default_value = "5", value_parser = values::count)]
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
        let own = puzzle.fault_list().into_iter().filter(wanted);
        faults.extend(own.map(|fault| (puzzle.clone(), fault)));
    }
    if faults.is_empty() {
        bail!("there is no such fault to hunt in {}: see --list", args.problem);
    }
    if args.list {
        let rows = faults.iter().map(|(puzzle, (name, mistake))| {
            [puzzle.name(), name, mistake].map(String::from).to_vec()
        });
        reports::print(reports::table::lines(rows).join("\n") + "\n");
        return Ok(Status::Passed);
    }

    signals::install()?;
    let (mut rows, mut progress) = (Vec::new(), Progress::default());
    let hunted = faults.iter().try_for_each(|(puzzle, (name, _))| {
        progress.testing(name, rows.len() + 1, faults.len());
        let evaluator = puzzle.evaluator(Engine::Fault(name), TIME_LIMIT)?;
        let generator = hunt(args, &evaluator, Method::Generator)?;
        let noise = args.noise.then(|| hunt(args, &evaluator, Method::Noise)).transpose()?;
        rows.push(Row { problem: puzzle.name().into(), name, generator, noise });
        Ok(())
    });
    progress.clear();
    // After Ctrl-C, the rows so far are still worth seeing.
    if !args.json {
        reports::print(score::describe(&rows));
    }
    hunted?;
    if args.json {
        reports::print(score::json(&rows));
    }
    let has_found_all = rows.iter().all(|row| row.generator.is_complete());
    Ok(if has_found_all { Status::Passed } else { Status::Failed })
}

fn hunt(args: &Args, evaluator: &Evaluator, method: Method) -> Result<Hunt> {
    let mut finds = Vec::new();
    for offset in 0..args.seeds {
        let mut plan = args.search.plan(args.seed.wrapping_add(offset));
        plan.seeding.method = method;
        let stages = vec![Box::new(Seeded(plan.clone())) as _];
        let Summary { failures, tally, error, .. } =
            Campaign::new(evaluator, None, &mut ()).run(stages, &plan);
        if let Some(error @ (Error::Interrupted | Error::Blame(_) | Error::Machine(_))) = error {
            return Err(error);
        }
        finds.extend(failures.first().map(|it| Find {
            cases: tally.cases,
            seconds: tally.seconds,
            bytes: it.evidence.input.len() as u64,
            shrink_calls: it.shrink_calls,
        }));
    }
    Ok(Hunt { seeds: args.seeds, finds })
}
