//! Makes the mutants of a source in C, C++, Java or Python. A mutant is the source with one small
//! edit within one line, such as `<=` in place of `<`.
//!
//! A [`Source`] lists the [`Site`]s that can be edited, and makes their [`Mutant`]s. A [`Schema`] is
//! one program that holds many mutants, and chooses among them when it starts. It can also run the
//! original and say which sites were reached, which gives a [`Trace`].
//!
//! ```
//! use twinfall_mutants::{Language, Source};
//!
//! let source = Source::parse("n = int(input())\nprint(n < 5)\n", Language::Python).unwrap();
//! let mutants = source.mutants(&|_site| true);
//! assert!(mutants.iter().any(|it| source.edited_line(it) == "print(n <= 5)"));
//! ```
//!
//! This crate starts no process. It is a part of `twinfall`, and may change in any release.

mod budget;
mod expression;
mod language;
mod macros;
mod mutant;
mod paths;
mod schema;
mod site;
mod slips;
mod source;
mod trace;
mod variables;
mod walk;

pub use budget::Budget;
pub use language::Language;
pub use mutant::{Mutant, Slip};
pub use paths::outside_paths;
pub use schema::{Schema, Selector};
pub use site::{Role, Site};
pub use source::Source;
pub use trace::{Mark, Trace};

/// A range of a source's bytes.
pub type Span = std::ops::Range<usize>;
