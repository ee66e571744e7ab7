//! From the options that name a candidate to a matchup.

use super::options;
use crate::error::{Error, Result};
use crate::matchup::{Matchup, NewWorker};
use crate::program::{Contestant, Entry, Launch, Limits, PuzzleExaminer};
use crate::puzzles::{Builtin, Engine};
use std::sync::Arc;
use std::time::Duration;

pub const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(2);
const DEFAULT_MEMORY_LIMIT: u64 = 512 << 20;

#[derive(clap::Args)]
#[command(next_help_heading = "Candidate")]
pub struct CandidateArgs {
    /// Test a deliberately wrong engine; `twinfall faults --list` names them
    #[arg(long, value_name = "NAME")]
    pub fault: Option<String>,
    /// The time allowed for one case [default: 2s]
    #[arg(long, value_name = "TIME", value_parser = options::duration)]
    pub time_limit: Option<Duration>,
    /// The memory allowed for one run of a program [default: 512M]
    #[arg(long, value_name = "SIZE", value_parser = options::memory)]
    pub memory_limit: Option<u64>,
}

impl CandidateArgs {
    fn limits(&self) -> Limits {
        Limits::new(
            self.time_limit.unwrap_or(DEFAULT_TIME_LIMIT),
            self.memory_limit.unwrap_or(DEFAULT_MEMORY_LIMIT),
        )
    }

    pub fn matchup(&self, puzzle: &Arc<dyn Builtin>) -> Result<Matchup> {
        let engine = self.fault.as_deref().map_or(Engine::Fast, Engine::Fault);
        let mut matchup = puzzle.matchup(engine, self.limits().time)?;
        if let Some(in_process) = &mut matchup.in_process {
            in_process.isolated = self.child_copy(puzzle, &matchup.candidate.replay_arguments);
        }
        matchup.candidate.replay_arguments.extend(self.limit_arguments());
        Ok(matchup)
    }

    /// The matchups of those puzzles that have the candidate. It is an error if none has.
    pub fn matchups(
        &self,
        puzzles: &[Arc<dyn Builtin>],
    ) -> Result<Vec<(Arc<dyn Builtin>, Matchup)>> {
        let matchup = |puzzle| Some((Arc::clone(puzzle), self.matchup(puzzle).ok()?));
        match (puzzles, puzzles.iter().filter_map(matchup).collect::<Vec<_>>()) {
            (_, found) if !found.is_empty() => Ok(found),
            ([only], _) => Ok(vec![(Arc::clone(only), self.matchup(only)?)]),
            _ => {
                let name = self.fault.as_deref().unwrap_or_default();
                Err(Error::usage(format!(
                    "none of these puzzles has a fault named {name:?}: see `faults --list`"
                )))
            }
        }
    }

    fn limit_arguments(&self) -> Vec<String> {
        let time = self
            .time_limit
            .map(|it| ["--time-limit".into(), humantime::format_duration(it).to_string()]);
        let memory =
            self.memory_limit.map(|bytes| ["--memory-limit".into(), format!("{}M", bytes >> 20)]);
        time.into_iter().chain(memory).flatten().collect()
    }

    /// Runs the engine through `solve` in a copy of this program, which can be killed.
    fn child_copy(&self, puzzle: &Arc<dyn Builtin>, engine: &[String]) -> Option<Arc<NewWorker>> {
        let arguments =
            ["solve", puzzle.name()].into_iter().chain(engine.iter().map(String::as_str));
        let program = std::env::current_exe().ok()?.into();
        let launch =
            Launch { program, arguments: arguments.map(Into::into).collect(), ..Launch::default() };
        let entry = Entry { launch, limits: self.limits() };
        let examiner = PuzzleExaminer { puzzle: Arc::clone(puzzle), trusts_fast_engine: false };
        Some(Arc::new(move || Ok(Box::new(Contestant::new(&entry, examiner.clone())?))))
    }
}
