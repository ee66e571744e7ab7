//! `twinfall gen`

use super::Status;
use super::problem::{Learning, ProblemArgs, Target};
use crate::own::BuildSettings;
use crate::reports;
use crate::sources::{Seeding, Sizes, fresh_seed};
use std::path::PathBuf;
use twinfall_core::error::{Result, bail};

#[derive(clap::Args)]
pub struct Args {
    /// tetris, mineral, mineral2, ball, or a folder; left out with --samples, --format or --generator
    problem: Option<PathBuf>,
    /// The campaign's seed [default: a fresh one, shown on standard error]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// The case's index in the campaign
    #[arg(long, value_name = "I", default_value_t = 0)]
    index: u64,
    /// The campaign's size
    #[arg(long, value_enum, default_value_t = Sizes::Mixed)]
    size: Sizes,
    /// The numbers that a format's cases aim at [default: those in the problem's programs]
    #[arg(long, value_name = "N,...", value_delimiter = ',')]
    constants: Option<Vec<i64>>,
    #[command(flatten)]
    own: ProblemArgs,
}

pub fn run(args: &Args) -> Result<Status> {
    let target = args.own.with(Learning::IfNeeded).one_target(args.problem.as_deref())?;
    let seeding = Seeding::new(args.seed.unwrap_or_else(fresh_seed), args.size);
    let input = match target {
        Target::Puzzles(puzzles) => puzzles[0].input(&seeding, args.index).into(),
        Target::Own(spec) if args.index >= spec.indices() && !spec.is_learned() => {
            let (name, index) = (&spec.name, args.index);
            bail!("{name} has no case {index}: give --samples, --format or --generator");
        }
        Target::Own(mut spec) => {
            let settings =
                BuildSettings { is_cold: !spec.is_learned(), ..BuildSettings::default() };
            let mut settings = settings.aimed_at(spec.solutions.iter().map(|it| &*it.path), &spec);
            settings.constants = args.constants.clone().unwrap_or(settings.constants);
            spec.checker = None;
            // Only learning a format needs these.
            if !spec.is_learned() {
                (spec.reference, spec.validator) = (None, None);
            }
            super::problem::build_helpers(&spec, &settings)?.input(&seeding, args.index)?
        }
    };
    if args.seed.is_none() {
        reports::tell(&format!("seed {}", seeding.seed));
    }
    reports::print(input);
    Ok(Status::Passed)
}
