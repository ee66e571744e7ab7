//! The choices that made a case, with enough of their structure to shrink them.

use super::Span;
use std::ops::Range;

/// A value with the choices that made it.
pub struct Drawn<T> {
    pub value: T,
    pub recording: Recording,
}

#[derive(Clone, Debug, Default)]
pub struct Recording {
    pub values: Vec<u64>,
    /// For each value, the integers that it chose from, if it is an integer.
    pub integers: Vec<Option<Span>>,
    /// The elements of each list, outer lists first.
    pub lists: Vec<Vec<Range<usize>>>,
    /// The parts that were made by [`Choices::nested`](super::Choices::nested), outer ones first.
    pub nests: Vec<Range<usize>>,
}

impl Recording {
    pub fn integer(&self, at: usize) -> Option<i128> {
        Some(self.integers.get(at).copied()??.value(self.values[at]))
    }
}
