//! Draws floats. A float is three choices: its form, its digits and its sign.
//!
//! A form from 0 to [`MAX_DECIMALS`] is the number of decimals, so whole numbers are the simplest.

use super::span::EMPTY_RANGE;
use super::{Choices, bias, one_of, uniform};
use rand_chacha::ChaCha8Rng;
use std::ops::{Bound, RangeBounds};

const MAX_DECIMALS: u64 = 6;
/// The form whose digits are the bits of an `f64`. Lower bits mean a smaller magnitude.
const BITS: u64 = MAX_DECIMALS + 1;
const NAN: u64 = BITS + 1;
const MAX_DIGITS: u64 = 1 << 53;

mod sealed {
    pub trait Sealed: Copy + Into<f64> {
        /// The type's `MAX`, `MIN_POSITIVE`, smallest subnormal and `EPSILON`.
        const LIMITS: [Self; 4];
        fn narrow(wide: f64) -> Self;
        fn next(self, is_up: bool) -> Self;
    }
}

/// `f32` or `f64`.
pub trait Float: sealed::Sealed {}

macro_rules! floats {
    ($($type:ty)*) => {$(
        impl Float for $type {}

        impl sealed::Sealed for $type {
            const LIMITS: [Self; 4] = [Self::MAX, Self::MIN_POSITIVE, Self::from_bits(1), Self::EPSILON];

            fn narrow(wide: f64) -> Self {
                wide as Self
            }

            fn next(self, is_up: bool) -> Self {
                if is_up { self.next_up() } else { self.next_down() }
            }
        }
    )*};
}

floats!(f32 f64);

fn scale(decimals: u64) -> f64 {
    10u64.pow(decimals as u32) as f64
}

fn magnitude(form: u64, digits: u64) -> f64 {
    match form {
        ..BITS => digits as f64 / scale(form),
        BITS => f64::from_bits(digits),
        _ => f64::NAN,
    }
}

/// The forms and digits of the numbers with few decimals next to this one, the simplest first.
pub fn rounded(form: u64, digits: u64) -> impl Iterator<Item = [u64; 2]> {
    let scaled = move |decimals| (magnitude(form, digits) * scale(decimals)) as u64;
    (0..form.min(BITS)).flat_map(move |it| [[it, scaled(it)], [it, scaled(it).saturating_add(1)]])
}

/// The least and the most digits of a form whose magnitude lies from `low` to `high`.
fn digits_within(form: u64, low: f64, high: f64) -> (u64, u64) {
    if form >= BITS {
        return (low.to_bits(), high.to_bits());
    }
    let [least, most] = [low, high].map(|it| ((it * scale(form)).round() as u64).min(MAX_DIGITS));
    let (is_below, is_above) = (magnitude(form, least) < low, magnitude(form, most) > high);
    (least + u64::from(is_below), most - u64::from(is_above))
}

fn both_signs(magnitude: f64, is_negative_first: bool) -> [f64; 2] {
    if is_negative_first { [-magnitude, magnitude] } else { [magnitude, -magnitude] }
}

fn sample<F: Float>(rng: &mut ChaCha8Rng, low: f64, high: f64, has_nan: bool) -> f64 {
    let unit = uniform(rng, MAX_DIGITS - 1) as f64 / MAX_DIGITS as f64;
    let between = low.max(f64::MIN) * (1.0 - unit) + high.min(f64::MAX) * unit;
    let magnitude = match uniform(rng, 15) {
        0 => return one_of(rng, &[low, high, if has_nan { f64::NAN } else { low }]),
        1 => one_of(rng, &F::LIMITS).into(),
        2 => 0.0,
        3..6 => uniform(rng, 10) as f64,
        6..8 => uniform(rng, 1000) as f64 / scale(1 + uniform(rng, 2)),
        8..10 => bias::boundary(rng, 128) as f64,
        10 => F::narrow(one_of(rng, &[0.5, 1.0, 1.5, 2.0, 2.5])).next(uniform(rng, 1) == 1).into(),
        11..13 => {
            let [greatest, _, least, _] = F::LIMITS.map(|it| it.into().log2());
            (least + unit * (greatest - least)).exp2()
        }
        13 if low.is_infinite() || high.is_infinite() => return between,
        _ if low.is_infinite() || high.is_infinite() => {
            unit * 2f64.powi(uniform(rng, 80) as i32 - 20)
        }
        _ => return between,
    };
    let signed = both_signs(magnitude, uniform(rng, 1) == 1);
    signed.into_iter().find(|it| (low..=high).contains(it)).unwrap_or(between)
}

impl Choices<'_> {
    /// A float. Whole numbers near zero are the simplest, and then those with few decimals.
    ///
    /// An open end includes its infinity, and `..` includes NaN too. `f64::MIN..=f64::MAX` is any finite one.
    ///
    /// # Panics
    /// If the range is empty.
    #[track_caller]
    pub fn float<F: Float>(&mut self, range: impl RangeBounds<F>) -> F {
        let end = |bound: Bound<&F>, is_low, limit| match bound {
            Bound::Included(&value) => value.into(),
            Bound::Excluded(value) => value.next(is_low).into(),
            Bound::Unbounded => limit,
        };
        let low = end(range.start_bound(), true, f64::NEG_INFINITY);
        let high = end(range.end_bound(), false, f64::INFINITY);
        assert!(low <= high, "{EMPTY_RANGE}");
        let is_open = |bound: Bound<&F>| matches!(bound, Bound::Unbounded);
        let has_nan = is_open(range.start_bound()) && is_open(range.end_bound());
        let planned = self.with_rng(|rng| sample::<F>(rng, low, high, has_nan));
        let parts = planned.map(|value| {
            let bits = value.abs().to_bits();
            let is_exact = |&[form, digits]: &[u64; 2]| {
                digits <= MAX_DIGITS && magnitude(form, digits) == value.abs()
            };
            let raw = [if value.is_nan() { NAN } else { BITS }, bits];
            let [form, digits] = rounded(BITS, bits).find(is_exact).unwrap_or(raw);
            [form, digits, value.is_sign_negative().into()]
        });
        let [form, digits, sign] = parts.map_or([None; 3], |parts| parts.map(Some));
        if let Some(recording) = &mut self.recording {
            recording.floats.push(recording.values.len());
        }
        let form = self.planned_int(if has_nan { NAN } else { BITS }, form);
        let (least, most) =
            digits_within(form, 0f64.clamp(low, high).abs(), low.abs().max(high.abs()));
        let magnitude = magnitude(form, self.planned_int(most, digits).max(least));
        let signed = both_signs(magnitude, self.planned_int(1, sign) == 1);
        // `total_cmp` puts -0.0 below 0.0, so a range that starts at 0.0 never gives -0.0.
        let is_within = |it: &f64| it.total_cmp(&low).is_ge() && it.total_cmp(&high).is_le();
        let nearest = if high <= 0.0 { -magnitude } else { magnitude }.clamp(low, high);
        F::narrow(signed.into_iter().find(is_within).unwrap_or(nearest))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_tries_whole_numbers_first() {
        let sizes = rounded(BITS, 1.234f64.to_bits()).map(|[form, digits]| magnitude(form, digits));
        assert_eq!(Vec::from_iter(sizes.take(4)), [1.0, 2.0, 1.2, 1.3]);
    }
}
