//! The choices that made a case, with enough of their structure to shrink them.

use super::Span;
use std::ops::{Range, RangeInclusive};

/// A value with the choices that made it.
pub struct Drawn<T> {
    pub value: T,
    pub recording: Recording,
}

#[derive(Clone, Debug, Default)]
pub struct Recording {
    pub values: Vec<u64>,
    /// For each of `values` that stands for an integer, the span that it was drawn from.
    pub integers: Vec<Option<Span>>,
    /// For each list, outer lists first, the range of `values` that made each of its items.
    pub lists: Vec<Vec<Range<usize>>>,
    /// For each list, the lengths that it may have. Each item beyond the minimum length starts with
    /// a "one more" choice.
    pub lengths: Vec<RangeInclusive<usize>>,
    /// The parts that were made by [`Choices::nested`](super::Choices::nested), outer ones first.
    pub nests: Vec<Range<usize>>,
    /// For each number of more than 64 bits, the range of `values` that holds its 64-bit parts, the
    /// highest part first.
    pub numbers: Vec<Range<usize>>,
    /// Where each float starts.
    pub floats: Vec<usize>,
    /// For each step of a stateful test, the position in `values` of the entry that says how many
    /// choices the step made.
    pub frames: Vec<usize>,
}

impl Recording {
    /// The position and the value of each integer from position `start` on.
    pub fn integers_from(&self, start: usize) -> impl Iterator<Item = (usize, i128)> + Clone {
        (start..self.values.len()).filter_map(|at| Some((at, self.integer(at)?)))
    }

    pub fn integer(&self, at: usize) -> Option<i128> {
        Some(self.integers.get(at).copied()??.value(self.values[at]))
    }
}
