//! How a seed's choices lean towards the values that find bugs.
//!
//! The leaning is not recorded, so a recording means the same at every size and in every version.

use super::{Choices, Span, one_of, uniform};
use rand_chacha::ChaCha8Rng;
use std::ops::RangeInclusive;

/// What the items of one list have in common. Items that lean each on their own would hardly ever
/// make a run of full limbs, or of one operation.
#[derive(Clone, Copy, Default)]
pub struct Mood {
    pub kind: Kind,
    /// It stands for the value, the letters or the branches that the list prefers.
    pub salt: u64,
    /// How many more of this item's draws it holds for. A loop that draws until it gets a new value,
    /// or a recursion, would otherwise never end.
    pub draws: u8,
}

pub const DRAWS_OF_AN_ITEM: u8 = 16;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Kind {
    #[default]
    Usual,
    /// Nearly all items are at the ends of their ranges.
    Ends,
    /// All items are at the top of their ranges.
    Full,
    /// Most items are equal.
    Alike,
    Uniform,
    /// The seed has taken over from a fuzzer's bytes. Saved crash files depend on its choices, so these never change.
    Frozen,
}

impl Mood {
    pub fn new(rng: &mut ChaCha8Rng, length: usize) -> Self {
        use Kind::{Alike, Ends, Full, Uniform, Usual};
        // Long lists are few, so more of them have a mood.
        let kinds = [Ends, Full, Alike, Alike, Uniform, Usual, Usual, Usual, Usual, Usual];
        let kind = one_of(rng, if length > 16 { &kinds[..7] } else { &kinds });
        Self { kind, salt: uniform(rng, u64::MAX), draws: 0 }
    }

    pub fn is_usual(self) -> bool {
        self.kind == Kind::Usual
    }
}

impl Choices<'_> {
    /// The mood for one draw.
    pub(super) fn take_mood(&mut self) -> Mood {
        if self.has_taken_over {
            return Mood { kind: Kind::Frozen, ..Mood::default() };
        }
        let mood = Some(self.mood).filter(|it| it.draws > 0).unwrap_or_default();
        self.mood.draws = self.mood.draws.saturating_sub(1);
        mood
    }
}

pub fn near_power_of_two(rng: &mut ChaCha8Rng, powers: RangeInclusive<u64>) -> usize {
    (1 << (powers.start() + uniform(rng, powers.end() - powers.start())))
        + one_of(rng, &[0, 1, 1, 2])
        - 1
}

/// A number with up to about `bits` bits at which code tends to change its ways.
pub fn notable(rng: &mut ChaCha8Rng, bits: u32) -> u128 {
    let ones = |count: u64| u128::MAX.checked_shr(128 - count as u32).unwrap_or(0);
    let widths = [7, 8, 15, 16, 31, 32, 53, 63, 64, 127];
    let widths = &widths[..widths.partition_point(|&it| it <= u64::from(bits)).max(1)];
    let any = uniform(rng, bits.into());
    let near = match uniform(rng, 7) {
        0..3 => ones(one_of(rng, widths)),
        3..5 => ones(any),
        5 => 10u128.pow(any as u32 * 3 / 10) - 1,
        _ => return ones(any) & !ones(uniform(rng, any)),
    };
    near.wrapping_add(one_of(rng, &[0, 0, 1, 1, 2, u128::MAX]))
}

/// The rank of an integer, leaning towards small ones, the ends, notable ones, and the `recent` ones.
pub fn rank(rng: &mut ChaCha8Rng, span: Span, recent: [i128; 4], mood: Mood) -> u64 {
    let last = span.last_rank();
    let end = |rng: &mut _| one_of(rng, &[span.low, span.high, span.simplest(), span.high]);
    match mood.kind {
        Kind::Uniform => return uniform(rng, last),
        Kind::Full => return span.rank(span.high),
        Kind::Ends if uniform(rng, 7) > 0 => return span.rank(end(rng)),
        // The salt also says whether that is half of the items, or nearly all.
        Kind::Alike if uniform(rng, 2 << (mood.salt % 4 * 2)) > 0 => {
            return ((u128::from(mood.salt) * (u128::from(last) + 1)) >> 64) as u64;
        }
        _ => {}
    }
    let earlier = recent[uniform(rng, 3).min(uniform(rng, 3)) as usize];
    let value = match uniform(rng, if mood.kind == Kind::Frozen { 15 } else { 19 }) {
        0 => [span.low, span.high][uniform(rng, 1) as usize],
        1 | 2 => earlier,
        3 => earlier + i128::from(uniform(rng, 8)) - 4,
        4 => -earlier,
        5 | 6 => return uniform(rng, last.min(8)),
        7..10 => return uniform(rng, last) >> uniform(rng, last.max(1).ilog2().into()),
        10..15 if mood.kind != Kind::Frozen => {
            let distance = notable(rng, span.high.max(-span.low).max(1).ilog2() + 1) as i128;
            if span.low < 0 && uniform(rng, 1) == 1 { -distance } else { distance }
        }
        _ => span.high + 1,
    };
    if (span.low..=span.high).contains(&value) { span.rank(value) } else { uniform(rng, last) }
}

/// The index of a branch. In a list whose items are alike, some branches get many times their weight.
pub fn branch(rng: &mut ChaCha8Rng, weights: impl Iterator<Item = u32> + Clone, mood: Mood) -> u64 {
    let factor = |index: u32| match mood.kind {
        Kind::Alike | Kind::Full => 1 << (mood.salt.rotate_left(2 * index) % 4 * 2),
        _ => 1,
    };
    let weights = weights.zip(0..).map(|(weight, index)| u64::from(weight) * factor(index));
    let point = uniform(rng, weights.clone().sum::<u64>() - 1);
    weights
        .scan(0, |sum, weight| Some(std::mem::replace(sum, *sum + weight)))
        .filter(|&start| start <= point)
        .count() as u64
        - 1
}
