//! Learns a format from samples, and from what the problem's programs say about other inputs.
//!
//! First `layouts` finds the layout, and `schema` gives each variable a name and a kind. Then
//! `catalog` proposes hypotheses, which are rules that the problem may have, and those that a
//! sample breaks are dropped. With a validator, `probe` asks it which of the rest are real. Without
//! one, `guess` keeps those that are unlikely to hold by coincidence.

mod ambiguity;
pub mod answers;
mod assume;
mod brackets;
mod catalog;
mod fit;
mod guess;
mod hypothesis;
mod inputs;
mod layouts;
mod learned;
mod naming;
mod narrowest;
mod patterns;
mod precondition;
mod probe;
mod renaming;
mod schema;
mod shrinking;
mod significance;
mod words;

pub use ambiguity::Reference;
pub use assume::{Assumption, Risk};
pub use fit::have_other_layouts;
pub use guess::Guess;
pub use inputs::KnownInputs;
pub use precondition::Precondition;
pub use probe::{Validator, ValidatorFormat, guessed_rules, learn_from_validator};
pub use renaming::Renaming;
pub use shrinking::ShrinkPlan;
