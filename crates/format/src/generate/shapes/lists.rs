//! The shapes of a list's values. `orders.rs` has the orders that they can then be put in.

use super::numbers::{Distribution, Known, next_prime, uniform, with_many_divisors};
use super::orders::shuffle;
use super::{Shape, collisions, of_class};
use crate::interval::Interval;
use crate::number::Number::{self, Int};
use crate::value::Value;
use Class::{Copied, Ordered, Repeating, Varied};
use foldhash::HashSet;
use std::iter::{from_fn, successors};
use twinfall_core::choice::Choices;

/// Sums and differences of values up to this fit in an `i64`.
const MAX_MACHINE_VALUE: i64 = (1 << 62) - 1;
/// A prime takes long to find, so a list repeats its primes and its special numbers after this many.
const MAX_PRIMES: usize = 50;
const MAX_SPECIAL_NUMBERS: usize = 2000;
/// A range is tight if it has at most this many values for each distinct value that is wanted.
pub const TIGHT_RANGE_FACTOR: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Class {
    /// The values mostly differ, so the shape also suits a list that must be distinct.
    Varied,
    Repeating,
    /// The order is a part of the shape, so a random case keeps it.
    Ordered,
    /// The shape needs an earlier list that is long enough.
    Copied,
}

type Build = fn(&mut Choices<'_>, &List<'_>) -> Vec<Number>;

pub const VALUES: &[Shape<Build, Class>] = &[
    of_class(Varied, 120, "is random", |choices, it| it.sample(choices, it.count)),
    of_class(Repeating, 1, "is always at its greatest", |_, it| it.cycle(&it.bounds()[1..])),
    of_class(Repeating, 1, "is always at its least", |_, it| it.cycle(&it.bounds()[..1])),
    of_class(Varied, 12, "has consecutive values", |_, it| it.repeat(it.near_one()..=it.high)),
    of_class(Varied, 1, "has keys that collide in libstdc++'s hash tables", |_, it| {
        it.repeat(collisions::in_libstdcxx(it.count, it.high))
    }),
    of_class(Ordered, 1, "has keys that collide in a Python dict", |_, it| {
        it.repeat(collisions::in_python(it.count, it.high, 1))
    }),
    of_class(Ordered, 1, "has keys that collide in a Python set", |_, it| {
        it.repeat(collisions::in_python(it.count, it.high, 10))
    }),
    of_class(Ordered, 0, "has keys that collide in PyPy's dict and set", |_, it| {
        it.repeat(collisions::in_pypy(it.count, it.high))
    }),
    of_class(Repeating, 0, "has prefix sums that collide in libstdc++'s hash tables", |_, it| {
        it.repeat([collisions::step_in_libstdcxx(it.count, it.high)])
    }),
    of_class(Varied, 1, "has keys that collide in Java's hash tables", |_, it| {
        it.repeat(collisions::in_java(it.count, it.high))
    }),
    of_class(Varied, 1, "has multiples of a large power of two", |_, it| {
        it.repeat(collisions::in_low_bits(it.count, it.high))
    }),
    of_class(Varied, 1, "has multiples of a constant of the source", |choices, it| {
        it.repeat(collisions::in_own_table(choices, it.known.constants, it.high))
    }),
    of_class(Repeating, 1, "has large primes", |_, it| it.repeat(it.greatest_primes())),
    of_class(Copied, 160, "has the values of the list before it", |_, it| it.cycle(&it.copy())),
    of_class(Copied, 1, "is always the last value of the list before it", |_, it| {
        it.cycle(it.copy().pop().as_slice())
    }),
    of_class(Ordered, 20, "is at its least and its greatest in turns", |_, it| {
        it.cycle(&it.bounds())
    }),
    of_class(Repeating, 1, "has small values", |choices, it| {
        it.repeat(from_fn(|| Some(it.near_one() + choices.draw(3) as i64)))
    }),
    of_class(Repeating, 12, "has few different values", |choices, it| {
        it.among(choices, &[it.count.isqrt() + 1])
    }),
    of_class(Repeating, 24, "has two different values", |choices, it| it.among(choices, &[2])),
    of_class(Repeating, 1, "is always in the middle of its range", |_, it| {
        it.repeat([it.low.midpoint(it.high)])
    }),
    of_class(Repeating, 1, "has a value with many divisors", |_, it| {
        it.cycle(&[with_many_divisors(&it.range.high)])
    }),
    of_class(Varied, 12, "is spread evenly over its range", |_, it| {
        it.repeat((0..).map(|at| it.spread(at)))
    }),
    of_class(Varied, 10, "has consecutive values from its greatest down", |_, it| {
        it.repeat((it.low..=it.high).rev())
    }),
    of_class(Repeating, 1, "has powers of two", |_, it| {
        it.repeat((0..62).map(|bits| 1 << bits).filter(|&power| power <= it.high))
    }),
    of_class(Ordered, 1, "is small but for its last value", |_, it| {
        it.repeat((1..it.count).map(|_| it.near_one()).chain([it.high]))
    }),
    of_class(Repeating, 60, "has one value", |choices, it| it.cycle(&it.sample(choices, 1))),
    of_class(Repeating, 24, "has three or four values", |choices, it| it.among(choices, &[3, 4])),
    of_class(Ordered, 40, "is periodic", |choices, it| {
        let period = choices.pick(&[2, 2, 3, it.count.isqrt() + 1]);
        it.cycle(&it.sample(choices, period))
    }),
    of_class(Ordered, 60, "has one value but for one exception", |choices, it| {
        let (pair, any) = (it.sample(choices, 2), choices.below(it.count));
        let exception = choices.pick(&[0, it.count - 1, any]);
        (0..it.count).map(|at| pair[usize::from(at == exception)].clone()).collect()
    }),
    of_class(Varied, 26, "is an arithmetic progression", progression),
    of_class(Varied, 60, "has distinct values", |choices, it| {
        if it.range.count() < it.count {
            return it.sample(choices, it.count);
        }
        it.make_distinct(choices, Vec::new())[..it.count].into()
    }),
];

