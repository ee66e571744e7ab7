//! What a run tells its reporters.

use super::{Hit, Source, Tally};
use crate::error::Error;
use crate::explanation::Explanation;
use crate::matchup::{Candidate, Matchup};
use crate::verdict::Failure;
use std::path::PathBuf;
use std::time::Duration;

pub trait Reporter {
    fn report(&mut self, event: &Event<'_>);
}

/// Reports nothing.
impl Reporter for () {
    fn report(&mut self, _: &Event<'_>) {}
}

pub enum Event<'a> {
    Started { problem: &'a str, candidate: &'a str, plan: &'a super::Plan },
    Searching { tally: &'a Tally, elapsed: Duration },
    Shrinking { bytes: usize, calls: u64 },
    Warning(String),
    Finished(&'a Summary),
}

/// The result of one candidate on one problem.
#[derive(Clone, Debug, Default)]
pub struct Summary {
    pub problem: String,
    pub candidate: Candidate,
    /// `None` when the cases came from files.
    pub source: Option<Source>,
    pub tally: Tally,
    /// The cases from files that ran before the search, and where they failed.
    pub stored_cases: u64,
    pub stored_hits: Vec<(PathBuf, Hit)>,
    pub situation_names: &'static [&'static str],
    /// What an exhaustive search has covered completely.
    pub bound: Option<String>,
    pub findings: Vec<Finding>,
    /// The candidate is known to be wrong.
    pub is_expected_to_fail: bool,
    /// What ended the run, other than its budget or a failure.
    pub error: Option<Error>,
    /// Where the input that caused `error` was saved.
    pub error_path: Option<PathBuf>,
}

impl Summary {
    pub fn new(matchup: &Matchup) -> Self {
        Self {
            problem: matchup.subject.name().into(),
            candidate: matchup.candidate.clone(),
            situation_names: matchup.subject.situation_names(),
            ..Self::default()
        }
    }

    pub fn is_as_expected(&self) -> bool {
        self.findings.is_empty() != self.is_expected_to_fail
    }

    /// Each situation with the number of cases that met it.
    pub fn coverage(&self) -> impl Iterator<Item = (&'static str, u64)> {
        let counts = self.tally.situations.iter().copied().chain(std::iter::repeat(0));
        self.situation_names.iter().copied().zip(counts)
    }
}

/// A failure as it is reported.
#[derive(Clone, Debug)]
pub struct Finding {
    pub failure: Failure,
    pub index: Option<u64>,
    pub original_bytes: usize,
    pub shrink_calls: u64,
    /// Shrinking ran out of its budget, or was interrupted.
    pub cut_short: bool,
    pub explanation: Option<Explanation>,
    /// About the case rather than the failure: one sentence each.
    pub remarks: Vec<String>,
    /// `None` if it could not be saved.
    pub path: Option<PathBuf>,
    /// The smallest failing case that the generator itself made, where validity was only inferred.
    pub generated: Option<Failure>,
    pub generated_path: Option<PathBuf>,
}

impl Finding {
    pub fn unshrunk(Hit { index, failure }: Hit) -> Self {
        Self {
            original_bytes: failure.input.len(),
            failure,
            index,
            shrink_calls: 0,
            cut_short: false,
            explanation: None,
            remarks: Vec::new(),
            path: None,
            generated: None,
            generated_path: None,
        }
    }
}
