//! Builds programs as judges do, and runs them within limits, warm or fresh. It knows no problem
//! and no verdict. It needs Unix.
//!
//! This crate is a part of `twinfall`, and may change in any release.

#![cfg(unix)]

mod build;
pub mod hints;
mod job;
mod process;
mod program;
mod run;
mod runner;
mod system;
mod warm;

pub use build::{BuildOptions, Languages, build, from_command};
pub use job::Job;
pub use process::{Launch, Limits, Workspace};
pub use program::Program;
pub use run::{End, Run};
pub use runner::Runner;

/// Removes what programs have left. Call it last, when none runs.
pub fn clean_up() {
    system::end_orphans();
    build::drop_stand_in();
}
