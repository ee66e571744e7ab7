//! Shrinking passes over recorded choices. They suit any generator, so users need not write a
//! shrinker.

mod numbers;

use super::{Shrinker, without};
use crate::choice::{Drawn, Recording};
use std::ops::Range;
use std::rc::Rc;

/// A pass that tries positions one by one stops after this many.
const MAX_POSITIONS: usize = 160;
/// Pairs of steps are deleted only from a case with at most this many steps.
const MAX_PAIRED_STEPS: usize = 48;
/// A recording with more choices than this gets only the cheaper form of each pass.
const LONG_RECORDING: usize = 1000;
/// In a long recording, windows are deleted only at this many positions from its start.
const MAX_WINDOWS_IF_LONG: usize = 48;

type Case<T> = Rc<Drawn<T>>;

/// Runs the generator on edited choices. `None` if it panics on them.
pub type Regenerate<'a, T> = dyn Fn(&[u64]) -> Option<Case<T>> + 'a;

pub fn shrink_choices<T>(shrinker: &mut Shrinker<'_, Case<T>>, regenerate: &Regenerate<'_, T>) {
    shrinker.repeat(|shrinker| {
        shrinker.repeat(|shrinker| {
            let mut passes = Passes { shrinker, regenerate };
            passes.run("lift_nests", Passes::lift_nests);
            passes.run("delete_items", Passes::delete_items);
            passes.run("delete_iterations", Passes::delete_iterations);
            passes.run("zero_runs", Passes::zero_runs);
            passes.run("delete_windows", Passes::delete_windows);
        });
        let mut passes = Passes { shrinker, regenerate };
        passes.run("round_floats", Passes::round_floats);
        passes.run("lower_together", Passes::lower_together);
        passes.run("lower_each", Passes::lower_each);
        passes.run("borrow_from_limbs", Passes::borrow_from_limbs);
        passes.run("delete_pairs", Passes::delete_pairs);
        passes.run("move_amounts", Passes::move_amounts);
        passes.run("move_bytes_down", Passes::move_bytes_down);
        passes.run("move_byte_pairs", Passes::move_byte_pairs);
        passes.run("sort_items", Passes::sort_items);
    });
}

struct Passes<'a, 'b, T> {
    shrinker: &'a mut Shrinker<'b, Case<T>>,
    regenerate: &'a Regenerate<'a, T>,
}

/// A copy of the recorded choices in which the integer at each given position has a new value.
fn with_integers(
    recording: &Recording,
    changes: impl IntoIterator<Item = (usize, i128)>,
) -> Vec<u64> {
    let mut values = recording.values.clone();
    for (at, value) in changes {
        values[at] = recording.integers[at].map_or(values[at], |span| span.rank(value));
    }
    values
}

/// Which other choices are adjusted when a run of items is deleted from a list.
#[derive(Clone, Copy)]
enum Adjust {
    Nothing,
    /// An earlier integer that is the list's length.
    Length,
    /// The integers that point at later items.
    Indices,
}

/// The recorded choices with a run of one list's items deleted. `None` if the run does not exist,
/// or if `adjust` finds nothing to adjust.
fn without_items(
    recording: &Recording,
    list: usize,
    run: Range<usize>,
    adjust: Adjust,
) -> Option<Vec<u64>> {
    let items = recording.lists.get(list)?;
    let (gone, count) =
        (items.get(run.start)?.start..items.get(run.end - 1)?.end, run.len() as i128);
    let later = run.end as i128..items.len() as i128;
    let changes: Vec<_> = match adjust {
        Adjust::Nothing => Vec::new(),
        Adjust::Length => {
            let before = (0..items[0].start).rev().take(LONG_RECORDING);
            let integers = before.filter_map(|at| Some((at, recording.integer(at)?)));
            Vec::from_iter(integers.filter(|it| it.1 == items.len() as i128).take(1))
        }
        Adjust::Indices if recording.values.len() > LONG_RECORDING => return None,
        Adjust::Indices => recording.integers_from(0).filter(|it| later.contains(&it.1)).collect(),
    };
    if changes.is_empty() && !matches!(adjust, Adjust::Nothing) {
        return None;
    }
    let mut values =
        with_integers(recording, changes.iter().map(|&(at, value)| (at, value - count)));
    let (least, most) = recording.lengths[list].clone().into_inner();
    // A list at its maximum length recorded no "stop" choice. The shorter list needs one.
    if items.len() == most && items.len() - run.len() >= least {
        values.insert(items.last()?.end, 0);
    }
    // Items below the minimum length have no "one more" choice, so those that move there lose it.
    for item in items.iter().take(least + run.len()).skip(least.max(run.end)).rev() {
        values.remove(item.start);
    }
    Some(without(&values, gone))
}

impl<T> Passes<'_, '_, T> {
    fn run(&mut self, name: &'static str, pass: fn(&mut Self)) {
        self.shrinker.start_pass(name);
        pass(self);
    }

    fn best(&self) -> Case<T> {
        Rc::clone(self.shrinker.best())
    }

