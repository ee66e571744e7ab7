//! Tests a user's own Rust functions, inside a `#[test]`.

mod adapter;
mod borrowed;
mod cases;
mod child;
mod difference;
mod failure;
mod passed;
mod property;
mod recorded;
mod source;
mod steps;
mod test;

pub use borrowed::{Borrowed, Borrowing};
pub use cases::Cases;
pub use failure::Failure;
pub use passed::{Label, Passed};
pub use property::{Holds, Mismatch, same};
pub use steps::Steps;
pub use test::Test;
