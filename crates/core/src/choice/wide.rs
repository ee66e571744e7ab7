//! Numbers of more than 64 bits. They are drawn as limbs from the highest, so that lower choices
//! mean a lower number.

use super::lean::{Kind, Mood};
use super::{Choices, Span, lean, one_of, uniform};
use rand_chacha::ChaCha8Rng;
use std::ops::RangeBounds;

/// A distance of up to `most` from the simplest value, which is `offset` from zero.
fn lean(rng: &mut ChaCha8Rng, most: u128, offset: u128, mood: Mood) -> u128 {
    match mood.kind {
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
        4..9 => lean::notable(rng, 128 - (most + offset).leading_zeros()).wrapping_sub(offset),
        9 => lean::notable(rng, 64) << 64 | lean::notable(rng, 64),
        10..13 => any >> uniform(rng, bits.saturating_sub(1).into()),
        _ => any,
    };
    if distance <= most { distance } else { any.min(most) }
}

impl Choices<'_> {
    fn note_number<T>(&mut self, limbs: impl FnOnce(&mut Self) -> T) -> T {
        let start = self.recording.as_ref().map_or(0, |it| it.values.len());
        let number = limbs(self);
        if let Some(recording) = &mut self.recording {
            recording.numbers.push(start..recording.values.len());
        }
        number
    }

    /// An integer of a type with 128 bits, in which `zero` stands for 0.
    pub(super) fn wide(&mut self, span: Span, zero: i128, mood: Mood) -> i128 {
        let simplest = zero.clamp(span.low, span.high);
        let (above, below) = (span.high.abs_diff(simplest), span.low.abs_diff(simplest));
        let most = above.max(below);
        let planned = self.plan(|rng| lean(rng, most, simplest.abs_diff(zero), mood));
        let distance = self.note_number(|choices| {
            let high =
                choices.planned_int((most >> 64) as u64, planned.map(|it| (it >> 64) as u64));
            let room = most - (u128::from(high) << 64);
            let low =
                choices.planned_int(room.min(u64::MAX.into()) as u64, planned.map(|it| it as u64));
            u128::from(high) << 64 | u128::from(low)
        });
        let is_below = below > 0 && (self.chance(1, 2) || distance > above) && distance <= below;
        // A sign that the distance has forced must stay when that shrinks.
        if let Some(sign) =
            self.recording.as_mut().and_then(|it| it.values.last_mut()).filter(|_| below > 0)
        {
            *sign = is_below.into();
        }
        if is_below {
            simplest.wrapping_sub_unsigned(distance)
        } else {
            simplest.wrapping_add_unsigned(distance)
        }
    }

    #[track_caller]
    pub(super) fn draw_limbs(&mut self, count: impl RangeBounds<usize>) -> Vec<u64> {
        let mut limbs = self.note_number(|choices| choices.vec(count, |it| it.int(..)));
        limbs.reverse();
        limbs
    }
}
