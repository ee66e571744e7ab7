//! A program that is ready to run.

use crate::memo::Memo;
use crate::warm::{Level, Trust, Warm};
use crate::{End, Errand, Job, Launch};
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;
use twinfall_core::variables::{Variable, Variables};

/// With these, a program reads environment variables, or code from where its imports do not show.
const LEADS_ELSEWHERE: [&str; 9] = [
    "environ",
    "getenv",
    "Getenv",
    "GetEnv",
    "process.env",
    "env::var",
    "sys.path",
    "importlib",
    "import path",
];

#[derive(Debug, Default)]
pub struct Program {
    pub name: String,
    /// Changes when the source does.
    pub digest: String,
    /// Its language standard, such as `++17`, if twinfall chose one.
    pub standard: Option<String>,
    /// Says that it builds only under an older standard.
    pub remark: Option<String>,
    /// The compiler's warnings that can explain a failure, one sentence each.
    pub warnings: Vec<String>,
    /// It is built from C or C++ source.
    pub can_be_sanitized: bool,
    pub is_sanitized: bool,
    /// Its runtime holds its heap to the memory limit, and what else it keeps resident does not count.
    pub limits_its_heap: bool,
    pub(crate) is_helper: bool,
    /// The exit status with which it ends well. Its runs have 0 in place of that.
    pub(crate) success: i32,
    pub(crate) launch: Launch,
    /// Empty for an executable or a command.
    pub(crate) source: String,
    /// The source, and the files that it mentions.
    pub(crate) files: BTreeSet<PathBuf>,
    /// The macros that its build defines.
    pub(crate) macros: Vec<String>,
    /// Set for a draft: the optimized build, which takes its place when it is done.
    pub(crate) successor: Option<Arc<Errand>>,
    pub(crate) memo: Memo,
    pub(crate) is_python: bool,
    pub(crate) warm: Option<Warm>,
    pub(crate) trust: Trust,
}

impl Program {
    pub(crate) fn new(name: String, digest: String) -> Self {
        Self { name, digest, ..Self::default() }
    }

    /// A program that needs no build and always gets a fresh process.
    pub fn ready(name: &str, launch: Launch) -> Self {
        Self { name: name.into(), launch, ..Self::default() }
    }

    /// The same program, for inputs that may not be valid. What they do to its warm runner is not
    /// held against this one.
    pub fn apart(&self) -> Self {
        Self {
            name: self.name.clone(),
            digest: self.digest.clone(),
            standard: self.standard.clone(),
            remark: None,
            warnings: self.warnings.clone(),
            launch: self.launch.clone(),
            source: self.source.clone(),
            files: self.files.clone(),
            macros: self.macros.clone(),
            successor: self.successor.clone(),
            memo: Memo::default(),
            warm: self.warm.clone(),
            trust: Trust::starting_at(self.level()),
            ..*self
        }
    }

    /// The same program without its JVM's compiler, so that its time is in proportion to its work.
    pub fn interpreted(&self) -> Option<Self> {
        let mut program = self.limits_its_heap.then(|| Self { warm: None, ..self.apart() })?;
        program.launch.arguments.insert(0, "-Xint".into());
        Some(program)
    }

    /// Empty for an executable or a command.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// Changes whenever the program's behaviour may have. `None` where its source cannot tell that.
    pub fn identity(&self) -> Option<String> {
        let has_search_path = self.is_python && std::env::var_os("PYTHONPATH").is_some();
        if self.files.is_empty() || has_search_path {
            return None;
        }
        let mut hasher = blake3::Hasher::new();
        // A draft and its successor are one program, in one folder.
        let tool = std::path::Path::new(&self.launch.program);
        let tool = if self.can_be_sanitized { tool.parent()? } else { tool };
        hasher.update(
            format!("{tool:?} {:?} {:?}", self.launch.arguments, self.warm.is_some()).as_bytes(),
        );
        for file in &self.files {
            let bytes = std::fs::read(file).ok()?;
            let has = |word: &&str| memchr::memmem::find(&bytes, word.as_bytes()).is_some();
            if !file.ends_with("testlib.h") && LEADS_ELSEWHERE.iter().any(has) {
                return None;
            }
            hasher.update(blake3::hash(&bytes).as_bytes());
        }
        Some(hasher.finalize().to_hex().to_string())
    }

    /// While a helper works ahead, its runs are kept for when they are asked for again.
    pub fn set_ahead(&self, is_ahead: bool) {
        self.memo.set_ahead(is_ahead);
    }

    /// The variables that can change what it does.
    pub fn variables(&self) -> &'static [Variable] {
        if self.is_python { &[Variable::PythonHashSeed] } else { &[] }
    }

    /// Whether a generator would read a word after `flag` as that flag's value, though it takes none.
    /// testlib's options do so.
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

    pub fn is_python(&self) -> bool {
        self.is_python
    }

    pub fn has_warm_runner(&self) -> bool {
        self.warm.is_some()
    }

    /// A number that changes whenever one of its warm runners is found wrong. A warm result can be
    /// believed only while the number stays the same.
    pub fn doubt(&self) -> u8 {
        self.trust.doubt()
    }

    /// One of its commands, with a draft's successor in its place if that is done.
    pub(crate) fn latest(&self, launch: &Launch) -> Launch {
        let done = self.successor.as_ref().map(|it| &it.result).filter(|it| it.is_file());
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

    /// The end of one of its runs, with 0 for success.
    pub(crate) fn usual_end(&self, end: End) -> End {
        match end {
            End::Exited(status) if status == self.success => End::Exited(0),
            End::Exited(0) => End::ExitedWithZero,
            other => other,
        }
    }

    /// Native programs and Python can fork. A JVM cannot.
    pub(crate) fn can_fork(&self) -> bool {
        self.is_python || self.warm.as_ref().is_some_and(|it| it.shim.is_some())
    }

    pub(crate) fn level(&self) -> Level {
        if self.warm.is_some() { self.trust.level() } else { Level::Cold }
    }

    pub(crate) fn safer_than(&self, level: Level) -> Level {
        if level == Level::InProcess && self.can_fork() { Level::Fork } else { Level::Cold }
    }
}
