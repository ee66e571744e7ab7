//! Infers the layout and the rules of a problem's inputs from samples, and shrinks within them.
//! It starts no process and reads no clock, so the same samples always give the same result.
//!
//! This crate is a part of `twinfall`, and may change in any release.

mod answers;
mod cut;
mod document;
mod edit;
mod editor;
mod graph;
mod group_rules;
mod layout;
mod learn;
mod letters;
mod lexer;
mod partial;
mod passes;
mod property;
mod reader;
mod relations;
mod reroll;
mod rules;
mod spelling;
mod structure;
#[cfg(test)]
mod tests;
mod value_rules;

pub use answers::{Answers, EVIDENCE, counts_answers};
pub use lexer::HUGE_BYTES;
pub use structure::{Evidence, Structure};