/// A list that is to be built. It has at least one value, and its range is finite and not empty.
pub struct List<'a> {
    pub count: usize,
    pub range: Interval,
    /// The bounds as machine integers, for the shapes that do arithmetic with them.
    pub low: i64,
    pub high: i64,
    distribution: Distribution,
    known: Known<'a>,
    /// The values of an earlier list.
    pub earlier: &'a [Value],
}

impl<'a> List<'a> {
    pub fn new(count: usize, range: Interval, values: Distribution, known: Known<'a>) -> Self {
        let machine = Interval::new(-MAX_MACHINE_VALUE, MAX_MACHINE_VALUE);
        let [low, high] =
            [&range.low, &range.high].map(|it| machine.nearest(it.clone()).int().unwrap_or(0));
        Self { count, range, low, high, distribution: values, known, earlier: &[] }
    }

    pub fn bounds(&self) -> [Number; 2] {
        [self.range.low.clone(), self.range.high.clone()]
    }

    pub fn near_one(&self) -> i64 {
        1.clamp(self.low, self.high)
    }

    /// The value at index `at` among `count` values that are spread evenly over the range.
    pub fn spread(&self, at: usize) -> i64 {
        let width = i128::from(self.high - self.low);
        self.low + (width * at as i128 / (self.count.max(2) - 1) as i128) as i64
    }

    /// Draws values from the list's distribution.
    pub fn sample(&self, choices: &mut Choices<'_>, count: usize) -> Vec<Number> {
        let is_costly = matches!(self.distribution, Distribution::Special | Distribution::Mixed);
        let fresh = if is_costly { count.min(MAX_SPECIAL_NUMBERS) } else { count };
        let mut values = Vec::with_capacity(count);
        values.extend((0..fresh).map(|_| self.sample_one(choices)));
        (fresh..count).for_each(|_| values.push(choices.pick(&values[..fresh])));
        values
    }

