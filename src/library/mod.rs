//! The pipeline for a user's own Rust functions, inside a `#[test]`.

mod cases;
mod failure;
mod subject;
mod test;
mod worker;

pub use cases::Cases;
pub use failure::Failure;
pub use test::{Passed, Test};