    fn len(&self) -> usize {
        self.shrinker.best().recording.values.len()
    }

    fn offer(&mut self, values: &[u64]) -> bool {
        !self.shrinker.is_spent()
            && (self.regenerate)(values).is_some_and(|case| self.shrinker.try_case(case))
    }

    /// Replaces each part of a recursive value with the simplest part, or with a part inside it.
    fn lift_nests(&mut self) {
        let mut number = 0;
        while let best = self.best()
            && let Some(outer) = best.recording.nests.get(number)
        {
            let Recording { values, nests, .. } = &best.recording;
            let later = nests[number + 1..].iter().take(MAX_POSITIONS);
            let inner = later.take_while(|it| it.start < outer.end);
            let mut parts = [&[0, 0][..]].into_iter().chain(inner.map(|it| &values[it.clone()]));
            let lifted = parts.any(|part| {
                self.offer(&[&values[..outer.start], part, &values[outer.end..]].concat())
            });
            number += usize::from(!lifted);
        }
    }

    fn delete_items(&mut self) {
        let (regenerate, mut list) = (self.regenerate, 0);
        while list < self.shrinker.best().recording.lists.len() && !self.shrinker.is_spent() {
            for adjust in [Adjust::Length, Adjust::Nothing, Adjust::Indices] {
                self.shrinker.try_runs(
                    |case| case.recording.lists.get(list).map_or(0, Vec::len),
                    |case, run| regenerate(&without_items(&case.recording, list, run, adjust)?),
                );
            }
            list += 1;
        }
    }

    /// Deletes two steps that undo each other, such as a push and its pop.
    fn delete_pairs(&mut self) {
        let mut first = 0;
        while let best = self.best()
            && let Recording { values, frames, .. } = &best.recording
            && first < frames.len()
            && frames.len() <= MAX_PAIRED_STEPS
        {
            // A step's choices begin with the list's "one more" choice, just before its count.
            let step = |at: usize| at.saturating_sub(1)..at + 1 + values[at] as usize;
            let mut later = frames[first + 1..].iter().map(|&at| step(at));
            let is_gone =
                later.any(|it| self.offer(&without(&without(values, it), step(frames[first]))));
            first += usize::from(!is_gone);
        }
    }

    /// Deletes iterations of a generator's `for` loop, and lowers the integer that counts them.
    fn delete_iterations(&mut self) {
        let regenerate = self.regenerate;
        for at in 0..self.len().min(MAX_POSITIONS) {
            // Up to two other draws may stand between the count and its loop.
            for first in at + 1..at + 4 {
                let Some(width) = self.choices_per_iteration(at) else { break };
                let iterations = |case: &Case<T>| {
                    let room = case.recording.values.len().saturating_sub(first) / width;
                    case.recording.integer(at).unwrap_or(0).clamp(0, room as i128) as usize
                };
                self.shrinker.try_runs(iterations, |case, run| {
                    let fewer = case.recording.integer(at)? - run.len() as i128;
                    let values = with_integers(&case.recording, [(at, fewer)]);
                    let gone = first + run.start * width..first + run.end * width;
                    regenerate(&without(&values, gone))
                });
            }
        }
    }

    /// The choices that one iteration takes, measured by lowering the count at `at` by one.
    fn choices_per_iteration(&self, at: usize) -> Option<usize> {
        let recording = &self.shrinker.best().recording;
        let count = recording.integer(at).filter(|&it| it > 1 && it < self.len() as i128)?;
        let fewer = (self.regenerate)(&with_integers(recording, [(at, count - 1)]))?;
        self.len().checked_sub(fewer.recording.values.len()).filter(|&width| width > 0)
    }

    /// Sets runs of consecutive integers to their allowed values nearest to zero.
    fn zero_runs(&mut self) {
        let regenerate = self.regenerate;
        let zero = |case: &Case<T>, run: Range<usize>| {
            let Recording { values, integers, .. } = &case.recording;
            run.clone().find(|&at| values[at] > 0 && integers[at].is_some())?;
            let zeroed =
                |at| if run.contains(&at) && integers[at].is_some() { 0 } else { values[at] };
            regenerate(&Vec::from_iter((0..values.len()).map(zeroed)))
        };
        self.shrinker.try_runs(|case| case.recording.values.len(), zero);
    }

    /// Deletes a few consecutive choices anywhere, which can also join two lists. Raw bytes do not
    /// show where an item ends, so wider windows are tried on them to take out whole items.
    fn delete_windows(&mut self) {
        let has_integers = self.best().recording.integers.iter().any(Option::is_some);
        let widths: &[usize] = if has_integers { &[2, 1] } else { &[18, 10, 8, 6, 4, 3, 2, 1] };
        for &width in widths {
            let limit = match self.len() {
                ..=LONG_RECORDING => self.len().min(4 * MAX_POSITIONS),
                _ => MAX_WINDOWS_IF_LONG,
            };
            for start in (0..limit).rev() {
                if start + width <= self.len() {
                    self.offer(&without(&self.best().recording.values, start..start + width));
                }
            }
        }
    }

