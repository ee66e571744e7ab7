//! Passes over the numbers that take several choices: limbs, floats, and the bytes of `Arbitrary`.

use super::{MAX_POSITIONS, Passes};
use crate::choice::{Recording, rounded};
use std::iter::StepBy;
use std::ops::Range;

impl<T> Passes<'_, '_, T> {
    /// Subtracts 1 from a limb and sets all lower limbs to their maximum, as a borrow does.
    /// Lowering one limb at a time cannot reach that number.
    pub(super) fn borrow_from_limbs(&mut self) {
        let best = self.best();
        let recording = &best.recording;
        for number in recording.numbers.iter().take(MAX_POSITIONS) {
            let limbs = number.clone().filter(|&at| recording.integers[at].is_some());
            let limbs = Vec::from_iter(limbs.take(MAX_POSITIONS));
            let mut lower_limbs =
                (1..limbs.len()).filter(|&it| recording.values[limbs[it - 1]] > 0);
            let borrows = lower_limbs.any(|next| {
                let mut values = recording.values.clone();
                values[limbs[next - 1]] -= 1;
                limbs[next..].iter().for_each(|&at| values[at] = u64::MAX);
                self.offer(&values)
            });
            if borrows {
                return;
            }
        }
    }

    /// Gives floats fewer decimals.
    pub(super) fn round_floats(&mut self) {
        for number in 0..self.best().recording.floats.len().min(MAX_POSITIONS) {
            let best = self.best();
            let Recording { values, floats, .. } = &best.recording;
            let Some(&at) = floats.get(number) else { break };
            rounded(values[at], values[at + 1])
                .any(|it| self.offer(&[&values[..at], &it, &values[at + 2..]].concat()));
        }
    }

    /// The positions of raw bytes, or none if the recording has integers. Every second choice is a
    /// byte, since each follows the choice to make the list longer.
    fn bytes(&self) -> StepBy<Range<usize>> {
        let has_integers = self.shrinker.best().recording.integers.iter().any(Option::is_some);
        (1..if has_integers { 0 } else { self.len().min(4 * MAX_POSITIONS) }).step_by(2)
    }

    /// Treats adjacent bytes as a 16-bit number, last pair first, and moves it towards 0 and
    /// towards 0xFFFF. The latter brings a negative integer nearer to zero.
    pub(super) fn move_byte_pairs(&mut self) {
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

    /// Zeroes a byte and sets an earlier one to 255. `Arbitrary` reads an integer's low byte first,
    /// so this makes the integer smaller.
    pub(super) fn move_bytes_down(&mut self) {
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
}
