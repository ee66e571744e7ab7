//! A program that is ready to run.

use crate::dependencies::{Dependencies, Tracker};
use crate::kind::Kind;
use crate::named_files::{Scan, exits_without_clean_up};
use crate::run_cache::RunCache;
use crate::warm::{Fallback, Level, Warm};
use crate::{BackgroundBuild, End, Job, Launch, NamedFiles, Workspace};
use std::sync::Arc;
use twinfall_core::error::Result;
use twinfall_core::variables::{Variable, Variables};

/// A built program and the command that starts it. Clones share their cached runs and their choice
/// between warm and cold runs. See [`Self::independent_copy`].
#[derive(Clone, Debug, Default)]
pub struct Program {
    pub name: String,
    /// Changes when the source does.
    pub digest: String,
    /// Changes when a local module of an interpreted program does. Empty if it has none. Saved
    /// cases are found by `digest`, which leaves these modules out.
    pub modules_digest: String,
    /// `None` for a command, an executable, and a language that twinfall does not know by kind.
    pub language: Option<Kind>,
    /// The language standard that the source was compiled with, such as `++17`, if twinfall chose
    /// one.
    pub standard: Option<String>,
    /// A note for the user, if the source compiles only under an older standard.
    pub remark: Option<String>,
    /// The compiler's warnings that can explain a failure, one sentence each.
    pub warnings: Vec<String>,
    /// Whether the program is built from C or C++ source, so that it can be built with sanitizers.
    pub can_be_sanitized: bool,
    pub is_sanitized: bool,
    /// What a widened build of its source would change. `None` if it cannot have one.
    pub widening: Option<Widening>,
    /// Whether the program's runtime (the JVM) keeps the heap within the memory limit by itself.
    /// The rest of the process's resident memory then does not count towards the limit.
    pub limits_its_heap: bool,
    pub(crate) is_helper: bool,
    /// The exit status that means success, such as 42 for a Kattis validator. A [`Run`](crate::Run)
    /// reports it as 0.
    pub(crate) success: i32,
    pub(crate) launch: Launch,
    /// The files of a program that has several. Its working folder holds a copy of them.
    pub(crate) bundle: Option<Arc<crate::Bundle>>,
    /// The files that it may use in place of standard input and output.
    pub named_files: NamedFiles,
    /// The text of the source file. Empty for an executable or a command.
    pub(crate) source: String,
    /// The user's files that a helper's source includes or imports.
    pub included: Vec<std::path::PathBuf>,
    pub(crate) identity: Option<String>,
    pub(crate) tracker: Arc<Tracker>,
    /// The macros that the program's build defines.
    pub(crate) macros: Vec<String>,
    /// The optimized build of a helper that starts unoptimized. Once that build is done, its binary
    /// is run instead. `None` for any other program.
    pub(crate) optimized: Option<Arc<BackgroundBuild>>,
    pub(crate) run_cache: Arc<RunCache>,
    pub(crate) warm: Option<Warm>,
    pub(crate) fallback: Arc<Fallback>,
}

/// What a widened build changes in a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Widening {
    /// In C and C++, `int` and `short` get 64 bits.
    LongInC,
    /// Java's `int` becomes `long`, and the product in `a * b % m` cannot overflow.
    LongInJava,
    /// Python's divisions, square roots and decimal numbers have 120 digits.
    ExactInPython,
}

impl Program {
    /// A scratch folder for this program's runs.
    pub fn workspace(&self) -> Result<Workspace> {
        Workspace::with_files(self.bundle.clone(), self.named_files.clone())
    }

    /// A program that needs no build and always gets a fresh process.
    pub fn ready(name: &str, launch: Launch) -> Self {
        Self { name: name.into(), launch, ..Self::default() }
    }

    /// A copy for inputs that may be invalid. If they upset its warm runner, only the copy falls
    /// back to a slower one.
    pub fn independent_copy(&self) -> Self {
        let fallback = Fallback::starting_at(self.level());
        Self { remark: None, run_cache: Arc::default(), fallback, ..self.clone() }
    }

    /// A copy of a JVM program that runs with the JIT compiler off, so that its time is in
    /// proportion to its work. `None` for any other program.
    pub fn interpreted(&self) -> Option<Self> {
        let mut program =
            self.limits_its_heap.then(|| Self { warm: None, ..self.independent_copy() })?;
        program.launch.arguments.insert(0, "-Xint".into());
        Some(program)
    }

    /// The text of the source file. Empty for an executable or a command.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// A hash of the program's code, its command and its runtime. Its behaviour follows from this
    /// and from its [`Self::dependencies`]. `None` for a command line.
    pub fn identity(&self) -> Option<&str> {
        self.identity.as_deref()
    }

    /// What the program's runs so far have read. `None` if their results must not be cached,
    /// because that is not known or has changed since.
    pub fn dependencies(&self) -> Option<Dependencies> {
        self.tracker.dependencies()
    }

