//! Holds solutions against a problem's own tests, and says what those miss.

mod export;
mod standing;

pub use export::export;
pub use standing::{Standing, TestSet};

use std::path::PathBuf;
use std::time::Duration;

/// What `twinfall audit` has found, apart from its searches.
#[derive(Default)]
pub struct Audit {
    pub problem: String,
    pub tests: usize,
    /// `None` where each language has its own.
    pub time_limit: Option<Duration>,
    pub solutions: Vec<Row>,
    /// The tests that a validator rejects, each with the objection.
    pub invalid_tests: Vec<(String, String)>,
    /// `None` if no format is known that fits the tests.
    pub unreached_bounds: Option<Vec<String>>,
    pub left_out: Vec<String>,
    /// Each input's file, with the solutions that it breaks.
    pub exported: Vec<(PathBuf, Vec<String>)>,
}

pub struct Row {
    pub name: String,
    /// The word for its claim.
    pub expected: String,
    pub standing: Standing,
}
