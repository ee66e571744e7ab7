//! Single integers: the shapes that one can have, and the distributions that random cases draw from.

use super::{Shape, draw, shape};
use crate::interval::Interval;
use crate::number::Number::{self, Int};
use bigdecimal::num_bigint::{BigInt, Sign};
use twinfall_core::choice::Choices;

/// How many of an input's numbers are kept for later ones to resemble.
const MAX_RECENT_NUMBERS: usize = 4;
/// The first shapes of `NUMBERS`, up to this many, also suit a size.
pub const SIZE_SHAPES: usize = 7;

type Build = fn(&mut Choices<'_>, &Interval) -> Number;

/// A recipe applies a shape to a number's whole range, and a random case to a range from 0 up to a
/// random limit. The result may lie outside the range.
pub const NUMBERS: &[Shape<Build>] = &[
    shape(1, "is at its greatest", |_, range| range.high.clone()),
    shape(1, "is at its least", |_, range| range.low.clone()),
    shape(1, "is half its greatest", |_, range| range.high.half()),
    shape(1, "is the square root of its greatest", |_, range| range.high.abs().square_root()),
    shape(1, "is a tenth of its greatest", |_, range| range.high.shifted(-1).floor()),
    shape(1, "is 2", |_, _| Int(2)),
    shape(1, "is 10", |_, _| Int(10)),
    shape(1, "is random", uniform),
    shape(80, "is its greatest prime", |_, range| prime_up_to(&range.high)),
    shape(20, "has many divisors", |_, range| with_many_divisors(&range.high)),
    shape(1, "is one below its greatest", |_, range| &range.high - &Int(1)),
    shape(1, "is its greatest power of two", |_, range| power_of_two_up_to(&range.high)),
    shape(1, "is one below a power of two", |_, range| &power_of_two_up_to(&range.high) - &Int(1)),
    shape(40, "is the square of a large prime", |_, range| {
        let prime = prime_up_to(&range.high.abs().square_root());
        &prime * &prime
    }),
    shape(100, "is a product of small primes", |choices, range| {
        product_up_to(&range.high, (0..64).map(|_| choices.pick(&[2, 2, 2, 3, 3, 5, 7, 11, 13])))
    }),
];

#[derive(Clone, Debug, Default)]
pub enum Distribution {
    #[default]
    Uniform,
    /// Within this distance of the lower bound.
    Low(i64),
    High(i64),
    /// Within this distance of zero, or of the bound that is nearest to zero.
    Tiny(i64),
    Near(Number, i64),
    /// Within this distance of a number that the input already has.
    NearEarlier(i64),
    EitherBound,
    /// Half way between the bounds. As the parent of each vertex, this gives a binary tree.
    Middle,
    /// Each number of digits is about equally likely.
    LogUniform,
    /// Numbers at which programs often go wrong, such as bounds, powers and primes.
    Special,
    /// Another distribution for each value.
    Mixed,
}

/// The numbers that a special number may be derived from.
#[derive(Clone, Default)]
pub struct Known<'a> {
    /// The numbers in the programs' sources.
    pub constants: &'a [i64],
    /// A few of the numbers that the input already has.
    pub recent: Vec<Number>,
}

impl Known<'_> {
    /// `salt` decides which of the recent numbers makes room.
    pub fn remember(&mut self, number: &Number, salt: usize) {
        if self.recent.len() < MAX_RECENT_NUMBERS {
            self.recent.push(number.floor());
        } else {
            self.recent[salt % MAX_RECENT_NUMBERS] = number.floor();
        }
    }
}

#[inline]
pub fn uniform(choices: &mut Choices<'_>, range: &Interval) -> Number {
    if let (Int(low), Int(high)) = (&range.low, &range.high) {
        return Int(low.wrapping_add(choices.draw(high.wrapping_sub(*low) as u64) as i64));
    }
    let count = (&(&range.high - &range.low) + &Int(1)).big();
    let length = range.abs().high.bits() / 32 + 3;
    let digits = (0..length).map(|_| choices.draw(u32::MAX.into()) as u32).collect();
    &range.low + &(BigInt::new(Sign::Plus, digits) % count).into()
}

/// A count up to `most`, for which each number of digits is about equally likely.
pub fn log_uniform_count(choices: &mut Choices<'_>, most: usize) -> usize {
    let bits = choices.between(0..=most.checked_ilog2().unwrap_or(0) as usize);
    let greatest = usize::MAX >> (usize::BITS as usize - 1 - bits);
    choices.between((1 << bits).min(most)..=greatest.min(most))
}

/// A number from 0 to the range's furthest end. Half of them have nearly as many digits as that end.
fn magnitude(choices: &mut Choices<'_>, range: &Interval) -> Number {
    let most = range.abs().high;
    let most_bits = most.bits() as usize;
    let least_bits = choices.pick(&[0, most_bits.saturating_sub(3)]);
    let high = power(2, choices.between(least_bits..=most_bits)).min(most);
    uniform(choices, &Interval { low: high.half(), high })
}

fn power(base: i64, exponent: usize) -> Number {
    Int(base).power(&exponent.into()).unwrap_or(Int(base))
}

fn power_of_two_up_to(most: &Number) -> Number {
    power(2, most.bits().saturating_sub(1) as usize)
}

/// The first prime from `start` on in the direction of `step`, if one comes soon.
pub fn next_prime(start: &Number, step: i64, range: &Interval) -> Option<Number> {
    let numbers = std::iter::successors(Some(start.clone()), |it| Some(it + &Int(step)));
    let tries = if start.bits() < 512 { 2000 } else { 0 };
    numbers.take(tries).take_while(|it| range.contains(it)).find(Number::is_prime)
}

