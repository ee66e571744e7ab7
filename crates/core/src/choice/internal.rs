//! The methods of [`Choices`] that only twinfall's own code uses. They are not part of the public
//! API.

use super::{Choices, Drawn, Recording, Size, Supply, uniform};
use arbitrary::Unstructured;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use std::ops::{Range, RangeInclusive};

/// The codes in a fuzzer's input for each size above `Small`. Few codes give a large size, because
/// large cases run far slower. Saved crash files depend on this table.
const FUZZ_SIZES: [(Range<u16>, Size); 3] =
    [(0xE000..0xF000, Size::Medium), (0xFD00..0xFD80, Size::Large), (0xFE00..0xFE01, Size::Max)];

#[doc(hidden)]
impl<'a> Choices<'a> {
    /// The choices of case `index` in the campaign with this seed.
    #[inline]
    pub fn seeded(seed: u64, index: u64) -> Self {
        // The key is spelled out because `seed_from_u64` may change with rand's version.
        let mut key = [0; 32];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        let mut choices = Self::new(Supply::Seeded(ChaCha8Rng::from_seed(key)));
        // The stream is set last, so that the generator's 320 bytes are built in place.
        choices.with_rng(|rng| rng.set_stream(index));
        choices
    }

    pub fn from_bytes(bytes: &'a [u8]) -> Self {
        Self::new(Supply::Bytes(Unstructured::new(bytes)))
    }

    pub fn replayed(values: &'a [u64]) -> Self {
        Self::new(Supply::Recorded(values.iter()))
    }

    #[inline]
    pub fn with_size(self, size: Size) -> Self {
        Self { size, ..self }
    }

    /// Calls `make`, and returns its value together with the choices that it drew.
    pub fn record<T>(&mut self, make: impl FnOnce(&mut Self) -> T) -> Drawn<T> {
        // Growing these from nothing would take a fifth of the time of drawing a small case.
        let (values, integers) = (Vec::with_capacity(32), Vec::with_capacity(16));
        self.recording = Some(Recording { values, integers, ..Recording::default() });
        let value = make(self);
        Drawn { value, recording: self.recording.take().unwrap_or_default() }
    }

    /// A number from 0 to `max`.
    #[inline]
    pub fn draw(&mut self, max: u64) -> u64 {
        match (&mut self.supply, &self.recording) {
            // A campaign makes nearly all of its draws here, so only this case is inlined.
            (Supply::Seeded(rng), None) => uniform(rng, max),
            _ => self.draw_from_any_supply(max),
        }
    }

    #[inline(never)]
    fn draw_from_any_supply(&mut self, max: u64) -> u64 {
        self.draw_with(max, |rng| uniform(rng, max))
    }

    /// A number in `range`. The lowest is the simplest.
    #[inline]
    pub fn between(&mut self, range: RangeInclusive<usize>) -> usize {
        let (low, high) = range.into_inner();
        assert!(low <= high, "cannot choose from the empty range {low}..={high}");
        low + self.draw((high - low) as u64) as usize
    }

    /// A number from 0 to `count - 1`.
    #[inline]
    #[track_caller]
    pub fn below(&mut self, count: usize) -> usize {
        assert!(count > 0, "cannot choose from nothing");
        self.between(0..=count - 1)
    }

    /// New choices seeded by a single draw, for data too large to take from a fuzzer's few bytes.
    pub fn bulk(&mut self) -> Choices<'static> {
        match self.draw(u64::MAX) {
            0 => Choices::from_bytes(&[]),
            seed => Choices::seeded(seed, 0),
        }
    }

    /// 64 bits, each set about `sixteenths` times in 16.
    pub fn bits(&mut self, sixteenths: usize) -> u64 {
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

    /// Reads the size from a fuzzer's first two bytes.
    pub fn fuzz_size(&mut self) -> Size {
        let code = self.draw(u16::MAX.into()) as u16;
        FUZZ_SIZES.iter().find(|(codes, _)| codes.contains(&code)).map_or(Size::Small, |it| it.1)
    }

    /// Bytes from which [`Self::fuzz_size`] reads `size`.
    pub fn fuzz_size_bytes(size: Size) -> [u8; 2] {
        FUZZ_SIZES.iter().find(|it| it.1 == size).map_or(0, |(codes, _)| codes.start).to_be_bytes()
    }
}
