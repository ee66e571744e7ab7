//! The methods of [`Choices`] that only twinfall's own code uses.

use super::{Choices, Drawn, Recording, Size, Supply, uniform};
use arbitrary::Unstructured;
use std::ops::RangeInclusive;

/// These methods are in a trait that `twinfall` does not export. As inherent methods they would be
/// part of its API, and would hide a user's own extension methods of the same names.
pub trait ChoicesExt<'a>: Sized {
    /// The choices of case `index` in the campaign with this seed.
    fn seeded(seed: u64, index: u64) -> Self;

    fn from_bytes(bytes: &'a [u8]) -> Self;

    fn replayed(values: &'a [u64]) -> Self;

    fn with_size(self, size: Size) -> Self;

    /// Makes a value, and keeps the choices that went into it.
    fn record<T>(&mut self, make: impl FnOnce(&mut Self) -> T) -> Drawn<T>;

    /// Bytes for `Arbitrary`. If a fuzzer is the supply, its bytes pass through unchanged.
    fn raw_bytes(&mut self) -> Vec<u8>;

    /// Draws one step of a stateful test. It keeps its choices when those before it change.
    fn step<T>(&mut self, make: impl FnOnce(&mut Self) -> T) -> T;

    /// A number from 0 to `max`.
    fn draw(&mut self, max: u64) -> u64;

    /// A number in `range`. The lowest is the simplest.
    #[inline]
    fn between(&mut self, range: RangeInclusive<usize>) -> usize {
        let (low, high) = range.into_inner();
        assert!(low <= high, "cannot choose from the empty range {low}..={high}");
        low + self.draw((high - low) as u64) as usize
    }

    /// A number from 0 to `count - 1`.
    #[inline]
    #[track_caller]
    fn below(&mut self, count: usize) -> usize {
        assert!(count > 0, "cannot choose from nothing");
        self.between(0..=count - 1)
    }

    /// New choices seeded by a single draw, for data too large to take from a fuzzer's few bytes.
    fn bulk(&mut self) -> Choices<'static> {
        match self.draw(u64::MAX) {
            0 => Choices::from_bytes(&[]),
            seed => Choices::seeded(seed, 0),
        }
    }

    /// 64 bits, each set about `sixteenths` times in 16.
    fn bits(&mut self, sixteenths: usize) -> u64 {
        if sixteenths >= 16 {
            return u64::MAX;
        }
        // OR with a random word halves the density's distance to 1, and AND halves its distance to
        // 0. The binary digits of `sixteenths`, lowest first, say which to do.
        (sixteenths.trailing_zeros()..4).fold(0, |bits, digit| {
            let word = self.draw(u64::MAX);
            if sixteenths >> digit & 1 == 1 { bits | word } else { bits & word }
        })
    }

    /// Reads the size from a fuzzer's first two bytes. Few values give a large size, because large
    /// cases run far slower.
    fn fuzz_size(&mut self) -> Size {
        match self.below(1 << 16) {
            0xFE00 => Size::Max,
            0xFD00..0xFD80 => Size::Large,
            0xE000..0xF000 => Size::Medium,
            _ => Size::Small,
        }
    }

    /// Bytes from which [`Self::fuzz_size`] reads `size`.
    fn fuzz_size_bytes(size: Size) -> [u8; 2] {
        match size {
            Size::Max => [0xFE, 0],
            Size::Large => [0xFD, 0],
            Size::Medium => [0xE0, 0],
            Size::Small => [0, 0],
        }
    }
}

impl<'a> ChoicesExt<'a> for Choices<'a> {
    #[inline]
    fn seeded(seed: u64, index: u64) -> Self {
        Self::new(Supply::seeded(seed, index))
    }

    fn from_bytes(bytes: &'a [u8]) -> Self {
        Self::new(Supply::Bytes(Unstructured::new(bytes)))
    }

    fn replayed(values: &'a [u64]) -> Self {
        Self::new(Supply::Recorded(values.iter()))
    }

    #[inline]
    fn with_size(self, size: Size) -> Self {
        Self { size, ..self }
    }

    fn record<T>(&mut self, make: impl FnOnce(&mut Self) -> T) -> Drawn<T> {
        self.recording = Some(Recording::default());
        let value = make(self);
        Drawn { value, recording: self.recording.take().unwrap_or_default() }
    }

    fn raw_bytes(&mut self) -> Vec<u8> {
        self.plan_bytes()
    }

    fn step<T>(&mut self, make: impl FnOnce(&mut Self) -> T) -> T {
        self.framed(make)
    }

    #[inline]
    fn draw(&mut self, max: u64) -> u64 {
        self.draw_leaning(max, |rng| uniform(rng, max))
    }
}
