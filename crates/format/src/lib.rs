//! Formats of a problem's inputs: it parses, prints and checks them, and makes and shrinks inputs
//! within them. It also infers layouts and rules from samples.
//! It starts no process and reads no clock, so the same call always gives the same result.
//!
//! This crate is a part of `twinfall`, and may change in any release.

mod answers;
mod check;
mod cut;
mod document;
mod edit;
mod editor;
mod evaluate;
mod extent;
mod format;
mod generate;
mod graph;
mod group_rules;
mod grammar;
mod interval;
mod layout;
mod learn;
mod letters;
mod lexer;
mod model;
mod narrow;
mod number;
mod pairs;
mod partial;
mod passes;
mod pattern;
mod property;
mod read;
mod reader;
mod relations;
mod reroll;
mod rules;
mod shrink;
mod spelling;
mod state;
mod structure;
mod syntax;
mod value;
mod value_rules;
#[cfg(test)]
mod tests;

pub use answers::{Answers, EVIDENCE, counts_answers};
pub use extent::Extent;
pub use format::{Case, Format};
pub use generate::{Aim, Enumeration, INPUT_CAP, Step};
pub use lexer::HUGE_BYTES;
pub use structure::{Evidence, Structure};
pub use syntax::{At, FormatError};
