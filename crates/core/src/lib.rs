//! What every layer of twinfall shares: choices, the shrink driver, errors and run policies.
//!
//! This crate is internal to `twinfall`. Only the items that `twinfall` exports are stable.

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

/// Drops a log message. This stands in for `tracing::info` when the feature `log` is off, so that
/// the library needs no logging crates.
#[cfg(not(feature = "log"))]
#[macro_export]
macro_rules! log {
    ($($words:tt)*) => {
        _ = format_args!($($words)*)
    };
}
