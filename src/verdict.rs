//! What judging one case can give.

use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    WrongAnswer,
    RuntimeError,
    TimeLimit,
    MemoryLimit,
    OutputLimit,
    Flaky,
}

impl Verdict {
    pub fn is_limit(self) -> bool {
        matches!(self, Self::TimeLimit | Self::MemoryLimit | Self::OutputLimit)
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// What the candidate's output was held against.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Check {
    Reference,
    /// The candidate's own answers to related cases.
    Relation,
    /// A puzzle's fast engine, when an outside program is the candidate.
    FastEngine,
    /// The `.out` file of a saved case.
    SavedAnswer,
    Checker,
    /// Nothing: the program only had to end cleanly and within its limits.
    Limits,
}

impl Check {
    /// Completes "checked ...".
    pub fn describe(self) -> &'static str {
        match self {
            Self::Reference => "against the reference",
            Self::Relation => "by relations",
            Self::FastEngine => "against the fast engine",
            Self::SavedAnswer => "against the saved answer",
            Self::Checker => "by the checker",
            Self::Limits => "for crashes and limits only",
        }
    }
}

#[derive(Clone, Debug)]
pub enum Judgement {
    Pass(Check),
    Fail(Box<Failure>),
    /// The problem does not allow the case.
    Invalid,
    /// Nothing could tell the right answer.
    Unjudged,
}

impl Judgement {
    pub fn failure(self) -> Option<Failure> {
        match self {
            Self::Fail(failure) => Some(*failure),
            _ => None,
        }
    }
}

impl From<Failure> for Judgement {
    fn from(failure: Failure) -> Self {
        Self::Fail(Box::new(failure))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Failure {
    pub verdict: Verdict,
    /// The panic's place, the signal or the exit status; empty for other verdicts.
    pub site: String,
    pub check: Check,
    #[serde(with = "crate::text::bytes")]
    pub input: Vec<u8>,
    /// `None` when nothing knows the right answer.
    #[serde(with = "crate::text::bytes::optional")]
    pub expected: Option<Vec<u8>>,
    #[serde(with = "crate::text::bytes")]
    pub actual: Vec<u8>,
    /// What happened, and hints: one sentence each.
    pub notes: Vec<String>,
    /// The end of a program's standard error.
    #[serde(with = "crate::text::bytes")]
    pub stderr: Vec<u8>,
    /// The run took its thread or its process down with it.
    pub is_fatal: bool,
    /// The hash seed that Python ran with.
    pub hash_seed: Option<u32>,
    /// Only a warm runner has seen it, so it must not be reported yet.
    #[serde(skip)]
    pub is_unconfirmed: bool,
}

impl Failure {
    pub fn new(verdict: Verdict, check: Check, input: Vec<u8>) -> Self {
        let (site, actual, notes, stderr, is_fatal, hash_seed) = Default::default();
        Self {
            verdict,
            site,
            check,
            input,
            expected: None,
            actual,
            notes,
            stderr,
            is_fatal,
            hash_seed,
            is_unconfirmed: false,
        }
    }

    /// Whether two failures look like one bug. Shrinking keeps this.
    pub fn is_like(&self, other: &Self) -> bool {
        self.verdict == other.verdict && self.site == other.site
    }

    pub fn heap_bytes(&self) -> usize {
        let expected = self.expected.as_ref().map_or(0, Vec::len);
        self.input.len() + expected + self.actual.len() + self.stderr.len()
    }
}
