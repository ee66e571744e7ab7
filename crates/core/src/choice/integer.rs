//! Draws integers.

use super::{Choices, Integer, Span, Supply, bias};
use rand_chacha::ChaCha8Rng;
use std::ops::RangeBounds;

impl Choices<'_> {
    /// An integer in `range`. The nearest to zero is the simplest.
    ///
    /// Small values, the ends of the range and of narrower types, runs of ones, and values at or
    /// near earlier ones come up far more often than in a uniform draw.
    ///
    /// # Panics
    /// If the range is empty.
    #[track_caller]
    pub fn int<T: Integer>(&mut self, range: impl RangeBounds<T>) -> T {
        let (span, recent, bias) = (Span::of(&range), self.recent, self.next_bias());
        if size_of::<T>() > size_of::<u64>() {
            return T::narrow(self.wide(span, T::ZERO, bias));
        }
        let value = self.int_with(span, |rng| bias::rank(rng, span, recent, bias));
        self.recent = [value, recent[0], recent[1], recent[2]];
        T::narrow(value)
    }

    /// An integer from a span of at most 2^64 values. If the supply is a seed, `sample` picks its
    /// rank.
    pub(super) fn int_with(
        &mut self,
        span: Span,
        sample: impl FnOnce(&mut ChaCha8Rng) -> u64,
    ) -> i128 {
        let rank = match &mut self.supply {
            // A fuzzer's bytes encode the value rather than its rank, because a fuzzer copies the
            // operands of comparisons into its input.
            Supply::Bytes(bytes) => {
                let offset = bytes.int_in_range(0..=span.last_rank()).unwrap_or(0);
                self.record_choice(span.rank(span.simplest() + i128::from(offset)))
            }
            _ => self.draw_with(span.last_rank(), sample),
        };
        if let Some(kind) = self.recording.as_mut().and_then(|it| it.integers.last_mut()) {
            *kind = Some(span);
        }
        span.value(rank)
    }

    /// An integer from 0 to `max`. If the supply is a seed, it is the `planned` one.
    pub(super) fn planned_int(&mut self, max: u64, planned: Option<u64>) -> u64 {
        // Nothing is planned if the fallback seed started in the middle of this value.
        let sample =
            |rng: &mut _| planned.map_or_else(|| super::uniform(rng, max), |it| it.min(max));
        self.int_with(Span { low: 0, high: max.into() }, sample) as u64
    }
}
