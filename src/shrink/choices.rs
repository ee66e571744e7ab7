//! Passes over recorded choices. They suit any generator, so its user writes no shrinker.

use super::{Shrinker, without};
use crate::choice::{Drawn, Recording};
use std::iter::StepBy;
use std::ops::Range;
use std::rc::Rc;

/// Passes that try every position or pair run only on recordings up to this long.
const SHORT: usize = 160;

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
        passes.lower_together();
        passes.lower_each();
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

/// What else may have to change when a run of a list's items goes.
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
        Follow::Nothing => return Some(without(&recording.values, gone)),
        Follow::Length => {
            let is_length =
                |&(at, value): &(usize, i128)| at < items[0].start && value == items.len() as i128;
            integers.rev().find(is_length).into_iter().collect()
        }
        Follow::Indices => integers
            .filter(|(_, value)| (run.end as i128..items.len() as i128).contains(value))
            .collect(),
    };
    let changed = with_integers(recording, changes.iter().map(|&(at, value)| (at, value - count)));
    (!changes.is_empty()).then(|| without(&changed, gone))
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

    /// Deletes turns of a plain loop, together with lowering the integer that counts them.
    fn delete_turns(&mut self) {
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

    /// How many fewer choices the generator takes when this integer is one less.
    fn width_of_turn(&self, at: usize) -> Option<usize> {
        let recording = &self.shrinker.best().recording;
        let count = recording.integer(at).filter(|&it| it > 1 && it < self.len() as i128)?;
        let fewer = (self.regenerate)(&with_integers(recording, [(at, count - 1)]))?;
        self.len().checked_sub(fewer.recording.values.len()).filter(|&width| width > 0)
    }

    /// Makes runs of integers the simplest.
    fn zero_runs(&mut self) {
        let regenerate = self.regenerate;
        self.shrinker.try_runs(
            |case| case.recording.values.len(),
            |case, run| {
                let Recording { values, integers, .. } = &case.recording;
                let zeroed = |at: usize| {
                    if run.contains(&at) && integers[at].is_some() { 0 } else { values[at] }
                };
                regenerate(
                    &Some((0..values.len()).map(zeroed).collect::<Vec<_>>())
                        .filter(|it| it != values)?,
                )
            },
        );
    }

    /// Deletes a few choices anywhere, which also joins two lists. Where a generator has no lists
    /// to go by, as with raw bytes, wider windows take out whole items.
    fn delete_windows(&mut self) {
        let has_integers = self.best().recording.integers.iter().any(Option::is_some);
        let widths: &[usize] = if has_integers { &[2, 1] } else { &[18, 10, 8, 6, 4, 3, 2, 1] };
        for &width in widths {
            for start in (0..self.len().min(4 * SHORT)).rev() {
                if start + width <= self.len() {
                    self.offer(&without(&self.best().recording.values, start..start + width));
                }
            }
        }
    }

    /// Moves integers towards zero by one amount, by bisection.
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

    /// Lowers equal integers, and neighbours that are near each other, without changing their differences.
    fn lower_together(&mut self) {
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
        let regenerate = self.regenerate;
        let set = |case: &Rc<Drawn<T>>, at: usize, value: u64| {
            let mut values = case.recording.values.clone();
            *values.get_mut(at)? = value;
            regenerate(&values)
        };
        for at in 0..self.len() {
            let current = |passes: &Self| {
                passes.shrinker.best().recording.values.get(at).copied().unwrap_or(0)
            };
            let offer = |passes: &mut Self, value| {
                set(&passes.best(), at, value).is_some_and(|it| passes.shrinker.try_case(it))
            };
            // Bisection misses a lower value when the failure comes and goes.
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

    /// Takes a simpler branch, with what follows it in its nest made the simplest.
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

    /// Moves an amount from one integer to one of the next, which keeps their sum.
    fn move_amounts(&mut self) {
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

    /// Where the raw bytes are, if the choices are such. Each follows the choice to have one more.
    fn bytes(&self) -> StepBy<Range<usize>> {
        let has_integers = self.shrinker.best().recording.integers.iter().any(Option::is_some);
        (1..if has_integers { 0 } else { self.len().min(4 * SHORT) }).step_by(2)
    }

    /// Moves each two bytes as one number, the highest first: down, and up, since that is how a
    /// negative integer comes nearer to zero.
    fn move_byte_pairs(&mut self) {
        let regenerate = self.regenerate;
        for (at, flip) in self.bytes().rev().flat_map(|at| [(at, 0), (at, 0xFFFF)]) {
            let best = self.best();
            let byte = |at| best.recording.values.get(at).map_or(0, |&it: &u64| it.min(255));
            let distance = (byte(at) | byte(at + 2) << 8) ^ flip;
            self.shrinker.try_lower(0, distance as usize, |case, distance| {
                let (mut values, pair) = (case.recording.values.clone(), distance as u64 ^ flip);
                *values.get_mut(at)? = pair & 255;
                values.get_mut(at + 2).into_iter().for_each(|high| *high = pair >> 8);
                regenerate(&values)
            });
        }
    }

    /// `Arbitrary` reads the low byte of an integer first, so a high byte is traded for a low one.
    fn move_bytes_down(&mut self) {
        for from in self.bytes() {
            let best = self.best();
            let values = &best.recording.values;
            if values.get(from).is_none_or(|&it| it == 0) {
                continue;
            }
            (from.saturating_sub(14).max(1)..from).step_by(2).any(|to| {
                let mut values = values.clone();
                (values[to], values[from]) = (255, 0);
                self.offer(&values)
            });
        }
    }

    /// Swaps neighbouring items of a list, the simpler to the front.
    fn sort_items(&mut self) {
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
                self.offer(&values);
            }
        }
    }
}
