//! Draws numbers of more than 64 bits. Each is drawn in 64-bit parts called limbs, the highest limb
//! first, so that lower choices mean a lower number.

use super::bias::{Kind, ListBias};
use super::{Choices, Span, bias, one_of, uniform};
use rand_chacha::ChaCha8Rng;
use std::ops::RangeBounds;

/// A random distance in `0..=most`. The caller moves that far from the allowed value nearest to
/// zero. `offset` is that value's magnitude, which is needed to aim the result at boundary values
/// such as `u64::MAX`.
fn sample(rng: &mut ChaCha8Rng, most: u128, offset: u128, bias: ListBias) -> u128 {
    match bias.kind {
        Kind::Full => return most,
        Kind::Ends if uniform(rng, 7) > 0 => return one_of(rng, &[0, most]),
        _ => {}
    }
    let bits = 128 - most.leading_zeros();
    let any = u128::from(uniform(rng, u64::MAX)) << 64 | u128::from(uniform(rng, u64::MAX));
    let any = any.checked_shr(128 - bits).unwrap_or(0);
    let distance = match uniform(rng, 15) {
        0 | 1 => most.saturating_sub(one_of(rng, &[0, 0, 1, 2])),
        2 | 3 => uniform(rng, 8).into(),
        4..9 => bias::boundary(rng, 128 - (most + offset).leading_zeros()).wrapping_sub(offset),
        9 => bias::boundary(rng, 64) << 64 | bias::boundary(rng, 64),
        10..13 => any >> uniform(rng, bits.saturating_sub(1).into()),
        _ => any,
    };
    if distance <= most { distance } else { any.min(most) }
}

impl Choices<'_> {
    fn record_limbs<T>(&mut self, limbs: impl FnOnce(&mut Self) -> T) -> T {
        let start = self.position();
        let number = limbs(self);
        if let Some(recording) = &mut self.recording {
            recording.numbers.push(start..recording.values.len());
        }
        number
    }

    /// Draws an `i128` or a `u128`, as a sign and a distance from the value in `span` that is
    /// nearest to zero. `zero` is the `i128` that stands for 0: `i128::MIN` for a `u128`, which is
    /// shifted down to fit, and otherwise 0.
    pub(super) fn wide(&mut self, span: Span, zero: i128, bias: ListBias) -> i128 {
        let simplest = zero.clamp(span.low, span.high);
        let (above, below) = (span.high.abs_diff(simplest), span.low.abs_diff(simplest));
        let most = above.max(below);
        let planned = self.with_rng(|rng| sample(rng, most, simplest.abs_diff(zero), bias));
        let distance = self.record_limbs(|choices| {
            let high =
                choices.planned_int((most >> 64) as u64, planned.map(|it| (it >> 64) as u64));
            let room = most - (u128::from(high) << 64);
            let low =
                choices.planned_int(room.min(u64::MAX.into()) as u64, planned.map(|it| it as u64));
            u128::from(high) << 64 | u128::from(low)
        });
        let is_below = below > 0 && (self.chance(1, 2) || distance > above) && distance <= below;
        // A large distance may fit on one side only. Record that side, so that the sign does not
        // flip when the distance shrinks.
        let last = self.recording.as_mut().and_then(|it| it.values.last_mut());
        if let Some(sign) = last.filter(|_| below > 0) {
            *sign = is_below.into();
        }
        let step = if is_below { i128::wrapping_sub_unsigned } else { i128::wrapping_add_unsigned };
        step(simplest, distance)
    }

    /// A number of any width, as limbs from the lowest. It shrinks as one number.
    ///
    /// # Panics
    /// If the range is empty.
    #[track_caller]
    pub fn limbs(&mut self, count: impl RangeBounds<usize>) -> Vec<u64> {
        let mut limbs = self.record_limbs(|choices| choices.vec(count, |it| it.int(..)));
        limbs.reverse();
        limbs
    }
}
