//! Works with formats, which describe a problem's valid inputs by a layout and rules.
//!
//! This crate parses and prints formats, validates inputs, and generates and shrinks inputs within
//! a format. It also learns a format from samples or from a validator. It starts no process and
//! reads no clock, so the same call always gives the same result.
//!
//! This crate is a part of `twinfall`, and may change in any release.

mod bounds;
mod check;
mod constants;
mod cursor;
mod edits;
mod evaluate;
mod fold;
mod format;
mod generate;
mod grammar;
mod indices;
mod infer;
mod interval;
mod maxima;
mod model;
mod named_values;
mod narrow;
mod number;
mod pattern;
mod ranges;
mod read;
mod reads;
mod recipe;
mod shrink;
mod sorts;
mod split;
mod state;
mod step;
mod stock;
mod symmetry;
mod syntax;
mod template;
mod value;
mod vary;

pub use constants::constants_in;
pub use edits::lexer::HUGE_BYTES;
pub use format::{Case, Format};
pub use generate::{CaseSpec, Enumeration, INPUT_CAP, Step};
pub use infer::answers::{Answers, MIN_ANSWERS, counts_answers, is_garbage};
pub use infer::{
    Assumption, Guess, KnownInputs, Precondition, Reference, Renaming, Risk, ShrinkPlan, Validator,
    ValidatorFormat, guessed_rules, have_other_layouts, learn_from_validator,
};
pub use maxima::Maxima;
pub use named_values::NamedValues;
pub use reads::{Read, reads_in};
pub use recipe::{Copies, MAX_CHANGED_BYTES, Recipe, Recipes, Scale, ScaledQuantity};
pub use shrink::{Failures, Starts, Validity, shrink};
pub use split::{TestLayout, Tests};
pub use symmetry::{Image, Symmetry, SymmetryKind};
pub use syntax::{At, FormatError, KEYWORDS, is_reserved, quoted};

// Only the tests use these.
#[doc(hidden)]
pub use {
    edits::graph::Sets,
    edits::lexer::{Spaces, Text},
    number::Number,
};
