//! Shapes of a list of integers.

use super::numbers::{scattered, shuffle, uniform};
use crate::interval::Interval;
use crate::number::Number::{self, Int};
use foldhash::HashSet;
use twinfall_core::choice::Choices;

/// Draws one value of the list.
pub type One<'a> = dyn FnMut(&mut Choices<'_>) -> Number + 'a;

/// A range with at most this many values for each that is wanted is listed whole.
pub const TIGHT: usize = 4;

pub fn shaped(
    choices: &mut Choices<'_>,
    count: usize,
    range: &Interval,
    one: &mut One<'_>,
) -> Vec<Number> {
    let mut some =
        |choices: &mut Choices<'_>, count| Vec::from_iter((0..count).map(|_| one(choices)));
    let mut list = match choices.below(8) {
        0 => vec![some(choices, 1).remove(0); count],
        1 => {
            let kinds = choices.pick(&[2, 2, 3, 4, count.isqrt() + 1]);
            let pool = some(choices, kinds);
            (0..count).map(|_| choices.pick(&pool)).collect()
        }
        2 => {
            let period = choices.pick(&[2, 2, 3, count.isqrt() + 1]);
            let pool = if choices.chance(1, 3) {
                vec![range.low.clone(), range.high.clone()]
            } else {
                some(choices, period)
            };
            return pool.into_iter().cycle().take(count).collect();
        }
        3 => {
            let (pair, odd) = (some(choices, 2), choices.below(count));
            let odd = choices.pick(&[0, count - 1, odd]);
            return (0..count).map(|at| pair[usize::from(at == odd)].clone()).collect();
        }
        4 => progression(choices, count, range),
        5 if range.count() >= count => distinct(choices, count, range, one)[..count].into(),
        _ => some(choices, count),
    };
    arrange(choices, &mut list);
    list
}

/// Values in equal steps, as far as the range allows.
fn progression(choices: &mut Choices<'_>, count: usize, range: &Interval) -> Vec<Number> {
    let widest =
        (&range.high - &range.low).divide(&(count.max(2) - 1).into()).unwrap_or(Int(1)).max(Int(1));
    let any = uniform(choices, &Interval { low: Int(1), high: widest.clone() });
    let step = choices.pick(&[Int(1), Int(1), widest, any]);
    let last_start =
        (&range.high - &(&step * &count.saturating_sub(1).into())).max(range.low.clone());
    let start = choices.pick(&[
        range.low.clone(),
        range.nearest(Int(1)).min(last_start.clone()),
        last_start,
    ]);
    (0..count).map(|at| range.nearest(&start + &(&step * &at.into()))).collect()
}

/// Puts items in one of the orders that are hard for programs.
pub fn arrange<T: Ord>(choices: &mut Choices<'_>, items: &mut [T]) {
    let (count, order) = (items.len(), choices.below(10));
    if order < 3 || count < 2 {
        return shuffle(choices, items);
    }
    items.sort_unstable();
    match order {
        3..=6 => {}
        7 => {
            let swaps = scattered(choices, count.isqrt());
            (0..swaps).for_each(|_| items.swap(choices.below(count), choices.below(count)));
        }
        8 => items.rotate_left(choices.pick(&[1, count / 2])),
        _ if choices.chance(1, 2) => {
            // A mountain: every other item goes to the far side.
            (0..count / 2).step_by(2).for_each(|at| items.swap(at, count - 1 - at));
            items[..count / 2].sort_unstable();
            items[count / 2..].sort_unstable_by(|a, b| b.cmp(a));
        }
        // A zigzag between the least and the greatest.
        _ => (1..count / 2).step_by(2).for_each(|at| items.swap(at, count - 1 - at)),
    }
    if choices.chance(1, 2) {
        items.reverse();
    }
}

/// At least `count` different values, or all that the range has. Those of a tight range are all there.
pub fn distinct(
    choices: &mut Choices<'_>,
    count: usize,
    range: &Interval,
    one: &mut One<'_>,
) -> Vec<Number> {
    let size = range.count();
    if size <= TIGHT * count {
        let mut all: Vec<_> = (0..size).map(|at| &range.low + &at.into()).collect();
        match choices.below(4) {
            0 => {}
            1 => all.reverse(),
            _ => shuffle(choices, &mut all),
        }
        return all;
    } else if choices.chance(1, 4) {
        return progression(choices, count, range);
    }
    let (mut seen, mut list, mut repeats) = (HashSet::default(), Vec::with_capacity(count), 0);
    while list.len() < count {
        // A way of drawing that has few values gives way to a uniform one.
        let value = if repeats < 8 { one(choices) } else { uniform(choices, range) };
        if seen.insert(value.clone()) {
            list.push(value);
        } else {
            repeats += 1;
        }
    }
    list
}
