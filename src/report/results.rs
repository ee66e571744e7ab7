//! What the reports of a whole command are rendered from.

use crate::audit::Audit;
use crate::campaign::Summary;
use crate::profile::Slowest;
use std::fmt;
use twinfall_core::error::Error;

pub const SHOULD_HAVE_FAILED: &str = "It is marked as rejected, so it should have failed.";

#[derive(Default)]
pub struct Results {
    pub summaries: Vec<Summary>,
    /// The errors that belong to no run, such as one solution of many that does not compile.
    pub errors: Vec<String>,
    pub audit: Option<Audit>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Pass,
    Fail,
    Error,
    Interrupted,
}

impl Outcome {
    pub fn of(summary: &Summary) -> Self {
        match (&summary.error, summary.findings.len()) {
            (_, 1..) => Self::Fail,
            (None, 0) => Self::Pass,
            (Some(Error::Interrupted), 0) => Self::Interrupted,
            (Some(_), 0) => Self::Error,
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Pass => "PASS",
            Self::Fail => "FAIL",
            Self::Error => "ERROR",
            Self::Interrupted => "INTERRUPTED",
        })
    }
}

/// A run's result in a word or two: its verdict, if it has one.
pub fn result_of(summary: &Summary) -> String {
    let without_failure = match (&summary.error, &summary.suspects[..]) {
        (Some(_), _) => "error",
        (None, []) => "pass",
        (None, _) => "pass, suspect",
    };
    summary.findings.first().map_or(without_failure.into(), |it| it.failure.verdict.to_string())
}

pub fn has_wrongly_passed(summary: &Summary) -> bool {
    summary.is_expected_to_fail && summary.findings.is_empty() && summary.error.is_none()
}

/// The slowest input of a run in which nothing has failed.
pub fn slowest_pass(summary: &Summary) -> Option<&Slowest> {
    summary.slowest.as_ref().filter(|_| summary.findings.is_empty() && summary.suspects.is_empty())
}

/// What ended the run early and on which input, as safe text.
pub fn describe_error(summary: &Summary) -> Option<String> {
    let error = summary.error.as_ref()?.to_string();
    Some(super::shown(error.trim_end().as_bytes()) + "\n" + &locate_error(summary))
}

/// The case on which the run ended early, as safe text.
pub fn locate_error(summary: &Summary) -> String {
    let mut text = String::new();
    if let Some(Error::Blame(blame)) = &summary.error {
        if let (Some(seeding), Some(index)) = (summary.seeding, blame.index) {
            text += &format!("It happened at case {index} of seed {}.\n", seeding.seed);
        }
        if let Some(input) = &blame.input {
            text += &format!("\nInput\n{}", super::text::excerpt(input, 0));
        }
    }
    if let Some(path) = &summary.error_path {
        text += &format!("\nThe input is in {}\n", path.display());
    }
    super::shown(text.as_bytes())
}
