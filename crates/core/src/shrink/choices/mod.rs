//! Shrinking passes over recorded choices. They suit any generator, so users need not write a
//! shrinker.

mod numbers;

use super::{Shrinker, ShrinkerExt, without};
use crate::choice::{Drawn, Recording};
use std::ops::Range;
use std::rc::Rc;

/// Passes that try every position or pair run only on recordings up to this long.
const SHORT: usize = 160;
/// Pairs of steps are only deleted from among so many, and windows from the start of a long recording.
const FEW: usize = 48;
/// Beyond this, not even every single choice is lowered.
const LONG: usize = 1000;

/// Runs the generator on edited choices. `None` if it panics on them.
pub type Regenerate<'a, T> = dyn Fn(&[u64]) -> Option<Rc<Drawn<T>>> + 'a;

pub fn shrink_choices<T>(
    shrinker: &mut Shrinker<'_, Rc<Drawn<T>>>,
    regenerate: &Regenerate<'_, T>,
) {
    shrinker.repeat(|shrinker| {
        shrinker.repeat(|shrinker| {
            let mut passes = Passes { shrinker, regenerate };
            passes.lift_nests();
            passes.delete_items();
            passes.delete_turns();
            passes.zero_runs();
            passes.delete_windows();
        });
        let mut passes = Passes { shrinker, regenerate };
        passes.round_floats();
        passes.lower_together();
        passes.lower_each();
        passes.borrow_from_limbs();
        passes.delete_pairs();
        passes.move_amounts();
        passes.move_bytes_down();
        passes.move_byte_pairs();
        passes.sort_items();
    });
}

struct Passes<'a, 'b, T> {
    shrinker: &'a mut Shrinker<'b, Rc<Drawn<T>>>,
    regenerate: &'a Regenerate<'a, T>,
}

/// The choices with some of the integers set.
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
enum Follow {
    Nothing,
    /// An earlier integer that is the list's length.
    Length,
    /// The integers that point at later items.
    Indices,
}

fn without_items(
    recording: &Recording,
    list: usize,
    run: Range<usize>,
    follow: Follow,
) -> Option<Vec<u64>> {
    let items = recording.lists.get(list)?;
    let (gone, count) =
        (items.get(run.start)?.start..items.get(run.end - 1)?.end, run.len() as i128);
    let integers = (0..recording.values.len()).filter_map(|at| Some((at, recording.integer(at)?)));
    let changes: Vec<_> = match follow {
        Follow::Nothing => Vec::new(),
        Follow::Length => {
            let before = (0..items[0].start).rev().take(LONG);
            let length = before
                .map(|at| (at, recording.integer(at)))
                .find(|it| it.1 == Some(items.len() as i128));
            Vec::from_iter(length.map(|(at, _)| (at, items.len() as i128)))
        }
        Follow::Indices if recording.values.len() > LONG => return None,
        Follow::Indices => integers
            .filter(|(_, value)| (run.end as i128..items.len() as i128).contains(value))
            .collect(),
    };
    if changes.is_empty() && !matches!(follow, Follow::Nothing) {
        return None;
    }
    let mut values =
        with_integers(recording, changes.iter().map(|&(at, value)| (at, value - count)));
    let (least, most) = recording.lengths[list].clone().into_inner();
    // A full list has made no choice to end, which it now needs.
    if items.len() == most && items.len() - run.len() >= least {
        values.insert(items.last()?.end, 0);
    }
    // Items that move up among the required ones lose their choice to be there.
    for item in items.iter().take(least + run.len()).skip(least.max(run.end)).rev() {
        values.remove(item.start);
    }
    Some(without(&values, gone))
}

impl<T> Passes<'_, '_, T> {
    fn best(&self) -> Rc<Drawn<T>> {
        Rc::clone(self.shrinker.best())
    }

    fn len(&self) -> usize {
        self.shrinker.best().recording.values.len()
    }

    fn offer(&mut self, values: &[u64]) -> bool {
        !self.shrinker.is_spent()
            && (self.regenerate)(values).is_some_and(|case| self.shrinker.try_case(case))
    }

