//! Interval arithmetic, for values of which only the bounds are known.

use crate::number::Number::{self, Infinity, Int, MinusInfinity};

/// The numbers from `low` to `high`, inclusive. The interval is empty if `low` is greater than
/// `high`.
#[derive(Clone, Debug, PartialEq)]
pub struct Interval {
    pub low: Number,
    pub high: Number,
}

impl Interval {
    pub const ALL: Self = Self { low: MinusInfinity, high: Infinity };
    pub const EMPTY: Self = Self { low: Infinity, high: MinusInfinity };

    pub fn new(low: i64, high: i64) -> Self {
        Self { low: Int(low), high: Int(high) }
    }

    pub fn point(number: Number) -> Self {
        Self { low: number.clone(), high: number }
    }

    pub fn at_least(low: Number) -> Self {
        Self { low, high: Infinity }
    }

    pub fn at_most(high: Number) -> Self {
        Self { low: MinusInfinity, high }
    }

    pub fn is_empty(&self) -> bool {
        self.low > self.high
    }

    pub fn is_finite(&self) -> bool {
        self.low.is_finite() && self.high.is_finite()
    }

    #[inline]
    pub fn contains(&self, number: &Number) -> bool {
        self.low <= *number && *number <= self.high
    }

    /// The member that is nearest to `number`.
    pub fn nearest(&self, number: Number) -> Number {
        number.min(self.high.clone()).max(self.low.clone())
    }

    /// How many integers the interval holds.
    pub fn count(&self) -> usize {
        (&(&self.high - &self.low) + &Int(1)).count()
    }

    pub fn intersect(self, other: Self) -> Self {
        Self { low: self.low.max(other.low), high: self.high.min(other.high) }
    }

    /// The smallest interval that contains both.
    pub fn hull(self, other: Self) -> Self {
        match (self.is_empty(), other.is_empty()) {
            (true, _) => other,
            (_, true) => self,
            _ => Self { low: self.low.min(other.low), high: self.high.max(other.high) },
        }
    }

    /// The members that have at most `places` decimal places, scaled to integers.
    pub fn in_units(&self, places: usize) -> Self {
        let shift = |it: &Number| it.shifted(places as i64);
        Self { low: shift(&self.low).ceiling(), high: shift(&self.high).floor() }
    }

    /// Moves both ends inwards to numbers with at most `places` decimal places.
    pub fn rounded(self, places: usize) -> Self {
        if let (Int(_), Int(_)) = (&self.low, &self.high) {
            return self;
        }
        let (Self { low, high }, back) = (self.in_units(places), -(places as i64));
        Self { low: low.shifted(back), high: high.shifted(back) }
    }

    pub fn negate(&self) -> Self {
        Self { low: -&self.high, high: -&self.low }
    }

    pub fn add(&self, other: &Self) -> Self {
        Self { low: &self.low + &other.low, high: &self.high + &other.high }
    }

    pub fn subtract(&self, other: &Self) -> Self {
        self.add(&other.negate())
    }

    /// The interval of the results of `operate`, which must be monotonic in each argument. Its
    /// extremes are then among the four results for the ends of the two intervals.
    fn corners(&self, other: &Self, operate: impl Fn(&Number, &Number) -> Option<Number>) -> Self {
        let corners = itertools::iproduct!([&self.low, &self.high], [&other.low, &other.high]);
        let results = corners.map(|(a, b)| operate(a, b).map_or(Self::ALL, Self::point));
        results.fold(Self::EMPTY, Self::hull)
    }

    pub fn multiply(&self, other: &Self) -> Self {
        self.corners(other, |a, b| Some(a * b))
    }

    pub fn divide(&self, by: &Self) -> Self {
        if by.contains(&Int(0)) { Self::ALL } else { self.corners(by, Number::divide) }
    }

    pub fn remainder(&self, by: &Self) -> Self {
        by.clone().hull(Self::new(0, 0))
    }

    pub fn abs(&self) -> Self {
        Self { low: self.nearest(Int(0)).abs(), high: self.low.abs().max(self.high.abs()) }
    }

    pub fn power(&self, exponent: &Self) -> Self {
        let is_even =
            exponent.low == exponent.high && exponent.low.int().is_some_and(|it| it % 2 == 0);
        let base = if is_even { self.abs() } else { self.clone() };
        if base.low.sign() < 0 || exponent.low.sign() < 0 {
            return Self::ALL;
        }
        base.corners(exponent, |a, b| Some(a.power(b).unwrap_or(Infinity)))
    }
}
