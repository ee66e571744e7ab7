//! The bodies of the cargo-fuzz targets. They only detect: libFuzzer's panic hook aborts, so
//! shrinking is left to `shrink --artifact`.

pub mod encoding;
pub mod mutate;
mod parsers;
mod target;
#[cfg(test)]
mod tests;

pub use parsers::check_parsers;
pub use target::{Target, show};
