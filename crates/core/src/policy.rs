//! How a case is run: its limits, whether a warm process will do, and its variables.

use crate::variables::Variables;
use std::time::Instant;

/// The settings for running one case. An executor is given a policy with a [`TimeLimit`], and turns
/// that into the exact limits of a run.
#[derive(Clone, Copy, Debug, Default)]
pub struct Policy<Limits = TimeLimit> {
    pub limits: Limits,
    pub start: Start,
    pub variables: Variables,
    /// The end of the search. A slow helper is stopped soon after it.
    pub deadline: Option<Instant>,
    /// The case is from a user's own file, so the helpers were written for it.
    pub is_given: bool,
    /// The caller looks only for a crash or a broken limit, so the oracle need not compute the
    /// answer.
    pub needs_no_answer: bool,
    /// The case is too large for the reference, so only crashes and limits can be checked.
    pub skips_reference: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum TimeLimit {
    /// The limit that the user or the problem gave.
    #[default]
    Stated,
    /// The limit for a shrinking step, which is dropped if it runs far longer than larger failures
    /// did.
    Step,
    /// A few times the quickest run's time, which is enough to recognize an endless loop.
    Short,
    /// 1.5 times the stated limit, since a case that only just misses the limit may pass on replay.
    Long,
}

/// How a program is started, from the quickest way to the surest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Start {
    /// Warm if possible, with no cold run to check the result. The caller must confirm it later.
    Warm,
    /// Warm if possible. Every failure and some of the passes are repeated cold.
    #[default]
    Checked,
    /// A new process for this one case.
    Cold,
    /// Cold, while no other program runs. Only such a run is reliable enough to report.
    Alone,
}

impl Policy {
    /// The policy for a result that will be reported: the stated limit, cold and alone.
    pub fn strict(variables: Variables) -> Self {
        Self { variables, ..Self::new(TimeLimit::Stated, Start::Alone) }
    }

    pub fn with_limits<Limits>(self, limits: Limits) -> Policy<Limits> {
        let Self { start, variables, deadline, is_given, needs_no_answer, skips_reference, .. } =
            self;
        Policy { limits, start, variables, deadline, is_given, needs_no_answer, skips_reference }
    }
}

impl<Limits> Policy<Limits> {
    /// A policy that leaves every variable at its default.
    pub fn new(limits: Limits, start: Start) -> Self {
        Policy::default().with_limits(limits).with_start(start)
    }

    pub fn with_start(self, start: Start) -> Self {
        Self { start, ..self }
    }
}
