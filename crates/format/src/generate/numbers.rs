//! Ways to draw one integer from a range.

use crate::interval::Interval;
use crate::number::Number::{self, Int};
use bigdecimal::num_bigint::BigInt;
use twinfall_core::choice::Choices;

#[derive(Clone, Debug)]
pub enum Draw {
    Uniform,
    /// Within so many of the lower bound.
    Low(i64),
    High(i64),
    /// Within so many of zero, or of the bound that is nearest to it.
    Tiny(i64),
    Near(Number, i64),
    /// Within so many of a number that the input already has.
    Echo(i64),
    /// Either bound.
    Ends,
    /// Half way between the bounds, which makes parents a binary tree.
    Middle,
    /// Each number of digits is about as likely.
    Magnitude,
    Special,
    /// Another way for each value.
    Mixed,
}

/// The numbers that a special one may be related to.
#[derive(Clone, Copy, Default)]
pub struct Known<'a> {
    /// Those in the programs' sources.
    pub constants: &'a [i64],
    /// Some that the input already has.
    pub earlier: &'a [Number],
}

#[inline]
pub fn uniform(choices: &mut Choices<'_>, range: &Interval) -> Number {
    if let (Int(low), Int(high)) = (&range.low, &range.high) {
        return Int(low.wrapping_add(choices.draw(high.wrapping_sub(*low) as u64) as i64));
    }
    let count = (&(&range.high - &range.low) + &Int(1)).big();
    let digits: Vec<_> = (0..range.abs().high.bits() / 32 + 3)
        .map(|_| choices.draw(u32::MAX.into()) as u32)
        .collect();
    &range.low + &(BigInt::new(bigdecimal::num_bigint::Sign::Plus, digits) % count).into()
}

/// A count up to `most`, of which each number of digits is about as likely.
pub fn scattered(choices: &mut Choices<'_>, most: usize) -> usize {
    let bits = choices.between(0..=most.checked_ilog2().unwrap_or(0) as usize);
    choices.between(
        (1 << bits).min(most)..=(usize::MAX >> (usize::BITS as usize - 1 - bits)).min(most),
    )
}

pub fn shuffle<T>(choices: &mut Choices<'_>, items: &mut [T]) {
    (1..items.len()).rev().for_each(|at| items.swap(at, choices.below(at + 1)));
}

fn power(base: i64, exponent: usize) -> Number {
    Int(base).power(&exponent.into()).unwrap_or(Int(base))
}

/// A number between 0 and the range's furthest end. Half of them have nearly as many digits as that.
fn magnitude(choices: &mut Choices<'_>, range: &Interval) -> Number {
    let most = range.abs().high;
    let all = most.bits() as usize;
    let least = choices.pick(&[0, all.saturating_sub(3)]);
    let bits = choices.between(least..=all);
    let high = power(2, bits).min(most);
    uniform(choices, &Interval { low: high.half(), high })
}

/// The first prime from `start` on in this direction, if one comes soon.
pub fn next_prime(start: &Number, step: i64, range: &Interval) -> Option<Number> {
    let numbers = std::iter::successors(Some(start.clone()), |it| Some(it + &Int(step)));
    numbers
        .take(if start.bits() < 512 { 2000 } else { 0 })
        .take_while(|it| range.contains(it))
        .find(Number::is_prime)
}