    /// Puts the simplest part, or an inner one, in the place of each part of a recursive value.
    fn lift_nests(&mut self) {
        self.shrinker.start_pass("lift_nests");
        let mut number = 0;
        while let best = self.best()
            && let Some(outer) = best.recording.nests.get(number)
        {
            let Recording { values, nests, .. } = &best.recording;
            let inner =
                nests[number + 1..].iter().take_while(|it| it.start < outer.end).take(SHORT);
            let mut parts = [&[0, 0][..]].into_iter().chain(inner.map(|it| &values[it.clone()]));
            let lifted = parts.any(|part| {
                self.offer(&[&values[..outer.start], part, &values[outer.end..]].concat())
            });
            number += usize::from(!lifted);
        }
    }

    fn delete_items(&mut self) {
        self.shrinker.start_pass("delete_items");
        let (regenerate, mut list) = (self.regenerate, 0);
        while list < self.shrinker.best().recording.lists.len() && !self.shrinker.is_spent() {
            for follow in [Follow::Length, Follow::Nothing, Follow::Indices] {
                self.shrinker.try_runs(
                    |case| case.recording.lists.get(list).map_or(0, Vec::len),
                    |case, run| regenerate(&without_items(&case.recording, list, run, follow)?),
                );
            }
            list += 1;
        }
    }

    /// Deletes two steps that undo each other, such as a push and its pop.
    fn delete_pairs(&mut self) {
        self.shrinker.start_pass("delete_pairs");
        let mut first = 0;
        while let best = self.best()
            && let Recording { values, frames, .. } = &best.recording
            && first < frames.len()
            && frames.len() <= FEW
        {
            // A step starts with the choice to have one more.
            let step = |at: usize| at.saturating_sub(1)..at + 1 + values[at] as usize;
            let mut later = frames[first + 1..].iter().map(|&at| step(at));
            let is_gone =
                later.any(|it| self.offer(&without(&without(values, it), step(frames[first]))));
            first += usize::from(!is_gone);
        }
    }

    /// Deletes iterations ("turns") of a plain loop, and lowers the integer that counts them to
    /// match.
    fn delete_turns(&mut self) {
        self.shrinker.start_pass("delete_turns");
        let regenerate = self.regenerate;
        for at in 0..self.len().min(SHORT) {
            // Up to two other draws may stand between the count and its loop.
            for first in at + 1..at + 4 {
                let Some(width) = self.width_of_turn(at) else { break };
                let turns = |case: &Rc<Drawn<T>>| {
                    let room = case.recording.values.len().saturating_sub(first) / width;
                    case.recording
                        .integer(at)
                        .map_or(0, |count| count.clamp(0, room as i128) as usize)
                };
                self.shrinker.try_runs(turns, |case, run| {
                    let fewer = case.recording.integer(at)? - run.len() as i128;
                    let values = with_integers(&case.recording, [(at, fewer)]);
                    regenerate(&without(
                        &values,
                        first + run.start * width..first + run.end * width,
                    ))
                });
            }
        }
    }

    /// The choices that one iteration takes, measured by lowering the count at `at` by one.
    fn width_of_turn(&self, at: usize) -> Option<usize> {
        let recording = &self.shrinker.best().recording;
        let count = recording.integer(at).filter(|&it| it > 1 && it < self.len() as i128)?;
        let fewer = (self.regenerate)(&with_integers(recording, [(at, count - 1)]))?;
        self.len().checked_sub(fewer.recording.values.len()).filter(|&width| width > 0)
    }

    /// Sets runs of integers to their simplest values.
    fn zero_runs(&mut self) {
        self.shrinker.start_pass("zero_runs");
        let regenerate = self.regenerate;
        self.shrinker.try_runs(
            |case| case.recording.values.len(),
            |case, run| {
                let Recording { values, integers, .. } = &case.recording;
                run.clone().find(|&at| values[at] > 0 && integers[at].is_some())?;
                let zeroed = |at: usize| {
                    if run.contains(&at) && integers[at].is_some() { 0 } else { values[at] }
                };
                regenerate(&Vec::from_iter((0..values.len()).map(zeroed)))
            },
        );
    }