fn prime_up_to(most: &Number) -> Number {
    next_prime(most, -1, &Interval::at_least(Int(2))).unwrap_or(Int(2))
}

/// Multiplies the factors, and skips each that would take the product above `most`.
fn product_up_to(most: &Number, factors: impl IntoIterator<Item = i64>) -> Number {
    factors.into_iter().fold(Int(1), |product, factor| {
        Some(&product * &Int(factor)).filter(|it| it <= most).unwrap_or(product)
    })
}

pub fn with_many_divisors(most: &Number) -> Number {
    // Each factor in turn is the one that adds the most divisors for its size.
    let factors =
        [2, 3, 2, 5, 2, 3, 7, 2, 11, 13, 2, 3, 5, 17, 19, 2, 23, 7, 29, 3, 31, 2, 37, 41, 2, 2, 2];
    product_up_to(most, factors)
}

/// A number at which programs often go wrong. It may lie outside the range.
fn special(choices: &mut Choices<'_>, range: &Interval, known: &Known<'_>) -> Number {
    let bits = range.abs().high.bits() as usize;
    let recent = known.recent.get(choices.below(known.recent.len().max(1)));
    let earlier = recent.cloned().unwrap_or(Int(0));
    let center = match choices.below(if known.constants.is_empty() { 14 } else { 28 }) {
        0 => return range.low.clone(),
        1 => return range.high.clone(),
        2 => choices.pick(&[&range.low, &range.high]).clone(),
        3 => Int(0),
        4 => power(2, choices.between(0..=bits)),
        5 => {
            let machine_bits = choices.pick(&[7, 8, 15, 16, 24, 31, 32, 53, 63, 64]);
            power(2, machine_bits.min(bits.saturating_sub(1)))
        }
        6 => power(10, choices.between(0..=bits * 3 / 10)),
        7 | 8 => {
            let root = magnitude(choices, range).square_root();
            &root * &root
        }
        9 | 10 => {
            // Testing a number of thousands of digits for being prime would take minutes.
            let high = magnitude(choices, range).min(power(2, 200));
            let build = NUMBERS[draw(choices, NUMBERS)].build;
            return build(choices, &Interval { low: Int(0), high });
        }
        11 => return earlier,
        12 => earlier,
        13 => {
            let related = [-&earlier, earlier.half(), &earlier * &Int(2), &range.high - &earlier];
            return choices.pick(&related);
        }
        _ => {
            let constant = Int(choices.pick(known.constants));
            match choices.below(8) {
                0 | 1 => return &constant - &earlier,
                2 => choices.pick(&[constant.half(), constant.square_root(), &constant * &Int(2)]),
                _ => constant,
            }
        }
    };
    &center + &Int(choices.pick(&[0, 0, 0, -1, -1, 1, 1, -2, 2]))
}

impl Distribution {
    /// Draws a distribution that suits the range.
    pub fn any(choices: &mut Choices<'_>, range: &Interval, known: &Known<'_>) -> Self {
        let spread = choices.pick(&[0, 0, 1, 2, 5, 50]);
        match choices.below(17) {
            0..=2 => Self::Uniform,
            3 => Self::Low(spread),
            4 | 5 => Self::High(spread),
            6 | 7 => Self::Tiny(spread + 1),
            8 => {
                let of_center = choices.pick(&[Self::Special, Self::Uniform]);
                Self::Near(of_center.sample(choices, range, known), spread)
            }
            9 => choices.pick(&[Self::EitherBound, Self::EitherBound, Self::Middle]),
            10 => Self::LogUniform,
            11..=13 => Self::Special,
            14 | 15 => Self::Mixed,
            _ => Self::NearEarlier(spread),
        }
    }

    /// `range` must be finite and hold an integer.
    #[inline]
    pub fn sample(&self, choices: &mut Choices<'_>, range: &Interval, known: &Known<'_>) -> Number {
        use Distribution::{EitherBound, High, LogUniform, Special, Tiny, Uniform};
        let mut near = |center: Number, spread: i64| {
            let window =
                Interval::point(range.nearest(center)).add(&Interval::new(-spread, spread));
            uniform(choices, &window.intersect(range.clone()))
        };
        match self {
            Uniform => uniform(choices, range),
            Self::Low(spread) => near(range.low.clone(), *spread),
            High(spread) => near(range.high.clone(), *spread),
            Tiny(spread) => near(Int(0), *spread),
            Self::Near(center, spread) => near(center.clone(), *spread),
            Self::NearEarlier(spread) => {
                match known.recent.last().filter(|it| range.contains(it)) {
                    Some(earlier) => near(earlier.clone(), *spread),
                    None => uniform(choices, range),
                }
            }
            EitherBound => choices.pick(&[&range.low, &range.high]).clone(),
            Self::Middle => (&range.low + &range.high).half(),
            LogUniform | Special => {
                for _ in 0..4 {
                    let number = match self {
                        Special => special(choices, range, known),
                        _ => magnitude(choices, range),
                    };
                    let is_negated = range.low.sign() < 0 && choices.chance(1, 2);
                    let number = if is_negated { -&number } else { number };
                    if range.contains(&number) {
                        return number;
                    }
                }
                uniform(choices, range)
            }
            Self::Mixed => {
                let parts = [Uniform, Tiny(3), EitherBound, High(2), LogUniform, Special];
                parts[choices.below(parts.len())].sample(choices, range, known)
            }
        }
    }
}
