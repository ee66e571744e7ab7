//! A program that is ready to run.

use crate::Launch;
use crate::warm::{Level, Trust, Warm};
use twinfall_core::variables::Variable;

#[derive(Debug, Default)]
pub struct Program {
    pub name: String,
    /// Changes when the source does.
    pub digest: String,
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

    /// The variables that can change what it does.
    pub fn variables(&self) -> &'static [Variable] {
        if self.is_python { &[Variable::PythonHashSeed] } else { &[] }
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
