//! What every layer of twinfall shares: choices, the shrink driver, and the words for errors and runs.
//!
//! This crate is a part of `twinfall`. Only what that crate exports is kept from release to release.

pub mod choice;
pub mod cost;
pub mod error;
pub mod interrupt;
pub mod notices;
pub mod policy;
pub mod shrink;
pub mod text;
pub mod variables;
