//! Case types, validity and naive engines for twinfall's puzzles.
//!
//! Each engine reads like its statement and shares no logic with a fast engine, so that one
//! mistake cannot hide in both. Never optimize this crate.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

pub mod ball;
mod grid;
pub mod mineral;
pub mod tetris;

pub use grid::{EMPTY, Grid};
