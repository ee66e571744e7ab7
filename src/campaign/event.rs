//! What a run tells its reporters.

use super::{Plan, Summary, Tally};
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
    Shrinking {
        bytes: usize,
        calls: u64,
    },
    Warning(String),
    Finished(&'a Summary),
}
