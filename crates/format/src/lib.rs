//! Formats of a problem's inputs: it parses, prints and checks them, and makes and shrinks inputs
//! within them. It also learns a format from samples and from a validator.
//! It starts no process and reads no clock, so the same call always gives the same result.
//!
//! This crate is a part of `twinfall`, and may change in any release.

mod bounds;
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
mod read;
mod recipe;
mod shrink;
mod sorts;
mod state;
mod statement;
mod stock;
mod syntax;
mod template;
mod value;
mod vary;

pub use constants::constants_in;
pub use edits::lexer::HUGE_BYTES;
pub use edits::plain::shrink_plain;
pub use extent::Extent;
pub use format::{Case, Format};
pub use generate::{CaseSpec, Enumeration, INPUT_CAP, Step};
pub use infer::answers::{Answers, EVIDENCE, counts_answers};
pub use infer::{
    Assumption, Evidence, Guess, Leap, MOSTLY_REJECTED, Need, Reference, ShrinkPlan, Validator,
    learn_from_validator,
};
pub use recipe::{Recipe, Recipes, Scale, ScaledQuantity};
pub use statement::{Translation, translate};
pub use syntax::{At, FormatError};
