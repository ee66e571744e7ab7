//! Learns a format from samples, and from what the problem's programs say of other inputs.
//!
//! An *outline* is a layout with the kind of each name. A *sketch* adds ranges, patterns and rules,
//! and prints as a format. Each rule starts as a *hypothesis*: a line of format that holds in all samples.
//! Without a validator, chance decides which to keep (`guess`). With one, it is asked (`probe`).

pub mod answers;
mod assume;
mod brackets;
mod catalog;
mod chance;
mod evidence;
mod guess;
mod hypothesis;
mod layouts;
mod naming;
mod outline;
mod patterns;
mod probe;
mod rivals;
mod shrinking;
mod sketch;
#[cfg(test)]
mod tests;
mod words;

pub use assume::{Assumption, Leap, Need};
pub use evidence::Evidence;
pub use guess::Guess;
pub use probe::{MOSTLY_REJECTED, Validator, learn_from_validator};
pub use rivals::Reference;
pub use shrinking::ShrinkPlan;
