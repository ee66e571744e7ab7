//! Integers in order of simplicity: 0, 1, -1, 2, -2, and so on.

use super::lean;
use super::{Choices, Supply};
use std::ops::{Bound, RangeBounds};

pub const EMPTY: &str = "cannot choose from an empty range";

mod sealed {
    pub trait Sealed: Copy {
        const MIN: i128;
        const MAX: i128;
        /// What zero is widened to. It differs from 0 only where the type would not fit otherwise.
        const ZERO: i128 = 0;
        fn widen(self) -> i128;
        fn narrow(wide: i128) -> Self;
    }
}

/// A primitive integer, which [`Choices::int`](super::Choices::int) can draw.
pub trait Integer: sealed::Sealed {}

macro_rules! integers {
    ($($type:ty)*) => {$(
        impl Integer for $type {}

        impl sealed::Sealed for $type {
            const MIN: i128 = <$type>::MIN as i128;
            const MAX: i128 = <$type>::MAX as i128;

            fn widen(self) -> i128 {
                self as i128
            }

            fn narrow(wide: i128) -> Self {
                wide as Self
            }
        }
    )*};
}

integers!(u8 u16 u32 u64 usize i8 i16 i32 i64 i128 isize);

impl Integer for u128 {}

impl sealed::Sealed for u128 {
    const MIN: i128 = i128::MIN;
    const MAX: i128 = i128::MAX;
    const ZERO: i128 = i128::MIN;

    fn widen(self) -> i128 {
        i128::MIN.wrapping_add_unsigned(self)
    }

    fn narrow(wide: i128) -> Self {
        wide.abs_diff(i128::MIN)
    }
}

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
        let (span, recent, mood) = (Span::of(&range), self.recent, self.take_mood());
        if size_of::<T>() > size_of::<u64>() {
            return T::narrow(self.wide(span, T::ZERO, mood));
        }
        let value = self.int_leaning(span, |rng| lean::rank(rng, span, recent, mood));
        self.recent = [value, recent[0], recent[1], recent[2]];
        T::narrow(value)
    }

    /// An integer of a span with up to 2^64 of them. `lean` gives its rank if a seed is the supply.
    pub(super) fn int_leaning(
        &mut self,
        span: Span,
        lean: impl FnOnce(&mut rand_chacha::ChaCha8Rng) -> u64,
    ) -> i128 {
        let rank = match &mut self.supply {
            // A fuzzer's bytes encode the value rather than its rank, because a fuzzer copies the
            // operands of comparisons into its input.
            Supply::Bytes(bytes) => {
                let offset = bytes.int_in_range(0..=span.last_rank()).unwrap_or(0);
                self.note(span.rank(span.simplest() + i128::from(offset)))
            }
            _ => self.draw_leaning(span.last_rank(), lean),
        };
        if let Some(kind) = self.recording.as_mut().and_then(|it| it.integers.last_mut()) {
            *kind = Some(span);
        }
        span.value(rank)
    }

    /// An integer from 0 to `max`, which a seed has `planned`.
    pub(super) fn planned_int(&mut self, max: u64, planned: Option<u64>) -> u64 {
        // The seed that takes over from a dry supply has planned nothing.
        let lean = |rng: &mut _| planned.map_or_else(|| super::uniform(rng, max), |it| it.min(max));
        self.int_leaning(Span { low: 0, high: max.into() }, lean) as u64
    }
}

/// The integers from `low` to `high`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    pub low: i128,
    pub high: i128,
}

impl Span {
    #[track_caller]
    pub fn of<T: Integer>(range: &impl RangeBounds<T>) -> Self {
        let end = |bound: Bound<&T>, inwards: i128, limit| match bound {
            Bound::Included(value) => value.widen(),
            Bound::Excluded(value) => value.widen().checked_add(inwards).expect(EMPTY),
            Bound::Unbounded => limit,
        };
        let span = Self {
            low: end(range.start_bound(), 1, T::MIN),
            high: end(range.end_bound(), -1, T::MAX),
        };
        assert!(span.low <= span.high, "{EMPTY}");
        span
    }

    pub fn last_rank(self) -> u64 {
        (self.high - self.low) as u64
    }

    pub fn simplest(self) -> i128 {
        0.clamp(self.low, self.high)
    }

    /// How far the span reaches on both sides of its simplest value.
    fn reach(self) -> i128 {
        (self.high - self.simplest()).min(self.simplest() - self.low)
    }

    pub fn value(self, rank: u64) -> i128 {
        let rank = i128::from(rank);
        let (distance, is_above) = match rank <= 2 * self.reach() {
            true => ((rank + 1) / 2, rank % 2 == 1),
            false => (rank - self.reach(), self.high - self.simplest() > self.reach()),
        };
        self.simplest() + if is_above { distance } else { -distance }
    }

    /// The position of `value` in order of simplicity. A value outside the span first wraps around
    /// into it, as a sum that overflows does.
    pub fn rank(self, value: i128) -> u64 {
        let offset =
            self.low + (value - self.low).rem_euclid(self.high - self.low + 1) - self.simplest();
        (if offset.abs() <= self.reach() {
            2 * offset.abs() - i128::from(offset > 0)
        } else {
            offset.abs() + self.reach()
        }) as u64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranks_start_at_the_simplest_value_and_cover_the_span() {
        let in_order =
            |span: Span| (0..=span.last_rank()).map(|rank| span.value(rank)).collect::<Vec<_>>();
        assert_eq!(in_order(Span::of(&(-3..2))), [0, 1, -1, -2, -3]);
        assert_eq!(in_order(Span::of(&(-1..=3))), [0, 1, -1, 2, 3]);
        assert_eq!(
            [in_order(Span::of(&(5..7))), in_order(Span::of(&(-6..=-5)))],
            [[5, 6], [-5, -6]]
        );
        for span in [Span::of::<i64>(&(..)), Span::of::<u64>(&(..)), Span::of(&(-9..3))] {
            for rank in [0, 1, 2, 7, span.last_rank() - 1, span.last_rank()] {
                assert_eq!(span.rank(span.value(rank)), rank);
            }
        }
    }
}
