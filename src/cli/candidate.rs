//! The options that name a candidate and set its limits.

use super::options;
use crate::corpus::{ProgramRecord, real};
use crate::harness::Candidate;
use crate::own::Setup;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use twinfall_core::error::Result;
use twinfall_exec::{BuildOptions, Limits, Program};

pub const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(2);
const DEFAULT_MEMORY_LIMIT: u64 = 512 << 20;
/// How much longer a sanitized program may take, unless a limit is given.
const SANITIZER_SLOWDOWN: u32 = 3;

#[derive(Clone, Default, clap::Args)]
#[command(next_help_heading = "Candidate")]
pub struct CandidateArgs {
    /// The program to test: a source file or an executable [default: the fast engine]
    #[arg(long, value_name = "FILE", conflicts_with_all = ["command", "fault"])]
    pub program: Option<PathBuf>,
    /// Test this command line
    #[arg(long, value_name = "CMD", conflicts_with_all = ["fault", "language", "sanitize"])]
    pub command: Option<String>,
    /// Test a deliberately wrong engine; `twinfall faults --list` names them
    #[arg(long, value_name = "NAME")]
    pub fault: Option<String>,
    /// The program's language, such as pypy [default: by its extension]
    #[arg(long, value_name = "NAME")]
    pub language: Option<String>,
    /// Build C and C++ with the address and undefined-behaviour sanitizers
    #[arg(long)]
    pub sanitize: bool,
    /// The CPU time allowed for one case [default: 2s]
    #[arg(long, value_name = "TIME", value_parser = options::duration)]
    pub time_limit: Option<Duration>,
    /// The memory allowed for one case [default: 512M]
    #[arg(long, value_name = "SIZE", value_parser = options::memory)]
    pub memory_limit: Option<u64>,
    /// `cold` starts a fresh process for each case
    #[arg(long, value_enum, default_value_t = RunnerChoice::Auto)]
    runner: RunnerChoice,
}

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
enum RunnerChoice {
    #[default]
    Auto,
    Cold,
}

impl CandidateArgs {
    pub fn with_program(self, program: PathBuf) -> Self {
        Self { program: Some(program), ..self }
    }

    pub fn is_outside(&self) -> bool {
        self.program.is_some() || self.command.is_some()
    }

    pub fn is_cold(&self) -> bool {
        self.runner == RunnerChoice::Cold
    }

    pub fn limits(&self) -> Limits {
        let default_time = DEFAULT_TIME_LIMIT * if self.sanitize { SANITIZER_SLOWDOWN } else { 1 };
        Limits::new(
            self.time_limit.unwrap_or(default_time),
            self.memory_limit.unwrap_or(DEFAULT_MEMORY_LIMIT),
        )
    }

    /// These options, with a recorded program in place of whatever they leave open.
    pub fn or_recorded(&self, record: &ProgramRecord) -> Self {
        let limits = Self {
            time_limit: self.time_limit.or(record.time_limit_ms.map(Duration::from_millis)),
            memory_limit: self
                .memory_limit
                .or(record.memory_limit_mib.map(|mib| mib.saturating_mul(1 << 20))),
            ..self.clone()
        };
        if self.is_outside() {
            return limits;
        }
        Self {
            program: Some(record.path.clone()),
            command: record.command.clone(),
            language: self.language.clone().or(record.language.clone()),
            sanitize: self.sanitize || record.sanitize,
            ..limits
        }
    }

    pub fn limit_arguments(&self) -> Vec<String> {
        let time = self
            .time_limit
            .map(|it| ["--time-limit".into(), humantime::format_duration(it).to_string()]);
        let memory =
            self.memory_limit.map(|bytes| ["--memory-limit".into(), format!("{}M", bytes >> 20)]);
        time.into_iter().chain(memory).flatten().collect()
    }

    /// Builds the outside program. With a command, `program` is the folder that it was typed in.
    pub fn build(&self, setup: &Setup) -> Result<(Arc<Program>, Limits, Candidate)> {
        let time_limit = self.time_limit.or(setup.time_limit.filter(|_| !self.sanitize));
        let own = Self {
            time_limit,
            memory_limit: self.memory_limit.or(setup.memory_limit),
            ..self.clone()
        };
        let (limits, path) = (own.limits(), self.program.as_deref().unwrap_or(Path::new(".")));
        let options = BuildOptions {
            language: self.language.clone(),
            sanitize: self.sanitize,
            is_cold: self.is_cold(),
            memory: limits.memory,
            ..BuildOptions::default()
        };
        let options = setup.options_for(path, &options);
        let (program, mut replay_arguments) = match &self.command {
            Some(command) => (
                twinfall_exec::from_command(command, path)?,
                vec!["--command".into(), command.clone()],
            ),
            None => (
                twinfall_exec::build(path, &options)?,
                vec!["--program".into(), options::argument(path)],
            ),
        };
        replay_arguments
            .extend(options.language.iter().flat_map(|name| ["--language".into(), name.clone()]));
        replay_arguments.extend(self.sanitize.then(|| "--sanitize".into()));
        replay_arguments.extend(own.limit_arguments());
        let record = ProgramRecord {
            path: real(path),
            command: self.command.clone(),
            language: options.language,
            sanitize: self.sanitize,
            time_limit_ms: own.time_limit.map(|time| (time.as_millis() as u64).max(1)),
            memory_limit_mib: own.memory_limit.map(|bytes| bytes >> 20),
        };
        let (name, digest) = (program.name.clone(), program.digest.clone());
        let candidate =
            Candidate { name, replay_arguments, record: Some(record), digest, is_rejected: false };
        Ok((Arc::new(program), limits, candidate))
    }
}
