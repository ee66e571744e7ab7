//! Warm runners: an unchanged program runs many cases in one process.
//!
//! A warm run never decides a verdict. Anything but a clean pass is run again cold, and so are some
//! of the passes, as spot checks.

mod fallback;
mod server;

pub use fallback::{Fallback, Level, Timing};
pub use server::{BatchError, BatchResult, Server};

use super::Launch;
use std::path::PathBuf;

/// How to start a program's warm runner.
#[derive(Clone, Debug)]
pub struct Warm {
    pub launch: Launch,
    /// The library to preload into a native program.
    pub shim: Option<PathBuf>,
}
