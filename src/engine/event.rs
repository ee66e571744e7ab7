//! What a run tells its reporters.

use super::{Plan, Summary};
use crate::evidence::Evidence;
use std::time::Duration;

pub trait Reporter {
    fn report(&mut self, event: &Event<'_>);

    fn warn(&mut self, warning: &str) {
        self.report(&Event::Warning(warning));
    }
}

/// Reports nothing.
impl Reporter for () {
    fn report(&mut self, _: &Event<'_>) {}
}

pub enum Event<'a> {
    /// A solution starts the test with this number, of `tests` that the problem has.
    Testing {
        candidate: &'a str,
        number: usize,
        tests: usize,
    },
    /// The summary already has counts if the campaign was resumed.
    Started {
        summary: &'a Summary,
        plan: &'a Plan,
    },
    Searching {
        cases: u64,
        elapsed: Duration,
    },
    /// `best` may not be confirmed yet. `calls` is 0 when the shrinking of another case begins.
    Shrinking {
        best: &'a Evidence,
        calls: u64,
    },
    /// A suspect is kept, and the search goes on.
    Suspected(&'a Evidence),
    Note(&'a str),
    Warning(&'a str),
    /// The search is over, and its findings are about to be diagnosed.
    Found(&'a Summary),
    /// Says what the diagnosis is doing, such as `testing a fix of line 8`.
    Diagnosing(&'a str),
    Finished(&'a Summary),
}
