//! Warm runners: an unchanged program runs many cases in one process.
//!
//! They are never trusted with a verdict. Anything but a clean pass is run again in a fresh
//! process, and so is a sample of the passes.

mod server;

pub use server::{Answer, Server};

use super::Launch;
use std::path::PathBuf;

/// How to start a program's warm runner.
#[derive(Clone, Debug)]
pub struct Warm {
    pub launch: Launch,
    /// The library to preload into a native program.
    pub shim: Option<PathBuf>,
}

/// From the fastest to the safest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    InProcess,
    Fork,
    Cold,
}

impl Warm {
    pub fn safer_than(&self, level: Level) -> Level {
        if level == Level::InProcess && self.shim.is_some() { Level::Fork } else { Level::Cold }
    }
}
