//! Builds programs as judges do, and runs them within limits, warm or cold. It knows nothing of
//! problems or verdicts, and it needs Unix.
//!
//! [`build()`] turns a source file into a [`Program`], and a [`Runner`] runs that on inputs.
//!
//! This crate is internal to `twinfall`, and may change in any release.

#![cfg(unix)]

mod background;
mod build;
mod cache;
mod compiler;
mod dependencies;
mod dialogue;
mod environment;
mod given_files;
pub mod hints;
mod job;
mod kind;
mod limits;
mod missing;
mod named_files;
mod process;
pub mod profile;
mod program;
mod run;
mod run_cache;
mod runner;
pub mod sanitizer;
mod shell;
mod system;
mod tools;
mod warm;

pub use background::{BackgroundBuild, allow_background_builds};
pub use build::{BuildOptions, Languages, build, flags, from_command};
pub use cache::{folder_of, learned_file, prune_cache};
pub use dependencies::{Dependencies, watch};
pub use dialogue::{Dialogue, Participant};
pub use given_files::Bundle;
pub use job::Job;
pub use kind::Kind as LanguageKind;
pub use limits::Limits;
pub use named_files::NamedFiles;
pub use process::{Launch, Workspace};
pub use program::{Program, Widening};
pub use run::{End, Run};
pub use runner::{MAX_BATCH_TIME, Runner};
pub use shell::run_in_shell;
pub use system::allow_stack;
pub use tools::find_tool;

/// Ends leftover processes and removes temporary files. Call it last, when no program runs.
pub fn clean_up() {
    runner::idle::end_all();
    system::end_orphans(&background::children());
    dependencies::Tracker::remove_logs();
    cache::remove_temporary_cache();
}
