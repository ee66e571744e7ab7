//! Generates valid inputs by construction, from a format's model.
//!
//! The builder walks the layout, and works out the range that the rules leave for each word. A
//! `Strategy` then chooses a value within that range:
//!
//! - `random` draws it, with the shapes in `shapes`, or follows a recipe.
//! - `enumerate` tries every value in turn.
//! - `mend` stays as near as it can to an earlier input.

mod builder;
mod bytes;
mod enumerate;
mod mend;
mod partial;
mod random;
mod repair;
pub mod selection;
pub mod shapes;

pub use builder::{AttemptLimits, Generated};
pub use bytes::least_bytes;
pub use enumerate::{Enumeration, Step};
pub use mend::{Override, mend};
pub use random::{CaseSpec, follow_recipe, generate};

/// Sizes are lowered so that an input has at most about this many bytes.
pub const INPUT_CAP: usize = 16 << 20;
