//! What a run tells its reporters.

use super::{Plan, Summary, Tally};
use crate::verdict::Failure;
use std::time::Duration;

pub trait Reporter {
    fn report(&mut self, event: &Event<'_>);
}

/// Reports nothing.
impl Reporter for () {
    fn report(&mut self, _: &Event<'_>) {}
}

pub enum Event<'a> {
    /// `resumed` counts the cases that a checkpoint already has.
    Started {
        problem: &'a str,
        candidate: &'a str,
        plan: &'a Plan,
        resumed: u64,
    },
    Searching {
        tally: &'a Tally,
        elapsed: Duration,
    },
    /// `best` may not be confirmed yet. With no `calls`, it is a new failure.
    Shrinking {
        best: &'a Failure,
        is_suspect: bool,
        calls: u64,
    },
    /// A suspect is kept, and the search goes on.
    Suspected(&'a Failure),
    Warning(String),
    Finished(&'a Summary),
}
