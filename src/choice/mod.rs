//! The only source of randomness.

mod bytes;
mod integer;
mod recording;
mod values;

pub use integer::{Integer, Span};
pub use recording::{Drawn, Recording};

use crate::problem::Size;
use arbitrary::Unstructured;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use std::ops::RangeInclusive;

/// So many simplest choices in a row show a loop that they do not end, such as "draw until it is new".
const DRY_DRAWS: usize = 4096;

/// The decisions that make up one case.
///
/// A seed, a fuzzer's bytes or a recording stands behind it, so one generator serves campaigns,
/// fuzzing and shrinking. A source that has run dry yields the simplest choices: write
/// recursion so that those end it.
pub struct Choices<'a> {
    source: Source<'a>,
    recording: Option<Recording>,
    dry_draws: usize,
    /// These four only steer a seed's choices.
    size: Size,
    lists: values::Lists,
    nesting: values::Nesting,
    recent: [i128; 4],
}

#[expect(clippy::large_enum_variant, reason = "a box would cost an allocation for each case")]
enum Source<'a> {
    Seeded(ChaCha8Rng),
    Bytes(Unstructured<'a>),
    Recorded(std::slice::Iter<'a, u64>),
}

impl Source<'_> {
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

/// A number from 0 to `max`. rand may change how it maps words to ranges, and a seed must keep its cases.
#[inline]
fn uniform(rng: &mut ChaCha8Rng, max: u64) -> u64 {
    ((u128::from(rng.next_u64()) * (u128::from(max) + 1)) >> 64) as u64
}

impl<'a> Choices<'a> {
    fn new(source: Source<'a>) -> Self {
        Self {
            source,
            recording: None,
            size: Size::Small,
            dry_draws: 0,
            lists: Default::default(),
            nesting: Default::default(),
            recent: [0; 4],
        }
    }

    /// The choices of case `index` in the campaign with this seed.
    pub(crate) fn seeded(seed: u64, index: u64) -> Self {
        Self::new(Source::seeded(seed, index))
    }

    pub(crate) fn from_bytes(bytes: &'a [u8]) -> Self {
        Self::new(Source::Bytes(Unstructured::new(bytes)))
    }

    pub(crate) fn replayed(values: &'a [u64]) -> Self {
        Self::new(Source::Recorded(values.iter()))
    }

    pub(crate) fn with_size(self, size: Size) -> Self {
        Self { size, ..self }
    }

    /// A fuzzer's first two bytes give the size. Few values give a large one: those run far slower.
    pub(crate) fn fuzz_size(&mut self) -> Size {
        match self.below(1 << 16) {
            0xFE00 => Size::Max,
            0xFD00..0xFD80 => Size::Large,
            0xE000..0xF000 => Size::Medium,
            _ => Size::Small,
        }
    }

    /// Bytes from which [`Self::fuzz_size`] reads `size`.
    pub(crate) fn fuzz_size_bytes(size: Size) -> [u8; 2] {
        match size {
            Size::Max => [0xFE, 0],
            Size::Large => [0xFD, 0],
            Size::Medium => [0xE0, 0],
            Size::Small => [0, 0],
        }
    }

    /// Makes a value, and keeps the choices that went into it.
    pub(crate) fn record<T>(&mut self, make: impl FnOnce(&mut Self) -> T) -> Drawn<T> {
        self.recording = Some(Recording::default());
        let value = make(self);
        Drawn { value, recording: self.recording.take().unwrap_or_default() }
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

    /// Lets a fixed seed take over from a source that has long been dry.
    fn end_drought(&mut self) {
        self.dry_draws = if self.source.is_dry() { self.dry_draws + 1 } else { 0 };
        if self.dry_draws > DRY_DRAWS {
            self.source = Source::seeded(0, 0);
        }
    }

    /// A number from 0 to `max`.
    #[inline]
    pub(crate) fn draw(&mut self, max: u64) -> u64 {
        self.draw_leaning(max, |rng| uniform(rng, max))
    }

    /// A number from 0 to `max`, which `lean` picks if a seed is the source.
    #[inline]
    fn draw_leaning(&mut self, max: u64, lean: impl FnOnce(&mut ChaCha8Rng) -> u64) -> u64 {
        let value = match &mut self.source {
            Source::Seeded(rng) => lean(rng),
            Source::Bytes(bytes) => bytes.int_in_range(0..=max).unwrap_or(0),
            Source::Recorded(values) => values.next().map_or(0, |&value| value.min(max)),
        };
        self.note(value)
    }

    /// A number in `range`. The lowest is the simplest.
    #[inline]
    pub(crate) fn between(&mut self, range: RangeInclusive<usize>) -> usize {
        let (low, high) = range.into_inner();
        assert!(low <= high, "cannot choose from the empty range {low}..={high}");
        low + self.draw((high - low) as u64) as usize
    }

    /// A number from 0 to `count - 1`.
    #[inline]
    #[track_caller]
    pub(crate) fn below(&mut self, count: usize) -> usize {
        assert!(count > 0, "cannot choose from nothing");
        self.between(0..=count - 1)
    }

    /// True about `times` in `out_of`. False is the simpler.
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

    /// Choices that grow from one draw, for bulk that a fuzzer's few bytes could not fill.
    pub(crate) fn bulk(&mut self) -> Choices<'static> {
        match self.draw(u64::MAX) {
            0 => Choices::from_bytes(&[]),
            seed => Choices::seeded(seed, 0),
        }
    }

    /// 64 bits, each set about `sixteenths` times in 16.
    pub(crate) fn bits(&mut self, sixteenths: usize) -> u64 {
        if sixteenths >= 16 {
            return u64::MAX;
        }
        // Each binary digit of the share, lowest first, halves the distance to 0 or to 1.
        (sixteenths.trailing_zeros()..4).fold(0, |bits, digit| {
            let word = self.draw(u64::MAX);
            if sixteenths >> digit & 1 == 1 { bits | word } else { bits & word }
        })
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
