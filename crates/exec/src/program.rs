//! A program that is ready to run.

use crate::Launch;
use crate::warm::{Level, Trust, Warm};
use twinfall_core::variables::Variable;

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
    pub(crate) launch: Launch,
    /// Empty for an executable or a command.
    pub(crate) source: String,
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
            warm: self.warm.clone(),
            trust: Trust::starting_at(self.level()),
            ..*self
        }
    }

    /// Empty for an executable or a command.
    pub fn source(&self) -> &str {
        &self.source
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

    pub(crate) fn level(&self) -> Level {
        if self.warm.is_some() { self.trust.level() } else { Level::Cold }
    }

    pub(crate) fn safer_than(&self, level: Level) -> Level {
        // Native programs and Python can fork. A JVM cannot.
        let can_fork = self.is_python || self.warm.as_ref().is_some_and(|it| it.shim.is_some());
        if level == Level::InProcess && can_fork { Level::Fork } else { Level::Cold }
    }
}
