//! [`Choices`], from which every generator draws its random values.
//!
//! The draws come from a seed, from a fuzzer's bytes or from a recording of earlier draws. Editing
//! a recording and running the generator again is how any case can be shrunk.

mod bias;
mod bytes;
mod collections;
mod float;
mod integer;
mod internal;
mod lists;
#[cfg(feature = "patterns")]
mod pattern;
mod recording;
mod size;
mod span;
mod text;
mod wide;

pub use float::Float;
pub(crate) use float::rounded;
pub use recording::{Drawn, Recording};
pub use size::Size;
pub use span::{Integer, Span};

use arbitrary::Unstructured;
use rand::Rng;
use rand_chacha::ChaCha8Rng;

/// Once a fuzzer's bytes or a recording have run out, every choice is 0, so a loop such as "draw
/// until the value is new" would never end. After this many such draws, a fixed fallback seed is
/// used instead.
const MAX_EXHAUSTED_DRAWS: usize = 4096;

/// The decisions that make up one case.
///
/// The choices come from a seed, a fuzzer's bytes or a recording, so one generator serves
/// campaigns, fuzzing and shrinking. When the bytes or the recording run out, every draw gives its
/// simplest value. Write recursive generators so that the simplest values end the recursion.
pub struct Choices<'a> {
    supply: Supply<'a>,
    recording: Option<Recording>,
    exhausted_draws: usize,
    /// Whether a fixed seed has replaced a fuzzer's bytes or a recording that ran out.
    uses_fallback_seed: bool,
    /// This field and those after it matter only when the supply is a seed.
    size: Size,
    lists: lists::Lists,
    nesting: lists::Nesting,
    bias: bias::ListBias,
    /// The last four integers drawn, the latest first.
    recent: [i128; 4],
}

#[expect(clippy::large_enum_variant, reason = "a box would cost an allocation for each case")]
enum Supply<'a> {
    Seeded(ChaCha8Rng),
    Bytes(Unstructured<'a>),
    Recorded(std::slice::Iter<'a, u64>),
}

impl Supply<'_> {
    fn is_exhausted(&self) -> bool {
        match self {
            Self::Seeded(_) => false,
            Self::Bytes(rest) => rest.is_empty(),
            Self::Recorded(rest) => rest.len() == 0,
        }
    }
}

/// A number from 0 to `max`. The mapping is written out because rand's may change between versions,
/// and a seed must keep its cases.
#[inline]
fn uniform(rng: &mut ChaCha8Rng, max: u64) -> u64 {
    ((u128::from(rng.next_u64()) * (u128::from(max) + 1)) >> 64) as u64
}

fn one_of<T: Copy>(rng: &mut ChaCha8Rng, items: &[T]) -> T {
    items[uniform(rng, items.len() as u64 - 1) as usize]
}

impl<'a> Choices<'a> {
    #[inline]
    fn new(supply: Supply<'a>) -> Self {
        Self {
            supply,
            recording: None,
            size: Size::Small,
            exhausted_draws: 0,
            uses_fallback_seed: false,
            lists: lists::NO_LISTS,
            nesting: Default::default(),
            bias: Default::default(),
            recent: [0; 4],
        }
    }

    #[inline]
    fn record_choice(&mut self, value: u64) -> u64 {
        if let Some(recording) = &mut self.recording {
            recording.values.push(value);
            recording.integers.push(None);
            self.fall_back_if_exhausted();
        }
        value
    }

    /// The number of choices recorded so far, or 0 if none are being recorded.
    fn position(&self) -> usize {
        self.recording.as_ref().map_or(0, |it| it.values.len())
    }

    /// Switches to the fallback seed after [`MAX_EXHAUSTED_DRAWS`] draws in a row from an exhausted
    /// supply.
    fn fall_back_if_exhausted(&mut self) {
        self.exhausted_draws =
            if self.supply.is_exhausted() { self.exhausted_draws + 1 } else { 0 };
        if self.exhausted_draws > MAX_EXHAUSTED_DRAWS {
            (self.supply, self.uses_fallback_seed) = (Choices::seeded(0, 0).supply, true);
        }
    }

    /// A number from 0 to `max`, which `sample` picks if a seed is the supply.
    #[inline]
    fn draw_with(&mut self, max: u64, sample: impl FnOnce(&mut ChaCha8Rng) -> u64) -> u64 {
        let value = match &mut self.supply {
            Supply::Seeded(rng) => sample(rng),
            Supply::Bytes(bytes) => bytes.int_in_range(0..=max).unwrap_or(0),
            Supply::Recorded(values) => values.next().map_or(0, |&value| value.min(max)),
        };
        self.record_choice(value)
    }

    /// Calls `plan` with the random generator. Returns `None` if the supply is not a seed.
    #[inline]
    fn with_rng<T>(&mut self, plan: impl FnOnce(&mut ChaCha8Rng) -> T) -> Option<T> {
        let Supply::Seeded(rng) = &mut self.supply else { return None };
        Some(plan(rng))
    }

    /// True with a probability of `times` in `out_of`. False is the simpler choice.
    ///
    /// # Panics
    /// If `out_of` is 0.
    #[inline]
    #[track_caller]
    pub fn chance(&mut self, times: usize, out_of: usize) -> bool {
        self.below(out_of).saturating_add(times) >= out_of
    }

    /// One of `items`. The first is the simplest.
    ///
    /// # Panics
    /// If there are no items.
    #[inline]
    #[track_caller]
    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())].clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_exhausted_supply_yields_the_simplest_choices() {
        let mut exhausted = Choices::from_bytes(&[]);
        assert_eq!(exhausted.between(3..=9), 3);
        assert!(!exhausted.chance(9, 10));
        assert_eq!(exhausted.bulk().bits(15), 0);
    }

    #[test]
    fn the_fallback_seed_keeps_its_choices() {
        let distinct = Choices::from_bytes(&[3, 1, 4]).record(|choices| {
            let mut all = Vec::new();
            while all.len() < 4 {
                all.extend(Some(choices.int(0..1000)).filter(|it| !all.contains(it)));
            }
            all
        });
        assert_eq!(distinct.value, [769, 4, 0, 255]);
    }

    #[test]
    fn ranges_are_covered_and_never_left() {
        let mut choices = Choices::seeded(1, 2);
        let drawn: std::collections::BTreeSet<_> =
            (0..200).map(|_| choices.between(3..=7)).collect();
        assert_eq!(Vec::from_iter(drawn), [3, 4, 5, 6, 7]);
    }

    #[test]
    fn bits_have_the_asked_density() {
        let mut choices = Choices::seeded(1, 0);
        for sixteenths in 0..=16 {
            let ones: u32 = (0..1000).map(|_| choices.bits(sixteenths).count_ones()).sum();
            assert!(ones.abs_diff(4000 * sixteenths as u32) < 600, "{sixteenths}: {ones}");
        }
    }
}