    /// Deletes a few consecutive choices anywhere, which can also join two lists. Raw bytes do not
    /// show where an item ends, so wider windows are tried on them to take out whole items.
    fn delete_windows(&mut self) {
        self.shrinker.start_pass("delete_windows");
        let has_integers = self.best().recording.integers.iter().any(Option::is_some);
        let widths: &[usize] = if has_integers { &[2, 1] } else { &[18, 10, 8, 6, 4, 3, 2, 1] };
        for &width in widths {
            for start in (0..if self.len() > LONG { FEW } else { self.len().min(4 * SHORT) }).rev()
            {
                if start + width <= self.len() {
                    self.offer(&without(&self.best().recording.values, start..start + width));
                }
            }
        }
    }

    /// Moves the first integer of `places` towards its simplest value, by bisection. `with` turns
    /// that change into the change for each place.
    fn lower_integers(&mut self, places: &[usize], with: impl Fn(usize, i128) -> i128) {
        let (best, regenerate) = (self.best(), self.regenerate);
        let (Some(value), Some(Some(span))) =
            (best.recording.integer(places[0]), best.recording.integers.get(places[0]))
        else {
            return;
        };
        let (distance, sign) =
            ((value - span.simplest()).abs(), (value - span.simplest()).signum());
        self.shrinker.try_lower(0, usize::try_from(distance).unwrap_or(usize::MAX), |_, left| {
            let change = sign * (left as i128 - distance);
            let changed = places
                .iter()
                .filter_map(|&at| Some((at, best.recording.integer(at)? + with(at, change))));
            regenerate(&with_integers(&best.recording, changed))
        });
    }

    /// Lowers equal integers together, and likewise neighbours of similar value, keeping their
    /// differences.
    fn lower_together(&mut self) {
        self.shrinker.start_pass("lower_together");
        for first in 0..self.len().min(SHORT) {
            let best = self.best();
            let Some(value) = best.recording.integer(first) else { continue };
            let later = (first + 1..best.recording.values.len())
                .filter_map(|at| Some((at, best.recording.integer(at)?)));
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

    fn lower_each(&mut self) {
        self.shrinker.start_pass("lower_each");
        let regenerate = self.regenerate;
        let set = |case: &Rc<Drawn<T>>, at: usize, value: u64| {
            let mut values = case.recording.values.clone();
            *values.get_mut(at)? = value;
            regenerate(&values)
        };
        let best = self.best();
        let Recording { values, integers, frames, .. } = &best.recording;
        let is_long = values.len() > LONG;
        let is_worth = |&at: &usize| !is_long || values[at] > u64::from(integers[at].is_none());
        let places =
            (0..values.len()).filter(|at| frames.binary_search(at).is_err()).filter(is_worth);
        for at in places.take(if is_long { SHORT } else { LONG }) {
            let current = |passes: &Self| {
                passes.shrinker.best().recording.values.get(at).copied().unwrap_or(0)
            };
            let offer = |passes: &mut Self, value| {
                set(&passes.best(), at, value).is_some_and(|it| passes.shrinker.try_case(it))
            };
            // Try the lowest values directly: bisection can miss them if the failure is not
            // monotonic.
            if self.shrinker.is_spent() || (0..current(self).min(5)).any(|value| offer(self, value))
            {
                continue;
            }
            if self.best().recording.integer(at).is_some() {
                self.lower_integers(&[at], |_, change| change);
            } else {
                self.shrinker.try_lower(0, current(self) as usize, |case, value| {
                    set(case, at, value as u64)
                });
                self.lower_and_reset(at);
            }
            let value = current(self);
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
        self.shrinker.start_pass("move_amounts");
        for from in 0..self.len().min(SHORT) {
            let best = self.best();
            let later = (from + 1..best.recording.values.len())
                .filter(|&at| best.recording.integer(at).is_some());
            for to in later.take(2) {
                self.lower_integers(
                    &[from, to],
                    |at, change| if at == from { change } else { -change },
                );
            }
        }
    }

    /// Swaps neighbouring items of a list, the simpler to the front.
    fn sort_items(&mut self) {
        self.shrinker.start_pass("sort_items");
        for list in 0..self.best().recording.lists.len().min(SHORT) {
            for second in 1..SHORT {
                let best = self.best();
                let Some([a, b]) =
                    best.recording.lists.get(list).and_then(|it| it.get(second - 1..=second))
                else {
                    break;
                };
                let mut values = best.recording.values.clone();
                values[a.start..b.end].rotate_left(a.len());
                if values != best.recording.values {
                    self.offer(&values);
                }
            }
        }
    }
}
