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
//! Start at [`Cases`], at [`Steps`] for a structure and its model, or at [`Problem`] for cases with a text form and passes of their own.
//! With `default-features = false`, the crate has no command line, none of its dependencies, and no puzzle.

// The library uses only a part of the engine. The default build, which uses all of it, still finds dead code.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

#[cfg(all(feature = "cli", not(unix)))]
compile_error!(
    "the command line needs Unix or WSL; for the library, set `default-features = false`"
);

mod codec;
mod corpus;
#[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "only programs are diagnosed"))]
mod diagnosis;
mod engine;
mod evaluator;
mod evidence;
mod executors;
mod explanation;
mod guard;
mod judge;
#[warn(missing_docs)]
mod library;
mod oracles;
mod paths;
#[warn(missing_docs)]
mod problem;
mod profile;
mod shrinking;
mod sources;
mod stages;
#[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "the library only stores one"))]
mod statement;
mod stored;
mod time;
mod verdict;
mod worker;

#[cfg(feature = "puzzles")]
mod puzzles;

#[cfg(feature = "cli")]
mod audit;
mod background;
#[cfg(feature = "cli")]
mod cache;
#[cfg(feature = "cli")]
mod commands;
#[cfg(feature = "cli")]
mod cross;
#[cfg(feature = "cli")]
mod diagnose;
#[cfg(feature = "cli")]
mod draft;
#[cfg(feature = "cli")]
mod draft_mark;
#[cfg(feature = "cli")]
mod formatted;
#[cfg(feature = "cli")]
mod lazy_build;
#[cfg(feature = "cli")]
mod loaders;
#[cfg(feature = "cli")]
mod mutation;
#[cfg(feature = "cli")]
mod own;
#[cfg(feature = "cli")]
mod pairing;
#[cfg(feature = "cli")]
mod panel;
#[cfg(feature = "cli")]
mod reports;
#[cfg(feature = "cli")]
mod slow;
#[cfg(feature = "cli")]
mod spec;
#[cfg(feature = "cli")]
mod values;
#[cfg(feature = "cli")]
mod words;

pub use library::{
    Borrowed, Borrowing, Cases, Failure, Holds, Label, Mismatch, Passed, Steps, Test, same,
};
pub use problem::{Problem, Relations};
pub use twinfall_core::choice::{Choices, Float, Integer, Size};
pub use twinfall_core::shrink::Shrinker;
pub use twinfall_core::text::InputError;

/// What the binary, the fuzz targets, the benchmarks and the tests use. It may change in any release.
#[doc(hidden)]
pub mod internal {
    #[cfg(feature = "cli")]
    pub use crate::commands::main;
    #[cfg(feature = "puzzles")]
    pub use crate::puzzles::{
        Builtin, Engine, Puzzle, ball::Ball, find, fuzz, mineral::Mineral, tetris::Tetris,
    };

    pub use crate::sources::{Seeding, Sizes};
}

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct LibraryPage;
