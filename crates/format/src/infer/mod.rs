//! Infers a layout and rules from samples.

pub mod answers;
pub mod group_rules;
pub mod learn;
pub mod partial;
pub mod property;
pub mod relations;
pub mod rules;
pub mod structure;
#[cfg(test)]
mod tests;
