//! The options that name a candidate and set its limits, and how a program is built from them.

use crate::corpus::{Origin, ProgramRecord};
use crate::evaluator::{Candidate, Solution};
use crate::lazy_build::LazyBuild;
use crate::paths::real;
use crate::spec::{ProblemSpec, file_name};
use crate::values::{self, Words};
use crate::words::quoted;
use itertools::Itertools;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use twinfall_core::error::Result;
use twinfall_exec::{BuildOptions, Limits, flags};

const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(2);
const DEFAULT_MEMORY_LIMIT: u64 = 512 << 20;
/// How much longer a sanitized program may take, unless a limit is given.
const SANITIZER_SLOWDOWN: u32 = 3;

#[derive(Clone, Default, clap::Args)]
#[command(next_help_heading = "Solution")]
pub struct CandidateArgs {
    /// The program to test: a source file or an executable [default: the fast engine]
    #[arg(long, value_name = "FILE", conflicts_with_all = ["command", "fault"])]
    pub program: Option<PathBuf>,
    /// Test this command line
    #[arg(long, value_name = "CMD", conflicts_with_all = ["fault", "language", "flags", "sanitize"])]
    pub command: Option<String>,
    /// Test a deliberately wrong engine; `twinfall faults --list` names them
    #[arg(long, value_name = "NAME")]
    pub fault: Option<String>,
    /// The program's language, such as pypy [default: by its extension]
    #[arg(long, value_name = "NAME")]
    pub language: Option<String>,
    /// More flags for the program's compiler, such as '-DLOCAL -I lib'; may be repeated
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true, value_parser = values::words)]
    flags: Vec<Words>,
    /// The folder that paths in the flags are relative to, if it is not the current one.
    #[arg(skip)]
    flags_folder: Option<PathBuf>,
    /// Test only a sanitized build of C or C++, so that undefined behaviour is a failure
    #[arg(long)]
    pub sanitize: bool,
    /// Do not also test a sanitized build of a C or C++ program
    #[arg(long, conflicts_with = "sanitize")]
    no_sanitize: bool,
    /// The CPU time allowed for one case [default: 2s]
    #[arg(long, value_name = "TIME", value_parser = values::duration)]
    pub time_limit: Option<Duration>,
    /// The memory allowed for one case [default: 512M]
    #[arg(long, value_name = "SIZE", value_parser = values::memory)]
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

    /// A copy with only the time and memory limits. Those apply to every solution, while the other
    /// options are for the program that is named.
    pub fn limits_only(&self) -> Self {
        Self { time_limit: self.time_limit, memory_limit: self.memory_limit, ..Self::default() }
    }

    pub fn is_outside(&self) -> bool {
        self.program.is_some() || self.command.is_some()
    }

    /// Whether a saved case came from this program.
    pub fn is_in(&self, origin: &Origin) -> bool {
        origin.program.as_ref().is_some_and(|it| match &self.command {
            Some(_) => it.command == self.command,
            None => self.program.as_deref().is_some_and(|path| real(path) == it.path),
        })
    }

    fn flags(&self) -> Vec<String> {
        self.flags.iter().flat_map(|it| it.0.clone()).collect()
    }

    fn flags_folder(&self) -> PathBuf {
        self.flags_folder.clone().unwrap_or_else(|| real(".".as_ref()))
    }

    /// The folders of headers that the flags name.
    pub fn include_folders(&self) -> Vec<PathBuf> {
        flags::include_folders(&flags::anchor(&self.flags(), &self.flags_folder()))
    }

    pub fn is_cold(&self) -> bool {
        self.runner == RunnerChoice::Cold
    }

    pub fn limits(&self) -> Limits {
        let default_time = DEFAULT_TIME_LIMIT * if self.sanitize { SANITIZER_SLOWDOWN } else { 1 };
        let memory = self.memory_limit.unwrap_or(DEFAULT_MEMORY_LIMIT);
        Limits::new(self.time_limit.unwrap_or(default_time), memory)
    }

    /// Fills the options that the user has not given from a saved case's record.
    pub fn or_recorded(&self, record: &ProgramRecord) -> Self {
        let time_limit = self.time_limit.or(record.time_limit_ms.map(Duration::from_millis));
        let memory = record.memory_limit_mib.map(|mib| mib.saturating_mul(1 << 20));
        let mut limits =
            Self { time_limit, memory_limit: self.memory_limit.or(memory), ..self.clone() };
        if self.flags.is_empty() {
            (limits.flags, limits.flags_folder) =
                (vec![Words(record.flags.clone())], record.flags_folder.clone());
        }
        if self.is_outside() {
            return limits;
        }
        Self {
            program: Some(record.path.clone()),
            command: record.command.clone(),
            language: self.language.clone().or(record.language.clone()),
            sanitize: self.sanitize || (record.sanitize && !self.no_sanitize),
            ..limits
        }
    }

    pub fn limit_arguments(&self) -> Vec<String> {
        let time = self.time_limit.map(humantime::format_duration);
        let time = time.map(|it| ["--time-limit".into(), it.to_string()]);
        let memory =
            self.memory_limit.map(|bytes| ["--memory-limit".into(), format!("{}M", bytes >> 20)]);
        time.into_iter().chain(memory).flatten().collect()
    }

    /// Fills the limits that the user has not given from the problem's.
    fn or_limits(&self, time: Option<Duration>, memory: Option<u64>) -> Self {
        let time_limit = self.time_limit.or(time.filter(|_| !self.sanitize));
        Self { time_limit, memory_limit: self.memory_limit.or(memory), ..self.clone() }
    }

    /// Builds the outside program. With a command, `program` is the folder that it was typed in.
    pub fn build(&self, spec: &ProblemSpec) -> Result<(Candidate, Solution)> {
        let path = self.program.as_deref().unwrap_or(Path::new("."));
        let (language, sanitize, is_cold) = (self.language.clone(), self.sanitize, self.is_cold());
        let (typed_flags, flags_folder) = (self.flags(), self.flags_folder());
        let flags = flags::anchor(&typed_flags, &flags_folder);
        let options =
            BuildOptions { language, flags, sanitize, is_cold, ..BuildOptions::default() };
        let mut options = match self.command {
            Some(_) => spec.with_named_files(options),
            None => spec.solution_options(path, &options)?,
        };
        // If the problem names its files, a candidate that opens others would fail at the judge.
        options.takes_files_from_source &= spec.named_files.is_empty();
        let stated = self.or_limits(spec.time_limit, spec.memory_limit);
        let language = options.language.as_deref().or_else(|| path.extension()?.to_str());
        let by_language = spec.limits_for(language.unwrap_or_default());
        let own = by_language
            .map_or(stated.clone(), |(time, memory)| self.or_limits(Some(time), Some(memory)));
        let limits = own.limits().with_output(spec.output_limit);
        let options = BuildOptions { memory: limits.memory, ..options };
        twinfall_exec::allow_stack(limits.memory);
        let (program, option, value) = match &self.command {
            Some(line) => {
                let named_files = options.named_files.clone();
                (twinfall_exec::from_command(line, path, named_files)?, "--command", line.clone())
            }
            None => (twinfall_exec::build(path, &options)?, "--program", values::argument(path)),
        };
        let mut replay_arguments = vec![option.into(), value];
        replay_arguments
            .extend(options.language.iter().flat_map(|name| ["--language".into(), name.clone()]));
        if !typed_flags.is_empty() {
            let words =
                if flags_folder == real(".".as_ref()) { &typed_flags } else { &options.flags };
            replay_arguments.extend(["--flags".into(), words.iter().map(quoted).join(" ")]);
        }
        replay_arguments.extend(self.sanitize.then(|| "--sanitize".into()));
        replay_arguments.extend(own.limit_arguments());
        let record = ProgramRecord {
            path: real(path),
            command: self.command.clone(),
            language: options.language.clone(),
            flags_folder: (!typed_flags.is_empty()).then_some(flags_folder),
            flags: typed_flags,
            sanitize: self.sanitize,
            time_limit_ms: own.time_limit.map(|time| (time.as_millis() as u64).max(1)),
            memory_limit_mib: own.memory_limit.map(|bytes| bytes >> 20),
        };
        let name = match self.command {
            Some(_) => program.name.clone(),
            None => spec.solution_at(path).map_or_else(|| file_name(path), |it| it.name.clone()),
        };
        let standard = program.remark.as_ref().and(program.standard.as_ref());
        let candidate = Candidate {
            name,
            replay_arguments,
            stated_limits: by_language.map(|_| stated.limit_arguments()),
            older_standard: standard.map(|it| format!("C{it}")),
            record: Some(record),
            digest: program.digest.clone() + &program.modules_digest,
            ..Candidate::default()
        };
        let options =
            BuildOptions { standard: program.standard.clone().or(options.standard), ..options };
        let variant = |options| Arc::new(LazyBuild::new(path.into(), options));
        let sanitized = (program.can_be_sanitized && !self.sanitize && !self.no_sanitize)
            .then(|| variant(BuildOptions { sanitize: true, ..options.clone() }));
        let is_open =
            self.command.is_none() && options.language.is_none() && spec.conventions.is_none();
        let under_pypy = (program.is_python() && is_open)
            .then(|| variant(BuildOptions { language: Some("pypy".into()), ..options.clone() }));
        let widened = (program.widening.is_some() && !self.sanitize)
            .then(|| variant(BuildOptions { is_widened: true, ..options.clone() }));
        let origin = self.command.is_none().then(|| variant(options.clone()));
        let profiled = (self.command.is_none() && !self.sanitize)
            .then(|| variant(BuildOptions { is_profiled: true, ..options }));
        let solution = Solution::new(Arc::new(program), limits);
        Ok((candidate, Solution { origin, sanitized, profiled, under_pypy, widened, ..solution }))
    }
}
