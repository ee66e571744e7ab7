//! Differential fuzzing and stress testing that hands over the smallest failing case.
//!
//! Give a generator, a fast function and a naive one. A seeded campaign runs on all cores for a
//! second. A failure is shrunk, saved under `corpus/`, and runs first from then on.
//!
//! ```
//! use twinfall::Cases;
//!
//! Cases::new("ones", |choices| choices.vec(0..100, |it| it.int::<u64>(..)))
//!     .compare(
//!         |words| words.iter().map(|word| word.count_ones() as usize).sum::<usize>(),
//!         |words| words.iter().map(|word| format!("{word:b}").matches('1').count()).sum(),
//!     )
//!     .run();
//! ```
//!
//! Start at [`Cases`], or at [`Problem`] for cases with a text form and passes of their own.
//! With `default-features = false`, the crate has no command line and none of its dependencies.

#![warn(missing_docs)]
// Without the command line, what only it calls is unused.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

#[cfg(all(feature = "cli", not(unix)))]
compile_error!(
    "the command line needs Unix or WSL; for the library, set `default-features = false`"
);

mod campaign;
mod candidate;
mod choice;
mod corpus;
mod error;
mod explanation;
mod guard;
mod interrupt;
mod library;
mod matchup;
mod problem;
#[allow(missing_docs, reason = "reachable through `internal` alone")]
mod puzzles;
mod shrink;
#[allow(missing_docs, reason = "reachable through `internal` alone")]
mod source;
mod text;
mod verdict;

#[cfg(feature = "cli")]
#[allow(missing_docs, reason = "reachable through `internal` alone")]
mod cli;
#[cfg(feature = "cli")]
mod custom;
#[cfg(feature = "cli")]
mod program;
#[cfg(feature = "cli")]
mod report;

pub use choice::{Choices, Integer};
pub use library::{Cases, Failure, Passed, Test};
pub use problem::{Problem, Relations, Size};
pub use shrink::Shrinker;
pub use text::InputError;

/// What the binary, the fuzz targets and the benchmarks use. It may change in any release.
#[doc(hidden)]
pub mod internal {
    #[cfg(feature = "cli")]
    pub use crate::cli::main;
    pub use crate::puzzles::{Puzzle, ball::Ball, fuzz, mineral::Mineral, tetris::Tetris};
    pub use crate::source::{Sizes, Source};
}

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct LibraryPage;
