//! `twinfall merge`

use super::Status;
use super::out::State;
use super::results::{ResultArgs, ResultWriter};
use crate::engine::{self, Summary};
use crate::reports;
use itertools::Itertools;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use twinfall_core::error::{Error, Result, usage};

#[derive(clap::Args)]
pub struct Args {
    /// The shards' --out folders
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,
    #[command(flatten)]
    pub results: ResultArgs,
}

pub fn run(args: &Args) -> Result<Status> {
    let mut shards = BTreeMap::<u64, (&Path, State)>::new();
    let mut gaps = Vec::new();
    for folder in &args.folders {
        let state = match State::read(folder) {
            Ok(Some(state)) => state,
            Ok(None) => {
                gaps.push(format!("{} has no checkpoint", folder.display()));
                continue;
            }
            Err(Error::Usage(damage)) => {
                gaps.push(damage);
                continue;
            }
            Err(error) => return Err(error),
        };
        shards.values().next().map_or(Ok(()), |(_, first)| first.admit(&state, folder))?;
        let number = state.shard.map_or(1, |shard| shard.number);
        let progress = |state: &State| {
            state.runs.iter().map(|run| (run.is_complete, run.tally.next)).collect::<Vec<_>>()
        };
        if let Some((other, _)) = shards.get(&number) {
            let (other, folder) = (other.display(), folder.display());
            let repeated = format!("shard {number} is repeated, in {other} and {folder}");
            reports::warn(&format!("{repeated}: it counts once"));
        }
        if shards.get(&number).is_none_or(|(_, other)| progress(other) < progress(&state)) {
            shards.insert(number, (folder, state));
        }
    }
    let Some((_, first)) = shards.values().next().cloned() else {
        return Err(Error::usage(gaps.join("; ")));
    };
    let count = first.shard.map_or(1, |shard| shard.of);
    let missing = (1..=count).filter(|it| !shards.contains_key(it));
    gaps.extend(missing.take(100).map(|it| format!("shard {it}/{count} is missing")));
    for (number, (folder, state)) in &shards {
        // A campaign without --cases ends with its time.
        let is_done = |run: &Summary| run.is_complete || (state.cases.is_none() && run.has_ended);
        if !state.runs.iter().all(is_done) {
            gaps.push(format!("shard {number}/{count} in {} is unfinished", folder.display()));
        }
    }

    let mut results = ResultWriter::start(&args.results)?;
    for position in 0..first.runs.len() {
        let mut parts = shards.values().map(|(_, it)| it.runs[position].clone()).collect_vec();
        if !parts.iter().filter_map(|it| it.learned_format.as_ref()).all_equal() {
            let what = "the shards have learned different formats, so the cases that twinfall made do not add up";
            // If there is a generator, its cases still add up, so a warning is enough.
            match parts.iter().any(|it| it.is_learned) {
                true => gaps.push(format!("{what}: give all the same samples, or a --format")),
                false => reports::warn(what),
            }
        }
        for part in &mut parts {
            // A shard that was killed while shrinking still has its hits.
            part.take_unshrunk().into_iter().for_each(|it| part.add(it));
            for finding in part.failures.iter_mut().chain(&mut part.suspects) {
                if let Err(error) = finding.save(&results.corpus, &part.problem, &part.origin) {
                    reports::warn(&format!("the case is not saved: {error}"));
                }
            }
        }
        let Some(mut merged) = engine::merge(parts, first.keep_going) else { continue };
        if !gaps.is_empty() {
            merged.error.get_or_insert(usage!("the campaign is not whole: {}", gaps.join("; ")));
        }
        results.add(merged);
    }
    results.finish()
}
