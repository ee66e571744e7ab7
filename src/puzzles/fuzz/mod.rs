//! The bodies of the cargo-fuzz targets. They only detect failures. libFuzzer aborts on a panic, so
//! shrinking is left to `shrink --artifact`.

pub mod mutate;
mod parsers;
mod target;
#[cfg(test)]
mod tests;

use super::encoding;
pub use parsers::check_parsers;
pub use target::{Target, show};
