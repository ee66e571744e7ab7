//! What judging one case can give.

use std::fmt;
use std::sync::Arc;
use twinfall_core::variables::Variables;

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

/// What the candidate's output was held against.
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

#[derive(Clone, Debug)]
pub enum Judgement {
    Pass(Check),
    Fail(Box<Failure>),
    /// The problem does not allow the case.
    Invalid,
    /// Nothing could tell the right answer.
    Unjudged,
    /// Its generator gave up this turn, so there was no case.
    Skipped,
    /// The source has no case at this index or at any later one.
    Ended,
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

/// One judged case of a search.
#[derive(Clone, Debug)]
pub struct Judged {
    pub judgement: Judgement,
    pub situations: u64,
    /// `None` unless a program ran.
    pub is_warm: Option<bool>,
    /// A hash of the input, where its source may repeat itself.
    pub digest: Option<u64>,
}

impl From<Judgement> for Judged {
    fn from(judgement: Judgement) -> Self {
        Self { judgement, situations: 0, is_warm: None, digest: None }
    }
}

#[derive(Clone, Debug)]
pub struct Failure {
    pub verdict: Verdict,
    /// The panic's place, the signal or the exit status; empty for other verdicts.
    pub site: String,
    pub check: Check,
    /// Shared, since a failure is copied at each stage and its input may be huge.
    pub input: Arc<Vec<u8>>,
    /// `None` when nothing knows the right answer.
    pub expected: Option<Vec<u8>>,
    pub actual: Vec<u8>,
    /// What happened, and hints: one sentence each.
    pub notes: Vec<String>,
    /// The end of a program's standard error.
    pub stderr: Vec<u8>,
    /// The run took its thread or its process down with it.
    pub is_fatal: bool,
    /// The variables that twinfall set and that the candidate reads.
    pub variables: Variables,
    /// Only a warm runner has seen it, so it must not be reported yet.
    pub is_unconfirmed: bool,
    /// The call of a user's generator that made the input, as it was before shrinking.
    pub generator_call: Option<String>,
    /// If twinfall made the input to explore, its index among those.
    pub explored: Option<u64>,
}

impl Failure {
    pub fn new(verdict: Verdict, check: Check, input: Vec<u8>) -> Self {
        let (site, actual, notes, stderr, is_fatal, variables) = Default::default();
        Self {
            verdict,
            site,
            check,
            input: Arc::new(input),
            expected: None,
            actual,
            notes,
            stderr,
            is_fatal,
            variables,
            is_unconfirmed: false,
            generator_call: None,
            explored: None,
        }
    }

    /// The same failure, with another's record of how its input was made.
    pub fn made_like(self, first: &Self) -> Self {
        Self { generator_call: first.generator_call.clone(), explored: first.explored, ..self }
    }

    /// Whether two failures look like one bug. Each shrinking step must be like the one before.
    pub fn is_like(&self, other: &Self) -> bool {
        self.verdict == other.verdict && self.site == other.site
    }

    /// The answer to judge the input with again. Without a reference, there is no other.
    pub fn own_answer(&self) -> Option<&[u8]> {
        self.expected.as_deref().filter(|_| {
            matches!(self.check, Check::SavedAnswer | Check::Checker | Check::Interactor)
        })
    }

    pub fn heap_bytes(&self) -> usize {
        let expected = self.expected.as_ref().map_or(0, Vec::len);
        self.input.len() + expected + self.actual.len() + self.stderr.len()
    }
}

/// A case is new to the reference.
pub struct Novelty {
    pub is_trusted: bool,
    /// Says so, and why the reference is trusted or not.
    pub remark: String,
}