    /// Adds the dependencies of a cached result that is used in place of new runs.
    pub fn adopt_dependencies(&self, earlier: Dependencies) {
        self.tracker.adopt(earlier);
    }

    /// Turns prefetching on or off. While it is on, all of a helper's runs are cached, because a
    /// search will ask for the same runs later.
    pub fn set_prefetching(&self, is_prefetching: bool) {
        self.run_cache.set_prefetching(is_prefetching);
    }

    /// The environment variables that can change the program's behaviour, such as `PYTHONHASHSEED`.
    pub fn variables(&self) -> &'static [Variable] {
        if self.is_python() { &[Variable::PythonHashSeed] } else { &[] }
    }

    /// Whether the source seems to draw random numbers, so that two runs on one input may differ.
    pub fn may_be_random(&self) -> bool {
        ["rand(", "random", "Random", "mt19937", "rand::"].iter().any(|it| self.source.contains(it))
    }

    /// Whether the source has anything whose result [`Self::variables`] are likely to change. In
    /// Python that is a set or a hash, here or in a local module.
    pub fn may_depend_on_variables(&self) -> bool {
        let is_set_literal = |(before, after): (&str, &str)| {
            !before.ends_with(['"', '\'']) && !after.trim_start().starts_with('}')
        };
        let has_set = |line: &str| {
            ["set(", "hash", "keys()"].iter().any(|it| line.contains(it))
                || line.split_once('{').is_some_and(is_set_literal)
        };
        self.source.is_empty()
            || !self.modules_digest.is_empty()
            || self.source.lines().any(has_set)
    }

    /// Whether `flag` is a boolean option of a testlib generator. testlib would take a seed that
    /// follows it for the option's value.
    pub fn is_switch(&self, flag: &str) -> bool {
        let name = format!("\"{}\"", flag.trim_start_matches('-'));
        let mut statements = self.source.split([';', '\n']);
        flag.starts_with('-')
            && self.source.contains("testlib.h")
            && statements.any(|it| {
                it.contains(&name)
                    && ["bool", "false", "true"].iter().any(|word| it.contains(word))
                    && !it.contains("has_opt")
            })
    }

    /// A sentence that points to a line on which the source opens a file that its runs are not
    /// given. That is a common reason why a program fails every case.
    pub fn file_io_hint(&self) -> Option<String> {
        Scan::new(&self.source, self.is_python(), &self.macros).hint(&self.name, &self.named_files)
    }

    pub(crate) fn files_in_source(&self) -> NamedFiles {
        Scan::new(&self.source, self.is_python(), &self.macros).named_files()
    }

    pub(crate) fn may_hide_unflushed_file(&self) -> bool {
        self.named_files.has_output() && exits_without_clean_up(&self.source, self.is_python())
    }

    pub fn is_python(&self) -> bool {
        self.language == Some(Kind::Python)
    }

    pub fn has_warm_runner(&self) -> bool {
        self.warm.is_some()
    }

    /// A number that changes whenever the program's warm runs are found to be wrong. A warm result
    /// can be trusted only while this number stays the same.
    pub fn warm_epoch(&self) -> u8 {
        self.fallback.epoch()
    }

    /// `launch`, with the optimized binary in place of the unoptimized one if that build is done.
    pub(crate) fn latest(&self, launch: &Launch) -> Launch {
        let done = self.optimized.as_ref().map(|it| &it.result).filter(|it| it.is_file());
        Launch { program: done.map_or(launch.program.clone(), Into::into), ..launch.clone() }
    }

    pub(crate) fn launch_for(&self, job: &Job<'_>, variables: Variables) -> Launch {
        let mut launch = self.latest(&self.launch);
        launch.arguments.extend(job.arguments.iter().cloned());
        let seed = job.seed.map(|seed| ("TWINFALL_SEED", seed.to_string()));
        let variables = variables.environment().chain(seed);
        launch.environment.extend(variables.map(|(name, value)| (name.into(), value.into())));
        launch
    }

    /// Translates the program's own status for success to 0.
    pub(crate) fn normalize_end(&self, end: End) -> End {
        match end {
            End::Exited(status) if status == self.success => End::Exited(0),
            End::Exited(0) => End::ExitedWithZero,
            other => other,
        }
    }

    /// Native programs and Python can fork. A JVM cannot.
    pub(crate) fn can_fork(&self) -> bool {
        self.is_python() || self.warm.as_ref().is_some_and(|it| it.shim.is_some())
    }

    pub(crate) fn level(&self) -> Level {
        if self.warm.is_some() { self.fallback.level() } else { Level::Cold }
    }

    pub(crate) fn safer_than(&self, level: Level) -> Level {
        if level == Level::InProcess && self.can_fork() { Level::Fork } else { Level::Cold }
    }
}