    /// Moves the integer at position `places[0]` towards its allowed value nearest to zero, by
    /// bisection. `with` is given a position in `places` and that first integer's change, and
    /// returns the amount to add at that position.
    fn lower_integers(&mut self, places: &[usize], with: impl Fn(usize, i128) -> i128) {
        let (best, regenerate) = (self.best(), self.regenerate);
        let Some(&Some(span)) = best.recording.integers.get(places[0]) else { return };
        let offset = span.value(best.recording.values[places[0]]) - span.simplest();
        let (distance, sign) = (offset.abs(), offset.signum());
        self.shrinker.try_lower(0, usize::try_from(distance).unwrap_or(usize::MAX), |_, left| {
            let change = sign * (left as i128 - distance);
            let changed = |&at: &usize| Some((at, best.recording.integer(at)? + with(at, change)));
            regenerate(&with_integers(&best.recording, places.iter().filter_map(changed)))
        });
    }

    /// Lowers equal integers together, and likewise neighbours of similar value, keeping their
    /// differences.
    fn lower_together(&mut self) {
        for first in 0..self.len().min(MAX_POSITIONS) {
            let best = self.best();
            let Some(value) = best.recording.integer(first) else { continue };
            let later = best.recording.integers_from(first + 1);
            let equal = later.clone().filter(|it| it.1 == value);
            let near = later.take(1).filter(|it| it.1.abs_diff(value) <= value.unsigned_abs() / 2);
            for others in [equal.collect::<Vec<_>>(), near.collect()] {
                if !others.is_empty() {
                    let places: Vec<_> =
                        [first].into_iter().chain(others.iter().map(|it| it.0)).collect();
                    self.lower_integers(&places, |_, change| change);
                }
            }
        }
    }

    /// The best recording's choice at a position, or 0 beyond its end.
    fn choice(&self, at: usize) -> u64 {
        self.shrinker.best().recording.values.get(at).copied().unwrap_or(0)
    }

    fn lower_each(&mut self) {
        let (best, regenerate) = (self.best(), self.regenerate);
        let set = |case: &Case<T>, at: usize, value: u64| {
            let mut values = case.recording.values.clone();
            *values.get_mut(at)? = value;
            regenerate(&values)
        };
        let Recording { values, integers, frames, .. } = &best.recording;
        let is_long = values.len() > LONG_RECORDING;
        let is_worth = |&at: &usize| !is_long || values[at] > u64::from(integers[at].is_none());
        let places =
            (0..values.len()).filter(|at| frames.binary_search(at).is_err()).filter(is_worth);
        for at in places.take(if is_long { MAX_POSITIONS } else { LONG_RECORDING }) {
            let offer = |passes: &mut Self, value| {
                set(&passes.best(), at, value).is_some_and(|it| passes.shrinker.try_case(it))
            };
            // Try the lowest values directly: bisection can miss them if the failure is not
            // monotonic.
            let current = self.choice(at);
            if self.shrinker.is_spent() || (0..current.min(5)).any(|value| offer(self, value)) {
                continue;
            }
            if self.best().recording.integer(at).is_some() {
                self.lower_integers(&[at], |_, change| change);
            } else {
                self.shrinker.try_lower(0, current as usize, |case, it| set(case, at, it as u64));
                self.lower_and_reset(at);
            }
            let value = self.choice(at);
            (value.saturating_sub(8)..value).any(|value| offer(self, value));
        }
    }

    /// Lowers the choice at `at` by one and zeroes the rest of its nested part, because the choices
    /// that follow were made for another branch.
    fn lower_and_reset(&mut self, at: usize) {
        let best = self.best();
        if let Some(nest) = best.recording.nests.iter().rfind(|nest| nest.contains(&at))
            && let Some(lower) = best.recording.values[at].checked_sub(1)
        {
            let mut values = best.recording.values.clone();
            values[at..nest.end].fill(0);
            values[at] = lower;
            self.offer(&values);
        }
    }

    /// Moves an amount from each integer to one of the next two, which keeps their sum.
    fn move_amounts(&mut self) {
        for from in 0..self.len().min(MAX_POSITIONS) {
            let best = self.best();
            for (to, _) in best.recording.integers_from(from + 1).take(2) {
                self.lower_integers(&[from, to], |at, by| if at == from { by } else { -by });
            }
        }
    }

    /// Swaps neighbouring items of a list, the simpler to the front.
    fn sort_items(&mut self) {
        for list in 0..self.best().recording.lists.len().min(MAX_POSITIONS) {
            for second in 1..MAX_POSITIONS {
                let best = self.best();
                let pair =
                    best.recording.lists.get(list).and_then(|it| it.get(second - 1..=second));
                let Some([a, b]) = pair else { break };
                let mut values = best.recording.values.clone();
                values[a.start..b.end].rotate_left(a.len());
                if values != best.recording.values {
                    self.offer(&values);
                }
            }
        }
    }
}
