//! Outside programs: building them, running them, and judging what they do.

mod build;
mod contestant;
mod examiner;
mod hints;
mod process;
mod runner;
mod system;
mod warm;

pub use build::{BuildOptions, Languages, build, from_command};
pub use contestant::{Entry, contest};
pub use examiner::{Examiner, Posed, PuzzleExaminer, Question};
pub use process::{End, Launch, Limits, Run, Workspace};
pub use runner::{Job, Runner};

use warm::{Level, Trust, Warm};

/// A program that is ready to run.
#[derive(Debug)]
pub struct Program {
    pub name: String,
    /// Changes when the source does.
    pub digest: String,
    launch: Launch,
    /// Empty for an executable or a command.
    source: String,
    has_hash_seed: bool,
    warm: Option<Warm>,
    trust: Trust,
}

impl Program {
    fn new(name: String, digest: String) -> Self {
        let (launch, source, has_hash_seed, warm, trust) = Default::default();
        Self { name, digest, launch, source, has_hash_seed, warm, trust }
    }

    /// A program that needs no build and always runs cold.
    pub fn ready(name: &str, launch: Launch) -> Self {
        Self { launch, ..Self::new(name.into(), String::new()) }
    }

    /// What was made warm can be believed only while this stays the same.
    pub fn doubt(&self) -> u8 {
        self.trust.doubt()
    }

    fn level(&self) -> Level {
        if self.warm.is_some() { self.trust.level() } else { Level::Cold }
    }

    fn safer_than(&self, level: Level) -> Level {
        // Native programs and Python can fork. A JVM cannot.
        let can_fork = self.has_hash_seed || self.warm.as_ref().is_some_and(|it| it.shim.is_some());
        if level == Level::InProcess && can_fork { Level::Fork } else { Level::Cold }
    }
}

/// Removes what programs have left. Call it last, when none runs.
pub fn clean_up() {
    system::end_orphans();
    build::drop_stand_in();
}
