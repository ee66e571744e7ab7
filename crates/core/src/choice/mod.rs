//! The only source of randomness.

mod bytes;
mod ext;
mod float;
mod integer;
mod lean;
mod lists;
#[cfg(feature = "patterns")]
mod pattern;
mod recording;
mod size;
mod text;
mod values;
mod wide;

pub use ext::ChoicesExt;
pub use float::Float;
pub(crate) use float::rounded;
pub use integer::{Integer, Span};
pub use recording::{Drawn, Recording};
pub use size::Size;
pub use values::Values;

use arbitrary::Unstructured;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// An exhausted supply yields only the simplest choice, so a loop such as "draw until the value is
/// new" would never end. After this many such draws, a fixed seed takes over.
const DRY_DRAWS: usize = 4096;

/// The decisions that make up one case.
///
/// A seed, a fuzzer's bytes or a recording stands behind it, so one generator serves campaigns,
/// fuzzing and shrinking. A supply that has run dry yields the simplest choices: write
/// recursion so that those end it.
pub struct Choices<'a> {
    supply: Supply<'a>,
    recording: Option<Recording>,
    dry_draws: usize,
    /// A fixed seed stands in for a supply that has run dry.
    has_taken_over: bool,
    /// This field and those after it matter only when the supply is a seed.
    size: Size,
    lists: lists::Lists,
    nesting: lists::Nesting,
    mood: lean::Mood,
    recent: [i128; 4],
}

#[expect(clippy::large_enum_variant, reason = "a box would cost an allocation for each case")]
enum Supply<'a> {
    Seeded(ChaCha8Rng),
    Bytes(Unstructured<'a>),
    Recorded(std::slice::Iter<'a, u64>),
}

impl Supply<'_> {
    fn seeded(seed: u64, index: u64) -> Self {
        // The key is spelled out because `seed_from_u64` may change with rand's version.
        let mut key = [0; 32];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        let mut rng = ChaCha8Rng::from_seed(key);
        rng.set_stream(index);
        Self::Seeded(rng)
    }

    fn is_dry(&self) -> bool {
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
    fn new(supply: Supply<'a>) -> Self {
        Self {
            supply,
            recording: None,
            size: Size::Small,
            dry_draws: 0,
            has_taken_over: false,
            lists: Default::default(),
            nesting: Default::default(),
            mood: Default::default(),
            recent: [0; 4],
        }
    }

    #[inline]
    fn note(&mut self, value: u64) -> u64 {
        if let Some(recording) = &mut self.recording {
            recording.values.push(value);
            recording.integers.push(None);
            self.end_drought();
        }
        value
    }

    /// Switches to a fixed seed after [`DRY_DRAWS`] draws in a row from an exhausted supply.
    fn end_drought(&mut self) {
        self.dry_draws = if self.supply.is_dry() { self.dry_draws + 1 } else { 0 };
        if self.dry_draws > DRY_DRAWS {
            (self.supply, self.has_taken_over) = (Supply::seeded(0, 0), true);
        }
    }

    /// A number from 0 to `max`, which `lean` picks if a seed is the supply.
    #[inline]
    fn draw_leaning(&mut self, max: u64, lean: impl FnOnce(&mut ChaCha8Rng) -> u64) -> u64 {
        let value = match &mut self.supply {
            Supply::Seeded(rng) => lean(rng),
            Supply::Bytes(bytes) => bytes.int_in_range(0..=max).unwrap_or(0),
            Supply::Recorded(values) => values.next().map_or(0, |&value| value.min(max)),
        };
        self.note(value)
    }

    /// What `plan` makes of the seed, if that is the supply.
    fn plan<T>(&mut self, plan: impl FnOnce(&mut ChaCha8Rng) -> T) -> Option<T> {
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
    fn a_dry_source_yields_the_simplest_choices() {
        let mut dry = Choices::from_bytes(&[]);
        assert_eq!(dry.between(3..=9), 3);
        assert!(!dry.chance(9, 10));
        assert_eq!(dry.bulk().bits(15), 0);
    }

    #[test]
    fn the_seed_that_takes_over_keeps_its_choices() {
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
