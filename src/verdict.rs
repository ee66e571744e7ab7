//! The ways in which a candidate can go wrong, and what its output can be checked against.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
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
        f.write_str(match self {
            Self::WrongAnswer => "wrong-answer",
            Self::RuntimeError => "runtime-error",
            Self::TimeLimit => "time-limit",
            Self::MemoryLimit => "memory-limit",
            Self::OutputLimit => "output-limit",
            Self::Flaky => "flaky",
        })
    }
}

/// What the candidate's output was checked against.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Check {
    Reference,
    /// The candidate's own answers to related cases.
    Relation,
    /// A puzzle's fast engine, when an outside program is the candidate.
    FastEngine,
    /// The `.out` file of a saved case.
    SavedAnswer,
    Checker,
    Interactor,
    /// Nothing: the program only had to end cleanly and within its limits.
    Limits,
}

impl Check {
    /// Its name in the JSON report.
    pub fn name(self) -> &'static str {
        match self {
            Self::Reference => "reference",
            Self::Relation => "relation",
            Self::FastEngine => "fast-engine",
            Self::SavedAnswer => "saved-answer",
            Self::Checker => "checker",
            Self::Interactor => "interactor",
            Self::Limits => "limits",
        }
    }

    /// Completes "checked ...".
    pub fn describe(self) -> &'static str {
        match self {
            Self::Reference => "against the reference",
            Self::Relation => "by relations",
            Self::FastEngine => "against the fast engine",
            Self::SavedAnswer => "against the saved answer",
            Self::Checker => "by the checker",
            Self::Interactor => "by the interactor",
            Self::Limits => "for crashes and limits only",
        }
    }
}
