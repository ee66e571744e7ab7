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

/// Writes a line of the log that `-v` shows.
#[cfg(feature = "log")]
pub use tracing::info as log;

/// A test has no log, so it does without the crates for one.
#[cfg(not(feature = "log"))]
#[macro_export]
macro_rules! log {
    ($($words:tt)*) => {
        _ = format_args!($($words)*)
    };
}
