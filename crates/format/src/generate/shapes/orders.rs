//! The orders of a list's values, and of rows and labels.

use super::numbers::log_uniform_count;
use super::{Shape, shape};
use crate::number::Number;
use twinfall_core::choice::Choices;

type Build = fn(&mut Choices<'_>, &mut [Number]);

pub const ORDERS: &[Shape<Build>] = &[
    shape(0, "", |_, _| {}),
    shape(40, "is sorted", |_, it| it.sort_unstable()),
    shape(40, "is sorted backwards", |_, it| sorted(it).reverse()),
    shape(1, "defeats a quicksort whose pivot is the middle element", |_, it| {
        against_middle_pivot(sorted(it), 0);
    }),
    shape(1, "defeats a quicksort whose pivot is the median of three", |_, it| {
        against_median_pivot(sorted(it));
    }),
    shape(5, "rises and then falls", |_, it| mountain(sorted(it))),
    shape(1, "defeats a quicksort whose pivot is the later middle element", |_, it| {
        against_middle_pivot(sorted(it), 1);
    }),
    shape(10, "has its least and greatest values in turns", |_, it| {
        let count = it.len();
        permute(sorted(it), |at| if at % 2 == 0 { at / 2 } else { count - 1 - at / 2 });
    }),
    shape(5, "falls and then rises", |_, it| {
        sorted(it).reverse();
        mountain(it);
    }),
    shape(10, "is sorted but for its least value, which comes last", |_, it| rotate(it, 1)),
    shape(60, "is shuffled", shuffle),
    shape(20, "is sorted but for a few swaps", |choices, it| {
        let count = sorted(it).len();
        for _ in 0..log_uniform_count(choices, count.isqrt()) {
            it.swap(choices.below(count), choices.below(count));
        }
    }),
    shape(10, "is sorted, with its halves exchanged", |_, it| rotate(it, it.len() / 2)),
];

/// The orders of items that cannot be compared.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reorder {
    Keep,
    Reverse,
    Shuffle,
}

pub const ROW_ORDERS: &[Shape<Reorder>] = &[
    shape(4, "", Reorder::Keep),
    shape(2, "has its rows reversed", Reorder::Reverse),
    shape(3, "has its rows shuffled", Reorder::Shuffle),
];

impl Reorder {
    pub fn apply<T>(self, choices: &mut Choices<'_>, items: &mut [T]) {
        match self {
            Self::Keep => {}
            Self::Reverse => items.reverse(),
            Self::Shuffle => shuffle(choices, items),
        }
    }
}

pub fn shuffle<T>(choices: &mut Choices<'_>, items: &mut [T]) {
    (1..items.len()).rev().for_each(|at| items.swap(at, choices.below(at + 1)));
}

fn sorted(values: &mut [Number]) -> &mut [Number] {
    values.sort_unstable();
    values
}

/// Sorts the values, and moves the least `count` of them to the end.
fn rotate(values: &mut [Number], count: usize) {
    let count = count.min(values.len());
    sorted(values).rotate_left(count);
}

/// `old_index` says where the value for each index comes from.
fn permute(values: &mut [Number], old_index: impl Fn(usize) -> usize) {
    let old = values.to_vec();
    values.iter_mut().enumerate().for_each(|(at, value)| *value = old[old_index(at)].clone());
}

fn mountain(values: &mut [Number]) {
    let count = values.len();
    permute(values, |at| if 2 * at < count { 2 * at } else { 2 * (count - at) - 1 });
}

/// Puts the greatest value of each prefix in its middle. `rounding` is 1 to round the middle up.
fn against_middle_pivot(values: &mut [Number], rounding: usize) {
    (2..values.len()).for_each(|at| values.swap(at, (at + rounding) / 2));
}

/// Simulates the sort, and gives its first and middle elements the two least values that are left.
/// Hoare's partition then splits off only those two, with one exchange.
fn against_median_pivot(values: &mut [Number]) {
    let count = values.len();
    let (mut indices, sorted) = (Vec::from_iter(0..count), values.to_vec());
    for left in (0..count.saturating_sub(2)).step_by(2) {
        indices.swap(left + 1, (left + count - 1) / 2);
    }
    indices.into_iter().zip(sorted).for_each(|(at, value)| values[at] = value);
}
