//! Warm runners: an unchanged program runs many cases in one process.
//!
//! They are never trusted with a verdict. Anything but a clean pass is run again in a fresh
//! process, and so is a sample of the passes.

pub mod idle;
mod server;
mod trust;

pub use server::{Loss, Server};
pub use trust::{Account, Level, Trust};

use super::Launch;
use std::path::PathBuf;

/// How to start a program's warm runner.
#[derive(Clone, Debug)]
pub struct Warm {
    pub launch: Launch,
    /// The library to preload into a native program.
    pub shim: Option<PathBuf>,
}
