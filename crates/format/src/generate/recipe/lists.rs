//! The values that a recipe may give a column, and their orders.

use super::amounts::with_many_divisors;
use super::collisions;
use crate::generate::numbers::{next_prime, shuffle};
use crate::interval::Interval;
use crate::number::Number::Int;
use twinfall_core::choice::Choices;

/// Sums and differences of values up to this fit in a machine's integer.
const MOST: i64 = (1 << 62) - 1;
const PRIMES: usize = 50;

/// What is wanted of a column. Values outside its bounds are moved within them afterwards.
#[derive(Clone, Copy)]
pub struct Column<'a> {
    pub count: usize,
    pub low: i64,
    pub high: i64,
    /// The values of the column before it.
    pub earlier: &'a [i64],
    /// The numbers in the programs' sources.
    pub constants: &'a [i64],
}

impl Column<'_> {
    /// `None` if the range has no machine integer.
    pub fn new(count: usize, range: &Interval) -> Option<Self> {
        let range = Some(range.clone().intersect(Interval::new(-MOST, MOST)))
            .filter(|it| !it.is_empty())?;
        Some(Self {
            count,
            low: range.low.int()?,
            high: range.high.int()?,
            earlier: &[],
            constants: &[],
        })
    }

    pub fn any(&self, choices: &mut Choices<'_>) -> i64 {
        self.low + choices.draw((self.high - self.low) as u64) as i64
    }

    /// The value that is nearest to 1.
    pub fn first(&self) -> i64 {
        1.clamp(self.low, self.high)
    }

    fn each(&self, value: impl FnMut(i64) -> i64) -> Vec<i64> {
        (0..self.count as i64).map(value).collect()
    }

    /// These values, again and again.
    pub fn cycled(&self, values: impl IntoIterator<Item = i64>) -> Vec<i64> {
        let values = Vec::from_iter(values.into_iter().take(self.count));
        self.each(|at| values.get(at as usize % values.len().max(1)).copied().unwrap_or(self.high))
    }

    pub fn multiples(&self, step: i64) -> impl Iterator<Item = i64> + use<> {
        (1..=self.high / step).map(move |it| it * step)
    }

    /// The value at a place among `count` that are spread evenly.
    pub fn spread(&self, at: usize) -> i64 {
        let width = i128::from(self.high - self.low);
        self.low + (width * at as i128 / (self.count.max(2) - 1) as i128) as i64
    }

    fn among(&self, choices: &mut Choices<'_>, kinds: usize) -> Vec<i64> {
        let pool = Vec::from_iter((0..kinds).map(|_| self.any(choices)));
        self.each(|_| choices.pick(&pool))
    }

    fn primes(&self) -> impl Iterator<Item = i64> + use<> {
        let range = Interval::new(self.low, self.high);
        let below = move |most: i64| next_prime(&Int(most), -1, &range)?.int();
        std::iter::successors(below(self.high), move |it| below(it - 1)).take(PRIMES)
    }
}

type Values = fn(&mut Choices<'_>, &Column<'_>) -> Vec<i64>;

pub const VALUES: [(&str, Values); 23] = [
    ("is random", |choices, it| it.each(|_| it.any(choices))),
    ("is always at its greatest", |_, it| it.cycled([it.high])),
    ("is always at its least", |_, it| it.cycled([it.low])),
    ("has consecutive values", |_, it| it.cycled(it.first()..=it.high)),
    ("has keys that collide in libstdc++'s hash tables", |_, it| collisions::of_libstdcxx(it)),
    ("has keys that collide in a Python dict", |_, it| collisions::of_python(it, 1)),
    ("has keys that collide in a Python set", |_, it| collisions::of_python(it, 10)),
    ("has keys that collide in Java's hash tables", |_, it| collisions::of_java(it)),
    ("has multiples of a large power of two", |_, it| collisions::of_low_bits(it)),
    ("has multiples of a constant of the source", collisions::of_constant),
    ("has large primes", |_, it| it.cycled(it.primes())),
    ("has the values of the list before it", |_, it| it.cycled(it.earlier.iter().copied())),
    ("is always the last value of the list before it", |_, it| {
        it.cycled(it.earlier.last().copied())
    }),
    ("is at its least and its greatest in turns", |_, it| it.cycled([it.low, it.high])),
    ("has small values", |choices, it| it.each(|_| it.first() + choices.draw(3) as i64)),
    ("has few different values", |choices, it| it.among(choices, it.count.isqrt() + 1)),
    ("has two different values", |choices, it| it.among(choices, 2)),
    ("is always in the middle of its range", |_, it| it.cycled([(it.low + it.high) / 2])),
    ("has a value with many divisors", |_, it| it.cycled(with_many_divisors(&Int(it.high)).int())),
    ("is spread evenly over its range", |_, it| it.each(|at| it.spread(at as usize))),
    ("has consecutive values from its greatest down", |_, it| it.cycled((it.low..=it.high).rev())),
    ("has powers of two", |_, it| {
        it.cycled((0..62).map(|bits| 1 << bits).filter(|&own| own <= it.high))
    }),
    ("is small but for its last value", |_, it| {
        it.each(|at| if at + 1 == it.count as i64 { it.high } else { it.first() })
    }),
];

/// Rearranges values that are sorted.
type Order = fn(&mut Choices<'_>, &mut [i64]);

/// The first leaves the values as they were made, and so is not given sorted ones.
pub const ORDERS: [(&str, Order); 11] = [
    ("", |_, _| {}),
    ("is sorted", |_, _| {}),
    ("is sorted backwards", |_, values| values.reverse()),
    ("defeats a quicksort whose pivot is the middle element", |_, values| {
        (2..values.len()).for_each(|at| values.swap(at, at / 2));
    }),
    ("defeats a quicksort whose pivot is the median of three", |_, values| against_median(values)),
    ("rises and then falls", |_, values| mountain(values)),
    ("defeats a quicksort whose pivot is the later middle element", |_, values| {
        (2..values.len()).for_each(|at| values.swap(at, at.div_ceil(2)));
    }),
    ("has its least and greatest values in turns", |_, values| {
        let last = values.len().saturating_sub(1);
        rearrange(values, |at| if at % 2 == 0 { at / 2 } else { last - at / 2 });
    }),
    ("falls and then rises", |_, values| {
        values.reverse();
        mountain(values);
    }),
    ("is sorted but for its least value, which comes last", |_, values| {
        values.rotate_left(values.len().min(1));
    }),
    ("is shuffled", |choices, values| shuffle(choices, values)),
];

/// `source` gives the old place of the value for each new one.
fn rearrange(values: &mut [i64], source: impl Fn(usize) -> usize) {
    let old = values.to_vec();
    values.iter_mut().enumerate().for_each(|(at, value)| *value = old[source(at)]);
}

fn mountain(values: &mut [i64]) {
    let count = values.len();
    rearrange(values, |at| if 2 * at < count { 2 * at } else { 2 * (count - at) - 1 });
}

/// Follows the sort, and gives its first and middle elements the two least values that are left.
/// Hoare's partition then splits off only those two, with one exchange.
fn against_median(values: &mut [i64]) {
    let count = values.len();
    let (mut places, sorted) = (Vec::from_iter(0..count), values.to_vec());
    for left in (0..count.saturating_sub(2)).step_by(2) {
        places.swap(left + 1, (left + count - 1) / 2);
    }
    places.into_iter().zip(sorted).for_each(|(place, value)| values[place] = value);
}
