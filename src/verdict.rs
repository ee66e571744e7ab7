//! The ways in which a candidate can go wrong, and what its output can be checked against.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
#[strum(serialize_all = "kebab-case")]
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

/// What the candidate's output was checked against. It prints as its name in the JSON report.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
#[strum(serialize_all = "kebab-case")]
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
