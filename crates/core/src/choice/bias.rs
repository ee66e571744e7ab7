//! Biases seeded draws towards the values that tend to find bugs, such as 0, 255 or a repeat.
//!
//! Only the result of a draw is recorded, so a recording means the same case whatever the bias.

use super::{Choices, Span, one_of, uniform};
use rand_chacha::ChaCha8Rng;
use std::ops::RangeInclusive;

/// A bias that all items of one list share. Independent items would hardly ever make a long run of
/// `u64::MAX`, or of one operation.
#[derive(Clone, Copy, Default)]
pub struct ListBias {
    pub kind: Kind,
    /// Random bits that select the value, the letters or the branches that the list prefers.
    pub salt: u64,
    /// How many more draws of the current item are biased. Without a limit, a recursion or a loop
    /// that draws until it gets a new value would never end.
    pub draws_left: u8,
}

pub const MAX_BIASED_DRAWS: u8 = 16;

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
    /// The fallback seed has replaced a fuzzer's exhausted bytes. Saved crash files depend on these
    /// draws, so their distribution must never change.
    Fallback,
}

impl ListBias {
    pub fn new(rng: &mut ChaCha8Rng, length: usize) -> Self {
        use Kind::{Alike, Ends, Full, Uniform, Usual};
        // Long lists are rare, so a larger share of them is biased.
        let kinds = [Ends, Full, Alike, Alike, Uniform, Usual, Usual, Usual, Usual, Usual];
        let kind = one_of(rng, if length > 16 { &kinds[..7] } else { &kinds });
        Self { kind, salt: uniform(rng, u64::MAX), draws_left: 0 }
    }

    pub fn is_usual(self) -> bool {
        self.kind == Kind::Usual
    }
}

impl Choices<'_> {
    /// The bias for the next draw, which uses up one of the item's biased draws.
    pub(super) fn next_bias(&mut self) -> ListBias {
        if self.uses_fallback_seed {
            return ListBias { kind: Kind::Fallback, ..ListBias::default() };
        }
        let bias = Some(self.bias).filter(|it| it.draws_left > 0).unwrap_or_default();
        self.bias.draws_left = self.bias.draws_left.saturating_sub(1);
        bias
    }
}

pub fn near_power_of_two(rng: &mut ChaCha8Rng, powers: RangeInclusive<u64>) -> usize {
    (1 << (powers.start() + uniform(rng, powers.end() - powers.start())))
        + one_of(rng, &[0, 1, 1, 2])
        - 1
}

/// A boundary value of up to about `bits` bits: a run of ones, or a number near a power of two or
/// ten, or near the limit of an integer type.
pub fn boundary(rng: &mut ChaCha8Rng, bits: u32) -> u128 {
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

/// Draws an integer in `span` and returns its rank, which is its position in the order 0, 1, -1, 2,
/// -2 and so on. Small values, the span's ends, boundary values and values near the `recent` ones
/// are favoured.
pub fn rank(rng: &mut ChaCha8Rng, span: Span, recent: [i128; 4], bias: ListBias) -> u64 {
    let last = span.last_rank();
    let end = |rng: &mut _| one_of(rng, &[span.low, span.high, span.simplest(), span.high]);
    match bias.kind {
        Kind::Uniform => return uniform(rng, last),
        Kind::Full => return span.rank(span.high),
        Kind::Ends if uniform(rng, 7) > 0 => return span.rank(end(rng)),
        // The salt also selects how many items are equal: from two thirds to nearly all.
        Kind::Alike if uniform(rng, 2 << (bias.salt % 4 * 2)) > 0 => {
            return ((u128::from(bias.salt) * (u128::from(last) + 1)) >> 64) as u64;
        }
        _ => {}
    }
    let earlier = recent[uniform(rng, 3).min(uniform(rng, 3)) as usize];
    let value = match uniform(rng, if bias.kind == Kind::Fallback { 15 } else { 19 }) {
        0 => [span.low, span.high][uniform(rng, 1) as usize],
        1 | 2 => earlier,
        3 => earlier + i128::from(uniform(rng, 8)) - 4,
        4 => -earlier,
        5 | 6 => return uniform(rng, last.min(8)),
        7..10 => return uniform(rng, last) >> uniform(rng, last.max(1).ilog2().into()),
        10..15 if bias.kind != Kind::Fallback => {
            let distance = boundary(rng, span.high.max(-span.low).max(1).ilog2() + 1) as i128;
            if span.low < 0 && uniform(rng, 1) == 1 { -distance } else { distance }
        }
        _ => span.high + 1,
    };
    if (span.low..=span.high).contains(&value) { span.rank(value) } else { uniform(rng, last) }
}

/// The index of a random branch, where each branch's chance is in proportion to its entry in
/// `weights`. In a list whose bias is `Alike` or `Full`, each weight is first multiplied by 1, 4,
/// 16 or 64, so that all items prefer the same branches.
pub fn branch(
    rng: &mut ChaCha8Rng,
    weights: impl Iterator<Item = u32> + Clone,
    bias: ListBias,
) -> u64 {
    let factor = |index: u32| match bias.kind {
        Kind::Alike | Kind::Full => 1 << (bias.salt.rotate_left(2 * index) % 4 * 2),
        _ => 1,
    };
    let weights = weights.zip(0..).map(|(weight, index)| u64::from(weight) * factor(index));
    let point = uniform(rng, weights.clone().sum::<u64>() - 1);
    let starts = weights.scan(0, |sum, weight| Some(std::mem::replace(sum, *sum + weight)));
    starts.filter(|&start| start <= point).count() as u64 - 1
}