    #[inline]
    fn sample_one(&self, choices: &mut Choices<'_>) -> Number {
        self.distribution.sample(choices, &self.range, &self.known)
    }

    /// Fills the list with these values again and again, or with its upper bound if there are none.
    fn cycle(&self, values: &[Number]) -> Vec<Number> {
        let mut list = Vec::from_iter(values.iter().map(|it| self.range.nearest(it.clone())));
        list.extend(values.is_empty().then(|| self.range.high.clone()));
        while list.len() < self.count {
            list.extend_from_within(..list.len().min(self.count - list.len()));
        }
        list.truncate(self.count);
        list
    }

    /// Like `cycle`, for machine integers.
    fn repeat(&self, values: impl IntoIterator<Item = i64>) -> Vec<Number> {
        self.cycle(&Vec::from_iter(values.into_iter().take(self.count).map(Int)))
    }

    /// Fills the list at random from a pool that has one of these sizes.
    fn among(&self, choices: &mut Choices<'_>, pool_sizes: &[usize]) -> Vec<Number> {
        let size = choices.pick(pool_sizes);
        let pool = self.sample(choices, size);
        (0..self.count).map(|_| choices.pick(&pool)).collect()
    }

    fn copy(&self) -> Vec<Number> {
        let last = &self.earlier[self.earlier.len().saturating_sub(self.count)..];
        last.iter().filter_map(|it| Some(it.number()?.floor())).collect()
    }

    fn greatest_primes(&self) -> impl Iterator<Item = i64> {
        let up_to = |most: i64| next_prime(&Int(most), -1, &self.range)?.int();
        successors(up_to(self.high), move |it| up_to(it - 1)).take(MAX_PRIMES)
    }

    /// Drops the repeats from `values`, and adds random values until there are `count`. A tight
    /// range adds all that it has, so that a row that cannot take its value has spare ones to try.
    pub fn make_distinct(&self, choices: &mut Choices<'_>, mut values: Vec<Number>) -> Vec<Number> {
        let (range, size) = (&self.range, self.range.count());
        if size <= TIGHT_RANGE_FACTOR * self.count {
            let mut is_unused = vec![true; size];
            values.retain(|it| std::mem::take(&mut is_unused[(it - &range.low).count()]));
            let kept = values.len();
            values.extend((0..size).filter(|&at| is_unused[at]).map(|at| &range.low + &at.into()));
            shuffle(choices, &mut values[kept..]);
            return values;
        }
        let (mut seen, mut repeats) = (HashSet::default(), 0);
        seen.reserve(self.count);
        values.retain(|it| seen.insert(it.clone()));
        while values.len() < self.count {
            // A distribution that has only a few values gives way to the uniform one.
            let new = if repeats < 8 { self.sample_one(choices) } else { uniform(choices, range) };
            if seen.insert(new.clone()) { values.push(new) } else { repeats += 1 }
        }
        values
    }
}

/// Values in equal steps, as far as the range allows.
fn progression(choices: &mut Choices<'_>, list: &List<'_>) -> Vec<Number> {
    let (range, steps) = (&list.range, Number::from(list.count.max(2) - 1));
    let widest = (&range.high - &range.low).divide(&steps).unwrap_or(Int(1)).max(Int(1));
    let any = uniform(choices, &Interval { low: Int(1), high: widest.clone() });
    let step = choices.pick(&[Int(1), Int(1), widest, any.clone(), any]);
    let last_start = (&range.high - &(&step * &steps)).max(range.low.clone());
    let near_one = range.nearest(Int(1)).min(last_start.clone());
    let start = choices.pick(&[range.low.clone(), near_one, last_start]);
    (0..list.count).map(|at| range.nearest(&start + &(&step * &at.into()))).collect()
}
