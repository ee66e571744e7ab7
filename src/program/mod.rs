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

use std::sync::{Mutex, MutexGuard, PoisonError};
use warm::{Level, Warm};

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
    /// The fastest runner that is still trusted, for all threads.
    level: Mutex<Level>,
}

impl Program {
    fn new(name: String, digest: String) -> Self {
        let (launch, source, has_hash_seed, warm) = Default::default();
        Self { name, digest, launch, source, has_hash_seed, warm, level: Level::InProcess.into() }
    }

    /// A program that needs no build and always runs cold.
    pub fn ready(name: &str, launch: Launch) -> Self {
        Self { launch, ..Self::new(name.into(), String::new()) }
    }

    fn lock_level(&self) -> MutexGuard<'_, Level> {
        self.level.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn level(&self) -> Level {
        if self.warm.is_some() { *self.lock_level() } else { Level::Cold }
    }

    /// Returns false if another thread has left `from` already.
    fn lower_level(&self, from: Level, to: Level) -> bool {
        let mut level = self.lock_level();
        let is_first = *level == from && from != to;
        if is_first {
            *level = to;
        }
        is_first
    }
}

/// Removes what programs have left. Call it last, when none runs.
pub fn clean_up() {
    system::end_orphans();
    build::drop_stand_in();
}
