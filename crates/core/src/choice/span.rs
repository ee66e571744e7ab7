//! Ranges of integers of any type, ranked from the simplest: 0, 1, -1, 2, -2, and so on.

use std::ops::{Bound, RangeBounds};

pub const EMPTY_RANGE: &str = "cannot choose from an empty range";

mod sealed {
    pub trait Sealed: Copy {
        const MIN: i128;
        const MAX: i128;
        /// The `i128` that stands for 0. It is 0 except for `u128`, which is shifted down to fit.
        const ZERO: i128;
        fn widen(self) -> i128;
        fn narrow(wide: i128) -> Self;
    }
}

/// A primitive integer, which [`Choices::int`](super::Choices::int) can draw.
pub trait Integer: sealed::Sealed {}

macro_rules! integers {
    ($zero:expr => $($type:ty)*) => {$(
        impl Integer for $type {}

        impl sealed::Sealed for $type {
            const MIN: i128 = (<$type>::MIN as i128).wrapping_add($zero);
            const MAX: i128 = (<$type>::MAX as i128).wrapping_add($zero);
            const ZERO: i128 = $zero;

            fn widen(self) -> i128 {
                (self as i128).wrapping_add($zero)
            }

            fn narrow(wide: i128) -> Self {
                wide.wrapping_sub($zero) as Self
            }
        }
    )*};
}

integers!(0 => u8 u16 u32 u64 usize i8 i16 i32 i64 i128 isize);
integers!(i128::MIN => u128);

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
            Bound::Excluded(value) => value.widen().checked_add(inwards).expect(EMPTY_RANGE),
            Bound::Unbounded => limit,
        };
        let low = end(range.start_bound(), 1, T::MIN);
        let high = end(range.end_bound(), -1, T::MAX);
        assert!(low <= high, "{EMPTY_RANGE}");
        Self { low, high }
    }

    pub fn last_rank(self) -> u64 {
        (self.high - self.low) as u64
    }

    pub fn simplest(self) -> i128 {
        0.clamp(self.low, self.high)
    }

    /// The distance from the span's value nearest to zero to the nearer end of the span, such as 3
    /// for `-3..=10` and 0 for `5..=10`.
    fn radius(self) -> i128 {
        (self.high - self.simplest()).min(self.simplest() - self.low)
    }

    pub fn value(self, rank: u64) -> i128 {
        let rank = i128::from(rank);
        let (distance, is_above) = match rank <= 2 * self.radius() {
            true => ((rank + 1) / 2, rank % 2 == 1),
            false => (rank - self.radius(), self.high - self.simplest() > self.radius()),
        };
        self.simplest() + if is_above { distance } else { -distance }
    }

    /// The position of `value` in order of simplicity. A value outside the span first wraps around
    /// into it, as a sum that overflows does.
    pub fn rank(self, value: i128) -> u64 {
        let offset =
            self.low + (value - self.low).rem_euclid(self.high - self.low + 1) - self.simplest();
        // Within the radius both sides take turns, and beyond it only one side is left.
        let is_positive_turn = (1..=self.radius()).contains(&offset);
        (offset.abs() + offset.abs().min(self.radius()) - i128::from(is_positive_turn)) as u64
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