/// A number at which programs often go wrong. It may lie outside the range.
fn special(choices: &mut Choices<'_>, range: &Interval, known: Known<'_>) -> Number {
    let bits = range.abs().high.bits() as usize;
    let earlier =
        known.earlier.get(choices.below(known.earlier.len().max(1))).cloned().unwrap_or(Int(0));
    let kinds = if known.constants.is_empty() { 14 } else { 28 };
    let center = match choices.below(kinds) {
        0 => return range.low.clone(),
        1 => return range.high.clone(),
        2 => choices.pick(&[&range.low, &range.high]).clone(),
        3 => Int(0),
        4 => power(2, choices.between(0..=bits)),
        // These are the limits of machine integers and floats.
        5 => power(
            2,
            choices.pick(&[7, 8, 15, 16, 24, 31, 32, 53, 63, 64]).min(bits.saturating_sub(1)),
        ),
        6 => power(10, choices.between(0..=bits * 3 / 10)),
        7 | 8 => {
            let root = magnitude(choices, range).square_root();
            &root * &root
        }
        9 => {
            // Testing a number of thousands of digits would take minutes.
            let start = magnitude(choices, range).min(power(2, 200));
            let is_square = choices.chance(1, 3);
            let start = if is_square { start.square_root() } else { start };
            let prime = next_prime(&start, -1, &Interval::ALL).unwrap_or(Int(2));
            return if is_square { &prime * &prime } else { prime };
        }
        10 => {
            // A number with many divisors.
            let (most, mut product) = (magnitude(choices, range), Int(1));
            for _ in 0..64 {
                let next = &product * &Int(choices.pick(&[2, 2, 2, 3, 3, 5, 7, 11, 13]));
                product = if next <= most { next } else { product };
            }
            return product;
        }
        11 => return earlier,
        12 => earlier,
        13 => {
            return choices.pick(&[
                -&earlier,
                earlier.half(),
                &earlier * &Int(2),
                &range.high - &earlier,
            ]);
        }
        _ => {
            let constant = Int(choices.pick(known.constants));
            let rest = &constant - &earlier;
            match choices.below(8) {
                0 | 1 => return rest,
                2 => choices.pick(&[constant.half(), constant.square_root(), &constant * &Int(2)]),
                _ => constant,
            }
        }
    };
    &center + &Int(choices.pick(&[0, 0, 0, -1, -1, 1, 1, -2, 2]))
}

impl Draw {
    /// Any way, for a range like this one.
    pub fn any(choices: &mut Choices<'_>, range: &Interval, known: Known<'_>) -> Self {
        let spread = choices.pick(&[0, 0, 1, 2, 5, 50]);
        match choices.below(17) {
            16 => Self::Echo(spread),
            0..=2 => Self::Uniform,
            3 => Self::Low(spread),
            4 | 5 => Self::High(spread),
            6 | 7 => Self::Tiny(spread + 1),
            8 => Self::Near(
                choices.pick(&[Self::Special, Self::Uniform]).draw(choices, range, known),
                spread,
            ),
            9 => choices.pick(&[Self::Ends, Self::Ends, Self::Middle]),
            10 => Self::Magnitude,
            11..=13 => Self::Special,
            _ => Self::Mixed,
        }
    }

    /// `range` must be finite and hold an integer.
    #[inline]
    pub fn draw(&self, choices: &mut Choices<'_>, range: &Interval, known: Known<'_>) -> Number {
        let mut near = |center: Number, spread: i64| {
            let window =
                Interval::point(range.nearest(center)).add(&Interval::new(-spread, spread));
            uniform(choices, &window.intersect(range.clone()))
        };
        match self {
            Self::Uniform => uniform(choices, range),
            Self::Low(spread) => near(range.low.clone(), *spread),
            Self::High(spread) => near(range.high.clone(), *spread),
            Self::Tiny(spread) => near(Int(0), *spread),
            Self::Near(center, spread) => near(center.clone(), *spread),
            Self::Echo(spread) => match known.earlier.last().filter(|it| range.contains(it)) {
                Some(earlier) => near(earlier.clone(), *spread),
                None => uniform(choices, range),
            },
            Self::Ends => choices.pick(&[&range.low, &range.high]).clone(),
            Self::Middle => (&range.low + &range.high).half(),
            Self::Magnitude | Self::Special => {
                for _ in 0..4 {
                    let number = if let Self::Special = self {
                        special(choices, range, known)
                    } else {
                        magnitude(choices, range)
                    };
                    let number = if range.low.sign() < 0 && choices.chance(1, 2) {
                        -&number
                    } else {
                        number
                    };
                    if range.contains(&number) {
                        return number;
                    }
                }
                uniform(choices, range)
            }
            Self::Mixed => {
                let ways = [
                    Self::Uniform,
                    Self::Tiny(3),
                    Self::Ends,
                    Self::High(2),
                    Self::Magnitude,
                    Self::Special,
                ];
                ways[choices.below(ways.len())].draw(choices, range, known)
            }
        }
    }
}
