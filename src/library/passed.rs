//! What a pass has covered.

use crate::engine::Tally;
use std::fmt;

/// What a [`Test`](crate::Test) that passed has done. It prints as a few lines.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Passed {
    /// How many cases the search judged.
    pub cases: u64,
    /// How many more it made that were not valid.
    pub rejected: u64,
    /// The labels, in the order in which they were added.
    pub labels: Vec<Label>,
}

/// How often a [label](crate::Cases::label) came up.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Label {
    /// The name that the label was given.
    pub name: String,
    /// How many of the judged cases had it.
    pub cases: u64,
    /// Their share, from 0 to 1.
    pub share: f64,
}

impl Passed {
    pub(super) fn new(tally: &Tally, labels: &[String]) -> Self {
        let label = |(number, name): (usize, &String)| {
            let cases = tally.situations.get(number).copied().unwrap_or(0);
            Label { name: name.clone(), cases, share: cases as f64 / tally.cases.max(1) as f64 }
        };
        let labels = labels.iter().enumerate().map(label).collect();
        Self { cases: tally.cases, rejected: tally.invalid, labels }
    }
}

impl fmt::Display for Passed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} cases passed", self.cases)?;
        if self.rejected > 0 {
            write!(f, ", and {} more were not valid", self.rejected)?;
        }
        self.labels.iter().try_for_each(|Label { name, cases, share }| {
            write!(f, "\n{:7.2}% {name} ({cases})", 100.0 * share)
        })
    }
}
