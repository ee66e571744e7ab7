//! Formats of a problem's inputs: it parses, prints and checks them, and makes and shrinks inputs
//! within them. It also infers layouts and rules from samples.
//! It starts no process and reads no clock, so the same call always gives the same result.
//!
//! This crate is a part of `twinfall`, and may change in any release.

mod check;
mod constants;
mod edits;
mod evaluate;
mod extent;
mod fold;
mod format;
mod generate;
mod grammar;
mod infer;
mod interval;
mod model;
mod narrow;
mod number;
mod pattern;
mod place;
mod primes;
mod read;
mod shrink;
mod state;
mod statement;
mod syntax;
mod value;

pub use constants::constants_in;
pub use edits::lexer::HUGE_BYTES;
pub use extent::Extent;
pub use format::{Case, Format};
pub use generate::{Aim, Enumeration, INPUT_CAP, Step};
pub use infer::answers::{Answers, EVIDENCE, counts_answers};
pub use infer::structure::{Evidence, Structure};
pub use statement::{Translation, translate};
pub use syntax::{At, FormatError};
