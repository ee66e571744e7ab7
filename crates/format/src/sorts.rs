//! Tells whether a number is a prime, a square or a power of two.

use crate::number::Number::{self, Int};
use crate::syntax::Sort;

impl Sort {
    pub fn least(self) -> Number {
        Int(match self {
            Self::Prime => 2,
            Self::Square => 0,
            Self::PowerOfTwo => 1,
        })
    }

    pub fn has(self, number: &Number) -> bool {
        match self {
            _ if !number.is_integer() || *number < self.least() => false,
            Self::Prime => number.is_prime(),
            Self::Square => number.square_root().power(&Int(2)).as_ref() == Some(number),
            Self::PowerOfTwo => number.big().magnitude().count_ones() == 1,
        }
    }
}

impl Number {
    /// The Miller-Rabin test. With these bases it is exact below 3·10^24.
    pub fn is_prime(&self) -> bool {
        const BASES: [i64; 13] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41];
        let divides = |by: i64, number: &Self| number.remainder(&Int(by)) == Some(Int(0));
        if !self.is_integer() || *self < Int(2) {
            return false;
        } else if let Some(&base) = BASES.iter().find(|&&it| divides(it, self)) {
            return *self == Int(base);
        }
        let (mut odd, mut twos, last) = (self - &Int(1), 0, self - &Int(1));
        while divides(2, &odd) {
            (odd, twos) = (odd.half(), twos + 1);
        }
        // The first four bases are enough below this number.
        let bases = if *self < Int(3_215_031_751) { &BASES[..4] } else { &BASES };
        bases.iter().all(|&base| {
            let first = Int(base).power_modulo(&odd, self);
            let squares = itertools::iterate(first.clone(), |it| it.power_modulo(&Int(2), self));
            first == Int(1) || squares.take(twos).any(|it| it == last)
        })
    }

    fn power_modulo(&self, exponent: &Self, modulus: &Self) -> Self {
        let (&Int(base), &Int(exponent), &Int(modulus)) = (self, exponent, modulus) else {
            return self.big().modpow(&exponent.big(), &modulus.big()).into();
        };
        let times = |a: i64, b: i64| (a as u128 * b as u128 % modulus as u128) as i64;
        Int((0..64 - exponent.leading_zeros()).rev().fold(1, |result, bit| {
            let square = times(result, result);
            if exponent >> bit & 1 == 1 { times(square, base) } else { square }
        }))
    }
}
