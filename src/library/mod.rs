//! The pipeline for a user's own Rust functions, inside a `#[test]`.

mod adapter;
mod cases;
mod failure;
mod source;
mod test;

pub use cases::Cases;
pub use failure::Failure;
pub use test::{Passed, Test};
