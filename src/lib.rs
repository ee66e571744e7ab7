//! Differential fuzzing and stress testing that hands over the smallest failing case.

// Without the command line, what only it calls is unused.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod campaign;
mod candidate;
mod choice;
mod corpus;
mod error;
mod explanation;
mod guard;
mod interrupt;
mod matchup;
mod problem;
mod puzzles;
mod shrink;
mod text;
mod verdict;

#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "cli")]
mod custom;
#[cfg(feature = "cli")]
mod program;
#[cfg(feature = "cli")]
mod report;

/// What the binary, the fuzz targets and the benchmarks use. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::campaign::{Sizes, Source};
    #[cfg(feature = "cli")]
    pub use crate::cli::main;
    pub use crate::problem::Problem;
    pub use crate::puzzles::fuzz::{compare as fuzz_puzzle, parse as fuzz_parsers};
    pub use crate::puzzles::{Puzzle, ball::Ball, mineral::Mineral, tetris::Tetris};
}
