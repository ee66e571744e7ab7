//! Builds programs as judges do, and runs them within limits, warm or fresh. It knows no problem
//! and no verdict. It needs Unix.
//!
//! This crate is a part of `twinfall`, and may change in any release.

#![cfg(unix)]

mod build;
mod dialogue;
mod environment;
pub mod hints;
mod job;
mod limits;
mod memo;
mod process;
pub mod profile;
mod program;
mod run;
mod runner;
pub mod sanitizer;
mod system;
mod warm;

pub use build::errand::{Errand, allow_errands};
pub use build::{
    BuildOptions, Bundle, Languages, build, find_tool, flags, folder_of, from_command,
    learned_file, mentioned, prune_cache,
};
pub use dialogue::{Dialogue, Speaker};
pub use job::Job;
pub use limits::Limits;
pub use process::{Launch, Workspace};
pub use program::Program;
pub use run::{End, Run};
pub use runner::{PATIENCE, Runner};
pub use system::allow_stack;

/// Removes what programs have left. Call it last, when none runs.
pub fn clean_up() {
    warm::idle::end_all();
    system::end_orphans(&build::errand::children());
    build::drop_stand_in();
}
